//! The columns that hold a row's time: one, a date beside a time, or a column for each part.

use std::borrow::Cow;

use csv::StringRecord;
use jiff::tz::Offset;

use super::names::{self, Names};
use super::table::{Row, unquoted};
use crate::import::fields;
use crate::import::times::{Epoch, Written};

#[derive(Clone, Debug, Default)]
pub(super) struct ClockColumns {
    pub time: Option<usize>,
    /// Holds the day, where `time` holds only the time of day.
    date: Option<usize>,
    /// Month, day, hour, minute and second, where `time` is the year.
    parts: Option<[Option<usize>; 5]>,
    /// Names the zone or the offset of each row.
    pub zone: Option<usize>,
    /// Of a row that is a whole line.
    pub end: Option<usize>,
    /// What the header says of times without an offset.
    pub offset: Option<Offset>,
    /// The header says that times are counted in milliseconds.
    pub counts_ms: bool,
}

impl ClockColumns {
    /// `settled` is the column of times, or that there is none, if that is not to be recognised.
    pub fn recognise(
        names: &Names,
        header: &[String],
        below: &[StringRecord],
        settled: Option<Option<usize>>,
    ) -> Self {
        let cells = |column: usize| {
            below
                .iter()
                .filter_map(move |row| row.get(column))
                .map(unquoted)
                .filter(|cell| !fields::is_blank(cell))
        };
        let mostly = |column: usize, holds: &dyn Fn(&str) -> bool| {
            2 * cells(column).filter(|cell| holds(cell)).count() > cells(column).count()
        };
        let is_written_time = |cell: &str| cell.contains(':') && Written::parse(cell).is_some();
        let is_unix_time = |cell: &str| {
            fields::number(cell).is_some_and(|count| Epoch::of(count) != Epoch::Elapsed)
        };
        let by_content = || {
            let is_named_so = |column: usize| {
                ["time", "date", "epoch", "unix"]
                    .iter()
                    .any(|word| names.key(column).contains(word))
            };
            // One time for all rows is that of the export.
            let varies = |&column: &usize| {
                below.len() == 1 || cells(column).any(|cell| Some(cell) != cells(column).next())
            };
            (0..header.len()).filter(varies).find(|&column| {
                mostly(column, &is_written_time)
                    || is_named_so(column) && mostly(column, &is_unix_time)
            })
        };
        let ([year, others @ ..], date) =
            (names::CLOCK_PARTS.map(|list| names.known(list)), names.known(names::DATE));
        let time_of_day = || {
            date.and((0..header.len()).find(|&column| {
                mostly(column, &|cell| cell.find(':').is_some_and(|colon| colon <= 2))
            }))
        };
        let time = settled
            .unwrap_or_else(|| names.known(names::TIME).or_else(time_of_day).or_else(by_content));
        let mut columns = Self {
            time,
            zone: names.known(names::ZONE),
            end: names.known(names::END_TIME),
            ..Self::default()
        };

        // Beside a date, 80100 may be 08:01:00 or seconds since midnight: joined, it is refused.
        let lacks_day = |cell: &str| {
            cell.find(':').map_or_else(
                || fields::number(cell).is_some() && !is_unix_time(cell),
                |colon| colon <= 2,
            )
        };
        match time {
            Some(time) => {
                columns.date = date.filter(|&date| date != time && mostly(time, &lacks_day))
            }
            None if settled.is_some() => {}
            None if year.and(others[0]).and(others[1]).is_some() => {
                (columns.time, columns.parts) = (year, Some(others))
            }
            None if date.is_some() => {
                (columns.time, columns.parts) =
                    (date, others[2].map(|_| [None, None, others[2], others[3], others[4]]))
            }
            None => {}
        }
        let titles = || {
            columns.time.iter().chain(&columns.date).map(|&column| header[column].to_lowercase())
        };
        let offset = titles().find_map(|title| named_offset(&title)).or(names
            .known(names::SIGNS_OF_UTC)
            .filter(|_| !titles().any(|title| title.contains("local")))
            .map(|_| Offset::UTC));
        let counts_ms = titles().any(|title| names::words(&title).any(|word| word == "ms"));
        let is_zone = |&zone: &usize| {
            offset.is_none() && mostly(zone, &|cell| crate::import::times::zone(cell).is_some())
        };
        Self { offset, counts_ms, zone: columns.zone.filter(is_zone), ..columns }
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
        match (self.date, self.parts) {
            _ if fields::is_blank(time) => "".into(),
            (Some(date), _) => format!("{} {time}", row.cell(date)).into(),
            (None, Some(parts)) => {
                let [month, day, hour, minute, second] =
                    parts.map(|part| part.map_or("0", |column| row.cell(column)));
                let date =
                    if parts[0].is_some() { format!("{time}-{month}-{day}") } else { time.into() };
                format!("{date} {hour}:{minute}:{second}").into()
            }
            (None, None) => time.into(),
        }
    }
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
