//! A quick look at the places in view, while those of very many fixes are being found.

use rayon::prelude::*;

use super::{PlaceMap, layer, shared_fixes};
use crate::analysis::places::{Clustering, Method};
use crate::basemap::Tone;
use crate::engine::{Analysis, Staged};
use crate::error::Result;
use crate::geo::WorldPoint;
use crate::scene::{Hues, Layer, ProjectedData, Viewport};

/// About this many fixes are clustered, unless MinPts is too small to be shared among so few.
const FIXES: usize = 1_000_000;
/// Data of fewer fixes is quick enough as it is.
const LEAST_FIXES: usize = 3 * FIXES;
/// Of the view's size, on each side, so that fixes at its edge have their neighbours.
const MARGIN: f64 = 0.05;

/// The places among an even sample of the fixes in view, with MinPts thinned as they are.
pub struct PlacePreview {
    /// It has one in so many fixes.
    pub stride: usize,
    pub fixes: Vec<u32>,
    pub clustering: Clustering,
}

impl PlacePreview {
    pub fn suits(projected: &ProjectedData) -> bool {
        projected.data.len() >= LEAST_FIXES
    }

    /// `None` if the method has none, or if it would save little.
    pub fn of(
        analysis: &Analysis,
        method: Method,
        viewport: Viewport,
    ) -> Result<Staged<Option<Self>>> {
        let projected = ProjectedData::of(analysis)?;
        // Counted as a byte for each fix of the data, which it does not exceed by much.
        analysis.stage_of_fixes(("preview", (method, viewport)), 1, || {
            Self::new(analysis, (&projected.points, viewport), method, FIXES)
        })
    }

    /// Of about `count` fixes.
    pub fn new(
        analysis: &Analysis,
        (points, viewport): (&[WorldPoint], Viewport),
        method: Method,
        count: usize,
    ) -> Result<Option<Self>> {
        let (to_pixels, size) = (viewport.to_pixels(), viewport.pixels.map(|side| side as f64));
        let is_in_view = |&fix: &u32| {
            let at = to_pixels(points[fix as usize]);
            (0..2).all(|axis| (at[axis] - size[axis] / 2.0).abs() <= (0.5 + MARGIN) * size[axis])
        };
        let (all, step) = (0..points.len() as u32, points.len() / 10_000 + 1);
        let in_view = step * all.clone().step_by(step).filter(is_in_view).count();
        let mut strides = (1..=in_view.div_ceil(count).max(1)).rev();
        let thinned = strides.find_map(|stride| Some((stride, method.finder().thinned(stride)?)));
        let Some((stride, method)) =
            thinned.filter(|(stride, _)| 3 * in_view / stride <= points.len())
        else {
            return Ok(None);
        };
        let some = all.into_par_iter().step_by(stride).with_min_len(1 << 14);
        let fixes: Vec<_> = some.filter(is_in_view).collect();
        let clustering =
            Clustering::by(method, &analysis.data().of_fixes(&fixes), analysis.token())?;
        Ok(Some(Self { stride, fixes, clustering }))
    }

    /// The share of its fixes that it takes for a place, or for noise, as the `exact` places do.
    pub fn agreement(&self, exact: &Clustering) -> f64 {
        let agrees = |&(own, &fix): &(usize, &u32)| {
            self.clustering.place_of(own).is_some() == exact.place_of(fix as usize).is_some()
        };
        self.fixes.iter().enumerate().filter(agrees).count() as f64 / self.fixes.len() as f64
    }

    /// With the colours that the spots had on the `last` map.
    pub fn layer(&self, projected: &ProjectedData, last: Option<&PlaceMap>, tone: Tone) -> Layer {
        let (places, labels) = (self.clustering.sizes.len(), &self.clustering.labels);
        let inherited = last.map_or(vec![None; places], |last| {
            let old = self.fixes.par_iter().map(|&fix| last.found.clustering.labels[fix as usize]);
            last.hues.handed_on(places, shared_fixes(&old.collect::<Vec<_>>(), labels))
        });
        let points = self.fixes.par_iter().map(|&fix| projected.points[fix as usize]).collect();
        Layer::Own(points, layer(labels, &Hues::filled(inherited), tone).into())
    }
}
