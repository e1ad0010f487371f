//! The Places workspace: DBSCAN and D-DBSCAN side by side, under one camera.

mod facts;
mod list;
mod side;
mod sliders;
mod sweep;

use egui::Ui;

use super::map::Maps;
use super::session::ViewContext;
use super::theme::{ROW, tokens};
use super::widgets::{self, inspector, plot, plots_panel, segmented, settings_panel};
use crate::analysis::places::{FirstValues, Measures, Method, RegionResult, RegionRule, Swept};
use crate::basemap::Tone;
use crate::cancel::CancelToken;
use crate::engine::{Engine, PlaceMethod, PlaceSettings, Staged};
use crate::error::Result;
use crate::scene::places::{PlaceMap, k_distance_plot, speed_plot};
use crate::scene::{Plot, ProjectedData};
use crate::worker::{Lane, Mailbox, Worker};
use list::List;
use side::SideMap;
use sliders::Sliders;
use sweep::Sweeps;

type Both = [Staged<PlaceMap>; 2];

pub(super) struct Workspace {
    maps: Maps,
    sides: [SideMap; 2],
    sliders: Sliders,
    lower: Lower,
    sweeps: Sweeps,
    list: List,
    first: Mailbox<(RegionRule, u64), FirstValues>,
    comparison: Mailbox<(Both, Tone), Comparison>,
    k_distances: Mailbox<(PlaceSettings, Tone), Plot>,
    /// A fix, not a place, so that the selection outlives a move of a slider.
    selected_fix: Option<usize>,
}

/// What the panel under the maps shows.
#[derive(Clone, Copy, PartialEq)]
enum Lower {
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

/// What follows the maps: the measures of both sides, and their results by speed region.
struct Comparison {
    measures: [Measures; 2],
    regions: [Vec<RegionResult>; 2],
    speeds: Plot,
    /// The side whose regions they are.
    lead: usize,
}

impl Workspace {
    pub fn new(worker: &Worker) -> Self {
        Self {
            maps: Maps::default(),
            sides: [
                SideMap::new(PlaceMethod::Dbscan, worker),
                SideMap::new(PlaceMethod::DDbscan, worker),
            ],
            sliders: Sliders::new(worker),
            lower: Lower::Speeds,
            sweeps: Sweeps::new(worker),
            list: List::new(worker),
            first: Mailbox::new(worker, "First values", Lane::Analysis),
            comparison: Mailbox::new(worker, "Measuring places", Lane::Background),
            k_distances: Mailbox::new(worker, "Measuring k-distances", Lane::Background),
            selected_fix: None,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        let (mut resized, mut retry) = (None, false);
        let kept = self
            .sides
            .iter()
            .rfind(|side| side.method == PlaceMethod::DDbscan)
            .and_then(SideMap::settled)
            .map(|map| map.found.clustering.kept());
        let before = cx.settings.places;
        settings_panel(ui, |ui| resized = self.sliders.show(ui, cx, self.first.value(), kept));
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
            let plots = [
                self.comparison.value().map(|comparison| &comparison.speeds),
                self.k_distances.value(),
            ];
            ui.columns_const(|columns: &mut [Ui; 2]| {
                for ((ui, plot), failure) in columns
                    .iter_mut()
                    .zip(plots)
                    .zip([self.comparison.failure(), self.k_distances.failure()])
                {
                    if failure.is_some() {
                        retry |= widgets::failure(ui, failure);
                    } else if let Some(plot) = plot {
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
            let centre = pointer.or((resized == Some(side.method)).then_some(canvas.camera.centre));
            if let Some((centre, comparison)) = centre.zip(self.comparison.value()) {
                side::draw_radii(ui, canvas, centre, &comparison.regions[number]);
            }
            retry |= side.explain(ui, canvas, cx, self.first.value(), self.first.failure());
        }
        // A sweep and an empty map offer radii too.
        self.first.value().inspect(|first| cx.settings.places.hold_min_pts(&before, first));
        canvases[0].scale_bar(ui);
        canvases[1].credit(ui, cx.base);
        canvases[1].zoom_buttons(ui, &mut cx.view.camera);
        if retry {
            self.first.retry();
            self.comparison.retry();
            self.k_distances.retry();
            ui.request_repaint();
            self.sides.iter_mut().for_each(SideMap::retry);
        }
    }

    fn request(&mut self, cx: &ViewContext, tone: Tone) {
        let (seed, context) = (cx.settings.seed, || (cx.engine.clone(), cx.projected.clone()));
        let (engine, projected) = context();
        self.first.want((cx.settings.places.rule, seed), move |&(rule, seed), token| {
            engine.first_values(&projected.data, rule, seed, token)
        });
        let Some(first) = self.first.value().filter(|_| !self.first.is_stale()) else { return };
        for (side, choice) in self.sides.iter_mut().zip(cx.view.sides) {
            side.method = choice.method;
            side.request(
                cx,
                choice.pinned.unwrap_or_else(|| cx.settings.places.method(choice.method, first)),
            );
        }

        let [Some(left), Some(right)] = self.sides.each_ref().map(|side| side.map().cloned())
        else {
            return;
        };
        // What follows the maps would take cores from them, while the hand is waiting.
        if self.sides.iter().any(SideMap::is_busy) {
            self.comparison.rest();
            return self.k_distances.rest();
        }
        let (engine, projected) = context();
        self.comparison.want(([left, right], tone), move |(both, tone), token| {
            compare(&engine, &projected, both, (seed, *tone), token)
        });
        let (engine, projected) = context();
        self.k_distances.want((cx.settings.places, tone), move |(settings, tone), token| {
            k_distance_plot(&engine, &projected.data, (settings, seed), *tone, token)
        });
    }
}

fn compare(
    engine: &Engine,
    projected: &ProjectedData,
    both: &Both,
    (seed, tone): (u64, Tone),
    token: &CancelToken,
) -> Result<Comparison> {
    let is_d_dbscan = |map: &PlaceMap| matches!(map.found.method, Method::DDbscan { .. });
    let measures = |map: &PlaceMap| {
        engine
            .measures(&projected.data, &map.found, seed, token)
            .map(|measures| Measures::clone(&measures))
    };
    let lead = usize::from(!is_d_dbscan(&both[0]) || is_d_dbscan(&both[1]));
    let regions = match both[lead].found.method {
        Method::DDbscan { omega_mps, rule, .. } => {
            Some(engine.regions(&projected.data, rule, omega_mps, token)?)
        }
        _ => None,
    };
    let by_region = |map: &Staged<PlaceMap>| {
        regions
            .as_ref()
            .map(|r| map.found.clustering.by_region(&map.found.method, r))
            .unwrap_or_default()
    };
    let regions = both.each_ref().map(by_region);
    Ok(Comparison {
        measures: [measures(&both[0])?, measures(&both[1])?],
        speeds: speed_plot(projected, &both[lead].found, &regions[lead], tone),
        lead,
        regions,
    })
}
