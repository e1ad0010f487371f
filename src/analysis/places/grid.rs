//! Points sorted into cubic cells whose diagonal is Eps.
//!
//! Cubes in space are right anywhere on the globe. With the third axis pointing up at the data's
//! middle, a city fills one or two layers, and the search costs about what a flat one would.
//!
//! The sort deals the points into buckets that fit a core's cache, and sorts each alone. Keys are
//! computed twice rather than stored, which is faster than the memory that they would take.

use std::ops::Range;

use rayon::prelude::*;

use super::Subset;
use super::cells::{Cell, Cells, REACH};
use super::lanes::{CELL_BITS, LANES, Points};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::{LatLon, Plane, ROUNDER};

const BUCKET_POINTS: usize = 2048;
const MOST_BUCKETS: usize = 4096;
/// The keys sampled for each bucket, to make the buckets about equal.
const OVERSAMPLING: usize = 4;
const BATCH_POINTS: usize = 1 << 15;

pub(super) struct Grid {
    /// Cell by cell.
    pub points: Points,
    /// Which member of the subset each of them is.
    pub members: Vec<u32>,
    pub cells: Cells,
    /// Where each cell's points begin, and the last one's end.
    starts: Vec<u32>,
}

/// All members, dealt to buckets in the order of their cells.
pub(super) struct Buckets<'a> {
    ruler: CellScale<'a>,
    fences: Vec<u128>,
    batches: Vec<Batch>,
}

/// Some buckets whose points are clustered together.
pub(super) struct Slab {
    /// With enough on both sides that its own points, and the points near those, have all their neighbours.
    buckets: Range<usize>,
    /// Of the points in its grid.
    pub own: Range<usize>,
}

impl<'a> Buckets<'a> {
    /// `eps_m` must be at least a centimetre, for the Earth's cells to fit in 32 bits.
    pub fn new(subset: Subset<'a>, eps_m: f64, token: &CancelToken) -> Result<Self> {
        let count = subset.len();
        let units_per_m = 3f64.sqrt() / eps_m * f64::from(1 << CELL_BITS);
        let ruler = CellScale { subset, plane: subset.plane(), units_per_m };
        let fences = ruler.fences();
        let deal = |first: usize| {
            token.check()?;
            Ok(Batch::new(&ruler, first..count.min(first + BATCH_POINTS), &fences))
        };
        let starts = (0..count).into_par_iter().step_by(BATCH_POINTS);
        let batches = starts.map(deal).collect::<Result<_>>()?;
        Ok(Self { ruler, fences, batches })
    }

    fn points(&self, buckets: Range<usize>) -> usize {
        let dealt = |batch: &Batch| batch.starts[buckets.end] - batch.starts[buckets.start];
        self.batches.iter().map(|batch| usize::from(dealt(batch))).sum()
    }

    /// Each has about so many `points` of its own, or more where its sides would outweigh them.
    pub fn slabs(&self, points: usize) -> Vec<Slab> {
        let (count, fences) = (self.fences.len() + 1, &self.fences);
        let row = |fence: &u128| (fence >> 96) as u64;
        let with_sides = |own: &Range<usize>| {
            let start = own.start.checked_sub(1).map_or(0, |below| {
                fences.partition_point(|fence| row(fence) + 2 * REACH < row(&fences[below]))
            });
            let end = fences.get(own.end - 1).map_or(count, |above| {
                1 + fences.partition_point(|fence| row(fence) <= row(above) + 2 * REACH)
            });
            start..end
        };
        let (mut slabs, mut own) = (Vec::new(), 0..0);
        let step = count.div_ceil(self.ruler.subset.len().div_ceil(points));
        while own.end < count {
            own.end = count.min(own.end + step);
            let buckets = with_sides(&own);
            if 2 * buckets.len() <= 3 * own.len() || own.end == count {
                let first = self.points(buckets.start..own.start);
                slabs.push(Slab { buckets, own: first..first + self.points(own.clone()) });
                own.start = own.end;
            }
        }
        slabs
    }
}

impl Grid {
    pub fn new(all: &Buckets, slab: &Slab, token: &CancelToken) -> Result<Self> {
        let (Buckets { ruler, batches, .. }, count) = (all, all.points(slab.buckets.clone()));
        let zeros = |count| token.filled(count, || 0);
        let (mut axes, mut members) = (
            [zeros(count + LANES)?, zeros(count + LANES)?, zeros(count + LANES)?],
            token.filled(count, || 0)?,
        );
        let (mut rest, mut first) =
            ((axes.each_mut().map(|axis| &mut axis[..]), &mut members[..]), 0);
        let bucket = |number: usize| {
            let size = all.points(number..number + 1);
            first += size;
            Some(Bucket {
                number,
                first: first - size,
                axes: rest.0.each_mut().map(|axis| axis.split_off_mut(..size).unwrap_or_default()),
                members: rest.1.split_off_mut(..size)?,
            })
        };
        let buckets: Vec<_> = slab.buckets.clone().filter_map(bucket).collect();
        let sort = |bucket: Bucket| token.check().map(|()| bucket.sort(ruler, batches));
        let runs = buckets.into_par_iter().map(sort).collect::<Result<Vec<_>>>()?;

        let most_cells = runs.iter().map(|run| run.len()).sum();
        let (mut cells, mut starts) =
            (Cells::with_capacity(most_cells), Vec::with_capacity(most_cells + 1));
        for run in runs {
            token.check()?;
            // A crowded cell goes on from the bucket before.
            let last = cells.len().checked_sub(1).map(|last| cells.get(last));
            let new = &run[usize::from(run.first().is_some_and(|own| Some(own.cell()) == last))..];
            cells.extend(new.iter().map(CellStart::cell));
            starts.extend(new.iter().map(|own| own.start));
        }
        starts.push(count as u32);
        Ok(Self { points: Points(axes), members, cells, starts })
    }

    /// The points of a run of cells.
    #[inline]
    pub fn points_of(&self, cells: Range<usize>) -> Range<usize> {
        self.starts[cells.start] as usize..self.starts[cells.end] as usize
    }

    #[inline]
    pub fn points_in(&self, cell: usize) -> Range<usize> {
        self.points_of(cell..cell + 1)
    }
}

/// Measures members in fractions of a cell.
struct CellScale<'a> {
    subset: Subset<'a>,
    plane: Plane,
    units_per_m: f64,
}

/// For each axis and point: the cell above [`CELL_BITS`], and the place within it below.
struct Coordinates([Vec<u64>; 3]);

impl CellScale<'_> {
    fn measure(&self, members: impl Iterator<Item = usize>) -> Coordinates {
        let positions: Vec<_> = members.map(|member| self.subset.get(member)).collect();
        let mut axes = [(); 3].map(|()| vec![0; positions.len()]);
        in_units(&positions, &self.plane, self.units_per_m, &mut axes);
        Coordinates(axes)
    }

    /// The keys between the buckets.
    fn fences(&self) -> Vec<u128> {
        let count = self.subset.len();
        let step = BUCKET_POINTS.max(count / MOST_BUCKETS) / OVERSAMPLING;
        let sample = self.measure((0..count).step_by(step));
        let mut keys: Vec<_> = (0..count.div_ceil(step)).map(|i| sample.key(i, i * step)).collect();
        keys.sort_unstable();
        keys.into_iter().step_by(OVERSAMPLING).skip(1).collect()
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn in_units(positions: &[LatLon], plane: &Plane, units_per_m: f64, axes: &mut [Vec<u64>; 3]) {
    let ([xs, ys, zs], plane) = (axes, *plane);
    for (position, ((x, y), z)) in positions.iter().zip(xs.iter_mut().zip(ys).zip(zs)) {
        let [east_m, north_m, up_m] = plane.rotate(position.xyz());
        *x = (east_m * units_per_m + ROUNDER).to_bits();
        *y = (north_m * units_per_m + ROUNDER).to_bits();
        *z = (up_m * units_per_m + ROUNDER).to_bits();
    }
}

impl Coordinates {
    /// Sorts by cell, and within it by `tag`.
    #[inline]
    fn key(&self, point: usize, tag: usize) -> u128 {
        let cell = |axis: usize| u128::from((self.0[axis][point] >> CELL_BITS) as u32);
        cell(0) << 96 | cell(1) << 64 | cell(2) << 32 | tag as u128
    }
}

/// A run of members, dealt to the buckets.
struct Batch {
    first: usize,
    /// From `first`, bucket by bucket.
    offsets: Vec<u16>,
    starts: Vec<u16>,
}

impl Batch {
    fn new(ruler: &CellScale, members: Range<usize>, fences: &[u128]) -> Self {
        let (mut buckets, mut bucket) = (Vec::with_capacity(members.len()), 0);
        let mut starts = vec![0; fences.len() + 3];
        for first in members.clone().step_by(BUCKET_POINTS) {
            let some = first..members.end.min(first + BUCKET_POINTS);
            let coordinates = ruler.measure(some.clone());
            for member in some {
                let key = coordinates.key(member - first, member);
                // A fix mostly lies near the one before.
                if bucket > 0 && key < fences[bucket - 1]
                    || fences.get(bucket).is_some_and(|&fence| fence <= key)
                {
                    bucket = fences.partition_point(|&fence| fence <= key);
                }
                buckets.push(bucket as u16);
                starts[bucket + 2] += 1;
            }
        }
        (1..starts.len()).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        let mut offsets = vec![0; members.len()];
        for (offset, bucket) in (0..).zip(buckets) {
            let next = &mut starts[usize::from(bucket) + 1];
            offsets[usize::from(*next)] = offset;
            *next += 1;
        }
        Self { first: members.start, offsets, starts }
    }

    fn dealt_to(&self, bucket: usize) -> &[u16] {
        &self.offsets[self.starts[bucket].into()..self.starts[bucket + 1].into()]
    }
}

/// A cell and its first point, with no padding between.
#[derive(Clone, Copy)]
struct CellStart {
    column: u64,
    layer: u32,
    start: u32,
}

impl CellStart {
    fn cell(&self) -> Cell {
        Cell { column: self.column, layer: self.layer }
    }
}

/// One bucket's part of the grid.
struct Bucket<'a> {
    number: usize,
    first: usize,
    axes: [&'a mut [i32]; 3],
    members: &'a mut [u32],
}

impl Bucket<'_> {
    /// Fills in its points, and returns its cells with their starts.
    fn sort(self, ruler: &CellScale, batches: &[Batch]) -> Box<[CellStart]> {
        let mut members = Vec::with_capacity(self.members.len());
        for batch in batches {
            let dealt = batch.dealt_to(self.number).iter();
            members.extend(dealt.map(|&offset| batch.first + usize::from(offset)));
        }
        let coordinates = ruler.measure(members.iter().copied());
        let mut keys: Vec<_> = (0..members.len()).map(|i| coordinates.key(i, i)).collect();
        keys.sort_unstable();

        let order = || keys.iter().map(|&key| key as u32 as usize);
        for (sorted, axis) in self.axes.into_iter().zip(&coordinates.0) {
            sorted.iter_mut().zip(order()).for_each(|(units, i)| *units = axis[i] as i32);
        }
        self.members.iter_mut().zip(order()).for_each(|(member, i)| *member = members[i] as u32);
        let mut start = self.first;
        let cell = |same: &[u128]| {
            start += same.len();
            let (column, layer) = ((same[0] >> 64) as u64, (same[0] >> 32) as u32);
            CellStart { column, layer, start: (start - same.len()) as u32 }
        };
        // Copied, since a list that has grown has room to spare.
        Vec::from_iter(keys.chunk_by(|a, b| a >> 32 == b >> 32).map(cell))[..].into()
    }
}
