//! Improving a mixture by expectation-maximisation.
//!
//! Points lie in packs of `f32` lanes, and sums are taken about each component's own mean, where
//! `f32` is precise enough.

use super::features::{MOST_AXES, Point};
use super::mixture::Component;
use crate::analysis::lanes::{self, LANES, Lanes, exp_of_negative, zip};
use crate::cancel::CancelToken;
use crate::error::Result;

const MOST_ROUNDS: usize = 100;
/// EM stops when a round adds less to the mean log-likelihood, as in scikit-learn.
const TOLERANCE: f64 = 1e-3;

#[repr(C, align(64))]
struct Pack<const D: usize> {
    axes: [Lanes; D],
    /// 1, or 0 for padding.
    present: Lanes,
}

pub(super) struct Sample<const D: usize> {
    packs: Vec<Pack<D>>,
    count: usize,
    first: Point,
}

/// A component as the inner loop reads it.
struct Kernel<const D: usize> {
    mean: [f32; D],
    whitening: [[f32; D]; D],
    log_peak: f32,
}

/// A component's share of the points, and their first and second moments about its mean.
#[derive(Clone)]
#[repr(C, align(64))]
struct Moments<const D: usize> {
    mass: Lanes,
    first: [Lanes; D],
    second: [[Lanes; D]; D],
}

impl<const D: usize> Sample<D> {
    pub fn new(points: &[Point]) -> Self {
        let pack = |points: &[Point]| Pack {
            axes: std::array::from_fn(|axis| {
                std::array::from_fn(|lane| points.get(lane).unwrap_or(&points[0])[axis] as f32)
            }),
            present: std::array::from_fn(|lane| f32::from(lane < points.len())),
        };
        Self {
            packs: points.chunks(LANES).map(pack).collect(),
            count: points.len(),
            first: points[0],
        }
    }

    /// The log of the mixture's density at each point.
    pub fn log_densities(&self, components: &[Component]) -> Vec<f32> {
        let kernels = Vec::from_iter(components.iter().map(Kernel::new));
        let (mut terms, mut logs) =
            (vec![[0.0; LANES]; kernels.len()], Vec::with_capacity(self.count));
        for pack in &self.packs {
            let [highest, sum] = peak_and_sum(pack, &kernels, &mut terms);
            let count = LANES.min(self.count - logs.len());
            logs.extend((0..count).map(|lane| highest[lane] + sum[lane].ln()));
        }
        logs
    }

    /// The one component that holds all points.
    pub fn whole(&self) -> Vec<Component> {
        let first = Component::new(1.0, self.first, <_>::default(), D);
        let kernels = [Kernel::new(&first)];
        self.maximise(&kernels, &expected_moments(&self.packs, &kernels).1)
    }

    /// What the `components` grow into, and the log-likelihood of the points under that.
    pub fn fit(
        &self,
        mut components: Vec<Component>,
        token: &CancelToken,
    ) -> Result<(Vec<Component>, f64)> {
        let (mut before, mut rounds) = (f64::NEG_INFINITY, 0);
        loop {
            token.check()?;
            let kernels: Vec<_> = components.iter().map(Kernel::new).collect();
            let (log_likelihood, moments) = expected_moments(&self.packs, &kernels);
            if (log_likelihood - before).abs() < TOLERANCE * self.count as f64
                || rounds == MOST_ROUNDS
            {
                return Ok((components, log_likelihood));
            }
            components = self.maximise(&kernels, &moments);
            (before, rounds) = (log_likelihood, rounds + 1);
        }
    }

    /// The components with these moments about the means of the `kernels`. One that holds no point is dropped.
    fn maximise(&self, kernels: &[Kernel<D>], moments: &[Moments<D>]) -> Vec<Component> {
        let component = |(kernel, moments): (&Kernel<D>, &Moments<D>)| {
            let mass = Some(total(&moments.mass)).filter(|&mass| mass > 1e-3)?;
            let shift = moments.first.each_ref().map(|lanes| total(lanes) / mass);
            let (mut mean, mut covariance) = ([0.0; MOST_AXES], [[0.0; MOST_AXES]; MOST_AXES]);
            for i in 0..D {
                mean[i] = f64::from(kernel.mean[i]) + shift[i];
                for j in 0..=i {
                    covariance[i][j] = total(&moments.second[i][j]) / mass - shift[i] * shift[j];
                }
            }
            Some(Component::new(mass / self.count as f64, mean, covariance, D))
        };
        kernels.iter().zip(moments).filter_map(component).collect()
    }
}

impl<const D: usize> Kernel<D> {
    fn new(component: &Component) -> Self {
        let narrow = |point: &Point| std::array::from_fn(|axis| point[axis] as f32);
        let whitening = std::array::from_fn(|row| narrow(&component.whitening[row]));
        Self { mean: narrow(&component.mean), whitening, log_peak: component.log_peak as f32 }
    }
}

impl<const D: usize> Moments<D> {
    const ZERO: Self =
        Self { mass: [0.0; LANES], first: [[0.0; LANES]; D], second: [[[0.0; LANES]; D]; D] };

    #[inline(always)]
    fn add(&mut self, pack: &Pack<D>, origin: &[f32; D], shares: Lanes) {
        let offsets = offsets(pack, origin);
        self.mass = zip(self.mass, shares, |sum, share| sum + share);
        for i in 0..D {
            let weighted = zip(shares, offsets[i], |share, offset| share * offset);
            self.first[i] = zip(self.first[i], weighted, |sum, term| sum + term);
            for (sums, &offset) in self.second[i][..=i].iter_mut().zip(&offsets) {
                *sums = zip(*sums, zip(weighted, offset, |a, b| a * b), |sum, term| sum + term);
            }
        }
    }
}

/// The log-likelihood, and the moments when each point is shared out by the components' densities.
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512dq+avx512bw",
    "x86_64+avx2+fma"
))]
fn expected_moments<const D: usize>(
    packs: &[Pack<D>],
    kernels: &[Kernel<D>],
) -> (f64, Vec<Moments<D>>) {
    let (mut moments, mut terms) =
        (vec![Moments::ZERO; kernels.len()], vec![[0.0; LANES]; kernels.len()]);
    let mut log_likelihood = 0.0;
    // One logarithm serves the product of many sums, as each lies between 1 and the components' number.
    for packs in packs.chunks(12) {
        let (mut peaks, mut product) = ([0.0; LANES], [1.0; LANES]);
        for pack in packs {
            let [highest, sum] = relative_densities(pack, kernels, &mut terms);
            let scale = zip(pack.present, sum, |present, sum| present / sum);
            for ((moments, kernel), &term) in moments.iter_mut().zip(kernels).zip(&terms) {
                moments.add(pack, &kernel.mean, zip(term, scale, |a, b| a * b));
            }
            peaks = zip(peaks, zip(highest, pack.present, |a, b| a * b), |a, b| a + b);
            product = zip(
                product,
                zip(sum, pack.present, |sum, present| if present > 0.0 { sum } else { 1.0 }),
                |a, b| a * b,
            );
        }
        log_likelihood +=
            total(&peaks) + product.iter().map(|&lane| f64::from(lane.ln())).sum::<f64>();
    }
    (log_likelihood, moments)
}

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512dq+avx512bw",
    "x86_64+avx2+fma"
))]
fn peak_and_sum<const D: usize>(
    pack: &Pack<D>,
    kernels: &[Kernel<D>],
    terms: &mut [Lanes],
) -> [Lanes; 2] {
    relative_densities(pack, kernels, terms)
}

/// Writes each component's density over the highest to `terms`. Returns the log of that, and their sum.
#[inline(always)]
fn relative_densities<const D: usize>(
    pack: &Pack<D>,
    kernels: &[Kernel<D>],
    terms: &mut [Lanes],
) -> [Lanes; 2] {
    let (mut highest, mut sum) = ([f32::NEG_INFINITY; LANES], [0.0; LANES]);
    for (term, kernel) in terms.iter_mut().zip(kernels) {
        *term = log_densities(pack, kernel);
        highest = zip(highest, *term, |a, b| if b > a { b } else { a });
    }
    for term in terms {
        *term = zip(*term, highest, |log, highest| exp_of_negative(log - highest));
        sum = zip(sum, *term, |sum, term| sum + term);
    }
    [highest, sum]
}

#[inline(always)]
fn log_densities<const D: usize>(pack: &Pack<D>, kernel: &Kernel<D>) -> Lanes {
    let (offsets, mut logs) = (offsets(pack, &kernel.mean), [kernel.log_peak; LANES]);
    for row in 0..D {
        let mut deviations = [-0.0; LANES];
        for (&offset, &factor) in offsets[..=row].iter().zip(&kernel.whitening[row]) {
            deviations = zip(deviations, offset, |sum, offset| sum + factor * offset);
        }
        logs = zip(logs, deviations, |log, deviations| log - 0.5 * deviations * deviations);
    }
    logs
}

#[inline(always)]
fn offsets<const D: usize>(pack: &Pack<D>, origin: &[f32; D]) -> [Lanes; D] {
    let mut offsets = pack.axes;
    for (lanes, &origin) in offsets.iter_mut().zip(origin) {
        *lanes = zip(*lanes, [origin; LANES], |a, b| a - b);
    }
    offsets
}

#[inline(always)]
fn total(sums: &Lanes) -> f64 {
    lanes::total(*sums).into()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_likelihood_in_lanes_is_that_of_the_plain_density() {
        let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(5);
        let points: Vec<Point> = (0..301)
            .map(|_| [900.0, 4000.0, 300.0, 200.0].map(|m| m * random.random::<f64>()))
            .collect();
        let sample = Sample::<4>::new(&points);
        let start = points[..5].iter().map(|&mean| Component::new(0.2, mean, <_>::default(), 4));
        let (components, found) = sample.fit(start.collect(), &CancelToken::default()).unwrap();
        let density =
            |point| components.iter().map(|one| one.log_density(point).exp()).sum::<f64>();
        let wanted: f64 = points.iter().map(|point| density(point).ln()).sum();
        let each: f64 = sample.log_densities(&components).into_iter().map(f64::from).sum();
        assert!((each - wanted).abs() < 0.02, "{each}, not {wanted}");
        assert!((found - wanted).abs() < 0.02, "{found}, not {wanted}");
    }
}
