//! Each command: the engine's stages, and the fields of the result.

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use serde_json::{Map, Value, json};

use super::args::Command;
use super::{warn, worded};
use crate::analysis::routes::Steps;
use crate::basemap::{TileOptions, TileSource};
use crate::cancel::CancelToken;
use crate::engine::{Engine, Settings, Staged};
use crate::error::{Error, Result};
use crate::export::{Output, Table, results, write_fixes};
use crate::import::Loaded;
use crate::numbers::count;
use crate::project::Project;
use crate::scene::View;
use crate::trajectory::{Dataset, Summary, Time};

/// A command's prepared input.
pub(super) struct Run<'a> {
    pub engine: Engine,
    pub settings: Settings,
    pub view: View,
    pub tiles: TileOptions,
    pub loaded: Staged<Loaded>,
    pub data: Staged<Dataset>,
    pub token: &'a CancelToken,
    /// The outputs that were opened so far.
    outputs: Mutex<Vec<PathBuf>>,
}

pub(super) fn run(command: &Command, token: &CancelToken) -> Result<Value> {
    let (engine, common) = (Engine::default(), command.common());
    let project = common.project(&command.input().paths)?;
    project.check_inputs()?;
    let loaded = Engine::load(&project.inputs, &project.settings.reading, token)?;
    project.change(&loaded).into_iter().for_each(warn);
    let Project { settings, view, mut tiles, .. } = project;
    // A project may come from a stranger: only the user names a new host.
    if common.tiles.is_none() && tiles.host().is_some() {
        if matches!(command, Command::Figure { .. }) {
            warn("The project's tile server is not contacted. Name it with --tiles to use it.");
        }
        tiles = TileSource::None;
    }
    let data = engine.prepare(&loaded, &settings.preparation, token)?;
    let run = Run {
        engine,
        settings,
        view,
        tiles: TileOptions::new(tiles, common.offline),
        loaded,
        data,
        token,
        outputs: Mutex::default(),
    };
    if !matches!(command, Command::Info { .. }) {
        warn_of_skipped(&run.loaded, &run.data);
    }
    let mut fields = match command {
        Command::Info { .. } => run.info()?,
        Command::Convert { out, .. } => run.convert(out)?,
        Command::Places { flags, .. } => run.places(flags)?,
        Command::Routes { steps, labels, .. } => run.routes(steps.clone(), labels.as_deref())?,
        Command::Predict { flags, .. } => run.predict(flags)?,
        Command::Evaluate { flags, .. } => run.evaluate(flags)?,
        Command::NextPlace { flags, .. } => run.next_place(flags)?,
        Command::Sweep { flags, .. } => run.sweep(flags)?,
        Command::Figure { flags, .. } => run.figure(flags)?,
    };
    if run.loaded.samples.iter().any(|sample| sample.is_simulated()) {
        fields["simulated"] = true.into();
    }
    let approximations = token.approximations();
    approximations.iter().for_each(warn);
    if common.json && !approximations.is_empty() {
        fields["approximations"] = approximations.into();
    }
    let seconds = token
        .stages()
        .into_iter()
        .map(|(stage, took)| (stage.to_owned(), took.as_secs_f64().into()));
    fields["seconds"] = seconds.collect::<Map<_, _>>().into();
    Ok(fields)
}

pub(super) fn warn_of_skipped(loaded: &Loaded, data: &Dataset) {
    for (reason, &skipped) in &data.report.skipped {
        warn(format!("{}: skipped {}: {reason}", loaded.title, count(skipped)));
    }
    data.report.warnings.iter().for_each(|sentence| warn(worded(&sentence.after(&loaded.title))));
}

/// Makes the table only if a file was asked for.
pub(super) fn write<'a>(output: Option<Output>, table: impl FnOnce() -> Table<'a>) -> Result<()> {
    output.map_or(Ok(()), |output| table().write(output))
}

impl Run<'_> {
    pub(super) fn output(
        &self,
        path: Option<&Path>,
        formats: &[&'static str],
    ) -> Result<Option<Output>> {
        let Some(path) = path else { return Ok(None) };
        let (output, mut others) =
            (Output::new(path, formats, &self.loaded.files)?, self.outputs.lock());
        if let Some(other) = others.iter().find(|other| output.replaces(other)) {
            let cause = format!(
                "this is the same file as the other output, {}. Give each a name of its own.",
                other.display()
            );
            return Err(Error::file(path.display(), cause));
        }
        others.push(path.to_owned());
        Ok(Some(output))
    }

    fn info(&self) -> Result<Value> {
        let summary = Summary::of(&self.data, self.token)?;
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
            "attributes": self.data.attributes.names,
            "skipped": self.data.report.skipped,
            "assumed": self.data.report.assumed.iter().map(worded).collect::<Value>(),
        }))
    }

    fn convert(&self, out: &Path) -> Result<Value> {
        self.token.begin("Writing", 0);
        write_fixes(&self.data, None, Output::new(out, Output::FIXES, &self.loaded.files)?)?;
        Ok(json!({ "fixes": self.data.len(), "trips": self.data.trip_count() }))
    }

    fn routes(&self, steps: Option<Steps>, labels: Option<&Path>) -> Result<Value> {
        let output = self.output(labels, Output::MAP_TABLES)?;
        let steps = steps.unwrap_or_else(|| self.settings.predict.steps_for(&self.data));
        steps.too_many_clusters(self.data.trip_count()).into_iter().for_each(warn);
        let routes = self.engine.routes(
            &self.data,
            &self.data.all_trips(),
            (&steps, self.settings.seed),
            self.token,
        )?;
        write(output, || results::clusters(&self.data, &routes))?;
        Ok(
            json!({ "trips": self.data.trip_count(), "clusters": routes.clusters().len(), "steps": steps.to_string() }),
        )
    }
}
