//! Sines and cosines of degrees, in a form that the compiler turns into vector instructions.
//!
//! Every distance and every grid needs them for each fix.

/// Added to a float under 2⁵¹, it leaves the nearest integer in the lowest bits of the sum.
pub const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
/// Up to this many radians, three terms of a series are exact to the last bit.
const SMALL: f64 = 0.002;

/// The factors of Taylor's series, from the last: `(-1)ⁿ / (2n + first)!`.
const fn series(first: usize) -> [f64; 9] {
    let (mut factors, mut n) = ([1.0; 9], 1);
    while n < 9 {
        factors[8 - n] = -factors[9 - n] / ((2 * n + first) * (2 * n + first - 1)) as f64;
        n += 1;
    }
    factors
}

#[inline(always)]
fn sum(factors: &[f64; 9], square: f64) -> f64 {
    let [a, b, c, d, e, f, g, h, i] = *factors;
    let fourth = square * square;
    // Two chains, which a core works on at once.
    let even = (((a * fourth + c) * fourth + e) * fourth + g) * fourth;
    i + (even + (((b * fourth + d) * fourth + f) * fourth + h) * square)
}

#[inline(always)]
pub fn sin_cos(degrees: f64) -> (f64, f64) {
    let rounded = degrees * (1.0 / 90.0) + ROUNDER;
    let (quarters, rest) = (rounded.to_bits(), (degrees - (rounded - ROUNDER) * 90.0).to_radians());
    let sin = rest * sum(&const { series(1) }, rest * rest);
    let cos = sum(&const { series(0) }, rest * rest);
    let (sin, cos) = if quarters & 1 == 0 { (sin, cos) } else { (cos, -sin) };
    if quarters & 2 == 0 { (sin, cos) } else { (-sin, -cos) }
}

/// Quick for the small angles between one fix and the next.
#[inline(always)]
pub fn sine(degrees: f64) -> f64 {
    if degrees.to_radians().abs() < SMALL { small_sine(degrees) } else { sin_cos(degrees).0 }
}

/// NaN unless the angle is small.
#[inline(always)]
pub fn small_sine(degrees: f64) -> f64 {
    let (angle, square) = (degrees.to_radians(), degrees.to_radians().powi(2));
    let sine = angle + angle * square * (square * (1.0 / 120.0) - 1.0 / 6.0);
    if angle.abs() < SMALL { sine } else { f64::NAN }
}

/// In radians, of a sine from 0 to 1.
#[inline(always)]
pub fn arcsine(sine: f64) -> f64 {
    if sine < SMALL { small_arcsine(sine) } else { sine.min(1.0).asin() }
}

/// NaN unless the sine is small.
#[inline(always)]
pub fn small_arcsine(sine: f64) -> f64 {
    let square = sine * sine;
    if sine < SMALL { sine + sine * square * (1.0 / 6.0 + square * 0.075) } else { f64::NAN }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agree_with_the_system_all_round() {
        for degrees in (-36_000..=36_000).map(|hundredths| f64::from(hundredths) * 0.010_003) {
            let ((sin, cos), wanted) = (sin_cos(degrees), degrees.to_radians().sin_cos());
            assert!((sin - wanted.0).abs().max((cos - wanted.1).abs()) < 1e-15, "{degrees}");
        }
        for small in [1e-9, 1e-4, 0.001_999, 0.5f64] {
            assert!((arcsine(small) / small.asin() - 1.0).abs() < 5e-16, "{small}");
            assert!((sine(small.to_degrees()) / small.sin() - 1.0).abs() < 5e-16, "{small}");
        }
    }
}
