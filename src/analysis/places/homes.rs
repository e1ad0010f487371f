//! Suggesting where each person lives and works, from the hours of their visits.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Visit;
use crate::numbers::quantile;
use crate::trajectory::{Clock, DAY_MS, Dataset, HOUR_MS, LocalHour};

const LEAST_DAYS: usize = 3;

/// One object's home and work, as far as its visits show them.
#[derive(Clone, Debug, PartialEq)]
pub struct Routine {
    pub object: String,
    pub home: Option<UsualPlace>,
    pub work: Option<UsualPlace>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UsualPlace {
    pub place: usize,
    /// The nights or the working days on which the object was there.
    pub days: usize,
    /// The median local time, in seconds after midnight, at which it left after such a night or
    /// day. Only Monday to Friday count.
    pub leaves_s: Option<u32>,
}

impl Routine {
    pub const RULE: &str = "Home is where an object spent most time between 0:00 and 6:00. Work is where else it spent most time between 9:00 and 17:00 from Monday to Friday. Each needs an hour or more on at least three days. It leaves at the median time at which those visits ended from Monday to Friday.";

    /// Of each object that has a visit. `visits` go object by object, in order of arrival.
    pub fn of_all(data: &Dataset, visits: &[Visit]) -> Vec<Self> {
        let of_object = |own: &[Visit]| {
            let home = usual_place(data, own.iter(), |clock| clock.hour < 6);
            let away = own.iter().filter(|visit| home.is_none_or(|home| home.place != visit.place));
            let work = usual_place(data, away, |clock| {
                !clock.is_weekend() && (9..17).contains(&clock.hour)
            });
            Self { object: data.leg_of(own[0].ends[0]).label.object.to_string(), home, work }
        };
        visits.par_chunk_by(|a, b| a.object == b.object).map(of_object).collect()
    }
}

#[derive(Default)]
struct Tally {
    /// For each day, the time that was spent there in the hours that count.
    days_ms: BTreeMap<i32, i64>,
    /// For each working day, the seconds after midnight at which the last such visit ended.
    departures_s: BTreeMap<i32, u32>,
}

fn usual_place<'a>(
    data: &Dataset,
    visits: impl Iterator<Item = &'a Visit>,
    counts: fn(Clock) -> bool,
) -> Option<UsualPlace> {
    let mut tallies = BTreeMap::<usize, Tally>::new();
    for visit in visits {
        let Some(span_ms) = visit.span_ms(data) else { continue };
        let zone = &data.leg_of(visit.ends[0]).zone;
        let left = LocalHour::at(span_ms[1], zone);
        for (hour, inside_ms) in
            LocalHour::between(span_ms, zone).filter(|own| counts(own.0.clock()))
        {
            let tally = tallies.entry(visit.place).or_default();
            *tally.days_ms.entry(hour.day()).or_default() += inside_ms;
            if hour.day() == left.day() && !left.clock().is_weekend() {
                let of_day_ms = (span_ms[1] + left.offset_ms()).rem_euclid(DAY_MS);
                tally.departures_s.insert(left.day(), (of_day_ms / 1000) as u32);
            }
        }
    }
    // A traffic light is passed on many days, but never for an hour.
    for Tally { days_ms, departures_s } in tallies.values_mut() {
        days_ms.retain(|_, &mut spent_ms| spent_ms >= HOUR_MS);
        departures_s.retain(|day, _| days_ms.contains_key(day));
    }
    let often = tallies.into_iter().filter(|(_, tally)| tally.days_ms.len() >= LEAST_DAYS);
    let (place, tally) = often.max_by_key(|(_, tally)| tally.days_ms.values().sum::<i64>())?;
    let leaves_s = quantile(&mut Vec::from_iter(tally.departures_s.into_values()), 0.5);
    Some(UsualPlace { place, days: tally.days_ms.len(), leaves_s })
}
