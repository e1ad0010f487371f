//! The Predict workspace: the replay, the evaluation, the search, and asking about one's own trip.

mod ask;
mod evaluate;
mod facts;
mod player;
mod replay;
mod scenery;
mod search;
mod sliders;
mod stage;

use egui::Ui;

use super::routes::Groundwork;
use super::session::Desk;
use super::theme::GAP_M;
use super::widgets::{segmented, settings_panel};
use crate::analysis::routes::Steps;
use crate::scene::PredictMode;
use crate::worker::Worker;

const MODES: [(PredictMode, &str); 4] = [
    (PredictMode::Replay, "Replay"),
    (PredictMode::Evaluate, "Evaluate"),
    (PredictMode::Search, "Search"),
    (PredictMode::Ask, "Ask"),
];

pub(super) struct Workspace {
    replay: replay::Mode,
    evaluate: evaluate::Mode,
    search: search::Mode,
    ask: ask::Mode,
}

impl Workspace {
    pub fn new(worker: &Worker) -> Self {
        Self {
            replay: replay::Mode::new(worker),
            evaluate: evaluate::Mode::new(worker),
            search: search::Mode::new(worker),
            ask: ask::Mode::new(worker),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, groundwork: &mut Groundwork) {
        settings_panel(ui, |ui| {
            ui.add_space(GAP_M);
            segmented(ui, &mut desk.view.predict_mode, &MODES);
            groundwork.show_approximations(ui);
            match desk.view.predict_mode {
                PredictMode::Search => self.search.controls(ui, desk),
                PredictMode::Ask => self.ask.controls(ui, desk),
                PredictMode::Replay | PredictMode::Evaluate => {}
            }
            sliders::show(ui, desk, self.replay.trained());
        });
        ui.push_id(desk.view.predict_mode as usize, |ui| match desk.view.predict_mode {
            PredictMode::Replay => self.replay.show(ui, desk, groundwork),
            PredictMode::Search => {
                lay_groundwork(desk, groundwork, Some(0));
                self.search.show(ui, desk);
            }
            PredictMode::Ask => self.ask.show(ui, desk, groundwork),
            PredictMode::Evaluate => {
                if let Some(example) = self.evaluate.show(ui, desk, groundwork) {
                    self.replay.open(desk, example);
                    desk.view.predict_mode = PredictMode::Replay;
                }
            }
        });
    }
}

/// An unseen trip to open in the replay.
#[derive(Clone, Copy)]
struct Example {
    trip: usize,
    completion: f64,
}

/// Starts the slow stages under the models that leave out `fold`. Returns whether training can begin.
fn lay_groundwork(desk: &Desk, groundwork: &mut Groundwork, fold: Option<usize>) -> bool {
    let study = desk.study();
    let lists = [Steps::bdp(None), study.settings.steps_for(&study.data)];
    groundwork.prepare(desk, fold.map(|fold| (study.settings.split, fold)), &lists)
}
