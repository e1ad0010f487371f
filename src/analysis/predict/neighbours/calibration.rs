//! Calibration on held-back trips: each training trip is put to the trees that never saw it.

use rayon::prelude::*;

use super::cloud::{Cloud, CloudSettings};
use super::memory::{MOMENTS, TrainingSet};
use super::tree::{SMALLEST_LEAF, Tree};
use super::{Circles, GROUPS};
use crate::analysis::seeded_sample;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::LatLon;
use crate::numbers::quantile;

const MOST_TRIALS: usize = 4000;
/// Each carry, with whether it turns.
const CARRIES: [(f32, bool); 4] = [(0.0, false), (0.5, false), (1.0, false), (1.0, true)];
/// Where trips repeat exactly, the circles would otherwise shrink to nothing.
const LEAST_STRETCH: f64 = 0.1;
const LEAST: [usize; 3] = [SMALLEST_LEAF, 8, 16];

#[derive(Clone, Copy, Debug)]
pub(super) struct Calibration {
    pub reach: CloudSettings,
    /// What the cloud's own 50% and 90% radii are multiplied by.
    pub stretch: [f64; 2],
}

impl Calibration {
    /// The carry with the least error, then the size of neighbourhood, then the stretch that makes
    /// the circles hold as often as they claim.
    pub fn on_held_back(
        memory: &TrainingSet,
        (trees, groups): (&[Tree], &[usize]),
        seed: u64,
        token: &CancelToken,
    ) -> Result<Self> {
        let moments = seeded_sample(memory.moments.len() * MOMENTS, MOST_TRIALS, seed);
        let attempt = |reach: CloudSettings| -> Result<(f64, Self)> {
            let trial = |&moment: &usize| {
                token.check()?;
                let trip = moment / MOMENTS;
                let place = memory.moments[trip][moment % MOMENTS] as usize;
                let blind = trees.iter().skip(groups[trip]).step_by(GROUPS);
                let cloud = Cloud::gather(memory, blind, &memory.situations[place], reach);
                let guess = cloud.median();
                let error_m =
                    guess.distance_m(LatLon::from_xyz(memory.outcomes[place].destination));
                let centre = cloud.point(guess);
                Ok((error_m, Circles::SHARES.map(|share| error_m / cloud.radius_m(centre, share))))
            };
            let trials = moments.par_iter().map(trial).collect::<Result<Vec<_>>>()?;
            let stretch = [0, 1].map(|circle| {
                let share = Circles::SHARES[circle];
                let needed = quantile(
                    &mut trials.iter().map(|trial| trial.1[circle]).collect::<Vec<_>>(),
                    share,
                );
                // With fewer trips than groups none was held back, and the errors flatter.
                needed
                    .filter(|_| memory.moments.len() >= GROUPS)
                    .map_or(1.0, |needed| needed.max(LEAST_STRETCH))
            });
            Ok((trials.iter().map(|trial| trial.0).sum(), Self { reach, stretch }))
        };
        let better = |best: (f64, Self), reach: CloudSettings| -> Result<_> {
            let other = if reach == best.1.reach { best } else { attempt(reach)? };
            Ok(if other.0 < best.0 { other } else { best })
        };
        let first = attempt(CloudSettings { least: LEAST[1], carry: 1.0, turns: false })?;
        let best = CARRIES
            .into_iter()
            .map(|(carry, turns)| CloudSettings { carry, turns, ..first.1.reach })
            .try_fold(first, better)?;
        let mut rivals = LEAST.into_iter().map(|least| CloudSettings { least, ..best.1.reach });
        Ok(rivals.try_fold(best, better)?.1)
    }
}
