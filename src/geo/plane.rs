//! A flat frame in metres around one position.

use serde::{Deserialize, Serialize};

use super::{EARTH_RADIUS_M, LatLon, Xyz};

/// The stereographic plane that touches the sphere at an origin.
///
/// Lengths on it are right to 0.1% within 400 km of the origin, and no two positions share a point.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Plane {
    /// Unit vectors east, north and up.
    axes: [Xyz; 3],
}

impl Plane {
    pub fn at(origin: LatLon) -> Self {
        let (sin_lat, cos_lat) = origin.lat.to_radians().sin_cos();
        let (sin_lon, cos_lon) = origin.lon.to_radians().sin_cos();
        let east = [-sin_lon, cos_lon, 0.0];
        let north = [-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat];
        let up = [cos_lat * cos_lon, cos_lat * sin_lon, sin_lat];
        Self { axes: [east, north, up] }
    }

    /// The plane in the middle of `count` positions.
    pub fn amid(count: usize, position: impl Fn(usize) -> LatLon) -> Self {
        Self::at(LatLon::mean((0..count).step_by(count / 1000 + 1).map(position)))
    }

    /// The same point along the axes east, north and up. Distances do not change.
    #[inline(always)]
    pub fn rotate(&self, point: Xyz) -> Xyz {
        let along = |axis: Xyz| axis[0] * point[0] + axis[1] * point[1] + axis[2] * point[2];
        [along(self.axes[0]), along(self.axes[1]), along(self.axes[2])]
    }

    /// Metres east and north.
    #[inline(always)]
    pub fn project(&self, point: Xyz) -> [f64; 2] {
        let [east, north, up] = self.rotate(point);
        let scale = 2.0 * EARTH_RADIUS_M / (EARTH_RADIUS_M + up).max(1.0);
        [east * scale, north * scale]
    }

    pub fn unproject(&self, metres: [f64; 2]) -> LatLon {
        LatLon::from_xyz(self.in_space(metres))
    }

    /// The point of the sphere that lies so many metres east and north.
    #[inline]
    pub fn in_space(&self, [east_m, north_m]: [f64; 2]) -> Xyz {
        let up_m = EARTH_RADIUS_M - (east_m.powi(2) + north_m.powi(2)) / (4.0 * EARTH_RADIUS_M);
        let ([east, north, up], scale) =
            (self.axes, EARTH_RADIUS_M / (2.0 * EARTH_RADIUS_M - up_m));
        std::array::from_fn(|k| (east[k] * east_m + north[k] * north_m + up[k] * up_m) * scale)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_lengths_and_inverts_far_north_on_the_antimeridian() {
        let origin = LatLon::new(78.0, 180.0);
        let plane = Plane::at(origin);
        let position = plane.unproject([30_000.0, -40_000.0]);
        assert!((position.distance_m(origin) - 50_000.0).abs() < 1.0);
        let [east, north] = plane.project(position.xyz());
        assert!((east - 30_000.0).abs() < 1e-6 && (north + 40_000.0).abs() < 1e-6);
    }
}
