//! Searching DPTS's settings. The runs share the distances, and every tree and mixture that recurs.

use super::Analysis;
use crate::analysis::evaluate::{
    Fold, SCORED, Score, Search, SearchKind, SearchRun, Variant, Winner,
};
use crate::analysis::predict::Predictor;
use crate::analysis::routes::Criterion;
use crate::error::{Error, Result};

impl Analysis {
    /// `so_far` gets the result after each run.
    pub fn search(&self, kind: SearchKind, so_far: &dyn Fn(Search)) -> Result<Search> {
        let Self { data, settings, token, .. } = self;
        if kind == SearchKind::Steps && data.trips().any(|trip| trip.start().is_none()) {
            return Err(Error::unsuitable(
                "This search tries hours and weekdays, and not all trips have times. Search the threshold instead.",
            ));
        }
        let (picking, reporting) = settings.predict.split.for_search(data, settings.seed)?;
        let current = self.variant();
        let by_shape = current.steps.0.iter().find(|step| step.criterion == Criterion::SSPD);
        let variants =
            kind.variants(&current, by_shape.and_then(|step| step.value), picking.training.len());
        let under = |variant: &Variant| self.with_predict(&settings.predict.with(variant));

        // Held, so that they stay in the cache from run to run.
        let _matrices = (self.distances(&self.bdp_steps())?, self.distances(&current.steps)?);
        let bdp = self.score(picking.clone(), &[Predictor::Bdp])?;
        let mut search = Search {
            planned: variants.len(),
            trips: [picking.training.len(), picking.unseen.len(), reporting.len()],
            bdp_error_m: bdp.mean(Predictor::Bdp, Score::mean_error_m),
            runs: Vec::new(),
            winner: None,
        };
        for variant in variants {
            token.enter_round("Searching", search.runs.len(), search.planned);
            let result = under(&variant).score(picking.clone(), &[Predictor::Dpts])?;
            let hits = |score: &Score| {
                score.hits.map_or(0, |hits| hits[..SCORED].iter().filter(|&&hit| hit).count())
                    as f32
            };
            search.runs.push(SearchRun {
                variant,
                clusters: result
                    .models
                    .dpts
                    .as_ref()
                    .map_or(0, |dpts| dpts.classifier.models.len()),
                mean_error_m: result.mean(Predictor::Dpts, Score::mean_error_m),
                early_error_m: result.mean(Predictor::Dpts, Score::early_error_m),
                accuracy: result.mean(Predictor::Dpts, hits) / SCORED as f64,
            });
            so_far(search.clone());
        }

        let by_error = |a: &usize, b: &usize| {
            search.runs[*a].mean_error_m.total_cmp(&search.runs[*b].mean_error_m)
        };
        let run = (0..search.runs.len()).min_by(by_error).unwrap_or(0);
        let predictors = [Predictor::Dpts, Predictor::Bdp, Predictor::Stay];
        let fold = Fold { unseen: reporting, ..picking };
        let result = under(&search.runs[run].variant).score(fold, &predictors)?;
        let report = self.summarise(&predictors, result.trips, 1)?;
        search.winner = <[_; 3]>::try_from(report.curves).ok().map(|[dpts, bdp, stay]| Winner {
            run,
            dpts,
            bdp,
            stay,
        });
        Ok(search)
    }
}
