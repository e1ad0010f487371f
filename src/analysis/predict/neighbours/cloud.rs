//! The destinations that the neighbours suggest: a weighted density.

use std::collections::HashMap;

use super::memory::TrainingSet;
use super::situation::Situation;
use super::tree::Tree;
use crate::analysis::median::{LANES, weiszfeld};
use crate::geo::{LatLon, Plane};

const MEDIAN_ROUNDS: usize = 24;

/// How neighbours are taken and used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct CloudSettings {
    /// The fewest situations that a tree gives.
    pub least: usize,
    /// How much of the way from a neighbour to the trip its destination is moved along. 0 suits
    /// fixed berths, and 1 a city where any address can be a destination.
    pub carry: f32,
    /// The way that a neighbour still had to go is turned from its heading to the trip's.
    pub turns: bool,
}

/// Weighted points in metres around the trip's position. The weights sum to 1.
#[derive(Clone, Debug)]
pub struct Cloud {
    plane: Plane,
    east_m: Vec<f32>,
    north_m: Vec<f32>,
    weights: Vec<f32>,
    trips: Vec<u32>,
    /// Nearer than this counts as the same point.
    grain_m: f32,
}

/// A spot, and the share of the cloud around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LikelySpot {
    pub destination: LatLon,
    pub probability: f64,
}

impl Cloud {
    /// Every tree has the same weight, shared among the neighbours that it gives.
    pub(super) fn gather<'a>(
        memory: &TrainingSet,
        trees: impl Iterator<Item = &'a Tree>,
        situation: &Situation,
        reach: CloudSettings,
    ) -> Self {
        let leaves: Vec<_> = trees.map(|tree| tree.neighbours(situation, reach.least)).collect();
        let size = leaves.iter().map(|leaf| leaf.len()).sum::<usize>().next_multiple_of(LANES);
        let column = || Vec::with_capacity(size);
        let (plane, grain_m) =
            (Plane::at(LatLon::from_xyz(situation.position)), memory.scales.trip_m as f32 / 500.0);
        let mut cloud = Self {
            plane,
            east_m: column(),
            north_m: column(),
            weights: column(),
            trips: Vec::with_capacity(size),
            grain_m,
        };
        for leaf in &leaves {
            for outcome in leaf.iter().map(|&place| &memory.outcomes[place as usize]) {
                let fixed = plane.project(outcome.destination);
                let remaining = if reach.turns {
                    turned(outcome.remaining, outcome.heading, situation.heading())
                } else {
                    outcome.remaining
                };
                let [east_m, north_m] = [0, 1].map(|axis| {
                    (1.0 - reach.carry) * fixed[axis] as f32 + reach.carry * remaining[axis]
                });
                cloud.east_m.push(east_m);
                cloud.north_m.push(north_m);
                cloud.trips.push(outcome.trip);
            }
            cloud.weights.resize(cloud.trips.len(), 1.0 / (leaf.len() * leaves.len()) as f32);
        }
        [&mut cloud.east_m, &mut cloud.north_m, &mut cloud.weights]
            .into_iter()
            .for_each(|column| column.resize(size, 0.0));
        cloud
    }

    fn position(&self, point: [f32; 2]) -> LatLon {
        self.plane.unproject(point.map(f64::from))
    }

    fn weighted(&self) -> impl Iterator<Item = ([f32; 2], f32)> + Clone {
        (0..self.trips.len()).map(|i| ([self.east_m[i], self.north_m[i]], self.weights[i]))
    }

    pub fn points(&self) -> impl Iterator<Item = (LatLon, f32)> {
        self.weighted().map(|(point, weight)| (self.position(point), weight))
    }

    /// The geometric median, which has the least mean distance to the cloud; the mean does not.
    pub fn median(&self) -> LatLon {
        let columns = [&self.east_m[..], &self.north_m, &self.weights];
        self.position(weiszfeld(columns, self.grain_m, MEDIAN_ROUNDS))
    }

    pub(super) fn point(&self, position: LatLon) -> [f32; 2] {
        self.plane.project(position.xyz()).map(|metres| metres as f32)
    }

    /// The radius around a point that holds `share` of the weight.
    pub(super) fn radius_m(&self, [east, north]: [f32; 2], share: f64) -> f64 {
        // Bins of an eighth of a doubling, from the grain up: far quicker than sorting.
        const BINS: usize = 256;
        let floor = self.grain_m.powi(2);
        let mut bins = [0.0; BINS];
        for ([x, y], weight) in self.weighted() {
            let bin = ((x - east).powi(2) + (y - north).powi(2) + floor)
                .to_bits()
                .saturating_sub(floor.to_bits())
                >> 21;
            bins[(bin as usize).min(BINS - 1)] += weight;
        }
        let (mut bin, mut missing) = (0, share as f32);
        while bins[bin] < missing && bin + 1 < BINS {
            (bin, missing) = (bin + 1, missing - bins[bin]);
        }
        let place = bin as f32 + (missing / bins[bin]).min(1.0);
        f64::from(f32::from_bits(floor.to_bits() + (place * (1 << 21) as f32) as u32).sqrt())
    }

    /// Up to `count` discs of `radius_m`, each holding the most weight that the earlier ones left.
    pub fn likeliest(&self, count: usize, radius_m: f64) -> Vec<LikelySpot> {
        const CENTRES_TRIED: usize = 200;
        let is_near = |a: [f32; 2], b: [f32; 2]| {
            (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2) <= radius_m.powi(2) as f32
        };
        let (mut rest, mut found): (Vec<_>, _) =
            (self.weighted().collect(), Vec::<([f32; 2], f32)>::new());
        while found.len() < count && !rest.is_empty() {
            // The weight within a disc, and its mean.
            let disc = |centre: [f32; 2]| {
                let inside = rest.iter().filter(|&&(point, _)| is_near(point, centre));
                let [mass, east, north] = inside.fold([0.0; 3], |sum, &([x, y], w)| {
                    [sum[0] + w, sum[1] + w * x, sum[2] + w * y]
                });
                (mass, [east / mass, north / mass])
            };
            let tried =
                rest.iter().step_by(rest.len() / CENTRES_TRIED + 1).map(|&(point, _)| disc(point));
            let Some((_, centre)) = tried.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            found.push((centre, disc(centre).0));
            rest.retain(|&(point, _)| !is_near(point, centre));
        }
        found.sort_by(|a, b| b.1.total_cmp(&a.1));
        found
            .into_iter()
            .map(|(centre, mass)| LikelySpot {
                destination: self.position(centre),
                probability: f64::from(mass).min(1.0),
            })
            .collect()
    }

    /// The training trips with the most weight, heaviest first.
    pub fn heaviest_trips(&self, count: usize) -> Vec<usize> {
        let mut weights = HashMap::<u32, f32>::new();
        self.trips
            .iter()
            .zip(&self.weights)
            .for_each(|(&trip, weight)| *weights.entry(trip).or_default() += weight);
        let mut trips: Vec<_> = weights.into_iter().collect();
        trips.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        trips.into_iter().take(count).map(|(trip, _)| trip as usize).collect()
    }
}

/// `way` turned by the angle between two headings, unless one of them is not known yet.
fn turned(way: [f32; 2], from: [f32; 2], to: [f32; 2]) -> [f32; 2] {
    let (cos, sin) = (from[0] * to[0] + from[1] * to[1], from[0] * to[1] - from[1] * to[0]);
    if cos * cos + sin * sin < 0.5 {
        way
    } else {
        [cos * way[0] - sin * way[1], sin * way[0] + cos * way[1]]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HERE: LatLon = LatLon::new(47.0, 8.0);

    /// Five points at 1 km east, two at 3 km north, and one at 9 km west.
    fn cloud() -> Cloud {
        let east_m = [vec![1000.0; 5], vec![0.0; 2], vec![-9000.0]].concat();
        let north_m = [vec![0.0; 5], vec![3000.0; 2], vec![0.0]].concat();
        Cloud {
            plane: Plane::at(HERE),
            east_m,
            north_m,
            weights: vec![0.125; 8],
            trips: vec![4, 4, 4, 7, 7, 1, 2, 3],
            grain_m: 1.0,
        }
    }

    #[test]
    fn the_median_goes_with_the_majority() {
        assert!(cloud().median().distance_m(cloud().position([1000.0, 0.0])) < 2.0);
        assert_eq!(cloud().heaviest_trips(2), [4, 7]);
    }

    #[test]
    fn radii_hold_their_share() {
        let [half_m, most_m] = [0.5, 0.9].map(|share| cloud().radius_m([0.0; 2], share));
        assert!(
            (half_m / 1000.0 - 1.0).abs() < 0.1 && (most_m / 9000.0 - 1.0).abs() < 0.1,
            "{half_m}, {most_m}"
        );
    }

    #[test]
    fn the_likeliest_spots_share_the_weight() {
        let found = cloud().likeliest(4, 200.0);
        assert_eq!(
            found.iter().map(|spot| spot.probability).collect::<Vec<_>>(),
            [0.625, 0.25, 0.125]
        );
        assert_eq!(found[1].destination.distance_m(HERE).round(), 3000.0);
    }
}
