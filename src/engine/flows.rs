//! The stage that gives each trip its origin and its destination.

use super::{Analysis, FlowSettings, Staged};
use crate::analysis::flows::TripEnds;
use crate::error::{Error, Result};
use crate::geo::Zone;

impl Analysis {
    pub fn with_flows(&self, flows: FlowSettings) -> Self {
        self.changed(|settings| settings.flows = flows)
    }

    /// In the `zones`, or else at the places where trips start and end.
    pub fn trip_ends(&self, zones: Option<&[Zone]>) -> Result<Staged<TripEnds>> {
        let Self { data, token, .. } = self;
        if data.trip_count() == 0 {
            return Err(Error::unsuitable(
                "There are no trips, and so no flows: every fix lies in a pause.",
            ));
        } else if zones.is_some_and(<[Zone]>::is_empty) {
            return Err(Error::unsuitable(
                "There are no zones yet. Draw one, or open a file of them.",
            ));
        }
        let radius_m = self.settings.flows.end_radius_m.filter(|_| zones.is_none());
        let bytes = |ends: &TripEnds| size_of_val(&ends.of_trips[..]) + size_of_val(&ends.ends[..]);
        self.stage(data.key("trip ends").and_value((zones, radius_m)), bytes, || {
            token.begin("Finding the ends of trips", 0);
            token.timed("ends", || match zones {
                Some(zones) => TripEnds::in_zones(data, zones, token),
                None => TripEnds::at_places(data, radius_m, token),
            })
        })
    }
}
