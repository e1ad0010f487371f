//! The Next place workspace: one object's network and its replay, and the paper's experiments.

mod experiments;
mod replay;
mod sliders;
mod step_map;

use egui::Ui;

use super::context::ViewContext;
use super::theme::GAP_M;
use super::widgets::{failure, page, segmented, settings_panel};
use crate::core::scene::NextPlaceMode;
use crate::core::{Answer, Histories, Lane, NextPlaceSettings, PlaceSettings, Query, Staged};

const MODES: [(NextPlaceMode, &str); 3] = [
    (NextPlaceMode::Replay, "Replay"),
    (NextPlaceMode::Models, "Models"),
    (NextPlaceMode::Windows, "Windows"),
];

#[derive(Default)]
pub(super) struct Workspace {
    histories: Query<(PlaceSettings, NextPlaceSettings), Staged<Histories>>,
    replay: replay::Mode,
    experiments: experiments::Mode,
}

impl Workspace {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        // Histories do not depend on the networks' sliders.
        let NextPlaceSettings { training, seeds, .. } = NextPlaceSettings::default();
        let own = NextPlaceSettings { training, seeds, ..cx.settings.next_place };
        let (job, request) =
            (cx.job(Lane::Foreground("Finding visits")), (cx.settings.places, own));
        let histories = self.histories.analyse(job, request, |analysis, &(places, own), _| {
            analysis.with_places(places).with_next_place(own).histories()
        });
        let histories = histories.shown().cloned();

        settings_panel(ui, |ui| {
            ui.add_space(GAP_M);
            segmented(ui, &mut cx.view.next_place_mode, &MODES);
            sliders::show(ui, cx, histories.as_deref());
        });
        let mode = cx.view.next_place_mode;
        ui.push_id(mode as usize, |ui| match &histories {
            Some(histories) if mode == NextPlaceMode::Replay => self.replay.show(ui, cx, histories),
            Some(histories) => self.experiments.show(ui, cx, histories),
            None => page(ui, |ui| match self.histories.answer() {
                Answer::Failed(error) => failure(ui, Some(error)),
                _ => drop(ui.label("Finding each object's places and visits…")),
            }),
        });
    }
}
