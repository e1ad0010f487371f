//! How unlike two trips are, by each kind of step.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Dendrogram, Linkage, Matrix, Step, TripDistances, clock_blocks, sampling};
use crate::analysis::seeded_sample;
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::geo::{LatLon, Xyz, arc_m, squared_chord_m2};
use crate::numbers::{parse_number, quantile};
use crate::trajectory::{Clock, Dataset, Trip};

/// What a step reads of every trip of a data set.
pub enum Dissimilarity<'a> {
    Paths(Arc<TripDistances>),
    Points(Vec<Xyz>),
    /// Hours or weekdays, with their period.
    Cyclic(Vec<Option<u8>>, u8),
    Numbers(Vec<Option<f64>>),
    Texts(Vec<Option<&'a str>>),
}

/// Between a trip that has a value and one that has none.
const INCOMPARABLE: f64 = 1e30;

impl<'a> Dissimilarity<'a> {
    pub(super) fn of_point(data: &Dataset, read: fn(Trip) -> LatLon) -> Self {
        Self::Points(data.trips().map(|trip| read(trip).xyz()).collect())
    }

    pub(super) fn of_clock(
        step: &Step,
        data: &Dataset,
        read: fn(Clock) -> u8,
        period: u8,
    ) -> Result<Self> {
        let values: Vec<_> = data.trips().map(|trip| trip.clock().map(read)).collect();
        let why =
            format!("The step {} needs times, and these trips have none. Remove it.", step.name());
        let has_times = values.iter().any(Option::is_some);
        has_times.then_some(Self::Cyclic(values, period)).ok_or_else(|| Error::unsuitable(why))
    }

    pub(super) fn of_column(name: &str, data: &'a Dataset, token: &CancelToken) -> Result<Self> {
        let cells = data.cells(name)?;
        let filled = |trip: Trip| {
            let fixes = trip.leg.fixes.clone().take_while(|_| token.check().is_ok());
            fixes.map(&cells).filter(|text| !["", "NA"].contains(text))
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
        let numbers = data.trips().map(median).collect::<Option<_>>().map(Self::Numbers);
        let values = numbers.unwrap_or_else(|| Self::Texts(data.trips().map(commonest).collect()));
        token.check().map(|()| values)
    }

    pub fn between(&self, a: usize, b: usize) -> f64 {
        fn known<T>(a: Option<T>, b: Option<T>, apart: impl Fn(T, T) -> f64) -> f64 {
            let unknown = if a.is_none() && b.is_none() { 0.0 } else { INCOMPARABLE };
            a.zip(b).map_or(unknown, |(a, b)| apart(a, b))
        }
        match self {
            Self::Paths(distances) => f64::from(distances.between_m(a, b)),
            Self::Points(points) => arc_m(squared_chord_m2(points[a], points[b]).sqrt()),
            Self::Cyclic(values, period) => {
                known(values[a], values[b], |a, b| clock_blocks::apart(a, b, *period).into())
            }
            Self::Numbers(values) => known(values[a], values[b], |a, b| (a - b).abs()),
            Self::Texts(values) => known(values[a], values[b], |a, b| f64::from(a != b)),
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

    /// Whether the matrix of paths is of a sample, so that [`Self::between`] cannot be used.
    pub(super) fn is_partial(&self) -> bool {
        matches!(self, Self::Paths(distances) if !distances.is_whole())
    }

    /// The dendrogram of a sample, whose items are the places in `trips`.
    pub fn tree(
        &self,
        trips: &[usize],
        linkage: Linkage,
        token: &CancelToken,
    ) -> Result<Dendrogram> {
        let mut places = Vec::from_iter(0..trips.len() as u32);
        if let Self::Paths(distances) = self {
            places.sort_by_key(|&place| distances.row(trips[place as usize]));
        }
        let ordered = Vec::from_iter(places.iter().map(|&place| trips[place as usize]));
        Ok(Dendrogram::new(self.among(&ordered, token)?, linkage, token)?.of_items(places))
    }

    /// The matrix of a sample.
    pub fn among(&self, trips: &[usize], token: &CancelToken) -> Result<Matrix> {
        match self {
            Self::Paths(distances) => distances.among(trips, token),
            _ => {
                Matrix::from_fn(trips.len(), |a, b| self.between(trips[a], trips[b]) as f32, token)
            }
        }
    }

    /// For each of `trips`, the place of the nearest of the `candidates`.
    pub(super) fn nearest(
        &self,
        trips: &[usize],
        candidates: &[usize],
        token: &CancelToken,
    ) -> Result<Vec<usize>> {
        match self {
            Self::Paths(distances) => distances.paths.nearest(trips, candidates, token),
            _ => least(trips, candidates, |trip, &other| self.between(trip, other), token),
        }
    }

    /// The mean from `trip` to `others`.
    pub fn mean_to(&self, trip: usize, others: &[usize]) -> f64 {
        let sum: f64 = match self {
            // The commonest, without a call for each pair.
            Self::Paths(all) => {
                others.iter().map(|&other| f64::from(all.between_m(trip, other))).sum()
            }
            _ => others.iter().map(|&other| self.between(trip, other)).sum(),
        };
        sum / others.len() as f64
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

/// For each of `trips`, the place of the first of the `candidates` that is least `apart` from it.
pub(super) fn least<T: Sync>(
    trips: &[usize],
    candidates: &[T],
    apart: impl Fn(usize, &T) -> f64 + Sync,
    token: &CancelToken,
) -> Result<Vec<usize>> {
    let of_trip = |&trip: &usize| {
        let all = candidates.iter().map(|candidate| apart(trip, candidate)).zip(0..);
        token.check().map(|()| all.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, place)| place))
    };
    trips.par_iter().map(of_trip).collect()
}
