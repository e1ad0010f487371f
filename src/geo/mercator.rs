//! Web Mercator, for drawing only: never measure with it.

use std::f64::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use super::LatLon;
use super::angle::sin_cos;

/// A point of the square Web Mercator world in fixed point, from its north-west corner.
///
/// One unit is under a centimetre, where an `f32` would lose metres. `x` wraps with the globe.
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
}

impl From<LatLon> for WorldPoint {
    fn from(position: LatLon) -> Self {
        let x = position.lon / 360.0 + 0.5;
        let sine = sin_cos(position.lat).0;
        let y = 0.5 - ((1.0 + sine) / (1.0 - sine)).ln() / (2.0 * TAU);
        Self { x: (x * Self::SIDE + 0.5) as i64 as u32, y: (y * Self::SIDE + 0.5) as u32 }
    }
}

impl From<WorldPoint> for LatLon {
    fn from(point: WorldPoint) -> Self {
        let (x, y) = (f64::from(point.x) / WorldPoint::SIDE, f64::from(point.y) / WorldPoint::SIDE);
        Self::new((PI - y * TAU).sinh().atan().to_degrees(), x * 360.0 - 180.0)
    }
}
