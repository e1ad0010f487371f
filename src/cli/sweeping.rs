//! The command `sweep`, and its searches of DPTS.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::commands::{Run, write};
use super::common::set;
use super::next_place::SequenceFlags;
use super::placing::PlaceFlags;
use super::predicting::{ModelFlags, advise, summary};
use crate::analysis::evaluate::{SearchKind, SplitBy, Variant};
use crate::analysis::next_place::Model;
use crate::analysis::places::Swept;
use crate::analysis::predict::Predictor;
use crate::error::Result;
use crate::export::{Output, results};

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

impl Run<'_> {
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
        let mut study = self.study(&flags.models, None);
        set(&mut study.settings.split.by, flags.split);
        let search = self.engine.search(&study, kind, &|_| {}, self.token)?;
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

fn parameters(variant: &Variant) -> Value {
    json!({ "steps": variant.steps.to_string(), "features": variant.features.name(), "threshold": variant.threshold.to_string() })
}
