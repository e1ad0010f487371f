//! `neighbours`: a trip ends where past trips in like situations ended.
//!
//! The neighbours come from the leaves of extremely randomised trees (Geurts, Ernst and Wehenkel
//! 2006), which learn from the data what "like" means. `docs/methods.md` defines it in full.

mod arrival;
mod calibration;
mod cloud;
mod contour;
mod density;
mod density_model;
mod destinations;
mod kernels;
mod levels;
mod memory;
mod situation;
mod tree;

use std::f64::consts::PI;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use arrival::Arrival;
pub use cloud::{Cloud, PastTrip};
pub use density::Region;
pub use density_model::DensityModel;
pub use destinations::LikelyDestination;

use crate::analysis::seeded_deal;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::{EARTH_RADIUS_M, LatLon, Xyz};
use crate::numbers::{counted, significant};
use crate::trajectory::{Dataset, Trip};
use arrival::RemainingTimes;
use calibration::{Calibration, HeldBack};
use memory::{BYTES_PER_MOMENT, MOMENTS, Memory, Outcome, TrainingSet};
use situation::{Situation, TripSituations};
use tree::Tree;

const TREES: usize = 80;
/// The training trips fall into this many groups, and each tree is grown without one of them.
const GROUPS: usize = 5;

/// Regions and arrival times also hear neighbourhoods of this size, which know more of the rare cases.
const WIDE: usize = 48;

#[derive(Serialize, Deserialize)]
pub struct Neighbours {
    memory: Memory,
    /// The group of each training trip.
    groups: Vec<usize>,
    /// Tree *t* has not seen the trips of group *t* mod [`GROUPS`].
    trees: Vec<Tree>,
    trials: Vec<HeldBack>,
    calibration: Calibration,
}

/// The destinations that the neighbours of one trip suggest at one fix.
pub struct Suggestions {
    pub cloud: Cloud,
    /// With those of [`WIDE`] neighbourhoods too.
    wide: Cloud,
    situation: Situation,
}

/// The guess of `neighbours`, with its circles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    pub destination: LatLon,
    pub circles: Circles,
}

/// The radii around a guess that hold the destination half of the time, and nine times in ten.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circles {
    pub half_m: f64,
    pub most_m: f64,
}

impl Circles {
    const SHARES: [f64; 2] = [0.5, 0.9];
}

impl Neighbours {
    /// Learns from the `trips` of `data` with these numbers; there must be one.
    pub fn train(data: &Dataset, trips: &[usize], seed: u64, token: &CancelToken) -> Result<Self> {
        let moments: usize =
            trips.iter().map(|&trip| data.trip(trip).positions.len().min(MOMENTS)).sum();
        let job = || format!("Training on {}", counted(trips.len(), "trip"));
        let bytes = moments * BYTES_PER_MOMENT + Tree::growing_bytes(TREES, trips.len());
        crate::memory::need(bytes, job, "Select fewer trips.")?;
        token.begin("Growing trees", TREES);
        let set = TrainingSet::new(data, trips, token)?;
        let groups = seeded_deal(trips.len(), GROUPS, seed);
        let grow = |number: usize| {
            let is_seen = |trip: usize| trips.len() < GROUPS || groups[trip] != number % GROUPS;
            let own_seed = seed.wrapping_mul(1000).wrapping_add(number as u64);
            let tree = Tree::grow(&set, is_seen, own_seed, token);
            token.advance(1).and(tree)
        };
        let trees = (0..TREES).into_par_iter().map(grow).collect::<Result<Vec<_>>>()?;
        token.begin("Calibrating", 0);
        let trials = HeldBack::sample(&set, &groups, seed);
        let plain =
            Self { memory: set.memory, groups, trees, trials, calibration: Calibration::NONE };
        Ok(Self { calibration: Calibration::on_held_back(&plain, token)?, ..plain })
    }

    /// How many it has learned from.
    pub fn trips(&self) -> usize {
        self.groups.len()
    }

    /// Where those ended that are not of the group `left_out`.
    fn ends(&self, left_out: Option<usize>) -> Vec<Xyz> {
        let trips = self.memory.outcomes.chunk_by(|a, b| a.trip == b.trip).zip(&self.groups);
        trips
            .filter(|(_, group)| Some(**group) != left_out)
            .map(|(own, _)| own[0].destination)
            .collect()
    }

    /// An even choice of them. With fewer trips than groups, none was held back.
    fn some_trials(&self, most: usize) -> Vec<&HeldBack> {
        let (all, count) = (self.trials.len(), self.trials.len().min(most));
        let numbers = (0..count).filter(|_| self.trips() >= GROUPS);
        numbers.map(|number| &self.trials[number * all / count]).collect()
    }

    /// Neighbourhoods of each of the rising `sizes` from every tree, or from those that are `blind_to` a group.
    fn leaves<const N: usize>(
        &self,
        situation: &Situation,
        blind_to: Option<usize>,
        sizes: [usize; N],
    ) -> [Vec<&[u32]>; N] {
        let trees =
            self.trees[blind_to.unwrap_or(0)..].iter().step_by(blind_to.map_or(1, |_| GROUPS));
        Tree::neighbours(&Vec::from_iter(trees), situation, sizes)
    }

    /// After `fix`, from that fix and earlier ones alone.
    pub fn suggestions(&self, trip: &Trip, fix: usize) -> Suggestions {
        let situation = TripSituations::new(*trip, &self.memory.scales).situation(fix);
        let reach = self.calibration.reach;
        let leaves = self.leaves(&situation, None, [reach.least, WIDE]);
        let gather = |leaves: &[_]| Cloud::gather(&self.memory, leaves, &situation, reach);
        Suggestions { cloud: gather(&leaves[0]), wide: gather(&leaves.concat()), situation }
    }

    fn cloud_of(&self, situation: &Situation) -> Cloud {
        let reach = self.calibration.reach;
        let [leaves] = self.leaves(situation, None, [reach.least]);
        Cloud::gather(&self.memory, &leaves, situation, reach)
    }

    /// The wide neighbourhoods of a training trip, in the trees that never saw it.
    fn wide_leaves(&self, trial: &HeldBack) -> Vec<&[u32]> {
        let sizes = [self.calibration.reach.least, WIDE];
        self.leaves(&trial.situation, Some(trial.group), sizes).concat()
    }

    /// How far an unfamiliar trip is from its nearest neighbour.
    fn stray_m(&self, cloud: &Cloud) -> Option<f32> {
        // The plane stretches great distances.
        let on_the_globe = |metres: f32| {
            2.0 * EARTH_RADIUS_M as f32 * (metres / 2.0 / EARTH_RADIUS_M as f32).atan()
        };
        Some(cloud.nearest_m)
            .filter(|&metres| metres > self.calibration.familiar_m)
            .map(on_the_globe)
    }

    /// Whether the trip is where none of its neighbours ever was.
    pub fn is_unfamiliar(&self, cloud: &Cloud) -> bool {
        self.stray_m(cloud).is_some()
    }

    /// The training trips behind a cloud, the heaviest first.
    pub fn past_trips(&self, cloud: &Cloud) -> Vec<PastTrip> {
        let mut trips = cloud.past_trips(&self.memory);
        trips.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        trips
    }

    /// `None` if the training trips had no times.
    pub fn arrival(&self, Suggestions { cloud, wide, .. }: &Suggestions) -> Option<Arrival> {
        let mut arrival =
            RemainingTimes::of(wide.outcomes(&self.memory))?.arrival(self.calibration.arrival);
        if let Some(stray_m) = self.stray_m(cloud) {
            // It may end at once, or first have to come back.
            let back_s = f64::from(stray_m) / self.memory.scales.speed_mps;
            (arrival.low_s, arrival.high_s) = (0.0, arrival.high_s + back_s);
        }
        Some(arrival)
    }

    pub fn forecast(&self, cloud: &Cloud) -> Forecast {
        let destination = cloud.median();
        Forecast { destination, circles: self.circles_about(cloud, destination, destination) }
    }

    /// The forecast after each of the `fixes`.
    pub fn follow(
        &self,
        trip: &Trip,
        fixes: &[usize],
        token: &CancelToken,
    ) -> Result<Vec<Forecast>> {
        let course = TripSituations::new(*trip, &self.memory.scales);
        let mut forecasts = Vec::with_capacity(fixes.len());
        for repeats in fixes.chunk_by(|a, b| a == b) {
            token.check()?;
            let forecast = self.forecast(&self.cloud_of(&course.situation(repeats[0])));
            forecasts.extend(repeats.iter().map(|_| forecast));
        }
        Ok(forecasts)
    }

    /// The calibrated circles around any guess.
    pub fn circles(&self, cloud: &Cloud, around: LatLon) -> Circles {
        self.circles_about(cloud, cloud.median(), around)
    }

    fn circles_about(&self, cloud: &Cloud, median: LatLon, around: LatLon) -> Circles {
        let [median, around] = [median, around].map(|position| cloud.point(position));
        let radius_m = |circle: usize| {
            let stretch = self.calibration.stretch[circle];
            // Stretching the cloud about its median is the same as drawing the centre in, measuring,
            // and stretching the radius.
            let centre =
                [0, 1].map(|axis| median[axis] + (around[axis] - median[axis]) / stretch as f32);
            let stray_m = self.stray_m(cloud).map_or(0.0, f64::from) * [1.0, 2.0][circle];
            (cloud.radius_m(centre, Circles::SHARES[circle]) * stretch + stray_m)
                .min(PI * EARTH_RADIUS_M)
        };
        let half_m = radius_m(0);
        Circles { half_m, most_m: half_m.max(radius_m(1)) }
    }

    /// The radius within which destinations count as one.
    pub fn place_radius_m(&self) -> f64 {
        significant(self.memory.scales.trip_m / 8.0, 1)
    }

    /// The median speed of the training trips, and the median distance between their fixes.
    pub fn usual_pace(&self) -> (f64, f64) {
        (self.memory.scales.speed_mps, self.memory.scales.step_m)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.memory.outcomes[..]) + self.trees.iter().map(Tree::bytes).sum::<usize>()
    }

    /// Whether all its numbers lead somewhere, wherever it was read from.
    pub fn is_sound(&self) -> bool {
        let Memory { scales, outcomes } = &self.memory;
        let is_placed = |own: &Outcome| {
            scales
                .on_the_map(own.destination)
                .iter()
                .chain(&own.remaining)
                .all(|part| part.is_finite())
        };
        let has_others = |group| !self.ends(Some(group)).is_empty();
        scales.trip_m > 0.0
            && outcomes.iter().all(is_placed)
            && self.trees.len() == TREES
            && self.trees.iter().all(|tree| tree.is_sound(outcomes.len()))
            && self
                .trials
                .iter()
                .all(|trial| trial.outcome < outcomes.len() && trial.group < GROUPS)
            && if self.trips() < GROUPS { self.trips() > 0 } else { (0..GROUPS).all(has_others) }
    }
}
