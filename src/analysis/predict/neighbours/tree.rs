//! One extremely randomised tree over remembered situations.

use std::f32::consts::TAU;
use std::hint::select_unpredictable;

use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

use super::memory::{MOMENTS, TARGETS, TrainingSet};
use super::situation::{SCALARS, Situation, VECTORS};
use crate::analysis::lanes::{LANES, Lanes, zip};
use crate::cancel::CancelToken;
use crate::error::Result;

/// The vectors' two axes, the scalars, and the object.
const FEATURES: usize = 2 * VECTORS + SCALARS + 1;
/// Each split is the best of this many random ones.
const CANDIDATES: usize = LANES;
/// No leaf holds fewer situations.
pub(super) const SMALLEST_LEAF: usize = 4;
const MOST_ROWS: usize = 300_000;
const MOST_DRAWS: usize = 8;
/// Splits are judged on an even sample of a node's rows, at most twice this large.
const JUDGED_ROWS: usize = 256;
/// So many trees are walked side by side.
const WALKED_TREES: usize = 16;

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
    #[inline(always)]
    fn features(&self, situation: &Situation) -> [f32; FEATURES] {
        let ((sin, cos), mut features) = (self.sin_cos, [0.0; FEATURES]);
        for (turned, [x, y]) in features.as_chunks_mut().0.iter_mut().zip(situation.vectors) {
            *turned = [cos * x - sin * y, sin * x + cos * y];
        }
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
    /// About the most that so many `trees` take while they learn from so many `trips`.
    pub fn growing_bytes(trees: usize, trips: usize) -> usize {
        let of_tree = size_of::<u32>() + 2 * size_of::<Node>() / SMALLEST_LEAF;
        trips * draws(trips) * (trees * of_tree + rayon::current_num_threads() * size_of::<Row>())
    }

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
        let rows = draw_rows(set, is_seen, &view, &mut random);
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
        let (mut order, mut spare) = (Vec::from_iter(0..rows.len() as u32), vec![0; rows.len()]);
        let mut room = vec![Judged::default(); 2 * JUDGED_ROWS];
        while let Some(number) = open.pop().filter(|_| !useful.is_empty()) {
            token.check()?;
            let (start, end) = (nodes[number].start as usize, nodes[number].end as usize);
            let own = &mut order[start..end];
            let Some((feature, threshold)) =
                best_split(&rows, own, &useful, (&mut random, &mut room))
            else {
                continue;
            };
            let is_lower = |row: u32| rows[row as usize].features[feature] < threshold;
            let middle = start + partition(own, &mut spare, is_lower);
            nodes[number] = Node {
                lower: nodes.len() as u32,
                feature: feature as u32,
                threshold,
                ..nodes[number]
            };
            open.extend([nodes.len(), nodes.len() + 1]);
            nodes.extend([leaf(start, middle), leaf(middle, end)]);
        }
        let situations = order.into_iter().map(|row| rows[row as usize].situation).collect();
        Ok(Self { view, nodes, situations })
    }

    /// For each of the rising `sizes` and each of the `trees`: the situations of the deepest node on the
    /// way of `situation` that holds at least so many.
    ///
    /// The trees are walked in step and without branches, so that their waits for memory overlap.
    pub fn neighbours<'a, const N: usize>(
        trees: &[&'a Self],
        situation: &Situation,
        sizes: [usize; N],
    ) -> [Vec<&'a [u32]>; N] {
        let mut found = [(); N].map(|()| Vec::with_capacity(trees.len()));
        for trees in trees.chunks(WALKED_TREES) {
            let start = |tree: &&'a Self| (*tree, tree.view.features(situation), 0, [0; N]);
            let (mut walks, mut goes_on) = (Vec::from_iter(trees.iter().map(start)), true);
            while std::mem::take(&mut goes_on) {
                for (tree, features, at, deepest) in &mut walks {
                    let node = &tree.nodes[*at as usize];
                    let size = (node.end - node.start) as usize;
                    for (deepest, least) in deepest.iter_mut().zip(sizes) {
                        *deepest = select_unpredictable(size >= least, *at, *deepest);
                    }
                    let moves = (node.lower != 0) & (size > sizes[0]);
                    *at = select_unpredictable(moves, tree.child(node, features), *at);
                    goes_on |= moves;
                }
            }
            for (tree, .., deepest) in walks {
                for (found, number) in found.iter_mut().zip(deepest) {
                    let Node { start, end, .. } = tree.nodes[number as usize];
                    found.push(&tree.situations[start as usize..end as usize]);
                }
            }
        }
        found
    }

    #[inline(always)]
    fn child(&self, node: &Node, features: &[f32; FEATURES]) -> u32 {
        let value = features[node.feature as usize];
        // What is unknown goes either way, as often as the training trips did.
        let goes_lower = if value.is_nan() {
            let lower = &self.nodes[node.lower as usize];
            self.view.share(node.lower) * ((node.end - node.start) as f32)
                < (lower.end - lower.start) as f32
        } else {
            value < node.threshold
        };
        node.lower + u32::from(!goes_lower)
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

fn draws(trips: usize) -> usize {
    (MOST_ROWS / trips).clamp(1, MOST_DRAWS)
}

/// A few moments of each trip, evenly spaced from a random one. With all of them a tree would learn
/// single trips by heart.
fn draw_rows(
    set: &TrainingSet,
    is_seen: impl Fn(usize) -> bool,
    view: &View,
    random: &mut Pcg64Mcg,
) -> Vec<Row> {
    let draws = draws(set.moments.len());

    let mut rows = Vec::with_capacity(set.moments.len() * draws);
    for (_, moments) in set.moments.iter().enumerate().filter(|&(trip, _)| is_seen(trip)) {
        let first = random.random_range(0..MOMENTS);
        for situation in (0..draws).map(|draw| moments[(first + draw * MOMENTS / draws) % MOMENTS])
        {
            rows.push(Row {
                features: view.features(&set.situations[situation as usize]),
                target: set.targets[situation as usize],
                situation,
            });
        }
    }
    rows
}

/// A row's value for each candidate split, and its targets.
type Judged = (Lanes, [f32; TARGETS]);

/// For each candidate, the sum of a `term` over the rows under its threshold; and its sum over all.
#[inline(always)]
fn sums_below(
    rows: &[Judged],
    thresholds: Lanes,
    term: impl Fn(&[f32; TARGETS]) -> f32,
) -> (Lanes, f32) {
    let (mut sums, mut total) = ([0.0; LANES], 0.0);
    for (values, target) in rows {
        let term = term(target);
        for lane in 0..LANES {
            sums[lane] += if values[lane] < thresholds[lane] { term } else { 0.0 };
        }
        total += term;
    }
    (sums, total)
}

/// Of some random splits, the one that leaves the least variance in the targets.
#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512dq+avx512bw",
    "x86_64+avx2+fma"
))]
fn best_split(
    rows: &[Row],
    own: &[u32],
    useful: &[usize],
    (random, room): (&mut Pcg64Mcg, &mut [Judged]),
) -> Option<(usize, f32)> {
    if own.len() < 2 * SMALLEST_LEAF {
        return None;
    }
    let (mut features, mut thresholds) = ([0; CANDIDATES], [0.0; CANDIDATES]);
    for (feature, threshold) in features.iter_mut().zip(&mut thresholds) {
        // One random number serves three draws: 16 bits for the feature, and 24 for each row.
        let bits = random.next_u64();
        *feature = useful[((bits >> 48) as usize * useful.len()) >> 16];
        let any = |bits: u64| own[(((bits & 0xff_ffff) * own.len() as u64) >> 24) as usize];
        let [a, b] = [bits, bits >> 24].map(|bits| rows[any(bits) as usize].features[*feature]);
        *threshold = (a + b) / 2.0;
    }

    // Gathered first, since a vector that is read just after its parts were written has to wait.
    let (stride, origin) = ((own.len() / JUDGED_ROWS).max(1), rows[own[0] as usize].target);
    let judged = &mut room[..own.len().div_ceil(stride)];
    for ((values, target), &row) in judged.iter_mut().zip(own.iter().step_by(stride)) {
        let row = &rows[row as usize];
        for (value, feature) in values.iter_mut().zip(features) {
            *value = row.features[feature.min(FEATURES - 1)];
        }
        *target = std::array::from_fn(|axis| row.target[axis] - origin[axis]);
    }
    let all = judged.len() as f32;
    let (counts, _) = sums_below(judged, thresholds, |_| 1.0);
    let mut gains = [0.0; CANDIDATES];
    for axis in 0..TARGETS {
        let (sums, total) = sums_below(judged, thresholds, |target| target[axis]);
        let apart = zip(sums, counts, |sum, count| sum - total / all * count);
        gains = zip(gains, apart, |gain, apart| gain + apart * apart);
    }
    let is_fair = |count: f32| count.min(all - count) >= SMALLEST_LEAF as f32;
    let gains =
        zip(
            gains,
            counts,
            |gain, count| {
                if is_fair(count) { gain / (count * (all - count)) } else { -1.0 }
            },
        );
    let best = (0..CANDIDATES).max_by_key(|&candidate| gains[candidate].to_bits() as i32)?;
    is_fair(counts[best]).then_some((features[best], thresholds[best]))
}

/// Moves the rows that are lower to the front, and counts them. Both parts keep their order.
fn partition(rows: &mut [u32], spare: &mut [u32], is_lower: impl Fn(u32) -> bool) -> usize {
    // Judged first, since each move depends on all verdicts before it.
    spare.iter_mut().zip(&*rows).for_each(|(flag, &row)| *flag = is_lower(row).into());
    let mut lower = 0;
    for place in 0..rows.len() {
        let (row, flag) = (rows[place], spare[place]);
        (rows[lower], spare[place - lower]) = (row, row);
        lower += flag as usize;
    }
    let higher = rows.len() - lower;
    rows[lower..].copy_from_slice(&spare[..higher]);
    lower
}
