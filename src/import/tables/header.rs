//! ObjectColumn a table's header among its first rows.

use super::TableHints;
use super::columns::{ColumnChoice, Columns};
use super::record::Record;
use super::table::shortened;
use crate::error::{Message, Result};
use crate::import::times::RawTime;
use crate::import::{FirstRows, Source, fields};
use crate::numbers::quantile;

/// Titles and notes above the header are passed over, up to this many rows.
const MOST_TITLE_ROWS: usize = 100;
/// With some rows below the header, whose cells may tell a column's role.
pub(super) const ROWS: usize = MOST_TITLE_ROWS + 20;
const T_DRIVE: [&str; 4] = ["taxi_id", "time", "longitude", "latitude"];

fn cells(record: &Record) -> Vec<String> {
    record.cells().map(String::from).collect()
}

/// The number of the first row of data, and the columns.
pub(super) fn find(
    source: &Source,
    first: &[Record],
    hints: &TableHints,
) -> Result<(usize, Columns)> {
    let named = (1..).zip(first).take(if hints.may_have_titles { MOST_TITLE_ROWS } else { 1 });
    let named = named.map(|(body, record)| (body, record.line, cells(record)));
    let widest = widest(first);
    let data = first.get(widest).filter(|record| is_data(record));
    let unnamed = data.map(|record| (widest, record.line, unnamed(record, &hints.columns)));
    // A title may speak of latitude and longitude too, but a header has positions below it.
    let mut without_rows = None;
    for (body, line, names) in unnamed.into_iter().chain(named) {
        let found = with_folders(source, names, &first[body..], hints);
        let Some(columns) = found.map_err(|cause| source.fault(line, cause))? else { continue };
        if first[body..].iter().take(3).any(|record| columns.geometry.seems_filled(record)) {
            return Ok((body, columns));
        }
        without_rows.get_or_insert((body, columns));
    }
    without_rows.ok_or_else(|| {
        let shown = shortened(&first.get(widest).map(cells).unwrap_or_default().join(", "));
        let cause =
            format!("no header names a latitude and a longitude. The first row has: {shown}.");
        let action = "Name the columns so, or choose them (by their numbers if there is no header)";
        source.no_tracks(Message::new(cause).remedy(action, "columns", "lat=NAME,lon=NAME"))
    })
}

/// [`Columns::recognise`], with a further column for each folder such as `vehicle=7`.
fn with_folders(
    source: &Source,
    mut names: Vec<String>,
    below: &[Record],
    hints: &TableHints,
) -> Result<Option<Columns>, String> {
    let folders = source.partitions.iter().filter(|(name, _)| !names.contains(name));
    let (more, folder_values): (Vec<_>, Vec<_>) = folders.cloned().unzip();
    if more.is_empty() {
        return Columns::recognise(names, below, hints);
    }
    let below: Vec<_> = below.iter().map(|row| widened(row, names.len(), &folder_values)).collect();
    names.extend(more);
    Ok(Columns::recognise(names, &below, hints)?.map(|found| Columns { folder_values, ..found }))
}

fn widened(record: &Record, width: usize, folder_values: &[String]) -> Record {
    let own = (0..width).map(|column| record.cell(column));
    own.chain(folder_values.iter().map(String::as_str)).collect()
}

/// The first row that is as wide as most.
fn widest(first: &[Record]) -> usize {
    let width = |record: &Record| record.cells().filter(|cell| !cell.is_empty()).count();
    let usual = quantile(&mut first.iter().map(width).collect::<Vec<_>>(), 0.5);
    first.iter().position(|record| Some(width(record)) >= usual).unwrap_or(0)
}

fn is_data(record: &Record) -> bool {
    record.cells().filter_map(fields::degrees).count() >= 2
}

/// Names for a table without a header: the columns' numbers, or those of T-Drive if it looks like that.
fn unnamed(record: &Record, choice: &ColumnChoice) -> Vec<String> {
    if let [id, time, lon, lat] = &cells(record)[..]
        && id.parse::<u32>().is_ok()
        && matches!(RawTime::parse(time), Some(RawTime::Clock(..)))
        && let Some((lon, lat)) = fields::number(lon).zip(fields::number(lat))
        && (lon > 90.0 && lat < 90.0 || lon == 0.0 && lat == 0.0)
        && choice.lat.as_ref().is_none_or(|name| T_DRIVE.contains(&&**name))
    {
        return T_DRIVE.map(String::from).into();
    }
    (1..=record.len()).map(|number| number.to_string()).collect()
}

pub(super) fn first_rows(first: &[Record], found: Option<&(usize, Columns)>) -> FirstRows {
    let (widest, none) = (widest(first), ColumnChoice::default());
    let (body, names, roles) = match (found, first.get(widest)) {
        (Some((body, columns)), _) => (*body, columns.names.clone(), columns.choice()),
        (None, Some(record)) if is_data(record) => (widest, unnamed(record, &none), none),
        (None, Some(record)) => (widest + 1, cells(record), none),
        (None, None) => return FirstRows::default(),
    };
    let folder_values = found.map_or(&[][..], |(_, columns)| &columns.folder_values);
    let shown = || (0..names.len()).filter(|&column| !names[column].starts_with('\0'));
    let row = |record| {
        let record = widened(record, names.len() - folder_values.len(), folder_values);
        shown().map(|column| shortened(record.cell(column))).collect()
    };
    let rows = first[body..].iter().take(FirstRows::SHOWN_ROWS).map(row).collect();
    FirstRows { names: shown().map(|column| names[column].clone()).collect(), rows, roles }
}
