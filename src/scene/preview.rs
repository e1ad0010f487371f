//! What the start of some data reads as, in a few points and sentences.

use crate::error::Message;
use crate::geo::{LatLon, zone_at};
use crate::import::Loaded;
use crate::numbers::{count, counted};

const MOST_POINTS: usize = 1500;

pub struct Preview {
    pub points: Vec<LatLon>,
    pub notes: Vec<Message>,
}

impl Preview {
    pub fn new(Loaded { tracks, report, .. }: &Loaded) -> Self {
        let all = Vec::from_iter(tracks.iter().flat_map(|track| track.fixes()));
        let (fixes, first) = (|| all.iter(), all[0]);
        let (total, zone) = (fixes().count(), zone_at(first.position));
        let when = first.time.in_zone(&zone).map_or("with no time".into(), |time| {
            time.strftime("on %a %-d %b %Y at %H:%M %Z").to_string()
        });
        let start = format!(
            "The start of the data has {} in {}. The first is at {:.5}, {:.5} ({}) {when}.",
            counted(total, "fix"),
            counted(tracks.len(), "track"),
            first.position.lat,
            first.position.lon,
            zone.iana_name().unwrap_or("UTC")
        );
        let skipped =
            report.skipped.iter().map(|(why, &rows)| format!("Skipped {}: {why}.", count(rows)));
        let assumed = report.assumed.iter().filter(|sentence| !sentence.starts_with("Columns"));
        let assumed = assumed.take(5).cloned();
        Self {
            points: fixes().step_by(total / MOST_POINTS + 1).map(|fix| fix.position).collect(),
            notes: [start].into_iter().chain(skipped).map(Message::from).chain(assumed).collect(),
        }
    }
}
