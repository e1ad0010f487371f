//! Gaussian mixtures with full covariances, sized by BIC.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use super::em::Sample;
use super::features::{MOST_AXES, Point};
use crate::cancel::CancelToken;
use crate::error::Result;

/// Added to each variance, so that a straight road or a single fix is not infinitely sharp.
const BLUR_M2: f64 = 30.0 * 30.0;

/// Larger mixtures are not tried once this many in a row have not lowered the BIC.
const PATIENCE: usize = 6;

/// The paper's μ and κ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MixtureLimits {
    pub fixes: usize,
    pub components: usize,
}

impl MixtureLimits {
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
    #[inline(always)]
    pub fn new(weight: f64, mean: Point, covariance: [Point; MOST_AXES], axes: usize) -> Self {
        let mut factor = [[0.0; MOST_AXES]; MOST_AXES];

        for i in 0..axes {
            for j in 0..=i {
                let rest =
                    covariance[i][j] - (0..j).map(|k| factor[i][k] * factor[j][k]).sum::<f64>();
                factor[i][j] =
                    if i == j { (rest.max(0.0) + BLUR_M2).sqrt() } else { rest / factor[j][j] };
            }
        }
        let log_peak = (weight / volume(&factor, axes)).ln();
        Self { mean, whitening: lower_inverse(&factor, axes), log_peak }
    }

    fn weight_and_covariance(&self, axes: usize) -> (f64, [Point; MOST_AXES]) {
        let factor = lower_inverse(&self.whitening, axes);
        (self.log_peak.exp() * volume(&factor, axes), squared(&factor))
    }

    /// Two halves that together have its mean and its covariance.
    fn halves(&self, axes: usize) -> [Self; 2] {
        /// The halves of an even strip lie this many of its deviations from its middle.
        const APART: f64 = 0.866;
        let (weight, mut covariance) = self.weight_and_covariance(axes);
        let step = longest_axis(&covariance).map(|metres| APART * metres);
        for (i, row) in covariance.iter_mut().enumerate() {
            row.iter_mut().zip(step).for_each(|(cell, other)| *cell -= step[i] * other);
            row[i] -= BLUR_M2;
        }
        let mean = |side: f64| std::array::from_fn(|axis| self.mean[axis] + side * step[axis]);
        [-1.0, 1.0].map(|side| Self::new(weight / 2.0, mean(side), covariance, axes))
    }

    /// The position that lies these standard deviations from the mean, whatever the time features.
    pub fn off_the_mean(&self, deviations: [f64; 2]) -> [f64; 2] {
        let east = deviations[0] / self.whitening[0][0];
        let north = (deviations[1] - self.whitening[1][0] * east) / self.whitening[1][1];
        [self.mean[0] + east, self.mean[1] + north]
    }

    /// The plain formula: the oracle.
    #[cfg(test)]
    pub fn log_density(&self, point: &Point) -> f64 {
        let offset: Point = std::array::from_fn(|axis| point[axis] - self.mean[axis]);
        let deviations = |row: usize| {
            (0..=row).map(|axis| self.whitening[row][axis] * offset[axis]).sum::<f64>()
        };
        self.log_peak - (0..MOST_AXES).map(|row| deviations(row).powi(2)).sum::<f64>() / 2.0
    }
}

fn dot(a: &Point, b: &Point) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// What a Gaussian with this Cholesky factor has to be divided by.
#[inline(always)]
fn volume(factor: &[Point; MOST_AXES], axes: usize) -> f64 {
    (0..axes).map(|axis| factor[axis][axis] * TAU.sqrt()).product()
}

/// A matrix times its transpose.
fn squared(rows: &[Point; MOST_AXES]) -> [Point; MOST_AXES] {
    rows.map(|row| rows.map(|other| dot(&row, &other)))
}

/// Of a lower triangle over the first `axes`.
#[inline(always)]
fn lower_inverse(lower: &[Point; MOST_AXES], axes: usize) -> [Point; MOST_AXES] {
    let mut inverse = [[0.0; MOST_AXES]; MOST_AXES];
    for i in 0..axes {
        let (scale, mut row) = (lower[i][i].recip(), [0.0; MOST_AXES]);
        row[i] = scale;
        for (earlier, factor) in inverse.iter().zip(lower[i]).take(i) {
            row.iter_mut().zip(earlier).for_each(|(cell, known)| *cell -= factor * scale * known);
        }
        inverse[i] = row;
    }
    inverse
}

/// The standard deviation along it, as a vector.
fn longest_axis(covariance: &[Point; MOST_AXES]) -> Point {
    // Multiplying again and again turns nearly any vector towards it.
    let (mut along, mut variance) = ([1.0, 0.9, 0.8, 0.7], 1.0);
    for _ in 0..12 {
        let longer = covariance.map(|row| dot(&row, &along));
        variance = dot(&longer, &longer).sqrt();
        along = longer.map(|part| part / variance);
    }
    along.map(|part| part * variance.sqrt())
}

/// The one that is split has the greatest product of weight and length.
fn with_widest_split(components: &[Component], axes: usize) -> Vec<Component> {
    let spread = |component: &Component| {
        let (weight, covariance) = component.weight_and_covariance(axes);
        (weight * (0..axes).map(|axis| covariance[axis][axis]).sum::<f64>().sqrt()).to_bits()
    };
    let mut all = components.to_vec();
    if let Some(widest) = (0..all.len()).max_by_key(|&number| spread(&all[number])) {
        let halves = all.swap_remove(widest).halves(axes);
        all.extend(halves);
    }
    all
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Mixture {
    pub components: Vec<Component>,
}

impl Mixture {
    /// Fits 1 to `most` components to at least one point, and keeps the fit with the lowest BIC.
    /// Each size starts from the fit before it, with one component split in two.
    pub fn fit(points: &[Point], axes: usize, most: usize, token: &CancelToken) -> Result<Self> {
        match axes {
            2 => Self::fit_in::<2>(points, most, token),
            3 => Self::fit_in::<3>(points, most, token),
            _ => Self::fit_in::<4>(points, most, token),
        }
    }

    fn fit_in<const D: usize>(points: &[Point], most: usize, token: &CancelToken) -> Result<Self> {
        let sample = Sample::<D>::new(points);
        let (mut start, mut best) = (sample.whole(), (f64::INFINITY, Vec::new(), 0));
        for size in 1..=most.clamp(1, points.len()) {
            let (components, log_likelihood) = sample.fit(start, token)?;
            start = with_widest_split(&components, D);
            let parameters = components.len() * (1 + D + D * (D + 1) / 2) - 1;
            let bic = parameters as f64 * (points.len() as f64).ln() - 2.0 * log_likelihood;
            if size == 1 || bic < best.0 {
                best = (bic, components, size);
            } else if size == best.2 + PATIENCE {
                break;
            }
        }

        Ok(Self { components: best.1 })
    }

    /// At each of one or more `points`.
    pub fn log_densities(&self, points: &[Point], axes: usize) -> Vec<f32> {
        match axes {
            2 => Sample::<2>::new(points).log_densities(&self.components),
            3 => Sample::<3>::new(points).log_densities(&self.components),
            _ => Sample::<4>::new(points).log_densities(&self.components),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    fn fit(points: &[Point], axes: usize) -> Mixture {
        Mixture::fit(points, axes, 20, &CancelToken::default()).unwrap()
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
            assert!(
                (f64::from(mixture.log_densities(&[[x, y, 0.0, 0.0]], 2)[0]) - wanted).abs() < 0.1
            );
        }
    }

    #[test]
    fn one_fix_or_one_spot_is_a_blur_of_30_m() {
        for points in [vec![[7.0, 7.0, 100.0, 0.0]], vec![[7.0, 7.0, 100.0, 0.0]; 40]] {
            let peak = f64::from(fit(&points, 3).log_densities(&points, 3)[0]);
            assert!((peak + 1.5 * (TAU * BLUR_M2).ln()).abs() < 1e-5);
        }
    }
}
