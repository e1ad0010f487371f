//! How likely each spot is to be one trip's destination, and the regions where that is highest.

use super::cloud::{Cloud, PastTrip};
use super::contour;
use super::kernels::{Kernel, Kernels, even_sample};
use super::memory::Memory;
use super::situation::Situation;
use crate::analysis::choice_model::{Choice, dot};
use crate::analysis::lanes::softmax;
use crate::analysis::seeded_sample;
use crate::geo::{LatLon, Plane, Xyz};

pub(super) const FEATURES: usize = 8;
/// A density is integrated over this many points.
const SAMPLE: usize = 384;
/// A bump is this wide where the density is 1.
const WIDTH: f32 = 0.27;
/// Small parts of a region are looked for at the ends of this many past trips too.
const MOST_ENDS: usize = 400;
/// A region reaches no farther from the trip, so that it never holds both poles.
const REACH_M: f64 = 9e6;
/// An outline is traced on a lattice with about this many nodes inside it.
const NODES: f32 = 600.0;

/// Where the training trips ended, whatever way they came: street by street, and district by district.
pub(super) struct UsualEnds([Kernels; 2]);

impl UsualEnds {
    pub fn new(memory: &Memory, ends: &[Xyz]) -> Self {
        const MOST: usize = 4096;
        let smoothed = |thinning: usize, nth, least: f32| {
            let some = seeded_sample(ends.len(), ends.len().min(MOST).div_ceil(thinning), 0);
            let points = some.into_iter().map(|end| memory.scales.on_the_map(ends[end])).collect();
            Kernels::by_spacing(points, nth, least * memory.scales.least_width())
        };
        Self([smoothed(1, 4, 1.0), smoothed(4, 8, 4.0)])
    }
}

/// What speaks for and against each spot. Lengths are in usual trips, from the trip's position.
pub(super) struct SpotEvidence<'a> {
    memory: &'a Memory,
    usual: &'a UsualEnds,
    plane: Plane,
    situation: Situation,
    neighbours: Kernels,
    past: Vec<PastTrip>,
    /// Spread as the neighbours' destinations are, each with its features.
    sample: Vec<([f32; 2], [f32; FEATURES])>,
}

impl<'a> SpotEvidence<'a> {
    /// `stray_m` is how far an unfamiliar trip is from its neighbours.
    pub fn new(
        (memory, usual): (&'a Memory, &'a UsualEnds),
        (situation, cloud): (&Situation, &Cloud),
        stray_m: Option<f32>,
    ) -> Self {
        let (unit_m, least) = (memory.scales.trip_m as f32, memory.scales.least_width());
        let half_m = cloud.radius_m(cloud.point(cloud.median()), 0.5) as f32;
        let width = (half_m / unit_m).max(least);
        let past = cloud.past_trips(memory);
        let mut kernels = Vec::from_iter(past.iter().map(|past| Kernel {
            centre: past.suggests_m.map(|metres| metres / unit_m),
            width,
            weight: past.weight,
        }));
        // Abramson's rule: a bump is narrow where a first, even smoothing finds a crowd.
        let first = Kernels::new(&kernels);

        for kernel in &mut kernels {
            kernel.width = (WIDTH / first.at(kernel.centre).sqrt()).max(least);
        }
        // Half of each bump lies where that trip really ended, or the sample would hit a berth only by luck.
        let ends = past.iter().map(|past| cloud.plane().project(past.ended));
        for (number, end_m) in ends.enumerate() {
            let centre = end_m.map(|metres| metres as f32 / unit_m);
            let [east, north] = [0, 1].map(|axis| centre[axis] - kernels[number].centre[axis]);
            if east.hypot(north) > least / 4.0 {
                kernels[number].weight /= 2.0;
                kernels.push(Kernel { centre, ..kernels[number] });
            }
        }
        if let Some(stray) = stray_m.map(|metres| metres.min(REACH_M as f32 / 4.0) / unit_m) {
            // It may as well end where it is, or anywhere as far off as it has strayed.
            kernels.push(Kernel { centre: [0.0; 2], width: 1.0, weight: 1.0 });
            for Kernel { width, weight, .. } in &mut kernels {
                (*width, *weight) = (*width + stray, *weight / 2.0);
            }
        }
        let (plane, neighbours) = (cloud.plane(), Kernels::new(&kernels));
        let mut all = Self {
            memory,
            usual,
            plane,
            situation: *situation,
            neighbours,
            past,
            sample: Vec::new(),
        };
        let points = even_sample(&kernels, SAMPLE);
        all.sample = points.map(|point| (point, all.features(point))).collect();
        all
    }

    fn in_space(&self, point: [f32; 2]) -> Xyz {
        self.plane.in_space(point.map(|units| f64::from(units) * self.memory.scales.trip_m))
    }

    fn point(&self, position: Xyz) -> [f32; 2] {
        self.plane.project(position).map(|metres| (metres / self.memory.scales.trip_m) as f32)
    }

    /// The first is the log of the neighbours' density.
    fn features(&self, point @ [east, north]: [f32; 2]) -> [f32; FEATURES] {
        let scales = &self.memory.scales;
        let on_the_map = scales.on_the_map(self.in_space(point));
        let [street, district] = self.usual.0.each_ref().map(|ends| ends.at(on_the_map).ln());
        let length = |[x, y]: [f32; 2]| (x * x + y * y).sqrt();
        let come = self.situation.since_start_m().map(|metres| metres / scales.trip_m as f32);
        let (ahead, from_start) = (length(point), length([east + come[0], north + come[1]]));
        let detour = (length(come) + ahead - from_start).max(0.0);
        let [course, heading] = [self.situation.heading(), self.situation.last_heading()]
            .map(|[x, y]| (east * x + north * y) / (ahead + 0.02));
        let [detour, ahead, from_start] =
            [detour + 0.05, ahead + 0.02, from_start + 0.02].map(f32::ln);
        [
            self.neighbours.at(point).ln(),
            street,
            district,
            detour,
            ahead,
            from_start,
            course,
            heading,
        ]
    }

    /// The true `destination` against the sample.
    pub fn choice(&self, destination: Xyz) -> Choice<FEATURES> {
        let others = self.sample.iter().map(|&(_, features)| features);
        [self.features(self.point(destination))].into_iter().chain(others).collect()
    }

    /// The neighbours' density, times the exponential of the weighted features.
    pub fn weighed(self, weights: [f32; FEATURES]) -> Density<'a> {
        let shares = softmax(self.sample.iter().map(|(_, features)| dot(&weights, features)));
        // The share of the heaviest point is its exponential over the sum of all, which gives that sum.
        let heaviest = self.sample.iter().zip(&shares).max_by(|a, b| a.1.total_cmp(b.1));
        let log_sum =
            heaviest.map_or(0.0, |((_, features), share)| dot(&weights, features) - share.ln());
        let log_total = log_sum - (SAMPLE as f32).ln();
        let spot = |(&(point, features), share): (&([f32; 2], _), f32)| Spot {
            point,
            share,
            height: height(&weights, &features) - log_total,
            area: (-features[0]).exp() / SAMPLE as f32,
        };
        let mut spots: Vec<_> = self.sample.iter().zip(shares).map(spot).collect();
        spots.sort_by(|a, b| b.height.total_cmp(&a.height));
        Density { evidence: self, weights, log_total, spots }
    }
}

/// The log of the density, but for a constant.
fn height(weights: &[f32; FEATURES], features: &[f32; FEATURES]) -> f32 {
    features[0] + dot(weights, features)
}

/// A point of the sample, with the probability and the ground that it stands for.
struct Spot {
    point: [f32; 2],
    share: f32,
    height: f32,
    area: f32,
}

pub(super) struct Density<'a> {
    evidence: SpotEvidence<'a>,
    weights: [f32; FEATURES],
    log_total: f32,
    /// From the densest.
    spots: Vec<Spot>,
}

/// An area in any number of parts.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Region {
    /// For each part its outer ring, and then its holes. A ring ends where it starts.
    pub parts: Vec<Vec<Vec<LatLon>>>,
}

impl Density<'_> {
    pub fn shares(&self) -> impl Iterator<Item = (Xyz, f32)> {
        self.spots.iter().map(|spot| (self.evidence.in_space(spot.point), spot.share))
    }

    fn height(&self, point: [f32; 2]) -> f32 {
        height(&self.weights, &self.evidence.features(point)) - self.log_total
    }

    /// The log of the density. An edge is such a height.
    pub fn height_at(&self, position: Xyz) -> f32 {
        self.height(self.evidence.point(position))
    }

    /// The edge of the smallest region with this probability.
    pub fn edge(&self, mut share: f32) -> f32 {
        let is_last = |spot: &&Spot| {
            share -= spot.share;
            share < 0.0
        };
        self.spots.iter().find(is_last).unwrap_or(&self.spots[self.spots.len() - 1]).height - 1e-3
    }

    fn above(&self, edge: f32) -> &[Spot] {
        &self.spots[..self.spots.partition_point(|spot| spot.height > edge)]
    }

    /// That of [`Self::region`], estimated from the sample.
    pub fn area_m2(&self, edge: f32) -> f64 {
        let area: f32 = self.above(edge).iter().map(|spot| spot.area).sum();
        f64::from(area) * self.evidence.memory.scales.trip_m.powi(2)
    }

    /// All that lies above the `edge`.
    pub fn region(&self, edge: f32) -> Region {
        let (spots, evidence, peak) = (self.above(edge), &self.evidence, self.spots[0].point);
        let area: f32 = spots.iter().map(|spot| spot.area).sum();
        let reach = (REACH_M / evidence.memory.scales.trip_m) as f32;
        let trace = |step: f32| {
            let ends = evidence.past.iter().step_by(evidence.past.len().div_ceil(MOST_ENDS));
            let seeds = spots
                .iter()
                .map(|spot| spot.point)
                .chain(ends.map(|past| evidence.point(past.ended)));
            let seeds = seeds.map(|seed| [0, 1].map(|axis| (seed[axis] - peak[axis]) / step));
            let above_edge = |node: [f32; 2]| {
                let point = [0, 1].map(|axis| peak[axis] + step * node[axis]);
                (self.height(point) - edge).min((reach - point[0].hypot(point[1])) / step)
            };
            contour::parts(seeds, above_edge).map(|parts| (step, parts))
        };
        // The sample may have missed much of the area.
        let finest = (area.sqrt().min(2.0 * reach) / NODES.sqrt())
            .max(evidence.memory.scales.least_width() / 8.0);
        let (step, parts) =
            (0..16).find_map(|tries| trace(finest * 4f32.powi(tries))).unwrap_or_default();
        // In doubles, which keep apart the nodes of a small part that lies far away.
        let position = |node: [f32; 2]| {
            let units = [0, 1].map(|k| f64::from(peak[k]) + f64::from(step) * f64::from(node[k]));
            evidence.plane.unproject(units.map(|units| units * evidence.memory.scales.trip_m))
        };
        let ring = |nodes: Vec<_>| nodes.into_iter().map(position).collect();
        Region {
            parts: parts.into_iter().map(|part| part.into_iter().map(ring).collect()).collect(),
        }
    }
}
