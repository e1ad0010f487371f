//! All that one predictor has learned, without the trips that it learned from.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Arrival, Circles, Classifier, Evidence, Guess, Neighbours, Predictor, Threshold};
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::numbers::counted;
use crate::trajectory::{Dataset, Trip};

/// A model file holds this as it is. A change to any type in it needs a new format of that file.
#[derive(Serialize, Deserialize)]
pub struct Trained {
    pub predictor: Predictor,
    pub threshold: Threshold,
    /// Every predictor's circles, regions and arrival come from these.
    pub neighbours: Arc<Neighbours>,
    pub bdp: Option<Arc<Classifier>>,
    pub dpts: Option<Arc<Classifier>>,
}

/// All that is said of one unfinished trip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TripGuess {
    pub guess: Guess,
    pub circles: Circles,
    /// `None` if the training trips had no times.
    pub arrival: Option<Arrival>,
    pub is_unfamiliar: bool,
}

/// A sentence for the user, if they are.
pub fn too_few_trips(trips: usize) -> Option<String> {
    let few = counted(trips, "trip");
    (trips < 24).then(|| {
        format!("With only {few} to learn from, guesses and circles are rough. Use 30 or more.")
    })
}

impl Trained {
    pub fn guesses(&self, unfinished: &Dataset, token: &CancelToken) -> Result<Vec<TripGuess>> {
        token.begin("Predicting", unfinished.trip_count());
        let one = |trip| token.advance(1).and_then(|()| self.guess(&unfinished.trip(trip), token));
        token.timed("predict", || (0..unfinished.trip_count()).into_par_iter().map(one).collect())
    }

    fn guess(&self, trip: &Trip, token: &CancelToken) -> Result<TripGuess> {
        let (neighbours, last) = (&self.neighbours, trip.positions.len() - 1);
        let verdict = |classifier: &Option<Arc<Classifier>>| -> Result<_> {
            let all =
                classifier.as_ref().map(|own| own.follow(trip, &[last], token)).transpose()?;
            Ok(all.flatten().map(|verdicts| verdicts[0]))
        };
        let suggestions = neighbours.suggestions(trip, last);
        let cloud = &suggestions.cloud;
        let evidence = Evidence {
            position: trip.positions[last],
            bdp: verdict(&self.bdp)?,
            dpts: verdict(&self.dpts)?,
            neighbours: Some(neighbours.forecast(cloud)),
        };
        let guess = self.predictor.guess(&evidence, self.threshold);
        let guess = guess.ok_or(Error::Bug("a trip got no prediction".into()))?;
        Ok(TripGuess {
            guess,
            circles: neighbours.circles(cloud, guess.destination),
            arrival: neighbours.arrival(&suggestions),
            is_unfamiliar: neighbours.is_unfamiliar(cloud),
        })
    }

    /// Whether it can be used without a panic, wherever it was read from.
    pub fn is_sound(&self) -> bool {
        let has = |classifier: &Option<Arc<Classifier>>, is_needed: bool| {
            classifier.as_ref().map_or(!is_needed, |own| own.is_sound())
        };
        self.neighbours.is_sound()
            && has(&self.bdp, self.predictor.needs_bdp())
            && has(&self.dpts, self.predictor.needs_dpts())
    }
}
