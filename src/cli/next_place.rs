//! The commands about next places: `next-place`, and `sweep` over the window.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::args::NextPlace;
use super::commands::{Runnable, save};
use crate::core::{
    Data, ErrorSummary, Group, Model, NextPlaces, Outcome, Result, Scores, Tabular, Task,
};

impl Runnable for NextPlace {
    const NAME: &str = "next-place";

    fn task(&self) -> Task {
        Task::NextPlace(self.models.clone().unwrap_or(Model::ALL.into()))
    }

    fn run(&self, data: &Data) -> Result<Value> {
        data.check_outputs(&[(&self.out, NextPlaces::FORMATS)])?;
        let found = data.next_places(self.models.as_deref().unwrap_or(&Model::ALL))?;
        let (mut fields, NextPlaces { histories, runs }) = (saved(&found, &self.out)?, &*found);
        let models = |score: &dyn Fn(&Scores) -> Option<ErrorSummary>| {
            let each =
                runs.iter().map(|run| Some((run.model.name().to_owned(), measures(score(run)?))));
            each.collect::<Option<Map<_, _>>>()
        };
        let group = |group: Group| {
            Some((group.name().to_owned(), models(&|run| run.of_group(Some(group)))?.into()))
        };
        let objects = histories.usable.iter().enumerate().map(|(number, history)| {
            let mut fields = Value::from(models(&|run| run.of_object(&history.object)));
            if let Some(chosen) = runs.iter().find_map(|run| run.chosen[number]) {
                fields[Model::Auto.name()]["chose"] = chosen.into();
            }
            (history.object.to_string(), fields)
        });
        fields["objects"] = objects.collect::<Map<_, _>>().into();
        fields["groups"] = Group::ALL.into_iter().filter_map(group).collect::<Map<_, _>>().into();
        fields["models"] = models(&|run| run.of_group(None)).into();
        Ok(fields)
    }
}

pub(super) fn sweep_windows(data: &Data, models: &[Model], out: &Option<PathBuf>) -> Result<Value> {
    let found = data.sweep_windows(models)?;
    let (mut fields, runs) = (saved(&found, out)?, &found.runs);
    let scored = |is_baseline: bool| {
        let own =
            runs.iter().filter(move |run| Model::BASELINES.contains(&run.model) == is_baseline);
        own.filter_map(|run| Some((run, run.of_group(None)?)))
    };
    let described = |(run, score): (&Scores, ErrorSummary)| {
        let mut fields = Map::from_iter([(
            "parameters".into(),
            json!({ "model": run.model.name(), "window": run.window }),
        )]);
        fields.extend(measures(score).as_object().cloned().unwrap_or_default());
        Value::from(fields)
    };
    fields["runs"] = scored(false).map(described).collect();
    fields["best"] = scored(false)
        .min_by(|a, b| a.1.validation_mae_m.total_cmp(&b.1.validation_mae_m))
        .map(described)
        .into();
    scored(true).for_each(|(run, score)| {
        fields[format!("{}_mae_m", run.model.name())] = score.mae_m.mean.into()
    });
    Ok(fields)
}

/// Writes its table, and gives the fields that say what it ran on.
fn saved(found: &Outcome<NextPlaces>, out: &Option<PathBuf>) -> Result<Value> {
    save(found, out)?;
    let (histories, next_place) = (&found.histories, found.data().analysis().settings().next_place);
    let sizes = histories.usable.iter().map(|history| {
            json!({
                "object": &*history.object, "group": history.group.name(), "places": history.places.len(),
                "training": history.first_scored, "scored": history.scored().len(),
            })
        });
    Ok(json!({
    "left_out": histories.left_out.iter().map(ToString::to_string).collect::<Value>(),
        "histories": sizes.collect::<Value>(),
        "places": format!("{}: {}", histories.method.label(), histories.method.values()),
        "sequence": next_place.sequence,
        "seeds": next_place.seeds,
    }))
}

fn measures(ErrorSummary { mae_m, rmse_m, validation_mae_m, accuracy }: ErrorSummary) -> Value {
    json!({
        "mae_m": mae_m.mean, "mae_range_m": [mae_m.low, mae_m.high],
        "rmse_m": rmse_m.mean, "rmse_range_m": [rmse_m.low, rmse_m.high],
        "validation_mae_m": validation_mae_m,
        "accuracy_at_1": accuracy.map(|both| both[0]), "accuracy_at_5": accuracy.map(|both| both[1]),
    })
}
