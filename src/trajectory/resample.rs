//! Giving every track the same rate, so that a logger that writes often does not look like a place.

use super::{Fix, SHORTEST_STAY_S, Time};

fn step_ms(step_s: f64) -> i64 {
    ((step_s * 1000.0).round() as i64).max(1)
}

/// Nothing is made up across a gap that would end a trip.
fn runs(fixes: &[Fix], step_s: f64) -> impl Iterator<Item = &[Fix]> {
    let longest_s = SHORTEST_STAY_S.max(2.0 * step_s);
    fixes.chunk_by(move |a, b| b.time.seconds_since(a.time).is_some_and(|gap_s| gap_s <= longest_s))
}

fn times(run: &[Fix], step_s: f64) -> std::iter::StepBy<std::ops::Range<i64>> {
    let [first, last] = [run[0], run[run.len() - 1]].map(|fix| fix.time.ms().unwrap_or(0));
    (first..last).step_by(step_ms(step_s) as usize)
}

pub(super) fn count(fixes: &[Fix], step_s: f64) -> usize {
    runs(fixes, step_s).map(|run| times(run, step_s).size_hint().0 + 1).sum()
}

/// A fix every `step_s` from the first on, on the straight line between the recorded ones. The
/// last fix stays, since it is the destination.
pub(super) fn resample(fixes: &[Fix], step_s: f64) -> Vec<Fix> {
    let mut even = Vec::with_capacity(count(fixes, step_s));
    for run in runs(fixes, step_s) {
        let mut before = 0;
        for time in times(run, step_s).map(Time::from_ms) {
            before += run[before + 1..].iter().take_while(|fix| fix.time <= time).count();
            let (from, to) = (run[before], run[before + 1]);
            let share = time
                .seconds_since(from.time)
                .zip(to.time.seconds_since(from.time))
                .map_or(0.0, |(part, whole)| part / whole);
            even.push(if share == 0.0 {
                from
            } else {
                Fix { position: from.position.towards(to.position, share), time, ..from }
            });
        }
        even.extend(run.last());
    }
    even
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trajectory::track::tests::northward;

    #[test]
    fn any_rate_gives_the_same_fixes_and_a_gap_stays_one() {
        let logged = |step_s: usize| {
            northward((0..=60).step_by(step_s).chain([5000]).map(|s| (s, 3.0 * s as f64)))
        };
        for step_s in [1, 12, 60] {
            let (even, wanted) = (
                resample(&logged(step_s), 25.0),
                northward([0, 25, 50, 60, 5000].map(|s| (s, 3.0 * s as f64))),
            );
            assert_eq!(even.len(), wanted.len());
            assert!(
                even.iter()
                    .zip(wanted)
                    .all(|(a, b)| a.time == b.time && a.position.distance_m(b.position) < 1e-3)
            );
        }
    }
}
