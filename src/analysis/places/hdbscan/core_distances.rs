//! Each point's core distance: that to its k-th nearest point, itself included.

use std::ops::Range;

use rayon::prelude::*;

use super::SMALLEST_M;
use super::kd_tree::{KdTree, LANES, Lanes, node_of};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::{Xyz, squared_chord_m2};

const SMALLEST_M2: f64 = SMALLEST_M * SMALLEST_M;
/// More than the rounding of any distance on the globe.
const SLACK_M: f64 = 1e-6;
const LEAVES_PER_TASK: usize = 64;

/// Their squares, leaf by leaf, and infinity where a leaf has no point. There must be `k` points or more.
pub(super) fn core_distances(tree: &KdTree, k: usize, token: &CancelToken) -> Result<Vec<Lanes>> {
    let mut cores_m2 = token.filled(tree.leaves.len(), || [f64::INFINITY; LANES])?;
    cores_m2.par_chunks_mut(LEAVES_PER_TASK).enumerate().try_for_each(|(task, cores_m2)| {
        let (first, cores_m2) = (task * LEAVES_PER_TASK * LANES, cores_m2.as_flattened_mut());
        let count = cores_m2.len().min(tree.members.len() - first);
        measure(tree, k, first, &mut cores_m2[..count], token)?;
        token.advance(count)
    })?;
    Ok(cores_m2)
}

/// A point's core distance differs from that of the point before by no more than they are apart.
/// So only a ring of neighbours is sorted, and those inside it are just counted.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn measure(
    tree: &KdTree,
    k: usize,
    first: usize,
    cores_m2: &mut [f64],
    token: &CancelToken,
) -> Result<()> {
    let (mut search, mut before) = (Search::default(), None);
    for (number, core_m2) in (first..).zip(cores_m2) {
        token.check()?;
        let point = tree.point(number);
        let ring_m2 = before.map_or(0.0..f64::MAX, |(other, its_m2): (Xyz, f64)| {
            let (apart_m, its_m) = (squared_chord_m2(point, other).sqrt() + SLACK_M, its_m2.sqrt());
            let inner_m = if its_m2 > SMALLEST_M2 { (its_m - apart_m).max(0.0) } else { 0.0 };
            inner_m.powi(2)..(its_m + apart_m).powi(2)
        });
        *core_m2 = search.kth_m2(tree, (point, k), ring_m2).max(SMALLEST_M2);
        before = Some((point, *core_m2));
    }
    Ok(())
}

/// Room for the work of one search after another.
#[derive(Default)]
struct Search {
    stack: Vec<Range<usize>>,
    /// The bits of the squares in the ring, which sort as they do.
    found: Vec<u64>,
}

impl Search {
    /// The k-th nearest must lie in the ring. Under [`SMALLEST_M2`] the answer is not exact.
    #[inline(always)]
    fn kth_m2(&mut self, tree: &KdTree, (point, k): (Xyz, usize), ring_m2: Range<f64>) -> f64 {
        let Range { start: inner_m2, end: mut outer_m2 } = ring_m2;
        let (mut wanted, mut count) = (k, 0);
        self.found.resize(2 * k + 3 * LANES, 0);
        self.stack.clear();
        self.stack.push(0..tree.leaves.len());
        while let Some(leaves) = self.stack.pop() {
            let node = &tree.nodes[node_of(&leaves)];
            if node.nearest_m2(point) >= outer_m2 {
                continue;
            } else if leaves.len() * LANES < wanted && node.farthest_m2(point) < inner_m2 {
                wanted -= (leaves.end * LANES).min(tree.members.len()) - leaves.start * LANES;
                continue;
            } else if leaves.len() > 1 {
                node.push_halves(&leaves, point, &mut self.stack);
                continue;
            }
            for square_m2 in tree.leaves[leaves.start].squares_m2(point) {
                self.found[count] = square_m2.to_bits();
                count += usize::from((square_m2 >= inner_m2) & (square_m2 < outer_m2));
                wanted -= usize::from(square_m2 < inner_m2);
            }
            if count >= 2 * wanted + 2 * LANES {
                (outer_m2, count) = (self.nth_m2(count, wanted), wanted);
                if outer_m2 <= SMALLEST_M2 {
                    break;
                }
            }
        }
        self.nth_m2(count, wanted)
    }

    /// Of the first `count` that were found, from 1. Those up to it come first afterwards.
    #[inline(always)]
    fn nth_m2(&mut self, count: usize, nth: usize) -> f64 {
        f64::from_bits(*self.found[..count].select_nth_unstable(nth - 1).1)
    }
}
