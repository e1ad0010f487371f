//! The commands about destinations: `predict` and `evaluate`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Map, Value, json};

use super::commands::{Run, warn_of_skipped, write};
use super::common::set;
use crate::analysis::evaluate::{COMPLETIONS, Curves, Estimate, SplitBy, percent_of};
use crate::analysis::predict::{Features, MixtureLimits, Predictor, Threshold};
use crate::analysis::routes::Steps;
use crate::engine::Study;
use crate::error::Result;
use crate::export::{Output, results};

#[derive(Debug, Args)]
pub struct PredictFlags {
    /// The unfinished trips
    #[arg(long, value_name = "UNFINISHED")]
    trips: PathBuf,
    #[arg(long, value_name = "NAME", default_value = "neighbours")]
    predictor: Predictor,
    /// Write the predictions as CSV or GeoJSON
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    models: ModelFlags,
}

#[derive(Debug, Args)]
pub struct EvaluateFlags {
    /// stay is always among them [default: all]
    #[arg(long, alias = "predictor", value_name = "A,B", value_delimiter = ',')]
    predictors: Option<Vec<Predictor>>,
    #[command(flatten)]
    split: SplitFlags,
    /// Write the summary as CSV, Markdown or LaTeX
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write the error of each trip, completion and predictor as CSV
    #[arg(long, value_name = "FILE")]
    errors: Option<PathBuf>,
    #[command(flatten)]
    models: ModelFlags,
}

#[derive(Debug, Args)]
pub(super) struct SplitFlags {
    /// [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..))]
    folds: Option<u16>,
    /// [default: trips]
    #[arg(long)]
    split: Option<SplitBy>,
}

#[derive(Debug, Args)]
pub(super) struct ModelFlags {
    /// BDP's clusters [default: 25, and at most a tenth of the trips]
    #[arg(long, value_name = "K")]
    bdp_clusters: Option<NonZero<usize>>,
    /// The steps of DPTS [default: hour:6,sspd]
    #[arg(long)]
    steps: Option<Steps>,
    /// What DPTS's mixtures see beside position: position (nothing), hour, day or hour,day [default: what the steps use]
    #[arg(long, value_name = "SET")]
    features: Option<Features>,
    /// When DPTS overrules BDP: static:A or dynamic:A
    #[arg(long)]
    threshold: Option<Threshold>,
    /// μ: the most fixes that a mixture is fitted to [default: 10000]
    #[arg(long, value_name = "N")]
    mu: Option<NonZero<usize>>,
    /// κ: the most components of a mixture [default: 20]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MixtureLimits::MOST_COMPONENTS as i64))]
    kappa: Option<u16>,
}

impl Run<'_> {
    pub(super) fn study(&self, flags: &ModelFlags, split: Option<&SplitFlags>) -> Study {
        let mut settings = self.settings.predict.clone();
        set(&mut settings.steps, flags.steps.clone());
        set(&mut settings.features, flags.features);
        set(&mut settings.bdp_clusters, flags.bdp_clusters.map(usize::from));
        set(&mut settings.threshold, flags.threshold);
        set(&mut settings.limits.fixes, flags.mu);
        set(&mut settings.limits.components, flags.kappa);
        set(&mut settings.split.by, split.and_then(|flags| flags.split));
        set(&mut settings.split.folds, split.and_then(|flags| flags.folds));
        Study { data: self.data.clone(), settings, seed: self.settings.seed }
    }

    pub(super) fn predict(&self, flags: &PredictFlags) -> Result<Value> {
        let Self { engine, data, token, settings, .. } = self;
        let (loaded, unfinished) =
            engine.unfinished(std::slice::from_ref(&flags.trips), settings, token)?;
        let output = Output::new(
            &flags.out,
            Output::MAP_TABLES,
            self.loaded.files.iter().chain(&loaded.files),
        )?;
        warn_of_skipped(&loaded, &unfinished);

        let (study, predictor) = (self.study(&flags.models, None), flags.predictor);
        advise(&study, &[predictor], data.trip_count());
        let guesses = engine.guesses(&study, predictor, &unfinished, token)?;
        results::guesses(&unfinished, &guesses).write(output)?;

        let mut fields = json!({ "predictor": predictor, "trained_on": data.trip_count(), "predicted": guesses.len() });
        if predictor.needs_dpts() {
            fields["fell_back_to_bdp"] =
                guesses.iter().filter(|(guess, _)| guess.fell_back).count().into();
        }
        Ok(fields)
    }

    pub(super) fn evaluate(&self, flags: &EvaluateFlags) -> Result<Value> {
        let errors = self.output(flags.errors.as_deref(), Output::TABLES)?;
        let out = self.output(flags.out.as_deref(), Output::TABLES)?;
        let study = self.study(&flags.models, Some(&flags.split));
        let predictors = flags.predictors.clone().unwrap_or_else(|| Predictor::ALL.into());
        advise(&study, &predictors, study.fold(0)?.training.len());
        let evaluation = self.engine.evaluate(&study, &predictors, None, self.token)?;
        write(errors, || results::errors(&self.data, &evaluation))?;
        write(out, || results::evaluation(&evaluation))?;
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

pub(super) fn advise(study: &Study, predictors: &[Predictor], trips: usize) {
    study.settings.advice(&study.data, predictors, trips).iter().for_each(super::warn);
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
