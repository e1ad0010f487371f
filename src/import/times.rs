//! Times as files write them, and what they mean.

use jiff::civil::{Date, DateTime};
use jiff::fmt::temporal::Pieces;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::fields;
use crate::trajectory::{Fix, Time};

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
pub(super) enum Written {
    Missing,
    Instant(Time),
    /// A count since some epoch, in a unit that its size tells.
    Number(f64),
    /// A reading of a clock, and what was written of its zone.
    Clock(DateTime, Zoning),
    /// The order of the date is open. It has a reading for each [`DateOrder`], of which one or more exist.
    Doubtful {
        dates: [Option<Date>; 3],
        time: jiff::civil::Time,
        zoning: Zoning,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Zoning {
    Unsaid,
    Offset(Offset),
    /// One that several zones share, such as CST: it counts where the data's own zone has it.
    Abbreviation([u8; 3]),
}

/// The abbreviations that mean one thing, with their hours east of UTC.
const ABBREVIATIONS: [(&str, i8); 15] = [
    ("UTC GMT UT Z WET", 0),
    ("CET MEZ WEST", 1),
    ("CEST MESZ EET SAST", 2),
    ("EEST MSK", 3),
    ("HKT SGT AWST", 8),
    ("JST KST", 9),
    ("AEST", 10),
    ("AEDT", 11),
    ("NZST", 12),
    ("NZDT", 13),
    ("EDT", -4),
    ("EST CDT", -5),
    ("MDT", -6),
    ("MST PDT", -7),
    ("PST AKDT", -8),
];

impl Written {
    /// `None` if the text is no time.
    pub fn parse(text: &str) -> Option<Self> {
        if fields::is_blank(text) {
            return Some(Self::Missing);
        }
        // Such as 20240615130500.250, also without its point.
        let is_compact = matches!(text.find('.').unwrap_or(text.len()), 8 | 12 | 14 | 17)
            && (text.starts_with("19") || text.starts_with("20"))
            && !text.contains(':');
        let clock = || {
            let digits = format!("{:0<17}", text.replace('.', ""));
            DateTime::strptime(
                "%Y%m%d%H%M%S%.f",
                format!("{}.{}", digits.get(..14)?, digits.get(14..)?),
            )
            .ok()
        };
        if let Some(clock) = is_compact
            .then(clock)
            .flatten()
            .filter(|_| text.find('.').is_none_or(|point| point == 14))
        {
            return Some(Self::Clock(clock, Zoning::Unsaid));
        }
        // Most times have a colon, and no number has.
        let number = if text.contains(':') { None } else { fields::number(text) };
        number.map(Self::Number).or_else(|| iso(text)).or_else(|| typed(text))
    }

    /// The time in a format that is in UTC unless it says otherwise.
    pub fn in_utc(self) -> Option<Time> {
        match self {
            Self::Missing => Some(Time::UNKNOWN),
            Self::Instant(time) => Some(time),
            Self::Number(count) => Epoch::of(count).time(count),
            Self::Clock(clock, Zoning::Unsaid) => at(Offset::UTC, clock),
            Self::Clock(clock, Zoning::Offset(offset)) => at(offset, clock),
            Self::Clock(_, Zoning::Abbreviation(_)) | Self::Doubtful { .. } => None,
        }
    }

    /// Settles the order of the date. `None` if the date does not exist in that order.
    pub fn ordered(self, order: DateOrder) -> Option<Self> {
        let Self::Doubtful { dates, time, zoning } = self else { return Some(self) };
        Some(Self::Clock(dates[order as usize]?.to_datetime(time), zoning))
    }
}

fn at(offset: Offset, clock: DateTime) -> Option<Time> {
    offset.to_timestamp(clock).ok().map(Time::from)
}

fn iso(text: &str) -> Option<Written> {
    let pieces = Pieces::parse(text).ok()?;
    let clock = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    match (pieces.to_numeric_offset(), pieces.to_time_zone().ok()?) {
        (None, Some(zone)) => Some(Written::Instant(zone.to_timestamp(clock).ok()?.into())),
        (offset, _) => Some(Written::Clock(clock, offset.map_or(Zoning::Unsaid, Zoning::Offset))),
    }
}

/// Such as `+02:00`, `GMT+0200` or `CEST`.
fn offset(text: &str) -> Option<Offset> {
    let named = ABBREVIATIONS.iter().find(|(names, _)| names.split(' ').any(|name| name == text));
    named.map(|&(_, hours)| jiff::tz::offset(hours)).or_else(|| {
        let text = text.trim_start_matches("UTC").trim_start_matches("GMT");
        let digits = text.strip_prefix(['+', '-', '−'])?;
        let (hours, minutes) =
            digits.split_once(':').or(digits.split_at_checked(if digits.len() > 2 {
                digits.len() - 2
            } else {
                digits.len()
            }))?;
        let (hours, minutes): (u8, u8) =
            (hours.parse().ok()?, if minutes.is_empty() { 0 } else { minutes.parse().ok()? });
        let sign = if text.starts_with('+') { 1 } else { -1 };
        Offset::from_seconds(sign * (i32::from(hours) * 3600 + i32::from(minutes) * 60))
            .ok()
            .filter(|_| hours <= 14 && minutes < 60)
    })
}

/// A zone by its name or its offset.
pub(super) fn zone(text: &str) -> Option<TimeZone> {
    // A bare number of minutes has either sign, as programs differ. Hours and seconds are clear.
    let seconds = fields::number(text)
        .map(|number| if number.abs() <= 14.0 { number * 3600.0 } else { number });
    let counted =
        || Offset::from_seconds(seconds.filter(|&seconds| seconds % 900.0 == 0.0)? as i32).ok();
    offset(text)
        .or_else(counted)
        .map(TimeZone::fixed)
        .or_else(|| TimeZone::get(text).ok().filter(|_| text.contains('/')))
}

/// Forms such as `15.06.2024 12:00`, `6/15/24 1:05:00 PM` and `Sat Jun 15 12:00:00 CEST 2024`.
fn typed(text: &str) -> Option<Written> {
    const WEEKDAYS: &str = "MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY SUNDAY";
    // JavaScript explains its offset in brackets.
    let text = text
        .split_once(" (")
        .filter(|(before, _)| before.contains("GMT"))
        .map_or(text, |(before, _)| before);
    let text = text.replace(['\u{a0}', '\u{202f}'], " ").to_ascii_uppercase().replace(".M.", "M");
    // The time of day begins with the digits before the first colon.
    let hour = text
        .find(':')
        .map(|colon| text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let (date, rest) = hour.map_or((&*text, "0:00"), |hour| text.split_at(hour));
    let (digits, rest) = rest.split_at(
        rest.find(|c: char| !c.is_ascii_digit() && !":.,".contains(c)).unwrap_or(rest.len()),
    );
    let date = date
        .strip_suffix('T')
        .filter(|date| date.ends_with(|c: char| c.is_ascii_digit()))
        .unwrap_or(date);
    let is_filler = |part: &str| {
        part.is_empty()
            || part == "AT"
            || part.len() >= 3 && WEEKDAYS.split(' ').any(|day| day.starts_with(part))
    };
    let mut parts: Vec<_> = date
        .split(['-', '/', '.', ',', ' ', '年', '月', '日'])
        .filter(|part| !is_filler(part))
        .collect();

    let (mut half, mut zoning, mut named) = ("", Zoning::Unsaid, None);
    for word in rest.split_whitespace().map(|word| word.trim_matches(['(', ')', '[', ']'])) {
        match (word, offset(word), <[u8; 3]>::try_from(word.as_bytes())) {
            ("AM" | "PM", ..) => half = word,
            // In `+0200 CEST` and in `UTC +2`, the number counts.
            (_, Some(offset), _) if zoning == Zoning::Unsaid || word.contains(['+', '-']) => {
                zoning = Zoning::Offset(offset)
            }
            _ if parts.len() == 2 && word.len() == 4 && word.parse::<u16>().is_ok() => {
                parts.push(word)
            }
            _ if zoning != Zoning::Unsaid && word.chars().all(char::is_alphabetic) => {}
            (.., Ok(letters @ [_, _, b'T'])) => zoning = Zoning::Abbreviation(letters),
            _ => named = Some(zone(word)?),
        }
    }
    let formats =
        if half.is_empty() { ["%H:%M:%S%.f", "%H:%M"] } else { ["%I:%M:%S%.f%p", "%I:%M%p"] };
    let time = formats.iter().find_map(|format| {
        jiff::civil::Time::strptime(format, digits.replace(',', ".") + half).ok()
    })?;
    let dates = dates(&parts)?;
    if let Some(zone) = named.filter(|_| zoning == Zoning::Unsaid) {
        zoning = Zoning::Offset(
            zone.to_ambiguous_timestamp(dates.iter().flatten().next()?.to_datetime(time))
                .compatible()
                .map(|at| zone.to_offset(at))
                .ok()?,
        );
    }
    Some(match dates {
        [Some(date), second, third] if second == Some(date) && third == Some(date) => {
            Written::Clock(date.to_datetime(time), zoning)
        }
        _ => Written::Doubtful { dates, time, zoning },
    })
}

/// The date in each order, if it exists in any.
fn dates(parts: &[&str]) -> Option<[Option<Date>; 3]> {
    let (&[first, _, last], date) = (parts.as_array()?, parts.join("-").replace("SEPT-", "SEP-"));
    let parsed = |format: &str| Date::strptime(format, &date).ok();
    let year = if last.len() == 2 { "%y" } else { "%Y" };
    let before_year =
        |start: &str| parsed(&format!("{start}-{year}")).filter(|_| matches!(last.len(), 2 | 4));
    let sure = match first.len() {
        4 if first.parse::<u16>().is_ok() => ["%Y-%m-%d", "%Y-%b-%d"].into_iter().find_map(parsed),
        _ => ["%d-%b", "%d-%B", "%b-%d", "%B-%d"].into_iter().find_map(before_year),
    };
    let open = || {
        [
            before_year("%d-%m"),
            before_year("%m-%d"),
            parsed("%y-%m-%d").filter(|_| first.len() == 2 && last.len() == 2),
        ]
    };
    Some(sure.map_or_else(open, |date| [Some(date); 3]))
        .filter(|dates| dates.iter().any(Option::is_some))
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
pub(super) fn spreadsheet_day(days: f64) -> Option<Written> {
    let epoch = jiff::civil::date(1899, 12, 30).at(0, 0, 0, 0);
    let since = SignedDuration::from_secs((days * 86_400.0).round() as i64);
    Some(Written::Clock(epoch.checked_add(since).ok()?, Zoning::Unsaid))
}

/// The instant at which the clocks of `zone` showed `clock`.
///
/// In the hour that the clock repeats, it is the reading that goes on from the rows `before`,
/// whether they run forwards or backwards.
pub(super) fn on_local_clock(clock: DateTime, zone: &TimeZone, before: &[Fix]) -> Option<Time> {
    let (first, second) = match zone.to_ambiguous_timestamp(clock).offset() {
        AmbiguousOffset::Unambiguous { offset } | AmbiguousOffset::Gap { before: offset, .. } => {
            return at(offset, clock);
        }
        AmbiguousOffset::Fold { before, after } => (at(before, clock)?, at(after, clock)?),
    };
    let Some(last) = before.last().map(|fix| fix.time).filter(|&time| time != Time::UNKNOWN) else {
        return Some(first);
    };
    let mut steps_s =
        before.array_windows().rev().take(100).filter_map(|[a, b]| b.time.seconds_since(a.time));
    let is_sparse = steps_s.clone().next().is_some_and(|step_s| step_s.abs() >= 1800.0);
    let runs_back =
        steps_s.find(|&step_s| step_s != 0.0).map_or(last > second, |step_s| step_s < 0.0);
    let (near, far, sign) = if runs_back { (second, first, -1.0) } else { (first, second, 1.0) };
    // A row a little out of order has not gone round the hour, but an hourly fix with the same time has.
    let ahead_s = sign * near.seconds_since(last)?;
    Some(if ahead_s < -120.0 || ahead_s == 0.0 && is_sparse { far } else { near })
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
            let time = Written::parse(text).and_then(|w| w.ordered(DateOrder::Dmy)?.in_utc());
            assert_eq!(time, wanted, "{text}");
        }
        assert_eq!(Written::parse("13:05:00"), None);
        assert_eq!(Written::parse("31/31/2024 13:05"), None);
    }
}
