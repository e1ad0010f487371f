//! From tracks as they were read to a data set: clean, cut, select, smooth.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::tz::TimeZone;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::plan::{Outcome, Plan, total};
use super::{
    Attributes, Cutting, Dataset, Fix, FixSelection, Kind, Label, Preset, Report, SpeedColumn,
    StoredTrack, Track, TripSelection,
};
use super::{MOST_FIXES, resample, smooth};
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::geo::Geofence;
use crate::memory;
use crate::numbers::counted;

/// How fixes become trips.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preparation {
    /// The positions are in GCJ-02, and are shifted back.
    #[serde(default)]
    pub from_gcj02: bool,
    /// Keeps the fixes that their file marks as outliers, or as having no fix.
    #[serde(default)]
    pub keeps_hidden: bool,
    pub clean: bool,
    /// The least speed of a leap; by default from each object's own tracks.
    #[serde(default)]
    pub leap_mps: Option<f64>,
    pub one_fix_a_second: bool,
    /// A trip of the file's own is cut only where its id comes back for another run.
    pub cutting: Option<Cutting>,
    /// A column at whose every change a track is cut.
    pub cut_by: Option<String>,
    pub fixes: FixSelection,
    pub trips: TripSelection,
    /// The median filter's window; 1 leaves the fixes alone.
    pub median_fixes: usize,
    pub resample_s: Option<f64>,
    pub speed: Option<SpeedColumn>,
    /// The zone of hours, weekdays and dates; by default that of where each trip starts.
    pub time_zone: Option<String>,
}

impl Default for Preparation {
    fn default() -> Self {
        Self { keeps_hidden: false, clean: true, cutting: Some(Cutting::default()), ..Self::raw() }
    }
}

impl Preparation {
    /// The files that the zones which select were read from.
    pub fn zone_files(&self) -> impl Iterator<Item = &PathBuf> {
        let TripSelection { starts_in, ends_in, passes, stays_in, .. } = &self.trips;
        [starts_in, ends_in, passes, stays_in, &self.fixes.within].into_iter().filter_map(|area| {
            match area {
                Some(Geofence::Zone(zone)) => zone.file.as_ref(),
                _ => None,
            }
        })
    }

    /// Every valid fix, and the file's own trips.
    pub fn raw() -> Self {
        Self {
            from_gcj02: false,
            keeps_hidden: true,
            cut_by: None,
            resample_s: None,
            speed: None,
            clean: false,
            leap_mps: None,
            one_fix_a_second: false,
            cutting: None,
            fixes: FixSelection::default(),
            trips: TripSelection::default(),
            median_fixes: 1,
            time_zone: None,
        }
    }
}

/// Prepares `tracks`, adding to the `report` of their reading. Fails if no fix is left.
pub fn prepare(
    (tracks, attributes): (&[StoredTrack], &Arc<Attributes>),
    report: &Report,
    how: &Preparation,
    token: &CancelToken,
) -> Result<Dataset> {
    let plan = Plan::new(how, attributes, None)?;
    let chosen = tracks.iter().filter(|track| how.fixes.admits(&track.label));
    let chosen = chosen.map(StoredTrack::fix_count).sum();
    let (mut data, mut selected) = (Dataset::with_capacity(chosen), 0);
    let outcome = plan.legs(tracks, token, |mut legs| {
        selected += total(&legs);
        make_room(data.len(), &legs, how.resample_s)?;
        legs.par_iter_mut().try_for_each(|leg| {
            if how.median_fixes > 1 {
                smooth::median_filter(&mut leg.fixes, how.median_fixes);
            }
            how.resample_s.inspect(|&step_s| leg.fixes = resample::resample(&leg.fixes, step_s));
            token.check()
        })?;
        data.append(&legs, plan.zone.as_ref());
        Ok(())
    })?;
    let Outcome { labels, discards, scales, lost_only_pauses } = outcome;
    // A selection of everything changes nothing.
    if lost_only_pauses && data.trip_count() > 0 {
        drop(data);
        let how = Preparation { trips: how.trips.by_time_alone(), ..how.clone() };
        return prepare((tracks, attributes), report, &how, token);
    }
    data.legs.iter_mut().zip(labels).for_each(|(leg, label)| leg.label = label);
    data.report = report.clone();
    data.report.absorb(discards.report);
    if data.is_empty() {
        return Err(data.report.nothing_selected());
    }
    (data.scales, data.preset) = (scales, Preset::of(how));
    scales.sentences().for_each(|sentence| data.report.assume(sentence));
    if how.from_gcj02 {
        data.report.assume("Positions in China are in GCJ-02, and were shifted to WGS 84.");
    }
    if let Some(step_s) = how.resample_s {
        let fixes = counted(selected, "fix");
        data.report.assume(format!("{fixes} were resampled to one every {step_s} s."));
    }
    data.attributes = attributes.clone();
    how.speed.iter().try_for_each(|column| column.apply(&mut data))?;
    Ok(data)
}

/// Refuses `legs` that would not fit after the fixes `so_far`.
fn make_room(so_far: usize, legs: &[Track], resample_s: Option<f64>) -> Result<()> {
    let (more, way_out) = match resample_s {
        Some(step_s) => {
            let more = legs.iter().map(|leg| resample::count(&leg.fixes, step_s)).sum();
            if so_far.saturating_add(more) > MOST_FIXES {
                return Err(Error::unsuitable(format!(
                    "A fix every {step_s} s would make more than the limit of 500 million. Choose a longer step."
                )));
            }
            (more, "Choose a longer step.")
        }
        None => (total(legs), memory::FEWER_FIXES),
    };
    let job = || format!("Preparing {}", counted(so_far + more, "fix"));
    memory::need(more * (size_of::<Fix>() + Dataset::BYTES_PER_FIX), job, way_out)
}

/// The fixes that [`prepare`] drops for `reason`. What could not be read has no place to be shown at.
pub fn dropped(
    (tracks, attributes): (&[StoredTrack], &Attributes),
    how: &Preparation,
    reason: &'static str,
    token: &CancelToken,
) -> Result<Dataset> {
    let discards =
        Plan::new(how, attributes, Some(reason))?.legs(tracks, token, |_| Ok(()))?.discards;
    let runs = discards
        .kept
        .into_iter()
        .map(|fixes| Track { label: Label::new(Kind::Pause, "", ""), fixes });
    Ok(Dataset::new(runs.collect(), Some(&TimeZone::UTC)))
}
