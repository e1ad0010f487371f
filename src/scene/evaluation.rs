//! The curves and the map of an evaluation.

use super::palette::{self, Ramp};
use super::trips::Legend;
use super::{Axis, Layer, Plot, ProjectedData, Series, marks};
use crate::analysis::evaluate::{Curves, Estimate, Evaluation, TripScore, percent_of};
use crate::analysis::predict::Predictor;
use crate::basemap::Tone;
use crate::numbers::{length, quantile, significant};

/// A line for each predictor that has the estimates, over its 95% band.
fn banded(
    curves: &[&Curves],
    estimates: fn(&Curves) -> Option<&[Estimate]>,
    scale: f64,
    tone: Tone,
) -> Vec<Series> {
    let (mut bands, mut lines) = (Vec::new(), Vec::new());
    for &curves in curves {
        let (predictor, Some(estimates)) = (curves.predictor, estimates(curves)) else { continue };
        let (colour, shape) = (marks::colour(predictor, tone), marks::line(predictor));
        let points = |read: fn(&Estimate) -> f64| {
            let point = |(step, estimate)| [percent_of(step) as f64, scale * read(estimate)];
            estimates.iter().enumerate().map(point).collect()
        };
        bands.push(Series::ribbon(colour, points(|e| e.low), points(|e| e.high)));
        lines.push(Series::new(predictor.name(), colour, shape, points(|e| e.value)));
    }
    bands.into_iter().chain(lines).collect()
}

pub fn error_plot(curves: &[&Curves], tone: Tone) -> Plot {
    let series = banded(curves, |curves| Some(&curves.error_m), 1.0, tone);
    Plot::by_completion("Mean error by completion", Axis::new("Error", "m", None), series)
}

pub fn accuracy_plot(curves: &[&Curves], tone: Tone) -> Plot {
    let series = banded(curves, |curves| curves.accuracy.as_deref(), 100.0, tone);
    Plot::by_completion("Trips put in their own cluster", Axis::new("Accuracy", "%", None), series)
}

/// A dot where each unseen trip ended, coloured by one predictor's mean error on it.
pub struct ErrorMap<'a> {
    trips: &'a [TripScore],
    place: usize,
}

impl<'a> ErrorMap<'a> {
    pub fn new(evaluation: &'a Evaluation, predictor: Predictor) -> Option<Self> {
        let place = evaluation.curves.iter().position(|curves| curves.predictor == predictor)?;
        Some(Self { trips: &evaluation.trips, place })
    }

    pub fn error_m(&self, trip: &TripScore) -> f64 {
        f64::from(trip.scores[self.place].mean_error_m())
    }

    fn top_m(&self) -> f64 {
        let some = self.trips.iter().step_by(self.trips.len() / 2000 + 1);
        let mut errors_m: Vec<_> = some.map(|trip| self.error_m(trip)).collect();
        significant(quantile(&mut errors_m, 0.95).unwrap_or(0.0).max(1.0), 2)
    }

    pub fn legend(&self, tone: Tone) -> Legend {
        Legend { ramp: Ramp::speed(tone), ends: ["error of 0".into(), length(self.top_m())] }
    }

    pub fn layer(&self, projected: &ProjectedData, tone: Tone) -> Layer {
        let (mut shades, top_m) = (vec![0; projected.data.len()], self.top_m());
        for trip in self.trips {
            shades[projected.data.trip(trip.trip).leg.fixes.end - 1] =
                ((self.error_m(trip) / top_m * 255.0) as u8).max(1);
        }
        let mut palette = Ramp::speed(tone).shades();
        palette[0] = palette::faint(tone).with_opacity(0.6);
        Layer::Dots { shades, palette }
    }
}
