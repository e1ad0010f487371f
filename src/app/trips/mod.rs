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

use super::context::ViewContext;
use super::map::Maps;
use super::theme::tokens;
use super::widgets::{inspector, plot, plots_panel};
use crate::core::basemap::Tone;
use crate::core::scene::trips::starts_plot;
use crate::core::scene::{Plot, ProjectedData, palette};
use crate::core::{Lane, Query, Staged};
use layers::Layers;
use table::Table;

#[derive(Default)]
pub(super) struct Workspace {
    maps: Maps,
    layers: Layers,
    /// The reason whose dropped fixes are shown.
    dropped: Option<&'static str>,
    table: Table,
    starts: Query<(Staged<ProjectedData>, Tone), Plot>,
    selected: Option<usize>,
}

impl Workspace {
    pub fn forget_selection(&mut self) {
        self.selected = None;
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext, choices: &mut Choices) {
        let (projected, t) = (cx.projected, tokens(ui));
        let job = (cx.worker, Lane::Drawing);
        self.starts.ask(job, (projected.clone(), t.tone), |(projected, tone), _, _| {
            let all = projected.data.all_trips();
            Ok(starts_plot(projected, &[("", &all, palette::hue(0, *tone))]))
        });
        inspector(ui, |ui| facts::show(ui, projected, self.selected, &mut self.dropped));
        plots_panel(ui, "trips", 0.0, |ui| {
            ui.horizontal_top(|ui| {
                let has_room =
                    ui.available_width() > 760.0 && projected.summary.start.ms().is_some();
                let width = ui.available_width() * if has_room { 0.7 } else { 1.0 };
                let table_size = vec2(width, ui.available_height());
                ui.allocate_ui_with_layout(table_size, egui::Layout::default(), |ui| {
                    self.table.show(ui, projected, &mut self.selected)
                });
                if let Some(starts) = self.starts.value().filter(|_| has_room) {
                    ui.vertical(|ui| plot::show(ui, starts, None));
                }
            });
        });

        let canvas = self.maps.fill(ui, cx.base, &mut cx.view.camera, projected.extent);
        let fix = self.layers.show(ui, &canvas, cx, self.dropped);
        let hovered = fix.and_then(|fix| projected.data.trip_of(fix));
        if canvas.response.clicked() {
            self.selected = hovered;
            self.table.reveal();
            ui.request_repaint();
        }
        for (trip, colour) in [(hovered, t.strong), (self.selected, t.accent)] {
            trip.into_iter().for_each(|trip| canvas.trip(projected.trip_points(trip), colour));
        }
        if let Some(fix) = fix {
            canvas.tooltip(facts::fix_name(&projected.data, fix));
        }
        let before = cx.settings.preparation.clone();
        choices.selection.boxes.draw(ui, &canvas, &mut cx.settings.preparation);
        // The map must not jump to frame what a box has left.
        if cx.settings.preparation != before {
            cx.view.camera = Some(canvas.camera);
        }
        canvas.furnish(ui, cx.base, &mut cx.view.camera);
    }
}
