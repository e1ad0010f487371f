//! The stages that predict an object's next place.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::{Analysis, NextPlaceSettings, Settings, Staged};
use crate::analysis::next_place::{
    self, Epoch, Forecaster, Histories, Model, ModelInput, Scores, Training, VisitForecast,
};
use crate::analysis::places::{Per, PlaceSettings};
use crate::error::{Error, Message, Result};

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

impl Analysis {
    /// Fails if no object has enough visits.
    pub fn histories(&self) -> Result<Staged<Histories>> {
        let NextPlaceSettings { method, sequence, visit_radius_m, .. } = self.settings.next_place;
        let Self { data, token, .. } = self;
        let part = || Ok(next_place::training_part(data));
        let training = Self {
            data: self.stage(data.key("training part"), |_| 32 * data.len(), part)?,
            ..self.with_places(PlaceSettings { per: Per::Object, ..self.settings.places })
        };
        // A visit may pass a place at any speed, so junctions count as much as rests.
        let method = training.method_from(method, Self::first_values_of_traffic)?;
        let found = training.places(method)?;
        let bytes = |all: &Histories| {
            all.usable.iter().map(|one| size_of_val(&one.visits[..])).sum::<usize>()
                + 4 * data.len()
        };
        let key = found.key("histories").and_value((sequence, visit_radius_m));
        let histories = self.stage(key, bytes, || {
            token.begin("Finding visits", 0);
            let places = (method, &found.clustering, &found.places[..]);
            Histories::new((data, &training.data), places, (sequence, visit_radius_m), token)
        })?;
        let longest = histories.left_out.iter().max_by_key(|short| short.training);
        let Some(longest) = longest.filter(|_| histories.usable.is_empty()) else {
            return Ok(histories);
        };
        let cause = format!(
            "No object has enough visits. The longest: {longest}. Other values may give more places."
        );
        Err(Error::unsuitable(Message::new(cause).remedy(
            "Or widen the visits",
            "visit-radius",
            "",
        )))
    }

    /// For the history of that number. `so_far` gets a network's epochs, unless they are already known.
    pub fn forecast(
        &self,
        (histories, number): (&Staged<Histories>, usize),
        (model, training, seed): (&dyn Forecaster, Training, u64),
        so_far: &dyn Fn(&[Epoch]),
    ) -> Result<Staged<VisitForecast>> {
        let other = &|other: Model| {
            let run = (other.forecaster(), training, seed);
            Ok(self.forecast((histories, number), run, &|_| {})?.shared())
        };
        let (history, token) = (&histories.usable[number], &self.token);
        let bytes = |all: &VisitForecast| {
            size_of_val(&all.scored[..])
                + size_of_val(&all.validation[..])
                + 104 * all.rankings.len()
        };
        let read = model.trains_networks().then_some((training, seed));
        self.stage(histories.key(model.name()).and((number, read)), bytes, || {
            let others = &|| histories.of_others(&self.data, history, token);
            model.forecast(&ModelInput { history, others, training, seed, so_far, other, token })
        })
    }

    /// Objects and seeds train in parallel. `so_far` gets the runs that are complete.
    pub fn experiment(
        &self,
        histories: &Staged<Histories>,
        Experiment { runs, seeds }: &Experiment,
        so_far: &(dyn Fn(Vec<Scores>) + Sync),
    ) -> Result<Vec<Scores>> {
        let (objects, token) = (histories.usable.len(), &self.token);
        let each_run = seeds.len() * objects;
        let forecasts = vec![OnceLock::<Arc<VisitForecast>>::new(); runs.len() * each_run];
        let scores = vec![OnceLock::new(); runs.len()];
        let complete = || scores.iter().filter_map(|scores| scores.get().cloned()).collect();
        token.begin("Training", forecasts.len());
        let one = |task: usize| {
            let (run, seed) = (task / each_run, seeds[task % each_run / objects]);
            let (model, training) = runs[run];
            let how = (model.forecaster(), training, seed);
            let forecast = self.forecast((histories, task % objects), how, &|_| {})?;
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
