//! The options that concern the whole program.

use std::path::PathBuf;

use clap::Args;
use clap::builder::FalseyValueParser;

use super::flags::Flags;
use crate::core::basemap::TileSource;
use crate::core::{Error, Project, Result, limit_memory};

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
    /// Log each stage with its time to standard error. RUST_LOG chooses more finely
    #[arg(long)]
    verbose: bool,
    /// The threads to compute on [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Refuse work that would take the program past this much memory [default: what is free]
    #[arg(long, value_name = "GB", value_parser = positive)]
    memory: Option<f64>,
    #[command(flatten)]
    pub flags: Flags,
}

impl Common {
    /// What `inputs` ask for, with these options laid over a project's own.
    pub fn project(&self, inputs: &[PathBuf]) -> Result<Project> {
        let mut project = Project::of(inputs)?;
        if let Some(tiles) = &self.tiles {
            // A project's credit is for its own tiles.
            if !tiles.is_same_map(&project.tiles) {
                project.view.tiles_credit.clear();
            }
            project.tiles = tiles.clone();
        }
        project.with(&self.flags.0)
    }

    /// Applies `--verbose`, `--threads` and `--memory`. Call it once, before any work.
    pub fn set_up(&self) -> Result<()> {
        let filter = if self.verbose { "warn,whither=info" } else { "off" };
        env_logger::init_from_env(env_logger::Env::new().default_filter_or(filter));
        self.memory.inspect(|gigabytes| limit_memory((gigabytes * 1e9) as u64));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        pool.build_global()
            .map_err(|error| Error::unsuitable(format!("No threads could be started: {error}.")))
    }
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value: &f64| value.is_finite() && *value > 0.0)
        .ok_or("give a number above 0")
}
