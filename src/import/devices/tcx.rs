//! Garmin's TCX. Each activity or course is a recording.

use super::Recorder;
use crate::error::Result;
use crate::import::formats::TextFormat;
use crate::import::source::Text;
use crate::import::times::RawTime;
use crate::import::xml::{self, Tag};
use crate::import::{FileTracks, Loader, Source, fields};
use crate::trajectory::Time;

pub(in crate::import) const FORMAT: TextFormat = TextFormat {
    name: "TCX",
    endings: "tcx",
    recognises: |start| xml::has_root(start, &["TrainingCenterDatabase"]),
    read,
};

fn read(source: &Source, text: Text, loader: &Loader) -> Result<FileTracks> {
    let mut recorder = Recorder::new(source, loader);
    let (mut is_in_point, mut lat, mut lon, mut time) = (false, None, None, None);
    let is_cut_short = xml::walk(source, text, |path, tag| {
        match (path, tag) {
            ([.., "Activity"], Tag::Open(element)) => {
                recorder.label.mode =
                    element.attribute("Sport").filter(|sport| sport != "Other").map(Into::into);
            }
            ([.., "Activity" | "Course"], Tag::Close(_)) => recorder.end_run(),
            ([.., "Trackpoint"], Tag::Open(_)) => {
                (is_in_point, lat, lon, time) = (true, None, None, Some(Time::UNKNOWN))
            }
            ([.., "Trackpoint"], Tag::Close(_)) => {
                is_in_point = false;
                recorder.point(lat.zip(lon), time)?;
            }
            (_, Tag::Close(text)) if is_in_point && !text.is_empty() => match path {
                [.., "Trackpoint", "Time"] => time = RawTime::parse(text).and_then(RawTime::in_utc),
                [.., "LatitudeDegrees"] => lat = fields::number(text),
                [.., "LongitudeDegrees"] => lon = fields::number(text),
                [.., name, "Value"] | [.., name] => recorder.note(name, text),
                [] => {}
            },
            _ => {}
        }
        Ok(())
    })?;
    recorder.finish(is_cut_short, "it has no track points.")
}
