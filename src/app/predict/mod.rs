//! The Predict workspace: the replay, the evaluation, the search, and asking about one's own trip.

mod all_at_once;
mod ask;
mod evaluate;
mod facts;
mod forecast;
mod player;
mod reasons;
mod replay;
mod replay_map;
mod replay_markers;
mod search;
mod sliders;
mod training;
mod unseen_list;

use egui::Ui;

use super::context::ViewContext;
use super::routes::RoutePrefetch;
use super::theme::GAP_M;
use super::timeline::PlaybackNow;
use super::widgets::{segmented, settings_panel};
use crate::core::Steps;
use crate::core::scene::PredictMode;

const MODES: [(PredictMode, &str); 4] = [
    (PredictMode::Replay, "Replay"),
    (PredictMode::Evaluate, "Evaluate"),
    (PredictMode::Search, "Search"),
    (PredictMode::Ask, "Ask"),
];

#[derive(Default)]
pub(super) struct Workspace {
    replay: replay::Mode,
    evaluate: evaluate::Mode,
    search: search::Mode,
    ask: ask::Mode,
}

impl Workspace {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        prefetch: &mut RoutePrefetch,
        now: Option<PlaybackNow>,
    ) {
        settings_panel(ui, |ui| {
            ui.add_space(GAP_M);
            segmented(ui, &mut cx.view.predict_mode, &MODES);
            prefetch.show_approximations(ui);
            match cx.view.predict_mode {
                PredictMode::Search => self.search.controls(ui, cx),
                PredictMode::Ask => self.ask.controls(ui, cx),
                PredictMode::Replay | PredictMode::Evaluate => {}
            }
            sliders::show(ui, cx, prefetch, self.replay.training.all());
        });
        ui.push_id(cx.view.predict_mode as usize, |ui| match cx.view.predict_mode {
            PredictMode::Replay => self.replay.show(ui, cx, prefetch, now),
            PredictMode::Search => {
                prefetch_routes(cx, prefetch, Some(0));
                self.search.show(ui, cx);
            }
            PredictMode::Ask => self.ask.show(ui, cx, prefetch),
            PredictMode::Evaluate => {
                if let Some(example) = self.evaluate.show(ui, cx, prefetch) {
                    self.replay.open(cx, example);
                    cx.view.predict_mode = PredictMode::Replay;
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
fn prefetch_routes(cx: &ViewContext, prefetch: &mut RoutePrefetch, fold: Option<usize>) -> bool {
    let lists = vec![Steps::bdp(None), cx.predicting().steps()];
    prefetch.prepare(cx, fold.map(|fold| (cx.settings.predict.split, fold)), lists)
}
