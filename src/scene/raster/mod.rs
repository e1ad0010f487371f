//! Drawing a raster layer into pixels, on all cores.
//!
//! Millions of fixes as shapes would take the window seconds; as one picture they take milliseconds.

mod cloud;
mod dots;
mod lines;

use super::{Colour, Layer, Viewport};
use crate::geo::WorldPoint;

const NO_FIX: u32 = u32::MAX;

/// A drawn layer, which also knows the fix at each pixel.
pub struct Raster {
    pub viewport: Viewport,
    /// Premultiplied RGBA, row by row.
    pub pixels: Vec<[u8; 4]>,
    fixes: Vec<u32>,
}

impl Raster {
    pub fn new(layer: &Layer, points: &[WorldPoint], viewport: Viewport) -> Self {
        let area = viewport.pixels[0] * viewport.pixels[1];
        let mut raster = Self { viewport, pixels: vec![[0; 4]; area], fixes: vec![NO_FIX; area] };
        if area > 0 {
            raster.draw(layer, points);
        }
        raster
    }

    fn draw(&mut self, layer: &Layer, points: &[WorldPoint]) {
        match layer {
            Layer::Dots { shades, palette } => dots::draw(self, points, shades, palette),
            Layer::Lines { lines, shades, palette } => {
                lines::draw(self, points, lines, shades, palette)
            }
            Layer::Density(ramp) => dots::draw_density(self, points, ramp),
            Layer::Cloud { points, blur_m, colour } => cloud::draw(self, points, *blur_m, *colour),
            Layer::Stack(layers) => layers.iter().for_each(|layer| self.draw(layer, points)),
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
