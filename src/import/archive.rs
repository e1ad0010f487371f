//! A zip file, read like a folder.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use zip::ZipArchive;

use super::shared_file::SharedFile;
use super::source::Store;
use super::tables::workbook;
use super::{Found, Job, Source, inputs, limits, table_logs};
use crate::error::Result;

/// A zip file can be made to hold itself.
const MOST_LEVELS: usize = 4;

#[derive(Clone)]
pub(super) struct Archive {
    zip: ZipArchive<SharedFile>,
    /// Its members' size over that of the outermost archive.
    pub growth: f64,
    level: usize,
}

impl Archive {
    pub fn member(&mut self, number: usize) -> io::Result<impl Read> {
        self.zip
            .by_index(number)
            .map_err(|error| io::Error::other(format!("it cannot be unpacked: {error}.")))
    }
}

pub(super) fn read(source: &Source, file: File, job: &Job) -> Result<Found> {
    let damaged = |error: &dyn std::fmt::Display| {
        source.fault(None, format!("the archive is damaged or cut short: {error}."))
    };
    let packed = file.metadata().map_err(|error| damaged(&error))?.len();
    let file = SharedFile::new(file, packed);
    let mut zip = ZipArchive::new(file.clone()).map_err(|error| damaged(&error))?;
    let (mut members, mut unpacked) = (Vec::new(), 0u64);
    for number in 0..zip.len() {
        let member = zip.by_index_raw(number).map_err(|error| damaged(&error))?;
        unpacked = unpacked.saturating_add(member.size());
        let name = member.name().map_err(|error| damaged(&error))?.replace('\\', "/");
        members.extend((member.is_file() && !member.is_symlink()).then_some((
            name,
            number,
            member.size(),
        )));
    }
    let growth = limits::growth(source.growth(), packed, unpacked)
        .map_err(|error| source.fault(None, error))?;
    let has = |wanted: &str| members.iter().any(|(name, ..)| name == wanted);
    if has("xl/workbook.xml") {
        return workbook::read_xlsx(source, file, job);
    } else if has("content.xml") && has("mimetype") {
        return workbook::read_other::<calamine::Ods<_>, _>(source, file, job);
    } else if has("[Content_Types].xml") {
        return Err(
            source.no_tracks("this is an Office file, but no .xlsx. Save the table as one.")
        );
    }
    if let Some(cause) = members.iter().find_map(|(name, ..)| table_logs::refusal_of_member(name)) {
        return Err(source.fault(None, cause));
    }
    let level = if let Store::Member(outer, _) = &source.store { outer.level + 1 } else { 1 };
    if level > MOST_LEVELS {
        return Err(
            source.fault(None, "archives lie within each other deeper than the limit of 4.")
        );
    }

    let archive = Archive { zip, growth, level };
    members.retain(|(name, ..)| {
        !name.split('/').any(inputs::is_hidden) && inputs::may_hold_tracks(Path::new(name))
    });
    members.sort();
    let member = |(name, number, size): (String, usize, u64)| {
        let path = source.path.join(name.trim_start_matches('/'));
        let member = Source::new(path, Store::Member(archive.clone(), number), size as usize, true);
        // The document in every KMZ has this name.
        if name == "doc.kml" { Source { name: source.name.clone(), ..member } } else { member }
    };
    let found = job.read_all(&inputs::units(members.into_iter().map(member).collect()))?;
    if found.parts.is_empty() && found.passed_over.is_empty() {
        return Err(source
            .no_tracks(format!("nothing in the archive holds tracks. {}", super::formats::KNOWN)));
    }
    Ok(found)
}
