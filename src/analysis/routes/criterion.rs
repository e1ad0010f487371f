//! The kinds of step. Those that compare paths have a file each, in `distances/`.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Dissimilarity, Linkage, Step, Steps, TripDistances, distances};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::LatLon;
use crate::numbers::significant;
use crate::trajectory::Dataset;

/// What a step compares, with all that the commands, the window and the methods text say of it.
pub struct Criterion {
    pub name: &'static str,
    /// What stands for its value in `--help`.
    pub symbol: &'static str,
    pub title: &'static str,
    /// What it compares, within a sentence.
    pub words: &'static str,
    pub slider: &'static str,
    pub unit: &'static str,
    pub tip: &'static str,
    /// Follows the tip.
    pub note: Option<&'static str>,
    /// A slider that is not of whole numbers is logarithmic.
    pub is_whole: bool,
    /// What the slider reaches.
    pub range: fn(first_value: f64, trips: usize) -> RangeInclusive<f64>,
    /// From the trips that it splits, and the median distance from a trip's start to its end.
    pub first_value: fn(trips: usize, reach_m: f64) -> f64,
    pub first_value_words: &'static str,
    pub linkage: Linkage,
    pub reads: Reads,
}

#[derive(Clone, Copy)]
pub enum Reads {
    /// Whole paths, whose matrix is worth keeping. The step's value is the most clusters.
    Paths(fn(&[&[LatLon]], seed: u64, &CancelToken) -> Result<TripDistances>),
    /// One value of each trip. The step's value is the most by which two of a cluster differ.
    Values(for<'a> fn(&Step, &'a Dataset, &CancelToken) -> Result<Dissimilarity<'a>>),
}

impl Criterion {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        let others = [Self::HOUR, Self::DAY, Self::DESTINATION, Self::ORIGIN, Self::COLUMN];
        distances::ALL.iter().copied().chain(others)
    }

    pub const SSPD: &Self = &distances::sspd::CRITERION;
    pub const FRECHET: &Self = &distances::frechet::CRITERION;

    pub const HOUR: &Self = &Self {
        name: "hour",
        symbol: "H",
        title: "Hour",
        words: "starting hours",
        slider: "Hours apart",
        unit: "h",
        tip: "The trips of a cluster start at most this many hours apart, around the clock.",
        note: Some(
            "Groups join whole, and only within this limit (complete linkage). So 6 h can give groups of four hours: two of those reach 7 h apart.",
        ),
        is_whole: true,
        range: |_, _| 0.0..=12.0,
        first_value: |_, _| 6.0,
        first_value_words: "cut at 6",
        linkage: Linkage::Complete,
        reads: Reads::Values(|step, data, _| Dissimilarity::of_clock(step, data, |at| at.hour, 24)),
    };

    pub const DAY: &Self = &Self {
        name: "day",
        symbol: "D",
        title: "Weekday",
        words: "starting weekdays",
        slider: "Days apart",
        unit: "d",
        tip: "The trips of a cluster start at most this many weekdays apart, around the week.",
        note: None,
        range: |_, _| 0.0..=3.0,
        first_value: |_, _| 1.0,
        first_value_words: "cut at 1",
        reads: Reads::Values(|day, data, _| Dissimilarity::of_clock(day, data, |at| at.weekday, 7)),
        ..*Self::HOUR
    };

    pub const DESTINATION: &Self = &Self {
        name: "destination",
        symbol: "M",
        title: "Destination",
        words: "last fixes",
        slider: "Ends apart",
        unit: "m",
        tip: "The trips of a cluster end at most this far from each other.",
        is_whole: false,
        range: |first_m, _| significant(first_m / 20.0, 1)..=significant(first_m * 20.0, 1),
        first_value: |_, reach_m| significant((reach_m / 2.0).max(10.0), 1),
        first_value_words: "cut at half the median distance from start to end",
        reads: Reads::Values(|_, data, _| Ok(Dissimilarity::of_point(data, |t| t.destination()))),
        ..*Self::DAY
    };

    pub const ORIGIN: &Self = &Self {
        name: "origin",
        title: "Origin",
        words: "first fixes",
        slider: "Starts apart",
        tip: "The trips of a cluster start at most this far from each other.",
        reads: Reads::Values(|_, data, _| Ok(Dissimilarity::of_point(data, |trip| trip.origin()))),
        ..*Self::DESTINATION
    };

    pub const COLUMN: &Self = &Self {
        name: "column",
        symbol: "NAME:V",
        title: "Column",
        words: "a column's values",
        slider: "Values apart",
        unit: "",
        tip: "Numbers in a cluster differ by at most this much. Texts must be equal, whatever it is.",
        range: |_, _| 0.0..=100.0,
        first_value: |_, _| 0.0,
        first_value_words: "cut at 0",
        reads: Reads::Values(|step, data, stop| Dissimilarity::of_column(&step.column, data, stop)),
        ..*Self::DESTINATION
    };

    pub fn named(name: &str) -> Result<&'static Self, String> {
        let found = Self::all().find(|criterion| criterion.name == name);
        found.ok_or_else(|| format!("\"{name}\" is none of the steps {}", Steps::syntax()))
    }

    pub fn compares_paths(&self) -> bool {
        matches!(self.reads, Reads::Paths(_))
    }

    /// The first value before the data is looked at: that of many trips across a city.
    pub fn usual_value(&self) -> f64 {
        (self.first_value)(usize::MAX, 5000.0)
    }
}

impl PartialEq for Criterion {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl fmt::Debug for Criterion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}
