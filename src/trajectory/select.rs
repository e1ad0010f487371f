//! Choosing fixes and trips.

use jiff::{Span, civil::Date, tz::TimeZone};
use serde::{Deserialize, Serialize};

use super::dropped_fixes::DroppedFixes;
use super::steps::Steps;
use super::{Clock, Condition, Fix, Label, Time, TimeFilter, Track, composed};
use crate::geo::Geofence;

pub const OUTSIDE_BOX: &str = "outside the box";
pub const OUTSIDE_DATES: &str = "outside the dates";
pub(super) const IN_NO_TRIP: &str = "in no selected trip";

/// Which fixes to keep. What is empty or `None` selects everything.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FixSelection {
    pub objects: Vec<String>,
    pub modes: Vec<String>,
    /// The first and the last local day.
    pub from: Option<Date>,
    pub to: Option<Date>,
    pub during: TimeFilter,
    pub within: Option<Geofence>,
    pub conditions: Vec<Condition>,
}

impl FixSelection {
    pub(super) fn admits(&self, label: &Label) -> bool {
        let has_mode =
            |mode: &String| label.mode.as_ref().is_some_and(|m| m.eq_ignore_ascii_case(mode));
        (self.objects.is_empty()
            || self.objects.iter().any(|object| *composed(object) == *label.object))
            && (self.modes.is_empty() || self.modes.iter().any(has_mode))
    }

    /// Drops the fixes outside the area and the times. `zone` is asked for only if there are times.
    pub(super) fn trim(
        &self,
        fixes: &mut Vec<Fix>,
        zone: impl FnOnce(&Fix) -> TimeZone,
        discards: &mut DroppedFixes,
    ) {
        if let Some(area) = &self.within {
            let reason =
                if matches!(area, Geofence::Box(_)) { OUTSIDE_BOX } else { "outside the zone" };
            discards.retain(reason, fixes, |fix| area.contains(fix.position));
        }
        let has_times = self.from.or(self.to).is_some() || !self.during.is_off();
        let Some(first) = fixes.first().filter(|_| has_times) else { return };
        let zone = zone(first);
        discards.retain("at another time", fixes, |fix| self.during.admits(fix.time, &zone));
        let midnight =
            |date: Date| Some(Time::from(date.to_zoned_datetime(zone.clone()).ok()?.timestamp()));
        let start = self.from.and_then(midnight);
        let end = self.to.and_then(|day| midnight(day.saturating_add(Span::new().days(1))));
        discards.retain(OUTSIDE_DATES, fixes, |&Fix { time, .. }| {
            time != Time::UNKNOWN && start.is_none_or(|s| time >= s) && end.is_none_or(|e| time < e)
        });
    }
}

/// Which trips to keep. Of the pauses, hours and weekdays keep the fixes at those times, and any other
/// choice keeps none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TripSelection {
    pub starts_in: Option<Geofence>,
    pub ends_in: Option<Geofence>,
    pub stays_in: Option<Geofence>,
    pub passes: Option<Geofence>,
    /// The first and the last local hour in which a trip may start. They may reach over midnight.
    pub hours: Option<[u8; 2]>,
    /// On which it may start; 0 is Monday.
    pub weekdays: Vec<u8>,
    pub min_fixes: Option<usize>,
    pub max_fixes: Option<usize>,
    pub min_length_m: Option<f64>,
    pub max_length_m: Option<f64>,
    pub max_speed_mps: Option<f64>,
    /// The speed limit also holds for the step from the object's previous leg into the trip.
    pub limit_approach: bool,
}

impl TripSelection {
    pub(super) fn by_time_alone(&self) -> Self {
        Self { hours: self.hours, weekdays: self.weekdays.clone(), ..Self::default() }
    }

    fn holds_at(&self, Clock { hour, weekday }: Clock) -> bool {
        let since = |hour: u8, first: u8| (24 + hour % 24 - first % 24) % 24;
        self.hours.is_none_or(|[first, last]| since(hour, first) <= since(last, first))
            && (self.weekdays.is_empty() || self.weekdays.contains(&weekday))
    }

    /// Whether some hour of the week is left out.
    pub fn limits_times(&self) -> bool {
        let mut week = (0..7).flat_map(|weekday| (0..24).map(move |hour| Clock { hour, weekday }));
        (self.hours.is_some() || !self.weekdays.is_empty())
            && !week.all(|clock| self.holds_at(clock))
    }

    fn is_timely(&self, fix: &Fix, zone: &TimeZone) -> bool {
        fix.time.in_zone(zone).is_some_and(|time| self.holds_at(time.into()))
    }

    /// A pause may last for days, so each of its fixes goes by its own time.
    pub(super) fn trim_pause(
        &self,
        leg: &mut Track,
        zone: impl FnOnce(&Fix) -> TimeZone,
        discards: &mut DroppedFixes,
    ) {
        if let Some(first) =
            leg.fixes.first().filter(|_| !leg.label.is_trip() && self.limits_times())
        {
            let zone = zone(first);
            discards.retain("is in a pause at another time", &mut leg.fixes, |fix| {
                self.is_timely(fix, &zone)
            });
        }
    }

    /// True of every pause. `leg` must have a fix.
    pub(super) fn starts_in_time(&self, leg: &Track, zone: impl FnOnce(&Fix) -> TimeZone) -> bool {
        let first = &leg.fixes[0];
        !leg.label.is_trip() || !self.limits_times() || self.is_timely(first, &zone(first))
    }

    /// Whether `track` meets the boxes and the limits. It must have a fix.
    pub(super) fn fits(&self, track: &Track, previous: Option<&Track>) -> bool {
        let limits = [self.min_length_m, self.max_length_m, self.max_speed_mps];
        let areas = [&self.starts_in, &self.ends_in, &self.stays_in, &self.passes];
        let has_limits =
            limits.iter().any(Option::is_some) || self.min_fixes.or(self.max_fixes).is_some();
        if !has_limits && areas.into_iter().all(Option::is_none) {
            return true;
        }
        let fixes = &track.fixes;
        let inside =
            |area: Option<&Geofence>, fix: &Fix| area.is_none_or(|a| a.contains(fix.position));
        let length_m = std::cell::LazyCell::new(|| Steps::of(fixes).length_m);
        let approach = previous
            .filter(|previous| self.limit_approach && previous.label.object == track.label.object)
            .and_then(|previous| previous.fixes.last());
        let passes = |area: &Geofence| {
            inside(Some(area), &fixes[0])
                || fixes.array_windows().any(|[a, b]| area.is_met_by(a.position, b.position))
        };
        track.label.is_trip()
            && fixes.first().is_some_and(|first| inside(self.starts_in.as_ref(), first))
            && fixes.last().is_some_and(|last| inside(self.ends_in.as_ref(), last))
            && fixes.iter().all(|fix| inside(self.stays_in.as_ref(), fix))
            && self.passes.as_ref().is_none_or(passes)
            && self.min_fixes.is_none_or(|least| fixes.len() >= least)
            && self.max_fixes.is_none_or(|most| fixes.len() <= most)
            && self.min_length_m.is_none_or(|least| *length_m >= least)
            && self.max_length_m.is_none_or(|most| *length_m <= most)
            && self.max_speed_mps.is_none_or(|limit| {
                let fixes = Vec::from_iter(approach.into_iter().chain(fixes).copied());
                Steps::of(&fixes).speeds_mps.iter().all(|&speed| speed <= limit)
            })
    }
}
