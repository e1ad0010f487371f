//! Leaving out the parts of very many lines that lie unseen under the others.
//!
//! From the top down, a segment stays if the ground still shows somewhere along it. Then it darkens
//! the pixels on its way.

use rayon::prelude::*;

use super::lines::steps;
use crate::geo::WorldPoint;
use crate::scene::{Colour, Line, Viewport};

/// With fewer fixes, looking for hidden segments takes as long as drawing them.
const LEAST_FIXES: usize = 1_000_000;
/// Lines are judged side by side, about this many fixes at a time, against those above them all.
const WAVE_FIXES: std::ops::RangeInclusive<usize> = 1 << 14..=1 << 18;
/// Of darkness, which is this times minus the logarithm of the share of the ground that shows.
const UNITS: f32 = 64.0;
/// A twentieth of the ground shows.
const OPAQUE: u8 = 192;
/// A segment is looked at in a place for every so many pixels of its length, and in no more than these.
const PIXELS_PER_PROBE: f32 = 5.0;
const MOST_PROBES: f32 = 12.0;

const SHORT_PIXELS: f32 = 32.0;

struct Darkness {
    size: [usize; 2],
    pixels: Vec<u8>,
}

type Segment = [[f32; 2]; 2];

/// The parts of the `lines` that can be seen, in their order; `None` if they are too few to bother.
pub(super) fn visible(
    lines: &[Line],
    (points, palette): (&[WorldPoint], &[Colour]),
    viewport: &Viewport,
) -> Option<Vec<Line>> {
    lines.iter().map(|line| line.fixes.len()).sum::<usize>().checked_sub(LEAST_FIXES)?;
    let (size, to_pixels, world) = (viewport.pixels, viewport.to_pixels(), viewport.world_pixels());
    let mut darkness = Darkness { size, pixels: vec![0; size[0] * size[1]] };
    let least_opacity = palette.iter().map(|colour| colour.0[3]).min().unwrap_or(0);
    let (mut rest, mut seen, mut wave_fixes) = (lines, Vec::new(), *WAVE_FIXES.start());
    while !rest.is_empty() {
        let mut fixes = 0;
        let fits = |line: &&Line| {
            fixes += line.fixes.len();
            fixes - line.fixes.len() < wave_fixes
        };
        let count = rest.iter().rev().take_while(fits).count();
        let wave = rest.split_off(rest.len() - count..).unwrap_or_default();
        let judge = |lines: &[Line]| {
            let (mut parts, mut segments) = (Vec::<Line>::new(), Vec::new());
            for line in lines {
                let amount = || darkening(line, least_opacity, viewport);
                let (first, mut start) = (parts.len(), line.fixes.start);
                let has_moved = steps(line, points, (to_pixels, world), |from, to, fix| {
                    let ends = [[from[0] as f32, from[1] as f32], [to[0] as f32, to[1] as f32]];
                    let segment =
                        if darkness.surely_hides(ends) { None } else { darkness.clipped(ends) };
                    if let Some(segment) = segment.filter(|own| darkness.shows(own)) {
                        match parts[first..].last_mut().filter(|last| last.fixes.end > start) {
                            Some(last) => last.fixes.end = fix + 1,
                            None => parts.push(Line { fixes: start..fix + 1, ..*line }),
                        }
                        segments.push((segment, amount()));
                    }
                    start = fix;
                });
                if !has_moved {
                    let at = to_pixels(points[start]).map(|at| at as f32);
                    let dot = darkness
                        .clipped([at, [at[0] + 1.0, at[1]]])
                        .filter(|own| darkness.shows(own));
                    parts.extend(dot.map(|_| Line { fixes: start..start + 1, ..*line }));
                    segments.extend(dot.map(|dot| (dot, amount())));
                }
            }
            (parts, segments)
        };
        let judged: Vec<_> = wave.par_chunks(count / 32 + 1).map(judge).collect();
        for (parts, segments) in judged.into_iter().rev() {
            segments.iter().for_each(|(segment, amount)| darkness.add(segment, *amount));
            seen.extend(parts.into_iter().rev());
        }
        wave_fixes = (wave_fixes * 5 / 4).min(*WAVE_FIXES.end());
    }
    seen.reverse();
    Some(seen)
}

/// What a line adds to each pixel on its way.
fn darkening(line: &Line, palette_opacity: u8, viewport: &Viewport) -> u8 {
    let opacity = f32::from(line.colour.map_or(palette_opacity, |colour| colour.0[3])) / 255.0;
    // It covers three quarters of such a pixel, on average.
    let cover = (0.75 * line.width_points * viewport.pixels_per_point).min(1.0);
    (-UNITS * (1.0 - cover * opacity).ln()) as u8
}

impl Darkness {
    /// The commonest case, without a branch: a short segment in the picture, dark in both its halves.
    #[inline(always)]
    fn surely_hides(&self, [[x, y], [to_x, to_y]]: Segment) -> bool {
        // Added to a float, it leaves the nearest whole number in the low bits.
        const ROUNDER: f32 = 12_582_912.0;
        let is_dark = |x: f32, y: f32| {
            let whole =
                |at: f32| (at - 0.5 + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as usize;
            let ([width, height], column, row) = (self.size, whole(x), whole(y));
            (column < width)
                & (row < height)
                & (self.pixels[row.min(height - 1) * width + column.min(width - 1)] >= OPAQUE)
        };
        let (across, down) = (to_x - x, to_y - y);
        (across * across + down * down < SHORT_PIXELS * SHORT_PIXELS)
            & is_dark(x + 0.25 * across, y + 0.25 * down)
            & is_dark(x + 0.75 * across, y + 0.75 * down)
    }

    /// The part of a segment that is in the picture or just beside it.
    #[inline(always)]
    fn clipped(&self, [from, to]: Segment) -> Option<Segment> {
        const MARGIN: f32 = 8.0;
        let edges = self.size.map(|side| side as f32 + MARGIN);
        let is_inside =
            |[x, y]: [f32; 2]| (x > -MARGIN) & (y > -MARGIN) & (x < edges[0]) & (y < edges[1]);
        if is_inside(from) & is_inside(to) {
            return Some([from, to]);
        } else if (0..2).any(|k| {
            (from[k] < -MARGIN) & (to[k] < -MARGIN) | (from[k] > edges[k]) & (to[k] > edges[k])
        }) {
            return None;
        }
        let (mut enters, mut leaves) = (0.0f32, 1.0f32);
        for axis in 0..2 {
            let [a, b] =
                [-MARGIN, edges[axis]].map(|edge| (edge - from[axis]) / (to[axis] - from[axis]));
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        }
        let at = |share: f32| [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]));
        (enters <= leaves).then(|| [at(enters), at(leaves)])
    }

    /// So many evenly spaced pixels of a segment. Beside the picture they are those at its edge.
    #[inline(always)]
    fn along<F: Fn(f32) -> f32>(
        &self,
        &[[x, y], [to_x, to_y]]: &Segment,
        count: F,
    ) -> impl Iterator<Item = usize> + use<F> {
        let ([width, height], across, down) = (self.size, to_x - x, to_y - y);
        let count = count(if across.abs() > down.abs() { across.abs() } else { down.abs() }) as u32;
        let (across, down) = (across / count as f32, down / count as f32);
        (0..count).map(move |step| {
            let along = step as f32 + 0.5;
            let (column, row) = ((x + along * across) as u32, (y + along * down) as u32);
            (row as usize).min(height - 1) * width + (column as usize).min(width - 1)
        })
    }

    #[inline(always)]
    fn shows(&self, segment: &Segment) -> bool {
        let probes = |length: f32| (length / PIXELS_PER_PROBE + 1.0).min(MOST_PROBES);
        self.along(segment, probes).any(|pixel| self.pixels[pixel] < OPAQUE)
    }

    fn add(&mut self, segment: &Segment, amount: u8) {
        for pixel in self.along(segment, |length| length + 0.5) {
            self.pixels[pixel] = self.pixels[pixel].saturating_add(amount);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::super::{Raster, Shown};
    use super::*;
    use crate::geo::Aspect;
    use crate::scene::{Camera, Layer};

    #[test]
    fn the_picture_is_nearly_the_same_without_what_is_hidden() {
        let camera =
            Camera { centre: WorldPoint { x: 5, y: 1 << 31 }, zoom: 12.0, aspect: Aspect::Normal };
        let viewport = Viewport { camera, pixels: [200, 150], pixels_per_point: 1.0 };
        // Walks that crowd in the middle, and a few under them all that reach the edges.
        let (mut random, mut points, mut lines) =
            (rand_pcg::Pcg64Mcg::seed_from_u64(1), Vec::new(), Vec::new());
        while points.len() < LEAST_FIXES {
            let reach = if lines.len() < 100 { 120.0 } else { 20.0 };
            let mut at = [(); 2].map(|()| random.random_range(-reach..reach));
            let colour = Some(Colour::hex(random.random()).with_opacity(0.28));
            lines.push(Line { fixes: points.len()..points.len() + 10, colour, width_points: 1.0 });
            for _ in 0..10 {
                at = at.map(|own| own + random.random_range(-5.0..5.0));
                points.push(camera.unproject(at));
            }
        }
        let layer =
            |lines: &[Line]| Layer::Lines { lines: lines.into(), shades: vec![], palette: vec![] };
        let drawn = |layer| Raster::new(&layer, &points, Shown::default(), viewport).pixels;
        // Each half has too few fixes to lose any.
        let whole = drawn(Layer::Stack(lines.chunks(lines.len() / 2).map(layer).collect()));
        let seen = visible(&lines, (&points, &[]), &viewport).unwrap();
        assert!(seen.iter().map(|line| line.fixes.len()).sum::<usize>() < points.len() / 10);
        let quick = drawn(layer(&lines));
        let apart =
            whole.iter().zip(&quick).map(|(a, b)| (0..4).map(|k| a[k].abs_diff(b[k])).max());
        let far = apart.filter(|&apart| apart > Some(32)).count();
        assert!(far < whole.len() / 200, "{far} pixels differ by over an eighth");
    }
}
