//! Means over the unseen trips, with bootstrap intervals.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rayon::prelude::*;

use super::{COMPLETIONS, Score, Split, TripScore, UncertaintyScores};
use crate::analysis::predict::Predictor;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::numbers::quantile;

const RESAMPLES: usize = 1000;
/// More units are pooled into this many before they are resampled, which leaves the spread of a
/// mean as it is.
const MOST_UNITS: usize = 5000;

/// A mean, and the interval that holds 95% of its resamples.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// One predictor over all unseen trips.
#[derive(Clone, Debug, PartialEq)]
pub struct Curves {
    pub predictor: Predictor,
    pub error_m: Vec<Estimate>,
    pub accuracy: Option<Vec<Estimate>>,
    pub mean_error_m: Estimate,
    pub early_error_m: Estimate,
    /// Its mean error minus BDP's on the same trips, if BDP was scored.
    pub above_bdp_m: Option<Estimate>,
    /// How often its 50% and 90% circles held the destination.
    pub held: Option<[f64; 2]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    pub split: Split,
    pub folds_done: usize,
    pub trips: Vec<TripScore>,
    pub curves: Vec<Curves>,
    /// If `neighbours` was scored.
    pub uncertainty: Option<UncertaintyScores>,
}

/// A predictor's figures for a trip, side by side so that all are resampled together: the errors,
/// the hits, and then these.
const MEAN: usize = 2 * COMPLETIONS;
const EARLY: usize = MEAN + 1;
const ABOVE_BDP: usize = MEAN + 2;
const HELD: usize = MEAN + 3;
const FIGURES: usize = HELD + 2;

fn figures(score: &Score, bdp: Option<&Score>) -> impl Iterator<Item = f32> {
    let above_bdp = bdp.map_or(0.0, |bdp| score.mean_error_m() - bdp.mean_error_m());
    let hits = score.hits.unwrap_or_default().map(f32::from);
    let means = [score.mean_error_m(), score.early_error_m(), above_bdp];
    score.errors_m.into_iter().chain(hits).chain(means).chain(score.held.unwrap_or_default())
}

impl Evaluation {
    /// `units` says for every trip number what is resampled as one: the trip, or its object.
    pub fn new(
        predictors: &[Predictor],
        trips: Vec<TripScore>,
        units: &[usize],
        (split, folds_done): (Split, usize),
        seed: u64,
        token: &CancelToken,
    ) -> Result<Self> {
        let bdp = predictors.iter().position(|&predictor| predictor == Predictor::Bdp);
        // Each unit's sums, with its number of trips last.
        let mut sums = vec![Vec::new(); MOST_UNITS];
        for trip in &trips {
            let sum = &mut sums[units[trip.trip] % MOST_UNITS];
            sum.resize(predictors.len() * FIGURES + 1, 0.0);
            let all = trip
                .scores
                .iter()
                .flat_map(|score| figures(score, bdp.map(|bdp| &trip.scores[bdp])));
            sum.iter_mut()
                .zip(all.chain([1.0]))
                .for_each(|(sum, figure)| *sum += f64::from(figure));
        }
        sums.retain(|sum| !sum.is_empty());
        let estimates = bootstrap(&sums, seed, token)?;

        let curves = |(place, (&predictor, of)): (usize, (&Predictor, &[Estimate]))| {
            let first = &trips[0].scores[place];
            Curves {
                predictor,
                error_m: of[..COMPLETIONS].to_vec(),
                accuracy: first.hits.map(|_| of[COMPLETIONS..MEAN].to_vec()),
                mean_error_m: of[MEAN],
                early_error_m: of[EARLY],
                above_bdp_m: bdp.filter(|&bdp| bdp != place).map(|_| of[ABOVE_BDP]),
                held: first.held.map(|_| [of[HELD].value, of[HELD + 1].value]),
            }
        };
        let curves =
            predictors.iter().zip(estimates.chunks(FIGURES)).enumerate().map(curves).collect();
        Ok(Self { split, folds_done, trips, curves, uncertainty: None })
    }

    /// The trip whose error at a completion is nearest to `error_m`, under the predictor in that place.
    pub fn trip_like(&self, place: usize, completion: usize, error_m: f64) -> Option<&TripScore> {
        let off_m =
            |trip: &TripScore| (f64::from(trip.scores[place].errors_m[completion]) - error_m).abs();
        self.trips.iter().min_by(|a, b| off_m(a).total_cmp(&off_m(b)))
    }
}

/// The percentile bootstrap of each figure's mean for a trip.
fn bootstrap(units: &[Vec<f64>], seed: u64, token: &CancelToken) -> Result<Vec<Estimate>> {
    let width = units.first().map_or(1, Vec::len);
    let means = |drawn: &mut dyn Iterator<Item = usize>| {
        let mut sums = vec![0.0; width];
        drawn.for_each(|unit| {
            sums.iter_mut().zip(&units[unit]).for_each(|(sum, figure)| *sum += figure)
        });
        sums[..width - 1].iter().map(|sum| sum / sums[width - 1]).collect::<Vec<_>>()
    };
    let resample = |number: usize| {
        let mut random = Pcg64Mcg::seed_from_u64(seed.wrapping_add(number as u64));
        token
            .check()
            .map(|()| means(&mut units.iter().map(|_| random.random_range(0..units.len()))))
    };
    let resamples = (0..RESAMPLES).into_par_iter().map(resample).collect::<Result<Vec<_>>>()?;
    let estimate = |(figure, value): (usize, f64)| {
        let mut values: Vec<_> = resamples.iter().map(|means| means[figure]).collect();
        let [low, high] = [0.025, 0.975].map(|share| quantile(&mut values, share).unwrap_or(value));
        Estimate { value, low, high }
    };
    Ok(means(&mut (0..units.len())).into_iter().enumerate().map(estimate).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// BDP is off by 0 or 1,000 m in turn, and `stay` always by 10 m more.
    fn evaluated(units: &[usize]) -> Evaluation {
        let score = |error_m| Score {
            errors_m: [error_m; COMPLETIONS],
            own_cluster: None,
            hits: None,
            held: None,
        };
        let trip = |trip: usize| TripScore {
            trip,
            fold: 0,
            scores: [0.0, 10.0].map(|more| score((trip % 2) as f32 * 1000.0 + more)).into(),
        };
        let trips = (0..units.len()).map(trip).collect();
        Evaluation::new(
            &[Predictor::Bdp, Predictor::Stay],
            trips,
            units,
            (Split::default(), 1),
            0,
            &CancelToken::default(),
        )
        .unwrap()
    }

    #[test]
    fn the_interval_is_two_standard_errors_and_a_paired_one_is_narrower() {
        let [bdp, stay] = &evaluated(&(0..400).collect::<Vec<_>>()).curves[..] else { panic!() };
        let Estimate { value, low, high } = bdp.mean_error_m;
        assert!(
            value == 500.0 && (low - 451.0).abs() < 8.0 && (high - 549.0).abs() < 8.0,
            "{low} to {high}"
        );
        assert_eq!(
            (bdp.above_bdp_m, stay.above_bdp_m),
            (None, Some(Estimate { value: 10.0, low: 10.0, high: 10.0 }))
        );
    }

    #[test]
    fn trips_of_one_object_are_resampled_together() {
        let Estimate { low, high, .. } =
            evaluated(&(0..400).map(|trip| trip % 2).collect::<Vec<_>>()).curves[0].mean_error_m;
        assert_eq!((low, high), (0.0, 1000.0));
    }
}
