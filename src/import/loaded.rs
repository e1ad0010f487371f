//! What was read, before it is prepared.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::join::TrackJoiner;
use super::{ReadResults, Sample, Source, formats, inputs};
use crate::cancel::CancelToken;
use crate::error::{Error, Message, Result};
use crate::numbers::counted;
use crate::trajectory::{Attributes, Fix, OUTSIDE_BOX, OUTSIDE_DATES, Report, Time, Track};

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

impl Loaded {
    pub(super) fn new(
        title: String,
        found: ReadResults,
        sources: &[&Source],
        token: &CancelToken,
    ) -> Result<Self> {
        let ReadResults { mut parts, passed_over } = found;
        inputs::name_after_owners(&mut parts);
        let (mut report, mut joined, mut attributes) =
            <(Report, TrackJoiner, Attributes)>::default();
        for mut part in parts {
            token.check()?;
            attributes.add(part.cells, &mut part.tracks);
            report.absorb(part.report);
            joined.add(part.tracks, part.ids);
        }
        if joined.tracks.is_empty() {
            if [OUTSIDE_BOX, OUTSIDE_DATES].iter().any(|why| report.skipped.contains_key(why)) {
                return Err(report.nothing_selected());
            }
            let nothing = format!("nothing here holds tracks. {}", formats::known());
            return Err(passed_over.into_iter().next().unwrap_or(Error::file(title, nothing)));
        }
        let files = sources.iter().filter(|source| source.sample().is_none());
        let mut loaded = Self {
            title,
            tracks: joined.finish(),
            attributes: Arc::new(attributes),
            checksum: OnceLock::new(),
            report,
            samples: sources.iter().filter_map(|source| source.sample()).collect(),
            files: files.map(|source| source.path.clone()).collect(),
        };
        loaded.finish(&passed_over, token).map(|()| loaded)
    }

    /// Changes with any fix, time or trip id, and with nothing else. The first call reads every fix.
    pub fn checksum(&self) -> u32 {
        // Nothing can cancel a token of its own.
        self.sum_up(&CancelToken::default()).unwrap_or_default()
    }

    /// [`Self::checksum`], for a job.
    pub fn sum_up(&self, token: &CancelToken) -> Result<u32> {
        if let Some(&sum) = self.checksum.get() {
            return Ok(sum);
        }
        let (mut sum, mut words) = (flate2::Crc::new(), Vec::new());
        for Track { label, fixes } in &self.tracks {
            sum.update(label.trip.as_bytes());
            for some in fixes.chunks(1024) {
                token.check()?;
                words.clear();
                for Fix { position: at, time, .. } in some {
                    let ms = time.ms().unwrap_or(0);
                    words.push([at.lat.to_le_bytes(), at.lon.to_le_bytes(), ms.to_le_bytes()]);
                }
                sum.update(words.as_flattened().as_flattened());
            }
        }
        Ok(*self.checksum.get_or_init(|| sum.sum()))
    }

    fn finish(&mut self, passed_over: &[Error], token: &CancelToken) -> Result<()> {
        let sort = |track: &mut Track| token.check().map(|()| track.put_in_order());
        let filled = self.tracks.par_iter_mut().map(sort).sum::<Result<usize>>()?;
        self.report.note_filled_times(filled);
        let is_timed = |track: &&Track| track.fixes[0].time != Time::UNKNOWN;
        match (self.tracks.iter().find(is_timed), self.tracks.iter().find(|track| !is_timed(track))) {
            (None, _) => self.report.assume("No times were found, so fixes keep the order of their file."),
            (Some(_), Some(track)) => self.report.warn(format!("Some tracks have no times, such as one of {}. If it is a list of places, leave it out.", track.label.object)),
            (Some(_), None) => {}
        }
        if let Some(object) = self.often_in_two_places(token) {
            let message = Message::new(format!("{object} is often in two places at one time."));
            let action = "If it is several objects, name their column";
            self.report.warn(message.remedy(action, "columns", "object=NAME"));
        }
        if let Some(first) = passed_over.first() {
            let files = counted(passed_over.len(), "file");
            let start = format!("Passed over {files} without tracks, such as");
            self.report.warn(first.message().preceded_by(&start));
        }
        for sample in &self.samples {
            self.report.assume(sample.provenance());
        }
        token.check()
    }

    /// An object with a fifth of all its fixes so. One odd file among hundreds says nothing.
    fn often_in_two_places(&self, token: &CancelToken) -> Option<Arc<str>> {
        let count = |track: &Track| token.check().map_or(0, |()| track.fixes_in_two_places());
        let doubles: Vec<_> = self.tracks.par_iter().map(count).collect();
        doubles.iter().find(|&&count| count > 0)?;
        let mut sums = BTreeMap::<&Arc<str>, [usize; 2]>::new();
        for (track, count) in self.tracks.iter().zip(doubles) {
            let [doubles, fixes] = sums.entry(&track.label.object).or_default();
            (*doubles, *fixes) = (*doubles + count, *fixes + track.fixes.len());
        }
        let often = sums.into_iter().find(|&(_, [doubles, fixes])| doubles > (fixes / 5).max(2));
        often.map(|(object, _)| object.clone())
    }
}
