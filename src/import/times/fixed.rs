//! The forms that nearly all large files use, read by position. It halves the cost of such a row.

use jiff::civil::{Date, Time as TimeOfDay};

use super::{RawTime, RawZone};
use crate::trajectory::Time;

#[inline(always)]
fn two_digits(tens: u8, ones: u8) -> Option<i8> {
    let (tens, ones) = (tens.wrapping_sub(b'0'), ones.wrapping_sub(b'0'));
    (tens < 10 && ones < 10).then(|| (10 * tens + ones) as i8)
}

/// Exactly `13:05:00`.
#[inline(always)]
pub(in crate::import) fn time_of_day(text: &[u8]) -> Option<TimeOfDay> {
    let &[h, hh, b':', m, mm, b':', s, ss] = text else { return None };
    TimeOfDay::new(two_digits(h, hh)?, two_digits(m, mm)?, two_digits(s, ss)?, 0).ok()
}

/// `2024-06-15 13:05:00`, perhaps with `T` and `Z`; or Unix seconds.
#[inline]
pub(super) fn moment(text: &[u8]) -> Option<RawTime> {
    if text.len() == 10 && text.iter().all(u8::is_ascii_digit) {
        let seconds = text.iter().fold(0, |sum, digit| 10 * sum + i64::from(digit - b'0'));
        return Some(RawTime::Number(seconds as f64));
    }
    let &[c, cc, y, yy, b'-', m, mm, b'-', d, dd, b'T' | b' ', ref rest @ ..] = text else {
        return None;
    };
    let (time, zone) = rest.split_at_checked(8)?;
    let year = 100 * i16::from(two_digits(c, cc)?) + i16::from(two_digits(y, yy)?);
    let date = Date::new(year, two_digits(m, mm)?, two_digits(d, dd)?).ok()?;
    let clock = date.to_datetime(time_of_day(time)?);
    match zone {
        b"" => Some(RawTime::Clock(clock, RawZone::Unsaid)),
        b"Z" => {
            let since = clock.duration_since(jiff::civil::datetime(1970, 1, 1, 0, 0, 0, 0));
            (year < 9999).then(|| RawTime::Instant(Time::from_seconds(since.as_secs())))
        }
        _ => None,
    }
}

/// Reads the times of a column that are like `2024-06-15 13:05:00`. Most repeat the day of the one before.
#[derive(Default)]
pub(in crate::import) struct MomentReader {
    /// The start of the last text, and that day's midnight.
    day: Option<([u8; 11], i64)>,
}

impl MomentReader {
    /// Milliseconds since 1970, and whether they are in UTC and not on some clock.
    #[inline(always)]
    pub fn ms(&mut self, text: &[u8]) -> Option<(i64, bool)> {
        let (day, rest) = text.split_first_chunk()?;
        let (time, zone @ (b"" | b"Z")) = rest.split_at_checked(8)? else { return None };
        let midnight_ms = match self.day {
            Some((known, midnight_ms)) if known == *day => midnight_ms,
            _ => {
                self.day
                    .insert((*day, moment(&[&day[..], b"00:00:00Z"].concat())?.in_utc()?.ms()?))
                    .1
            }
        };
        let time = time_of_day(time)?;
        let seconds = 3600 * i64::from(time.hour())
            + 60 * i64::from(time.minute())
            + i64::from(time.second());
        Some((midnight_ms + 1000 * seconds, !zone.is_empty()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::property_tests(2000))]

        #[test]
        fn agrees_with_the_full_parser(text in "[12][09][0-9]{2}-[01][0-9]-[0-3][0-9][T ][0-2][0-9]:[0-6][0-9]:[0-5][0-9]Z?") {
            let wanted = super::super::iso(&text).and_then(RawTime::in_utc);
            prop_assert_eq!(moment(text.as_bytes()).and_then(RawTime::in_utc), wanted);
            let ms = MomentReader::default().ms(text.as_bytes());
            prop_assert_eq!(ms, wanted.and_then(Time::ms).map(|ms| (ms, text.ends_with('Z'))));
        }
    }
}
