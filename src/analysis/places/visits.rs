//! Who comes to each place, when, and for how long.

use super::Clustering;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::trajectory::{Clock, Dataset, longest_silence_s};

/// An object that was last at a place longer ago than this, and elsewhere since, visits it anew.
const REVISIT_S: f64 = 600.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Visits {
    pub count: usize,
    pub objects: usize,
    /// From each visit's first fix to its last.
    pub spent_s: f64,
    /// Its earliest fix and its latest.
    pub ends: Option<[usize; 2]>,
    /// By the local time at which each began.
    pub by_hour: [usize; 24],
    pub by_weekday: [usize; 7],
}

/// The visits of each place. Without times, every return is a visit.
pub fn visits(data: &Dataset, clustering: &Clustering, token: &CancelToken) -> Result<Vec<Visits>> {
    let mut all = vec![Visits::default(); clustering.sizes.len()];
    // For each place: the object that was last there, at which step of its history, and the fix.
    let mut last = vec![None; all.len()];
    for (object, history) in data.histories().into_iter().enumerate() {
        let silence_s = longest_silence_s(history.iter().map(|&fix| data.times[fix as usize]));
        for (step, fix) in history.into_iter().map(|fix| fix as usize).enumerate() {
            token.check()?;
            let Some(place) = clustering.place_of(fix) else { continue };
            let (visits, before) = (
                &mut all[place],
                last[place].replace((object, step, fix)).filter(|&(who, ..)| who == object),
            );
            let [first, last] = visits.ends.get_or_insert([fix; 2]);
            if data.times[fix] < data.times[*first] {
                *first = fix;
            } else if data.times[fix] > data.times[*last] {
                *last = fix;
            }
            let since_s =
                before.and_then(|(.., earlier)| data.times[fix].seconds_since(data.times[earlier]));
            let never_left = before.is_some_and(|(_, earlier, _)| earlier + 1 == step)
                && since_s.is_none_or(|s| s <= silence_s);
            if never_left || since_s.is_some_and(|s| s <= REVISIT_S) {
                visits.spent_s += since_s.unwrap_or(0.0);
                continue;
            }
            visits.count += 1;
            visits.objects += usize::from(before.is_none());
            if let Some(Clock { hour, weekday }) =
                data.times[fix].in_zone(&data.leg_of(fix).zone).map(Clock::from)
            {
                visits.by_hour[usize::from(hour)] += 1;
                visits.by_weekday[usize::from(weekday)] += 1;
            }
        }
    }
    Ok(all)
}
