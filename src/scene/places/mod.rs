//! The maps and the plots of places.

mod difference;
mod marks;
mod outline;
mod plots;
mod presence;
mod search;

use rayon::prelude::*;

pub use difference::{Change, ChangeKind, Difference, SIDES};
pub use marks::{PlaceMark, PlaceMarks, PlaceName};
pub use plots::{Comparison, k_distance_plot, omega_plots};
pub use presence::PresencePlot;
pub use search::{Match, search};

use super::hues::overlaps;
use super::palette::{self, HUES};
use super::{Colour, Hues, Layer};
use crate::analysis::places::{Method, NOISE};
use crate::basemap::Tone;
use crate::engine::{Analysis, FoundPlaces, Staged};
use crate::error::Result;

/// One method's places, with their hues.
pub struct PlaceMap {
    pub found: Staged<FoundPlaces>,
    pub hues: Hues,
}

impl PlaceMap {
    /// A place takes the hue that its spot has in the first of the `models` that has the spot.
    /// They must be of the same fixes.
    pub fn new<'a>(found: Staged<FoundPlaces>, models: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut hues = vec![None; found.places.len()];
        for model in models {
            let inherited = model.hues.handed_on(hues.len(), shared_fixes(&model.found, &found));
            hues.iter_mut().zip(inherited).for_each(|(hue, inherited)| *hue = hue.or(inherited));
        }
        Self { found, hues: Hues::filled(hues) }
    }

    /// One of two sides. A spot has the colour that it has on the other, or else the one that it had on this.
    pub fn of_side(
        analysis: &Analysis,
        methods: [Method; 2],
        last: [Option<&Self>; 2],
        side: usize,
    ) -> Result<Self> {
        let (found, other) = (analysis.places(methods[side])?, last[1 - side]);
        // When both sides change, the left waits for the right, or they would not agree on new places.
        let is_changing = side == 0 && other.is_none_or(|other| other.found.method != methods[1]);
        let coming = is_changing.then(|| Self::of_side(analysis, methods, last, 1).ok()).flatten();
        analysis.token().check()?;
        Ok(Self::new(found, coming.as_ref().or(other).into_iter().chain(last[side])))
    }

    pub fn colour(&self, place: usize, tone: Tone) -> Colour {
        palette::hue(self.hues.0[place].into(), tone)
    }

    pub fn layer(&self, tone: Tone) -> Layer {
        let shade = |&label: &u32| self.hues.0.get(label as usize).map_or(0, |hue| hue + 1);
        let noise = palette::grey(tone).with_opacity(0.42);
        let hues = (0..HUES).map(|hue| palette::hue(hue, tone));
        let shades = self.found.clustering.labels.par_iter().map(shade).collect();
        Layer::Dots { shades, palette: [noise].into_iter().chain(hues).collect() }
    }
}

/// Each pair of a place of `a` and one of `b` that share fixes, and how many; the largest first.
fn shared_fixes(a: &FoundPlaces, b: &FoundPlaces) -> Vec<([usize; 2], usize)> {
    let pairs = a.clustering.labels.iter().zip(&b.clustering.labels);
    let kept = pairs.filter(|&(&a, &b)| a != NOISE && b != NOISE);
    overlaps(kept.map(|(&a, &b)| (a as usize, b as usize)))
}
