//! The commands about destinations: `predict` and `evaluate`.

use serde_json::{Map, Value, json};

use super::args::{Evaluate, Predict};
use super::commands::{Runnable, save};
use super::{warn, worded};
use crate::core::{
    COMPLETIONS, Curves, Data, Estimate, Evaluation, Input, Predictions, Predictor, Result,
    Tabular, Task, TripErrors, percent_of,
};

impl Runnable for Predict {
    const NAME: &str = "predict";

    fn task(&self) -> Task {
        Task::Predict(self.predictor)
    }

    fn run(&self, data: &Data) -> Result<Value> {
        let (&Self { predictor, .. }, trips) = (self, data.trips().len());
        let unfinished = data.unfinished(Input::Paths(vec![self.trips.clone()]))?;
        let out = [(&Some(self.out.clone()), Predictions::FORMATS)];
        [data, &unfinished].iter().try_for_each(|data| data.check_outputs(&out))?;
        unfinished.warnings().iter().map(worded).for_each(warn);
        advise(data, &[predictor], trips);
        let found = data.train(predictor)?.predict(&unfinished)?;
        found.save(&self.out)?;
        let guesses = &found.guesses;
        let mut fields =
            json!({ "predictor": predictor, "trained_on": trips, "predicted": guesses.len() });
        if predictor.needs_dpts() {
            fields["fell_back_to_bdp"] =
                guesses.iter().filter(|(guess, _)| guess.fell_back).count().into();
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
