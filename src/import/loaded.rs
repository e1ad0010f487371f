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
use crate::trajectory::{
    Attributes, Fix, OUTSIDE_BOX, OUTSIDE_DATES, Report, StoredTrack, Time, Track,
};

/// With more fixes than this, memory counts for more than the time that packing takes.
const MOST_PLAIN_FIXES: usize = 5_000_000;

/// Every valid fix of the inputs, each track sorted by time.
#[derive(Clone, Debug, Default)]
pub struct Loaded {
    pub title: String,
    pub tracks: Vec<StoredTrack>,
    pub attributes: Arc<Attributes>,
    pub report: Report,
    pub samples: Vec<Sample>,
    /// The files that were read.
    pub files: Vec<PathBuf>,
    checksum: OnceLock<u32>,
}

struct TrackFacts {
    /// The fixes that were given a time.
    filled: usize,
    /// Those that are in two places at one time.
    doubles: usize,
    is_timed: bool,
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
            tracks: Vec::new(),
            attributes: Arc::new(attributes),
            checksum: OnceLock::new(),
            report,
            samples: sources.iter().filter_map(|source| source.sample()).collect(),
            files: files.map(|source| source.path.clone()).collect(),
        };
        loaded.finish(joined.finish(), &passed_over, token).map(|()| loaded)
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
        let of_tracks = |tracks: &[StoredTrack]| {
            let (mut sum, mut words) = (flate2::Crc::new(), Vec::new());
            for track in tracks {
                token.check()?;
                sum.update(track.label.trip.as_bytes());
                track.read(|fixes| {
                    words.clear();
                    words.extend(fixes.iter().map(|Fix { position: at, time, .. }| {
                        [
                            at.lat.to_le_bytes(),
                            at.lon.to_le_bytes(),
                            time.ms().unwrap_or(0).to_le_bytes(),
                        ]
                    }));
                    sum.update(words.as_flattened().as_flattened());
                });
            }
            Ok(sum)
        };
        let parts = self.tracks.par_chunks(self.tracks.len() / 256 + 1).map(of_tracks);
        let mut sum = flate2::Crc::new();
        parts.collect::<Result<Vec<_>>>()?.iter().for_each(|part| sum.combine(part));
        Ok(*self.checksum.get_or_init(|| sum.sum()))
    }

    fn finish(
        &mut self,
        tracks: Vec<Track>,
        passed_over: &[Error],
        token: &CancelToken,
    ) -> Result<()> {
        let packs = tracks.iter().map(|track| track.fixes.len()).sum::<usize>() > MOST_PLAIN_FIXES;
        // All at once, while the track is in the cache.
        let store = |mut track: Track| {
            token.check()?;
            let (filled, doubles) = (track.put_in_order(), track.fixes_in_two_places());
            let facts =
                TrackFacts { filled, doubles, is_timed: track.fixes[0].time != Time::UNKNOWN };
            Ok((if packs { StoredTrack::packed(track) } else { track.into() }, facts))
        };
        let facts: Vec<TrackFacts>;
        (self.tracks, facts) = tracks.into_par_iter().map(store).collect::<Result<_>>()?;
        if packs {
            StoredTrack::gather(&mut self.tracks);
            crate::memory::release();
        }
        self.report.note_filled_times(facts.iter().map(|own| own.filled).sum());
        let untimed = facts.iter().position(|own| !own.is_timed).map(|track| &self.tracks[track]);
        match (facts.iter().find(|own| own.is_timed), untimed) {
            (None, _) => self.report.assume("No times were found, so fixes keep the order of their file."),
            (Some(_), Some(track)) => self.report.warn(format!("Some tracks have no times, such as one of {}. If it is a list of places, leave it out.", track.label.object)),
            (Some(_), None) => {}
        }
        if let Some(object) = self.often_in_two_places(&facts) {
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
    fn often_in_two_places(&self, facts: &[TrackFacts]) -> Option<Arc<str>> {
        facts.iter().find(|own| own.doubles > 0)?;
        let mut sums = BTreeMap::<&Arc<str>, [usize; 2]>::new();
        for (track, own) in self.tracks.iter().zip(facts) {
            let [doubles, fixes] = sums.entry(&track.label.object).or_default();
            (*doubles, *fixes) = (*doubles + own.doubles, *fixes + track.fix_count());
        }
        let often = sums.into_iter().find(|&(_, [doubles, fixes])| doubles > (fixes / 5).max(2));
        often.map(|(object, _)| object.clone())
    }
}
