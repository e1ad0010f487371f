//! Errors in metres, pooled over windows and spread over seeds.

use std::sync::Arc;

use super::{Group, History, Model, VisitForecast};
use crate::geo::LatLon;

/// Sums over some windows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Errors {
    windows: f64,
    sum_m: f64,
    squares_m2: f64,
    /// Those in which the true place was the first of a ranking, and in it at all.
    hits: Option<[f64; 2]>,
}

impl Errors {
    /// Of `guesses`, the first of which is for the visit `first`.
    fn new(history: &History, first: usize, guesses: &[LatLon]) -> Self {
        let one =
            |metres| Self { windows: 1.0, sum_m: metres, squares_m2: metres * metres, hits: None };
        Self::pooled(history.errors_m(first, guesses).map(one))
    }

    pub fn of_scored(history: &History, forecast: &VisitForecast) -> Self {
        let ranks = forecast.rankings.iter().zip(&history.visits[history.scored()]);
        let ranks = ranks.filter_map(|(ranking, visit)| ranking.rank(visit.place));
        let hits = [ranks.clone().filter(|&rank| rank == 0).count() as f64, ranks.count() as f64];
        let hits = (!forecast.rankings.is_empty()).then_some(hits);
        Self { hits, ..Self::new(history, history.first_scored, &forecast.scored) }
    }

    /// How often the true place was the first, and among the first five, if all were ranked.
    pub fn accuracy(self) -> Option<[f64; 2]> {
        Some(self.hits?.map(|hits| hits / self.windows))
    }

    fn pooled(parts: impl Iterator<Item = Self>) -> Self {
        parts.fold(Self { hits: Some([0.0; 2]), ..Self::default() }, |all, one| Self {
            windows: all.windows + one.windows,
            sum_m: all.sum_m + one.sum_m,
            squares_m2: all.squares_m2 + one.squares_m2,
            hits: all.hits.zip(one.hits).map(|(all, one)| [all[0] + one[0], all[1] + one[1]]),
        })
    }

    pub fn mae_m(self) -> f64 {
        self.sum_m / self.windows
    }

    pub fn rmse_m(self) -> f64 {
        (self.squares_m2 / self.windows).sqrt()
    }
}

/// The mean, the least and the most over the seeds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SeedRange {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

impl SeedRange {
    fn of(values: impl ExactSizeIterator<Item = f64> + Clone) -> Self {
        let (low, high) =
            (values.clone().fold(f64::INFINITY, f64::min), values.clone().fold(0.0, f64::max));
        let mean = (values.clone().sum::<f64>() / values.len() as f64).clamp(low, high);
        Self { mean, low, high }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ErrorSummary {
    pub mae_m: SeedRange,
    pub rmse_m: SeedRange,
    pub validation_mae_m: f64,
    /// At 1 and at 5, as the mean over the seeds, if the model ranks places.
    pub accuracy: Option<[f64; 2]>,
}

/// One model's result for every history and seed.
#[derive(Clone)]
pub struct Scores {
    pub model: Model,
    pub window: usize,
    histories: Vec<Arc<History>>,
    /// For each seed and history: the scored part, and the validation part.
    errors: Vec<Vec<[Errors; 2]>>,
    /// For each history, what `auto` took under the first seed.
    pub chosen: Vec<Option<&'static str>>,
}

impl Scores {
    /// `forecasts` has every history of the first seed, then those of the next.
    pub fn new(
        model: Model,
        window: usize,
        histories: &[Arc<History>],
        forecasts: &[Arc<VisitForecast>],
    ) -> Self {
        let both = |(history, forecast): (&Arc<History>, &Arc<VisitForecast>)| {
            [
                Errors::of_scored(history, forecast),
                Errors::new(history, history.validation().start, &forecast.validation),
            ]
        };
        let seeds = forecasts.chunks(histories.len());
        let errors = seeds.map(|seed| histories.iter().zip(seed).map(both).collect()).collect();
        let chosen = forecasts[..histories.len()].iter().map(|forecast| forecast.chosen).collect();
        Self { model, window, histories: histories.to_vec(), errors, chosen }
    }

    /// Over all windows of the histories that `count`, if there are any.
    fn among(&self, counts: impl Fn(&History) -> bool) -> Option<ErrorSummary> {
        self.histories.iter().find(|history| counts(history))?;
        let pooled = |part: usize| -> Vec<_> {
            let of_seed = |seed: &Vec<[Errors; 2]>| {
                let counted =
                    self.histories.iter().zip(seed).filter(|(history, _)| counts(history));
                Errors::pooled(counted.map(|(_, both)| both[part]))
            };
            self.errors.iter().map(of_seed).collect()
        };
        let (scored, validation) = (pooled(0), pooled(1));
        Some(ErrorSummary {
            mae_m: SeedRange::of(scored.iter().map(|errors| errors.mae_m())),
            rmse_m: SeedRange::of(scored.iter().map(|errors| errors.rmse_m())),
            validation_mae_m: Errors::pooled(validation.into_iter()).mae_m(),
            accuracy: Errors::pooled(scored.into_iter()).accuracy(),
        })
    }

    /// Of one group, or of all.
    pub fn of_group(&self, group: Option<Group>) -> Option<ErrorSummary> {
        self.among(|history| group.is_none_or(|group| group == history.group))
    }

    pub fn of_object(&self, object: &str) -> Option<ErrorSummary> {
        self.among(|history| &*history.object == object)
    }
}
