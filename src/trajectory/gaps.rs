//! Telling which silences of a track end a trip.

use super::motion::speed_mps;
use super::{Fix, Scales};

/// The course and the speed beside a gap are measured over this time.
const BESIDE_S: f64 = 60.0;
/// A trip's id that is silent for this long, and for twice as long as it ran, is another day's.
const OTHER_DAY_S: f64 = 8.0 * 3600.0;

fn metres(a: &Fix, b: &Fix) -> f64 {
    a.position.distance_m(b.position)
}

fn seconds(a: &Fix, b: &Fix) -> f64 {
    b.time.seconds_since(a.time).unwrap_or(0.0).abs()
}

impl Scales {
    #[inline]
    pub(super) fn is_gap(&self, a: &Fix, b: &Fix) -> bool {
        seconds(a, b) > self.gap_s
    }

    /// `fixes`, divided at the gaps that `ends_trip`. It gets all since the last such gap, and the
    /// run up to the next gap.
    pub(super) fn divide<'a>(
        &self,
        fixes: &'a [Fix],
        ends_trip: impl Fn(&[Fix], &[Fix]) -> bool,
    ) -> Vec<&'a [Fix]> {
        let (mut parts, mut start, mut end) = (Vec::new(), 0, 0);
        for run in fixes.chunk_by(|a, b| !self.is_gap(a, b)) {
            if end > 0 && ends_trip(&fixes[start..end], run) {
                parts.push(&fixes[start..end]);
                start = end;
            }
            end += run.len();
        }
        parts.push(&fixes[start..]);
        parts
    }

    /// Whether the object held its course and speed across a gap, as an aircraft does over an ocean.
    pub(super) fn travels_on(&self, before: &[Fix], after: &[Fix]) -> bool {
        let (last, next) = (&before[before.len() - 1], &after[0]);
        let across_mps = speed_mps(last, next, self.step_s);
        let agrees = |beside: Option<&Fix>, edge: &Fix, far: &Fix| {
            beside.is_some_and(|beside| {
                let is_in_line =
                    metres(beside, far) - metres(edge, far) >= 0.7 * metres(beside, edge);
                is_in_line
                    && (0.7..1.5).contains(&(across_mps / speed_mps(beside, edge, self.step_s)))
            })
        };
        metres(last, next) > self.stay_radius_m
            && agrees(before.iter().rfind(|fix| seconds(fix, last) >= BESIDE_S), last, next)
            && agrees(after.iter().find(|fix| seconds(next, fix) >= BESIDE_S), next, last)
    }

    /// Whether a trip's id has come back for another run, as those of a timetable do each day. A trip
    /// that goes on from where it stopped is still the same.
    pub(super) fn runs_again(&self, before: &[Fix], after: &[Fix]) -> bool {
        let (origin, last, next) = (&before[0], &before[before.len() - 1], &after[0]);
        // A sample keeps this linear for a long trip with many gaps.
        let reach_m = |fixes: &[Fix]| {
            let sample = fixes.iter().rev().step_by(fixes.len() / 200 + 1);
            sample.map(|fix| metres(origin, fix)).fold(0.0, f64::max)
        };
        let (before_m, restart_m) = (reach_m(before), metres(origin, next));
        let sets_out_again = before_m > self.stay_radius_m
            && 4.0 * restart_m < before_m
            && 2.0 * reach_m(after) > before_m;
        let ran_s = seconds(origin, last).max(seconds(next, &after[after.len() - 1]));
        let is_another_day = seconds(last, next) > OTHER_DAY_S.max(2.0 * ran_s);
        let has_moved = metres(last, next) > self.stay_radius_m;
        // Any one of these is also true of an outing with a break.
        let signs = [sets_out_again, is_another_day, has_moved];
        signs.into_iter().filter(|&sign| sign).count() >= 2 && !self.travels_on(before, after)
    }
}
