//! Matching an unfinished trip to clusters of past trips by the likelihood of its fixes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{ClusterModel, Features};
use crate::analysis::routes::RouteTree;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::LatLon;
use crate::trajectory::Trip;

/// A model and a destination for each cluster.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Classifier {
    pub features: Features,
    pub models: Vec<Arc<ClusterModel>>,
    pub destinations: Vec<LatLon>,
}

/// A classifier, with the routes whose clusters it tells apart.
#[derive(Clone, Debug)]
pub struct RouteClassifier {
    pub routes: Arc<RouteTree>,
    pub classifier: Arc<Classifier>,
}

/// What a classifier makes of the fixes so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// The cluster with the highest sum of log-likelihoods, and its destination.
    pub cluster: usize,
    pub destination: LatLon,
    /// The mean, over the fixes, of that cluster's softmax share of the fix.
    pub confidence: f64,
    /// The mean of all destinations, weighted by the softmax of the sums.
    pub mean_destination: LatLon,
    /// The same, with each cluster first weighted by its trips at this time of the week.
    pub weighted_destination: LatLon,
}

impl Classifier {
    /// The verdict after each of the `fixes`, which never fall, from that fix and earlier ones alone.
    ///
    /// `None` if the models go by hour or weekday and the trip has no time.
    pub fn follow(
        &self,
        trip: &Trip,
        fixes: &[usize],
        token: &CancelToken,
    ) -> Result<Option<Vec<Verdict>>> {
        let clock = trip.clock();
        if clock.is_none() && self.features != Features::default() {
            return Ok(None);
        }
        let clusters = &self.destinations;
        let destinations: Vec<_> = clusters.iter().map(|end| end.xyz()).collect();
        let mean = |scores: &[f64]| {
            LatLon::weighted_mean(destinations.iter().copied().zip(softmax(scores)))
        };
        let log_weights: Vec<_> = self.models.iter().map(|model| model.log_weight(clock)).collect();
        let (mut scores, mut shares) = (vec![0.0; clusters.len()], vec![0.0; clusters.len()]);
        let (mut verdicts, mut seen) = (Vec::with_capacity(fixes.len()), 0);
        for &fix in fixes {
            if let Some(&same) = verdicts.last().filter(|_| fix < seen) {
                verdicts.push(same);
                continue;
            }
            for position in trip.positions[seen..=fix].iter().map(|position| position.xyz()) {
                token.check()?;
                let logs: Vec<_> =
                    self.models.iter().map(|model| model.log_density(position, clock)).collect();
                scores.iter_mut().zip(&logs).for_each(|(score, log)| *score += log);
                shares.iter_mut().zip(softmax(&logs)).for_each(|(sum, share)| *sum += share);
            }
            seen = fix + 1;
            let cluster = (0..scores.len())
                .rev()
                .max_by(|&a, &b| f64::total_cmp(&scores[a], &scores[b]))
                .unwrap_or(0);
            verdicts.push(Verdict {
                cluster,
                destination: clusters[cluster],
                confidence: shares[cluster] / seen as f64,
                mean_destination: mean(&scores),
                weighted_destination: mean(
                    &scores.iter().zip(&log_weights).map(|(a, b)| a + b).collect::<Vec<_>>(),
                ),
            });
        }
        Ok(Some(verdicts))
    }

    /// All clusters after `fix`, from the one that fits best, each with its share of the likelihood.
    pub fn ranking(&self, trip: &Trip, fix: usize) -> Vec<(usize, f64)> {
        let clock = trip.clock();
        let points: Vec<_> = trip.positions[..=fix].iter().map(|position| position.xyz()).collect();
        let score = |model: &Arc<ClusterModel>| {
            points.iter().map(|&point| model.log_density(point, clock)).sum()
        };
        let scores: Vec<f64> = self.models.iter().map(score).collect();
        let mut ranking = Vec::from_iter(softmax(&scores).into_iter().enumerate());
        ranking.sort_by(|a, b| scores[b.0].total_cmp(&scores[a.0]));
        ranking
    }

    pub(super) fn is_sound(&self) -> bool {
        !self.models.is_empty() && self.models.len() == self.destinations.len()
    }
}

fn softmax(logs: &[f64]) -> Vec<f64> {
    let highest = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let mut shares: Vec<_> = logs
        .iter()
        .map(|log| if log - highest > -40.0 { (log - highest).exp() } else { 0.0 })
        .collect();
    let sum: f64 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= sum);
    shares
}
