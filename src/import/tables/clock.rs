//! The columns that hold a row's time: one, a date beside a time, or a column for each part.

use std::borrow::Cow;

use csv::StringRecord;
use jiff::tz::Offset;

use super::day_clock::Digits;
use super::names::{self, Names};
use super::table::{Row, unquoted};
use crate::import::fields;
use crate::import::times::{self, Epoch, Written};

#[derive(Clone, Debug, Default)]
pub(super) struct ClockColumns {
    pub time: Option<usize>,
    /// Holds the day, where `time` holds only the time of day.
    date: Option<usize>,
    /// Month, day, hour, minute and second, where `time` is the year.
    parts: Option<[Option<usize>; 5]>,
    /// Holds the time of day as a bare number.
    pub day_clock: Option<usize>,
    /// What that number is, where the format says so.
    pub day_clock_digits: Option<Digits>,
    /// That column is called the hour.
    pub names_hours: bool,
    /// The dates are digits alone, with a year of two.
    pub has_compact_dates: bool,
    /// Names the zone or the offset of each row.
    pub zone: Option<usize>,
    /// The name of that column says that it counts minutes east of UTC.
    zone_counts_minutes: bool,
    /// The start and the end of a row that is a whole line.
    pub span: Option<(usize, usize)>,
    /// A column that might as well hold the times.
    pub rival: Option<usize>,
    /// As in the Danish AIS data.
    pub is_day_first: bool,
    /// What the header says of times without an offset.
    pub offset: Option<Offset>,
    /// The header says that times are counted in milliseconds.
    pub counts_ms: bool,
}

/// What most cells of a column are.
#[derive(Clone, Copy, PartialEq)]
enum Holding {
    Blanks,
    Moments,
    UnixTimes,
    Days,
    TimesOfDay,
    Numbers,
    Other,
}

/// Spreadsheets and Access put a time of day on their day 0, and a day at its midnight.
fn time_of_day(cell: &str) -> &str {
    ["1899-12-30", "1899-12-31", "1900-01-01"]
        .iter()
        .find_map(|day| cell.strip_prefix(day)?.get(1..))
        .unwrap_or(cell)
}

fn day(cell: &str) -> &str {
    let midnight = cell.find("00:00:00").and_then(|start| start.checked_sub(1));
    midnight.and_then(|end| cell.get(..end)).unwrap_or(cell)
}

/// A column with an empty cell comes from pandas as `20240615.0`.
fn whole_digits(cell: &str) -> &str {
    cell.strip_suffix(".0").unwrap_or(cell)
}

fn holding(cell: &str) -> Holding {
    let clock = time_of_day(cell);
    match Written::parse(cell) {
        _ if clock.find(':').is_some_and(|colon| colon <= 2) && Written::parse(clock).is_none() => {
            Holding::TimesOfDay
        }
        Some(Written::Number(count)) if Epoch::of(count) == Epoch::Elapsed => Holding::Numbers,
        Some(Written::Number(_)) => Holding::UnixTimes,
        Some(_) if day(cell).contains(':') || cell.len() > 8 && fields::number(cell).is_some() => {
            Holding::Moments
        }
        Some(_) => Holding::Days,
        None => Holding::Other,
    }
}

/// Those that are filled in.
fn cells(rows: &[StringRecord], column: usize) -> impl Iterator<Item = &str> {
    rows.iter()
        .filter_map(move |row| row.get(column))
        .map(unquoted)
        .filter(|cell| !fields::is_blank(cell))
}

/// The first rows of a table, as far as they bear on its times.
struct Evidence<'a> {
    names: &'a Names<'a>,
    holdings: Vec<Holding>,
    varies: Vec<bool>,
}

impl<'a> Evidence<'a> {
    fn new(names: &'a Names, columns: usize, below: &[StringRecord]) -> Self {
        let one = |column| {
            let cells: Vec<_> = cells(&below[..below.len().min(40)], column).collect();
            let kinds: Vec<_> = cells
                .iter()
                .map(|cell| if cell.len() < 80 { holding(cell) } else { Holding::Other })
                .collect();
            let usual = kinds
                .iter()
                .copied()
                .max_by_key(|&kind| kinds.iter().filter(|&&other| other == kind).count());
            (
                usual.unwrap_or(Holding::Blanks),
                cells.len() == 1 || cells.iter().any(|&cell| cell != cells[0]),
            )
        };
        let (holdings, varies) = (0..columns).map(one).unzip();
        Self { names, holdings, varies }
    }

    /// Such as `gmt` for `GMT Time`.
    fn prefix(&self, column: usize) -> String {
        self.names.key(column).replace("date", "").replace("time", "")
    }

    /// The column with the days of one that lacks them.
    fn date_for(&self, time: usize) -> Option<usize> {
        let is_named = |column: usize| self.names.rank(names::DATE, column).is_some();
        let is_dated = |&column: &usize| {
            column != time
                && (is_named(column)
                    || self.holdings[column] == Holding::Numbers
                        && self.names.key(column).ends_with("date")
                    || self.holdings[column] == Holding::Days
                        && self.holdings[time] == Holding::TimesOfDay)
        };
        let dates = (0..self.holdings.len()).filter(is_dated);
        dates
            .min_by_key(|&date| (self.prefix(date) != self.prefix(time), !is_named(date)))
            .filter(|_| self.lacks_day(time))
    }

    fn lacks_day(&self, time: usize) -> bool {
        matches!(self.holdings[time], Holding::TimesOfDay | Holding::Numbers)
    }

    /// How unlikely a column is to hold the fixes' times, if it can at all.
    fn doubt(&self, column: usize) -> Option<(u8, usize)> {
        let (key, rank) = (self.names.key(column), self.names.rank(names::TIME, column));
        let mentions = |words: &str| words.split(' ').any(|word| key.contains(word));
        let is_whole = match self.holdings[column] {
            Holding::Moments => true,
            Holding::UnixTimes => {
                rank.is_some() || mentions("time date epoch unix stamp record logged")
            }
            Holding::Days | Holding::Blanks => rank.is_some(),
            Holding::TimesOfDay => self.date_for(column).is_some(),
            Holding::Numbers | Holding::Other => false,
        };
        // A plain date goes with the local time, not with UTC beside it.
        let is_mismatched = mentions("utc gmt")
            && self.date_for(column).is_some_and(|date| self.prefix(date) != self.prefix(column));
        let class = match rank {
            _ if self.names.rank(names::START_TIME, column).is_some() => is_whole.then_some(6),
            Some(_) if !is_whole => Some(5),
            _ if is_mismatched => Some(2),
            Some(_) if self.holdings[column] == Holding::Blanks => Some(3),
            Some(_) => Some(0),
            // One time for all rows is that of the export.
            None if !is_whole
                || !self.varies[column] && self.holdings[column] != Holding::TimesOfDay =>
            {
                None
            }
            None => {
                Some(if mentions(names::BOOKKEEPING) || mentions("end finish") { 4 } else { 1 })
            }
        };
        Some((class?, rank.unwrap_or(usize::MAX)))
    }
}

impl ClockColumns {
    /// `settled` is the column of times, or that there is none, if that is not to be recognised.
    pub fn recognise(
        names: &Names,
        header: &[String],
        below: &[StringRecord],
        settled: Option<Option<usize>>,
    ) -> Self {
        let evidence = Evidence::new(names, header.len(), below);
        let zone = zone_column(names, header.len(), below);
        let mut candidates: Vec<_> = (0..header.len())
            .filter(|&column| Some(column) != zone)
            .filter_map(|column| Some((evidence.doubt(column)?, column)))
            .collect();
        candidates.sort_unstable();
        let ([year, others @ ..], date) =
            (names::CLOCK_PARTS.map(|list| names.known(list)), names.known(names::DATE));
        let span = names.known(names::START_TIME).zip(names.known(names::END_TIME));
        let mut columns =
            Self { span, is_day_first: names.known("typeofmobile").is_some(), ..Self::default() };
        match (settled, &candidates[..]) {
            (Some(time), _) => columns.time = time,
            (None, [((class, _), time), rest @ ..]) if *class < 6 || year.or(date).is_none() => {
                columns.time = Some(*time);
                columns.rival = rest
                    .first()
                    .filter(|((other, _), _)| other == class && *class > 0)
                    .map(|&(_, rival)| rival);
            }
            _ if year.and(others[0]).and(others[1]).is_some() => {
                (columns.time, columns.parts) = (year, Some(others))
            }
            _ => {
                (columns.time, columns.parts) = (
                    date,
                    date.and(others[2]).map(|_| [None, None, others[2], others[3], others[4]]),
                )
            }
        }
        columns.date = columns
            .time
            .filter(|_| columns.parts.is_none())
            .and_then(|time| evidence.date_for(time));
        // The year, the month and the day may stand beside a whole time of day.
        if let Some(clock) = columns.time.filter(|&time| evidence.lacks_day(time))
            && columns.date.is_none()
            && columns.parts.is_none()
            && year.and(others[0]).and(others[1]).is_some()
            && others[2].is_none()
        {
            (columns.time, columns.parts) =
                (year, Some([others[0], others[1], Some(clock), None, None]));
        }
        let whole_clock = match columns.parts {
            Some([.., hour, None, None]) => hour,
            _ => columns.date.and(columns.time),
        };
        columns.day_clock =
            whole_clock.filter(|&column| evidence.holdings[column] == Holding::Numbers);
        columns.names_hours = columns.day_clock.is_some() && columns.day_clock == others[2];
        let days = columns.date.or(columns.time.filter(|&time| Some(time) == date));
        columns.has_compact_dates = days.is_some_and(|days| {
            let is_date = |cell: &str| {
                times::spaced_date(whole_digits(cell))
                    .is_some_and(|date| Written::parse(&date).is_some())
            };
            let mut cells = cells(below, days).peekable();
            cells.peek().is_some_and(|first| whole_digits(first).len() <= 6) && cells.all(is_date)
        });

        let titles = || {
            columns
                .time
                .iter()
                .chain(&columns.date)
                .chain(&whole_clock)
                .map(|&column| header[column].to_lowercase())
        };
        let is_utc = names.known(names::SIGNS_OF_UTC).is_some()
            && !titles().any(|title| title.contains("local"));
        let offset =
            titles().find_map(|title| named_offset(&title)).or(is_utc.then_some(Offset::UTC));
        let counts_ms = titles().any(|title| {
            names::words(&title).any(|word| word == "ms" || word.starts_with("milli"))
        });
        let zone = zone.filter(|_| offset.is_none());
        let zone_counts_minutes = zone.is_some_and(|zone| counts_minutes(names, zone));
        Self { offset, counts_ms, zone, zone_counts_minutes, ..columns }
    }

    /// A duration has a unit, whatever its name and its digits suggest.
    pub fn note_durations(&mut self, is_duration: impl Fn(usize) -> bool) {
        self.counts_ms &= !self.time.is_some_and(&is_duration);
        self.day_clock_digits =
            self.day_clock.filter(|&column| is_duration(column)).map(|_| Digits::Seconds);
    }

    pub fn roles(&self) -> impl Iterator<Item = (&'static str, Option<usize>)> {
        let parts = ["month", "day", "hour", "minute", "second"]
            .into_iter()
            .zip(self.parts.unwrap_or_default());
        [("date", self.date), ("time", self.time)]
            .into_iter()
            .chain(parts)
            .chain([("zone", self.zone)])
    }

    /// A row's time as one text. It is empty if there is none.
    pub fn text<'a>(&self, row: &'a Row) -> Cow<'a, str> {
        let time = self.time.map_or("", |column| row.cell(column));
        // A bare number joins its date only once the whole column has been seen.
        let clock = |cell: &'a str| match self.day_clock {
            Some(_) if fields::number(cell).is_some() => "00:00",
            _ => time_of_day(cell),
        };
        match (self.date, self.parts) {
            _ if fields::is_blank(time) => "".into(),
            (Some(date), _) => format!("{} {}", self.day(row.cell(date)), clock(time)).into(),
            (None, Some(parts)) => {
                let [month, day, hour, minute, second] =
                    parts.map(|part| part.map_or("0", |column| row.cell(column)));
                let date = if parts[0].is_some() {
                    format!("{time}-{month}-{day}").into()
                } else {
                    self.day(time)
                };
                match clock(hour) {
                    whole if whole.contains(':') => format!("{date} {whole}").into(),
                    _ => format!("{date} {hour}:{minute}:{second}").into(),
                }
            }
            (None, None) if self.has_compact_dates => self.day(time),
            (None, None) => time.into(),
        }
    }

    fn day<'a>(&self, cell: &'a str) -> Cow<'a, str> {
        let digits = whole_digits(cell);
        match times::spaced_date(digits) {
            Some(_) if digits.len() == 5 && !self.has_compact_dates => {
                match fields::number(digits).and_then(times::spreadsheet_day) {
                    Some(Written::Clock(midnight, _)) => midnight.date().to_string().into(),
                    _ => cell.into(),
                }
            }
            Some(spaced) => spaced.into(),
            None => day(cell).into(),
        }
    }

    /// The zone or the offset of a row.
    pub fn zone_text<'a>(&self, row: &'a Row) -> Option<Cow<'a, str>> {
        let cell = row.cell(self.zone?);
        let minutes = self.zone_counts_minutes.then(|| fields::number(cell)).flatten();
        Some(minutes.map_or(cell.into(), |minutes| (60.0 * minutes).to_string().into()))
    }
}

/// The column that names the zone or the offset of each row.
fn zone_column(names: &Names, columns: usize, below: &[StringRecord]) -> Option<usize> {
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
        is_named && cells(below, column).any(is_zone)
            || is_vague
                && cells(below, column).next().is_some()
                && cells(below, column).all(|cell| is_signed(cell) && is_zone(cell))
    };
    names.all_known(names::ZONE).chain(0..columns).find(holds_zones)
}

/// Browsers count a "timezone offset" westwards, so only a name with UTC in it is trusted.
fn counts_minutes(names: &Names, column: usize) -> bool {
    names.key(column).contains("utc") && names.key(column).contains("min")
}

/// The offset in a name such as `time_utc` or `time (gmt+05:30)`.
fn named_offset(name: &str) -> Option<Offset> {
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
