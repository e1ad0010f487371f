//! A chunk of delimited text, split into cells.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};

use super::raw_times::PackedTime;
use super::record::{Record, unquoted};
use super::row_batch::{RowBatch, clear_changes, text_numbers, text_times};
use crate::error::Result;
use crate::import::{Source, fields};

const AT_ONCE: usize = 8;

/// How a file's rows are written.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub delimiter: u8,
    /// About how many cells a row has.
    pub width: usize,
}

pub(super) struct TextRows<'a> {
    source: &'a Source,
    /// With one byte after each cell.
    text: String,
    /// Where each cell begins, and where one after the last would.
    starts: Vec<u32>,
    rows: Vec<TextRow>,
}

#[derive(Clone, Copy)]
struct TextRow {
    first_cell: u32,
    cells: u32,
    line: u64,
    /// A quote opens in it and takes in the rows below.
    is_unclosed: bool,
}

pub(super) fn reader(delimiter: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder
}

/// Columns that are aligned by spaces have many between them.
pub(super) fn close_up(record: &mut StringRecord, delimiter: u8) {
    if delimiter == b' ' {
        *record = record.iter().filter(|cell| !cell.is_empty()).collect();
    }
}

impl<'a> TextRows<'a> {
    /// `bytes` are whole rows, from this `line` of their file on.
    pub fn new(source: &'a Source, bytes: Vec<u8>, dialect: Dialect, line: u64) -> Result<Self> {
        let mut all = Self { source, text: String::new(), starts: vec![0], rows: Vec::new() };
        if dialect.delimiter == b' ' || memchr::memchr(b'"', &bytes).is_some() {
            all.parse(&bytes, dialect, line)?;
        } else {
            all.text = String::from_utf8(bytes).map_err(source.io_fault(Some(line)))?;
            all.split(dialect.delimiter, line);
        }
        Ok(all)
    }

    fn parse(&mut self, bytes: &[u8], dialect: Dialect, first_line: u64) -> Result<()> {
        let (mut reader, mut record) =
            (reader(dialect.delimiter).from_reader(bytes), <_>::default());
        self.text.reserve(bytes.len());
        loop {
            // The reader has not yet passed the rest of a line break, or empty lines.
            let ahead = &bytes[reader.position().byte() as usize..];
            let breaks = ahead.iter().take_while(|byte| matches!(byte, b'\r' | b'\n'));
            let lines_ahead = breaks.filter(|&&byte| byte == b'\n').count() as u64;
            let line = first_line - 1 + reader.position().line() + lines_ahead;
            if !reader.read_record(&mut record).map_err(self.source.io_fault(Some(line)))? {
                return Ok(());
            }
            let is_unclosed = record.as_slice().contains('\n') && swallowed_a_row(&record, dialect);
            close_up(&mut record, dialect.delimiter);
            let (first_cell, cells) = (self.starts.len() as u32 - 1, record.len() as u32);
            self.rows.push(TextRow { first_cell, cells, line, is_unclosed });
            for cell in &record {
                self.text.push_str(cell);
                self.text.push(',');
                self.starts.push(self.text.len() as u32);
            }
        }
    }

    /// Text without quotes needs no parser, and is split several times as fast.
    fn split(&mut self, delimiter: u8, mut line: u64) {
        if !self.text.ends_with(['\n', '\r']) {
            self.text.push('\n');
        }
        let bytes = self.text.as_bytes();
        let (blocks, rest) = bytes.as_chunks();
        let last = std::array::from_fn(|place| rest.get(place).copied().unwrap_or(0));
        let ends =
            Vec::from_iter(blocks.iter().chain([&last]).map(|block| cell_ends(block, delimiter)));
        let count = ends.iter().map(|ends| ends.count_ones() as usize).sum::<usize>();
        let (mut starts, mut cells) = (vec![0; count + 1 + AT_ONCE], 0);
        for (first, mut ends) in (1..).step_by(64).zip(ends) {
            // Several are written whether or not there are so many, which spares a branch for each.
            let until = cells + ends.count_ones() as usize;
            while ends != 0 {
                for start in &mut starts[cells + 1..][..AT_ONCE] {
                    *start = first + ends.trailing_zeros();
                    ends &= ends.wrapping_sub(1);
                }
                cells += AT_ONCE;
            }
            cells = until;
        }
        let mut first_cell = 0;
        let row = |(cell, &next): (u32, &u32)| {
            let end = Some(bytes[next as usize - 1]).filter(|&end| end != delimiter)?;
            let row = TextRow { first_cell, cells: cell - first_cell, line, is_unclosed: false };
            (first_cell, line) = (cell, line + u64::from(end == b'\n'));
            (starts[row.first_cell as usize] + 1 != next).then_some(row)
        };
        self.rows.reserve(bytes.len() / 32);
        self.rows.extend((1..).zip(&starts[1..=count]).filter_map(row));
        self.starts = starts;
    }

    /// [`Self::written`], for what needs no text.
    #[inline(always)]
    fn bytes(&self, row: &TextRow, column: usize) -> &[u8] {
        match self.starts.get(row.first_cell as usize + column..) {
            Some(&[start, next, ..]) if column < row.cells as usize => {
                &self.text.as_bytes()[start as usize..next as usize - 1]
            }
            _ => &[],
        }
    }

    /// Past the row's end it is empty.
    #[inline(always)]
    fn written(&self, row: &TextRow, column: usize) -> &str {
        let cell = row.first_cell as usize + column;
        match column < row.cells as usize {
            true => &self.text[self.starts[cell] as usize..self.starts[cell + 1] as usize - 1],
            false => "",
        }
    }
}

/// A bit for each byte that is the delimiter or breaks a line.
#[inline(always)]
fn cell_ends(block: &[u8; 64], delimiter: u8) -> u64 {
    let mut flags = [0; 64];
    for (flag, &byte) in flags.iter_mut().zip(block) {
        *flag = u8::from((byte == delimiter) | (byte == b'\n') | (byte == b'\r'));
    }
    // The product has the lowest bit of each of eight bytes in its highest byte.
    let gathered =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | gathered(eight))
}

/// Whether a later line of a quoted cell looks like a row of its own.
fn swallowed_a_row(record: &StringRecord, Dialect { delimiter, width }: Dialect) -> bool {
    let is_row = |line: &str| {
        let cells: Vec<_> = line.split(char::from(delimiter)).collect();
        let numbers = cells
            .iter()
            .filter(|cell| fields::degrees(cell.trim_matches(['"', '[', ']', ' '])).is_some());
        cells.len() >= width.max(record.len()) && numbers.count() >= 2
    };
    record.iter().any(|cell| cell.lines().skip(1).any(is_row))
}

impl RowBatch for TextRows<'_> {
    fn len(&self) -> usize {
        self.rows.len()
    }

    fn fill(&self, row: usize, record: &mut Record) -> Result<()> {
        let row = &self.rows[row];
        record.line = Some(row.line);
        if row.is_unclosed {
            let cause = "a quote opens here and takes in the rows below. Close or remove it.";
            return Err(self.source.fault(record.line, cause));
        }
        record.text.clear();
        record.text.extend((0..row.cells as usize).map(|column| self.written(row, column)));
        Ok(())
    }

    fn regular_rows(&self, width: usize) -> Vec<bool> {
        self.rows.iter().map(|row| row.cells as usize == width && !row.is_unclosed).collect()
    }

    fn cell(&self, row: usize, column: usize) -> Cow<'_, str> {
        unquoted(self.written(&self.rows[row], column)).into()
    }

    fn numbers(&self, column: usize) -> Cow<'_, [f64]> {
        text_numbers(self.rows.iter().map(|row| self.bytes(row, column)))
    }

    fn times(&self, column: usize) -> Vec<PackedTime> {
        text_times(self.len(), |row| self.bytes(&self.rows[row], column))
    }

    fn clear_changes(&self, column: usize, flags: &mut [bool]) {
        clear_changes(self.rows.iter().map(|row| self.bytes(row, column)), flags);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::property_tests(500))]

        #[test]
        fn splitting_gives_the_cells_and_lines_of_the_parser(text in "[aé ;;\r\n]{0,150}") {
            let (source, dialect) = (Source::default(), Dialect { delimiter: b';', width: 2 });
            let split = TextRows::new(&source, text.clone().into(), dialect, 7).unwrap();
            let mut parsed = TextRows { source: &source, text: String::new(), starts: vec![0], rows: Vec::new() };
            parsed.parse(text.as_bytes(), dialect, 7).unwrap();
            let [split, parsed] = [split, parsed].map(|rows| {
                let record = |row| {
                    let mut record = Record::default();
                    rows.fill(row, &mut record).map(|()| (record.line, record.text)).unwrap()
                };
                Vec::from_iter((0..rows.len()).map(record))
            });
            prop_assert_eq!(split, parsed);
        }
    }
}
