//! Rings on the globe as polygons of longitude and latitude, valid by RFC 7946.

use geo_types::{Coord, Geometry, LineString, MultiPolygon, Polygon, Rect};
use georust::orient::Direction;
use georust::{BooleanOps, MapCoords, Orient, Translate};

use crate::geo::{LatLon, wrap_degrees};

/// Near a pole, a longer edge would stray from its course, since a file's edges are straight in degrees.
const LONGEST_EDGE_DEGREES: f64 = 5.0;

/// The area of some `parts`, anticlockwise. It is cut in two where it crosses the antimeridian.
pub(super) fn area(parts: &[Vec<Vec<LatLon>>]) -> Geometry {
    let with_holes = |rings: &Vec<Vec<LatLon>>| {
        let (outer, holes) = (within(&rings[0]), rings[1..].iter().flat_map(|hole| within(hole)));
        if rings.len() == 1 { outer } else { outer.difference(&MultiPolygon::from_iter(holes)) }
    };
    let round = |degrees: f64, most: f64| ((degrees * 1e7).round() / 1e7).clamp(-most, most);
    let parts = MultiPolygon::from_iter(parts.iter().flat_map(with_holes));
    let rounded = parts.map_coords(|at| (round(at.x, 180.0), round(at.y, 90.0)).into());
    let mut parts = rounded.orient(Direction::Default);
    if parts.0.len() == 1 { parts.0.remove(0).into() } else { parts.into() }
}

fn within(ring: &[LatLon]) -> MultiPolygon {
    let line = unwrapped(ring);
    let turn = line.last().zip(line.first()).map_or(0.0, |(last, first)| last.x - first.x);
    let whole = Polygon::new(LineString(line), Vec::new());
    let turns = if turn < 0.0 { [360.0, 0.0, -360.0] } else { [-360.0, 0.0, 360.0] };
    let copies = turns.map(|degrees| whole.translate(degrees, 0.0));
    let world = Rect::new((-180.0, -90.0), (180.0, 90.0)).to_polygon();
    if turn.abs() > 180.0 {
        around_a_pole(&copies).intersection(&world)
    } else if whole.exterior().coords().any(|at| at.x.abs() > 180.0) {
        MultiPolygon(copies.into()).intersection(&world)
    } else {
        whole.into()
    }
}

/// With longitudes that run on past ±180°.
fn unwrapped(ring: &[LatLon]) -> Vec<Coord> {
    let corners = ring.array_windows().flat_map(|&[from, to]| {
        let steps = (wrap_degrees(to.lon - from.lon).abs() / LONGEST_EDGE_DEGREES) as usize + 1;
        (1..steps).map(move |step| from.towards(to, step as f64 / steps as f64)).chain([to])
    });
    let mut lon = ring.first().map_or(0.0, |first| first.lon);
    let unwrap = |at: LatLon| {
        lon = at.lon + 360.0 * ((lon - at.lon) / 360.0).round();
        Coord { x: lon, y: at.lat }
    };
    ring.first().copied().into_iter().chain(corners).map(unwrap).collect()
}

/// Between the pole and a ring that goes round it, given as several turns in a row.
fn around_a_pole(turns: &[Polygon]) -> Polygon {
    // Each was closed by a step back to its start.
    let open = turns.iter().flat_map(|turn| turn.exterior().lines().map(|edge| edge.start));
    let mut line: Vec<_> = open.collect();
    // It is the pole on whose side the ring lies for most of its way round.
    let sum: f64 = line.array_windows().map(|[a, b]| (b.x - a.x) * (a.y + b.y)).sum();
    let y = 90f64.copysign(sum * (line[line.len() - 1].x - line[0].x));
    line.extend([line[line.len() - 1], line[0]].map(|end| Coord { y, ..end }));
    Polygon::new(LineString(line), Vec::new())
}

#[cfg(test)]
mod tests {
    use georust::{Area, BoundingRect, Contains, Point, Validation};

    use super::*;

    fn area_within(ring: &[LatLon]) -> Geometry {
        area(&[vec![ring.into()]])
    }
    use crate::geo::Plane;

    #[test]
    fn a_square_is_valid_and_holds_its_ground_anywhere() {
        for (lat, lon, parts) in
            [(47.0, 8.0, 1), (-17.0, 180.0, 2), (90.0, 0.0, 1), (-90.0, 7.0, 1)]
        {
            let plane = Plane::at(LatLon::new(lat, lon));
            let corners = [[9.0, 9.0], [-9.0, 9.0], [-9.0, -9.0], [9.0, -9.0], [9.0, 9.0]];
            let polygons = match area_within(&corners.map(|metres| plane.unproject(metres))) {
                Geometry::Polygon(one) => vec![one],
                other => MultiPolygon::try_from(other).unwrap().0,
            };
            assert_eq!(polygons.len(), parts, "{lat}");
            for polygon in &polygons {
                let bounds = polygon.bounding_rect().unwrap();
                assert!(polygon.is_valid() && polygon.signed_area() > 0.0, "{polygon:?}");
                assert!(bounds.min().x >= -180.0 && bounds.max().x <= 180.0);
            }
            let holds = |metres| {
                let at = plane.unproject(metres);
                polygons.iter().any(|polygon| polygon.contains(&Point::new(at.lon, at.lat)))
            };
            let probes = [[8.0, 1.0], [-8.0, -7.0], [1.0, 10.0], [-10.0, 1.0]];
            assert_eq!(probes.map(holds), [true, true, false, false], "{lat}");
        }
    }
}
