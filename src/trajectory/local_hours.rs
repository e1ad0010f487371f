//! The hours of the local clock, and which fixes lie in each.

use std::ops::Range;

use jiff::{Timestamp, tz::TimeZone};

use super::{Clock, Dataset, Time};

pub const HOUR_MS: i64 = 3_600_000;
pub const DAY_MS: i64 = 24 * HOUR_MS;

/// One hour of a local clock. When the clocks go back, two of them have the same reading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LocalHour {
    /// Since the local start of 1970.
    number: i32,
    offset_s: i32,
}

/// Fixes that follow each other within one hour, in order of time.
#[derive(Clone, Debug)]
pub struct HourRun {
    pub fixes: Range<u32>,
    pub hour: LocalHour,
}

impl LocalHour {
    pub fn at(ms: i64, zone: &TimeZone) -> Self {
        let offset_s =
            zone.to_offset(Timestamp::from_millisecond(ms).unwrap_or_default()).seconds();
        Self { number: (ms + i64::from(offset_s) * 1000).div_euclid(HOUR_MS) as i32, offset_s }
    }

    /// Each hour of a span, with the milliseconds of the span that lie in it.
    pub fn between([start, end]: [i64; 2], zone: &TimeZone) -> impl Iterator<Item = (Self, i64)> {
        let mut from = start;
        std::iter::from_fn(move || {
            let hour = (from < end).then(|| Self::at(from, zone))?;
            let inside_ms = hour.span_ms()[1].min(end) - from;
            from += inside_ms;
            Some((hour, inside_ms))
        })
    }

    /// From UTC.
    pub fn offset_ms(self) -> i64 {
        i64::from(self.offset_s) * 1000
    }

    /// Its start and its end, as times.
    pub fn span_ms(self) -> [i64; 2] {
        [0, 1].map(|hours| i64::from(self.number + hours) * HOUR_MS - self.offset_ms())
    }

    /// Local days since the start of 1970, which was a Thursday.
    pub fn day(self) -> i32 {
        self.number.div_euclid(24)
    }

    pub fn clock(self) -> Clock {
        Clock {
            hour: self.number.rem_euclid(24) as u8,
            weekday: (self.day() + 3).rem_euclid(7) as u8,
        }
    }
}

impl HourRun {
    /// Of all fixes that have a time, each by the zone of its leg.
    pub(super) fn all(data: &Dataset) -> Vec<Self> {
        let mut runs = Vec::<Self>::new();
        for legs in data.legs.chunk_by(|a, b| a.zone == b.zone) {
            // The times that would continue the last run.
            let mut open = 0..0;
            for mut fixes in legs.iter().map(|leg| leg.fixes.clone()) {
                while let Some(first) = fixes.next() {
                    let Some(ms) = data.times[first].ms() else {
                        open = 0..0;
                        continue;
                    };
                    if !open.contains(&ms) {
                        let hour = LocalHour::at(ms, &legs[0].zone);
                        runs.push(Self { fixes: first as u32..first as u32, hour });
                        open.end = hour.span_ms()[1];
                    }
                    // A leg is in order of time.
                    let is_open = |time: &Time| *time < Time::from_ms(open.end);
                    fixes.start += data.times[fixes.clone()].partition_point(is_open);
                    open.start = data.times[fixes.start - 1].ms().unwrap_or(ms);
                    runs.last_mut().into_iter().for_each(|run| run.fixes.end = fixes.start as u32);
                }
            }
        }
        runs
    }

    pub fn range(&self) -> Range<usize> {
        self.fixes.start as usize..self.fixes.end as usize
    }

    /// Its fixes from the start of a span up to, but not at, its end.
    pub fn during(&self, data: &Dataset, span_ms: [i64; 2]) -> Range<usize> {
        let (all, [start, end]) = (self.range(), self.hour.span_ms());
        let [first, past] = span_ms.map(|ms| match ms {
            _ if ms <= start => all.start,
            _ if ms >= end => all.end,
            _ => all.start + data.times[all.clone()].partition_point(|time| time.ms() < Some(ms)),
        });
        first..past.max(first)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_with_a_change_of_the_clocks_has_23_or_25_hours() {
        let zone = TimeZone::get("Europe/Zurich").unwrap();
        let hours = |midnights: [&str; 2]| {
            let span = midnights.map(|text| text.parse::<Timestamp>().unwrap().as_millisecond());
            Vec::from_iter(LocalHour::between(span, &zone).map(|(hour, _)| hour.clock()))
        };
        let spring = hours(["2024-03-31T00:00+01:00", "2024-04-01T00:00+02:00"]);
        let autumn = hours(["2024-10-27T00:00+02:00", "2024-10-28T00:00+01:00"]);
        assert_eq!([spring.len(), autumn.len()], [23, 25]);
        assert_eq!([spring[2].hour, autumn[2].hour, autumn[3].hour], [3, 2, 2]);
        assert!(spring.iter().chain(&autumn).all(|clock| clock.weekday == 6));
    }
}
