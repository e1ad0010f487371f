//! Fitting a mixture of a given size: k-means for a start, then expectation-maximisation.
//!
//! Points lie in packs of `f32` lanes, and sums are taken about each component's own mean, where
//! `f32` is precise enough.

use rand::{Rng, RngExt};

use super::features::{MOST_AXES, Point};
use super::mixture::Component;
use crate::cancel::CancelToken;
use crate::error::Result;

const LANES: usize = 16;
const K_MEANS_ROUNDS: usize = 8;
const MOST_ROUNDS: usize = 100;
/// EM stops when a round adds less to the mean log-likelihood, as in scikit-learn.
const TOLERANCE: f64 = 1e-3;

type Lanes = [f32; LANES];

#[repr(C, align(64))]
struct Pack<const D: usize> {
    axes: [Lanes; D],
    /// 1, or 0 for padding.
    present: Lanes,
}

pub(super) struct Sample<const D: usize> {
    packs: Vec<Pack<D>>,
    count: usize,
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
                std::array::from_fn(|lane| points[lane % points.len()][axis] as f32)
            }),
            present: std::array::from_fn(|lane| f32::from(lane < points.len())),
        };
        Self { packs: points.chunks(LANES).map(pack).collect(), count: points.len() }
    }

    /// Up to `most` different points by greedy k-means++. Every prefix is such a choice too.
    pub fn spread_seeds(&self, most: usize, random: &mut impl Rng) -> Vec<[f32; D]> {
        const TRIALS: usize = 4;
        let point =
            |i: usize| std::array::from_fn(|axis| self.packs[i / LANES].axes[axis][i % LANES]);
        let with_seed = |seed: [f32; D], squares: &[Lanes]| {
            let lowered = |(pack, old): (&Pack<D>, &Lanes)| {
                let new = squared_distances(pack, &seed);
                std::array::from_fn(|lane| pack.present[lane] * new[lane].min(old[lane]))
            };
            let squares: Vec<Lanes> = self.packs.iter().zip(squares).map(lowered).collect();
            (squares.iter().map(total).sum::<f64>(), seed, squares)
        };
        let first = point(random.random_range(0..self.count));
        let (mut potential, _, mut squares) =
            with_seed(first, &vec![[f32::MAX; LANES]; self.packs.len()]);
        let mut seeds = vec![first];
        while seeds.len() < most && potential > 0.0 {
            let trials = (0..TRIALS).filter_map(|_| {
                let mut rest = random.random::<f64>() * potential;
                let drawn = squares.as_flattened().iter().position(|&square| {
                    rest -= f64::from(square);
                    rest < 0.0
                });
                Some(with_seed(point(drawn?), &squares))
            });
            let Some(best) = trials.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            seeds.push(best.1);
            (potential, squares) = (best.0, best.2);
        }
        seeds
    }

    /// The components that grow from `seeds`, and the log-likelihood of the points under them.
    pub fn fit(&self, seeds: &[[f32; D]], token: &CancelToken) -> Result<(Vec<Component>, f64)> {
        let (mut centres, mut components) = (seeds.to_vec(), Vec::new());
        for _ in 0..K_MEANS_ROUNDS {
            components = self.maximise(&centres, &nearest_moments(&self.packs, &centres));
            let moved: Vec<_> =
                components.iter().map(|component| Kernel::<D>::new(component).mean).collect();
            if std::mem::replace(&mut centres, moved) == centres {
                break;
            }
        }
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
            components = self
                .maximise(&kernels.iter().map(|kernel| kernel.mean).collect::<Vec<_>>(), &moments);
            (before, rounds) = (log_likelihood, rounds + 1);
        }
    }

    /// The components with these moments about `origins`. One that holds no point is dropped.
    fn maximise(&self, origins: &[[f32; D]], moments: &[Moments<D>]) -> Vec<Component> {
        let component = |(origin, moments): (&[f32; D], &Moments<D>)| {
            let mass = Some(total(&moments.mass)).filter(|&mass| mass > 1e-3)?;
            let shift = moments.first.each_ref().map(|lanes| total(lanes) / mass);
            let (mut mean, mut covariance) = ([0.0; MOST_AXES], [[0.0; MOST_AXES]; MOST_AXES]);
            for i in 0..D {
                mean[i] = f64::from(origin[i]) + shift[i];
                for j in 0..=i {
                    covariance[i][j] = total(&moments.second[i][j]) / mass - shift[i] * shift[j];
                }
            }
            Some(Component::new(mass / self.count as f64, mean, covariance, D))
        };
        origins.iter().zip(moments).filter_map(component).collect()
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

/// The moments when each point belongs to its nearest centre.
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512dq+avx512bw",
    "x86_64+avx2+fma"
))]
fn nearest_moments<const D: usize>(packs: &[Pack<D>], centres: &[[f32; D]]) -> Vec<Moments<D>> {
    let (mut moments, mut squares) =
        (vec![Moments::ZERO; centres.len()], vec![[0.0; LANES]; centres.len()]);
    for pack in packs {
        let (mut least, mut unclaimed) = ([f32::INFINITY; LANES], pack.present);
        for (squares, centre) in squares.iter_mut().zip(centres) {
            *squares = squared_distances(pack, centre);
            least = zip(least, *squares, |a, b| if b < a { b } else { a });
        }
        for ((moments, centre), &squares) in moments.iter_mut().zip(centres).zip(&squares) {
            let shares = zip(
                zip(squares, least, |a, b| if a == b { 1.0 } else { 0.0 }),
                unclaimed,
                |a, b| a * b,
            );
            unclaimed = zip(unclaimed, shares, |a, b| a - b);
            moments.add(pack, centre, shares);
        }
    }
    moments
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
            let (mut highest, mut sum) = ([f32::NEG_INFINITY; LANES], [0.0; LANES]);
            for (term, kernel) in terms.iter_mut().zip(kernels) {
                *term = log_densities(pack, kernel);
                highest = zip(highest, *term, |a, b| if b > a { b } else { a });
            }
            for term in &mut terms {
                *term = zip(*term, highest, |log, highest| exp_of_negative(log - highest));
                sum = zip(sum, *term, |sum, term| sum + term);
            }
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
fn squared_distances<const D: usize>(pack: &Pack<D>, centre: &[f32; D]) -> Lanes {
    let mut squares = [0.0; LANES];
    for offset in offsets(pack, centre) {
        squares = zip(squares, offset, |sum, offset| sum + offset * offset);
    }
    squares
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
fn zip(mut a: Lanes, b: Lanes, combine: impl Fn(f32, f32) -> f32) -> Lanes {
    for lane in 0..LANES {
        a[lane] = combine(a[lane], b[lane]);
    }
    a
}

fn total(lanes: &Lanes) -> f64 {
    lanes.iter().map(|&lane| f64::from(lane)).sum()
}

/// e to the power `x ≤ 0`, to five digits and with no branch, so that it vectorises.
#[inline(always)]
fn exp_of_negative(x: f32) -> f32 {
    // Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    // Nearer to 0 the sums would meet subnormal numbers, which are slow.
    let x = if x > -40.0 { x } else { -40.0 };
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    let series =
        1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0)))));
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::super::mixture::Mixture;
    use super::*;

    #[test]
    fn the_quick_exponential_is_right_to_five_digits() {
        for x in (0..4000).map(|i| i as f32 / -100.0) {
            assert!((exp_of_negative(x) / x.exp() - 1.0).abs() < 1e-5, "{x}");
        }
    }

    #[test]
    fn the_likelihood_in_lanes_is_that_of_the_plain_density() {
        let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(5);
        let points: Vec<Point> = (0..301)
            .map(|_| [900.0, 4000.0, 300.0, 200.0].map(|m| m * random.random::<f64>()))
            .collect();
        let sample = Sample::<4>::new(&points);
        let (components, found) =
            sample.fit(&sample.spread_seeds(5, &mut random), &CancelToken::default()).unwrap();
        let mixture = Mixture { components };
        let wanted: f64 = points.iter().map(|point| mixture.log_density(point)).sum();
        assert!((found - wanted).abs() < 0.02, "{found}, not {wanted}");
    }
}
