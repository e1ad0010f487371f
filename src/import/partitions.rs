//! Folders such as `vehicle=7/day=2`, into which Spark, Hive and DuckDB move a table's columns.

use std::path::Path;

use percent_encoding::percent_decode_str;

use super::tables::may_name_objects;
use super::times::RawTime;

/// Stands for an empty value.
const HIVE_NULL: &str = "__HIVE_DEFAULT_PARTITION__";

/// The name and the value of each such folder above `file`, outermost first.
pub(super) fn of(file: &Path) -> Vec<(String, String)> {
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let folders = file.parent().into_iter().flatten();
    let pairs = folders.filter_map(|folder| folder.to_str()?.split_once('='));
    let cell =
        |(name, value)| (decoded(name), decoded(if value == HIVE_NULL { "" } else { value }));
    pairs.map(cell).filter(|(name, _)| !name.is_empty()).collect()
}

/// How many of them lie directly above `file`. One farther up may be any folder with such a name.
pub(super) fn depth(file: &Path) -> usize {
    let folders = file.parent().into_iter().flat_map(|folder| folder.iter().rev());
    folders
        .take_while(|folder| folder.to_str().is_some_and(|name| name.find('=') > Some(0)))
        .count()
}

/// Whether a program split a table into `file` and others, and gave them names that mean nothing.
pub(super) fn is_shard(file: &Path, is_partitioned: bool) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.split('.').next().unwrap_or_default();
    let is_numbered = |start: &str| {
        stem.strip_prefix(start)
            .is_some_and(|rest| rest.chars().next().is_none_or(|c| c.is_ascii_digit()))
    };
    let is_code = stem.chars().all(|c| c.is_ascii_hexdigit() || "-_".contains(c));
    is_numbered("part-0")
        || is_numbered("data_") && name.ends_with(".parquet")
        || is_partitioned
            && (is_code && (stem.len() >= 16 || stem.starts_with('0'))
                || ["data", "data_", "part", "part.", "part-"].into_iter().any(is_numbered))
}

/// The object of a file whose table has no column for it: the values of its folders that are no dates
/// and have no other role, with the file's own name unless it is a shard. Else it is the table's folder.
pub(super) fn object(
    file: &Path,
    own_name: Option<&str>,
    partitions: &[(String, String)],
) -> Option<String> {
    let is_date = |value: &str| !matches!(RawTime::parse(value), None | Some(RawTime::Number(_)));
    let telling =
        partitions.iter().filter(|(name, value)| may_name_objects(name) && !is_date(value));
    let parts: Vec<_> = telling.map(|(_, value)| &**value).chain(own_name).collect();
    if parts.is_empty() {
        let whole = std::path::absolute(file).ok()?;
        let mut folders = whole.parent()?.iter().rev().map(|folder| folder.to_string_lossy());
        return folders.find(|folder| !folder.contains('=')).map(Into::into);
    }
    Some(parts.join("/"))
}
