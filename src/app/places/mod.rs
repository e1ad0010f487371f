//! The Places workspace: DBSCAN and D-DBSCAN side by side, under one camera.

mod facts;
mod list;
mod side;
mod sliders;
mod sweep;

use egui::Ui;

use super::context::ViewContext;
use super::map::Maps;
use super::theme::{ROW, tokens};
use super::widgets::{self, inspector, plot, plots_panel, segmented, settings_panel};
use crate::core::basemap::Tone;
use crate::core::scene::Plot;
use crate::core::scene::places::{Comparison, k_distance_plot};
use crate::core::{
    Answer, FirstValues, FoundPlaces, Lane, PlaceMethod, PlaceSettings, Query, RegionRule, Staged,
    Swept,
};
use list::List;
use side::SideMap;
use sliders::Sliders;
pub(super) use sliders::choose_method;
use sweep::Sweeps;

type Both = [Staged<FoundPlaces>; 2];

#[derive(Default)]
pub(super) struct Workspace {
    maps: Maps,
    sides: [SideMap; 2],
    sliders: Sliders,
    lower: Lower,
    sweeps: Sweeps,
    list: List,
    first: Query<RegionRule, FirstValues>,
    comparison: Query<(Both, Tone), Comparison>,
    k_distances: Query<(PlaceSettings, Tone), Plot>,
    /// A fix, not a place, so that the selection outlives a move of a slider.
    selected_fix: Option<usize>,
}

/// What the panel under the maps shows.
#[derive(Clone, Copy, Default, PartialEq)]
enum Lower {
    #[default]
    Speeds,
    Sweep(Swept),
    Table,
}

const LOWER: [(Lower, &str); 4] = [
    (Lower::Speeds, "Speeds"),
    (Lower::Sweep(Swept::Omega), "Sweep ω"),
    (Lower::Sweep(Swept::EpsilonAndOmega), "Sweep ε and ω"),
    (Lower::Table, "Table of the right side"),
];

impl Workspace {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        let mut resized = None;
        let sides = self.sides.iter().zip(cx.view.sides);
        let d_dbscan = sides.rev().find(|(_, side)| side.method == PlaceMethod::DDbscan);
        let to_match = d_dbscan.and_then(|(map, _)| map.finding.fresh()).map(|map| &map.found);
        let before = cx.settings.places;
        settings_panel(ui, |ui| resized = self.sliders.show(ui, cx, self.first.value(), to_match));
        self.first.value().inspect(|first| cx.settings.places.hold_min_pts(&before, first));
        self.request(cx, tokens(ui).tone);

        inspector(ui, |ui| {
            facts::show(ui, cx.projected, &self.sides, &self.comparison, self.selected_fix)
        });
        plots_panel(ui, "places", ROW, |ui| {
            let mut choices = LOWER;
            if ui.available_width() < 540.0 {
                choices[3].1 = "Table";
            }
            segmented(ui, &mut self.lower, &choices);
            match (self.lower, self.sides[1].map()) {
                (Lower::Sweep(swept), _) => return self.sweeps.show(ui, cx, swept),
                (Lower::Table, Some(map)) => {
                    return self.list.show(ui, cx, &map.found, &mut self.selected_fix);
                }
                _ => {}
            }
            let speeds = self.comparison.value().map(|comparison| &comparison.speeds);
            let plots = [
                (speeds, self.comparison.failure()),
                (self.k_distances.value(), self.k_distances.failure()),
            ];
            ui.columns_const(|columns: &mut [Ui; 2]| {
                for (ui, (plot, failure)) in columns.iter_mut().zip(plots) {
                    widgets::failure(ui, failure);
                    if let Some(plot) = plot.filter(|_| failure.is_none()) {
                        plot::show(ui, plot, None);
                    }
                }
            });
        });

        let whole = ui.available_rect_before_wrap();
        let middle = whole.center().x.round();
        let rects = [whole.with_max_x(middle - 1.0), whole.with_min_x(middle + 1.0)];
        ui.painter().rect_filled(whole, 0, tokens(ui).line);
        let canvases =
            self.maps.show(ui, rects, cx.base, &mut cx.view.camera, cx.projected.main_region);
        let pointer = canvases.iter().find_map(|canvas| canvas.pointer());
        for (number, (side, canvas)) in self.sides.iter_mut().zip(&canvases).enumerate() {
            side.draw(ui, canvas, cx.projected, &mut self.selected_fix);
            let is_resized = resized == Some(cx.view.sides[number].method);
            let centre = pointer.or(is_resized.then_some(canvas.camera.centre));
            if let Some((centre, comparison)) = centre.zip(self.comparison.value()) {
                side::draw_radii(canvas, centre, &comparison.regions[number]);
            }
            side.explain(ui, canvas, cx, self.first.value(), self.first.failure());
        }
        // A sweep and an empty map offer radii too.
        self.first.value().inspect(|first| cx.settings.places.hold_min_pts(&before, first));
        canvases[0].scale_bar();
        canvases[1].credit(cx.base);
        canvases[1].zoom_buttons(ui, &mut cx.view.camera);
    }

    fn request(&mut self, cx: &ViewContext, tone: Tone) {
        let (job, settings) = (cx.job(Lane::Foreground("First values")), cx.settings.places);
        let rule = settings.rule;
        let first = self.first.analyse(job, rule, |analysis, &rule, _| analysis.first_values(rule));
        let Some(first) = first.fresh() else { return };
        for (map, side) in self.sides.iter_mut().zip(cx.view.sides) {
            map.request(cx, side.pinned.unwrap_or_else(|| side.method.with(&settings, first)));
        }
        let found = self.sides.each_ref().map(|side| Some(side.map()?.found.clone()));
        let [Some(left), Some(right)] = found else { return };
        // What follows the maps would take cores from them, while the hand is waiting.
        if self.sides.iter().any(|side| matches!(side.finding.answer(), Answer::Stale(_))) {
            self.comparison.rest();
            return self.k_distances.rest();
        }
        let job = cx.job(Lane::Background("Measuring places"));
        self.comparison.analyse(job, ([left, right], tone), |analysis, (both, tone), _| {
            Comparison::new(analysis, both.each_ref(), *tone)
        });
        let job = cx.job(Lane::Background("Measuring k-distances"));
        self.k_distances.analyse(job, (settings, tone), |analysis, &(settings, tone), _| {
            k_distance_plot(&analysis.with_places(settings), tone)
        });
    }
}
