//! Fixes and legs, and their preparation: cleaning, cutting, selecting and smoothing.

mod attributes;
mod clean;
mod condition;
mod cut;
mod dataset;
mod dropped_fixes;
mod fix_ranges;
mod gaps;
mod leaps;
mod local_hours;
mod marks;
mod mixed_objects;
mod motion;
mod narrowing;
mod order;
mod pauses;
mod plan;
mod prepare;
mod preset;
mod report;
mod resample;
mod scales;
mod select;
#[cfg(test)]
mod simulated;
mod smooth;
mod speeds;
mod stays;
mod steps;
mod stored;
mod stretches;
mod summary;
mod time;
mod time_filter;
mod track;
mod traffic;

pub use attributes::{Attributes, Block, Column, Lookup};
pub use condition::Condition;
pub use cut::Cutting;
pub use dataset::{Dataset, Leg, Trip};
pub use fix_ranges::FixRanges;
pub use local_hours::{DAY_MS, HOUR_MS, HourRun, LocalHour};
pub use marks::has_marks;
pub use motion::SHORTEST_STAY_S;
pub use narrowing::narrowed;
pub use prepare::{Preparation, dropped, prepare};
pub use preset::Preset;
pub use report::Report;
pub use scales::{Scales, ScalesInUse, Spread};
pub use select::{FixSelection, OUTSIDE_BOX, OUTSIDE_DATES, TripSelection};
pub use speeds::{SpeedColumn, SpeedUnit};
pub use stays::{longest_silence_s, stays_of_object};
pub use stored::StoredTrack;
pub use stretches::stretches;
pub use summary::Summary;
pub use time::{Clock, Time, WEEKDAYS};
pub use time_filter::{TimeFilter, WeekHours, weekday_named};
pub use track::{Fix, Kind, Label, Track, composed};

/// Fixes are numbered in 32 bits.
pub const MOST_FIXES: usize = 500_000_000;
