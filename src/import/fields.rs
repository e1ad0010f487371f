//! Numbers and positions as files write them.

use std::borrow::Cow;

use crate::geo::{LatLon, wrap_degrees};
pub(super) use crate::numbers::parse_number as number;

pub(super) const NO_POSITION: &str = "has no valid position";
pub(super) const UNREADABLE_ROW: &str = "is not a readable row";
pub(super) const UNREADABLE_TIME: &str = "has an unreadable time";

pub(super) const SPANNED: &str =
    "A line has times only for its start and its end, so its speeds are guesses.";
/// A further coordinate beyond this is a time, not a height.
pub(super) const LEAST_UNIX_TIME: f64 = 1e8;
pub(super) const DEGREES_PER_SEMICIRCLE: f64 = 180.0 / 2_147_483_648.0;

pub(super) fn ends_early(file: &str) -> String {
    format!("{file} ends early; its whole points were kept.")
}

/// A number or a letter is no mode of transport: receivers write the quality of a fix under that name.
pub(super) fn mode(text: &str) -> Option<&str> {
    Some(text).filter(|text| {
        text.len() > 1 && !is_blank(text) && !text.starts_with(|c: char| c.is_ascii_digit())
    })
}

/// Whether a cell says that its value is missing.
#[inline]
pub(super) fn is_blank(text: &str) -> bool {
    text.len() <= 4
        && ["", "NA", "N/A", "#N/A", "NaN", "NaT", "null", "None", "\\N"]
            .iter()
            .any(|b| text.eq_ignore_ascii_case(b))
}

/// Names and values, as a block of attributes takes them.
pub(super) fn pairs(cells: &[(String, String)]) -> impl Iterator<Item = (&str, &str)> {
    cells.iter().map(|(name, value)| (&**name, &**value))
}

/// Whether the start of a file has NULs, which no text has.
pub(super) fn is_binary(start: &str) -> bool {
    start.chars().take(200).filter(|&c| c == '\0').count() > 4
}

/// A projected coordinate, whose thousands may be grouped.
pub(super) fn metres(text: &str) -> Option<f64> {
    let text = text.replace(['\'', '’', ' ', '\u{a0}', '\u{202f}'], "");
    let Some(last) = text.rfind(['.', ',']) else { return number(&text) };
    // No grid is used within a kilometre of its origin, so `500,000` has no decimals.
    let (whole, mark, rest) = (&text[..last], &text[last..=last], &text[last + 1..]);
    let is_grouping = rest.len() == 3
        && (whole.contains(mark) || mark == "," && whole.trim_start_matches('-').len() <= 3);
    let point = if is_grouping { "" } else { "." };
    number(&format!("{}{point}{rest}", whole.replace(['.', ','], "")))
}

/// Degrees, signed or with a hemisphere letter, perhaps with minutes and seconds.
#[inline]
pub(super) fn degrees(text: &str) -> Option<f64> {
    number(text).or_else(|| marked_degrees(text))
}

fn marked_degrees(text: &str) -> Option<f64> {
    let bare = text.trim_matches(['N', 'S', 'E', 'W', 'n', 's', 'e', 'w', ' ']);
    // Without a letter or a sign of degrees, several numbers could be anything.
    let is_marked = bare.len() < text.len() || bare.contains(['°', 'º']);
    let mut parts = bare
        .split(['°', 'º', '\'', '"', '′', '″', '’', '”', ':', ' '])
        .filter(|part| !part.is_empty());
    let mut value = number(parts.next().filter(|_| is_marked)?)?.abs();
    for (part, per_degree) in parts.zip([Some(60.0), Some(3600.0), None]) {
        value += number(part).filter(|part| (0.0..=60.0).contains(part))? / per_degree?;
    }
    Some(if text.contains(['S', 'W', 's', 'w', '-', '−']) { -value } else { value })
}

/// A position on the globe, or the reason to skip it. Longitudes may run on past ±180, to ±360.
#[inline]
pub(super) fn position(lat: f64, lon: f64) -> Result<LatLon, &'static str> {
    if lat == 0.0 && lon == 0.0 {
        Err("is at exactly 0,0")
    } else if lat.abs() <= 90.0 && lon.abs() <= 360.0 {
        Ok(LatLon::new(lat, wrap_degrees(lon)))
    } else {
        Err(NO_POSITION)
    }
}

/// [`position`] from two cells with decimal points.
#[inline]
pub(super) fn plain_position(lat: &str, lon: &str) -> Result<LatLon, &'static str> {
    let parsed = |text: &str| super::decimal::parse(text.trim_ascii()).ok_or(NO_POSITION);
    position(parsed(lat)?, parsed(lon)?)
}

/// Text for a cell, behind an apostrophe if a spreadsheet would run it. Reading takes that off.
pub fn guard_cell(text: &str) -> Cow<'_, str> {
    if looks_like_a_formula(text) { format!("'{text}").into() } else { text.into() }
}

#[inline]
pub(super) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| looks_like_a_formula(text)).unwrap_or(cell)
}

/// Earlier apostrophes are looked past, so that guarding can always be undone.
fn looks_like_a_formula(text: &str) -> bool {
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn degrees_and_metres_as_people_write_them() {
        for text in
            ["-0.5125", "−0,5125", "0.5125 S", "W0.5125°", "0°30'45\"S", "-0° 30.75′", "S 0 30 45"]
        {
            assert!((degrees(text).unwrap() + 0.5125).abs() < 1e-12, "{text}");
        }
        assert_eq!(["10:30:00", "47° 75'", "N"].map(degrees), [None; 3]);
        for text in ["5247092.5", "5,247,092.50", "5.247.092,5", "5'247'092.500", "5 247 092,500"] {
            assert_eq!(metres(text), Some(5_247_092.5), "{text}");
        }
        assert_eq!(["500,000", "500000.000"].map(metres), [Some(500_000.0); 2]);
    }
}
