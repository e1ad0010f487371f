//! One method's half of the map.

use egui::{Align2, Ui, vec2};

use super::preview::Preview;
use super::{Selection, marks};
use crate::app::context::ViewContext;
use crate::app::map::{MapCanvas, RasterLayer};
use crate::app::theme::{self, GAP_XS};
use crate::core::basemap::Tone;
use crate::core::geo::WorldPoint;
use crate::core::numbers::{counted, length, significant};

use crate::core::scene::places::{PlaceMap, PlaceMarks, PlaceName, PlacePreview, SIDES};
use crate::core::{
    Answer, FirstValues, Lane, Method, Parameter, PlaceSettings, Query, RegionResult, RegionRule,
    Settings, Staged, TimeFilter,
};

#[derive(Default)]
pub(super) struct SideMap {
    pub finding: Query<Method, Staged<PlaceMap>>,
    /// They follow the map, so that the hand does not wait for them.
    marking: Query<(Staged<PlaceMap>, Vec<PlaceName>), Staged<PlaceMarks>>,
    /// For each place, whether it has a fix in the chosen time.
    visited: Query<(Staged<PlaceMarks>, TimeFilter), Vec<bool>>,
    raster: RasterLayer<(Staged<PlaceMap>, Tone)>,
    preview: Preview,
    /// Set in a frame that shows this side: the map whose picture is at hand.
    drawn: Option<Option<Staged<PlaceMap>>>,
    was_drawn: bool,
}

/// Returns whether both maps are found and drawn. Until then, what follows them would take their cores.
pub(super) fn request(sides: &mut [SideMap; 2], cx: &ViewContext, methods: [Method; 2]) -> bool {
    let mut is_settled = true;
    let last = sides.each_mut().map(|side| side.finding.newest(cx.worker).cloned());
    for (number, side) in sides.iter_mut().enumerate() {
        let (job, last) = (cx.job(Lane::Foreground("Finding places")), last.clone());
        let viewport = side.preview.viewport.take();
        side.finding.analyse(job, methods[number], move |analysis, &method, _| {
            // The preview has the cores first.
            viewport.map(|viewport| PlacePreview::of(analysis, method, viewport)).transpose()?;
            PlaceMap::of_side(analysis, methods, last.each_ref().map(Option::as_deref), number)
                .map(Staged::unique)
        });
        side.preview.request(methods[number], &side.finding);
        let is_drawn = side.drawn.take().is_none_or(|drawn| drawn.as_ref() == side.finding.value());
        is_settled &= is_drawn && !matches!(side.finding.answer(), Answer::Stale(_));
        let Some(map) = side.finding.value().filter(|_| is_drawn) else {
            side.marking.rest();
            continue;
        };
        let request = (map.clone(), cx.view.place_names.clone());
        let job = cx.job(Lane::Background("Outlining places"));
        side.marking.analyse(job, request, |analysis, (map, names), _| {
            PlaceMarks::new(analysis, &map.found, names).map(Staged::unique)
        });
        let Some(marks) = side.marking.value().filter(|_| !cx.view.time.is_off()) else { continue };
        side.visited.analyse(
            cx.job(Lane::Drawing),
            (marks.clone(), cx.view.time),
            |analysis, (marks, time), _| {
                Ok(marks.visited(&time.timed_fixes(analysis.data(), |_| true)))
            },
        );
    }
    is_settled
}

impl SideMap {
    pub fn map(&self) -> Option<&Staged<PlaceMap>> {
        self.finding.value()
    }

    /// For a moment they may be those of the map before.
    pub fn marks(&self) -> Option<&Staged<PlaceMarks>> {
        self.marking.value()
    }

    /// `lit` are places to stand out beside the selected one.
    pub fn draw(
        &mut self,
        canvas: &MapCanvas,
        cx: &ViewContext,
        (side, lit): (usize, &[usize]),
        selection: &mut Option<Selection>,
    ) {
        let (map, tone, projected) = (self.finding.value(), canvas.tokens.tone, cx.projected);
        let is_drawn = map.is_some_and(|map| {
            self.raster
                .request(canvas, projected, (map.clone(), tone), |_, (map, tone)| map.layer(*tone))
        });
        self.drawn = Some(map.filter(|_| is_drawn).cloned());
        // What follows the map is asked for in the next frame.
        if std::mem::replace(&mut self.was_drawn, is_drawn) != is_drawn {
            canvas.painter.ctx().request_repaint();
        }
        if self.preview.draw(canvas, cx, is_drawn && !self.finding.is_stale()) {
            return;
        }
        self.raster.paint(canvas);
        let Some(((map, _), marks)) = self.marking.last() else { return };
        let place_of = |fix: usize| marks.found.clustering.place_of(fix);
        let selected = selection.and_then(|selection| place_of(selection.fix));
        let lit: Vec<_> = selected
            .filter(|place| !lit.contains(place))
            .into_iter()
            .chain(lit.iter().copied())
            .collect();
        let visited =
            self.visited.last().filter(|((of, _), _)| of == marks && !canvas.brush.filter.is_off());
        let is_shown = |place: usize| visited.is_none_or(|(_, visited)| visited[place]);
        let on_disc = marks::draw(canvas, (marks, is_shown), &lit, |place| {
            theme::colour(map.colour(place, tone))
        });
        let on_dot = || {
            self.raster.hovered(canvas, projected).into_iter().find(|&fix| place_of(fix).is_some())
        };
        let hovered = on_disc.map(|place| marks.get(place).fix).or_else(on_dot);
        if canvas.response.clicked() && canvas.pointer().is_some() {
            *selection = hovered.map(|fix| Selection { side, fix });
            canvas.painter.ctx().request_repaint();
        }
        if let Some(place) = hovered.and_then(place_of) {
            marks::outline(canvas, &marks.get(place), (2.0, canvas.tokens.strong).into());
            canvas.tooltip(marks::tooltip(marks, place));
        }
    }

    /// The title, and why there is nothing to see if so.
    pub fn explain(
        &self,
        ui: &mut Ui,
        canvas: &MapCanvas,
        cx: &mut ViewContext,
        side: usize,
        first: &Query<RegionRule, FirstValues>,
    ) {
        let failure = first.failure().or(self.finding.failure());
        let exact =
            || self.map().map(|map| (map.found.method, counted(map.found.places.len(), "place")));
        if let Some((method, what)) = self.preview.caption().or_else(exact) {
            let detail = format!("{what} at {}", method.finder().main_values());
            let saved = cx.view.bookmarks.iter().find(|one| one.side == cx.view.sides[side]);
            let title =
                format!("{} · {}", SIDES[side], saved.map_or(method.label(), |one| &one.name));
            canvas.title(ui, &title, &detail, self.finding.is_stale());
        }
        let empty = self.finding.fresh().filter(|map| map.found.places.is_empty());
        if let (Some(map), Some(first), None) = (empty, first.value(), failure) {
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
    let Some(radius) = method.finder().radius_parameter().map(Parameter::known) else {
        canvas.message(ui, &method.finder().why_no_places(), None);
        return;
    };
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
