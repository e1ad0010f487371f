//! Some of the rows that a document's reader has gathered.

use std::borrow::Cow;
use std::ops::Range;

use super::raw_times::PackedTime;
use super::record::{Record, unquoted};
use super::row_batch::{RowBatch, clear_changes, text_numbers, text_times};
use crate::error::Result;
use crate::trajectory::Column;

/// The cells of each column.
pub(super) struct BlockRows<'a>(Vec<Vec<&'a str>>);

impl<'a> BlockRows<'a> {
    pub fn new(columns: &[&'a Column], rows: Range<usize>) -> Self {
        let cells =
            |column: &&'a Column| column.rows_from(rows.start as u32).take(rows.len()).collect();
        Self(columns.iter().map(cells).collect())
    }
}

impl RowBatch for BlockRows<'_> {
    fn len(&self) -> usize {
        self.0.first().map_or(0, Vec::len)
    }

    fn fill(&self, row: usize, record: &mut Record) -> Result<()> {
        record.text.clear();
        record.text.extend(self.0.iter().map(|cells| cells[row]));
        Ok(())
    }

    fn regular_rows(&self, width: usize) -> Vec<bool> {
        vec![self.0.len() == width; self.len()]
    }

    fn cell(&self, row: usize, column: usize) -> Cow<'_, str> {
        unquoted(self.0[column][row]).into()
    }

    fn numbers(&self, column: usize) -> Cow<'_, [f64]> {
        text_numbers(self.0[column].iter().map(|cell| cell.as_bytes()))
    }

    fn times(&self, column: usize) -> Vec<PackedTime> {
        text_times(self.len(), |row| self.0[column][row].as_bytes())
    }

    fn clear_changes(&self, column: usize, flags: &mut [bool]) {
        // A value that repeats is kept once, so its address tells it.
        clear_changes(self.0[column].iter().map(|cell| (cell.as_ptr(), cell.len())), flags);
    }
}
