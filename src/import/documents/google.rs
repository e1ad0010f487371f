//! Google's location history: Takeout's months, and the Timeline that phones export. Takeout's
//! records are a plain table.

use serde_json::Value;

use crate::error::Result;
use crate::import::devices::Recorder;
use crate::import::join::Ids;
use crate::import::times::RawTime;
use crate::import::{Loader, Source, fields};
use crate::trajectory::Time;

const SIGNS: [&str; 6] = [
    "placeVisit",
    "activitySegment",
    "timelinePath",
    "timelineMemory",
    "wifiScan",
    "activityRecord",
];

pub(super) fn recognises(item: &Value) -> bool {
    SIGNS.iter().any(|&sign| item.get(sign).is_some())
        || item["visit"]["topCandidate"].is_object()
        || item["activity"]["start"] != Value::Null
        || item["position"]["LatLng"].is_string()
}

/// Takeout has a file for each month, as in `PERSON/2013/2013_MAY.json`: all are one object's.
pub(super) fn recorder<'a>(source: &'a Source, loader: &'a Loader) -> Recorder<'a> {
    let path = std::path::absolute(&source.path).unwrap_or_default();
    let (mut recorder, folder) = (Recorder::new(source, loader), path.parent());
    let year = folder.and_then(|folder| folder.file_name()?.to_str()).unwrap_or_default();
    let name = source.path.file_name().unwrap_or_default().to_string_lossy();
    let is_month = year.parse::<u16>().is_ok() && name.starts_with(&format!("{year}_"));
    if let Some(person) = folder.and_then(|folder| folder.parent()).filter(|_| is_month) {
        (recorder.part.owner, recorder.part.ids) = (Some(person.to_owned()), Ids::Shared);
    }
    recorder
}

/// From E7 integers, or from text such as `48.86°, 2.33°` and `geo:48.86,2.33`.
fn position(place: &Value) -> Option<(f64, f64)> {
    // Some exports have negative numbers wrapped around as unsigned ones.
    let e7 = |name: &str| place[name].as_i64().map(|units| f64::from(units as i32) / 1e7);
    let names = [("centerLatE7", "centerLngE7"), ("latitudeE7", "longitudeE7"), ("latE7", "lngE7")];
    names.into_iter().find_map(|(lat, lon)| e7(lat).zip(e7(lon))).or_else(|| {
        let holders = [place, &place["latLng"], &place["LatLng"], &place["point"]];
        let text = holders.into_iter().find_map(Value::as_str)?;
        let (lat, lon) = text.trim_start_matches("geo:").split_once(',')?;
        fields::degrees(lat.trim()).zip(fields::degrees(lon.trim()))
    })
}

fn time(holder: &Value, names: &[&str]) -> Option<Time> {
    let written = names.iter().find_map(|&name| holder.get(name))?;
    written.as_f64().map(RawTime::Number).or_else(|| RawTime::parse(written.as_str()?))?.in_utc()
}

pub(super) fn add(item: &Value, recorder: &mut Recorder) -> Result<()> {
    let old = item.get("placeVisit").or(item.get("activitySegment")).unwrap_or(item);
    let span = old.get("duration").unwrap_or(item);
    let start = time(span, &["startTime", "startTimestamp", "startTimestampMs"]);
    let end = time(span, &["endTime", "endTimestamp", "endTimestampMs"]);
    let paths = [&item["timelinePath"], &old["simplifiedRawPath"]["points"]];
    let mut is_measured = false;
    for point in paths.into_iter().filter_map(Value::as_array).flatten().chain(item.get("position"))
    {
        let offset = &point["durationMinutesOffsetFromStartTime"];
        let minutes = offset.as_i64().or_else(|| offset.as_str()?.parse().ok());
        let offset_ms = || Some(i64::from(i32::try_from(minutes?).ok()?) * 60_000);
        let own_time = time(point, &["timestamp", "timestampMs", "time"]);
        let time = own_time.or_else(|| Some(Time::from_ms(start?.ms()? + offset_ms()?)));
        let accuracy = point.get("accuracy").or(point.get("accuracyMeters"));
        accuracy.inspect(|metres| recorder.note("accuracy", metres));
        recorder.point(position(point), time)?;
        is_measured = true;
    }

    let visited = position(&item["visit"]["topCandidate"]["placeLocation"])
        .or_else(|| position(&item["placeVisit"]))
        .or_else(|| position(&item["placeVisit"]["location"]));
    for (new, older, time) in [("start", "startLocation", start), ("end", "endLocation", end)] {
        let at = visited.or(position(&item["activity"][new])).or(position(&old[older]));
        if at.is_some() && !(is_measured && visited.is_some()) {
            let note =
                "The start and the end of each of Google's visits and activities count as fixes.";
            recorder.part.report.assume(note);
            recorder.point(at, time)?;
        }
    }
    Ok(())
}
