//! Layers that are not of fixes: discs, areas, and the cells of a grid.

use rayon::prelude::*;

use super::dots::stamp;
use super::{Raster, blend};
use crate::geo::WorldPoint;
use crate::scene::Colour;

/// Each has a white edge, so that it shows on its own trail.
pub(super) fn draw_discs(raster: &mut Raster, discs: &[(WorldPoint, Colour)], radius_points: f32) {
    let (viewport, [width, height]) = (raster.viewport, raster.viewport.pixels);
    let edge = if radius_points > 2.0 { radius_points } else { 0.0 };
    let [(_, outer), (_, inner)] = [edge, radius_points - edge.min(1.0)]
        .map(|radius| stamp(radius * viewport.pixels_per_point));
    for &(point, colour) in discs {
        let [x, y] = viewport.to_pixels()(point).map(|pixels| pixels.floor() as isize);
        for (stamp, colour) in [(&outer, Colour::hex(0xffffff)), (&inner, colour)] {
            for &(right, down, coverage) in stamp {
                let (column, row) = ((x + right) as usize, (y + down) as usize);
                if column < width && row < height {
                    blend(&mut raster.pixels[row * width + column], colour, coverage);
                }
            }
        }
    }
}

/// Its edge is not smoothed, since an outline is drawn over it.
pub(super) fn draw_area(raster: &mut Raster, rings: &[Vec<WorldPoint>], colour: Colour) {
    let ([width, height], to_pixels) = (raster.viewport.pixels, raster.viewport.to_pixels());
    let mut crossings = vec![Vec::new(); height];
    for edge in rings.iter().flat_map(|ring| ring.array_windows()) {
        let [[x, y], [to_x, to_y]] = edge.map(&to_pixels);
        let [first, end] = [y.min(to_y), y.max(to_y)].map(|y| (y.round() as usize).min(height));
        for (row, crossings) in (first..).zip(&mut crossings[first..end]) {
            let column = x + (to_x - x) * (row as f64 + 0.5 - y) / (to_y - y);
            crossings.push((column.round() as usize).min(width));
        }
    }
    for (pixels, mut crossings) in raster.pixels.chunks_mut(width).zip(crossings) {
        crossings.sort_unstable();
        for &[from, to] in crossings.as_chunks().0 {
            pixels[from..to].iter_mut().for_each(|pixel| blend(pixel, colour, 256));
        }
    }
}

/// `side` is that of a cell, in the world's units.
pub(super) fn draw_cells(
    raster: &mut Raster,
    (corner, side, columns): (WorldPoint, f64, usize),
    shades: &[u8],
    palette: &[Colour],
) {
    let (viewport, counts) = (raster.viewport, [columns, shades.len() / columns]);
    let middle =
        viewport.to_pixels()(corner.shifted(counts.map(|cells| cells as f64 * side / 2.0)));
    let side_pixels = side * viewport.camera.scale() * f64::from(viewport.pixels_per_point);
    let cell = |axis: usize, pixel: usize| {
        let cells = (pixel as f64 + 0.5 - middle[axis]) / side_pixels + counts[axis] as f64 / 2.0;
        (0.0..counts[axis] as f64).contains(&cells).then_some(cells as usize)
    };
    raster.pixels.par_chunks_mut(viewport.pixels[0]).enumerate().for_each(|(y, pixels)| {
        for (x, pixel) in pixels.iter_mut().enumerate() {
            if let Some((column, row)) = cell(0, x).zip(cell(1, y)) {
                blend(pixel, palette[usize::from(shades[row * columns + column])], 256);
            }
        }
    });
}
