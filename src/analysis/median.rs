//! The geometric median: the point with the least mean distance to weighted points.

pub(super) const LANES: usize = 8;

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

/// Weiszfeld's iteration from the mean. The columns are padded to whole lanes.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(super) fn weiszfeld(columns: [&[f32]; 3], grain_m: f32, rounds: usize) -> [f32; 2] {
    let [east, north, weights] = columns.map(|column| column.as_chunks::<LANES>().0);
    // From this far away all points weigh the same, so the first round gives the mean.
    let (mut centre, mut floor) = ([0.0; 2], 1e18);
    for _ in 0..rounds {
        let mut sums = [[0.0; LANES]; 3];
        for ((x, y), weights) in east.iter().zip(north).zip(weights) {
            for lane in 0..LANES {
                let pull = weights[lane]
                    / ((x[lane] - centre[0]).powi(2) + (y[lane] - centre[1]).powi(2) + floor)
                        .sqrt();
                sums[0][lane] += pull * x[lane];
                sums[1][lane] += pull * y[lane];
                sums[2][lane] += pull;
            }
        }
        let [x, y, pull] = sums.map(|lanes| lanes.iter().sum::<f32>());
        (centre, floor) = ([x / pull, y / pull], grain_m * grain_m);
    }
    centre
}
