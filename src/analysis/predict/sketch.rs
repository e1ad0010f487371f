//! The start of a trip that someone drew on the map.

use jiff::civil::date;

use crate::geo::{LatLon, zone_at};
use crate::trajectory::{Clock, Dataset, Fix, Kind, Label, Time, Track};

const MOST_FIXES_BETWEEN: f64 = 200.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Sketch {
    pub points: Vec<LatLon>,
    pub clock: Clock,
}

impl Sketch {
    /// A data set of one trip through the points, of which there must be one.
    ///
    /// It moves at `speed_mps` with a fix every `step_m`, as the training trips do: the predictors
    /// read speeds, and sum over fixes. It starts in the middle of its hour.
    pub fn trip(&self, (speed_mps, step_m): (f64, f64)) -> Dataset {
        let zone = zone_at(self.points[0]);
        // 1 January 2024 was a Monday, in a week with no change of clocks.
        let start = date(2024, 1, 1 + self.clock.weekday as i8).at(self.clock.hour as i8, 30, 0, 0);
        let start_ms = zone.to_timestamp(start).map_or(0, |start| start.as_millisecond());
        let (mut fixes, mut come_m) =
            (vec![Fix::new(self.points[0], Time::from_ms(start_ms))], 0.0);
        for &[from, to] in self.points.array_windows() {
            let length_m = from.distance_m(to);
            let steps = (length_m / step_m).round().clamp(1.0, MOST_FIXES_BETWEEN);
            for share in (1..=steps as u32).map(|step| f64::from(step) / steps) {
                let time = Time::from_ms(
                    start_ms + ((come_m + share * length_m) / speed_mps * 1000.0).min(1e12) as i64,
                );
                fixes.push(Fix::new(from.towards(to, share), time));
            }
            come_m += length_m;
        }
        Dataset::new(vec![Track { label: Label::new(Kind::Trip, "", "drawn"), fixes }], Some(&zone))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_like_the_training_trips_at_the_chosen_local_time() {
        let clock = Clock { hour: 23, weekday: 5 };
        let data =
            Sketch { points: vec![LatLon::new(37.0, -122.0), LatLon::new(37.009, -122.0)], clock }
                .trip((10.0, 250.0));
        let trip = data.trip(0);
        assert_eq!(
            (trip.clock(), trip.positions.len(), trip.duration_s().map(f64::round)),
            (Some(clock), 5, Some(100.0))
        );
    }
}
