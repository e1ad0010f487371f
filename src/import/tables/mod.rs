//! Tables, however they are stored: finding the header, the columns' roles, and the fixes in the rows.

mod clock;
mod clock_evidence;
mod columns;
mod day_clock;
pub mod delimited;
mod feed;
mod geometry;
mod geoparquet;
mod header;
mod instants;
mod locator;
mod names;
mod objects;
mod offsets;
mod owners;
mod pair;
pub mod parquet;
mod parquet_cells;
mod porto;
mod readings;
mod row_groups;
mod rows;
mod shape;
mod table;
mod timeline;
pub mod workbook;

use csv::StringRecord;

pub use columns::{ColumnChoice, OWN_COLUMNS};

use super::{Crs, FirstRows, Job, Part, RowFilter, Source};
use crate::error::Result;
use crate::trajectory::Block;
use columns::Columns;
use feed::Feed;
use geometry::Geometry;
use table::Table;

type Line = Option<u64>;

/// What a format says of its table.
#[derive(Clone, Copy, Default)]
pub(super) struct Known<'a> {
    pub crs: Option<Crs>,
    /// Otherwise its first row is the header.
    pub may_have_titles: bool,
    /// Only the rows that pass are kept.
    pub row_filter: Option<RowFilter>,
    /// In place of the user's choice, where the format names its geometry.
    pub columns: Option<&'a ColumnChoice>,
    /// The columns that are durations, written in seconds.
    pub durations: &'a [String],
}

impl Known<'_> {
    /// The columns that a geometry is put in. No file has these names.
    pub const X: &'static str = "\0x";
    pub const Y: &'static str = "\0y";
    pub const TIME: &'static str = "\0time";
    /// Tells groups of points apart.
    pub const GROUP: &'static str = "\0group";
    /// Tells lines apart.
    pub const LINE: &'static str = "\0line";

    /// The system of the coordinates, unless they are plain degrees.
    fn grid(&self, job: &Job) -> Option<Crs> {
        job.options.crs.or(self.crs).filter(|&crs| crs != Crs::WGS_84)
    }

    /// The chosen columns, and whether the coordinates are not plain degrees.
    fn choice<'a>(&'a self, job: &'a Job) -> (&'a ColumnChoice, bool) {
        (self.columns.unwrap_or(&job.options.columns), self.grid(job).is_some())
    }
}

fn read(source: &Source, mut feed: Feed, known: Known, job: &Job) -> Result<Part> {
    let mut first = feed.rows(header::ROWS)?;
    let crs = known.grid(job);
    let found = header::find(source, &first, known, known.choice(job));
    if let Some(first_rows) = &job.first_rows {
        first_rows.get_or_init(|| header::first_rows(&first, found.as_ref().ok()));
    }
    let (body, mut columns) = found?;
    columns.clock.note_durations(|column| known.durations.contains(&columns.names[column]));
    first.drain(..body);
    if job.first_rows.is_some() {
        first.extend(feed.rows(FirstRows::READ_ROWS - 1 - first.len())?);
        feed = Feed::of(std::iter::empty());
    }
    feed.waiting = first.into();
    let table = Table { source, job, columns };
    match table.columns.geometry {
        Geometry::Polyline(column) => porto::read(table, feed, column),
        _ => rows::read(table, feed, crs, known.row_filter),
    }
}

/// Whether a column of this name could be that of the objects.
pub(super) fn may_name_objects(name: &str) -> bool {
    !names::is_no_object(name)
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
    read(source, Feed::whole(records), known, job)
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
