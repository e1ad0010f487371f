//! The Routes workspace: trips clustered step by step.

mod groundwork;
mod steps;
mod tree;

use egui::{Align2, Ui, vec2};

pub(super) use groundwork::Groundwork;
pub(super) use steps::edit_steps;

use super::map::{Bulk, Maps, Sheet};
use super::session::Desk;
use super::theme::{self, GAP_M, tokens};
use super::trips::trip_name;
use super::widgets::{heading, inspector, note, plot, plots_panel, settings_panel};
use crate::analysis::routes::Steps;
use crate::basemap::Tone;
use crate::engine::{Staged, Study};
use crate::geo::LatLon;
use crate::numbers::counted;
use crate::scene::routes::{Node, RouteMap};
use crate::scene::trips::starts_plot;
use crate::scene::{Plot, palette};
use crate::worker::{Lane, Mailbox, Worker};

/// All that the map and the plots depend on.
type Subject = (Staged<RouteMap>, Option<Node>, Tone);

pub(super) struct Workspace {
    maps: Maps,
    clustering: Mailbox<Steps, Staged<RouteMap>>,
    bulk: Bulk<Subject>,
    plots: Mailbox<Subject, [Plot; 2]>,
    /// For each level, the mean SSPD within each cluster.
    spreads: Mailbox<Staged<RouteMap>, Vec<Vec<f64>>>,
    ellipses: Mailbox<(Staged<RouteMap>, Node, Study), Vec<Vec<LatLon>>>,
    /// A level and a trip in the cluster, so that the selection outlives a move of a slider.
    selected: Option<(usize, usize)>,
}

impl Workspace {
    pub fn new(worker: &Worker) -> Self {
        Self {
            maps: Maps::default(),
            clustering: Mailbox::new(worker, "Clustering", Lane::Analysis),
            bulk: Bulk::new(worker),
            plots: Mailbox::new(worker, "Plots", Lane::Drawing),
            spreads: Mailbox::new(worker, "Measuring clusters", Lane::Background),
            ellipses: Mailbox::new(worker, "Fitting a mixture", Lane::Background),
            selected: None,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, groundwork: &mut Groundwork) {
        settings_panel(ui, |ui| {
            heading(ui, "Steps");
            note(
                ui,
                "Each step splits every cluster of the step before. DPTS predicts with the result.",
            );
            edit_steps(
                ui,
                desk,
                self.clustering.answer().map(|(steps, map)| (steps, &*map.routes)),
            );
            groundwork.show_approximations(ui);
        });
        self.request(desk, groundwork);

        let (atlas, tone) = (desk.atlas, tokens(ui).tone);
        let map = self.clustering.value().cloned();
        let before =
            map.as_ref().zip(self.selected).map(|(map, (level, trip))| map.node_of(level, trip));
        let mut focus = before;
        self.request_details(desk, map.as_ref(), focus);
        let spreads_m = self.spreads.value().filter(|_| !self.spreads.is_stale());
        let ellipses = self
            .ellipses
            .value()
            .filter(|_| focus.is_some() && !self.ellipses.is_stale())
            .cloned()
            .unwrap_or_default();
        inspector(ui, |ui| {
            tree::show(ui, map.as_deref(), spreads_m.map(Vec::as_slice), ellipses.len(), &mut focus)
        });
        plots_panel(ui, "routes", 0.0, |ui| self.plots(ui, desk, map.as_ref(), &mut focus));

        let [sheet] = self.maps.show(
            ui,
            [ui.available_rect_before_wrap()],
            desk.base,
            &mut desk.view.camera,
            atlas.extent,
        );
        if let Some(((steps, _), map)) = self.clustering.answer().zip(map.as_ref()) {
            self.bulk.show(
                &sheet,
                atlas,
                (map.clone(), before, tone),
                |atlas, (map, focus, tone)| map.layer(atlas, *focus, *tone),
            );
            let trip =
                self.bulk.hovered(&sheet, atlas).first().and_then(|&fix| atlas.data.trip_of(fix));
            for ellipse in &ellipses {
                sheet.painter.line(
                    ellipse.iter().map(|&corner| sheet.at(corner)).collect(),
                    (1.2, tokens(ui).strong),
                );
            }
            draw_marks(ui, &sheet, desk, map, trip, &mut focus);
            let detail = format!(
                "{} by {}",
                counted(map.labels.len(), "trip"),
                steps.to_string().replace(',', ", ")
            );
            sheet.title(
                ui,
                &counted(map.routes.clusters().len(), "cluster"),
                &detail,
                self.clustering.is_stale(),
            );
            if focus != before {
                self.selected = focus.map(|node| (node.level, map.cluster(node).trips[0]));
                ui.request_repaint();
            }
        } else if self.clustering.failure().or(groundwork.failure()).is_none() {
            sheet.message(ui, "Comparing every trip with every other…", None);
        }
        let details =
            self.spreads.failure().or(self.ellipses.failure().filter(|_| focus.is_some()));
        if sheet.failure(ui, self.clustering.failure().or(groundwork.failure()).or(details)) {
            self.spreads.retry();
            self.ellipses.retry();
            self.clustering.retry();
            groundwork.retry();
        }
        sheet.furnish(ui, desk.base, &mut desk.view.camera);
    }

    fn request(&mut self, desk: &Desk, groundwork: &mut Groundwork) {
        let steps = desk.settings.predict.steps_for(&desk.atlas.data);
        if !groundwork.prepare(desk, None, std::slice::from_ref(&steps)) {
            return;
        }
        let seed = desk.settings.seed;
        self.clustering.want_from_last(steps, |last| {
            let (engine, atlas, last) = (desk.engine.clone(), desk.atlas.clone(), last.cloned());
            move |steps: &Steps, watch: &_| {
                let trips = atlas.data.all_trips();
                let routes = engine.routes(&atlas.data, &trips, (steps, seed), watch)?;
                Ok(Staged::unique(RouteMap::new(routes, trips.len(), last.as_deref())))
            }
        });
    }

    fn request_details(
        &mut self,
        desk: &Desk,
        map: Option<&Staged<RouteMap>>,
        focus: Option<Node>,
    ) {
        let Some(map) = map else { return };
        let (engine, atlas, seed) = (desk.engine.clone(), desk.atlas.clone(), desk.settings.seed);
        self.spreads.want(map.clone(), move |map, watch| {
            engine.spreads_m(&atlas.data, &map.routes, seed, watch)
        });
        let (Some(node), engine) = (focus, desk.engine.clone()) else { return };
        self.ellipses.want((map.clone(), node, desk.study()), move |(map, node, study), watch| {
            let trips = &map.cluster(*node).trips;
            Ok(engine.cluster_model(study, trips, study.features(trips)?, watch)?.ellipses())
        });
    }

    fn plots(
        &mut self,
        ui: &mut Ui,
        desk: &Desk,
        map: Option<&Staged<RouteMap>>,
        focus: &mut Option<Node>,
    ) {
        let (Some(map), atlas) = (map, desk.atlas.clone()) else { return };
        self.plots.want((map.clone(), *focus, tokens(ui).tone), move |(map, focus, tone), _| {
            let all: Vec<_> = (0..map.labels.len()).collect();
            let mut sets = vec![("all", &all[..], palette::grey(*tone))];
            sets.extend(
                focus
                    .map(|node| ("selected", &map.cluster(node).trips[..], palette::hue(0, *tone))),
            );
            Ok([map.sizes_plot(*focus, *tone), starts_plot(&atlas, &sets)])
        });
        let Some([sizes, starts]) = self.plots.value() else { return };
        ui.columns_const(|[left, right]| {
            if let Some([number, _]) = plot::show(left, sizes, None) {
                *focus = Some(
                    map.leaf((number.round() as usize).clamp(1, map.routes.clusters().len()) - 1),
                );
            }
            plot::show(right, starts, None);
        });
    }
}

/// A disc at each destination, its area by its trips; and what the pointer is over.
fn draw_marks(
    ui: &Ui,
    sheet: &Sheet,
    desk: &Desk,
    map: &RouteMap,
    hovered_trip: Option<usize>,
    focus: &mut Option<Node>,
) {
    let (t, clusters) = (tokens(ui), map.routes.clusters());
    let mut hovered = None;
    for (number, radius) in map.discs(*focus) {
        let at = sheet.at(clusters[number].destination);
        sheet.painter.circle(
            at,
            radius,
            theme::colour(map.colour(number, t.tone)),
            (1.2, t.strong),
        );
        if sheet.pointer_position().is_some_and(|pointer| pointer.distance(at) <= radius + 2.0) {
            hovered = Some(number);
        }
    }
    let trip = hovered_trip.filter(|_| hovered.is_none());
    let hovered = hovered.or(trip.map(|trip| map.labels[trip]));
    if let Some(trip) = trip {
        sheet.trip(desk.atlas.trip_points(trip), t.strong, t);
    }
    if let Some(number) = hovered {
        let name = trip
            .map(|trip| trip_name(&desk.atlas.data.trip(trip).leg.label) + "\n")
            .unwrap_or_default();
        let text = format!(
            "{name}{}, {}",
            map.name(map.leaf(number)),
            counted(clusters[number].trips.len(), "trip")
        );
        sheet.response.clone().on_hover_text_at_pointer(text);
    }
    if let Some(node) = focus.filter(|node| *node == map.leaf(node.number)) {
        let name = map.name(node);
        let rect = sheet.tag_rect(
            sheet.at(map.cluster(node).destination) - vec2(0.0, GAP_M + 4.0),
            Align2::CENTER_BOTTOM,
            &name,
        );
        sheet.tag(rect, &name, theme::colour(map.colour(node.number, t.tone)), t);
    }
    if sheet.response.clicked() {
        *focus = hovered.map(|number| map.leaf(number));
    }
}
