//! The Next place workspace: one object's network and its replay, and the paper's experiments.

mod experiments;
mod replay;
mod sliders;
mod stage;

use egui::{CentralPanel, Frame, Ui};

use super::session::ViewContext;
use super::theme::{GAP_L, GAP_M, tokens};
use super::widgets::{failure, segmented, settings_panel};
use crate::analysis::next_place::Histories;
use crate::engine::{NextPlaceSettings, Settings, Staged};
use crate::scene::NextPlaceMode;
use crate::worker::{Lane, Mailbox, Worker};

const MODES: [(NextPlaceMode, &str); 3] = [
    (NextPlaceMode::Replay, "Replay"),
    (NextPlaceMode::Models, "Models"),
    (NextPlaceMode::Windows, "Windows"),
];

pub(super) struct Workspace {
    histories: Mailbox<Settings, Staged<Histories>>,
    replay: replay::Mode,
    experiments: experiments::Mode,
}

impl Workspace {
    pub fn new(worker: &Worker) -> Self {
        Self {
            histories: Mailbox::new(worker, "Finding visits", Lane::Analysis),
            replay: replay::Mode::new(worker),
            experiments: experiments::Mode::new(worker),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        // Histories do not depend on the networks' sliders.
        let NextPlaceSettings { training, seeds, .. } = NextPlaceSettings::default();
        let asked = Settings {
            next_place: NextPlaceSettings { training, seeds, ..cx.settings.next_place },
            ..cx.settings.clone()
        };
        let (engine, data) = (cx.engine.clone(), cx.projected.data.clone());
        self.histories.want(asked, move |settings, token| engine.histories(&data, settings, token));
        let histories =
            self.histories.value().filter(|_| self.histories.failure().is_none()).cloned();

        settings_panel(ui, |ui| {
            ui.add_space(GAP_M);
            segmented(ui, &mut cx.view.next_place_mode, &MODES);
            sliders::show(ui, cx, histories.as_deref());
        });
        let mode = cx.view.next_place_mode;
        ui.push_id(mode as usize, |ui| match &histories {
            Some(histories) if mode == NextPlaceMode::Replay => self.replay.show(ui, cx, histories),
            Some(histories) => self.experiments.show(ui, cx, histories),
            None => page(ui, |ui| {
                if failure(ui, self.histories.failure()) {
                    self.histories.retry();
                } else if self.histories.failure().is_none() {
                    ui.label("Finding each object's places and visits…");
                }
            }),
        });
    }
}

/// The middle of the window, where there is no map.
fn page(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    CentralPanel::no_frame()
        .frame(Frame::new().fill(tokens(ui).panel).inner_margin(GAP_L))
        .show(ui, contents);
}
