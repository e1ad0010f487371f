//! A file that appears only once it is complete.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// Create it before the work, so that a path that cannot be written is refused at once.
pub struct Output {
    path: PathBuf,
    /// Which of the allowed endings the name has.
    pub format: &'static str,
    draft: NamedTempFile,
}

impl Output {
    pub const TABLES: &[&str] = &["csv", "md", "tex"];
    pub const MAP_TABLES: &[&str] = &["csv", "geojson", "parquet", "md", "tex"];
    pub const FIXES: &[&str] = &["csv", "geojson", "parquet", "gpx", "md", "tex"];
    pub const FIGURES: &[&str] = &["pdf", "svg", "png"];
    pub const REPLAYS: &[&str] = &["pdf", "svg", "png", "gif"];

    pub fn new<'a>(
        path: &Path,
        formats: &[&'static str],
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Self> {
        let fault = |cause: String| Error::file(path.display(), cause);
        let format = formats.iter().find(|format| {
            path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(format))
        });
        let format = format
            .ok_or_else(|| fault(format!("give a name that ends in .{}.", formats.join(", ."))))?;
        // Through a link, the file that it leads to is replaced.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if target.exists()
            && inputs
                .into_iter()
                .any(|input| input.canonicalize().is_ok_and(|input| input == target))
        {
            return Err(fault(
                "this is an input, and would be overwritten. Give another name.".into(),
            ));
        }
        let folder = target
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        // A plain new file has the user's usual permissions; a temporary one would be private.
        let draft = tempfile::Builder::new()
            .prefix(".whither-")
            .make_in(folder, |path| File::create_new(path));
        let draft =
            draft.map_err(|error| fault(format!("cannot write there: {}.", error.kind())))?;
        Ok(Self { path: target, format, draft })
    }

    /// Fills the file, and puts it in place.
    pub fn write(
        self,
        content: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
    ) -> Result<()> {
        let Self { path, draft, .. } = self;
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
