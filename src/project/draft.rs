//! A copy of unsaved work that outlives a crash.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::Project;
use crate::error::{Error, Result};

const PROJECT: &str = "unsaved.whither";
/// Locked while a window owns the draft. It holds the path of the project's own file, if any.
const LOCK: &str = "lock";

/// Dropping it leaves its folder, as a crash does. Only [`Draft::discard`] removes that.
pub struct Draft {
    folder: PathBuf,
    lock: File,
}

impl Draft {
    /// Where this user's drafts are kept.
    pub fn home() -> Option<PathBuf> {
        directories::ProjectDirs::from("", "", "whither")
            .map(|dirs| dirs.data_local_dir().join("unsaved"))
    }

    pub fn new(home: &Path, file: Option<&Path>) -> Result<Self> {
        let create = || -> io::Result<Self> {
            fs::create_dir_all(home)?;
            let folder = tempfile::tempdir_in(home)?.keep();
            let mut lock = File::create_new(folder.join(LOCK))?;
            lock.lock()?;
            if let Some(file) = file {
                write!(lock, "{}", std::path::absolute(file)?.display())?;
            }
            Ok(Self { folder, lock })
        };
        create().map_err(|error| Error::file(home.display(), error))
    }

    /// The newest draft that no running window owns.
    pub fn orphan(home: &Path) -> Option<Self> {
        let adopt = |folder: PathBuf| {
            let saved = folder.join(PROJECT).metadata().ok()?.modified().ok()?;
            let lock = File::open(folder.join(LOCK)).ok()?;
            lock.try_lock().ok().map(|()| (saved, Self { folder, lock }))
        };
        let orphans = fs::read_dir(home).ok()?.filter_map(|entry| adopt(entry.ok()?.path()));
        orphans.max_by_key(|&(saved, _)| saved).map(|(_, draft)| draft)
    }

    /// Where to save the project.
    pub fn path(&self) -> PathBuf {
        self.folder.join(PROJECT)
    }

    pub fn read(&self) -> Result<Project> {
        let (mut lock, mut file) = (&self.lock, String::new());
        lock.rewind()
            .and_then(|()| lock.read_to_string(&mut file))
            .map_err(|error| Error::file(self.folder.display(), error))?;
        Ok(Project {
            file: (!file.is_empty()).then(|| file.into()),
            ..Project::read(&self.path())?
        })
    }

    pub fn discard(self) {
        // One that stays behind is only offered once more.
        let _ = fs::remove_file(self.path());
        drop(self.lock);
        let _ = fs::remove_dir_all(self.folder);
    }
}
