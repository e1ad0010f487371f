//! Tables, however they are stored: finding the header, the columns' roles, and the fixes in the rows.

mod clock;
mod columns;
pub mod delimited;
mod geometry;
mod header;
mod locator;
mod names;
mod owners;
pub mod parquet;
mod porto;
mod rows;
mod shape;
mod table;
mod timeline;
pub mod workbook;

use std::collections::VecDeque;

use csv::StringRecord;

pub use columns::{ColumnChoice, OWN_COLUMNS};

use super::limits::{LONGEST_PIECE_BYTES, TOO_LONG};
use super::{Crs, Glimpse, Job, Part, Source};
use crate::error::Result;
use crate::trajectory::Block;
use columns::Columns;
use geometry::Geometry;
use table::Table;

/// Fills the record with the next row, and gives its line if the file has lines. `None` at the end.
type Records<'a> = &'a mut dyn FnMut(&mut StringRecord) -> Result<Option<Line>>;
type Line = Option<u64>;

/// What a format says of its table.
#[derive(Clone, Copy, Default)]
pub(super) struct Known {
    pub crs: Option<Crs>,
    /// Otherwise its first row is the header.
    pub may_have_titles: bool,
}

impl Known {
    /// The columns that a geometry is put in. No file has these names.
    pub const X: &str = "\0x";
    pub const Y: &str = "\0y";
    pub const TIME: &str = "\0time";
    /// Tells groups of points apart.
    pub const GROUP: &str = "\0group";
    /// Tells lines apart.
    pub const LINE: &str = "\0line";
}

fn read(source: &Source, records: Records, known: Known, job: &Job) -> Result<Part> {
    let mut records = |record: &mut StringRecord| match records(record)? {
        Some(line) if record.as_slice().len() > LONGEST_PIECE_BYTES => {
            Err(source.fault(line, TOO_LONG))
        }
        line => Ok(line),
    };
    let (mut first, mut record) = (Vec::new(), StringRecord::new());
    while first.len() < header::ROWS
        && let Some(line) = records(&mut record)?
    {
        first.push((line, record.clone()));
    }
    let crs = job.options.crs.or(known.crs).filter(|&crs| crs != Crs::WGS_84);
    let found = header::find(source, &first, known, (&job.options.columns, crs.is_some()));
    if let Some(glimpse) = &job.glimpse {
        glimpse.get_or_init(|| header::glimpse(&first, found.as_ref().ok()));
    }
    let (body, columns) = found?;
    let mut waiting = VecDeque::from(first.split_off(body));
    let mut rows_left = if job.glimpse.is_some() { Glimpse::READ_ROWS } else { usize::MAX };
    let records = &mut |record: &mut StringRecord| {
        rows_left = rows_left.saturating_sub(1);
        match waiting.pop_front() {
            Some((line, row)) => {
                *record = row;
                Ok(Some(line))
            }
            None if rows_left == 0 => Ok(None),
            None => records(record),
        }
    };
    let table = Table { source, job, columns, records };
    match table.columns.geometry {
        Geometry::Polyline(column) => porto::read(table, column),
        _ => rows::read(table, crs),
    }
}

/// The columns that hold anything, and those that tell a file as our own.
fn filled(block: &Block) -> Vec<&crate::trajectory::Column> {
    let is_needed =
        |name: &str| [Known::X, Known::Y].contains(&name) || OWN_COLUMNS.contains(&name);
    block
        .columns()
        .iter()
        .filter(|column| is_needed(&column.name) || column.values().any(|value| !value.is_empty()))
        .collect()
}

/// Reads the rows that a document's reader has gathered.
pub(super) fn read_block(source: &Source, block: &Block, known: Known, job: &Job) -> Result<Part> {
    let columns = filled(block);
    let mut readers: Vec<_> = columns.iter().map(|column| column.rows()).collect();
    let mut rows = 0..=block.len();
    let records = &mut |record: &mut StringRecord| {
        record.clear();
        match rows.next() {
            Some(0) => record.extend(columns.iter().map(|column| &column.name)),
            Some(_) => {
                record.extend(readers.iter_mut().map(|cells| cells.next().unwrap_or_default()))
            }
            None => return Ok(None),
        }
        Ok(Some(None))
    };
    read(source, records, known, job)
}

pub(super) fn has_times_or_trips(block: &Block, job: &Job) -> bool {
    let columns = filled(block);
    let sample: Vec<StringRecord> = (0..block.len().min(header::ROWS) as u32)
        .map(|row| columns.iter().map(|column| column.get(row)).collect())
        .collect();
    let names = columns.iter().map(|column| column.name.clone()).collect();
    // An error about a chosen column is for the reading itself to give.
    Columns::recognise(names, &sample, (&job.options.columns, false)).map_or(true, |found| {
        found.is_some_and(|found| found.clock.time.is_some() || found.trip.is_some())
    })
}

/// The start and the end among a line's properties.
pub(super) fn span(properties: &[(String, String)]) -> Option<[&str; 2]> {
    let header: Vec<_> = properties.iter().map(|(name, _)| name.clone()).collect();
    let names = names::Names::new(&header);
    let ends = [names.known(names::START_TIME)?, names.known(names::END_TIME)?]
        .map(|column| &*properties[column].1);
    ends.iter()
        .all(|end| super::times::Written::parse(end).is_some() && !end.is_empty())
        .then_some(ends)
}
