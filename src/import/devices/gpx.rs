//! GPX 1.0 and 1.1. Each track segment is a recording; routes count only where there is no track.

use super::Recorder;
use crate::error::Result;
use crate::import::formats::TextFormat;
use crate::import::source::Text;
use crate::import::times::RawTime;
use crate::import::xml::{self, Tag};
use crate::import::{FileTracks, Loader, Source, fields};
use crate::numbers::counted;
use crate::trajectory::{Kind, Label, Time};

pub(in crate::import) const FORMAT: TextFormat = TextFormat {
    name: "GPX",
    endings: "gpx xml",
    recognises: |start| xml::has_root(start, &["gpx"]),
    read,
};

/// The point under way.
struct Point {
    lat_lon: Option<(f64, f64)>,
    time: Option<Time>,
    /// The name that whither gave the open value.
    column: Option<String>,
}

fn read(source: &Source, text: Text, loader: &Loader) -> Result<FileTracks> {
    let [mut tracks, mut routes] = [(); 2].map(|()| Recorder::new(source, loader));
    let (usual, mut is_route, mut waypoints, mut point) =
        (tracks.label.clone(), false, 0, None::<Point>);
    let is_cut_short = xml::walk(source, text, |path, tag| {
        let recorder = if is_route { &mut routes } else { &mut tracks };
        match (path, tag, &mut point) {
            ([.., "trkpt" | "rtept"], Tag::Open(element), _) => {
                let degrees = |name| fields::number(element.attribute(name)?.trim());
                let lat_lon = degrees("lat").zip(degrees("lon"));
                point = Some(Point { lat_lon, time: Some(Time::UNKNOWN), column: None });
            }
            ([.., "trkpt" | "rtept"], Tag::Close(_), _) => {
                point.take().map_or(Ok(()), |point| recorder.point(point.lat_lon, point.time))?;
            }
            ([.., "trkpt" | "rtept", "time"], Tag::Close(text), Some(point)) => {
                point.time = RawTime::parse(text).and_then(RawTime::in_utc);
            }
            (_, Tag::Open(element), Some(point)) => point.column = element.attribute("column"),
            ([.., name], Tag::Close(text), Some(point)) if !text.is_empty() => {
                recorder.note(point.column.as_deref().unwrap_or(name), text);
            }
            ([.., name @ ("trk" | "rte")], Tag::Open(_), _) => is_route = *name == "rte",
            ([.., "trk", "type"], Tag::Close(text), _) => {
                recorder.label.mode = fields::mode(text).map(Into::into)
            }
            // What whither itself writes.
            ([.., "trk", "extensions", "leg"], Tag::Open(element), _) => {
                if let [Some(object), Some(trip)] =
                    ["object", "trip"].map(|id| element.attribute(id))
                {
                    let kind = if trip.is_empty() { Kind::Pause } else { Kind::Trip };
                    let mode = recorder.label.mode.take();
                    recorder.label = Label { mode, ..Label::new(kind, object, trip) };
                }
            }
            ([.., "trkseg"], Tag::Close(_), _) => recorder.end_run(),
            ([.., "trk" | "rte"], Tag::Close(_), _) => {
                recorder.end_run();
                recorder.label = usual.clone();
            }
            ([.., "wpt"], Tag::Open(_), _) => waypoints += 1,
            _ => {}
        }
        Ok(())
    })?;
    if tracks.fixes() == 0 && routes.fixes() > 0 {
        tracks = routes;
    } else {
        tracks.part.report.skip("is on a planned route", routes.fixes());
    }
    if waypoints > 0 {
        tracks.part.report.assume("GPX waypoints are not part of any track.");
    }
    let lacking = format!("it has {} and no track or route.", counted(waypoints, "waypoint"));
    tracks.finish(is_cut_short, &lacking)
}
