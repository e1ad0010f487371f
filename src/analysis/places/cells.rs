//! A sorted list of a grid's cells, and walking it to find each cell's neighbours.

use std::ops::Range;

use rayon::prelude::*;

use crate::cancel::CancelToken;
use crate::error::Result;

/// Two points within Eps lie at most this many cells apart along an axis.
pub(super) const REACH: u64 = 2;
const CELLS_PER_TASK: usize = 1024;
/// A cursor looks at this many cells at once, which spares it unpredictable branches.
const STRIDE: usize = 4;

/// A cube of the grid. Cells sort by row, then along the row, then upwards.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Cell {
    /// The row in the high half, and the place along it in the low half.
    pub column: u64,
    pub layer: u32,
}

pub(super) struct Cells {
    /// With [`STRIDE`] more that sort last.
    columns: Vec<u64>,
    layers: Vec<u32>,
}

/// The cells whose columns are within reach of a cell's: five runs, the middle one its own row.
pub(super) type Rows = [Range<usize>; 5];

impl Cells {
    pub fn with_capacity(cells: usize) -> Self {
        let mut columns = Vec::with_capacity(cells + STRIDE);
        columns.resize(STRIDE, u64::MAX);
        Self { columns, layers: Vec::with_capacity(cells) }
    }

    /// `cells` must come after those so far.
    pub fn extend(&mut self, cells: impl Iterator<Item = Cell> + Clone) {
        self.columns.truncate(self.len());
        self.columns.extend(cells.clone().map(|cell| cell.column).chain([u64::MAX; STRIDE]));
        self.layers.extend(cells.map(|cell| cell.layer));
    }

    pub fn len(&self) -> usize {
        self.layers.len()
    }

    pub fn get(&self, number: usize) -> Cell {
        Cell { column: self.columns[number], layer: self.layers[number] }
    }

    /// A column also pierces the far side of the globe.
    #[inline]
    pub fn is_level_with(&self, number: usize, cell: Cell) -> bool {
        u64::from(self.layers[number].abs_diff(cell.layer)) <= REACH
    }

    /// Visits every cell on all cores, with its rows among `others`. Each task has a `T` of its own,
    /// and they are returned in the order of the cells.
    pub fn sweep<T: Default + Send>(
        &self,
        others: &Self,
        token: &CancelToken,
        visit: impl Fn(usize, &Rows, &mut T) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        let task = |first: usize| {
            token.check()?;
            let mut state = T::default();
            let mut rows: Rows = std::array::from_fn(|row| {
                let least = self.span(first, row).start;
                let start = others.columns.partition_point(|&column| column < least);
                start..start
            });
            for number in first..self.len().min(first + CELLS_PER_TASK) {
                // The cells are sorted, so each run only ever moves forward.
                for (row, run) in rows.iter_mut().enumerate() {
                    let span = self.span(number, row);
                    *run = others.seek(run.start, span.start)..others.seek(run.end, span.end);
                }
                visit(number, &rows, &mut state)?;
            }
            Ok(state)
        };
        (0..self.len()).into_par_iter().step_by(CELLS_PER_TASK).with_max_len(1).map(task).collect()
    }

    /// The columns of one row around a cell.
    #[inline(always)]
    fn span(&self, number: usize, row: usize) -> Range<u64> {
        let middle = self.columns[number] + ((row as u64) << 32) - (REACH << 32);
        middle - REACH..middle + REACH + 1
    }

    /// The first cell, from `number` on, that is not before `column`.
    #[inline(always)]
    fn seek(&self, mut number: usize, column: u64) -> usize {
        loop {
            let ahead = &self.columns[number..number + STRIDE];
            let passed = ahead.iter().map(|&other| usize::from(other < column)).sum::<usize>();
            number += passed;
            if passed < STRIDE {
                return number;
            }
        }
    }
}
