//! The stretches along which an object was recorded without a break.

use std::ops::Range;

use super::scales::GAP_STEPS;
use super::{Dataset, Leg};
use crate::numbers::quantile;

/// A shorter silence is no gap, however often the object reports.
const SHORTEST_GAP_MS: i64 = 120_000;
const SAMPLE: usize = 1000;

/// Those of some `legs` of one object that follow each other. A trip runs on into a pause, but not
/// into another trip, as what lay between the two may have been left out.
pub fn stretches(data: &Dataset, legs: &[Leg]) -> Vec<Range<usize>> {
    let step_ms = |fix: usize| Some(data.times[fix].ms()? - data.times[fix - 1].ms()?);
    let all = legs[0].fixes.start + 1..legs[legs.len() - 1].fixes.end;
    let sample = all.clone().step_by(all.len() / SAMPLE + 1).filter_map(step_ms);
    let usual_ms = quantile(&mut Vec::from_iter(sample.filter(|&ms| ms > 0)), 0.5).unwrap_or(0);
    let steps_ms = 0..=SHORTEST_GAP_MS.max(usual_ms * GAP_STEPS as i64);

    let mut found = Vec::<Range<usize>>::new();
    for joined in legs.chunk_by(|a, b| !(a.label.is_trip() && b.label.is_trip())) {
        let first = joined[0].fixes.start;
        for fix in first..joined[joined.len() - 1].fixes.end {
            let goes_on = fix > first && step_ms(fix).is_some_and(|ms| steps_ms.contains(&ms));
            match found.last_mut() {
                Some(last) if goes_on => last.end = fix + 1,
                _ => found.extend(data.times[fix].ms().map(|_| fix..fix + 1)),
            }
        }
    }
    found
}
