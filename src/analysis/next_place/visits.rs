//! Following a track through one object's places: its own track, or that of another object.

use kiddo::{ImmutableKdTree, SquaredEuclidean};

use super::history::offset_m;
use super::{Histories, History, Sequence, Visit};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::LatLon;
use crate::trajectory::{Clock, Dataset};

/// An object learns from at most so many others, and so many of their fixes.
const MOST_OTHERS: usize = 32;
const MOST_FIXES: usize = 300_000;
/// Whether another object passes the same places is judged by this many of its fixes.
const PROBES: usize = 64;

pub(super) struct PlaceFinder {
    tree: Option<ImmutableKdTree<f64, 3>>,
    radius_m: f64,
}

impl PlaceFinder {
    pub fn new(places: &[LatLon], radius_m: f64) -> Self {
        let centres: Vec<_> = places.iter().map(|place| place.xyz()).collect();
        let tree = ImmutableKdTree::new_from_slice(&centres).ok().filter(|_| !centres.is_empty());
        Self { tree, radius_m }
    }

    fn at(&self, position: LatLon) -> Option<usize> {
        let (tree, point) = (self.tree.as_ref()?, position.xyz());
        let nearest = tree.query(&point).nearest_one::<SquaredEuclidean<f64>>().execute();
        (nearest.distance <= self.radius_m.powi(2)).then_some(nearest.item as usize)
    }

    /// Each with the place among the `fixes` at which it begins.
    pub fn visits(&self, data: &Dataset, fixes: &[u32], sequence: Sequence) -> Vec<(usize, Visit)> {
        let mut visits = Vec::<(usize, Visit)>::new();
        let (mut leg, mut behind, mut heading) = (data.leg_of(fixes[0] as usize), None, [0.0; 2]);
        for (number, fix) in fixes.iter().map(|&fix| fix as usize).enumerate() {
            let (at, time) = (data.positions[fix], data.times[fix]);
            if !leg.fixes.contains(&fix) {
                (leg, behind, heading) = (data.leg_of(fix), None, [0.0; 2]);
            }
            // Shorter moves are mostly the receiver's noise.
            let from = *behind.get_or_insert(at);
            if from.distance_m(at) > self.radius_m / 2.0 {
                let [east, north] = offset_m(from, at);
                (behind, heading) = (Some(at), [east, north].map(|part| part / east.hypot(north)));
            }
            let is_step = |&place: &usize| {
                sequence == Sequence::Fixes
                    || visits.last().is_none_or(|(_, last)| last.place != place)
            };
            if let Some(place) = self.at(at).filter(is_step) {
                let clock = time.in_zone(&leg.zone).map(Clock::from);
                visits.push((number, Visit { place, time, clock, heading }));
            }
        }
        visits
    }
}

impl Histories {
    /// The visits that the training parts of other objects paid to the places of `history`, for
    /// those objects that pass them most.
    pub fn of_others(
        &self,
        data: &Dataset,
        history: &History,
        token: &CancelToken,
    ) -> Result<Vec<Vec<Visit>>> {
        let (sequence, radius_m) = self.steps;
        let finder = PlaceFinder::new(&history.places, radius_m);
        let others = self.training.iter().filter(|(object, _)| *object != history.object);
        let passes = |fixes: &[u32]| {
            let probes = (0..PROBES).map(|probe| fixes[probe * fixes.len() / PROBES] as usize);
            let mut places =
                Vec::from_iter(probes.filter_map(|fix| finder.at(data.positions[fix])));
            places.sort_unstable();
            places.dedup();
            places.len()
        };
        let some = others.step_by(self.training.len() / 1000 + 1);
        let mut others = Vec::from_iter(some.map(|(_, fixes)| (passes(fixes), &fixes[..])));
        others.sort_by_key(|&(places, _)| std::cmp::Reverse(places));
        let (mut all, mut room) = (Vec::new(), MOST_FIXES);
        for (_, fixes) in others.into_iter().take(MOST_OTHERS).filter(|&(places, _)| places > 0) {
            token.check()?;
            let fixes = &fixes[..fixes.len().min(room)];
            if fixes.is_empty() {
                break;
            }
            room -= fixes.len();
            all.push(
                finder.visits(data, fixes, sequence).into_iter().map(|(_, own)| own).collect(),
            );
        }
        Ok(all)
    }
}
