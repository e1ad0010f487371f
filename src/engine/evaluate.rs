//! The stages that score predictors on unseen trips.

use rayon::prelude::*;

use super::{Engine, Models, Study};
use crate::analysis::evaluate::{Evaluation, Fold, Moments, Score, TripScore};
use crate::analysis::predict::Predictor;
use crate::analysis::routes::{Criterion, Steps};
use crate::cancel::CancelToken;
use crate::error::{Error, Result};

/// Models trained on one part of the trips, and how they did on another.
pub struct FoldResult {
    pub fold: Fold,
    pub models: Models,
    pub predictors: Vec<Predictor>,
    /// In the order of the unseen trips.
    pub trips: Vec<TripScore>,
    mean_errors_m: Vec<f64>,
}

impl FoldResult {
    /// The scores of one predictor on each unseen trip; none if it was not tried.
    pub fn scores(&self, predictor: Predictor) -> impl Iterator<Item = &Score> + Clone {
        let place = self.predictors.iter().position(|&tried| tried == predictor);
        self.trips.iter().filter_map(move |trip| trip.scores.get(place?))
    }

    /// Over the unseen trips. The window asks on every frame.
    pub fn mean_error_m(&self, predictor: Predictor) -> Option<f64> {
        Some(self.mean_errors_m[self.predictors.iter().position(|&tried| tried == predictor)?])
    }

    /// The mean over the unseen trips of a figure of one predictor.
    pub fn mean(&self, predictor: Predictor, figure: impl Fn(&Score) -> f32) -> f64 {
        self.scores(predictor).map(|score| f64::from(figure(score))).sum::<f64>()
            / self.trips.len() as f64
    }
}

impl Engine {
    /// Trains and scores on one fold of the study's split.
    pub fn trial(
        &self,
        study: &Study,
        number: usize,
        predictors: &[Predictor],
        token: &CancelToken,
    ) -> Result<FoldResult> {
        let mut trial = self.try_on(study, study.fold(number)?, predictors, token)?;
        trial.trips.iter_mut().for_each(|trip| trip.fold = number);
        Ok(trial)
    }

    pub(super) fn try_on(
        &self,
        study: &Study,
        fold: Fold,
        predictors: &[Predictor],
        token: &CancelToken,
    ) -> Result<FoldResult> {
        let Study { data, settings, .. } = study;
        let models = self.train(study, &fold.training, predictors, token)?;
        let evidence = self.evidence(&models, data, &fold.unseen, Moments::Completions, token)?;
        let own_clusters = |predictor: &Predictor| {
            let steps = match predictor {
                Predictor::Bdp => Steps::bdp(settings.bdp_clusters),
                Predictor::Dpts => settings.steps_for(data),
                _ => return Ok(None),
            };
            self.own_clusters(
                data,
                &self.routes(data, &fold.training, (&steps, study.seed), token)?,
                (&steps, study.seed),
                &fold.unseen,
                token,
            )
            .map(Some)
        };
        let own_clusters = predictors.iter().map(own_clusters).collect::<Result<Vec<_>>>()?;
        let trips =
            fold.unseen.par_iter().zip(evidence).enumerate().map(|(place, (&trip, evidence))| {
                let scores = predictors.iter().zip(&own_clusters).map(|(&predictor, own)| {
                    Score::new(
                        predictor,
                        settings.threshold,
                        &evidence,
                        data.trip(trip).destination(),
                        own.as_ref().map(|own| own[place]),
                    )
                });
                Some(TripScore { trip, fold: 0, scores: scores.collect::<Option<_>>()? })
            });
        let trips =
            trips.collect::<Option<_>>().ok_or(Error::Bug("a trip got no prediction".into()))?;
        let trial = FoldResult {
            fold,
            models,
            predictors: predictors.to_vec(),
            trips,
            mean_errors_m: Vec::new(),
        };
        let mean_errors_m = predictors
            .iter()
            .map(|&predictor| trial.mean(predictor, Score::mean_error_m))
            .collect();
        Ok(FoldResult { mean_errors_m, ..trial })
    }

    /// Scores `predictors`, and `stay` in any case, on every fold. `so_far` gets the result after each.
    pub fn evaluate(
        &self,
        study: &Study,
        predictors: &[Predictor],
        so_far: Option<&dyn Fn(Evaluation)>,
        token: &CancelToken,
    ) -> Result<Evaluation> {
        let predictors: Vec<_> = Predictor::ALL
            .into_iter()
            .filter(|p| predictors.contains(p) || *p == Predictor::Stay)
            .collect();
        let split = study.settings.split;
        let units = split.by.units(&study.data);
        let summarise = |trips: Vec<TripScore>, folds: usize| {
            token.timed("bootstrap", || {
                Evaluation::new(&predictors, trips, &units, (split, folds), study.seed, token)
            })
        };
        // Held, so that it stays in the cache from fold to fold.
        let needs_matrix = predictors.iter().any(|predictor| predictor.needs_bdp());
        let matrix = || self.distances(&study.data, (Criterion::SSPD, study.seed), token);
        let _matrix = needs_matrix.then(matrix).transpose()?;
        let mut trips = Vec::new();
        for number in 0..split.fold_count() {
            token.enter_round("Evaluating", number, split.fold_count());
            trips.extend(self.trial(study, number, &predictors, token)?.trips);
            if let Some(so_far) = so_far.filter(|_| number + 1 < split.fold_count()) {
                so_far(summarise(trips.clone(), number + 1)?);
            }
        }
        trips.sort_by_key(|trip| trip.trip);
        summarise(trips, split.fold_count())
    }
}
