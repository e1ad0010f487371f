//! The settings of both methods.

use egui::{Button, Ui};

use crate::analysis::places::{FirstValues, Per, RegionRule};
use crate::app::session::ViewContext;
use crate::app::theme::{GAP_S, GAP_XS, ROW, icon};
use crate::app::widgets::{NumberSlider, checkbox, combo, heading, note, segmented};
use crate::engine::{PlaceMethod, PlaceSettings};
use crate::numbers::significant;
use crate::worker::{Lane, Mailbox, Worker};

pub(super) struct Sliders {
    /// The fixes to keep and the settings, while the fair Eps is sought.
    to_match: Option<(usize, (usize, Per))>,
    matching: Mailbox<(usize, (usize, Per)), f64>,
}

impl Sliders {
    pub fn new(worker: &Worker) -> Self {
        Self { to_match: None, matching: Mailbox::new(worker, "Matching", Lane::Analysis) }
    }

    /// `kept` is what D-DBSCAN keeps. Returns the method whose radius is being dragged.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        first: Option<&FirstValues>,
        kept: Option<usize>,
    ) -> Option<PlaceMethod> {
        self.poll(cx);
        let settings = &mut cx.settings.places;
        heading(ui, "DBSCAN");
        let Some(first) = first else {
            note(ui, "The first values come from the distances between the fixes.");
            return None;
        };
        let around =
            |value: f64| significant(value / 10.0, 1)..=significant((value * 40.0).max(200.0), 1);
        let tip = "The radius within which a fix counts its neighbours, at any speed.";
        let eps = NumberSlider::new("Eps", "m", around(first.eps_m), tip).logarithmic().show(
            ui,
            &mut settings.eps_m,
            first.eps_m,
        );
        let button = Button::new((icon::SCALES, "Keep as many as D-DBSCAN"));
        let fair = ui
            .add_enabled_ui(kept.is_some_and(|kept| kept > 0) && self.to_match.is_none(), |ui| {
                ui.add_sized([ui.available_width(), ROW], button)
            });
        if fair
            .inner
            .on_hover_text("Sets Eps so that both sides keep as many fixes, for a fair comparison.")
            .clicked()
        {
            self.to_match = kept.map(|kept| (kept, (settings.min_pts_or(first), settings.per)));
            ui.request_repaint();
        }

        ui.add_space(GAP_S);
        heading(ui, "D-DBSCAN");
        let tip = "A speed region's radius is ε over its mean speed, so slow fixes reach further.";
        let epsilon = NumberSlider::new("ε", "m²/s", around(first.epsilon_m2ps), tip)
            .logarithmic()
            .show(ui, &mut settings.epsilon_m2ps, first.epsilon_m2ps);
        let (tip, rule) = match settings.rule {
            RegionRule::Bands => (
                "The width of each speed region.",
                "Regions are ω wide. This departs from the paper, whose gaps dense data lacks.",
            ),
            RegionRule::Gaps => (
                "A gap this wide in the sorted speeds starts a new region.",
                "As published: a region ends at each gap wider than ω in the sorted speeds.",
            ),
        };
        let least = first.omega_mps / if settings.rule == RegionRule::Gaps { 300.0 } else { 15.0 };
        let range = significant(least, 1)..=significant(first.omega_mps * 10.0, 1);
        NumberSlider::new("ω", "m/s", range, tip).logarithmic().show(
            ui,
            &mut settings.omega_mps,
            first.omega_mps,
        );
        segmented(
            ui,
            &mut settings.rule,
            &[(RegionRule::Bands, "Speed bands"), (RegionRule::Gaps, "Gaps")],
        );
        ui.add_space(GAP_XS);
        note(ui, rule);

        ui.add_space(GAP_S);
        heading(ui, "Both");
        let tip = "A core fix has at least this many fixes within its radius, itself included.";
        let usual =
            if settings.min_pts.is_some() { first.min_pts } else { settings.min_pts_or(first) };
        let most = (10 * first.min_pts).max(500) as f64;
        NumberSlider::new("MinPts", "fixes", 1.0..=most, tip).logarithmic().show_count(
            ui,
            &mut settings.min_pts,
            usual,
        );
        segmented(
            ui,
            &mut settings.per,
            &[(Per::All, "All together"), (Per::Object, "Each object")],
        );
        sides(ui, cx, first);
        eps.then_some(PlaceMethod::Dbscan).or(epsilon.then_some(PlaceMethod::DDbscan))
    }

    fn poll(&mut self, cx: &mut ViewContext) {
        let Some(request) = self.to_match else { return };
        let (engine, projected) = (cx.engine.clone(), cx.projected.clone());
        self.matching.want(request, move |&(kept, values), token| {
            engine.eps_keeping(&projected.data, kept, values, token)
        });
        if let Some((_, eps_m)) = self.matching.take() {
            (cx.settings.places.eps_m, self.to_match) = (Some(eps_m), None);
        } else if self.matching.failure().is_some() {
            self.matching.retry();
            self.to_match = None;
        }
    }
}

/// Each side's method, and whether its values are pinned.
fn sides(ui: &mut Ui, cx: &mut ViewContext, first: &FirstValues) {
    let methods = [PlaceMethod::Dbscan, PlaceMethod::DDbscan, PlaceMethod::StayPoints];
    let settings = &mut cx.settings.places;
    let names = methods.map(|method| (method, settings.method(method, first).name()));
    heading(ui, "Sides");
    for (side, name) in cx.view.sides.iter_mut().zip(["Left", "Right"]) {
        let before = side.method;
        combo(ui, name, &mut side.method, &names);
        let mut is_pinned = side.pinned.is_some() && side.method == before;
        checkbox(ui, &mut is_pinned, "Pin its values")
            .accessible_name(format!("Pin the {} side's values", name.to_lowercase()))
            .on_hover_text("The sliders then move only the other side.");
        side.pinned = is_pinned.then(|| side.pinned.unwrap_or(settings.method(side.method, first)));
    }
    if cx.view.sides.iter().any(|side| side.method == PlaceMethod::StayPoints) {
        heading(ui, "Stay points");
        let usual = PlaceSettings::default();
        let tip = "A stay keeps this near to its first fix.";
        NumberSlider::new("Radius", "m", 10.0..=2000.0, tip).logarithmic().show_plain(
            ui,
            &mut settings.stay_radius_m,
            usual.stay_radius_m,
        );
        let mut minutes = settings.stay_s / 60.0;
        NumberSlider::new("Duration", "min", 1.0..=600.0, "A stay lasts at least this long.")
            .logarithmic()
            .show_plain(ui, &mut minutes, usual.stay_s / 60.0);
        if minutes != settings.stay_s / 60.0 {
            settings.stay_s = minutes * 60.0;
        }
    }
}
