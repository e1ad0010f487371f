//! The Routes workspace: trips clustered step by step.

mod prefetch;
mod steps;
mod tree;

use egui::{Align2, Ui, vec2};

pub(super) use prefetch::RoutePrefetch;
pub(super) use steps::edit_steps;

use super::context::ViewContext;
use super::map::{MapCanvas, Maps, RasterLayer};
use super::theme::{self, GAP_M, tokens};
use super::trips::trip_name;
use super::widgets::{heading, inspector, note, plot, plots_panel, settings_panel};
use crate::core::basemap::Tone;
use crate::core::geo::LatLon;
use crate::core::numbers::counted;
use crate::core::scene::routes::{Node, RouteMap};
use crate::core::scene::trips::starts_plot;
use crate::core::scene::{Plot, palette};
use crate::core::{Lane, PredictSettings, Query, Staged, Steps};

/// All that the map and the plots depend on.
type Subject = (Staged<RouteMap>, Option<Node>, Tone);

#[derive(Default)]
pub(super) struct Workspace {
    maps: Maps,
    clustering: Query<Steps, Staged<RouteMap>>,
    raster: RasterLayer<Subject>,
    plots: Query<Subject, [Plot; 2]>,
    /// For each level, the mean distance within each cluster.
    spreads: Query<Staged<RouteMap>, Vec<Vec<f64>>>,
    ellipses: Query<(Staged<RouteMap>, Node, PredictSettings), Vec<Vec<LatLon>>>,
    /// A level and a trip in the cluster, so that the selection outlives a move of a slider.
    selected: Option<(usize, usize)>,
}

impl Workspace {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext, prefetch: &mut RoutePrefetch) {
        settings_panel(ui, |ui| {
            heading(ui, "Steps");
            note(
                ui,
                "Each step splits every cluster of the step before. DPTS predicts with the result.",
            );
            edit_steps(ui, cx, self.clustering.last().map(|(steps, map)| (steps, &*map.routes)));
            prefetch.show_approximations(ui);
        });
        self.request(cx, prefetch);

        let (projected, tone) = (cx.projected, tokens(ui).tone);
        let map = self.clustering.value().cloned();
        let before =
            map.as_ref().zip(self.selected).map(|(map, (level, trip))| map.node_of(level, trip));
        let mut focus = before;
        self.request_details(cx, map.as_ref(), focus);
        let spreads_m = self.spreads.fresh();
        let ellipses =
            self.ellipses.fresh().filter(|_| focus.is_some()).cloned().unwrap_or_default();
        inspector(ui, |ui| {
            tree::show(ui, map.as_deref(), spreads_m.map(Vec::as_slice), ellipses.len(), &mut focus)
        });
        plots_panel(ui, "routes", 0.0, |ui| self.plots(ui, cx, map.as_ref(), &mut focus));

        let canvas = self.maps.fill(ui, cx.base, &mut cx.view.camera, projected.extent);
        if let Some(((steps, _), map)) = self.clustering.last().zip(map.as_ref()) {
            let subject = (map.clone(), before, tone);
            self.raster.show(&canvas, projected, subject, |projected, (map, focus, tone)| {
                map.layer(projected, *focus, *tone)
            });
            let hovered = self.raster.hovered(&canvas, projected);
            let trip = hovered.first().and_then(|&fix| projected.data.trip_of(fix));
            for ellipse in &ellipses {
                let corners = ellipse.iter().map(|&corner| canvas.at(corner)).collect();
                canvas.painter.line(corners, (1.2, tokens(ui).strong));
            }
            draw_marks(&canvas, cx, map, trip, &mut focus);
            let title = counted(map.routes.clusters().len(), "cluster");
            let steps = steps.to_string().replace(',', ", ");
            let detail = format!("{} by {steps}", counted(map.labels.len(), "trip"));
            canvas.title(ui, &title, &detail, prefetch.is_stale() || self.clustering.is_stale());
            if focus != before {
                self.selected = focus.map(|node| (node.level, map.cluster(node).trips[0]));
                ui.request_repaint();
            }
        } else if self.clustering.failure().or(prefetch.failure()).is_none() {
            canvas.message(ui, "Comparing every trip with every other…", None);
        }
        let details =
            self.spreads.failure().or(self.ellipses.failure().filter(|_| focus.is_some()));
        canvas.failure(ui, self.clustering.failure().or(prefetch.failure()).or(details));
        canvas.furnish(ui, cx.base, &mut cx.view.camera);
    }

    fn request(&mut self, cx: &ViewContext, prefetch: &mut RoutePrefetch) {
        let steps = cx.predicting().steps();
        if prefetch.prepare(cx, None, vec![steps.clone()]) {
            let job = cx.job(Lane::Foreground("Clustering"));
            let last = self.clustering.newest(cx.worker).cloned();
            self.clustering.analyse(job, steps, move |analysis, steps, _| {
                let trips = analysis.data().all_trips();
                let routes = analysis.routes_of(&trips, steps)?;
                Ok(Staged::unique(RouteMap::new(routes, trips.len(), last.as_deref())))
            });
        }
    }

    fn request_details(
        &mut self,
        cx: &ViewContext,
        map: Option<&Staged<RouteMap>>,
        focus: Option<Node>,
    ) {
        let Some(map) = map else { return };
        let job = cx.job(Lane::Background("Measuring clusters"));
        self.spreads.analyse(job, map.clone(), |analysis, map, _| analysis.spreads_m(&map.routes));
        let Some(node) = focus else { return };
        let job = cx.job(Lane::Background("Fitting a mixture"));
        let request = (map.clone(), node, cx.settings.predict.clone());
        self.ellipses.analyse(job, request, |analysis, (map, node, settings), _| {
            let (analysis, trips) = (analysis.with_predict(settings), &map.cluster(*node).trips);
            Ok(analysis.cluster_model(trips, analysis.features(trips)?)?.ellipses())
        });
    }

    fn plots(
        &mut self,
        ui: &mut Ui,
        cx: &ViewContext,
        map: Option<&Staged<RouteMap>>,
        focus: &mut Option<Node>,
    ) {
        let (Some(map), projected) = (map, cx.projected.clone()) else { return };
        let request = (map.clone(), *focus, tokens(ui).tone);
        self.plots.ask((cx.worker, Lane::Drawing), request, move |(map, focus, tone), _, _| {
            let all: Vec<_> = (0..map.labels.len()).collect();
            let mut sets = vec![("all", &all[..], palette::grey(*tone))];
            let selected = focus.map(|node| &map.cluster(node).trips[..]);
            sets.extend(selected.map(|trips| ("selected", trips, palette::hue(0, *tone))));
            Ok([map.sizes_plot(*focus, *tone), starts_plot(&projected, &sets)])
        });
        let Some([sizes, starts]) = self.plots.value() else { return };
        ui.columns_const(|[left, right]| {
            if let Some([number, _]) = plot::show(left, sizes, None) {
                let number = (number.round() as usize).clamp(1, map.routes.clusters().len());
                *focus = Some(map.leaf(number - 1));
            }
            plot::show(right, starts, None);
        });
    }
}

/// A disc at each destination, its area by its trips; and what the pointer is over.
fn draw_marks(
    canvas: &MapCanvas,
    cx: &ViewContext,
    map: &RouteMap,
    hovered_trip: Option<usize>,
    focus: &mut Option<Node>,
) {
    let (t, clusters) = (canvas.tokens, map.routes.clusters());
    let mut hovered = None;
    for (number, radius) in map.discs(*focus) {
        let (at, fill) = (canvas.at(clusters[number].destination), map.colour(number, t.tone));
        canvas.painter.circle(at, radius, theme::colour(fill), (1.2, t.strong));
        if canvas.pointer_position().is_some_and(|pointer| pointer.distance(at) <= radius + 2.0) {
            hovered = Some(number);
        }
    }
    let trip = hovered_trip.filter(|_| hovered.is_none());
    let hovered = hovered.or(trip.map(|trip| map.labels[trip]));
    if let Some(trip) = trip {
        canvas.trip(cx.projected.trip_points(trip), t.strong);
    }
    if let Some(number) = hovered {
        let name = trip.map(|trip| trip_name(&cx.projected.data.trip(trip).leg.label) + "\n");
        let cluster = map.name(map.leaf(number));
        let trips = counted(clusters[number].trips.len(), "trip");
        canvas.tooltip(format!("{}{cluster}, {trips}", name.unwrap_or_default()));
    }
    if let Some(node) = focus.filter(|node| *node == map.leaf(node.number)) {
        let above = canvas.at(map.cluster(node).destination) - vec2(0.0, GAP_M + 4.0);
        let colour = theme::colour(map.colour(node.number, t.tone));
        canvas.tag(above, Align2::CENTER_BOTTOM, &map.name(node), colour);
    }
    if canvas.response.clicked() {
        *focus = hovered.map(|number| map.leaf(number));
    }
}
