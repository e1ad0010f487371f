//! The discrete Fréchet distance of Eiter and Mannila (1994), *Computing Discrete Fréchet Distance*.
//!
//! A coupling pairs the fixes of two trips from their starts to their ends, and never goes back. The
//! distance is the widest pair of the coupling in which that is least, so it tells directions apart.
//! Repeated fixes change nothing, and a trip of one fix is as far away as the other's farthest fix.
//! One stray fix can decide it, and so can the space between the fixes of a sparse trip.

use super::TripDistances;
use super::coupling::Coupling;
use super::lanes::Real;
use crate::analysis::routes::{Criterion, Reads};

pub const CRITERION: Criterion = Criterion {
    name: "frechet",
    title: "Directed shape",
    words: "discrete Fréchet distance",
    tip: "Splits each cluster into at most this many, by the widest gap between two trips that are followed from start to end (discrete Fréchet distance). It tells directions apart.",
    reads: Reads::Paths(TripDistances::new::<Frechet>),
    ..*Criterion::SSPD
};

struct Frechet;

/// The cost is a square, since the widest pair has the largest.
impl Coupling for Frechet {
    /// About a second on two cores. A largest gap gains little from such detail.
    const MOST_FINE_WORK: f64 = 5e10;
    const WHEN_SIMPLIFIED: &str = "A Fréchet distance may be off by twice that.";

    #[inline(always)]
    fn extend<const D: usize>(cost: f32, square_m2: f32) -> f32 {
        f32::from_bits(cost.to_bits().max(square_m2.to_bits()))
    }

    fn metres<T: Real>(cost: f32) -> f32 {
        <T as From<f32>>::from(cost).ground_m()
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::super::tests::{assert_agrees, distances};
    use super::*;
    use crate::geo::{LatLon, Plane};

    /// The recurrence, with its whole table: the oracle.
    pub fn plain_coupling_m(a: &[LatLon], b: &[LatLon], extend: fn(f64, f64) -> f64) -> f64 {
        let mut costs = vec![vec![f64::INFINITY; b.len() + 1]; a.len() + 1];
        costs[0][0] = 0.0;
        for i in 0..a.len() {
            for j in 0..b.len() {
                let before = costs[i][j].min(costs[i + 1][j]).min(costs[i][j + 1]);
                costs[i + 1][j + 1] = extend(before, a[i].distance_m(b[j]));
            }
        }
        costs[a.len()][b.len()]
    }

    /// To the centimetre: a trip to one beside it and to its way back, and the second to one fix.
    pub fn examples_m(by: &Criterion) -> [f32; 3] {
        let there = vec![[0.0, 0.0], [300.0, 40.0], [650.0, -20.0], [900.0, 400.0]];
        let back = there.iter().rev().copied().collect();
        let beside = vec![[20.0, 90.0], [500.0, 120.0], [880.0, 300.0]];
        let plane = Plane::at(LatLon::new(-33.0, 151.0));
        let trips = [there, beside, back, vec![[400.0, -250.0]]];
        let found = distances(
            by,
            &trips.map(|trip| trip.into_iter().map(|m| plane.unproject(m)).collect()),
        );
        [(0, 1), (0, 2), (1, 3)].map(|(a, b)| (found.between_m(a, b) * 100.0).round() / 100.0)
    }

    #[test]
    fn agrees_with_the_definition() {
        assert_agrees(&CRITERION, |a, b| plain_coupling_m(a, b, f64::max));
    }

    #[test]
    fn gives_the_values_of_traj_dist_rs() {
        assert_eq!(examples_m(&CRITERION), [215.41, 984.89, 730.0]);
    }
}
