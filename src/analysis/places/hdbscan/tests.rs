//! HDBSCAN beside a plain version that follows the paper's words.

use proptest::prelude::*;
use rand::{RngExt, SeedableRng};

use super::{ClusterTree, SMALLEST_M};
use crate::analysis::places::{NOISE, Subset};
use crate::cancel::CancelToken;
use crate::error::Error;
use crate::geo::{LatLon, Plane, arc_m, squared_chord_m2};

struct Plain {
    reachability_m: Vec<Vec<f64>>,
    min_cluster_size: usize,
}

impl Plain {
    fn labels(positions: &[LatLon], min_cluster_size: usize, min_pts: usize) -> Vec<u32> {
        let (count, mut labels) = (positions.len(), vec![NOISE; positions.len()]);
        if count < min_pts.max(2) {
            return labels;
        }
        let apart_m = |a: usize, b: usize| {
            arc_m(squared_chord_m2(positions[a].xyz(), positions[b].xyz()).sqrt()).max(SMALLEST_M)
        };
        let core_m = |point| {
            let mut all: Vec<_> = (0..count).map(|other| apart_m(point, other)).collect();
            all.sort_by(f64::total_cmp);
            all[min_pts - 1]
        };
        let cores_m: Vec<_> = (0..count).map(core_m).collect();
        let row =
            |a: usize| (0..count).map(|b| apart_m(a, b).max(cores_m[a]).max(cores_m[b])).collect();
        let plain = Self { reachability_m: (0..count).map(row).collect(), min_cluster_size };
        let (_, mut clusters) = plain.best((0..count).collect(), None);
        clusters.sort_by_key(|cluster| cluster.iter().copied().min());
        for (label, cluster) in (0..).zip(clusters) {
            cluster.into_iter().for_each(|point| labels[point] = label);
        }
        labels
    }

    /// The least radius that connects the `points`, and the parts into which they fall under it.
    fn split(&self, points: &[usize]) -> (f64, Vec<Vec<usize>>) {
        // Prim's order, each with the edge that reached it. A part is finished before the next begins.
        let mut left: Vec<_> = points[1..].iter().map(|&point| (f64::INFINITY, point)).collect();
        let mut order = vec![(0.0, points[0])];
        while !left.is_empty() {
            let row = &self.reachability_m[order[order.len() - 1].1];
            left.iter_mut().for_each(|(edge_m, point)| *edge_m = edge_m.min(row[*point]));
            let next = (0..left.len()).min_by(|&a, &b| left[a].0.total_cmp(&left[b].0)).unwrap();
            order.push(left.swap_remove(next));
        }
        let radius_m = order.iter().map(|step| step.0).fold(0.0, f64::max);
        let parts = order.chunk_by(|_, next| next.0 < radius_m);
        (radius_m, parts.map(|part| part.iter().map(|step| step.1).collect()).collect())
    }

    /// The most stable clusters within one that was born at some radius, or within the root.
    fn best(&self, cluster: Vec<usize>, born_m: Option<f64>) -> (f64, Vec<Vec<usize>>) {
        let (mut left, mut stability) = (cluster.clone(), 0.0);
        let children = loop {
            let (radius_m, mut parts) = self.split(&left);
            parts.retain(|part| part.len() >= self.min_cluster_size);
            let staying = if parts.len() == 1 { parts[0].len() } else { 0 };
            let life = 1.0 / radius_m - born_m.map_or(0.0, f64::recip);
            stability += (left.len() - staying) as f64 * life;
            if parts.len() != 1 {
                break parts.into_iter().map(move |part| self.best(part, Some(radius_m)));
            }
            left = parts.remove(0);
        };
        let (stabilities, below): (Vec<f64>, Vec<_>) = children.unzip();
        match stabilities.iter().sum() {
            sum if born_m.is_none() || sum > stability => (sum, below.concat()),
            _ => (stability, vec![cluster]),
        }
    }
}

fn labels(positions: &[LatLon], min_cluster_size: usize, min_pts: usize) -> Vec<u32> {
    let token = CancelToken::default();
    let tree = ClusterTree::new(Subset::all(positions), min_pts, &token).unwrap();
    tree.labels(min_cluster_size, &token).unwrap()
}

/// Blobs of several widths at three sites, with some positions repeated up to `most_copies` times.
fn blobs(spots: usize, most_copies: usize, seed: u64) -> Vec<LatLon> {
    let mut random = rand_pcg::Pcg64Mcg::seed_from_u64(seed);
    let planes = [(65.0, 180.0), (90.0, 0.0), (-33.0, 18.0)]
        .map(|(lat, lon)| Plane::at(LatLon::new(lat, lon)));
    let spot = |_| {
        let (blob, is_repeated) = (random.random_range(0..9), random.random_bool(0.05));
        let (middle_m, width_m) = ((blob / 3) as f64 * 60.0, [25.0, 6.0, 70.0, 0.02][blob % 4]);
        let metres =
            [middle_m, 0.0].map(|middle_m| middle_m + random.random_range(-width_m..width_m));
        let copies = if is_repeated { random.random_range(1..=most_copies) } else { 1 };
        vec![planes[blob % 3].unproject(metres); copies]
    };
    (0..spots).flat_map(spot).collect()
}

proptest! {
    #![proptest_config(crate::property_tests(120))]

    #[test]
    fn agrees_with_the_plain_version(
        spots in 0..200usize,
        most_copies in 1..40usize,
        min_cluster_size in 2..20usize,
        min_pts in 1..45usize,
        seed: u64,
    ) {
        let positions = blobs(spots, most_copies, seed);
        let wanted = Plain::labels(&positions, min_cluster_size, min_pts);
        prop_assert_eq!(labels(&positions, min_cluster_size, min_pts), wanted);
    }
}

#[test]
fn agrees_with_the_plain_version_across_many_tasks_on_any_number_of_threads() {
    let positions = blobs(1500, 8, 3);
    for (min_cluster_size, min_pts) in [(12, 5), (40, 100)] {
        let wanted = Plain::labels(&positions, min_cluster_size, min_pts);
        assert!(wanted.contains(&3));
        for threads in [1, 5] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            assert_eq!(pool.install(|| labels(&positions, min_cluster_size, min_pts)), wanted);
        }
    }
}

#[test]
fn masses_of_equal_positions_are_clusters_also_astride_the_antimeridian() {
    let spots = [(10.0, 180.0), (10.0, -180.0), (10.001, 180.0)];
    let positions = spots.map(|(lat, lon)| LatLon::new(lat, lon)).repeat(30_000);
    assert_eq!(labels(&positions, 50, 20), [0, 0, 1].repeat(30_000));
}

#[test]
fn a_cancelled_job_gives_no_tree() {
    let token = CancelToken::default();
    token.cancel();
    let tree = ClusterTree::new(Subset::all(&blobs(100, 1, 0)), 5, &token);
    assert_eq!(tree.err(), Some(Error::Cancelled));
}
