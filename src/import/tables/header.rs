//! Finding a table's header among its first rows.

use csv::StringRecord;

use super::columns::{ColumnChoice, Columns};
use super::table::{shortened, unquoted};
use super::{Known, Line};
use crate::error::Result;
use crate::import::times::Written;
use crate::import::{FirstRows, Source, fields};

/// Titles and notes above the header are passed over, up to this many rows.
const MOST_TITLE_ROWS: usize = 100;
/// With some rows below the header, whose cells may tell a column's role.
pub(super) const ROWS: usize = MOST_TITLE_ROWS + 20;
const T_DRIVE: [&str; 4] = ["taxi_id", "time", "longitude", "latitude"];

type First = [(Line, StringRecord)];

fn cells(record: &StringRecord) -> Vec<String> {
    record.iter().map(|cell| unquoted(cell).to_owned()).collect()
}

/// The number of the first row of data, and the columns. The flag says that coordinates are not plain degrees.
pub(super) fn find(
    source: &Source,
    first: &First,
    known: Known,
    choice: (&ColumnChoice, bool),
) -> Result<(usize, Columns)> {
    let records: Vec<_> = first.iter().map(|(_, record)| record.clone()).collect();
    let named =
        first.iter().enumerate().take(if known.may_have_titles { MOST_TITLE_ROWS } else { 1 });
    let named = named.map(|(row, (line, record))| (row + 1, *line, cells(record)));
    let widest = widest(first);
    let unnamed = first
        .get(widest)
        .filter(|(_, record)| is_data(record))
        .map(|(line, record)| (widest, *line, unnamed(record, choice.0)));
    // A title may speak of latitude and longitude too, but a header has positions below it.
    let mut without_rows = None;
    for (body, line, names) in unnamed.into_iter().chain(named) {
        let Some(columns) = with_folders(source, names, &records[body..], choice)
            .map_err(|cause| source.fault(line, cause))?
        else {
            continue;
        };
        if records[body..].iter().take(3).any(|record| columns.geometry.seems_filled(record)) {
            return Ok((body, columns));
        }
        without_rows.get_or_insert((body, columns));
    }
    without_rows.ok_or_else(|| {
        let shown = first.get(widest).map(|(_, record)| shortened(&cells(record).join(", "))).unwrap_or_default();
        source.no_tracks(format!(
            "no header names a latitude and a longitude. The first row has: {shown}. Name the columns so, or choose them \
             with --columns lat=NAME,lon=NAME, by their numbers if there is no header."
        ))
    })
}

/// [`Columns::recognise`], with a further column for each folder such as `vehicle=7`.
fn with_folders(
    source: &Source,
    mut names: Vec<String>,
    below: &[StringRecord],
    choice: (&ColumnChoice, bool),
) -> Result<Option<Columns>, String> {
    let folders = source.partitions.iter().filter(|(name, _)| !names.contains(name));
    let (more, folder_values): (Vec<_>, Vec<_>) = folders.cloned().unzip();
    if more.is_empty() {
        return Columns::recognise(names, below, choice);
    }
    let widened = |record: &StringRecord| {
        let own = (0..names.len()).map(|column| record.get(column).unwrap_or_default());
        own.chain(folder_values.iter().map(|value| &**value)).collect()
    };
    let below: Vec<StringRecord> = below.iter().map(widened).collect();
    names.extend(more);
    Ok(Columns::recognise(names, &below, choice)?
        .map(|columns| Columns { folder_values, ..columns }))
}

/// The first row that is as wide as most.
fn widest(first: &First) -> usize {
    let width =
        |record: &StringRecord| record.iter().filter(|cell| !cell.trim().is_empty()).count();
    let usual = crate::numbers::quantile(
        &mut first.iter().map(|(_, record)| width(record)).collect::<Vec<_>>(),
        0.5,
    );
    first.iter().position(|(_, record)| Some(width(record)) >= usual).unwrap_or(0)
}

fn is_data(record: &StringRecord) -> bool {
    record.iter().filter(|cell| fields::degrees(unquoted(cell)).is_some()).count() >= 2
}

/// Names for a table without a header: the columns' numbers, or those of T-Drive if it looks like that.
fn unnamed(record: &StringRecord, choice: &ColumnChoice) -> Vec<String> {
    let is_t_drive = matches!(&cells(record)[..], [id, time, lon, lat] if id.parse::<u32>().is_ok()
        && matches!(Written::parse(time), Some(Written::Clock(..)))
        && fields::number(lon).zip(fields::number(lat)).is_some_and(|(lon, lat)| lon > 90.0 && lat < 90.0 || lon == 0.0 && lat == 0.0));
    if is_t_drive && choice.lat.as_ref().is_none_or(|name| T_DRIVE.contains(&&**name)) {
        return T_DRIVE.map(String::from).into();
    }
    (1..=record.len()).map(|number| number.to_string()).collect()
}

pub(super) fn first_rows(first: &First, found: Option<&(usize, Columns)>) -> FirstRows {
    let (body, names, roles) = match (found, first.get(widest(first))) {
        (Some((body, columns)), _) => (*body, columns.names.clone(), columns.choice()),
        (None, Some((_, record))) if is_data(record) => {
            (widest(first), unnamed(record, &ColumnChoice::default()), ColumnChoice::default())
        }
        (None, Some((_, record))) => (widest(first) + 1, cells(record), ColumnChoice::default()),
        (None, None) => return FirstRows::default(),
    };
    let shown: Vec<_> =
        (0..names.len()).filter(|&column| !names[column].starts_with('\0')).collect();
    let pick = |cells: &[String]| {
        shown.iter().map(|&column| shortened(cells.get(column).map_or("", |cell| cell))).collect()
    };
    let rows = first[body..]
        .iter()
        .take(FirstRows::SHOWN_ROWS)
        .map(|(_, record)| {
            let mut cells = cells(record);
            if let Some((_, columns)) = found {
                cells.resize(columns.width(), String::new());
                cells.extend_from_slice(&columns.folder_values);
            }
            pick(&cells)
        })
        .collect();
    FirstRows { names: shown.iter().map(|&column| names[column].clone()).collect(), rows, roles }
}
