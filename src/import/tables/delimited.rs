//! Delimited text.

use std::io::Read;

use csv::StringRecord;

use super::record::Record;
use super::record_stream::{Batch, Chunk, RecordStream};
use super::text_rows::{Dialect, TextRows, close_up, reader};
use super::{TableHints, header};
use crate::error::Result;
use crate::import::formats::TextFormat;
use crate::import::source::Text;
use crate::import::{FileTracks, Loader, Source, fields};

pub(in crate::import) const FORMAT: TextFormat = TextFormat {
    name: "delimited text",
    endings: "csv tsv tab txt dat log",
    recognises: |start| !start.starts_with('<') && !fields::is_binary(start),
    read,
};
const DELIMITERS: [u8; 5] = *b",;\t| ";
/// With its cells, a chunk fits a core's cache.
const CHUNK_BYTES: usize = 1 << 18;

fn read(source: &Source, mut text: Text, loader: &Loader) -> Result<FileTracks> {
    let hints = TableHints { may_have_titles: true, ..TableHints::new(loader, None) };
    let delimiter = delimiter(source, &text.head, &hints);
    let width = first_rows(&text.head, delimiter).map(|row| row.len()).max().unwrap_or(0);
    let (mut rest, mut lines) = (Vec::new(), 0);
    let mut next = || {
        let mut bytes = std::mem::take(&mut rest);
        text.counter.reset();
        let end = loop {
            // Doubling keeps the search through one very long row linear.
            let more = CHUNK_BYTES.max(bytes.len());
            bytes.reserve(more);
            let read = text.reader.by_ref().take(more as u64).read_to_end(&mut bytes);
            if read.map_err(source.io_fault(Some(lines + 1)))? < more {
                break bytes.len();
            } else if let Some(end) = end_of_last_row(&bytes, delimiter) {
                break end;
            }
        };
        rest = bytes.split_off(end);
        let lines_before = lines;
        lines += memchr::memchr_iter(b'\n', &bytes).count() as u64;
        Ok((end > 0).then(|| chunk(source, bytes, Dialect { delimiter, width }, lines_before + 1)))
    };
    let records = RecordStream::of(std::iter::from_fn(move || next().transpose()));
    super::read(source, records, &hints, loader)
}

fn first_rows(head: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let rows = reader(delimiter).from_reader(head.as_bytes()).into_records();
    rows.map_while(Result::ok).take(header::ROWS)
}

fn chunk(source: &Source, bytes: Vec<u8>, dialect: Dialect, line: u64) -> Chunk<'_> {
    let split = move || Ok(Box::new(TextRows::new(source, bytes, dialect, line)?) as Batch);
    Box::new(std::iter::once_with(split))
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

/// The first under which a header has positions below it; else the one that makes the most columns.
fn delimiter(source: &Source, head: &str, hints: &TableHints) -> u8 {
    let merit = |&delimiter: &u8| {
        let mut first: Vec<Record> =
            first_rows(head, delimiter).map(|row| row.iter().collect()).collect();
        first.iter_mut().for_each(|record| close_up(&mut record.text, delimiter));
        let found = header::find(source, &first, hints);
        let has_positions = found.as_ref().is_ok_and(|(body, columns)| {
            first[*body..].iter().any(|row| columns.geometry.seems_filled(row))
        });
        // Any prose has spaces.
        let is_sure = delimiter != b' ';
        let columns = first.iter().map(Record::len).take(5).min().unwrap_or(0);
        (has_positions, found.is_ok() && is_sure, is_sure && columns > 1, columns)
    };
    let mut best = (Default::default(), DELIMITERS[0]);
    for delimiter in DELIMITERS {
        match merit(&delimiter) {
            (true, ..) => return delimiter,
            merit if merit > best.0 => best = (merit, delimiter),
            _ => {}
        }
    }
    best.1
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::property_tests(500))]

        #[test]
        fn cutting_text_into_chunks_changes_no_row(text in "[a,\"\r\n]{0,24}", read in 0..25usize) {
            let rows = |bytes: &[u8]| -> Vec<_> {
                reader(b',').from_reader(bytes).into_records().map(Result::unwrap).collect()
            };
            let bytes = text.as_bytes();
            let end = end_of_last_row(&bytes[..read.min(bytes.len())], b',').unwrap_or(0);
            prop_assert_eq!([rows(&bytes[..end]), rows(&bytes[end..])].concat(), rows(bytes));
        }
    }
}
