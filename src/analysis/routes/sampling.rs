//! More trips than a matrix holds: a seeded sample is clustered, and the others join its clusters.

use super::Dissimilarity;
use crate::analysis::seeded_sample;
use crate::cancel::CancelToken;
use crate::error::Result;

/// The matrix of this many trips takes 800 MB, and clustering them as much again.
pub(super) const MOST_TRIPS: usize = if cfg!(test) { 200 } else { 20_000 };
pub(super) const SAMPLED_TRIPS: usize = MOST_TRIPS / 2;
/// A group that has fewer trips in the sample gets one of its own, of this size.
pub(super) const LEAST_OF_A_GROUP: usize = MOST_TRIPS / 20;
/// A cluster's most central trip is sought among this many of its trips.
const MOST_CANDIDATES: usize = 200;

/// The numbers below `trips` that a matrix is made of.
pub(super) fn sample(trips: usize, seed: u64) -> Vec<usize> {
    seeded_sample(trips, if trips > MOST_TRIPS { SAMPLED_TRIPS } else { trips }, seed)
}

/// Some evenly spaced trips of a cluster, each after the sum of its distances to the others.
pub(super) fn spreads(
    cluster: &[usize],
    by: &Dissimilarity,
    token: &CancelToken,
) -> Result<Vec<(f64, usize)>> {
    let some: Vec<_> =
        cluster.iter().copied().step_by(cluster.len().div_ceil(MOST_CANDIDATES)).collect();
    let matrix = by.among(&some, token)?;
    let sum = |a: usize| (0..some.len()).map(|b| f64::from(matrix.get(a, b))).sum();
    Ok((0..some.len()).map(sum).zip(some.iter().copied()).collect())
}

/// For each of the `others`, the place of the cluster whose most central trip is nearest.
pub(super) fn assign(
    others: &[usize],
    clusters: &[impl AsRef<[usize]>],
    by: &Dissimilarity,
    token: &CancelToken,
) -> Result<Vec<usize>> {
    let central = |cluster: &[usize]| {
        let least = spreads(cluster, by, token)?.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        Ok(least.map_or(cluster[0], |(_, trip)| trip))
    };
    let centres = clusters.iter().map(|cluster| central(cluster.as_ref()));
    by.nearest(others, &centres.collect::<Result<Vec<_>>>()?, token)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::super::{Reads, RouteTree, Step, Steps};
    use super::*;
    use crate::geo::LatLon;
    use crate::trajectory::{Dataset, Fix, Kind, Label, Time, Track};

    #[test]
    fn every_trip_joins_its_road_and_the_sample_is_owned_up_to() {
        let track = |trip: usize| {
            let lat = 10.0 + (trip % 3) as f64 * 0.1 + trip as f64 * 1e-6;
            let fixes =
                [0.0, 0.01].map(|lon| Fix::new(LatLon::new(lat, lon), Time::UNKNOWN)).into();
            Track { label: Label::new(Kind::Trip, "a", trip.to_string()), fixes }
        };
        let (token, zone) = (CancelToken::default(), Some(&jiff::tz::TimeZone::UTC));
        for (count, steps) in [(MOST_TRIPS, "sspd:3"), (600, "sspd:3"), (600, "destination:2000")] {
            let data = Dataset::new((0..count).map(track).collect(), zone);
            let steps = steps.parse::<Steps>().unwrap();
            let paths: Vec<_> = data.trips().map(|trip| trip.positions).collect();
            let by = [match steps.0[0].criterion.reads {
                Reads::Paths(all) => Dissimilarity::Paths(all(&paths, 1, &token).unwrap().into()),
                Reads::Values(read) => read(&steps.0[0], &data, &token).unwrap(),
            }];
            let tree = |step: &Step, by: &Dissimilarity, trips: &[usize]| {
                by.tree(trips, step.criterion.linkage, &token).map(Arc::new)
            };
            let trips: Vec<_> = (3..count).collect();
            let routes = RouteTree::new(&data, &trips, (&steps, &by), &tree, 1, &token).unwrap();
            let (labels, roads) =
                (routes.labels(0, count), routes.own_clusters(&[0, 1, 2], &by, &token).unwrap());
            assert_eq!(routes.clusters().len(), 3);
            assert!(trips.iter().all(|&trip| labels[trip] == Some(roads[trip % 3])), "{steps}");
            assert_eq!(routes.approximations.len(), usize::from(count > MOST_TRIPS));
        }
    }
}
