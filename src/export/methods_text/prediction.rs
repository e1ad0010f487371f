//! The sentences on routes and on the predictors that ran.

use std::ops::Range;

use crate::analysis::predict::{ModelKind, Predictor};
use crate::engine::Analysis;
use crate::error::Result;
use crate::numbers::listed;
use crate::parameters::Task;
use crate::scene::figure::{MapSubject, PlotSubject, Subject};

const DPTS: &str = "Van Hinsbergh et al. 2022";

pub(super) fn routes(analysis: &Analysis) -> Result<Vec<String>> {
    let how =
        format!("Trips were clustered as in DPTS ({DPTS}), by {}.", analysis.steps().describe());
    Ok([&[how], &analysis.routes()?.approximations[..]].concat())
}

/// With no `folds`, all trips train. A figure gives the `subject` of its panel.
pub(super) fn predictors(
    analysis: &Analysis,
    (task, shown): (&Task, &[Predictor]),
    folds: Range<usize>,
    subject: Option<&Subject>,
) -> Result<Vec<String>> {
    let settings = &analysis.settings().predict;
    let mut training =
        folds.map(|number| Ok(analysis.fold(number)?.training)).collect::<Result<Vec<_>>>()?;
    training.resize_with(training.len().max(1), || analysis.data().all_trips());
    let learned = match task {
        Task::Predict(_) => "from all trips".into(),
        Task::Search(_) => "from three fifths of the trips. From the settings below, a fifth picked those of DPTS, and the last fifth scored them".into(),
        _ => format!("from the training trips alone ({})", settings.split),
    };
    let names: Vec<_> = shown.iter().map(|predictor| predictor.name()).collect();
    let mut sentences =
        vec![format!("Destinations were predicted by {}, {learned}.", listed(&names, "and"))];
    if ModelKind::Bdp.serves(shown) {
        let k = settings
            .bdp_clusters
            .map_or("25, or a tenth of the trips if fewer".into(), |k| k.to_string());
        sentences.push(format!("BDP (Besse et al. 2017) had K = {k}."));
    }
    if ModelKind::Dpts.serves(shown) {
        // A fold has time features only if all of its training trips have times.
        let mut features = training
            .iter()
            .map(|trips| Ok(analysis.features(trips)?.name()))
            .collect::<Result<Vec<_>>>()?;
        features.sort_unstable();
        features.dedup();
        let threshold = match subject {
            Some(Subject::Plot(PlotSubject::StaticThresholds | PlotSubject::DynamicThresholds)) => {
                ", with the thresholds shown".into()
            }
            Some(Subject::Plot(PlotSubject::Accuracy)) => String::new(),
            _ => format!(", with the threshold {}", settings.threshold),
        };
        sentences.push(format!(
            "DPTS ({DPTS}) had {} and the features {}{threshold}.",
            analysis.steps().describe(),
            listed(&features, "or")
        ));
    }
    if ModelKind::Bdp.serves(shown) {
        sentences.push(format!(
            "Mixtures had at most {} components over at most {} fixes; departing from the papers, (30 m)² was added to each variance.",
            settings.limits.components, settings.limits.fixes
        ));
        let models = analysis.train(&training[0], shown)?;
        for sentence in
            [models.bdp, models.dpts].iter().flatten().flat_map(|one| &one.routes.approximations)
        {
            sentences
                .extend(Some(sentence.clone()).filter(|sentence| !sentences.contains(sentence)));
        }
    }
    sentences.extend(shown.iter().filter_map(|one| one.about().sentence).map(String::from));
    if matches!(subject, Some(Subject::Map(MapSubject::Replay { .. })))
        || matches!(task, Task::Predict(_))
    {
        sentences.push("Circles, regions and times came from where and when like trips ended, by a forest of randomised trees.".into());
    }
    Ok(sentences)
}
