//! Improving a mixture by expectation-maximisation.
//!
//! Points lie in columns of `f32`, and sums are taken about each component's own mean, where
//! `f32` is precise enough.

use super::features::{MOST_AXES, Point};
use super::mixture::Component;
use crate::analysis::lanes::{LANES, Lanes, exp_of_negative, ln, total};
use crate::cancel::CancelToken;
use crate::error::Result;

const MOST_ROUNDS: usize = 100;
/// EM stops when a round adds less to the mean log-likelihood, as in scikit-learn.
const TOLERANCE: f64 = 1e-3;
/// The densities of so many points under every component fit a core's nearest cache.
const BLOCK: usize = 16 * LANES;

pub(super) struct Sample<const D: usize> {
    /// Padded to whole lanes.
    axes: [Vec<f32>; D],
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
#[derive(Clone, Default)]
struct Moments {
    mass: f64,
    first: Point,
    second: [Point; MOST_AXES],
}

/// For a block of points: the mixture's log density, and each component's share of each point.
struct Shares {
    logs: [f32; BLOCK],
    /// A share is a component's term times the point's scale.
    terms: Vec<f32>,
    scales: [f32; BLOCK],
}

impl Shares {
    fn new() -> Self {
        Self { logs: [0.0; BLOCK], terms: Vec::new(), scales: [0.0; BLOCK] }
    }
}

impl<const D: usize> Sample<D> {
    pub fn new(points: &[Point]) -> Self {
        let axes = std::array::from_fn(|axis| {
            let mut values = Vec::with_capacity(points.len().next_multiple_of(LANES));
            values.extend(points.iter().map(|point| point[axis] as f32));
            values.resize(points.len().next_multiple_of(LANES), values[0]);
            values
        });
        Self { axes, count: points.len(), first: points[0] }
    }

    /// Each with its number of points that are no padding.
    fn blocks(&self) -> impl Iterator<Item = ([&[f32]; D], usize)> {
        (0..self.count).step_by(BLOCK).map(|first| {
            let end = self.axes[0].len().min(first + BLOCK);
            (self.axes.each_ref().map(|axis| &axis[first..end]), end.min(self.count) - first)
        })
    }

    /// The log of the mixture's density at each point.
    pub fn log_densities(&self, components: &[Component]) -> Vec<f32> {
        let kernels = Vec::from_iter(components.iter().map(Kernel::new));
        let (mut shares, mut logs) = (Shares::new(), Vec::with_capacity(self.count));
        for (block, count) in self.blocks() {
            share_out(block, &kernels, &mut shares);
            logs.extend_from_slice(&shares.logs[..count]);
        }
        logs
    }

    /// The one component that holds all points.
    pub fn whole(&self) -> Vec<Component> {
        self.improved(&[Component::new(1.0, self.first, <_>::default(), D)]).1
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
            let (log_likelihood, better) = self.improved(&components);
            if (log_likelihood - before).abs() < TOLERANCE * self.count as f64
                || rounds == MOST_ROUNDS
            {
                return Ok((components, log_likelihood));
            }
            (components, before, rounds) = (better, log_likelihood, rounds + 1);
        }
    }

    /// The log-likelihood under the `components`, and what one round makes of them. One that holds no
    /// point is dropped.
    fn improved(&self, components: &[Component]) -> (f64, Vec<Component>) {
        let kernels = Vec::from_iter(components.iter().map(Kernel::new));
        let (mut shares, mut moments) = (Shares::new(), vec![Moments::default(); kernels.len()]);
        let mut log_likelihood = 0.0;
        for (block, count) in self.blocks() {
            share_out(block, &kernels, &mut shares);
            shares.scales[count..block[0].len()].fill(0.0);
            shares.logs[count..block[0].len()].fill(0.0);
            let logs = shares.logs[..block[0].len()].as_chunks().0.iter();
            log_likelihood += logs.map(|&lanes| f64::from(total(lanes))).sum::<f64>();
            add_moments(block, &kernels, &shares, &mut moments);
        }
        let component = |(kernel, moments): (&Kernel<D>, &Moments)| {
            let scale = Some(moments.mass).filter(|&mass| mass > 1e-3)?.recip();
            let shift = moments.first.map(|sum| sum * scale);
            let (mut mean, mut covariance) = ([0.0; MOST_AXES], [[0.0; MOST_AXES]; MOST_AXES]);
            for i in 0..D {
                mean[i] = f64::from(kernel.mean[i]) + shift[i];
                for j in 0..=i {
                    covariance[i][j] = moments.second[i][j] * scale - shift[i] * shift[j];
                }
            }
            Some(Component::new(moments.mass / self.count as f64, mean, covariance, D))
        };
        let mut better = Vec::with_capacity(kernels.len());
        better.extend(kernels.iter().zip(&moments).filter_map(component));
        (log_likelihood, better)
    }
}

impl<const D: usize> Kernel<D> {
    fn new(component: &Component) -> Self {
        let narrow = |point: &Point| std::array::from_fn(|axis| point[axis] as f32);
        let whitening = std::array::from_fn(|row| narrow(&component.whitening[row]));
        Self { mean: narrow(&component.mean), whitening, log_peak: component.log_peak as f32 }
    }

    #[inline(always)]
    fn offsets(&self, pack: &[Lanes; D], lane: usize) -> [f32; D] {
        std::array::from_fn(|axis| pack[axis][lane] - self.mean[axis])
    }

    #[inline(always)]
    fn log_density(&self, offsets: [f32; D]) -> f32 {
        let mut square = -0.0;
        for row in 0..D {
            let mut deviations = -0.0;
            for (offset, factor) in offsets.iter().zip(self.whitening[row]).take(row + 1) {
                deviations += factor * offset;
            }
            square += deviations * deviations;
        }
        self.log_peak - 0.5 * square
    }
}

#[inline(always)]
fn pack<const D: usize>(block: [&[f32]; D], number: usize) -> [Lanes; D] {
    std::array::from_fn(|axis| block[axis].as_chunks().0[number])
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn share_out<const D: usize>(block: [&[f32]; D], kernels: &[Kernel<D>], shares: &mut Shares) {
    let length = block[0].len();
    shares.terms.resize(length * kernels.len(), 0.0);
    let highest = &mut shares.logs[..length].as_chunks_mut::<LANES>().0;
    let sums = &mut shares.scales[..length].as_chunks_mut::<LANES>().0;
    highest.fill([f32::NEG_INFINITY; LANES]);
    sums.fill([0.0; LANES]);
    for (terms, kernel) in shares.terms.chunks_exact_mut(length).zip(kernels) {
        let packs = terms.as_chunks_mut::<LANES>().0.iter_mut().zip(highest.iter_mut());
        for (number, (terms, highest)) in packs.enumerate() {
            let (pack, mut logs, mut most) = (pack(block, number), [0.0; LANES], *highest);
            for lane in 0..LANES {
                logs[lane] = kernel.log_density(kernel.offsets(&pack, lane));
                most[lane] = if logs[lane] > most[lane] { logs[lane] } else { most[lane] };
            }
            (*terms, *highest) = (logs, most);
        }
    }
    for terms in shares.terms.chunks_exact_mut(length) {
        let packs =
            terms.as_chunks_mut::<LANES>().0.iter_mut().zip(highest.iter().zip(sums.iter_mut()));
        for (terms, (&highest, sums)) in packs {
            let (mut raised, mut added) = (*terms, *sums);
            for lane in 0..LANES {
                raised[lane] = exp_of_negative(raised[lane] - highest[lane]);
                added[lane] += raised[lane];
            }
            (*terms, *sums) = (raised, added);
        }
    }
    for (highest, sums) in highest.iter_mut().zip(sums.iter_mut()) {
        let (mut logs, mut scales) = (*highest, *sums);
        for lane in 0..LANES {
            logs[lane] += ln(scales[lane]);
            scales[lane] = scales[lane].recip();
        }
        (*highest, *sums) = (logs, scales);
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn add_moments<const D: usize>(
    block: [&[f32]; D],
    kernels: &[Kernel<D>],
    shares: &Shares,
    moments: &mut [Moments],
) {
    let terms = shares.terms.chunks_exact(block[0].len());
    for ((kernel, terms), moments) in kernels.iter().zip(terms).zip(moments) {
        let (mut mass, mut first, mut second) =
            ([0.0; LANES], [[0.0; LANES]; D], [[[0.0; LANES]; D]; D]);
        let packs = terms.as_chunks::<LANES>().0.iter().zip(shares.scales.as_chunks::<LANES>().0);
        for (number, (terms, scales)) in packs.enumerate() {
            let pack = pack(block, number);
            for lane in 0..LANES {
                let (share, offsets) = (terms[lane] * scales[lane], kernel.offsets(&pack, lane));
                mass[lane] += share;
                for i in 0..D {
                    first[i][lane] += share * offsets[i];
                    for j in (0..D).filter(|&j| j <= i) {
                        second[i][j][lane] += share * offsets[i] * offsets[j];
                    }
                }
            }
        }
        // Seen from outside, the sums stay whole vectors.
        let (mass, first, second) = std::hint::black_box((mass, first, second));
        moments.mass += f64::from(total(mass));
        for i in 0..D {
            moments.first[i] += f64::from(total(first[i]));
            (0..=i).for_each(|j| moments.second[i][j] += f64::from(total(second[i][j])));
        }
    }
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
