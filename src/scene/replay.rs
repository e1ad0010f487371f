//! A trip told fix by fix, with what the models made of each, and its plots.

use super::marks::{self, colour};
use super::{Axis, Colour, Extent, Plot, Series, Shape, palette};
use crate::analysis::evaluate::{Moments, completions};
use crate::analysis::predict::{DensityModel, Evidence, Guess, Predictor, Threshold};
use crate::basemap::Tone;
use crate::engine::{Analysis, Models, Staged};
use crate::error::Result;
use crate::geo::{Aspect, LatLon};
use crate::numbers::quantile;
use crate::trajectory::{Dataset, Trip};

pub struct Replay {
    pub models: Models,
    pub density: Staged<DensityModel>,
    pub threshold: Threshold,
    data: Staged<Dataset>,
    /// The trip's number in its data.
    pub number: usize,
    /// `None` for an unfinished trip.
    pub destination: Option<LatLon>,
    /// These two have an item for each fix.
    pub completion: Vec<f64>,
    pub evidence: Vec<Evidence>,
}

impl Replay {
    pub fn unfinished(
        analysis: &Analysis,
        models: &Models,
        data: &Staged<Dataset>,
        number: usize,
    ) -> Result<Self> {
        let trip = data.trip(number);
        Ok(Self {
            evidence: analysis.evidence(models, (data, &[number], Moments::EveryFix))?.concat(),
            completion: completions(&trip),
            destination: None,
            models: models.clone(),
            density: analysis.density_model(models)?,
            data: data.clone(),
            threshold: analysis.settings().predict.threshold,
            number,
        })
    }

    /// With its last fix as the true destination.
    pub fn finished(self) -> Self {
        Self { destination: Some(self.trip().destination()), ..self }
    }

    pub fn is_of(&self, data: &Staged<Dataset>) -> bool {
        self.data == *data
    }

    pub fn trip(&self) -> Trip<'_> {
        self.data.trip(self.number)
    }

    pub fn last_fix(&self) -> usize {
        self.completion.len() - 1
    }

    pub fn guess(&self, fix: usize, predictor: Predictor) -> Option<Guess> {
        predictor.guess(&self.evidence[fix], self.threshold)
    }

    pub fn error_m(&self, fix: usize, predictor: Predictor) -> Option<f64> {
        Some(self.guess(fix, predictor)?.destination.distance_m(self.destination?))
    }

    /// The trip and all its guesses, so that the map need not move while it plays.
    pub fn extent(&self, aspect: Aspect, predictors: &[Predictor]) -> Extent {
        let positions = self.trip().positions;
        let fixes = (0..positions.len()).rev().step_by(positions.len() / 200 + 1);
        let guesses = fixes.flat_map(|fix| {
            predictors.iter().filter_map(move |&predictor| self.guess(fix, predictor))
        });
        let guessed = guesses.map(|guess| guess.destination);
        Extent::around(aspect, positions.iter().copied().chain(guessed))
    }

    /// A value that holds from each fix until the next, against completion.
    fn steps(
        &self,
        name: &str,
        colour: Colour,
        shape: Shape,
        value: impl Fn(usize) -> Option<f64>,
    ) -> Series {
        const MOST_STEPS: usize = 400;
        let (mut points, last) = (Vec::<[f64; 2]>::new(), self.last_fix());
        for fix in (0..last).step_by(last / MOST_STEPS + 1).chain([last]) {
            let percent = self.completion[fix] * 100.0;
            points.extend(points.last().map(|&[_, held]| [percent, held]));
            points.extend(value(fix).map(|value| [percent, value]));
        }
        Series { name: name.into(), colour, shape, points }
    }

    pub fn error_plot(&self, predictors: &[Predictor], tone: Tone) -> Plot {
        let series = |&predictor: &Predictor| {
            let error_m = |fix| self.error_m(fix, predictor);
            self.steps(predictor.name(), colour(predictor, tone), marks::line(predictor), error_m)
        };
        let series = predictors.iter().map(series).collect();
        Plot::by_completion("Error by completion", Axis::new("Error", "m", None), series)
    }

    /// How sure a predictor is: the circles of `neighbours`, or the confidences that DPTS compares.
    pub fn confidence_plot(&self, predictor: Predictor, tone: Tone) -> Plot {
        if !predictor.needs_bdp() {
            let colour = colour(Predictor::Neighbours, tone);
            let circles = |fix: usize| Some(self.evidence[fix].neighbours?.circles);
            let series = vec![
                self.steps("50%", colour, Shape::Line, |fix| Some(circles(fix)?.half_m)),
                self.steps("90%", colour, Shape::Dashes, |fix| Some(circles(fix)?.most_m)),
            ];
            let radius = Axis::new("Radius", "m", None);
            return Plot::by_completion("Confidence: radii of neighbours", radius, series);
        }
        let confidence =
            |of: Predictor, fix: usize| Some(of.verdict(&self.evidence[fix])?.confidence);
        let [bdp, dpts] = [Predictor::Bdp, Predictor::Dpts].map(|of| {
            self.steps(of.name(), colour(of, tone), Shape::Line, |fix| confidence(of, fix))
        });
        let bar = self.steps("threshold", palette::grey(tone), Shape::Dashes, |fix| {
            Some(self.threshold.bar(confidence(Predictor::Bdp, fix)?))
        });
        Plot::by_completion("Confidence", Axis::new("Confidence", "", None), vec![bdp, dpts, bar])
    }
}

/// The first of `trips` that is long enough to be worth watching, whatever its errors.
pub fn typical(data: &Dataset, trips: &[usize]) -> usize {
    let reach_m = |trip: Trip| trip.origin().distance_m(trip.destination());
    let mut reaches_m: Vec<_> =
        trips.iter().take(500).map(|&trip| reach_m(data.trip(trip))).collect();
    let [low_m, high_m] = [0.7, 0.95].map(|share| quantile(&mut reaches_m, share).unwrap_or(0.0));
    let is_long = |&trip: &usize| {
        data.trip(trip).positions.len() >= 12
            && (low_m..=high_m).contains(&reach_m(data.trip(trip)))
    };
    trips.iter().copied().find(is_long).unwrap_or(trips[0])
}
