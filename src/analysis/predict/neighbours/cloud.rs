//! The destinations that the neighbours suggest: a weighted density.

use serde::{Deserialize, Serialize};

use super::memory::{Memory, Outcome};
use super::situation::Situation;
use crate::analysis::lanes::LANES;
use crate::analysis::median::weiszfeld;
use crate::geo::{LatLon, Plane, Xyz};

const MEDIAN_ROUNDS: usize = 24;

/// How neighbours are taken and used.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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
    /// The numbers of their outcomes.
    outcomes: Vec<u32>,
    /// Nearer than this counts as the same point.
    grain_m: f32,
    /// How far from the trip the nearest neighbour was.
    pub(super) nearest_m: f32,
}

/// A training trip behind a guess.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PastTrip {
    /// Its number in the training data, and the fix at which it was most like the trip.
    pub trip: usize,
    pub fix: usize,
    /// Its share of the guess.
    pub weight: f32,
    /// The mean of its points.
    pub(super) suggests_m: [f32; 2],
    pub(super) ended: Xyz,
}

impl Cloud {
    /// Every leaf has the same weight, shared among its neighbours.
    pub(super) fn gather(
        memory: &Memory,
        leaves: &[&[u32]],
        situation: &Situation,
        reach: CloudSettings,
    ) -> Self {
        let (numbers, plane) = (leaves.concat(), Plane::at(LatLon::from_xyz(situation.position)));
        let size = numbers.len().next_multiple_of(LANES);
        // Fetched first and all together, since they lie scattered in memory.
        let outcomes = Vec::from_iter(numbers.iter().map(|&own| memory.outcomes[own as usize]));
        let (mut east_m, mut north_m) = (vec![0.0; size], vec![0.0; size]);
        let nearest_m =
            suggest(&outcomes, (&plane, situation.heading()), reach, [&mut east_m, &mut north_m]);
        let mut weights = Vec::with_capacity(size);
        for leaf in leaves {
            weights.resize(weights.len() + leaf.len(), 1.0 / (leaf.len() * leaves.len()) as f32);
        }
        weights.resize(size, 0.0);
        let grain_m = memory.scales.trip_m as f32 / 500.0;
        Self { plane, east_m, north_m, weights, outcomes: numbers, grain_m, nearest_m }
    }

    pub(super) fn plane(&self) -> Plane {
        self.plane
    }

    fn position(&self, point: [f32; 2]) -> LatLon {
        self.plane.unproject(point.map(f64::from))
    }

    fn weighted(&self) -> impl Iterator<Item = ([f32; 2], f32)> + Clone {
        (0..self.outcomes.len()).map(|i| ([self.east_m[i], self.north_m[i]], self.weights[i]))
    }

    pub(super) fn outcomes<'a>(
        &self,
        memory: &'a Memory,
    ) -> impl Iterator<Item = (&'a Outcome, f32)> {
        let outcomes = self.outcomes.iter().map(|&number| &memory.outcomes[number as usize]);
        outcomes.zip(self.weights.iter().copied())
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

    /// In the order of the memory.
    pub(super) fn past_trips(&self, memory: &Memory) -> Vec<PastTrip> {
        let mut all = Vec::from_iter(self.outcomes.iter().copied().zip(self.weighted()));
        all.sort_unstable_by_key(|&(number, _)| number);
        let outcome = |number: u32| &memory.outcomes[number as usize];
        let merged = |own: &[(u32, ([f32; 2], f32))]| {
            let sum = |sum: [f32; 3], &(_, ([x, y], w)): &(_, ([f32; 2], f32))| {
                [sum[0] + w, sum[1] + w * x, sum[2] + w * y]
            };
            let [weight, east, north] = own.iter().fold([0.0; 3], sum);
            let Outcome { trip, fix, destination: ended, .. } = *outcome(own[own.len() / 2].0);
            let suggests_m = [east / weight, north / weight];
            PastTrip { trip: trip as usize, fix: fix as usize, weight, suggests_m, ended }
        };
        all.chunk_by(|a, b| outcome(a.0).trip == outcome(b.0).trip).map(merged).collect()
    }
}

/// Writes the destination that each outcome suggests to a trip with this plane and heading. Returns how
/// far from the trip the nearest of them was.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn suggest(
    outcomes: &[Outcome],
    (plane, heading): (&Plane, [f32; 2]),
    CloudSettings { carry, turns, .. }: CloudSettings,
    [east_m, north_m]: [&mut [f32]; 2],
) -> f32 {
    // Floats without a sign sort as their bits do, and integers have a cheaper minimum.
    let (plane, mut nearest_m2) = (*plane, f32::MAX.to_bits());
    let heading = if turns { heading } else { [0.0; 2] };
    for (outcome, (east_m, north_m)) in outcomes.iter().zip(east_m.iter_mut().zip(north_m)) {
        let [east, north] = plane.project(outcome.destination);
        let (east, north) = (east as f32, north as f32);
        let remaining = turned(outcome.remaining, outcome.heading, heading);
        *east_m = (1.0 - carry) * east + carry * remaining[0];
        *north_m = (1.0 - carry) * north + carry * remaining[1];
        let (x, y) = (east - outcome.remaining[0], north - outcome.remaining[1]);
        nearest_m2 = nearest_m2.min((x * x + y * y).to_bits());
    }
    f32::from_bits(nearest_m2).sqrt()
}

/// `way` turned by the angle between two headings, unless one of them is not known yet.
#[inline(always)]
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
    use crate::analysis::median::padded;

    const HERE: LatLon = LatLon::new(47.0, 8.0);

    /// Five points at 1 km east, two at 3 km north, and one at 9 km west.
    fn cloud() -> Cloud {
        let east_m = [vec![1000.0; 5], vec![0.0; 2], vec![-9000.0]].concat();
        let north_m = [vec![0.0; 5], vec![3000.0; 2], vec![0.0]].concat();
        Cloud {
            plane: Plane::at(HERE),
            east_m: padded(east_m),
            north_m: padded(north_m),
            weights: padded(vec![0.125; 8]),
            outcomes: (0..8).collect(),
            grain_m: 1.0,
            nearest_m: 0.0,
        }
    }

    #[test]
    fn the_median_goes_with_the_majority() {
        assert!(cloud().median().distance_m(cloud().position([1000.0, 0.0])) < 2.0);
    }

    #[test]
    fn radii_hold_their_share() {
        let [half_m, most_m] = [0.5, 0.9].map(|share| cloud().radius_m([0.0; 2], share));
        assert!(
            (half_m / 1000.0 - 1.0).abs() < 0.1 && (most_m / 9000.0 - 1.0).abs() < 0.1,
            "{half_m}, {most_m}"
        );
    }
}
