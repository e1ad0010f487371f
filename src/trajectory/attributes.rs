//! The other columns of the files, as text. A value that repeats from row to row is kept once.

use std::collections::HashMap;

use rayon::prelude::*;

use super::{Fix, Track};
use crate::error::{Error, Result};

/// Documents with other names in each feature would otherwise make a table of mostly nothing.
const MOST_COLUMNS: usize = 1000;

#[derive(Clone, Debug, Default)]
pub struct Column {
    pub name: String,
    text: String,
    /// For each run of equal values: the row after its last, and where its value ends in `text`.
    row_ends: Vec<u32>,
    text_ends: Vec<usize>,
}

impl Column {
    fn value(&self, run: usize) -> &str {
        let start = run.checked_sub(1).map_or(0, |before| self.text_ends[before]);
        self.text_ends.get(run).map_or("", |&end| &self.text[start..end])
    }

    fn len(&self) -> u32 {
        self.row_ends.last().copied().unwrap_or(0)
    }

    /// Gives `value` to the rows up to `end`.
    fn extend(&mut self, end: u32, value: &str) {
        match self.row_ends.len().checked_sub(1) {
            _ if end <= self.len() => {}
            Some(last) if is_same(self.value(last), value) => self.row_ends[last] = end,
            _ => {
                self.text.push_str(value);
                self.row_ends.push(end);
                self.text_ends.push(self.text.len());
            }
        }
    }

    pub fn get(&self, row: u32) -> &str {
        self.value(self.row_ends.partition_point(|&end| end <= row))
    }

    /// One for each run.
    pub fn values(&self) -> impl Iterator<Item = &str> {
        (0..self.row_ends.len()).map(|run| self.value(run))
    }

    /// One for each row from the `first` on, and empty ones without end.
    pub fn rows_from(&self, first: u32) -> impl Iterator<Item = &str> {
        let mut run = self.row_ends.partition_point(|&end| end <= first);
        (first..).map(move |row| {
            run += usize::from(self.row_ends.get(run) == Some(&row));
            self.value(run)
        })
    }
}

/// Comparing two empty texts that point nowhere can cost as much as a hundred others.
fn is_same(a: &str, b: &str) -> bool {
    a.len() == b.len() && (a.is_empty() || a == b)
}

/// The rows of one file.
#[derive(Clone, Debug, Default)]
pub struct Block {
    columns: Vec<Column>,
    numbers: HashMap<String, usize>,
    rows: u32,
}

impl Block {
    /// For [`Self::push_in_order`]. A name that repeats gets a number.
    pub fn with_columns<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut block = Self::default();
        for name in names {
            let is_taken = block.numbers.contains_key(name);
            block.number_of(&if is_taken {
                format!("{name} ({})", block.columns.len() + 1)
            } else {
                name.into()
            });
        }
        block
    }

    fn number_of(&mut self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied().or_else(|| {
            let number = Some(self.columns.len()).filter(|&number| number < MOST_COLUMNS)?;
            self.numbers.insert(name.into(), number);
            self.columns.push(Column { name: name.into(), ..Column::default() });
            Some(number)
        })
    }

    /// Adds a row of names and values, and returns its number.
    pub fn push<'a>(&mut self, cells: impl Iterator<Item = (&'a str, &'a str)>) -> u32 {
        let mut next = 0;
        for (name, value) in cells {
            // Most rows have their cells in the order of the first.
            let expected = Some(next)
                .filter(|&next| self.columns.get(next).is_some_and(|column| column.name == name));
            let Some(number) = expected.or_else(|| self.number_of(name)) else { continue };
            self.columns[number].extend(self.rows, "");
            self.columns[number].extend(self.rows + 1, value);
            next = number + 1;
        }
        self.rows += 1;
        self.rows - 1
    }

    pub fn push_in_order<'a>(&mut self, values: impl Iterator<Item = &'a str>) -> u32 {
        self.rows += 1;
        self.columns
            .iter_mut()
            .zip(values)
            .for_each(|(column, value)| column.extend(self.rows, value));
        self.rows - 1
    }

    /// Adds so many `rows`. `cell` gets the numbers of a column and of one of them, and hands on that value.
    pub fn push_rows(
        &mut self,
        rows: usize,
        mut cell: impl FnMut(usize, usize, &mut dyn FnMut(&str)),
    ) {
        for (number, column) in self.columns.iter_mut().enumerate() {
            for row in 0..rows {
                cell(number, row, &mut |value| column.extend(self.rows + row as u32 + 1, value));
            }
        }
        self.rows += rows as u32;
    }

    /// Adds the rows of a block with the same columns.
    pub fn append(&mut self, later: &Self) {
        for (column, more) in self.columns.iter_mut().zip(&later.columns) {
            for (value, end) in more.values().zip(&more.row_ends) {
                column.extend(self.rows + end, value);
            }
        }
        self.rows += later.rows;
    }

    /// Only once all rows are in.
    pub fn remove(&mut self, name: &str) {
        self.columns.retain(|column| column.name != name);
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    pub fn len(&self) -> usize {
        self.rows as usize
    }

    pub fn is_empty(&self) -> bool {
        self.rows == 0
    }
}

/// The rows of all files, numbered on from one to the next.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    blocks: Vec<(u32, Block)>,
    /// Of the columns that hold anything.
    pub names: Vec<String>,
}

/// One column, in all files.
pub struct Lookup<'a>(Vec<(u32, Option<&'a Column>)>);

impl Attributes {
    /// Takes in a file's rows, and renumbers those of its `tracks`.
    pub fn add(&mut self, mut block: Block, tracks: &mut [Track]) {
        if block.is_empty() {
            return;
        }
        block.columns.retain(|column| !column.text.is_empty());
        let fixes = tracks.par_iter_mut().flat_map_iter(|track| &mut track.fixes);
        if block.columns.is_empty() {
            return fixes.for_each(|fix| fix.row = Fix::NO_ROW);
        }
        let first = self.blocks.last().map_or(0, |(first, last)| first + last.rows);
        fixes.for_each(|fix| fix.row = fix.row.saturating_add(first));
        for column in &block.columns {
            self.names.extend(Some(column.name.clone()).filter(|name| !self.names.contains(name)));
        }
        self.blocks.push((first, block));
    }

    /// In whatever case the name is written, unless that leaves it open.
    pub fn column(&self, name: &str) -> Result<Lookup<'_>> {
        let exact = self.names.iter().find(|known| *known == name);
        let name = exact
            .or_else(|| self.names.iter().find(|known| known.eq_ignore_ascii_case(name)))
            .ok_or_else(|| {
                let others = if self.names.is_empty() {
                    "The data has no other columns".into()
                } else {
                    format!("Choose from: {}", self.names.join(", "))
                };
                Error::unsuitable(format!("There is no column \"{name}\" beside those of positions, times, ids and modes. {others}."))
            })?;
        let blocks = self.blocks.iter().map(|(first, block)| {
            (*first, block.columns.iter().find(|column| column.name == *name))
        });
        Ok(Lookup(blocks.collect()))
    }
}

impl<'a> Lookup<'a> {
    /// Empty where there is no value.
    pub fn get(&self, row: u32) -> &'a str {
        let (first, column) = self.0[self.0.partition_point(|&(first, _)| first <= row) - 1];
        column.map_or("", |column| column.get(row - first))
    }

    /// Whether a row of a file that has this column leaves it empty.
    pub fn has_blanks(&self) -> bool {
        self.0.iter().filter_map(|&(_, column)| column).flat_map(Column::values).any(str::is_empty)
    }

    /// Every value, some of them more than once.
    pub fn values(&self) -> impl Iterator<Item = &'a str> {
        let columns = self.0.iter().filter_map(|&(_, column)| column);
        columns.flat_map(Column::values).filter(|value| !value.is_empty())
    }
}
