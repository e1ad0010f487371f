//! The discrete Fréchet distance of Eiter and Mannila (1994), *Computing Discrete Fréchet Distance*.
//!
//! A coupling pairs the fixes of two trips from their starts to their ends, and never goes back. The
//! distance is the widest pair of the coupling in which that is least, so it tells directions apart.
//! Repeated fixes change nothing, and a trip of one fix is as far away as the other's farthest fix.
//! One stray fix can decide it, and so can the space between the fixes of a sparse trip.

use super::lanes::{LANES, Lanes, PackedFixes, Real};
use super::{Outline, PathDistance, TripDistances};
use crate::analysis::routes::{Criterion, Reads};
use crate::cancel::CancelToken;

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
    fn extend<T: Real, const D: usize>(cost: T, square_m2: T) -> T {
        if square_m2 > cost { square_m2 } else { cost }
    }

    fn metres<T: Real>(cost: T) -> f32 {
        cost.ground_m()
    }
}

/// A distance that is the cost of the cheapest coupling.
pub(super) trait Coupling: 'static {
    const MOST_FINE_WORK: f64 = super::outline::MOST_WORK;
    const WHEN_SIMPLIFIED: &str;
    /// The cost of a coupling with one more pair, whose straight distance has this square.
    fn extend<T: Real, const D: usize>(cost: T, square_m2: T) -> T;
    fn metres<T: Real>(cost: T) -> f32;
}

impl<C: Coupling> PathDistance for C {
    /// Each cell of a coupling's table waits for the one before, so one trip cannot fill the lanes.
    const MOST_FIXES_IN_A_LANE: usize = usize::MAX;
    const WHEN_SIMPLIFIED: &str = <C as Coupling>::WHEN_SIMPLIFIED;
    const MOST_FINE_WORK: f64 = <C as Coupling>::MOST_FINE_WORK;
    /// With each trip's number of fixes.
    type Batch<T: Real, const D: usize> = (PackedFixes<T, D>, Vec<usize>);

    fn work(lengths: &[usize]) -> f64 {
        let fixes = lengths.iter().sum::<usize>() as f64;
        // Lanes idle where a batch is not full, or its trips differ in length.
        fixes * (fixes + (LANES * lengths.iter().max().unwrap_or(&0)) as f64)
    }

    fn batch<T: Real, const D: usize>(trips: &[&Outline<T, D>], _: f64) -> Self::Batch<T, D> {
        (PackedFixes::new(trips, false), trips.iter().map(|trip| trip.len()).collect())
    }

    fn between<T: Real, const D: usize>(
        [own, others]: [&Self::Batch<T, D>; 2],
        token: &CancelToken,
    ) -> impl Fn(usize, usize) -> f32 {
        let (mut costs, mut column) = ([[T::zero(); LANES]; LANES], Vec::new());
        for (trip, &length) in own.1.iter().enumerate() {
            let lengths = if std::ptr::eq(own, others) { &others.1[..trip] } else { &others.1 };
            column.clear();
            column.resize(lengths.last().copied().unwrap_or(0), Costs([T::infinity(); LANES]));
            couple::<C, T, D>((&own.0, trip, length), &others.0, &mut column, token);
            for (lane, length) in lengths.iter().enumerate() {
                costs[trip][lane] = column[length - 1].0[lane];
            }
        }
        move |a, b| C::metres(costs[a][b])
    }
}

#[derive(Clone)]
#[repr(align(64))]
struct Costs<T>(Lanes<T>);

/// Couples the `length` fixes of one `trip` of `own` with the `others`, one in each lane. Then
/// `column[n]`, which starts infinite, has the least costs of doing so with their first n + 1 fixes.
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512dq+avx512bw",
    "x86_64+avx2+fma"
))]
fn couple<C: Coupling, T: Real, const D: usize>(
    (own, trip, length): (&PackedFixes<T, D>, usize, usize),
    others: &PackedFixes<T, D>,
    column: &mut [Costs<T>],
    token: &CancelToken,
) {
    // One instruction; the standard `min` also pays for NaN.
    let least = |a: T, b: T| if a < b { a } else { b };
    let mut start = T::zero();
    for pack in own.packs[..length].iter().take_while(|_| token.check().is_ok()) {
        let fix: [T; D] = std::array::from_fn(|axis| pack.axes[axis][trip]);
        let (mut diagonal, mut above) = ([start; LANES], [T::infinity(); LANES]);
        for (pack, cell) in others.packs.iter().zip(&mut *column) {
            let left = cell.0;
            for lane in 0..LANES {
                let mut square = T::neg_zero();
                for (axis, own) in pack.axes.iter().zip(fix) {
                    square = square + (axis[lane] - own) * (axis[lane] - own);
                }
                let before = least(least(diagonal[lane], left[lane]), above[lane]);
                above[lane] = C::extend::<T, D>(before, square);
            }
            (diagonal, cell.0) = (left, above);
        }
        start = T::infinity();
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
