//! The kinds of figure that are plots.

use super::{Figure, Kind, Sources, TONE};
use crate::analysis::evaluate::{Curves, Evaluation};
use crate::analysis::next_place::Model;
use crate::analysis::places::Swept;
use crate::analysis::predict::{Predictor, Threshold};
use crate::engine::{Experiment, PlaceMethod};
use crate::error::Result;
use crate::numbers::counted;
use crate::scene::evaluation::{accuracy_plot, error_plot};
use crate::scene::next_place::window_plot;
use crate::scene::palette::{self, Ramp};
use crate::scene::places::{k_distance_plot, omega_plots};
use crate::scene::{Plot, Series, Shape};

pub(super) fn figure(sources: &Sources) -> Result<Figure> {
    let Sources { engine, projected, settings, view, token } = sources;
    let places = (&settings.places, settings.seed);
    let evaluated = |predictors: &[Predictor], plot: fn(&[&Curves], _) -> Plot| {
        let evaluation = engine.evaluate(&sources.study(), predictors, None, token)?;
        let note = format!("{} Bands hold 95% of bootstrap resamples.", over(&evaluation));
        Ok(Figure {
            note,
            ..Figure::of_plots([plot(&evaluation.curves.iter().collect::<Vec<_>>(), TONE)])
        })
    };
    match view.figure.kind {
        Kind::KDistance => {
            let note =
                "Dashes mark the radii of DBSCAN (black) and of D-DBSCAN's slowest region (blue)."
                    .into();
            Ok(Figure {
                note,
                ..Figure::of_plots([k_distance_plot(engine, &projected.data, places, TONE, token)?])
            })
        }
        Kind::Omega => {
            let sweep = engine.tune(&projected.data, Swept::Omega, places, &|_| {}, token)?;
            let method =
                engine.method(&projected.data, PlaceMethod::DDbscan, places.0, places.1, token)?;
            let note = format!(
                "{} at ε {} m²/s and MinPts {}.",
                method.label(),
                sweep.epsilons_m2ps[0],
                settings.places.min_pts_or(&engine.first_values(
                    &projected.data,
                    places.0.rule,
                    places.1,
                    token
                )?)
            );
            Ok(Figure { note, ..Figure::of_plots(omega_plots(&sweep, TONE)) })
        }
        Kind::Accuracy => evaluated(&[Predictor::Bdp, Predictor::Dpts], accuracy_plot),
        Kind::Window => {
            let histories = engine.histories(&projected.data, settings, token)?;
            let runs = engine.experiment(
                &histories,
                &Experiment::over_windows(&[Model::AttentionRnn], settings),
                &|_| {},
                token,
            )?;
            let (objects, seeds) = (
                counted(histories.usable.len(), "object"),
                counted(settings.next_place.seeds, "seed"),
            );
            let note =
                format!("Over the last fifth of the history of {objects}. The band spans {seeds}.");
            Ok(Figure { note, ..Figure::of_plots([window_plot(&runs, TONE)]) })
        }
        Kind::Threshold => thresholds(sources),
        _ => evaluated(&view.shown_predictors(), error_plot),
    }
}

fn over(evaluation: &Evaluation) -> String {
    format!("Over {}: {}.", counted(evaluation.trips.len(), "unseen trip"), evaluation.split)
}

/// A panel for static thresholds and one for dynamic ones, each beside BDP.
fn thresholds(sources: &Sources) -> Result<Figure> {
    let (mut study, mut note, mut plots) = (sources.study(), String::new(), Vec::new());
    let kinds = [
        ("Static threshold", [0.0, 0.05, 0.1, 0.2].map(Threshold::Static)),
        ("Dynamic threshold", [0.4, 0.6, 0.8, 1.0].map(Threshold::Dynamic)),
    ];
    for (title, thresholds) in kinds {
        let mut plot = Plot::default();
        for (number, threshold) in thresholds.into_iter().enumerate() {
            study.settings.threshold = threshold;
            let evaluation = sources.engine.evaluate(
                &study,
                &[Predictor::Bdp, Predictor::Dpts],
                None,
                sources.token,
            )?;
            let line = |place: usize| error_plot(&[&evaluation.curves[place]], TONE);
            if number == 0 {
                plot = Plot { title: title.into(), ..line(0) };
                plot.series.retain(|series| !series.name.is_empty());
                plot.series
                    .iter_mut()
                    .for_each(|bdp| (bdp.shape, bdp.colour) = (Shape::Dashes, palette::ink(TONE)));
            }
            let (name, colour) = (
                format!("α {}", threshold.alpha()),
                Ramp::speed(TONE).at(0.15 + number as f32 * 0.27),
            );
            plot.series.extend(line(1).series.pop().map(|series| Series {
                name,
                colour,
                shape: Shape::Line,
                ..series
            }));
            note = format!(
                "DPTS with the steps {}. {}",
                study.settings.steps_for(&study.data),
                over(&evaluation)
            );
        }
        plots.push(plot);
    }
    Ok(Figure { note, ..Figure::of_plots(plots) })
}
