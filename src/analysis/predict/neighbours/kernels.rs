//! A density that is a sum of round bumps, each of a width of its own.

use std::f32::consts::{PI, TAU};

use rstar::RTree;

use crate::analysis::lanes::{LANES, total};

/// A bump of width b falls with the distance r as (1 + r²/b²)⁻³. That needs no exponential, and its
/// long tail leaves some chance to the ground between the bumps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kernel {
    pub centre: [f32; 2],
    pub width: f32,
    pub weight: f32,
}

/// In blocks of east, north, 1/b² and the height at the centre.
pub(super) struct Kernels(Vec<[[f32; LANES]; 4]>);

impl Kernels {
    pub fn new(kernels: &[Kernel]) -> Self {
        let block = |some: &[Kernel]| {
            let mut block = [[0.0; LANES]; 4];
            for (lane, &Kernel { centre: [east, north], width, weight }) in some.iter().enumerate()
            {
                let narrowness = width.powi(-2);
                let values = [east, north, narrowness, weight * narrowness * 2.0 / PI];
                block.iter_mut().zip(values).for_each(|(column, value)| column[lane] = value);
            }
            block
        };
        Self(kernels.chunks(LANES).map(block).collect())
    }

    /// Each of the `points` is as wide as its distance to the `nth` nearest other, or `least`.
    pub fn by_spacing(points: Vec<[f32; 2]>, nth: usize, least: f32) -> Self {
        let (weight, tree) = (1.0 / points.len() as f32, RTree::bulk_load(points));
        let kernel = |&centre: &[f32; 2]| {
            let nearest = tree.nearest_neighbor_iter_with_distance_2(centre).take(nth + 1);
            let width = nearest.last().map_or(least, |(_, square)| square.sqrt().max(least));
            Kernel { centre, width, weight }
        };
        Self::new(&tree.iter().map(kernel).collect::<Vec<_>>())
    }

    /// Never quite 0, so that it has a logarithm.
    pub fn at(&self, point: [f32; 2]) -> f32 {
        sum(&self.0, point).max(1e-20)
    }
}

#[multiversion::multiversion(targets(
    "x86_64+avx512f+avx512vl+avx512dq+avx512bw",
    "x86_64+avx2+fma"
))]
fn sum(blocks: &[[[f32; LANES]; 4]], [x, y]: [f32; 2]) -> f32 {
    let mut sums = [0.0; LANES];
    for [east, north, narrowness, height] in blocks {
        for lane in 0..LANES {
            let (across, up) = (east[lane] - x, north[lane] - y);
            // Without the limit, the cube of a far bump would be subnormal, which is slow.
            let fall = 1.0 / (1.0 + (across * across + up * up) * narrowness[lane]).min(1e8);
            sums[lane] += height[lane] * fall * fall * fall;
        }
    }
    total(sums)
}

/// `count` points that are spread as the `kernels` are, more evenly than by chance. The weights sum to 1.
pub(super) fn even_sample(kernels: &[Kernel], count: usize) -> impl Iterator<Item = [f32; 2]> {
    // Multiples of these two fill the unit square evenly (Roberts's R2 sequence).
    const STRIDES: [f64; 2] = [0.754_877_666_2, 0.569_840_291];
    let (mut own, mut passed) = (0, kernels[0].weight);
    (0..count).map(move |number| {
        while passed < (number as f32 + 0.5) / count as f32 && own + 1 < kernels.len() {
            own += 1;
            passed += kernels[own].weight;
        }
        let [outside, turn] = STRIDES.map(|stride| (0.5 + number as f64 * stride).fract() as f32);
        let Kernel { centre: [east, north], width, .. } = kernels[own];
        let radius = width * (outside.max(1e-4).sqrt().recip() - 1.0).sqrt();
        let (sin, cos) = (turn * TAU).sin_cos();
        [east + radius * cos, north + radius * sin]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const TWO: [Kernel; 2] = [
        Kernel { centre: [0.0, 0.0], width: 1.0, weight: 0.75 },
        Kernel { centre: [30.0, 0.0], width: 2.0, weight: 0.25 },
    ];

    #[test]
    fn the_sample_measures_areas_under_the_density() {
        let density = Kernels::new(&TWO);
        let in_a_disc = even_sample(&TWO, 2000).filter(|[x, y]| (x - 30.0).hypot(*y) < 3.0);
        let area: f32 = in_a_disc.map(|point| 1.0 / (2000.0 * density.at(point))).sum();
        assert!((area / (9.0 * PI) - 1.0).abs() < 0.05, "{area}");
    }
}
