//! Delimited text.

use std::io::{Cursor, Read};

use csv::{ReaderBuilder, StringRecord};

use super::feed::{Feed, Stretch};
use super::{Known, header};
use crate::error::Result;
use crate::import::source::Text;
use crate::import::{Job, Part, Source, fields};

const DELIMITERS: [u8; 5] = *b",;\t| ";
const KNOWN: Known =
    Known { crs: None, may_have_titles: true, row_filter: None, columns: None, durations: &[] };
const STRETCH_BYTES: usize = 1 << 20;

pub(in crate::import) fn read(source: &Source, mut text: Text, job: &Job) -> Result<Part> {
    let delimiter = delimiter(source, &text.head, job);
    let rows =
        dialect(delimiter).from_reader(text.head.as_bytes()).into_records().map_while(Result::ok);
    let width = rows.take(header::ROWS).map(|row| row.len()).max().unwrap_or(0);
    let (mut rest, mut lines) = (Vec::new(), 0);
    let mut next = || {
        let mut bytes = std::mem::take(&mut rest);
        text.meter.reset();
        let end = loop {
            // Doubling keeps the search through one very long row linear.
            let more = STRETCH_BYTES.max(bytes.len());
            bytes.reserve(more);
            let read = text.reader.by_ref().take(more as u64).read_to_end(&mut bytes);
            if read.map_err(|error| source.fault(Some(lines + 1), error))? < more {
                break bytes.len();
            } else if let Some(end) = end_of_last_row(&bytes, delimiter) {
                break end;
            }
        };
        rest = bytes.split_off(end);
        let lines_before = lines;
        lines += memchr::memchr_iter(b'\n', &bytes).count() as u64;
        Ok((end > 0).then(|| stretch(source, bytes, (delimiter, width), lines_before)))
    };
    let mut feed = Feed::of(std::iter::from_fn(move || next().transpose()));
    feed.likely_stretches = source.bytes / STRETCH_BYTES;
    super::read(source, feed, KNOWN, job)
}

/// `bytes` are whole rows, of about `width` cells.
fn stretch(
    source: &Source,
    bytes: Vec<u8>,
    (delimiter, width): (u8, usize),
    lines_before: u64,
) -> Stretch<'_> {
    let has_quotes = memchr::memchr(b'"', &bytes).is_some();
    let mut reader = dialect(delimiter).from_reader(Cursor::new(bytes));
    Box::new(move |record| {
        // The reader has not yet passed the rest of a line break, or empty lines.
        let ahead = &reader.get_ref().get_ref()[reader.position().byte() as usize..];
        let breaks = ahead
            .iter()
            .take_while(|byte| matches!(byte, b'\r' | b'\n'))
            .filter(|&&byte| byte == b'\n');
        let line = Some(lines_before + reader.position().line() + breaks.count() as u64);
        if !reader.read_record(record).map_err(|error| source.fault(line, error))? {
            return Ok(None);
        }
        if has_quotes
            && record.as_slice().contains('\n')
            && swallowed_a_row(record, delimiter, width.max(record.len()))
        {
            let cause = "a quote opens here and takes in the rows below. Close or remove it.";
            return Err(source.fault(line, cause));
        }
        close_up(record, delimiter);
        Ok(Some(line))
    })
}

/// After the last line break outside quotes. As for the CSV reader, a quote opens only at the
/// start of a cell, or as the second of a pair.
fn end_of_last_row(bytes: &[u8], delimiter: u8) -> Option<usize> {
    let last_break = |from: usize, to: usize| {
        memchr::memrchr2(b'\n', b'\r', &bytes[from..to]).map(|place| from + place + 1)
    };
    // Where the text outside quotes began.
    let (mut end, mut outside) = (None, Some(0));
    for quote in memchr::memchr_iter(b'"', bytes) {
        match outside {
            None => outside = Some(quote + 1),
            Some(from)
                if quote == from || [delimiter, b'\n', b'\r'].contains(&bytes[quote - 1]) =>
            {
                (end, outside) = (last_break(from, quote).or(end), None);
            }
            Some(_) => {}
        }
    }
    outside.and_then(|from| last_break(from, bytes.len())).or(end)
}

fn dialect(delimiter: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder
}

/// Columns that are aligned by spaces have many between them.
fn close_up(record: &mut StringRecord, delimiter: u8) {
    if delimiter == b' ' {
        *record = record.iter().filter(|cell| !cell.is_empty()).collect();
    }
}

/// The first under which a header has positions below it; else the one that makes the most columns.
fn delimiter(source: &Source, head: &str, job: &Job) -> u8 {
    let merit = |&delimiter: &u8| {
        let records =
            dialect(delimiter).from_reader(head.as_bytes()).into_records().map_while(Result::ok);
        let mut first: Vec<_> = records.take(header::ROWS).map(|record| (None, record)).collect();
        first.iter_mut().for_each(|(_, record)| close_up(record, delimiter));
        let found =
            header::find(source, &first, KNOWN, (&job.options.columns, job.options.crs.is_some()));
        let has_positions = found.as_ref().is_ok_and(|(body, columns)| {
            first[*body..].iter().any(|(_, row)| columns.geometry.seems_filled(row))
        });
        // Any prose has spaces.
        let is_sure = delimiter != b' ';
        let columns = first.iter().map(|(_, record)| record.len()).take(5).min().unwrap_or(0);
        (has_positions, found.is_ok() && is_sure, is_sure && columns > 1, columns)
    };
    let mut merits = Vec::new();
    for delimiter in DELIMITERS {
        match merit(&delimiter) {
            (true, ..) => return delimiter,
            merit => merits.push((merit, delimiter)),
        }
    }
    merits
        .into_iter()
        .rev()
        .max_by_key(|&(merit, _)| merit)
        .map_or(b',', |(_, delimiter)| delimiter)
}

/// Whether a later line of a quoted cell looks like a row of its own.
fn swallowed_a_row(record: &StringRecord, delimiter: u8, width: usize) -> bool {
    let is_row = |line: &str| {
        let cells: Vec<_> = line.split(char::from(delimiter)).collect();
        let numbers = cells
            .iter()
            .filter(|cell| fields::degrees(cell.trim_matches(['"', '[', ']', ' '])).is_some());
        cells.len() >= width && numbers.count() >= 2
    };
    record.iter().any(|cell| cell.lines().skip(1).any(is_row))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::property_tests(500))]

        #[test]
        fn cutting_text_into_stretches_changes_no_row(text in "[a,\"\r\n]{0,24}", read in 0..25usize) {
            let rows = |bytes: &[u8]| -> Vec<_> {
                dialect(b',').from_reader(bytes).into_records().map(Result::unwrap).collect()
            };
            let bytes = text.as_bytes();
            let end = end_of_last_row(&bytes[..read.min(bytes.len())], b',').unwrap_or(0);
            prop_assert_eq!([rows(&bytes[..end]), rows(&bytes[end..])].concat(), rows(bytes));
        }
    }
}
