//! What the first rows of a table show about which columns may hold its times.

use super::names::{self, Names};
use super::record::{Record, filled_cells};
use crate::import::fields;
use crate::import::times::{Epoch, RawTime};

/// What most cells of a column are.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum CellKind {
    Blanks,
    Moments,
    UnixTimes,
    Days,
    TimesOfDay,
    Numbers,
    Other,
}

/// Spreadsheets and Access put a time of day on their day 0, and a day at its midnight.
pub(super) fn time_of_day(cell: &str) -> &str {
    ["1899-12-30", "1899-12-31", "1900-01-01"]
        .iter()
        .find_map(|day| cell.strip_prefix(day)?.get(1..))
        .unwrap_or(cell)
}

pub(super) fn day(cell: &str) -> &str {
    let midnight = cell.find("00:00:00").and_then(|start| start.checked_sub(1));
    midnight.and_then(|end| cell.get(..end)).unwrap_or(cell)
}

/// A column with an empty cell comes from pandas as `20240615.0`.
pub(super) fn whole_digits(cell: &str) -> &str {
    cell.strip_suffix(".0").unwrap_or(cell)
}

fn cell_kind(cell: &str) -> CellKind {
    if cell.len() >= 80 {
        return CellKind::Other;
    }
    let clock = time_of_day(cell);
    match RawTime::parse(cell) {
        _ if clock.find(':').is_some_and(|colon| colon <= 2) && RawTime::parse(clock).is_none() => {
            CellKind::TimesOfDay
        }
        Some(RawTime::Number(count)) if Epoch::of(count) == Epoch::Elapsed => CellKind::Numbers,
        Some(RawTime::Number(_)) => CellKind::UnixTimes,
        Some(_) if day(cell).contains(':') || cell.len() > 8 && fields::number(cell).is_some() => {
            CellKind::Moments
        }
        Some(_) => CellKind::Days,
        None => CellKind::Other,
    }
}

/// The first rows of a table, as far as they bear on its times.
pub(super) struct ClockSample<'a> {
    names: &'a Names<'a>,
    pub kinds: Vec<CellKind>,
    varies: Vec<bool>,
}

impl<'a> ClockSample<'a> {
    pub fn new(names: &'a Names, below: &[Record]) -> Self {
        let one = |column| {
            let cells: Vec<_> = filled_cells(&below[..below.len().min(40)], column).collect();
            let kinds: Vec<_> = cells.iter().map(|cell| cell_kind(cell)).collect();
            let count = |kind: &CellKind| kinds.iter().filter(|&other| other == kind).count();
            let usual = kinds.iter().copied().max_by_key(count).unwrap_or(CellKind::Blanks);
            (usual, cells.len() == 1 || cells.iter().any(|&cell| cell != cells[0]))
        };
        let (kinds, varies) = (0..names.header.len()).map(one).unzip();
        Self { names, kinds, varies }
    }

    /// Such as `gmt` for `GMT Time`.
    fn prefix(&self, column: usize) -> String {
        self.names.key(column).replace("date", "").replace("time", "")
    }

    /// The column with the days of one that lacks them.
    pub fn date_for(&self, time: usize) -> Option<usize> {
        let is_named = |column: usize| self.names.rank(names::DATE, column).is_some();
        let is_dated = |&column: &usize| {
            column != time
                && (is_named(column)
                    || self.kinds[column] == CellKind::Numbers
                        && self.names.key(column).ends_with("date")
                    || self.kinds[column] == CellKind::Days
                        && self.kinds[time] == CellKind::TimesOfDay)
        };
        let dates = (0..self.kinds.len()).filter(is_dated);
        dates
            .min_by_key(|&date| (self.prefix(date) != self.prefix(time), !is_named(date)))
            .filter(|_| self.lacks_day(time))
    }

    pub fn lacks_day(&self, time: usize) -> bool {
        matches!(self.kinds[time], CellKind::TimesOfDay | CellKind::Numbers)
    }

    /// How unlikely a column is to hold the fixes' times, if it can at all.
    pub fn doubt(&self, column: usize) -> Option<(u8, usize)> {
        let (key, rank) = (self.names.key(column), self.names.rank(names::TIME, column));
        let mentions = |words: &str| words.split(' ').any(|word| key.contains(word));
        let is_whole = match self.kinds[column] {
            CellKind::Moments => true,
            CellKind::UnixTimes => {
                rank.is_some() || mentions("time date epoch unix stamp record logged")
            }
            CellKind::Days | CellKind::Blanks => rank.is_some(),
            CellKind::TimesOfDay => self.date_for(column).is_some(),
            CellKind::Numbers | CellKind::Other => false,
        };
        // A plain date goes with the local time, not with UTC beside it.
        let is_mismatched = mentions("utc gmt")
            && self.date_for(column).is_some_and(|date| self.prefix(date) != self.prefix(column));
        let class = match rank {
            _ if self.names.rank(names::START_TIME, column).is_some() => is_whole.then_some(6),
            Some(_) if !is_whole => Some(5),
            _ if is_mismatched => Some(2),
            Some(_) if self.kinds[column] == CellKind::Blanks => Some(3),
            Some(_) => Some(0),
            // One time for all rows is that of the export.
            None if !is_whole
                || !self.varies[column] && self.kinds[column] != CellKind::TimesOfDay =>
            {
                None
            }
            None => {
                Some(if mentions(names::BOOKKEEPING) || mentions("end finish") { 4 } else { 1 })
            }
        };
        Some((class?, rank.unwrap_or(usize::MAX)))
    }
}
