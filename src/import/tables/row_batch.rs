//! Some rows of a table that can be read by row, or by column.

use std::borrow::Cow;

use super::raw_times::PackedTime;
use super::record::{Record, unquoted};
use crate::error::Result;
use crate::import::decimal;
use crate::import::times::RawTime;
use crate::import::times::fixed::MomentReader;

pub(super) trait RowBatch {
    fn len(&self) -> usize;

    fn fill(&self, row: usize, record: &mut Record) -> Result<()>;

    /// For each row, whether it has `width` cells, and nothing that [`Self::fill`] might refuse.
    fn regular_rows(&self, width: usize) -> Vec<bool>;

    /// As [`Record::cell`] gives it.
    fn cell(&self, row: usize, column: usize) -> Cow<'_, str>;

    /// NaN where a cell is no plain number.
    fn numbers(&self, column: usize) -> Cow<'_, [f64]>;

    fn times(&self, column: usize) -> Vec<PackedTime>;

    /// Clears the flag of each row whose cell may differ from the one above it.
    fn clear_changes(&self, column: usize, flags: &mut [bool]);
}

/// [`RowBatch::clear_changes`] for these `cells`.
pub(super) fn clear_changes<T: PartialEq>(cells: impl IntoIterator<Item = T>, flags: &mut [bool]) {
    let mut above = None;
    for (cell, flag) in cells.into_iter().zip(flags) {
        *flag &= above.as_ref() == Some(&cell);
        above = Some(cell);
    }
}

/// Reads none of a column whose first time is not plain, as each would then be read twice.
pub(super) fn plain_times(
    rows: usize,
    mut time: impl FnMut(usize) -> PackedTime,
) -> Vec<PackedTime> {
    match rows > 0 && time(0) == PackedTime::NOT_PLAIN {
        true => vec![PackedTime::NOT_PLAIN; rows],
        false => (0..rows).map(time).collect(),
    }
}

/// [`RowBatch::numbers`] for cells of text.
#[inline(always)]
pub(super) fn text_numbers<'a>(cells: impl Iterator<Item = &'a str>) -> Cow<'static, [f64]> {
    cells.map(|cell| decimal::parse(unquoted(cell)).unwrap_or(f64::NAN)).collect()
}

/// [`RowBatch::times`] for cells of text.
#[inline(always)]
pub(super) fn text_times<'a>(rows: usize, cell: impl Fn(usize) -> &'a str) -> Vec<PackedTime> {
    let mut reader = MomentReader::default();
    plain_times(rows, |row| match reader.ms(cell(row).as_bytes()) {
        Some((ms, is_instant)) => PackedTime::of_ms(ms, is_instant),
        None => PackedTime::plain(RawTime::parse(unquoted(cell(row)))),
    })
}
