//! DBSCAN (Ester, Kriegel, Sander and Xu 1996), exact, on a grid and on all cores.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::Subset;
use super::cells::{Cells, Rows};
use super::grid::{Buckets, Grid};
use super::lanes::{self, Box3, EPS_SQUARED, LANES, Point};
use super::union_find::UnionFind;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::chord_m;

/// The label of a point in no cluster.
pub const NOISE: u32 = u32::MAX;
/// No receiver resolves less.
const SMALLEST_EPS_M: f64 = 0.01;
/// More points are clustered a slab at a time, so that their grid takes little memory.
const SLAB_POINTS: usize = 1 << 21;
/// Two cells are compared point by point for this many pairs, and then halved instead.
const MOST_PAIRS: usize = 1 << 16;

/// Labels each point with its cluster, numbered from 0 in order of appearance, or with [`NOISE`].
///
/// A core point has at least `min_pts` points, itself included, within `eps_m`. A border point
/// joins its nearest core point. Distances are rounded to a millionth of `eps_m`. No list of
/// neighbours is stored, so dense data costs no more memory than sparse.
///
/// ```
/// use whither::analysis::places::{NOISE, Subset, dbscan};
/// use whither::{cancel::CancelToken, geo::LatLon};
/// let positions = [47.0, 47.0001, 47.0002, 48.0].map(|lat| LatLon::new(lat, 8.0));
/// assert_eq!(dbscan(Subset::all(&positions), 15.0, 3, &CancelToken::default())?, [0, 0, 0, NOISE]);
/// # Ok::<(), whither::error::Error>(())
/// ```
pub fn dbscan(subset: Subset, eps_m: f64, min_pts: usize, token: &CancelToken) -> Result<Vec<u32>> {
    in_slabs(subset, (eps_m, min_pts), SLAB_POINTS, token)
}

fn in_slabs(
    subset: Subset,
    (eps_m, min_pts): (f64, usize),
    slab_points: usize,
    token: &CancelToken,
) -> Result<Vec<u32>> {
    if subset.len() < min_pts.max(1) {
        return Ok(vec![NOISE; subset.len()]);
    }
    let buckets = Buckets::new(subset, chord_m(eps_m.max(SMALLEST_EPS_M)), token)?;
    let labels = token.filled(subset.len(), || AtomicU32::new(NOISE))?;
    // Each slab has pieces of clusters. Those that share a core point are one.
    let (mut pieces, mut pairs) = (0, Vec::new());
    for slab in buckets.slabs(slab_points) {
        let grid = Grid::new(&buckets, &slab, token)?;
        let cores = Cores::find(&grid, min_pts, token)?;
        let mut piece_of_cell = cores.connect(token)?.numbers();
        piece_of_cell.iter_mut().for_each(|piece| *piece += pieces);
        pairs.extend(cores.label((&piece_of_cell, &slab.own), &labels, token)?);
        pieces = piece_of_cell.iter().max().map_or(pieces, |last| last + 1);
    }
    let sets = UnionFind::new(pieces as usize);
    pairs.into_iter().for_each(|[a, b]| sets.join(a as usize, b as usize));

    let mut labels: Vec<_> = labels.into_iter().map(AtomicU32::into_inner).collect();
    let (mut number_of_root, mut clusters) = (vec![NOISE; pieces as usize], 0);
    for same in labels.chunk_by_mut(|a, b| a == b).filter(|same| same[0] != NOISE) {
        token.check()?;
        let number = &mut number_of_root[sets.root(same[0] as usize)];
        if *number == NOISE {
            (*number, clusters) = (clusters, clusters + 1);
        }
        same.fill(*number);
    }
    Ok(labels)
}

/// The core points of a grid. Those of one cell are within Eps of each other, so cells are joined.
struct Cores<'a> {
    grid: &'a Grid,
    is_core: Vec<bool>,
    /// The cells that have core points.
    cells: Cells,
    /// For each of those: its number in the grid, and the box around its core points.
    boxes: Vec<(u32, Box3)>,
}

/// What a task has found of the cores, and room for its work.
#[derive(Default)]
struct Finding {
    is_core: Vec<bool>,
    boxes: Vec<(u32, Box3)>,
    runs: Vec<Range<usize>>,
}

impl Finding {
    fn visit(&mut self, grid: &Grid, cell: usize, rows: &Rows, min_pts: usize) {
        let (own, before) = (grid.points_in(cell), self.is_core.len());
        let around = || rows.iter().map(|row| grid.points_of(row.clone()).len()).sum::<usize>();
        if own.len() >= min_pts {
            self.is_core.resize(before + own.len(), true);
        } else if around() < min_pts {
            return self.is_core.resize(before + own.len(), false);
        } else {
            self.gather_runs(grid, cell, rows);
            lanes::mark_cores(&grid.points, own.clone(), &self.runs, min_pts, &mut self.is_core);
        }
        let cores = own.zip(&self.is_core[before..]).filter(|&(_, &is_core)| is_core);
        let bounds = cores.map(|(point, _)| Box3::at(grid.points.get(point))).reduce(Box3::union);
        self.boxes.extend(bounds.map(|bounds| (cell as u32, bounds)));
    }

    /// The points that may be within Eps, the nearest rows first.
    fn gather_runs(&mut self, grid: &Grid, cell: usize, rows: &Rows) {
        let here = grid.cells.get(cell);
        self.runs.clear();
        for row in [2, 1, 3, 0, 4].map(|row| rows[row].clone()) {
            let mut start = row.start;
            for other in row.clone().filter(|&other| !grid.cells.is_level_with(other, here)) {
                self.runs.extend((start < other).then(|| grid.points_of(start..other)));
                start = other + 1;
            }
            self.runs.push(grid.points_of(start..row.end));
        }
    }
}

impl<'a> Cores<'a> {
    fn find(grid: &'a Grid, min_pts: usize, token: &CancelToken) -> Result<Self> {
        let found = grid.cells.sweep(&grid.cells, token, |cell, rows, finding: &mut Finding| {
            finding.visit(grid, cell, rows, min_pts);
            token.check()
        })?;
        let count = found.iter().map(|part| part.boxes.len()).sum();
        let (mut cells, mut boxes) = (Cells::with_capacity(count), Vec::with_capacity(count));
        let mut is_core = Vec::with_capacity(grid.members.len() + LANES);
        for part in found {
            token.check()?;
            cells.extend(part.boxes.iter().map(|&(cell, _)| grid.cells.get(cell as usize)));
            boxes.extend(part.boxes);
            is_core.extend(part.is_core);
        }
        is_core.extend([false; LANES]);
        Ok(Self { grid, is_core, cells, boxes })
    }

    fn points_in(&self, cell: usize) -> Range<usize> {
        self.grid.points_in(self.boxes[cell].0 as usize)
    }

    fn of(&self, cell: usize) -> impl Iterator<Item = Point> {
        self.points_in(cell).filter(|&i| self.is_core[i]).map(|i| self.grid.points.get(i))
    }

    /// The squared distance to the nearest core point of `cell`, if that is under `limit`.
    /// One that is at most `enough` ends the search.
    fn nearest(&self, point: Point, cell: usize, limit: f32, enough: f32) -> Option<f32> {
        let (points, run) = (&self.grid.points, self.points_in(cell));
        (Box3::at(point).gap_squared(&self.boxes[cell].1) < limit)
            .then(|| lanes::nearest_core(points, &self.is_core, point, run, enough))
            .filter(|&square| square < limit)
    }

    fn connect(&self, token: &CancelToken) -> Result<UnionFind> {
        let sets = UnionFind::new(self.cells.len());
        self.cells.sweep(&self.cells, token, |cell, rows, (): &mut ()| {
            let (here, mut root) = (self.cells.get(cell), sets.root(cell));
            for row in [cell + 1..rows[2].end, rows[3].clone(), rows[4].clone()] {
                for other in row {
                    if sets.root(other) != root
                        && self.cells.is_level_with(other, here)
                        && self.boxes[cell].1.gap_squared(&self.boxes[other].1) <= EPS_SQUARED
                        && self.touch(cell, other)
                    {
                        sets.join(cell, other);
                        root = sets.root(cell);
                    }
                }
            }
            token.check()
        })?;
        Ok(sets)
    }

    /// Whether a core point of `a` is within Eps of one of `b`.
    fn touch(&self, a: usize, b: usize) -> bool {
        let bounds = self.boxes[b].1;
        let mut near =
            self.of(a).filter(|&point| Box3::at(point).gap_squared(&bounds) <= EPS_SQUARED);
        let tries = MOST_PAIRS / self.points_in(b).len() + 1;
        let reaches = |point| self.nearest(point, b, EPS_SQUARED.next_up(), EPS_SQUARED).is_some();
        if near.by_ref().take(tries).any(reaches) {
            return true;
        }
        let mut rest: Vec<_> = near.collect();
        !rest.is_empty() && halves_touch(&mut rest, &mut self.of(b).collect::<Vec<_>>())
    }

    /// Gives the slab's `own` points, and all its core points, the piece of their cluster. Returns pairs
    /// of that piece and the one which an earlier slab gave the same point.
    fn label(
        &self,
        (piece_of_cell, own): (&[u32], &Range<usize>),
        labels: &[AtomicU32],
        token: &CancelToken,
    ) -> Result<Vec<[u32; 2]>> {
        let grid = self.grid;
        let is_whole = own.len() == labels.len();
        let visit = |cell, rows: &Rows, (near, pairs): &mut (Vec<(usize, u32)>, Vec<[u32; 2]>)| {
            let (here, points) = (grid.cells.get(cell), grid.points_in(cell));
            let home = rows[2].clone().find(|&other| self.cells.get(other) == here);
            let home = home.map(|home| piece_of_cell[home]);
            near.clear();
            if self.is_core[points.clone()].contains(&false) {
                for row in [2, 1, 3, 0, 4] {
                    let level = rows[row].clone().filter(|&c| self.cells.is_level_with(c, here));
                    near.extend(level.map(|other| (other, piece_of_cell[other])));
                }
            }
            let is_one_cluster = near.iter().all(|&(_, piece)| piece == near[0].1);
            for point in points.filter(|point| self.is_core[*point] || own.contains(point)) {
                let piece = match home {
                    Some(piece) if is_one_cluster || self.is_core[point] => Some(piece),
                    _ => self.border_piece(grid.points.get(point), near, is_one_cluster),
                };
                let Some(piece) = piece else { continue };
                let label = &labels[grid.members[point] as usize];
                let earlier = if is_whole { NOISE } else { label.load(Relaxed) };
                if earlier != NOISE && pairs.last() != Some(&[earlier, piece]) {
                    pairs.push([earlier, piece]);
                }
                label.store(piece, Relaxed);
            }
            token.check()
        };
        let tasks = grid.cells.sweep(&self.cells, token, visit)?;
        Ok(tasks.into_iter().flat_map(|(_, pairs)| pairs).collect())
    }

    /// The piece of the nearest core point within Eps. Among one cluster's, any will do.
    fn border_piece(&self, point: Point, near: &[(usize, u32)], any_will_do: bool) -> Option<u32> {
        let (mut found, mut limit) = (None, EPS_SQUARED.next_up());
        let enough = if any_will_do { EPS_SQUARED } else { 0.0 };
        for &(cell, piece) in near {
            if let Some(square) = self.nearest(point, cell, limit, enough) {
                (found, limit) = (Some(piece), square);
                if square <= enough {
                    break;
                }
            }
        }
        found
    }
}

/// [`Cores::touch`] for crowded cells, where trying every pair would take minutes.
fn halves_touch(a: &mut [Point], b: &mut [Point]) -> bool {
    let around = |points: &[Point]| points.iter().copied().map(Box3::at).reduce(Box3::union);
    let (longer, shorter) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    let Some((bounds, others)) = around(longer).zip(around(shorter)) else { return false };
    if bounds.gap_squared(&others) > EPS_SQUARED || longer.len() == 1 {
        return bounds.gap_squared(&others) <= EPS_SQUARED;
    }
    let (middle, axis) = (longer.len() / 2, bounds.longest_axis());
    longer.select_nth_unstable_by_key(middle, |point| point[axis]);
    let (low, high) = longer.split_at_mut(middle);
    halves_touch(low, shorter) || halves_touch(high, shorter)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geo::{LatLon, Plane};
    use crate::property_tests;

    /// The textbook algorithm on haversine distances: the oracle.
    fn plain_dbscan(positions: &[LatLon], eps_m: f64, min_pts: usize) -> Vec<u32> {
        let all = 0..positions.len();
        let apart_m = |a: usize, b: usize| positions[a].distance_m(positions[b]);
        let near: Vec<Vec<_>> = all
            .clone()
            .map(|a| all.clone().filter(|&b| apart_m(a, b) <= eps_m).collect())
            .collect();
        let is_core = |i: &usize| near[*i].len() >= min_pts;
        let mut seed_of = vec![None; positions.len()];
        for seed in all.clone().filter(is_core) {
            let mut reached = vec![seed];
            while let Some(core) = reached.pop() {
                if seed_of[core].is_none() {
                    seed_of[core] = Some(seed);
                    reached.extend(near[core].iter().copied().filter(is_core));
                }
            }
        }
        let mut seeds = Vec::new();
        let label = |i: usize| {
            let core = near[i]
                .iter()
                .copied()
                .filter(is_core)
                .min_by(|&a, &b| apart_m(i, a).total_cmp(&apart_m(i, b)));
            let Some(seed) = core.and_then(|core| seed_of[core]) else { return NOISE };
            if !seeds.contains(&seed) {
                seeds.push(seed);
            }
            seeds.iter().position(|&known| known == seed).unwrap() as u32
        };
        all.clone().map(label).collect()
    }

    proptest! {
        #![proptest_config(property_tests(64))]

        #[test]
        fn agrees_with_the_textbook_anywhere(
            offsets in prop::collection::vec((0..4usize, -60.0..60.0, -60.0..60.0, 1..4usize), 0..260),
            eps_m in 1.0..45.0,
            min_pts in 1..12usize,
        ) {
            let sites = [(47.0, 8.0), (65.0, 180.0), (90.0, 0.0), (-33.0, -70.0)];
            let planes = sites.map(|(lat, lon)| Plane::at(LatLon::new(lat, lon)));
            let positions: Vec<_> = offsets
                .iter()
                .flat_map(|&(site, east, north, copies)| vec![planes[site].unproject([east, north]); copies])
                .collect();
            let labels = dbscan(Subset::all(&positions), eps_m, min_pts, &CancelToken::default()).unwrap();
            prop_assert_eq!(labels, plain_dbscan(&positions, eps_m, min_pts));
        }
    }

    #[test]
    fn agrees_with_the_textbook_across_many_tasks() {
        use rand::{RngExt, SeedableRng};
        let (mut random, plane) =
            (rand_pcg::Pcg64Mcg::seed_from_u64(1), Plane::at(LatLon::new(40.0, 116.0)));
        let mut metres = || random.random_range(0.0..400.0);
        let positions: Vec<_> = (0..2500).map(|_| plane.unproject([metres(), metres()])).collect();
        assert_eq!(
            dbscan(Subset::all(&positions), 10.0, 5, &CancelToken::default()).unwrap(),
            plain_dbscan(&positions, 10.0, 5)
        );
    }

    #[test]
    fn slabs_change_no_label() {
        use rand::{RngExt, SeedableRng};
        let (mut random, plane) =
            (rand_pcg::Pcg64Mcg::seed_from_u64(2), Plane::at(LatLon::new(40.0, 116.0)));
        let mut metres = |most: f64| random.random_range(0.0..most);
        let positions: Vec<_> =
            (0..40_000).map(|_| plane.unproject([metres(5000.0), metres(500.0)])).collect();
        let (all, token) = (Subset::all(&positions), CancelToken::default());
        assert!(Buckets::new(all, 12.0, &token).unwrap().slabs(4000).len() > 2);
        // From scattered clusters, through one that winds across every slab, to no room for slabs.
        for values in [(8.0, 5), (12.0, 7), (12.0, 3), (30.0, 50), (3000.0, 30_000)] {
            let [slabbed, whole] =
                [4000, SLAB_POINTS].map(|points| in_slabs(all, values, points, &token).unwrap());
            assert!(slabbed == whole, "{values:?}");
        }
    }

    #[test]
    fn the_far_side_of_the_globe_is_not_near() {
        // At this Eps the Earth is a whole number of wraps across.
        let eps_m = 3f64.sqrt() * 2.0 * crate::geo::EARTH_RADIUS_M / 4096.0 / 100.0;
        let positions = [90.0, 90.0, 90.0, -90.0].map(|lat| LatLon::new(lat, 0.0));
        let labels = dbscan(Subset::all(&positions), eps_m, 2, &CancelToken::default());
        assert_eq!(labels.unwrap(), [0, 0, 0, NOISE]);
    }

    #[test]
    fn crowded_lines_join_only_within_eps() {
        let plane = Plane::at(LatLon::new(40.0, 116.0));
        let line = |apart_m: f64| {
            let along = (0..20_000).map(|step| f64::from(step) * 1e-3);
            along.map(move |m| plane.unproject([m + apart_m * 2f64.sqrt(), m]))
        };
        for (apart_m, clusters) in [(9.999, 1), (10.001, 2)] {
            let positions: Vec<_> = line(0.0).chain(line(apart_m)).collect();
            let labels = dbscan(Subset::all(&positions), 10.0, 5, &CancelToken::default()).unwrap();
            assert_eq!(labels.into_iter().max(), Some(clusters - 1));
        }
    }
}
