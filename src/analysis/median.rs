//! The geometric median: the point with the least mean distance to weighted points.

use super::lanes::{LANES, total};

/// Of one or more points in metres, to about a metre.
pub(super) fn geometric_median(points: impl Iterator<Item = ([f32; 2], f32)>) -> [f32; 2] {
    let (east, north, weights) =
        points.map(|([east, north], weight)| (east, north, weight)).collect();
    let columns = [east, north, weights].map(padded);
    weiszfeld(columns.each_ref().map(Vec::as_slice), 0.1, 200)
}

pub(super) fn padded(mut column: Vec<f32>) -> Vec<f32> {
    column.resize(column.len().next_multiple_of(LANES), 0.0);
    column
}

/// Weiszfeld's iteration from the mean, until it has come to rest. The columns are padded to whole lanes.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
pub(super) fn weiszfeld(columns: [&[f32]; 3], grain_m: f32, most_rounds: usize) -> [f32; 2] {
    /// It comes to rest with steps of up to twice its own (Ostresh 1978), and sooner.
    const STRIDE: f32 = 1.4;
    let [east, north, weights] = columns.map(|column| column.as_chunks::<LANES>().0);
    // From this far away all points weigh the same, so the first round gives the mean.
    let (mut centre, mut floor, mut stride, mut mass) = ([0.0; 2], 1e18f32, 1.0, 0.0);
    for round in 0..most_rounds {
        let mut sums = [[0.0; LANES]; 3];
        for ((x, y), weights) in east.iter().zip(north).zip(weights) {
            for lane in 0..LANES {
                let (across, up) = (x[lane] - centre[0], y[lane] - centre[1]);
                let pull = weights[lane] * inverse_root(across * across + up * up + floor);
                sums[0][lane] += pull * across;
                sums[1][lane] += pull * up;
                sums[2][lane] += pull;
            }
        }
        let [x, y, pull] = sums.map(total);
        if round == 0 {
            mass = pull * floor.sqrt();
        }
        let step = [x / pull, y / pull];
        // Beside a heavy point the steps are short too, so the pull itself must have faded.
        let is_short = step[0].abs().max(step[1].abs()) < grain_m;
        if round > 0 && is_short && x.abs().max(y.abs()) < 0.003 * mass {
            return [0, 1].map(|axis| centre[axis] + step[axis]);
        }
        centre = [0, 1].map(|axis| centre[axis] + stride * step[axis]);
        (floor, stride) = (grain_m * grain_m, STRIDE);
    }
    centre
}

/// To five digits, by two of Newton's steps from a guess at the exponent. A root and a division take twice as long.
#[inline(always)]
fn inverse_root(square: f32) -> f32 {
    let better = |guess: f32| guess * (1.5 - 0.5 * square * guess * guess);
    better(better(f32::from_bits(0x5f37_5a86 - (square.to_bits() >> 1))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_a_convex_quadrangle_is_where_its_diagonals_cross() {
        let corners = [[-3000.0, 0.0], [0.0, -500.0], [1000.0, 0.0], [0.0, 7000.0]];
        for weight in [1e-3, 1.0, 1e3] {
            let shifted = corners.map(|[x, y]| ([x + 400.0, y - 900.0], weight));
            let [x, y] = geometric_median(shifted.into_iter());
            assert!((x - 400.0).hypot(y + 900.0) < 1.0, "{x}, {y}");
        }
    }
}
