//! How unlike two trips are, by each kind of step.

use rayon::prelude::*;

use super::{Criterion, Linkage, Matrix, Step, TripDistances, sampling};
use crate::analysis::seeded_sample;
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::geo::{Xyz, arc_m, squared_chord_m2};
use crate::numbers::{parse_number, quantile};
use crate::trajectory::{Clock, Dataset, Trip, WEEKDAYS};

/// What a step reads of every trip of a data set.
pub enum Dissimilarity<'a> {
    Paths(&'a TripDistances),
    Points(Vec<Xyz>),
    /// Hours or weekdays, with their period.
    Cyclic(Vec<Option<u8>>, u8),
    Numbers(Vec<Option<f64>>),
    Texts(Vec<Option<&'a str>>),
}

/// Between a trip that has a value and one that has none.
const INCOMPARABLE: f64 = 1e30;

impl<'a> Dissimilarity<'a> {
    /// `distances` must be there for `sspd`.
    pub fn new(
        step: &Step,
        data: &'a Dataset,
        distances: Option<&'a TripDistances>,
        token: &CancelToken,
    ) -> Result<Self> {
        let clocks = |read: fn(Clock) -> u8, period: usize| {
            let values: Vec<_> = data.trips().map(|trip| trip.clock().map(read)).collect();
            let why = || {
                format!(
                    "The step {} needs times, and these trips have none. Remove it.",
                    step.criterion.name()
                )
            };
            values
                .iter()
                .any(Option::is_some)
                .then_some(Self::Cyclic(values, period as u8))
                .ok_or_else(|| Error::unsuitable(why()))
        };
        match step.criterion {
            Criterion::Sspd => {
                distances.map(Self::Paths).ok_or(Error::Bug("sspd without its distances".into()))
            }
            Criterion::Origin => {
                Ok(Self::Points(data.trips().map(|trip| trip.origin().xyz()).collect()))
            }
            Criterion::Destination => {
                Ok(Self::Points(data.trips().map(|trip| trip.destination().xyz()).collect()))
            }
            Criterion::Hour => clocks(|clock| clock.hour, 24),
            Criterion::Day => clocks(|clock| clock.weekday, WEEKDAYS.len()),
            Criterion::Column => {
                let values = Self::of_column(&step.column, data, token)?;
                token.check().map(|()| values)
            }
        }
    }

    /// Once it is cancelled, the values are missing.
    fn of_column(name: &str, data: &'a Dataset, token: &CancelToken) -> Result<Self> {
        let cells = data.cells(name)?;
        let filled = |trip: Trip| {
            trip.leg
                .fixes
                .clone()
                .take_while(|_| token.check().is_ok())
                .map(&cells)
                .filter(|text| !["", "NA"].contains(text))
        };
        // A longer number is an id, which a float would round.
        let number = |text| parse_number(text).filter(|value| value.abs() < 1e15);
        let median =
            |trip| Some(quantile(&mut filled(trip).map(number).collect::<Option<Vec<_>>>()?, 0.5));
        let commonest = |trip| {
            let mut texts: Vec<_> = filled(trip).collect();
            texts.sort_unstable();
            texts.chunk_by(|a, b| a == b).max_by_key(|same| same.len()).map(|same| same[0])
        };
        Ok(data
            .trips()
            .map(median)
            .collect::<Option<_>>()
            .map_or_else(|| Self::Texts(data.trips().map(commonest).collect()), Self::Numbers))
    }

    pub fn between(&self, a: usize, b: usize) -> f64 {
        fn known<T: Copy>(
            values: &[Option<T>],
            (a, b): (usize, usize),
            apart: impl Fn(T, T) -> f64,
        ) -> f64 {
            match (values[a], values[b]) {
                (Some(a), Some(b)) => apart(a, b),
                (None, None) => 0.0,
                _ => INCOMPARABLE,
            }
        }
        match self {
            Self::Paths(distances) => f64::from(distances.between_m(a, b)),
            Self::Points(points) => arc_m(squared_chord_m2(points[a], points[b]).sqrt()),
            Self::Cyclic(values, period) => {
                known(values, (a, b), |a, b| f64::from(a.abs_diff(b).min(period - a.abs_diff(b))))
            }
            Self::Numbers(values) => known(values, (a, b), |a, b| (a - b).abs()),
            Self::Texts(values) => known(values, (a, b), |a, b| f64::from(a != b)),
        }
    }

    /// Those of `trips` that a tree is grown on: all, or a sample if they are too many.
    pub(super) fn sample(&self, trips: &[usize], seed: u64) -> Vec<usize> {
        let chosen = match self {
            Self::Paths(distances) => {
                let known: Vec<_> =
                    trips.iter().copied().filter(|&trip| distances.has(trip)).collect();
                if known.len() >= trips.len().min(sampling::LEAST_OF_A_GROUP) {
                    return known;
                }
                seeded_sample(trips.len(), sampling::LEAST_OF_A_GROUP, seed)
            }
            _ => sampling::sample(trips.len(), seed),
        };
        chosen.into_iter().map(|i| trips[i]).collect()
    }

    /// Whether the matrix of SSPD is of a sample, so that [`Self::between`] cannot be used.
    pub(super) fn is_partial(&self) -> bool {
        matches!(self, Self::Paths(distances) if !distances.is_whole())
    }

    /// The matrix of a sample, and the linkage that goes with it.
    pub fn among(&self, trips: &[usize], token: &CancelToken) -> Result<(Matrix, Linkage)> {
        let between = |a: usize, b: usize| self.between(trips[a], trips[b]) as f32;
        Ok(match self {
            Self::Paths(distances) => (distances.among(trips, token)?, Linkage::Ward),
            _ => (Matrix::from_fn(trips.len(), between, token)?, Linkage::Complete),
        })
    }

    /// For each of `trips`, the place of the nearest of the `candidates`.
    pub(super) fn nearest(
        &self,
        trips: &[usize],
        candidates: &[usize],
        token: &CancelToken,
    ) -> Result<Vec<usize>> {
        if let Self::Paths(distances) = self {
            return distances.nearest(trips, candidates, token);
        }
        let nearest = |&trip: &usize| {
            let apart = candidates.iter().map(|&other| self.between(trip, other)).zip(0..);
            token
                .check()
                .map(|()| apart.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, place)| place))
        };
        trips.par_iter().map(nearest).collect()
    }

    /// The mean from `trip` to `others`.
    pub fn mean_to(&self, trip: usize, others: &[usize]) -> f64 {
        others.iter().map(|&other| self.between(trip, other)).sum::<f64>() / others.len() as f64
    }

    /// The mean over all pairs of `trips`, or of some where the matrix is of a sample; 0 for one trip.
    pub fn mean_within(&self, trips: &[usize], token: &CancelToken) -> Result<f64> {
        if self.is_partial() {
            let sums = sampling::spreads(trips, self, token)?;
            let pairs = sums.len() * (sums.len() - 1);
            return Ok(sums.iter().map(|&(sum, _)| sum).sum::<f64>() / pairs.max(1) as f64);
        }
        let row = |i: usize| token.check().map(|()| self.mean_to(trips[i], &trips[..i]) * i as f64);
        let pairs = trips.len() * (trips.len() - 1) / 2;
        Ok((1..trips.len()).map(row).sum::<Result<f64>>()? / pairs.max(1) as f64)
    }
}
