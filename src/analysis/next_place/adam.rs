//! Adam (Kingma and Ba 2015), with the gradient clipped by its norm.

const LONGEST_GRADIENT: f32 = 1.0;

pub(super) struct Adam {
    means: Vec<f32>,
    squares: Vec<f32>,
    steps: i32,
}

impl Adam {
    pub fn new(weights: usize) -> Self {
        Self { means: vec![0.0; weights], squares: vec![0.0; weights], steps: 0 }
    }

    pub fn step(&mut self, weights: &mut [f32], gradient: &[f32], rate: f32) {
        self.steps += 1;
        let clip = (LONGEST_GRADIENT / length(gradient)).min(1.0);
        let rate =
            rate * (1.0 - 0.999f32.powi(self.steps)).sqrt() / (1.0 - 0.9f32.powi(self.steps));
        descend(weights, gradient, self, (clip, rate));
    }
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn descend(weights: &mut [f32], gradient: &[f32], adam: &mut Adam, (clip, rate): (f32, f32)) {
    let moments = adam.means.iter_mut().zip(&mut adam.squares);
    for ((weight, slope), (mean, square)) in weights.iter_mut().zip(gradient).zip(moments) {
        // The small term keeps an unused weight's moments out of the slow subnormal numbers.
        let slope = slope * clip + 1e-15;
        *mean += 0.1 * (slope - *mean);
        *square += 0.001 * (slope * slope - *square);
        *weight -= rate * *mean / (square.sqrt() + 1e-8);
    }
}

fn length(vector: &[f32]) -> f32 {
    let vector = ndarray::ArrayView1::from(vector);
    vector.dot(&vector).sqrt()
}

#[cfg(test)]
pub(super) mod tests {
    /// Holds `gradient` to central differences of `loss`, at the weights `among`.
    pub fn assert_gradient(
        weights: &[f32],
        gradient: &[f32],
        among: impl Iterator<Item = usize>,
        loss: impl Fn(&[f32]) -> f32,
    ) {
        const NUDGE: f32 = 4e-3;
        let mut largest: f32 = 0.0;
        for weight in among {
            let nudged = |by: f32| {
                let mut weights = weights.to_vec();
                weights[weight] += by;
                loss(&weights)
            };
            let slope = (nudged(NUDGE) - nudged(-NUDGE)) / (2.0 * NUDGE);
            assert!(
                (slope - gradient[weight]).abs() < 2e-4 + 0.01 * slope.abs(),
                "weight {weight}: {slope}, not {}",
                gradient[weight]
            );
            largest = largest.max(slope.abs());
        }
        assert!(largest > 1e-3, "these slopes are too small to tell");
    }
}
