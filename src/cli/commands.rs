//! What every command does around its own work, and the commands that have little more.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Map, Value, json};

use super::args::{Convert, Figure, Info, Invocation, Routes};
use super::{warn, worded};
use crate::core::basemap::{TileOptions, TileSource};

use crate::core::{CancelToken, Data, Options, Outcome, Result, RouteTree, Tabular, Task, Time};

/// A command's own flags.
pub trait Runnable: Args {
    const NAME: &str;
    fn task(&self) -> Task;
    /// Gives the fields of the result.
    fn run(&self, data: &Data) -> Result<Value>;
    /// The same, if its flags stand in for the inputs.
    fn run_without_inputs(&self, _: &Options, _: &CancelToken) -> Option<Result<Value>> {
        None
    }
}

pub(super) fn run(invocation: &Invocation<impl Runnable>, token: &CancelToken) -> Result<Value> {
    let Invocation { own, common, .. } = invocation;
    let without_inputs = own.run_without_inputs(&common.flags.0, token);
    let mut fields = without_inputs.unwrap_or_else(|| run_on_inputs(invocation, token))?;
    let approximations = token.approximations();
    approximations.iter().for_each(warn);
    if common.json && !approximations.is_empty() {
        fields["approximations"] = approximations.into();
    }
    let seconds =
        token.stages().into_iter().map(|(stage, took)| (stage.into(), took.as_secs_f64().into()));
    fields["seconds"] = seconds.collect::<Map<_, _>>().into();
    Ok(fields)
}

fn run_on_inputs<Own: Runnable>(
    Invocation { inputs, own, common }: &Invocation<Own>,
    token: &CancelToken,
) -> Result<Value> {
    let (data, task) = (Data::of_project(common.project(inputs)?, token)?, own.task());
    data.change_since_saving().into_iter().for_each(warn);
    data.without_effect(&common.flags.0, &task).iter().for_each(|(name, why)| no_effect(name, why));
    // A project may come from a stranger: only the user names a new host.
    let mut tiles = data.project().tiles.clone();
    if common.tiles.is_none() && tiles.host().is_some() {
        if task == Task::Figure {
            warn("The project's tile server is not contacted. Name it with --tiles to use it.");
        }
        tiles = TileSource::None;
    } else if common.tiles.is_some() && task != Task::Figure {
        no_effect("tiles", "it is for figures and the window");
    }
    let data = data.with_tile_options(TileOptions::new(tiles, common.offline));
    if Own::NAME != Info::NAME {
        data.warnings().iter().map(worded).for_each(warn);
    }
    let mut fields = own.run(&data)?;
    if data.analysis().source().samples.iter().any(|sample| sample.is_simulated()) {
        fields["simulated"] = true.into();
    }
    Ok(fields)
}

pub(super) fn no_effect(flag: &str, why: &str) {
    warn(format!("--{flag} has no effect on the analysis: {why}."));
}

pub(super) fn save<T: Tabular>(outcome: &Outcome<T>, path: &Option<PathBuf>) -> Result<()> {
    path.iter().try_for_each(|path| outcome.save(path))
}

impl Runnable for Info {
    const NAME: &str = "info";

    fn task(&self) -> Task {
        Task::Fixes
    }

    fn run(&self, data: &Data) -> Result<Value> {
        let (summary, data) = (data.summary()?, data.analysis().data());
        let utc = |time: Time| time.timestamp().map(|time| time.to_string());
        Ok(json!({
            "fixes": summary.fixes,
            "trips": summary.trips,
            "objects": summary.objects,
            "start": utc(summary.start),
            "end": utc(summary.end),
            "bounds": summary.bounds.map(|b| [b.west, b.south, b.east, b.north]),
            "length_m": summary.length_m,
            "time_zone": summary.time_zone,
            "attributes": data.attributes.names,
            "skipped": data.report.skipped,
            "assumed": data.report.assumed.iter().map(worded).collect::<Value>(),
        }))
    }
}

impl Runnable for Convert {
    const NAME: &str = "convert";

    fn task(&self) -> Task {
        Task::Fixes
    }

    fn run(&self, data: &Data) -> Result<Value> {
        data.fixes().save(&self.out)?;
        Ok(json!({ "fixes": data.positions().len(), "trips": data.trips().len() }))
    }
}

impl Runnable for Routes {
    const NAME: &str = "routes";

    fn task(&self) -> Task {
        Task::Routes
    }

    fn run(&self, data: &Data) -> Result<Value> {
        data.check_outputs(&[(&self.labels, RouteTree::FORMATS)])?;
        let (steps, trips) = (data.analysis().steps(), data.trips().len());
        steps.too_many_clusters(trips).into_iter().for_each(warn);
        let routes = data.cluster_trips()?;
        save(&routes, &self.labels)?;
        Ok(
            json!({ "trips": trips, "clusters": routes.clusters().len(), "steps": steps.to_string() }),
        )
    }
}

impl Runnable for Figure {
    const NAME: &str = "figure";

    fn task(&self) -> Task {
        Task::Figure
    }

    fn run(&self, data: &Data) -> Result<Value> {
        let (saved, choice) = (data.save_figure(&self.out)?, &data.project().view.figure);
        saved.warning.into_iter().for_each(warn);
        Ok(json!({
            "kind": choice.kind,
            "width_mm": choice.width_mm,
            "base_map_dpi": saved.base_map_dpi,
            "methods": data.methods_text(&Task::Figure)?,
        }))
    }
}
