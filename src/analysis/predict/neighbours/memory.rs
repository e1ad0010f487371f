//! The situations that the training trips were in, and where each of those trips ended.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::situation::{Scales, Situation, TripSituations};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::{LatLon, Plane, Xyz};
use crate::trajectory::Dataset;

/// Every trip is remembered at this many evenly spread completions, so that a long or densely
/// logged one counts no more than another.
pub(super) const MOMENTS: usize = 32;

/// What a tree learns to tell: the way still to go and the destination, each on two axes.
pub(super) const TARGETS: usize = 4;
pub(super) const BYTES_PER_MOMENT: usize = size_of::<(Situation, Outcome, [f32; TARGETS])>();
/// So many trips are remembered at a time, so that few are held twice.
const BATCH_TRIPS: usize = 4096;

/// What a prediction reads.
#[derive(Serialize, Deserialize)]
pub(super) struct Memory {
    pub scales: Scales,
    /// Those of one trip lie side by side.
    pub outcomes: Vec<Outcome>,
}

pub(super) struct TrainingSet {
    pub memory: Memory,
    /// These two have one for each outcome.
    pub situations: Vec<Situation>,
    pub targets: Vec<[f32; TARGETS]>,
    /// For each trip, its situation at each moment.
    pub moments: Vec<[u32; MOMENTS]>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Outcome {
    pub destination: Xyz,
    /// Metres east and north that were still to go.
    pub remaining: [f32; 2],
    pub heading: [f32; 2],
    /// NaN without times.
    pub remaining_s: f32,
    /// Its number in the data set, and the fix of it at which the situation was.
    pub trip: u32,
    pub fix: u32,
}

impl Outcome {
    fn target(&self, scales: &Scales) -> [f32; TARGETS] {
        let [east, north] = self.remaining.map(|metres| metres / scales.trip_m as f32);
        // To the power 3/4 of its length, so that a few far trips do not decide every split.
        let shrink = 1.0 / (east * east + north * north + 1e-4).sqrt().sqrt().sqrt();
        let [x, y] = scales.on_the_map(self.destination);
        [east * shrink, north * shrink, x, y]
    }
}

impl TrainingSet {
    pub fn new(data: &Dataset, numbers: &[usize], token: &CancelToken) -> Result<Self> {
        let trips: Vec<_> = numbers.iter().map(|&number| data.trip(number)).collect();
        let scales = Scales::of(&trips);
        let remember = |&number: &usize| {
            token.check()?;
            let trip = data.trip(number);
            let (course, destination) =
                (TripSituations::new(trip, &scales), trip.destination().xyz());
            let length_m = course.along_m[course.along_m.len() - 1];
            let fix_at = |moment: usize| {
                course
                    .along_m
                    .partition_point(|&m| m <= length_m * (moment as f64 + 0.5) / MOMENTS as f64)
                    - 1
            };
            let at_moment: [usize; MOMENTS] = std::array::from_fn(fix_at);
            let mut fixes = at_moment.to_vec();
            fixes.dedup();
            let situations: Vec<_> = fixes.iter().map(|&fix| course.situation(fix)).collect();
            let end = trip.times[trip.times.len() - 1];
            let outcome = |(situation, &fix): (&Situation, &usize)| {
                let remaining = Plane::at(LatLon::from_xyz(situation.position))
                    .project(destination)
                    .map(|m| m as f32);
                Outcome {
                    destination,
                    remaining,
                    heading: situation.heading(),
                    remaining_s: end.seconds_since(trip.times[fix]).map_or(f32::NAN, |s| s as f32),
                    trip: number as u32,
                    fix: fix as u32,
                }
            };
            let outcomes: Vec<_> = situations.iter().zip(&fixes).map(outcome).collect();
            let moments =
                at_moment.map(|fix| fixes.partition_point(|&earlier| earlier < fix) as u32);
            Ok((situations, outcomes, moments))
        };
        let most = trips.iter().map(|trip| trip.positions.len().min(MOMENTS)).sum();
        let (mut situations, mut outcomes) = (Vec::with_capacity(most), Vec::with_capacity(most));
        let mut moments = Vec::with_capacity(trips.len());
        for numbers in numbers.chunks(BATCH_TRIPS) {
            for own in numbers.par_iter().map(remember).collect::<Result<Vec<_>>>()? {
                moments.push(own.2.map(|moment| moment + situations.len() as u32));
                situations.extend(own.0);
                outcomes.extend(own.1);
            }
        }
        let targets = outcomes.par_iter().map(|outcome| outcome.target(&scales)).collect();
        Ok(Self { memory: Memory { scales, outcomes }, situations, targets, moments })
    }
}
