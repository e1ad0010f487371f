//! Choosing times: a span, some hours of the week, or both.

use std::fmt;
use std::str::FromStr;

use jiff::{Timestamp, tz::TimeZone};
use serde::{Deserialize, Serialize};

use super::{Clock, Dataset, FixRanges, LocalHour, Time, WEEKDAYS};

/// Each fix goes by its own time, and by the clock of its own zone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TimeFilter {
    /// From its start up to, but not at, its end.
    pub span_ms: Option<[i64; 2]>,
    pub hours: WeekHours,
}

/// For each weekday from Monday, a bit for each hour. With none chosen, all are admitted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WeekHours([u32; 7]);

impl WeekHours {
    pub fn is_off(self) -> bool {
        self == Self::default()
    }

    pub fn has(self, Clock { hour, weekday }: Clock) -> bool {
        self.0[usize::from(weekday)] >> hour & 1 == 1
    }

    pub fn admits(self, clock: Clock) -> bool {
        self.has(clock) || self.is_off()
    }

    pub fn set(&mut self, Clock { hour, weekday }: Clock, is_on: bool) {
        let day = &mut self.0[usize::from(weekday)];
        *day = *day & !(1 << hour) | u32::from(is_on) << hour;
    }

    /// As rectangles, each of its first and last weekday and its first and last hour.
    fn blocks(self) -> Vec<([usize; 2], [usize; 2])> {
        let mut blocks = Vec::new();
        for days in [0, 1, 2, 3, 4, 5, 6].chunk_by(|&a, &b| self.0[a] == self.0[b]) {
            let hours = Vec::from_iter((0..24).filter(|hour| self.0[days[0]] >> hour & 1 == 1));
            let ends = |run: &[usize]| [run[0], run[run.len() - 1]];
            blocks.extend(hours.chunk_by(|a, b| a + 1 == *b).map(|run| (ends(days), ends(run))));
        }
        blocks
    }

    /// Adds `mon-fri@7-9`, `sat` or `22-5`. Hours over midnight reach into the next day.
    fn add(&mut self, text: &str) -> Option<()> {
        let (days, hours) = match text.split_once('@') {
            Some(both) => both,
            None if text.starts_with(char::is_alphabetic) => (text, "0-23"),
            None => ("mon-sun", text),
        };
        let ends = |text: &str, read: fn(&str) -> Option<u8>| {
            let (first, last) = text.split_once('-').unwrap_or((text, text));
            read(first.trim()).zip(read(last.trim()))
        };
        let (first_day, last_day) = ends(days, weekday_named)?;
        let (first, last) = ends(hours, |text| text.parse().ok().filter(|&hour| hour < 24))?;
        for day in first_day..=first_day + (7 + last_day - first_day) % 7 {
            for hour in first..=first + (24 + last - first) % 24 {
                self.set(Clock { hour: hour % 24, weekday: (day + hour / 24) % 7 }, true);
            }
        }
        Some(())
    }
}

/// From 0 for Monday, by the first three letters.
pub fn weekday_named(text: &str) -> Option<u8> {
    let start = text.get(..3).filter(|_| text.chars().all(char::is_alphabetic))?;
    (0..).zip(WEEKDAYS).find(|(_, day)| start.eq_ignore_ascii_case(day)).map(|(number, _)| number)
}

impl TimeFilter {
    pub fn is_off(&self) -> bool {
        *self == Self::default()
    }

    pub fn admits(&self, time: Time, zone: &TimeZone) -> bool {
        time.ms().map_or(self.is_off(), |ms| {
            self.span_ms.is_none_or(|[start, end]| (start..end).contains(&ms))
                && (self.hours.is_off() || self.hours.has(LocalHour::at(ms, zone).clock()))
        })
    }

    /// The fixes that it admits, or `None` if it is off.
    pub fn fixes(&self, data: &Dataset) -> Option<FixRanges> {
        (!self.is_off()).then(|| self.timed_fixes(data, |_| true))
    }

    /// Those that have a time which it admits, in an hour that `is_wanted`.
    pub fn timed_fixes(&self, data: &Dataset, is_wanted: impl Fn(Clock) -> bool) -> FixRanges {
        let is_in = |clock| self.hours.admits(clock) && is_wanted(clock);
        let runs = data.hour_runs().iter().filter(|run| is_in(run.hour.clock()));
        runs.map(|run| self.span_ms.map_or(run.range(), |span| run.during(data, span))).collect()
    }

    /// What both admit, unless that is no time at all.
    pub fn and(self, other: Self) -> Option<Self> {
        let span_ms = match (self.span_ms, other.span_ms) {
            (Some(a), Some(b)) => Some([a[0].max(b[0]), a[1].min(b[1])]),
            (a, b) => a.or(b),
        };
        let hours = match (self.hours, other.hours) {
            (own, off) | (off, own) if off.is_off() => Some(own),
            (a, b) => Some(WeekHours(std::array::from_fn(|day| a.0[day] & b.0[day])))
                .filter(|both| !both.is_off()),
        };
        span_ms.is_none_or(|[start, end]| start < end).then_some(Self { span_ms, hours: hours? })
    }

    /// Such as `1 Dec 2020 07:00 to 10:00, Mon–Fri 7:00–9:59`, with the span on the clock of `zone`.
    pub fn words(&self, zone: &TimeZone) -> String {
        let span = self.span_ms.and_then(|ends| {
            let [start, end] = ends.map(|ms| Time::from_ms(ms).in_zone(zone));
            let (start, end) = start.zip(end)?;
            let clock = if ends.iter().all(|ms| ms % 60_000 == 0) { "%H:%M" } else { "%H:%M:%S" };
            let whole = format!("%-d %b %Y {clock}");
            let last = if start.date() == end.date() { clock } else { &whole };
            Some(format!("{} to {}", start.strftime(&whole), end.strftime(last)))
        });
        let blocks = self.hours.blocks().into_iter().map(|(days, hours)| {
            let days = match days.map(|day| WEEKDAYS[day]) {
                ["Mon", "Sun"] => "daily".into(),
                [first, last] if first == last => first.into(),
                both => both.join("–"),
            };
            match hours {
                [0, 23] => days,
                [first, last] => format!("{days} {first}:00–{last}:59"),
            }
        });
        span.into_iter().chain(blocks).collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for TimeFilter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let instant = |ms| Timestamp::from_millisecond(ms).unwrap_or_default().to_string();
        let span = self.span_ms.map(|ends| ends.map(instant).join("/"));
        let range =
            |[first, last]: [String; 2]| if first == last { first } else { first + "-" + &last };
        let blocks = self.hours.blocks().into_iter().map(|(days, hours)| {
            let days = range(days.map(|day| WEEKDAYS[day].to_lowercase()));
            format!("{days}@{}", range(hours.map(|hour| hour.to_string())))
        });
        f.write_str(&span.into_iter().chain(blocks).collect::<Vec<_>>().join(","))
    }
}

impl FromStr for TimeFilter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORMS: &str = "give hours such as mon-fri@7-9 or fri@22-2, or one span with offsets such as 2024-06-15T07:00Z/2024-06-15T11:00+02:00";
        let mut filter = Self::default();
        for part in text.split(',').map(str::trim).filter(|part| !part.is_empty()) {
            match part.split_once('/') {
                Some(ends) if filter.span_ms.is_none() => {
                    let ms =
                        |text: &str| text.parse().map(Timestamp::as_millisecond).or(Err(FORMS));
                    let [start, end] = [ms(ends.0)?, ms(ends.1)?];
                    filter.span_ms = (start < end).then_some([start, end]);
                    filter.span_ms.ok_or("a span must end after its start")?;
                }
                _ => filter.hours.add(part).ok_or(FORMS)?,
            }
        }
        Ok(filter)
    }
}

impl TryFrom<String> for TimeFilter {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<TimeFilter> for String {
    fn from(filter: TimeFilter) -> Self {
        filter.to_string()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geo::LatLon;
    use crate::trajectory::{Fix, Kind, Label, Track};

    #[test]
    fn a_friday_night_reaches_into_saturday() {
        let night: TimeFilter = "Friday@22-2".parse().unwrap();
        assert_eq!(night.to_string(), "fri@22-23,sat@0-2");
        assert_eq!(night.words(&TimeZone::UTC), "Fri 22:00–23:59, Sat 0:00–2:59");
        assert_eq!("sat-mon".parse::<TimeFilter>().unwrap().words(&TimeZone::UTC), "Mon, Sat–Sun");
        assert_eq!(night.and("mon".parse().unwrap()), None);
        for bad in ["fri@24", "xyz", "7-", "2024-06-15T07:00/2024-06-16T07:00"] {
            assert!(bad.parse::<TimeFilter>().is_err(), "{bad}");
        }
    }

    proptest! {
        #![proptest_config(crate::property_tests(100))]

        #[test]
        fn the_runs_give_the_fixes_that_are_admitted_one_by_one(
            days in prop::array::uniform7(0..1u32 << 24),
            span in prop::option::of((0..200_000i64, 1..200_000i64)),
            steps in prop::collection::vec(prop::collection::vec(0..5000i64, 1..60), 1..5),
        ) {
            // Two days before the clocks of Lord Howe Island go back by half an hour.
            let (first_s, zone) = (1_712_300_000, TimeZone::get("Australia/Lord_Howe").unwrap());
            let track = |steps: &Vec<i64>| {
                let times = steps.iter().scan(first_s, |now, step| { *now += step; Some(*now) });
                let fixes = times.map(|s| Fix::new(LatLon::default(), Time::from_seconds(s))).collect();
                Track { label: Label::new(Kind::Trip, "a", "1"), fixes }
            };
            let data = Dataset::new(steps.iter().map(track).collect(), Some(&zone));
            let span_ms = span.map(|(start, length)| [start, start + length].map(|s| (first_s + s) * 1000));
            let filter = TimeFilter { span_ms, hours: WeekHours(days) };
            prop_assert_eq!(filter.to_string().parse(), Ok(filter));
            let fixes = filter.fixes(&data).unwrap();
            for fix in 0..data.len() {
                prop_assert_eq!(fixes.contains(fix), filter.admits(data.times[fix], &zone));
            }
        }
    }
}
