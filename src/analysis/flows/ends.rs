//! Where each trip starts and ends: at a place that is found from those ends, or in a zone.

use std::cmp::Reverse;

use georust::{BoundingRect, Intersects};
use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use crate::analysis::leaders::leaders;
use crate::analysis::routes::usual_reach_m;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::{LatLon, Xyz, Zone, chord_m};
use crate::numbers::significant;
use crate::trajectory::Dataset;

/// A place or a zone between which trips flow.
#[derive(Clone, Debug, PartialEq)]
pub struct FlowEnd {
    pub centre: LatLon,
    pub zone: Option<Zone>,
}

pub struct TripEnds {
    /// Zones are in the order given, and places from the one with most starts and ends.
    pub ends: Vec<FlowEnd>,
    /// The origin and the destination of each trip, where it has one.
    pub of_trips: Vec<[Option<u32>; 2]>,
    /// That of the places. Zones have none.
    pub radius_m: Option<f64>,
}

/// Each trip's start, and then its end.
fn positions(data: &Dataset) -> Vec<LatLon> {
    data.trips().flat_map(|trip| [trip.origin(), trip.destination()]).collect()
}

impl TripEnds {
    /// Where zones overlap, the first holds the trip.
    pub fn in_zones(data: &Dataset, zones: &[Zone], token: &CancelToken) -> Result<Self> {
        let parts = (0u32..).zip(zones).flat_map(|(number, zone)| {
            zone.polygons().iter().filter_map(move |polygon| {
                let rect = polygon.bounding_rect()?;
                let corners: [[f64; 2]; 2] = [rect.min().into(), rect.max().into()];
                Some(GeomWithData::new(
                    Rectangle::from_corners(corners[0], corners[1]),
                    (number, polygon),
                ))
            })
        });
        let (tree, positions) = (RTree::bulk_load(parts.collect()), positions(data));
        let zone_of = |&position: &LatLon| {
            let holding = Zone::coords_of(position).into_iter().flat_map(|at| {
                let near = tree.locate_all_at_point([at.x, at.y]).map(|part| part.data);
                near.filter(move |(_, polygon)| polygon.intersects(&at))
            });
            token.check().map(|()| holding.map(|(number, _)| number).min())
        };
        let labels: Vec<_> = positions.par_iter().map(zone_of).collect::<Result<_>>()?;
        let end = |(number, zone): (usize, &Zone)| {
            let middle = zone.centre();
            // An arrow must not end in a hole, beside a bent zone, or in another that lies within it.
            let own =
                positions.iter().zip(&labels).filter(|&(_, &label)| label == Some(number as u32));
            let nearest = || own.map(|(&at, _)| at).min_by_key(|at| at.distance_m(middle) as u64);
            let centre = if zone_of(&middle) == Ok(Some(number as u32)) { None } else { nearest() };
            FlowEnd { centre: centre.unwrap_or(middle), zone: Some(zone.clone()) }
        };
        let ends = zones.par_iter().enumerate().map(end).collect();
        Ok(Self { ends, of_trips: labels.as_chunks().0.into(), radius_m: None })
    }

    /// The densest end takes all within `radius_m`, and then the densest of the rest does the same.
    ///
    /// Without a radius, it starts at an eighth of the usual trip's reach. It is doubled up to
    /// twice, until the flows that a map can show hold a quarter of the trips.
    pub fn at_places(data: &Dataset, radius_m: Option<f64>, token: &CancelToken) -> Result<Self> {
        const LEAST_RADIUS_M: f64 = 50.0;

        let points: Vec<_> = positions(data).into_par_iter().map(LatLon::xyz).collect();
        let first_m =
            || significant((usual_reach_m(data, &data.all_trips()) / 8.0).max(LEAST_RADIUS_M), 1);
        let first_m = radius_m.unwrap_or_else(first_m);
        let mut found = Self::gathered(&points, first_m, token)?;
        for times in [2.0, 4.0].into_iter().filter(|_| radius_m.is_none()) {
            if 4 * found.trips_of_largest_flows() < data.trip_count() {
                found = Self::gathered(&points, times * first_m, token)?;
            }
        }
        Ok(found)
    }

    fn trips_of_largest_flows(&self) -> usize {
        const LARGEST: usize = 40;
        let mut pairs = self.of_trips.clone();
        pairs.par_sort_unstable();
        let mut sizes: Vec<_> = pairs.chunk_by(|a, b| a == b).map(<[_]>::len).collect();
        sizes.sort_unstable();
        sizes.iter().rev().take(LARGEST).sum()
    }

    fn gathered(points: &[Xyz], radius_m: f64, token: &CancelToken) -> Result<Self> {
        // The ends in a small cube move as one, so that a million cost no more than their ground.
        let side_m = radius_m.max(0.01) / 4.0;
        let cube_of = |(number, point): (usize, &Xyz)| {
            (point.map(|metres| (metres / side_m).floor() as i64), number as u32)
        };
        let mut sorted: Vec<_> = points.par_iter().enumerate().map(cube_of).collect();
        sorted.par_sort_unstable();
        let cubes: Vec<_> = sorted.chunk_by(|a, b| a.0 == b.0).collect();
        let members = |cube: usize| cubes[cube].iter().map(|&(_, number)| number as usize);
        let mean = |own: &[usize]| {
            let all = own.iter().flat_map(|&cube| members(cube));
            LatLon::weighted_mean(all.map(|number| (points[number], 1.0)))
        };
        let means: Vec<_> =
            (0..cubes.len()).into_par_iter().map(|cube| mean(&[cube]).xyz()).collect();
        let mut places =
            leaders(&means, |cube| cubes[cube].len() as f64, chord_m(radius_m), token)?;
        places.sort_by_cached_key(|own| {
            Reverse(own.iter().map(|&cube| cubes[cube].len()).sum::<usize>())
        });

        let mut labels = vec![None; points.len()];
        for (place, own) in (0..).zip(&places) {
            own.iter().flat_map(|&cube| members(cube)).for_each(|end| labels[end] = Some(place));
        }
        let ends = places.par_iter().map(|own| FlowEnd { centre: mean(own), zone: None }).collect();
        Ok(Self { ends, of_trips: labels.as_chunks().0.into(), radius_m: Some(radius_m) })
    }

    /// The zone that holds a position, or the nearest place within its radius.
    pub fn at(&self, position: LatLon) -> Option<usize> {
        let holds = |end: &FlowEnd| end.zone.as_ref().is_some_and(|zone| zone.contains(position));
        let away = self.ends.iter().map(|end| end.centre.distance_m(position)).enumerate();
        let near = away.filter(|&(_, metres)| metres <= self.radius_m.unwrap_or(0.0));
        let nearest = near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(end, _)| end);
        nearest.or_else(|| self.ends.iter().position(holds))
    }
}
