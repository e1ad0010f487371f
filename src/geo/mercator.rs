//! Web Mercator, for drawing only: never measure with it.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, PI, TAU};

use serde::{Deserialize, Serialize};

use super::{EARTH_RADIUS_M, LatLon, ROUNDER};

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
    #[inline(always)]
    pub(super) fn projected(lon: f64, sine: f64) -> Self {
        let x = (lon / 360.0 + 0.5) * Self::SIDE;
        let y = (0.5 - ln((1.0 + sine) / (1.0 - sine)) / (2.0 * TAU)) * Self::SIDE;
        let y = if y > 0.0 { y } else { 0.0 };
        let y = if y < Self::SIDE - 1.0 { y } else { Self::SIDE - 1.0 };
        Self { x: (x + ROUNDER).to_bits() as u32, y: (y + ROUNDER).to_bits() as u32 }
    }

    /// Its position on the globe as it is turned.
    pub(super) fn unprojected(self) -> LatLon {
        let (x, y) = (f64::from(self.x) / Self::SIDE, f64::from(self.y) / Self::SIDE);
        LatLon::new((PI - y * TAU).sinh().atan().to_degrees(), x * 360.0 - 180.0)
    }
}

/// To twelve digits and with no branch, so that it vectorises. At 0 and at infinity it is merely very large.
#[inline(always)]
fn ln(x: f64) -> f64 {
    // x is 2ⁿ times a number near 1, whose logarithm is twice the area tangent of this ratio.
    let power = (x.to_bits() as i64 - FRAC_1_SQRT_2.to_bits() as i64) >> 52;
    let near_one = f64::from_bits((x.to_bits() as i64 - (power << 52)) as u64);
    let ratio = (near_one - 1.0) / (near_one + 1.0);
    let mut series = 0.0;
    for odd in [15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0] {
        series = series * (ratio * ratio) + 2.0 / odd;
    }
    f64::from(power as i32) * LN_2 + ratio * series
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_logarithm_agrees_with_the_system_and_the_poles_lie_on_the_edges() {
        for x in (-2000..2000).map(|step| 1.01f64.powi(step)) {
            assert!((ln(x) - x.ln()).abs() < 1e-13, "{x}");
        }
        assert_eq!([1.0, -1.0].map(|sine| WorldPoint::projected(0.0, sine).y), [0, u32::MAX]);
    }
}
