//! The two baselines that every table shows.

use std::collections::HashMap;
use std::ops::Range;

use super::{Forecaster, History, ModelInput, VisitForecast};
use crate::error::Result;

/// The next place is the current one.
pub(super) struct Stay;

impl Forecaster for Stay {
    fn name(&self) -> &'static str {
        "stay"
    }

    fn forecast(&self, &ModelInput { history, .. }: &ModelInput) -> Result<VisitForecast> {
        Ok(VisitForecast::by(history, |part| {
            part.map(|visit| history.position(visit - 1)).collect()
        }))
    }
}

pub(super) struct Markov;

impl Forecaster for Markov {
    fn name(&self) -> &'static str {
        "markov"
    }

    fn forecast(&self, input: &ModelInput) -> Result<VisitForecast> {
        Ok(markov(input.history))
    }
}

/// The place that most often followed the last two, else the last one, else the current place.
fn markov(history: &History) -> VisitForecast {
    let place = |visit: usize| history.visits[visit].place;
    let contexts = |visit: usize| {
        [(visit.checked_sub(2).map(place), place(visit - 1)), (None, place(visit - 1))]
    };
    VisitForecast::by(history, |part: Range<usize>| {
        let (mut counts, mut likeliest) = (HashMap::new(), HashMap::new());
        for visit in 1..part.start {
            for context in &contexts(visit)[usize::from(visit == 1)..] {
                let count = counts.entry((*context, place(visit))).or_insert(0);
                *count += 1;
                // Of two that are as frequent, the more recent.
                let best = likeliest.entry(*context).or_insert((0, 0));
                if *count >= best.0 {
                    *best = (*count, place(visit));
                }
            }
        }
        let guess = |visit| {
            contexts(visit)
                .iter()
                .find_map(|context| likeliest.get(context))
                .map_or(place(visit - 1), |best| best.1)
        };
        part.map(|visit| history.places[guess(visit)]).collect()
    })
}
