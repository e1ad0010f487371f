//! Learning how much each feature of a candidate counts, from choices among candidates (a conditional logit).

use rayon::prelude::*;

use super::lanes::softmax;
use crate::cancel::CancelToken;
use crate::error::Result;

const ROUNDS: usize = 12;
/// How strongly the weights are drawn to where they start, in choices.
const PULL: f64 = 10.0;

/// The features of some candidates, of which the first was chosen.
pub(super) type Choice<const N: usize> = Vec<[f32; N]>;

pub(super) fn dot<const N: usize>(weights: &[f32; N], features: &[f32; N]) -> f32 {
    weights.iter().zip(features).map(|(weight, feature)| weight * feature).sum()
}

/// Minus the log-likelihood, with its first and second derivatives.
struct Loss<const N: usize> {
    value: f64,
    slope: [f64; N],
    curvature: [[f64; N]; N],
}

impl<const N: usize> Loss<N> {
    fn of(choice: &Choice<N>, weights: &[f32; N]) -> Self {
        let shares = softmax(choice.iter().map(|features| dot(weights, features)));
        let (mut mean, mut squares) = ([0.0f32; N], [[0.0f32; N]; N]);
        for (features, share) in choice.iter().zip(&shares) {
            let apart: [f32; N] = std::array::from_fn(|k| features[k] - choice[0][k]);
            for row in 0..N {
                mean[row] += share * apart[row];
                (0..N).for_each(|k| squares[row][k] += share * apart[row] * apart[k]);
            }
        }
        let covariance =
            |row: usize| std::array::from_fn(|k| f64::from(squares[row][k] - mean[row] * mean[k]));
        let value = -f64::from(shares[0].ln());
        Self { value, slope: mean.map(f64::from), curvature: std::array::from_fn(covariance) }
    }

    fn plus(mut self, other: Self) -> Self {
        self.value += other.value;
        for row in 0..N {
            self.slope[row] += other.slope[row];
            (0..N).for_each(|k| self.curvature[row][k] += other.curvature[row][k]);
        }
        self
    }

    /// Newton's step, by Gauss and Jordan. The pull keeps every pivot positive.
    fn step(&self) -> [f32; N] {
        let (mut rows, mut step) = (self.curvature, self.slope);
        for pivot in 0..N {
            let own = rows[pivot];
            for row in (0..N).filter(|&row| row != pivot) {
                let times = rows[row][pivot] / own[pivot];
                (0..N).for_each(|k| rows[row][k] -= times * own[k]);
                step[row] -= times * step[pivot];
            }
        }
        std::array::from_fn(|k| (step[k] / rows[k][k]) as f32)
    }
}

/// The weights under which the `choices` are likeliest. With few of them, they stay near `start`.
pub(super) fn fit<const N: usize>(
    choices: &[Choice<N>],
    start: [f32; N],
    token: &CancelToken,
) -> Result<[f32; N]> {
    let loss = |weights: &[f32; N]| {
        let off: [f64; N] = std::array::from_fn(|k| f64::from(weights[k] - start[k]));
        let pull = Loss {
            value: off.iter().map(|off| PULL * off * off / 2.0).sum(),
            slope: off.map(|off| PULL * off),
            curvature: std::array::from_fn(|row| {
                std::array::from_fn(|k| if row == k { PULL } else { 0.0 })
            }),
        };
        // Summed in order, so that the threads do not change the result.
        let each: Vec<_> = choices.par_iter().map(|choice| Loss::of(choice, weights)).collect();
        each.into_iter().fold(pull, Loss::plus)
    };
    let (mut weights, mut best, mut length) = (start, loss(&start), 1.0);
    for _ in 0..ROUNDS {
        token.check()?;
        let step = best.step();
        let tried = std::array::from_fn(|k| weights[k] - length * step[k]);
        let there = loss(&tried);
        if (best.value - there.value).abs() < 0.05 {
            break;
        } else if there.value < best.value {
            (weights, best, length) = (tried, there, 1.0);
        } else {
            length /= 3.0;
        }
    }
    Ok(weights)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_give_the_shares_that_were_chosen() {
        let candidates = [[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]];
        let choice = |chosen: usize| (0..3).map(|k| candidates[(chosen + k) % 3]).collect();
        let choices: Vec<_> =
            [0, 0, 0, 0, 0, 0, 1, 1, 1, 2].repeat(1000).into_iter().map(choice).collect();
        let weights = fit(&choices, [0.0; 2], &CancelToken::default()).unwrap();
        let shares = softmax(candidates.iter().map(|features| dot(&weights, features)));
        assert_eq!(
            Vec::from_iter(shares.iter().map(|share| (100.0 * share).round())),
            [60.0, 30.0, 10.0]
        );
    }
}
