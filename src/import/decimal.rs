//! Coordinates as nearly all large files write them, read in half the usual time.

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);
const POWERS: [f64; 9] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8];

/// Just what `str::parse` gives.
#[inline(always)]
pub(super) fn parse(text: &str) -> Option<f64> {
    short(text.as_bytes()).or_else(|| text.parse().ok())
}

/// Such as `-122.39447`: eight bytes or more, with up to three digits before the point and eight after.
#[inline(always)]
pub(super) fn short(text: &[u8]) -> Option<f64> {
    let last = u64::from_le_bytes(*text.last_chunk()?);
    let digit = |byte: u8| Some(u64::from(byte.wrapping_sub(b'0'))).filter(|&digit| digit < 10);
    let (sign, unsigned) = if text[0] == b'-' { (-1.0, &text[1..]) } else { (1.0, text) };
    let (whole, decimals) = match *unsigned {
        [a, b'.', ref rest @ ..] => (digit(a)?, rest.len()),
        [a, b, b'.', ref rest @ ..] => (10 * digit(a)? + digit(b)?, rest.len()),
        [a, b, c, b'.', ref rest @ ..] => {
            (100 * digit(a)? + 10 * digit(b)? + digit(c)?, rest.len())
        }
        _ => return None,
    };
    let power = *POWERS.get(decimals)?;
    // The decimals are taken all at once, so that their number costs no branch.
    let digits = (last ^ ZEROS) & u64::MAX << (64 - 8 * decimals);
    if (digits | digits.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080 != 0 {
        return None;
    }
    let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    let fraction = (fours as u32) * 10_000 + (fours >> 32) as u32;
    // Both sides are exact, so the quotient is rounded as the library would.
    Some(sign * (f64::from(whole as u32) * power + f64::from(fraction)) / power)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::property_tests(5000))]

        #[test]
        fn agrees_with_the_library(text in "[-+]?[0-9]{0,4}[.,]?[0-9]{0,6}[0-9e:/é ]?[0-9]{0,4}") {
            prop_assert_eq!(super::parse(&text).map(f64::to_bits), text.parse().ok().map(f64::to_bits));
        }
    }
}
