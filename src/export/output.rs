//! A file that appears only once it is complete.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// The temporary files of all outputs that are under way.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Keeps a temporary file in [`UNFINISHED`] for as long as it lives.
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        UNFINISHED.lock().retain(|path| *path != self.0);
    }
}

/// Create it before the work, so that a path that cannot be written is refused at once.
pub struct Output {
    path: PathBuf,
    /// Which of the allowed endings the name has.
    pub format: &'static str,
    draft: NamedTempFile,
    listed: Listed,
}

impl Output {
    /// For a file whose name may end as it likes.
    pub const ANY: &[&str] = &[""];
    pub const TABLES: &[&str] = &["csv", "md", "tex"];
    pub const MAP_TABLES: &[&str] = &["csv", "geojson", "parquet", "md", "tex"];
    pub const FIXES: &[&str] = &["csv", "geojson", "parquet", "gpx", "md", "tex"];
    pub const FIGURES: &[&str] = &["pdf", "svg", "png"];
    pub const FILMS: &[&str] = &["pdf", "svg", "png", "gif", "mp4"];

    pub fn new<'a>(
        path: &Path,
        formats: &[&'static str],
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Self> {
        let fault = |cause: String| Error::file(path.display(), cause);
        let format = formats.iter().find(|format| {
            format.is_empty()
                || path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(format))
        });
        let format = format
            .ok_or_else(|| fault(format!("give a name that ends in .{}.", formats.join(", ."))))?;
        let unwritable = |error: io::Error| fault(format!("cannot write there: {}.", error.kind()));
        let target = real_path(path).map_err(unwritable)?;
        if target.exists()
            && inputs
                .into_iter()
                .any(|input| input.canonicalize().is_ok_and(|input| input == target))
        {
            return Err(fault(
                "this is an input, and would be overwritten. Give another name.".into(),
            ));
        }
        let mut unfinished = UNFINISHED.lock();
        // A plain new file has the user's usual permissions; a temporary one would be private.
        let draft = tempfile::Builder::new()
            .prefix(".whither-")
            .make_in(folder_of(&target), |path| File::create_new(path))
            .map_err(unwritable)?;
        unfinished.push(draft.path().to_owned());
        Ok(Self { path: target, format, listed: Listed(draft.path().to_owned()), draft })
    }

    /// Whether `other` names this output's file, however it is spelled or linked.
    pub fn replaces(&self, other: &Path) -> bool {
        let ignores_case = cfg!(any(windows, target_os = "macos"));
        let is_same_name = |other: PathBuf| {
            other == self.path || ignores_case && other.as_os_str().eq_ignore_ascii_case(&self.path)
        };
        real_path(other).is_ok_and(is_same_name)
            || other.is_file()
                && self.path.is_file()
                && same_file::is_same_file(other, &self.path).unwrap_or(false)
    }

    /// Deletes the temporary files of all outputs. No new one is made until `exit` returns.
    pub fn discard_all<T>(exit: impl FnOnce() -> T) -> T {
        let unfinished = UNFINISHED.lock();
        unfinished.iter().for_each(|path| drop(std::fs::remove_file(path)));
        exit()
    }

    /// For another program to fill, before [`Self::write`] puts it in place.
    pub(super) fn draft_path(&self) -> &Path {
        self.draft.path()
    }

    /// Fills the file, and puts it in place.
    pub fn write(
        self,
        content: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
    ) -> Result<()> {
        let Self { path, listed: _listed, draft, .. } = self;
        let finish = || -> io::Result<()> {
            let mut writer = BufWriter::new(draft.as_file());
            content(&mut writer)?;
            writer.flush()?;
            if let Ok(replaced) = path.metadata() {
                draft.as_file().set_permissions(replaced.permissions())?;
            }
            draft.as_file().sync_all()
        };
        finish().map_err(|error| Error::file(path.display(), error))?;
        draft.persist(&path).map(drop).map_err(|error| Error::file(path.display(), error.error))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The one name of the file that `path` leads to through any links. The file need not exist yet.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    /// Links can form a ring.
    const MOST_LINKS: usize = 40;
    let followed = |path: &PathBuf| Some(folder_of(path).join(path.read_link().ok()?));
    path.canonicalize().or_else(|_| {
        let last = std::iter::successors(Some(path.to_owned()), followed).take(MOST_LINKS).last();
        let last = last.as_deref().unwrap_or(path);
        Ok(folder_of(last).canonicalize()?.join(last.file_name().unwrap_or_default()))
    })
}
