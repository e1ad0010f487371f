//! A symmetric matrix of dissimilarities.

use crate::cancel::CancelToken;
use crate::error::Result;
use crate::memory;
use crate::numbers::counted;

/// The part below the diagonal, row by row.
#[derive(Clone, Debug)]
pub struct Matrix {
    size: usize,
    pub(super) cells: Vec<f32>,
}

impl Matrix {
    pub(super) fn zeros(size: usize) -> Result<Self> {
        let job = || format!("Comparing {}", counted(size, "trip"));
        let way_out = "Select fewer trips, or predict with neighbours, which needs no matrix.";
        memory::need(Self::row_start(size) * size_of::<f32>(), job, way_out)?;
        Ok(Self { size, cells: vec![0.0; Self::row_start(size)] })
    }

    /// Calls `cell(i, j)` for every `j < i`. It keeps to one thread, as a stage under a parallel
    /// iterator must.
    pub fn from_fn(
        size: usize,
        cell: impl Fn(usize, usize) -> f32,
        token: &CancelToken,
    ) -> Result<Self> {
        let mut matrix = Self::zeros(size)?;
        for (i, row) in matrix.rows_mut().enumerate() {
            token.check()?;
            row.iter_mut().enumerate().for_each(|(j, value)| *value = cell(i, j));
        }
        Ok(matrix)
    }

    pub(super) fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let mut rest = &mut self.cells[..];
        (0..self.size).filter_map(move |row| rest.split_off_mut(..row))
    }

    /// The matrix of these `rows`, in the order given.
    pub(super) fn part(&self, rows: &[u32], token: &CancelToken) -> Result<Self> {
        Self::from_fn(rows.len(), |a, b| self.get(rows[a] as usize, rows[b] as usize), token)
    }

    pub fn size(&self) -> usize {
        self.size
    }

    #[inline]
    pub(super) fn row_start(row: usize) -> usize {
        row * row.saturating_sub(1) / 2
    }

    /// The place in `cells` of two different items.
    #[inline]
    pub(super) fn place(a: usize, b: usize) -> usize {
        Self::row_start(a.max(b)) + a.min(b)
    }

    #[inline]
    pub fn get(&self, a: usize, b: usize) -> f32 {
        if a == b { 0.0 } else { self.cells[Self::place(a, b)] }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.cells[..])
    }
}
