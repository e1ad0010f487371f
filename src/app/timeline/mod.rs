//! The timeline under the workspaces: choosing the times that the maps show, and playing them.

mod histogram;
mod player;
mod week;

use egui::{Button, ComboBox, Frame, Margin, Panel, Ui, UiBuilder};

pub(super) use player::PlaybackNow;

use super::context::ViewContext;
use super::theme::{GAP_L, GAP_S, GAP_XS, ROW, tokens};
use super::widgets::{Folds, from_right, note, row, tool_bar};
use crate::core::TimeFilter;
use crate::core::scene::time::MapSplit;
use crate::core::scene::{PlacesMode, RoutesMode, View, Workspace};

const HEIGHT: f32 = 106.0;
const WEEK_WIDTH: f32 = 290.0;

#[derive(Default)]
pub(super) struct Timeline {
    /// The views in which the user has opened it though it is closed at first, or the other way round.
    switched: Vec<(Workspace, bool)>,
    histogram: histogram::Histogram,
    week: week::Week,
    pub player: player::Player,
}

/// With whether the timeline is open there at first.
fn place(view: &View) -> (Workspace, bool) {
    let is_flows = view.workspace == Workspace::Routes && view.routes.mode == RoutesMode::Flows;
    (view.workspace, is_flows || view.shows_playback())
}

impl Timeline {
    pub fn is_open(&self, view: &View) -> bool {
        place(view).1 != self.switched.contains(&place(view))
    }

    pub fn switch(&mut self, view: &View) {
        if self.switched.extract_if(.., |own| *own == place(view)).count() == 0 {
            self.switched.push(place(view));
        }
    }

    /// Call it before the workspace, also while it is closed.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        let mut is_brushing = false;
        let is_shown = self.is_open(cx.view) && !Folds::of(ui.ctx()).is_map_alone;
        match cx.projected.summary.span_ms().filter(|_| is_shown) {
            Some(whole) => is_brushing = self.panel(ui, cx, whole),
            None if is_shown => tool_bar(Panel::bottom("no times"), ui, |ui| {
                note(ui, "This data has no times, so it has no timeline and no playback.");
                from_right(ui, |ui| split_choice(ui, cx));
            }),
            None => {}
        }
        self.player.advance(ui, cx);
        cx.base.brush = super::map::Brush { filter: cx.view.time, is_moving: is_brushing };
    }

    /// Returns whether the hand is on a brush.
    fn panel(&mut self, ui: &mut Ui, cx: &mut ViewContext, whole_ms: [i64; 2]) -> bool {
        let margin = Margin { bottom: 2, ..Margin::symmetric(GAP_L as i8, 6) };
        let frame = Frame::new().fill(tokens(ui).panel).inner_margin(margin);
        let panel = Panel::bottom("timeline").exact_size(HEIGHT).resizable(false).frame(frame);
        let shown = panel.show(ui, |ui| {
            let all = ui.available_rect_before_wrap();
            ui.take_available_space();
            let (left, right) = all.split_left_right_at_x(all.right() - WEEK_WIDTH);
            let [left, right] = &mut [left.with_max_x(left.right() - GAP_L), right]
                .map(|rect| ui.new_child(UiBuilder::new().max_rect(rect)));
            left.spacing_mut().item_spacing = egui::vec2(GAP_S, GAP_XS);
            row(left, ROW, |ui| self.controls(ui, cx));
            let is_on_span = self.histogram.show(left, cx, whole_ms, &mut self.player);
            self.week.show(right, cx) || is_on_span
        });
        shown.inner
    }

    fn controls(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        if self.player.controls(ui, cx) {
            return;
        }
        let during = &mut cx.settings.preparation.fixes.during;
        if cx.view.time.is_off() {
            note(ui, "Drag over the bars or the week to show only that time. Scroll to zoom.");
        } else {
            let both = during.and(cx.view.time);
            let button = ui.add_enabled(both.is_some(), Button::new("Analyse only this time"));
            let tip = "Makes it a part of the selection, so that places, routes and predictions are of this time alone.";
            if let Some(both) = both.filter(|_| button.on_hover_text(tip).clicked()) {
                (*during, cx.view.time) = (both, TimeFilter::default());
                // The map must not jump to frame what is left.
                cx.view.camera = cx.view.camera.or(cx.base.last_camera);
            }
        }
        from_right(ui, |ui| split_choice(ui, cx));
    }
}

/// Only where the workspace has one map of all the data.
fn split_choice(ui: &mut Ui, cx: &mut ViewContext) {
    let view = &mut *cx.view;
    let is_possible = match view.workspace {
        Workspace::Trips | Workspace::Figure => true,
        Workspace::Places => view.places.mode != PlacesMode::Grid,
        Workspace::Routes => view.routes.mode != RoutesMode::Grid,
        Workspace::Predict | Workspace::NextPlace => false,
    };
    let title = |split: &Option<MapSplit>| match split {
        None => "One map".into(),
        Some(MapSplit::Weekend) => "Weekdays and weekend".into(),
        Some(MapSplit::Daypart) => "Parts of the day".into(),
        Some(MapSplit::Column(name)) => format!("By {name}"),
    };
    let of_times = [MapSplit::Weekend, MapSplit::Daypart]
        .into_iter()
        .filter(|_| cx.projected.summary.span_ms().is_some());
    let splits = of_times.chain(cx.projected.attributes.iter().cloned().map(MapSplit::Column));
    ui.add_enabled_ui(is_possible, |ui| {
        let list = ComboBox::from_id_salt("split").selected_text(title(&view.split)).width(170.0);
        let list = list.show_ui(ui, |ui| {
            for split in [None].into_iter().chain(splits.map(Some)) {
                ui.selectable_value(&mut view.split, split.clone(), title(&split));
            }
        });
        let tip = "Splits the map into small ones with one legend, counted per day.";
        list.response.accessible_name("Split the map").on_hover_text(tip);
    });
}
