//! A box of longitudes and latitudes.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{LatLon, wrap_degrees};

/// A box in degrees, edges included. It crosses the antimeridian when `west` exceeds `east`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    pub west: f64,
    pub south: f64,
    pub east: f64,
    pub north: f64,
}

impl Bounds {
    pub const fn new(west: f64, south: f64, east: f64, north: f64) -> Self {
        Self { west, south, east, north }
    }

    pub(crate) fn width(&self) -> f64 {
        self.east - self.west + if self.west > self.east { 360.0 } else { 0.0 }
    }

    pub fn contains(&self, LatLon { lat, lon }: LatLon) -> bool {
        let (past_west, before_east) = (lon >= self.west, lon <= self.east);
        let between = if self.west <= self.east {
            past_west && before_east
        } else {
            past_west || before_east
        };
        between && (self.south..=self.north).contains(&lat)
    }

    /// Whether the straight step between two positions touches it.
    pub fn is_met_by(&self, from: LatLon, to: LatLon) -> bool {
        let half = [self.width() / 2.0, (self.north - self.south) / 2.0];
        let start = [wrap_degrees(from.lon - self.west - half[0]), from.lat - self.south - half[1]];
        let step = [wrap_degrees(to.lon - from.lon), to.lat - from.lat];
        // The shares of the step that lie between each pair of edges must overlap.
        let (enters, leaves) = (0..2).fold((0.0f64, 1.0f64), |(enters, leaves), axis| {
            let [a, b] = [-half[axis], half[axis]].map(|edge| (edge - start[axis]) / step[axis]);
            (enters.max(a.min(b)), leaves.min(a.max(b)))
        });
        enters <= leaves
    }

    pub fn diagonal_m(&self) -> f64 {
        LatLon::new(self.south, self.west).distance_m(LatLon::new(self.north, self.east))
    }
}

/// How far some positions reach: the least and the most latitude, western longitude and eastern longitude.
#[derive(Clone, Copy)]
pub struct Reach([(f64, f64); 3]);

const NOWHERE: (f64, f64) = (f64::INFINITY, f64::NEG_INFINITY);

impl Default for Reach {
    fn default() -> Self {
        Self([NOWHERE; 3])
    }
}

impl Reach {
    #[inline]
    pub fn of(LatLon { lat, lon }: LatLon) -> Self {
        let (western, eastern) =
            if lon < 0.0 { ((lon, lon), NOWHERE) } else { (NOWHERE, (lon, lon)) };
        Self([(lat, lat), western, eastern])
    }

    /// Of many at once.
    pub fn of_all(positions: &[LatLon]) -> Self {
        let (mut low, mut high) = ([f64::INFINITY; 2], [f64::NEG_INFINITY; 2]);
        for &LatLon { lat, lon } in positions {
            for (axis, own) in [lat, lon].into_iter().enumerate() {
                low[axis] = if own < low[axis] { own } else { low[axis] };
                high[axis] = if own > high[axis] { own } else { high[axis] };
            }
        }
        match [(low[0], high[0]), (low[1], high[1])] {
            [lats, lons] if lons.1 < 0.0 => Self([lats, lons, NOWHERE]),
            [lats, lons] if lons.0 >= 0.0 => Self([lats, NOWHERE, lons]),
            _ => positions.iter().copied().map(Self::of).fold(Self::default(), Self::union),
        }
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        // No position is NaN, which the standard `min` and `max` pay for.
        let outer = |(low, high): (f64, f64), (other_low, other_high): (f64, f64)| {
            (
                if other_low < low { other_low } else { low },
                if other_high > high { other_high } else { high },
            )
        };
        Self(std::array::from_fn(|i| outer(self.0[i], other.0[i])))
    }

    /// The box around them, across the antimeridian if that is narrower.
    pub fn bounds(self) -> Option<Bounds> {
        let [lats, western, eastern] = self.0;
        let plain = Bounds::new(western.0.min(eastern.0), lats.0, western.1.max(eastern.1), lats.1);
        let across = Bounds::new(eastern.0, lats.0, western.1, lats.1);
        let crosses = western != NOWHERE && eastern != NOWHERE && across.width() < plain.width();
        (lats != NOWHERE).then_some(if crosses { across } else { plain })
    }
}

impl std::fmt::Display for Bounds {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{},{},{},{}", self.west, self.south, self.east, self.north)
    }
}

impl FromStr for Bounds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers: Result<Vec<f64>, _> = text.split(',').map(|n| n.trim().parse()).collect();
        let Ok(&[west, south, east, north]) = numbers.as_deref() else {
            return Err("a box is four numbers: west,south,east,north".into());
        };
        let on_earth =
            west.abs() <= 180.0 && east.abs() <= 180.0 && south >= -90.0 && north <= 90.0;
        if on_earth && south <= north {
            Ok(Self::new(west, south, east, north))
        } else {
            Err("a box is west,south,east,north in degrees, with south below north".into())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_the_short_way_round() {
        let around = |[a, b]: [f64; 2]| {
            Reach::of(LatLon::new(1.0, a)).union(Reach::of(LatLon::new(1.0, b))).bounds().unwrap()
        };
        assert_eq!(around([-1.0, 2.0]), Bounds::new(-1.0, 1.0, 2.0, 1.0));
        let across = around([-179.0, 178.0]);
        assert_eq!(across, Bounds::new(178.0, 1.0, -179.0, 1.0));
        assert!(
            across.contains(LatLon::new(1.0, 180.0)) && !across.contains(LatLon::new(1.0, 0.0))
        );
        assert_eq!(Reach::default().bounds(), None);
    }
}
