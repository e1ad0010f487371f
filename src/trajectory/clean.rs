//! Dropping fixes that a receiver repeated or invented.

use super::dropped_fixes::DroppedFixes;
use super::leaps::{has_fast_step, leaps, turns_back};
use super::{Fix, Scales, Time};

const LEAPS: &str = "leaps away and back";

/// Drops repeats of the fix before, and leaps. Returns how many fixes went to and fro, dropped or not.
pub(super) fn clean(fixes: &mut Vec<Fix>, scales: &Scales, discards: &mut DroppedFixes) -> usize {
    let repeats = |last: &Fix, fix: &Fix| {
        (last.position, last.time) == (fix.position, fix.time) && fix.time != Time::UNKNOWN
    };
    discards.sift("repeats the fix before", fixes, |last, ahead| {
        last.is_some_and(|last| repeats(last, &ahead[0])).into()
    });
    if !has_fast_step(fixes, scales) {
        return 0;
    }
    // Where an object is after a gap says nothing about the fixes before it.
    let (mut found, mut first) = (Vec::new(), 0);
    for run in fixes.chunk_by(|a, b| !scales.is_gap(a, b)) {
        found.extend(
            leaps(run, scales).into_iter().map(|leap| first + leap.start..first + leap.end),
        );
        first += run.len();
    }
    let (before, mut found) = (fixes.len(), found.into_iter().peekable());
    if found.peek().is_some() {
        discards.sift(LEAPS, fixes, |_, ahead| {
            found.next_if(|leap| leap.start == before - ahead.len()).map_or(0, |leap| leap.len())
        });
    }
    before - fixes.len() + turns_back(fixes, scales.step_s)
}

/// Keeps the first fix of each second.
pub(super) fn one_fix_a_second(fixes: &mut Vec<Fix>, discards: &mut DroppedFixes) {
    let second = |fix: &Fix| fix.time.ms().map(|ms| ms.div_euclid(1000));
    discards.sift("shares its second with the fix before", fixes, |last, ahead| {
        last.and_then(second).is_some_and(|last| Some(last) == second(&ahead[0])).into()
    });
}
