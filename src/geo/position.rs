//! A position on the sphere, and distances between two.

use serde::{Deserialize, Serialize};

use super::angle::{arcsine, sin_cos, sine, small_arcsine, small_sine};

/// The Earth's mean radius.
pub const EARTH_RADIUS_M: f64 = 6_371_008.8;

/// Metres from the Earth's centre. Short chords between these are right anywhere on the globe.
pub type Xyz = [f64; 3];

/// A position in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LatLon {
    pub lat: f64,
    pub lon: f64,
}

impl LatLon {
    pub const fn new(lat: f64, lon: f64) -> Self {
        Self { lat, lon }
    }

    /// The haversine distance.
    ///
    /// ```
    /// use whither::geo::LatLon;
    /// let across_the_antimeridian = LatLon::new(0.0, 179.9995).distance_m(LatLon::new(0.0, -179.9995));
    /// assert_eq!(across_the_antimeridian.round(), 111.0);
    /// ```
    #[inline(always)]
    pub fn distance_m(self, other: Self) -> f64 {
        self.haversine_m(other, sine, arcsine)
    }

    /// Whether `other` is at most `radius_m` away. Latitude alone rules most far points out.
    #[inline(always)]
    pub(crate) fn is_within(self, other: Self, radius_m: f64) -> bool {
        let north_m = (other.lat - self.lat).abs() * (EARTH_RADIUS_M * 1f64.to_radians());
        // The margin leaves every close call to the distance itself.
        north_m <= radius_m * 1.001 && self.distance_m(other) <= radius_m
    }

    /// The distance with no branch, so that it vectorises. It is NaN beyond about 25 km.
    #[inline(always)]
    pub(crate) fn short_distance_m(self, other: Self) -> f64 {
        self.haversine_m(other, small_sine, small_arcsine)
    }

    #[inline(always)]
    fn haversine_m(
        self,
        other: Self,
        sine: impl Fn(f64) -> f64,
        arcsine: impl Fn(f64) -> f64,
    ) -> f64 {
        let north = sine((other.lat - self.lat) / 2.0).powi(2);
        // The product of the two latitudes' cosines, at the cost of one.
        let cosines = (sin_cos((self.lat + other.lat) / 2.0).1.powi(2) - north).max(0.0);
        let h = north + cosines * sine((other.lon - self.lon) / 2.0).powi(2);
        2.0 * EARTH_RADIUS_M * arcsine(h.sqrt())
    }

    #[inline(always)]
    pub fn xyz(self) -> Xyz {
        let ((sin_lat, cos_lat), (sin_lon, cos_lon)) = (sin_cos(self.lat), sin_cos(self.lon));
        let from_axis_m = cos_lat * EARTH_RADIUS_M;
        [from_axis_m * cos_lon, from_axis_m * sin_lon, sin_lat * EARTH_RADIUS_M]
    }

    /// The position in the direction of `xyz`, whatever its length.
    pub fn from_xyz([x, y, z]: Xyz) -> Self {
        Self::new(z.atan2(x.hypot(y)).to_degrees(), y.atan2(x).to_degrees())
    }

    /// The mean on the sphere.
    pub fn mean(positions: impl IntoIterator<Item = Self>) -> Self {
        Self::weighted_mean(positions.into_iter().map(|position| (position.xyz(), 1.0)))
    }

    pub fn weighted_mean(points: impl IntoIterator<Item = (Xyz, f64)>) -> Self {
        Self::from_xyz(points.into_iter().fold([0.0; 3], |sum, (point, weight)| {
            std::array::from_fn(|axis| sum[axis] + weight * point[axis])
        }))
    }

    /// The position `share` of the short way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        Self::weighted_mean([(self.xyz(), 1.0 - share), (other.xyz(), share)])
    }
}

/// An angle brought into -180 to 180. Angles already there keep every bit.
pub fn wrap_degrees(angle: f64) -> f64 {
    if angle.abs() <= 180.0 { angle } else { (angle + 180.0).rem_euclid(360.0) - 180.0 }
}

#[inline(always)]
pub fn squared_chord_m2(a: Xyz, b: Xyz) -> f64 {
    (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2) + (a[2] - b[2]).powi(2)
}

/// The distance along the surface between the ends of a chord.
#[inline]
pub fn arc_m(chord_m: f64) -> f64 {
    2.0 * EARTH_RADIUS_M * arcsine(chord_m / (2.0 * EARTH_RADIUS_M))
}

/// The straight distance between the ends of an arc.
pub fn chord_m(arc_m: f64) -> f64 {
    2.0 * EARTH_RADIUS_M * (arc_m / (2.0 * EARTH_RADIUS_M)).min(std::f64::consts::FRAC_PI_2).sin()
}
