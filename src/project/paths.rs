//! Paths as a project's file holds them: from its own folder, with slashes on every system.

use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result};

/// The real folder that holds `file`.
pub(super) fn folder_of(file: &Path) -> Result<PathBuf> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
    folder.unwrap_or(Path::new(".")).canonicalize().map_err(|e| Error::file(file.display(), e))
}

/// The way from `folder` to `path`. A link keeps its name, which may be an object's id.
pub(super) fn relative(path: &Path, folder: &Path) -> PathBuf {
    let plain = std::path::absolute(path).unwrap_or(path.to_owned());
    let is_inside =
        plain.starts_with(folder) && !plain.components().any(|c| c == Component::ParentDir);
    let real = || Some(folder_of(&plain).ok()?.join(plain.file_name()?));
    let path = real().filter(|_| !is_inside).unwrap_or(plain.clone());
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    // On another drive.
    if shared == 0 {
        return plain;
    }
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let parts: Vec<_> = up
        .chain(path.components().skip(shared))
        .map(|part| part.as_os_str().to_string_lossy())
        .collect();
    if parts.is_empty() { ".".into() } else { parts.join("/").into() }
}

/// Where `stored` leads from `folder`. Windows contacts the host of a path such as `\\host\share`
/// as soon as it is looked at, so only its last part counts, and the user locates the file.
pub(super) fn resolved(stored: &Path, folder: &Path) -> PathBuf {
    let (text, slashes) = (stored.to_string_lossy(), ['/', '\\']);
    if text.strip_prefix(slashes).is_some_and(|rest| rest.starts_with(slashes)) {
        return folder.join(text.rsplit(slashes).next().unwrap_or_default());
    }
    let ups = stored.components().take_while(|&part| part == Component::ParentDir).count();
    let top = folder.ancestors().take(ups + 1).last().unwrap_or(folder);
    top.join(stored.components().skip(ups).collect::<PathBuf>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_path_leads_up_and_down_but_to_no_other_computer() {
        let lead = |stored: &str| resolved(Path::new(stored), Path::new("/study/paper"));
        assert_eq!(lead("../data/a.csv"), Path::new("/study/data/a.csv"));
        assert_eq!(lead(r"\\host\share\a.csv"), Path::new("/study/paper/a.csv"));
    }
}
