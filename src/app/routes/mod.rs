//! The Routes workspace: trips clustered step by step.

mod arrows;
mod card;
mod cards;
mod details;
mod framing;
mod prefetch;
mod route_layer;
mod selection;
mod steps;
mod tree;

use egui::Ui;

pub(super) use arrows::draw_arrows;
pub(super) use prefetch::RoutePrefetch;

pub(super) use steps::edit_steps;

use super::context::ViewContext;
use super::flows::Flows;
use super::grid::Grid;
use super::map::Maps;
use super::small_maps::SplitView;
use super::theme::{GAP_M, tokens};
use super::widgets::{heading, list_panel, note, segmented, settings_panel};
use crate::core::geo::LatLon;
use crate::core::numbers::counted;
use crate::core::parameters::grid::GridOf;
use crate::core::scene::RoutesMode;
use crate::core::scene::figure::MapSubject;
use crate::core::scene::routes::{Node, RouteMap};
use crate::core::{Lane, PredictSettings, Query, Staged, Steps};
use cards::Cards;
use framing::Framing;
use route_layer::RouteLayer;
use selection::Selection;
use tree::Tree;

#[derive(Default)]
pub(super) struct Workspace {
    maps: Maps,
    framing: Framing,
    clustering: Query<Steps, Staged<RouteMap>>,
    layer: RouteLayer,
    cards: Cards,
    grid: Grid,
    split: SplitView,
    flows: Flows,
    /// For each level, the mean distance within each cluster.
    spreads: Query<Staged<RouteMap>, Vec<Vec<f64>>>,
    ellipses: Query<(Staged<RouteMap>, Node, PredictSettings), Vec<Vec<LatLon>>>,
    selection: Selection,
}

fn modes(ui: &mut Ui, cx: &mut ViewContext) {
    ui.add_space(GAP_M);
    let all = [
        (RoutesMode::Clusters, "Clusters"),
        (RoutesMode::Grid, "Grid"),
        (RoutesMode::Flows, "Flows"),
    ];
    segmented(ui, &mut cx.view.routes.mode, &all);
}

impl Workspace {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext, prefetch: &mut RoutePrefetch) {
        if cx.view.routes.mode == RoutesMode::Flows {
            self.clustering.rest();
            return self.flows.show(ui, cx, modes);
        }
        self.request(cx, prefetch);
        let map = self.clustering.value().cloned();
        let ellipses = map.as_ref().and_then(|map| self.request_details(cx, map));
        settings_panel(ui, |ui| {
            modes(ui, cx);
            heading(ui, "Steps");
            note(
                ui,
                "Each step splits every cluster of the step before. DPTS predicts with the result.",
            );
            edit_steps(
                ui,
                cx,
                prefetch,
                self.clustering.last().map(|(steps, map)| (steps, &*map.routes)),
            );
            prefetch.show_approximations(ui);
            if let Some(map) = &map {
                Tree { map, spreads_m: self.spreads.fresh(), selection: &mut self.selection }
                    .show(ui);
            }
        });
        list_panel(ui, |ui| {
            let components = ellipses.as_ref().map_or(0, Vec::len);
            details::show(
                ui,
                cx,
                map.as_deref(),
                (&mut self.cards, &mut self.selection),
                components,
            )
        });
        if cx.view.routes.mode == RoutesMode::Grid {
            self.grid.show(ui, cx, GridOf::Routes, cx.projected.extent);
        } else if !self.split.show(ui, cx, MapSubject::Routes, self.framing.overview(cx.projected))
        {
            self.map(ui, cx, prefetch, ellipses);
        }
        if self.selection.end_frame() {
            ui.request_repaint();
        }
    }

    fn map(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        prefetch: &RoutePrefetch,
        ellipses: Option<Vec<Vec<LatLon>>>,
    ) {
        let extent = self.framing.overview(cx.projected);
        let canvas = self.maps.fill(ui, cx.base, &mut cx.view.camera, extent);
        let failure = self.clustering.failure().or(prefetch.failure());
        if let Some((steps, map)) = self.clustering.last() {
            self.layer.interact(&canvas, (map, cx.projected), &mut self.selection);
            if self.selection.is_new() {
                let selected =
                    self.selection.selected(map).map(|node| map.extent_of(cx.projected, node));
                self.framing.follow(&canvas, selected, &mut cx.view.camera);
            }
            for ellipse in ellipses.iter().flatten() {
                let corners = ellipse.iter().map(|&corner| canvas.at(corner)).collect();
                canvas.painter.line(corners, (1.2, tokens(ui).strong));
            }
            let title = counted(map.routes.clusters().len(), "cluster");
            let steps = steps.to_string().replace(',', ", ");
            let detail = format!("{} by {steps}", counted(map.labels.len(), "trip"));
            canvas.title(ui, &title, &detail, prefetch.is_stale() || self.clustering.is_stale());
        } else if failure.is_none() {
            canvas.message(ui, "Comparing every trip with every other…", None);
        }
        let of_ellipses = self.ellipses.failure().filter(|_| ellipses.is_some());
        canvas.failure(ui, failure.or(self.spreads.failure()).or(of_ellipses));
        canvas.furnish(ui, cx.base, &mut cx.view.camera);
    }

    fn request(&mut self, cx: &ViewContext, prefetch: &mut RoutePrefetch) {
        let steps = cx.predicting().steps();
        if prefetch.prepare(cx, None, vec![steps.clone()]) {
            let job = cx.job(Lane::Foreground("Clustering"));
            let last = self.clustering.newest(cx.worker).cloned();
            self.clustering.analyse(job, steps, move |analysis, steps, _| {
                RouteMap::new(&analysis.with_steps(steps), last.as_deref()).map(Staged::unique)
            });
        }
    }

    /// Returns the ellipses if they are wanted: none until they are known.
    fn request_details(
        &mut self,
        cx: &ViewContext,
        map: &Staged<RouteMap>,
    ) -> Option<Vec<Vec<LatLon>>> {
        let job = cx.job(Lane::Background("Measuring clusters"));
        self.spreads.analyse(job, map.clone(), |analysis, map, _| analysis.spreads_m(&map.routes));
        let node = self.selection.selected(map).filter(|_| cx.view.routes.shows_ellipses)?;
        let job = cx.job(Lane::Background("Fitting a mixture"));
        let request = (map.clone(), node, cx.settings.predict.clone());
        let answer = self.ellipses.analyse(job, request, |analysis, (map, node, settings), _| {
            let (analysis, trips) = (analysis.with_predict(settings), &map.cluster(*node).trips);
            Ok(analysis.cluster_model(trips, analysis.features(trips)?)?.ellipses())
        });
        Some(answer.fresh().cloned().unwrap_or_default())
    }
}
