//! What a table says of its offset from UTC: in a column, or in a column's name.

use jiff::tz::Offset;

use super::names::{self, Names};
use super::record::{Record, filled_cells};
use crate::import::{fields, times};

/// The column that names the zone or the offset of each row.
pub(super) fn zone_column(names: &Names, below: &[Record]) -> Option<usize> {
    let holds_zones = |&column: &usize| {
        let mentions = |words: &str| words.split(' ').any(|word| names.key(column).contains(word));
        let is_named = names.rank(names::ZONE, column).is_some()
            || mentions("utc gmt tz timezone") && mentions("off ofs diff zone");
        // Under a vaguer name, only a sign shows an offset: a zone may be UTM's, and an offset a delay.
        let is_vague = ["offset", "zone", "timeoffset", "zoneoffset", "utc", "gmt"]
            .contains(&names.key(column));
        let is_signed = |cell: &str| {
            cell.len() >= 5
                && cell.contains(['+', '-'])
                && fields::number(cell).is_none_or(|n| n.abs() <= 1400.0)
        };
        let is_zone = |cell: &str| {
            times::zone(cell).is_some()
                || counts_minutes(names, column) && fields::number(cell).is_some()
        };
        let mut cells = filled_cells(below, column).peekable();
        is_named && cells.clone().any(is_zone)
            || is_vague
                && cells.peek().is_some()
                && cells.all(|cell| is_signed(cell) && is_zone(cell))
    };
    names.all_known(names::ZONE).chain(0..names.header.len()).find(holds_zones)
}

/// Browsers count a "timezone offset" westwards, so only a name with UTC in it is trusted.
pub(super) fn counts_minutes(names: &Names, column: usize) -> bool {
    names.key(column).contains("utc") && names.key(column).contains("min")
}

/// The offset in a name such as `time_utc` or `time (gmt+05:30)`.
pub(super) fn named_offset(name: &str) -> Option<Offset> {
    let (_, after) = name.split_once("utc").or(name.split_once("gmt"))?;
    let after = after.trim_start();
    let sign = if after.starts_with(['-', '−']) { -1 } else { i32::from(after.starts_with('+')) };
    let mut numbers = after
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse::<u16>().ok().map(i32::from));
    let (hours, minutes) = match (numbers.next().unwrap_or(0), numbers.next()) {
        (both, None) if both > 24 => (both / 100, both % 100),
        (hours, minutes) => (hours, minutes.unwrap_or(0)),
    };
    Offset::from_seconds(sign * (hours * 3600 + minutes * 60)).ok()
}
