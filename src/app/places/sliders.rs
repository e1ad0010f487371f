//! Each side's method, and the settings that those methods read.

use clap::ValueEnum;
use egui::{Button, ComboBox, Label, RichText, Ui, vec2};

use crate::app::context::ViewContext;
use crate::app::theme::{GAP_M, GAP_XS, ROW, TEXT, bold, icon, tokens};
use crate::app::widgets::{
    NumberSlider, SliderCurves, checkbox, combo, curve_legend, from_right, full_width, heading,
    note, row, segmented, tip_beside,
};
use crate::core::numbers::significant;
use crate::core::parameters::{Reader, ValueKind};
use crate::core::scene::places::SIDES;
use crate::core::scene::range_curve::{CurveKind, CurveRequest};
use crate::core::scene::{Side, View};
use crate::core::{
    FirstValues, FoundPlaces, Lane, Parameter, Per, PlaceMethod, PlaceSettings, Query, RegionRule,
    Settings, Staged,
};

#[derive(Default)]
pub(super) struct Sliders {
    /// The result whose fixes are to be matched, while the fair Eps is sought.
    to_match: Option<Staged<FoundPlaces>>,
    matching: Query<(Staged<FoundPlaces>, PlaceSettings), f64>,
    curves: SliderCurves,
    /// The parameter whose slider the pointer was last on.
    pointed: &'static str,
}

impl Sliders {
    /// `d_dbscan` is that method's result. Returns the method whose radius is being dragged.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        first: Option<&FirstValues>,
        d_dbscan: Option<&Staged<FoundPlaces>>,
    ) -> Option<PlaceMethod> {
        self.poll(cx);
        let Some(first) = first else {
            heading(ui, "Methods");
            note(ui, "The first values come from the distances between the fixes.");
            return None;
        };
        let live = cx.view.sides.map(|side| side.pinned.is_none().then_some(side.method));
        let read_by = |sides: [bool; 2]| {
            let reads = move |one: &Parameter| {
                live.map(|method| method.is_some_and(|own| is_shown(one, own)))
            };
            Parameter::all().filter(move |one| reads(one) == sides)
        };
        let mut resized = None;
        for (number, sides) in [[true, false], [false, true]].into_iter().enumerate() {
            side_header(ui, SIDES[number], &mut cx.view.sides[number], &cx.settings.places, first);
            let Some(method) = live[number] else { continue };
            resized = resized.or(self.controls(ui, cx, read_by(sides), (method, first)));
            if method == PlaceMethod::Dbscan
                && cx.view.sides[1 - number].method == PlaceMethod::DDbscan
            {
                self.match_button(ui, d_dbscan);
            }
        }
        if let Some(method) = live[1].filter(|_| read_by([true; 2]).next().is_some()) {
            ui.add_space(-GAP_XS);
            heading(ui, "Both sides");
            ui.add_space(-GAP_XS);
            resized = resized.or(self.controls(ui, cx, read_by([true; 2]), (method, first)));
        }
        if live != [None; 2] {
            ui.add_space(GAP_XS);
            curve_legend(ui, CurveKind::Places);
            if self.curves.is_any_left_out() {
                note(ui, "Point at a slider to trace its curve.");
            }
        }
        self.curves.update(ui, cx.worker, cx.analysis);
        resized
    }

    /// The sliders, and then the choices. The curves are those of `method`, which is returned while
    /// its radius is dragged.
    fn controls(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        parameters: impl Iterator<Item = &'static Parameter>,
        (method, first): (PlaceMethod, &FirstValues),
    ) -> Option<PlaceMethod> {
        let (numbers, choices): (Vec<_>, Vec<_>) =
            parameters.partition(|one| matches!(one.kind, ValueKind::Number(..)));
        let in_use = method.with(&cx.settings.places, first).finder();
        let mut is_resized = false;
        for parameter in numbers {
            let slider = slider(parameter, cx, first);
            let places = in_use.settings(cx.settings.places);
            let (mut settings, mut view) = (Settings { places, ..<_>::default() }, View::default());
            let fixes = cx.projected.data.len();
            let request =
                CurveRequest::places(parameter.name, slider.scale.clone(), fixes, |value| {
                    parameter.set_number(&mut settings, &mut view, Some(value));
                    method.with(&settings.places, first)
                });
            let is_wanted = !request.is_costly || self.pointed == parameter.name;
            let (slider, top) =
                (slider.with_curve(self.curves.curve(request, is_wanted)), ui.cursor().top());
            let is_dragged =
                ui.push_id(parameter.name, |ui| slider.edit(ui, cx.settings, cx.view)).inner;
            is_resized |= is_dragged && in_use.radius_parameter() == Some(parameter.name);
            if ui.rect_contains_pointer(ui.min_rect().with_min_y(top)) {
                self.pointed = parameter.name;
            }
            ui.add_space(-GAP_XS);
        }
        for parameter in choices {
            ui.add_space(GAP_XS);
            choice(ui, parameter, &mut cx.settings.places);
        }
        is_resized.then_some(method)
    }

    fn match_button(&mut self, ui: &mut Ui, d_dbscan: Option<&Staged<FoundPlaces>>) {
        let button = Button::new((icon::SCALES, "Keep as many as D-DBSCAN"));
        let is_possible =
            d_dbscan.is_some_and(|found| !found.places.is_empty()) && self.to_match.is_none();
        ui.add_space(GAP_XS);
        let fair = ui.add_enabled_ui(is_possible, |ui| full_width(ui, button)).inner;
        let tip = "Sets Eps so that both sides keep as many fixes, for a fair comparison.";
        tip_beside(ui, &fair, |ui| drop(ui.label(tip)));
        if fair.clicked() {
            self.to_match = d_dbscan.cloned();
            ui.request_repaint();
        }
    }

    fn poll(&mut self, cx: &mut ViewContext) {
        let Some(found) = self.to_match.clone() else { return };
        let job = cx.job(Lane::Foreground("Matching"));
        self.matching.analyse(
            job,
            (found, cx.settings.places),
            |analysis, (found, settings), _| analysis.with_places(*settings).eps_keeping(found),
        );
        if let Some(outcome) = self.matching.take_outcome() {
            (cx.settings.places.eps_m, self.to_match) =
                (outcome.ok().or(cx.settings.places.eps_m), None);
        }
    }
}

/// The speed regions give other methods only their first values, so they stand beside ω.
fn is_shown(parameter: &Parameter, method: PlaceMethod) -> bool {
    let parameter = if parameter.name == "regions" { Parameter::known("omega") } else { parameter };
    parameter.read_by.contains(&Reader::Places(method))
}

fn slider(parameter: &Parameter, cx: &ViewContext, first: &FirstValues) -> NumberSlider<'static> {
    let settings = Settings { places: PlaceSettings::first(first), ..Settings::default() };
    let slider = NumberSlider::of(parameter.name, parameter.number(&settings, cx.view));
    let places = cx.settings.places;
    match parameter.name {
        "omega" if places.rule == RegionRule::Gaps => {
            let [least, most] =
                [1.0 / 300.0, 10.0].map(|times| significant(first.omega_mps * times, 1));
            slider.reaching(least..=most)
        }
        // A radius that was given without MinPts runs with the usual one, not with the data's.
        "min-pts" if places.min_pts.is_none() => {
            let in_use =
                |side: Side| side.method.with(&places, first).finder().settings(places).min_pts;
            let mut live =
                cx.view.sides.into_iter().filter(|side| side.pinned.is_none()).filter_map(in_use);
            slider.with_first(
                live.find(|&min_pts| min_pts != first.min_pts).unwrap_or(first.min_pts) as f64,
            )
        }
        _ => slider,
    }
}

fn choice(ui: &mut Ui, parameter: &Parameter, places: &mut PlaceSettings) {
    let shown = ui.scope(|ui| match parameter.name {
        "regions" => {
            let rules = [(RegionRule::Bands, "Speed bands"), (RegionRule::Gaps, "Gaps")];
            segmented(ui, &mut places.rule, &rules);
            "Speed bands are ω wide. They depart from the paper, where a region ends at each gap wider than ω in the sorted speeds: dense data has no such gaps."
        }
        "per" => {
            segmented(ui, &mut places.per, &[(Per::All, "All together"), (Per::Object, "Each object")]);
            parameter.help
        }
        _ => "",
    });
    tip_beside(ui, &shown.response, |ui| drop(ui.label(shown.inner)));
}

/// A side's method, and whether its values are pinned.
fn side_header(
    ui: &mut Ui,
    name: &str,
    side: &mut Side,
    places: &PlaceSettings,
    first: &FirstValues,
) {
    let (t, before) = (tokens(ui), side.method);
    let mut is_pinned = side.pinned.is_some();
    ui.add_space(GAP_M);
    row(ui, ROW, |ui| {
        let label = Label::new(RichText::new(name).font(bold(TEXT)).color(t.strong));
        ui.allocate_ui(vec2(14.0, ROW), |ui| {
            ui.set_min_width(14.0);
            ui.add(label)
        });
        let method = RichText::new(side.method.name()).font(bold(TEXT)).color(t.strong);
        let methods =
            ComboBox::from_id_salt(name).selected_text(method).width(174.0).show_ui(ui, |ui| {
                for &method in PlaceMethod::value_variants() {
                    ui.selectable_value(&mut side.method, method, method.name());
                }
            });
        methods.response.accessible_name(format!("Method of {name}"));
        let pin = from_right(ui, |ui| checkbox(ui, &mut is_pinned, "Pin")).inner;
        let pin = pin.accessible_name(format!("Pin the values of {name}"));
        let tip = "Keeps this side's values. The sliders then move only the other side.";
        tip_beside(ui, &pin, |ui| drop(ui.label(tip)));
    });
    let live = side.method.with(places, first);
    side.pinned = (is_pinned && side.method == before).then(|| side.pinned.unwrap_or(live));
    side.pinned.map(|pinned| note(ui, format!("Pinned at {}.", pinned.values())));
}

pub fn choose_method(ui: &mut Ui, name: &str, method: &mut PlaceMethod) {
    let all = PlaceMethod::value_variants().iter().map(|&method| (method, method.name()));
    combo(ui, name, method, &all.collect::<Vec<_>>());
}
