//! Who comes to each place, when, and for how long.

use super::{Clustering, NOISE};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::trajectory::{Dataset, longest_silence_s};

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
}

/// One object's time at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Visit {
    pub place: usize,
    /// Objects are numbered in the order of the data.
    pub object: usize,
    /// Its first fix and its last.
    pub ends: [usize; 2],
    pub fixes: usize,
    pub spent_s: f64,
}

/// The visits of each place. Without times, every return is a visit.
pub fn visits(data: &Dataset, clustering: &Clustering, token: &CancelToken) -> Result<Vec<Visits>> {
    let mut all = vec![Visits::default(); clustering.sizes.len()];
    let mut last_object = vec![None; all.len()];
    for_each(data, clustering, token, |Visit { place, object, ends, spent_s, .. }| {
        let (visits, [arrival, departure]) = (&mut all[place], ends);
        visits.count += 1;
        visits.objects += usize::from(last_object[place].replace(object) != Some(object));
        visits.spent_s += spent_s;
        let [first, last] = visits.ends.get_or_insert(ends);
        if data.times[arrival] < data.times[*first] {
            *first = arrival;
        }
        if data.times[departure] > data.times[*last] {
            *last = departure;
        }
    })?;
    Ok(all)
}

/// Every visit, object by object in order of arrival.
pub fn list_visits(
    data: &Dataset,
    clustering: &Clustering,
    token: &CancelToken,
) -> Result<Vec<Visit>> {
    let mut all = Vec::new();
    for_each(data, clustering, token, |visit| all.push(visit))?;
    Ok(all)
}

/// Gives `each` the visits of [`list_visits`].
pub(super) fn for_each(
    data: &Dataset,
    clustering: &Clustering,
    token: &CancelToken,
    mut each: impl FnMut(Visit),
) -> Result<()> {
    let (visited, mut own) = (clustering.visited(), Vec::<Visit>::new());
    // For each place, the object's latest visit there among its `own`.
    let mut latest = vec![None; clustering.sizes.len()];
    for (object, history) in data.objects().iter().map(|legs| data.history(legs)).enumerate() {
        let silence_s = longest_silence_s(history.iter().map(|&fix| data.times[fix as usize]));
        let mut place_before = NOISE;
        for fix in history.into_iter().map(|fix| fix as usize) {
            token.check()?;
            let never_left = std::mem::replace(&mut place_before, visited[fix]) == visited[fix];
            let place = visited[fix] as usize;
            let Some(latest) = latest.get_mut(place) else { continue };
            if let Some(visit) = latest.map(|number: usize| &mut own[number]) {
                let since_s = data.times[fix].seconds_since(data.times[visit.ends[1]]);
                let longest_s = if never_left { silence_s } else { REVISIT_S };
                if since_s.map_or(never_left, |since_s| since_s <= longest_s) {
                    (visit.ends[1], visit.fixes) = (fix, visit.fixes + 1);
                    visit.spent_s += since_s.unwrap_or(0.0);
                    continue;
                }
            }
            *latest = Some(own.len());
            own.push(Visit { place, object, ends: [fix; 2], fixes: 1, spent_s: 0.0 });
        }
        for visit in own.drain(..) {
            latest[visit.place] = None;
            token.check().map(|()| each(visit))?;
        }
    }
    Ok(())
}
