//! The commands about destinations: `predict`, `evaluate` and `sweep`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Map, Value, json};

use super::commands::{Run, warn_of_skipped, write};
use super::common::set;
use super::next_place::SequenceFlags;
use super::placing::PlaceFlags;
use crate::analysis::evaluate::{
    COMPLETIONS, Curves, Estimate, SearchKind, SplitBy, Variant, percent_of,
};
use crate::analysis::next_place::Model;
use crate::analysis::places::Swept;
use crate::analysis::predict::{Features, MixtureLimits, Predictor, Threshold};
use crate::analysis::routes::Steps;
use crate::engine::{Engine, Study};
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
pub struct SweepFlags {
    #[arg(long)]
    over: Over,
    /// What the fifths that train, pick and report are made of [default: trips]
    #[arg(long)]
    split: Option<SplitBy>,
    /// Write the runs as CSV, Markdown or LaTeX
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    places: PlaceFlags,
    #[command(flatten)]
    models: ModelFlags,
    /// The models whose window is swept
    #[arg(
        long = "models",
        value_name = "A,B",
        value_delimiter = ',',
        default_value = "attention-rnn"
    )]
    networks: Vec<Model>,
    #[command(flatten)]
    sequences: SequenceFlags,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Over {
    /// D-DBSCAN's ω
    Omega,
    /// A grid of D-DBSCAN's ε and ω
    Epsilon,
    /// The order and values of two or three steps with the feature sets, and K in steps of 5
    Steps,
    /// Static α in steps of 0.05, and dynamic α in steps of 0.1
    Threshold,
    /// The window of the next place's networks, from 5 to 50 visits
    Window,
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
        let Self { engine, data, watch, settings, .. } = self;
        let loaded = Engine::load(std::slice::from_ref(&flags.trips), &settings.reading, watch)?;
        let output = Output::new(
            &flags.out,
            Output::MAP_TABLES,
            self.loaded.files.iter().chain(&loaded.files),
        )?;
        let unfinished = engine.unfinished(&loaded, &settings.preparation, watch)?;
        warn_of_skipped(&loaded, &unfinished);

        let (study, predictor) = (self.study(&flags.models, None), flags.predictor);
        advise(&study, &[predictor], data.trip_count());
        let guesses = engine.guesses(&study, predictor, &unfinished, watch)?;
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
        if flags.predictors.is_none() && predictors.len() < Predictor::ALL.len() {
            eprintln!(
                "BDP and DPTS are left out: there are too many trips for their matrix. Select fewer to include them."
            );
        }
        advise(&study, &predictors, study.settings.split.fold(&self.data, 0)?.training.len());
        let evaluation = self.engine.evaluate(&study, &predictors, None, self.watch)?;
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

    pub(super) fn sweep(&self, flags: &SweepFlags) -> Result<Value> {
        let out = flags.out.as_deref();
        let kind = match flags.over {
            Over::Omega => return self.tune(Swept::Omega, &flags.places, out),
            Over::Epsilon => return self.tune(Swept::EpsilonAndOmega, &flags.places, out),
            Over::Window => {
                return self.sweep_windows((&flags.places, &flags.sequences), &flags.networks, out);
            }
            Over::Steps => SearchKind::Steps,
            Over::Threshold => SearchKind::Threshold,
        };
        let output = self.output(out, Output::TABLES)?;
        let study =
            self.study(&flags.models, Some(&SplitFlags { folds: None, split: flags.split }));
        let search = self.engine.search(&study, kind, &|_| {}, self.watch)?;
        write(output, || results::search(&search))?;
        advise(&study, &[Predictor::Dpts], search.trips[0]);
        let runs = search.runs.iter().map(|run| {
            json!({
                "parameters": parameters(&run.variant),
                "clusters": run.clusters,
                "mean_error_m": run.mean_error_m,
                "early_error_m": run.early_error_m,
                "accuracy": run.accuracy,
            })
        });
        let best = search.winner.as_ref().map(|winner| {
            let run = &search.runs[winner.run];
            let mut fields =
                json!({ "parameters": parameters(&run.variant), "picked_at_m": run.mean_error_m });
            fields
                .as_object_mut()
                .into_iter()
                .zip(summary(&winner.dpts).as_object())
                .for_each(|(all, more)| all.extend(more.clone()));
            fields["bdp_error_m"] = winner.bdp.mean_error_m.value.into();
            fields["stay_error_m"] = winner.stay.mean_error_m.value.into();
            fields
        });
        let [train, pick, report] = search.trips;
        Ok(json!({
            "split": study.settings.split.by,
            "trips": { "train": train, "pick": pick, "report": report },
            "runs": runs.collect::<Value>(),
            "bdp_error_m": search.bdp_error_m,
            "best": best,
        }))
    }
}

fn advise(study: &Study, predictors: &[Predictor], trips: usize) {
    study
        .settings
        .advice(&study.data, predictors, trips)
        .iter()
        .for_each(|sentence| eprintln!("{sentence}"));
}

fn interval(estimate: &Estimate) -> Value {
    json!([estimate.low, estimate.high])
}

fn summary(curves: &Curves) -> Value {
    json!({
        "mean_error_m": curves.mean_error_m.value,
        "mean_error_interval_m": interval(&curves.mean_error_m),
        "early_error_m": curves.early_error_m.value,
        "minus_bdp_m": curves.above_bdp_m.map(|difference| difference.value),
        "minus_bdp_interval_m": curves.above_bdp_m.as_ref().map(interval),
    })
}

fn parameters(variant: &Variant) -> Value {
    json!({ "steps": variant.steps.to_string(), "features": variant.features.name(), "threshold": variant.threshold.to_string() })
}
