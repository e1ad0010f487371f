//! The Trips workspace: what is in the data.

mod boxes;
mod choices;
mod facts;
mod layers;
mod selection;
mod table;

use egui::{Ui, vec2};

pub(super) use choices::Choices;
pub(super) use facts::{trip_facts, trip_name};

use super::map::Maps;
use super::session::Desk;
use super::theme::tokens;
use super::widgets::{inspector, plot, plots_panel};
use crate::basemap::Tone;
use crate::engine::Staged;
use crate::scene::trips::starts_plot;
use crate::scene::{Atlas, Plot, palette};
use crate::worker::{Lane, Mailbox, Worker};
use layers::Layers;
use table::Table;

pub(super) struct Workspace {
    maps: Maps,
    layers: Layers,
    /// The reason whose dropped fixes are shown.
    dropped: Option<&'static str>,
    table: Table,
    starts: Mailbox<(Staged<Atlas>, Tone), Plot>,
    selected: Option<usize>,
}

impl Workspace {
    pub fn new(worker: &Worker) -> Self {
        let starts = Mailbox::new(worker, "Plot", Lane::Drawing);
        Self {
            maps: Maps::default(),
            layers: Layers::new(worker),
            dropped: None,
            table: Table::new(worker),
            starts,
            selected: None,
        }
    }

    pub fn forget_selection(&mut self) {
        self.selected = None;
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, choices: &mut Choices) {
        let (atlas, t) = (desk.atlas, tokens(ui));
        self.starts.want((atlas.clone(), t.tone), |(atlas, tone), _| {
            let all = atlas.data.all_trips();
            Ok(starts_plot(atlas, &[("", &all, palette::hue(0, *tone))]))
        });
        inspector(ui, |ui| facts::show(ui, atlas, self.selected, &mut self.dropped));
        plots_panel(ui, "trips", 0.0, |ui| {
            ui.horizontal_top(|ui| {
                let has_room = ui.available_width() > 760.0 && atlas.summary.start.ms().is_some();
                let table_size = vec2(
                    ui.available_width() * if has_room { 0.7 } else { 1.0 },
                    ui.available_height(),
                );
                ui.allocate_ui_with_layout(table_size, egui::Layout::default(), |ui| {
                    self.table.show(ui, atlas, &mut self.selected)
                });
                if let Some(starts) = self.starts.value().filter(|_| has_room) {
                    ui.vertical(|ui| plot::show(ui, starts, None));
                }
            });
        });

        let [sheet] = self.maps.show(
            ui,
            [ui.available_rect_before_wrap()],
            desk.base,
            &mut desk.view.camera,
            atlas.extent,
        );
        let fix = self.layers.show(ui, &sheet, desk, self.dropped);
        let hovered = fix.and_then(|fix| atlas.data.trip_of(fix));
        if sheet.response.clicked() {
            self.selected = hovered;
            self.table.reveal();
            ui.request_repaint();
        }
        for (trip, colour) in [(hovered, t.strong), (self.selected, t.accent)] {
            trip.into_iter().for_each(|trip| sheet.trip(atlas.trip_points(trip), colour, t));
        }
        if let Some(fix) = fix {
            sheet.response.clone().on_hover_text_at_pointer(facts::fix_name(&atlas.data, fix));
        }
        let before = desk.settings.preparation.clone();
        choices.selection.boxes.draw(ui, &sheet, &mut desk.settings.preparation);
        // The map must not jump to frame what a box has left.
        if desk.settings.preparation != before {
            desk.view.camera = Some(sheet.camera);
        }
        sheet.furnish(ui, desk.base, &mut desk.view.camera);
    }
}
