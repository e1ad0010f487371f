//! The stages that predict an object's next place.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::{Engine, NextPlaceSettings, PlaceSettings, Settings, Staged};
use crate::analysis::next_place::{
    self, Design, Epoch, Histories, Model, Scores, Training, VisitForecast,
};
use crate::analysis::places::Per;
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::trajectory::Dataset;

/// Models to score on every history.
#[derive(Clone, Debug, PartialEq)]
pub struct Experiment {
    runs: Vec<(Model, Training)>,
    seeds: Vec<u64>,
}

impl Experiment {
    /// `models`, after the baselines.
    pub fn table(models: &[Model], settings: &Settings) -> Self {
        Self::new(models, &[settings.next_place.training.window], settings)
    }

    /// The same, with each network at each window of the paper's figure 5.
    pub fn over_windows(models: &[Model], settings: &Settings) -> Self {
        Self::new(models, &Training::SWEPT_WINDOWS, settings)
    }

    fn new(models: &[Model], windows: &[usize], settings: &Settings) -> Self {
        let NextPlaceSettings { training, seeds, .. } = settings.next_place;
        let models = Model::ALL
            .into_iter()
            .filter(|model| models.contains(model) || Model::BASELINES.contains(model));
        let runs = models.flat_map(|model| {
            windows.iter().map(move |&window| (model, Training { window, ..training }))
        });
        Self {
            runs: runs.collect(),
            seeds: (0..seeds as u64).map(|number| settings.seed.wrapping_add(number)).collect(),
        }
    }
}

fn bytes(forecast: &VisitForecast) -> usize {
    size_of_val(&forecast.scored[..]) + size_of_val(&forecast.validation[..])
}

impl Engine {
    /// Fails if no object has enough visits.
    pub fn histories(
        &self,
        data: &Staged<Dataset>,
        settings: &Settings,
        token: &CancelToken,
    ) -> Result<Staged<Histories>> {
        let NextPlaceSettings { method, sequence, visit_radius_m, .. } = settings.next_place;
        let training = self.cache.get(
            data.key("training part"),
            |part: &Dataset| 32 * part.len(),
            token,
            || Ok(next_place::training_part(data)),
        )?;
        let alone = PlaceSettings { per: Per::Object, ..settings.places };
        // A visit may pass a place at any speed, so junctions count as much as rests.
        let first = || self.first_values_of_traffic(&training, alone.rule, settings.seed, token);
        let first = (!alone.is_complete_for(method)).then(first).transpose()?;
        let method = alone.method(method, &first.unwrap_or_default());
        let found = self.places(&training, method, token)?;
        let bytes = |all: &Histories| {
            all.usable.iter().map(|history| size_of_val(&history.visits[..])).sum()
        };
        let histories = self.cache.get(
            found.key("histories").and_value((sequence, visit_radius_m)),
            bytes,
            token,
            || {
                token.begin("Finding visits", 0);
                Histories::new(
                    (data, &training),
                    (method, &found.clustering, &found.places),
                    (sequence, visit_radius_m),
                    token,
                )
            },
        )?;
        let longest = histories.left_out.iter().max_by_key(|short| short.training);
        match longest.filter(|_| histories.usable.is_empty()) {
            Some(longest) => Err(Error::unsuitable(format!(
                "No object has enough visits. The longest: {longest}. Choose values that give more places, or a wider visit radius."
            ))),
            None => Ok(histories),
        }
    }

    /// For the history of that number. `so_far` gets the epochs, unless they are already known.
    pub fn network(
        &self,
        (histories, number): (&Staged<Histories>, usize),
        (design, training, seed): (Design, Training, u64),
        so_far: &dyn Fn(&[Epoch]),
        token: &CancelToken,
    ) -> Result<Staged<VisitForecast>> {
        let key = histories.key("network").and((number, design, training, seed));
        self.cache.get(key, bytes, token, || {
            next_place::train(&histories.usable[number], design, training, seed, so_far, token)
        })
    }

    pub fn forecast(
        &self,
        whose: (&Staged<Histories>, usize),
        (model, training, seed): (Model, Training, u64),
        token: &CancelToken,
    ) -> Result<Staged<VisitForecast>> {
        if let Some(design) = model.design() {
            return self.network(whose, (design, training, seed), &|_| {}, token);
        }
        let (history, key) = (&whose.0.usable[whose.1], whose.0.key(model.name()).and(whose.1));
        match model {
            Model::Stay => self.cache.get(key, bytes, token, || Ok(next_place::stay(history))),
            Model::Markov => self.cache.get(key, bytes, token, || Ok(next_place::markov(history))),
            Model::Precedents => {
                self.cache.get(key, bytes, token, || next_place::precedents(history, token))
            }
            _ => {
                let named = |model: Model| {
                    Ok((model.name(), self.forecast(whose, (model, training, seed), token)?))
                };
                let rivals = Model::ALL.into_iter().filter(|&model| model < Model::Precedents);
                let (usual, rivals) =
                    (named(Model::Precedents)?, rivals.map(named).collect::<Result<Vec<_>>>()?);
                let rivals = rivals.iter().map(|(name, forecast)| (*name, &**forecast));
                Ok(Staged::unique(next_place::choose(history, (usual.0, &usual.1), rivals)))
            }
        }
    }

    /// Objects and seeds train in parallel. `so_far` gets the runs that are complete.
    pub fn experiment(
        &self,
        histories: &Staged<Histories>,
        Experiment { runs, seeds }: &Experiment,
        so_far: &(dyn Fn(Vec<Scores>) + Sync),
        token: &CancelToken,
    ) -> Result<Vec<Scores>> {
        let objects = histories.usable.len();
        let each_run = seeds.len() * objects;
        let forecasts = vec![OnceLock::<Arc<VisitForecast>>::new(); runs.len() * each_run];
        let scores = vec![OnceLock::new(); runs.len()];
        let complete = || scores.iter().filter_map(|scores| scores.get().cloned()).collect();
        token.begin("Training", forecasts.len());
        let one = |task: usize| {
            let (run, seed) = (task / each_run, seeds[task % each_run / objects]);
            let (model, training) = runs[run];
            let forecast =
                self.forecast((histories, task % objects), (model, training, seed), token)?;
            forecasts[task].get_or_init(|| forecast.shared());
            let own = forecasts[run * each_run..][..each_run]
                .iter()
                .map(|forecast| forecast.get().cloned());
            if let Some(own) = own.collect::<Option<Vec<_>>>() {
                scores[run]
                    .get_or_init(|| Scores::new(model, training.window, &histories.usable, &own));
                so_far(complete());
            }
            token.advance(1)
        };
        // In order, so that the table fills from the top.
        token.timed("train", || (0..forecasts.len()).par_bridge().try_for_each(one))?;
        Ok(complete())
    }
}
