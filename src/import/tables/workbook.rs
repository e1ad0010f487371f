//! Workbooks: xlsx, xls and ods. Each visible sheet with positions is a table.

use std::io::BufReader;

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets, Xls};

use super::TableHints;
use super::record::Value;
use super::record_stream::RecordStream;
use crate::error::{Error, Fault, Result};
use crate::import::formats::BinaryFormat;
use crate::import::panics::catch_panic;
use crate::import::shared_file::SharedFile;
use crate::import::{FileTracks, Loader, ReadResults, Source};

/// The newer kinds are zip files, and come here from `archive.rs`.
pub(in crate::import) const FORMAT: BinaryFormat = BinaryFormat {
    name: "workbooks",
    endings: "xlsx xlsm xls ods",
    recognises: |head| head.starts_with(b"\xd0\xcf\x11\xe0"),
    read: |source, stream, loader| {
        read(source, stream.seekable(source)?, |file| Ok(Sheets::Xls(Xls::new(file)?)), loader)
    },
};
const MOST_COLUMNS: u32 = 16_384;

type File = BufReader<SharedFile>;
/// A filled cell, with its row and column.
type Cell = ((u32, u32), Data);

pub(in crate::import) fn read(
    source: &Source,
    file: SharedFile,
    open: fn(File) -> Result<Sheets<File>, calamine::Error>,
    loader: &Loader,
) -> Result<ReadResults> {
    catch_panic(source, || {
        let mut book = open(BufReader::new(file)).map_err(|error| match error {
            calamine::Error::Xlsx(error) => damaged(source, error),
            // Documents and thumbnails have the same wrapping.
            _ => source.no_tracks(format!(
                "this is no workbook, or it is damaged or has a password: {error}."
            )),
        })?;
        let shown = book.sheets_metadata().iter().filter(|sheet| {
            sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
        });
        let names = shown.map(|sheet| sheet.name.clone()).collect();
        sheets(source, names, |name, source| {
            // Only xlsx can be streamed.
            if let Sheets::Xlsx(book) = &mut book {
                let mut cells =
                    book.worksheet_cells_reader(name).map_err(|error| damaged(source, error))?;
                return sheet(source, loader, || {
                    let cell = cells.next_cell().map_err(|error| damaged(source, error))?;
                    Ok(cell.map(|cell| (cell.get_position(), cell.get_value().clone().into())))
                });
            }
            let range = book.worksheet_range(name).map_err(|error| damaged(source, error))?;
            let (top, left) = range.start().unwrap_or_default();
            let place = |row, column| (top + row as u32, left + column as u32);
            let mut cells = range.used_cells().map(|(y, x, cell)| (place(y, x), cell.clone()));
            sheet(source, loader, || Ok(cells.next()))
        })
    })
}

fn damaged(source: &Source, error: impl std::fmt::Display) -> Error {
    source.fault(None, format!("the workbook is damaged, or has a password: {error}."))
}

/// Rows without an object are their sheet's, or the workbook's if only one sheet holds tracks.
fn sheets(
    source: &Source,
    names: Vec<String>,
    mut read: impl FnMut(&str, &Source) -> Result<FileTracks>,
) -> Result<ReadResults> {
    let (mut parts, mut first_refusal) = (Vec::new(), None);
    for name in &names {
        let path = if names.len() > 1 { source.path.join(name) } else { source.path.clone() };
        let own = Source { name: format!("{}/{name}", source.name), path, ..source.clone() };
        match read(name, &own) {
            Ok(part) => parts.push((own.name, name, part)),
            Err(error @ Error::File { fault: Fault::NoTracks(_), .. }) => {
                first_refusal = first_refusal.or(Some(error))
            }
            Err(error) => return Err(error),
        }
    }
    let listed: Vec<_> = parts.iter().map(|(_, name, _)| format!("\"{name}\"")).collect();
    match &mut parts[..] {
        [] => return Err(first_refusal.unwrap_or(source.no_tracks("it has no visible sheet."))),
        [(name, _, part)] => {
            let labels = part.tracks.iter_mut().map(|track| &mut track.label);
            let ids = labels.flat_map(|label| [&mut label.object, &mut label.trip]);
            ids.filter(|id| ***id == **name).for_each(|id| *id = source.name.as_str().into());
        }
        [(.., part), ..] => {
            let (listed, book) = (listed.join(", "), &source.name);
            part.report.assume(format!("The sheets {listed} of {book} all hold tracks."));
        }
    }
    Ok(ReadResults {
        parts: parts.into_iter().map(|(.., part)| part).collect(),
        passed_over: Vec::new(),
    })
}

fn sheet(
    source: &Source,
    loader: &Loader,
    mut next: impl FnMut() -> Result<Option<Cell>>,
) -> Result<FileTracks> {
    let (mut ahead, mut values) = (next()?, Vec::new());
    let records = RecordStream::sequential(|record| {
        let Some(((row, _), _)) = ahead else { return Ok(false) };
        while let Some(((_, column), cell)) = ahead.take_if(|(place, _)| place.0 == row) {
            values.resize(values.len().max(column.min(MOST_COLUMNS) as usize), Value::MISSING);
            values.push(value(cell));
            ahead = next()?;
        }
        record.line = Some(u64::from(row) + 1);
        record.set_values(values.drain(..));
        loader.token.check().map(|()| true)
    });
    let hints = TableHints { may_have_titles: true, ..TableHints::new(loader, None) };
    super::read(source, records, &hints, loader)
}

fn value(cell: Data) -> Value {
    Value::Text(match cell {
        // A spreadsheet keeps 15 digits, and this shows that it has dropped the others.
        Data::Float(number @ 1e15..1e30) => format!("{number:E}").replace('E', "E+"),
        Data::Float(number) => return Value::Float(number),
        Data::Int(number) => return Value::Integer(number),
        Data::DateTime(moment) => {
            let (year, month, day, hour, minute, second, ms) = moment.to_ymd_hms_milli();
            let date = format!("{year:04}-{month:02}-{day:02}");
            let time = format!("{hour:02}:{minute:02}:{second:02}.{ms:03}");
            match moment.as_f64() {
                ..1.0 => time,
                days if days.fract() == 0.0 => date,
                _ => format!("{date} {time}"),
            }
        }
        Data::DurationIso(span) => span
            .parse::<jiff::SignedDuration>()
            .map_or(span, |span| (jiff::civil::Time::midnight() + span).to_string()),
        Data::Error(_) => "#N/A".into(),
        Data::String(text) => text,
        other => other.to_string(),
    })
}
