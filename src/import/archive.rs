//! A zip file, read like a folder.

use std::io::{self, Read};
use std::path::Path;

use calamine::{Ods, Reader, Sheets, Xlsx};
use zip::ZipArchive;

use super::formats::{self, BinaryFormat};
use super::shared_file::SharedFile;
use super::source::{Store, Stream};
use super::tables::workbook;
use super::{Loader, ReadResults, Source, inputs, limits, table_logs};
use crate::error::Result;

pub(super) const FORMAT: BinaryFormat = BinaryFormat {
    name: "zip archives",
    endings: "zip kmz",
    recognises: |head| matches!(head, [b'P', b'K', 3 | 5, 4 | 6, ..]),
    read,
};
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

fn read(source: &Source, stream: Stream, loader: &Loader) -> Result<ReadResults> {
    let damaged = |error: &dyn std::fmt::Display| {
        source.fault(None, format!("the archive is damaged or cut short: {error}."))
    };
    let file = stream.seekable(source)?;
    let mut zip = ZipArchive::new(file.clone()).map_err(|error| damaged(&error))?;
    let (mut members, mut unpacked) = (Vec::new(), 0u64);
    for number in 0..zip.len() {
        let member = zip.by_index_raw(number).map_err(|error| damaged(&error))?;
        unpacked = unpacked.saturating_add(member.size());
        let name = member.name().map_err(|error| damaged(&error))?.replace('\\', "/");
        if member.is_file() && !member.is_symlink() {
            members.push((name, number, member.size()));
        }
    }
    let growth = limits::growth(source.growth(), file.length, unpacked);
    let growth = growth.map_err(source.io_fault(None))?;
    let has = |wanted: &str| members.iter().any(|(name, ..)| name == wanted);
    if has("xl/workbook.xml") {
        return workbook::read(source, file, |file| Ok(Sheets::Xlsx(Xlsx::new(file)?)), loader);
    } else if has("content.xml") && has("mimetype") {
        return workbook::read(source, file, |file| Ok(Sheets::Ods(Ods::new(file)?)), loader);
    } else if has("[Content_Types].xml") {
        let cause = "this is an Office file, but no .xlsx. Save the table as one.";
        return Err(source.no_tracks(cause));
    }
    if let Some(cause) = members.iter().find_map(|(name, ..)| table_logs::refusal_of_member(name)) {
        return Err(source.fault(None, cause));
    }
    let level = if let Store::Member(outer, _) = &source.store { outer.level + 1 } else { 1 };
    if level > MOST_LEVELS {
        let cause = "archives lie within each other deeper than the limit of 4.";
        return Err(source.fault(None, cause));
    }

    let archive = Archive { zip, growth, level };
    members.retain(|(name, ..)| {
        !name.split('/').any(inputs::is_hidden) && formats::may_hold_tracks(Path::new(name))
    });
    members.sort();
    let member = |(name, number, size): (String, usize, u64)| {
        let path = source.path.join(name.trim_start_matches('/'));
        let member = Source::new(path, Store::Member(archive.clone(), number), size as usize, true);
        // The document in every KMZ has this name.
        if name == "doc.kml" { Source { name: source.name.clone(), ..member } } else { member }
    };
    let found = loader.read_all(&inputs::units(members.into_iter().map(member).collect()))?;
    if found.parts.is_empty() && found.passed_over.is_empty() {
        let cause = format!("nothing in the archive holds tracks. {}", formats::known());
        return Err(source.no_tracks(cause));
    }
    Ok(found)
}
