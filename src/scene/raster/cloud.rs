//! A smooth glow, computed on a coarse grid so that a wide blur costs no more than a narrow one.

use rayon::prelude::*;

use super::dots::blurred;
use super::{Raster, blend};
use crate::geo::WorldPoint;
use crate::scene::Colour;

/// This many passes of 1:2:1 spread a point by a standard deviation of two cells.
const PASSES: usize = 8;
/// Points this many cells outside the picture still glow into it.
const MARGIN: usize = 6;

pub(super) fn draw(raster: &mut Raster, points: &[(WorldPoint, f32)], blur_m: f64, colour: Colour) {
    let (viewport, scale) = (raster.viewport, f64::from(raster.viewport.pixels_per_point));
    let blur_points = blur_m / viewport.camera.metres_per_point(viewport.camera.centre);
    let cell = (blur_points * scale / 2.0).max(3.0 * scale);
    let [columns, rows] =
        viewport.pixels.map(|side| (side as f64 / cell) as usize + 2 * MARGIN + 2);
    // A point's cell, and the shares of it and of the three to its right and below.
    let corners = |pixel: [f64; 2]| {
        let [x, y] = pixel.map(|pixels| pixels / cell + MARGIN as f64);
        let is_inside = x >= 0.0 && y >= 0.0 && x < (columns - 1) as f64 && y < (rows - 1) as f64;
        is_inside.then(|| {
            let (first, right, down) =
                (y as usize * columns + x as usize, x.fract() as f32, y.fract() as f32);
            let shares = [
                (1.0 - right) * (1.0 - down),
                right * (1.0 - down),
                (1.0 - right) * down,
                right * down,
            ];
            [first, first + 1, first + columns, first + columns + 1].into_iter().zip(shares)
        })
    };

    let (mut grid, to_pixels) = (vec![0.0; columns * rows], viewport.to_pixels());
    for &(point, weight) in points {
        for (cell, share) in corners(to_pixels(point)).into_iter().flatten() {
            grid[cell] += weight * share;
        }
    }
    for step in [1, columns].repeat(PASSES) {
        grid = blurred(&grid, step, columns);
    }
    // Full brightness takes at least a hundredth of the weight, or a stray point alone in view would blaze.
    let top = grid.iter().copied().fold(0.01 / (std::f32::consts::TAU * 4.0), f32::max);
    raster.pixels.par_chunks_mut(viewport.pixels[0]).enumerate().for_each(|(y, row)| {
        for (x, pixel) in row.iter_mut().enumerate() {
            let around = corners([x as f64, y as f64]).into_iter().flatten();
            let density: f32 = around.map(|(cell, share)| grid[cell] * share).sum();
            if density > top / 1000.0 {
                blend(pixel, colour, ((density / top).powf(0.7) * 256.0) as u32);
            }
        }
    });
}
