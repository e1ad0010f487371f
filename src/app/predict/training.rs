//! The models of the replay, in the order in which they are needed: `neighbours`, the others, and
//! then the scores of all unseen trips.

use super::prefetch_routes;
use crate::app::context::ViewContext;
use crate::app::routes::RoutePrefetch;
use crate::core::{
    Error, FoldModels, FoldResult, Lane, PredictSettings, Predictor, Query, Split, Staged,
};

type Request = (PredictSettings, usize);

#[derive(Default)]
pub(super) struct Training {
    /// The fold of the trip that is replayed, which takes a pass over all trips to find.
    fold: (Option<(Split, usize)>, usize),
    first: Query<(Split, usize), Staged<FoldModels>>,
    all: Query<Request, Staged<FoldModels>>,
    scoring: Query<Request, Staged<FoldResult>>,
    /// The models on show are of earlier settings. Those that are merely still to come do not count.
    pub is_outdated: bool,
}

impl Training {
    /// Returns the fullest models of the wanted fold, with the settings that made them.
    pub fn request(
        &mut self,
        cx: &ViewContext,
        prefetch: &mut RoutePrefetch,
    ) -> Option<(PredictSettings, Staged<FoldModels>)> {
        let (settings, split) = (&cx.settings.predict, cx.settings.predict.split);
        let asked = cx.view.replayed.map(|trip| (split, trip));
        if self.fold.0 != asked {
            self.fold = (asked, cx.predicting().fold_of(cx.view.replayed));
        }
        let (fold, job) = (self.fold.1, cx.job(Lane::Foreground("Training")));
        let first = self.first.analyse(job, (split, fold), |analysis, &(split, fold), _| {
            let analysis = analysis.with_predict(&PredictSettings { split, ..<_>::default() });
            analysis.train_fold(fold, &[Predictor::Neighbours]).map(Staged::unique)
        });
        let (first, request) = (first.fresh().cloned(), (settings.clone(), fold));
        if first.is_some() && prefetch_routes(cx, prefetch, Some(fold)) {
            self.all.analyse(job, request.clone(), |analysis, (settings, fold), _| {
                analysis
                    .with_predict(settings)
                    .train_fold(*fold, &Predictor::ALL)
                    .map(Staged::unique)
            });
        } else {
            self.all.rest();
        }
        let all = self.all.last().filter(|((own, of), _)| (own.split, *of) == (split, fold));
        self.is_outdated = first.is_none() || all.is_some_and(|(answered, _)| *answered != request);
        if all.is_some_and(|(answered, _)| *answered == request) {
            let job = cx.job(Lane::Background("Scoring the unseen trips"));
            self.scoring.analyse(job, request, |analysis, (settings, fold), _| {
                analysis
                    .with_predict(settings)
                    .score_fold(*fold, &Predictor::ALL)
                    .map(Staged::unique)
            });
        } else {
            self.scoring.rest();
        }
        let all = all.map(|((settings, _), trained)| (settings.clone(), trained.clone()));
        first.map(|first| all.unwrap_or((settings.clone(), first)))
    }

    /// The newest models of all predictors, with their settings.
    pub fn all(&self) -> Option<(&PredictSettings, &FoldModels)> {
        self.all.last().map(|((settings, _), trained)| (settings, &**trained))
    }

    /// The newest scores of the fold of `trained`, and whether they are those of its very models.
    pub fn scores(&self, trained: &FoldModels) -> Option<(&Staged<FoldResult>, bool)> {
        let last = self.scoring.last();
        let (scored, scores) =
            last.filter(|(_, own)| own.models.neighbours == trained.models.neighbours)?;
        let is_same = self.all.last().is_some_and(|(request, _)| request == scored);
        Some((scores, is_same && scores.models == trained.models))
    }

    /// If there is one, nothing can be replayed.
    pub fn failure(&self) -> Option<&Error> {
        self.first.failure()
    }

    pub fn later_failure(&self) -> Option<&Error> {
        self.all.failure().or(self.scoring.failure())
    }
}
