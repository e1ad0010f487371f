//! Sixteen floats side by side, which the compiler keeps in vector registers.

pub(super) const LANES: usize = 16;

pub(super) type Lanes = [f32; LANES];

#[inline(always)]
pub(super) fn zip(mut a: Lanes, b: Lanes, combine: impl Fn(f32, f32) -> f32) -> Lanes {
    for lane in 0..LANES {
        a[lane] = combine(a[lane], b[lane]);
    }
    a
}

/// Half is added to half, since sixteen additions in a row would each wait for the last.
#[inline(always)]
pub(super) fn total(lanes: Lanes) -> f32 {
    let eight: [f32; 8] = std::array::from_fn(|lane| lanes[lane] + lanes[lane + 8]);
    let four: [f32; 4] = std::array::from_fn(|lane| eight[lane] + eight[lane + 4]);
    (four[0] + four[2]) + (four[1] + four[3])
}

/// e to the power `x ≤ 0`, to five digits and with no branch, so that it vectorises.
#[inline(always)]
pub(super) fn exp_of_negative(x: f32) -> f32 {
    // Adding this leaves the nearest whole number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    // Nearer to 0 the sums would meet subnormal numbers, which are slow.
    let x = if x > -40.0 { x } else { -40.0 };
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (shifted - ROUNDER) * std::f32::consts::LN_2;
    // The polynomial was fitted to the range of `r`.
    let higher = 0.166_681_15 + r * (0.041_898_77 + r * 0.008_261_53);
    let series = 1.0 + r * (0.999_999_5 + r * (0.499_991_4 + r * higher));
    f32::from_bits(series.to_bits().wrapping_add(shifted.to_bits() << 23))
}

/// Of a positive number, to six digits and with no branch.
#[inline(always)]
pub(super) fn ln(x: f32) -> f32 {
    // x is 2ⁿ times a number near 1, whose logarithm is twice the area tangent of this ratio.
    let power = (x.to_bits() as i32 - std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let near_one = f32::from_bits((x.to_bits() as i32 - (power << 23)) as u32);
    let ratio = (near_one - 1.0) / (near_one + 1.0);
    let square = ratio * ratio;
    let series = 2.0 + square * (2.0 / 3.0 + square * (2.0 / 5.0 + square * (2.0 / 7.0)));
    power as f32 * std::f32::consts::LN_2 + ratio * series
}

/// The shares that are as the exponentials of `scores`.
pub(super) fn softmax(scores: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut shares: Vec<_> = scores.collect();
    let count = shares.len();
    shares.resize(count.next_multiple_of(LANES), f32::MIN);
    raise_and_scale(shares.as_chunks_mut().0);
    shares.truncate(count);
    shares
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn raise_and_scale(scores: &mut [Lanes]) {
    let greater = |a: f32, b: f32| if b > a { b } else { a };
    let (mut highest, mut sums) = ([f32::MIN; LANES], [0.0; LANES]);
    for &lanes in &*scores {
        highest = zip(highest, lanes, greater);
    }
    let highest = [highest.into_iter().fold(f32::MIN, greater); LANES];
    for lanes in &mut *scores {
        *lanes = zip(*lanes, highest, |score, highest| exp_of_negative(score - highest));
        sums = zip(sums, *lanes, |sum, term| sum + term);
    }
    let scale = total(sums).recip();
    for share in scores.as_flattened_mut() {
        *share *= scale;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_logarithm_is_right_to_six_digits() {
        for x in (-3000..3000).map(|i| 1.01f32.powi(i)) {
            assert!((ln(x) - x.ln()).abs() <= 1e-6 * x.ln().abs(), "{x}");
        }
    }

    #[test]
    fn the_quick_exponential_is_right_to_five_digits() {
        for x in (0..4000).map(|i| i as f32 / -100.0) {
            assert!((exp_of_negative(x) / x.exp() - 1.0).abs() < 1e-5, "{x}");
        }
    }
}
