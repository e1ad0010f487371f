//! Telling a file's format by its content, whatever its name.

use std::cell::Cell;
use std::io::BufReader;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::devices::{fit, gpx, nmea, tcx};
use super::documents::{json, kml, owntracks};
use super::source::Text;
use super::studies::cabspotting;
use super::tables::{delimited, parquet, workbook};
use super::{Found, Job, Part, Source, archive, xml};
use crate::error::Result;

pub(super) const KNOWN: &str = "whither reads delimited text, workbooks, Parquet, GPX, KML, TCX, FIT, NMEA, \
     GeoJSON, Google's location history, OwnTracks, GeoLife and Cabspotting, also in .gz and .zip.";

pub(super) fn read(source: &Source, job: &Job) -> Result<Found> {
    source.open(job, |stream| match &stream.head[..] {
        [b'P', b'K', 3 | 5, 4 | 6, ..] => archive::read(source, stream.seekable(source)?, job),
        [b'P', b'A', b'R', b'1', ..] => {
            contained(source, || parquet::read(source, stream.seekable(source)?, job))
                .map(Found::from)
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => workbook::read_other::<calamine::Xls<_>, _>(
            source,
            BufReader::new(stream.seekable(source)?),
            job,
        ),
        [12 | 14, _, _, _, _, _, _, _, b'.', b'F', b'I', b'T', ..] => {
            contained(source, || fit::read(source, stream.bytes(), job)).map(Found::from)
        }
        head if head.starts_with(b"SQLite format") || head.starts_with(b"\0\0\x27\x0a") => {
            Err(source.no_tracks("GeoPackages, other databases and shapefiles are not read. Export the layer as GeoJSON, CSV or Parquet."))
        }
        head if head.get(257..262) == Some(b"ustar") => Err(source.no_tracks("tar archives are not read. Unpack it, and open its folder.")),
        _ => {
            let text = stream.text(source, job)?;
            let legacy = text.legacy;
            let mut part = read_text(source, text, job)?;
            legacy
                .inspect(|encoding| part.report.assume(format!("Text is in {}.", encoding.name())));
            Ok(part.into())
        }
    })
}

fn read_text(source: &Source, text: Text, job: &Job) -> Result<Part> {
    // A sequence of GeoJSON texts has this separator before each.
    let start = text.head.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{1e}');
    let unknown = || Err(source.no_tracks(format!("this format is not supported. {KNOWN}")));
    if start.is_empty() && text.head.len() < 1024 {
        Err(source.no_tracks("the file is empty."))
    } else if let Some(root) = xml::root(start) {
        match &*root {
            "gpx" => gpx::read(source, text, job),
            "kml" | "Document" | "Folder" | "Placemark" => kml::read(source, text, job),
            "TrainingCenterDatabase" => tcx::read(source, text, job),
            _ => unknown(),
        }
    } else if json::recognises(start) {
        json::read(source, text, job)
    } else if owntracks::recognises(start) {
        owntracks::read(source, text, job)
    } else if nmea::recognises(start) {
        contained(source, || nmea::read(source, text, job))
    } else if start.chars().take(200).filter(|&c| c == '\0').count() > 4 {
        Err(source.no_tracks(format!("this is not text, or it is UTF-16 without a byte-order mark, which needs --encoding. {KNOWN}")))
    } else if cabspotting::recognises(start) {
        cabspotting::read(source, text, job)
    } else {
        delimited::read(source, text, job)
    }
}

/// Libraries for binary formats panic on some damaged files. That is the file's fault, not a bug to report.
pub(super) fn contained<T>(source: &Source, read: impl FnOnce() -> Result<T>) -> Result<T> {
    thread_local!(static IS_CONTAINED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_CONTAINED.get() {
                usual(panic);
            }
        }));
    });
    let before = IS_CONTAINED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    IS_CONTAINED.set(before);
    outcome.unwrap_or_else(|_| Err(source.fault(None, "the file is damaged.")))
}
