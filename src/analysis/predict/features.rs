//! What a cluster's mixture sees of a fix.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use crate::analysis::routes::{Criterion, Steps};
use crate::geo::{LatLon, Plane, Xyz};
use crate::trajectory::{Clock, Trip};

/// An hour, or a day, counts as this many metres.
const STEP_OF_TIME_M: f64 = 100.0;
pub(super) const MOST_AXES: usize = 4;

/// Metres east and north, then the time features that are on. Axes beyond those are 0.
pub(super) type Point = [f64; MOST_AXES];

/// Which of a trip's starting hour and weekday join its positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Features {
    pub hour: bool,
    pub weekday: bool,
}

impl std::str::FromStr for Features {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|set| set.name() == text)
            .ok_or("give position, hour, day or hour,day")
    }
}

impl std::fmt::Display for Features {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

impl Features {
    /// The paper's four sets.
    pub const ALL: [Self; 4] = [
        Self::new(false, false),
        Self::new(true, false),
        Self::new(false, true),
        Self::new(true, true),
    ];

    const fn new(hour: bool, weekday: bool) -> Self {
        Self { hour, weekday }
    }

    /// A time feature is on when a step uses it, as the paper advises.
    pub fn for_steps(steps: &Steps) -> Self {
        Self::new(steps.uses(Criterion::HOUR), steps.uses(Criterion::DAY))
    }

    pub fn name(self) -> &'static str {
        match (self.hour, self.weekday) {
            (false, false) => "position",
            (true, false) => "hour",
            (false, true) => "day",
            (true, true) => "hour,day",
        }
    }

    pub(super) fn axes(self) -> usize {
        2 + usize::from(self.hour) + usize::from(self.weekday)
    }

    /// Each time feature that is on, with its period.
    fn of(self, clock: Clock) -> impl Iterator<Item = (f64, f64)> {
        let hour = self.hour.then_some((f64::from(clock.hour), 24.0));
        hour.into_iter().chain(self.weekday.then_some((f64::from(clock.weekday), 7.0)))
    }
}

/// A cluster's own origin in space and on the clock, so that 23:00 lies next to its midnight.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Frame {
    plane: Plane,
    features: Features,
    circular_means: [f64; 2],
}

impl Frame {
    pub fn new(trips: &[Trip], features: Features) -> Self {
        let mut sums = [(0.0, 0.0, 1.0); 2];
        for clock in trips.iter().filter_map(Trip::clock) {
            for (sum, (value, period)) in sums.iter_mut().zip(features.of(clock)) {
                let (sin, cos) = (value / period * TAU).sin_cos();
                *sum = (sum.0 + sin, sum.1 + cos, period);
            }
        }
        let middle =
            LatLon::mean(trips.iter().map(|trip| trip.positions[trip.positions.len() / 2]));
        let circular_means = sums.map(|(sin, cos, period)| f64::atan2(sin, cos) / TAU * period);
        Self { plane: Plane::at(middle), features, circular_means }
    }

    pub fn position(&self, metres: [f64; 2]) -> LatLon {
        self.plane.unproject(metres)
    }

    pub fn axes(&self) -> usize {
        self.features.axes()
    }

    /// Of fixes of a trip that started at `clock`.
    pub fn points(&self, positions: &[Xyz], clock: Option<Clock>) -> impl Iterator<Item = Point> {
        let mut point = [0.0; MOST_AXES];
        let times = clock.into_iter().flat_map(|clock| self.features.of(clock));
        for ((axis, mean), (value, period)) in
            point[2..].iter_mut().zip(self.circular_means).zip(times)
        {
            let since = value - mean;
            *axis = (since - period * (since / period).round()) * STEP_OF_TIME_M;
        }
        let placed = move |[east, north]: [f64; 2]| [east, north, point[2], point[3]];
        positions.iter().map(|&position| self.plane.project(position)).map(placed)
    }
}
