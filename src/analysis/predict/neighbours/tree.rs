//! One extremely randomised tree over remembered situations.

use std::f32::consts::TAU;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

use super::memory::{MOMENTS, TrainingSet};
use super::situation::{SCALARS, Situation, VECTORS};
use crate::cancel::CancelToken;
use crate::error::Result;

/// The vectors' two axes, the scalars, and the object.
const FEATURES: usize = 2 * VECTORS + SCALARS + 1;
/// Each split is the best of this many random ones.
const CANDIDATES: usize = 16;
/// No leaf holds fewer situations.
pub(super) const SMALLEST_LEAF: usize = 4;
const MOST_ROWS: usize = 300_000;
const MOST_DRAWS: usize = 8;
/// The way still to go and the destination, each on two axes.
const TARGETS: usize = 4;

#[derive(Serialize, Deserialize)]
pub(super) struct Tree {
    view: View,
    nodes: Vec<Node>,
    /// Places in the memory. Those under any node lie side by side.
    situations: Vec<u32>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Node {
    start: u32,
    end: u32,
    /// The child for values under the threshold, which the other follows. 0 in a leaf.
    lower: u32,
    feature: u32,
    threshold: f32,
}

/// How one tree sees a situation.
#[derive(Serialize, Deserialize)]
struct View {
    sin_cos: (f32, f32),
    /// Puts the objects in an order of the tree's own.
    salt: u64,
}

#[derive(Clone, Copy)]
struct Row {
    features: [f32; FEATURES],
    target: [f32; TARGETS],
    situation: u32,
}

impl View {
    fn features(&self, situation: &Situation) -> [f32; FEATURES] {
        let ((sin, cos), mut features) = (self.sin_cos, [0.0; FEATURES]);
        let turned = situation.vectors.map(|[x, y]| [cos * x - sin * y, sin * x + cos * y]);
        features[..2 * VECTORS].copy_from_slice(turned.as_flattened());
        features[2 * VECTORS..FEATURES - 1].copy_from_slice(&situation.scalars);
        features[FEATURES - 1] = situation.object.map_or(f32::NAN, |object| self.share(object));
        features
    }

    /// A number from 0 to 1 that looks random, and is the same for the same `key`.
    fn share(&self, key: u32) -> f32 {
        let mixed = (self.salt ^ u64::from(key)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as f32 / (1 << 24) as f32
    }
}

impl Tree {
    /// `is_seen` says which trips, by their order in the memory, the tree learns from.
    pub fn grow(
        set: &TrainingSet,
        is_seen: impl Fn(usize) -> bool,
        seed: u64,
        token: &CancelToken,
    ) -> Result<Self> {
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let view =
            View { sin_cos: (random.random::<f32>() * TAU).sin_cos(), salt: random.random() };
        let mut rows = draw_rows(set, is_seen, &view, &mut random);
        let varies = |&feature: &usize| {
            let mut known =
                rows.iter().map(|row| row.features[feature]).filter(|value| !value.is_nan());
            known.next().is_some_and(|first| known.any(|value| value != first))
        };
        // Where a trip is matters most, so its two axes are drawn four times as often.
        let useful: Vec<_> = (0..FEATURES).chain([0, 1].repeat(3)).filter(varies).collect();

        let leaf = |start: usize, end: usize| Node {
            start: start as u32,
            end: end as u32,
            lower: 0,
            feature: 0,
            threshold: 0.0,
        };
        let (mut nodes, mut open) = (vec![leaf(0, rows.len())], vec![0]);
        while let Some(number) = open.pop().filter(|_| !useful.is_empty()) {
            token.check()?;
            let (start, end) = (nodes[number].start as usize, nodes[number].end as usize);
            let rows = &mut rows[start..end];
            let Some((feature, threshold)) = best_split(rows, &useful, &mut random) else {
                continue;
            };
            let middle = start + partition(rows, |row| row.features[feature] < threshold);
            nodes[number] = Node {
                lower: nodes.len() as u32,
                feature: feature as u32,
                threshold,
                ..nodes[number]
            };
            open.extend([nodes.len(), nodes.len() + 1]);
            nodes.extend([leaf(start, middle), leaf(middle, end)]);
        }
        Ok(Self { view, nodes, situations: rows.iter().map(|row| row.situation).collect() })
    }

    /// The situations of the deepest node on the way of `situation` that holds at least `least`.
    pub fn neighbours(&self, situation: &Situation, least: usize) -> &[u32] {
        let (features, mut node) = (self.view.features(situation), self.nodes[0]);
        while node.lower != 0 {
            let (lower, value) = (self.nodes[node.lower as usize], features[node.feature as usize]);
            // What is unknown goes either way, as often as the training trips did.
            let goes_lower = if value.is_nan() {
                self.view.share(node.lower) * ((node.end - node.start) as f32)
                    < (lower.end - lower.start) as f32
            } else {
                value < node.threshold
            };
            let child = if goes_lower { lower } else { self.nodes[node.lower as usize + 1] };
            if ((child.end - child.start) as usize) < least {
                break;
            }
            node = child;
        }
        &self.situations[node.start as usize..node.end as usize]
    }

    /// Whether every way down ends at some of so many `outcomes`.
    pub fn is_sound(&self, outcomes: usize) -> bool {
        let is_sound = |(number, node): (usize, &Node)| {
            let (lower, end) = (node.lower as usize, node.end as usize);
            (lower == 0 || (number + 1..self.nodes.len() - 1).contains(&lower))
                && (node.start as usize + 1..=self.situations.len()).contains(&end)
                && (node.feature as usize) < FEATURES
        };
        !self.nodes.is_empty()
            && self.nodes.iter().enumerate().all(is_sound)
            && self.situations.iter().all(|&situation| (situation as usize) < outcomes)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.situations[..])
    }
}

/// A few moments of each trip, evenly spaced from a random one. With all of them a tree would learn
/// single trips by heart.
fn draw_rows(
    set: &TrainingSet,
    is_seen: impl Fn(usize) -> bool,
    view: &View,
    random: &mut Pcg64Mcg,
) -> Vec<Row> {
    let draws = (MOST_ROWS / set.moments.len()).clamp(1, MOST_DRAWS);
    let scale = set.memory.scales.trip_m as f32;
    let mut rows = Vec::with_capacity(set.moments.len() * draws);
    for (_, moments) in set.moments.iter().enumerate().filter(|&(trip, _)| is_seen(trip)) {
        let first = random.random_range(0..MOMENTS);
        for situation in (0..draws).map(|draw| moments[(first + draw * MOMENTS / draws) % MOMENTS])
        {
            let outcome = &set.memory.outcomes[situation as usize];
            let [east, north] = outcome.remaining.map(|m| m / scale);
            // To the power 3/4 of its length, so that a few far trips do not decide every split.
            let shrink = 1.0 / (east * east + north * north + 1e-4).sqrt().sqrt().sqrt();
            let [x, y] =
                set.memory.scales.plane.project(outcome.destination).map(|m| m as f32 / scale);
            rows.push(Row {
                features: view.features(&set.situations[situation as usize]),
                target: [east * shrink, north * shrink, x, y],
                situation,
            });
        }
    }
    rows
}

/// Of some random splits, the one that leaves the least variance in the targets.
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512dq+avx512bw",
    "x86_64+avx2+fma"
))]
fn best_split(rows: &[Row], useful: &[usize], random: &mut Pcg64Mcg) -> Option<(usize, f32)> {
    if rows.len() < 2 * SMALLEST_LEAF {
        return None;
    }
    let features: [usize; CANDIDATES] =
        std::array::from_fn(|_| useful[random.random_range(0..useful.len())]);
    let mut any = |feature: usize| rows[random.random_range(0..rows.len())].features[feature];
    let thresholds = features.map(|feature| (any(feature) + any(feature)) / 2.0);

    let (mut counts, mut sums, mut totals) =
        ([0.0f32; CANDIDATES], [[0.0f32; CANDIDATES]; TARGETS], [0.0f32; TARGETS]);
    for row in rows {
        let mut is_lower = [0.0; CANDIDATES];
        for candidate in 0..CANDIDATES {
            is_lower[candidate] =
                f32::from(row.features[features[candidate]] < thresholds[candidate]);
            counts[candidate] += is_lower[candidate];
        }
        for axis in 0..TARGETS {
            let target = row.target[axis] - rows[0].target[axis];
            totals[axis] += target;
            for candidate in 0..CANDIDATES {
                sums[axis][candidate] += is_lower[candidate] * target;
            }
        }
    }
    let all = rows.len() as f32;
    let gain = |candidate: usize| {
        let of_axis =
            |axis: usize| (sums[axis][candidate] - totals[axis] * counts[candidate] / all).powi(2);
        (0..TARGETS).map(of_axis).sum::<f32>() / (counts[candidate] * (all - counts[candidate]))
    };
    let is_fair =
        |&candidate: &usize| counts[candidate].min(all - counts[candidate]) >= SMALLEST_LEAF as f32;
    let best = (0..CANDIDATES).filter(is_fair).max_by(|&a, &b| gain(a).total_cmp(&gain(b)))?;
    Some((features[best], thresholds[best]))
}

/// Moves the rows that are lower to the front, and counts them.
fn partition(rows: &mut [Row], is_lower: impl Fn(&Row) -> bool) -> usize {
    let (mut lower, mut rest) = (0, rows.iter_mut());
    while let Some(front) = rest.next() {
        if !is_lower(front) {
            let Some(back) = rest.rfind(|row| is_lower(row)) else { break };
            std::mem::swap(front, back);
        }
        lower += 1;
    }
    lower
}
