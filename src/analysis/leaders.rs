//! Clusters of a fixed radius around the densest points. Unlike DBSCAN's, they cannot chain along a street.

use std::collections::HashMap;

use rayon::prelude::*;

use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::{Xyz, squared_chord_m2};

/// In a fuller cube, an even sample of this size stands for all when densities are measured.
const MOST_COUNTED: usize = 256;

/// The densest point that is still free takes all free points within `radius_m`, until none is left.
///
/// Each cluster lists its points, with its leader first. A neighbour adds to a point's density by
/// its weight and how near it is, so that a point between two crowds does not lead both.
pub fn leaders(
    points: &[Xyz],
    weight: impl Fn(usize) -> f64 + Sync,
    radius_m: f64,
    token: &CancelToken,
) -> Result<Vec<Vec<usize>>> {
    // No receiver resolves less, and the cubes' numbers stay in range.
    let side_m = radius_m.max(0.01);
    let cube_of = |point: usize| points[point].map(|metres| (metres / side_m).floor() as i64);
    let mut cubes = HashMap::<_, Vec<usize>>::new();
    (0..points.len()).for_each(|point| cubes.entry(cube_of(point)).or_default().push(point));
    let around = |point: usize| {
        let ([x, y, z], cubes) = (cube_of(point), &cubes);
        (0..27).filter_map(move |n| cubes.get(&[x + n / 9 - 1, y + n / 3 % 3 - 1, z + n % 3 - 1]))
    };
    let apart_m2 = |a: usize, b: usize| squared_chord_m2(points[a], points[b]);

    let density = |point: usize| {
        let of_cube = |cube: &Vec<usize>| {
            let step = cube.len().div_ceil(MOST_COUNTED);
            let nearness = |&other: &usize| {
                weight(other) * (1.0 - apart_m2(point, other).sqrt() / side_m).max(0.0)
            };
            step as f64 * cube.iter().step_by(step).map(nearness).sum::<f64>()
        };
        token.check().map(|()| around(point).map(of_cube).sum())
    };
    let densities: Vec<f64> =
        (0..points.len()).into_par_iter().map(density).collect::<Result<_>>()?;
    let mut order: Vec<_> = (0..points.len()).collect();
    order.par_sort_by(|&a, &b| densities[b].total_cmp(&densities[a]));

    let (mut clusters, mut is_taken) = (Vec::new(), vec![false; points.len()]);
    for leader in order {
        token.check()?;
        let mut take = |point: usize| !std::mem::replace(&mut is_taken[point], true);
        if take(leader) {
            let is_near = |&other: &usize| apart_m2(leader, other) <= radius_m * radius_m;
            let near = around(leader).flatten().copied().filter(is_near);
            clusters.push([leader].into_iter().chain(near.filter(|&other| take(other))).collect());
        }
    }
    Ok(clusters)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_of_points_does_not_join_two_crowds() {
        let metres = [90.0, 0.0, 3.0, 6.0, 9.0, 170.0, 175.0, 180.0, 185.0, 500.0];
        let points = metres.map(|x| [x, -20.0, 6e6]);
        let mut clusters = leaders(&points, |_| 1.0, 100.0, &CancelToken::default()).unwrap();
        assert_eq!([clusters[0][0], clusters[1][0]], [3, 6]);
        clusters.iter_mut().for_each(|cluster| cluster.sort_unstable());
        assert_eq!(clusters, [vec![0, 1, 2, 3, 4], vec![5, 6, 7, 8], vec![9]]);
    }
}
