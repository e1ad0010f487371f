//! Fixes laid out for vector instructions.
//!
//! The loops over lanes are plain, so that the compiler turns them into AVX-512, AVX2 or NEON.

use num_traits::Float;

use super::Outline;
use crate::geo::arc_m;

pub(super) const LANES: usize = 16;

pub(super) type Lanes<T> = [T; LANES];

/// `f32` holds metres on a plane, and `f64` metres in space.
pub(super) trait Real: Float + From<f32> + Send + Sync + 'static {
    /// The distance along the ground, from the square of the straight one.
    fn ground_m(self) -> f32;

    /// Of two that are not negative. The standard `min` also pays for NaN.
    #[inline(always)]
    fn least(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    /// Brought to between 0 and 1.
    #[inline(always)]
    fn share(self) -> Self {
        (if self > Self::zero() { self } else { Self::zero() }).least(Self::one())
    }
}

impl Real for f32 {
    #[inline(always)]
    fn ground_m(self) -> f32 {
        self.sqrt()
    }

    // These sort as their bits do, and comparing integers leaves the units that multiply free.
    #[inline(always)]
    fn least(self, other: Self) -> Self {
        Self::from_bits(self.to_bits().min(other.to_bits()))
    }

    #[inline(always)]
    fn share(self) -> Self {
        Self::from_bits((self.to_bits() as i32).clamp(0, 1f32.to_bits() as i32) as u32)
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
pub(super) struct PackedFixes<T, const D: usize> {
    pub packs: Vec<Pack<T, D>>,
    pub is_one_trip: bool,
}

#[repr(C, align(64))]
pub(super) struct Pack<T, const D: usize> {
    pub axes: [Lanes<T>; D],
    /// Each fix's share of its trip's mean; 0 for padding.
    pub weights: Lanes<f32>,
}

impl<T: Real, const D: usize> PackedFixes<T, D> {
    pub fn new(trips: &[&Outline<T, D>], is_one_trip: bool) -> Self {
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

/// Without the instruction, a `FUSED` multiply-add would be a slow library call.
#[inline(always)]
pub(super) fn multiply_add<T: Real, const FUSED: bool>(a: T, b: T, c: T) -> T {
    if FUSED { a.mul_add(b, c) } else { a * b + c }
}
