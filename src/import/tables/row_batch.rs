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

/// Reads none of a column whose `first` time is not plain, as each would then be read twice.
#[inline(always)]
pub(super) fn plain_times(
    rows: usize,
    first: impl FnOnce(usize) -> PackedTime,
    time: impl FnMut(usize) -> PackedTime,
) -> Vec<PackedTime> {
    match rows > 0 && first(0) == PackedTime::NOT_PLAIN {
        true => vec![PackedTime::NOT_PLAIN; rows],
        false => (0..rows).map(time).collect(),
    }
}

/// [`RowBatch::numbers`] for cells of text.
#[inline(always)]
pub(super) fn text_numbers<'a>(cells: impl Iterator<Item = &'a [u8]>) -> Cow<'static, [f64]> {
    let any = |cell| decimal::parse(as_text(cell)).unwrap_or(f64::NAN);
    cells.map(|cell| decimal::short(cell).unwrap_or_else(|| any(cell))).collect()
}

/// [`RowBatch::times`] for cells of text.
#[inline(always)]
pub(super) fn text_times<'a>(rows: usize, cell: impl Fn(usize) -> &'a [u8]) -> Vec<PackedTime> {
    let any = |row| PackedTime::plain(RawTime::parse(as_text(cell(row))));
    let mut reader = MomentReader::default();
    plain_times(rows, any, |row| match reader.ms(cell(row)) {
        Some((ms, is_instant)) => PackedTime::of_ms(ms, is_instant),
        None => any(row),
    })
}

/// The cell was cut from text, between two of its characters.
#[inline(never)]
fn as_text(cell: &[u8]) -> &str {
    unquoted(str::from_utf8(cell).unwrap_or_default())
}
