//! One object's days: its stays by place, and the trips between them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::tz::TimeZone;

use super::calendar::formatted;
use crate::analysis::leaders::leaders;
use crate::analysis::places::{PlaceSettings, position_of_stay};
use crate::engine::Analysis;
use crate::error::Result;
use crate::geo::{LatLon, chord_m};
use crate::scene::places::PlaceName;
use crate::trajectory::{DAY_MS, HOUR_MS, LocalHour, stays_of_object};

pub struct Days {
    /// Those with a stay or a trip, in order.
    pub days: Vec<Day>,
    /// Each with its name, from the one where most time was spent.
    pub places: Vec<(String, LatLon)>,
}

pub struct Day {
    pub title: String,
    pub is_weekend: bool,
    /// Each between two local hours of the day. The stays come first.
    pub parts: Vec<([f32; 2], Episode)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Episode {
    /// At a place, for so many seconds in all.
    Stay(usize, f64),
    Trip(usize),
}

impl Days {
    /// Its stays and their places are those of the method of stay clusters, for this object alone.
    pub fn new(analysis: &Analysis, object: &str, names: &[PlaceName]) -> Result<Self> {
        analysis.need_times("An object's days")?;
        let (data, token) = (analysis.data(), analysis.token());
        let PlaceSettings { stay_radius_m, stay_s, place_radius_m, .. } =
            analysis.settings().places;
        let legs = data.legs.iter().filter(|leg| *leg.label.object == *object);
        let mut fixes: Vec<_> = legs.flat_map(|leg| leg.fixes.clone()).collect();
        fixes.sort_by_key(|&fix| data.times[fix]);
        let history: Vec<_> = fixes.iter().map(|&fix| data.fix(fix)).collect();
        let stays = stays_of_object(&history, stay_radius_m, stay_s, token);
        let ends = |stay: usize| [stays[stay].start, stays[stay].end - 1].map(|n| fixes[n]);
        let spent_s = |stay: usize| {
            let [first, last] = ends(stay);
            data.times[last].seconds_since(data.times[first]).unwrap_or(0.0)
        };
        let position = |stay: &std::ops::Range<usize>| {
            position_of_stay(
                data,
                &Vec::from_iter(fixes[stay.clone()].iter().map(|&fix| fix as u32)),
            )
        };
        let points: Vec<_> = stays.iter().map(position).collect();
        let mut gathered = leaders(&points, |_| 1.0, chord_m(place_radius_m), token)?;
        let name = |own: &[usize]| {
            PlaceName::nearest(names, LatLon::from_xyz(points[own[0]]), place_radius_m)
        };
        // Two spots that one name reaches are one place.
        gathered.sort_by_key(|own| name(own).map(|one| &one.name));
        gathered.dedup_by(|next, kept| {
            let is_same = name(next).is_some() && name(next) == name(kept);
            is_same.then(|| kept.append(next)).is_some()
        });
        gathered.sort_by_cached_key(|own| {
            Reverse(own.iter().map(|&stay| spent_s(stay)).sum::<f64>() as u64)
        });

        let mut days = BTreeMap::<i32, Vec<_>>::new();
        let mut add = |[first, last]: [usize; 2], episode: Episode| {
            let Some((start, end)) = data.times[first].ms().zip(data.times[last].ms()) else {
                return;
            };
            let (zone, mut from_ms) = (&data.leg_of(first).zone, start);
            for (hour, inside_ms) in LocalHour::between([start, end + 1], zone) {
                let of_day = (from_ms + hour.offset_ms()).rem_euclid(DAY_MS);
                let hours = [of_day, of_day + inside_ms].map(|ms| ms as f32 / HOUR_MS as f32);
                let parts: &mut Vec<([f32; 2], Episode)> = days.entry(hour.day()).or_default();
                match parts.last_mut().filter(|_| from_ms > start) {
                    Some((last, own)) if *own == episode => last[1] = last[1].max(hours[1]),
                    _ => parts.push((hours, episode)),
                }
                from_ms += inside_ms;
            }
        };
        for (place, own) in gathered.iter().enumerate() {
            own.iter().for_each(|&stay| add(ends(stay), Episode::Stay(place, spent_s(stay))));
        }
        for (number, trip) in
            data.trips().enumerate().filter(|(_, trip)| *trip.leg.label.object == *object)
        {
            add([trip.leg.fixes.start, trip.leg.fixes.end - 1], Episode::Trip(number));
        }
        let day = |(number, parts): (i32, _)| {
            let ms = i64::from(number) * DAY_MS;
            let is_weekend = LocalHour::at(ms, &TimeZone::UTC).clock().is_weekend();
            Day { title: formatted(ms, &TimeZone::UTC, "%a %d %b %Y"), is_weekend, parts }
        };
        let place = |(number, own): (usize, &Vec<usize>)| {
            (
                name(own).map_or(format!("Spot {}", number + 1), |name| name.name.clone()),
                LatLon::from_xyz(points[own[0]]),
            )
        };
        Ok(Self {
            days: days.into_iter().map(day).collect(),
            places: gathered.iter().enumerate().map(place).collect(),
        })
    }
}
