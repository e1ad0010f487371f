//! What a data set holds, in a few figures.

use std::collections::{BTreeMap, HashSet};

use jiff::tz::TimeZone;
use rayon::prelude::*;

use super::{Dataset, Time};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::{Bounds, Reach};

#[derive(Clone, Debug)]
pub struct Summary {
    pub fixes: usize,
    pub trips: usize,
    pub objects: usize,
    pub start: Time,
    pub end: Time,
    pub bounds: Option<Bounds>,
    /// Summed over trips; pauses do not count.
    pub length_m: f64,
    /// Of each trip.
    pub lengths_m: Vec<f64>,
    /// The zone with the most trips.
    pub time_zone: String,
}

const BATCH_FIXES: usize = 1 << 16;

impl Summary {
    pub(crate) fn zone(&self) -> TimeZone {
        TimeZone::get(&self.time_zone).unwrap_or(TimeZone::UTC)
    }

    /// From the first fix to just after the last, if any has a time.
    pub(crate) fn span_ms(&self) -> Option<[i64; 2]> {
        Some([self.start.ms()?, self.end.ms()? + 1])
    }

    pub fn of(data: &Dataset, token: &CancelToken) -> Result<Self> {
        let batches = data
            .positions
            .par_chunks(BATCH_FIXES)
            .map(|some| token.check().map(|()| Reach::of_all(some)));
        let reach = batches.try_reduce(Reach::default, |a, b| Ok(a.union(b)))?;
        // A leg is in order of time.
        let ends = data.legs.iter().flat_map(|leg| [leg.fixes.start, leg.fixes.end - 1]);
        let times = ends.map(|fix| data.times[fix]).filter(|&time| time != Time::UNKNOWN);
        let mut trips_in_zone = BTreeMap::<&str, usize>::new();
        for legs in data.legs.chunk_by(|a, b| a.zone == b.zone) {
            let zone = legs[0].zone.iana_name().unwrap_or("UTC");
            *trips_in_zone.entry(zone).or_default() +=
                legs.iter().filter(|leg| leg.label.is_trip()).count();
        }
        let busiest = trips_in_zone.into_iter().max_by_key(|&(_, trips)| trips);
        let lengths_m = Vec::from_iter(data.trips().map(|trip| trip.length_m()));
        let objects = data.legs.chunk_by(|a, b| a.label.object == b.label.object);
        Ok(Self {
            fixes: data.len(),
            trips: data.trip_count(),
            objects: objects.map(|legs| &legs[0].label.object).collect::<HashSet<_>>().len(),
            start: times.clone().min().unwrap_or(Time::UNKNOWN),
            end: times.max().unwrap_or(Time::UNKNOWN),
            bounds: reach.bounds(),
            length_m: lengths_m.iter().fold(0.0, |sum, length| sum + length),
            lengths_m,
            time_zone: busiest.map_or("UTC", |(zone, _)| zone).to_owned(),
        })
    }
}
