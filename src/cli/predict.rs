//! The commands about destinations: `predict` and `evaluate`.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::args::{Evaluate, Predict};
use super::commands::{Runnable, no_effect, save};
use super::{warn, worded};
use crate::core::{
    COMPLETIONS, CancelToken, Curves, Data, Estimate, Evaluation, Input, Options, Output,
    PredictedRegions, Predictions, Predictor, Result, Tabular, Task, TrainedModel, TripErrors,
    UncertaintyScores, percent_of,
};

impl Runnable for Predict {
    const NAME: &str = "predict";

    fn task(&self) -> Task {
        Task::Predict(self.predictor)
    }

    fn run(&self, data: &Data) -> Result<Value> {
        let unfinished = self.unfinished().map(|trips| data.unfinished(trips)).transpose()?;
        [data].into_iter().chain(&unfinished).try_for_each(|data| self.check_outputs(data))?;
        advise(data, &[self.predictor], data.trips().len());
        let model = data.train(self.predictor)?;
        self.save_model.iter().try_for_each(|path| model.save(path))?;
        self.ask(&model, unfinished.as_ref())
    }

    fn run_without_inputs(&self, options: &Options, token: &CancelToken) -> Option<Result<Value>> {
        self.model.as_ref().map(|path| self.run_saved(path, options, token))
    }
}

impl Predict {
    fn unfinished(&self) -> Option<Input> {
        self.trips.clone().map(|path| Input::Paths(vec![path]))
    }

    fn check_outputs(&self, data: &Data) -> Result<()> {
        self.save_model.iter().try_for_each(|path| TrainedModel::check_name(path))?;
        data.check_outputs(&[
            (&self.out, Predictions::FORMATS),
            (&self.areas, PredictedRegions::FORMATS),
            (&self.save_model, Output::ANY),
        ])
    }

    /// With the model at `path`, in place of training data.
    fn run_saved(&self, path: &Path, options: &Options, token: &CancelToken) -> Result<Value> {
        let model = token.timed("model", || TrainedModel::load(path))?;
        let unfinished = self.unfinished().map(|trips| model.unfinished(trips, options, token));
        let unfinished = unfinished.transpose()?;
        unfinished.iter().try_for_each(|trips| self.check_outputs(&model.guarded(trips)))?;
        model.warning().into_iter().for_each(warn);
        let why = "the model is already trained, and unfinished trips are not cut or selected";
        model.without_effect(options).for_each(|name| no_effect(name, why));
        self.ask(&model, unfinished.as_ref())
    }

    fn ask(&self, model: &TrainedModel, unfinished: Option<&Data>) -> Result<Value> {
        let mut fields =
            json!({ "predictor": model.predictor(), "trained_on": model.trained_on() });
        let Some(unfinished) = unfinished else { return Ok(fields) };
        unfinished.warnings().iter().map(worded).for_each(warn);
        let found = model.predict(unfinished)?;
        let regions = self.areas.as_ref().map(|_| model.regions(unfinished)).transpose()?;
        save(&found, &self.out)?;
        regions.iter().try_for_each(|regions| save(regions, &self.areas))?;
        let guesses = || found.guesses.iter();
        fields["predicted"] = guesses().len().into();
        fields["unfamiliar"] = guesses().filter(|said| said.is_unfamiliar).count().into();
        if model.predictor().needs_dpts() {
            fields["fell_back_to_bdp"] =
                guesses().filter(|said| said.guess.fell_back).count().into();
        }
        Ok(fields)
    }
}

impl Runnable for Evaluate {
    const NAME: &str = "evaluate";

    fn task(&self) -> Task {
        Task::Evaluate(self.scored.clone().unwrap_or(Predictor::ALL.into()))
    }

    fn run(&self, data: &Data) -> Result<Value> {
        data.check_outputs(&[
            (&self.errors, TripErrors::FORMATS),
            (&self.out, Evaluation::FORMATS),
        ])?;
        let predictors = self.scored.as_deref().unwrap_or(&Predictor::ALL);
        advise(data, predictors, data.analysis().fold(0)?.training.len());
        let evaluation = data.evaluate(predictors)?;
        save(&evaluation.trip_errors(), &self.errors)?;
        save(&evaluation, &self.out)?;
        let of_predictor = |curves: &Curves| {
            let mut fields = summary(curves);
            let along = |estimates: &[Estimate]| {
                estimates.iter().map(|estimate| estimate.value).collect::<Value>()
            };
            let band = |estimates: &[Estimate]| estimates.iter().map(interval).collect::<Value>();
            fields["error_m"] = along(&curves.error_m);
            fields["error_band_m"] = band(&curves.error_m);
            fields["accuracy"] = curves.accuracy.as_deref().map(along).into();
            fields["accuracy_band"] = curves.accuracy.as_deref().map(band).into();
            fields["circles_held"] = json!(curves.held);
            let own = evaluation.uncertainty.filter(|_| curves.predictor == Predictor::Neighbours);
            own.inspect(|scores| add_uncertainty(&mut fields, scores));
            (curves.predictor.name().to_owned(), fields)
        };
        Ok(json!({
            "split": evaluation.split.to_string(),
            "trips": evaluation.trips.len(),
            "completion": (0..COMPLETIONS).map(percent_of).collect::<Value>(),
            "predictors": evaluation.curves.iter().map(of_predictor).collect::<Map<_, _>>(),
        }))
    }
}

fn add_uncertainty(fields: &mut Value, scores: &UncertaintyScores) {
    fields["moments_judged"] = scores.moments.into();
    fields["regions_held"] = json!(scores.held);
    fields["regions_area_m2"] = json!(scores.area_m2);
    fields["circles_area_m2"] = json!(scores.circle_area_m2);
    for (number, name) in ["destination_at_1", "destination_at_3"].into_iter().enumerate() {
        fields[name] = scores.right[number].into();
        fields[format!("{name}_claimed")] = scores.claimed[number].into();
    }
    fields["arrival_error_s"] = scores.arrival_error_s.into();
    fields["arrival_held"] = scores.arrival_held.into();
    fields["unfamiliar"] = scores.unfamiliar.into();
}

pub(super) fn advise(data: &Data, predictors: &[Predictor], trips: usize) {
    data.analysis().advice(predictors, trips).iter().map(worded).for_each(warn);
}

fn interval(estimate: &Estimate) -> Value {
    json!([estimate.low, estimate.high])
}

pub(super) fn summary(curves: &Curves) -> Value {
    json!({
        "mean_error_m": curves.mean_error_m.value,
        "mean_error_interval_m": interval(&curves.mean_error_m),
        "early_error_m": curves.early_error_m.value,
        "minus_bdp_m": curves.above_bdp_m.map(|difference| difference.value),
        "minus_bdp_interval_m": curves.above_bdp_m.as_ref().map(interval),
    })
}
