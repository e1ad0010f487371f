//! The Places workspace: two methods under one camera, side by side or set against each other.

mod bookmarks;
mod changes;
mod difference;
mod facts;
mod find;
mod homes;
mod list;
mod lower;
mod marks;
mod preview;
mod selected;
mod side;
mod sliders;
mod sweep;
mod swipe;
mod when;

use egui::{Panel, Ui};

use super::context::ViewContext;
use super::grid::Grid;
use super::map::{MapCanvas, Maps};
use super::small_maps::SplitView;
use super::theme::{GAP_M, tokens};
use super::widgets::{from_right, inspector, settings_panel, tabs, tool_bar};
use crate::core::basemap::Tone;
use crate::core::parameters::grid::GridOf;
use crate::core::scene::PlacesMode;
use crate::core::scene::figure::MapSubject;
use crate::core::scene::places::Comparison;
use crate::core::{FirstValues, FoundPlaces, Lane, PlaceMethod, Query, RegionRule, Staged};
use selected::Selection;
use side::SideMap;
use sliders::Sliders;
pub(super) use sliders::choose_method;

type Both = [Staged<FoundPlaces>; 2];

const MODES: [(PlacesMode, &str); 4] = [
    (PlacesMode::SideBySide, "Side by side"),
    (PlacesMode::Swipe, "Swipe"),
    (PlacesMode::Difference, "Difference"),
    (PlacesMode::Grid, "Grid"),
];

/// What a key or a menu asks of this workspace.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Request {
    Find,
    Bookmarks,
    /// This many strips or changes on.
    Step(isize),
}

#[derive(Default)]
pub(super) struct Workspace {
    pub request: Option<Request>,
    maps: Maps,
    sides: [SideMap; 2],
    swipe: swipe::Swipe,
    difference: difference::DifferenceMap,
    grid: Grid,
    split: SplitView,
    when: when::When,
    sliders: Sliders,
    lower: lower::Lower,
    changes: changes::Changes,
    bookmarks: bookmarks::Bookmarks,
    find: find::Find,
    selected: selected::SelectedPlace,
    first: Query<RegionRule, FirstValues>,
    comparison: Query<(Both, Tone), Comparison>,
    selection: Option<Selection>,
}

impl Workspace {
    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        let mut resized = None;
        let sides = self.sides.iter().zip(cx.view.sides);
        let d_dbscan = sides.rev().find(|(_, side)| side.method == PlaceMethod::DDbscan);
        let to_match = d_dbscan.and_then(|(map, _)| map.finding.fresh()).map(|map| &map.found);
        let before = cx.settings.places;
        settings_panel(ui, |ui| resized = self.sliders.show(ui, cx, self.first.value(), to_match));
        self.first.value().inspect(|first| cx.settings.places.hold_min_pts(&before, first));
        let is_settled = self.request_results(cx, tokens(ui).tone);

        let of_side = |side: usize| {
            let marks = self.sides[side].marks()?.clone();
            Some((side, marks.found.clustering.place_of(self.selection?.fix)?, marks))
        };
        let chosen =
            self.selection.and_then(|Selection { side, .. }| of_side(side).or(of_side(1 - side)));
        let chosen = chosen.as_ref().map(|(side, place, marks)| (*side, marks, *place));
        self.when.update(cx, chosen.filter(|_| is_settled));
        inspector(ui, |ui| {
            facts::measures(ui, &self.sides, &self.comparison);
            self.selected.show(ui, cx, &self.sides, self.selection);
            match (cx.view.places.mode, chosen) {
                (PlacesMode::Difference, _) => self.changes.list(ui),
                (_, Some(chosen)) => {
                    self.when.facts(ui, chosen, (&mut self.maps, &mut self.selection))
                }
                _ => facts::regions(ui, cx.projected, &self.sides, &self.comparison),
            }
        });
        tool_bar(Panel::top("places"), ui, |ui| self.tools(ui, cx));
        if let Some(Request::Step(steps)) = self.request.take() {
            self.changes.step(steps);
        }
        self.changes.follow(&mut cx.view.places.mode, &mut self.maps, &mut self.selection);
        let results = (&self.sides[1], &self.comparison, is_settled);
        self.lower.show(
            ui,
            cx,
            results,
            (&self.when, chosen),
            (&mut self.maps, &mut self.selection),
        );

        let (mode, region) = (cx.view.places.mode, cx.projected.main_region);
        let subject = match mode {
            PlacesMode::Difference => MapSubject::Difference(cx.view.sides.into()),
            _ => MapSubject::Places(cx.view.sides[1]),
        };
        match mode {
            _ if mode != PlacesMode::Grid && self.split.show(ui, cx, subject, region) => {}
            PlacesMode::SideBySide => self.side_by_side(ui, cx, resized),
            PlacesMode::Swipe => self.swiped(ui, cx),
            PlacesMode::Difference => self.difference(ui, cx),
            PlacesMode::Grid => {
                let of = GridOf::Places(cx.view.sides[1].method);
                self.grid.show(ui, cx, of, region);
            }
        }
        // A sweep, a grid and an empty map offer radii too.
        self.first.value().inspect(|first| cx.settings.places.hold_min_pts(&before, first));
    }

    fn tools(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        let mode = &mut cx.view.places.mode;
        *mode = tabs(ui, Some(*mode), &MODES).unwrap_or(*mode);
        ui.add_space(GAP_M);
        self.changes.buttons(ui, *mode);
        from_right(ui, |ui| {
            let is_asked = self.request == Some(Request::Bookmarks);
            self.bookmarks.show(ui, cx, &self.sides, &mut self.maps, is_asked);
            let is_asked = self.request == Some(Request::Find);
            self.find.show(ui, cx, &self.sides[1], (&mut self.maps, &mut self.selection), is_asked);
        });
    }

    fn side_by_side(&mut self, ui: &mut Ui, cx: &mut ViewContext, resized: Option<PlaceMethod>) {
        let whole = ui.available_rect_before_wrap();
        let middle = whole.center().x.round();
        let rects = [whole.with_max_x(middle - 1.0), whole.with_min_x(middle + 1.0)];
        ui.painter().rect_filled(whole, 0, tokens(ui).line);
        let canvases =
            self.maps.show(ui, rects, cx.base, &mut cx.view.camera, cx.projected.main_region);
        let pointer = canvases.iter().find_map(|canvas| canvas.pointer());
        for (number, canvas) in canvases.iter().enumerate() {
            self.draw_side(ui, cx, number, [canvas, canvas]);
            let is_resized = resized == Some(cx.view.sides[number].method);
            let centre = pointer.or(is_resized.then_some(canvas.camera.centre));
            if let Some((centre, comparison)) = centre.zip(self.comparison.value()) {
                side::draw_radii(canvas, centre, &comparison.regions[number]);
            }
        }
        canvases[0].scale_bar();
        canvases[1].credit(cx.base);
        canvases[1].zoom_buttons(ui, &mut cx.view.camera);
        self.changes.caption(ui, whole);
    }

    fn swiped(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        let canvas = self.maps.fill(ui, cx.base, &mut cx.view.camera, cx.projected.main_region);
        for (number, part) in self.swipe.parts(canvas.rect).into_iter().enumerate() {
            let frame = MapCanvas { rect: part, ..canvas.clipped(part) };
            self.draw_side(ui, cx, number, [&canvas.clipped(part), &frame]);
        }
        self.swipe.divider(ui, &canvas);
        canvas.furnish(ui, cx.base, &mut cx.view.camera);
        self.changes.caption(ui, canvas.rect);
    }

    /// The side's title stands in the corner of the `frame`.
    fn draw_side(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        number: usize,
        [canvas, frame]: [&MapCanvas; 2],
    ) {
        let side = &mut self.sides[number];
        let lit = side.marks().map(|marks| self.changes.lit(number, marks)).unwrap_or_default();
        side.draw(canvas, cx, (number, lit), &mut self.selection);
        self.find.draw_pin(canvas);
        side.explain(ui, frame, cx, number, &self.first);
    }

    fn difference(&mut self, ui: &mut Ui, cx: &mut ViewContext) {
        let canvas = self.maps.fill(ui, cx.base, &mut cx.view.camera, cx.projected.main_region);
        self.difference.draw(ui, &canvas, cx.projected, &mut self.changes);
        self.find.draw_pin(&canvas);
        let of_sides = self.sides.iter().find_map(|side| side.finding.failure());
        canvas.failure(ui, self.first.failure().or(of_sides).or(self.changes.failure()));
        canvas.furnish(ui, cx.base, &mut cx.view.camera);
        self.changes.caption(ui, canvas.rect);
    }

    /// Returns whether both maps are up to date.
    fn request_results(&mut self, cx: &ViewContext, tone: Tone) -> bool {
        let (job, settings) = (cx.job(Lane::Foreground("First values")), cx.settings.places);
        let rule = settings.rule;
        let first = self.first.analyse(job, rule, |analysis, &rule, _| analysis.first_values(rule));
        let Some(first) = first.fresh() else { return false };
        let methods = cx
            .view
            .sides
            .map(|side| side.pinned.unwrap_or_else(|| side.method.with(&settings, first)));
        let is_settled = side::request(&mut self.sides, cx, methods);
        let found = self.sides.each_ref().map(|side| Some(side.map()?.found.clone()));
        let [Some(left), Some(right)] = found else { return false };
        if cx.view.places.mode == PlacesMode::Difference {
            self.changes.request(cx, Lane::Drawing, [left.clone(), right.clone()]);
        } else if is_settled {
            self.changes.request(
                cx,
                Lane::Background("Comparing places"),
                [left.clone(), right.clone()],
            );
        } else {
            self.changes.rest();
        }
        if !is_settled {
            self.comparison.rest();
            return false;
        }
        let job = cx.job(Lane::Background("Measuring places"));
        self.comparison.analyse(job, ([left, right], tone), |analysis, (both, tone), _| {
            Comparison::new(analysis, both.each_ref(), *tone)
        });
        true
    }
}
