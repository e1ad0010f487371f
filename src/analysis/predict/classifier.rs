//! Matching an unfinished trip to clusters of past trips by the likelihood of its fixes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{ClusterModel, Features};
use crate::analysis::lanes::{self, LANES};
use crate::analysis::routes::RouteTree;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::LatLon;
use crate::trajectory::{Clock, Trip};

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
        let mut fits = self.fits(&trip.positions[..fixes.last().map_or(0, |last| last + 1)], clock);
        for &fix in fixes {
            if let Some(&same) = verdicts.last().filter(|_| fix < seen) {
                verdicts.push(same);
                continue;
            }
            for logs in fits.by_ref().take(fix + 1 - seen) {
                token.check()?;
                scores.iter_mut().zip(&logs).for_each(|(score, &log)| *score += f64::from(log));
                let own = lanes::softmax(logs.into_iter());
                shares.iter_mut().zip(own).for_each(|(sum, share)| *sum += f64::from(share));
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
        let mut scores = vec![0.0; self.models.len()];
        for logs in self.fits(&trip.positions[..=fix], trip.clock()) {
            scores.iter_mut().zip(logs).for_each(|(score, log)| *score += f64::from(log));
        }
        let mut ranking = Vec::from_iter(softmax(&scores).enumerate());
        ranking.sort_by(|a, b| scores[b.0].total_cmp(&scores[a.0]));
        ranking
    }

    /// For each of the `positions`, its log-likelihood in each cluster.
    fn fits(&self, positions: &[LatLon], clock: Option<Clock>) -> impl Iterator<Item = Vec<f32>> {
        positions.chunks(4 * LANES).flat_map(move |positions| {
            let points = Vec::from_iter(positions.iter().map(|position| position.xyz()));
            let of_model = |model: &Arc<ClusterModel>| model.log_densities(&points, clock);
            let logs = Vec::from_iter(self.models.iter().map(of_model));
            (0..points.len()).map(move |point| logs.iter().map(|logs| logs[point]).collect())
        })
    }

    pub(super) fn is_sound(&self) -> bool {
        !self.models.is_empty() && self.models.len() == self.destinations.len()
    }
}

/// Sums over many fixes are large, but their differences are not.
fn softmax(logs: &[f64]) -> impl Iterator<Item = f64> + use<> {
    let highest =
        logs.iter().fold(f64::NEG_INFINITY, |most, &log| if log > most { log } else { most });
    lanes::softmax(logs.iter().map(|log| (log - highest) as f32)).into_iter().map(f64::from)
}
