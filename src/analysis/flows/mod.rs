//! Flows: the trips from one place or zone to another.

mod ends;

use std::cmp::Reverse;

use rayon::prelude::*;

pub use ends::{FlowEnd, TripEnds};

use crate::numbers::median;
use crate::trajectory::{Dataset, FixRanges};

/// The trips that share their origin and their destination.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flow {
    /// The number of a place or a zone, from 0.
    pub origin: usize,
    /// It is the origin for trips that end where they began.
    pub destination: usize,
    /// Their numbers, in order.
    pub trips: Vec<usize>,
    /// `None` without times.
    pub median_duration_s: Option<f64>,
}

/// All flows of some trips.
#[derive(Clone, Debug, Default)]
pub struct FlowCounts {
    /// From the one with most trips.
    pub flows: Vec<Flow>,
    /// Those that were counted, in a flow or not.
    pub trips: usize,
    /// The trips that start outside all zones, and those that end there.
    pub outside: [usize; 2],
}

impl FlowCounts {
    /// Of the trips that start at one of the `fixes`, or of all.
    pub fn new(data: &Dataset, ends: &TripEnds, fixes: Option<&FixRanges>) -> Self {
        let is_counted = |trip: &usize| {
            fixes.is_none_or(|fixes| fixes.contains(data.trip(*trip).leg.fixes.start))
        };
        let counted = (0..data.trip_count()).into_par_iter().filter(is_counted);
        let mut pairs: Vec<_> = counted.map(|trip| (ends.of_trips[trip], trip)).collect();
        pairs.par_sort_unstable();
        let flow = |run: &[([Option<u32>; 2], usize)]| {
            let ([origin, destination], trips) =
                (run[0].0, Vec::from_iter(run.iter().map(|pair| pair.1)));
            let mut durations_s =
                Vec::from_iter(trips.iter().filter_map(|&trip| data.trip(trip).duration_s()));
            let (origin, destination) = (origin? as usize, destination? as usize);
            Some(Flow { origin, destination, trips, median_duration_s: median(&mut durations_s) })
        };
        let mut flows: Vec<_> = pairs.par_chunk_by(|a, b| a.0 == b.0).filter_map(flow).collect();
        flows.sort_by_key(|flow| Reverse(flow.trips.len()));
        let outside = [0, 1].map(|end| pairs.iter().filter(|pair| pair.0[end].is_none()).count());
        Self { flows, trips: pairs.len(), outside }
    }

    /// The trips that start or end outside all zones.
    pub fn left_out(&self) -> usize {
        self.trips - self.flows.iter().map(|flow| flow.trips.len()).sum::<usize>()
    }
}
