//! The sentences on routes and on the predictors that ran.

use super::data::listed;
use crate::analysis::predict::Predictor;

use crate::error::Result;
use crate::scene::figure::{Kind, Sources};

const DPTS: &str = "Van Hinsbergh et al. 2022";

pub(super) fn routes(sources: &Sources) -> Result<String> {
    let how =
        format!("Trips were clustered as in DPTS ({DPTS}), by {}.", sources.steps().describe());
    Ok([&[how], &sources.routes()?.approximations[..]].concat().join(" "))
}

/// Those whose results the figure shows.
fn shown(Sources { view, .. }: &Sources) -> Vec<Predictor> {
    let is_shown = |predictor: &Predictor| match view.figure.kind {
        Kind::Accuracy | Kind::Threshold => [Predictor::Bdp, Predictor::Dpts].contains(predictor),
        Kind::Map => view.explained == *predictor,
        Kind::Replay => view.explained == *predictor || view.shown_predictors().contains(predictor),
        _ => view.shown_predictors().contains(predictor),
    };
    Predictor::ALL.into_iter().filter(is_shown).collect()
}

pub(super) fn predictors(sources: &Sources) -> Result<Vec<String>> {
    let (study, shown, kind) = (sources.study(), shown(sources), sources.view.figure.kind);
    let (settings, data) = (&study.settings, &study.data);
    let any = |needs: fn(Predictor) -> bool| shown.iter().copied().any(needs);
    let replayed = sources.view.replayed.and_then(|trip| study.fold_of(trip)).unwrap_or(0);
    let folds =
        if kind == Kind::Replay { replayed..replayed + 1 } else { 0..settings.split.fold_count() };
    let training =
        folds.map(|number| Ok(study.fold(number)?.training)).collect::<Result<Vec<_>>>()?;

    let names: Vec<_> = shown.iter().map(|predictor| predictor.name()).collect();
    let mut sentences = vec![format!(
        "Destinations were predicted by {}, from the training trips alone ({}).",
        listed(&names, "and"),
        settings.split
    )];
    if any(Predictor::needs_bdp) {
        let k = settings
            .bdp_clusters
            .map_or("25, or a tenth of the trips if fewer".into(), |k| k.to_string());
        sentences.push(format!("BDP (Besse et al. 2017) had K = {k}."));
    }
    if any(Predictor::needs_dpts) {
        // A fold has time features only if all of its training trips have times.
        let mut features = training
            .iter()
            .map(|trips| Ok(study.features(trips)?.name()))
            .collect::<Result<Vec<_>>>()?;
        features.sort_unstable();
        features.dedup();
        let threshold = match kind {
            Kind::Threshold => ", with the thresholds shown".into(),
            Kind::Accuracy => String::new(),
            _ => format!(", with the threshold {}", settings.threshold),
        };
        sentences.push(format!(
            "DPTS ({DPTS}) had {} and the features {}{threshold}.",
            settings.steps_for(data).describe(),
            listed(&features, "or")
        ));
    }
    if any(Predictor::needs_bdp) {
        sentences.push(format!(
            "Mixtures had at most {} components over at most {} fixes; departing from the papers, (30 m)² was added to each variance.",
            settings.limits.components, settings.limits.fixes
        ));
        let models = sources.engine.train(&study, &training[0], &shown, sources.token)?;
        for sentence in
            [models.bdp, models.dpts].iter().flatten().flat_map(|one| &one.routes.approximations)
        {
            sentences
                .extend(Some(sentence.clone()).filter(|sentence| !sentences.contains(sentence)));
        }
    }
    let own = |predictor: &Predictor| match predictor {
        Predictor::Neighbours => Some(
            "The predictor neighbours is whither's own: the geometric median of where like trips ended, by a forest of randomised trees.",
        ),
        Predictor::BdpMean => Some(
            "The predictor bdp-mean is the mean of all BDP destinations, weighted by their likelihood.",
        ),
        Predictor::BdpWeighted => Some(
            "The predictor bdp-weighted is the mean of all BDP destinations, weighted by their likelihood and their trips at that hour and weekday.",
        ),
        Predictor::Stay => Some("The baseline stay predicts the current position."),
        Predictor::Bdp | Predictor::Dpts => None,
    };
    sentences.extend(shown.iter().filter_map(own).map(String::from));
    if kind == Kind::Replay && !shown.contains(&Predictor::Neighbours) {
        sentences.push(
            "The circles came from where like trips ended, by a forest of randomised trees.".into(),
        );
    }
    Ok(sentences)
}
