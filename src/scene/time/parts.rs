//! Splitting the fixes of a map into parts that can be compared day for day.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::{Analysis, Staged};
use crate::error::{Error, Result};
use crate::numbers::{amount, counted, listed};
use crate::scene::ProjectedData;
use crate::trajectory::{Clock, DAY_MS, FixRanges, LocalHour, TimeFilter};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum MapSplit {
    Weekend,
    Daypart,
    Column(String),
}

/// One of the maps that a map is split into.
pub struct MapPart {
    pub name: String,
    pub fixes: FixRanges,
    /// Those that it had a chance on; `None` without times.
    pub days: Option<usize>,
}

type Hours = (&'static str, fn(Clock) -> bool);

const WEEK: [Hours; 2] =
    [("Monday to Friday", |clock| !clock.is_weekend()), ("Weekend", Clock::is_weekend)];
const DAY: [Hours; 4] = [
    ("Morning, 6:00–11:59", |clock| clock.hour / 6 == 1),
    ("Afternoon, 12:00–17:59", |clock| clock.hour / 6 == 2),
    ("Evening, 18:00–23:59", |clock| clock.hour / 6 == 3),
    ("Night, 0:00–5:59", |clock| clock.hour / 6 == 0),
];

impl MapSplit {
    /// Of a column, the commonest values get a map each.
    pub const MOST_PARTS: usize = 12;

    /// Of the fixes that the `filter` admits. A part without a day is left out.
    pub fn parts(&self, analysis: &Analysis, filter: TimeFilter) -> Result<Staged<Vec<MapPart>>> {
        let projected = ProjectedData::of(analysis)?;
        analysis.stage_of_fixes(("parts of a map", (self, filter)), 1, || {
            let of_hours = |all: &[Hours]| {
                analysis.need_times("Maps by the week or the day")?;
                let part = |&(name, holds): &Hours| {
                    let days = Some(days(&projected, filter, holds)).filter(|&days| days > 0)?;
                    let fixes = filter.timed_fixes(&projected.data, holds);
                    let name = chosen_days(filter, holds)
                        .filter(|_| *self == Self::Weekend)
                        .unwrap_or(name.into());
                    Some(MapPart { name, fixes, days: Some(days) })
                };
                Ok(Vec::from_iter(all.iter().filter_map(part)))
            };
            let parts = match self {
                Self::Weekend => of_hours(&WEEK),
                Self::Daypart => of_hours(&DAY),
                Self::Column(name) => of_column(analysis, &projected, name, filter),
            }?;
            let none = || Error::unsuitable("No fix lies in the chosen time.");
            Some(parts).filter(|parts| !parts.is_empty()).ok_or_else(none)
        })
    }
}

/// The names of a part's weekdays, if the filter leaves it only some.
fn chosen_days(filter: TimeFilter, holds: fn(Clock) -> bool) -> Option<String> {
    const NAMES: [&str; 7] =
        ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
    let own = (0..7).filter(|&weekday| holds(Clock { hour: 0, weekday }));
    let is_chosen =
        |&weekday: &u8| (0..24).any(|hour| filter.hours.admits(Clock { hour, weekday }));
    let names: Vec<_> = own.clone().filter(is_chosen).map(|day| NAMES[usize::from(day)]).collect();
    (names.len() < own.count()).then(|| listed(&names, "and"))
}

fn of_column(
    analysis: &Analysis,
    projected: &ProjectedData,
    name: &str,
    filter: TimeFilter,
) -> Result<Vec<MapPart>> {
    let (data, mut values) = (&projected.data, HashMap::<&str, FixRanges>::new());
    let (cells, all) = (data.cells(name)?, FixRanges::from_iter(std::iter::once(0..data.len())));
    for fixes in filter.fixes(data).unwrap_or(all).ranges() {
        let mut first = fixes.start;
        while first < fixes.end {
            analysis.token().check()?;
            let value = cells(first);
            let end = (first + 1..fixes.end).find(|&fix| cells(fix) != value).unwrap_or(fixes.end);
            values.entry(value).or_default().push(first..end);
            first = end;
        }
    }
    let (mut values, days) = (Vec::from_iter(values), days(projected, filter, |_| true));
    values.sort_by_cached_key(|(value, fixes)| (Reverse(fixes.count()), *value));
    let mut parts = Vec::<MapPart>::new();
    for (value, fixes) in values.into_iter().take(MapSplit::MOST_PARTS) {
        let value = if value.is_empty() {
            "none".into()
        } else {
            String::from_iter(value.chars().take(40))
        };
        // A panel finds its part by the name.
        let mut name = format!("{name}: {value}");
        if parts.iter().any(|part| part.name == name) {
            name += &format!(" ({})", parts.len() + 1);
        }
        parts.push(MapPart { name, fixes, days: Some(days).filter(|&days| days > 0) });
    }
    Ok(parts)
}

/// The days with any fix at all that have some of the part's hours. The first and the last day of a
/// recording count by the share of the usual activity in the hours that it reaches, and the sum is
/// rounded up. So a commuter's first day is whole, and a fleet's first ten minutes are no day.
fn days(projected: &ProjectedData, filter: TimeFilter, holds: fn(Clock) -> bool) -> usize {
    let (Some([start, end]), zone) = (projected.summary.span_ms(), projected.summary.zone()) else {
        return 0;
    };
    let [start, end] =
        filter.span_ms.map_or([start, end], |own| [own[0].max(start), own[1].min(end)]);
    let is_in = |hour: &LocalHour| holds(hour.clock()) && filter.hours.admits(hour.clock());
    let (mut recorded, mut usual) = (BTreeSet::new(), [1; 24]);
    for run in projected.data.hour_runs() {
        recorded.insert(run.hour.day());
        usual[usize::from(run.hour.clock().hour)] +=
            if is_in(&run.hour) { 100 * run.fixes.len() } else { 0 };
    }
    let share = |day: i32| {
        let around = [-1, 2].map(|days| (i64::from(day) + days) * DAY_MS);
        let hours =
            LocalHour::between(around, &zone).filter(|(hour, _)| hour.day() == day && is_in(hour));
        let (all, reached) = hours.fold((0, 0), |(all, reached), (hour, _)| {
            let ([from, to], weight) = (hour.span_ms(), usual[usize::from(hour.clock().hour)]);
            (all + weight, reached + if from < end && start < to { weight } else { 0 })
        });
        reached as f64 / all.max(1) as f64
    };
    let shares: Vec<_> = recorded.into_iter().map(share).filter(|&share| share > 0.0).collect();
    let sum: f64 = shares.iter().filter(|&&share| share >= 0.05).sum();
    (sum.ceil() as usize).max(shares.len().min(1))
}

impl MapPart {
    pub fn per_day(&self, count: usize) -> f64 {
        count as f64 / self.days.unwrap_or(1) as f64
    }

    /// `trips a day`, or only `trips` without times.
    pub fn unit(&self, plural: &str) -> String {
        format!("{plural}{}", if self.days.is_some() { " a day" } else { "" })
    }

    /// Such as `1,240 trips a day, over 5 days`.
    pub fn counts(&self, count: usize, plural: &str) -> String {
        let over = self.days.map(|days| format!(", over {}", counted(days, "day")));
        let number = amount(self.per_day(count));
        let noun = if number == "1" { plural.trim_end_matches('s') } else { plural };
        format!("{number} {}{}", self.unit(noun), over.unwrap_or_default())
    }
}

impl From<String> for MapSplit {
    fn from(text: String) -> Self {
        match &*text {
            "weekend" => Self::Weekend,
            "daypart" => Self::Daypart,
            _ => Self::Column(text),
        }
    }
}

impl From<MapSplit> for String {
    fn from(split: MapSplit) -> Self {
        split.to_string()
    }
}

impl fmt::Display for MapSplit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Weekend => "weekend",
            Self::Daypart => "daypart",
            Self::Column(name) => name,
        })
    }
}
