//! The time of a fix, and the local hour and weekday of a trip.

use jiff::{Timestamp, ZonedDateTime, tz::TimeZone};

/// Short names, Monday first.
pub const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/// Milliseconds since 1970 in UTC, or unknown. As small as an `i64`, since there are millions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(i64);

impl Time {
    pub const UNKNOWN: Self = Self(i64::MIN);

    pub const fn from_ms(ms: i64) -> Self {
        Self(ms)
    }

    pub const fn from_seconds(seconds: i64) -> Self {
        Self(seconds * 1000)
    }

    #[inline]
    pub fn ms(self) -> Option<i64> {
        (self != Self::UNKNOWN).then_some(self.0)
    }

    #[inline]
    pub fn seconds_since(self, earlier: Self) -> Option<f64> {
        Some((self.ms()? - earlier.ms()?) as f64 / 1000.0)
    }

    pub fn timestamp(self) -> Option<Timestamp> {
        Timestamp::from_millisecond(self.ms()?).ok()
    }

    pub fn in_zone(self, zone: &TimeZone) -> Option<ZonedDateTime> {
        Some(self.timestamp()?.to_zoned_datetime(zone.clone()))
    }
}

impl From<Timestamp> for Time {
    fn from(timestamp: Timestamp) -> Self {
        Self(timestamp.as_millisecond())
    }
}

/// A local hour (0 to 23) and weekday (0 is Monday).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    pub hour: u8,
    pub weekday: u8,
}

impl Clock {
    pub fn is_weekend(self) -> bool {
        self.weekday >= 5
    }
}

impl From<ZonedDateTime> for Clock {
    fn from(time: ZonedDateTime) -> Self {
        Self { hour: time.hour() as u8, weekday: time.weekday().to_monday_zero_offset() as u8 }
    }
}
