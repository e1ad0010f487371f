//! The cheapest coupling of two trips, which Fréchet's distance and time warping both are.

use super::lanes::{LANES, Lanes, PackedFixes, Real, multiply_add};
use super::{Outline, PathDistance};
use crate::cancel::CancelToken;

/// So many fixes of a trip are coupled at once, since each cell of the table waits for the one before.
const ROWS: usize = 4;

/// A distance that is the cost of the cheapest coupling.
pub(super) trait Coupling: 'static {
    const MOST_FINE_WORK: f64 = super::outline::MOST_WORK;
    const WHEN_SIMPLIFIED: &str;
    /// The cost of a coupling with one more pair, whose straight distance has this square.
    fn extend<const D: usize>(cost: f32, square_m2: f32) -> f32;
    fn metres<T: Real>(cost: f32) -> f32;
}

/// Up to [`LANES`] trips. Each is measured from its own start, which `f32` can do anywhere on the globe.
pub(super) struct CoupledTrips<T, const D: usize> {
    starts: Lanes<[T; D]>,
    fixes: PackedFixes<f32, D>,
    lengths: Vec<usize>,
}

fn offset<T: Real>(to: T, from: T) -> f32 {
    (to - from).to_f32().unwrap_or(f32::MAX)
}

impl<C: Coupling> PathDistance for C {
    /// Each cell of a coupling's table waits for the one before, so one trip cannot fill the lanes.
    const MOST_FIXES_IN_A_LANE: usize = usize::MAX;
    const WHEN_SIMPLIFIED: &str = <C as Coupling>::WHEN_SIMPLIFIED;
    const MOST_FINE_WORK: f64 = <C as Coupling>::MOST_FINE_WORK;
    type Batch<T: Real, const D: usize> = CoupledTrips<T, D>;

    fn work(lengths: &[usize]) -> f64 {
        let fixes = lengths.iter().sum::<usize>() as f64;
        // Lanes idle where a batch is not full, or its trips differ in length.
        fixes * (fixes + (LANES * lengths.iter().max().unwrap_or(&0)) as f64)
    }

    fn batch<T: Real, const D: usize>(trips: &[&Outline<T, D>], _: f64) -> Self::Batch<T, D> {
        let from_start = |trip: &&Outline<T, D>| {
            let moved =
                |fix: [T; D]| std::array::from_fn(|axis| offset(fix[axis], trip[0].0[axis]));
            Vec::from_iter(trip.iter().map(|&(fix, share)| (moved(fix), share)))
        };
        let moved = Vec::from_iter(trips.iter().map(from_start));
        CoupledTrips {
            starts: std::array::from_fn(|lane| trips[lane.min(trips.len() - 1)][0].0),
            fixes: PackedFixes::new(&Vec::from_iter(moved.iter().map(Vec::as_slice)), false),
            lengths: trips.iter().map(|trip| trip.len()).collect(),
        }
    }

    fn between<T: Real, const D: usize>(
        [own, others]: [&Self::Batch<T, D>; 2],
        token: &CancelToken,
    ) -> Lanes<Lanes<f32>> {
        let (mut metres, mut column) = ([[0.0; LANES]; LANES], Vec::new());
        for (trip, metres) in metres.iter_mut().enumerate().take(own.lengths.len()) {
            let is_same = std::ptr::eq(own, others);
            let lengths = if is_same { &others.lengths[..trip] } else { &others.lengths };
            column.clear();
            column.resize(lengths.last().copied().unwrap_or(0), Costs([f32::INFINITY; LANES]));
            couple::<C, T, D>((own, trip), others, &mut column, token);
            for (lane, length) in lengths.iter().enumerate() {
                metres[lane] = C::metres::<T>(column[length - 1].0[lane]);
            }
        }
        metres
    }
}

#[derive(Clone)]
#[repr(align(64))]
struct Costs(Lanes<f32>);

/// Couples one `trip` of `own` with the `others`, one in each lane. Then `column[n]`, which starts
/// infinite, has the least costs of doing so with their first n + 1 fixes.
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512dq+avx512bw+fma",
    "x86_64+avx2+fma"
))]
fn couple<C: Coupling, T: Real, const D: usize>(
    (own, trip): (&CoupledTrips<T, D>, usize),
    others: &CoupledTrips<T, D>,
    column: &mut [Costs],
    token: &CancelToken,
) {
    const FUSED: bool =
        multiversion::target::target_cfg_f!(any(target_feature = "fma", target_arch = "aarch64"));
    let mut shifts = [[0.0; LANES]; D];
    for (axis, shifts) in shifts.iter_mut().enumerate() {
        for (shift, start) in shifts.iter_mut().zip(&others.starts) {
            *shift = offset(own.starts[trip][axis], start[axis]);
        }
    }
    let (mut done, length) = (0, own.lengths[trip]);
    while done < length && token.check().is_ok() {
        let fix = |row: usize| std::array::from_fn(|axis| own.fixes.packs[row].axes[axis][trip]);
        let start = if done == 0 { 0.0 } else { f32::INFINITY };
        if length - done >= ROWS {
            let fixes = std::array::from_fn(|row| fix(done + row));
            add_rows::<C, D, ROWS, FUSED>((fixes, &shifts), &others.fixes, start, column);
            done += ROWS;
        } else {
            add_rows::<C, D, 1, FUSED>(([fix(done)], &shifts), &others.fixes, start, column);
            done += 1;
        }
    }
}

/// Moves the `column` on by `N` fixes. `shifts` lead from each other trip's start to that of their own.
#[inline(always)]
fn add_rows<C: Coupling, const D: usize, const N: usize, const FUSED: bool>(
    (fixes, shifts): ([[f32; D]; N], &[Lanes<f32>; D]),
    others: &PackedFixes<f32, D>,
    start: f32,
    column: &mut [Costs],
) {
    let mut shifted = [*shifts; N];
    for (shifted, fix) in shifted.iter_mut().zip(fixes) {
        for (lanes, own) in shifted.iter_mut().zip(fix) {
            lanes.iter_mut().for_each(|lane| *lane += own);
        }
    }
    let (mut corner, mut before) = ([start; LANES], [[f32::INFINITY; LANES]; N]);
    for (pack, cell) in others.packs.iter().zip(column) {
        let (mut diagonal, mut left) = (std::mem::replace(&mut corner, cell.0), cell.0);
        for (fix, above) in shifted.iter().zip(&mut before) {
            for lane in 0..LANES {
                let mut square = -0.0;
                for (theirs, own) in pack.axes.iter().zip(fix) {
                    let apart = theirs[lane] - own[lane];
                    square = multiply_add::<f32, FUSED>(apart, apart, square);
                }
                let cheapest = diagonal[lane].least(above[lane]).least(left[lane]);
                left[lane] = C::extend::<D>(cheapest, square);
            }
            diagonal = std::mem::replace(above, left);
        }
        cell.0 = left;
    }
}
