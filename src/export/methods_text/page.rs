//! The sentences on all panels of a figure. What is not true of every panel is given with its letters.

use super::{MEASURES, flows, of_data, of_task, places, prediction};
use crate::analysis::next_place::Model;
use crate::analysis::places::{Method, PlaceMethod, Swept};
use crate::analysis::predict::Predictor;
use crate::engine::{Analysis, NextPlaceSettings};
use crate::error::Result;
use crate::parameters::Task;
use crate::scene::figure::{
    MapSubject, Page, PanelChoice, PlotSubject, Sources, Subject, grouped, letters,
};

const PER_DAY: &str =
    "The counts of each small map were divided by the recorded days that had its hours.";

pub(super) fn sentences(analysis: &Analysis, page: &Page) -> Result<Vec<String>> {
    let (mut data, mut own, mut described) = (Vec::new(), Vec::new(), Vec::new());
    let mut has_measures = false;
    for panel in page.panels() {
        let sources = Sources::of_panel(analysis, panel)?;
        let mut sentences = Vec::new();
        for side in panel.subject.sides() {
            sentences.push(method(side.values(&sources.analysis)?, &mut described));
        }
        sentences.extend(of_subject(&sources.analysis, panel)?);
        sentences.extend(panel.look.part.is_some().then(|| PER_DAY.into()));
        has_measures |= sentences.extract_if(.., |one| one == MEASURES).count() > 0;
        data.push(of_data(&sources));
        own.push(sentences);
    }
    let measures = Vec::from_iter(has_measures.then(|| MEASURES.into()));
    Ok([lettered(data), lettered(own), measures].concat())
}

/// In full the first time, and after that by its values alone.
fn method(method: Method, described: &mut Vec<Method>) -> String {
    match described.iter().find(|known| known.label() == method.label()) {
        Some(&first) if first != method => format!("{} had {}.", method.name(), method.values()),
        _ => {
            described.push(method);
            places(method)
        }
    }
}

/// The sentences of each panel, said once for all panels that have the same.
fn lettered(of_panels: Vec<Vec<String>>) -> Vec<String> {
    let groups = grouped(of_panels.into_iter().enumerate());
    let is_one = groups.len() == 1;
    let said = groups.into_iter().filter(|(_, sentences)| !sentences.is_empty());
    let with_letters = |(numbers, sentences): (Vec<_>, Vec<_>)| {
        (!is_one).then(|| letters(&numbers)).into_iter().chain(sentences)
    };
    said.flat_map(with_letters).collect()
}

/// But for the ways of finding places that it names.
fn of_subject(analysis: &Analysis, panel: &PanelChoice) -> Result<Vec<String>> {
    let subject = &panel.subject;
    use {MapSubject as Map, PlotSubject as Plot};
    let predicted = |shown: &[Predictor], folds| {
        prediction::predictors(analysis, (&Task::Figure, shown), folds, Some(subject))
    };
    let all_folds = 0..analysis.settings().predict.split.fold_count();
    match subject {
        Subject::Map(Map::Trips { .. } | Map::Difference(_) | Map::Playback(_))
        | Subject::Plot(
            Plot::StartingHours | Plot::WeekHours | Plot::Speeds(_) | Plot::Presence(..),
        ) => Ok(Vec::new()),
        Subject::Map(Map::Flows(_)) | Subject::Plot(Plot::FlowMatrix { .. }) => {
            flows(analysis, subject.needs_zones(), panel.look.time)
        }
        Subject::Map(Map::Places(_)) => Ok(vec![MEASURES.into()]),
        Subject::Map(Map::Routes) => prediction::routes(analysis),
        Subject::Map(Map::Errors(predictor)) => predicted(&[*predictor], all_folds),
        Subject::Map(Map::Replay { replayed, .. }) => {
            let fold = analysis.fold_of(replayed.trip);
            predicted(&replayed.predictors(), fold..fold + 1)
        }
        Subject::Plot(Plot::KDistance) => Ok(vec![format!(
            "The k-distance is that from a fix to its k-th nearest, itself included, at a sample of at most 10,000 fixes. The radii marked are those of DBSCAN ({}) and of D-DBSCAN ({}).",
            analysis.method(PlaceMethod::Dbscan)?.values(),
            analysis.method(PlaceMethod::DDbscan)?.values()
        )]),
        Subject::Plot(Plot::SilhouetteByOmega | Plot::PlacesByOmega | Plot::StripShareByOmega) => {
            of_task(analysis, &Task::PlaceSweep(Swept::Omega))
        }
        Subject::Plot(Plot::Error(shown)) => predicted(shown, all_folds),
        Subject::Plot(Plot::Accuracy | Plot::StaticThresholds | Plot::DynamicThresholds) => {
            predicted(&[Predictor::Bdp, Predictor::Dpts], all_folds)
        }
        Subject::Plot(Plot::NextPlaceEpochs(network) | Plot::NextPlaceReplay(network)) => {
            let model = match (network.attention, network.semantic) {
                (true, _) => Model::AttentionRnn,
                (false, true) => Model::RnnSi,
                (false, false) => Model::Rnn,
            };
            let once = NextPlaceSettings { seeds: 1, ..analysis.settings().next_place };
            of_task(&analysis.with_next_place(once), &Task::NextPlace(vec![model]))
        }
        Subject::Plot(Plot::NextPlaceModels) => {
            of_task(analysis, &Task::NextPlace(Model::ALL.into()))
        }
        Subject::Plot(Plot::NextPlaceWindows) => {
            of_task(analysis, &Task::WindowSweep(vec![Model::AttentionRnn]))
        }
    }
}
