//! Joining tracks that go on in another file.

use std::sync::Arc;

use foldhash::HashMap;

use crate::trajectory::{Fix, Kind, SHORTEST_STAY_S, Time, Track};

/// How far a file's ids can be trusted to mean the same in other files.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Ids {
    #[default]
    OfThisFile,
    /// The object is the file's name, but a trip's id may run on into another file.
    OfTrips,
    /// The object is the name of a table that lies in several files.
    OfThisTable,
    /// A plain `id`, which may count from 1 in each file.
    Doubtful,
    Shared,
}

impl Ids {
    /// Whether no column names the objects.
    pub fn lack_objects(self) -> bool {
        !matches!(self, Self::Doubtful | Self::Shared)
    }
}

type Names = (Arc<str>, Arc<str>, Option<Arc<str>>);

#[derive(Default)]
pub(super) struct TrackJoiner {
    pub tracks: Vec<Track>,
    /// By object, trip and mode: the latest such track of an earlier file, and its first and last time.
    open: HashMap<Names, (usize, [Time; 2])>,
    /// By trip id: the latest such track of a file without objects.
    open_trips: HashMap<Arc<str>, usize>,
    /// For a file's object, the earlier one that it has turned out to be.
    same_as: HashMap<Arc<str>, Arc<str>>,
}

impl TrackJoiner {
    pub fn add(&mut self, tracks: Vec<Track>, ids: Ids) {
        let first_of_file = self.tracks.len();
        for track in tracks.into_iter().filter(|track| !track.fixes.is_empty()) {
            let label = &track.label;
            if ids == Ids::OfTrips && label.kind == Kind::Trip {
                self.add_trip(track, first_of_file);
                continue;
            } else if matches!(ids, Ids::OfThisFile | Ids::OfTrips) || label.kind == Kind::Pause {
                self.tracks.push(track);
                continue;
            }
            let times = track.fixes.iter().map(|fix| fix.time);
            let [start, end] =
                [times.clone().min(), times.max()].map(|time| time.unwrap_or(Time::UNKNOWN));
            let names = (label.object.clone(), label.trip.clone(), label.mode.clone());
            let goes_on = |&(number, [first, last]): &(usize, [Time; 2])| {
                let gap_s = start.max(first).seconds_since(end.min(last)).unwrap_or(0.0);
                // Trip 1 of another day is another trip; object 1 elsewhere at the same time, another object.
                let is_near =
                    label.kind != Kind::Trip && label.mode.is_none() || gap_s <= SHORTEST_STAY_S;
                number < first_of_file && is_near && (ids != Ids::Doubtful || gap_s >= 0.0)
            };
            match self.open.get(&names).copied().filter(goes_on) {
                Some((number, [first, last])) => {
                    self.tracks[number].fixes.extend(track.fixes);
                    self.open.insert(names, (number, [first.min(start), last.max(end)]));
                }
                None => {
                    self.open.insert(names, (self.tracks.len(), [start, end]));
                    self.tracks.push(track);
                }
            }
        }
    }

    fn add_trip(&mut self, track: Track, first_of_file: usize) {
        let earlier = self.open_trips.get(&track.label.trip).copied().filter(|&number| {
            let fixes = &self.tracks[number].fixes;
            number < first_of_file && (runs_on(fixes, &track.fixes) || runs_on(&track.fixes, fixes))
        });
        let Some(number) = earlier else {
            self.open_trips.insert(track.label.trip.clone(), self.tracks.len());
            return self.tracks.push(track);
        };
        let [own, earlier] = [&track, &self.tracks[number]].map(|one| self.object_of(one));
        if own != earlier {
            self.same_as.insert(own, earlier);
        }
        self.tracks[number].fixes.extend(track.fixes);
    }

    fn object_of(&self, track: &Track) -> Arc<str> {
        let names =
            std::iter::successors(Some(&track.label.object), |&name| self.same_as.get(name));
        names.last().unwrap_or(&track.label.object).clone()
    }

    pub fn finish(mut self) -> Vec<Track> {
        let mut tracks = std::mem::take(&mut self.tracks);
        for track in tracks.iter_mut().filter(|_| !self.same_as.is_empty()) {
            track.label.object = self.object_of(track);
        }
        tracks
    }
}

/// Whether `later` begins soon after `earlier` ends, and within its reach. Neither need be in order.
fn runs_on(earlier: &[Fix], later: &[Fix]) -> bool {
    const NEAR_M: f64 = 200.0;
    let last = earlier.iter().max_by_key(|fix| fix.time);
    let Some((last, next)) = last.zip(later.iter().min_by_key(|fix| fix.time)) else {
        return false;
    };
    let speed_mps = |[a, b]: &[Fix; 2]| {
        Some(a.position.distance_m(b.position) / b.time.seconds_since(a.time)?.abs().max(1.0))
    };
    let steps = earlier.array_windows().chain(later.array_windows());
    let top_mps = || steps.filter_map(speed_mps).fold(0.0, f64::max);
    let gap_s =
        next.time.seconds_since(last.time).filter(|gap_s| (0.0..=SHORTEST_STAY_S).contains(gap_s));
    gap_s.is_some_and(|gap_s| {
        last.position.distance_m(next.position) <= NEAR_M + 2.0 * top_mps() * gap_s
    })
}
