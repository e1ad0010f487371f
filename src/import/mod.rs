//! Reading files, folders, archives and samples into tracks. Each format has a file of its own.

mod archive;
mod crs;
mod devices;
mod documents;
mod fields;
mod formats;
mod inputs;
mod join;
mod limits;
mod overlay;
mod peek;
mod sample;
mod sieve;
mod source;
mod studies;
mod tables;
mod times;
mod xml;

use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use crs::Crs;
pub use fields::guard_cell;
pub use overlay::Overlay;
pub use peek::{Glimpse, Peek, peek};
pub use sample::Sample;
pub use sieve::Sieve;
pub use tables::{ColumnChoice, OWN_COLUMNS};
pub use times::DateOrder;

use crate::cancel::Watch;
use crate::error::{Error, Fault, Result};
use crate::numbers::counted;
use crate::trajectory::{Attributes, Block, Fix, OUTSIDE_BOX, OUTSIDE_DATES, Report, Time, Track};
use inputs::Unit;
use join::{Ids, Joined};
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
    #[serde(default, skip_serializing_if = "Sieve::is_open")]
    pub sieve: Sieve,
}

/// Every valid fix of the inputs, each track sorted by time.
#[derive(Clone, Debug, Default)]
pub struct Loaded {
    pub title: String,
    pub tracks: Vec<Track>,
    pub attributes: Arc<Attributes>,
    pub report: Report,
    pub samples: Vec<Sample>,
    /// The files that were read.
    pub files: Vec<PathBuf>,
    checksum: OnceLock<u32>,
}

/// What one reader found.
#[derive(Default)]
struct Part {
    tracks: Vec<Track>,
    /// The rows that the fixes point to.
    cells: Block,
    report: Report,
    ids: Ids,
    /// The folder that names the object, where the file's own name does not.
    owner: Option<PathBuf>,
}

/// What all readers of one load share.
struct Job<'a> {
    options: &'a ReadOptions,
    watch: &'a Watch,
    fixes: AtomicUsize,
    /// For each [`DateOrder`], whether some file has shown it.
    date_orders: parking_lot::Mutex<[bool; 3]>,
    /// Set if only the start of the data is wanted.
    glimpse: Option<OnceLock<Glimpse>>,
}

/// The parts of some files, and why each of the others has none.
#[derive(Default)]
struct Found {
    parts: Vec<Part>,
    passed_over: Vec<Error>,
}

impl From<Part> for Found {
    fn from(part: Part) -> Self {
        Self { parts: vec![part], passed_over: Vec::new() }
    }
}

/// Reads `inputs`: paths of files or folders, or `sample:NAME`.
pub fn load(inputs: &[PathBuf], options: &ReadOptions, watch: &Watch) -> Result<Loaded> {
    Job::new(options, watch).load(inputs)
}

impl<'a> Job<'a> {
    fn new(options: &'a ReadOptions, watch: &'a Watch) -> Self {
        Self {
            options,
            watch,
            fixes: AtomicUsize::new(0),
            date_orders: <_>::default(),
            glimpse: None,
        }
    }

    fn load(&self, inputs: &[PathBuf]) -> Result<Loaded> {
        self.watch.begin("Looking for files", 0);
        let units = inputs::expand(inputs, self.watch)?;
        let sources = || units.iter().flat_map(Unit::sources);
        self.watch.begin("Reading", sources().map(|source| source.bytes).sum());
        let Found { mut parts, passed_over } = self.read_all(&units)?;
        inputs::name_after_owners(&mut parts);

        let (mut report, mut joined, mut attributes) = <(Report, Joined, Attributes)>::default();
        for mut part in parts {
            self.watch.check()?;
            attributes.add(part.cells, part.tracks.iter_mut().flat_map(|track| &mut track.fixes));
            report.absorb(part.report);
            joined.add(part.tracks, part.ids);
        }
        let title = inputs::title(inputs);
        if joined.tracks.is_empty() {
            if [OUTSIDE_BOX, OUTSIDE_DATES].iter().any(|reason| report.skipped.contains_key(reason))
            {
                return Err(report.nothing_selected());
            }
            let nothing =
                || Error::file(&title, format!("nothing here holds tracks. {}", formats::KNOWN));
            return Err(passed_over.into_iter().next().unwrap_or_else(nothing));
        }
        let mut loaded = Loaded {
            title,
            tracks: joined.tracks,
            attributes: Arc::new(attributes),
            checksum: OnceLock::new(),
            report,
            samples: sources().filter_map(Source::sample).collect(),
            files: sources().filter(|s| s.sample().is_none()).map(|s| s.path.clone()).collect(),
        };
        loaded.finish(&passed_over, self.watch)?;
        Ok(loaded)
    }

    fn read(&self, unit: &Unit) -> Result<Found> {
        match unit {
            Unit::GeolifeUser(user) => studies::geolife::read(user, self).map(Found::from),
            Unit::File(source) => formats::read(source, self),
            Unit::Summary(source) => {
                Err(source.no_tracks("the Records.json beside it has the same history."))
            }
        }
    }

    /// A second try for a file whose dates are open, if all the others agree on their order.
    fn read_as_the_others(&self, unit: &Unit) -> Option<Result<Found>> {
        let order = match *self.date_orders.lock() {
            [true, false, false] => DateOrder::Dmy,
            [false, true, false] => DateOrder::Mdy,
            _ => return None,
        };
        Some(
            Job::new(&ReadOptions { date_order: Some(order), ..self.options.clone() }, self.watch)
                .read(unit),
        )
    }

    fn read_all(&self, units: &[Unit]) -> Result<Found> {
        // A glimpse goes file by file, and ends with the first that holds tracks.
        let mut found = Found::default();
        for batch in units.chunks(if self.glimpse.is_some() { 1 } else { usize::MAX }) {
            let outcomes: Vec<_> = batch.par_iter().map(|unit| self.read(unit)).collect();
            self.watch.check()?;
            for (unit, outcome) in batch.iter().zip(outcomes) {
                let is_open =
                    matches!(outcome, Err(Error::File { fault: Fault::DateOrder(_), .. }));
                match is_open.then(|| self.read_as_the_others(unit)).flatten().unwrap_or(outcome) {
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

impl Loaded {
    /// Changes with any fix, time or id, and with nothing else. The first call reads every fix.
    pub fn checksum(&self) -> u32 {
        // Nothing can cancel a watch of its own.
        self.sum_up(&Watch::default()).unwrap_or_default()
    }

    /// [`Self::checksum`], for a job.
    pub fn sum_up(&self, watch: &Watch) -> Result<u32> {
        if let Some(&sum) = self.checksum.get() {
            return Ok(sum);
        }
        let (mut sum, mut words) = (flate2::Crc::new(), Vec::new());
        for Track { label, fixes } in &self.tracks {
            sum.update(label.trip.as_bytes());
            for some in fixes.chunks(1024) {
                watch.check()?;
                words.clear();
                words.extend(some.iter().map(|Fix { position, time, .. }| {
                    [
                        position.lat.to_le_bytes(),
                        position.lon.to_le_bytes(),
                        time.ms().unwrap_or(0).to_le_bytes(),
                    ]
                }));
                sum.update(words.as_flattened().as_flattened());
            }
        }
        Ok(*self.checksum.get_or_init(|| sum.sum()))
    }

    fn finish(&mut self, passed_over: &[Error], watch: &Watch) -> Result<()> {
        let sort = |track: &mut Track| watch.check().map(|()| track.put_in_order());
        let filled = self.tracks.par_iter_mut().map(sort).sum::<Result<usize>>()?;
        if filled > 0 {
            let fixes = counted(filled, "fix");
            self.report.assume(format!("{fixes} without a time got one from the fixes around."));
        }
        let is_timed = |track: &&Track| track.fixes[0].time != Time::UNKNOWN;
        match (self.tracks.iter().find(is_timed), self.tracks.iter().find(|track| !is_timed(track))) {
            (None, _) => self.report.assume("No times were found, so fixes keep the order of their file."),
            (Some(_), Some(track)) => self.report.warn(format!("Some tracks have no times, such as one of {}. If it is a list of places, leave it out.", track.label.object)),
            (Some(_), None) => {}
        }
        if let Some(track) = self
            .tracks
            .par_iter()
            .find_first(|track| watch.check().is_ok() && track.is_in_two_places())
        {
            let object = &track.label.object;
            self.report.warn(format!("{object} is often in two places at one time. If it is several objects, name their column with --columns object=NAME."));
        }
        if let Some(first) = passed_over.first() {
            let files = counted(passed_over.len(), "file");
            self.report.warn(format!("Passed over {files} without tracks, such as {first}"));
        }
        for sample in &self.samples {
            self.report.assume(sample.provenance());
        }
        watch.check()
    }
}
