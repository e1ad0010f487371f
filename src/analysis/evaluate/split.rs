//! Which trips are kept from the models.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::analysis::seeded_deal;
use crate::error::{Error, Result};
use crate::numbers::{Numbering, counted};
use crate::trajectory::{Dataset, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum SplitBy {
    /// The trips are dealt into the folds by the seed
    Trips,
    /// The same by objects, so that no object is both learned from and tested on
    Objects,
    /// One fold: the last fifth of the trips, by when they start
    Date,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Split {
    pub by: SplitBy,
    pub folds: usize,
}

/// Trip numbers, rising.
#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    pub training: Vec<usize>,
    pub unseen: Vec<usize>,
}

/// The parts of a split by date, and of a search.
const FIFTHS: usize = 5;

impl Default for Split {
    fn default() -> Self {
        Self { by: SplitBy::Trips, folds: 10 }
    }
}

impl Split {
    pub fn fold_count(self) -> usize {
        if self.by == SplitBy::Date { 1 } else { self.folds }
    }

    fn parts(self, data: &Dataset, seed: u64) -> Result<Vec<usize>> {
        self.by.parts(data, if self.by == SplitBy::Date { FIFTHS } else { self.folds }, seed)
    }

    /// The fold in which `trip` is unseen.
    pub fn fold_of(self, data: &Dataset, seed: u64, trip: usize) -> Option<usize> {
        self.parts(data, seed).ok()?.get(trip).copied().filter(|&part| part < self.fold_count())
    }

    pub fn fold(self, data: &Dataset, seed: u64, number: usize) -> Result<Fold> {
        let parts = self.parts(data, seed)?;
        let (unseen, training) = (0..parts.len()).partition(|&trip| parts[trip] == number);
        Ok(Fold { training, unseen })
    }

    /// For a search: three fifths to train on with a fifth to pick by, and a fifth to report on.
    pub fn for_search(self, data: &Dataset, seed: u64) -> Result<(Fold, Vec<usize>)> {
        let parts = self.by.parts(data, FIFTHS, seed)?;
        let trips = |belongs: fn(usize) -> bool| {
            (0..parts.len()).filter(|&trip| belongs(parts[trip])).collect()
        };
        Ok((
            Fold { training: trips(|part| part > 1), unseen: trips(|part| part == 1) },
            trips(|part| part == 0),
        ))
    }
}

impl SplitBy {
    /// For each trip the number of what stays together: the trip itself, or its object.
    pub fn units(self, data: &Dataset) -> Vec<usize> {
        if self != Self::Objects {
            return data.all_trips();
        }
        let mut objects = Numbering::default();
        data.trips().map(|trip| objects.add(&trip.leg.label.object)).collect()
    }

    /// Each trip's part, of `count` that all hold a trip. By date, part 0 is the latest.
    fn parts(self, data: &Dataset, count: usize, seed: u64) -> Result<Vec<usize>> {
        let mut units = self.units(data);
        let found = units.iter().max().map_or(0, |last| last + 1);
        if found < count {
            let noun = if self == Self::Objects { "object" } else { "trip" };
            let remedy = match self {
                Self::Objects => "Split by trips, or use fewer folds.",
                Self::Trips if found > 1 => "Use fewer folds, or open more data.",
                _ => "Open more data, or select more of it.",
            };
            return Err(Error::unsuitable(format!(
                "The data has {}, which is too few to split {count} ways. {remedy}",
                counted(found, noun)
            )));
        }
        if self != Self::Date {
            let dealt = seeded_deal(found, count, seed);
            return Ok(units.iter().map(|&unit| dealt[unit]).collect());
        }
        if data.trips().any(|trip| trip.times[0] == Time::UNKNOWN) {
            return Err(Error::unsuitable(
                "A split by date needs times, and not all trips have them. Split by trips or by objects.",
            ));
        }
        units.sort_by_key(|&trip| data.trip(trip).times[0]);
        let mut parts = vec![0; found];
        units.iter().rev().enumerate().for_each(|(rank, &trip)| parts[trip] = rank * count / found);
        Ok(parts)
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.by {
            SplitBy::Trips => write!(f, "{} folds by trips", self.folds),
            SplitBy::Objects => write!(f, "{} folds by objects", self.folds),
            SplitBy::Date => f.write_str("the last fifth by date"),
        }
    }
}
