//! What is usual among the trips of a cluster.

use super::TripDistances;
use crate::geo::{Xyz, squared_chord_m2};
use crate::numbers::quantile;
use crate::trajectory::Trip;

/// The central trip is sought among this many of a cluster's trips.
const MOST_CANDIDATES: usize = 100;
/// The share of a cluster's trips that start within its usual hours.
const USUAL_SHARE: f64 = 0.8;

/// What a profile reads of one trip.
#[derive(Clone, Copy, Debug)]
pub struct TripFacts {
    length_m: f64,
    duration_s: Option<f64>,
    hour: Option<u8>,
    /// Its start, the fix halfway along it, and its end.
    waypoints: [Xyz; 3],
}

impl TripFacts {
    pub fn of(trip: Trip) -> Self {
        let along_m: Vec<_> = trip.along_m().collect();
        let length_m = along_m[along_m.len() - 1];
        let halfway = trip.positions[along_m.partition_point(|&m| m < length_m / 2.0)];
        Self {
            length_m,
            duration_s: trip.duration_s(),
            hour: trip.clock().map(|clock| clock.hour),
            waypoints: [trip.origin(), halfway, trip.destination()].map(|at| at.xyz()),
        }
    }

    /// The widest gap between their waypoints.
    fn apart_m(&self, other: &Self) -> f64 {
        let gaps = self.waypoints.iter().zip(other.waypoints);
        gaps.map(|(&own, other)| squared_chord_m2(own, other)).fold(0.0, f64::max).sqrt()
    }
}

#[derive(Clone, Debug)]
pub struct ClusterProfile {
    /// The trip with the least sum of distances to the others.
    pub central_trip: usize,
    /// The median.
    pub length_m: f64,
    /// The median, if any trip has times.
    pub duration_s: Option<f64>,
    /// How many trips start in each local hour.
    pub starts: [u32; 24],
    central: TripFacts,
}

impl ClusterProfile {
    /// `facts` are those of all trips. With no `distances`, trips are compared by their waypoints.
    pub fn new(trips: &[usize], facts: &[TripFacts], distances: Option<&TripDistances>) -> Self {
        let own = || trips.iter().map(|&trip| &facts[trip]);
        let median = |mut values: Vec<f64>| quantile(&mut values, 0.5);
        let mut starts = [0; 24];
        own().filter_map(|trip| trip.hour).for_each(|hour| starts[usize::from(hour)] += 1);
        let by_paths = distances.and_then(|distances| {
            let known: Vec<_> = trips.iter().copied().filter(|&trip| distances.has(trip)).collect();
            medoid(&known, |a, b| distances.between_m(a, b).into())
        });
        let by_waypoints = || medoid(trips, |a, b| facts[a].apart_m(&facts[b]));
        let central_trip = by_paths.or_else(by_waypoints).unwrap_or_default();
        Self {
            central_trip,
            length_m: median(own().map(|trip| trip.length_m).collect()).unwrap_or_default(),
            duration_s: median(own().filter_map(|trip| trip.duration_s).collect()),
            starts,
            central: facts[central_trip],
        }
    }

    /// The first and the last hour of the shortest stretch in which four fifths of the trips start.
    pub fn usual_hours(&self) -> Option<[usize; 2]> {
        let needed = (f64::from(self.starts.iter().sum::<u32>()) * USUAL_SHARE).ceil() as u32;
        let within = |first: usize, hours: usize| -> u32 {
            (first..first + hours).map(|hour| self.starts[hour % 24]).sum()
        };
        (1..=24).filter(|_| needed > 0).find_map(|hours| {
            let first = (0..24).rev().max_by_key(|&first| within(first, hours))?;
            (within(first, hours) >= needed).then_some([first, (first + hours - 1) % 24])
        })
    }

    /// Whether the central trips start, pass and end alike, to a fifth of the shorter one's length.
    pub fn goes_with(&self, other: &Self) -> bool {
        let [own, other] = [self.central, other.central];
        own.apart_m(&other) <= own.length_m.min(other.length_m) / 5.0
    }
}

fn medoid(trips: &[usize], between: impl Fn(usize, usize) -> f64) -> Option<usize> {
    let some = trips.iter().copied().step_by(trips.len().div_ceil(MOST_CANDIDATES).max(1));
    let sum = |trip| some.clone().map(|other| between(trip, other)).sum::<f64>();
    let sums = some.clone().map(|trip| (sum(trip), trip));
    sums.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, trip)| trip)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A kilometre east, `north_m` from the first.
    fn trip(north_m: f64, hour: Option<u8>) -> TripFacts {
        let waypoints = [0.0, 500.0, 1000.0].map(|east_m| [east_m, north_m, 0.0]);
        TripFacts { length_m: 1000.0 + north_m, duration_s: None, hour, waypoints }
    }

    #[test]
    fn a_stray_trip_moves_neither_the_centre_nor_the_hours_around_midnight() {
        let facts = [(0.0, 23), (30.0, 0), (10.0, 1), (900.0, 12), (20.0, 23)]
            .map(|(north_m, hour)| trip(north_m, Some(hour)));
        let profile = ClusterProfile::new(&[0, 1, 2, 3, 4], &facts, None);
        assert_eq!((profile.central_trip, profile.length_m), (4, 1020.0));
        assert_eq!(profile.usual_hours(), Some([23, 1]));
        let alone = |trip| ClusterProfile::new(&[trip], &facts, None);
        assert!(profile.goes_with(&alone(0)) && !profile.goes_with(&alone(3)));
    }

    #[test]
    fn trips_without_times_have_no_hours() {
        let profile = ClusterProfile::new(&[0], &[trip(0.0, None)], None);
        assert_eq!((profile.usual_hours(), profile.duration_s), (None, None));
    }
}
