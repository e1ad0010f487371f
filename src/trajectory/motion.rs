//! Measuring how one object moves and how it is recorded.

use super::{Fix, Track};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::numbers::quantile;

/// Speeds are measured over this distance, which the error of a receiver does not reach.
pub(super) const PASSAGE_M: f64 = 200.0;
/// A shorter halt, or a shorter silence, interrupts a trip and does not end it.
pub const SHORTEST_STAY_S: f64 = 1200.0;
/// With fewer passages, a track has not shown how fast its object can be.
const FEWEST_PASSAGES: usize = 5;
/// Stray fixes within so many passages cast doubt on a step.
const STRAY_REACH: usize = 12;
const WINDOW_FIXES: usize = 20;
const MOST_WINDOWS: usize = 200;
const MOST_TRACKS: usize = 100;
const MOST_STEPS: usize = 100_000;

/// What an object's own tracks show. A value is `None` where they do not show it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Motion {
    /// The usual time from one reading of the clock to the next; 0 without times.
    pub step_s: f64,
    /// Many fixes share their time with the one before.
    pub is_coarse: bool,
    /// The usual step, with a burst of fixes counted as one.
    pub interval_s: f64,
    pub scatter: Option<Scatter>,
    /// It gets farther from where it was than the length of an anchor's chain allows.
    pub roams: bool,
    /// Its usual speed when it is under way.
    pub travel_mps: Option<f64>,
    /// The speed that nine in ten of its steps under way keep under.
    pub top_mps: Option<f64>,
}

/// How fixes jump about while the object goes nowhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Scatter {
    /// The usual distance from one such fix to the next.
    pub step_m: f64,
    /// The share of the track that is like this.
    pub share: f64,
}

impl Motion {
    /// Those of an object's tracks that are measured.
    pub fn sample<T>(tracks: &[T]) -> impl Iterator<Item = &T> {
        // An odd stride takes both the trips and the pauses that alternate with them.
        tracks.iter().step_by((tracks.len() / MOST_TRACKS) | 1)
    }

    pub fn of(tracks: &[&Track], token: &CancelToken) -> Result<Self> {
        let fixes: usize = tracks.iter().map(|track| track.fixes.len()).sum();
        let steps = tracks.iter().flat_map(|track| track.fixes.array_windows());
        let steps = steps.filter_map(|[from, to]| to.time.seconds_since(from.time));
        let is_coarse = 5 * steps.clone().take(MOST_STEPS).filter(|&s| s == 0.0).count()
            > fixes.min(MOST_STEPS);
        let step_s = median_step_s(steps, fixes);
        let all = tracks.iter().map(|track| passages(&track.fixes, step_s, token));
        let all = all.collect::<Result<Vec<_>>>()?.concat();
        // A ship at anchor swings round slowly, which is not how it travels.
        let roams = all.iter().any(|passage| passage.leads_away);
        let travelled = all.iter().filter(|passage| passage.leads_away == roams);
        let mut travel: Vec<_> = travelled.map(|passage| passage.mean_mps).collect();
        // Amid stray fixes a step may be a leap itself, so those count only for want of others.
        let has_others =
            all.iter().filter(|passage| !passage.is_amid_strays).count() >= 4 * FEWEST_PASSAGES;
        let exits = all.iter().filter(|passage| !(has_others && passage.is_amid_strays));
        let mut exits: Vec<_> = exits.map(|passage| passage.exit_mps).collect();
        Ok(Self {
            step_s,
            is_coarse,
            interval_s: between_bursts_s(tracks).unwrap_or(0.0).max(step_s),
            scatter: scatter(tracks, fixes),
            roams,
            travel_mps: quantile(&mut travel, 0.5),
            top_mps: quantile(&mut exits, 0.9).filter(|_| exits.len() >= FEWEST_PASSAGES),
        })
    }
}

/// The median of about `count` steps, without those of no time. It is 0 if none is left.
pub(super) fn median_step_s(steps_s: impl Iterator<Item = f64>, count: usize) -> f64 {
    let sample = steps_s.filter(|&step_s| step_s > 0.0).step_by(count / MOST_STEPS + 1);
    quantile(&mut sample.collect::<Vec<_>>(), 0.5).unwrap_or(0.0)
}

/// The speed between two fixes in either order; 0 without times. Fixes that share a time come from
/// a coarse clock, and may be a whole step apart.
#[inline]
pub(super) fn speed_mps(a: &Fix, b: &Fix, step_s: f64) -> f64 {
    let seconds = b.time.seconds_since(a.time).map(|s| if s == 0.0 { step_s } else { s.abs() });
    seconds.filter(|&s| s > 0.0).map_or(0.0, |s| a.position.distance_m(b.position) / s)
}

/// Many tags on animals wake once an hour, and take a few fixes in a row.
fn between_bursts_s(tracks: &[&Track]) -> Option<f64> {
    const LONGEST_BURST_S: f64 = 60.0;
    let seconds = |a: &Fix, b: &Fix| b.time.seconds_since(a.time).unwrap_or(0.0);
    let (mut bursts_s, mut silences_s) = (Vec::new(), Vec::new());
    for track in tracks {
        let mut previous = None;
        for run in track.fixes.chunk_by(|a, b| seconds(a, b) <= SHORTEST_STAY_S) {
            let (first, last) = (&run[0], &run[run.len() - 1]);
            // A lone fix is the heartbeat of a parked tracker, or an ordinary step of a sparse one.
            let before = previous.replace(last).filter(|_| run.len() > 1);
            bursts_s.extend((run.len() > 1).then(|| seconds(first, last)));
            silences_s.extend(before.map(|before| seconds(before, first)));
        }
    }
    let is_brief = quantile(&mut bursts_s, 0.9)? <= LONGEST_BURST_S;
    quantile(&mut silences_s, 0.5).filter(|_| is_brief && silences_s.len() >= 5)
}

/// The way out of a circle of [`PASSAGE_M`] around a fix.
#[derive(Clone, Copy)]
struct Passage {
    /// From the last fix in the circle's inner half, so that a rest at its centre does not count.
    mean_mps: f64,
    /// Of the step over its edge.
    exit_mps: f64,
    is_amid_strays: bool,
    /// A few circles before or after, the object is far from here.
    leads_away: bool,
}

/// The passages of a track, each from where the last one ended. Those that stray fixes could have
/// made are left out.
fn passages(fixes: &[Fix], step_s: f64, token: &CancelToken) -> Result<Vec<Passage>> {
    let metres = |a: usize, b: usize| fixes[a].position.distance_m(fixes[b].position);
    // The fix at each centre, and the last one in the inner half of its circle.
    let mut circles = vec![(0, 0)];
    for fix in 1..fixes.len() {
        token.check()?;
        let last = circles.len() - 1;
        match metres(circles[last].0, fix) / PASSAGE_M {
            ..=0.5 => circles[last].1 = fix,
            ..=1.0 => {}
            _ => circles.push((fix, fix)),
        }
    }
    let is_doubtful = |circle: usize| {
        let first = circles[circle].0;
        let end = circles.get(circle + 1).map_or(fixes.len(), |next| next.0);
        let dwell_s = fixes[end - 1].time.seconds_since(fixes[first].time).unwrap_or(0.0);
        if first == 0 || end == fixes.len() {
            end - first <= 3
        } else {
            let way_m = metres(first - 1, first).min(metres(end - 1, end));
            dwell_s < SHORTEST_STAY_S && way_m > PASSAGE_M && 2.0 * metres(first - 1, end) < way_m
        }
    };
    let doubtful = Vec::from_iter((0..circles.len()).map(is_doubtful));
    let is_amid_strays = |circle: usize| {
        // The first and the last circle are doubtful only for being ends.
        let around = circle.saturating_sub(STRAY_REACH).max(1)
            ..(circle + STRAY_REACH).min(circles.len() - 1);
        around.filter(|&other| doubtful[other]).count() > 1
    };
    let passage = |circle: usize| {
        let (inner, exit) = (&fixes[circles[circle - 1].1], circles[circle].0);
        let others = [circle.saturating_sub(6), circle - 1, (circle + 5).min(circles.len() - 1)];
        Passage {
            leads_away: others
                .iter()
                .any(|&other| metres(circles[other].0, exit) > 4.0 * PASSAGE_M),
            mean_mps: speed_mps(inner, &fixes[exit], step_s),
            exit_mps: speed_mps(&fixes[exit - 1], &fixes[exit], step_s),
            is_amid_strays: is_amid_strays(circle),
        }
    };
    let sound = (1..circles.len()).filter(|&circle| !doubtful[circle - 1] && !doubtful[circle]);
    Ok(sound.map(passage).filter(|passage| passage.mean_mps > 0.0).collect())
}

/// Under way, a fix is farther from its fourth neighbour than from its first. In scatter it is not.
fn scatter(tracks: &[&Track], fixes: usize) -> Option<Scatter> {
    let windows = tracks.iter().flat_map(|track| track.fixes.chunks_exact(WINDOW_FIXES));
    let (mut steps_m, mut count) = (Vec::new(), 0);
    for window in windows.step_by(fixes / (WINDOW_FIXES * MOST_WINDOWS) + 1) {
        let median_m = |lag: usize| {
            let pairs = window.iter().zip(&window[lag..]);
            let metres = pairs.map(|(a, b)| a.position.distance_m(b.position));
            quantile(&mut metres.collect::<Vec<_>>(), 0.5).unwrap_or(0.0)
        };
        let step_m = median_m(1);
        let is_alike = |lag| (0.6 * step_m..=1.4 * step_m).contains(&median_m(lag));
        steps_m.extend([4, 3, 2].into_iter().all(is_alike).then_some(step_m));
        count += 1;
    }
    let share = steps_m.len() as f64 / f64::from(count.max(10));
    quantile(&mut steps_m, 0.5).map(|step_m| Scatter { step_m, share })
}
