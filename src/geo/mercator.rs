//! Web Mercator, for drawing only: never measure with it.

use std::f64::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use super::{EARTH_RADIUS_M, LatLon};

/// A point of the square Web Mercator world in fixed point, from its north-west corner.
///
/// One unit is under a centimetre, where an `f32` would lose metres. `x` wraps with the globe.
/// Which position it stands for depends on the map's [`Aspect`](super::Aspect).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorldPoint {
    pub x: u32,
    pub y: u32,
}

impl WorldPoint {
    /// Units along each side of the world.
    pub const SIDE: f64 = (1u64 << 32) as f64;

    /// Units east and south of `origin`, the short way round.
    #[inline]
    pub fn offset_from(self, origin: Self) -> [i64; 2] {
        [i64::from(self.x.wrapping_sub(origin.x) as i32), i64::from(self.y) - i64::from(origin.y)]
    }

    pub fn shifted(self, [east, south]: [f64; 2]) -> Self {
        Self { x: self.x.wrapping_add(east as i64 as u32), y: (f64::from(self.y) + south) as u32 }
    }

    /// The length on the ground of one unit here, in any aspect.
    pub fn unit_m(self) -> f64 {
        TAU * EARTH_RADIUS_M * self.unprojected().lat.to_radians().cos() / Self::SIDE
    }

    /// From a longitude in degrees and the sine of a latitude, on the globe as it is turned.
    #[inline]
    pub(super) fn projected(lon: f64, sine: f64) -> Self {
        let x = lon / 360.0 + 0.5;
        let y = 0.5 - ((1.0 + sine) / (1.0 - sine)).ln() / (2.0 * TAU);
        Self { x: (x * Self::SIDE + 0.5) as i64 as u32, y: (y * Self::SIDE + 0.5) as u32 }
    }

    /// Its position on the globe as it is turned.
    pub(super) fn unprojected(self) -> LatLon {
        let (x, y) = (f64::from(self.x) / Self::SIDE, f64::from(self.y) / Self::SIDE);
        LatLon::new((PI - y * TAU).sinh().atan().to_degrees(), x * 360.0 - 180.0)
    }
}
