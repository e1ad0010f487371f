//! Keeping a part of a table that is too large to hold, while it is read.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::times::{Epoch, RawTime};
use crate::geo::{Bounds, LatLon};
use crate::trajectory::{OUTSIDE_BOX, OUTSIDE_DATES};

/// A local day lies within this of the same day on any other clock.
const ZONES_APART_S: i64 = 27 * 3600;

/// The rows that are read from a folder of Parquet files. Preparation then selects exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RowFilter {
    pub within: Option<Bounds>,
    pub from: Option<Date>,
    pub to: Option<Date>,
}

impl RowFilter {
    pub fn is_open(&self) -> bool {
        *self == Self::default()
    }

    /// The reason for which a fix is not kept.
    pub(super) fn stops(&self, position: LatLon, time: RawTime) -> Option<&'static str> {
        let is_outside = self.within.is_some_and(|bounds| !bounds.contains(position));
        is_outside.then_some(OUTSIDE_BOX).or_else(|| self.stops_times(time, time))
    }

    /// The reason for which nothing from `first` to `last` is kept.
    pub(super) fn stops_times(&self, first: RawTime, last: RawTime) -> Option<&'static str> {
        let seconds = |time: RawTime| match time {
            RawTime::Number(count) if Epoch::of(count) == Epoch::Elapsed => None,
            _ => Some(time.in_utc()?.ms()? / 1000),
        };
        let midnight_s = |day: Date| day.duration_since(jiff::civil::date(1970, 1, 1)).as_secs();
        let is_early = |day| seconds(last).is_some_and(|s| s < midnight_s(day) - ZONES_APART_S);
        let is_late =
            |day| seconds(first).is_some_and(|s| s > midnight_s(day) + 86_400 + ZONES_APART_S);
        (self.from.is_some_and(is_early) || self.to.is_some_and(is_late)).then_some(OUTSIDE_DATES)
    }

    /// The reason for which nothing within these degrees is kept.
    pub(super) fn stops_area(
        &self,
        [south, north]: [f64; 2],
        [west, east]: [f64; 2],
    ) -> Option<&'static str> {
        // Anything else is for the rows' own reader to make sense of, or to refuse.
        let is_plain =
            south >= -90.0 && north <= 90.0 && west >= -180.0 && east <= 180.0 && west <= east;
        let own = self.within.filter(|_| is_plain)?;
        let (is_west, is_east) = (east < own.west, west > own.east);
        let is_beside = if own.west <= own.east { is_west || is_east } else { is_west && is_east };
        (is_beside || north < own.south || south > own.north).then_some(OUTSIDE_BOX)
    }
}
