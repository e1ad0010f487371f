//! The clock of a playback, which passes over long times without traffic.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::calendar::formatted;
use crate::engine::{Analysis, Staged};
use crate::error::{Error, Result};
use crate::numbers::{Numbering, quantile, significant};
use crate::scene::ProjectedData;
use crate::trajectory::{DAY_MS, HOUR_MS, Leg, TimeFilter, stretches};

/// What all of a recording is laid onto.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum TimeFold {
    #[default]
    None,
    Day,
    Week,
}

/// A value of `None` is left to the data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlaybackChoice {
    /// Where the window's playback stands, while it is open.
    pub at_ms: Option<i64>,
    pub fold: TimeFold,
    /// Seconds of the recording in each second.
    pub speed: Option<f64>,
    pub trail_s: Option<f64>,
    pub loops: bool,
}

/// Fixes of one object without a gap between them.
pub(super) struct Stretch {
    pub fixes: Range<usize>,
    /// From its times to those of the playback's clock, which are local if that is folded.
    pub shift_ms: i64,
    /// On that clock.
    pub span_ms: [i64; 2],
    pub object: usize,
}

pub struct Playback {
    pub projected: Staged<ProjectedData>,
    pub fold: TimeFold,
    pub(super) stretches: Vec<Stretch>,
    /// The parts of the clock that are played, each with the length of those before it.
    spans: Vec<([i64; 2], i64)>,
    usual_trip_s: f64,
}

impl TimeFold {
    pub(super) fn period_ms(self) -> Option<i64> {
        match self {
            Self::None => None,
            Self::Day => Some(DAY_MS),
            Self::Week => Some(7 * DAY_MS),
        }
    }
}

impl Playback {
    /// Of the fixes that the `filter` admits.
    pub fn of(analysis: &Analysis, filter: TimeFilter, fold: TimeFold) -> Result<Staged<Self>> {
        analysis.need_times("Playback and films")?;
        let projected = ProjectedData::of(analysis)?;
        analysis.stage_of_fixes(("playback", (filter, fold)), 1, || {
            let data = analysis.data();
            let (shown, runs) = (filter.timed_fixes(data, |_| true), data.hour_runs());
            let mut numbering = Numbering::default();
            let objects = data.legs.chunk_by(|a, b| a.label.object == b.label.object);
            let objects: Vec<_> =
                objects.map(|legs| (numbering.add(&legs[0].label.object), legs)).collect();
            // A folded clock is local, so a stretch ends where the clocks change.
            let offsets = runs.chunk_by(|a, b| {
                fold == TimeFold::None || a.hour.offset_ms() == b.hour.offset_ms()
            });
            let shifts: Vec<_> = offsets
                .map(|same| {
                    (
                        same[0].range().start..same[same.len() - 1].range().end,
                        same[0].hour.offset_ms(),
                    )
                })
                .collect();
            let of_object = |&(object, legs): &(usize, &[Leg])| {
                let mut own = Vec::new();
                for whole in stretches(data, legs).into_iter().flat_map(|all| shown.within(all)) {
                    let later =
                        &shifts[shifts.partition_point(|(same, _)| same.end <= whole.start)..];
                    for (same, offset_ms) in
                        later.iter().take_while(|(same, _)| same.start < whole.end)
                    {
                        let fixes = whole.start.max(same.start)..whole.end.min(same.end);
                        // The week is to begin on Monday, and 1970 began on a Thursday.
                        let shift_ms = fold.period_ms().map_or(0, |_| offset_ms + 3 * DAY_MS);
                        let span_ms = [fixes.start, fixes.end - 1]
                            .map(|fix| data.times[fix].ms().unwrap_or(0) + shift_ms);
                        own.push(Stretch { fixes, shift_ms, span_ms, object });
                    }
                }
                analysis.token().check().map(|()| own)
            };
            let stretches: Vec<_> = objects
                .par_iter()
                .map(of_object)
                .collect::<Result<Vec<_>>>()?
                .into_iter()
                .flatten()
                .collect();
            if stretches.is_empty() {
                return Err(Error::unsuitable(
                    "No fix lies in the chosen time, so there is nothing to play.",
                ));
            }
            let some = data.trips().step_by(data.trip_count() / 5000 + 1);
            let mut durations_s =
                Vec::from_iter(some.filter_map(|trip| trip.duration_s()).filter(|&s| s > 0.0));
            let spans = played(&stretches, fold);
            let all = Self { projected, fold, stretches, spans, usual_trip_s: 0.0 };
            let usual_trip_s =
                quantile(&mut durations_s, 0.5).unwrap_or(all.length_ms() / 10_000.0);
            Ok(Self { usual_trip_s: usual_trip_s.max(1.0), ..all })
        })
    }

    /// From the first fix that is played to the last.
    pub fn length_ms(&self) -> f64 {
        let ([start, end], before) = self.spans[self.spans.len() - 1];
        (before + end - start - 1) as f64
    }

    /// The time of the clock once so much has been played.
    pub fn time_after(&self, played_ms: f64) -> i64 {
        let played_ms = played_ms.clamp(0.0, self.length_ms()) as i64;
        let ([start, _], before) =
            self.spans[self.spans.partition_point(|span| span.1 <= played_ms) - 1];
        start + played_ms - before
    }

    /// How much has been played at a time of the clock. One that is passed over counts as the next that is not.
    pub fn played_at(&self, at_ms: i64) -> f64 {
        let next = self.spans.get(self.spans.partition_point(|span| span.0[1] <= at_ms));
        next.map_or(self.length_ms(), |&([start, _], before)| {
            ((before + at_ms.max(start) - start) as f64).min(self.length_ms())
        })
    }

    /// At first the usual trip takes three seconds.
    pub fn speed(&self, choice: &PlaybackChoice) -> f64 {
        choice.speed.unwrap_or(significant(self.usual_trip_s / 3.0, 1))
    }

    /// At first it is as long as the usual trip, or at a high `speed` what passes in half a second.
    pub fn trail_s(&self, choice: &PlaybackChoice, speed: f64) -> f64 {
        let first_minutes = significant(self.usual_trip_s.max(speed / 2.0) / 60.0, 1);
        choice.trail_s.unwrap_or(60.0 * first_minutes)
    }

    /// What the clock reads. Its width does not change as it runs.
    pub fn clock(&self, at_ms: i64) -> String {
        let time = if self.length_ms() < 3.0 * HOUR_MS as f64 { "%H:%M:%S" } else { "%H:%M" };
        let folded = |format: &str| formatted(at_ms - 3 * DAY_MS, &jiff::tz::TimeZone::UTC, format);
        match self.fold {
            TimeFold::None => {
                formatted(at_ms, &self.projected.summary.zone(), &format!("%a %d %b %Y, {time}"))
            }
            TimeFold::Day => folded(&format!("All days, {time}")),
            TimeFold::Week => folded(&format!("All weeks, %a {time}")),
        }
    }
}

/// The times with traffic. A break is played if it is shorter than the usual such time, and a small
/// part of the whole.
fn played(stretches: &[Stretch], fold: TimeFold) -> Vec<([i64; 2], i64)> {
    let mut busy = Vec::new();
    for &Stretch { span_ms: [start, end], .. } in stretches {
        let Some(period) = fold.period_ms() else {
            busy.push([start, end + 1]);
            continue;
        };
        let (first, length) = (start.rem_euclid(period), (end + 1 - start).min(period));
        busy.push([first, period.min(first + length)]);
        busy.extend((first + length > period).then_some([0, first + length - period]));
    }
    busy.par_sort_unstable();
    let join = |spans: &mut Vec<[i64; 2]>, break_ms: i64| {
        spans.dedup_by(|next, kept| {
            let is_joined = next[0] <= kept[1] + break_ms;
            kept[1] = if is_joined { kept[1].max(next[1]) } else { kept[1] };
            is_joined
        })
    };
    join(&mut busy, 0);
    let busy_ms: i64 = busy.iter().map(|[start, end]| end - start).sum();
    let break_ms = busy_ms / busy.len().max(100) as i64;
    join(&mut busy, break_ms);
    let with_before = |before: &mut i64, span: [i64; 2]| {
        Some((span, std::mem::replace(before, *before + span[1] - span[0])))
    };
    busy.into_iter().scan(0, with_before).collect()
}
