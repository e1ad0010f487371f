//! Garmin's TCX. Each activity or course is a recording.

use super::Recorder;
use crate::error::Result;
use crate::import::source::Text;
use crate::import::times::Written;
use crate::import::xml::{self, Step};
use crate::import::{Job, Part, Source, fields};
use crate::trajectory::Time;

pub(in crate::import) fn read(source: &Source, text: Text, job: &Job) -> Result<Part> {
    let mut recorder = Recorder::new(source, job);
    let (mut is_in_point, mut lat, mut lon, mut time) = (false, None, None, None);
    let is_cut_short = xml::walk(source, text, |path, step| {
        match (path, step) {
            ([.., "Activity"], Step::Open(element)) => {
                recorder.label.mode =
                    element.attribute("Sport").filter(|sport| sport != "Other").map(Into::into);
            }
            ([.., "Activity" | "Course"], Step::Close(_)) => recorder.end_run(),
            ([.., "Trackpoint"], Step::Open(_)) => {
                (is_in_point, lat, lon, time) = (true, None, None, Some(Time::UNKNOWN))
            }
            ([.., "Trackpoint"], Step::Close(_)) => {
                is_in_point = false;
                recorder.point(lat.zip(lon), time)?;
            }
            (_, Step::Close(text)) if is_in_point && !text.is_empty() => match path {
                [.., "Trackpoint", "Time"] => time = Written::parse(text).and_then(Written::in_utc),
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
