//! The settings of the methods, and which of them each side shows.

use clap::ValueEnum;
use egui::{Button, Ui};

use crate::app::context::ViewContext;
use crate::app::theme::{GAP_S, GAP_XS, icon};
use crate::app::widgets::{NumberSlider, checkbox, combo, full_width, heading, note, segmented};
use crate::core::numbers::significant;
use crate::core::parameters::{Reader, ValueKind};
use crate::core::{
    FirstValues, FoundPlaces, Lane, Parameter, Per, PlaceMethod, PlaceSettings, Query, RegionRule,
    Settings, Staged,
};

#[derive(Default)]
pub(super) struct Sliders {
    /// The result whose fixes are to be matched, while the fair Eps is sought.
    to_match: Option<Staged<FoundPlaces>>,
    matching: Query<(Staged<FoundPlaces>, PlaceSettings), f64>,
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
        heading(ui, "DBSCAN");
        let Some(first) = first else {
            note(ui, "The first values come from the distances between the fixes.");
            return None;
        };
        let eps = slider("eps", cx, first).edit(ui, cx.settings, cx.view);
        let button = Button::new((icon::SCALES, "Keep as many as D-DBSCAN"));
        let is_possible =
            d_dbscan.is_some_and(|found| !found.places.is_empty()) && self.to_match.is_none();
        let fair = ui.add_enabled_ui(is_possible, |ui| full_width(ui, button));
        let tip = "Sets Eps so that both sides keep as many fixes, for a fair comparison.";
        if fair.inner.on_hover_text(tip).clicked() {
            self.to_match = d_dbscan.cloned();
            ui.request_repaint();
        }

        ui.add_space(GAP_S);
        heading(ui, "D-DBSCAN");
        let epsilon = slider("epsilon", cx, first).edit(ui, cx.settings, cx.view);
        let omega = slider("omega", cx, first);
        let [least, most] =
            [1.0 / 300.0, 10.0].map(|times| significant(first.omega_mps * times, 1));
        let (omega, rule) = match cx.settings.places.rule {
            RegionRule::Bands => (
                omega,
                "Regions are ω wide. This departs from the paper, whose gaps dense data lacks.",
            ),
            RegionRule::Gaps => (
                omega.reaching(least..=most),
                "As published: a region ends at each gap wider than ω in the sorted speeds.",
            ),
        };
        omega.edit(ui, cx.settings, cx.view);
        let rules = [(RegionRule::Bands, "Speed bands"), (RegionRule::Gaps, "Gaps")];
        segmented(ui, &mut cx.settings.places.rule, &rules);
        ui.add_space(GAP_XS);
        note(ui, rule);

        ui.add_space(GAP_S);
        heading(ui, "Both");
        // A radius that was given without MinPts runs with the usual one, not with the data's.
        let PlaceSettings { min_pts, eps_m, epsilon_m2ps, .. } = cx.settings.places;
        let in_use = cx.settings.places.min_pts_for(epsilon_m2ps.or(eps_m), first);
        let usual = if min_pts.is_some() { first.min_pts } else { in_use };
        slider("min-pts", cx, first).with_first(usual as f64).edit(ui, cx.settings, cx.view);
        let whose = [(Per::All, "All together"), (Per::Object, "Each object")];
        segmented(ui, &mut cx.settings.places.per, &whose);
        slider("min-dwell", cx, first).edit(ui, cx.settings, cx.view);
        sides(ui, cx, first);
        other_methods(ui, cx, first);
        eps.then_some(PlaceMethod::Dbscan).or(epsilon.then_some(PlaceMethod::DDbscan))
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

fn slider(name: &str, cx: &ViewContext, first: &FirstValues) -> NumberSlider<'static> {
    let settings = Settings { places: PlaceSettings::first(first), ..Settings::default() };
    NumberSlider::of(name, Parameter::known(name).number(&settings, cx.view))
}

/// Each side's method, and whether its values are pinned.
fn sides(ui: &mut Ui, cx: &mut ViewContext, first: &FirstValues) {
    heading(ui, "Sides");
    for (side, name) in cx.view.sides.iter_mut().zip(["Left", "Right"]) {
        let before = side.method;
        choose_method(ui, name, &mut side.method);
        let mut is_pinned = side.pinned.is_some() && side.method == before;
        checkbox(ui, &mut is_pinned, "Pin its values")
            .accessible_name(format!("Pin the {} side's values", name.to_lowercase()))
            .on_hover_text("The sliders then move only the other side.");
        let live = side.method.with(&cx.settings.places, first);
        side.pinned = is_pinned.then(|| side.pinned.unwrap_or(live));
    }
}

pub fn choose_method(ui: &mut Ui, name: &str, method: &mut PlaceMethod) {
    let all = PlaceMethod::value_variants().iter().map(|&method| (method, method.name()));
    combo(ui, name, method, &all.collect::<Vec<_>>());
}

/// The numbers that belong to any other method that a side shows.
fn other_methods(ui: &mut Ui, cx: &mut ViewContext, first: &FirstValues) {
    let shown = cx.view.sides.map(|side| side.method);
    let is_other = |method: &&PlaceMethod| {
        shown.contains(method) && ![PlaceMethod::Dbscan, PlaceMethod::DDbscan].contains(method)
    };
    let mut done = vec![Reader::Places(PlaceMethod::Dbscan)];
    for &method in PlaceMethod::value_variants().iter().filter(is_other) {
        heading(ui, method.name());
        let is_own = |one: &&Parameter| {
            one.read_by.contains(&Reader::Places(method))
                && !done.iter().any(|reader| one.read_by.contains(reader))
                && matches!(one.kind, ValueKind::Number(..))
        };
        for parameter in Parameter::all().filter(is_own) {
            slider(parameter.name, cx, first).edit(ui, cx.settings, cx.view);
        }
        done.push(Reader::Places(method));
    }
}
