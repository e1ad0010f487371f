//! Whose fix a row of a table is: gathering rows into tracks by their ids.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use super::table::{Row, shortened};
use crate::error::Result;
use crate::import::{Source, fields};
use crate::trajectory::{Column, Fix, Kind, Label, Report, Time, Track, composed};

type Mode = Option<Arc<str>>;

#[derive(Default)]
pub(super) struct Grouping {
    labels: Vec<(Label, u32)>,
    /// By the object, the trip, and the line of a recording that has several.
    by_ids: HashMap<Vec<u8>, u32>,
    /// Reused for each look-up, as rows in order of time change their object all the time.
    key: Vec<u8>,
    /// The rows, in runs of one track: that track, and the row after the run.
    runs: Vec<[u32; 2]>,
    /// Whether the last row named an object in the first column, and in any if there is one.
    last_named: (bool, Option<bool>),
    /// Where there is a column of objects: the rows that name one, and those that do not.
    named_rows: [usize; 2],
    /// The rows that name it in the first such column.
    pub first_names: usize,
    /// The rows from which on the mode is another.
    modes: Vec<(usize, Mode)>,
}

/// Such as `1.37264E+18`: ids that differed only in their last digits have become one.
fn is_rounded(id: &str) -> bool {
    id.split_once("E+").is_some_and(|(digits, power)| {
        fields::number(digits).is_some()
            && power.parse().is_ok_and(|power: usize| power >= digits.len().min(15))
    })
}

impl Grouping {
    pub fn add(&mut self, row: &Row, line: u32) -> Result<()> {
        let names = [row.id(row.columns.object)?, row.id(row.columns.second_object)?];
        let names =
            names.map(|id| if fields::is_blank(id) && !row.columns.is_own { "" } else { id });

        let object = names.into_iter().find(|id| !id.is_empty()).unwrap_or(&row.source.name);
        let (kind, trip, line) = match row.id(row.columns.trip)? {
            _ if row.columns.trip.is_none() => (Kind::Recording, object, line),
            id if fields::is_blank(id) => (Kind::Pause, "", 0),
            id => (Kind::Trip, id, 0),
        };
        let is_named = names.iter().any(|name| !name.is_empty());
        self.last_named = (!names[0].is_empty(), row.columns.object.map(|_| is_named));
        let continues = |&track: &u32| {
            let (label, own_line) = &self.labels[track as usize];
            (row.columns.object.is_none() || *label.object == *object)
                && label.trip.len() == trip.len()
                && (trip.is_empty() || *label.trip == *trip)
                && *own_line == line
        };
        let track = match self.runs.last().map(|&[track, _]| track).filter(continues) {
            Some(track) => track,
            None => {
                let known = self.labels.len();
                let track = self.track(object, trip, line, kind);
                let mut new = [object, trip].into_iter().filter(|_| self.labels.len() > known);
                if let Some(id) = new.find(|id| is_rounded(id)) {
                    let (id, result) =
                        (shortened(id), "so several may have become one. Export the ids as text");
                    let cause = format!("a spreadsheet has rounded the id \"{id}\", {result}.");
                    return Err(row.source.fault(row.record.line, cause));
                }
                track
            }
        };
        if self.modes.last().is_none_or(|(_, mode)| mode.as_deref() != row.mode()) {
            self.modes.push((self.rows(), row.mode().map(Arc::from)));
        }
        self.extend(track, 0);
        self.repeat(1);
        Ok(())
    }

    /// Adds rows with the ids and the mode of the last.
    pub fn repeat(&mut self, rows: usize) {
        self.runs.last_mut().into_iter().for_each(|[_, end]| *end += rows as u32);
        let (in_first, in_any) = self.last_named;
        self.first_names += if in_first { rows } else { 0 };
        in_any.inspect(|&is_named| self.named_rows[usize::from(!is_named)] += rows);
    }

    fn extend(&mut self, track: u32, rows: u32) {
        let end = self.rows() as u32 + rows;
        self.runs.pop_if(|[last, _]| *last == track);
        self.runs.push([track, end]);
    }

    fn rows(&self) -> usize {
        self.runs.last().map_or(0, |&[_, end]| end as usize)
    }

    pub fn has_several_modes(&self) -> bool {
        self.modes.len() > 1
    }

    fn track(&mut self, object: &str, trip: &str, line: u32, kind: Kind) -> u32 {
        let (object, trip) = (&*composed(object), &*composed(trip));
        let new = |own: &mut Self| own.insert(Label::new(kind, object, trip), line);
        self.find(object, trip, line).unwrap_or_else(|| new(self))
    }

    fn find(&mut self, object: &str, trip: &str, line: u32) -> Option<u32> {
        self.key.clear();
        // No text has the byte 0xff.
        for part in [object.as_bytes(), &[0xff], trip.as_bytes(), &line.to_le_bytes()] {
            self.key.extend_from_slice(part);
        }
        self.by_ids.get(&self.key).copied()
    }

    /// The track that was last sought, and not found.
    fn insert(&mut self, label: Label, line: u32) -> u32 {
        self.by_ids.insert(self.key.clone(), self.labels.len() as u32);
        self.labels.push((label, line));
        self.labels.len() as u32 - 1
    }

    /// `later` has the rows that follow, and numbers its lines anew after the `lines` so far.
    pub fn append(&mut self, later: Self, lines: u32) {
        let own = |(label, line): (Label, u32)| {
            let line = if line > 0 { lines + line } else { 0 };
            self.find(&label.object, &label.trip, line).unwrap_or_else(|| self.insert(label, line))
        };
        let tracks: Vec<_> = later.labels.into_iter().map(own).collect();
        for (row, mode) in later.modes {
            if self.modes.last().is_none_or(|(_, last)| *last != mode) {
                self.modes.push((self.rows() + row, mode));
            }
        }
        each_run(&later.runs)
            .for_each(|(track, rows)| self.extend(tracks[track], rows.len() as u32));
        self.named_rows = [0, 1].map(|kind| self.named_rows[kind] + later.named_rows[kind]);
        self.first_names += later.first_names;
    }

    /// Whether most rows have an id of their own. A small box leaves objects few rows, so there all must.
    pub fn are_row_numbers(&self, were_filtered: bool) -> bool {
        let (ids, rows) = (self.labels.len(), self.rows());
        if were_filtered { ids == rows } else { ids * 10 > rows * 6 }
    }

    /// Regroups the rows without their object's id, or without their trip's.
    pub fn forget_id(&mut self, of_object: bool, file_name: &str) {
        self.by_ids.clear();
        let labels = std::mem::take(&mut self.labels);
        let regroup = |(label, line): (Label, u32)| {
            let object = if of_object { file_name } else { &label.object };
            self.track(object, object, line, Kind::Recording)
        };
        let new_track: Vec<_> = labels.into_iter().map(regroup).collect();
        let runs = std::mem::take(&mut self.runs);
        each_run(&runs).for_each(|(track, rows)| self.extend(new_track[track], rows.len() as u32));
    }

    pub fn names_any_object(&self) -> bool {
        self.named_rows[0] > 0
    }

    /// Apart from the rows that name none.
    pub fn has_several_objects(&self, file_name: &str) -> bool {
        let mut named =
            self.labels.iter().map(|(label, _)| &*label.object).filter(|&name| name != file_name);
        named.next().is_some_and(|first| named.any(|other| other != first))
    }

    pub fn names_any_trip(&self) -> bool {
        self.labels.iter().any(|(label, _)| label.kind == Kind::Trip)
    }

    /// Regroups the rows with `column` as their object. One without a value keeps its own.
    pub fn take_objects_from(&mut self, column: &Column) {
        self.by_ids.clear();
        let (labels, runs) = (std::mem::take(&mut self.labels), std::mem::take(&mut self.runs));
        self.named_rows = [0; 2];
        let tracks = each_run(&runs).flat_map(|(track, rows)| rows.map(move |_| track));
        for (track, value) in tracks.zip(column.rows_from(0)) {
            let ((label, line), is_blank) = (&labels[track], fields::is_blank(value));
            let object = if is_blank { &label.object } else { value };
            let trip = if label.kind == Kind::Recording { object } else { &label.trip };
            self.named_rows[usize::from(is_blank)] += 1;
            let track = self.track(object, trip, *line, label.kind);
            self.extend(track, 1);
        }
    }

    /// Merged cells give an id to the first row of each group alone.
    pub fn check_blanks(&self, source: &Source, report: &mut Report) -> Result<()> {
        let ([named, blank], rows) = (self.named_rows, self.rows());
        let trips = self.labels.iter().filter(|(label, _)| label.kind == Kind::Trip).count();
        let in_trips = each_run(&self.runs).filter(|run| self.labels[run.0].0.kind == Kind::Trip);
        let has_more_in_trips = || in_trips.flat_map(|(_, rows)| rows).nth(trips).is_some();
        if named > 0 && blank > named && named < self.labels.len()
            || trips > 1 && rows > 2 * trips && !has_more_in_trips()
        {
            return Err(source.fault(None, "only one row of each group has an id, as with merged cells. Fill it in on every row."));
        } else if named > 0 && blank > 0 {
            report
                .warn(format!("Rows without an object's id count as one object, {}.", source.name));
        }
        Ok(())
    }

    /// The rows of each track.
    pub fn runs(&self) -> Vec<Vec<Range<u32>>> {
        let mut runs = vec![Vec::new(); self.labels.len()];
        each_run(&self.runs).for_each(|(track, rows)| runs[track].push(rows));
        runs
    }

    /// `fixes` has those of each track.
    pub fn into_tracks(self, fixes: Vec<Vec<Fix>>, report: &mut Report) -> Vec<Track> {
        let mode_of = |fix: &Fix| {
            &self.modes[self.modes.partition_point(|&(first, _)| first <= fix.row as usize) - 1].1
        };
        let (mut tracks, mut filled) = (Vec::new(), 0);
        for ((label, _), fixes) in self.labels.into_iter().zip(fixes) {
            let track = |mode: &Mode, fixes| Track {
                label: Label { mode: mode.clone(), ..label.clone() },
                fixes,
            };
            if let [(_, only)] = &self.modes[..] {
                tracks.push(track(only, fixes));
            } else if label.kind == Kind::Trip {
                let mut rows_of = BTreeMap::<&Mode, usize>::new();
                fixes.iter().for_each(|fix| *rows_of.entry(mode_of(fix)).or_default() += 1);
                if rows_of.len() > 1 {
                    report.assume("A trip with several modes has its commonest.");
                }
                let commonest = rows_of.into_iter().max_by_key(|&(_, rows)| rows);
                tracks.push(track(commonest.map_or(&None, |(mode, _)| mode), fixes));
            } else {
                let (first, mut whole) = (tracks.len(), track(&None, fixes));
                filled += whole.put_in_order();
                for run in whole.fixes.chunk_by(|a, b| mode_of(a) == mode_of(b)) {
                    let mode = mode_of(&run[0]);
                    // A few rows without a mode are a lapse, not a change.
                    let goes_on = |last: &&mut Track| {
                        last.label.mode == *mode || mode.is_none() && run.len() < 10
                    };
                    match tracks[first..].last_mut().filter(goes_on) {
                        Some(last) => last.fixes.extend(run),
                        None => tracks.push(track(mode, run.to_vec())),
                    }
                }
            }
        }
        report.note_filled_times(filled);
        split_pauses(tracks, report)
    }
}

fn each_run(runs: &[[u32; 2]]) -> impl Iterator<Item = (usize, Range<u32>)> {
    let starts = [0].into_iter().chain(runs.iter().map(|&[_, end]| end));
    runs.iter().zip(starts).map(|(&[track, end], start)| (track as usize, start..end))
}

/// An object's rows without a trip id are one track so far: its trips divide them into pauses.
fn split_pauses(tracks: Vec<Track>, report: &mut Report) -> Vec<Track> {
    let (mut legs, idle): (Vec<_>, Vec<_>) =
        tracks.into_iter().partition(|track| track.label.is_trip());
    let mut starts = HashMap::<Arc<str>, Vec<Time>>::default();
    for trip in legs.iter().filter(|_| !idle.is_empty()) {
        let start = trip.fixes.iter().map(|fix| fix.time).min();
        starts.entry(trip.label.object.clone()).or_default().extend(start);
    }
    starts.values_mut().for_each(|starts| starts.sort_unstable());
    if !idle.is_empty() {
        report.assume("Rows without a trip id are pauses between trips.");
    }
    for mut track in idle {
        track.put_in_order();
        let starts = starts.get(&track.label.object).map_or(&[][..], |starts| starts);
        let trips_before = |fix: &Fix| starts.partition_point(|&start| start < fix.time);
        let pauses = track.fixes.chunk_by(|a, b| trips_before(a) == trips_before(b));
        legs.extend(
            pauses.map(|fixes| Track { label: track.label.clone(), fixes: fixes.to_vec() }),
        );
    }
    legs
}
