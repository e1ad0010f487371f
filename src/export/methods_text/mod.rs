//! A paragraph for a paper's methods: the parameters, the version, and where we depart from the papers.

mod data;
mod page;
mod prediction;

use crate::analysis::next_place::{Model, Sequence};
use crate::analysis::places::{Method, PlaceMethod, Swept};
use crate::analysis::predict::Predictor;
use crate::engine::{Analysis, NextPlaceSettings};
use crate::error::Result;
use crate::numbers::{counted, listed};
use crate::parameters::{Task, pages};
use crate::scene::figure::Sources;
use crate::scene::{ProjectedData, View};
use crate::trajectory::TimeFilter;

const MEASURES: &str = "The silhouette is over a sample of at most 6,000 kept fixes, and a strip is a place whose bounding box has a diagonal over 500 m.";

pub fn methods_text(analysis: &Analysis, view: &View, task: &Task) -> Result<String> {
    let mut sentences = match task {
        Task::Figure => page::sentences(analysis, &pages::of_figure(analysis, view)?)?,
        Task::Flows => [
            of_data(&Sources::new(analysis)?),
            flows(analysis, view.flows.between_zones, view.time)?,
        ]
        .concat(),
        _ => [of_data(&Sources::new(analysis)?), of_task(analysis, task)?].concat(),
    };
    sentences.dedup();
    Ok(sentences.join(" "))
}

fn of_data(Sources { analysis, projected }: &Sources) -> Vec<String> {
    let summary = &projected.summary;
    let first = format!(
        "We analysed {} in {} of {} with whither {} (seed {}).",
        counted(summary.fixes, "fix"),
        counted(summary.trips, "trip"),
        counted(summary.objects, "object"),
        env!("CARGO_PKG_VERSION"),
        analysis.settings().seed
    );
    [vec![first], data::sentences(analysis)].concat()
}

fn of_task(analysis: &Analysis, task: &Task) -> Result<Vec<String>> {
    let settings = analysis.settings();
    let predictors = |predictors: &[Predictor], folds| {
        prediction::predictors(analysis, (task, predictors), folds, None)
    };
    Ok(match task {
        Task::Fixes | Task::Flows | Task::Figure => Vec::new(),
        Task::Places(method) => vec![places(analysis.method(*method)?), MEASURES.into()],
        Task::PlaceSweep(swept) => {
            let varied = if *swept == Swept::Omega { "ω was" } else { "ε and ω were" };
            let start = places(analysis.method(PlaceMethod::DDbscan)?);
            vec![start, format!("{varied} then varied."), MEASURES.into()]
        }
        Task::Routes => prediction::routes(analysis)?,
        Task::Predict(predictor) => predictors(&[*predictor], 0..0)?,
        Task::Evaluate(scored) => predictors(scored, 0..settings.predict.split.fold_count())?,
        Task::Search(_) => predictors(&[Predictor::Bdp, Predictor::Dpts], 0..0)?,
        Task::NextPlace(models) => {
            next_place(analysis, models, counted(settings.next_place.training.window, "step"))?
        }
        Task::WindowSweep(models) => next_place(analysis, models, "5 to 50 steps".into())?,
    })
}

fn flows(analysis: &Analysis, between_zones: bool, time: TimeFilter) -> Result<Vec<String>> {
    let ends = match between_zones {
        true => "Flows were counted between zones, by each trip's first and last fix. Trips that started or ended outside all zones were left out.".into(),
        false => format!(
            "Flows were counted between places of the trips' first and last fixes: the densest of those took all within {} m, and then the densest of the rest did the same.",
            analysis.trip_ends(None)?.radius_m.unwrap_or_default()
        ),
    };
    let zone = ProjectedData::of(analysis)?.summary.zone();
    let when = (!time.is_off())
        .then(|| format!("Only trips that started during {} were counted.", time.words(&zone)));
    Ok([ends].into_iter().chain(when).collect())
}

fn places(method: Method) -> String {
    method.finder().sentence()
}

fn next_place(analysis: &Analysis, models: &[Model], window: String) -> Result<Vec<String>> {
    let NextPlaceSettings { sequence, visit_radius_m, training, seeds, .. } =
        analysis.settings().next_place;
    let names: Vec<_> = models.iter().map(|model| model.name()).collect();
    let step =
        if sequence == Sequence::Fixes { "every fix" } else { "a change of place, on passing" };
    let visits = format!(
        "They came from the first 80% of each object's fixes, and were merged within {} m. A step was {step} within {visit_radius_m} m of a place. For each object, {} learned from that part, and was scored on the other 20%.",
        2.0 * visit_radius_m,
        listed(&names, "or")
    );
    let networks = format!(
        "A network saw {window}, had {} hidden units, and was trained {} by Adam for at most {} epochs, with early stopping on the last eighth of that part. Departing from the paper, the attention RNN reads each position with its sinusoidal encoding and its step, gets each step's own turn coefficient, and predicts the offset from the current place with the distance as its loss.",
        training.hidden,
        counted(seeds, "time"),
        training.epochs
    );
    let networks =
        models.iter().any(|model| model.forecaster().trains_networks()).then_some(networks);
    Ok([places(analysis.histories()?.method), visits].into_iter().chain(networks).collect())
}
