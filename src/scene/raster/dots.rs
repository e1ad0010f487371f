//! Dots and density. Fixes are first reduced to pixels, so the rest costs the same for any number.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::{NO_FIX, Raster, blend};
use crate::geo::WorldPoint;
use crate::numbers::quantile;
use crate::scene::palette::Ramp;
use crate::scene::{Colour, Layer, Viewport};
use crate::trajectory::FixRanges;

const ROWS_PER_TASK: usize = 32;

/// The points of all fixes, and those of them that are shown if not all are.
type Points<'a> = (&'a [WorldPoint], Option<&'a FixRanges>);

/// Calls `visit(fix, pixel)` for the fixes in view.
fn scatter((points, shown): Points, viewport: &Viewport, visit: impl Fn(usize, usize) + Sync) {
    let (to_pixels, [width, height], all) =
        (viewport.to_pixels(), viewport.pixels, 0..points.len());
    shown.map_or(std::slice::from_ref(&all), FixRanges::ranges).par_iter().for_each(|fixes| {
        let own = fixes.clone().into_par_iter().zip(&points[fixes.clone()]);
        own.with_min_len(1 << 14).for_each(|(fix, &point)| {
            let [x, y] = to_pixels(point);
            if x >= 0.0 && y >= 0.0 && x < width as f64 && y < height as f64 {
                visit(fix, y as usize * width + x as usize);
            }
        })
    });
}

pub(super) fn draw(raster: &mut Raster, points: Points, shades: &[u8], palette: &[Colour]) {
    let (viewport, [width, height]) = (raster.viewport, raster.viewport.pixels);
    // The highest rank wins a pixel: any place over noise, then the first fix, whatever the threads.
    let ranks: Vec<_> = (0..width * height).map(|_| AtomicU64::new(0)).collect();
    scatter(points, &viewport, |fix, pixel| {
        let rank = u64::from(shades[fix] > 0) << 32 | u64::from(NO_FIX - fix as u32);
        if ranks[pixel].load(Relaxed) < rank {
            ranks[pixel].fetch_max(rank, Relaxed);
        }
    });
    raster.fixes = ranks.into_iter().map(|rank| NO_FIX - rank.into_inner() as u32).collect();

    let radii = Layer::dot_radii(viewport.camera.zoom, shades.len());
    let stamps = radii.map(|radius| stamp(radius * viewport.pixels_per_point));
    let fixes = &raster.fixes;
    raster.pixels.par_chunks_mut(width * ROWS_PER_TASK).enumerate().for_each(|(task, pixels)| {
        let (top, rows) = (task * ROWS_PER_TASK, pixels.len() / width);
        for (is_place, (reach, stamp)) in [false, true].into_iter().zip(&stamps) {
            for y in top.saturating_sub(*reach)..height.min(top + rows + reach) {
                for (x, &fix) in fixes[y * width..][..width]
                    .iter()
                    .enumerate()
                    .filter(|&(_, &fix)| fix != NO_FIX)
                {
                    let shade = shades[fix as usize];
                    if (shade > 0) != is_place {
                        continue;
                    }
                    for &(right, down, coverage) in stamp {
                        let (column, row) = (
                            x.wrapping_add_signed(right),
                            y.wrapping_add_signed(down).wrapping_sub(top),
                        );
                        if column < width && row < rows {
                            blend(
                                &mut pixels[row * width + column],
                                palette[usize::from(shade)],
                                coverage,
                            );
                        }
                    }
                }
            }
        }
    });
}

/// A smooth disc: its reach in whole pixels, and each pixel's offset and coverage.
pub(super) fn stamp(radius: f32) -> (usize, Vec<(isize, isize, u32)>) {
    let reach = radius.ceil() as isize;
    let offsets =
        (-reach..=reach).flat_map(|down| (-reach..=reach).map(move |right| (right, down)));
    let coverage = |right: isize, down: isize| {
        ((radius + 0.5 - (right as f32).hypot(down as f32)).min(1.0) * 256.0) as u32
    };
    let pixels = offsets.map(|(right, down)| (right, down, coverage(right, down)));
    (reach as usize, pixels.filter(|pixel| pixel.2 > 0).collect())
}

pub(super) fn draw_density(raster: &mut Raster, points: Points, ramp: &Ramp) {
    let [width, height] = raster.viewport.pixels;
    let cells: Vec<_> =
        (0..width * height).map(|_| [AtomicU32::new(0), AtomicU32::new(NO_FIX)]).collect();
    scatter(points, &raster.viewport, |fix, pixel| {
        cells[pixel][0].fetch_add(1, Relaxed);
        cells[pixel][1].store(fix as u32, Relaxed);
    });
    let mut density: Vec<f32>;
    (density, raster.fixes) =
        cells.into_iter().map(|[count, fix]| (count.into_inner() as f32, fix.into_inner())).unzip();
    let passes = raster.viewport.pixels_per_point.powi(2).round().max(1.0) as usize;
    for step in [1, width].repeat(passes) {
        density = blurred(&density, step, width);
    }
    // What one lone fix leaves at its own pixel counts as 1.
    let one_fix = 1.0 / (std::f32::consts::PI * passes as f32).max(4.0);
    let mut filled: Vec<_> = density.iter().copied().filter(|&d| d > 0.0).collect();
    let top = (quantile(&mut filled, 0.998).unwrap_or(0.0) / one_fix).max(4.0).ln_1p();
    let shades = ramp.shades();
    raster.pixels.par_iter_mut().zip(density).filter(|&(_, density)| density > 0.0).for_each(
        |(pixel, density)| {
            let fixes = density / one_fix;
            let shade = (fixes.ln_1p() / top * 255.0) as u8;
            blend(pixel, shades[usize::from(shade)], ((fixes * 0.7).min(1.0) * 256.0) as u32);
        },
    );
}

/// Each value shared 1:2:1 with the two that lie `step` away, across or down.
fn blurred(values: &[f32], step: usize, width: usize) -> Vec<f32> {
    let share = |i: usize| {
        let (at_left, at_right) = if step == 1 {
            (i.is_multiple_of(width), (i + 1).is_multiple_of(width))
        } else {
            (false, false)
        };
        let before = values.get(i.wrapping_sub(step)).filter(|_| !at_left).unwrap_or(&0.0);
        (before + 2.0 * values[i] + values.get(i + step).filter(|_| !at_right).unwrap_or(&0.0))
            / 4.0
    };
    (0..values.len()).into_par_iter().with_min_len(1 << 14).map(share).collect()
}
