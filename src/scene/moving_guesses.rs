//! The unseen trips that are under way at one time of a playback, each with its guess.

use super::time::Playback;
use crate::analysis::evaluate::Moments;
use crate::analysis::predict::Predictor;
use crate::basemap::Tone;
use crate::engine::{Analysis, FoldModels};
use crate::error::Result;
use crate::geo::{LatLon, WorldPoint};

/// More lines than these could not be followed by eye.
const MOST_TRIPS: usize = 200;

pub struct MovingGuess {
    pub trip: usize,
    pub at: WorldPoint,
    /// The last that it has passed, within the trip.
    pub fix: usize,
    /// From the last twentieth of its way that it has passed.
    pub guess: LatLon,
    pub end: LatLon,
}

pub struct MovingGuesses {
    pub shown: Vec<MovingGuess>,
    pub under_way: usize,
}

impl MovingGuesses {
    /// It shows none while the `predictor` is not trained.
    pub fn at(
        analysis: &Analysis,
        (trained, predictor): (&FoldModels, Predictor),
        (playback, at_ms): (&Playback, i64),
    ) -> Result<Self> {
        let (data, threshold) = (analysis.data(), analysis.settings().predict.threshold);
        let movers = playback.frame(at_ms, 0.0, Tone::Light).movers;
        let is_unseen = |trip: &usize| trained.fold.unseen.binary_search(trip).is_ok();
        let unseen = movers
            .iter()
            .filter_map(|mover| Some((data.trip_of(mover.fix).filter(is_unseen)?, mover)));
        let (mut shown, models) = (Vec::new(), trained.models.only_for(predictor));
        for (number, mover) in unseen.clone().take(MOST_TRIPS) {
            let (trip, asked) = (data.trip(number), (data, &[number][..], Moments::Completions));
            let (fix, evidence) =
                (mover.fix - trip.leg.fixes.start, analysis.evidence(&models, asked)?);
            let step = Moments::Completions.fixes(&trip).iter().rposition(|&own| own <= fix);
            let guess = step.and_then(|step| predictor.guess(&evidence[0][step], threshold));
            let (at, end) = (mover.at, trip.destination());
            shown.extend(guess.map(|own| MovingGuess {
                trip: number,
                at,
                fix,
                guess: own.destination,
                end,
            }));
        }
        Ok(Self { shown, under_way: unseen.count() })
    }
}

impl MovingGuess {
    pub fn error_m(&self) -> f64 {
        self.guess.distance_m(self.end)
    }
}
