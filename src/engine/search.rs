//! Searching DPTS's settings. The runs share the distances, and every tree and mixture that recurs.

use super::{Engine, Study};
use crate::analysis::evaluate::{
    Evaluation, Fold, Run, SCORED, Score, Search, SearchKind, Variant, Winner,
};
use crate::analysis::predict::Predictor;
use crate::analysis::routes::Criterion;
use crate::cancel::CancelToken;
use crate::error::{Error, Result};

impl Engine {
    /// `so_far` gets the result after each run.
    pub fn search(
        &self,
        study: &Study,
        kind: SearchKind,
        so_far: &dyn Fn(&Search),
        token: &CancelToken,
    ) -> Result<Search> {
        if kind == SearchKind::Steps && study.data.trips().any(|trip| trip.start().is_none()) {
            return Err(Error::unsuitable(
                "This search tries hours and weekdays, and not all trips have times. Search the threshold instead.",
            ));
        }
        let (picking, reporting) = study.settings.split.for_search(&study.data, study.seed)?;
        let current = study.settings.variant(&study.data);
        let clusters = current
            .steps
            .0
            .iter()
            .find(|step| step.criterion == Criterion::SSPD)
            .and_then(|step| step.value);
        let variants = kind.variants(&current, clusters, picking.training.len());
        let under =
            |variant: &Variant| Study { settings: study.settings.with(variant), ..study.clone() };

        // Held, so that it stays in the cache from run to run.
        let _matrix = self.distances(&study.data, (Criterion::SSPD, study.seed), token)?;
        let bdp = self.try_on(study, picking.clone(), &[Predictor::Bdp], token)?;
        let mut search = Search {
            planned: variants.len(),
            trips: [picking.training.len(), picking.unseen.len(), reporting.len()],
            bdp_error_m: bdp.mean(Predictor::Bdp, Score::mean_error_m),
            runs: Vec::new(),
            winner: None,
        };
        for variant in variants {
            token.enter_round("Searching", search.runs.len(), search.planned);
            let trial =
                self.try_on(&under(&variant), picking.clone(), &[Predictor::Dpts], token)?;
            let hits = |score: &Score| {
                score.hits.map_or(0, |hits| hits[..SCORED].iter().filter(|&&hit| hit).count())
                    as f32
            };
            search.runs.push(Run {
                variant,
                clusters: trial.models.dpts.as_ref().map_or(0, |dpts| dpts.models.len()),
                mean_error_m: trial.mean(Predictor::Dpts, Score::mean_error_m),
                early_error_m: trial.mean(Predictor::Dpts, Score::early_error_m),
                accuracy: trial.mean(Predictor::Dpts, hits) / SCORED as f64,
            });
            so_far(&search);
        }

        let by_error = |a: &usize, b: &usize| {
            search.runs[*a].mean_error_m.total_cmp(&search.runs[*b].mean_error_m)
        };
        let run = (0..search.runs.len()).min_by(by_error).unwrap_or(0);
        let (predictors, split) =
            ([Predictor::Dpts, Predictor::Bdp, Predictor::Stay], study.settings.split);
        let trial = self.try_on(
            &under(&search.runs[run].variant),
            Fold { unseen: reporting, ..picking },
            &predictors,
            token,
        )?;
        let report = Evaluation::new(
            &predictors,
            trial.trips,
            &split.by.units(&study.data),
            (split, 1),
            study.seed,
            token,
        )?;
        search.winner = <[_; 3]>::try_from(report.curves).ok().map(|[dpts, bdp, stay]| Winner {
            run,
            dpts,
            bdp,
            stay,
        });
        Ok(search)
    }
}
