//! The unseen trips, with each predictor's mean error on them.

use egui::Ui;

use crate::app::context::ViewContext;
use crate::app::widgets::table::{self, Column, Order, Rows};
use crate::core::numbers::length;
use crate::core::{FoldResult, Lane, Predictor, Query, Staged};

/// The columns before those of the predictors.
const FIRST: usize = 2;

#[derive(Default)]
pub(super) struct UnseenList {
    order: Order,
    sorting: Query<(Staged<FoldResult>, Order), Vec<usize>>,
    last_selected: Option<usize>,
}

impl UnseenList {
    /// Returns the trip that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &ViewContext,
        scores: &Staged<FoldResult>,
    ) -> Option<usize> {
        let request = (scores.clone(), self.order);
        self.sorting.analyse(cx.job(Lane::Drawing), request, |analysis, (scores, order), _| {
            let object =
                |row: usize| &analysis.data().trip(scores.trips[row].trip).leg.label.object;
            let error_m =
                |row: usize| scores.trips[row].scores[order.column - FIRST].mean_error_m();
            Ok(order.sorted(scores.trips.len(), |a, b| match order.column {
                0 => a.cmp(&b),
                1 => object(a).cmp(object(b)),
                _ => error_m(a).total_cmp(&error_m(b)),
            }))
        });
        let ((scores, _), items) = self.sorting.last()?;
        let share = 0.76 / Predictor::ALL.len() as f32;
        let errors =
            scores.predictors.iter().map(|predictor| Column::number(predictor.name(), share));
        let columns =
            [Column::text("Trip", 0.1), Column::text("Object", 0.14)].into_iter().chain(errors);
        let cell = |row: usize, column: usize| {
            let (scored, data) = (&scores.trips[row], &cx.projected.data);
            match column {
                0 => data.trip(scored.trip).leg.label.trip.to_string(),
                1 => data.trip(scored.trip).leg.label.object.to_string(),
                _ => length(scored.scores[column - FIRST].mean_error_m().into()),
            }
        };
        let selected =
            cx.view.replayed.and_then(|trip| scores.fold.unseen.binary_search(&trip).ok());
        let scrolls_to_selected = std::mem::replace(&mut self.last_selected, selected) != selected;
        let rows = Rows { items, selected, scrolls_to_selected };
        let row = table::show(ui, &Vec::from_iter(columns), &mut self.order, rows, cell)?;
        self.last_selected = Some(row);
        Some(scores.trips[row].trip)
    }
}
