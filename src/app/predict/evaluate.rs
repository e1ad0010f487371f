//! All predictors over all folds: curves, paired differences, and a map of the errors.

use egui::{RichText, Ui};

use super::{Example, facts, prefetch_routes};
use crate::app::context::ViewContext;
use crate::app::map::{MapCanvas, Maps, RasterLayer};
use crate::app::routes::RoutePrefetch;
use crate::app::theme::{ROW, tokens};
use crate::app::trips::trip_name;
use crate::app::widgets::{
    columns_row, columns_titles, fact, heading, inspector, note, plot, plots_panel, stale_note,
};
use crate::core::basemap::Tone;
use crate::core::numbers::{amount, counted, duration, length, percent};
use crate::core::scene::Layer;
use crate::core::scene::evaluation::{ErrorMap, accuracy_plot, error_plot};
use crate::core::{
    Curves, Evaluation, Lane, PredictSettings, Predictor, Query, Staged, UncertaintyScores,
    percent_of,
};

#[derive(Default)]
pub(super) struct Mode {
    maps: Maps,
    evaluating: Query<PredictSettings, Staged<Evaluation>>,
    raster: RasterLayer<(Staged<Evaluation>, Predictor, Tone)>,
}

impl Mode {
    /// Returns a trip that the user wants to see.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        prefetch: &mut RoutePrefetch,
    ) -> Option<Example> {
        let evaluation = self.request(cx, prefetch);
        let failure = self.evaluating.failure().or(prefetch.failure()).cloned();
        let (evaluation, mut example) = (evaluation.as_ref(), None);
        inspector(ui, |ui| {
            stale_note(ui, self.evaluating.is_outdated());
            inspect(ui, cx, evaluation.map(|evaluation| &**evaluation));
        });
        plots_panel(ui, "evaluate", 5.0 * ROW, |ui| {
            example = evaluation.and_then(|evaluation| curves(ui, cx, evaluation))
        });

        let canvas = self.maps.fill(ui, cx.base, &mut cx.view.camera, cx.projected.extent);
        if let Some(evaluation) = evaluation {
            example = self.map(ui, &canvas, cx, evaluation).or(example);
        } else if failure.is_none() {
            canvas.message(ui, "Training and scoring the first fold…", None);
        }
        canvas.failure(ui, failure.as_ref());
        canvas.furnish(ui, cx.base, &mut cx.view.camera);
        // The result before may be of another split, whose folds the replay no longer has.
        example.filter(|_| {
            evaluation.is_some_and(|evaluation| evaluation.split == cx.settings.predict.split)
        })
    }

    fn request(
        &mut self,
        cx: &ViewContext,
        prefetch: &mut RoutePrefetch,
    ) -> Option<Staged<Evaluation>> {
        let job = prefetch_routes(cx, prefetch, Some(0))
            .then(|| cx.job(Lane::Background("Evaluating")))?;
        self.evaluating.analyse(job, cx.settings.predict.clone(), |analysis, settings, post| {
            let so_far = |evaluation| post(Staged::unique(evaluation));
            let analysis = analysis.with_predict(settings);
            analysis.evaluate(&Predictor::ALL, Some(&so_far)).map(Staged::unique)
        });
        self.evaluating.value().cloned()
    }

    fn map(
        &mut self,
        ui: &mut Ui,
        canvas: &MapCanvas,
        cx: &ViewContext,
        evaluation: &Staged<Evaluation>,
    ) -> Option<Example> {
        let (t, projected, predictor) = (tokens(ui), cx.projected, cx.view.explained);
        let subject = (evaluation.clone(), predictor, t.tone);
        self.raster.show(canvas, projected, subject, |projected, (evaluation, predictor, tone)| {
            let map = ErrorMap::new(evaluation, *predictor);
            map.map_or(Layer::Stack(Vec::new()), |map| map.layer(projected, *tone))
        });
        let map = ErrorMap::new(evaluation, predictor)?;
        canvas.legend(ui, &map.legend(t.tone));
        let ended_at = |fix: usize| {
            projected.data.trip_of(fix).filter(|_| projected.data.leg_of(fix).fixes.end == fix + 1)
        };
        let mut ended = self.raster.hovered(canvas, projected).into_iter().filter_map(ended_at);
        let scored =
            ended.find_map(|trip| evaluation.trips.iter().find(|scored| scored.trip == trip))?;
        canvas.trip(projected.trip_points(scored.trip), t.strong);
        let name = trip_name(&projected.data.trip(scored.trip).leg.label);
        let error = length(map.error_m(scored));
        canvas.tooltip(format!("{name}\nMean error {error}. Click to replay it."));
        canvas.response.clicked().then_some(Example { trip: scored.trip, completion: 0.0 })
    }
}

/// Returns a trip that is like the point of a curve that was clicked.
fn curves(ui: &mut Ui, cx: &mut ViewContext, evaluation: &Evaluation) -> Option<Example> {
    let (tone, shown) = (tokens(ui).tone, cx.view.shown_predictors());
    let is_shown =
        |curves: &&Curves| curves.predictor == Predictor::Stay || shown.contains(&curves.predictor);
    let curves: Vec<_> = evaluation.curves.iter().filter(is_shown).collect();
    let [on_errors, on_accuracy] = ui.columns_const(|[left, right]| {
        let on_errors = plot::show(left, &error_plot(&curves, tone), None);
        [on_errors, plot::show(right, &accuracy_plot(&curves, tone), None)]
    });
    let [percent, y] = on_errors.or(on_accuracy)?;
    let step = (percent / percent_of(1) as f64).round() as usize;
    let height = |curves: &Curves| match on_errors {
        Some(_) => Some(curves.error_m[step].value),
        None => Some(curves.accuracy.as_ref()?[step].value * 100.0),
    };
    let by_nearness =
        curves.iter().filter_map(|&curves| Some((curves, (height(curves)? - y).abs())));
    let (nearest, _) = by_nearness.min_by(|a, b| a.1.total_cmp(&b.1))?;
    let place =
        evaluation.curves.iter().position(|curves| curves.predictor == nearest.predictor)?;
    let error_m = if on_errors.is_some() { y } else { nearest.error_m[step].value };
    let scored = evaluation.trip_like(place, step, error_m)?;
    cx.view.explained = nearest.predictor;
    Some(Example { trip: scored.trip, completion: percent_of(step) as f64 / 100.0 })
}

fn inspect(ui: &mut Ui, cx: &mut ViewContext, evaluation: Option<&Evaluation>) {
    heading(ui, "Mean error");
    let Some(evaluation) = evaluation else { return drop(note(ui, "None yet.")) };
    let of = |predictor| evaluation.curves.iter().find(|curves| curves.predictor == predictor);
    facts::predictors(ui, cx, ["0–95%", "0–40%"], |predictor| {
        let errors = of(predictor).map(|curves| [curves.mean_error_m, curves.early_error_m]);
        [0, 1].map(|column| Some(length(errors?[column].value)))
    });
    let (split, trips) = (evaluation.split, counted(evaluation.trips.len(), "unseen trip"));
    let folds = evaluation.folds_done;
    let done = if folds < split.fold_count() { format!(", {folds} done") } else { String::new() };
    let text = format!(
        "Over {trips}: {split}{done}. Bands and intervals hold 95% of bootstrap resamples."
    );
    note(ui, text);
    facts::advice(ui, cx, cx.projected.data.trip_count() - evaluation.trips.len() / folds);

    if evaluation.curves.iter().any(|curves| curves.above_bdp_m.is_some()) {
        heading(ui, "Minus BDP, trip by trip");
    }
    for Curves { predictor, above_bdp_m, .. } in &evaluation.curves {
        above_bdp_m.map(|above_m| fact(ui, predictor.name(), facts::difference(above_m)));
    }
    if let Some(scores) = &evaluation.uncertainty {
        uncertainty(ui, scores, of(Predictor::Neighbours).and_then(|curves| curves.held));
    }
    facts::explained(ui, cx);
    note(
        ui,
        "Each dot is where a trip ended, coloured by the mean error on it. Click a dot or a curve to replay such a trip.",
    );
}

fn uncertainty(ui: &mut Ui, scores: &UncertaintyScores, circles_held: Option<[f64; 2]>) {
    const COLUMN: f32 = 68.0;
    let row = |ui: &mut Ui, name: &str, values: [f64; 2], text: fn(f64) -> String| {
        let cells = values.map(|value| RichText::new(text(value)).color(tokens(ui).strong));
        columns_row(ui, COLUMN, &cells, |ui| drop(ui.label(name)));
    };
    let area = |m2: f64| format!("{} km²", amount(m2 / 1e6));
    heading(ui, "How sure neighbours is");
    columns_titles(ui, COLUMN, "", &["50%", "90%"]);
    row(ui, "Regions held", scores.held, percent);
    row(ui, "Their area", scores.area_m2, area);
    circles_held.inspect(|&held| row(ui, "Circles held", held, percent));
    row(ui, "Their area", scores.circle_area_m2, area);
    columns_titles(ui, COLUMN, "Destination", &["First", "First 3"]);
    row(ui, "Was right", scores.right, percent);
    row(ui, "Claimed", scores.claimed, percent);
    scores.arrival_error_s.map(|seconds| fact(ui, "Arrival off by", duration(seconds)));
    scores.arrival_held.map(|held| fact(ui, "80% interval held", percent(held)));
}
