//! GCJ-02, the shifted coordinates of maps and phones in mainland China.

use std::f64::consts::PI;

use super::{Bounds, LatLon};

/// Krasovsky's ellipsoid, on which the shift is laid out.
const SEMI_AXIS_M: f64 = 6_378_245.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_693_421_622_965_943;
/// The shift is applied within this box.
const CHINA: Bounds = Bounds::new(72.004, 0.8293, 137.8347, 55.8271);

/// In degrees north and east.
fn shift(at: LatLon) -> [f64; 2] {
    let (x, y) = (at.lon - 105.0, at.lat - 35.0);
    let waves = |along: f64, terms: &[(f64, f64)]| {
        terms.iter().map(|(size, period)| size * (PI * along / period).sin()).sum::<f64>() * 2.0
            / 3.0
    };
    let ripple = waves(x, &[(20.0, 1.0 / 6.0), (20.0, 0.5)]);
    let north_m = -100.0
        + 2.0 * x
        + 3.0 * y
        + 0.2 * y * y
        + 0.1 * x * y
        + 0.2 * x.abs().sqrt()
        + ripple
        + waves(y, &[(20.0, 1.0), (40.0, 3.0), (160.0, 12.0), (320.0, 30.0)]);
    let east_m = 300.0
        + x
        + 2.0 * y
        + 0.1 * x * x
        + 0.1 * x * y
        + 0.1 * x.abs().sqrt()
        + ripple
        + waves(x, &[(20.0, 1.0), (40.0, 3.0), (150.0, 12.0), (300.0, 30.0)]);
    let (sin, cos) = at.lat.to_radians().sin_cos();
    let flattened = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    let across_m = SEMI_AXIS_M / flattened.sqrt();
    [north_m / (across_m * (1.0 - ECCENTRICITY_SQUARED) / flattened), east_m / (across_m * cos)]
        .map(f64::to_degrees)
}

/// The true position. The shift changes so slowly that a few rounds undo it to a millimetre.
pub fn from_gcj02(shifted: LatLon) -> LatLon {
    let back = |guess, _| {
        let [north, east] = shift(guess);
        LatLon::new(shifted.lat - north, shifted.lon - east)
    };
    if CHINA.contains(shifted) { (0..3).fold(shifted, back) } else { shifted }
}
