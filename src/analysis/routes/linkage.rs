//! Agglomerative clustering, in which each item remembers its nearest earlier one (Müllner 2011).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Matrix;
use crate::cancel::CancelToken;
use crate::error::Result;

/// The distance between two clusters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// The growth of the sum of squares, scaled as SciPy does.
    Ward,
    /// That of their farthest members.
    Complete,
}

impl Linkage {
    pub fn words(self) -> &'static str {
        if self == Self::Ward { "Ward's" } else { "complete" }
    }
}

/// All merges, lowest first. Each names one member of either side.
#[derive(Clone, Debug)]
pub struct Dendrogram {
    /// What each row of the matrix was.
    items: Vec<u32>,
    merges: Vec<Merge>,
}

#[derive(Clone, Copy, Debug)]
struct Merge {
    members: [usize; 2],
    height: f32,
}

impl Dendrogram {
    pub fn new(mut distances: Matrix, linkage: Linkage, token: &CancelToken) -> Result<Self> {
        let (count, mut queue, mut partners) = (distances.size(), BinaryHeap::new(), Vec::new());
        let (mut active, mut sizes) = (Vec::from_iter(0..count), vec![1.0f32; count]);
        // Set in a cell's bits, these keep an item that is gone from being the nearest.
        let mut masks = vec![0; count];
        for (item, row) in distances.rows_mut().enumerate() {
            token.check()?;
            if linkage == Linkage::Ward {
                row.iter_mut().for_each(|distance| *distance *= *distance);
            }
            let (bits, partner) = nearest(row, &masks);
            queue.push(Reverse((bits, item)));
            partners.push(partner);
        }
        let (cells, mut merges) = (&mut distances.cells[..], Vec::with_capacity(count));
        // No merge brings two clusters nearer, so what is queued is never more than the truth.
        while let Some(Reverse((bits, kept))) = queue.pop().filter(|_| active.len() > 1) {
            token.check()?;
            let (gone, row) =
                (partners[kept], Matrix::row_start(kept)..Matrix::row_start(kept + 1));
            if masks[kept] != 0 {
                continue;
            } else if masks[gone] == 0 && cells[row.start + gone].to_bits() == bits {
                let apart = f32::from_bits(bits);
                masks[gone] = u32::MAX;
                active.remove(active.partition_point(|&item| item < gone));
                merge(cells, (&active, &sizes), ([gone, kept], apart), linkage);
                sizes[kept] += sizes[gone];
                let height = if linkage == Linkage::Ward { apart.sqrt() } else { apart };
                merges.push(Merge { members: [gone, kept], height });
            }
            let (bits, partner) = nearest(&cells[row], &masks);
            queue.push(Reverse((bits, kept)));
            partners[kept] = partner;
        }
        Ok(Self { items: (0..count as u32).collect(), merges })
    }

    /// The same tree, where the rows of its matrix were these `items`.
    pub(super) fn of_items(self, items: Vec<u32>) -> Self {
        Self { items, ..self }
    }

    /// At most `clusters` groups of items. Identical items are never parted.
    pub fn cut_into(&self, clusters: usize) -> Vec<Vec<usize>> {
        self.groups(self.items.len().saturating_sub(clusters.max(1)).max(self.merges_up_to(0.0)))
    }

    /// The groups after every merge at or below `height`.
    pub fn cut_at(&self, height: f64) -> Vec<Vec<usize>> {
        self.groups(self.merges_up_to(height))
    }

    /// Under Ward's linkage, the sum of squares within that many clusters.
    pub fn squares_within(&self, clusters: usize) -> f64 {
        let merges = &self.merges[..self.items.len().saturating_sub(clusters.max(1))];
        merges.iter().map(|merge| f64::from(merge.height).powi(2) / 2.0).sum()
    }

    fn merges_up_to(&self, height: f64) -> usize {
        self.merges.partition_point(|merge| merge.height <= height as f32)
    }

    fn groups(&self, merges: usize) -> Vec<Vec<usize>> {
        let count = self.items.len();
        let mut leader: Vec<_> = (0..count).collect();
        for merge in &self.merges[..merges] {
            leader[merge.members[0]] = merge.members[1];
        }
        // A leader always comes later, so from the end each is final when it is read.
        let mut groups = vec![Vec::new(); count];
        for row in (0..count).rev() {
            leader[row] = leader[leader[row]];
            groups[leader[row]].push(self.items[row] as usize);
        }
        groups.retain(|group| !group.is_empty());
        groups.iter_mut().for_each(|group| group.sort_unstable());
        groups.sort_unstable_by_key(|group| group[0]);
        groups
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.merges[..]) + size_of_val(&self.items[..])
    }
}

/// The bits of the least cell that is not masked, and its place. Floats without a sign sort as their bits do.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn nearest(row: &[f32], masks: &[u32]) -> (u32, usize) {
    let mut least = u64::from(u32::MAX) << 32;
    for (place, (cell, mask)) in row.iter().zip(masks).enumerate() {
        least = least.min(u64::from(cell.to_bits() | mask) << 32 | place as u64);
    }
    ((least >> 32) as u32, least as u32 as usize)
}

/// Gives `kept` the distances of its union with `gone`, from which it was `apart`.
fn merge(
    cells: &mut [f32],
    (active, sizes): (&[usize], &[f32]),
    ([gone, kept], apart): ([usize; 2], f32),
    linkage: Linkage,
) {
    // Fetched first and all together, since many of them lie in rows of their own.
    let others = || active.iter().copied().filter(|&other| other != kept);
    let [to_gone, to_kept] = [gone, kept].map(|own| {
        let (earlier, later) = active.split_at(active.partition_point(|&other| other < own));
        let (row, mut found) = (&cells[Matrix::row_start(own)..], Vec::with_capacity(active.len()));
        found.extend(earlier.iter().map(|&other| row[other]));
        found.extend(
            later.iter().map(|&other| cells[Matrix::row_start(other) + own.min(other - 1)]),
        );
        found.remove(active.partition_point(|&other| other < kept));
        found
    });
    for (other, (to_gone, to_kept)) in others().zip(to_gone.into_iter().zip(to_kept)) {
        let near = if to_gone < to_kept { to_gone } else { to_kept };
        let far = if to_gone > to_kept { to_gone } else { to_kept };
        let [g, k, o] = [sizes[gone], sizes[kept], sizes[other]];
        let ward = ((g + o) * to_gone + (k + o) * to_kept - o * apart) / (g + k + o);
        cells[Matrix::place(kept, other)] = match linkage {
            Linkage::Complete => far,
            // Rounding must not bring the merged cluster nearer than both its parts.
            Linkage::Ward => {
                if ward > near {
                    ward
                } else {
                    near
                }
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::property_tests;

    type Point = (f64, f64);

    fn apart(a: Point, b: Point) -> f64 {
        (a.0 - b.0).hypot(a.1 - b.1)
    }

    /// Merges the nearest pair by the definitions, again and again: the oracle.
    fn plain_clusters(points: &[Point], linkage: Linkage, clusters: usize) -> Vec<Vec<usize>> {
        let centre = |group: &[usize]| {
            let n = group.len() as f64;
            group
                .iter()
                .fold((0.0, 0.0), |sum, &i| (sum.0 + points[i].0 / n, sum.1 + points[i].1 / n))
        };
        let cost = |a: &[usize], b: &[usize]| match linkage {
            Linkage::Ward => {
                apart(centre(a), centre(b)).powi(2) * (a.len() * b.len()) as f64
                    / (a.len() + b.len()) as f64
            }
            Linkage::Complete => a
                .iter()
                .flat_map(|&i| b.iter().map(move |&j| apart(points[i], points[j])))
                .fold(0.0, f64::max),
        };
        let mut groups: Vec<_> = (0..points.len()).map(|i| vec![i]).collect();
        while groups.len() > clusters {
            let pairs = (0..groups.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
            let costs = pairs.map(|(a, b)| (cost(&groups[a], &groups[b]), a, b));
            let (_, a, b) = costs.min_by(|x, y| x.0.total_cmp(&y.0)).unwrap();
            let merged = groups.remove(b);
            groups[a].extend(merged);
            groups[a].sort_unstable();
        }
        groups
    }

    fn tree(points: &[Point], linkage: Linkage) -> Dendrogram {
        let distances = Matrix::from_fn(
            points.len(),
            |a, b| apart(points[a], points[b]) as f32,
            &CancelToken::default(),
        );
        Dendrogram::new(distances.unwrap(), linkage, &CancelToken::default()).unwrap()
    }

    proptest! {
        #![proptest_config(property_tests(48))]

        #[test]
        fn agrees_with_the_definitions(
            points in prop::collection::vec((0.0..1000.0, 0.0..1000.0), 0..40),
            clusters in 1..9usize,
        ) {
            for linkage in [Linkage::Ward, Linkage::Complete] {
                prop_assert_eq!(tree(&points, linkage).cut_into(clusters), plain_clusters(&points, linkage, clusters));
            }
        }
    }

    #[test]
    fn wards_heights_add_up_to_the_squares_about_the_centres() {
        let tree = tree(&[(0.0, 0.0), (2.0, 0.0), (10.0, 0.0)], Linkage::Ward);
        assert_eq!(
            [1, 2, 3, 9].map(|clusters| tree.squares_within(clusters).round()),
            [56.0, 2.0, 0.0, 0.0]
        );
    }

    #[test]
    fn a_cut_includes_its_value_and_keeps_twins_together() {
        let tree = tree(&[(0.0, 0.0), (5.0, 0.0), (0.0, 0.0), (50.0, 0.0)], Linkage::Complete);
        assert_eq!(tree.cut_at(5.0), [vec![0, 1, 2], vec![3]]);
        assert_eq!(tree.cut_into(4), [vec![0, 2], vec![1], vec![3]]);
    }
}
