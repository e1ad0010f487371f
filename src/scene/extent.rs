//! The part of the world that a map must show.

use std::ops::Range;

use rayon::prelude::*;

use crate::geo::{Aspect, LatLon, WorldPoint};
use crate::numbers::quantile;

const SAMPLE: usize = 20_000;
/// The world is divided into this many columns, to find where it is best cut open.
const COLUMNS: usize = 1 << 10;

/// A rectangle of the map. It may be wider than half the world, which two corners could not say.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extent {
    pub aspect: Aspect,
    /// At the top left.
    pub corner: WorldPoint,
    /// Its width and height, in the world's units.
    pub size: [f64; 2],
}

impl Extent {
    /// Around `positions` and the steps between them.
    pub fn around(aspect: Aspect, positions: impl IntoIterator<Item = LatLon>) -> Self {
        let points: Vec<_> = positions.into_iter().map(|at| aspect.project(at)).collect();
        Self::of_lines(aspect, &points, std::iter::once(0..points.len()))
    }

    /// Around all `points`. The world is cut open where the fewest of the `lines` through them cross.
    pub fn of_lines(
        aspect: Aspect,
        points: &[WorldPoint],
        lines: impl Iterator<Item = Range<usize>>,
    ) -> Self {
        let seam = seam(points, lines);
        let alone = |point: &WorldPoint| [[point.x.wrapping_sub(seam), point.y]; 2];
        let both = |[low, high]: [[u32; 2]; 2], [other_low, other_high]: [[u32; 2]; 2]| {
            [[0, 1].map(|i| low[i].min(other_low[i])), [0, 1].map(|i| high[i].max(other_high[i]))]
        };
        let each = points.par_iter().with_min_len(1 << 16).map(alone);
        let [low, high] = each.reduce_with(both).unwrap_or_default();
        let corner = WorldPoint { x: low[0].wrapping_add(seam), y: low[1] };
        Self { aspect, corner, size: [0, 1].map(|axis| f64::from(high[axis] - low[axis])) }
    }

    pub fn centre(&self) -> WorldPoint {
        self.corner.shifted(self.size.map(|side| side / 2.0))
    }

    pub fn longer_side(&self) -> f64 {
        self.size[0].max(self.size[1])
    }

    /// Units right of and below its corner.
    fn offset(&self, point: WorldPoint) -> [f64; 2] {
        [point.x.wrapping_sub(self.corner.x).into(), f64::from(point.y) - f64::from(self.corner.y)]
    }

    pub fn contains(&self, point: WorldPoint) -> bool {
        (0..2).all(|axis| (0.0..=self.size[axis]).contains(&self.offset(point)[axis]))
    }

    /// The part that leaves the share `stray` of its `points` off each side, unless a quarter more
    /// takes them in.
    pub fn without_strays(&self, points: &[WorldPoint], stray: f64) -> Self {
        let stray = if points.len() < 1000 { 0.0 } else { stray };
        let [across, down] = [0, 1].map(|axis| {
            let mut offsets: Vec<_> =
                sample(points).map(|point| self.offset(point)[axis]).collect();
            let [least, low, high, most] = [0.0, stray, 1.0 - stray, 1.0]
                .map(|share| quantile(&mut offsets, share).unwrap_or(0.0));
            let room = (high - low) / 4.0;
            let first = if least >= low - room { least } else { low };
            [first, if most <= high + room { most } else { high }]
        });
        let size = [across[1] - across[0], down[1] - down[0]];
        Self { corner: self.corner.shifted([across[0], down[0]]), size, ..*self }
    }

    /// Like [`Self::without_strays`], but only the region with most of the `points` if that would be a speck
    /// in it. A region is at least a large city, or a home would be all that is shown of a life.
    pub fn main_region(&self, points: &[WorldPoint], stray: f64) -> Self {
        const LEAST_RADIUS_M: f64 = 50e3;
        const SPECK_SHARE: f64 = 0.2;
        let median = |value: &dyn Fn(WorldPoint) -> f64| {
            quantile(&mut sample(points).map(value).collect::<Vec<_>>(), 0.5).unwrap_or(0.0)
        };
        let middle =
            self.corner.shifted([0, 1].map(|axis| median(&|point| self.offset(point)[axis])));
        let distance = |point: WorldPoint| {
            let [right, down] = point.offset_from(middle);
            right.abs().max(down.abs()) as f64
        };
        let radius = (2.0 * median(&distance)).max(LEAST_RADIUS_M / middle.unit_m());
        let near: Vec<_> = sample(points).filter(|&point| distance(point) <= radius).collect();
        let most = self.without_strays(points, stray);
        let is_speck = 2.0 * radius < SPECK_SHARE * most.longer_side();
        if is_speck { self.without_strays(&near, stray) } else { most }
    }
}

/// Around positions that belong to no map yet, in the aspect that suits them.
impl From<&Vec<LatLon>> for Extent {
    fn from(positions: &Vec<LatLon>) -> Self {
        Self::around(Aspect::suiting(positions), positions.iter().copied())
    }
}

fn sample(points: &[WorldPoint]) -> impl Iterator<Item = WorldPoint> {
    points.iter().step_by(points.len() / SAMPLE + 1).copied()
}

/// An `x` in the middle of the widest stretch of columns that the fewest lines reach.
fn seam(points: &[WorldPoint], lines: impl Iterator<Item = Range<usize>>) -> u32 {
    const COLUMN_UNITS: u32 = (WorldPoint::SIDE / COLUMNS as f64) as u32;
    let column = |point: &WorldPoint| (point.x / COLUMN_UNITS) as usize;
    // A step counts from its western column on, and is taken off again after its eastern one.
    let (mut changes, mut has_point) = ([0i64; COLUMNS + 1], [false; COLUMNS]);
    // Nearly all neighbours share their column, and are passed over on all cores.
    let crossings = points.par_windows(2).enumerate().with_min_len(1 << 16);
    let crossings: Vec<_> = crossings
        .filter(|(_, pair)| column(&pair[0]) != column(&pair[1]))
        .map(|(from, _)| from)
        .collect();
    let firsts = crossings.iter().map(|from| &points[from + 1]);
    points.first().into_iter().chain(firsts).for_each(|point| has_point[column(point)] = true);
    for line in lines {
        let within = crossings[crossings.partition_point(|&from| from < line.start)..].iter();
        for [from, to] in within
            .take_while(|&&from| from + 1 < line.end)
            .map(|&from| [&points[from], &points[from + 1]])
        {
            let ends = if to.offset_from(*from)[0] > 0 { [from, to] } else { [to, from] };
            let [west, east] = ends.map(column);
            changes[west] += 1;
            changes[east + 1] -= 1;
            changes[0] += i64::from(west > east);
        }
    }
    let mut steps = 0;
    let visits: [_; COLUMNS] = std::array::from_fn(|column| {
        steps += changes[column];
        steps + i64::from(has_point[column])
    });
    // Twice round, since the stretch may lie across the world's own edge.
    let (fewest, mut run, mut widest) = (visits.iter().min(), 0, (0, 0));
    for (number, count) in visits.iter().chain(&visits).enumerate() {
        run = if Some(count) == fewest { run + 1 } else { 0 };
        widest = widest.max((run, number - run / 2));
    }
    (widest.1 % COLUMNS) as u32 * COLUMN_UNITS + COLUMN_UNITS / 2
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(lon: f64) -> WorldPoint {
        Aspect::Normal.project(LatLon::new(40.0, lon))
    }

    #[test]
    fn the_world_is_cut_where_no_flight_crosses_even_if_a_wider_gap_has_no_fix() {
        let points = [0.0, 150.0, 150.0, -120.0, -120.0, -70.0].map(at);
        let extent = Extent::of_lines(Aspect::Normal, &points, [0..2, 2..4, 4..6].into_iter());
        assert_eq!(extent.corner, points[0]);
        assert_eq!((extent.size[0] / WorldPoint::SIDE * 360.0).round(), 290.0);
        assert!(points.iter().all(|&point| extent.contains(point)) && !extent.contains(at(-30.0)));
    }

    #[test]
    fn the_main_region_is_the_city_of_a_traveller_but_all_of_an_even_spread() {
        let spread = |first: f64, degrees: f64, count: u32| {
            (0..count).map(move |n| at(first + degrees * f64::from(n) / f64::from(count)))
        };
        let degrees = |points: Vec<WorldPoint>| {
            let whole = Extent::of_lines(Aspect::Normal, &points, std::iter::empty());
            whole.main_region(&points, 0.01).size[0] / WorldPoint::SIDE * 360.0
        };
        let life = spread(116.3, 0.0001, 5000).chain(spread(116.2, 0.3, 2000));
        let journey = spread(118.0, 120.0, 500).chain(spread(-122.3, 0.2, 2500));
        assert!((0.25..0.35).contains(&degrees(life.chain(journey).collect())));
        assert!(degrees(spread(100.0, 120.0, 5000).collect()) > 119.0);
    }
}
