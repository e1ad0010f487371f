//! A table past its header, and its rows.

use csv::StringRecord;

use super::Line;
use super::columns::Columns;
use super::feed::Records;
use crate::error::Result;
use crate::import::limits::{LONGEST_PIECE_BYTES, TOO_LONG};
use crate::import::{Job, Source, fields};
use crate::trajectory::{Block, Report};

/// A quote after `, ` is not one to the CSV reader, but it is to the person who wrote it.
#[inline]
pub(super) fn unquoted(cell: &str) -> &str {
    let is_plain = |end: &u8| (b'#'..0x7f).contains(end);
    if cell.as_bytes().first().is_some_and(is_plain) && cell.as_bytes().last().is_some_and(is_plain)
    {
        return cell;
    }
    let cell = cell.trim();
    cell.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(cell)
}

/// As much of a file's text as fits a message.
pub(super) fn shortened(text: &str) -> String {
    let start: String = text.chars().take(120).filter(|c| !c.is_control()).collect();
    if text.chars().nth(120).is_some() { start + "…" } else { start }
}

pub(super) struct Table<'a> {
    pub source: &'a Source,
    pub job: &'a Job<'a>,
    pub columns: Columns,
}

pub(super) struct Row<'a> {
    record: &'a StringRecord,
    pub source: &'a Source,
    pub columns: &'a Columns,
    pub line: Line,
}

impl Table<'_> {
    /// Calls `visit` for each row that is not empty. Rows wider than the header are skipped.
    pub fn for_each_row(
        &self,
        records: Records,
        report: &mut Report,
        mut visit: impl FnMut(&Row, &mut Report) -> Result<()>,
    ) -> Result<()> {
        let (source, columns, mut record) = (self.source, &self.columns, StringRecord::new());
        // Old programs end a file with Ctrl+Z.
        let is_filled = |cell: &str| !matches!(cell.trim(), "" | "\u{1a}");
        let is_header = |record: &StringRecord| {
            record
                .iter()
                .zip(&columns.names)
                .all(|(cell, name)| unquoted(cell).trim_start_matches('\u{feff}') == name)
        };
        let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
        let has_words = columns
            .names
            .iter()
            .find(|name| !name.is_empty())
            .is_some_and(|name| !starts_with_digit(name));
        let is_plainly_data =
            |record: &StringRecord| has_words && starts_with_digit(record.as_slice());
        while let Some(line) = records(&mut record)? {
            if record.as_slice().len() > LONGEST_PIECE_BYTES {
                return Err(source.fault(line, TOO_LONG));
            } else if record.len() > columns.width()
                && record.iter().skip(columns.width()).any(is_filled)
            {
                report.skip("has more cells than the header", 1);
            } else if is_plainly_data(&record)
                || record.iter().any(is_filled) && !is_header(&record)
            {
                visit(&Row { record: &record, source, columns, line }, report)?;
            }
        }
        Ok(())
    }

    /// For the cells of the columns without a role.
    pub fn block(&self) -> Block {
        Block::with_columns(
            self.columns.spare.iter().map(|&column| fields::unguarded(&self.columns.names[column])),
        )
    }
}

impl Row<'_> {
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        match column.checked_sub(self.columns.width()) {
            None => unquoted(self.record.get(column).unwrap_or_default()),
            Some(folder) => &self.columns.folder_values[folder],
        }
    }

    /// A cell that names something, or `""`. Lost letters or digits could merge two names.
    #[inline]
    pub fn id(&self, column: Option<usize>) -> Result<&str> {
        let Some(column) = column else { return Ok("") };
        let id = fields::unguarded(self.cell(column));
        if !id.is_ascii() && id.contains('\u{fffd}') {
            let cause = format!(
                "\"{}\" is not in the encoding that the file starts in. Name the right one with --encoding, or save the file as UTF-8.",
                shortened(id)
            );
            return Err(self.source.fault(self.line, cause));
        }
        Ok(id)
    }

    /// Adds the cells without a role to a [`Table::block`], and returns their row there.
    pub fn keep(&self, block: &mut Block) -> u32 {
        block.push_in_order(
            self.columns.spare.iter().map(|&column| fields::unguarded(self.cell(column))),
        )
    }

    pub fn mode(&self) -> Option<&str> {
        fields::mode(fields::unguarded(self.cell(self.columns.mode?)))
    }
}
