//! The Trips workspace: what is in the data.

mod boxes;
mod choices;
mod days;
mod facts;
mod layers;
mod moving;
mod over_time;
mod selection;
mod table;

use egui::{Panel, Ui, vec2};

pub(super) use choices::Choices;
pub(super) use facts::{trip_facts, trip_name};

use super::context::ViewContext;
use super::map::Maps;
use super::small_maps::SplitView;
use super::theme::{GAP_L, tokens};
use super::timeline::PlaybackNow;
use super::widgets::{Fold, Folds, checkbox, inspector, note, plot, plots_panel, tabs, tool_bar};
use crate::core::basemap::Tone;
use crate::core::scene::figure::MapSubject;
use crate::core::scene::trips::starts_plot;
use crate::core::scene::{Extent, Plot, ProjectedData, palette};
use crate::core::{Dataset, Lane, Leg, Query, Staged};
use days::Clicked;
use layers::Layers;
use table::Table;

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Table,
    OverTime,
    Days,
}

const TABS: [(Tab, &str); 3] =
    [(Tab::Table, "Table"), (Tab::OverTime, "Over time"), (Tab::Days, "Days")];

#[derive(Default)]
pub(super) struct Workspace {
    maps: Maps,
    split: SplitView,
    layers: Layers,
    moving: moving::Moving,
    /// The reason whose dropped fixes are shown.
    dropped: Option<&'static str>,
    tab: Option<Tab>,
    table: Table,
    starts: Query<(Staged<ProjectedData>, Tone), Plot>,
    over_time: over_time::OverTime,
    days: days::DayStrips,
    /// A fix of the selected trip or pause.
    selected: Option<usize>,
    /// The fix that was pointed at in the last frame, on the map or in a plot.
    pointed: Option<usize>,
}

impl Workspace {
    pub fn forget_selection(&mut self) {
        (self.selected, self.pointed) = (None, None);
    }

    fn trip(&self, data: &Dataset) -> Option<usize> {
        data.trip_of(self.selected?)
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        choices: &mut Choices,
        now: Option<PlaybackNow>,
    ) {
        let (projected, t) = (cx.projected, tokens(ui));
        let leg = self.selected.map(|fix| projected.data.leg_of(fix));
        self.moving.update(cx, leg);
        let trip = self.trip(&projected.data);
        inspector(ui, |ui| facts::show(ui, projected, (trip, leg), &mut self.dropped));
        let in_plot = self.lower(ui, cx, leg, now.is_some());
        let subject = MapSubject::Trips { colouring: <_>::default(), column: None };
        if !choices.selection.boxes.is_armed() && self.split.show(ui, cx, subject, projected.extent)
        {
            return;
        }

        let canvas = self.maps.fill(ui, cx.base, &mut cx.view.camera, projected.extent);
        let fix = match now {
            Some(now) => {
                self.layers.show_ground(&canvas, projected);
                self.moving.show(ui, &canvas, cx, now)
            }
            None => {
                let fix = self.layers.show(ui, &canvas, cx, self.dropped);
                let hovered = fix.and_then(|fix| projected.data.trip_of(fix));
                for (trip, colour) in [(hovered, t.strong), (trip, t.accent)] {
                    trip.into_iter()
                        .for_each(|trip| canvas.trip(projected.trip_points(trip), colour));
                }
                fix
            }
        };
        if canvas.response.clicked() && !cx.zones.is_drawing() {
            self.selected = fix;
            self.table.reveal();
            ui.request_repaint();
        }
        fix.inspect(|&fix| canvas.tooltip(facts::fix_name(&projected.data, fix)));
        if let Some(fix) = in_plot {
            canvas.painter.circle(canvas.at(projected.points[fix]), 6.0, t.strong, (2.0, t.panel));
        }
        if std::mem::replace(&mut self.pointed, in_plot.or(fix)) != self.pointed
            && self.tab == Some(Tab::OverTime)
        {
            ui.request_repaint();
        }
        let before = cx.settings.preparation.clone();
        choices.selection.boxes.draw(ui, &canvas, cx);
        // The map must not jump to frame what a box has left.
        if cx.settings.preparation != before {
            cx.view.camera = Some(canvas.camera);
        }
        canvas.furnish(ui, cx.base, &mut cx.view.camera);
    }

    /// The tabs under the map, and what is chosen there. Returns the fix that a plot points at.
    fn lower(
        &mut self,
        ui: &mut Ui,
        cx: &ViewContext,
        leg: Option<&Leg>,
        is_playing: bool,
    ) -> Option<usize> {
        if Folds::of(ui.ctx()).hides(Fold::Lower) {
            return None;
        }
        tool_bar(Panel::bottom("tabs"), ui, |ui| {
            if let Some(tab) = tabs(ui, self.tab, &TABS) {
                self.tab = Some(tab).filter(|_| self.tab != Some(tab));
            }
            if let Some(leg) = leg.filter(|_| is_playing) {
                ui.add_space(GAP_L);
                checkbox(ui, &mut self.moving.follows, &format!("Follow {}", leg.label.object));
            }
        });
        let (tab, data, mut in_plot) = (self.tab?, &cx.projected.data, None);
        let (mut trip, before) = (self.trip(data), self.trip(data));
        plots_panel(ui, "trips", 0.0, |ui| match (tab, leg) {
            (Tab::Table, _) => self.table_and_hours(ui, cx, &mut trip),
            (_, None) => drop(note(ui, "Click a trip on the map or in the table.")),
            (Tab::OverTime, Some(leg)) => {
                let marked = self.pointed.or(self.moving.selected.map(|mover| mover.fix));
                in_plot = self.over_time.show(ui, cx, leg, marked);
            }
            (Tab::Days, Some(leg)) => match self.days.show(ui, cx, &leg.label.object, trip) {
                Some(Clicked::Trip(clicked)) => trip = Some(clicked),
                Some(Clicked::Place(at)) => {
                    self.maps.fly_over(Extent::around(cx.projected.aspect, [at]))
                }
                None => {}
            },
        });
        if trip != before {
            self.selected = trip.map(|trip| data.trip(trip).leg.fixes.start);
            ui.request_repaint();
        }
        in_plot
    }

    fn table_and_hours(&mut self, ui: &mut Ui, cx: &ViewContext, trip: &mut Option<usize>) {
        let (projected, job) = (cx.projected, (cx.worker, Lane::Drawing));
        self.starts.ask(job, (projected.clone(), tokens(ui).tone), |(projected, tone), _, _| {
            let all = projected.data.all_trips();
            Ok(starts_plot(projected, &[("", &all, palette::hue(0, *tone))]))
        });
        ui.horizontal_top(|ui| {
            let has_room = ui.available_width() > 760.0 && projected.summary.start.ms().is_some();
            let width = ui.available_width() * if has_room { 0.7 } else { 1.0 };
            let table_size = vec2(width, ui.available_height());
            ui.allocate_ui_with_layout(table_size, egui::Layout::default(), |ui| {
                self.table.show(ui, (projected, cx.view.time), trip)
            });
            if let Some(starts) = self.starts.value().filter(|_| has_room) {
                ui.vertical(|ui| plot::show(ui, starts, None));
            }
        });
    }
}
