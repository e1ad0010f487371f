//! What a step would give at each of many values, read from the trees that it cuts.

use std::cell::OnceCell;

use super::splitting::split;
use super::{Cluster, Dissimilarity, Step, Trees};
use crate::cancel::CancelToken;
use crate::error::Result;

/// K is a natural number of clusters if the K-th gains this many times more than the next would.
const CLEAR_GAIN: f64 = 2.0;

/// The clusters after a step at one value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cut {
    pub clusters: usize,
    /// The share of the trips that lie in small clusters.
    pub small_share: f64,
    /// For a step by paths, the root mean square distance of a trip from its cluster's centre.
    pub spread_m: f64,
    /// For a step by paths, whether the tree has a clear gap here.
    pub is_natural: bool,
    /// Whether it is estimated from a sample of the trips.
    pub is_sampled: bool,
}

/// `step` splits each of the `parents`, at each of the `values`.
pub fn cuts(
    parents: &[&[usize]],
    (step, by): (&Step, &Dissimilarity),
    values: &[f64],
    trees: &Trees,
    seed: u64,
    token: &CancelToken,
) -> Result<Vec<Cut>> {
    let all_trips = parents.iter().map(|trips| trips.len()).sum::<usize>() as f64;
    let mut cuts = vec![Cut::default(); values.len()];
    // The mean squares with one cluster fewer, with as many as the value, and with one more.
    let mut squares_m2 = vec![[0.0; 3]; values.len()];
    for trips in parents {
        let (sample, known) = (by.sample(trips, seed), OnceCell::new());
        let trips_for_each = trips.len() as f64 / sample.len() as f64;
        let tree = |sample: &[usize]| known.get_or_init(|| trees(step, by, sample)).clone();
        for ((cut, squares_m2), &value) in cuts.iter_mut().zip(&mut squares_m2).zip(values) {
            token.check()?;
            let (groups, _) = split(&sample, (by, value), tree, seed, token)?;
            let sizes = groups.iter().map(|(trips, _)| trips.len() as f64 * trips_for_each);
            let small = sizes.filter(|&trips| trips < Cluster::FEW_TRIPS as f64);
            cut.small_share += small.sum::<f64>() / all_trips;
            cut.clusters += groups.len();
            cut.is_sampled |= sample.len() < trips.len();
            if step.criterion.compares_paths() {
                let tree = tree(&sample)?;
                for (sum, clusters) in squares_m2.iter_mut().zip(value as usize - 1..) {
                    *sum += tree.squares_within(clusters) * trips_for_each / all_trips;
                }
            }
        }
    }
    for (cut, [fewer, own, more]) in cuts.iter_mut().zip(squares_m2) {
        (cut.spread_m, cut.is_natural) = (own.sqrt(), fewer - own > CLEAR_GAIN * (own - more));
    }
    Ok(cuts)
}
