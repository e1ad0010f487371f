//! Distances between the points of a grid, sixteen at a time.
//!
//! A coordinate counts millionths of a cell and wraps every 4,096 cells. Differences between
//! neighbours are exact all the same, and a point takes 12 bytes anywhere on the globe.

use std::ops::Range;

pub(super) const LANES: usize = 16;
pub(super) const CELL_BITS: u32 = 20;
/// The square of Eps, which is a cell's diagonal.
pub(super) const EPS_SQUARED: f32 = 3.0 * (1u64 << (2 * CELL_BITS)) as f32;

pub(super) type Point = [i32; 3];

/// An axis each, with [`LANES`] to spare at the end.
pub(super) struct Points(pub [Vec<i32>; 3]);

impl Points {
    #[inline(always)]
    pub fn get(&self, number: usize) -> Point {
        [self.0[0][number], self.0[1][number], self.0[2][number]]
    }

    /// From `point` to the points from `first` on.
    #[inline(always)]
    fn squares(&self, point: Point, first: usize) -> [f32; LANES] {
        let mut squares = [0.0; LANES];
        for (axis, own) in self.0.iter().zip(point) {
            let others = &axis[first..first + LANES];
            for lane in 0..LANES {
                let apart = others[lane].wrapping_sub(own) as f32;
                squares[lane] += apart * apart;
            }
        }
        squares
    }
}

/// Pushes for each of the `own` points whether `wanted` points of the `runs` are within Eps.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
pub(super) fn mark_cores(
    points: &Points,
    own: Range<usize>,
    runs: &[Range<usize>],
    wanted: usize,
    is_core: &mut Vec<bool>,
) {
    for number in own {
        let (point, mut found) = (points.get(number), 0);
        'search: for run in runs {
            let mut first = run.start;
            while first < run.end {
                let (squares, left) = (points.squares(point, first), (run.end - first) as u32);
                let mut within = 0u32;
                for (lane, square) in (0..).zip(squares) {
                    within += u32::from((square <= EPS_SQUARED) & (lane < left));
                }
                found += within as usize;
                if found >= wanted {
                    break 'search;
                }
                first += LANES;
            }
        }
        is_core.push(found >= wanted);
    }
}

/// The squared distance to the nearest core point of `run`, or any that is at most `enough`.
///
/// `is_core` has [`LANES`] to spare.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
pub(super) fn nearest_core(
    points: &Points,
    is_core: &[bool],
    point: Point,
    run: Range<usize>,
    enough: f32,
) -> f32 {
    // Floats without a sign sort as their bits do, and integers have a cheaper minimum.
    let (mut least, mut first) = (f32::INFINITY.to_bits(), run.start);
    while first < run.end && least > enough.to_bits() {
        let (squares, left) = (points.squares(point, first), (run.end - first) as u32);
        let cores = &is_core[first..first + LANES];
        for lane in 0..LANES {
            let counts = cores[lane] & ((lane as u32) < left);
            least = least.min(if counts { squares[lane].to_bits() } else { u32::MAX });
        }
        first += LANES;
    }
    f32::from_bits(least)
}

/// A box within one cell, where coordinates do not wrap.
#[derive(Clone, Copy)]
pub(super) struct Box3 {
    low: Point,
    high: Point,
}

impl Box3 {
    #[inline]
    pub fn at(point: Point) -> Self {
        Self { low: point, high: point }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            low: std::array::from_fn(|axis| self.low[axis].min(other.low[axis])),
            high: std::array::from_fn(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    /// The square of the least distance between the two.
    #[inline]
    pub fn gap_squared(&self, other: &Self) -> f32 {
        let gap = |axis: usize| {
            let above = self.low[axis].wrapping_sub(other.high[axis]);
            (above.max(other.low[axis].wrapping_sub(self.high[axis])).max(0) as f32).powi(2)
        };
        gap(0) + gap(1) + gap(2)
    }

    pub fn longest_axis(&self) -> usize {
        (0..3).max_by_key(|&axis| self.high[axis] - self.low[axis]).unwrap_or(0)
    }
}
