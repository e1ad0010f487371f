//! A minimum spanning tree by Borůvka's rounds, in each of which every component takes its shortest edge.
//!
//! An edge is as long as the mutual reachability of its ends: the greatest of their distance and
//! their core distances. Which of several equal edges is taken depends on the threads, but every
//! such tree has the same components at every length.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::kd_tree::{KdTree, LANES, Lanes, greater, halves, lesser, node_of};
use crate::analysis::places::union_find::UnionFind;
use crate::cancel::CancelToken;
use crate::error::Result;

/// For a node whose points are in several components.
const MIXED: u32 = u32::MAX;
const LEAVES_PER_TASK: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub square_m2: f64,
    pub ends: [u32; 2],
}

pub(super) fn spanning_tree(
    tree: &KdTree,
    cores_m2: &[Lanes],
    token: &CancelToken,
) -> Result<Vec<Edge>> {
    let (points, leaves) = (tree.members.len(), tree.leaves.len());
    let mut round = Round {
        tree,
        cores_m2,
        components: (0..leaves * LANES).map(|point| point.min(points - 1) as u32).collect(),
        summaries: vec![(0.0, MIXED); tree.nodes.len()],
        shortest: Vec::new(),
    };
    let mut edges = Vec::with_capacity(points);
    while edges.len() + 1 < points {
        let (before, count) = (edges.len(), points - edges.len());
        round.shortest = token.filled(count, || AtomicU64::new(f64::MAX.to_bits()))?;
        round.summarise(0..leaves);
        let search =
            |first: usize| offers(&round, first..leaves.min(first + LEAVES_PER_TASK), token);
        let offers = (0..leaves).into_par_iter().step_by(LEAVES_PER_TASK).map(search);

        let joined = UnionFind::new(count);
        for offers in offers.collect::<Result<Vec<_>>>()? {
            token.check()?;
            for edge in offers {
                let [own, other] = edge.ends.map(|end| round.components[end as usize] as usize);
                let is_shortest = edge.square_m2 == round.shortest_m2(own as u32);
                if is_shortest && joined.root(own) != joined.root(other) {
                    joined.join(own, other);
                    edges.push(edge);
                }
            }
        }
        let numbers = joined.numbers();
        let renumber = |component: &mut u32| *component = numbers[*component as usize];
        round.components.par_iter_mut().with_min_len(1 << 14).for_each(renumber);
        token.advance(edges.len() - before)?;
    }
    Ok(edges)
}

struct Round<'a> {
    tree: &'a KdTree,
    cores_m2: &'a [Lanes],
    /// Of each point, numbered from 0.
    components: Vec<u32>,
    /// For each node: its least core distance, squared, and its component.
    summaries: Vec<(f64, u32)>,
    /// For each component, the bits of the square of its shortest edge so far.
    shortest: Vec<AtomicU64>,
}

impl Round<'_> {
    fn summarise(&mut self, leaves: Range<usize>) -> (f64, u32) {
        let both =
            |a: (f64, u32), b: (f64, u32)| (lesser(a.0, b.0), if a.1 == b.1 { a.1 } else { MIXED });
        let summary = if leaves.len() == 1 {
            let points =
                self.cores_m2[leaves.start].into_iter().zip(*self.components_of(leaves.start));
            points.reduce(both).unwrap_or_default()
        } else {
            let [left, right] = halves(&leaves).map(|half| self.summarise(half));
            both(left, right)
        };
        self.summaries[node_of(&leaves)] = summary;
        summary
    }

    #[inline(always)]
    fn components_of(&self, leaf: usize) -> &Lanes<u32> {
        &self.components.as_chunks().0[leaf]
    }

    #[inline(always)]
    fn shortest_m2(&self, component: u32) -> f64 {
        f64::from_bits(self.shortest[component as usize].load(Relaxed))
    }
}

/// Edges from the points of some leaves, each shorter than any that its component had before.
/// The points of a leaf search the tree together, a lane each.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn offers(round: &Round, own_leaves: Range<usize>, token: &CancelToken) -> Result<Vec<Edge>> {
    let (tree, mut offers, mut stack) = (round.tree, Vec::new(), Vec::new());
    for own in own_leaves {
        token.check()?;
        let (points, cores_m2) = (&tree.leaves[own], &round.cores_m2[own]);
        let components = round.components_of(own);
        let mut limits_m2 = components.map(|component| round.shortest_m2(component));
        stack.push(0..tree.leaves.len());
        while let Some(leaves) = stack.pop() {
            let node = &tree.nodes[node_of(&leaves)];
            let (least_core_m2, component) = round.summaries[node_of(&leaves)];
            let mut may_gain = false;
            for lane in 0..LANES {
                let cores_m2 = greater(cores_m2[lane], least_core_m2);
                let least_m2 = greater(node.nearest_m2(points.point(lane)), cores_m2);
                may_gain |= (least_m2 < limits_m2[lane]) & (components[lane] != component);
            }
            if !may_gain {
                continue;
            } else if leaves.len() > 1 {
                node.push_halves(&leaves, points.point(0), &mut stack);
                continue;
            }
            let (squares_m2, others) = shortest_between(round, own, leaves.start);
            for lane in (0..LANES).filter(|&lane| squares_m2[lane] < limits_m2[lane]) {
                let (square_m2, shortest) =
                    (squares_m2[lane], &round.shortest[components[lane] as usize]);
                let bits = square_m2.to_bits();
                if bits < shortest.load(Relaxed) && bits < shortest.fetch_min(bits, Relaxed) {
                    let ends = [own * LANES + lane, others[lane]].map(|end| end as u32);
                    offers.push(Edge { square_m2, ends });
                }
            }
            limits_m2 = components.map(|component| round.shortest_m2(component));
        }
    }
    Ok(offers)
}

/// For each point of the leaf `own`, its shortest edge to another component in `leaf`, and where that ends.
#[inline(always)]
fn shortest_between(round: &Round, own: usize, leaf: usize) -> (Lanes, Lanes<usize>) {
    let (mut shortest_m2, mut ends) = ([f64::INFINITY; LANES], [0; LANES]);
    let (cores_m2, components) = (&round.cores_m2[own], round.components_of(own));
    for other in 0..LANES {
        let squares_m2 = round.tree.leaves[own].squares_m2(round.tree.leaves[leaf].point(other));
        let (core_m2, component) = (round.cores_m2[leaf][other], round.components_of(leaf)[other]);
        for lane in 0..LANES {
            let square_m2 = greater(squares_m2[lane], greater(cores_m2[lane], core_m2));
            let is_shorter = (square_m2 < shortest_m2[lane]) & (components[lane] != component);
            shortest_m2[lane] = if is_shorter { square_m2 } else { shortest_m2[lane] };
            ends[lane] = if is_shorter { leaf * LANES + other } else { ends[lane] };
        }
    }
    (shortest_m2, ends)
}
