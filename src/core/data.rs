//! Opening data, and changing its settings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::RecordBatch;
use clap::builder::{FalseyValueParser, TypedValueParser};

use super::{
    Analysis, CancelToken, Error, Input, Message, Options, Output, Parameter, Project, Result,
    SourceData, Task,
};
use crate::basemap::{TileOptions, TileSource};
use crate::numbers::count;

/// Prepared fixes and trips, with the settings of their analysis.
///
/// It keeps what it has computed, so a second question is quicker. Clones are cheap, and share that.
#[derive(Clone)]
pub struct Data {
    pub(super) analysis: Analysis,
    /// Its settings are those of the analysis.
    pub(super) project: Arc<Project>,
    pub(super) tiles: TileOptions,
    /// Inputs of a result that are not its own.
    pub(super) other_inputs: Arc<[PathBuf]>,
}

impl Data {
    /// Reads and prepares files, folders, archives, samples or a project, with `options` laid over
    /// the project's own. `token` serves this and all later work.
    pub fn open_with(
        inputs: &[impl AsRef<Path>],
        options: &Options,
        token: &CancelToken,
    ) -> Result<Self> {
        let inputs: Vec<PathBuf> = inputs.iter().map(|input| input.as_ref().into()).collect();
        Self::of_project(Project::of(&inputs)?.with(options)?, token)
    }

    /// The same for a table in memory, whose columns are recognised like those of a file.
    pub fn from_arrow(
        batches: Vec<RecordBatch>,
        options: &Options,
        token: &CancelToken,
    ) -> Result<Self> {
        let project = Project::default().with(options)?;
        let source = SourceData::read(Input::Arrow(batches), &project.settings.reading, token)?;
        Self::of_source(&source, project, token)
    }

    /// With `options` laid over its settings. It reads and prepares again only as far as they need.
    pub fn with(&self, options: &Options) -> Result<Self> {
        let project = Project::clone(&self.project).with(options)?;
        let changed = Self::of_source(self.analysis.source(), project, self.analysis.token())?;
        Ok(changed.with_tile_options(self.tiles.clone()))
    }

    /// Its work tells `token` its progress, and ends when that is cancelled.
    pub fn with_token(&self, token: &CancelToken) -> Self {
        Self { analysis: self.analysis.with_token(token), ..self.clone() }
    }

    /// Its figures take their base map from an address with `{z}`, `{x}` and `{y}`, or from a
    /// PMTiles file. Without this, or under `WHITHER_OFFLINE=1`, no figure uses the network.
    pub fn with_tiles(&self, tiles: &str) -> Result<Self> {
        let source = tiles.parse().map_err(Error::unsuitable)?;
        let (command, value) =
            (clap::Command::new(""), std::env::var_os("WHITHER_OFFLINE").unwrap_or_default());
        let is_offline = FalseyValueParser::new().parse_ref(&command, None, &value).unwrap_or(true);
        Ok(self.clone().with_tile_options(TileOptions::new(source, is_offline)))
    }

    /// Reads and prepares trips to predict: cleaned and smoothed like this data, but not cut or selected.
    pub fn unfinished(&self, trips: Input) -> Result<Self> {
        self.analysis.unfinished(trips).map(Self::of_unfinished)
    }

    pub(super) fn of_unfinished(analysis: Analysis) -> Self {
        let project =
            Project { settings: analysis.settings().clone(), ..Project::default() }.into();
        let tiles = TileOptions::new(TileSource::None, true);
        Self { analysis, project, tiles, other_inputs: <_>::default() }
    }

    pub(super) fn guarding(&self, other_inputs: &[PathBuf]) -> Self {
        Self { other_inputs: other_inputs.into(), ..self.clone() }
    }

    /// The value of a parameter as [`Options::set`] takes it; nothing if it is off, or left to the data.
    pub fn value(&self, parameter: &Parameter) -> Vec<String> {
        parameter.texts(&self.project.settings, &self.project.view)
    }

    /// The names of those `options` that change nothing in the result of `task`, each with the reason.
    pub fn without_effect(&self, options: &Options, task: &Task) -> Vec<(&'static str, String)> {
        options.without_effect(task, &self.project.settings, &self.project.view)
    }

    /// What may surprise in a result: fixes that were skipped, doubtful guesses, and changed files.
    pub fn warnings(&self) -> Vec<Message> {
        let (source, report) = (self.analysis.source(), &self.analysis.data().report);
        let skipped = report
            .skipped
            .iter()
            .map(|(why, &fixes)| Message::new(format!("skipped {}: {why}", count(fixes))));
        let own = skipped.chain(report.warnings.iter().cloned());
        own.map(|message| message.after(&source.title)).collect()
    }

    /// A sentence if the files are not those that its project was saved with.
    pub fn change_since_saving(&self) -> Option<String> {
        self.project.change(self.analysis.source())
    }

    /// Writes its inputs and settings as `NAME.whither`, which the window opens.
    pub fn save_project(&self, path: impl AsRef<Path>) -> Result<()> {
        if self.project.inputs.is_empty() {
            return Err(Error::unsuitable(
                "A project names its files, and this data has none. Save the fixes first.",
            ));
        }
        let checksum = Some(self.analysis.source().checksum());
        Project { checksum, ..Project::clone(&self.project) }.save(path.as_ref())
    }
}

#[doc(hidden)]
impl Data {
    pub fn of_project(project: Project, token: &CancelToken) -> Result<Self> {
        project.check_inputs()?;
        let source = SourceData::read(
            Input::Paths(project.inputs.clone()),
            &project.settings.reading,
            token,
        )?;
        Self::of_source(&source, project, token)
    }

    pub fn of_source(source: &SourceData, project: Project, token: &CancelToken) -> Result<Self> {
        let analysis = source.prepare(project.settings.clone(), token)?;
        let tiles = Some(project.tiles.clone()).filter(|tiles| !tiles.is_served());
        let tiles = TileOptions::new(tiles.unwrap_or(TileSource::None), true);
        Ok(Self { analysis, project: project.into(), tiles, other_inputs: <_>::default() })
    }

    pub fn with_tile_options(self, tiles: TileOptions) -> Self {
        Self { tiles, ..self }
    }

    pub fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    /// Refuses, before any work, outputs that cannot be written or that name one file.
    pub fn check_outputs(&self, outputs: &[(&Option<PathBuf>, &[&'static str])]) -> Result<()> {
        let outputs: Vec<_> =
            outputs.iter().filter_map(|(path, formats)| Some((path.as_ref()?, formats))).collect();
        for (number, (path, formats)) in outputs.iter().enumerate() {
            let output = self.output(path, formats)?;
            if let Some((other, _)) =
                outputs[..number].iter().find(|(other, _)| output.replaces(other))
            {
                let other = other.display();
                let cause = format!(
                    "this is the same file as the other output, {other}. Give each a name of its own."
                );
                return Err(Error::file(path.display(), cause));
            }
        }
        Ok(())
    }

    /// It is never an input.
    pub(super) fn output(&self, path: &Path, formats: &[&'static str]) -> Result<Output> {
        Output::new(
            path,
            formats,
            self.analysis
                .source()
                .files
                .iter()
                .chain(&*self.other_inputs)
                .chain(&self.project.view.overlay)
                .chain(&self.project.view.zones_file)
                .chain(self.project.settings.preparation.zone_files()),
        )
    }
}
