//! Choosing a model for one object, by its validation part alone.

use super::{Forecaster, History, Model, ModelInput, VisitForecast};
use crate::error::Result;

/// A rival's gain must be this many standard errors. Validation parts are short, and among seven
/// rivals one often wins by luck.
const CLEARLY: f64 = 2.0;

pub(super) struct Auto;

impl Forecaster for Auto {
    fn name(&self) -> &'static str {
        "auto"
    }

    fn trains_networks(&self) -> bool {
        true
    }

    fn forecast(&self, input: &ModelInput) -> Result<VisitForecast> {
        let named = |model: Model| Ok((model.name(), (input.other)(model)?));
        let is_rival = |model: &Model| ![Model::Precedents, Model::Auto].contains(model);
        let (name, usual) = named(Model::Precedents)?;
        let rivals =
            Model::ALL.into_iter().filter(is_rival).map(named).collect::<Result<Vec<_>>>()?;
        let rivals = rivals.iter().map(|(name, forecast)| (*name, &**forecast));
        Ok(choose(input.history, (name, &usual), rivals))
    }
}

/// The `usual` forecast, unless a rival is clearly better; then the best of those.
pub(super) fn choose<'a>(
    history: &History,
    usual: (&'static str, &'a VisitForecast),
    rivals: impl Iterator<Item = (&'static str, &'a VisitForecast)>,
) -> VisitForecast {
    let errors_m = |forecast: &'a VisitForecast| {
        history.errors_m(history.validation().start, &forecast.validation)
    };
    let gain_m = |rival| {
        let gains: Vec<_> =
            errors_m(usual.1).zip(errors_m(rival)).map(|(usual, rival)| usual - rival).collect();
        let count = gains.len() as f64;
        let mean = gains.iter().sum::<f64>() / count;
        let variance = gains.iter().map(|gain| (gain - mean).powi(2)).sum::<f64>() / (count - 1.0);
        (mean > CLEARLY * (variance / count).sqrt()).then_some(mean)
    };
    let winners = rivals.filter_map(|rival| Some((gain_m(rival.1)?, rival)));
    let (name, forecast) =
        winners.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(usual, |(_, rival)| rival);
    // A model that only gives a position borrows the usual one's places.
    let ranked = if forecast.rankings.is_empty() { usual.1 } else { forecast };
    VisitForecast { chosen: Some(name), rankings: ranked.rankings.clone(), ..forecast.clone() }
}
