//! How far a trip has come: the share of its path's length.

use crate::trajectory::Trip;

/// 0, 5, …, 100%.
pub const COMPLETIONS: usize = 21;
/// A mean error is over all but 100%, where the last fix gives the answer away.
pub const SCORED: usize = 20;

pub fn percent_of(completion: usize) -> usize {
    5 * completion
}

/// From 0 to 1 at each fix. A trip that never moves stays at 0.
pub fn completions(trip: &Trip) -> Vec<f64> {
    let along_m: Vec<_> = trip.along_m().collect();
    let length_m = along_m[along_m.len() - 1];
    along_m.iter().map(|m| if length_m > 0.0 { m / length_m } else { 0.0 }).collect()
}

/// The last fix at or before a completion.
pub fn fix_at(completions: &[f64], completion: f64) -> usize {
    completions.partition_point(|&done| done <= completion).saturating_sub(1)
}

/// After which fixes of a trip the predictors are asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moments {
    EveryFix,
    /// One for each of the [`COMPLETIONS`].
    Completions,
}

impl Moments {
    /// Never falling; a fix may repeat.
    pub fn fixes(self, trip: &Trip) -> Vec<usize> {
        match self {
            Self::EveryFix => (0..trip.positions.len()).collect(),

            Self::Completions => {
                let completions = completions(trip);
                (0..COMPLETIONS)
                    .map(|step| fix_at(&completions, percent_of(step) as f64 / 100.0))
                    .collect()
            }
        }
    }
}
