//! Cutting recordings into trips, at gaps and around stays.

use std::collections::HashMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Fix, Kind, Label, Track, stays};
use crate::cancel::Watch;
use crate::geo::LatLon;
use crate::numbers::quantile;

/// A gap is also this many times the object's usual step, so a sparse track stays whole.
const GAP_FACTOR: f64 = 10.0;

/// Where a recording is cut.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cutting {
    pub gap_s: f64,
    pub stay_radius_m: f64,
    pub stay_s: f64,
}

impl Default for Cutting {
    fn default() -> Self {
        Self { gap_s: 1200.0, stay_radius_m: 200.0, stay_s: 1200.0 }
    }
}

/// The median time between fixes.
pub(super) fn median_step_s<'a>(tracks: impl Iterator<Item = &'a Track>) -> f64 {
    let mut steps: Vec<_> = tracks
        .flat_map(|track| track.fixes.array_windows())
        .filter_map(|[from, to]| to.time.seconds_since(from.time).filter(|&step| step > 0.0))
        .collect();
    quantile(&mut steps, 0.5).unwrap_or(0.0)
}

/// Renames trips that share an id within their object to `ID#1`, `ID#2` and so on.
pub(super) fn number_pieces<'a>(labels: impl Iterator<Item = &'a mut Label>) {
    let mut pieces = HashMap::<_, Vec<&mut Label>>::new();
    for label in labels.filter(|label| label.is_trip()) {
        pieces.entry((label.object.clone(), label.trip.clone())).or_default().push(label);
    }
    for labels in pieces.into_values().filter(|labels| labels.len() > 1) {
        for (number, label) in (1..).zip(labels) {
            label.trip = format!("{}#{number}", label.trip).into();
        }
    }
}

impl Cutting {
    /// The trips and pauses of one recording. They are not all found once `watch` is cancelled.
    pub(super) fn cut(&self, recording: Track, median_step_s: f64, watch: &Watch) -> Vec<Track> {
        let gap_s = self.gap_s.max(GAP_FACTOR * median_step_s);
        let unbroken = |a: &Fix, b: &Fix| b.time.seconds_since(a.time).is_none_or(|s| s <= gap_s);
        let mut pieces = Vec::new();
        for run in recording.fixes.chunk_by(unbroken) {
            let mut start = 0;
            for pause in self.pauses(run, watch) {
                pieces.push((Kind::Trip, &run[start..pause.start]));
                start = pause.end;
                pieces.push((Kind::Pause, &run[pause]));
            }
            pieces.push((Kind::Trip, &run[start..]));
        }
        pieces.retain(|(_, fixes)| !fixes.is_empty());
        self.mark_heartbeats(&mut pieces);

        let track = |(kind, fixes): (Kind, &[Fix])| {
            let trip = if kind == Kind::Pause { "".into() } else { recording.label.trip.clone() };
            Track { label: Label { trip, kind, ..recording.label.clone() }, fixes: fixes.to_vec() }
        };
        pieces.into_iter().map(track).collect()
    }

    /// A parked tracker reports now and then. What never leaves the spot of its neighbour is no trip.
    fn mark_heartbeats(&self, pieces: &mut [(Kind, &[Fix])]) {
        for number in 0..pieces.len() {
            let before = number.checked_sub(1).and_then(|before| pieces[before].1.last());
            let after = pieces.get(number + 1).and_then(|(_, fixes)| fixes.first());
            let stays_at = |spot: &Fix| {
                pieces[number]
                    .1
                    .iter()
                    .all(|fix| fix.position.distance_m(spot.position) <= self.stay_radius_m)
            };
            if before.is_some_and(stays_at) || after.is_some_and(stays_at) {
                pieces[number].0 = Kind::Pause;
            }
        }
    }

    /// The fixes to take out of `run` as pauses.
    ///
    /// A stay begins up to a radius before the object stops. The approach and the departure are
    /// left to the trips, so that a trip ends where the object came to rest.
    fn pauses(&self, run: &[Fix], watch: &Watch) -> Vec<Range<usize>> {
        let mut pauses: Vec<Range<usize>> = Vec::new();
        let mut last_stay: Option<(usize, LatLon)> = None;
        for stay in stays(run, self.stay_radius_m, self.stay_s, watch) {
            let centre = LatLon::mean(run[stay.clone()].iter().map(|fix| fix.position));
            let at_rest =
                |&i: &usize| run[i].position.distance_m(centre) <= self.stay_radius_m / 8.0;
            let arrival = stay.clone().find(at_rest).unwrap_or(stay.start).min(stay.end - 2);
            let departure = stay.clone().rfind(at_rest).unwrap_or(stay.end - 1).max(arrival + 1);
            let start = if stay.start == 0 { 0 } else { arrival + 1 };
            let end = if stay.end == run.len() { stay.end } else { departure };
            let drifted_here = last_stay.is_some_and(|(last_end, last_centre)| {
                last_end == stay.start && last_centre.distance_m(centre) <= self.stay_radius_m
            });
            match pauses.last_mut() {
                Some(last) if drifted_here => last.end = end,
                _ => pauses.push(start..end),
            }
            last_stay = Some((stay.end, centre));
        }
        pauses
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trajectory::track::tests::northward;

    fn cut(points: impl IntoIterator<Item = (i64, f64)>) -> Vec<Track> {
        let track =
            Track { label: Label::new(Kind::Recording, "a", "a"), fixes: northward(points) };
        let step = median_step_s([&track].into_iter());
        let mut pieces = Cutting::default().cut(track, step, &Watch::default());
        number_pieces(pieces.iter_mut().map(|piece| &mut piece.label));
        pieces
    }

    fn ids(tracks: &[Track]) -> Vec<&str> {
        tracks.iter().map(|track| &*track.label.trip).collect()
    }

    #[test]
    fn a_trip_ends_where_the_object_stopped() {
        let metres = |s: i64| (s.min(300) + (s - 2400).max(0)) as f64 * 5.0;
        let tracks = cut((0..2700).step_by(10).map(|s| (s, metres(s))));
        assert_eq!(ids(&tracks), ["a#1", "", "a#2"]);
        assert_eq!(tracks[0].fixes.last(), northward([(300, 1500.0)]).first());
        assert_eq!(tracks[2].fixes.first(), northward([(2400, 1500.0)]).first());
        assert_eq!(tracks.iter().map(|track| track.fixes.len()).sum::<usize>(), 270);
    }

    #[test]
    fn a_gap_must_be_long_for_this_object() {
        let dense = [(0, 0.0), (10, 100.0), (20, 200.0), (5000, 900.0), (5010, 1000.0)];
        assert_eq!(ids(&cut(dense)), ["a#1", "a#2"]);
        assert_eq!(ids(&cut((0..8).map(|n| (n * 21_600, n as f64 * 9000.0)))), ["a"]);
    }

    #[test]
    fn the_reports_of_a_parked_tracker_are_no_trips() {
        let drive = |start_s: i64, from_m: f64| {
            (0..20).map(move |n| (start_s + n * 10, from_m + n as f64 * 100.0))
        };
        let parked = [(2000, 1905.0), (4000, 1895.0)];
        assert_eq!(
            ids(&cut(drive(0, 0.0).chain(parked).chain(drive(6000, 1900.0)))),
            ["a#1", "", "", "a#2"]
        );
    }

    #[test]
    fn an_object_that_never_leaves_makes_no_trip() {
        assert_eq!(ids(&cut((0..100).map(|n| (n * 60, (n % 3) as f64)))), [""]);
    }
}
