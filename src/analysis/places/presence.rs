//! One place in time: when someone is there, for how long, who, and where they were before and after.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::Visit;
use crate::trajectory::{Clock, Dataset, HOUR_MS, LocalHour};

/// A visit that lies further from the one before says nothing of where its object came from.
const SAME_JOURNEY_S: f64 = 18.0 * 3600.0;

#[derive(Clone, Debug, Default)]
pub struct Presence {
    /// The hours that visitors spent there, by weekday and local hour.
    pub hours: [[f64; 24]; 7],
    /// The visits that began in each local hour, and those that ended in it.
    pub arrivals: [usize; 24],
    pub departures: [usize; 24],
    /// Of the visits that have times, from the shortest.
    pub durations_s: Vec<f64>,
    /// Each object with its visits, from the one with most.
    pub visitors: Vec<(String, usize)>,
    /// The other places of the visits before and after, each with its count, from the commonest.
    pub came_from: Vec<(usize, usize)>,
    pub went_to: Vec<(usize, usize)>,
}

impl Visit {
    pub fn span_ms(&self, data: &Dataset) -> Option<[i64; 2]> {
        Some([data.times[self.ends[0]].ms()?, data.times[self.ends[1]].ms()?])
    }
}

fn commonest<T: Ord + std::hash::Hash>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = HashMap::<T, usize>::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
    counts
}

impl Presence {
    /// `visits` are those of all places, object by object in order of arrival.
    pub fn new(data: &Dataset, visits: &[Visit], place: usize) -> Self {
        let (mut all, own) = (Self::default(), visits.iter().filter(|visit| visit.place == place));
        for visit in own.clone() {
            let Some(span_ms) = visit.span_ms(data) else { continue };
            let zone = &data.leg_of(visit.ends[0]).zone;
            for (hour, inside_ms) in LocalHour::between(span_ms, zone) {
                let Clock { hour, weekday } = hour.clock();
                all.hours[usize::from(weekday)][usize::from(hour)] +=
                    inside_ms as f64 / HOUR_MS as f64;
            }
            let [came, left] = span_ms.map(|ms| usize::from(LocalHour::at(ms, zone).clock().hour));
            all.arrivals[came] += 1;
            all.departures[left] += 1;
            all.durations_s.push(visit.spent_s);
        }
        all.durations_s.sort_by(f64::total_cmp);
        let visitors = commonest(own.map(|visit| &*data.leg_of(visit.ends[0]).label.object));
        all.visitors = visitors.into_iter().map(|(name, visits)| (name.into(), visits)).collect();

        let moves = visits.array_windows().filter(|[a, b]| {
            let between_s = || data.times[b.ends[0]].seconds_since(data.times[a.ends[1]]);
            (a.place == place) != (b.place == place)
                && a.object == b.object
                && between_s().is_none_or(|seconds| seconds <= SAME_JOURNEY_S)
        });
        all.came_from =
            commonest(moves.clone().map(|[a, _]| a.place).filter(|&from| from != place));
        all.went_to = commonest(moves.map(|[_, b]| b.place).filter(|&to| to != place));
        all
    }
}
