//! A raster layer of a map: how to draw every fix of a data set.

use std::ops::Range;

use super::Colour;
use super::palette::Ramp;
use crate::geo::WorldPoint;

/// A *shade* is a fix's place in the layer's palette.
#[derive(Clone, Debug)]
pub enum Layer {
    /// A dot for each fix. Shade 0 is noise: smaller, and underneath.
    Dots { shades: Vec<u8>, palette: Vec<Colour> },
    /// Drawn in order. `shades` may be empty if every line has a colour.
    Lines { lines: Vec<Line>, shades: Vec<u8>, palette: Vec<Colour> },
    /// Fixes for each pixel, on a logarithmic scale.
    Density(Ramp),
    /// The ground within an odd number of these closed rings.
    Area { rings: Vec<Vec<WorldPoint>>, colour: Colour },
    /// Discs at points of its own.
    Discs { discs: Vec<(WorldPoint, Colour)>, radius_points: f32 },
    /// Square cells, row by row from the `corner`, with a `side` in the world's units.
    Cells { corner: WorldPoint, side: f64, columns: usize, shades: Vec<u8>, palette: Vec<Colour> },
    /// A layer that is of these points, in place of the fixes.
    Own(Vec<WorldPoint>, Box<Layer>),
    /// Drawn in order.
    Stack(Vec<Layer>),
}

impl Layer {
    /// In points: that of noise, and that of the other dots. Few `dots` can afford to be larger.
    pub fn dot_radii(zoom: f64, dots: usize) -> [f32; 2] {
        let sparseness = 4.3 - (dots as f32).log10();
        let closeness = ((zoom as f32 - 12.0) / 5.0).max(sparseness).clamp(0.0, 1.0);
        [0.65 + 0.75 * closeness, 2.1 + 0.5 * closeness]
    }
}

/// A line through a run of fixes.
#[derive(Clone, Debug)]
pub struct Line {
    pub fixes: Range<usize>,
    /// `None` gives each segment the shade of the fix that ends it.
    pub colour: Option<Colour>,
    pub width_points: f32,
}

impl Line {
    /// The width and opacity at which this many lines show both single trips and busy roads.
    pub fn weight(lines: usize) -> (f32, f32) {
        let crowd = ((lines.max(1) as f32).log10() / 4.0).min(1.0);
        (2.6 - 1.6 * crowd, 1.0 - 0.72 * crowd)
    }
}
