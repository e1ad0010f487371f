//! Dates and times as people, and programs for people, write them.

use jiff::civil::Date;
use jiff::fmt::strtime::BrokenDownTime;

use super::zones::{offset, zone};
use super::{RawTime, RawZone};

/// Forms such as `15.06.2024 12:00`, `6/15/24 1:05:00 PM` and `Sat Jun 15 12:00:00 CEST 2024`.
pub(super) fn free_form(text: &str) -> Option<RawTime> {
    // JavaScript explains its offset in brackets.
    let text = text.split(" (").next().filter(|before| before.contains("GMT")).unwrap_or(text);
    let text = text.replace(['\u{a0}', '\u{202f}'], " ").to_ascii_uppercase().replace(".M.", "M");
    let text = with_date_first(&text).or_else(|| with_colons(&text)).unwrap_or(text);
    // The time of day begins with the digits before the first colon.
    let colon = text.find(':');
    let hour =
        colon.map(|colon| text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let (date, rest) = hour.map_or((&*text, "0:00"), |hour| text.split_at(hour));
    let end = rest.find(|c: char| !c.is_ascii_digit() && !":.,".contains(c));
    let (digits, rest) = rest.split_at(end.unwrap_or(rest.len()));
    let before_t =
        date.strip_suffix('T').filter(|date| date.ends_with(|c: char| c.is_ascii_digit()));
    let date = before_t.unwrap_or(date);
    let spaced = spaced_date(date.trim());
    let date = spaced.as_deref().unwrap_or(date);
    let mut parts: Vec<_> = date.split(['-', '/', '.', ',', ' ', '年', '月', '日']).collect();
    let is_weekday = |part: &str| {
        part.starts_with(char::is_alphabetic) && BrokenDownTime::parse_prefix("%a", part).is_ok()
    };
    parts.retain(|part| !matches!(*part, "" | "AT") && !is_weekday(part));

    let (mut half, mut raw_zone, mut named) = ("", RawZone::Unsaid, None);
    for word in rest.split_whitespace().map(|word| word.trim_matches(['(', ')', '[', ']'])) {
        match (word, offset(word), <[u8; 3]>::try_from(word.as_bytes())) {
            ("AM" | "PM", ..) => half = word,
            // In `+0200 CEST` and in `UTC +2`, the number counts.
            (_, Some(offset), _) if raw_zone == RawZone::Unsaid || word.contains(['+', '-']) => {
                raw_zone = RawZone::Offset(offset)
            }
            _ if parts.len() == 2 && word.len() == 4 && word.parse::<u16>().is_ok() => {
                parts.push(word)
            }
            _ if raw_zone != RawZone::Unsaid && word.chars().all(char::is_alphabetic) => {}
            (.., Ok(letters @ [_, _, b'T'])) => raw_zone = RawZone::Abbreviation(letters),
            _ => named = Some(zone(word)?),
        }
    }
    let formats =
        if half.is_empty() { ["%H:%M:%S%.f", "%H:%M"] } else { ["%I:%M:%S%.f%p", "%I:%M%p"] };
    let time = formats.iter().find_map(|format| {
        jiff::civil::Time::strptime(format, digits.replace(',', ".") + half).ok()
    })?;
    let dates = dates(&parts)?;
    if let Some(zone) = named.filter(|_| raw_zone == RawZone::Unsaid) {
        let clock = dates.iter().flatten().next()?.to_datetime(time);
        raw_zone = RawZone::Offset(zone.to_offset(zone.to_timestamp(clock).ok()?));
    }
    Some(match dates {
        [Some(date), second, third] if second == Some(date) && third == Some(date) => {
            RawTime::Clock(date.to_datetime(time), raw_zone)
        }
        _ => RawTime::Doubtful { dates, time, raw_zone },
    })
}

/// `10:00 AM CET 15.06.2024` as `15.06.2024 10:00 AM CET`.
fn with_date_first(text: &str) -> Option<String> {
    let mut words = text.split_whitespace().map(|word| word.trim_end_matches(','));
    let clock = words.next().filter(|first| first.find(':').is_some_and(|colon| colon <= 2))?;
    let is_zone = |word: &str| offset(word).is_some() || word.len() == 3 && word.ends_with("ST");
    let (of_clock, of_date): (Vec<_>, Vec<_>) = words
        .filter(|&word| word != "ON")
        .partition(|&word| ["AM", "PM"].contains(&word) || is_zone(word));
    let digits = clock.trim_end_matches(char::is_alphabetic);
    let (date, half) = (of_date.join(" "), &clock[digits.len()..]);
    Some(format!("{date} {digits} {half} {}", of_clock.join(" ")))
}

/// `15/06/2024 1305` as `15/06/2024 13:05`.
fn with_colons(text: &str) -> Option<String> {
    let (date, clock) = text.split_once([' ', '_']).filter(|_| !text.contains(':'))?;
    let is_clock = matches!(clock.len(), 4 | 6) && clock.bytes().all(|byte| byte.is_ascii_digit());
    is_clock.then(|| format!("{date} {}:{}:{:0<2}", &clock[..2], &clock[2..4], &clock[4..]))
}

/// A date of digits alone, with hyphens between its parts. It may have lost a leading zero.
pub(in crate::import) fn spaced_date(digits: &str) -> Option<String> {
    let is_date =
        (5..=8).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit());
    let digits =
        is_date.then(|| format!("{digits:0>width$}", width = digits.len().next_multiple_of(2)))?;
    // Where a year of four digits is last, the place of a month holds 19 or 20.
    let (first, second) = if digits.len() == 8 && &digits[4..6] <= "12" { (4, 6) } else { (2, 4) };
    Some(format!("{}-{}-{}", &digits[..first], &digits[first..second], &digits[second..]))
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
    let year_first = || parsed("%y-%m-%d").filter(|_| first.len() == 2 && last.len() == 2);
    let open = || [before_year("%d-%m"), before_year("%m-%d"), year_first()];
    Some(sure.map_or_else(open, |date| [Some(date); 3]))
        .filter(|dates| dates.iter().any(Option::is_some))
}
