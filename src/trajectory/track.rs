//! A run of fixes that owns them: the form that readers produce and preparation works on.

use std::sync::Arc;

use super::Time;
use crate::geo::LatLon;

/// One recorded position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fix {
    pub position: LatLon,
    pub time: Time,
    /// Where [`Attributes`](super::Attributes) has its other values.
    pub row: u32,
}

impl Fix {
    pub const NO_ROW: u32 = u32::MAX;

    pub fn new(position: LatLon, time: Time) -> Self {
        Self { position, time, row: Self::NO_ROW }
    }
}

/// What a run of fixes is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Trip,
    /// A recording that nobody has cut into trips. Left uncut, it counts as one trip.
    Recording,
    /// A stay, or a cab's vacant run.
    Pause,
}

/// Whose fixes these are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub object: Arc<str>,
    /// Counts within the object. Empty for a pause.
    pub trip: Arc<str>,
    pub mode: Option<Arc<str>>,
    pub kind: Kind,
}

impl Label {
    pub fn new(kind: Kind, object: impl Into<Arc<str>>, trip: impl Into<Arc<str>>) -> Self {
        Self { object: object.into(), trip: trip.into(), mode: None, kind }
    }

    pub fn is_trip(&self) -> bool {
        self.kind != Kind::Pause
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    pub label: Label,
    pub fixes: Vec<Fix>,
}

impl Track {
    /// Whether a quarter of its steps, once it is in order, go far in no time.
    pub fn is_in_two_places(&self) -> bool {
        let is_double = |[a, b]: &&[Fix; 2]| {
            a.time == b.time && a.time != Time::UNKNOWN && a.position.distance_m(b.position) > 50.0
        };
        self.fixes.array_windows().filter(is_double).count() > (self.fixes.len() / 4).max(2)
    }

    /// Gives each fix without a time one from its neighbours, sorts by time, and returns how many
    /// times it filled in. A track with no time at all keeps its order.
    pub fn put_in_order(&mut self) -> usize {
        let fixes = &mut self.fixes;
        let missing = fixes.iter().filter(|fix| fix.time == Time::UNKNOWN).count();
        if missing == fixes.len() {
            return 0;
        }
        if missing > 0 {
            let known: Vec<_> =
                fixes.iter().enumerate().filter_map(|(i, fix)| Some((i, fix.time.ms()?))).collect();
            let ((first, first_ms), (last, last_ms)) = (known[0], known[known.len() - 1]);
            // Before the first and after the last known time, the track keeps its mean step.
            let step_ms = (last_ms - first_ms) as f64 / (last - first).max(1) as f64;
            for i in (0..first).chain(last + 1..fixes.len()) {
                fixes[i].time =
                    Time::from_ms(first_ms + (step_ms * (i as f64 - first as f64)) as i64);
            }
            for &[(from, from_ms), (to, to_ms)] in known.array_windows() {
                let step_ms = (to_ms - from_ms) as f64 / (to - from) as f64;
                for (steps, fix) in fixes[from..to].iter_mut().enumerate() {
                    fix.time = Time::from_ms(from_ms + (step_ms * steps as f64) as i64);
                }
            }
        }
        fixes.sort_by_key(|fix| fix.time);
        missing
    }
}

/// The speed of each fix in m/s: its distance from the latest earlier fix that has another time,
/// over that time. Fixes with no such fix take the first known speed, or 0.
pub(super) fn speeds_mps(fixes: impl Iterator<Item = Fix>) -> Vec<f64> {
    let mut speeds = Vec::with_capacity(fixes.size_hint().0);
    let (mut previous, mut earlier): (Option<Fix>, Option<Fix>) = (None, None);
    let mut unknown = 0;
    for fix in fixes {
        if previous.is_some_and(|previous| previous.time != fix.time) {
            earlier = previous;
        }
        let speed = earlier.and_then(|earlier| {
            Some(fix.position.distance_m(earlier.position) / fix.time.seconds_since(earlier.time)?)
        });
        unknown += usize::from(speed.is_none());
        speeds.push(speed.unwrap_or(0.0));
        previous = Some(fix);
    }
    if let Some(&first_known) = speeds.get(unknown) {
        speeds[..unknown].fill(first_known);
    }
    speeds
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::geo::Plane;

    /// Fixes along a meridian, from pairs of seconds and metres north.
    pub fn northward(points: impl IntoIterator<Item = (i64, f64)>) -> Vec<Fix> {
        let plane = Plane::at(LatLon::new(47.0, 8.0));
        let fix = |(s, m)| Fix::new(plane.unproject([0.0, m]), Time::from_seconds(s));
        points.into_iter().map(fix).collect()
    }

    #[test]
    fn a_repeated_time_gives_no_infinite_speed() {
        let fixes = northward([(0, 0.0), (0, 10.0), (10, 30.0), (10, 60.0), (20, 70.0)]);
        let speeds: Vec<_> = speeds_mps(fixes.into_iter()).iter().map(|v| v.round()).collect();
        assert_eq!(speeds, [2.0, 2.0, 2.0, 5.0, 1.0]);
        assert_eq!(speeds_mps(northward([(0, 0.0)]).into_iter()), [0.0]);
    }

    #[test]
    fn missing_times_come_from_the_neighbours() {
        let mut fixes = northward([(0, 0.0), (10, 1.0), (0, 2.0), (30, 3.0)]);
        (fixes[0].time, fixes[2].time) = (Time::UNKNOWN, Time::UNKNOWN);
        let mut track = Track { label: Label::new(Kind::Trip, "a", "1"), fixes };
        assert_eq!(track.put_in_order(), 2);
        assert_eq!(track.fixes, northward([(0, 0.0), (10, 1.0), (20, 2.0), (30, 3.0)]));
    }
}
