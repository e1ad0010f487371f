//! Agglomerative clustering by the nearest-neighbour chain (Murtagh 1983).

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
    items: usize,
    merges: Vec<Merge>,
}

#[derive(Clone, Copy, Debug)]
struct Merge {
    members: [usize; 2],
    height: f32,
}

impl Dendrogram {
    pub fn new(mut distances: Matrix, linkage: Linkage, token: &CancelToken) -> Result<Self> {
        let items = distances.size();
        let cells = &mut distances.cells[..];
        if linkage == Linkage::Ward {
            for some in cells.chunks_mut(1 << 20) {
                token.check()?;
                some.iter_mut().for_each(|distance| *distance *= *distance);
            }
        }
        let (mut active, mut sizes): (Vec<_>, _) = ((0..items).collect(), vec![1.0f32; items]);
        let (mut chain, mut merges) = (Vec::new(), Vec::with_capacity(items));
        while active.len() > 1 {
            token.check()?;
            let (a, b, apart) = mutual_neighbours(cells, &active, &mut chain);
            // The merged cluster takes the later row, whose cells lie side by side in memory.
            let (gone, kept) = (a.min(b), a.max(b));
            active.retain(|&item| item != gone);
            for &other in active.iter().filter(|&&other| other != kept) {
                let (to_gone, to_kept) =
                    (cells[Matrix::place(gone, other)], &mut cells[Matrix::place(kept, other)]);
                *to_kept = match linkage {
                    Linkage::Complete => to_gone.max(*to_kept),
                    Linkage::Ward => {
                        let [g, k, o] = [sizes[gone], sizes[kept], sizes[other]];
                        // Rounding must not bring the merged cluster nearer than both its parts.
                        (((g + o) * to_gone + (k + o) * *to_kept - o * apart) / (g + k + o))
                            .max(to_gone.min(*to_kept))
                    }
                };
            }
            sizes[kept] += sizes[gone];
            let height = if linkage == Linkage::Ward { apart.sqrt() } else { apart };
            merges.push(Merge { members: [gone, kept], height });
        }
        merges.sort_by(|a, b| a.height.total_cmp(&b.height));
        Ok(Self { items, merges })
    }

    /// At most `clusters` groups of items. Identical items are never parted.
    pub fn cut_into(&self, clusters: usize) -> Vec<Vec<usize>> {
        self.groups(self.items.saturating_sub(clusters.max(1)).max(self.merges_up_to(0.0)))
    }

    /// The groups after every merge at or below `height`.
    pub fn cut_at(&self, height: f64) -> Vec<Vec<usize>> {
        self.groups(self.merges_up_to(height))
    }

    /// Under Ward's linkage, the sum of squares within that many clusters.
    pub fn squares_within(&self, clusters: usize) -> f64 {
        let merges = &self.merges[..self.items.saturating_sub(clusters.max(1))];
        merges.iter().map(|merge| f64::from(merge.height).powi(2) / 2.0).sum()
    }

    fn merges_up_to(&self, height: f64) -> usize {
        self.merges.partition_point(|merge| merge.height <= height as f32)
    }

    fn groups(&self, merges: usize) -> Vec<Vec<usize>> {
        let mut leader: Vec<_> = (0..self.items).collect();
        for merge in &self.merges[..merges] {
            leader[merge.members[0]] = merge.members[1];
        }
        // A leader always comes later, so from the end each is final when it is read.
        let mut groups = vec![Vec::new(); self.items];
        for item in (0..self.items).rev() {
            leader[item] = leader[leader[item]];
        }
        (0..self.items).for_each(|item| groups[leader[item]].push(item));
        groups.retain(|group| !group.is_empty());
        groups.sort_unstable_by_key(|group| group[0]);
        groups
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.merges[..])
    }
}

/// Follows nearest neighbours from the end of `chain` until two are each other's.
fn mutual_neighbours(
    cells: &[f32],
    active: &[usize],
    chain: &mut Vec<usize>,
) -> (usize, usize, f32) {
    let mut tip = chain.pop().unwrap_or(active[active.len() - 1]);
    loop {
        // On a tie the way back wins, so that the chain ends.
        let back = chain.last().copied();
        let mut nearest =
            back.map_or((f32::INFINITY, tip), |back| (cells[Matrix::place(tip, back)], back));
        let (earlier, later) = active.split_at(active.partition_point(|&item| item < tip));
        let row = &cells[Matrix::row_start(tip)..];
        let in_row = earlier.iter().map(|&item| (row[item], item));
        let in_column = later[1..].iter().map(|&item| (cells[Matrix::row_start(item) + tip], item));
        in_row.chain(in_column).for_each(|candidate| {
            if candidate.0 < nearest.0 {
                nearest = candidate;
            }
        });
        if Some(nearest.1) == back {
            chain.pop();
            return (tip, nearest.1, nearest.0);
        }
        chain.push(tip);
        tip = nearest.1;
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
