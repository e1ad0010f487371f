//! How each predictor did on one unseen trip.

use super::{COMPLETIONS, SCORED};
use crate::analysis::predict::{Evidence, Predictor, Threshold};
use crate::geo::LatLon;

#[derive(Clone, Debug, PartialEq)]
pub struct TripScore {
    pub trip: usize,
    pub fold: usize,
    /// In the order of the predictors that were scored.
    pub scores: Vec<Score>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    /// At each completion.
    pub errors_m: [f32; COMPLETIONS],
    /// The trip's own cluster, if the predictor picks one, and whether it picked that.
    pub own_cluster: Option<usize>,
    pub hits: Option<[bool; COMPLETIONS]>,
    /// The shares of the scored completions at which its 50% and 90% circles held the destination,
    /// if it has circles of its own.
    pub held: Option<[f32; 2]>,
}

impl Score {
    /// `evidence` is at each completion, and `own_cluster` is among the predictor's clusters.
    /// `None` if the evidence lacks what the predictor needs.
    pub fn new(
        predictor: Predictor,
        threshold: Threshold,
        evidence: &[Evidence],
        destination: LatLon,
        own_cluster: Option<usize>,
    ) -> Option<Self> {
        let mut errors_m = [0.0; COMPLETIONS];
        for (error_m, evidence) in errors_m.iter_mut().zip(evidence) {
            *error_m =
                predictor.guess(evidence, threshold)?.destination.distance_m(destination) as f32;
        }
        let picks = |evidence: &Evidence| Some(predictor.verdict(evidence)?.cluster);
        let held = |radius_m: fn(&Evidence) -> Option<f64>| {
            let holds = |step: &usize| {
                radius_m(&evidence[*step])
                    .is_some_and(|radius_m| f64::from(errors_m[*step]) <= radius_m)
            };
            (0..SCORED).filter(holds).count() as f32 / SCORED as f32
        };
        Some(Self {
            errors_m,
            own_cluster,
            hits: own_cluster
                .map(|own| std::array::from_fn(|step| picks(&evidence[step]) == Some(own))),
            held: (predictor == Predictor::Neighbours).then(|| {
                [
                    held(|e| Some(e.neighbours?.circles.half_m)),
                    held(|e| Some(e.neighbours?.circles.most_m)),
                ]
            }),
        })
    }

    pub fn mean_error_m(&self) -> f32 {
        mean(&self.errors_m[..SCORED])
    }

    /// Over 0 to 40% of the trip, where DPTS claims its gain.
    pub fn early_error_m(&self) -> f32 {
        mean(&self.errors_m[..=8])
    }
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}
