//! Round steps of local time, from a second to centuries, and their labels.

use jiff::civil::Date;
use jiff::{Timestamp, tz::TimeZone};

use crate::trajectory::{DAY_MS, HOUR_MS, LocalHour, Time};

const MONTH_MS: i64 = 2_629_746_000;
const SECONDS: [i64; 17] =
    [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 10_800, 21_600, 86_400, 604_800];
const MONTHS: [i64; 9] = [1, 3, 6, 12, 24, 60, 120, 1200, 12_000];

/// Its usual length in milliseconds. On the clock, a day may be an hour longer or shorter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeStep(pub i64);

impl TimeStep {
    pub fn at_least(ms: f64) -> Self {
        let mut all = SECONDS.map(|s| s * 1000).into_iter().chain(MONTHS.map(|n| n * MONTH_MS));
        Self(all.find(|&step| step as f64 >= ms).unwrap_or(MONTHS[MONTHS.len() - 1] * MONTH_MS))
    }

    /// Round times from the last that is not after the start of a span to the first that is not before its end.
    pub fn edges(self, [start, end]: [i64; 2], zone: &TimeZone) -> Vec<i64> {
        let (Self(step), offset_ms) = (self, LocalHour::at(start, zone).offset_ms());
        let instant = |local_ms: i64| {
            let reading = TimeZone::UTC.to_datetime(Timestamp::from_millisecond(local_ms).ok()?);
            Some(reading.to_zoned_datetime(zone.clone()).ok()?.timestamp().as_millisecond())
        };
        // Weeks begin on Monday, and 1970 began on a Thursday.
        let first = start + offset_ms - (start + offset_ms + 3 * DAY_MS).rem_euclid(step);
        let edge = |number: i64| match step {
            ..=HOUR_MS => Some(first + number * step - offset_ms),
            _ if step < MONTH_MS => instant(first + number * step),
            _ => {
                let (months, now) = (step / MONTH_MS, Time::from_ms(start).in_zone(zone)?);
                let month = i64::from(now.year()) * 12 + i64::from(now.month()) - 1;
                let month = (month.div_euclid(months) + number) * months;
                let (year, month) =
                    (month.div_euclid(12).try_into().ok()?, month.rem_euclid(12) + 1);
                let day = Date::new(year, month as i8, 1).ok()?.to_zoned_datetime(zone.clone());
                Some(day.ok()?.timestamp().as_millisecond())
            }
        };
        let mut edges: Vec<_> = (0..).map_while(edge).take_while(|&ms| ms < end).collect();
        edges.push(edge(edges.len() as i64).unwrap_or(end));
        edges.dedup();
        edges
    }

    /// For a tick. One at the start of a day or a year names that.
    pub fn label(self, ms: i64, zone: &TimeZone) -> String {
        let is_midnight = (ms + LocalHour::at(ms, zone).offset_ms()) % DAY_MS == 0;
        let format = match self.0 {
            step if step >= 12 * MONTH_MS => "%Y",
            MONTH_MS.. => "%b %Y",
            _ if is_midnight => "%a %-d %b",
            60_000.. => "%H:%M",
            _ => "%H:%M:%S",
        };
        formatted(ms, zone, format)
    }

    /// For a time by itself, as finely as this step tells times apart.
    pub fn moment(self, ms: i64, zone: &TimeZone) -> String {
        let format = match self.0 {
            MONTH_MS.. => "%b %Y",
            DAY_MS.. => "%a %-d %b %Y",
            60_000.. => "%a %-d %b %Y, %H:%M",
            _ => "%a %-d %b %Y, %H:%M:%S",
        };
        formatted(ms, zone, format)
    }
}

pub fn formatted(ms: i64, zone: &TimeZone, format: &str) -> String {
    let time = Time::from_ms(ms).in_zone(zone);
    time.map(|time| time.strftime(format).to_string()).unwrap_or_default()
}

/// Seconds after midnight as `07:35`.
pub fn time_of_day(seconds: u32) -> String {
    format!("{:02}:{:02}", seconds / 3600, seconds / 60 % 60)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edges_follow_the_local_calendar() {
        let zone = TimeZone::get("Europe/Zurich").unwrap();
        let ms = |text: &str| text.parse::<Timestamp>().unwrap().as_millisecond();
        let span = [ms("2024-03-30T10:00Z"), ms("2024-04-01T10:00Z")];
        let days = TimeStep::at_least(8e7).edges(span, &zone);
        assert_eq!(
            Vec::from_iter(days.array_windows().map(|[a, b]| (b - a) / HOUR_MS)),
            [24, 23, 24]
        );
        let labels = |least| {
            let step = TimeStep::at_least(least);
            Vec::from_iter(step.edges(span, &zone).into_iter().map(|ms| step.label(ms, &zone)))
        };
        assert_eq!(labels(5e8), ["Mon 25 Mar", "Mon 1 Apr", "Mon 8 Apr"]);
        assert_eq!(labels(2e9), ["Mar 2024", "Apr 2024", "May 2024"]);
        assert_eq!(labels(2e7)[..4], ["06:00", "12:00", "18:00", "Sun 31 Mar"]);
    }
}
