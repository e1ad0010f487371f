//! The two baselines that every table shows.

use std::collections::HashMap;
use std::ops::Range;

use super::{Forecaster, History, ModelInput, Ranking, VisitForecast};
use crate::error::Result;

/// The next place is the current one.
pub(super) struct Stay;

impl Forecaster for Stay {
    fn name(&self) -> &'static str {
        "stay"
    }

    fn forecast(&self, &ModelInput { history, .. }: &ModelInput) -> Result<VisitForecast> {
        VisitForecast::by(history, |part| {
            Ok(part.map(|visit| (history.position(visit - 1), None)).collect())
        })
    }
}

pub(super) struct Markov;

impl Forecaster for Markov {
    fn name(&self) -> &'static str {
        "markov"
    }

    fn forecast(&self, input: &ModelInput) -> Result<VisitForecast> {
        markov(input.history)
    }
}

/// The place that most often followed the last two, else the last one, else the current place.
fn markov(history: &History) -> Result<VisitForecast> {
    let place = |visit: usize| history.visits[visit].place;
    let contexts = |visit: usize| {
        [(visit.checked_sub(2).map(place), place(visit - 1)), (None, place(visit - 1))]
    };
    VisitForecast::by(history, |part: Range<usize>| {
        // After each context, each place with its count, from the most recent.
        let mut followers = HashMap::<_, Vec<(usize, f32)>>::new();
        for visit in 1..part.start {
            for &context in &contexts(visit)[usize::from(visit == 1)..] {
                let own = followers.entry(context).or_default();
                let before = own.extract_if(.., |one| one.0 == place(visit)).next();
                own.insert(0, (place(visit), before.map_or(1.0, |(_, count)| count + 1.0)));
            }
        }
        let guess = |visit| {
            let known = contexts(visit).map(|context| followers.get(&context));
            let mut places = Vec::<(usize, f32)>::new();
            // What only the shorter context knows fills up the list, with no probability.
            for own in known.into_iter().flatten() {
                let sum = own.iter().map(|one| one.1).sum::<f32>();
                let scale = if places.is_empty() { 1.0 / sum } else { 0.0 };
                for (next, count) in Ranking::of(own.iter().copied()).0 {
                    places.extend(
                        places.iter().all(|one| one.0 != next).then_some((next, count * scale)),
                    );
                }
            }
            places.extend(places.is_empty().then_some((place(visit - 1), 1.0)));
            (history.places[places[0].0], Some(Ranking::of(places)))
        };
        Ok(part.map(guess).collect())
    })
}
