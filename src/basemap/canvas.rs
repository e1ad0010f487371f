//! Drawing lines and areas into one tile.

use image::RgbaImage;
use resvg::tiny_skia::{
    self, Color, FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform,
};

use super::{TILE_PIXELS, TileId};

/// Lines are cut this many pixels outside a tile, so that their cut ends do not show.
pub(super) const MARGIN: f64 = 8.0;

/// A point of the Mercator world, from 0 to 1. Unlike a `WorldPoint`, 180° east is not 180° west.
pub(super) type Unit = [f64; 2];

pub(super) struct Line {
    points: Vec<Unit>,
    extent: [Unit; 2],
}

impl Line {
    pub fn new(points: Vec<Unit>) -> Self {
        let outermost = |outer: fn(f64, f64) -> f64| {
            [0, 1].map(|axis| points.iter().map(|p| p[axis]).fold(f64::NAN, outer))
        };
        Self { extent: [outermost(f64::min), outermost(f64::max)], points }
    }
}

pub(super) struct TileCanvas {
    pixmap: Pixmap,
    tile: TileId,
    scale: f32,
}

impl TileCanvas {
    /// With `scale` times the usual number of pixels along each side.
    pub fn new(tile: TileId, scale: u32, ground: [u8; 3]) -> Option<Self> {
        let mut pixmap = Pixmap::new(TILE_PIXELS * scale, TILE_PIXELS * scale)?;
        pixmap.fill(colour(ground));
        Some(Self { pixmap, tile, scale: scale as f32 })
    }

    /// The width of a street, in the tile's pixels.
    pub fn street_width(&self) -> f32 {
        1.45f32.powi(i32::from(self.tile.zoom.min(19)) - 14)
    }

    pub fn into_image(self) -> RgbaImage {
        RgbaImage::from_raw(self.pixmap.width(), self.pixmap.height(), self.pixmap.take())
            .unwrap_or_default()
    }

    /// A point in the tile's pixels.
    pub fn place(&self, [x, y]: Unit) -> [f64; 2] {
        let tiles = f64::from(self.tile.zoom).exp2();
        [x * tiles - f64::from(self.tile.x), y * tiles - f64::from(self.tile.y)]
            .map(|share| share * f64::from(TILE_PIXELS))
    }

    /// The lines that reach the tile, cut to its surroundings: beyond, `f32` would bend them.
    fn path(&self, lines: &[Line]) -> Option<tiny_skia::Path> {
        let (low, high) = (-MARGIN, f64::from(TILE_PIXELS) + MARGIN);
        let mut path = PathBuilder::new();
        for line in lines {
            let [first, last] = line.extent.map(|corner| self.place(corner));
            if first.iter().any(|&edge| edge > high) || last.iter().any(|&edge| edge < low) {
                continue;
            }
            let mut points: Vec<_> = line.points.iter().map(|&point| self.place(point)).collect();
            for axis in 0..2 {
                points = clip(&clip(&points, axis, low, 1.0), axis, high, -1.0);
            }
            let mut points = points.into_iter().map(|point| point.map(|pixels| pixels as f32));
            points.next().inspect(|&[x, y]| path.move_to(x, y));
            points.for_each(|[x, y]| path.line_to(x, y));
        }
        path.finish()
    }

    /// With its edge, so that areas which touch show no gap.
    pub fn area(&mut self, rings: &[Line], ink: [u8; 3]) {
        self.fill(rings, ink);
        self.stroke(rings, ink, 0.8);
    }

    pub fn fill(&mut self, rings: &[Line], inside: [u8; 3]) {
        if let Some(path) = self.path(rings) {
            self.pixmap.fill_path(&path, &paint(inside), FillRule::EvenOdd, self.transform(), None);
        }
    }

    pub fn stroke(&mut self, lines: &[Line], ink: [u8; 3], width: f32) {
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width, line_cap, line_join, ..Stroke::default() };
        if let Some(path) = self.path(lines) {
            self.pixmap.stroke_path(&path, &paint(ink), &stroke, self.transform(), None);
        }
    }

    fn transform(&self) -> Transform {
        Transform::from_scale(self.scale, self.scale)
    }
}

/// The line with its parts beyond `edge` laid along that edge. `inward` is 1 or -1.
fn clip(points: &[[f64; 2]], axis: usize, edge: f64, inward: f64) -> Vec<[f64; 2]> {
    let is_inside = |point: &[f64; 2]| (point[axis] - edge) * inward >= 0.0;
    let mut kept: Vec<_> = points.first().copied().filter(is_inside).into_iter().collect();
    for [from, to] in points.array_windows() {
        if is_inside(from) != is_inside(to) {
            let share = (edge - from[axis]) / (to[axis] - from[axis]);
            kept.push([0, 1].map(|i| from[i] + share * (to[i] - from[i])));
        }
        kept.extend(Some(*to).filter(is_inside));
    }
    // A ring stays closed, so that the next edge sees all of it.
    if points.first() == points.last() && kept.first() != kept.last() {
        kept.push(kept[0]);
    }
    kept
}

fn colour([r, g, b]: [u8; 3]) -> Color {
    Color::from_rgba8(r, g, b, 255)
}

fn paint(ink: [u8; 3]) -> Paint<'static> {
    Paint { shader: tiny_skia::Shader::SolidColor(colour(ink)), ..Paint::default() }
}
