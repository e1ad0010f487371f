//! The paper's searches, as a table whose rows apply their settings.

use std::cmp::Ordering;
use std::sync::Arc;

use egui::{Button, Ui};

use super::facts;
use crate::app::context::ViewContext;
use crate::app::theme::GAP_S;
use crate::app::widgets::table::{self, Column, Order, Rows};
use crate::app::widgets::{fact, failure, full_width, heading, inspector, note, page, stale_note};
use crate::core::numbers::{count, length, percent};
use crate::core::{Lane, PredictSettings, Query, Search, SearchKind, SearchRun};

const COLUMNS: [Column; 7] = [
    Column::text("Steps", 0.27),
    Column::text("Features", 0.12),
    Column::text("Threshold", 0.15),
    Column::number("Clusters", 0.11),
    Column::number("Error", 0.11),
    Column::number("0–40%", 0.11),
    Column::number("Accuracy", 0.13),
];
const ERROR: usize = 4;

pub(super) struct Mode {
    /// The settings as they were at the start, so that applying a row does not start the search again.
    started: Option<(PredictSettings, SearchKind)>,
    searching: Query<(PredictSettings, SearchKind), Arc<Search>>,
    order: Order,
}

impl Default for Mode {
    fn default() -> Self {
        Self { started: None, searching: Query::default(), order: Order::rising(ERROR) }
    }
}

impl Mode {
    pub fn controls(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        heading(ui, "Search the settings of DPTS");
        ui.columns_const(|columns: &mut [Ui; 2]| {
            let kinds = [
                (SearchKind::Steps, "Steps", "The order and values of two or three steps with the four feature sets, and K in steps of 5."),
                (SearchKind::Threshold, "Threshold", "Static α in steps of 0.05, and dynamic α in steps of 0.1."),
            ];
            for (ui, (kind, name, tip)) in columns.iter_mut().zip(kinds) {
                let button = Button::new(name).selected(self.started.as_ref().is_some_and(|started| started.1 == kind));
                if full_width(ui, button).on_hover_text(tip).clicked() {
                    (self.started, cx.view.search) = (Some((cx.settings.predict.clone(), kind)), kind);
                    cx.worker.retry();
                }
            }
        });
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        if let Some(request) = self.started.clone() {
            let job = cx.job(Lane::Background("Searching"));
            self.searching.analyse(job, request, |analysis, (settings, kind), post| {
                let so_far = |search| post(Arc::new(search));
                analysis.with_predict(settings).search(*kind, &so_far).map(Arc::new)
            });
        }
        let search = self.searching.value().cloned();
        inspector(ui, |ui| {
            stale_note(ui, self.searching.is_outdated());
            inspect(ui, search.as_deref());
        });
        page(ui, |ui| {
            failure(ui, self.searching.failure());
            match &search {
                Some(search) => self.table(ui, cx, &search.runs),
                None if self.searching.failure().is_some() => {}
                None if self.started.is_some() => drop(ui.label("Training the first run…")),
                None => drop(ui.label(
                    "Choose Steps or Threshold on the left. All else stays as it is set there.",
                )),
            }
        });
    }

    fn table(&mut self, ui: &mut Ui, cx: &mut ViewContext, runs: &[SearchRun]) {
        let column = self.order.column;
        let items = self.order.sorted(runs.len(), |a, b| compare(&runs[a], &runs[b], column));
        let current = cx.predicting().variant();
        let selected = runs.iter().position(|run| run.variant == current);
        let rows = Rows { items: &items, selected, scrolls_to_selected: false };
        let cell = |run: usize, column: usize| std::mem::take(&mut cells(&runs[run])[column]);
        if let Some(run) = table::show(ui, &COLUMNS, &mut self.order, rows, cell) {
            cx.settings.predict = cx.settings.predict.with(&runs[run].variant);
        }
    }
}

fn cells(run: &SearchRun) -> [String; COLUMNS.len()] {
    [
        run.variant.steps.to_string().replace(',', ", "),
        run.variant.features.name().replace(',', ", "),
        run.variant.threshold.to_string(),
        count(run.clusters),
        length(run.mean_error_m),
        length(run.early_error_m),
        percent(run.accuracy),
    ]
}

fn compare(a: &SearchRun, b: &SearchRun, column: usize) -> Ordering {
    let numbers =
        |run: &SearchRun| [run.clusters as f64, run.mean_error_m, run.early_error_m, run.accuracy];
    match column.checked_sub(COLUMNS.len() - numbers(a).len()) {
        Some(number) => numbers(a)[number].total_cmp(&numbers(b)[number]),
        None => cells(a)[column].cmp(&cells(b)[column]),
    }
}

fn inspect(ui: &mut Ui, search: Option<&Search>) {
    heading(ui, "Runs");
    let Some(search) = search else { return drop(note(ui, "None yet.")) };
    let [train, pick, report] = search.trips.map(count);
    fact(ui, "Done", format!("{} of {}", search.runs.len(), search.planned));
    fact(ui, "BDP's error", length(search.bdp_error_m));
    note(
        ui,
        format!(
            "Each run trains on {train} trips and is scored on {pick} others. Click a row to apply its settings."
        ),
    );

    heading(ui, "The winner, on other trips");
    let Some(winner) = &search.winner else {
        return drop(note(ui, "It is scored when all runs are in."));
    };
    let [steps, features, threshold, ..] = cells(&search.runs[winner.run]);
    for (name, value) in [("Steps", steps), ("Features", features), ("Threshold", threshold)] {
        fact(ui, name, value);
    }
    ui.add_space(GAP_S);
    for curves in [&winner.dpts, &winner.bdp, &winner.stay] {
        fact(ui, curves.predictor.name(), length(curves.mean_error_m.value));
    }
    winner.dpts.above_bdp_m.map(|above_m| fact(ui, "Minus BDP", facts::difference(above_m)));
    note(
        ui,
        format!(
            "These {report} trips neither trained nor picked it. Report this error: the table's best is flattered by the choice."
        ),
    );
}
