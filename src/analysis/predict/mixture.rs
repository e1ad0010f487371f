//! Gaussian mixtures with full covariances, sized by BIC.

use std::f64::consts::TAU;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

use super::em::Sample;
use super::features::{MOST_AXES, Point};
use crate::cancel::CancelToken;
use crate::error::Result;

/// Added to each variance, so that a straight road or a single fix is not infinitely sharp.
const BLUR_M2: f64 = 30.0 * 30.0;

/// The paper's μ and κ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MixtureLimits {
    pub fixes: usize,
    pub components: usize,
}

impl MixtureLimits {
    /// With more, a product in the EM's inner loop would overflow.
    pub const MOST_COMPONENTS: usize = 200;
}

impl Default for MixtureLimits {
    fn default() -> Self {
        Self { fixes: 10_000, components: 20 }
    }
}

/// One weighted Gaussian.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Component {
    pub mean: Point,
    /// The inverse of the covariance's Cholesky factor: it turns offsets into standard deviations.
    pub whitening: [Point; MOST_AXES],
    /// The log of the weighted density at the mean.
    pub log_peak: f64,
}

impl Component {
    /// Reads the lower triangle of `covariance`, over the first `axes`.
    pub fn new(weight: f64, mean: Point, covariance: [Point; MOST_AXES], axes: usize) -> Self {
        let (mut factor, mut whitening) =
            ([[0.0; MOST_AXES]; MOST_AXES], [[0.0; MOST_AXES]; MOST_AXES]);
        let mut log_peak = weight.ln() - axes as f64 / 2.0 * TAU.ln();
        for i in 0..axes {
            for j in 0..=i {
                let rest =
                    covariance[i][j] - (0..j).map(|k| factor[i][k] * factor[j][k]).sum::<f64>();
                factor[i][j] =
                    if i == j { (rest.max(0.0) + BLUR_M2).sqrt() } else { rest / factor[j][j] };
            }
            whitening[i] = std::array::from_fn(|j| {
                let known: f64 = (j..i).map(|k| factor[i][k] * whitening[k][j]).sum();
                (f64::from(i == j) - known) / factor[i][i]
            });
            log_peak -= factor[i][i].ln();
        }
        Self { mean, whitening, log_peak }
    }

    /// The position that lies these standard deviations from the mean, whatever the time features.
    pub fn off_the_mean(&self, deviations: [f64; 2]) -> [f64; 2] {
        let east = deviations[0] / self.whitening[0][0];
        let north = (deviations[1] - self.whitening[1][0] * east) / self.whitening[1][1];
        [self.mean[0] + east, self.mean[1] + north]
    }

    fn log_density(&self, point: &Point) -> f64 {
        let offset: Point = std::array::from_fn(|axis| point[axis] - self.mean[axis]);
        let deviations = |row: usize| {
            (0..=row).map(|axis| self.whitening[row][axis] * offset[axis]).sum::<f64>()
        };
        self.log_peak - (0..MOST_AXES).map(|row| deviations(row).powi(2)).sum::<f64>() / 2.0
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Mixture {
    pub components: Vec<Component>,
}

impl Mixture {
    /// Fits 1 to `most` components to at least one point, and keeps the fit with the lowest BIC.
    pub fn fit(
        points: &[Point],
        axes: usize,
        most: usize,
        seed: u64,
        token: &CancelToken,
    ) -> Result<Self> {
        match axes {
            2 => Self::fit_in::<2>(points, most, seed, token),
            3 => Self::fit_in::<3>(points, most, seed, token),
            _ => Self::fit_in::<4>(points, most, seed, token),
        }
    }

    fn fit_in<const D: usize>(
        points: &[Point],
        most: usize,
        seed: u64,
        token: &CancelToken,
    ) -> Result<Self> {
        let sample = Sample::<D>::new(points);
        let seeds = sample.spread_seeds(most.max(1), &mut Pcg64Mcg::seed_from_u64(seed));
        let mut best = (f64::INFINITY, Vec::new());
        for size in 1..=seeds.len() {
            let (components, log_likelihood) = sample.fit(&seeds[..size], token)?;
            let parameters = components.len() * (1 + D + D * (D + 1) / 2) - 1;
            let bic = parameters as f64 * (points.len() as f64).ln() - 2.0 * log_likelihood;
            if size == 1 || bic < best.0 {
                best = (bic, components);
            }
        }
        Ok(Self { components: best.1 })
    }

    pub fn log_density(&self, point: &Point) -> f64 {
        let (mut highest, mut sum) = (f64::NEG_INFINITY, 0.0);
        for log_density in self.components.iter().map(|component| component.log_density(point)) {
            if log_density > highest {
                (sum, highest) = (sum * (highest - log_density).exp() + 1.0, log_density);
            } else if log_density > highest - 30.0 {
                sum += (log_density - highest).exp();
            }
        }
        highest + sum.ln()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    fn fit(points: &[Point], axes: usize) -> Mixture {
        Mixture::fit(points, axes, 20, 0, &CancelToken::default()).unwrap()
    }

    #[test]
    fn a_component_has_the_density_of_its_covariance() {
        // With the blur the covariance is [[2500, 1200], [1200, 2500]], of determinant 4,810,000.
        let covariance = [[1600.0, 0.0, 0.0, 0.0], [1200.0, 1600.0, 0.0, 0.0], [0.0; 4], [0.0; 4]];
        let found =
            Component::new(0.5, [0.0; 4], covariance, 2).log_density(&[50.0, -20.0, 0.0, 0.0]);
        let squared_deviations =
            (2500.0 * 2500.0 + 2.0 * 1200.0 * 1000.0 + 2500.0 * 400.0) / 4_810_000.0;
        assert!(
            (found - ((0.5 / TAU / 4_810_000f64.sqrt()).ln() - squared_deviations / 2.0)).abs()
                < 1e-9
        );
    }

    #[test]
    fn bic_finds_three_blobs_and_their_weights() {
        let mut random = Pcg64Mcg::seed_from_u64(3);
        let mut normal = || (0..12).map(|_| random.random::<f64>() - 0.5).sum::<f64>() * 200.0;
        let blobs = [([0.0, 0.0], 1500), ([5000.0, 0.0], 1000), ([0.0, 9000.0], 500)];
        let centres = blobs.iter().flat_map(|&(centre, points)| vec![centre; points]);
        let points: Vec<_> = centres.map(|[x, y]| [x + normal(), y + normal(), 0.0, 0.0]).collect();
        let mixture = fit(&points, 2);
        assert_eq!(mixture.components.len(), 3);
        for ([x, y], points) in blobs {
            let wanted = (points as f64 / 3000.0 / TAU / (200.0 * 200.0 + BLUR_M2)).ln();
            assert!((mixture.log_density(&[x, y, 0.0, 0.0]) - wanted).abs() < 0.1);
        }
    }

    #[test]
    fn one_fix_or_one_spot_is_a_blur_of_30_m() {
        for points in [vec![[7.0, 7.0, 100.0, 0.0]], vec![[7.0, 7.0, 100.0, 0.0]; 40]] {
            let peak = fit(&points, 3).log_density(&points[0]);
            assert!((peak + 1.5 * (TAU * BLUR_M2).ln()).abs() < 1e-6);
        }
    }
}
