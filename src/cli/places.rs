//! The commands about places: `places`, and `sweep` over ε and ω.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::args::Places;
use super::commands::{Runnable, save};
use crate::core::parameters::{Limits, Reader, ValueKind};
use crate::core::{
    Data, Fixes, FoundPlaces, Homes, Parameter, PlaceOutlines, PlaceVisits, Result, SweepRun,
    Swept, Tabular, Task,
};

impl Runnable for Places {
    const NAME: &str = "places";

    fn task(&self) -> Task {
        Task::Places(self.finder)
    }

    fn run(&self, data: &Data) -> Result<Value> {
        data.check_outputs(&[
            (&self.labels, Fixes::FORMATS),
            (&self.visits, PlaceVisits::FORMATS),
            (&self.outlines, PlaceOutlines::FORMATS),
            (&self.homes, Homes::FORMATS),
            (&self.out, FoundPlaces::FORMATS),
        ])?;
        let found = data.find_places(data.method(self.finder)?)?;
        let measures = found.measures()?;
        save(&found.homes(), &self.homes)?;
        save(&found.labels(), &self.labels)?;
        save(&found.visits(), &self.visits)?;
        save(&found.outlines(), &self.outlines)?;
        save(&found, &self.out)?;
        let regions = found.regions()?.into_iter().map(|region| {
            json!({
                "max_speed": region.max_speed_mps,
                "mean_speed": region.mean_speed_mps,
                "eps_m": region.eps_m,
                "fixes": region.fixes,
                "kept": region.kept,
            })
        });

        let own = Parameter::all().filter(|one| one.read_by.contains(&Reader::Places(self.finder)));
        let mut parameters = Map::from_iter([("method".into(), json!(self.finder))]);
        parameters.extend(own.map(|one| (one.name.replace('-', "_"), value(one, found.data()))));
        parameters.insert("seed".into(), data.analysis().settings().seed.into());
        Ok(json!({
            "method": found.method.label(),
            "fixes": data.positions().len(),
            "kept": found.clustering.kept(),
            "places": found.places.len(),
            "silhouette": measures.silhouette,
            "strip_share": measures.strip_share,
            "regions": regions.collect::<Value>(),
            "parameters": parameters,
        }))
    }
}

fn value(parameter: &Parameter, data: &Data) -> Value {
    let text = data.value(parameter).concat();
    match parameter.kind {
        ValueKind::Number(_, Limits::Whole(..), _) => text.parse::<u64>().ok().into(),
        ValueKind::Number(..) => text.parse::<f64>().ok().into(),
        _ => text.into(),
    }
}

pub(super) fn sweep(data: &Data, swept: Swept, out: &Option<PathBuf>) -> Result<Value> {
    let sweep = data.sweep_places(swept)?;
    save(&sweep, out)?;
    let run = |run: &SweepRun| {
        json!({
            "parameters": { "epsilon": run.epsilon_m2ps, "omega": run.omega_mps, "min_pts": sweep.min_pts },
            "kept": run.kept,
            "places": run.places,
            "silhouette": run.measures.silhouette,
            "strip_share": run.measures.strip_share,
        })
    };
    let ((best, why), runs) = (sweep.suggestion().unzip(), sweep.runs.iter().map(run));
    Ok(json!({ "runs": runs.collect::<Value>(), "best": best.map(run), "why": why }))
}
