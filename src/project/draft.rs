//! A copy of unsaved work that outlives a crash.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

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
            let lock = File::open(folder.join(LOCK)).ok()?;
            Some(Self { folder, lock })
                .filter(|draft| draft.saved().is_some() && draft.lock.try_lock().is_ok())
        };
        let orphans = fs::read_dir(home).ok()?.filter_map(|entry| adopt(entry.ok()?.path()));
        orphans.max_by_key(Self::saved)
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
        // A project that was saved after the crash must not be replaced unasked.
        let is_older =
            |file: &PathBuf| file.metadata().and_then(|file| file.modified()).ok() <= self.saved();
        let file = Some(PathBuf::from(&file)).filter(|path| !file.is_empty() && is_older(path));
        Ok(Project { file, ..Project::read(&self.path())? })
    }

    fn saved(&self) -> Option<SystemTime> {
        self.path().metadata().ok()?.modified().ok()
    }

    /// Such as `study.whither, 15 Jun 2024, 13:05`.
    pub fn describe(&self) -> Option<String> {
        let (project, saved) =
            (self.read().ok()?, jiff::ZonedDateTime::try_from(self.saved()?).ok()?);
        let name = project.file.as_ref().or(project.inputs.first())?.file_name()?;
        Some(format!("{}, {}", name.display(), saved.strftime("%-d %b %Y, %H:%M")))
    }

    pub fn discard(self) {
        // One that stays behind is only offered once more.
        let _ = fs::remove_file(self.path());
        drop(self.lock);
        let _ = fs::remove_dir_all(self.folder);
    }
}
