//! Calibration on held-back trips: each training trip is put to the trees that never saw it.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::arrival::{self, Arrival};
use super::cloud::{Cloud, CloudSettings};
use super::memory::{MOMENTS, Memory, Outcome, TrainingSet};
use super::situation::Situation;
use super::tree::SMALLEST_LEAF;
use super::{Circles, GROUPS, Neighbours};
use crate::analysis::seeded_sample;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::LatLon;
use crate::numbers::quantile;

const MOST_TRIALS: usize = 4000;
/// Rival settings meet the same trials, so fewer tell them apart.
const COMPARED_TRIALS: usize = 1000;
/// Each carry, with whether it turns.
const CARRIES: [(f32, bool); 4] = [(0.0, false), (0.5, false), (1.0, false), (1.0, true)];
/// Where trips repeat exactly, the circles would otherwise shrink to nothing.
const LEAST_STRETCH: f64 = 0.1;
const LEAST: [usize; 3] = [SMALLEST_LEAF, 8, 16];

/// A moment of a training trip, and the group of trees that never saw that trip.
#[derive(Serialize, Deserialize)]
pub(super) struct HeldBack {
    pub situation: Situation,
    pub outcome: usize,
    pub group: usize,
}

impl HeldBack {
    pub fn sample(set: &TrainingSet, groups: &[usize], seed: u64) -> Vec<Self> {
        let held_back = |moment: usize| {
            let outcome = set.moments[moment / MOMENTS][moment % MOMENTS] as usize;
            Self { situation: set.situations[outcome], outcome, group: groups[moment / MOMENTS] }
        };
        let moments = seeded_sample(set.moments.len() * MOMENTS, MOST_TRIALS, seed);
        moments.into_iter().map(held_back).collect()
    }

    pub fn outcome<'a>(&self, memory: &'a Memory) -> &'a Outcome {
        &memory.outcomes[self.outcome]
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Calibration {
    pub reach: CloudSettings,
    /// What the cloud's own 50% and 90% radii are multiplied by.
    pub stretch: [f64; 2],
    /// The shares of the neighbours' remaining times at which the 80% interval begins and ends.
    pub arrival: [f32; 2],
    /// A trip is unfamiliar if no neighbour was this near to where it is.
    pub familiar_m: f32,
}

impl Calibration {
    pub const NONE: Self = Self {
        reach: CloudSettings { least: LEAST[1], carry: 1.0, turns: false },
        stretch: [1.0; 2],
        arrival: Arrival::SHARES,
        familiar_m: f32::MAX,
    };

    /// The carry with the least error, then the size of neighbourhood, then what makes the circles
    /// and the interval hold as often as they claim.
    pub fn on_held_back(model: &Neighbours, token: &CancelToken) -> Result<Self> {
        let carries =
            CARRIES.map(|(carry, turns)| CloudSettings { carry, turns, ..Self::NONE.reach });
        let reach = best(model, carries, token)?;
        let reach = best(model, LEAST.map(|least| CloudSettings { least, ..reach }), token)?;
        Ok(Self {
            arrival: arrival_shares(model, token)?,
            ..Self::of_circles(model, reach, token)?
        })
    }

    fn of_circles(model: &Neighbours, reach: CloudSettings, token: &CancelToken) -> Result<Self> {
        let trial = |trial: &HeldBack| {
            token.check()?;
            let [leaves] = model.leaves(&trial.situation, Some(trial.group), [reach.least]);
            let cloud = Cloud::gather(&model.memory, &leaves, &trial.situation, reach);
            let (guess, end) = (cloud.median(), trial.outcome(&model.memory).destination);
            let (error_m, centre) = (guess.distance_m(LatLon::from_xyz(end)), cloud.point(guess));
            let needed = Circles::SHARES.map(|share| error_m / cloud.radius_m(centre, share));
            Ok((needed, cloud.nearest_m))
        };
        let trials = model.trials.par_iter().map(trial).collect::<Result<Vec<_>>>()?;
        let stretch = [0, 1].map(|circle| {
            let mut needed = Vec::from_iter(trials.iter().map(|trial| trial.0[circle]));
            // With fewer trips than groups none was held back, and the errors flatter.
            let needed = quantile(&mut needed, Circles::SHARES[circle]);
            needed
                .filter(|_| model.trips() >= GROUPS)
                .map_or(1.0, |needed| needed.max(LEAST_STRETCH))
        });
        let rare_m = quantile(&mut Vec::from_iter(trials.iter().map(|trial| trial.1)), 0.98);
        let familiar_m = (2.0 * rare_m.unwrap_or(0.0)).max(model.memory.scales.trip_m as f32 / 4.0);
        Ok(Self { reach, stretch, familiar_m, ..Self::NONE })
    }
}

/// That of the `rivals` with the least error. Of equal ones, it is the one that needs no calibration.
fn best<const N: usize>(
    model: &Neighbours,
    rivals: [CloudSettings; N],
    token: &CancelToken,
) -> Result<CloudSettings> {
    let errors_m = |trial: &HeldBack| {
        let leaves = model.leaves(&trial.situation, Some(trial.group), rivals.map(|own| own.least));
        let end = LatLon::from_xyz(trial.outcome(&model.memory).destination);
        let cloud =
            |k: usize| Cloud::gather(&model.memory, &leaves[k], &trial.situation, rivals[k]);
        token.check().map(|()| std::array::from_fn(|k| cloud(k).median().distance_m(end)))
    };
    let some = model.trials.par_iter().step_by(model.trials.len().div_ceil(COMPARED_TRIALS));
    let errors_m: Vec<[f64; N]> = some.map(errors_m).collect::<Result<_>>()?;
    let merit = |k: usize| {
        let CloudSettings { least, carry, turns } = rivals[k];
        let changes = [least != LEAST[1], carry != 1.0, turns].into_iter().filter(|&is| is).count();
        (errors_m.iter().map(|errors_m| errors_m[k]).sum::<f64>().to_bits(), changes)
    };
    Ok(rivals[(0..N).min_by_key(|&k| merit(k)).unwrap_or(0)])
}

fn arrival_shares(model: &Neighbours, token: &CancelToken) -> Result<[f32; 2]> {
    let rank = |trial: &HeldBack| {
        let seconds = Some(trial.outcome(&model.memory).remaining_s).filter(|s| s.is_finite())?;
        arrival::rank(seconds, &model.wide_leaves(trial), &model.memory.outcomes)
    };
    let ranks =
        model.some_trials(1500).into_par_iter().map(|trial| token.check().map(|()| rank(trial)));
    let mut ranks = Vec::from_iter(ranks.collect::<Result<Vec<_>>>()?.into_iter().flatten());
    Ok(Arrival::SHARES.map(|share| quantile(&mut ranks, share.into()).unwrap_or(share)))
}
