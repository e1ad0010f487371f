//! The paper's experiments over all objects: its tables 4 and 5, and its figure 5.

use egui::{Ui, vec2};

use crate::app::context::ViewContext;
use crate::app::theme::{GAP_L, GAP_S, ROW};
use crate::app::widgets::table::{self, Column, Order, Rows};
use crate::app::widgets::{
    SaveField, combo, fact, failure, heading, inspector, note, page, plot, segmented,
};
use crate::core::numbers::{count, counted};
use crate::core::scene::NextPlaceMode;
use crate::core::scene::next_place::window_plot;
use crate::core::{Experiment, Group, Histories, Lane, Model, Query, Scores, SeedRange, Staged};

const TABLES: [(&[Model], &str); 3] = [
    (&Model::ALL, "All models"),
    (&Model::RIVALS, "Rivals: the paper's Table 4"),
    (&Model::ABLATION, "Ablation: its Table 5"),
];
const GROUPS: [Option<Group>; 4] =
    [Some(Group::Long), Some(Group::Medium), Some(Group::Short), None];
const COLUMNS: [Column; 5] = [
    Column::text("Model", 0.2),
    Column::number("Over a month", 0.2),
    Column::number("Week to month", 0.2),
    Column::number("Under a week", 0.2),
    Column::number("All", 0.2),
];

pub(super) struct Mode {
    running: Query<(Staged<Histories>, Experiment), Vec<Scores>>,
    models: &'static [Model],
    swept: Model,
    order: Order,
    saving: SaveField,
}

impl Default for Mode {
    fn default() -> Self {
        let ((running, order), saving) = (Default::default(), SaveField::new("next-place.csv"));
        Self { running, models: TABLES[0].0, swept: Model::AttentionRnn, order, saving }
    }
}

impl Mode {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext, histories: &Staged<Histories>) {
        let is_sweep = cx.view.next_place_mode == NextPlaceMode::Windows;
        let plan = match is_sweep {
            true => Experiment::over_windows(&[self.swept], cx.settings),
            false => Experiment::table(self.models, cx.settings),
        };
        let job = cx.job(Lane::Background("Training"));
        self.running.analyse(
            job,
            (histories.clone(), plan),
            |analysis, (histories, plan), post| analysis.experiment(histories, plan, post),
        );
        let runs = self.running.value().cloned();
        // The other mode's result may still be up.
        let fits =
            |runs: &[Scores]| runs.iter().any(|run| run.window != runs[0].window) == is_sweep;
        let runs = runs.filter(|runs| fits(runs)).unwrap_or_default();
        inspector(ui, |ui| {
            inspect(ui, histories, &runs, cx.settings.next_place.seeds);
            heading(ui, "Save");
            note(ui, "The errors as .csv, .md or .tex, once all are in.");
            ui.add_enabled_ui(!self.running.is_stale(), |ui| {
                self.saving.show(ui, "Table's file", || {
                    let (data, models, swept) = (cx.data(), self.models, self.swept);
                    move |path, token| match is_sweep {
                        true => data(token)?.sweep_windows(&[swept])?.save(path),
                        false => data(token)?.next_places(models)?.save(path),
                    }
                })
            });
        });
        page(ui, |ui| {
            if is_sweep {
                let networks: Vec<_> = Model::ALL
                    .into_iter()
                    .filter(|&model| model.forecaster().trains_networks() && model != Model::Auto)
                    .map(|model| (model, model.name()))
                    .collect();
                ui.allocate_ui(vec2(220.0, ROW), |ui| {
                    combo(ui, "Model", &mut self.swept, &networks)
                });
            } else {
                segmented(ui, &mut self.models, &TABLES);
            }
            ui.add_space(GAP_S);
            if self.running.failure().is_some() {
                failure(ui, self.running.failure());
            } else if self.running.is_stale() {
                note(ui, "Training…");
            } else if is_sweep {
                note(ui, "Click a window to use it.");
            } else {
                note(ui, "Objects are grouped by how long they recorded.");
            }
            if !is_sweep {
                return self.tables(ui, &runs);
            }
            let plot = window_plot(&runs, crate::app::theme::tokens(ui).tone);
            let window = &mut cx.settings.next_place.training.window;
            if let Some([clicked, _]) = plot::show(ui, &plot, Some(*window as f64)) {
                *window = clicked.round().max(1.0) as usize;
            }
        });
    }

    fn tables(&mut self, ui: &mut Ui, runs: &[Scores]) {
        // Groups without objects leave some of their room to the others.
        let is_filled = |column: usize| {
            column == 0 || runs.iter().any(|run| run.of_group(GROUPS[column - 1]).is_some())
        };
        let filled = (0..COLUMNS.len()).filter(|&column| is_filled(column)).count() as f32;
        let empty = (COLUMNS.len() as f32 - filled) * 0.15;
        let share = (0.85 - empty) / (filled - 1.0);
        let columns: [_; COLUMNS.len()] = std::array::from_fn(|column| Column {
            share: if column > 0 && is_filled(column) { share } else { 0.15 },
            ..COLUMNS[column]
        });
        let titles = ["Mean absolute error, in metres", "Root mean square error, in metres"];
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (number, title) in titles.into_iter().enumerate() {
                let spread = |run: usize, column: usize| {
                    let score = runs[run].of_group(GROUPS[column - 1])?;
                    Some([score.mae_m, score.rmse_m][number])
                };
                let key = |run: usize| match self.order.column {
                    0 => run as f64,
                    column => spread(run, column).map_or(0.0, |spread| spread.mean),
                };
                let items = self.order.sorted(runs.len(), |a, b| key(a).total_cmp(&key(b)));
                let cell = |run: usize, column| match column {
                    0 => runs[run].model.name().into(),
                    _ => spread(run, column).map_or("–".into(), with_spread),
                };
                heading(ui, title);
                let size = vec2(ui.available_width(), (runs.len() + 1) as f32 * ROW + GAP_L);
                let rows = Rows { items: &items, selected: None, scrolls_to_selected: false };
                ui.allocate_ui(size, |ui| {
                    ui.push_id(title, |ui| table::show(ui, &columns, &mut self.order, rows, cell));
                });
            }
        });
    }
}

fn with_spread(SeedRange { mean, low, high }: SeedRange) -> String {
    let [mean, low, high] = [mean, low, high].map(|metres| count(metres.round() as usize));
    if low == high { mean } else { format!("{mean} ({low}–{high})") }
}

fn inspect(ui: &mut Ui, histories: &Histories, runs: &[Scores], seeds: usize) {
    heading(ui, "Scored");
    fact(ui, "Objects", count(histories.usable.len()));
    fact(ui, "Windows", count(histories.usable.iter().map(|history| history.scored().len()).sum()));
    let seeds = counted(seeds, "seed");
    note(
        ui,
        format!(
            "Each object has models of its own, scored on its last fifth. A range is over {seeds}: where two ranges overlap, the gain may be noise."
        ),
    );
    let Some(auto) = runs.iter().find(|run| run.model == Model::Auto) else { return };
    heading(ui, "What auto chose");
    for name in Model::ALL.map(Model::name) {
        let objects = auto.chosen.iter().filter(|&&chosen| chosen == Some(name)).count();
        (objects > 0).then(|| fact(ui, name, counted(objects, "object")));
    }
}
