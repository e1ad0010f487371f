//! Tables, however they are stored: finding the header, the columns' roles, and the fixes in the rows.

pub mod arrow;
mod arrow_rows;
mod arrow_values;
mod block_rows;
mod chunked;
mod clock;
mod clock_sample;
mod columns;
mod day_clock;
pub mod delimited;
mod geoparquet;
mod grouping;
mod header;
mod instants;
mod names;
mod objects;
mod offsets;
mod pair;
pub mod parquet;
mod plain_rows;
mod porto;
mod position_columns;
mod position_reader;
mod raw_times;
mod record;
mod record_stream;
mod row_batch;
mod row_groups;
mod rows;
mod shape;
mod table;
mod text_rows;
mod time_column;
pub mod workbook;

pub use columns::{ColumnChoice, OWN_COLUMNS};

use super::{Crs, FileTracks, FirstRows, Loader, RowFilter, Source};
use crate::error::Result;
use crate::trajectory::{Block, Column};
use block_rows::BlockRows;
use columns::Columns;
use position_columns::Positions;
use record::Record;
use record_stream::{Batch, Chunk, RecordStream};
use table::InputTable;

type Line = Option<u64>;

/// The cells of so many of a document's rows fit a cache.
const BLOCK_ROWS: usize = 2048;

/// The columns that a document's geometry is put in. No file has these names.
pub(super) const X_COLUMN: &str = "\0x";
pub(super) const Y_COLUMN: &str = "\0y";
pub(super) const TIME_COLUMN: &str = "\0time";
/// Tells groups of points apart.
pub(super) const GROUP_COLUMN: &str = "\0group";
/// Tells lines apart.
pub(super) const LINE_COLUMN: &str = "\0line";

/// What the user and the format say of a table.
#[derive(Default)]
struct TableHints {
    /// The system of the coordinates, unless they are plain degrees.
    grid: Option<Crs>,
    columns: ColumnChoice,
    /// Otherwise its first row is the header.
    may_have_titles: bool,
    /// Only the rows that pass are kept.
    row_filter: Option<RowFilter>,
    /// The columns that are durations, in seconds.
    durations: Vec<String>,
}

impl TableHints {
    /// The user's system goes before the file's own.
    fn new(loader: &Loader, own_crs: Option<Crs>) -> Self {
        let grid = loader.options.crs.or(own_crs).filter(|&crs| crs != Crs::WGS_84);
        Self { grid, columns: loader.options.columns.clone(), ..Self::default() }
    }
}

fn read(
    source: &Source,
    mut records: RecordStream,
    hints: &TableHints,
    loader: &Loader,
) -> Result<FileTracks> {
    let mut first = records.take(header::ROWS)?;
    let found = header::find(source, &first, hints);
    if let Some(first_rows) = &loader.first_rows {
        first_rows.get_or_init(|| header::first_rows(&first, found.as_ref().ok()));
    }
    let (body, mut columns) = found?;
    columns.clock.note_durations(|column| hints.durations.contains(&columns.names[column]));
    first.drain(..body);
    if loader.first_rows.is_some() {
        first.extend(records.take(FirstRows::READ_ROWS - 1 - first.len())?);
        records = RecordStream::of(std::iter::empty());
    }
    records.read_ahead = first.into();
    let table = InputTable { source, loader, columns };
    match table.columns.geometry {
        Positions::Polyline(column) => porto::read(table, records, column),
        _ => rows::read(table, records, hints),
    }
}

/// Whether a column of this name could be that of the objects.
pub(super) fn may_name_objects(name: &str) -> bool {
    !names::is_no_object(name)
}

/// The columns that hold anything, and those that tell a file as our own.
fn filled(block: &Block) -> Vec<&Column> {
    let is_needed =
        |name: &str| [X_COLUMN, Y_COLUMN].contains(&name) || OWN_COLUMNS.contains(&name);
    let is_filled = |column: &Column| column.values().any(|value| !value.is_empty());
    block.columns().iter().filter(|column| is_needed(&column.name) || is_filled(column)).collect()
}

/// Reads the rows that a document's reader has gathered.
pub(super) fn read_block(
    source: &Source,
    block: &Block,
    crs: Option<Crs>,
    loader: &Loader,
) -> Result<FileTracks> {
    let columns = filled(block);
    let (columns, end) = (&columns, block.len());
    let chunk = |first: usize| {
        let rows = move || {
            Ok(Box::new(BlockRows::new(columns, first..end.min(first + BLOCK_ROWS))) as Batch)
        };
        Ok(Box::new(std::iter::once_with(rows)) as Chunk)
    };
    let mut records = RecordStream::of((0..end).step_by(BLOCK_ROWS).map(chunk));
    records.read_ahead.push_back(columns.iter().map(|column| &column.name).collect());
    read(source, records, &TableHints::new(loader, crs), loader)
}

pub(super) fn has_times_or_trips(block: &Block, loader: &Loader) -> bool {
    let columns = filled(block);
    let sample: Vec<Record> = (0..block.len().min(header::ROWS) as u32)
        .map(|row| columns.iter().map(|column| column.get(row)).collect())
        .collect();
    let names = columns.iter().map(|column| column.name.clone()).collect();
    // An error about a chosen column is for the reading itself to give.
    Columns::recognise(names, &sample, &TableHints::new(loader, None)).map_or(true, |found| {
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
        .all(|end| super::times::RawTime::parse(end).is_some() && !end.is_empty())
        .then_some(ends)
}
