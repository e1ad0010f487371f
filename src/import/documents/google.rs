//! Google's location history: Takeout's months, and the Timeline that phones export. Takeout's
//! records are a plain table.

use serde_json::Value;

use crate::error::Result;
use crate::import::devices::Recorder;
use crate::import::join::Ids;
use crate::import::times::RawTime;
use crate::import::{Job, Source, fields};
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
pub(super) fn recorder<'a>(source: &'a Source, job: &'a Job) -> Recorder<'a> {
    let path = std::path::absolute(&source.path).unwrap_or_default();
    let (mut recorder, folder) = (Recorder::new(source, job), path.parent());
    let year = folder
        .and_then(|folder| folder.file_name()?.to_str())
        .filter(|year| year.parse::<u16>().is_ok());
    let is_month = year
        .zip(source.path.file_name().and_then(|name| name.to_str()))
        .is_some_and(|(year, name)| name.starts_with(&format!("{year}_")));
    if let Some(person) = folder.and_then(|folder| folder.parent()).filter(|_| is_month) {
        (recorder.part.owner, recorder.part.ids) = (Some(person.to_owned()), Ids::Shared);
    }
    recorder
}

/// From E7 integers, or from text such as `48.86°, 2.33°` and `geo:48.86,2.33`.
fn position(place: &Value) -> Option<(f64, f64)> {
    // Some exports have negative numbers wrapped around as unsigned ones.
    let e7 = |name: &str| place[name].as_i64().map(|units| f64::from(units as i32) / 1e7);
    let integers =
        [("centerLatE7", "centerLngE7"), ("latitudeE7", "longitudeE7"), ("latE7", "lngE7")]
            .into_iter()
            .find_map(|(lat, lon)| e7(lat).zip(e7(lon)));
    integers.or_else(|| {
        let text = [place, &place["latLng"], &place["LatLng"], &place["point"]]
            .into_iter()
            .find_map(Value::as_str)?;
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
    let path = [&item["timelinePath"], &old["simplifiedRawPath"]["points"]]
        .into_iter()
        .filter_map(Value::as_array)
        .flatten();
    let raw = item.get("position");
    let mut is_measured = false;
    for point in path.chain(raw) {
        let offset = &point["durationMinutesOffsetFromStartTime"];
        let minutes = offset
            .as_i64()
            .or_else(|| offset.as_str()?.parse().ok())
            .and_then(|minutes| i32::try_from(minutes).ok());
        let after_start = || Some(Time::from_ms(start?.ms()? + i64::from(minutes?) * 60_000));
        ["accuracy", "accuracyMeters"]
            .iter()
            .find_map(|&name| point.get(name))
            .inspect(|metres| recorder.note("accuracy", metres));
        recorder.point(
            position(point),
            time(point, &["timestamp", "timestampMs", "time"]).or_else(after_start),
        )?;
        is_measured = true;
    }

    let visited = position(&item["visit"]["topCandidate"]["placeLocation"])
        .or_else(|| position(&item["placeVisit"]))
        .or_else(|| position(&item["placeVisit"]["location"]));
    let ends = [("start", "startLocation", start), ("end", "endLocation", end)].map(
        |(new, older, time)| {
            (
                visited
                    .or_else(|| position(&item["activity"][new]))
                    .or_else(|| position(&old[older])),
                time,
            )
        },
    );
    for (lat_lon, time) in ends
        .into_iter()
        .filter(|(lat_lon, _)| lat_lon.is_some() && !(is_measured && visited.is_some()))
    {
        recorder.part.report.assume(
            "The start and the end of each of Google's visits and activities count as fixes.",
        );
        recorder.point(lat_lon, time)?;
    }
    Ok(())
}
