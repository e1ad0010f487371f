//! Dynamic time warping (DTW), as in Berndt and Clifford (1994), *Using Dynamic Time Warping to Find
//! Patterns in Time Series*, with no window.
//!
//! It is the least sum of the distances between paired fixes, over the couplings of
//! [Fréchet's distance](super::frechet). It tells directions apart, and a stray fix counts only once.
//! Being a sum, it grows with the number of fixes, also repeated ones, and it is no metric. A trip of
//! one fix is paired with every fix of the other.

use std::f32::consts::FRAC_PI_2;

use super::TripDistances;
use super::coupling::Coupling;
use super::lanes::Real;
use crate::analysis::routes::{Criterion, Reads};
use crate::geo::EARTH_RADIUS_M;

pub const CRITERION: Criterion = Criterion {
    name: "dtw",
    title: "Time warping",
    words: "dynamic time warping distance",
    tip: "Splits each cluster into at most this many, by the sum of the gaps between two trips' fixes, paired in order (dynamic time warping). It tells directions apart, and grows with the number of fixes.",
    reads: Reads::Paths(TripDistances::new::<Dtw>),
    ..*Criterion::SSPD
};

struct Dtw;

impl Coupling for Dtw {
    const WHEN_SIMPLIFIED: &str = "Dynamic time warping summed over the fixes that stayed.";

    #[inline(always)]
    fn extend<const D: usize>(cost: f32, square_m2: f32) -> f32 {
        cost + if D == 2 { square_m2.sqrt() } else { arc_m(square_m2.sqrt()) }
    }

    fn metres<T: Real>(cost: f32) -> f32 {
        cost
    }
}

/// [`crate::geo::arc_m`] to five digits, without the library call that would keep it out of vectors.
#[inline(always)]
fn arc_m(chord_m: f32) -> f32 {
    const DIAMETER_M: f32 = 2.0 * EARTH_RADIUS_M as f32;
    let sine = chord_m * DIAMETER_M.recip();
    // The arcsine's series is short up to a half, and asin(s) = π/2 − 2 asin(√((1 − s) / 2)).
    let small = if sine > 0.5 { (0.5 - 0.5 * sine).abs().sqrt() } else { sine };
    let mut series = 1.0;
    for n in [15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = 1.0 + series * (small * small * (n * n / ((n + 1.0) * (n + 2.0))));
    }
    let angle = small * series;
    DIAMETER_M * if sine > 0.5 { FRAC_PI_2 - angle - angle } else { angle }
}

#[cfg(test)]
mod tests {
    use super::super::frechet::tests::{examples_m, plain_coupling_m};
    use super::super::tests::assert_agrees;
    use super::*;

    #[test]
    fn agrees_with_the_definition() {
        assert_agrees(&CRITERION, |a, b| plain_coupling_m(a, b, |sum_m, pair_m| sum_m + pair_m));
    }

    #[test]
    fn gives_the_values_of_traj_dist_rs() {
        assert_eq!(examples_m(&CRITERION), [614.77, 2679.98, 1623.18]);
    }

    #[test]
    fn arcs_are_right_up_to_the_antipode() {
        for chord_m in (1..=1000).map(|n| f64::from(n).powi(3) * 2e-9 * 0.9999 * EARTH_RADIUS_M) {
            assert!(
                (f64::from(arc_m(chord_m as f32)) / crate::geo::arc_m(chord_m) - 1.0).abs() < 1e-5,
                "{chord_m}"
            );
        }
    }
}
