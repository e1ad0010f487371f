//! From what the user named to the files that are read.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::formats::may_hold_tracks;
use super::source::Store;
use super::studies::geolife;
use super::{FileTracks, Sample, Source, table_logs};
use crate::cancel::CancelToken;
use crate::error::{Error, Result};

/// What one reader reads at a time.
pub(super) enum Unit {
    File(Source),
    /// One of Google's months, beside the records that it was made from.
    Summary(Source),
    GeolifeUser(geolife::User),
}

impl Unit {
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let (files, labels) = match self {
            Self::File(source) | Self::Summary(source) => (std::slice::from_ref(source), None),
            Self::GeolifeUser(user) => (&user.files[..], user.labels.as_ref()),
        };
        files.iter().chain(labels)
    }

    pub fn was_in_folder(&self) -> bool {
        self.sources().any(|source| source.in_folder)
    }
}

/// The files behind `inputs`, each once, in the order given and by name within a folder.
pub(super) fn expand(inputs: &[PathBuf], token: &CancelToken) -> Result<Vec<Unit>> {
    let (mut sources, mut seen) = (Vec::new(), HashSet::new());
    for input in inputs {
        let found = match Sample::named_by(input)? {
            Some(sample) => vec![sample.source()],
            None => files_under(input, token)?,
        };
        for source in found {
            token.check()?;
            let identity = source.path.canonicalize().unwrap_or(source.path.clone());
            sources.extend(seen.insert(identity).then_some(source));
        }
    }
    Ok(units(sources))
}

pub(super) fn units(mut sources: Vec<Source>) -> Vec<Unit> {
    tell_namesakes_apart(&mut sources);
    let (recordings, mut others): (Vec<_>, Vec<_>) = sources.into_iter().partition(is_plt);
    let users = geolife::users(recordings, &mut others);
    let records = others.iter().filter(|source| source.path.ends_with("Records.json"));
    let summaries: Vec<_> =
        records.map(|source| source.path.with_file_name("Semantic Location History")).collect();
    let unit = |source: Source| {
        let is_summary = summaries.iter().any(|folder| source.path.starts_with(folder));
        if source.in_folder && is_summary { Unit::Summary(source) } else { Unit::File(source) }
    };
    others.into_iter().map(unit).chain(users.into_iter().map(Unit::GeolifeUser)).collect()
}

/// Also what Office, macOS and Spark leave beside files.
pub(super) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && name != "."
        || name.starts_with("~$")
        || ["__MACOSX", "_SUCCESS", "_metadata", "_common_metadata", "_delta_log", "_temporary"]
            .contains(&name)
}

fn is_plt(source: &Source) -> bool {
    let name = source.path.file_name().unwrap_or_default().to_ascii_lowercase();
    name.to_str().is_some_and(|name| name.trim_end_matches(".gz").ends_with(".plt"))
}

fn files_under(input: &Path, token: &CancelToken) -> Result<Vec<Source>> {
    let visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy())
    };
    let mut sources = Vec::new();
    for entry in
        WalkDir::new(input).follow_links(true).sort_by_file_name().into_iter().filter_entry(visible)
    {
        token.check()?;
        let entry = entry.map_err(|error| {
            let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
            Error::file(error.path().unwrap_or(input).display(), cause)
        })?;
        let in_folder = entry.depth() > 0;
        let wanted = entry.file_type().is_file() && may_hold_tracks(entry.path());
        if if in_folder { wanted } else { !entry.file_type().is_dir() } {
            sources.push(file(entry.into_path(), in_folder));
        }
    }
    table_logs::only_current(sources)
}

pub(super) fn file(path: PathBuf, in_folder: bool) -> Source {
    let bytes = path.metadata().map_or(0, |metadata| metadata.len() as usize);
    Source::new(path, Store::Disk, bytes, in_folder)
}

/// `anna/track.gpx` and `ben/track.gpx` are two objects.
fn tell_namesakes_apart(sources: &mut [Source]) {
    let mut bearers = HashMap::<String, Vec<&mut Source>>::new();
    for source in sources.iter_mut().filter(|source| !is_plt(source) && !source.is_part_of_table) {
        bearers.entry(source.name.clone()).or_default().push(source);
    }
    for namesakes in bearers.into_values().filter(|namesakes| namesakes.len() > 1) {
        let shared = shared_folder(namesakes.iter().map(|source| &*source.path));
        for source in namesakes {
            source.name = name_within(&shared, &source.path);
        }
    }
}

/// Ids end up in exports, so they hold only as much of a path as tells the owners apart.
pub(super) fn name_after_owners(parts: &mut [FileTracks]) {
    let shared = shared_folder(parts.iter().filter_map(|part| part.owner.as_ref()?.parent()));
    for part in parts {
        let Some(name) = part.owner.as_ref().map(|owner| name_within(&shared, owner)) else {
            continue;
        };
        for track in &mut part.tracks {
            (track.label.object, track.label.trip) = (name.as_str().into(), name.as_str().into());
        }
    }
}

fn shared_folder<'a>(paths: impl Iterator<Item = &'a Path> + Clone) -> PathBuf {
    let is_shared = |folder: &&Path| paths.clone().all(|path| path.starts_with(folder));
    let mut folders = paths.clone().take(1).flat_map(Path::ancestors);
    folders.find(is_shared).map(Into::into).unwrap_or_default()
}

fn name_within(folder: &Path, path: &Path) -> String {
    path.strip_prefix(folder).unwrap_or(path).display().to_string()
}

/// A short name for all of `inputs`.
pub fn title(inputs: &[PathBuf]) -> String {
    let Some((first, others)) = inputs.split_first() else { return "No input".into() };
    let name = match Sample::named_by(first) {
        Ok(Some(sample)) => sample.title().to_owned(),
        _ => first.file_name().unwrap_or(first.as_os_str()).to_string_lossy().into_owned(),
    };
    if others.is_empty() { name } else { format!("{name} and {} more", others.len()) }
}
