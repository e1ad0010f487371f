//! The clusters of DBSCAN's core points at every radius, and the choice of the most stable.

use rayon::prelude::*;

use super::core_distances::core_distances;
use super::kd_tree::KdTree;
use super::spanning_tree::{Edge, spanning_tree};
use crate::analysis::places::union_find::UnionFind;
use crate::analysis::places::{NOISE, Subset};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::arc_m;

/// The density of one per metre. Densities are whole numbers, so that sums do not depend on their order.
const UNIT_DENSITY: f64 = (1u64 << 56) as f64;

/// How points merge as the radius grows. Edges of equal length merge at once, as in the paper, so
/// nothing depends on the order of the points.
///
/// ```
/// use whither::analysis::places::{ClusterTree, NOISE, Subset};
/// use whither::{cancel::CancelToken, geo::LatLon};
/// let positions = [47.0, 47.0001, 47.1, 47.1001, 49.0].map(|lat| LatLon::new(lat, 8.0));
/// let token = CancelToken::default();
/// let tree = ClusterTree::new(Subset::all(&positions), 2, &token)?;
/// assert_eq!(tree.labels(2, &token)?, [0, 0, 1, 1, NOISE]);
/// # Ok::<(), whither::error::Error>(())
/// ```
pub struct ClusterTree {
    /// For each point, the first merge that holds it.
    first_merges: Vec<u32>,
    /// From the densest to the root. It is empty if there are too few points.
    merges: Vec<Merge>,
}

#[derive(Clone, Copy)]
struct Merge {
    /// One over the radius: the paper's λ.
    density: u64,
    parent: u32,
    /// 0 if it is only a step of its parent, which has the same density.
    points: u32,
}

/// A cluster of the condensed tree.
#[derive(Clone, Copy, Default)]
struct Candidate {
    parent: usize,
    stability: u128,
    /// That of the best choice among its descendants.
    stability_below: u128,
}

impl ClusterTree {
    /// A point's core distance is that to the farthest of its `min_pts` nearest points, itself
    /// included. It advances `token` by two for each point.
    pub fn new(subset: Subset, min_pts: usize, token: &CancelToken) -> Result<Self> {
        if subset.len() < min_pts.max(2) {
            return Ok(Self { first_merges: vec![0; subset.len()], merges: Vec::new() });
        }
        let tree = KdTree::new(subset, token)?;
        let mut edges =
            spanning_tree(&tree, &core_distances(&tree, min_pts.max(1), token)?, token)?;
        let members = { tree }.members;
        edges.par_sort_unstable_by_key(|edge| edge.square_m2.to_bits());
        Self::of_edges(&edges, &members, token)
    }

    /// The `edges` are in order of length, and join numbers into `members`.
    fn of_edges(edges: &[Edge], members: &[u32], token: &CancelToken) -> Result<Self> {
        let (mut first_merges, mut merges) =
            (vec![0; members.len()], Vec::with_capacity(edges.len()));
        // For each set's root, the merge that made it.
        let (sets, mut made_by) = (UnionFind::new(members.len()), vec![None; members.len()]);
        for (number, edge) in (0..).zip(edges) {
            token.check()?;
            let roots = edge.ends.map(|end| sets.root(end as usize));
            let points = roots.map(|root| match made_by[root].replace(number) {
                Some(child) => {
                    let child: &mut Merge = &mut merges[child as usize];
                    child.parent = number;
                    child.points
                }
                None => {
                    first_merges[members[root] as usize] = number;
                    1
                }
            });
            sets.join(roots[0], roots[1]);
            let density = (UNIT_DENSITY / arc_m(edge.square_m2.sqrt())) as u64;
            merges.push(Merge { density, parent: number, points: points[0] + points[1] });
        }
        for number in (0..merges.len() - 1).rev() {
            let parent = merges[merges[number].parent as usize];
            let merge = &mut merges[number];
            merge.parent = if parent.points == 0 { parent.parent } else { merge.parent };
            merge.points = if parent.density == merge.density { 0 } else { merge.points };
        }
        Ok(Self { first_merges, merges })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.first_merges[..]) + size_of_val(&self.merges[..])
    }

    /// Labels each point with its cluster, numbered from 0 in order of appearance, or with [`NOISE`].
    ///
    /// Clusters are chosen by excess of mass. All points together are never one.
    pub fn labels(&self, min_cluster_size: usize, token: &CancelToken) -> Result<Vec<u32>> {
        if self.merges.is_empty() {
            return Ok(vec![NOISE; self.first_merges.len()]);
        }
        let (mut candidates, candidate_of) = self.condense(min_cluster_size.max(2), token)?;
        for number in (1..candidates.len()).rev() {
            let Candidate { parent, stability, stability_below } = candidates[number];
            candidates[parent].stability_below += stability.max(stability_below);
        }
        // For each candidate, the chosen one that holds it.
        let mut chosen = vec![None; candidates.len()];
        for (number, own) in candidates.iter().enumerate().skip(1) {
            let is_better_whole = own.stability >= own.stability_below;
            chosen[number] = chosen[own.parent].or(is_better_whole.then_some(number));
        }
        let (mut labels, mut clusters) = (vec![None; candidates.len()], 0..);
        let label = |&merge: &u32| {
            let chosen = chosen[candidate_of[merge as usize] as usize];
            let label = chosen.map(|chosen| &mut labels[chosen]);
            let label = label.and_then(|label| *label.get_or_insert_with(|| clusters.next()));
            token.check().map(|()| label.unwrap_or(NOISE))
        };
        self.first_merges.iter().map(label).collect()
    }

    /// The candidates from the root down, and for each merge the last of them that holds it.
    fn condense(&self, least: usize, token: &CancelToken) -> Result<(Vec<Candidate>, Vec<u32>)> {
        let below_root = &self.merges[..self.merges.len() - 1];
        let is_large = |merge: &Merge| merge.points as usize >= least;
        let mut large_children = vec![0u32; self.merges.len()];
        for merge in below_root.iter().filter(|merge| is_large(merge)) {
            large_children[merge.parent as usize] += 1;
        }
        let (mut candidates, mut candidate_of) =
            (vec![Candidate::default()], vec![0; self.merges.len()]);
        for (number, merge) in below_root.iter().enumerate().rev() {
            token.check()?;
            let parent = merge.parent as usize;
            let mut own = candidate_of[parent] as usize;
            if is_large(merge) {
                if large_children[parent] > 1 {
                    candidates.push(Candidate { parent: own, ..Candidate::default() });
                    own = candidates.len() - 1;
                }
                let life = merge.density.saturating_sub(self.merges[parent].density);
                candidates[own].stability += u128::from(life) * u128::from(merge.points);
            }
            candidate_of[number] = own as u32;
        }
        Ok((candidates, candidate_of))
    }
}
