//! A table past its header, and its rows.

use std::ops::Range;

use super::columns::Columns;
use super::record::Record;
use super::record_stream::NextRecord;
use super::row_batch::RowBatch;
use crate::error::{Message, Result};
use crate::import::limits::{LONGEST_PIECE_BYTES, TOO_LONG};
use crate::import::{Loader, Source, fields};
use crate::trajectory::{Block, Report};

/// As much of a file's text as fits a message.
pub(super) fn shortened(text: &str) -> String {
    let start: String = text.chars().take(120).filter(|c| !c.is_control()).collect();
    if text.chars().nth(120).is_some() { start + "…" } else { start }
}

pub(super) struct InputTable<'a> {
    pub source: &'a Source,
    pub loader: &'a Loader<'a>,
    pub columns: Columns,
}

pub(super) struct Row<'a> {
    pub record: &'a Record,
    pub source: &'a Source,
    pub columns: &'a Columns,
}

impl InputTable<'_> {
    /// Calls [`Self::visit`] for each row.
    pub fn for_each_row(
        &self,
        next: &mut NextRecord,
        report: &mut Report,
        mut visit: impl FnMut(&Row, &mut Report) -> Result<()>,
    ) -> Result<()> {
        let mut record = Record::default();
        while next(&mut record)? {
            self.visit(&record, report, &mut visit)?;
        }
        Ok(())
    }

    /// Calls `visit` unless the row is empty, repeats the header or is wider than that.
    pub fn visit(
        &self,
        record: &Record,
        report: &mut Report,
        visit: impl FnOnce(&Row, &mut Report) -> Result<()>,
    ) -> Result<()> {
        let (source, columns) = (self.source, &self.columns);
        // Old programs end a file with Ctrl+Z.
        let is_filled = |cell: &str| !matches!(cell, "" | "\u{1a}");
        let is_name = |(cell, name): (&str, &String)| cell.trim_start_matches('\u{feff}') == name;
        let first_name = columns.names.iter().find(|name| !name.is_empty());
        let has_words =
            first_name.is_some_and(|name| !name.starts_with(|c: char| c.is_ascii_digit()));
        if record.bytes() > LONGEST_PIECE_BYTES {
            return Err(source.fault(record.line, TOO_LONG));
        } else if (columns.width()..record.len()).any(|column| is_filled(record.cell(column))) {
            report.skip("has more cells than the header", 1);
        } else if has_words && record.starts_with_number()
            || record.cells().any(is_filled) && !record.cells().zip(&columns.names).all(is_name)
        {
            visit(&Row { record, source, columns }, report)?;
        }
        Ok(())
    }

    /// [`Row::keep`] for some `rows` of a batch.
    pub fn keep(&self, batch: &dyn RowBatch, rows: Range<usize>, block: &mut Block) -> Result<()> {
        let (columns, mut longest) = (&self.columns, 0);
        block.push_rows(rows.len(), |number, row, add| {
            let column = columns.spare[number];
            let cell = match column.checked_sub(columns.width()) {
                None => batch.cell(rows.start + row, column),
                Some(folder) => columns.folder_values[folder].as_str().into(),
            };
            longest = longest.max(cell.len());
            add(fields::unguarded(&cell));
        });
        if longest > LONGEST_PIECE_BYTES { Err(self.source.fault(None, TOO_LONG)) } else { Ok(()) }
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
            None => self.record.cell(column),
            Some(folder) => &self.columns.folder_values[folder],
        }
    }

    /// A typed number as it is, or else what `parse` makes of the text.
    #[inline]
    pub fn number(&self, column: usize, parse: impl Fn(&str) -> Option<f64>) -> Option<f64> {
        self.record
            .value(column)
            .and_then(|value| value.number())
            .or_else(|| parse(self.cell(column)))
    }

    /// A cell that names something, or `""`. Lost letters or digits could merge two names.
    #[inline]
    pub fn id(&self, column: Option<usize>) -> Result<&str> {
        let Some(column) = column else { return Ok("") };
        let id = fields::unguarded(self.cell(column));
        if !id.is_ascii() && id.contains('\u{fffd}') {
            let cause =
                format!("\"{}\" is not in the encoding that the file starts in.", shortened(id));
            let action = "Save the file as UTF-8, or name the right one";
            let message = Message::new(cause).remedy(action, "encoding", "");
            return Err(self.source.fault(self.record.line, message));
        }
        Ok(id)
    }

    /// Adds the cells without a role to a [`InputTable::block`], and returns their row there.
    pub fn keep(&self, block: &mut Block) -> u32 {
        block.push_in_order(
            self.columns.spare.iter().map(|&column| fields::unguarded(self.cell(column))),
        )
    }

    pub fn mode(&self) -> Option<&str> {
        fields::mode(fields::unguarded(self.cell(self.columns.mode?)))
    }
}
