//! Training a recurrent network on one history.

mod elman;
mod encoder;
mod inputs;
mod weights;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use super::adam::Adam;
use super::{Design, Epoch, Forecaster, ModelInput, Ranking, Training, VisitForecast};
use crate::analysis::seeded_sample;
use crate::error::Result;
use crate::geo::LatLon;
use elman::{Network, Pass, softmax};
use inputs::Inputs;

const BATCH: usize = 32;
const RATE: f32 = 0.005;
/// An epoch has this many windows: a short history is gone through again, and a long one sampled.
const EPOCH_WINDOWS: std::ops::RangeInclusive<usize> = 256..=4096;
const MOST_VALIDATED: usize = 2048;
/// After this many epochs without a gain the rate is halved, and after three times as many, training stops.
const PATIENCE: usize = 5;

impl Forecaster for Design {
    fn name(&self) -> &'static str {
        match self {
            Self::Elman { semantic: false, attention: false } => "rnn",
            Self::Elman { semantic: false, attention: true } => "rnn + attention",
            Self::Elman { semantic: true, attention: false } => "rnn-si",
            Self::Elman { semantic: true, attention: true } => "attention-rnn",
            Self::Stf => "stf-rnn",
            Self::St => "st-rnn",
        }
    }

    fn trains_networks(&self) -> bool {
        true
    }

    fn forecast(&self, input: &ModelInput) -> Result<VisitForecast> {
        train(*self, input)
    }
}

/// Fits the windows before the validation part, and keeps the weights that do best on that part.
fn train(design: Design, input: &ModelInput) -> Result<VisitForecast> {
    let &ModelInput { history, training, seed, so_far, token, .. } = input;
    let (Training { window, hidden, epochs: most_epochs }, inputs) =
        (training, Inputs::new(history));
    let random = &mut Pcg64Mcg::seed_from_u64(seed);
    let (network, mut weights) = Network::new(design, history.places.len(), hidden, random);
    let read = |pass: &Pass, targets: &[usize]| -> Vec<LatLon> {
        let guess = |(answer, &target): (ndarray::ArrayView1<f32>, _)| match network.classifies {
            true => inputs.median(softmax(answer).to_vec()),
            false => inputs.reached(target, [answer[0], answer[1]]),
        };
        pass.answers.rows().into_iter().zip(targets).map(guess).collect()
    };
    let guesses = |weights: &[f32], targets: &[usize]| {
        let batches = targets.chunks(2 * BATCH).map(|targets| {
            token
                .check()
                .map(|()| read(&network.forward(weights, &inputs.batch(targets, window)), targets))
        });
        batches.collect::<Result<Vec<_>>>().map(|batches| batches.concat())
    };
    let total_m = |guesses: Vec<LatLon>, targets: &[usize]| {
        guesses
            .iter()
            .zip(targets)
            .map(|(guess, &target)| guess.distance_m(history.position(target)))
            .sum::<f64>()
    };

    let validation = history.validation();
    let validated: Vec<_> = seeded_sample(validation.len(), MOST_VALIDATED, 0)
        .iter()
        .map(|i| validation.start + i)
        .collect();
    let mut order: Vec<_> = (1..validation.start)
        .cycle()
        .take((validation.start - 1).max(*EPOCH_WINDOWS.start()))
        .collect();
    let (mut adam, mut rate) = (Adam::new(weights.len()), RATE);
    let (mut epochs, mut best_epoch, mut best) = (Vec::<Epoch>::new(), 0, weights.clone());
    for epoch in 0..most_epochs {
        order.shuffle(random);
        let (windows, mut training_m) = (&order[..order.len().min(*EPOCH_WINDOWS.end())], 0.0);
        for targets in windows.chunks(BATCH) {
            token.check()?;
            let batch = inputs.batch(targets, window);
            let pass = network.forward(&weights, &batch);
            training_m += total_m(read(&pass, targets), targets) / windows.len() as f64;
            let gradient = network.gradient(&weights, &batch, &pass);
            adam.step(&mut weights, &gradient, rate);
        }
        let validation_m =
            total_m(guesses(&weights, &validated)?, &validated) / validated.len() as f64;
        epochs.push(Epoch { training_m, validation_m });
        so_far(&epochs);
        if epoch == 0 || validation_m < epochs[best_epoch].validation_m {
            (best_epoch, best) = (epoch, weights.clone());
        } else if epoch - best_epoch == 3 * PATIENCE {
            break;
        } else if (epoch - best_epoch).is_multiple_of(PATIENCE) {
            rate /= 2.0;
        }
    }
    let mut rankings = Vec::new();
    for targets in Vec::from_iter(history.scored()).chunks(2 * BATCH).filter(|_| network.classifies)
    {
        token.check()?;
        let pass = network.forward(&best, &inputs.batch(targets, window));
        let ranking = |answer| Ranking::of(softmax(answer).iter().copied().enumerate());
        rankings.extend(pass.answers.rows().into_iter().map(ranking));
    }
    Ok(VisitForecast {
        rankings,
        validation: guesses(&best, &validation.collect::<Vec<_>>())?,
        scored: guesses(&best, &history.scored().collect::<Vec<_>>())?,
        epochs,
        best_epoch,
        delta: network.encoder.attention().map(|attention| attention.delta.of(&best)[(0, 0)]),
        chosen: None,
    })
}
