//! The situations that the training trips were in, and where each of those trips ended.

use rayon::prelude::*;

use super::situation::{Scales, Situation, TripSituations};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::{LatLon, Plane, Xyz};
use crate::trajectory::Dataset;

/// Every trip is remembered at this many evenly spread completions, so that a long or densely
/// logged one counts no more than another.
pub(super) const MOMENTS: usize = 32;

pub(super) struct TrainingSet {
    pub scales: Scales,
    pub situations: Vec<Situation>,
    /// Apart from the situations, since a prediction reads thousands of these and nothing else.
    pub outcomes: Vec<Outcome>,
    /// For each trip, its situation at each moment.
    pub moments: Vec<[u32; MOMENTS]>,
}

#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub destination: Xyz,
    /// Metres east and north that were still to go.
    pub remaining: [f32; 2],
    pub heading: [f32; 2],
    /// Its number in the data set.
    pub trip: u32,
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
            let outcome = |situation: &Situation| {
                let remaining = Plane::at(LatLon::from_xyz(situation.position))
                    .project(destination)
                    .map(|m| m as f32);
                Outcome {
                    destination,
                    remaining,
                    heading: situation.heading(),
                    trip: number as u32,
                }
            };
            let outcomes: Vec<_> = situations.iter().map(outcome).collect();
            let moments =
                at_moment.map(|fix| fixes.partition_point(|&earlier| earlier < fix) as u32);
            Ok((situations, outcomes, moments))
        };
        let remembered = numbers.par_iter().map(remember).collect::<Result<Vec<_>>>()?;

        let mut memory =
            Self { scales, situations: Vec::new(), outcomes: Vec::new(), moments: Vec::new() };
        for (situations, outcomes, moments) in remembered {
            memory.moments.push(moments.map(|own| own + memory.situations.len() as u32));
            memory.situations.extend(situations);
            memory.outcomes.extend(outcomes);
        }
        Ok(memory)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.situations[..])
            + size_of_val(&self.outcomes[..])
            + size_of_val(&self.moments[..])
    }
}
