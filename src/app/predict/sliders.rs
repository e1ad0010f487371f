//! The settings of the predictors, and of how they are scored.

use egui::Ui;

use crate::analysis::evaluate::{Split, SplitBy};
use crate::analysis::predict::{Features, MixtureLimits, Threshold};
use crate::analysis::routes::Criterion;
use crate::app::routes::edit_steps;
use crate::app::session::ViewContext;
use crate::app::theme::GAP_XS;
use crate::app::widgets::{NumberSlider, combo, heading, segmented};
use crate::engine::{FoldResult, PredictSettings, Study};
use crate::scene::PredictMode;

/// `trained` gives the first values that the data led to, once they are known.
pub(super) fn show(ui: &mut Ui, cx: &mut ViewContext, trained: Option<(&Study, &FoldResult)>) {
    let (settings, trips) = (&mut cx.settings.predict, cx.projected.data.trip_count());
    if cx.view.predict_mode != PredictMode::Ask {
        split(ui, &mut settings.split, cx.view.predict_mode != PredictMode::Search);
    }

    heading(ui, "BDP");
    let bdp = trained.and_then(|(_, trial)| trial.models.bdp.as_ref());
    let first = bdp.map_or(Criterion::SSPD.usual_value(), |bdp| bdp.routes.first_values[0]);
    let tip = "The clusters of past trips, by shape alone, that BDP chooses from.";
    NumberSlider::new("K", "clusters", 1.0..=trips.clamp(2, 100) as f64, tip).show_count(
        ui,
        &mut settings.bdp_clusters,
        first as usize,
    );

    heading(ui, "DPTS");
    threshold(ui, &mut settings.threshold);
    let steps = trained.map(|(study, _)| study.settings.steps_for(&study.data));
    let routes = trained.and_then(|(_, trial)| Some(&*trial.models.dpts.as_ref()?.routes));
    edit_steps(ui, cx, steps.as_ref().zip(routes));
    mixtures(ui, &mut cx.settings.predict);
}

fn split(ui: &mut Ui, split: &mut Split, has_folds: bool) {
    heading(ui, "Unseen trips");
    segmented(
        ui,
        &mut split.by,
        &[(SplitBy::Trips, "By trip"), (SplitBy::Objects, "By object"), (SplitBy::Date, "By date")],
    );
    if has_folds && split.by != SplitBy::Date {
        ui.add_space(GAP_XS);
        NumberSlider::new(
            "Folds",
            "",
            2.0..=20.0,
            "The parts that are kept from the models in turn.",
        )
        .show_plain_count(ui, &mut split.folds, Split::default().folds);
    }
}

fn threshold(ui: &mut Ui, threshold: &mut Threshold) {
    let mut is_static = matches!(threshold, Threshold::Static(_));
    segmented(ui, &mut is_static, &[(true, "Static"), (false, "Dynamic")]);
    ui.add_space(GAP_XS);
    let (with, usual, most, tip): (fn(f64) -> Threshold, _, _, _) = if is_static {
        (
            Threshold::Static,
            Threshold::STATIC,
            1.0,
            "DPTS answers for itself when its confidence exceeds α; otherwise BDP answers.",
        )
    } else {
        (
            Threshold::Dynamic,
            Threshold::DYNAMIC,
            2.0,
            "DPTS answers for itself when its confidence exceeds α times BDP's; otherwise BDP answers.",
        )
    };
    let mut alpha = Some(threshold.alpha()).filter(|&alpha| with(alpha) == *threshold);
    NumberSlider::new("Threshold α", "", 0.0..=most, tip).show(ui, &mut alpha, usual.alpha());
    *threshold = alpha.map_or(usual, with);
}

fn mixtures(ui: &mut Ui, settings: &mut PredictSettings) {
    heading(ui, "Mixtures");
    let sets = Features::ALL.into_iter().map(Some).zip([
        "Position alone",
        "With hour",
        "With weekday",
        "With both",
    ]);
    let choices: Vec<_> = [(None, "As the steps")].into_iter().chain(sets).collect();
    combo(ui, "Features", &mut settings.features, &choices)
        .on_hover_text("What DPTS's mixtures see of a fix. BDP's see its position alone.");
    ui.add_space(GAP_XS);
    let (limits, usual) = (&mut settings.limits, MixtureLimits::default());
    let tip = "A mixture is fitted to a sample of at most this many of its cluster's fixes.";
    NumberSlider::new("μ", "fixes", 100.0..=100_000.0, tip).logarithmic().show_plain_count(
        ui,
        &mut limits.fixes,
        usual.fixes,
    );
    let tip = "A mixture has at most this many components; BIC picks how many.";
    NumberSlider::new("κ", "", 1.0..=40.0, tip).show_plain_count(
        ui,
        &mut limits.components,
        usual.components,
    );
    limits.components = limits.components.min(MixtureLimits::MOST_COMPONENTS);
}
