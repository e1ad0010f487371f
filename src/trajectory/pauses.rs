//! Finding where a run of fixes pauses between trips.

use std::borrow::Cow;
use std::ops::Range;

use super::motion::SHORTEST_STAY_S;
use super::stays::stays;
use super::{Fix, Scales};
use crate::cancel::CancelToken;
use crate::geo::LatLon;

/// Steady movement is a trip once it leads this many times the radius of a stay.
const STEADY_RADII: f64 = 5.0;

fn metres(a: &Fix, b: &Fix) -> f64 {
    a.position.distance_m(b.position)
}

/// The fixes to take out of `run` as pauses. One between two neighbouring fixes is empty.
pub(super) fn pauses(run: &[Fix], scales: &Scales, token: &CancelToken) -> Vec<Range<usize>> {
    let strays = strays(run, scales.stay_radius_m);
    let sound = match strays.is_empty() {
        true => Cow::from(run),
        false => {
            let is_sound = |fix: &usize| strays.binary_search(fix).is_err();
            (0..run.len()).filter(is_sound).map(|fix| run[fix]).collect()
        }
    };
    // For each stray fix, how many sound ones come before it.
    let sound_before: Vec<_> = strays.iter().enumerate().map(|(count, fix)| fix - count).collect();
    let in_run = |fix: usize| fix + sound_before.partition_point(|&before| before <= fix);
    let mut found = stays(&sound, scales.stay_radius_m, scales.stay_s, token);
    drop_steady_movement(&mut found, &sound, scales.stay_radius_m);
    let with_strays = |rest: Range<usize>| {
        rest.start.checked_sub(1).map_or(0, |arrival| in_run(arrival) + 1)..in_run(rest.end)
    };
    let mut pauses: Vec<_> = rests(&found, &sound, scales).into_iter().map(with_strays).collect();
    // A stray fix at an end of the run has no chance to come back, and one quick step shows no trip.
    let is_quick =
        |a: usize| run[a + 1].time.seconds_since(run[a].time).is_some_and(|s| s < SHORTEST_STAY_S);
    if let Some(first) = pauses.first_mut().filter(|first| first.start == 2 && is_quick(0)) {
        first.start = 0;
    }
    if let Some(last) =
        pauses.last_mut().filter(|last| last.end + 2 == run.len() && is_quick(last.end))
    {
        last.end = run.len();
    }
    pauses
}

/// The fixes that leave a resting object and come back without showing a way, as those from a mast do.
fn strays(run: &[Fix], radius_m: f64) -> Vec<usize> {
    let is_near = |a: usize, b: usize| run.get(b).is_some_and(|b| metres(&run[a], b) <= radius_m);
    let is_brief = |a: usize, b: usize| {
        run[b].time.seconds_since(run[a].time).is_some_and(|s| s < SHORTEST_STAY_S)
    };
    let (mut found, mut was_resting, mut last) = (Vec::new(), false, 0);
    while last + 1 < run.len() {
        let first = last + 1;
        if is_near(last, first) {
            (was_resting, last) = (true, first);
            continue;
        }
        let at_one_spot =
            (first..run.len()).take_while(|&fix| is_near(first, fix) && is_brief(first, fix));
        let after_spot = first + at_one_spot.count();
        let soon = (first + 1..run.len()).take(3).take_while(|&fix| is_brief(last, fix));
        let away_m = metres(&run[last], &run[first]);
        let is_back = |fix| is_near(last, fix) && 2.0 * metres(&run[last], &run[fix]) < away_m;
        let back = soon.chain([after_spot]).find(|&fix| fix > first && is_back(fix));
        match back.filter(|&back| was_resting || is_near(back, back + 1)) {
            Some(back) => {
                found.extend(first..back);
                (was_resting, last) = (true, back);
            }
            None => (was_resting, last) = (false, first),
        }
    }
    found
}

/// Something slow enough keeps within any radius for long enough, and makes one stay after another.
fn drop_steady_movement(stays: &mut Vec<Range<usize>>, run: &[Fix], radius_m: f64) {
    let is_steady = |stay: &Range<usize>| {
        let marks =
            [0, 1, 2, 3, 4].map(|quarter| &run[stay.start + (stay.len() - 1) * quarter / 4]);
        let parts_m = marks.array_windows().map(|[a, b]| metres(a, b));
        let net_m = metres(marks[0], marks[4]);
        let is_even = stay.len() < 5 || parts_m.clone().all(|part_m| part_m >= 0.1 * net_m);
        net_m >= radius_m / 3.0 && net_m >= 0.7 * parts_m.sum::<f64>() && is_even
    };
    let goes_on = |a: &Range<usize>, b: &Range<usize>| {
        b.start - a.end <= a.len()
            && metres(&run[a.end - 1], &run[b.start]) <= 2.0 * radius_m
            && is_steady(a)
            && is_steady(b)
    };
    let leads_nowhere = |chain: &&[Range<usize>]| {
        metres(&run[chain[0].start], &run[chain[chain.len() - 1].end - 1]) < STEADY_RADII * radius_m
    };
    *stays = stays.chunk_by(goes_on).filter(leads_nowhere).flatten().cloned().collect();
}

/// A stay begins up to a radius before the object stops. The approach and the departure are left to
/// the trips, so that a trip ends where the object came to rest.
fn rests(stays: &[Range<usize>], run: &[Fix], scales: &Scales) -> Vec<Range<usize>> {
    let radius_m = scales.stay_radius_m;
    let mut rests: Vec<Range<usize>> = Vec::new();
    let mut last_stay: Option<(usize, LatLon)> = None;
    for (number, stay) in stays.iter().enumerate() {
        let middle = stay.start + stay.len() / 4..stay.end - stay.len() / 4;
        let centre = LatLon::mean(run[middle].iter().map(|fix| fix.position));
        let is_within = |fix: usize, limit_m: f64| run[fix].position.distance_m(centre) <= limit_m;
        // The spot may lie at the edge of the stay's circle, where noise ends the stay too soon.
        let next = stays.get(number + 1).map_or(run.len(), |next| next.start);
        let stay =
            stay.start..(stay.end..next).find(|&fix| !is_within(fix, radius_m)).unwrap_or(next);
        let at_rest = |&fix: &usize| is_within(fix, radius_m / 8.0);
        let arrival = stay.clone().find(at_rest).unwrap_or(stay.start).min(stay.end - 2);
        let departure = stay.clone().rfind(at_rest).unwrap_or(stay.end - 1).max(arrival + 1);
        let start = if stay.start == 0 { 0 } else { arrival + 1 };
        let end = if stay.end == run.len() { stay.end } else { departure };
        // A ship at anchor swings from one spot to the next no faster than it may move within a stay.
        let crept_here = rests.last().is_some_and(|last| {
            let (from, to) = (&run[last.end], &run[arrival]);
            let seconds = to.time.seconds_since(from.time).unwrap_or(0.0);
            arrival >= last.end + 3 && metres(from, to) * scales.stay_s < radius_m * seconds
        });
        let drifted_here = last_stay.is_some_and(|(last_end, last_centre)| {
            last_end == stay.start && (last_centre.distance_m(centre) <= radius_m || crept_here)
        });
        match rests.last_mut() {
            Some(last) if drifted_here => last.end = end,
            _ => rests.push(start..end),
        }
        last_stay = Some((stay.end, centre));
    }
    rests
}
