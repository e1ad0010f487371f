//! The columns that hold a row's time: one, a date beside a time, or a column for each part.

use std::borrow::Cow;

use jiff::tz::Offset;

use super::clock_sample::{CellKind, ClockSample, day, time_of_day, whole_digits};
use super::day_clock::Digits;
use super::names::{self, Names};
use super::offsets::{counts_minutes, named_offset, zone_column};
use super::record::{Record, filled_cells};
use super::table::Row;
use crate::import::fields;
use crate::import::times::{self, RawTime};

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

impl ClockColumns {
    /// `settled` is the column of times, or that there is none, if that is not to be recognised.
    pub fn recognise(names: &Names, below: &[Record], settled: Option<Option<usize>>) -> Self {
        let (header, sample) = (names.header, ClockSample::new(names, below));
        let zone = zone_column(names, below);
        let mut candidates: Vec<_> = (0..header.len())
            .filter(|&column| Some(column) != zone)
            .filter_map(|column| Some((sample.doubt(column)?, column)))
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
                let rival = rest.first().filter(|((other, _), _)| other == class && *class > 0);
                columns.rival = rival.map(|&(_, rival)| rival);
            }
            _ if year.and(others[0]).and(others[1]).is_some() => {
                (columns.time, columns.parts) = (year, Some(others))
            }
            _ => {
                let [.., hour, minute, second] = others;
                columns.time = date;
                columns.parts = date.and(hour).map(|_| [None, None, hour, minute, second]);
            }
        }
        let whole_time = columns.time.filter(|_| columns.parts.is_none());
        columns.date = whole_time.and_then(|time| sample.date_for(time));
        // The year, the month and the day may stand beside a whole time of day.
        if let Some(clock) = whole_time.filter(|&time| sample.lacks_day(time))
            && columns.date.is_none()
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
        columns.day_clock = whole_clock.filter(|&column| sample.kinds[column] == CellKind::Numbers);
        columns.names_hours = columns.day_clock.is_some() && columns.day_clock == others[2];
        let days = columns.date.or(columns.time.filter(|&time| Some(time) == date));
        columns.has_compact_dates = days.is_some_and(|days| {
            let is_date = |cell: &str| {
                times::spaced_date(whole_digits(cell))
                    .is_some_and(|date| RawTime::parse(&date).is_some())
            };
            let mut cells = filled_cells(below, days).peekable();
            cells.peek().is_some_and(|first| whole_digits(first).len() <= 6) && cells.all(is_date)
        });

        let titled = [columns.time, columns.date, whole_clock];
        let titles = || titled.iter().flatten().map(|&column| header[column].to_lowercase());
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
        let parts = ["month", "day", "hour", "minute", "second"].into_iter();
        let parts = parts.zip(self.parts.unwrap_or_default()).chain([("zone", self.zone)]);
        [("date", self.date), ("time", self.time)].into_iter().chain(parts)
    }

    /// The column that holds each row's whole time, if one does.
    #[inline]
    pub fn single(&self) -> Option<usize> {
        self.time.filter(|_| self.date.is_none() && self.parts.is_none() && !self.has_compact_dates)
    }

    /// A row's time as one text, where it has no [single](Self::single) column. It is empty if there is none.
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
                let date = match parts[0] {
                    Some(_) => format!("{time}-{month}-{day}").into(),
                    None => self.day(time),
                };
                match clock(hour) {
                    whole if whole.contains(':') => format!("{date} {whole}").into(),
                    _ => format!("{date} {hour}:{minute}:{second}").into(),
                }
            }
            (None, None) => self.day(time),
        }
    }

    fn day<'a>(&self, cell: &'a str) -> Cow<'a, str> {
        let digits = whole_digits(cell);
        match times::spaced_date(digits) {
            Some(_) if digits.len() == 5 && !self.has_compact_dates => {
                match fields::number(digits).and_then(times::spreadsheet_day) {
                    Some(RawTime::Clock(midnight, _)) => midnight.date().to_string().into(),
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
