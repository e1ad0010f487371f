//! Dropping fixes that a receiver repeated or invented.

use super::bin::Bin;
use super::{Fix, Time};

pub(super) const LEAPS: &str = "leaps away and back";
const LONGEST_LEAP_FIXES: usize = 3;
const SLOWEST_LEAP_MPS: f64 = 50.0;
/// A leap is this many times faster than the way between its neighbours, so a flight is none.
const LEAP_FACTOR: f64 = 10.0;

/// Drops repeats of the fix before, and short leaps away and back.
pub(super) fn clean(fixes: &mut Vec<Fix>, bin: &mut Bin) {
    let repeats = |last: &Fix, fix: &Fix| {
        (last.position, last.time) == (fix.position, fix.time) && fix.time != Time::UNKNOWN
    };
    bin.sift("repeats the fix before", fixes, |last, ahead| {
        last.is_some_and(|last| repeats(last, &ahead[0])).into()
    });
    bin.sift(LEAPS, fixes, |last, ahead| last.map_or(0, |&last| leap_length(last, ahead)));
}

/// How many of the fixes `ahead` are a leap; 0 if none are.
fn leap_length(last: Fix, ahead: &[Fix]) -> usize {
    let reached_mps = speed_mps(last, ahead[0]);
    if reached_mps <= SLOWEST_LEAP_MPS {
        return 0;
    }
    let is_leap = |&length: &usize| {
        let limit_mps = SLOWEST_LEAP_MPS.max(LEAP_FACTOR * speed_mps(last, ahead[length]));
        reached_mps.min(speed_mps(ahead[length - 1], ahead[length])) > limit_mps
    };
    (1..ahead.len().min(LONGEST_LEAP_FIXES + 1)).find(is_leap).unwrap_or(0)
}

fn speed_mps(from: Fix, to: Fix) -> f64 {
    match to.time.seconds_since(from.time) {
        None => 0.0,
        // Times are usually rounded to a second, so equal ones are up to a second apart.
        Some(0.0) => from.position.distance_m(to.position),
        Some(seconds) => from.position.distance_m(to.position) / seconds,
    }
}

/// Keeps the first fix of each second.
pub(super) fn one_fix_a_second(fixes: &mut Vec<Fix>, bin: &mut Bin) {
    let second = |fix: &Fix| fix.time.ms().map(|ms| ms.div_euclid(1000));
    bin.sift("shares its second with the fix before", fixes, |last, ahead| {
        last.and_then(second).is_some_and(|last| Some(last) == second(&ahead[0])).into()
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trajectory::track::tests::northward;

    fn cleaned(metres: &[f64]) -> usize {
        let mut fixes = northward((0..).step_by(10).zip(metres.iter().copied()));
        let mut bin = Bin::default();
        clean(&mut fixes, &mut bin);
        assert_eq!(bin.report.skipped.values().sum::<usize>(), metres.len() - fixes.len());
        fixes.len()
    }

    #[test]
    fn drops_leaps_of_up_to_three_fixes() {
        assert_eq!(cleaned(&[0.0, 10.0, 9000.0, 9010.0, 9020.0, 50.0]), 3);
        assert_eq!(cleaned(&[0.0, 9000.0, 9010.0, 9020.0, 9030.0, 50.0]), 6);
    }

    #[test]
    fn keeps_a_flight() {
        assert_eq!(cleaned(&[0.0, 2500.0, 5000.0, 7500.0, 10_000.0]), 5);
    }
}
