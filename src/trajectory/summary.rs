//! What a data set holds, in a few figures.

use std::collections::{BTreeMap, HashSet};

use jiff::tz::TimeZone;
use rayon::prelude::*;

use super::{Dataset, Time};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::{Bounds, LatLon, Reach};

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
        let batch = |(positions, times): (&[LatLon], &[Time])| {
            let widened = |(start, end): (Time, Time), &time: &Time| {
                (if time == Time::UNKNOWN { start } else { start.min(time) }, end.max(time))
            };
            let (start, end) = times.iter().fold((Time::from_ms(i64::MAX), Time::UNKNOWN), widened);
            let reach =
                positions.iter().copied().map(Reach::of).fold(Reach::default(), Reach::union);
            let known = |time| (end != Time::UNKNOWN).then_some(time);
            token.check().map(|()| (reach, known(start), known(end)))
        };
        let batches =
            data.positions.par_chunks(BATCH_FIXES).zip(data.times.par_chunks(BATCH_FIXES));
        let batches = batches.map(batch).collect::<Result<Vec<_>>>()?;
        let mut trips_in_zone = BTreeMap::<&str, usize>::new();
        for leg in &data.legs {
            let zone = leg.zone.iana_name().unwrap_or("UTC");
            *trips_in_zone.entry(zone).or_default() += usize::from(leg.label.is_trip());
        }
        let busiest = trips_in_zone.into_iter().max_by_key(|&(_, trips)| trips);
        let lengths_m = Vec::from_iter(data.trips().map(|trip| trip.length_m()));
        let objects = data.legs.chunk_by(|a, b| a.label.object == b.label.object);
        Ok(Self {
            fixes: data.len(),
            trips: data.trip_count(),
            objects: objects.map(|legs| &legs[0].label.object).collect::<HashSet<_>>().len(),
            start: batches.iter().filter_map(|batch| batch.1).min().unwrap_or(Time::UNKNOWN),
            end: batches.iter().filter_map(|batch| batch.2).max().unwrap_or(Time::UNKNOWN),
            bounds: batches
                .iter()
                .map(|batch| batch.0)
                .fold(Reach::default(), Reach::union)
                .bounds(),
            length_m: lengths_m.iter().fold(0.0, |sum, length| sum + length),
            lengths_m,
            time_zone: busiest.map_or("UTC", |(zone, _)| zone).to_owned(),
        })
    }
}
