//! What the window remembers from one run to the next.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Project, is_sample};
use crate::error::{Error, Result};
use crate::export::Output;

/// A change to what is saved needs a new version, and a migration from each earlier one.
const VERSION: u64 = 1;
const MOST_RECENT: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preferences {
    whither_preferences: u64,
    /// `None` follows the system.
    pub is_dark: Option<bool>,
    pub window: WindowShape,
    /// The latest first.
    pub recent: Vec<Recent>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WindowShape {
    /// In the system's points, when it is not maximised.
    pub size: [f32; 2],
    pub is_maximised: bool,
    /// What Ctrl and + or − have made of the system's scale.
    pub zoom: f32,
}

/// A project, or inputs that were opened together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recent(pub Vec<PathBuf>);

impl Default for Preferences {
    fn default() -> Self {
        let window = WindowShape { size: [1440.0, 900.0], is_maximised: false, zoom: 1.0 };
        Self { whither_preferences: VERSION, is_dark: None, window, recent: Vec::new() }
    }
}

impl Preferences {
    /// This user's file.
    pub fn home() -> Option<PathBuf> {
        directories::ProjectDirs::from("", "", "whither")
            .map(|dirs| dirs.config_dir().join("preferences.json"))
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = match std::fs::read_to_string(path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
                return Ok(Self::default());
            }
            text => text.map_err(|error| Error::file(path.display(), error))?,
        };
        let found = serde_json::from_str(text.trim_start_matches('\u{feff}')).ok();
        found.filter(|found: &Self| found.whither_preferences == VERSION).ok_or_else(|| {
            Error::file(
                path.display(),
                "it is damaged, or from a newer whither. Delete it to start afresh.",
            )
        })
    }

    /// Changes the file as it is now, since another window may have written to it. One that cannot
    /// be read is left alone.
    pub fn change(path: &Path, change: impl FnOnce(&mut Self)) -> Result<Self> {
        let before = Self::read(path)?;
        let mut after = before.clone();
        change(&mut after);
        if after != before {
            path.parent()
                .map(std::fs::create_dir_all)
                .transpose()
                .map_err(|error| Error::file(path.display(), error))?;
            Output::new(path, &["json"], [])?
                .write(|out| Ok(serde_json::to_writer_pretty(out, &after)?))?;
        }
        Ok(after)
    }

    pub fn remember(&mut self, recent: Recent) {
        self.recent.retain(|other| *other != recent);
        self.recent.insert(0, recent);
        self.recent.truncate(MOST_RECENT);
    }
}

impl Recent {
    /// `None` for samples, which the first screen has anyway, and for paths that are not Unicode.
    pub fn of(project: &Project) -> Option<Self> {
        let paths = if project.file.is_some() { project.file.as_slice() } else { &project.inputs };
        let whole = |path: &PathBuf| {
            std::path::absolute(path)
                .ok()
                .filter(|whole| whole.to_str().is_some() && !is_sample(path))
        };
        paths.iter().map(whole).collect::<Option<_>>().map(Self)
    }

    pub fn name(&self) -> String {
        crate::import::title(&self.0)
    }

    pub fn folder(&self) -> String {
        self.0
            .first()
            .and_then(|path| path.parent())
            .map(|folder| folder.display().to_string())
            .unwrap_or_default()
    }
}
