//! The time zone of a position.

use std::cell::RefCell;
use std::sync::LazyLock;

use jiff::tz::TimeZone;
use tzf_rs::EmbeddedFinder;

use super::LatLon;

/// The zone whose clocks hold at `position`. On the open sea that is a whole number of hours.
pub fn zone_at(position: LatLon) -> TimeZone {
    static FINDER: LazyLock<EmbeddedFinder> = LazyLock::new(EmbeddedFinder::new);
    thread_local! {
        // Looking up a name takes longer than finding it, and most trips share it with the one before.
        static LAST: RefCell<(&'static str, TimeZone)> = const { RefCell::new(("UTC", TimeZone::UTC)) };
    }
    let name = FINDER.get_tz_name(position.lon, position.lat);
    LAST.with_borrow_mut(|last| {
        if last.0 != name {
            *last = (name, TimeZone::get(name).unwrap_or(TimeZone::UTC));
        }
        last.1.clone()
    })
}
