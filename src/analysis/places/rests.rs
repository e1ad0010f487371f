//! First values for data in which objects rest: the places are where they do, and not the ways between.

use rayon::prelude::*;

use super::{FirstValues, Regions, SPEED_FLOOR_MPS};
use crate::analysis::seeded_sample;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::{LatLon, Plane, Xyz, squared_chord_m2};
use crate::numbers::{quantile, significant};
use crate::trajectory::{Dataset, Time};

const MOST_PROBES: usize = 4000;
/// Neighbours are counted among this many fixes, and the counts scaled up.
const MOST_NEIGHBOURS: usize = 250_000;
const FEWEST_MIN_PTS: usize = 5;
const CROWDED_MIN_PTS: usize = 500;
/// A shorter halt is traffic.
const REST_S: f64 = 300.0;
/// With fewer of its fixes at rest, the data is about traffic.
const LEAST_SHARE: f64 = 0.04;
/// Rests nearer to each other are at one spot, and fixes nearer to it may belong to its place.
const SPOT_M: f64 = 150.0;
/// From about the size of a yard down to the error of a receiver.
const RADII_M: [f64; 6] = [50.0, 35.0, 25.0, 18.0, 12.0, 8.0];

/// A sample of the fixes, divided into those at rest and those under way.
pub struct Rests {
    resting: Vec<usize>,
    moving: Vec<usize>,
    /// The middle of each spot at which something rests.
    spots: Vec<Xyz>,
}

impl Rests {
    /// `None` if too few fixes are at rest.
    pub fn find(data: &Dataset, seed: u64) -> Option<Self> {
        let mut rests = Self { resting: Vec::new(), moving: Vec::new(), spots: Vec::new() };
        let probes = seeded_sample(data.len(), MOST_PROBES, seed);
        for &fix in &probes {
            match state_at(data, fix) {
                Some(State::Moving) => rests.moving.push(fix),
                Some(State::Resting(centre)) => {
                    rests.resting.push(fix);
                    if !rests.has_spot_near(centre) {
                        rests.spots.push(centre);
                    }
                }
                None => {}
            }
        }
        (rests.resting.len() as f64 >= LEAST_SHARE * probes.len() as f64).then_some(rests)
    }

    fn has_spot_near(&self, point: Xyz) -> bool {
        self.spots.iter().any(|&spot| squared_chord_m2(spot, point) <= SPOT_M * SPOT_M)
    }

    /// Beside a spot, or an end of its own trip: a ferry's stop may be too short to show as a rest.
    fn is_beside_a_stop(&self, data: &Dataset, fix: usize) -> bool {
        let (trip, position) = (&data.leg_of(fix).fixes, data.positions[fix]);
        let is_near = |end: usize| data.positions[end].distance_m(position) <= SPOT_M;
        is_near(trip.start) || is_near(trip.end - 1) || self.has_spot_near(position.xyz())
    }

    /// Noise gives a resting fix a speed. A rest that lay in two speed regions would be two places,
    /// and regions under the floor of speeds would all have one radius.
    pub fn least_omega_mps(&self, data: &Dataset) -> f64 {
        let mut speeds: Vec<_> =
            self.resting.iter().map(|&fix| f64::from(data.speeds_mps[fix])).collect();
        significant(1.5 * quantile(&mut speeds, 0.99).unwrap_or(0.0), 2).max(SPEED_FLOOR_MPS)
    }

    /// MinPts is more than the fixes under way have around them, and the radius is the widest at
    /// which about as many spots as at any have that many. `None` if no spot ever has.
    pub fn first_values(
        &self,
        data: &Dataset,
        (regions, omega_mps): (&Regions, f64),
        token: &CancelToken,
    ) -> Result<Option<FirstValues>> {
        let neighbours = Neighbours::new(data, regions);
        let count = |&(point, region): &(Xyz, usize)| {
            token.check().map(|()| neighbours.around(point, region))
        };
        // Slow fixes beside a spot only join its place, but fast ones would form a second.
        let (beside, apart): (Vec<usize>, Vec<_>) =
            self.moving.iter().partition(|&&fix| self.is_beside_a_stop(data, fix));
        let probe = |fix: usize| (data.positions[fix].xyz(), neighbours.region_of(fix));
        let fast_beside = beside.into_iter().map(probe).filter(|&(_, region)| region > 0).collect();
        let apart = apart.into_iter().map(probe).collect();
        let spots = self.spots.iter().map(|&spot| (spot, 0)).collect();
        let [fast_beside, apart, spots] = [fast_beside, apart, spots]
            .map(|probes: Vec<_>| probes.par_iter().map(count).collect::<Result<Vec<_>>>());
        let (fast_beside, apart, spots) = (fast_beside?, apart?, spots?);

        let above = |probes: &[Counts], count: &dyn Fn(&Counts) -> usize| {
            let most =
                quantile(&mut probes.iter().map(count).collect::<Vec<_>>(), 0.99).unwrap_or(0);
            significant(1.4 * most as f64, 2) as usize
        };
        // A short or sparse track has few fixes even where it rests.
        let large =
            quantile(&mut spots.iter().map(|spot| spot.in_region[0]).collect::<Vec<_>>(), 0.9);
        let least = (large.unwrap_or(0) / 3).clamp(FEWEST_MIN_PTS, FirstValues::MIN_PTS);
        let run = |radius: usize| {
            let within = |counts: &Counts| counts.in_region[radius];
            let min_pts = above(&apart, &within).max(above(&fast_beside, &within)).max(least);
            (radius, min_pts, spots.iter().filter(|spot| within(spot) >= min_pts).count())
        };
        let mut runs: Vec<_> = (0..RADII_M.len()).map(run).collect();
        // Where traffic is that dense, a wide radius joins whole districts.
        let is_crowded =
            |&(radius, min_pts, _): &_| min_pts > CROWDED_MIN_PTS && radius + 1 < RADII_M.len();
        runs.retain(|run| !is_crowded(run));
        let most = runs.iter().map(|&(.., found)| found).max().unwrap_or(0);
        let chosen = runs.into_iter().find(|&(.., found)| found > 0 && 10 * found >= 7 * most);
        Ok(chosen.map(|(radius, min_pts, _)| {
            // DBSCAN counts fixes of all speeds, so it may need a smaller radius to leave the ways out.
            let leaves_ways =
                |&radius: &usize| above(&apart, &|counts| counts.of_all[radius]) <= min_pts;
            let plain = (radius..RADII_M.len()).find(leaves_ways).unwrap_or(RADII_M.len() - 1);
            let epsilon_m2ps = significant(RADII_M[radius] * regions.0[0].divisor_mps(), 2);
            let min_cluster_size = FirstValues::min_cluster_size(min_pts, data.len());
            FirstValues {
                eps_m: RADII_M[plain],
                epsilon_m2ps,
                omega_mps,
                min_pts,
                min_cluster_size,
            }
        }))
    }
}

enum State {
    /// With the middle of its fixes there.
    Resting(Xyz),
    Moving,
}

/// What the object does in the minutes around `fix`. `None` if it dawdles, or nothing shows it.
fn state_at(data: &Dataset, fix: usize) -> Option<State> {
    let leg = data.leg_of(fix);
    let (times, positions) = (&data.times[leg.fixes.clone()], &data.positions[leg.fixes.clone()]);
    let (own, end) = (fix - leg.fixes.start, times.len() - 1);
    let since_s = |time: &Time| time.seconds_since(times[own]).unwrap_or(0.0);
    let first = times.partition_point(|time| since_s(time) <= -REST_S / 2.0).saturating_sub(1);
    let last = times.partition_point(|time| since_s(time) < REST_S / 2.0).min(end);
    let span_s =
        times[last].seconds_since(times[first]).filter(|&span_s| span_s >= REST_S / 2.0)?;
    // A slow animal is not at rest, so on a trip this goes by how fast that trip gets anywhere.
    let reach_m = [end / 2, end]
        .map(|far| positions[0].distance_m(positions[far]))
        .into_iter()
        .fold(0.0, f64::max);
    let expected_m = reach_m * span_s / times[end].seconds_since(times[0])?;
    let limit_m =
        if leg.label.is_trip() { (expected_m / 4.0).clamp(6.0, 35.0) } else { SPOT_M / 2.0 };
    let marks = (0..=8).map(|eighth| positions[first + (last - first) * eighth / 8]);
    let centre = LatLon::mean(marks.clone());
    let is_near = |position: &LatLon| position.distance_m(centre) <= limit_m;
    if is_near(&positions[own]) && marks.filter(is_near).count() >= 8 {
        return Some(State::Resting(centre.xyz()));
    }
    let [behind_m, ahead_m] =
        [first, last].map(|other| positions[other].distance_m(positions[own]));
    let passes =
        positions[first].distance_m(positions[last]) >= behind_m.max(ahead_m).max(2.0 * limit_m);
    (leg.label.is_trip() && passes).then_some(State::Moving)
}

/// The fixes around a point, for each of [`RADII_M`].
#[derive(Default)]
struct Counts {
    /// In its speed region, within the radius that D-DBSCAN would then give that region.
    in_region: [usize; RADII_M.len()],
    of_all: [usize; RADII_M.len()],
}

struct Neighbours<'a> {
    data: &'a Dataset,
    regions: &'a Regions,
    plane: Plane,
    /// From west to east, each with its region.
    points: Vec<(Xyz, usize)>,
    /// How many fixes each stands for.
    weight: usize,
}

impl<'a> Neighbours<'a> {
    fn new(data: &'a Dataset, regions: &'a Regions) -> Self {
        let plane = Plane::amid(data.len(), |fix| data.positions[fix]);
        let weight = data.len().div_ceil(MOST_NEIGHBOURS);
        let mut all = Self { data, regions, plane, points: Vec::new(), weight };
        let point = |fix: usize| (plane.rotate(data.positions[fix].xyz()), all.region_of(fix));
        all.points = (0..data.len()).into_par_iter().step_by(weight).map(point).collect();
        all.points.par_sort_unstable_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        all
    }

    fn region_of(&self, fix: usize) -> usize {
        let slower = self
            .regions
            .0
            .partition_point(|region| (region.max_speed_mps as f32) < self.data.speeds_mps[fix]);
        slower.min(self.regions.0.len() - 1)
    }

    fn around(&self, point: Xyz, region: usize) -> Counts {
        let (point, mut counts) = (self.plane.rotate(point), Counts::default());
        let scale = self.regions.0[0].divisor_mps() / self.regions.0[region].divisor_mps();
        let [west, east] = [-RADII_M[0], RADII_M[0]].map(|offset_m| {
            self.points.partition_point(|(other, _)| other[0] < point[0] + offset_m)
        });
        for &(other, its_region) in &self.points[west..east] {
            let square_m2 = squared_chord_m2(point, other);
            for (number, radius_m) in
                RADII_M.into_iter().enumerate().take_while(|(_, r)| square_m2 <= r * r)
            {
                let counts_too = its_region == region && square_m2 <= (radius_m * scale).powi(2);
                counts.of_all[number] += self.weight;
                counts.in_region[number] += self.weight * usize::from(counts_too);
            }
        }
        counts
    }
}
