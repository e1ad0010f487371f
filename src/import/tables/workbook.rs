//! Workbooks: xlsx, xls and ods. Each visible sheet with positions is a table.

use std::io::{BufReader, Read, Seek};

use calamine::{Data, Reader, SheetType, SheetVisible, Xlsx};
use csv::StringRecord;

use super::Known;
use crate::error::{Error, Fault, Result};
use crate::import::formats::contained;
use crate::import::{Found, Job, Part, Source};

/// The next filled cell, by row and column.
type Cells<'a> = &'a mut dyn FnMut() -> Result<Option<(u32, u32, Data)>>;

const MOST_COLUMNS: u32 = 16_384;

fn damaged(source: &Source, error: impl std::fmt::Debug + ToString) -> Error {
    source
        .fault(None, format!("the workbook is damaged, or has a password: {}.", error.to_string()))
}

/// Its sheets are streamed.
pub(in crate::import) fn read_xlsx(
    source: &Source,
    file: impl Read + Seek,
    job: &Job,
) -> Result<Found> {
    contained(source, || {
        let mut book = Xlsx::new(BufReader::new(file)).map_err(|error| damaged(source, error))?;
        sheets(source, visible(&book), |name, source| {
            let mut cells =
                book.worksheet_cells_reader(name).map_err(|error| damaged(source, error))?;
            let next = &mut || {
                let cell = cells.next_cell().map_err(|error| damaged(source, error))?;
                Ok(cell.map(|cell| {
                    (cell.get_position().0, cell.get_position().1, cell.get_value().clone().into())
                }))
            };
            sheet(source, next, job)
        })
    })
}

pub(in crate::import) fn read_other<Book: Reader<File>, File: Read + Seek>(
    source: &Source,
    file: File,
    job: &Job,
) -> Result<Found>
where
    Book::Error: ToString,
{
    contained(source, || {
        // Documents and thumbnails have the same wrapping.
        let mut book = Book::new(file).map_err(|error| {
            source.no_tracks(format!(
                "this is no workbook, or it is damaged or has a password: {}.",
                error.to_string()
            ))
        })?;
        sheets(source, visible(&book), |name, source| {
            let range = book.worksheet_range(name).map_err(|error| damaged(source, error))?;
            let ((top, left), mut cells) = (range.start().unwrap_or_default(), range.used_cells());
            sheet(
                source,
                &mut || {
                    Ok(cells.next().map(|(row, column, cell)| {
                        (top + row as u32, left + column as u32, cell.clone())
                    }))
                },
                job,
            )
        })
    })
}

fn visible<File: Read + Seek>(book: &impl Reader<File>) -> Vec<String> {
    let shown = book.sheets_metadata().iter().filter(|sheet| {
        sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
    });
    shown.map(|sheet| sheet.name.clone()).collect()
}

/// Rows without an object are their sheet's, or the workbook's if only one sheet holds tracks.
fn sheets(
    source: &Source,
    names: Vec<String>,
    mut read: impl FnMut(&str, &Source) -> Result<Part>,
) -> Result<Found> {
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
    let read_names: Vec<_> = parts.iter().map(|(_, name, _)| format!("\"{name}\"")).collect();
    match &mut parts[..] {
        [] => {
            return Err(
                first_refusal.unwrap_or_else(|| source.no_tracks("it has no visible sheet."))
            );
        }
        [(name, _, part)] => {
            let ids = part
                .tracks
                .iter_mut()
                .flat_map(|track| [&mut track.label.object, &mut track.label.trip]);
            ids.filter(|id| ***id == **name).for_each(|id| *id = source.name.as_str().into());
        }
        [(.., part), ..] => part.report.assume(format!(
            "The sheets {} of {} all hold tracks.",
            read_names.join(", "),
            source.name
        )),
    }
    Ok(Found { parts: parts.into_iter().map(|(.., part)| part).collect(), passed_over: Vec::new() })
}

fn sheet(source: &Source, next: Cells, job: &Job) -> Result<Part> {
    let mut ahead = next()?;
    let records = &mut |record: &mut StringRecord| {
        record.clear();
        let Some(&(row, ..)) = ahead.as_ref() else { return Ok(None) };
        while let Some((_, column, cell)) = ahead.take_if(|cell| cell.0 == row) {
            (record.len() as u32..column.min(MOST_COLUMNS)).for_each(|_| record.push_field(""));
            record.push_field(&text(cell));
            ahead = next()?;
        }
        job.token.check().map(|()| Some(Some(u64::from(row) + 1)))
    };
    super::read(
        source,
        super::Feed::whole(records),
        Known { may_have_titles: true, ..Known::default() },
        job,
    )
}

fn text(cell: Data) -> String {
    match cell {
        Data::DateTime(moment) => {
            let (year, month, day, hour, minute, second, ms) = moment.to_ymd_hms_milli();
            let (date, time) = (
                format!("{year:04}-{month:02}-{day:02}"),
                format!("{hour:02}:{minute:02}:{second:02}.{ms:03}"),
            );
            match moment.as_f64() {
                ..1.0 => time,
                days if days.fract() == 0.0 => date,
                _ => format!("{date} {time}"),
            }
        }
        // A spreadsheet keeps 15 digits, and this shows that it has dropped the others.
        Data::Float(number) if (1e15..1e30).contains(&number) => {
            format!("{number:E}").replace('E', "E+")
        }
        Data::DurationIso(span) => span
            .parse::<jiff::SignedDuration>()
            .map_or(span, |span| (jiff::civil::Time::midnight() + span).to_string()),
        Data::Error(_) => "#N/A".into(),
        other => other.to_string(),
    }
}
