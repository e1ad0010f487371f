//! The time zone of a position.

use std::sync::LazyLock;

use jiff::tz::TimeZone;
use tzf_rs::EmbeddedFinder;

use super::LatLon;

/// The zone whose clocks hold at `position`. On the open sea that is a whole number of hours.
pub fn zone_at(position: LatLon) -> TimeZone {
    static FINDER: LazyLock<EmbeddedFinder> = LazyLock::new(EmbeddedFinder::new);
    TimeZone::get(FINDER.get_tz_name(position.lon, position.lat)).unwrap_or(TimeZone::UTC)
}
