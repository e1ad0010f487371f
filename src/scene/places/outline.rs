//! The ground that each place covers: its fixes gathered in cells, and a ring around those.

use georust::concave_hull::ConcaveHullOptions;
use georust::{ConcaveHull, ConvexHull, Coord, LineString};
use rayon::prelude::*;

use crate::analysis::places::{NOISE, Place};
use crate::engine::{Analysis, FoundPlaces, Staged};
use crate::error::Result;
use crate::geo::WorldPoint;
use crate::scene::ProjectedData;

/// Finer cells would only trace the error of the fixes.
const LEAST_CELL_M: f64 = 2.0;

/// The fixes of one place in one cell.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CellCount {
    place: u32,
    cell: [i32; 2],
    first_fix: u32,
    fixes: u32,
}

/// The ground of one place.
pub struct Footprint {
    /// The place's centre, from which the cells count.
    pub origin: WorldPoint,
    /// Of a cell, in the world's units.
    side: f64,
    /// Those with a fix, by column and row.
    cells: Vec<[i32; 2]>,
    /// A fix in the cell that has most, and where it lies.
    pub busiest: (usize, WorldPoint),
    /// How far the outline reaches from the origin along either axis, in the world's units.
    pub span: f64,
    /// Closed, and anticlockwise on the map. It is convex unless the place is a strip.
    pub outline: Vec<WorldPoint>,
}

impl Footprint {
    pub fn of_all(analysis: &Analysis, found: &Staged<FoundPlaces>) -> Result<Staged<Vec<Self>>> {
        const BATCH: usize = 1 << 16;
        let (projected, token) = (ProjectedData::of(analysis)?, analysis.token());
        analysis.stage_of_fixes(("footprints", found), 1, || {
            let empty = |place| Self::empty(place, &projected);
            let mut all: Vec<_> = found.places.iter().map(empty).collect();
            let counted = |(batch, labels): (usize, &[u32])| {
                token.check()?;
                let kept = (batch * BATCH..).zip(labels).filter(|&(_, &label)| label != NOISE);
                let alone = |(fix, &place): (usize, &u32)| {
                    let cell = all[place as usize].cell(projected.points[fix]);
                    CellCount { place, cell, first_fix: fix as u32, fixes: 1 }
                };
                let mut cells: Vec<_> = kept.map(alone).collect();
                add_up(&mut cells);
                cells.sort_unstable();
                add_up(&mut cells);
                Ok(cells)
            };
            let batches = found.clustering.labels.par_chunks(BATCH).enumerate().map(counted);
            let mut cells = batches.collect::<Result<Vec<_>>>()?.concat();
            cells.par_sort_unstable();
            add_up(&mut cells);
            let of_places: Vec<_> = cells.chunk_by(|a, b| a.place == b.place).collect();
            (&mut all, of_places, &found.places).into_par_iter().try_for_each(
                |(one, cells, place)| {
                    token.check().map(|()| one.fill(cells, place.is_strip(), &projected.points))
                },
            )?;
            Ok(all)
        })
    }

    fn empty(place: &Place, projected: &ProjectedData) -> Self {
        let (origin, across_m) =
            (projected.aspect.project(place.centre), place.bounds.diagonal_m());
        // A spot needs few cells, and a strip enough to follow its road.
        let side_m = (across_m / 16.0).clamp(LEAST_CELL_M, 15.0).max(across_m / 384.0);
        let (cells, outline) = (Vec::new(), Vec::new());
        Self {
            origin,
            side: side_m / origin.unit_m(),
            cells,
            busiest: (0, origin),
            span: 0.0,
            outline,
        }
    }

    fn cell(&self, point: WorldPoint) -> [i32; 2] {
        point.offset_from(self.origin).map(|units| (units as f64 / self.side).round() as i32)
    }

    fn fill(&mut self, counts: &[CellCount], is_strip: bool, points: &[WorldPoint]) {
        let (origin, side) = (self.origin, self.side);
        self.cells = counts.iter().map(|count| count.cell).collect();
        if let Some(&CellCount { first_fix, .. }) = counts.iter().max_by_key(|count| count.fixes) {
            self.busiest = (first_fix as usize, points[first_fix as usize]);
        }
        let farthest = self.cells.iter().flatten().map(|cells| cells.unsigned_abs()).max();
        self.span = f64::from(farthest.unwrap_or(0) + 1) * side;

        let is_on_edge = |&&[x, y]: &&[i32; 2]| {
            let beside = [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]];
            beside.iter().any(|cell| self.cells.binary_search(cell).is_err())
        };
        let edge = self.cells.iter().filter(is_on_edge);
        let middles = LineString::from_iter(edge.map(|cell| Coord::from(cell.map(f64::from))));
        let hull = match is_strip {
            true => padded(&middles).concave_hull_with_options(ConcaveHullOptions {
                concavity: 1.0,
                length_threshold: 3.0,
            }),
            false if middles.0.len() < 8 => padded(&middles).convex_hull(),
            false => padded(middles.convex_hull().exterior()).convex_hull(),
        };
        // The map's y runs south, which turns the hull's sense round.
        self.outline = hull
            .exterior()
            .coords()
            .rev()
            .map(|at| origin.shifted([at.x * side, at.y * side]))
            .collect();
    }

    /// From `point` to its nearest fix, to within a cell.
    pub fn distance_m(&self, point: WorldPoint) -> f64 {
        let [x, y] = self.cell(point).map(f64::from);
        let away = |cell: &[i32; 2]| (f64::from(cell[0]) - x).hypot(f64::from(cell[1]) - y);
        let cells = self.cells.iter().map(away).fold(f64::INFINITY, f64::min);
        (cells - 1.5).max(0.0) * self.side * self.origin.unit_m()
    }
}

/// Merges neighbours that count the same cell.
fn add_up(counts: &mut Vec<CellCount>) {
    counts.dedup_by(|next, kept| {
        let is_same = (next.place, next.cell) == (kept.place, kept.cell);
        kept.fixes += if is_same { next.fixes } else { 0 };
        is_same
    });
}

/// An octagon around each cell, wide enough to hold its corners.
fn padded(middles: &LineString) -> LineString {
    const FAR: f64 = 1.125;
    const NEAR: f64 = 0.4375;
    let half = [[FAR, NEAR], [NEAR, FAR], [-NEAR, FAR], [-FAR, NEAR]].map(Coord::from);
    middles.coords().flat_map(|&at| half.map(|step| [at + step, at - step])).flatten().collect()
}
