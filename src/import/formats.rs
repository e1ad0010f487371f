//! The formats that are read. Each is told by its content, whatever the file's name.

use std::path::Path;

use super::devices::{fit, gpx, nmea, tcx};
use super::documents::{json, kml, owntracks};
use super::source::{Stream, Text};
use super::studies::cabspotting;
use super::tables::{delimited, parquet, workbook};
use super::{FileTracks, Loader, ReadResults, Source, archive, fields};
use crate::error::{Message, Result};

/// The first that recognises a file reads it.
const FORMATS: &[&dyn Format] = &[
    &archive::FORMAT,
    &parquet::FORMAT,
    &workbook::FORMAT,
    &fit::FORMAT,
    &gpx::FORMAT,
    &kml::FORMAT,
    &tcx::FORMAT,
    &json::FORMAT,
    &owntracks::FORMAT,
    &nmea::FORMAT,
    &cabspotting::FORMAT,
    &delimited::FORMAT,
];

trait Format {
    /// Its name in messages, and the endings of the files that are looked at inside a folder.
    fn name_and_endings(&self) -> (&str, &str);
    fn recognises(&self, stream: &Stream) -> bool;
    fn read(&self, source: &Source, stream: Stream, loader: &Loader) -> Result<ReadResults>;
}

/// A format that is told by its first bytes.
pub(super) struct BinaryFormat {
    pub name: &'static str,
    pub endings: &'static str,
    pub recognises: fn(&[u8]) -> bool,
    pub read: fn(&Source, Stream, &Loader) -> Result<ReadResults>,
}

/// A format that is told by the start of its text, in any encoding.
pub(super) struct TextFormat {
    pub name: &'static str,
    pub endings: &'static str,
    pub recognises: fn(&str) -> bool,
    pub read: fn(&Source, Text, &Loader) -> Result<FileTracks>,
}

impl Format for BinaryFormat {
    fn name_and_endings(&self) -> (&str, &str) {
        (self.name, self.endings)
    }

    fn recognises(&self, stream: &Stream) -> bool {
        (self.recognises)(&stream.head)
    }

    fn read(&self, source: &Source, stream: Stream, loader: &Loader) -> Result<ReadResults> {
        (self.read)(source, stream, loader)
    }
}

impl Format for TextFormat {
    fn name_and_endings(&self) -> (&str, &str) {
        (self.name, self.endings)
    }

    fn recognises(&self, stream: &Stream) -> bool {
        refusal(stream).is_none() && (self.recognises)(stream.start_of_text())
    }

    fn read(&self, source: &Source, stream: Stream, loader: &Loader) -> Result<ReadResults> {
        let legacy = stream.legacy_encoding();
        let mut part = (self.read)(source, stream.text(source)?, loader)?;
        legacy.inspect(|encoding| part.report.assume(format!("Text is in {}.", encoding.name())));
        Ok(part.into())
    }
}

pub(super) fn read(source: &Source, loader: &Loader) -> Result<ReadResults> {
    source.open(loader, |stream| {
        if let Some(format) = FORMATS.iter().find(|format| format.recognises(&stream)) {
            return format.read(source, stream, loader);
        }
        Err(source.no_tracks(match refusal(&stream) {
            Some(cause) => cause.into(),
            None if fields::is_binary(stream.start_of_text()) => {
                let action = "If it is UTF-16 without a byte-order mark, say so";
                Message::new(format!("this is not text. {}", known()))
                    .remedy(action, "encoding", "")
            }
            None => format!("this format is not supported. {}", known()).into(),
        }))
    })
}

/// For what is not read, though it may look like text.
fn refusal(stream: &Stream) -> Option<&'static str> {
    let head = &stream.head;
    if head.starts_with(b"SQLite format") || head.starts_with(b"\0\0\x27\x0a") {
        Some(
            "GeoPackages, other databases and shapefiles are not read. Export the layer as GeoJSON, CSV or Parquet.",
        )
    } else if head.get(257..262) == Some(b"ustar") {
        Some("tar archives are not read. Unpack it, and open its folder.")
    } else {
        (head.len() < 1024 && stream.start_of_text().is_empty()).then_some("the file is empty.")
    }
}

/// GeoLife is a layout of folders, which `inputs.rs` finds.
pub(super) fn known() -> String {
    let names: Vec<_> = FORMATS.iter().rev().map(|format| format.name_and_endings().0).collect();
    format!("whither reads {} and GeoLife's folders, also in .gz.", names.join(", "))
}

/// Whether a file in a folder or an archive is looked at.
pub(super) fn may_hold_tracks(path: &Path) -> bool {
    let own = FORMATS.iter().flat_map(|format| format.name_and_endings().1.split(' '));
    let mut endings = own.chain(["gz", "plt"]);
    path.extension().is_none_or(|found| endings.any(|ending| found.eq_ignore_ascii_case(ending)))
}
