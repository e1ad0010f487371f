//! One method's half of the map.

use egui::{Align2, Rect, StrokeKind, Ui, vec2};

use crate::app::context::ViewContext;
use crate::app::map::{MapCanvas, RasterLayer};
use crate::app::theme::{GAP_S, GAP_XS, RADIUS, tokens};
use crate::core::basemap::Tone;
use crate::core::geo::WorldPoint;
use crate::core::numbers::{counted, length, significant};
use crate::core::scene::ProjectedData;
use crate::core::scene::places::PlaceMap;
use crate::core::{
    Error, FirstValues, Lane, Method, Parameter, Place, PlaceSettings, Query, RegionResult,
    Settings, Staged,
};

#[derive(Default)]
pub(super) struct SideMap {
    pub finding: Query<Method, Staged<PlaceMap>>,
    raster: RasterLayer<(Staged<PlaceMap>, Tone)>,
}

impl SideMap {
    pub fn request(&mut self, cx: &ViewContext, method: Method) {
        let (job, last) =
            (cx.job(Lane::Foreground("Finding places")), self.finding.newest(cx.worker).cloned());
        self.finding.analyse(job, method, move |analysis, &method, _| {
            Ok(Staged::unique(PlaceMap::new(analysis.places(method)?, last.as_deref())))
        });
    }

    pub fn map(&self) -> Option<&Staged<PlaceMap>> {
        self.finding.value()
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
                let rect = Rect::from_points(&canvas.outline(map.found.places[place].bounds));
                let edge = (1.5, colour);
                canvas.painter.rect_stroke(rect.expand(GAP_S), RADIUS, edge, StrokeKind::Middle);
            }
        }
        if let Some(place) = hovered.and_then(place_of) {
            canvas.tooltip(place_name(place, &map.found.places[place]));
        }
    }

    /// The title, and why there is nothing to see if so.
    pub fn explain(
        &self,
        ui: &mut Ui,
        canvas: &MapCanvas,
        cx: &mut ViewContext,
        first: Option<&FirstValues>,
        earlier: Option<&Error>,
    ) {
        let failure = earlier.or(self.finding.failure());
        if let Some(map) = self.map() {
            let values = map.found.method.finder().main_values();
            let detail = format!("{} at {values}", counted(map.found.places.len(), "place"));
            canvas.title(ui, map.found.method.label(), &detail, self.finding.is_stale());
        }
        let empty = self.finding.fresh().filter(|map| map.found.places.is_empty());
        if let (Some(map), Some(first), None) = (empty, first, failure) {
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
    let Some(radius) = method.finder().radius_parameter().map(Parameter::known) else { return };
    let of =
        |places| radius.number(&Settings { places, ..Settings::default() }, cx.view).unwrap_or(1.0);
    let (used, fixes) = (method.finder().settings(cx.settings.places), cx.projected.data.len());
    let min_pts = used.min_pts.unwrap_or(first.min_pts);
    if fixes < min_pts {
        let fewer = fixes.div_ceil(4);
        let text =
            format!("No places: MinPts is {min_pts}, and the data has {}.", counted(fixes, "fix"));
        if canvas.message(ui, &text, Some(&format!("Try MinPts {fewer}"))) {
            cx.settings.places.min_pts = Some(fewer);
        }
        return;
    }
    let (name, unit, value) = (radius.title, radius.unit(), of(used));
    let suiting = of(PlaceSettings::first(first)) * min_pts as f64 / first.min_pts as f64;
    let wider = significant(suiting.max(3.0 * value), 2);
    let text = format!("No places: at {name} {value} {unit} no fix has {min_pts} neighbours.");
    if canvas.message(ui, &text, Some(&format!("Try {wider} {unit}"))) {
        radius.set_number(cx.settings, cx.view, Some(wider));
    }
}

fn place_name(number: usize, place: &Place) -> String {
    let kind = if place.is_strip() { ", a strip" } else { "" };
    let (fixes, across) = (counted(place.fixes, "fix"), length(place.bounds.diagonal_m()));
    format!("Place {}{kind}\n{fixes}, {across} across", number + 1)
}

/// The radii of the slowest regions, to scale around `centre`.
pub(super) fn draw_radii(canvas: &MapCanvas, centre: WorldPoint, regions: &[RegionResult]) {
    let (t, at) = (canvas.tokens, canvas.at(centre));
    for (number, eps_m) in regions.iter().filter_map(|region| region.eps_m).take(4).enumerate() {
        let radius = canvas.points_for(eps_m, centre.into()).min(1e4);
        let ink = t.strong.gamma_multiply(if number == 0 { 1.0 } else { 0.5 });
        canvas.painter.circle_stroke(at, radius, (1.2, ink));
        if number == 0 && radius > GAP_XS {
            let above = at - vec2(0.0, radius + GAP_XS);
            canvas.tag(above, Align2::CENTER_BOTTOM, &length(eps_m), t.line);
        }
    }
}
