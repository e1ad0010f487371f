//! One object's past as a sequence of visits to its own places.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::visits::PlaceFinder;
use crate::analysis::places::{Clustering, Method, Place};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::{LatLon, Plane, Xyz, squared_chord_m2};
use crate::numbers::quantile;
use crate::trajectory::{Clock, Dataset, Time};

/// What one step of the sequence is. The paper does not say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Sequence {
    /// A change of place
    #[default]
    Visits,
    /// Every fix at a place
    Fixes,
}

/// The paper's groups, by how long an object recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// Over a month.
    Long,
    Medium,
    /// Under a week.
    Short,
}

impl Group {
    pub const ALL: [Self; 3] = [Self::Long, Self::Medium, Self::Short];

    pub fn name(self) -> &'static str {
        match self {
            Self::Long => "long",
            Self::Medium => "medium",
            Self::Short => "short",
        }
    }
}

/// All that is known on arriving at a place, and nothing later.
#[derive(Clone, Copy, Debug)]
pub struct Visit {
    pub place: usize,
    pub time: Time,
    pub clock: Option<Clock>,
    /// East and north, of length 1; zero until the trip has moved.
    pub heading: [f32; 2],
}

impl Visit {
    /// The cosine between two headings.
    pub(super) fn alignment(&self, other: &Self) -> f32 {
        self.heading[0] * other.heading[0] + self.heading[1] * other.heading[1]
    }
}

pub struct History {
    pub object: Arc<str>,
    pub group: Group,
    pub places: Vec<LatLon>,
    pub visits: Vec<Visit>,
    /// The visits before this one train, and the others are scored.
    pub first_scored: usize,
}

/// An object with too short a history.
#[derive(Clone, Debug, PartialEq)]
pub struct LeftOut {
    pub object: Arc<str>,
    pub training: usize,
    pub scored: usize,
}

impl std::fmt::Display for LeftOut {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { object, training, scored } = self;
        let (to_train, to_score) = (History::LEAST_TRAINING, History::LEAST_SCORED);
        write!(
            f,
            "{object} has {training} + {scored} visits, and needs {to_train} to train + {to_score} to score"
        )
    }
}

pub struct Histories {
    /// What found the places.
    pub method: Method,
    /// The longest first.
    pub usable: Vec<Arc<History>>,
    pub left_out: Vec<LeftOut>,
    /// The fixes of each object's training part, from which others may learn.
    pub(super) training: Vec<(Arc<str>, Vec<u32>)>,
    pub(super) steps: (Sequence, f64),
}

pub(super) fn training_fixes(fixes: usize) -> usize {
    (fixes * 4).div_ceil(5)
}

/// The first 80% of each object's fixes, in which places are to be found.
pub fn training_part(data: &Dataset) -> Dataset {
    let mut trains = vec![false; data.len()];
    for fixes in data.histories() {
        fixes[..training_fixes(fixes.len())].iter().for_each(|&fix| trains[fix as usize] = true);
    }
    data.beginnings(|fix| trains[fix])
}

impl Histories {
    /// The `places` are those of each object alone in `training`, which is the [`training_part`] of `data`.
    pub fn new(
        (data, training): (&Dataset, &Dataset),
        (method, clustering, places): (Method, &Clustering, &[Place]),
        (sequence, radius_m): (Sequence, f64),
        token: &CancelToken,
    ) -> Result<Self> {
        let mut own = std::collections::HashMap::<&str, Vec<Place>>::new();
        let mut is_new = vec![true; places.len()];
        for leg in &training.legs {
            let found = leg.fixes.clone().filter_map(|fix| clustering.place_of(fix));
            let new = found.filter(|&place| std::mem::take(&mut is_new[place]));
            own.entry(&leg.label.object).or_default().extend(new.map(|place| places[place]));
        }
        let one = |fixes: &Vec<u32>| {
            let object = &data.leg_of(fixes[0] as usize).label.object;
            let places = merged(own.get(&**object).map_or(&[], |own| own), 2.0 * radius_m, token)?;
            Ok(History::new(data, fixes, places, (sequence, radius_m)))
        };
        let mut fixes = data.histories();
        let all = fixes.par_iter().map(one).collect::<Result<Vec<_>>>()?;
        fixes.iter_mut().for_each(|own| own.truncate(training_fixes(own.len())));
        let training = all.iter().map(|history| history.object.clone()).zip(fixes).collect();
        let (mut usable, short): (Vec<_>, Vec<_>) = all.into_iter().partition(|history| {
            history.first_scored >= History::LEAST_TRAINING
                && history.scored().len() >= History::LEAST_SCORED
        });
        usable.sort_by_key(|history| std::cmp::Reverse(history.visits.len()));
        let left_out = |history: History| LeftOut {
            training: history.first_scored,
            scored: history.scored().len(),
            object: history.object,
        };
        Ok(Self {
            method,
            training,
            steps: (sequence, radius_m),
            usable: usable.into_iter().map(Arc::new).collect(),
            left_out: short.into_iter().map(left_out).collect(),
        })
    }

    /// The history of `object`, or else the longest.
    pub fn number_of(&self, object: Option<&str>) -> usize {
        self.usable.iter().position(|history| Some(&*history.object) == object).unwrap_or(0)
    }
}

/// One junction turns up in several speed regions, so a place takes in the smaller ones near it.
/// Merging whole chains instead would leave centres that no road passes.
fn merged(places: &[Place], within_m: f64, token: &CancelToken) -> Result<Vec<LatLon>> {
    let (mut places, mut kept) = (places.to_vec(), Vec::<(LatLon, Xyz)>::new());
    places.sort_by_key(|place| std::cmp::Reverse(place.fixes));
    for (centre, point) in places.iter().map(|place| (place.centre, place.centre.xyz())) {
        token.check()?;
        if kept.iter().all(|&(_, larger)| squared_chord_m2(point, larger) > within_m * within_m) {
            kept.push((centre, point));
        }
    }
    Ok(kept.into_iter().map(|(centre, _)| centre).collect())
}

impl History {
    pub const LEAST_TRAINING: usize = 40;
    pub const LEAST_SCORED: usize = 10;

    fn new(
        data: &Dataset,
        fixes: &[u32],
        places: Vec<LatLon>,
        (sequence, radius_m): (Sequence, f64),
    ) -> Self {
        let found = PlaceFinder::new(&places, radius_m).visits(data, fixes, sequence);
        let first_scored = found.partition_point(|&(fix, _)| fix < training_fixes(fixes.len()));
        let visits = found.into_iter().map(|(_, visit)| visit).collect();
        let [first, last] = [fixes[0], fixes[fixes.len() - 1]].map(|fix| data.times[fix as usize]);
        let group = match last.seconds_since(first).unwrap_or(0.0) / 86_400.0 {
            ..7.0 => Group::Short,
            ..=30.0 => Group::Medium,
            _ => Group::Long,
        };
        let object = data.leg_of(fixes[0] as usize).label.object.clone();
        Self { object, group, places, visits, first_scored }
    }

    /// The last eighth of the training part: it stops training, and picks among models.
    pub fn validation(&self) -> Range<usize> {
        self.first_scored - self.first_scored / 8..self.first_scored
    }

    pub fn scored(&self) -> Range<usize> {
        self.first_scored..self.visits.len()
    }

    pub fn position(&self, visit: usize) -> LatLon {
        self.places[self.visits[visit].place]
    }

    /// Metres east and north from the visit before.
    pub(super) fn step_m(&self, visit: usize) -> [f32; 2] {
        offset_m(self.position(visit.saturating_sub(1)), self.position(visit))
    }

    /// The median change of place among the first `known` visits: the scale of this object's moves.
    pub(super) fn usual_step_m(&self, known: usize) -> f32 {
        let steps = (0..known).map(|visit| self.step_m(visit));
        let mut lengths: Vec<_> =
            steps.map(|[east, north]| east.hypot(north)).filter(|&m| m > 0.0).collect();
        quantile(&mut lengths, 0.5).unwrap_or(1.0)
    }

    /// Since the visit before; 0 without times.
    pub(super) fn gap_s(&self, visit: usize) -> f32 {
        self.visits[visit]
            .time
            .seconds_since(self.visits[visit.saturating_sub(1)].time)
            .unwrap_or(0.0) as f32
    }

    /// sin(β/2) at each visit, where β is the change of azimuth from the step before: 0 is straight
    /// on, and 1 is back.
    pub fn turns(&self) -> Vec<f32> {
        let mut azimuth = None;
        let turn = |visit| {
            let [east, north] = self.step_m(visit);
            let now = (east.hypot(north) > 0.0).then(|| east.atan2(north));
            let change =
                now.zip(azimuth).map_or(0.0, |(now, before): (f32, f32)| (now - before).abs());
            azimuth = now.or(azimuth);
            (change / 2.0).sin()
        };
        (0..self.visits.len()).map(turn).collect()
    }

    /// The error of each of `guesses`, the first of which is for the visit `first`.
    pub fn errors_m<'a>(
        &'a self,
        first: usize,
        guesses: &'a [LatLon],
    ) -> impl Iterator<Item = f64> + 'a {
        (first..).zip(guesses).map(|(visit, guess)| guess.distance_m(self.position(visit)))
    }
}

pub(super) fn offset_m(from: LatLon, to: LatLon) -> [f32; 2] {
    if from == to {
        [0.0; 2]
    } else {
        Plane::at(from).project(to.xyz()).map(|metres| metres as f32)
    }
}
