//! Stay points (Li et al. 2008).

use std::ops::Range;

use super::Fix;
use crate::cancel::Watch;

/// Runs of two or more fixes that keep within the radius of their first for long enough.
/// A stay ends at its last fix inside the radius, and one that lasts until the data ends counts.
/// The search ends early once `watch` is cancelled.
pub fn stays(run: &[Fix], radius_m: f64, least_s: f64, watch: &Watch) -> Vec<Range<usize>> {
    let mut stays = Vec::new();
    let (mut anchor, mut long_enough) = (0, 0);
    while anchor < run.len() && watch.check().is_ok() {
        let first = run[anchor];
        let too_soon = |fix: &Fix| fix.time.seconds_since(first.time).is_none_or(|s| s < least_s);
        long_enough = long_enough.max(anchor + 1);
        long_enough += run[long_enough..].iter().take_while(|fix| too_soon(fix)).count();
        let near = |fix: &Fix| fix.position.distance_m(first.position) <= radius_m;
        // Looking at the decisive fix first keeps this linear while the object moves.
        let end = match run.get(long_enough) {
            None => break,
            Some(fix) if near(fix) => anchor + run[anchor..].iter().take_while(|f| near(f)).count(),
            Some(_) => anchor,
        };
        if end > long_enough {
            stays.push(anchor..end);
            anchor = end;
        } else {
            anchor += 1;
        }
    }
    stays
}
