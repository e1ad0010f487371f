//! Stay points (Li et al. 2008).

use std::ops::Range;

use super::motion::median_step_s;
use super::scales::GAP_STEPS;
use super::{Fix, Time};
use crate::cancel::CancelToken;

/// A logger that is off from the evening to the morning has not left.
const NIGHT_S: f64 = 18.0 * 3600.0;

/// The longest time without a fix through which an object counts as still there. `times` are all its own.
pub fn longest_silence_s(times: impl ExactSizeIterator<Item = Time> + Clone) -> f64 {
    let steps = times.clone().zip(times.clone().skip(1));
    let step_s = median_step_s(steps.filter_map(|(from, to)| to.seconds_since(from)), times.len());
    NIGHT_S.max(GAP_STEPS * step_s)
}

/// The stays in all the fixes of one object. None spans more than its [`longest_silence_s`].
pub fn stays_of_object(
    history: &[Fix],
    radius_m: f64,
    least_s: f64,
    token: &CancelToken,
) -> Vec<Range<usize>> {
    let silence_s = longest_silence_s(history.iter().map(|fix| fix.time));
    let (mut found, mut first) = (Vec::new(), 0);
    for run in history.chunk_by(|a, b| b.time.seconds_since(a.time).is_none_or(|s| s <= silence_s))
    {
        let own = stays(run, radius_m, least_s, token).into_iter();
        found.extend(own.map(|stay| first + stay.start..first + stay.end));
        first += run.len();
    }
    found
}

/// Runs of two or more fixes that keep within the radius of their first for long enough.
/// A stay ends at its last fix inside the radius, and one that lasts until the data ends counts.
/// The search ends early once `token` is cancelled.
pub(super) fn stays(
    run: &[Fix],
    radius_m: f64,
    least_s: f64,
    token: &CancelToken,
) -> Vec<Range<usize>> {
    let mut stays = Vec::new();
    let (mut anchor, mut long_enough) = (0, 0);
    while anchor < run.len() && token.check().is_ok() {
        let first = run[anchor];
        let too_soon = |fix: &Fix| fix.time.seconds_since(first.time).is_none_or(|s| s < least_s);
        long_enough = long_enough.max(anchor + 1);
        long_enough += run[long_enough..].iter().take_while(|fix| too_soon(fix)).count();
        let near = |fix: &Fix| fix.position.is_within(first.position, radius_m);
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
