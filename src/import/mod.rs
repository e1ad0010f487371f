//! Reading files, folders, archives and samples into tracks. Each format has a file of its own.

mod archive;
mod crs;
mod decimal;
mod devices;
mod documents;
mod fields;
mod formats;
mod inputs;
mod join;
mod limits;
mod loaded;
mod overlay;
mod panics;
mod partitions;
mod peek;
mod row_filter;
mod sample;
mod shared_file;
mod source;
mod studies;
mod table_logs;
mod tables;
mod times;
mod xml;
mod zones;

use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

use arrow_array::RecordBatch;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use crs::Crs;
pub use fields::guard_cell;
pub use inputs::title;
pub use loaded::Loaded;
pub use overlay::Overlay;
pub use panics::hide_panics_of_damaged_files;
pub use peek::{FirstRows, ImportPreview, peek};
pub use row_filter::RowFilter;
pub use sample::Sample;
pub use tables::{ColumnChoice, OWN_COLUMNS};
pub use times::DateOrder;
pub use zones::read_zones;

use crate::cancel::CancelToken;
use crate::error::{Error, Fault, Result};
use crate::trajectory::{Block, Report, Track, composed};
use inputs::Unit;
use join::Ids;
use source::Source;

/// Answers to what a file leaves open.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ReadOptions {
    pub columns: ColumnChoice,
    pub date_order: Option<DateOrder>,
    /// The zone of times without an offset; by default that of where the data lies.
    pub time_zone: Option<String>,
    /// Of the coordinates in tables, GeoJSON and KML; by default the file's own, or degrees.
    pub crs: Option<Crs>,
    /// Such as `windows-1252`; by default that which the start of a file shows.
    pub encoding: Option<String>,
    #[serde(rename = "sieve", default, skip_serializing_if = "RowFilter::is_open")]
    pub row_filter: RowFilter,
}

/// What one reader found.
#[derive(Default)]
struct FileTracks {
    tracks: Vec<Track>,
    /// The rows that the fixes point to.
    cells: Block,
    report: Report,
    ids: Ids,
    /// The folder that names the object, where the file's own name does not.
    owner: Option<PathBuf>,
    /// The column that the data showed to be that of the objects.
    found_objects: Option<String>,
}

/// What all readers of one load share.
struct Loader<'a> {
    options: &'a ReadOptions,
    token: &'a CancelToken,
    fixes: AtomicUsize,
    /// For each [`DateOrder`], whether some file has shown it.
    date_orders: parking_lot::Mutex<[bool; 3]>,
    /// Set if only the start of the data is wanted.
    first_rows: Option<OnceLock<FirstRows>>,
}

/// The tracks of some files, and why each of the others has none.
#[derive(Default)]
struct ReadResults {
    parts: Vec<FileTracks>,
    passed_over: Vec<Error>,
}

impl From<FileTracks> for ReadResults {
    fn from(part: FileTracks) -> Self {
        Self { parts: vec![part], passed_over: Vec::new() }
    }
}

/// Reads `inputs`: paths of files or folders, or `sample:NAME`.
pub fn load(inputs: &[PathBuf], options: &ReadOptions, token: &CancelToken) -> Result<Loaded> {
    Loader::new(options, token).load(inputs)
}

/// Reads a table from memory as if it were a file. `title` names it, and its object if no column does.
pub fn from_batches(
    title: &str,
    batches: Vec<RecordBatch>,
    options: &ReadOptions,
    token: &CancelToken,
) -> Result<Loaded> {
    token.begin("Reading", batches.iter().map(RecordBatch::num_rows).sum());
    let source = Source { path: title.into(), name: composed(title).into(), ..Source::default() };
    let part = tables::arrow::read(&source, &batches, &Loader::new(options, token))?;
    Loaded::new(title.into(), part.into(), &[], token)
}

impl<'a> Loader<'a> {
    fn new(options: &'a ReadOptions, token: &'a CancelToken) -> Self {
        let (fixes, date_orders) = <_>::default();
        Self { options, token, fixes, date_orders, first_rows: None }
    }

    fn load(&self, inputs: &[PathBuf]) -> Result<Loaded> {
        self.token.begin("Looking for files", 0);
        let units = inputs::expand(inputs, self.token)?;
        let sources: Vec<_> = units.iter().flat_map(Unit::sources).collect();
        self.token.begin("Reading", sources.iter().map(|source| source.bytes).sum());
        Loaded::new(inputs::title(inputs), self.read_all(&units)?, &sources, self.token)
    }

    fn read(&self, unit: &Unit) -> Result<ReadResults> {
        match unit {
            Unit::GeolifeUser(user) => studies::geolife::read(user, self).map(ReadResults::from),
            Unit::File(source) => formats::read(source, self),
            Unit::Summary(source) => {
                Err(source.no_tracks("the Records.json beside it has the same history."))
            }
        }
    }

    fn shown_date_order(&self) -> Option<DateOrder> {
        match *self.date_orders.lock() {
            [true, false, false] => Some(DateOrder::Dmy),
            [false, true, false] => Some(DateOrder::Mdy),
            _ => None,
        }
    }

    /// A second try for a file whose dates are open, if all the others agree on their order.
    fn read_dates_as_the_others(&self, units: &[Unit], outcomes: &mut [Result<ReadResults>]) {
        let Some(order) = self.shown_date_order() else { return };
        let options = ReadOptions { date_order: Some(order), ..self.options.clone() };
        for (unit, outcome) in units.iter().zip(outcomes) {
            if let Err(Error::File { fault: Fault::DateOrder(_), .. }) = outcome {
                *outcome = Loader::new(&options, self.token).read(unit);
            }
        }
    }

    /// A file with a single object cannot show which column names it, but the others may have.
    fn find_objects_as_the_others(&self, units: &[Unit], outcomes: &mut [Result<ReadResults>]) {
        let parts = outcomes.iter().flatten().flat_map(|found| &found.parts);
        let Some(column) = parts.filter_map(|part| part.found_objects.clone()).next() else {
            return;
        };
        let has_column =
            |part: &FileTracks| part.cells.columns().iter().any(|own| own.name == column);
        let mut options = self.options.clone();
        options.columns.object = Some(column.clone());
        options.date_order = options.date_order.or(self.shown_date_order());
        let loader = Loader::new(&options, self.token);
        outcomes.par_iter_mut().zip(units).for_each(|(outcome, unit)| {
            if matches!(outcome, Ok(ReadResults { parts, .. }) if parts.iter().all(|part| part.ids.lack_objects() && has_column(part))) {
                *outcome = loader.read(unit);
            }
        });
    }

    fn read_all(&self, units: &[Unit]) -> Result<ReadResults> {
        // A look at the first rows goes file by file, and ends with the first that holds tracks.
        let mut found = ReadResults::default();
        for batch in units.chunks(if self.first_rows.is_some() { 1 } else { usize::MAX }) {
            let mut outcomes: Vec<_> = batch.par_iter().map(|unit| self.read(unit)).collect();
            self.token.check()?;
            self.read_dates_as_the_others(batch, &mut outcomes);
            self.find_objects_as_the_others(batch, &mut outcomes);
            for (unit, outcome) in batch.iter().zip(outcomes) {
                match outcome {
                    Ok(more) => {
                        found.parts.extend(more.parts);
                        found.passed_over.extend(more.passed_over);
                    }
                    Err(error @ Error::File { fault: Fault::NoTracks(_), .. })
                        if unit.was_in_folder() =>
                    {
                        found.passed_over.push(error)
                    }
                    Err(error) => return Err(error),
                }
            }
            if !found.parts.is_empty() {
                break;
            }
        }
        Ok(found)
    }
}
