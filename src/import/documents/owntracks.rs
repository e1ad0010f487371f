//! The files of OwnTracks' recorder: on each line a time, a topic and a message in JSON, between tabs.

use serde_json::Value;

use super::geojson::properties;
use crate::error::Result;
use crate::import::devices::Recorder;
use crate::import::fields::{self, UNREADABLE_ROW};
use crate::import::formats::TextFormat;
use crate::import::join::Ids;
use crate::import::source::Text;
use crate::import::times::RawTime;
use crate::import::{FileTracks, Loader, Source};

pub(in crate::import) const FORMAT: TextFormat =
    TextFormat { name: "OwnTracks", endings: "rec", recognises, read };

/// The time at which a message arrived, and the message.
fn parse(line: &str) -> Option<(&str, Value)> {
    let (arrived, rest) = line.split_once('\t')?;
    let message: Value = serde_json::from_str(rest.split_once('\t')?.1).ok()?;
    message["_type"].is_string().then_some((arrived, message))
}

fn recognises(head: &str) -> bool {
    head.split(['\r', '\n']).take(10).any(|line| parse(line).is_some())
}

fn read(source: &Source, text: Text, loader: &Loader) -> Result<FileTracks> {
    let mut recorder = Recorder::new(source, loader);
    // The recorder keeps a file for each month, as `USER/DEVICE/2024-06.rec`.
    let month = source.name.rsplit('/').next().unwrap_or_default().trim_end_matches(".rec");
    if format!("{month}-01").parse::<jiff::civil::Date>().is_ok() {
        let path = std::path::absolute(&source.path).unwrap_or_default();
        (recorder.part.owner, recorder.part.ids) = (path.parent().map(Into::into), Ids::Shared);
    }
    source.lines(text, |_, line| {
        match parse(line) {
            Some((arrived, message)) if message["_type"] == "location" => {
                let mut cells = properties(&message);
                let mut take = |wanted: &str| {
                    cells.extract_if(.., |(name, _)| name == wanted).last().map(|(_, value)| value)
                };
                let [lat, lon, taken, _] = ["lat", "lon", "tst", "_type"].map(&mut take);
                let [lat, lon] = [lat, lon].map(|text| fields::number(&text?));
                let time =
                    RawTime::parse(taken.as_deref().unwrap_or(arrived)).and_then(RawTime::in_utc);
                cells.iter().for_each(|(name, value)| recorder.note(name, value));
                recorder.point(lat.zip(lon), time)?;
            }
            Some(_) => recorder.part.report.skip("is a message without a location", 1),
            None => recorder.part.report.skip(UNREADABLE_ROW, 1),
        }
        Ok(())
    })?;
    recorder.finish(false, "it has no locations.")
}
