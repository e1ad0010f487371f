//! The Places workspace: DBSCAN and D-DBSCAN side by side, under one camera.

mod facts;
mod list;
mod side;
mod sliders;
mod tuning;

use egui::Ui;

use super::map::Maps;
use super::session::Desk;
use super::theme::{ROW, tokens};
use super::widgets::{self, inspector, plot, plots_panel, segmented, settings_panel};
use crate::analysis::places::{FirstValues, Measures, Method, RegionResult, RegionRule, Swept};
use crate::basemap::Tone;
use crate::cancel::Watch;
use crate::engine::{Engine, PlaceMethod, PlaceSettings, Staged};
use crate::error::Result;
use crate::scene::places::{PlaceMap, k_distance_plot, speed_plot};
use crate::scene::{Atlas, Plot};
use crate::worker::{Lane, Mailbox, Worker};
use list::List;
use side::Side;
use sliders::Sliders;
use tuning::Sweeps;

type Both = [Staged<PlaceMap>; 2];

pub(super) struct Workspace {
    maps: Maps,
    sides: [Side; 2],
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
                Side::new(PlaceMethod::Dbscan, worker),
                Side::new(PlaceMethod::DDbscan, worker),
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

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (mut resized, mut retry) = (None, false);
        let kept = self
            .sides
            .iter()
            .rfind(|side| side.method == PlaceMethod::DDbscan)
            .and_then(Side::settled)
            .map(|map| map.found.clustering.kept());
        let before = desk.settings.places;
        settings_panel(ui, |ui| resized = self.sliders.show(ui, desk, self.first.value(), kept));
        self.first.value().inspect(|first| desk.settings.places.hold_min_pts(&before, first));
        self.request(desk, tokens(ui).tone);

        inspector(ui, |ui| {
            facts::show(ui, desk.atlas, &self.sides, &self.comparison, self.selected_fix)
        });
        plots_panel(ui, "places", ROW, |ui| {
            let mut choices = LOWER;
            if ui.available_width() < 540.0 {
                choices[3].1 = "Table";
            }
            segmented(ui, &mut self.lower, &choices);
            match (self.lower, self.sides[1].map()) {
                (Lower::Sweep(swept), _) => return self.sweeps.show(ui, desk, swept),
                (Lower::Table, Some(map)) => {
                    return self.list.show(ui, desk, &map.found, &mut self.selected_fix);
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
        let sheets =
            self.maps.show(ui, rects, desk.base, &mut desk.view.camera, desk.atlas.main_region);
        let pointer = sheets.iter().find_map(|sheet| sheet.pointer());
        for (number, (side, sheet)) in self.sides.iter_mut().zip(&sheets).enumerate() {
            side.draw(ui, sheet, desk.atlas, &mut self.selected_fix);
            let centre = pointer.or((resized == Some(side.method)).then_some(sheet.camera.centre));
            if let Some((centre, comparison)) = centre.zip(self.comparison.value()) {
                side::draw_radii(ui, sheet, centre, &comparison.regions[number]);
            }
            retry |= side.explain(ui, sheet, desk, self.first.value(), self.first.failure());
        }
        // A sweep and an empty map offer radii too.
        self.first.value().inspect(|first| desk.settings.places.hold_min_pts(&before, first));
        sheets[0].scale_bar(ui);
        sheets[1].credit(ui, desk.base);
        sheets[1].zoom_buttons(ui, &mut desk.view.camera);
        if retry {
            self.first.retry();
            self.comparison.retry();
            self.k_distances.retry();
            ui.request_repaint();
            self.sides.iter_mut().for_each(Side::retry);
        }
    }

    fn request(&mut self, desk: &Desk, tone: Tone) {
        let (seed, context) = (desk.settings.seed, || (desk.engine.clone(), desk.atlas.clone()));
        let (engine, atlas) = context();
        self.first.want((desk.settings.places.rule, seed), move |&(rule, seed), watch| {
            engine.first_values(&atlas.data, rule, seed, watch)
        });
        let Some(first) = self.first.value().filter(|_| !self.first.is_stale()) else { return };
        for (side, choice) in self.sides.iter_mut().zip(desk.view.sides) {
            side.method = choice.method;
            side.request(
                desk,
                choice.pinned.unwrap_or_else(|| desk.settings.places.method(choice.method, first)),
            );
        }

        let [Some(left), Some(right)] = self.sides.each_ref().map(|side| side.map().cloned())
        else {
            return;
        };
        // What follows the maps would take cores from them, while the hand is waiting.
        if self.sides.iter().any(Side::is_busy) {
            self.comparison.rest();
            return self.k_distances.rest();
        }
        let (engine, atlas) = context();
        self.comparison.want(([left, right], tone), move |(both, tone), watch| {
            compare(&engine, &atlas, both, (seed, *tone), watch)
        });
        let (engine, atlas) = context();
        self.k_distances.want((desk.settings.places, tone), move |(settings, tone), watch| {
            k_distance_plot(&engine, &atlas.data, (settings, seed), *tone, watch)
        });
    }
}

fn compare(
    engine: &Engine,
    atlas: &Atlas,
    both: &Both,
    (seed, tone): (u64, Tone),
    watch: &Watch,
) -> Result<Comparison> {
    let is_d_dbscan = |map: &PlaceMap| matches!(map.found.method, Method::DDbscan { .. });
    let measures = |map: &PlaceMap| {
        engine
            .measures(&atlas.data, &map.found, seed, watch)
            .map(|measures| Measures::clone(&measures))
    };
    let lead = usize::from(!is_d_dbscan(&both[0]) || is_d_dbscan(&both[1]));
    let regions = match both[lead].found.method {
        Method::DDbscan { omega_mps, rule, .. } => {
            Some(engine.regions(&atlas.data, rule, omega_mps, watch)?)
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
        speeds: speed_plot(atlas, &both[lead].found, &regions[lead], tone),
        lead,
        regions,
    })
}
