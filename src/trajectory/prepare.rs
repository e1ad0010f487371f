//! From tracks as they were read to a data set: clean, cut, select, smooth.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::tz::TimeZone;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::bin::Bin;
use super::{
    Attributes, Condition, Cutting, Dataset, Fix, FixSelection, Kind, Label, Lookup, Report,
    SpeedColumn, Track, TripSelection,
};
use super::{MOST_FIXES, clean, cut, resample, smooth};
use crate::cancel::Watch;
use crate::error::{Error, Result};
use crate::geo::{from_gcj02, zone_at};
use crate::memory;
use crate::numbers::counted;

/// Tracks are prepared about this many fixes at a time, so that no third copy of the data is held.
const BATCH_FIXES: usize = 1 << 19;

/// How fixes become trips.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preparation {
    /// The positions are in GCJ-02, and are shifted back.
    #[serde(default)]
    pub from_gcj02: bool,
    /// Keeps the fixes that Movebank's `visible` marks as outliers.
    #[serde(default)]
    pub keeps_hidden: bool,
    pub clean: bool,
    pub one_fix_a_second: bool,
    /// Applies only where the file has no trips of its own.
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
    /// Every valid fix, and the file's own trips.
    pub fn raw() -> Self {
        Self {
            from_gcj02: false,
            keeps_hidden: true,
            cut_by: None,
            resample_s: None,
            speed: None,
            clean: false,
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
    (tracks, attributes): (&[Track], &Arc<Attributes>),
    report: &Report,
    how: &Preparation,
    watch: &Watch,
) -> Result<Dataset> {
    let plan = Plan::new(how, attributes, None)?;
    let chosen = total(tracks.iter().filter(|track| how.fixes.admits(&track.label)));
    let (mut data, mut selected) = (Dataset::with_capacity(chosen), 0);
    let (labels, bin) = plan.legs(tracks, watch, |mut legs| {
        selected += total(&legs);
        make_room(data.len(), &legs, how.resample_s)?;
        legs.par_iter_mut().try_for_each(|leg| {
            if how.median_fixes > 1 {
                smooth::median_filter(&mut leg.fixes, how.median_fixes);
            }
            how.resample_s.inspect(|&step_s| leg.fixes = resample::resample(&leg.fixes, step_s));
            watch.check()
        })?;
        data.append(&legs, plan.zone.as_ref());
        Ok(())
    })?;
    data.legs.iter_mut().zip(labels).for_each(|(leg, label)| leg.label = label);
    data.report = report.clone();
    data.report.absorb(bin.report);
    if data.is_empty() {
        return Err(data.report.nothing_selected());
    }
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
    (tracks, attributes): (&[Track], &Attributes),
    how: &Preparation,
    reason: &'static str,
    watch: &Watch,
) -> Result<Dataset> {
    let (_, bin) = Plan::new(how, attributes, Some(reason))?.legs(tracks, watch, |_| Ok(()))?;
    let runs =
        bin.kept.into_iter().map(|fixes| Track { label: Label::new(Kind::Pause, "", ""), fixes });
    Ok(Dataset::new(runs.collect(), Some(&TimeZone::UTC), Report::default()))
}

fn total<'a>(tracks: impl IntoIterator<Item = &'a Track>) -> usize {
    tracks.into_iter().map(|track| track.fixes.len()).sum()
}

/// A preparation with its zone and its columns looked up.
struct Plan<'a> {
    how: &'a Preparation,
    zone: Option<TimeZone>,
    visible: Option<Lookup<'a>>,
    cut_by: Option<Lookup<'a>>,
    conditions: Vec<(&'a Condition, Lookup<'a>)>,
    /// The reason whose fixes the bin keeps.
    wanted: Option<&'static str>,
}

impl<'a> Plan<'a> {
    fn new(
        how: &'a Preparation,
        attributes: &'a Attributes,
        wanted: Option<&'static str>,
    ) -> Result<Self> {
        let zone = how.time_zone.as_deref().map(TimeZone::get).transpose();
        let condition =
            |condition: &'a Condition| Ok((condition, attributes.column(&condition.column)?));
        Ok(Self {
            how,
            zone: zone.map_err(|error| Error::unsuitable(error.to_string()))?,
            visible: attributes.column("visible").ok().filter(|_| !how.keeps_hidden),
            cut_by: how.cut_by.as_deref().map(|name| attributes.column(name)).transpose()?,
            conditions: how.fixes.conditions.iter().map(condition).collect::<Result<_>>()?,
            wanted,
        })
    }

    fn zone_of(&self, first: &Fix) -> TimeZone {
        self.zone.clone().unwrap_or_else(|| zone_at(first.position))
    }

    /// Cleans, cuts and selects, and hands the legs to `keep` in batches. Returns their labels, whose
    /// numbers are known only at the end.
    fn legs(
        &self,
        tracks: &[Track],
        watch: &Watch,
        mut keep: impl FnMut(Vec<Track>) -> Result<()>,
    ) -> Result<(Vec<Label>, Bin)> {
        let (how, mut bin) = (self.how, Bin::keeping(self.wanted));
        // Objects and modes are whole tracks, so choosing them first changes nothing but the cost.
        let (chosen, others): (Vec<_>, Vec<_>) =
            tracks.iter().partition(|track| how.fixes.admits(&track.label));
        others.iter().for_each(|track| bin.drop_all("of another object or mode", &track.fixes));
        let chosen_fixes = total(chosen.iter().copied());
        watch.begin("Preparing trips", chosen_fixes);
        let steps_s =
            how.cutting.map(|_| median_steps_s(&chosen, watch)).transpose()?.unwrap_or_default();

        let (mut rest, mut labels, mut previous) = (&chosen[..], Vec::new(), None);
        while !rest.is_empty() {
            let mut fixes = 0;
            let fits = |track: &&&Track| {
                let before = fixes;
                fixes += track.fixes.len();
                before < BATCH_FIXES
            };
            let batch = rest.split_off(..rest.iter().take_while(fits).count()).unwrap_or_default();
            let pieces = batch.par_iter().map(|&track| {
                watch.advance(track.fixes.len())?;
                let step_s = steps_s.get(&*track.label.object).copied().unwrap_or(0.0);
                Ok(self.pieces(track.clone(), step_s))
            });
            let mut legs = Vec::new();
            for (pieces, dropped) in pieces.collect::<Result<Vec<_>>>()? {
                legs.extend(pieces);
                bin.absorb(dropped);
            }
            let admitted = |i: usize| {
                let previous = legs[..i].last().or(previous.as_ref());
                !legs[i].fixes.is_empty()
                    && how.trips.admits(&legs[i], previous, |first| self.zone_of(first))
            };
            let admitted: Vec<_> = (0..legs.len()).into_par_iter().map(admitted).collect();
            previous = legs.last().cloned().or(previous);
            labels.extend(legs.iter().map(|leg| leg.label.clone()).zip(admitted.iter().copied()));
            let mut admitted = admitted.into_iter();
            legs.extract_if(.., |_| admitted.next() == Some(false))
                .for_each(|leg| bin.drop_all("in no selected trip", &leg.fixes));
            keep(legs)?;
        }
        if let Some(leaps) = bin
            .report
            .skipped
            .get(clean::LEAPS)
            .filter(|&&leaps| leaps >= 10 && leaps > chosen_fixes / 5)
        {
            return Err(Error::unsuitable(format!(
                "{leaps} of {chosen_fixes} fixes leap to and fro, so several objects seem to be mixed. \
                 Name the column that tells them apart with --columns object=NAME, or keep all fixes with --raw."
            )));
        }
        cut::number_pieces(labels.iter_mut().map(|(label, _)| label));
        let kept = labels.into_iter().filter_map(|(label, is_kept)| is_kept.then_some(label));
        Ok((kept.collect(), bin))
    }

    fn pieces(&self, mut track: Track, median_step_s: f64) -> (Vec<Track>, Bin) {
        let (how, mut bin) = (self.how, Bin::keeping(self.wanted));
        if how.from_gcj02 {
            track.fixes.iter_mut().for_each(|fix| fix.position = from_gcj02(fix.position));
        }
        if let Some(visible) = &self.visible {
            bin.retain("is marked as not visible", &mut track.fixes, |fix| {
                !visible.get(fix.row).eq_ignore_ascii_case("false")
            });
        }
        if how.one_fix_a_second {
            clean::one_fix_a_second(&mut track.fixes, &mut bin);
        }
        if how.clean {
            clean::clean(&mut track.fixes, &mut bin);
        }
        let runs = match &self.cut_by {
            Some(column) => {
                let runs = track.fixes.chunk_by(|a, b| column.get(a.row) == column.get(b.row));
                runs.map(|run| Track { label: track.label.clone(), fixes: run.to_vec() }).collect()
            }
            None => vec![track],
        };
        let cut = |run: Track| match how.cutting {
            Some(cutting) if run.label.kind == Kind::Recording => cutting.cut(run, median_step_s),
            _ => vec![run],
        };
        let mut pieces: Vec<_> = runs.into_iter().flat_map(cut).collect();
        for piece in &mut pieces {
            how.fixes.trim(&mut piece.fixes, |first| self.zone_of(first), &mut bin);
            for (condition, column) in &self.conditions {
                bin.retain("fails a condition", &mut piece.fixes, |fix| {
                    condition.holds(column.get(fix.row))
                });
            }
        }
        (pieces, bin)
    }
}

/// The median step of each object's recordings.
fn median_steps_s<'a>(tracks: &[&'a Track], watch: &Watch) -> Result<HashMap<&'a str, f64>> {
    let mut by_object = HashMap::<&str, Vec<&Track>>::new();
    for track in tracks.iter().filter(|track| track.label.kind == Kind::Recording) {
        by_object.entry(&track.label.object).or_default().push(track);
    }
    let median = |(object, tracks): (_, Vec<_>)| {
        watch.check().map(|()| (object, cut::median_step_s(tracks.into_iter())))
    };
    by_object.into_par_iter().map(median).collect()
}
