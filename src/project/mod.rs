//! Projects: `NAME.whither`, readable JSON with the inputs by relative path and all that the user chose.

mod command;
mod draft;
mod model_file;
mod paths;
mod preferences;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use draft::Draft;
pub use model_file::ModelFile;
pub use preferences::{Preferences, Recent, WindowShape};

use crate::analysis::places::FirstValues;
use crate::analysis::predict::Threshold;
use crate::basemap::TileSource;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::export::Output;
use crate::import::Loaded;
use crate::parameters::{Options, Parameter, grid, pages};
use crate::scene::figure::Kind;
use crate::scene::{Camera, View};

pub const EXTENSION: &str = "whither";
/// Any change to what is saved, but for a new field with a default, needs a new version and a
/// migration from each earlier one.
const VERSION: u64 = 2;

/// In memory its paths lead from the working folder, and in its file from the file's own folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Project {
    pub inputs: Vec<PathBuf>,
    /// Of the fixes when it was saved.
    pub checksum: Option<u32>,
    pub tiles: TileSource,
    pub settings: Settings,
    pub view: View,
    /// Where it was opened from or last saved.
    #[serde(skip)]
    pub file: Option<PathBuf>,
}

#[derive(Serialize)]
struct Stored<'a> {
    whither_project: u64,
    #[serde(flatten)]
    project: &'a Project,
}

impl Project {
    pub fn is_named_by(path: &Path) -> bool {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(EXTENSION))
    }

    /// What `inputs` ask for: a project's file, or plain inputs with the usual settings. Inputs
    /// beside a project replace its own.
    pub fn of(inputs: &[PathBuf]) -> Result<Self> {
        let (projects, inputs): (Vec<_>, Vec<_>) =
            inputs.iter().cloned().partition(|path| Self::is_named_by(path));
        match &projects[..] {
            [] => Ok(Self { inputs, ..Self::default() }),
            [path] if inputs.is_empty() => Self::read(path),
            [path] => Ok(Self { inputs, ..Self::read(path)? }),
            [_, second, ..] => {
                Err(Error::file(second.display(), "only one project can be open at a time."))
            }
        }
    }

    fn read(path: &Path) -> Result<Self> {
        let text =
            std::fs::read_to_string(path).map_err(|error| Error::file(path.display(), error))?;
        let text = text.trim_start_matches('\u{feff}');
        let damaged = |error: serde_json::Error| {
            Error::file(path.display(), format!("this is not a whole project: {error}."))
        };
        let version =
            serde_json::from_str::<Value>(text).map_err(damaged)?["whither_project"].as_u64();
        match version {
            Some(1..=VERSION) => {}
            Some(newer) => {
                return Err(Error::file(
                    path.display(),
                    format!(
                        "it was saved by a newer whither (format {newer}; this one reads {VERSION}). Update whither."
                    ),
                ));
            }
            None => return Err(Error::file(path.display(), "this is not a whither project.")),
        }
        let mut unknown = Vec::new();
        let json = &mut serde_json::Deserializer::from_str(text);
        let mut project: Self =
            serde_ignored::deserialize(json, |key| unknown.push(key.to_string()))
                .map_err(damaged)?;
        if let Some(key) = unknown.iter().find(|key| *key != "whither_project") {
            let key = key.replace(".?", "");
            return Err(Error::file(
                path.display(),
                format!("its key {key} is misspelt, or from a newer whither."),
            ));
        }
        if version == Some(1) {
            project.migrate_format_1();
        }
        project.check().map_err(|cause| Error::file(path.display(), cause))?;
        let folder = paths::folder_of(path)?;
        project.paths().for_each(|stored| *stored = paths::resolved(stored, &folder));
        Ok(Self { file: Some(path.to_owned()), ..project })
    }

    fn migrate_format_1(&mut self) {
        // It has a number wherever format 2 may leave a value to the data. Its usual MinPts would
        // not suit a radius that comes from the data.
        let Settings { places, predict, .. } = &mut self.settings;
        if !places.has_radius() {
            places.min_pts.take_if(|min_pts| *min_pts == FirstValues::MIN_PTS);
        }
        // Its window took any static threshold, though no confidence exceeds 1.
        if let Threshold::Static(alpha) = &mut predict.threshold {
            *alpha = alpha.min(1.0);
        }
    }

    /// Refuses what the table of parameters does, also in a pinned side, a bookmark or a panel.
    fn check(&self) -> Result<(), String> {
        let Self { settings, view, .. } = self;
        let page = &view.figure.page;
        page.check().map_err(|cause| format!("its figure is refused: {cause}."))?;
        let of_panels = page.panels().map(|panel| (&panel.settings, panel.subject.sides()));
        let sides: Vec<_> =
            view.bookmarks.iter().map(|saved| saved.side).chain(view.sides).collect();
        let all = of_panels.chain([(settings, &sides[..])]).flat_map(|(settings, sides)| {
            sides.iter().map(|side| side.settings(settings)).chain([settings.clone()])
        });
        // Each check copies the view, which is quicker without the page.
        let mut view = view.clone();
        view.figure.page = <_>::default();
        for settings in all {
            for parameter @ Parameter { name, .. } in Parameter::all() {
                parameter
                    .check(&settings, &view)
                    .map_err(|cause| format!("its {name} is refused: {cause}."))?;
            }
        }
        if view.playback.speed.is_some_and(|speed| speed <= 0.0) {
            return Err("the speed of its playback must be above 0.".into());
        }
        let saved = view.bookmarks.iter().flat_map(|saved| &saved.camera);
        let mut cameras = saved.chain(&view.camera).chain(&view.replay_camera);
        let is_in_range = cameras.all(|camera| Camera::ZOOMS.contains(&camera.zoom));
        is_in_range.then_some(()).ok_or("its zoom is out of range.".into())
    }

    /// With `options` laid over its own values.
    pub fn with(mut self, options: &Options) -> Result<Self> {
        let (row_filter, varied) =
            (self.settings.reading.row_filter, self.view.figure.vary.clone());
        options.apply(&mut self.settings, &mut self.view)?;
        if self.view.figure.kind == Kind::Grid && self.view.figure.vary != varied {
            grid::check(&self.view.figure.vary, pages::grid_of(&self.view))?;
        }
        // Another part of the same files is no change of the data.
        let is_other_part = self.settings.reading.row_filter != row_filter;
        self.checksum.take_if(|_| is_other_part && self.inputs.iter().any(|input| input.is_dir()));
        Ok(self)
    }

    /// Whole or not at all, and without the key of a tile address.
    pub fn save(&self, path: &Path) -> Result<()> {
        let output = Output::new(path, &[EXTENSION], [])?;
        let folder = paths::folder_of(path)?;
        let mut project = Self { tiles: self.tiles.without_secrets(), ..self.clone() };
        project.paths().for_each(|path| *path = paths::relative(path, &folder));
        output.write(|out| {
            serde_json::to_writer_pretty(
                &mut *out,
                &Stored { whither_project: VERSION, project: &project },
            )?;
            writeln!(out)
        })
    }

    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let tiles = if let TileSource::File(path) = &mut self.tiles { Some(path) } else { None };
        self.inputs
            .iter_mut()
            .filter(|input| !is_sample(input))
            .chain(tiles)
            .chain(&mut self.view.overlay)
            .chain(&mut self.view.zones_file)
    }

    /// The first file of a saved project that is no longer there. Base maps and overlays count too.
    pub fn missing(&mut self) -> Option<&mut PathBuf> {
        let was_saved = self.checksum.is_some();
        self.paths().find(|path| was_saved && !path.exists())
    }

    /// Puts `found` in place of the first missing file, and looks for the other missing ones beside it.
    pub fn locate(&mut self, found: &Path) {
        self.missing().into_iter().for_each(|missing| *missing = found.to_owned());
        for path in self.paths().filter(|path| !path.exists()) {
            let beside = path.file_name().map(|name| found.with_file_name(name));
            *path = beside.filter(|beside| beside.exists()).unwrap_or(path.clone());
        }
    }

    /// Goes on without the missing base map, overlay or file of zones.
    pub fn drop_missing_maps(&mut self) {
        self.view.overlay.take_if(|path| !path.exists());
        self.view.zones_file.take_if(|path| !path.exists());
        if matches!(&self.tiles, TileSource::File(path) if !path.exists()) {
            self.tiles = TileSource::None;
        }
    }

    /// An error for the first input of a saved project that is no longer there.
    pub fn check_inputs(&self) -> Result<()> {
        let missing = self
            .inputs
            .iter()
            .find(|input| self.checksum.is_some() && !is_sample(input) && !input.exists());
        missing.map_or(Ok(()), |input| {
            Err(Error::file(
                input.display(),
                "the project's input is no longer there. Name its new path after the project's.",
            ))
        })
    }

    /// A sentence if `loaded` is not what the project was saved with.
    pub fn change(&self, loaded: &Loaded) -> Option<String> {
        let has_changed = self.checksum.is_some_and(|saved| saved != loaded.checksum());
        has_changed.then(|| {
            "The data has changed since the project was saved, so results may differ.".into()
        })
    }
}

fn is_sample(input: &Path) -> bool {
    input.to_str().is_some_and(|text| text.starts_with("sample:"))
}
