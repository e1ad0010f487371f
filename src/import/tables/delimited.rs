//! Delimited text.

use csv::{ReaderBuilder, StringRecord};

use super::{Known, header};
use crate::error::Result;
use crate::import::source::Text;
use crate::import::{Job, Part, Source, fields};

const DELIMITERS: [u8; 5] = *b",;\t| ";
const KNOWN: Known = Known { crs: None, may_have_titles: true };

pub(in crate::import) fn read(source: &Source, text: Text, job: &Job) -> Result<Part> {
    let delimiter = delimiter(source, &text.head, job);
    let (mut reader, mut width) = (dialect(delimiter).from_reader(text.reader), 0);
    let records = &mut |record: &mut StringRecord| {
        text.meter.reset();
        let line = Some(reader.position().line());
        if !reader.read_record(record).map_err(|error| source.fault(line, error))? {
            return Ok(None);
        }
        let line = record.position().map(csv::Position::line);
        width = width.max(record.len());
        if record.as_slice().contains('\n') && swallowed_a_row(record, delimiter, width) {
            return Err(source.fault(
                line,
                "a quote opens here and takes in the rows below. Close or remove it.",
            ));
        }
        close_up(record, delimiter);
        Ok(Some(line))
    };
    super::read(source, records, KNOWN, job)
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
