//! The built-in world for a polar aspect. It is stored flat: cut along 180°, and at 85° south.

use std::iter::successors;

use super::canvas::{Line, Unit};
use crate::geo::{Aspect, LatLon, WorldPoint};

const LAST_LAT: f64 = -85.06;

/// The rings of the land, with the part of Antarctica that the flat world lacks.
pub(super) fn land(rings: &[Vec<LatLon>], aspect: Aspect) -> Vec<Line> {
    let cap = [(LAST_LAT, -180.0), (LAST_LAT, 180.0)].map(|(lat, lon)| LatLon::new(lat, lon));
    let top = aspect.unproject(WorldPoint { x: 0, y: 0 });
    let ring = |corners: &[LatLon]| {
        let mut points = unbroken(corners, aspect);
        // A ring around the map's top or bottom ends a turn from its start, and closes over that edge.
        if let (Some(&first), Some(&last)) = (points.first(), points.last())
            && (last[0] - first[0]).abs() > 0.5
        {
            let edge = if encloses(corners, top) { -1.0 } else { 2.0 };
            points.extend([[last[0], edge], [first[0], edge], first]);
        }
        points
    };
    rings.iter().map(Vec::as_slice).chain([&cap[..]]).map(ring).flat_map(repeated).collect()
}

/// The edges of the land, without the cuts of the flat world.
pub(super) fn coasts(rings: &[Vec<LatLon>], aspect: Aspect) -> Vec<Line> {
    let is_on_cut = |at: &LatLon| at.lon.abs() > 179.999 || at.lat < LAST_LAT + 0.001;
    let parts = rings.iter().flat_map(|ring| ring.chunk_by(|a, b| !(is_on_cut(a) && is_on_cut(b))));
    lines(parts, aspect)
}

/// Parallels and meridians around both poles, where there is little else to go by.
pub(super) fn graticule(aspect: Aspect) -> Vec<Line> {
    let every = |first: f64, step: f64, count| {
        successors(Some(first), move |last| Some(last + step)).take(count)
    };
    let of_pole = |sign: f64| {
        let at = move |lat: f64, lon| LatLon::new(sign * lat, lon);
        let parallels = every(60.0, 5.0, 6).map(move |lat| [at(lat, -180.0), at(lat, 180.0)]);
        parallels.chain(every(-180.0, 30.0, 12).map(move |lon| [at(60.0, lon), at(90.0, lon)]))
    };
    lines(of_pole(1.0).chain(of_pole(-1.0)), aspect)
}

pub(super) fn lines(
    lines: impl IntoIterator<Item = impl AsRef<[LatLon]>>,
    aspect: Aspect,
) -> Vec<Line> {
    lines.into_iter().flat_map(|line| repeated(unbroken(line.as_ref(), aspect))).collect()
}

/// It runs on past the map's left or right edge.
fn unbroken(corners: &[LatLon], aspect: Aspect) -> Vec<Unit> {
    let mut last_x = 0.5;
    let unit = |point: WorldPoint| {
        let [x, y] = [point.x, point.y].map(|units| f64::from(units) / WorldPoint::SIDE);
        last_x = x + (last_x - x).round();
        [last_x, y]
    };
    // An edge of the flat world never wraps. With its middle given, it cannot take the short way.
    let halves = corners.array_windows().flat_map(|&[from, to]| {
        let middle = LatLon::new(from.lat.midpoint(to.lat), from.lon.midpoint(to.lon));
        [from].into_iter().chain(((to.lon - from.lon).abs() > 180.0).then_some(middle))
    });
    let corners: Vec<_> = halves.chain(corners.last().copied()).collect();
    aspect.project_line(&corners).into_iter().map(unit).collect()
}

/// The line, and again a turn to the left or right where it runs past an edge.
fn repeated(points: Vec<Unit>) -> impl Iterator<Item = Line> {
    let turns = || points.iter().map(|[x, _]| x.floor() as i32);
    (turns().min().unwrap_or(1)..=turns().max().unwrap_or(0))
        .map(move |turn| Line::new(points.iter().map(|&[x, y]| [x - f64::from(turn), y]).collect()))
}

/// On the flat world.
fn encloses(ring: &[LatLon], at: LatLon) -> bool {
    let passes_east = |[a, b]: &&[LatLon; 2]| {
        (a.lat > at.lat) != (b.lat > at.lat)
            && a.lon + (at.lat - a.lat) / (b.lat - a.lat) * (b.lon - a.lon) > at.lon
    };
    ring.array_windows().filter(passes_east).count() % 2 == 1
}
