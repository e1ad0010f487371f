//! Drawing a raster layer into pixels, on all cores.
//!
//! Millions of fixes as shapes would take the window seconds; as one picture they take milliseconds.

mod dots;
mod hidden;
mod lines;
mod shapes;

use rayon::prelude::*;

use super::{Colour, Layer, Line, Viewport};
use crate::geo::WorldPoint;
use crate::trajectory::FixRanges;

const NO_FIX: u32 = u32::MAX;

/// A drawn layer, which also knows the fix at each pixel.
pub struct Raster {
    pub viewport: Viewport,
    /// Premultiplied RGBA, row by row.
    pub pixels: Vec<[u8; 4]>,
    fixes: Vec<u32>,
}

/// Which of a layer's fixes are drawn.
#[derive(Clone, Copy, Default)]
pub struct Shown<'a> {
    /// `None` is all.
    pub fixes: Option<&'a FixRanges>,
    /// Only a sample of very many lines is drawn, for a picture that must keep up with the hand.
    pub is_sketch: bool,
}

impl Shown<'_> {
    /// What is left of the `lines`, unless that is all of them.
    pub fn lines(self, lines: &[Line]) -> Option<Vec<Line>> {
        const SKETCH_FIXES: usize = 150_000;
        let fixes = self.fixes?;
        let stride = if self.is_sketch { fixes.count() / SKETCH_FIXES + 1 } else { 1 };
        let parts = |line: &Line| {
            let &Line { colour, width_points, .. } = line;
            fixes.within(line.fixes.clone()).map(move |fixes| Line { fixes, colour, width_points })
        };
        Some(lines.par_iter().step_by(stride).flat_map_iter(parts).collect())
    }
}

impl Raster {
    pub fn new(layer: &Layer, points: &[WorldPoint], shown: Shown, viewport: Viewport) -> Self {
        let area = viewport.pixels[0] * viewport.pixels[1];
        let mut raster = Self { viewport, pixels: vec![[0; 4]; area], fixes: vec![NO_FIX; area] };
        if area > 0 {
            raster.draw(layer, points, shown);
        }
        raster
    }

    fn draw(&mut self, layer: &Layer, points: &[WorldPoint], shown: Shown) {
        match layer {
            Layer::Dots { shades, palette } => {
                dots::draw(self, (points, shown.fixes), shades, palette)
            }
            Layer::Lines { lines, shades, palette } => {
                let parts = shown.lines(lines);
                lines::draw(self, points, parts.as_deref().unwrap_or(lines), shades, palette)
            }
            Layer::Density(ramp) => dots::draw_density(self, (points, shown.fixes), ramp),
            Layer::Area { rings, colour } => shapes::draw_area(self, rings, *colour),
            Layer::Discs { discs, radius_points } => {
                shapes::draw_discs(self, discs, *radius_points)
            }
            Layer::Cells { corner, side, columns, shades, palette } => {
                shapes::draw_cells(self, (*corner, *side, *columns), shades, palette)
            }
            Layer::Own(points, layer) => {
                // Its points are no fixes, so none can be picked.
                let fixes = self.fixes.clone();
                self.draw(layer, points, Shown::default());
                self.fixes = fixes;
            }
            Layer::Stack(layers) => layers.iter().for_each(|layer| self.draw(layer, points, shown)),
        }
    }

    /// Lays it over an opaque picture of the same size.
    pub fn lay_over(&self, rgba: &mut [u8]) {
        for (under, over) in
            rgba.as_chunks_mut::<4>().0.iter_mut().zip(&self.pixels).filter(|(_, over)| over[3] > 0)
        {
            let left = |channel: u8| (u16::from(channel) * u16::from(255 - over[3]) / 255) as u8;
            *under =
                std::array::from_fn(|channel| over[channel].saturating_add(left(under[channel])));
        }
    }

    /// The fixes drawn within `reach_points` of a point, nearest first.
    pub fn fixes_near(&self, point: WorldPoint, reach_points: f32) -> Vec<usize> {
        let [x, y] = self.viewport.to_pixels()(point).map(|pixel| pixel.floor() as i64);
        let [width, height] = self.viewport.pixels.map(|side| side as i64);
        let reach = (reach_points * self.viewport.pixels_per_point) as i64;
        let mut found = Vec::new();
        for row in (y - reach).max(0)..(y + reach + 1).min(height) {
            for column in (x - reach).max(0)..(x + reach + 1).min(width) {
                let fix = self.fixes[(row * width + column) as usize];
                if fix != NO_FIX {
                    found.push(((row - y).pow(2) + (column - x).pow(2), fix as usize));
                }
            }
        }
        found.sort_unstable();
        found.into_iter().map(|(_, fix)| fix).collect()
    }
}

/// Lays `colour` over a pixel that it covers by `coverage`, from 0 to 256.
#[inline(always)]
fn blend(pixel: &mut [u8; 4], Colour([r, g, b, opacity]): Colour, coverage: u32) {
    let over = (u32::from(opacity) * coverage + 127) / 255;
    // Two channels at a time, each with room for its product.
    const EVEN: u32 = 0x00ff_00ff;
    let (new, old) = (u32::from_le_bytes([r, g, b, 255]), u32::from_le_bytes(*pixel));
    let mixed =
        |new: u32, old: u32| (new & EVEN) * over + (old & EVEN) * (256 - over) + 0x0080_0080;
    *pixel = (mixed(new, old) >> 8 & EVEN | mixed(new >> 8, old >> 8) & !EVEN).to_le_bytes();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::Aspect;
    use crate::scene::palette::Ramp;
    use crate::scene::{Camera, Line};

    const RED: Colour = Colour::hex(0xff0000);
    const BLUE: Colour = Colour::hex(0x0000ff);
    /// Astride the antimeridian.
    const CAMERA: Camera =
        Camera { centre: WorldPoint { x: 0, y: 1 << 31 }, zoom: 18.0, aspect: Aspect::Normal };

    fn drawn(layer: &Layer, offsets: &[[f32; 2]]) -> Raster {
        let points: Vec<_> = offsets.iter().map(|&offset| CAMERA.unproject(offset)).collect();
        Raster::new(
            layer,
            &points,
            Shown::default(),
            Viewport { camera: CAMERA, pixels: [100, 100], pixels_per_point: 1.0 },
        )
    }

    #[test]
    fn noise_lies_under_places_and_each_can_be_picked() {
        let layer = Layer::Dots { shades: vec![1, 0, 0], palette: vec![BLUE, RED] };
        let raster = drawn(&layer, &[[-19.5, 0.5], [-19.5, 0.5], [30.5, 0.5]]);
        assert_eq!(raster.pixels[50 * 100 + 30], RED.0);
        assert_eq!(raster.fixes_near(CAMERA.unproject([-17.0, 0.0]), 5.0), [0]);
        assert_eq!(raster.fixes_near(CAMERA.unproject([30.0, 2.0]), 5.0), [2]);
        assert_eq!(raster.fixes_near(CAMERA.unproject([0.0, 0.0]), 5.0), [0usize; 0]);
    }

    #[test]
    fn a_line_from_far_outside_crosses_the_picture_unbroken() {
        let lines = vec![Line { fixes: 0..2, colour: Some(RED), width_points: 1.0 }];
        let raster = drawn(
            &Layer::Lines { lines, shades: vec![], palette: vec![] },
            &[[10.5, -4e6], [10.5, 4e6]],
        );
        for (index, pixel) in raster.pixels.iter().enumerate() {
            assert_eq!(*pixel, if index % 100 == 60 { RED.0 } else { [0; 4] }, "pixel {index}");
        }
    }

    #[test]
    fn density_is_highest_where_fixes_pile_up() {
        let ramp = Ramp::density(crate::basemap::Tone::Dark);
        let offsets = [vec![[-19.5, 0.5]; 500], vec![[30.5, 0.5]]].concat();
        let raster = drawn(&Layer::Density(ramp), &offsets);
        assert_eq!(raster.pixels[50 * 100 + 30], ramp.at(1.0).0);
        assert!((1..255).contains(&raster.pixels[50 * 100 + 80][3]));
    }
}
