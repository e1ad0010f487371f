//! The stages that score predictors on unseen trips.

use rayon::prelude::*;

use super::{Analysis, Models};
use crate::analysis::evaluate::{
    Evaluation, Fold, JudgedMoment, Moments, Score, TripScore, UncertaintyScores,
};
use crate::analysis::predict::{ModelKind, Predictor};
use crate::error::{Error, Result};

/// Models trained on one part of the trips.
pub struct FoldModels {
    pub fold: Fold,
    pub models: Models,
}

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

    /// Of one predictor on the unseen trip with this number.
    pub fn score(&self, predictor: Predictor, trip: usize) -> Option<&Score> {
        let place = self.predictors.iter().position(|&tried| tried == predictor)?;
        self.trips[self.fold.unseen.binary_search(&trip).ok()?].scores.get(place)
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

impl Analysis {
    pub fn fold(&self, number: usize) -> Result<Fold> {
        self.settings.predict.split.fold(&self.data, self.settings.seed, number)
    }

    /// The fold in which `trip` is unseen, or else the first.
    pub fn fold_of(&self, trip: Option<usize>) -> usize {
        let (split, seed) = (self.settings.predict.split, self.settings.seed);
        trip.and_then(|trip| split.fold_of(&self.data, seed, trip)).unwrap_or(0)
    }

    /// Trains all that a replay of one fold needs. `neighbours` must be among the `predictors`.
    pub fn train_fold(&self, number: usize, predictors: &[Predictor]) -> Result<FoldModels> {
        let fold = self.fold(number)?;
        let models = self.train(&fold.training, predictors)?;
        self.density_model(&models).map(|_| FoldModels { fold, models })
    }

    /// Trains and scores on one fold of the split.
    pub fn score_fold(&self, number: usize, predictors: &[Predictor]) -> Result<FoldResult> {
        let mut result = self.score(self.fold(number)?, predictors)?;
        result.trips.iter_mut().for_each(|trip| trip.fold = number);
        Ok(result)
    }

    pub(super) fn score(&self, fold: Fold, predictors: &[Predictor]) -> Result<FoldResult> {
        let (data, threshold) = (&self.data, self.settings.predict.threshold);
        let models = self.train(&fold.training, predictors)?;
        let evidence = self.evidence(&models, (data, &fold.unseen, Moments::Completions))?;
        let own_clusters = |predictor: &Predictor| {
            let picks_a_cluster = evidence.iter().any(|all| predictor.verdict(&all[0]).is_some());
            let steps = if predictor.needs_dpts() { self.steps() } else { self.bdp_steps() };
            picks_a_cluster.then(|| self.own_clusters(&fold, &steps)).transpose()
        };
        let own_clusters = predictors.iter().map(own_clusters).collect::<Result<Vec<_>>>()?;
        let of_trip = |(place, (&trip, evidence)): (usize, (&usize, Vec<_>))| {
            let scores = predictors.iter().zip(&own_clusters).map(|(&predictor, own)| {
                let (end, own) =
                    (data.trip(trip).destination(), own.as_ref().map(|own| own[place]));
                Score::new(predictor, threshold, &evidence, end, own)
            });
            Some(TripScore { trip, fold: 0, scores: scores.collect::<Option<_>>()? })
        };
        let trips =
            fold.unseen.par_iter().zip(evidence).enumerate().map(of_trip).collect::<Option<_>>();
        let trips = trips.ok_or(Error::Bug("a trip got no prediction".into()))?;
        let result = FoldResult {
            fold,
            models,
            predictors: predictors.into(),
            trips,
            mean_errors_m: Vec::new(),
        };
        let mean_errors_m = predictors.iter().map(|&one| result.mean(one, Score::mean_error_m));
        Ok(FoldResult { mean_errors_m: mean_errors_m.collect(), ..result })
    }

    /// The curves of `predictors` over the `trips` of so many `folds`.
    pub(super) fn summarise(
        &self,
        predictors: &[Predictor],
        trips: Vec<TripScore>,
        folds: usize,
    ) -> Result<Evaluation> {
        let (Self { settings, token, .. }, split) = (self, self.settings.predict.split);
        let units = split.by.units(&self.data);
        token.timed("bootstrap", || {
            Evaluation::new(predictors, trips, &units, (split, folds), settings.seed, token)
        })
    }

    /// Scores `predictors`, and `stay` in any case, on every fold. `so_far` gets the result after each.
    pub fn evaluate(
        &self,
        predictors: &[Predictor],
        so_far: Option<&dyn Fn(Evaluation)>,
    ) -> Result<Evaluation> {
        let is_scored = |one: &Predictor| predictors.contains(one) || *one == Predictor::Stay;
        let predictors: Vec<_> = Predictor::ALL.into_iter().filter(is_scored).collect();
        // Held, so that they stay in the cache from fold to fold.
        let _matrices = [(ModelKind::Bdp, self.bdp_steps()), (ModelKind::Dpts, self.steps())]
            .iter()
            .filter(|(kind, _)| kind.serves(&predictors))
            .map(|(_, steps)| self.distances(steps))
            .collect::<Result<Vec<_>>>()?;
        let (mut trips, folds) = (Vec::new(), self.settings.predict.split.fold_count());
        let (mut judged, judged_folds) =
            (Vec::new(), JudgedMoment::folds(folds, self.fold(0)?.unseen.len()));
        let summary = |trips, folds, judged: &[_]| -> Result<_> {
            let uncertainty = UncertaintyScores::of(judged);
            Ok(Evaluation { uncertainty, ..self.summarise(&predictors, trips, folds)? })
        };
        for number in 0..folds {
            self.token.enter_round("Evaluating", number, folds);
            let FoldResult { fold, models, trips: scored, .. } =
                self.score_fold(number, &predictors)?;
            trips.extend(scored);
            if let Some(neighbours) = models.neighbours.as_ref().filter(|_| number < judged_folds) {
                let (density, unseen) =
                    (self.density_model(&models)?, (&*self.data, &fold.unseen[..]));
                let judge = || {
                    JudgedMoment::sample((neighbours, &density), unseen, judged_folds, &self.token)
                };
                judged.extend(self.token.timed("regions", judge)?);
            }
            if let Some(so_far) = so_far.filter(|_| number + 1 < folds) {
                so_far(summary(trips.clone(), number + 1, &judged)?);
            }
        }
        trips.sort_by_key(|trip| trip.trip);
        summary(trips, folds, &judged)
    }
}
