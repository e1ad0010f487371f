//! Zones as files name them, and readings of their clocks.

use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

use super::at;
use crate::import::fields;
use crate::trajectory::{Fix, Time};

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

/// Such as `+02:00`, `GMT+0200` or `CEST`.
pub(super) fn offset(text: &str) -> Option<Offset> {
    let named = ABBREVIATIONS.iter().find(|(names, _)| names.split(' ').any(|name| name == text));
    named.map(|&(_, hours)| jiff::tz::offset(hours)).or_else(|| {
        let text = text.trim_start_matches("UTC").trim_start_matches("GMT");
        let digits = text.strip_prefix(['+', '-', '−'])?;
        let hour_digits = if digits.len() > 2 { digits.len() - 2 } else { digits.len() };
        let (hours, minutes) = digits.split_once(':').or(digits.split_at_checked(hour_digits))?;
        let (hours, minutes): (u8, u8) =
            (hours.parse().ok()?, if minutes.is_empty() { 0 } else { minutes.parse().ok()? });
        let sign = if text.starts_with('+') { 1 } else { -1 };
        Offset::from_seconds(sign * (i32::from(hours) * 3600 + i32::from(minutes) * 60))
            .ok()
            .filter(|_| hours <= 14 && minutes < 60)
    })
}

/// A zone by its name or its offset.
pub(in crate::import) fn zone(text: &str) -> Option<TimeZone> {
    // A bare number of minutes has either sign, as programs differ. Hours and seconds are clear.
    let seconds = fields::number(text)
        .map(|number| if number.abs() <= 14.0 { number * 3600.0 } else { number });
    let counted =
        || Offset::from_seconds(seconds.filter(|&seconds| seconds % 900.0 == 0.0)? as i32).ok();
    offset(text)
        .filter(|_| seconds.is_none() || text.len() != "-300".len())
        .or_else(|| offset(&format!("+{text}")).filter(|_| text.contains(':')))
        .or_else(counted)
        .map(TimeZone::fixed)
        .or_else(|| TimeZone::get(text).ok().filter(|_| text.contains('/')))
}

/// The instant at which the clocks of `zone` showed `clock`.
///
/// In the hour that the clock repeats, it is the reading that goes on from the rows `before`,
/// whether they run forwards or backwards.
pub(in crate::import) fn on_local_clock(
    clock: DateTime,
    zone: &TimeZone,
    before: &[Fix],
) -> Option<Time> {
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
