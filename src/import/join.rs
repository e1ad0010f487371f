//! Joining tracks that go on in another file.

use std::collections::HashMap;
use std::sync::Arc;

use crate::trajectory::{Cutting, Kind, Time, Track};

/// How far a file's ids can be trusted to mean the same in other files.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Ids {
    #[default]
    OfThisFile,
    /// A plain `id`, which may count from 1 in each file.
    Doubtful,
    Shared,
}

type Names = (Arc<str>, Arc<str>, Option<Arc<str>>);

#[derive(Default)]
pub(super) struct Joined {
    pub tracks: Vec<Track>,
    /// By object, trip and mode: the latest such track of an earlier file, and its first and last time.
    open: HashMap<Names, (usize, [Time; 2])>,
}

impl Joined {
    pub fn add(&mut self, tracks: Vec<Track>, ids: Ids) {
        let first_of_file = self.tracks.len();
        for track in tracks.into_iter().filter(|track| !track.fixes.is_empty()) {
            let label = &track.label;
            if ids == Ids::OfThisFile || label.kind == Kind::Pause {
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
                let is_near = label.kind != Kind::Trip && label.mode.is_none()
                    || gap_s <= Cutting::default().gap_s;
                number < first_of_file && is_near && (ids == Ids::Shared || gap_s >= 0.0)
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
}
