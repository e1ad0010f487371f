//! The options of every command, and the settings that they fill.

use std::path::PathBuf;

use clap::Args;
use clap::builder::FalseyValueParser;

use super::preparing::{PreparationFlags, ReadFlags};
use crate::basemap::TileSource;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::project::Project;

/// The options of every command, and of the window.
#[derive(Debug, Args)]
pub struct Common {
    /// Print the result as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Use no network: only cached tiles and the built-in map
    #[arg(long, help_heading = "Base map", env = "WHITHER_OFFLINE", value_parser = FalseyValueParser::new())]
    pub offline: bool,
    /// An address with {z}, {x} and {y}, a PMTiles file, or none [default: OpenStreetMap]
    #[arg(long, help_heading = "Base map", value_name = "URL|FILE|none")]
    pub tiles: Option<TileSource>,
    /// Whom to credit for the tiles, on the map and in figures
    #[arg(long, help_heading = "Base map", value_name = "TEXT")]
    tiles_credit: Option<String>,
    /// The seed of every sample that is drawn [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The threads to compute on [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Refuse work that would take the program past this much memory [default: what is free]
    #[arg(long, value_name = "GB", value_parser = positive)]
    memory: Option<f64>,
    #[command(flatten)]
    reading: ReadFlags,
    #[command(flatten)]
    preparation: PreparationFlags,
}

impl Common {
    /// What `inputs` ask for, with these options laid over a project's own.
    pub fn project(&self, inputs: &[PathBuf]) -> Result<Project> {
        let mut project = Project::of(inputs)?;
        let Settings { reading, preparation, seed, .. } = &mut project.settings;
        self.reading.apply(reading);
        self.preparation.apply(preparation);
        let row_filter = reading.row_filter;
        self.preparation.narrow(&mut reading.row_filter, preparation);
        // Another part of the same files is no change of the data.
        project.checksum.take_if(|_| {
            reading.row_filter != row_filter && project.inputs.iter().any(|input| input.is_dir())
        });
        set(seed, self.seed);
        // A project's credit is for its own tiles.
        if self.tiles.as_ref().is_some_and(|tiles| !tiles.is_same_map(&project.tiles)) {
            project.view.tiles_credit.clear();
        }
        set(&mut project.tiles, self.tiles.clone());
        set(&mut project.view.tiles_credit, self.tiles_credit.clone());
        Ok(project)
    }

    /// Applies `--threads` and `--memory`. Call it once, before any work.
    pub fn set_limits(&self) -> Result<()> {
        self.memory.inspect(|gigabytes| crate::memory::limit((gigabytes * 1e9) as u64));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        pool.build_global()
            .map_err(|error| Error::unsuitable(format!("No threads could be started: {error}.")))
    }
}

/// A flag that was given replaces the setting.
pub(super) fn set<T>(setting: &mut T, flag: Option<impl Into<T>>) {
    if let Some(value) = flag {
        *setting = value.into();
    }
}

pub(super) fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value: &f64| value.is_finite() && *value > 0.0)
        .ok_or("give a number above 0")
}
