//! Folders whose log says which of their files still count: Delta Lake, Iceberg and Hudi.
//!
//! They keep the files of deleted and rewritten rows, so reading every file would bring those back.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::Source;
use crate::error::{Error, Result};

const DELTA_LOG: &str = "_delta_log";
const WAY_OUT: &str = "Write the table as plain Parquet with Spark or DuckDB, and open that.";

/// Drops the files that their Delta table has removed, or never took in.
pub(super) fn only_current(sources: Vec<Source>) -> Result<Vec<Source>> {
    let (mut tables, mut kept) = (HashMap::<PathBuf, Option<HashSet<PathBuf>>>::new(), Vec::new());
    for source in sources {
        let mut counts = true;
        if source.in_folder && source.path.extension().is_some_and(|ending| ending == "parquet") {
            let whole = std::path::absolute(&source.path).unwrap_or_default();
            for folder in whole.ancestors().skip(1) {
                if !tables.contains_key(folder) {
                    tables.insert(folder.to_owned(), current_files(folder)?);
                }
                counts &= tables[folder].as_ref().is_none_or(|files| files.contains(&whole));
            }
        }
        kept.extend(counts.then_some(source));
    }
    Ok(kept)
}

/// Why an archive with a member of this name is refused, if it is.
pub(super) fn refusal_of_member(name: &str) -> Option<&'static str> {
    let has_log = name.split('/').any(|part| [DELTA_LOG, ".hoodie"].contains(&part));
    (has_log || name.rsplit('/').nth(1) == Some("metadata") && is_iceberg_metadata(name)).then_some(
        "it holds a table whose log says which rows are deleted. Unpack it, and open its folder.",
    )
}

fn is_iceberg_metadata(name: &str) -> bool {
    name.ends_with(".metadata.json")
}

/// `None` if `folder` is not a table with a log.
fn current_files(folder: &Path) -> Result<Option<HashSet<PathBuf>>> {
    let refusal = |cause: &str| Error::file(folder.display(), format!("{cause}. {WAY_OUT}"));
    let names = |inner: &str| -> Vec<String> {
        let entries = folder.join(inner).read_dir().into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
    };
    let version = |name: &String| name.strip_suffix(".json")?.parse::<usize>().ok();
    let mut versions: Vec<_> = names(DELTA_LOG).iter().filter_map(version).collect();
    versions.sort_unstable();
    if !folder.join(DELTA_LOG).is_dir() {
        let has_log = folder.join(".hoodie").is_dir()
            || names("metadata").iter().any(|name| is_iceberg_metadata(name));
        let cause = "this is an Iceberg or Hudi table, whose files may hold deleted rows";
        return if has_log { Err(refusal(cause)) } else { Ok(None) };
    } else if versions.last().is_none_or(|last| last + 1 != versions.len()) {
        return Err(refusal("the log of this Delta table no longer goes back to its start"));
    }

    // Each file, and whether some of its rows are deleted.
    let (mut files, mut renames_columns) = (HashMap::new(), false);
    for version in versions {
        let path = folder.join(DELTA_LOG).join(format!("{version:020}.json"));
        let damaged = |cause: &dyn ToString| Error::file(path.display(), cause.to_string());
        let text = std::fs::read_to_string(&path).map_err(|error| damaged(&error))?;
        let actions = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
        let actions = actions.collect::<Result<Vec<_>, _>>().map_err(|error| damaged(&error))?;
        let file = |entry: &Value| {
            Some(folder.join(&*percent_decode_str(entry["path"].as_str()?).decode_utf8_lossy()))
        };
        // One version may remove a file and add it again.
        for removed in actions.iter().filter_map(|action| file(&action["remove"])) {
            files.remove(&removed);
        }
        for action in &actions {
            let added = &action["add"];
            files.extend(file(added).zip(Some(added["deletionVector"].is_object())));
            if let Some(settings) = action["metaData"].get("configuration") {
                let mode = settings["delta.columnMapping.mode"].as_str();
                renames_columns = mode.is_some_and(|mode| mode != "none");
            }
        }
    }
    if renames_columns || files.values().any(|&has_deleted_rows| has_deleted_rows) {
        Err(refusal("this Delta table has deletion vectors or column mapping"))
    } else if files.keys().any(|file| !file.starts_with(folder) || !file.is_file()) {
        Err(refusal("the log of this Delta table names files that are not in its folder"))
    } else {
        Ok(Some(files.into_keys().collect()))
    }
}
