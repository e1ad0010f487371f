//! Finding the fixes that an object cannot have reached.

use std::ops::Range;

use super::motion::{PASSAGE_M, speed_mps};
use super::scales::{BEYOND_GROUND_MPS, IMPOSSIBLE_MPS};
use super::{Fix, Scales};

/// A leap of more fixes than this must be impossible for anything, not only for this object.
const SHORT_LEAP_FIXES: usize = 3;
const LONGEST_LEAP_FIXES: usize = 30;
/// A leap is this many times faster than the track around it.
const LEAP_FACTOR: f64 = 4.0;

/// No vehicle turns harder.
const HARDEST_MPS2: f64 = 5.0;

/// Whether any step is fast enough to be part of a leap, or to turn back too hard. In most tracks none is.
pub(super) fn has_fast_step(fixes: &[Fix], scales: &Scales) -> bool {
    let least_mps = scales.leap_mps.min((HARDEST_MPS2 * PASSAGE_M).sqrt());
    fixes.array_windows().any(|[a, b]| scales.jump_mps(a, b) > least_mps)
}

/// The leaps of a run without gaps, in order.
pub(super) fn leaps(run: &[Fix], scales: &Scales) -> Vec<Range<usize>> {
    const END_FIXES: usize = 4 * LONGEST_LEAP_FIXES;
    let start = wild_at_start(&run[..run.len().min(END_FIXES)], scales);
    let backwards: Vec<_> = run[start..].iter().rev().take(END_FIXES).copied().collect();
    let end = run.len() - wild_at_start(&backwards, scales);

    let mut found = Vec::from_iter(Some(0..start));
    let (mut before, mut last) = (start, start);
    while last + 1 < end {
        let length = leap_length([&run[before], &run[last]], &run[last + 1..end], scales);
        found.extend((length > 0).then_some(last + 1..last + 1 + length));
        (before, last) = (last, last + 1 + length);
    }
    found.push(end..run.len());
    found.retain(|leap| !leap.is_empty());
    found
}

impl Scales {
    /// The speed of a step that is longer than the noise; else 0.
    #[inline]
    fn jump_mps(&self, a: &Fix, b: &Fix) -> f64 {
        let is_long = a.position.distance_m(b.position) > self.noise_m;
        if is_long { speed_mps(a, b, self.step_s) } else { 0.0 }
    }

    /// The speed at which `fixes` begin. The slowest of three steps is not that of another leap.
    fn onward_mps(&self, fixes: &[Fix]) -> f64 {
        let steps = fixes.array_windows().take(3);
        steps.map(|[a, b]| speed_mps(a, b, self.step_s)).reduce(f64::min).unwrap_or(0.0)
    }
}

fn least_for_length_mps(fixes: usize) -> f64 {
    if fixes > SHORT_LEAP_FIXES { IMPOSSIBLE_MPS } else { 0.0 }
}

/// How many of the fixes `ahead` leap away from the last two good ones and back; 0 if none do.
fn leap_length([before, last]: [&Fix; 2], ahead: &[Fix], scales: &Scales) -> usize {
    let away_mps = scales.jump_mps(last, &ahead[0]);
    let speed = |a, b| speed_mps(a, b, scales.step_s);
    if away_mps <= scales.leap_mps || away_mps <= LEAP_FACTOR * speed(before, last) {
        return 0;
    }
    let is_leap = |&length: &usize| {
        let back = &ahead[length];
        let around_mps =
            speed(before, last).max(speed(last, back)).max(scales.onward_mps(&ahead[length..]));
        // The longer the leap lasts, the slower the direct way seems, so it must also come back.
        let comes_back = last.position.distance_m(back.position)
            < ahead[length - 1].position.distance_m(back.position);
        let limit_mps =
            scales.leap_mps.max(LEAP_FACTOR * around_mps).max(least_for_length_mps(length));
        // Many fixes that show a way may be the true ones, between two that repeat an old position.
        let is_at_one_spot = || {
            ahead[..length]
                .iter()
                .all(|fix| fix.position.distance_m(ahead[0].position) <= PASSAGE_M)
        };
        comes_back
            && away_mps.min(scales.jump_mps(&ahead[length - 1], back)) > limit_mps
            && (length <= SHORT_LEAP_FIXES || is_at_one_spot())
    };
    (1..ahead.len().min(LONGEST_LEAP_FIXES + 1)).find(is_leap).unwrap_or(0)
}

/// How many of the first fixes lie where the rest cannot have come from. They may run backwards.
fn wild_at_start(fixes: &[Fix], scales: &Scales) -> usize {
    // One fast step is weaker evidence than two: a walker may have just left a bus.
    let least_mps = scales.leap_mps.max((5.0 * scales.leap_mps).min(BEYOND_GROUND_MPS));
    let is_wild = |&count: &usize| {
        let (wild, rest) = fixes.split_at(count);
        let jump_mps = scales.jump_mps(&wild[count - 1], &rest[0]);
        let jump_m = wild[count - 1].position.distance_m(rest[0].position);
        let is_apart = |fix: &Fix| {
            let next = &rest[..rest.len().min(2 * LONGEST_LEAP_FIXES)];
            let near =
                next.iter().filter(|next| 2.0 * fix.position.distance_m(next.position) < jump_m);
            2 * near.count() < next.len()
        };
        jump_mps > least_mps.max(least_for_length_mps(count))
            && jump_mps > 2.0 * LEAP_FACTOR * scales.onward_mps(rest)
            && wild.iter().all(is_apart)
    };
    (1..=(fixes.len() / 4).min(LONGEST_LEAP_FIXES)).rfind(is_wild).unwrap_or(0)
}

/// How many fixes turn back towards an earlier one harder than any vehicle can. The rows of several
/// objects do that when they are taken for one.
pub(super) fn turns_back(fixes: &[Fix], step_s: f64) -> usize {
    const MOST_OBJECTS: usize = 32;
    let turns = |&fix: &usize| {
        let metres = |earlier: &Fix| earlier.position.distance_m(fixes[fix].position);
        let step_m = metres(&fixes[fix - 1]);
        let is_hard = || {
            let mps = speed_mps(&fixes[fix - 1], &fixes[fix], step_s);
            mps * mps / step_m > HARDEST_MPS2
        };
        let earlier = &fixes[fix.saturating_sub(MOST_OBJECTS)..fix - 1];
        let before_m = || fixes[fix - 2].position.distance_m(fixes[fix - 1].position);
        let is_sharp = || metres(&fixes[fix - 2]) < step_m.max(before_m());
        step_m > PASSAGE_M
            && is_sharp()
            && is_hard()
            && earlier.iter().any(|one| 2.0 * metres(one) < step_m)
    };
    // A sample is enough, and an odd stride does not fall in step with two objects.
    let stride = (fixes.len() / 1000) | 1;
    stride * (2..fixes.len()).step_by(stride).filter(turns).count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trajectory::track::tests::northward;

    fn found(metres: &[f64]) -> Vec<usize> {
        let fixes = northward((0..).step_by(10).zip(metres.iter().copied()));
        leaps(&fixes, &Scales { step_s: 10.0, ..Scales::default() }).into_iter().flatten().collect()
    }

    #[test]
    fn a_long_leap_must_be_impossible_for_anything() {
        let with = |away: &[f64]| found(&[&[0.0, 10.0, 20.0], away, &[50.0, 60.0, 70.0]].concat());
        assert_eq!(with(&[2000.0; 3]), [3, 4, 5]);
        assert_eq!(with(&[2000.0; 4]), [0; 0]);
        assert_eq!(with(&[9000.0; 4]), [3, 4, 5, 6]);
    }

    #[test]
    fn a_good_fix_between_an_end_and_a_leap_stays() {
        assert_eq!(found(&[0.0, 9000.0, 20.0, 30.0, 40.0, 50.0, 60.0, 70.0, 9000.0, 90.0]), [1, 8]);
        assert_eq!(
            found(&[9000.0, 9000.0, 20.0, 30.0, 40.0, 50.0, 60.0, 70.0, 80.0, 9e3]),
            [0, 1, 9]
        );
    }

    #[test]
    fn a_flight_may_turn_round() {
        assert_eq!(found(&[0.0, 2500.0, 5000.0, 7500.0, 5000.0, 2500.0, 0.0]), [0; 0]);
    }
}
