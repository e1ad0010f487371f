//! Cutting recordings into trips, at gaps and around stays.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::pauses::pauses;
use super::{Fix, Kind, Label, Scales, Track};
use crate::cancel::CancelToken;

/// Where a recording is cut. A value of `None` comes from each object's own tracks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cutting {
    pub gap_s: Option<f64>,
    pub stay_radius_m: Option<f64>,
    pub stay_s: Option<f64>,
}

/// Renames trips that share an id within their object to `ID#1`, `ID#2` and so on.
pub(super) fn number_pieces<'a>(labels: impl Iterator<Item = &'a mut Label>) {
    let mut pieces = HashMap::<_, Vec<&mut Label>>::default();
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
    /// The trips and pauses of one track. They are not all found once `token` is cancelled.
    pub(super) fn cut(&self, track: Track, scales: &Scales, token: &CancelToken) -> Vec<Track> {
        let pieces = match track.label.kind {
            Kind::Recording => self.pieces(&track.fixes, scales, token),
            Kind::Trip => {
                let runs =
                    scales.divide(&track.fixes, |before, after| scales.runs_again(before, after));
                if runs.len() == 1 {
                    return vec![track];
                }
                runs.into_iter().map(|run| (Kind::Trip, run)).collect()
            }
            Kind::Pause => return vec![track],
        };
        let piece = |(kind, fixes): (Kind, &[Fix])| {
            let trip = if kind == Kind::Pause { "".into() } else { track.label.trip.clone() };
            Track { label: Label { trip, kind, ..track.label.clone() }, fixes: fixes.to_vec() }
        };
        pieces.into_iter().map(piece).collect()
    }

    fn pieces<'a>(
        &self,
        fixes: &'a [Fix],
        scales: &Scales,
        token: &CancelToken,
    ) -> Vec<(Kind, &'a [Fix])> {
        let ends_trip = |before: &[Fix], after: &[Fix]| {
            self.gap_s.is_some() || !scales.travels_on(before, after)
        };
        let mut pieces = Vec::new();
        for run in scales.divide(fixes, ends_trip) {
            let mut start = 0;
            for pause in pauses(run, scales, token) {
                pieces.push((Kind::Trip, &run[start..pause.start]));
                start = pause.end;
                pieces.push((Kind::Pause, &run[pause]));
            }
            pieces.push((Kind::Trip, &run[start..]));
        }
        pieces.retain(|(_, fixes)| !fixes.is_empty());
        mark_heartbeats(&mut pieces, scales.stay_radius_m);
        pieces
    }
}

/// A parked tracker reports now and then. What never leaves the spot of its neighbour is no trip, and
/// neither is a lone fix between gaps.
fn mark_heartbeats(pieces: &mut [(Kind, &[Fix])], radius_m: f64) {
    for number in 0..pieces.len() {
        let before = number.checked_sub(1).and_then(|before| pieces[before].1.last());
        let after = pieces.get(number + 1).and_then(|(_, fixes)| fixes.first());
        let fixes = pieces[number].1;
        let stays_at = |spot: &Fix| {
            fixes.len() == 1
                || fixes.iter().all(|fix| fix.position.is_within(spot.position, radius_m))
        };
        if before.is_some_and(stays_at) || after.is_some_and(stays_at) {
            pieces[number].0 = Kind::Pause;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trajectory::motion::Motion;
    use crate::trajectory::track::tests::northward;

    fn cut_as(kind: Kind, points: impl IntoIterator<Item = (i64, f64)>) -> Vec<Track> {
        let track = Track { label: Label::new(kind, "a", "a"), fixes: northward(points) };
        let scales = Motion::of(&[&track], &CancelToken::default()).unwrap().into();
        let mut pieces = Cutting::default().cut(track, &scales, &CancelToken::default());
        number_pieces(pieces.iter_mut().map(|piece| &mut piece.label));
        pieces
    }

    fn cut(points: impl IntoIterator<Item = (i64, f64)>) -> Vec<Track> {
        cut_as(Kind::Recording, points)
    }

    /// 20 fixes, 10 s and `step_m` apart.
    fn drive(start_s: i64, from_m: f64, step_m: f64) -> impl Iterator<Item = (i64, f64)> {
        (0..20).map(move |n| (start_s + n * 10, from_m + n as f64 * step_m))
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
        let parked = [(2000, 1905.0), (4000, 1895.0)];
        let day = drive(0, 0.0, 100.0).chain(parked).chain(drive(6000, 1900.0, 100.0));
        assert_eq!(ids(&cut(day)), ["a#1", "", "", "a#2"]);
    }

    #[test]
    fn a_flight_goes_on_across_an_ocean_without_reception() {
        let flight = |silence_s: i64| drive(0, 0.0, 2400.0).chain(drive(silence_s, 2e6, 2400.0));
        assert_eq!(ids(&cut(flight(8500))), ["a"]);
        assert_eq!(ids(&cut(flight(20_000))), ["a#1", "a#2"]);
    }

    #[test]
    fn hourly_bursts_are_one_trip() {
        let bursts =
            (0..12).flat_map(|hour| (0..5).map(move |s| (3600 * hour + s, 900.0 * hour as f64)));
        assert_eq!(ids(&cut(bursts)), ["a"]);
    }

    #[test]
    fn a_fast_object_may_drift_slowly_too() {
        let fast = (0..400).map(|n| (n * 60, n as f64 * 400.0));
        let adrift = (0..400).map(|n| (24_000 + n * 60, 160_000.0 + n as f64 * 6.0));
        let on = (0..100).map(|n| (48_000 + n * 60, 162_400.0 + n as f64 * 400.0));
        assert_eq!(ids(&cut(fast.chain(adrift).chain(on))), ["a"]);
    }

    #[test]
    fn a_trip_of_the_file_is_cut_only_where_its_id_runs_again() {
        let after = |next| ids(&cut_as(Kind::Trip, drive(0, 0.0, 100.0).chain(next))).len();
        assert_eq!(after(drive(3600, 0.0, 100.0)), 2, "the next hour's run");
        assert_eq!(after(drive(86_400, 1000.0, 100.0)), 2, "the next day's, seen from halfway");
        assert_eq!(after(drive(86_400, 1900.0, 100.0)), 1, "on after a night");
        assert_eq!(after(drive(3600, 400.0, -20.0)), 1, "unseen on the way back");
    }

    #[test]
    fn a_stray_fix_at_either_end_of_a_stay_is_no_trip() {
        let parked = (0..100).map(|n| (n * 60, if n % 99 == 0 { 900.0 } else { 0.0 }));
        assert_eq!(ids(&cut(parked)), [""]);
    }

    #[test]
    fn a_ship_that_swings_at_anchor_for_days_is_at_rest() {
        let steaming = (0..30).map(|n| (n * 60, n as f64 * 300.0));
        let swinging = (30..20_000).map(|n| (n * 60, 9000.0 + 180.0 * (n as f64 / 118.0).sin()));
        let longest_m = |track: &Track| {
            track
                .fixes
                .iter()
                .map(|fix| fix.position.distance_m(track.fixes[0].position))
                .fold(0.0, f64::max)
        };
        let trips = cut(steaming.chain(swinging)).into_iter().filter(|track| track.label.is_trip());
        let in_trips: Vec<_> = trips.map(|trip| (trip.fixes.len(), longest_m(&trip))).collect();
        assert!(in_trips.len() == 1 && in_trips[0].0 < 400, "{in_trips:?}");
    }

    #[test]
    fn an_object_that_never_leaves_makes_no_trip() {
        assert_eq!(ids(&cut((0..100).map(|n| (n * 60, (n % 3) as f64)))), [""]);
    }
}
