//! What each design feeds into the tanh at every step. The designs differ in little else.

use ndarray::{Array2, ArrayView2, Axis, concatenate, s};

use super::inputs::{Batch, Between, EDGES, FEATURES, Step};
use super::weights::{Layout, Matrix};
use crate::analysis::next_place::Design;

const DAY_EMBEDDING: usize = 4;
/// The sizes of Al-Molegi et al.
const PLACE_EMBEDDING: usize = 100;
const HOUR_EMBEDDING: usize = 6;
/// Between ST-RNN's two matrices.
const ST_MIDDLE: usize = 24;

pub(super) enum Encoder {
    /// Wx·x, where x may include embeddings, and Ws·s with s = δ·sin(β/2).
    Joined {
        sees_features: bool,
        embeddings: Vec<Embedding>,
        input: Matrix,
        attention: Option<Attention>,
    },
    /// S(distance)·T(gap)·x.
    Transitions { by_gap: Matrix, by_distance: Matrix },
}

type RowOf = fn(&Step) -> usize;

pub(super) struct Embedding {
    table: Matrix,
    row: RowOf,
}

#[derive(Clone, Copy)]
pub(super) struct Attention {
    pub delta: Matrix,
    spread: Matrix,
}

impl Encoder {
    pub fn new(design: Design, places: usize, hidden: usize, layout: &mut Layout) -> Self {
        let (sees_features, attention, tables): (_, _, Vec<(_, _, RowOf)>) = match design {
            Design::St => {
                return Self::Transitions {
                    by_gap: layout.stacked(EDGES, FEATURES, ST_MIDDLE),
                    by_distance: layout.stacked(EDGES, ST_MIDDLE, hidden),
                };
            }
            Design::Stf => (
                false,
                false,
                vec![
                    (places, PLACE_EMBEDDING, |step| step.place),
                    (24, HOUR_EMBEDDING, |step| step.hour),
                ],
            ),
            Design::Elman { semantic: false, attention } => (true, attention, Vec::new()),
            Design::Elman { attention, .. } => {
                (true, attention, vec![(2, DAY_EMBEDDING, |step| step.is_weekend.into())])
            }
        };
        let width = usize::from(sees_features) * FEATURES
            + tables.iter().map(|table| table.1).sum::<usize>();
        let embedding =
            |(rows, columns, row)| Embedding { table: layout.add((rows, columns), 0.5), row };
        let embeddings = tables.into_iter().map(embedding).collect();
        let attention = attention.then(|| {
            let attention =
                Attention { delta: layout.add((1, 1), 0.0), spread: layout.add((1, hidden), 0.2) };
            attention.delta.of_mut(&mut layout.weights).fill(1.0);
            attention
        });
        Self::Joined { sees_features, embeddings, input: layout.dense(width, hidden), attention }
    }

    /// A row for each step of the batch, and what [`Self::backward`] needs.
    pub fn forward(&self, weights: &[f32], batch: &Batch) -> (Array2<f32>, Vec<Array2<f32>>) {
        match self {
            Self::Joined { sees_features, embeddings, input, attention } => {
                let look_up = |one: &Embedding| {
                    one.table
                        .of(weights)
                        .select(Axis(0), &batch.steps.iter().map(one.row).collect::<Vec<_>>())
                };
                let embedded: Vec<_> = embeddings.iter().map(look_up).collect();
                let parts = embedded.iter().chain(sees_features.then_some(&batch.features));
                let parts: Vec<_> = parts.map(|part| part.view()).collect();
                let x: Array2<f32> =
                    concatenate(Axis(1), &parts).expect("each part has a row for each step");
                let mut fed = x.dot(&input.of(weights));
                if let Some(Attention { delta, spread }) = attention {
                    fed += &(turns(batch) * delta.of(weights)[(0, 0)]).dot(&spread.of(weights));
                }
                (fed, vec![x])
            }
            Self::Transitions { by_gap, by_distance } => {
                let x = spread_over_edges(batch.features.view(), batch, |step| step.gap);
                let y = spread_over_edges(x.dot(&by_gap.of(weights)).view(), batch, |step| {
                    step.distance
                });
                (y.dot(&by_distance.of(weights)), vec![x, y])
            }
        }
    }

    /// Adds to `gradient`, given the `slopes` of what was fed.
    pub fn backward(
        &self,
        weights: &[f32],
        batch: &Batch,
        kept: &[Array2<f32>],
        slopes: ArrayView2<f32>,
        gradient: &mut [f32],
    ) {
        match self {
            Self::Joined { embeddings, input, attention, .. } => {
                input.learn(gradient, kept[0].view(), slopes);
                let mut first = 0;
                for Embedding { table, row } in embeddings {
                    let mut table = table.of_mut(gradient);
                    let own = slopes
                        .dot(&input.of(weights).slice(s![first..first + table.ncols(), ..]).t());
                    batch.steps.iter().zip(own.rows()).for_each(|(step, slopes)| {
                        table.row_mut(row(step)).scaled_add(1.0, &slopes)
                    });
                    first += table.ncols();
                }
                if let Some(Attention { delta, spread }) = attention {
                    let along = turns(batch).t().dot(&slopes);
                    spread.of_mut(gradient).scaled_add(delta.of(weights)[(0, 0)], &along);
                    delta.of_mut(gradient)[(0, 0)] += (&along * &spread.of(weights)).sum();
                }
            }
            Self::Transitions { by_gap, by_distance } => {
                by_distance.learn(gradient, kept[1].view(), slopes);
                let (spread, mut middle) = (
                    slopes.dot(&by_distance.of(weights).t()),
                    Array2::zeros((slopes.nrows(), ST_MIDDLE)),
                );
                for ((mut row, spread), step) in
                    middle.rows_mut().into_iter().zip(spread.rows()).zip(&batch.steps)
                {
                    for (edge, share) in step.distance {
                        row.scaled_add(
                            share,
                            &spread.slice(s![edge * ST_MIDDLE..(edge + 1) * ST_MIDDLE]),
                        );
                    }
                }
                by_gap.learn(gradient, kept[0].view(), middle.view());
            }
        }
    }

    pub fn attention(&self) -> Option<Attention> {
        if let Self::Joined { attention, .. } = self { *attention } else { None }
    }
}

fn turns(batch: &Batch) -> Array2<f32> {
    Array2::from_shape_fn((batch.steps.len(), 1), |(row, _)| batch.steps[row].turn)
}

/// Each row, shared between the columns of two edges. Times the edges' stacked matrices, that is the
/// row times their interpolation.
fn spread_over_edges(
    rows: ArrayView2<f32>,
    batch: &Batch,
    edges: fn(&Step) -> Between,
) -> Array2<f32> {
    let (width, mut spread) = (rows.ncols(), Array2::zeros((rows.nrows(), EDGES * rows.ncols())));
    for ((mut spread, row), step) in
        spread.rows_mut().into_iter().zip(rows.rows()).zip(&batch.steps)
    {
        for (edge, share) in edges(step) {
            spread.slice_mut(s![edge * width..(edge + 1) * width]).scaled_add(share, &row);
        }
    }
    spread
}
