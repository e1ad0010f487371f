//! `neighbours`: a trip ends where past trips in like situations ended.
//!
//! The neighbours come from the leaves of extremely randomised trees (Geurts, Ernst and Wehenkel
//! 2006), which learn from the data what "like" means. `docs/methods.md` defines it in full.

mod calibration;
mod cloud;
mod memory;
mod situation;
mod tree;

use rayon::prelude::*;

pub use cloud::{Cloud, LikelySpot};

use crate::analysis::seeded_deal;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::LatLon;
use crate::numbers::significant;
use crate::trajectory::{Dataset, Trip};
use calibration::Calibration;
use memory::TrainingSet;
use situation::{Situation, TripSituations};
use tree::Tree;

const TREES: usize = 80;
/// The training trips fall into this many groups, and each tree is grown without one of them.
const GROUPS: usize = 5;

pub struct Neighbours {
    memory: TrainingSet,
    /// Tree *t* has not seen the trips of group *t* mod [`GROUPS`].
    trees: Vec<Tree>,
    calibration: Calibration,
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
        token.begin("Growing trees", TREES);
        let memory = TrainingSet::new(data, trips, token)?;
        let groups = seeded_deal(trips.len(), GROUPS, seed);
        let grow = |number: usize| {
            let is_seen = |trip: usize| trips.len() < GROUPS || groups[trip] != number % GROUPS;
            let own_seed = seed.wrapping_mul(1000).wrapping_add(number as u64);
            let tree = Tree::grow(&memory, is_seen, own_seed, token);
            token.advance(1).and(tree)
        };
        let trees = (0..TREES).into_par_iter().map(grow).collect::<Result<Vec<_>>>()?;
        token.begin("Calibrating", 0);
        let calibration = Calibration::on_held_back(&memory, (&trees, &groups), seed, token)?;
        Ok(Self { memory, trees, calibration })
    }

    /// The destinations that are suggested after `fix`, from that fix and earlier ones alone.
    pub fn cloud(&self, trip: &Trip, fix: usize) -> Cloud {
        self.cloud_of(&TripSituations::new(*trip, &self.memory.scales).situation(fix))
    }

    fn cloud_of(&self, situation: &Situation) -> Cloud {
        Cloud::gather(&self.memory, self.trees.iter(), situation, self.calibration.reach)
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
            let cloud = self.cloud_of(&course.situation(repeats[0]));
            let destination = cloud.median();
            let forecast = Forecast {
                destination,
                circles: self.circles_about(&cloud, destination, destination),
            };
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
            cloud.radius_m(centre, Circles::SHARES[circle]) * stretch
        };
        let half_m = radius_m(0);
        Circles { half_m, most_m: half_m.max(radius_m(1)) }
    }

    /// The radius within which destinations count as one.
    pub fn spot_radius_m(&self) -> f64 {
        significant(self.memory.scales.trip_m / 8.0, 1)
    }

    /// The median speed of the training trips, and the median distance between their fixes.
    pub fn usual_pace(&self) -> (f64, f64) {
        (self.memory.scales.speed_mps, self.memory.scales.step_m)
    }

    pub fn bytes(&self) -> usize {
        self.memory.bytes() + self.trees.iter().map(Tree::bytes).sum::<usize>()
    }
}
