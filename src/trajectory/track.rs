//! A run of fixes that owns them: the form that readers produce and preparation works on.

use std::borrow::Cow;
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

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

/// An id in Unicode's composed form, so that `ü` is the same however a system has spelled it.
pub fn composed(id: &str) -> Cow<'_, str> {
    if id.is_ascii() { id.into() } else { id.nfc().collect::<String>().into() }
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
    /// How many of its fixes share a time with the one before, far from it and off its way.
    /// A coarse clock alone gives none.
    pub fn fixes_in_two_places(&self) -> usize {
        let metres = |a: &Fix, b: &Fix| a.position.distance_m(b.position);
        let is_double = |[a, b, c]: &&[Fix; 3]| {
            a.time == b.time
                && a.time != Time::UNKNOWN
                && metres(a, b) > 50.0
                && metres(a, b) + metres(b, c) > 2.0 * metres(a, c)
        };
        self.fixes.array_windows().filter(is_double).count()
    }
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
}
