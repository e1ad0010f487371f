//! What is known of a trip at one of its fixes.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use crate::geo::{LatLon, Plane, Xyz};
use crate::numbers::{Numbering, quantile};
use crate::trajectory::Trip;

pub(super) const VECTORS: usize = 7;
pub(super) const SCALARS: usize = 8;

/// What the training trips are like. Every scale comes from here, so ships need no other settings.
#[derive(Serialize, Deserialize)]
pub(super) struct Scales {
    pub plane: Plane,
    /// Medians over the trips.
    pub trip_m: f64,
    pub speed_mps: f64,
    pub step_m: f64,
    /// Empty if objects make too few trips to have habits.
    objects: Numbering,
}

impl Scales {
    pub fn of(trips: &[Trip]) -> Self {
        let some = trips.iter().step_by(trips.len() / 5000 + 1);
        let some: Vec<_> = some.map(|trip| (trip, trip.length_m())).collect();
        let median = |value: fn(&Trip, f64) -> Option<f64>, otherwise: f64| {
            let values = some.iter().filter_map(|&(trip, length_m)| value(trip, length_m));
            quantile(&mut values.filter(|value| value.is_normal()).collect::<Vec<_>>(), 0.5)
                .unwrap_or(otherwise)
        };
        let mut objects = Numbering::default();
        let count = trips.iter().map(|trip| objects.add(&trip.leg.label.object) + 1).max();
        if count.is_none_or(|count| count < 2 || count * 3 > trips.len()) {
            objects = Numbering::default();
        }
        Self {
            plane: Plane::at(LatLon::mean(some.iter().map(|(trip, _)| trip.origin()))),
            trip_m: median(|_, length_m| Some(length_m), 100.0),
            speed_mps: median(|trip, length_m| Some(length_m / trip.duration_s()?), 1.0),
            step_m: median(
                |trip, length_m| Some(length_m / (trip.positions.len() - 1) as f64),
                100.0,
            ),
            objects,
        }
    }

    /// In usual trips from the middle of the data.
    pub fn on_the_map(&self, point: Xyz) -> [f32; 2] {
        self.plane.project(point).map(|metres| (metres / self.trip_m) as f32)
    }

    /// No destination is known more finely than this, in usual trips.
    pub fn least_width(&self) -> f32 {
        (5.0 / self.trip_m).max(0.01) as f32
    }
}

/// NaN stands for what is unknown, such as the hour of a trip without times.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Situation {
    pub position: Xyz,
    /// The first is the position on the map. Each tree turns these by an angle of its own, so that no axis is favoured.
    pub vectors: [[f32; 2]; VECTORS],
    pub scalars: [f32; SCALARS],
    pub object: Option<u32>,
}

impl Situation {
    /// Over the last fifth of a usual trip. Of length 1, or 0 before the trip has moved.
    pub fn heading(&self) -> [f32; 2] {
        self.vectors[3]
    }

    /// The same over the last step.
    pub fn last_heading(&self) -> [f32; 2] {
        self.vectors[5]
    }

    /// East and north.
    pub fn since_start_m(&self) -> [f32; 2] {
        self.vectors[2]
    }
}

/// A trip made ready for asking about its fixes.
pub(super) struct TripSituations<'a> {
    trip: Trip<'a>,
    scales: &'a Scales,
    pub along_m: Vec<f64>,
    /// The starting hour as a point on a circle, whether it is the weekend, and the weekday.
    calendar: ([f64; 2], f64, f64),
}

impl<'a> TripSituations<'a> {
    pub fn new(trip: Trip<'a>, scales: &'a Scales) -> Self {
        let calendar = trip.start().map_or(([f64::NAN; 2], f64::NAN, f64::NAN), |start| {
            let angle = (f64::from(start.hour()) + f64::from(start.minute()) / 60.0) / 24.0 * TAU;
            let weekday = start.weekday().to_monday_zero_offset();
            (angle.sin_cos().into(), f64::from(weekday >= 5), f64::from(weekday))
        });
        Self { trip, scales, along_m: trip.along_m().collect(), calendar }
    }

    /// Reads nothing after `fix`.
    pub fn situation(&self, fix: usize) -> Situation {
        let Self { trip, scales, calendar: (hour, weekend, weekday), .. } = *self;
        let (along_m, come_m) = (&self.along_m[..=fix], self.along_m[fix]);
        let (position, here) = (trip.positions[fix].xyz(), Plane::at(trip.positions[fix]));
        let since =
            |earlier: usize| here.project(trip.positions[earlier].xyz()).map(|metres| -metres);
        let seconds_since =
            |earlier: usize| trip.times[fix].seconds_since(trip.times[earlier]).unwrap_or(f64::NAN);
        // The latest fix that lies at least this share of a usual trip back, or the first.
        let back = |share: f64| {
            along_m.partition_point(|&m| m <= come_m - share * scales.trip_m).saturating_sub(1)
        };
        let (last, near, far) = (back(0.01), back(0.05), back(0.2));
        let heading = |[east, north]: [f64; 2]| {
            [east, north].map(|metres| metres / east.hypot(north).max(1e-3))
        };
        let speed_mps =
            |earlier: usize| (come_m - along_m[earlier]) / (seconds_since(earlier) + 1e-3);
        let away_m = since(0)[0].hypot(since(0)[1]);

        let on_the_map = |point: Xyz| scales.plane.project(point);
        let vectors = [
            on_the_map(position),
            on_the_map(trip.origin().xyz()),
            since(0),
            heading(since(far)),
            heading(since(near)),
            heading(since(last)),
            hour,
        ];
        let scalars = [
            come_m,
            away_m,
            away_m / come_m.max(1e-3),
            seconds_since(0),
            speed_mps(0),
            speed_mps(last),
            weekend,
            weekday,
        ];
        Situation {
            position,
            vectors: vectors.map(|vector| vector.map(|value| value as f32)),
            scalars: scalars.map(|value| value as f32),
            object: scales.objects.get(&trip.leg.label.object).map(|number| number as u32),
        }
    }
}
