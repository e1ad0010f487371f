//! The symmetrised segment-path distance (SSPD) of Besse, Guillouet, Loubes and Royer (2016).
//!
//! SPD(A, B) is the mean distance from A's fixes to the nearest segment of B, and SSPD is the mean
//! of SPD(A, B) and SPD(B, A). A trip of one fix counts as a segment of no length. The inner loop
//! holds one segment still against a vector of fixes.

use super::lanes::{LANES, Lanes, PackedFixes, Real, multiply_add};
use super::{Outline, PathDistance, TripDistances};
use crate::analysis::routes::{Criterion, Linkage, Reads};
use crate::cancel::CancelToken;

pub const CRITERION: Criterion = Criterion {
    name: "sspd",
    symbol: "K",
    title: "Shape",
    words: "SSPD",
    slider: "Clusters",
    unit: "",
    tip: "Splits each cluster into at most this many, by the distance between the trips' paths (SSPD). It is blind to direction: for traffic both ways, put Destination first, or take Directed shape.",
    note: None,
    is_whole: true,
    range: |_, trips| 1.0..=trips.clamp(2, 100) as f64,
    first_value: |trips, _| (trips / 10).clamp(1, 25) as f64,
    first_value_words: "into 25 clusters, or a tenth of the trips if fewer",
    linkage: Linkage::Ward,
    reads: Reads::Paths(TripDistances::new::<Sspd>),
};

/// A path with more segments is searched box by box.
const UNBOXED_SEGMENTS: usize = 48;
/// A chord of this length dips 8 cm below the surface.
const LONGEST_CHORD_M: f64 = 2000.0;

pub(super) struct Sspd;

impl PathDistance for Sspd {
    const MOST_FIXES_IN_A_LANE: usize = 96;
    const WHEN_SIMPLIFIED: &str = "An SSPD may be off by twice that.";
    type Batch<T: Real, const D: usize> = (PackedFixes<T, D>, Vec<Path<T, D>>);

    fn work(lengths: &[usize]) -> f64 {
        // About how many segments and boxes a fix is held against.
        let held = lengths.iter().map(|&n| if n > UNBOXED_SEGMENTS { 7 * n.isqrt() } else { n });
        lengths.iter().sum::<usize>() as f64 * held.sum::<usize>() as f64
    }

    fn batch<T: Real, const D: usize>(
        trips: &[&Outline<T, D>],
        tolerance_m: f64,
    ) -> Self::Batch<T, D> {
        let paths = trips.iter().map(|trip| Path::new(corners(trip, tolerance_m)));
        (PackedFixes::new(trips, trips.len() == 1), paths.collect())
    }

    fn between<T: Real, const D: usize>(
        [(fixes, paths), (other_fixes, other_paths)]: [&Self::Batch<T, D>; 2],
        _: &CancelToken,
    ) -> Lanes<Lanes<f32>> {
        let (mut there, mut back) = ([[0.0; LANES]; LANES], [[0.0; LANES]; LANES]);
        mean_distances(fixes, other_paths, &mut there);
        mean_distances(other_fixes, paths, &mut back);
        std::array::from_fn(|a| std::array::from_fn(|b| (there[b][a] + back[a][b]) / 2.0))
    }
}

/// A trip's points. In space, more lie along the great circle wherever a chord would cut under it.
fn corners<T: Real, const D: usize>(trip: &Outline<T, D>, tolerance_m: f64) -> Vec<[T; D]> {
    // Ten tolerances dip under a two-hundredth of one.
    let longest_m = LONGEST_CHORD_M.max(10.0 * tolerance_m) as f32;
    let mut corners = vec![trip[0].0];
    for &[(from, _), (to, _)] in trip.array_windows() {
        let step: [T; D] = std::array::from_fn(|axis| to[axis] - from[axis]);
        let parts = if D == 3 { (square(step).ground_m() / longest_m).ceil() } else { 1.0 };
        for share in (1..parts as usize).map(|part| part as f32 / parts) {
            let below = std::array::from_fn(|axis| from[axis] + step[axis] * share.into());
            corners.push(below.map(|m| m / square(below).sqrt() * square(from).sqrt()));
        }
        corners.push(to);
    }
    corners
}

/// The squared length, kept above 0 so that it can divide.
fn square<T: Real, const D: usize>(vector: [T; D]) -> T {
    vector.iter().fold(T::min_positive_value(), |sum, &m| sum + m * m)
}

/// A trip's segments. Long paths have boxes around runs of them, to rule most runs out at once.
pub(super) struct Path<T, const D: usize> {
    segments: Vec<Segment<T, D>>,
    run_length: usize,
    boxes: Vec<[[T; D]; 2]>,
}

struct Segment<T, const D: usize> {
    start: [T; D],
    step: [T; D],
    /// Its product with a point gives the share of the way.
    step_over_square: [T; D],
}

impl<T: Real, const D: usize> Path<T, D> {
    fn new(mut corners: Vec<[T; D]>) -> Self {
        corners.dedup();
        if corners.len() == 1 {
            corners.push(corners[0]);
        }
        let segment = |&[start, end]: &[[T; D]; 2]| {
            let step: [T; D] = std::array::from_fn(|axis| end[axis] - start[axis]);
            Segment { start, step, step_over_square: step.map(|s| s / square(step)) }
        };
        let segments: Vec<_> = corners.array_windows().map(segment).collect();
        let run_length = (segments.len() / 3).isqrt().max(8);
        let bounds = |first: usize| {
            let run = &corners[first..corners.len().min(first + run_length + 1)];
            [T::min, T::max].map(|outer| {
                std::array::from_fn(|axis| run.iter().map(|p| p[axis]).fold(run[0][axis], outer))
            })
        };
        let boxed = if segments.len() > UNBOXED_SEGMENTS { segments.len() } else { 0 };
        Self { boxes: (0..boxed).step_by(run_length).map(bounds).collect(), segments, run_length }
    }
}

/// Writes SPD from the trip in `lane` to `paths[p]` into `means[p][lane]`.
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512dq+avx512bw+fma",
    "x86_64+avx2+fma"
))]
fn mean_distances<T: Real, const D: usize>(
    fixes: &PackedFixes<T, D>,
    paths: &[Path<T, D>],
    means: &mut Lanes<Lanes<f32>>,
) {
    const FUSED: bool =
        multiversion::target::target_cfg_f!(any(target_feature = "fma", target_arch = "aarch64"));
    for (path, mean) in paths.iter().zip(means) {
        let (mut sums, mut likeliest_run) = ([0.0; LANES], 0);
        for pack in &fixes.packs {
            let squares = if path.boxes.is_empty() {
                nearer::<T, D, FUSED>(&pack.axes, &path.segments, [T::infinity(); LANES])
            } else {
                search::<T, D, FUSED>(&pack.axes, path, &mut likeliest_run)
            };
            for lane in 0..LANES {
                sums[lane] += pack.weights[lane] * squares[lane].ground_m();
            }
        }
        *mean = if fixes.is_one_trip { [sums.iter().sum(); LANES] } else { sums };
    }
}

/// The squared distances to a boxed path. The run nearest to the fixes before bounds the others.
#[inline(always)]
fn search<T: Real, const D: usize, const FUSED: bool>(
    fixes: &[Lanes<T>; D],
    path: &Path<T, D>,
    likeliest_run: &mut usize,
) -> Lanes<T> {
    let run = |number: usize| {
        &path.segments
            [number * path.run_length..path.segments.len().min((number + 1) * path.run_length)]
    };
    let first = *likeliest_run;
    let mut best = nearer::<T, D, FUSED>(fixes, run(first), [T::infinity(); LANES]);
    for (number, [low, high]) in path.boxes.iter().enumerate() {
        let mut may_be_nearer = false;
        for lane in 0..LANES {
            let mut square = T::zero();
            for axis in 0..D {
                let gap = fixes[axis][lane] - clamp(fixes[axis][lane], low[axis], high[axis]);
                square = multiply_add::<T, FUSED>(gap, gap, square);
            }
            may_be_nearer |= square < best[lane];
        }
        if may_be_nearer && number != first {
            let before = best[LANES - 1];
            best = nearer::<T, D, FUSED>(fixes, run(number), best);
            if best[LANES - 1] < before {
                *likeliest_run = number;
            }
        }
    }
    best
}

/// Lowers each lane of `best` to the squared distance from its fix to any of `segments`.
#[inline(always)]
fn nearer<T: Real, const D: usize, const FUSED: bool>(
    fixes: &[Lanes<T>; D],
    segments: &[Segment<T, D>],
    mut best: Lanes<T>,
) -> Lanes<T> {
    for segment in segments {
        for lane in 0..LANES {
            let mut offset = [T::zero(); D];
            let (mut share, mut square) = (T::neg_zero(), T::neg_zero());
            for axis in 0..D {
                offset[axis] = fixes[axis][lane] - segment.start[axis];
                share =
                    multiply_add::<T, FUSED>(offset[axis], segment.step_over_square[axis], share);
            }
            let share = share.share();
            for (offset, step) in offset.into_iter().zip(segment.step) {
                let rest = multiply_add::<T, FUSED>(-share, step, offset);
                square = multiply_add::<T, FUSED>(rest, rest, square);
            }
            best[lane] = square.least(best[lane]);
        }
    }
    best
}

/// Two instructions; the standard `clamp` also pays for NaN.
#[inline(always)]
fn clamp<T: Real>(value: T, low: T, high: T) -> T {
    let value = if value > low { value } else { low };
    if value < high { value } else { high }
}
