//! The settings of the predictors, and of how they are scored.

use egui::Ui;

use crate::app::context::ViewContext;
use crate::app::routes::{RoutePrefetch, edit_steps};
use crate::app::theme::{GAP_S, GAP_XS};
use crate::app::widgets::{NumberSlider, combo, curve_legend, heading, segmented};
use crate::core::scene::PredictMode;
use crate::core::scene::range_curve::CurveKind;
use crate::core::{
    Criterion, Features, FoldModels, Parameter, PredictSettings, SplitBy, Steps, Threshold,
};

/// `trained` gives the first values that the data led to, once they are known.
pub(super) fn show(
    ui: &mut Ui,
    cx: &mut ViewContext,
    prefetch: &mut RoutePrefetch,
    trained: Option<(&PredictSettings, &FoldModels)>,
) {
    if cx.view.predict_mode != PredictMode::Ask {
        split(ui, cx);
    }

    heading(ui, "BDP");
    let bdp = trained.and_then(|(_, result)| result.models.bdp.as_ref());
    let first = bdp.map_or(Criterion::SSPD.usual_value(), |bdp| bdp.routes.first_values[0]);
    let most = cx.projected.data.trip_count().clamp(2, 100) as f64;
    let clusters = NumberSlider::of("bdp-clusters", Some(first)).reaching(1.0..=most);
    prefetch.with_curve(clusters, "bdp", (&Steps::bdp(None), 0)).edit(ui, cx.settings, cx.view);
    ui.add_space(-GAP_S);
    curve_legend(ui, CurveKind::Spread);

    heading(ui, "DPTS");
    threshold(ui, &mut cx.settings.predict.threshold);
    let steps = trained.map(|(settings, _)| cx.analysis.with_predict(settings).steps());
    let routes = trained.and_then(|(_, result)| Some(&*result.models.dpts.as_ref()?.routes));
    edit_steps(ui, cx, prefetch, steps.as_ref().zip(routes));
    mixtures(ui, cx);
}

fn split(ui: &mut Ui, cx: &mut ViewContext) {
    heading(ui, "Unseen trips");
    let ways =
        [(SplitBy::Trips, "By trip"), (SplitBy::Objects, "By object"), (SplitBy::Date, "By date")];
    segmented(ui, &mut cx.settings.predict.split.by, &ways);
    if cx.view.predict_mode != PredictMode::Search && cx.settings.predict.split.by != SplitBy::Date
    {
        ui.add_space(GAP_XS);
        cx.slider(ui, "folds");
    }
}

fn threshold(ui: &mut Ui, threshold: &mut Threshold) {
    let mut is_static = matches!(threshold, Threshold::Static(_));
    segmented(ui, &mut is_static, &[(true, "Static"), (false, "Dynamic")]);
    ui.add_space(GAP_XS);
    let (with, usual, most): (fn(f64) -> Threshold, _, _) = match is_static {
        true => (Threshold::Static, Threshold::STATIC, 1.0),
        false => (Threshold::Dynamic, Threshold::DYNAMIC, 2.0),
    };
    let mut alpha = Some(threshold.alpha()).filter(|&alpha| with(alpha) == *threshold);
    let Parameter { title, help, .. } = Parameter::known("threshold");
    NumberSlider::new(title, "", 0.0..=most, help).show(ui, &mut alpha, usual.alpha());
    *threshold = alpha.map_or(usual, |alpha| with(if is_static { alpha.min(most) } else { alpha }));
}

fn mixtures(ui: &mut Ui, cx: &mut ViewContext) {
    heading(ui, "Mixtures");
    let names = ["Position alone", "With hour", "With weekday", "With both"];
    let sets = Features::ALL.into_iter().map(Some).zip(names);
    let choices: Vec<_> = [(None, "As the steps")].into_iter().chain(sets).collect();
    let Parameter { title, help, .. } = Parameter::known("features");
    combo(ui, title, &mut cx.settings.predict.features, &choices).on_hover_text(*help);
    ui.add_space(GAP_XS);
    ["mu", "kappa"].into_iter().for_each(|name| cx.slider(ui, name));
}
