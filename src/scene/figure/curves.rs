//! The kinds of figure that are plots.

use super::{Figure, Kind, Sources, TONE};
use crate::analysis::evaluate::{Curves, Evaluation};
use crate::analysis::next_place::Model;
use crate::analysis::places::{PlaceMethod, Swept};
use crate::analysis::predict::Threshold;
use crate::engine::{Experiment, PredictSettings};
use crate::error::Result;
use crate::numbers::counted;
use crate::scene::evaluation::{accuracy_plot, error_plot};
use crate::scene::next_place::window_plot;
use crate::scene::palette::{self, Ramp};
use crate::scene::places::{k_distance_plot, omega_plots};
use crate::scene::{Plot, Series, Shape};

pub(super) fn figure(sources: &Sources) -> Result<Figure> {
    let Sources { analysis, view, .. } = sources;
    let evaluated = |plot: fn(&[&Curves], _) -> Plot| {
        let evaluation = analysis.evaluate(&view.figure_predictors(), None)?;
        let note = format!("{} Bands hold 95% of bootstrap resamples.", over(&evaluation));
        let curves: Vec<_> = evaluation.curves.iter().collect();
        Ok(Figure { note, ..Figure::of_plots([plot(&curves, TONE)]) })
    };
    match view.figure.kind {
        Kind::KDistance => {
            let note =
                "Dashes mark the radii of DBSCAN (black) and of D-DBSCAN's slowest region (blue).";
            Ok(Figure { note: note.into(), ..Figure::of_plots([k_distance_plot(analysis, TONE)?]) })
        }
        Kind::Omega => {
            let sweep = analysis.sweep_places(Swept::Omega, &|_| {})?;
            let (name, epsilon) =
                (analysis.method(PlaceMethod::DDbscan)?.label(), sweep.epsilons_m2ps[0]);
            let note = format!("{name} at ε {epsilon} m²/s and MinPts {}.", sweep.min_pts);
            Ok(Figure { note, ..Figure::of_plots(omega_plots(&sweep, TONE)) })
        }
        Kind::Accuracy => evaluated(accuracy_plot),
        Kind::Window => {
            let (histories, settings) = (analysis.histories()?, analysis.settings());
            let plan = Experiment::over_windows(&[Model::AttentionRnn], settings);
            let runs = analysis.experiment(&histories, &plan, &|_| {})?;
            let objects = counted(histories.usable.len(), "object");
            let seeds = counted(settings.next_place.seeds, "seed");
            let note =
                format!("Over the last fifth of the history of {objects}. The band spans {seeds}.");
            Ok(Figure { note, ..Figure::of_plots([window_plot(&runs, TONE)]) })
        }
        Kind::Threshold => thresholds(sources),
        _ => evaluated(error_plot),
    }
}

fn over(evaluation: &Evaluation) -> String {
    format!("Over {}: {}.", counted(evaluation.trips.len(), "unseen trip"), evaluation.split)
}

/// A panel for static thresholds and one for dynamic ones, each beside BDP.
fn thresholds(Sources { analysis, view, .. }: &Sources) -> Result<Figure> {
    let (mut note, mut plots) = (String::new(), Vec::new());
    let kinds = [
        ("Static threshold", [0.0, 0.05, 0.1, 0.2].map(Threshold::Static)),
        ("Dynamic threshold", [0.4, 0.6, 0.8, 1.0].map(Threshold::Dynamic)),
    ];
    for (title, thresholds) in kinds {
        let mut plot = Plot::default();
        for (number, threshold) in thresholds.into_iter().enumerate() {
            let settings = PredictSettings { threshold, ..analysis.settings().predict.clone() };
            let evaluation =
                analysis.with_predict(&settings).evaluate(&view.figure_predictors(), None)?;
            let line = |place: usize| error_plot(&[&evaluation.curves[place]], TONE);
            if number == 0 {
                plot = Plot { title: title.into(), ..line(0) };
                plot.series.retain(|series| !series.name.is_empty());
                plot.series
                    .iter_mut()
                    .for_each(|bdp| (bdp.shape, bdp.colour) = (Shape::Dashes, palette::ink(TONE)));
            }
            let name = format!("α {}", threshold.alpha());
            let colour = Ramp::speed(TONE).at(0.15 + number as f32 * 0.27);
            let dpts = line(1).series.pop();
            plot.series.extend(dpts.map(|own| Series::new(&name, colour, Shape::Line, own.points)));
            note = format!("DPTS with the steps {}. {}", analysis.steps(), over(&evaluation));
        }
        plots.push(plot);
    }
    Ok(Figure { note, ..Figure::of_plots(plots) })
}
