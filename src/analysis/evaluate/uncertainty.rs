//! Whether the regions, the likeliest destinations and the arrival times are as good as they claim.

use std::f64::consts::PI;

use rayon::prelude::*;

use super::{Moments, SCORED};
use crate::analysis::predict::{DensityModel, Neighbours};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::trajectory::{Dataset, Trip};

/// About this many moments of unseen trips are judged.
const MOST_MOMENTS: usize = 4000;
/// They come from the first folds that have this many unseen trips, since each fold calibrates anew.
const LEAST_TRIPS: usize = 800;

/// What `neighbours` said at one moment of an unseen trip, against what came.
#[derive(Clone, Copy, Debug)]
pub struct JudgedMoment {
    held: [bool; 2],
    area_m2: [f64; 2],
    circle_area_m2: [f64; 2],
    /// Where the true place stood among the likeliest, from 0.
    rank: Option<usize>,
    /// The probability of the first, and of the first three.
    claimed: [f64; 2],
    /// How far off the time was, and whether its interval held.
    arrival: Option<(f64, bool)>,
    is_unfamiliar: bool,
}

/// Means over an even sample of the moments from 0 to 95% of the way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UncertaintyScores {
    pub moments: usize,
    /// These three are for 50% and for 90%.
    pub held: [f64; 2],
    pub area_m2: [f64; 2],
    pub circle_area_m2: [f64; 2],
    /// How often the first, and one of the first three, of the likeliest destinations was right.
    pub right: [f64; 2],
    /// How often they should have been, by their probabilities.
    pub claimed: [f64; 2],
    pub arrival_error_s: Option<f64>,
    pub arrival_held: Option<f64>,
    pub unfamiliar: f64,
}

impl JudgedMoment {
    /// How many of so many `folds` are judged, if the first has this many `unseen` trips.
    pub fn folds(folds: usize, unseen: usize) -> usize {
        LEAST_TRIPS.div_ceil(unseen.max(1)).min(folds)
    }

    /// Of some `unseen` trips of `data`.
    pub fn sample(
        models: (&Neighbours, &DensityModel),
        (data, unseen): (&Dataset, &[usize]),
        folds: usize,
        token: &CancelToken,
    ) -> Result<Vec<Self>> {
        let all = unseen.len() * SCORED;
        // A stride that shares no factor with the completions meets each equally often.
        let fits = |stride: &usize| !stride.is_multiple_of(2) && !stride.is_multiple_of(5);
        let stride = ((all * folds).div_ceil(MOST_MOMENTS)..).find(fits).unwrap_or(1);
        let judge = |moment: usize| {
            let trip = data.trip(unseen[moment / SCORED]);
            let fix = Moments::Completions.fixes(&trip)[moment % SCORED];
            token.check().map(|()| Self::new(models, &trip, fix))
        };
        (0..all).into_par_iter().step_by(stride).map(judge).collect()
    }

    fn new((neighbours, model): (&Neighbours, &DensityModel), trip: &Trip, fix: usize) -> Self {
        let (suggestions, end) = (neighbours.suggestions(trip, fix), trip.destination());
        let (cloud, density) = (&suggestions.cloud, model.density(&suggestions));
        let (circles, likeliest) = (neighbours.forecast(cloud).circles, density.destinations());
        let left_s = trip.times[trip.times.len() - 1].seconds_since(trip.times[fix]);
        let arrival = neighbours.arrival(&suggestions).zip(left_s).map(|(said, left_s)| {
            ((said.remaining_s - left_s).abs(), (said.low_s..=said.high_s).contains(&left_s))
        });
        Self {
            held: density.holds(end),
            area_m2: density.areas_m2(),
            circle_area_m2: [circles.half_m, circles.most_m]
                .map(|radius_m| PI * radius_m * radius_m),
            rank: likeliest.iter().position(|one| Some(one.place) == model.place_at(end)),
            claimed: [1, 3]
                .map(|first| likeliest.iter().take(first).map(|one| one.probability).sum()),
            arrival,
            is_unfamiliar: neighbours.is_unfamiliar(cloud),
        }
    }
}

impl UncertaintyScores {
    pub fn of(all: &[JudgedMoment]) -> Option<Self> {
        let mean = |value: &dyn Fn(&JudgedMoment) -> Option<f64>| {
            let (count, sum) =
                all.iter().filter_map(value).fold((0.0, 0.0), |(n, sum), one| (n + 1.0, sum + one));
            (count > 0.0).then(|| sum / count)
        };
        let both = |values: fn(&JudgedMoment) -> [f64; 2]| {
            Some([mean(&|one| Some(values(one)[0]))?, mean(&|one| Some(values(one)[1]))?])
        };
        Some(Self {
            moments: all.len(),
            held: both(|one| one.held.map(f64::from))?,
            area_m2: both(|one| one.area_m2)?,
            circle_area_m2: both(|one| one.circle_area_m2)?,
            right: both(|one| {
                [1, 3].map(|first| one.rank.is_some_and(|rank| rank < first).into())
            })?,
            claimed: both(|one| one.claimed)?,
            arrival_error_s: mean(&|one| Some(one.arrival?.0)),
            arrival_held: mean(&|one| Some(one.arrival?.1.into())),
            unfamiliar: mean(&|one| Some(one.is_unfamiliar.into()))?,
        })
    }
}
