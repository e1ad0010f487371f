//! The inner loop of SSPD: one segment held still against a vector of fixes.
//!
//! The loops over lanes are plain, so that the compiler turns them into AVX-512, AVX2 or NEON.

use num_traits::Float;

use crate::geo::arc_m;

pub(super) const LANES: usize = 16;
/// A path with more segments is searched box by box.
const UNBOXED_SEGMENTS: usize = 48;

type Lanes<T> = [T; LANES];

/// `f32` holds metres on a plane, and `f64` metres in space.
pub(super) trait Real: Float + Send + Sync {
    /// The distance along the ground, from the square of the straight one.
    fn ground_m(self) -> f32;
}

impl Real for f32 {
    #[inline(always)]
    fn ground_m(self) -> f32 {
        self.sqrt()
    }
}

impl Real for f64 {
    #[inline(always)]
    fn ground_m(self) -> f32 {
        arc_m(self.sqrt()) as f32
    }
}

/// The fixes of up to [`LANES`] trips, one in each lane, or of one trip spread over all lanes.
///
/// With a trip in each lane its mean needs no sum across lanes, which would cost as much as the
/// distances themselves on short trips.
pub(super) struct Bundle<T, const D: usize> {
    packs: Vec<Pack<T, D>>,
    is_one_trip: bool,
}

#[repr(C, align(64))]
struct Pack<T, const D: usize> {
    axes: [Lanes<T>; D],
    /// Each fix's share of its trip's mean; 0 for padding.
    weights: Lanes<f32>,
}

impl<T: Real, const D: usize> Bundle<T, D> {
    /// Each fix comes with its share of its trip.
    pub fn new(trips: &[&[([T; D], f32)]]) -> Self {
        let is_one_trip = trips.len() == 1;
        let longest = trips.iter().map(|trip| trip.len()).max().unwrap_or(0);
        let pack = |number: usize| {
            let lanes: Lanes<_> = std::array::from_fn(|lane| {
                let trip = &trips[lane.min(trips.len() - 1)];
                let fix = if is_one_trip { number * LANES + lane } else { number };
                trip.get(fix).copied().unwrap_or((trip[trip.len() - 1].0, 0.0))
            });
            Pack {
                axes: std::array::from_fn(|axis| lanes.map(|lane| lane.0[axis])),
                weights: lanes.map(|lane| lane.1),
            }
        };
        let packs = if is_one_trip { longest.div_ceil(LANES) } else { longest };
        Self { packs: (0..packs).map(pack).collect(), is_one_trip }
    }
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
    /// `step` over its squared length: its product with a point gives the share of the way.
    gauge: [T; D],
}

impl<T: Real, const D: usize> Path<T, D> {
    pub fn new(points: &[[T; D]]) -> Self {
        let mut corners = points.to_vec();
        corners.dedup();
        if corners.len() == 1 {
            corners.push(corners[0]);
        }
        let segment = |&[start, end]: &[[T; D]; 2]| {
            let step: [T; D] = std::array::from_fn(|axis| end[axis] - start[axis]);
            let square = step.iter().fold(T::min_positive_value(), |sum, &s| sum + s * s);
            Segment { start, step, gauge: step.map(|s| s / square) }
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

/// About how many segments and boxes a fix is held against, in a path of this many.
pub(super) fn cost_of_path(segments: usize) -> usize {
    if segments > UNBOXED_SEGMENTS { 7 * segments.isqrt() } else { segments }
}

/// Writes SPD from the bundle's trip `lane` to `paths[p]` into `means[p][lane]`.
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512dq+avx512bw",
    "x86_64+avx2+fma"
))]
pub(super) fn mean_distances<T: Real, const D: usize>(
    bundle: &Bundle<T, D>,
    paths: &[Path<T, D>],
    means: &mut Lanes<Lanes<f32>>,
) {
    // Without the instruction a fused multiply-add is a slow library call.
    const FUSED: bool =
        multiversion::target::target_cfg_f!(any(target_feature = "fma", target_arch = "aarch64"));
    for (path, mean) in paths.iter().zip(means) {
        let (mut sums, mut likeliest_run) = ([0.0; LANES], 0);
        for pack in &bundle.packs {
            let squares = if path.boxes.is_empty() {
                nearer::<T, D, FUSED>(&pack.axes, &path.segments, [T::infinity(); LANES])
            } else {
                search::<T, D, FUSED>(&pack.axes, path, &mut likeliest_run)
            };
            for lane in 0..LANES {
                sums[lane] += pack.weights[lane] * squares[lane].ground_m();
            }
        }
        *mean = if bundle.is_one_trip { [sums.iter().sum(); LANES] } else { sums };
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
                share = multiply_add::<T, FUSED>(offset[axis], segment.gauge[axis], share);
            }
            let share = clamp(share, T::zero(), T::one());
            for (offset, step) in offset.into_iter().zip(segment.step) {
                let rest = multiply_add::<T, FUSED>(-share, step, offset);
                square = multiply_add::<T, FUSED>(rest, rest, square);
            }
            best[lane] = if square < best[lane] { square } else { best[lane] };
        }
    }
    best
}

#[inline(always)]
fn multiply_add<T: Real, const FUSED: bool>(a: T, b: T, c: T) -> T {
    if FUSED { a.mul_add(b, c) } else { a * b + c }
}

/// Two instructions; the standard `clamp` also pays for NaN.
#[inline(always)]
fn clamp<T: Real>(value: T, low: T, high: T) -> T {
    let value = if value > low { value } else { low };
    if value < high { value } else { high }
}
