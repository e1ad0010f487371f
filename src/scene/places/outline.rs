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

/// The ground of one place.
pub struct Footprint {
    /// The middle of the first cell, and the side of each in the world's units.
    origin: WorldPoint,
    side: f64,
    /// Those with a fix, by column and row.
    cells: Vec<[i32; 2]>,
    /// The middle of the cell with most fixes.
    pub busiest: WorldPoint,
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
            let counted = |(points, labels): (&[WorldPoint], &[u32])| {
                token.check()?;
                let kept = labels.iter().zip(points).filter(|&(&label, _)| label != NOISE);
                let mut cells: Vec<_> =
                    kept.map(|(&label, &at)| ((label, all[label as usize].cell(at)), 1)).collect();
                add_up(&mut cells);
                cells.sort_unstable();
                add_up(&mut cells);
                Ok(cells)
            };
            let labels = found.clustering.labels.par_chunks(BATCH);
            let batches = projected.points.par_chunks(BATCH).zip(labels).map(counted);
            let mut cells = batches.collect::<Result<Vec<_>>>()?.concat();
            cells.par_sort_unstable();
            add_up(&mut cells);
            let of_places: Vec<_> = cells.chunk_by(|a, b| a.0.0 == b.0.0).collect();
            (&mut all, of_places, &found.places).into_par_iter().try_for_each(
                |(one, cells, place)| token.check().map(|()| one.fill(cells, place.is_strip())),
            )?;
            Ok(all)
        })
    }

    fn empty(place: &Place, projected: &ProjectedData) -> Self {
        let (origin, across_m) =
            (projected.aspect.project(place.centre), place.bounds.diagonal_m());
        // A spot needs few cells, and a strip enough to follow its road.
        let side_m = (across_m / 16.0).clamp(LEAST_CELL_M, 15.0).max(across_m / 128.0);
        let (cells, outline) = (Vec::new(), Vec::new());
        Self { origin, side: side_m / origin.unit_m(), cells, busiest: origin, outline }
    }

    fn cell(&self, point: WorldPoint) -> [i32; 2] {
        point.offset_from(self.origin).map(|units| (units as f64 / self.side).round() as i32)
    }

    fn fill(&mut self, counts: &[((u32, [i32; 2]), usize)], is_strip: bool) {
        let (origin, side) = (self.origin, self.side);
        let point = |[x, y]: [f64; 2]| origin.shifted([x * side, y * side]);
        self.cells = counts.iter().map(|&((_, cell), _)| cell).collect();
        let busiest = counts.iter().max_by_key(|&&(_, fixes)| fixes);
        self.busiest = busiest.map_or(origin, |((_, cell), _)| point(cell.map(f64::from)));

        let middles = self.cells.iter().map(|cell| Coord::from(cell.map(f64::from)));
        let middles = LineString::from_iter(middles);
        let hull = match is_strip {
            true => padded(&middles).concave_hull_with_options(ConcaveHullOptions {
                concavity: 1.0,
                length_threshold: 3.0,
            }),
            false if middles.0.len() < 8 => padded(&middles).convex_hull(),
            false => padded(middles.convex_hull().exterior()).convex_hull(),
        };
        // The map's y runs south, which turns the hull's sense round.
        self.outline = hull.exterior().coords().rev().map(|at| point([at.x, at.y])).collect();
    }

    /// From `point` to its nearest fix, to within a cell.
    pub fn distance_m(&self, point: WorldPoint) -> f64 {
        let [x, y] = self.cell(point).map(f64::from);
        let away = |cell: &[i32; 2]| (f64::from(cell[0]) - x).hypot(f64::from(cell[1]) - y);
        let cells = self.cells.iter().map(away).fold(f64::INFINITY, f64::min);
        (cells - 1.5).max(0.0) * self.side * self.origin.unit_m()
    }
}

/// Merges neighbours with the same key.
fn add_up<Key: PartialEq>(counts: &mut Vec<(Key, usize)>) {
    counts.dedup_by(|next, kept| (next.0 == kept.0).then(|| kept.1 += next.1).is_some());
}

/// An octagon around each cell, wide enough to hold its corners.
fn padded(middles: &LineString) -> LineString {
    const FAR: f64 = 1.125;
    const NEAR: f64 = 0.4375;
    let half = [[FAR, NEAR], [NEAR, FAR], [-NEAR, FAR], [-FAR, NEAR]].map(Coord::from);
    middles.coords().flat_map(|&at| half.map(|step| [at + step, at - step])).flatten().collect()
}
