//! Times as files write them, and what they mean.

pub(super) mod fixed;
mod free_form;
mod zones;

use jiff::civil::{Date, DateTime};
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

pub(super) use zones::{on_local_clock, zone};

use super::fields;
use crate::trajectory::Time;
use free_form::free_form;
pub(super) use free_form::spaced_date;

/// Whether 03/04/2024 is in April or in March.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    /// Day first
    Dmy,
    /// Month first
    Mdy,
    /// A year of two digits first
    Ymd,
}

/// A time before the rest of its file is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RawTime {
    Missing,
    Instant(Time),
    /// A count since some epoch, in a unit that its size tells.
    Number(f64),
    /// A reading of a clock, and what was written of its zone.
    Clock(DateTime, RawZone),
    /// The order of the date is open. It has a reading for each [`DateOrder`], of which one or more exist.
    Doubtful {
        dates: [Option<Date>; 3],
        time: jiff::civil::Time,
        raw_zone: RawZone,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum RawZone {
    Unsaid,
    Offset(Offset),
    /// One that several zones share, such as CST: it counts where the data's own zone has it.
    Abbreviation([u8; 3]),
}

impl RawTime {
    /// `None` if the text is no time.
    #[inline]
    pub fn parse(text: &str) -> Option<Self> {
        fixed::moment(text.as_bytes()).or_else(|| Self::parse_any(text))
    }

    /// `None` if it could be the digits of a date, such as 20240615.
    #[inline]
    pub fn count(number: f64) -> Option<Self> {
        let may_be_date = |unit: &f64| (19.0 * unit..21.0 * unit).contains(&number);
        (![1e6, 1e10, 1e12, 1e15].iter().any(may_be_date)).then_some(Self::Number(number))
    }

    fn parse_any(text: &str) -> Option<Self> {
        if fields::is_blank(text) {
            return Some(Self::Missing);
        }
        // Such as 20240615130500.250, also without its point.
        let is_compact =
            matches!((text.find('.'), text.len()), (None, 8 | 12 | 14 | 17) | (Some(14), _))
                && (text.starts_with("19") || text.starts_with("20"))
                && !text.contains(':');
        if is_compact
            && let Some((whole, part)) =
                format!("{:0<17}", text.replace('.', "")).split_at_checked(14)
            && let Ok(clock) = DateTime::strptime("%Y%m%d%H%M%S%.f", format!("{whole}.{part}"))
        {
            return Some(Self::Clock(clock, RawZone::Unsaid));
        }
        // Most times have a colon, and no number has.
        let number = if text.contains(':') { None } else { fields::number(text) };
        number.map(Self::Number).or_else(|| iso(text)).or_else(|| free_form(text))
    }

    /// The time in a format that is in UTC unless it says otherwise.
    pub fn in_utc(self) -> Option<Time> {
        match self {
            Self::Missing => Some(Time::UNKNOWN),
            Self::Instant(time) => Some(time),
            Self::Number(count) => Epoch::of(count).time(count),
            Self::Clock(clock, RawZone::Unsaid) => at(Offset::UTC, clock),
            Self::Clock(clock, RawZone::Offset(offset)) => at(offset, clock),
            Self::Clock(_, RawZone::Abbreviation(_)) | Self::Doubtful { .. } => None,
        }
    }

    /// Settles the order of the date. `None` if the date does not exist in that order.
    pub fn ordered(self, order: DateOrder) -> Option<Self> {
        let Self::Doubtful { dates, time, raw_zone } = self else { return Some(self) };
        Some(Self::Clock(dates[order as usize]?.to_datetime(time), raw_zone))
    }
}

fn at(offset: Offset, clock: DateTime) -> Option<Time> {
    offset.to_timestamp(clock).ok().map(Time::from)
}

fn iso(text: &str) -> Option<RawTime> {
    let pieces = Pieces::parse(text).ok()?;
    let clock = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    match (pieces.to_numeric_offset(), pieces.to_time_zone().ok()?) {
        (None, Some(zone)) => Some(RawTime::Instant(zone.to_timestamp(clock).ok()?.into())),
        (offset, _) => Some(RawTime::Clock(clock, offset.map_or(RawZone::Unsaid, RawZone::Offset))),
    }
}

/// What a bare number counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Epoch {
    Unix {
        unit: &'static str,
        ms_per_unit: f64,
    },
    /// Too small for a date after 1973.
    Elapsed,
}

impl Epoch {
    pub const UNIX_SECONDS: Self = Self::Unix { unit: "seconds", ms_per_unit: 1e3 };

    pub fn of(typical: f64) -> Self {
        let (unit, ms_per_unit) = match typical.abs() {
            ..1e8 => return Self::Elapsed,
            ..1e11 => return Self::UNIX_SECONDS,
            ..1e14 => ("milliseconds", 1.0),
            ..1e17 => ("microseconds", 1e-3),
            _ => ("nanoseconds", 1e-6),
        };
        Self::Unix { unit, ms_per_unit }
    }

    /// `None` for a count that belongs to another unit, such as a 0 among Unix times.
    pub fn time(self, count: f64) -> Option<Time> {
        let ms_per_unit = if let Self::Unix { ms_per_unit, .. } = self { ms_per_unit } else { 1e3 };
        let timestamp = Timestamp::from_millisecond((count * ms_per_unit).round() as i64).ok()?;
        (Self::of(count) == self).then(|| timestamp.into())
    }
}

/// A spreadsheet's count of days as a clock reading.
pub(super) fn spreadsheet_day(days: f64) -> Option<RawTime> {
    let epoch = jiff::civil::date(1899, 12, 30).at(0, 0, 0, 0);
    let since = SignedDuration::from_secs((days * 86_400.0).round() as i64);
    Some(RawTime::Clock(epoch.checked_add(since).ok()?, RawZone::Unsaid))
}

/// Such as 2024061513.
pub(super) fn date_with_hour(number: f64) -> Option<RawTime> {
    let digits = Some(number).filter(|number| (1.8e9..2.1e9).contains(number))?.to_string();
    Some(RawTime::Clock(DateTime::strptime("%Y%m%d%H%M", digits + "00").ok()?, RawZone::Unsaid))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_mean_the_same() {
        let wanted = Some(Time::from_seconds(1_718_456_700));
        for text in [
            "2024-06-15T13:05:00Z",
            "2024-06-15 15:05:00+02:00",
            "2024-06-15 15:05:00 +0200",
            "2024/06/15 13:05:00 UTC",
            "15.06.2024 13:05",
            "15/6/24 1:05:00 pm",
            "15-Jun-2024 13:05:00",
            "15 Jun 2024 1:05 PM",
            "June 15, 2024, 13:05",
            "20240615130500",
            "13:05:00 15-Jun-2024",
            "3:05 PM CEST, 15.06.2024",
            "13:05:00 2024-06-15 UTC",
            "20240615 13:05",
            "150624 130500",
            "15/06/2024 1305",
            "2024-6-15 13:5:0",
            "2024-06-15 15:05:00 CEST",
            "2024-06-15 15:05:00 +0200 CEST",
            "2024-06-15 09:05:00 America/New_York",
            "2024-06-15 18:35:00 UTC+5:30",
            "Sat, 15 Jun 2024 13:05:00 GMT",
            "Sat Jun 15 06:05:00 PDT 2024",
            "Sat Jun 15 2024 15:05:00 GMT+0200 (Central European Summer Time)",
            "Saturday, June 15, 2024 at 1:05:00 p.m.",
            "2024年6月15日 13:05",
            "1718456700",
            "1718456700000000",
        ] {
            let time = RawTime::parse(text).and_then(|w| w.ordered(DateOrder::Dmy)?.in_utc());
            assert_eq!(time, wanted, "{text}");
        }
        assert_eq!(RawTime::parse("13:05:00"), None);
        assert_eq!(RawTime::parse("31/31/2024 13:05"), None);
    }
}
