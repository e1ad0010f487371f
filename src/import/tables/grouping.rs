//! Whose fix a row of a table is: gathering rows into tracks by their ids.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::Arc;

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
    pub track_of_row: Vec<u32>,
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
        self.first_names += usize::from(!names[0].is_empty());
        let object = names.into_iter().find(|id| !id.is_empty()).unwrap_or(&row.source.name);
        let (kind, trip, line) = match row.id(row.columns.trip)? {
            _ if row.columns.trip.is_none() => (Kind::Recording, object, line),
            id if fields::is_blank(id) => (Kind::Pause, "", 0),
            id => (Kind::Trip, id, 0),
        };
        self.named_rows[usize::from(names == ["", ""])] +=
            usize::from(row.columns.object.is_some());
        let continues = |&track: &u32| {
            let (label, own_line) = &self.labels[track as usize];
            (row.columns.object.is_none() || *label.object == *object)
                && *label.trip == *trip
                && *own_line == line
        };
        let track = match self.track_of_row.last().copied().filter(continues) {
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
            self.modes.push((self.track_of_row.len(), row.mode().map(Arc::from)));
        }
        self.track_of_row.push(track);
        Ok(())
    }

    fn track(&mut self, object: &str, trip: &str, line: u32, kind: Kind) -> u32 {
        let (object, trip) = (&*composed(object), &*composed(trip));
        self.key.clear();
        // No text has the byte 0xff.
        for part in [object.as_bytes(), &[0xff], trip.as_bytes(), &line.to_le_bytes()] {
            self.key.extend_from_slice(part);
        }
        self.by_ids.get(&self.key).copied().unwrap_or_else(|| {
            self.by_ids.insert(self.key.clone(), self.labels.len() as u32);
            self.labels.push((Label::new(kind, object, trip), line));
            self.labels.len() as u32 - 1
        })
    }

    /// `later` has the rows that follow, and numbers its lines anew after the `lines` so far.
    pub fn append(&mut self, later: Self, lines: u32) {
        let own = |(label, line): &(Label, u32)| {
            let line = if *line > 0 { lines + line } else { 0 };
            self.track(&label.object, &label.trip, line, label.kind)
        };
        let tracks: Vec<_> = later.labels.iter().map(own).collect();
        for (row, mode) in later.modes {
            if self.modes.last().is_none_or(|(_, last)| *last != mode) {
                self.modes.push((self.track_of_row.len() + row, mode));
            }
        }
        self.track_of_row.extend(later.track_of_row.iter().map(|&track| tracks[track as usize]));
        self.named_rows = [0, 1].map(|kind| self.named_rows[kind] + later.named_rows[kind]);
        self.first_names += later.first_names;
    }

    /// Whether most rows have an id of their own. A small box leaves objects few rows, so there all must.
    pub fn are_row_numbers(&self, were_filtered: bool) -> bool {
        let (ids, rows) = (self.labels.len(), self.track_of_row.len());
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
        self.track_of_row.iter_mut().for_each(|track| *track = new_track[*track as usize]);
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
        let (labels, mut tracks) =
            (std::mem::take(&mut self.labels), std::mem::take(&mut self.track_of_row));
        self.named_rows = [0; 2];
        for (track, value) in tracks.iter_mut().zip(column.rows()) {
            let ((label, line), is_blank) = (&labels[*track as usize], fields::is_blank(value));
            let object = if is_blank { &label.object } else { value };
            let trip = if label.kind == Kind::Recording { object } else { &label.trip };
            self.named_rows[usize::from(is_blank)] += 1;
            *track = self.track(object, trip, *line, label.kind);
        }
        self.track_of_row = tracks;
    }

    /// Merged cells give an id to the first row of each group alone.
    pub fn check_blanks(&self, source: &Source, report: &mut Report) -> Result<()> {
        let ([named, blank], rows) = (self.named_rows, self.track_of_row.len());
        let trips = self.labels.iter().filter(|(label, _)| label.kind == Kind::Trip).count();
        let is_in_trip = |&&track: &&u32| self.labels[track as usize].0.kind == Kind::Trip;
        let has_more_in_trips = || self.track_of_row.iter().filter(is_in_trip).nth(trips).is_some();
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
        let (mut runs, mut end) = (vec![Vec::new(); self.labels.len()], 0);
        for same in self.track_of_row.chunk_by(|a, b| a == b) {
            end += same.len() as u32;
            runs[same[0] as usize].push(end - same.len() as u32..end);
        }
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

/// An object's rows without a trip id are one track so far: its trips divide them into pauses.
fn split_pauses(tracks: Vec<Track>, report: &mut Report) -> Vec<Track> {
    let (mut legs, idle): (Vec<_>, Vec<_>) =
        tracks.into_iter().partition(|track| track.label.is_trip());
    let mut starts = HashMap::<Arc<str>, Vec<Time>>::new();
    for trip in legs.iter().filter(|_| !idle.is_empty()) {
        let start = trip.fixes.iter().map(|fix| fix.time).min();
        starts.entry(trip.label.object.clone()).or_default().extend(start);
    }
    starts.values_mut().for_each(|starts| starts.sort_unstable());
    for mut track in idle {
        report.assume("Rows without a trip id are pauses between trips.");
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
