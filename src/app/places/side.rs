//! One method's half of the map.

use egui::{Align2, Rect, Stroke, StrokeKind, Ui, vec2};

use crate::analysis::places::{FirstValues, Method, Place, RegionResult};
use crate::app::map::{MapCanvas, RasterLayer};
use crate::app::session::ViewContext;
use crate::app::theme::{GAP_S, GAP_XS, RADIUS, tokens};
use crate::basemap::Tone;
use crate::engine::{PlaceMethod, Staged};
use crate::error::Error;
use crate::geo::WorldPoint;
use crate::numbers::{counted, length, significant};
use crate::scene::ProjectedData;
use crate::scene::places::PlaceMap;
use crate::worker::{Lane, Mailbox, Worker};

pub(super) struct SideMap {
    pub method: PlaceMethod,
    finding: Mailbox<Method, Staged<PlaceMap>>,
    raster: RasterLayer<(Staged<PlaceMap>, Tone)>,
}

impl SideMap {
    pub fn new(method: PlaceMethod, worker: &Worker) -> Self {
        Self {
            method,
            finding: Mailbox::new(worker, "Finding places", Lane::Analysis),
            raster: RasterLayer::new(worker),
        }
    }

    pub fn request(&mut self, cx: &ViewContext, method: Method) {
        self.finding.want_from_last(method, |last| {
            let (engine, projected, last) =
                (cx.engine.clone(), cx.projected.clone(), last.cloned());
            move |&method: &Method, token: &_| {
                Ok(Staged::unique(PlaceMap::new(
                    engine.places(&projected.data, method, token)?,
                    last.as_deref(),
                )))
            }
        });
    }

    pub fn map(&self) -> Option<&Staged<PlaceMap>> {
        self.finding.value()
    }

    /// The map, unless a newer one is on its way.
    pub fn settled(&self) -> Option<&Staged<PlaceMap>> {
        self.map().filter(|_| !self.finding.is_stale())
    }

    /// Whether a newer map is on its way.
    pub fn is_busy(&self) -> bool {
        self.finding.is_stale() && self.finding.failure().is_none()
    }

    pub fn retry(&mut self) {
        self.finding.retry();
    }

    pub fn draw(
        &mut self,
        ui: &Ui,
        canvas: &MapCanvas,
        projected: &Staged<ProjectedData>,
        selected_fix: &mut Option<usize>,
    ) {
        let (Some(map), t) = (self.finding.value(), tokens(ui)) else { return };
        self.raster
            .show(canvas, projected, (map.clone(), t.tone), |_, (map, tone)| map.layer(*tone));
        let place_of = |fix: usize| map.found.clustering.place_of(fix);
        let hovered =
            self.raster.hovered(canvas, projected).into_iter().find(|&fix| place_of(fix).is_some());
        if canvas.response.clicked() {
            *selected_fix = hovered;
            ui.request_repaint();
        }
        for (fix, colour) in [(hovered, t.strong), (*selected_fix, t.accent)] {
            if let Some(place) = fix.and_then(place_of) {
                let bounds = map.found.places[place].bounds;
                canvas.painter.rect_stroke(
                    Rect::from_points(&canvas.outline(bounds)).expand(GAP_S),
                    RADIUS,
                    (1.5, colour),
                    StrokeKind::Middle,
                );
            }
        }
        if let Some(place) = hovered.and_then(place_of) {
            canvas
                .response
                .clone()
                .on_hover_text_at_pointer(place_name(place, &map.found.places[place]));
        }
    }

    /// The title, and why there is nothing to see if so. Returns whether the user wants another try.
    pub fn explain(
        &self,
        ui: &mut Ui,
        canvas: &MapCanvas,
        cx: &mut ViewContext,
        first: Option<&FirstValues>,
        earlier: Option<&Error>,
    ) -> bool {
        let failure = earlier.or(self.finding.failure());
        if let Some(map) = self.map() {
            let values = match map.found.method {
                Method::StayPoints { .. } => map.found.method.values(),
                Method::Dbscan { eps_m, .. } => format!("Eps {eps_m} m"),
                Method::DDbscan { epsilon_m2ps, omega_mps, .. } => {
                    format!("ε {epsilon_m2ps}, ω {omega_mps}")
                }
            };
            let detail = format!("{} at {values}", counted(map.found.places.len(), "place"));
            canvas.title(ui, map.found.method.label(), &detail, self.finding.is_stale());
        }
        if let Some((map, first)) =
            self.settled().filter(|map| map.found.places.is_empty() && failure.is_none()).zip(first)
        {
            no_places(ui, canvas, cx, map.found.method, first);
        }
        canvas.failure(ui, failure)
    }
}

fn no_places(
    ui: &mut Ui,
    canvas: &MapCanvas,
    cx: &mut ViewContext,
    method: Method,
    first: &FirstValues,
) {
    let (fixes, settings) = (cx.projected.data.len(), &mut cx.settings.places);
    let (min_pts, first_min_pts) = (settings.min_pts_or(first), first.min_pts);
    if fixes < min_pts {
        let fewer = fixes.div_ceil(4);
        if canvas.message(
            ui,
            &format!("No places: MinPts is {min_pts}, and the data has {}.", counted(fixes, "fix")),
            Some(&format!("Try MinPts {fewer}")),
        ) {
            settings.min_pts = Some(fewer);
        }
        return;
    }
    let (name, unit, value, first, setting) = match method {
        Method::StayPoints { .. } => return,
        Method::Dbscan { eps_m, .. } => ("Eps", "m", eps_m, first.eps_m, &mut settings.eps_m),
        Method::DDbscan { epsilon_m2ps, .. } => {
            ("ε", "m²/s", epsilon_m2ps, first.epsilon_m2ps, &mut settings.epsilon_m2ps)
        }
    };
    let wider = significant((first * min_pts as f64 / first_min_pts as f64).max(3.0 * value), 2);
    if canvas.message(
        ui,
        &format!("No places: at {name} {value} {unit} no fix has {min_pts} neighbours."),
        Some(&format!("Try {wider} {unit}")),
    ) {
        *setting = Some(wider);
    }
}

fn place_name(number: usize, place: &Place) -> String {
    let kind = if place.is_strip() { ", a strip" } else { "" };
    format!(
        "Place {}{kind}\n{}, {} across",
        number + 1,
        counted(place.fixes, "fix"),
        length(place.bounds.diagonal_m())
    )
}

/// The radii of the slowest regions, to scale around `centre`.
pub(super) fn draw_radii(
    ui: &Ui,
    canvas: &MapCanvas,
    centre: WorldPoint,
    regions: &[RegionResult],
) {
    let (t, at) = (tokens(ui), canvas.at(centre));
    for (number, eps_m) in regions.iter().filter_map(|region| region.eps_m).take(4).enumerate() {
        let radius = canvas.points_for(eps_m, centre.into()).min(1e4);
        canvas.painter.circle_stroke(
            at,
            radius,
            Stroke::new(1.2, t.strong.gamma_multiply(if number == 0 { 1.0 } else { 0.5 })),
        );
        if number == 0 && radius > GAP_XS {
            let text = length(eps_m);
            canvas.tag(
                canvas.tag_rect(at - vec2(0.0, radius + GAP_XS), Align2::CENTER_BOTTOM, &text),
                &text,
                t.line,
                t,
            );
        }
    }
}
