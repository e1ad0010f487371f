//! The command `sweep`, and its searches of DPTS.

use serde_json::{Value, json};

use super::args::{Over, Sweep};
use super::commands::{Runnable, no_effect, save};
use super::predict::{advise, summary};
use super::{next_place, places};
use crate::core::{
    Data, Model, Predictor, Result, Search, SearchKind, Swept, Tabular, Task, Variant,
};

impl Runnable for Sweep {
    const NAME: &str = "sweep";

    fn task(&self) -> Task {
        match self.over {
            Over::Omega => Task::PlaceSweep(Swept::Omega),
            Over::Epsilon => Task::PlaceSweep(Swept::EpsilonAndOmega),
            Over::Steps => Task::Search(SearchKind::Steps),
            Over::Threshold => Task::Search(SearchKind::Threshold),
            Over::Window => {
                Task::WindowSweep(self.models.clone().unwrap_or(vec![Model::AttentionRnn]))
            }
        }
    }

    fn run(&self, data: &Data) -> Result<Value> {
        data.check_outputs(&[(&self.out, Search::FORMATS)])?;
        if self.models.is_some() && !matches!(self.over, Over::Window) {
            no_effect("models", "it is for --over window");
        }
        let search = match self.task() {
            Task::PlaceSweep(swept) => return places::sweep(data, swept, &self.out),
            Task::WindowSweep(models) => {
                return next_place::sweep_windows(data, &models, &self.out);
            }
            Task::Search(kind) => data.search(kind)?,
            task => unreachable!("{task:?} is no sweep"),
        };
        save(&search, &self.out)?;
        advise(data, &[Predictor::Dpts], search.trips[0]);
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
            "split": data.analysis().settings().predict.split.by,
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
