//! A network's matrices, laid out in one vector so that Adam and a gradient share their shape.

use ndarray::{ArrayView2, ArrayViewMut2};
use rand::RngExt;
use rand_pcg::Pcg64Mcg;

#[derive(Clone, Copy, Debug)]
pub(super) struct Matrix {
    start: usize,
    shape: (usize, usize),
}

/// The first weights, as matrices are added.
pub(super) struct Layout<'a> {
    pub weights: Vec<f32>,
    pub random: &'a mut Pcg64Mcg,
}

impl Layout<'_> {
    /// With weights of about this `size`.
    pub fn add(&mut self, shape: (usize, usize), size: f32) -> Matrix {
        let start = self.weights.len();
        let drawn = (0..shape.0 * shape.1)
            .map(|_| size * 3f32.sqrt() * self.random.random_range(-1.0..1.0));
        self.weights.extend(drawn);
        Matrix { start, shape }
    }

    /// One that keeps the size of what it multiplies.
    pub fn dense(&mut self, rows: usize, columns: usize) -> Matrix {
        self.add((rows, columns), 0.7 / (rows as f32).sqrt())
    }

    /// `copies` of one dense matrix under each other. They start alike, and part as the data asks.
    pub fn stacked(&mut self, copies: usize, rows: usize, columns: usize) -> Matrix {
        let one = self.dense(rows, columns);
        (1..copies).for_each(|_| self.weights.extend_from_within(one.range()));
        Matrix { shape: (copies * rows, columns), ..one }
    }
}

impl Matrix {
    pub fn range(self) -> std::ops::Range<usize> {
        self.start..self.start + self.shape.0 * self.shape.1
    }

    pub fn of(self, weights: &[f32]) -> ArrayView2<'_, f32> {
        ArrayView2::from_shape(self.shape, &weights[self.range()]).expect("the range has its shape")
    }

    pub fn of_mut(self, weights: &mut [f32]) -> ArrayViewMut2<'_, f32> {
        ArrayViewMut2::from_shape(self.shape, &mut weights[self.range()])
            .expect("the range has its shape")
    }

    /// Adds the slopes of `input · self`, given those of its result.
    pub fn learn(self, gradient: &mut [f32], input: ArrayView2<f32>, slopes: ArrayView2<f32>) {
        ndarray::linalg::general_mat_mul(1.0, &input.t(), &slopes, 1.0, &mut self.of_mut(gradient));
    }
}
