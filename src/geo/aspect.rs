//! How the globe is turned under the Mercator projection, which ends 85° from its equator.

use serde::{Deserialize, Serialize};

use super::angle::sin_cos;
use super::{Bounds, LatLon, Reach, WorldPoint, wrap_degrees};

/// Where the square world of Web Mercator ends.
const EDGE_DEGREES: f64 = 85.051;
const POLAR_CIRCLE_DEGREES: f64 = 66.56;
const SAMPLE: usize = 2000;

/// The polar aspects are transverse: a pole is the middle of the map, and both lie on its equator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aspect {
    /// That of all tiles.
    #[default]
    Normal,
    /// North is up along the `meridian`, in degrees east.
    NorthPole {
        meridian: i16,
    },
    SouthPole {
        meridian: i16,
    },
}

impl Aspect {
    /// A polar aspect if a position lies beyond the normal map's edge. It has no tiles, so one
    /// flight over a pole does not turn a city: a hundredth of the positions must be polar.
    pub fn suiting(positions: &[LatLon]) -> Self {
        let sample = || positions.iter().step_by(positions.len() / SAMPLE + 1).copied();
        let polar = sample().filter(|at| at.lat.abs() > POLAR_CIRCLE_DEGREES).count();
        if polar * 100 < sample().count() {
            return Self::Normal;
        }
        let Some(beyond) = positions.iter().find(|at| at.lat.abs() > EDGE_DEGREES) else {
            return Self::Normal;
        };
        let turned = |meridian| match beyond.lat > 0.0 {
            true => Self::NorthPole { meridian },
            false => Self::SouthPole { meridian },
        };
        // Greenwich is upright, so that a selection does not spin the map. Another meridian is
        // taken only to keep the data away from the map's new edges.
        let cost = |&meridian: &i16| {
            let is_stretched =
                |&at: &LatLon| turned(meridian).project(at).unprojected().lat.abs() > 70.0;
            (sample().filter(is_stretched).count(), meridian.abs())
        };
        turned((-165..=180).step_by(15).min_by_key(cost).unwrap_or(0))
    }

    /// The sign of the pole's latitude, and the meridian.
    fn pole(self) -> Option<(f64, f64)> {
        match self {
            Self::Normal => None,
            Self::NorthPole { meridian } => Some((1.0, meridian.into())),
            Self::SouthPole { meridian } => Some((-1.0, meridian.into())),
        }
    }

    /// What a reader must be told of a map that is not the usual one.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Normal => None,
            Self::NorthPole { .. } => Some("Transverse Mercator about the North Pole"),
            Self::SouthPole { .. } => Some("Transverse Mercator about the South Pole"),
        }
    }

    #[inline]
    pub fn project(self, position: LatLon) -> WorldPoint {
        let (sin_lat, cos_lat) = sin_cos(position.lat);
        let Some((sign, meridian)) = self.pole() else {
            return WorldPoint::projected(position.lon, sin_lat);
        };
        let (sin_lon, cos_lon) = sin_cos(position.lon - meridian);
        let lon = (cos_lat * sin_lon).atan2(sign * sin_lat).to_degrees();
        WorldPoint::projected(lon, -sign * cos_lat * cos_lon)
    }

    /// [`Self::project`] for many.
    pub fn project_all(self, positions: &[LatLon], points: &mut [WorldPoint]) {
        match self {
            Self::Normal => project_normally(positions, points),
            _ => {
                points.iter_mut().zip(positions).for_each(|(point, &at)| *point = self.project(at))
            }
        }
    }

    pub fn unproject(self, point: WorldPoint) -> LatLon {
        let turned = point.unprojected();
        let Some((sign, meridian)) = self.pole() else { return turned };
        let [up, right, top] = turned.xyz();
        let LatLon { lat, lon } = LatLon::from_xyz([-sign * top, right, sign * up]);
        LatLon::new(lat, wrap_degrees(lon + meridian))
    }

    /// The same spot in `other`.
    pub fn convert(self, point: WorldPoint, other: Self) -> WorldPoint {
        if self == other { point } else { other.project(self.unproject(point)) }
    }

    /// A line that is straight in longitude and latitude between its `corners`, the short way round
    /// unless it goes all the way. About a pole it bends, so it gets a point for each degree.
    pub fn project_line(self, corners: &[LatLon]) -> Vec<WorldPoint> {
        let edge = |[from, to]: &[LatLon; 2]| {
            let (from, north, east) = (*from, to.lat - from.lat, to.lon - from.lon);
            let east = if east.abs() == 360.0 { east } else { wrap_degrees(east) };
            let most_degrees = if self == Self::Normal { 90.0 } else { 1.0 };
            let steps = (north.abs().max(east.abs()) / most_degrees).ceil().max(1.0);
            (0..steps as u32).map(move |step| {
                let share = f64::from(step) / steps;
                LatLon::new(from.lat + share * north, from.lon + share * east)
            })
        };
        let positions = corners.array_windows().flat_map(edge).chain(corners.last().copied());
        positions.map(|position| self.project(position)).collect()
    }

    /// The edge of a box, as a closed line. Around a pole it is one parallel.
    pub fn project_bounds(self, bounds: Bounds) -> Vec<WorldPoint> {
        let along = |lat: f64, shares: [f64; 4]| {
            shares.map(|share| LatLon::new(lat, bounds.west + share * bounds.width()))
        };
        let (north, south) =
            (along(bounds.north, [0.0, 0.3, 0.7, 1.0]), along(bounds.south, [1.0, 0.7, 0.3, 0.0]));
        let is_cap = self != Self::Normal && bounds.width() == 360.0;
        self.project_line(&match (bounds.south, bounds.north) {
            (_, 90.0) if is_cap => south.to_vec(),
            (-90.0, _) if is_cap => north.to_vec(),
            _ => [&north[..], &south, &north[..1]].concat(),
        })
    }

    /// The smallest box of longitudes and latitudes that holds a rectangle of the map, which is
    /// given by its top left corner and by its width and height in the world's units.
    pub fn bounds_around(self, corner: WorldPoint, size: [f64; 2]) -> Bounds {
        const STEPS: u32 = 256;
        let at = |[right, down]: [f64; 2]| {
            self.unproject(corner.shifted([right * size[0], down * size[1]]))
        };
        let (first, last) = (at([0.0, 0.0]), at([1.0, 1.0]));
        let mut bounds = Bounds::new(first.lon, last.lat, last.lon, first.lat);
        let mut goes_round = size[0] >= WorldPoint::SIDE;
        if self != Self::Normal {
            let shares = (0..=STEPS).map(|step| f64::from(step) / f64::from(STEPS));
            let edge =
                shares.flat_map(|share| [[share, 0.0], [share, 1.0], [0.0, share], [1.0, share]]);
            let reach =
                edge.map(|shares| Reach::of(at(shares))).fold(Reach::default(), Reach::union);
            bounds = reach.bounds().unwrap_or(bounds);
            for (lat, side) in [(90.0, &mut bounds.north), (-90.0, &mut bounds.south)] {
                let pole = self.project(LatLon::new(lat, 0.0));
                let (right, down) = (pole.x.wrapping_sub(corner.x), pole.offset_from(corner)[1]);
                if f64::from(right) <= size[0] && (0.0..=size[1]).contains(&(down as f64)) {
                    (*side, goes_round) = (lat, true);
                }
            }
        }
        if goes_round { Bounds { west: -180.0, east: 180.0, ..bounds } } else { bounds }
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn project_normally(positions: &[LatLon], points: &mut [WorldPoint]) {
    for (point, position) in points.iter_mut().zip(positions) {
        *point = WorldPoint::projected(position.lon, sin_cos(position.lat).0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const POLAR: [(Aspect, f64); 2] =
        [(Aspect::NorthPole { meridian: -45 }, 1.0), (Aspect::SouthPole { meridian: 165 }, -1.0)];

    #[test]
    fn a_polar_aspect_inverts_keeps_its_scale_and_is_no_mirror_image() {
        for (aspect, sign) in POLAR {
            let (_, meridian) = aspect.pole().unwrap();
            for (lat, lon) in
                [(90.0, 0.0), (88.0, -180.0), (86.0, 33.0), (40.0, 120.0), (-89.0, 5.0)]
            {
                let (at, near) =
                    (LatLon::new(sign * lat, lon), LatLon::new(sign * lat - sign * 0.01, lon));
                let point = aspect.project(at);
                assert!(aspect.unproject(point).distance_m(at) < 0.02, "{at:?}");
                let [x, y] = aspect.project(near).offset_from(point).map(|units| units as f64);
                assert!((x.hypot(y) * point.unit_m() / at.distance_m(near) - 1.0).abs() < 1e-3);
            }
            let from_start = |north: f64, east: f64| {
                let at =
                    |north, east| aspect.project(LatLon::new(sign * 87.0 + north, meridian + east));
                at(north, east).offset_from(at(0.0, 0.0))
            };
            assert!(from_start(0.1, 0.0)[1] < 0 && from_start(0.0, 1.0)[0] > 0);
        }
    }

    #[test]
    fn the_globe_turns_only_for_polar_data_and_then_loses_none_of_it() {
        let line =
            |lats: std::ops::RangeInclusive<i32>| lats.map(|lat| LatLon::new(lat.into(), 30.0));
        let suiting = |positions: Vec<_>| Aspect::suiting(&positions);
        assert_eq!(suiting(line(60..=85).collect()), Aspect::Normal);
        assert_eq!(suiting(line(60..=86).collect()), Aspect::NorthPole { meridian: 0 });
        assert_eq!(suiting(line(-90..=-70).collect()), Aspect::SouthPole { meridian: 0 });
        let city = std::iter::repeat_n(LatLon::new(40.0, 116.0), 10_000);
        assert_eq!(suiting(city.chain(line(40..=88)).collect()), Aspect::Normal);
        let pole_to_pole = suiting(line(-90..=90).collect());
        assert!(
            line(-90..=90)
                .all(|at| pole_to_pole.unproject(pole_to_pole.project(at)).distance_m(at) < 1.0)
        );
    }

    #[test]
    fn a_drawn_box_holds_what_was_inside_it() {
        for (aspect, sign) in POLAR {
            let side = 400e3 / aspect.project(LatLon::new(90.0, 0.0)).unit_m();
            let pole = aspect.project(LatLon::new(sign * 90.0, 0.0));
            for (start, holds_pole) in
                [([-0.3, -0.6], true), ([0.4, -0.5], false), ([-0.5, -1.6], false)]
            {
                let corner = pole.shifted(start.map(|share| share * side));
                let bounds = aspect.bounds_around(corner, [side; 2]);
                assert_eq!(bounds.width() == 360.0, holds_pole, "{bounds:?}");
                for shares in [[0.01, 0.01], [0.99, 0.01], [0.5, 0.5], [0.01, 0.5], [0.5, 0.99]] {
                    let inside = aspect.unproject(corner.shifted(shares.map(|share| share * side)));
                    assert!(bounds.contains(inside), "{bounds:?} {inside:?}");
                }
            }
        }
    }
}
