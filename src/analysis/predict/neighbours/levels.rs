//! Where the edge of a region lies, so that it holds the destination as often as it claims.

use super::density::Density;
use crate::numbers::quantile;

/// Where trips repeat exactly, a region would otherwise shrink to a point.
const LEAST_SHARE: f32 = 0.1;
/// How far an edge may be drawn from the trip's own towards one height for all trips. That makes
/// regions smaller on average, at the cost of the trips that are hardest to foresee.
const MOST_POOLING: f32 = 0.5;
/// The hardest third of the trips may be held this much less often than without it.
const TOLERANCE: f64 = 0.025;

#[derive(Clone, Copy, Debug)]
pub(super) struct Level {
    /// The probability within the trip's own edge.
    share: f32,
    pooling: f32,
    shift: f32,
}

impl Level {
    /// Each trip's density is taken at its word.
    pub fn plain(share: f64) -> Self {
        Self { share: share as f32, pooling: 0.0, shift: 0.0 }
    }

    /// Each of the `trials` has the height of its true destination.
    pub fn fit(share: f64, trials: &[(Density, f32)]) -> Self {
        let mut edges =
            Vec::from_iter(trials.iter().map(|(own, truth)| (own.edge(share as f32), *truth)));
        edges.sort_by(|a, b| a.0.total_cmp(&b.0));
        let with = |pooling: f32| {
            let margin = |&(edge, truth): &(f32, f32)| truth - (1.0 - pooling) * edge;
            let shift = quantile(&mut Vec::from_iter(edges.iter().map(margin)), 1.0 - share);
            let (shift, hardest) = (shift.unwrap_or(0.0), &edges[..edges.len() / 3]);
            let held = hardest.iter().filter(|own| margin(own) >= shift).count();
            (Self { pooling, shift, ..Self::plain(share) }, held as f64 / hardest.len() as f64)
        };
        let (own, held) = with(0.0);
        let is_fair = |pooled: &(Self, f64)| pooled.1 >= held.min(share) - TOLERANCE;
        let poolings = (1..=20u8).rev().map(|step| MOST_POOLING * f32::from(step) / 20.0);
        poolings.map(with).find(is_fair).map_or(own, |(pooled, _)| pooled)
    }

    pub fn edge(self, density: &Density) -> f32 {
        let edge = (1.0 - self.pooling) * density.edge(self.share) + self.shift;
        // Below its lowest point the sample knows nothing.
        edge.min(density.edge(LEAST_SHARE)).max(density.edge(1.0))
    }
}
