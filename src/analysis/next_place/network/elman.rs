//! The recurrence h = tanh(input + Wh·h′), its answer, and back-propagation through time.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, Zip, s};
use rand_pcg::Pcg64Mcg;

use super::encoder::Encoder;
use super::inputs::Batch;
use super::weights::{Layout, Matrix};
use crate::analysis::lanes;
use crate::analysis::next_place::Design;

/// The size of Al-Molegi et al.
const STF_HIDDEN: usize = 20;
/// Rounds the tip of the distance, in usual steps, so that it has a slope everywhere.
const ROUNDING: f32 = 0.05;

pub(super) struct Network {
    pub encoder: Encoder,
    recurrent: Matrix,
    bias: Matrix,
    output: Matrix,
    output_bias: Matrix,
    /// It answers with a score for each place, not with an offset from the current one.
    pub classifies: bool,
}

pub(super) struct Pass {
    kept: Vec<Array2<f32>>,
    states: Array2<f32>,
    /// A row for each window.
    pub answers: Array2<f32>,
}

impl Network {
    /// With its first weights.
    pub fn new(
        design: Design,
        places: usize,
        hidden: usize,
        random: &mut Pcg64Mcg,
    ) -> (Self, Vec<f32>) {
        let (classifies, mut layout) =
            (design == Design::Stf, Layout { weights: Vec::new(), random });
        let (hidden, answers) = if classifies { (STF_HIDDEN, places) } else { (hidden, 2) };
        let network = Self {
            encoder: Encoder::new(design, places, hidden, &mut layout),
            recurrent: layout.add((hidden, hidden), 0.3 / (hidden as f32).sqrt()),
            bias: layout.add((1, hidden), 0.1),
            output: layout.add((hidden, answers), 0.1 / (hidden as f32).sqrt()),
            output_bias: layout.add((1, answers), 0.0),
            classifies,
        };
        (network, layout.weights)
    }

    pub fn forward(&self, weights: &[f32], batch: &Batch) -> Pass {
        let (mut states, kept) = self.encoder.forward(weights, batch);
        states += &self.bias.of(weights);
        let windows = batch.answers.len();
        for start in (0..states.nrows()).step_by(windows) {
            let (before, mut rest) = states.view_mut().split_at(Axis(0), start);
            let mut now = rest.slice_mut(s![..windows, ..]);
            if start > 0 {
                let previous = before.slice(s![start - windows.., ..]);
                general_mat_mul(1.0, &previous, &self.recurrent.of(weights), 1.0, &mut now);
            }
            squash(now.into_slice().expect("whole rows lie side by side"));
        }
        let answers =
            last(&states, windows).dot(&self.output.of(weights)) + self.output_bias.of(weights);
        Pass { kept, states, answers }
    }

    /// The mean distance or cross-entropy, and its slope at each answer.
    pub fn loss(&self, batch: &Batch, pass: &Pass) -> (f32, Array2<f32>) {
        let (mut slopes, mut loss) = (pass.answers.clone(), 0.0);
        for (mut row, truth) in slopes.rows_mut().into_iter().zip(&batch.answers) {
            if self.classifies {
                softmax(row.view()).assign_to(&mut row);
                loss -= row[truth.place].ln();
                row[truth.place] -= 1.0;
            } else {
                row -= &ndarray::aview1(&truth.offset);
                let distance = (row.dot(&row) + ROUNDING * ROUNDING).sqrt();
                loss += distance;
                row /= distance;
            }
        }
        let windows = batch.answers.len() as f32;
        (loss / windows, slopes / windows)
    }

    pub fn gradient(&self, weights: &[f32], batch: &Batch, pass: &Pass) -> Vec<f32> {
        let (mut gradient, at_answers) = (vec![0.0; weights.len()], self.loss(batch, pass).1);
        let (states, windows) = (&pass.states, batch.answers.len());
        self.output.learn(&mut gradient, last(states, windows), at_answers.view());
        self.output_bias.of_mut(&mut gradient).assign(&at_answers.sum_axis(Axis(0)));

        let (mut slopes, mut at_state) =
            (Array2::zeros(states.dim()), at_answers.dot(&self.output.of(weights).t()));
        for start in (0..states.nrows()).step_by(windows).rev() {
            let rows = s![start..start + windows, ..];
            // What has faded to nothing would go on as slow subnormal numbers.
            Zip::from(slopes.slice_mut(rows)).and(&at_state).and(states.slice(rows)).for_each(
                |slope, &outer, &h| {
                    *slope = if outer.abs() < 1e-20 { 0.0 } else { outer * (1.0 - h * h) };
                },
            );
            if start > 0 {
                at_state = slopes.slice(rows).dot(&self.recurrent.of(weights).t());
            }
        }
        let previous = states.slice(s![..states.nrows() - windows, ..]);
        self.recurrent.learn(&mut gradient, previous, slopes.slice(s![windows.., ..]));
        self.bias.of_mut(&mut gradient).assign(&slopes.sum_axis(Axis(0)));
        self.encoder.backward(weights, batch, &pass.kept, slopes.view(), &mut gradient);
        gradient
    }
}

pub(super) fn softmax(scores: ArrayView1<f32>) -> Array1<f32> {
    lanes::softmax(scores.iter().copied()).into()
}

fn last(states: &Array2<f32>, windows: usize) -> ArrayView2<'_, f32> {
    states.slice(s![states.nrows() - windows.., ..])
}

#[multiversion::multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn squash(states: &mut [f32]) {
    for state in states {
        *state = tanh(*state);
    }
}

/// Lambert's continued fraction: within 0.0001, and several times faster than the library's.
#[inline(always)]
fn tanh(x: f32) -> f32 {
    let x = x.clamp(-4.97, 4.97);
    let x2 = x * x;
    x * (135_135.0 + x2 * (17_325.0 + x2 * (378.0 + x2)))
        / (135_135.0 + x2 * (62_370.0 + x2 * (3150.0 + x2 * 28.0)))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::super::inputs::Inputs;
    use super::*;
    use crate::analysis::next_place::adam::tests::assert_gradient;
    use crate::analysis::next_place::tests::wanderer;

    /// With weights large enough for every path through it to matter.
    fn stirred(design: Design, places: usize) -> (Network, Vec<f32>) {
        let random = &mut Pcg64Mcg::seed_from_u64(1);
        let (network, weights) = Network::new(design, places, 5, random);
        (
            network,
            weights.into_iter().map(|weight| weight + random.random_range(-0.2..0.2)).collect(),
        )
    }

    #[test]
    fn every_gradient_matches_numerical_differences() {
        let history = wanderer();
        let batch = Inputs::new(&history).batch(&[2, 9, 23, 31, 47], 4);
        let elman = [[false, false], [true, false], [true, true]]
            .map(|[semantic, attention]| Design::Elman { semantic, attention });
        for design in elman.into_iter().chain([Design::Stf, Design::St]) {
            let (network, weights) = stirred(design, history.places.len());
            let gradient = network.gradient(&weights, &batch, &network.forward(&weights, &batch));
            let loss = |weights: &[f32]| network.loss(&batch, &network.forward(weights, &batch)).0;
            let all = (0..weights.len()).step_by(if weights.len() > 1000 { 7 } else { 1 });
            assert_gradient(&weights, &gradient, all, loss);
            network.encoder.attention().inspect(|attention| {
                assert_gradient(&weights, &gradient, attention.delta.range(), loss)
            });
        }
    }

    #[test]
    fn turn_coefficients_change_the_answer_only_under_attention() {
        let history = wanderer();
        for attention in [false, true] {
            let (network, weights) =
                stirred(Design::Elman { semantic: true, attention }, history.places.len());
            let mut batch = Inputs::new(&history).batch(&[20, 30], 10);
            let before = network.forward(&weights, &batch).answers;
            batch.steps.iter_mut().for_each(|step| step.turn = 1.0 - step.turn);
            assert_eq!(network.forward(&weights, &batch).answers != before, attention);
        }
    }

    #[test]
    fn tanh_is_close() {
        (-800..800)
            .map(|x| x as f32 / 100.0)
            .for_each(|x| assert!((tanh(x) - x.tanh()).abs() < 1e-4));
    }
}
