//! Distances to the k-th nearest fix, and the first values that come from them.

use std::num::NonZero;

use kiddo::{ImmutableKdTree, SquaredEuclidean};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::{Region, Subset};
use crate::analysis::seeded_sample;
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::geo::arc_m;
use crate::numbers::{quantile, significant};

/// The fixes whose distance is measured. Their neighbours are sought among all fixes.
const MOST_PROBES: usize = 10_000;
/// One tree of all fixes would take seconds that cannot be cancelled, and as much memory as the data.
const TREE_POINTS: usize = if cfg!(test) { 100 } else { 100_000 };

/// The sorted distances from fixes to their k-th nearest, themselves included.
///
/// A fix is a core fix exactly when this is at most Eps. Empty where there are fewer than k fixes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KDistances(pub Vec<f64>);

impl KDistances {
    pub fn new(subset: Subset, k: usize, seed: u64, token: &CancelToken) -> Result<Self> {
        let Some(k) = NonZero::new(k).filter(|k| k.get() <= subset.len()) else {
            return Ok(Self::default());
        };
        let plane = subset.plane();
        let point = |member: usize| plane.rotate(subset.get(member).xyz());
        // Each has the squared distances to its k nearest so far, in order.
        let probes: Vec<_> = seeded_sample(subset.len(), MOST_PROBES, seed)
            .into_iter()
            .map(|member| (point(member), Mutex::new(Vec::<f64>::new())))
            .collect();
        let trees = subset.len().div_ceil(TREE_POINTS);
        (0..trees).into_par_iter().with_max_len(1).try_for_each(|first| {
            token.check()?;
            let points: Vec<_> = (first..subset.len()).step_by(trees).map(point).collect();
            // No probe needs more than k copies of a point, and no tree can part them.
            let runs = points.chunk_by(|a, b| a == b);
            let points: Vec<_> = runs.flat_map(|same| same.iter().take(k.get())).copied().collect();
            let tree = ImmutableKdTree::new_from_slice(&points)
                .map_err(|error| Error::Bug(error.to_string()))?;
            for (probe, nearest_m2) in &probes {
                token.check()?;
                let limit_m2 = nearest_m2.lock().get(k.get() - 1).copied().unwrap_or(f64::MAX);
                if limit_m2 > 0.0 {
                    let query = tree.query(probe).nearest_n::<SquaredEuclidean<f64>>(k);
                    let found = query.within(limit_m2).execute();
                    let mut nearest_m2 = nearest_m2.lock();
                    nearest_m2.extend(found.iter().map(|near| near.distance));
                    nearest_m2.sort_by(f64::total_cmp);
                    nearest_m2.truncate(k.get());
                }
            }
            Ok(())
        })?;
        let farthest_m2 =
            probes.into_iter().filter_map(|(_, nearest_m2)| nearest_m2.into_inner().pop());
        let mut distances_m: Vec<_> = farthest_m2.map(|square| arc_m(square.sqrt())).collect();
        distances_m.sort_unstable_by(f64::total_cmp);
        Ok(Self(distances_m))
    }

    pub fn median_m(&self) -> Option<f64> {
        self.0.get(self.0.len() / 2).copied()
    }
}

/// Values that give a good first picture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FirstValues {
    pub eps_m: f64,
    pub epsilon_m2ps: f64,
    pub omega_mps: f64,
    pub min_pts: usize,
    pub min_cluster_size: usize,
}

impl FirstValues {
    pub const MIN_PTS: usize = 20;

    /// For traffic: from the k-distances at [`Self::MIN_PTS`] of all fixes and of the slowest region.
    pub fn new(
        all: &KDistances,
        slowest: &KDistances,
        region: &Region,
        omega_mps: f64,
        fixes: usize,
    ) -> Self {
        // A receiver that repeats its position while parked makes the median 0, or one step
        // of its rounding.
        let radius_m = |median_m: Option<f64>| median_m.unwrap_or(20.0).max(2.0);
        let eps_m = significant(radius_m(all.median_m()), 2);
        let slowest_m = radius_m(slowest.median_m().or(all.median_m()));
        let epsilon_m2ps = significant(slowest_m * region.divisor_mps(), 2);
        let min_cluster_size = Self::min_cluster_size(Self::MIN_PTS, fixes);
        Self { eps_m, epsilon_m2ps, omega_mps, min_pts: Self::MIN_PTS, min_cluster_size }
    }

    /// Larger clusters run along roads, so it grows only slowly, to keep their number readable.
    pub(super) fn min_cluster_size(min_pts: usize, fixes: usize) -> usize {
        min_pts.max(significant((fixes as f64).sqrt() / 10.0, 2) as usize)
    }
}

/// 3 m/s for road traffic. Slower things get a third of the speed that 95% of their fixes keep under.
pub fn first_omega_mps(speeds_mps: &[f32]) -> f64 {
    let mut speeds: Vec<_> = speeds_mps
        .iter()
        .step_by(speeds_mps.len() / 100_000 + 1)
        .map(|&mps| f64::from(mps))
        .collect();
    match quantile(&mut speeds, 0.95) {
        Some(fast_mps) if fast_mps > 0.0 => significant((fast_mps / 3.0).min(3.0), 1),
        _ => 3.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::{LatLon, Plane};

    #[test]
    fn several_trees_find_what_sorting_all_distances_does() {
        let plane = Plane::at(LatLon::new(40.0, 116.0));
        let position = |i: u32| plane.unproject([f64::from(i * i % 97), f64::from(i % 13)]);
        let positions: Vec<_> = (0..350).map(position).collect();
        let of = |from: &LatLon| {
            let mut all: Vec<_> = positions.iter().map(|&to| from.distance_m(to)).collect();
            all.sort_by(f64::total_cmp);
            all[6]
        };
        let mut wanted: Vec<_> = positions.iter().map(of).collect();
        wanted.sort_by(f64::total_cmp);
        let found =
            KDistances::new(Subset::all(&positions), 7, 0, &CancelToken::default()).unwrap().0;
        assert_eq!(found.len(), wanted.len());
        assert!(found.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() < 1e-6));
    }
}
