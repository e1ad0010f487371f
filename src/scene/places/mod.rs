//! The maps and the plots of places.

mod difference;
mod marks;
mod outline;
mod plots;
mod presence;
mod preview;
mod search;

use rayon::prelude::*;

pub use difference::{Change, ChangeKind, Difference, SIDES};
pub use marks::{PlaceMark, PlaceMarks, PlaceName};
pub use plots::{Comparison, k_distance_plot, omega_plots};
pub use presence::PresencePlot;
pub use preview::PlacePreview;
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
            let shared = shared_fixes(&model.found.clustering.labels, &found.clustering.labels);
            let inherited = model.hues.handed_on(hues.len(), shared);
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
        layer(&self.found.clustering.labels, &self.hues, tone)
    }
}

fn layer(labels: &[u32], hues: &Hues, tone: Tone) -> Layer {
    // Noise has the highest label, and so takes the last.
    let of_places = Vec::from_iter(hues.0.iter().map(|hue| hue + 1).chain([0]));
    let shade = |&label: &u32| of_places[(label as usize).min(of_places.len() - 1)];
    let noise = palette::grey(tone).with_opacity(0.42);
    let palette = [noise].into_iter().chain((0..HUES).map(|hue| palette::hue(hue, tone))).collect();
    Layer::Dots { shades: labels.par_iter().with_min_len(1 << 16).map(shade).collect(), palette }
}

/// Each pair of a place of `a` and one of `b` that share fixes, and how many; the largest first.
fn shared_fixes(a: &[u32], b: &[u32]) -> Vec<([usize; 2], usize)> {
    let kept = a.iter().zip(b).filter(|&(&a, &b)| a != NOISE && b != NOISE);
    overlaps(kept.map(|(&a, &b)| (a as usize, b as usize)))
}
