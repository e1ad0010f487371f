//! How each predictor looks, wherever it appears.

use super::{Colour, Shape, palette};
use crate::analysis::predict::Predictor;
use crate::basemap::Tone;

/// Each predictor has a shape of its own, so that colour is never the only cue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marker {
    /// Of a convex shape of radius 1. A circle has none.
    pub corners: &'static [[f32; 2]],
    /// On the map, in points. Predictors often agree, so each fits inside a larger one.
    pub radius: f32,
}

/// Corners, a radius and a hue. Grey is for the baseline.
type Look = (&'static [[f32; 2]], f32, Option<usize>);

/// Of each predictor in turn.
const LOOKS: [Look; 6] = [
    (&[], 8.5, Some(3)),
    (&[[-0.85, -0.85], [0.85, -0.85], [0.85, 0.85], [-0.85, 0.85]], 11.0, Some(0)),
    (&[[0.0, -1.05], [1.05, 0.8], [-1.05, 0.8]], 7.5, Some(2)),
    (&[[-1.05, -0.8], [1.05, -0.8], [0.0, 1.05]], 8.0, Some(6)),
    (&[[0.0, -1.2], [1.2, 0.0], [0.0, 1.2], [-1.2, 0.0]], 9.0, Some(1)),
    (&[[-1.1, -0.4], [1.1, -0.4], [1.1, 0.4], [-1.1, 0.4]], 7.0, None),
];

pub fn marker(predictor: Predictor) -> Marker {
    let (corners, radius, _) = LOOKS[predictor as usize % LOOKS.len()];
    Marker { corners, radius }
}

pub fn colour(predictor: Predictor, tone: Tone) -> Colour {
    let number = predictor as usize;
    let hue = LOOKS.get(number).map_or(Some(number % palette::HUES), |look| look.2);
    hue.map_or(palette::grey(tone), |hue| palette::hue(hue, tone))
}

/// A predictor that falls back on another shares its curve, which shows between the dashes.
pub fn line(predictor: Predictor) -> Shape {
    if predictor.about().models.len() == 1 { Shape::Line } else { Shape::Dashes }
}
