//! Cleaning, cutting and selecting tracks, batch by batch.

use std::collections::HashMap;

use jiff::tz::TimeZone;
use rayon::prelude::*;

use super::bin::Bin;
use super::{Attributes, Condition, Fix, Kind, Label, Lookup, Preparation, Track, clean, cut};
use crate::cancel::Watch;
use crate::error::{Error, Result};
use crate::geo::{from_gcj02, zone_at};

/// Whole tracks are prepared about this many fixes at a time, so that few are held a third time.
const BATCH_FIXES: usize = 1 << 19;

pub(super) fn total<'a>(tracks: impl IntoIterator<Item = &'a Track>) -> usize {
    tracks.into_iter().map(|track| track.fixes.len()).sum()
}

/// A preparation with its zone and its columns looked up.
pub(super) struct Plan<'a> {
    how: &'a Preparation,
    pub zone: Option<TimeZone>,
    visible: Option<Lookup<'a>>,
    cut_by: Option<Lookup<'a>>,
    conditions: Vec<(&'a Condition, Lookup<'a>)>,
    /// The reason whose fixes the bin keeps.
    wanted: Option<&'static str>,
}

impl<'a> Plan<'a> {
    pub fn new(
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
    pub fn legs(
        &self,
        tracks: &[Track],
        watch: &Watch,
        mut keep: impl FnMut(Vec<Track>) -> Result<()>,
    ) -> Result<(Vec<Label>, Bin)> {
        let (how, mut bin) = (self.how, Bin::keeping(self.wanted, watch));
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
                self.pieces(track.clone(), step_s, watch)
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
            let end = |leg: &Track| Track {
                label: leg.label.clone(),
                fixes: leg.fixes.last().copied().into_iter().collect(),
            };
            previous = legs.last().map(end).or(previous);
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

    fn pieces(
        &self,
        mut track: Track,
        median_step_s: f64,
        watch: &Watch,
    ) -> Result<(Vec<Track>, Bin)> {
        let (how, mut bin) = (self.how, Bin::keeping(self.wanted, watch));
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
            Some(cutting) if run.label.kind == Kind::Recording => {
                cutting.cut(run, median_step_s, watch)
            }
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
        watch.check().map(|()| (pieces, bin))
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
