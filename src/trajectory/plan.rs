//! Cleaning, cutting and selecting tracks, batch by batch.

use foldhash::HashMap;
use jiff::tz::TimeZone;
use rayon::prelude::*;

use super::dropped_fixes::DroppedFixes;
use super::marks::NoFixMarks;
use super::motion::Motion;
use super::select::IN_NO_TRIP;
use super::{
    Attributes, Condition, Fix, Kind, Label, Lookup, Preparation, Scales, ScalesInUse, StoredTrack,
    Track, clean, cut, mixed_objects,
};
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::geo::{from_gcj02, zone_at};
use crate::numbers::quantile;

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
    no_fix: Option<NoFixMarks<'a>>,
    cut_by: Option<Lookup<'a>>,
    conditions: Vec<(&'a Condition, Lookup<'a>)>,
    /// The reason whose dropped fixes are kept.
    wanted: Option<&'static str>,
}

/// What has become of one track.
struct Pieces {
    legs: Vec<Track>,
    discards: DroppedFixes,
    /// How many of its fixes went to and fro.
    to_and_fro: usize,
    /// It was a trip of the file, and its id came back for another run.
    ran_again: bool,
}

/// What is known once all legs have been handed on.
pub(super) struct Outcome {
    pub labels: Vec<Label>,
    pub discards: DroppedFixes,
    pub scales: ScalesInUse,
    /// The limits and boxes for trips dropped pauses, and not one trip.
    pub lost_only_pauses: bool,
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
            no_fix: NoFixMarks::among(attributes).filter(|_| !how.keeps_hidden),
            cut_by: how.cut_by.as_deref().map(|name| attributes.column(name)).transpose()?,
            conditions: how.fixes.conditions.iter().map(condition).collect::<Result<_>>()?,
            wanted,
        })
    }

    fn zone_of(&self, first: &Fix) -> TimeZone {
        self.zone.clone().unwrap_or_else(|| zone_at(first.position))
    }

    /// Cleans, cuts and selects, and hands the legs to `keep` in batches. The numbers in their labels
    /// are known only at the end.
    pub fn legs(
        &self,
        tracks: &[StoredTrack],
        token: &CancelToken,
        mut keep: impl FnMut(Vec<Track>) -> Result<()>,
    ) -> Result<Outcome> {
        let (how, mut discards) = (self.how, DroppedFixes::keeping(self.wanted, token));
        // Objects and modes are whole tracks, so choosing them first changes nothing but the cost.
        let (chosen, others): (Vec<_>, Vec<_>) =
            tracks.iter().partition(|track| how.fixes.admits(&track.label));
        others.iter().for_each(|track| discards.drop_track("of another object or mode", track));
        let chosen_fixes = chosen.iter().map(|track| track.fix_count()).sum();
        token.begin("Preparing trips", chosen_fixes);
        let measured = if how.clean || how.cutting.is_some() { &chosen[..] } else { &[] };
        let (scales, mut in_use) = scales_by_object(measured, how, token)?;

        let (mut rest, mut labels, mut previous) = (&chosen[..], Vec::new(), None);
        let (mut leaping, mut lost_pauses, mut lost_trips) = (HashMap::default(), false, false);
        while !rest.is_empty() {
            let mut fixes = 0;
            let fits = |track: &&&StoredTrack| {
                let before = fixes;
                fixes += track.fix_count();
                before < BATCH_FIXES
            };
            let batch = rest.split_off(..rest.iter().take_while(fits).count()).unwrap_or_default();
            let pieces = batch.par_iter().map(|&track| {
                token.advance(track.fix_count())?;
                let scales = scales.get(&*track.label.object).copied().unwrap_or_default();
                self.pieces(track.track(), &scales, token)
            });
            let mut legs = Vec::new();
            for (pieces, track) in pieces.collect::<Result<Vec<_>>>()?.into_iter().zip(batch) {
                if pieces.to_and_fro > 0 {
                    *leaping.entry(&*track.label.object).or_default() += pieces.to_and_fro;
                }
                legs.extend(pieces.legs);
                discards.absorb(pieces.discards);
                in_use.were_runs_cut |= pieces.ran_again;
            }
            let judge = |i: usize| {
                let (leg, previous) = (&legs[i], legs[..i].last().or(previous.as_ref()));
                let is_timely = !leg.fixes.is_empty()
                    && how.trips.starts_in_time(leg, |first| self.zone_of(first));
                (is_timely, is_timely && how.trips.fits(leg, previous))
            };
            let (timely, admitted): (Vec<_>, Vec<_>) =
                (0..legs.len()).into_par_iter().map(judge).unzip();
            for (_, leg) in legs.iter().enumerate().filter(|&(i, _)| timely[i] && !admitted[i]) {
                *(if leg.label.is_trip() { &mut lost_trips } else { &mut lost_pauses }) = true;
            }
            let end = |leg: &Track| Track {
                label: leg.label.clone(),
                fixes: leg.fixes.last().copied().into_iter().collect(),
            };
            previous = legs.last().map(end).or(previous);
            labels.extend(legs.iter().map(|leg| leg.label.clone()).zip(admitted.iter().copied()));
            let mut admitted = admitted.into_iter();
            legs.extract_if(.., |_| admitted.next() == Some(false))
                .for_each(|leg| discards.drop_all(IN_NO_TRIP, &leg.fixes));
            keep(legs)?;
        }
        mixed_objects::check(&leaping, &chosen, &mut discards.report)?;
        cut::number_pieces(labels.iter_mut().map(|(label, _)| label));
        let kept = labels.into_iter().filter_map(|(label, is_kept)| is_kept.then_some(label));
        let lost_only_pauses = lost_pauses && !lost_trips;
        Ok(Outcome { labels: kept.collect(), discards, scales: in_use, lost_only_pauses })
    }

    fn pieces(&self, mut track: Track, scales: &Scales, token: &CancelToken) -> Result<Pieces> {
        let (how, mut discards) = (self.how, DroppedFixes::keeping(self.wanted, token));
        if how.from_gcj02 {
            track.fixes.iter_mut().for_each(|fix| fix.position = from_gcj02(fix.position));
        }
        if let Some(visible) = &self.visible {
            discards.retain("is marked as not visible", &mut track.fixes, |fix| {
                !visible.get(fix.row).eq_ignore_ascii_case("false")
            });
        }
        if let Some(marks) = &self.no_fix {
            discards.retain("is marked as having no fix", &mut track.fixes, |fix| {
                !marks.hold_for(fix.row)
            });
        }
        if how.one_fix_a_second {
            clean::one_fix_a_second(&mut track.fixes, &mut discards);
        }
        let to_and_fro =
            if how.clean { clean::clean(&mut track.fixes, scales, &mut discards) } else { 0 };
        let runs = match &self.cut_by {
            Some(column) => {
                let runs = track.fixes.chunk_by(|a, b| column.get(a.row) == column.get(b.row));
                runs.map(|run| Track { label: track.label.clone(), fixes: run.to_vec() }).collect()
            }
            None => vec![track],
        };
        let cut = |run: Track| match how.cutting {
            Some(cutting) => cutting.cut(run, scales, token),
            None => vec![run],
        };
        let own_trips = runs.iter().filter(|run| run.label.kind == Kind::Trip).count();
        let mut pieces: Vec<_> = runs.into_iter().flat_map(cut).collect();
        let ran_again = own_trips > 0 && pieces.len() > own_trips;
        for piece in &mut pieces {
            how.fixes.trim(&mut piece.fixes, |first| self.zone_of(first), &mut discards);
            how.trips.trim_pause(piece, |first| self.zone_of(first), &mut discards);
            for (condition, column) in &self.conditions {
                discards.retain("fails a condition", &mut piece.fixes, |fix| {
                    condition.holds(column.get(fix.row))
                });
            }
        }
        token.check().map(|()| Pieces { legs: pieces, discards, to_and_fro, ran_again })
    }
}

fn scales_by_object<'a>(
    tracks: &[&'a StoredTrack],
    how: &Preparation,
    token: &CancelToken,
) -> Result<(HashMap<&'a str, Scales>, ScalesInUse)> {
    let mut by_object = HashMap::<&str, Vec<&StoredTrack>>::default();
    for run in tracks.chunk_by(|a, b| a.label.object == b.label.object) {
        by_object.entry(&run[0].label.object).or_default().extend(run);
    }
    let measure = |(&object, tracks): (&&'a str, &Vec<&StoredTrack>)| {
        let some = Vec::from_iter(Motion::sample(tracks).map(|track| track.track()));
        Ok((object, Motion::of(&Vec::from_iter(&some), token)?))
    };
    let motions: Vec<_> = by_object.par_iter().map(measure).collect::<Result<_>>()?;
    // One that lies at anchor throughout has not shown how it travels, but the others have.
    let roaming = motions
        .iter()
        .filter(|(_, motion)| motion.roams)
        .filter_map(|(_, motion)| motion.travel_mps);
    let usual_mps = quantile(&mut roaming.collect::<Vec<_>>(), 0.5).unwrap_or(0.0);
    let scale = |(object, mut motion): (_, Motion)| {
        motion.travel_mps =
            motion.travel_mps.map(|own| if motion.roams { own } else { own.max(usual_mps) });
        (object, Scales::new(motion, how))
    };
    let scales: HashMap<_, _> = motions.into_iter().map(scale).collect();
    let is_cut = |object: &str| {
        how.cutting.is_some()
            && by_object[object].iter().any(|track| track.label.kind == Kind::Recording)
    };
    let cleaned: Vec<_> = scales.values().filter(|_| how.clean).copied().collect();
    let cut: Vec<_> =
        scales.iter().filter(|(object, _)| is_cut(object)).map(|(_, &own)| own).collect();
    Ok((scales, ScalesInUse::new(&cleaned, &cut)))
}
