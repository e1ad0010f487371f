//! The panels that are plots.

use super::{Panel, PlotSubject, Sources, TONE};
use crate::analysis::evaluate::{Curves, Evaluation};
use crate::analysis::next_place::{Design, Forecaster, Model, Scores};
use crate::analysis::places::{PlaceMethod, Swept};
use crate::analysis::predict::{Predictor, Threshold};
use crate::engine::{Analysis, Experiment, PredictSettings};
use crate::error::{Error, Result};
use crate::numbers::counted;
use crate::scene::evaluation::{accuracy_plot, error_plot};
use crate::scene::flows::FlowsView;
use crate::scene::next_place::{self, errors_plot, loss_plot, window_plot};
use crate::scene::palette::{self, Ramp};
use crate::scene::places::{Comparison, PlaceMarks, k_distance_plot, omega_plots};
use crate::scene::time::week_plot;
use crate::trajectory::TimeFilter;

use crate::scene::trips::starts_plot;
use crate::scene::{Axis, Landmarks, NextPlaceView, Plot, Series, Shape};

/// A plot, and a sentence on what it is of.
type Noted = (Plot, String);

const CLASSIFIERS: &[Predictor] = &[Predictor::Bdp, Predictor::Dpts];

/// What only some plots read.
type Context<'a> = (&'a Landmarks, TimeFilter);

pub(super) fn panel(sources: &Sources, subject: &PlotSubject, context: Context) -> Result<Panel> {
    // Kept, since a page is drawn again for every label that moves.
    let key = ("plot of a figure", (subject, sources.analysis.settings(), context));
    let noted = sources.analysis.stage_of_fixes(key, 1, || plot(sources, subject, context))?;
    Ok(Panel { note: noted.1.clone(), ..Panel::of_plot(noted.0.clone()) })
}

fn plot(
    Sources { analysis, projected }: &Sources,
    subject: &PlotSubject,
    (landmarks, time): Context,
) -> Result<Noted> {
    let only = |time: TimeFilter| match time.is_off() {
        true => String::new(),
        false => format!(" Only {}.", time.words(&projected.summary.zone())),
    };
    let evaluated = |predictors: &[Predictor], plot: fn(&[&Curves], _) -> Plot| {
        let evaluation = analysis.evaluate(predictors, None)?;
        let note = format!("{} Bands hold 95% of bootstrap resamples.", over(&evaluation));
        Ok((plot(&evaluation.curves.iter().collect::<Vec<_>>(), TONE), note))
    };
    let by_omega = |measure: usize| {
        let sweep = analysis.sweep_places(Swept::Omega, &|_| {})?;
        let (name, epsilon) =
            (analysis.method(PlaceMethod::DDbscan)?.label(), sweep.epsilons_m2ps[0]);
        let note = format!("{name} at ε {epsilon} m²/s and MinPts {}.", sweep.min_pts);
        Ok((omega_plots(&sweep, TONE)[measure].clone(), note))
    };
    match subject {
        PlotSubject::StartingHours => {
            let all = ("", &projected.data.all_trips()[..], palette::hue(0, TONE));
            Ok((starts_plot(projected, &[all]), String::new()))
        }
        PlotSubject::WeekHours => {
            analysis.need_times("Weekdays and hours")?;
            let span = TimeFilter { span_ms: time.span_ms, ..TimeFilter::default() };
            Ok((week_plot(&projected.data, time.span_ms), only(span).trim_start().into()))
        }
        &PlotSubject::FlowMatrix { between_zones } => {
            let view = FlowsView { between_zones, ..FlowsView::default() };
            let map = landmarks.flows(analysis, &view, time.fixes(&projected.data).as_ref())?;
            Ok((map.matrix(12).0, format!("Flows {}.{}", map.between(), only(time))))
        }
        PlotSubject::Presence(side, position, plot) => {
            let found = analysis.places(side.values(analysis)?)?;
            let marks = PlaceMarks::new(analysis, &found, &landmarks.names)?;
            let place = marks
                .place_at(*position, 50.0)
                .ok_or(Error::unsuitable("No place lies where this plot was made."))?;
            analysis.need_times("The hours of a place")?;
            let plot = plot.of(&analysis.presence(&found, place)?, TONE).unwrap_or_default();
            let name = marks.name(place).unwrap_or(marks.get(place).title());
            let note = format!("Over all {}.", counted(marks.visits[place].count, "visit"));
            Ok((Plot { title: format!("{name}: {}", plot.title.to_lowercase()), ..plot }, note))
        }
        PlotSubject::Speeds(sides) => {
            let [a, b] = sides.map(|side| analysis.places(side.values(analysis)?));
            let both = [&a?, &b?];
            let Comparison { speeds, lead, .. } = Comparison::new(analysis, both, TONE)?;
            let method = both[lead].method;
            Ok((speeds, format!("Kept by {} at {}.", method.label(), method.values())))
        }
        PlotSubject::KDistance => {
            let note =
                "Dashes mark the radii of DBSCAN (black) and of D-DBSCAN's slowest region (blue).";
            Ok((k_distance_plot(analysis, TONE)?, note.into()))
        }
        PlotSubject::SilhouetteByOmega => by_omega(0),
        PlotSubject::PlacesByOmega => by_omega(1),
        PlotSubject::StripShareByOmega => by_omega(2),
        PlotSubject::Error(predictors) => evaluated(predictors, error_plot),
        PlotSubject::Accuracy => evaluated(CLASSIFIERS, accuracy_plot),
        PlotSubject::StaticThresholds => {
            thresholds(analysis, "Static threshold", [0.0, 0.05, 0.1, 0.2].map(Threshold::Static))
        }
        PlotSubject::DynamicThresholds => {
            thresholds(analysis, "Dynamic threshold", [0.4, 0.6, 0.8, 1.0].map(Threshold::Dynamic))
        }
        PlotSubject::NextPlaceEpochs(network) => of_network(analysis, network).map(|[own, _]| own),
        PlotSubject::NextPlaceReplay(network) => of_network(analysis, network).map(|[_, own]| own),
        PlotSubject::NextPlaceModels => {
            let (runs, note) =
                scores(analysis, Experiment::table(&Model::ALL, analysis.settings()))?;
            Ok((models_plot(&runs), note))
        }
        PlotSubject::NextPlaceWindows => {
            let plan = Experiment::over_windows(&[Model::AttentionRnn], analysis.settings());
            let (runs, note) = scores(analysis, plan)?;
            let seeds = counted(analysis.settings().next_place.seeds, "seed");
            Ok((window_plot(&runs, TONE), format!("{note} The band spans {seeds}.")))
        }
    }
}

fn over(evaluation: &Evaluation) -> String {
    format!("Over {}: {}.", counted(evaluation.trips.len(), "unseen trip"), evaluation.split)
}

/// DPTS under each of the `thresholds`, beside BDP.
fn thresholds(analysis: &Analysis, title: &str, thresholds: [Threshold; 4]) -> Result<Noted> {
    let (mut plot, mut note) = Noted::default();
    for (number, threshold) in thresholds.into_iter().enumerate() {
        let settings = PredictSettings { threshold, ..analysis.settings().predict.clone() };
        let evaluation = analysis.with_predict(&settings).evaluate(CLASSIFIERS, None)?;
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
    Ok((plot, note))
}

fn scores(analysis: &Analysis, plan: Experiment) -> Result<(Vec<Scores>, String)> {
    let histories = analysis.histories()?;
    let objects = counted(histories.usable.len(), "object");
    let note = format!("Over the last fifth of the history of {objects}.");
    Ok((analysis.experiment(&histories, &plan, &|_| {})?, note))
}

fn models_plot(runs: &[Scores]) -> Plot {
    let bar = |(number, run): (u32, &Scores)| {
        let top = [f64::from(number), run.of_group(None)?.mae_m.mean];
        let name = format!("{number} {}", run.model.name());
        Some(Series::new(&name, next_place::colour(run.model, TONE), Shape::Bars(0.7), vec![top]))
    };
    let x = Axis::new("Model", "", Some(0.5..runs.len() as f64 + 0.5));
    let bars = (1..).zip(runs).filter_map(bar).collect();
    Plot::new("Error of the next place by model", [x, Axis::new("MAE", "m", None)], bars)
}

/// One object's network: its error by epoch, and beside Markov's along the unseen visits.
fn of_network(analysis: &Analysis, network: &NextPlaceView) -> Result<[Noted; 2]> {
    let (histories, settings) = (analysis.histories()?, analysis.settings());
    let number = histories.number_of(network.object.as_deref());
    let history = &histories.usable[number];
    let forecast = |model: &dyn Forecaster| {
        let run = (model, settings.next_place.training, settings.seed);
        analysis.forecast((&histories, number), run, &|_| {})
    };
    let design = Design::Elman { semantic: network.semantic, attention: network.attention };
    let (own, markov) = (forecast(&design)?, forecast(Model::Markov.forecaster())?);
    let models = [
        (Model::Markov.name(), Model::Markov, &markov),
        (design.name(), Model::AttentionRnn, &own),
    ];
    let lines = models.into_iter().map(|(name, look, forecast)| {
        let errors_m = history.errors_m(history.first_scored, &forecast.scored).collect();
        (name, next_place::colour(look, TONE), errors_m)
    });
    let note = format!("{} for the object {}.", design.name(), history.object);
    Ok([(loss_plot(&own.epochs, TONE), note.clone()), (errors_plot(lines), note)])
}
