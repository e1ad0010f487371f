//! A balanced k-d tree in space, whose leaves fill the lanes of a vector.

use std::ops::Range;

use rayon::prelude::*;

use crate::analysis::places::Subset;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::{Xyz, squared_chord_m2};

pub(super) const LANES: usize = 16;
pub(super) type Lanes<T = f64> = [T; LANES];

/// Points are numbered in the order of the leaves.
pub(super) struct KdTree {
    /// For each point, its number in the subset.
    pub members: Vec<u32>,
    pub leaves: Vec<Leaf>,
    /// In order from left to right, as [`node_of`] numbers them.
    pub nodes: Vec<Node>,
}

/// An axis each. The last leaf is filled up with points at infinity.
#[repr(align(64))]
pub(super) struct Leaf([Lanes; 3]);

/// The box around some leaves, and where it is halved.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    low: Xyz,
    high: Xyz,
    axis: usize,
    split_m: f64,
}

/// The number of the node that holds exactly these leaves.
#[inline(always)]
pub(super) fn node_of(leaves: &Range<usize>) -> usize {
    if leaves.len() == 1 { 2 * leaves.start } else { 2 * halves(leaves)[1].start - 1 }
}

#[inline(always)]
pub(super) fn halves(&Range { start, end }: &Range<usize>) -> [Range<usize>; 2] {
    [start..(start + end) / 2, (start + end) / 2..end]
}

impl KdTree {
    /// Of one point or more.
    pub fn new(subset: Subset, token: &CancelToken) -> Result<Self> {
        // Turned so that two axes lie along the ground, where the boxes are tightest.
        let plane = subset.plane();
        let point = |member: usize| (plane.rotate(subset.get(member).xyz()), member as u32);
        let mut points: Vec<_> = (0..subset.len()).into_par_iter().map(point).collect();
        let mut nodes = vec![Node::default(); 2 * points.len().div_ceil(LANES) - 1];
        arrange(&mut points, &mut nodes, token)?;
        let leaf = |points: &[(Xyz, u32)]| {
            let at = |axis, lane| points.get(lane).map_or(f64::INFINITY, |p: &(Xyz, _)| p.0[axis]);
            Leaf([0, 1, 2].map(|axis: usize| std::array::from_fn(|lane| at(axis, lane))))
        };
        let leaves = points.par_chunks(LANES).map(leaf).collect();
        Ok(Self { members: points.iter().map(|&(_, member)| member).collect(), leaves, nodes })
    }

    #[inline(always)]
    pub fn point(&self, number: usize) -> Xyz {
        self.leaves[number / LANES].point(number % LANES)
    }
}

fn arrange(points: &mut [(Xyz, u32)], nodes: &mut [Node], token: &CancelToken) -> Result<()> {
    token.check()?;
    let (mut low, mut high) = (points[0].0, points[0].0);
    for (point, _) in &*points {
        low = std::array::from_fn(|axis| lesser(low[axis], point[axis]));
        high = std::array::from_fn(|axis| greater(high[axis], point[axis]));
    }
    if points.len() <= LANES {
        nodes[0] = Node { low, high, ..Node::default() };
        return Ok(());
    }
    let width = |&axis: &usize| high[axis] - low[axis];
    let axis = (0..3).max_by(|a, b| width(a).total_cmp(&width(b))).unwrap_or(0);
    let left_leaves = points.len().div_ceil(LANES) / 2;
    let by_axis = |a: &(Xyz, u32), b: &(Xyz, u32)| a.0[axis].total_cmp(&b.0[axis]);
    let split_m = points.select_nth_unstable_by(left_leaves * LANES, by_axis).1.0[axis];
    let (left, right) = points.split_at_mut(left_leaves * LANES);
    let (left_nodes, rest) = nodes.split_at_mut(2 * left_leaves - 1);
    rest[0] = Node { low, high, axis, split_m };
    let (left, right) =
        rayon::join(|| arrange(left, left_nodes, token), || arrange(right, &mut rest[1..], token));
    left.and(right)
}

impl Leaf {
    #[inline(always)]
    pub fn point(&self, lane: usize) -> Xyz {
        [self.0[0][lane], self.0[1][lane], self.0[2][lane]]
    }

    /// From each of its points to `point`.
    #[inline(always)]
    pub fn squares_m2(&self, point: Xyz) -> Lanes {
        let mut squares = [0.0; LANES];
        for (lane, square) in squares.iter_mut().enumerate() {
            *square = squared_chord_m2(self.point(lane), point);
        }
        squares
    }
}

impl Node {
    /// No point in it is nearer to `point`, also after rounding.
    #[inline(always)]
    pub fn nearest_m2(&self, point: Xyz) -> f64 {
        let inside = |axis: usize| lesser(greater(point[axis], self.low[axis]), self.high[axis]);
        squared_chord_m2(point, [inside(0), inside(1), inside(2)])
    }

    /// No point in it is farther from `point`.
    #[inline(always)]
    pub fn farthest_m2(&self, point: Xyz) -> f64 {
        let reach =
            |axis: usize| greater(point[axis] - self.low[axis], self.high[axis] - point[axis]);
        squared_chord_m2([0.0; 3], [reach(0), reach(1), reach(2)])
    }

    /// Stacks the halves of its `leaves` so that the one nearer to `point` is taken first.
    #[inline(always)]
    pub fn push_halves(&self, leaves: &Range<usize>, point: Xyz, stack: &mut Vec<Range<usize>>) {
        let [left, right] = halves(leaves);
        let (far, near) =
            if point[self.axis] < self.split_m { (right, left) } else { (left, right) };
        stack.push(far);
        stack.push(near);
    }
}

/// Unlike `f64::min`, this is one instruction, since it need not care for NaN.
#[inline(always)]
pub(super) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
