//! Discs, arrows and labels that stand on a map, and the scale that gives them their sizes.

use super::Colour;
use super::figure::{Key, Swatch};
use super::routes::RouteArrow;
use crate::geo::WorldPoint;
use crate::numbers::amount;

/// Drawn in this order. Sizes are in points.
#[derive(Clone, Default)]
pub struct Symbols {
    pub discs: Vec<(WorldPoint, f32, Colour)>,
    pub arrows: Vec<RouteArrow>,
    /// The most important first, each with the radius that it keeps clear of.
    pub labels: Vec<(WorldPoint, f32, String)>,
}

/// Widths and areas in proportion to amounts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SizeScale {
    /// The amount that has the full size.
    pub top: f64,
}

impl SizeScale {
    pub fn up_to(amounts: impl IntoIterator<Item = f64>) -> Self {
        Self { top: amounts.into_iter().fold(f64::MIN_POSITIVE, f64::max) }
    }

    pub fn width(self, amount: f64) -> f32 {
        (8.0 * amount / self.top).max(0.8) as f32
    }

    pub fn radius(self, amount: f64) -> f32 {
        (12.0 * (amount / self.top).sqrt()).max(1.5) as f32
    }

    /// Up to three round amounts from `least` on, of which the last names the `unit`.
    pub fn keys(
        self,
        (unit, least): (&str, f64),
        colour: Colour,
        swatch: fn(Self, f64) -> Swatch,
    ) -> Vec<Key> {
        let power = 10f64.powf(self.top.log10().floor());
        let round = [5.0, 2.0, 1.0, 0.5, 0.2, 0.1].map(|times| times * power);
        let shown = round.into_iter().filter(|amount| (least..=self.top).contains(amount)).take(3);
        let key = |(number, value)| {
            let text =
                if number == 0 { format!("{} {unit}", amount(value)) } else { amount(value) };
            Key::new(&text, swatch(self, value), colour)
        };
        let mut keys: Vec<_> = shown.enumerate().map(key).collect();
        keys.reverse();
        keys
    }

    pub fn bar(self, amount: f64) -> Swatch {
        Swatch::Width(self.width(amount))
    }

    pub fn disc(self, amount: f64) -> Swatch {
        Swatch::Disc(self.radius(amount))
    }
}
