//! How many routes the trips take, and whether both ways, judged by the ends of a sample.

use std::collections::HashSet;

use rand::SeedableRng;
use rand::seq::index::sample;
use rand_pcg::Pcg64Mcg;

use super::Dataset;
use crate::geo::{Xyz, squared_chord_m2};

const MOST_TRIPS: usize = 500;

#[derive(Clone, Copy, Debug)]
pub struct Traffic {
    /// Two trips share a route if their starts and their ends agree to 5% of their size.
    pub routes: usize,
    /// The same, with a route counted once for each block of four hours in which it is taken.
    pub routes_by_hour: usize,
    /// Of the trips between a trip's ends, to a quarter of its size, those that go the other way.
    /// It is a mean over the trips: 0 for one-way traffic and round trips, and at most about a half.
    pub opposite_share: f64,
}

impl Traffic {
    pub(super) fn of(data: &Dataset) -> Self {
        let count = data.trip_count().min(MOST_TRIPS);
        let chosen = sample(&mut Pcg64Mcg::seed_from_u64(0), data.trip_count(), count);
        let trips = chosen.into_iter().map(|number| data.trip(number));
        let ends: Vec<_> =
            trips.clone().map(|t| [t.origin().xyz(), t.destination().xyz()]).collect();
        let (mut routes, mut routes_by_hour, mut opposite_share) = (vec![], HashSet::new(), 0.0);
        for (trip, &[start, end]) in trips.zip(&ends) {
            // The middle fix gives a round trip a size.
            let middle = trip.positions[trip.positions.len() / 2].xyz();
            let size_m2 = squared_chord_m2(start, end).max(squared_chord_m2(start, middle));
            let agrees = |[from, to]: [Xyz; 2], share: f64| {
                squared_chord_m2(start, from).max(squared_chord_m2(end, to))
                    <= size_m2 * share * share
            };
            let route =
                routes.iter().position(|&known| agrees(known, 0.05)).unwrap_or(routes.len());
            routes.extend((route == routes.len()).then_some([start, end]));
            routes_by_hour.insert((route, trip.clock().map(|clock| clock.hour / 4)));
            let along = ends.iter().filter(|&&other| agrees(other, 0.25)).count();
            let both = ends.iter().filter(|&&[a, b]| agrees([a, b], 0.25) || agrees([b, a], 0.25));
            opposite_share += (1.0 - along as f64 / both.count() as f64) / count as f64;
        }
        Self { routes: routes.len(), routes_by_hour: routes_by_hour.len(), opposite_share }
    }
}
