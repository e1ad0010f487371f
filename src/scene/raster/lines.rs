//! Smooth lines. Each core draws all of them into a band of rows of its own.

use std::ops::Range;

use rayon::prelude::*;

use super::{Raster, blend, hidden};
use crate::geo::WorldPoint;
use crate::scene::{Colour, Line, Viewport};

pub(super) fn draw(
    raster: &mut Raster,
    points: &[WorldPoint],
    lines: &[Line],
    shades: &[u8],
    palette: &[Colour],
) {
    let (viewport, width) = (raster.viewport, raster.viewport.pixels[0]);
    let (to_pixels, world) = (viewport.to_pixels(), viewport.world_pixels());
    let visible = hidden::visible(lines, (points, palette), &viewport);
    let lines = visible.as_deref().unwrap_or(lines);
    let (mut pixels, mut fixes) = (&mut raster.pixels[..], &mut raster.fixes[..]);
    let band = |&[top, bottom]: &[usize; 2]| {
        let own = ..(bottom - top) * width;
        let (pixels, fixes) = (pixels.split_off_mut(own)?, fixes.split_off_mut(own)?);
        Some(Band { spans: [0..width, top..bottom], pixels, fixes })
    };
    let bands: Vec<_> = edges(points, &viewport).array_windows().filter_map(band).collect();
    bands.into_par_iter().for_each(|mut band| {
        for line in lines {
            let width = f64::from(line.width_points * viewport.pixels_per_point);
            let pen = |fix: usize| Pen {
                colour: line.colour.unwrap_or_else(|| palette[usize::from(shades[fix])]),
                width,
                fix: fix as u32,
            };
            if !steps(line, points, (to_pixels, world), |from, to, fix| {
                band.segment(from, to, pen(fix))
            }) {
                let from = to_pixels(points[line.fixes.start]);
                let reach = width.max(1.5);
                let dot = Pen { width: 2.0 * reach, ..pen(line.fixes.start) };
                band.segment([from[0] - reach, from[1]], [from[0] + reach, from[1]], dot);
            }
        }
    });
}

/// Gives `visit` each step of a pixel or more, with the fix that ends it. Returns whether there was one.
#[inline(always)]
pub(super) fn steps(
    line: &Line,
    points: &[WorldPoint],
    (to_pixels, world): (impl Fn(WorldPoint) -> [f64; 2], f64),
    mut visit: impl FnMut([f64; 2], [f64; 2], usize),
) -> bool {
    let (mut from, mut has_moved) = (to_pixels(points[line.fixes.start]), false);
    for (fix, &point) in line.fixes.clone().zip(&points[line.fixes.clone()]).skip(1) {
        let to = to_pixels(point);
        let [across, down] = [(to[0] - from[0]).abs(), (to[1] - from[1]).abs()];
        if (across >= 1.0) | (down >= 1.0) {
            if across < world / 2.0 {
                visit(from, to, fix);
            } else {
                // It leaves one side of the world, and comes in at the other.
                let turn = world.copysign(to[0] - from[0]);
                visit(from, [to[0] - turn, to[1]], fix);
                visit([from[0] + turn, from[1]], to, fix);
            }
            (from, has_moved) = (to, true);
        }
    }
    has_moved
}

/// The rows between which each core has about as many points in view.
fn edges(points: &[WorldPoint], viewport: &Viewport) -> Vec<usize> {
    let ([width, height], bands) = (viewport.pixels, rayon::current_num_threads());
    let some = points.iter().step_by(points.len() / 2000 + 1).copied().map(viewport.to_pixels());
    let is_in_view =
        |&[x, y]: &[f64; 2]| (0.0..width as f64).contains(&x) && (0.0..height as f64).contains(&y);
    let mut rows: Vec<_> = some.filter(is_in_view).map(|[_, y]| y as usize).collect();
    rows.sort_unstable();
    let edge =
        |band: usize| rows.get(band * rows.len() / bands).copied().unwrap_or(band * height / bands);
    let mut edges: Vec<_> = [0].into_iter().chain((1..bands).map(edge)).chain([height]).collect();
    edges.dedup();
    edges
}

#[derive(Clone, Copy)]
struct Pen {
    colour: Colour,
    width: f64,
    fix: u32,
}

struct Band<'a> {
    /// Its columns and its rows in the picture.
    spans: [Range<usize>; 2],
    pixels: &'a mut [[u8; 4]],
    fixes: &'a mut [u32],
}

impl Band<'_> {
    /// Walks the longer axis, and covers the pixels across it. The end is left to the next segment.
    #[inline]
    fn segment(&mut self, from: [f64; 2], to: [f64; 2], pen: Pen) {
        let misses = |axis: usize| {
            from[axis].max(to[axis]) < self.spans[axis].start as f64 - pen.width
                || from[axis].min(to[axis]) > self.spans[axis].end as f64 + pen.width
        };
        if misses(1) || misses(0) {
            return;
        }
        let (long, short) =
            if (to[0] - from[0]).abs() >= (to[1] - from[1]).abs() { (0, 1) } else { (1, 0) };
        let slope = (to[short] - from[short]) / (to[long] - from[long]);
        let half = pen.width / 2.0 * (1.0 + slope * slope).sqrt();
        let (mut first, mut last) = (from[long].min(to[long]), from[long].max(to[long]));
        if slope != 0.0 {
            let [a, b] =
                [self.spans[short].start as f64 - half, self.spans[short].end as f64 + half]
                    .map(|edge| from[long] + (edge - from[short]) / slope);
            (first, last) = (first.max(a.min(b) - 1.0), last.min(a.max(b) + 1.0));
        }
        let [alongs, acrosses] =
            [long, short].map(|axis| [self.spans[axis].start as i32, self.spans[axis].end as i32]);
        let (strides, origin) = ([1, self.spans[0].end], self.spans[1].start * self.spans[0].end);
        for along in ((first + 0.5) as i32).max(alongs[0])..((last + 0.5) as i32).min(alongs[1]) {
            let middle = from[short] + (f64::from(along) + 0.5 - from[long]) * slope;
            // In 256ths of a pixel, which are also the units of coverage.
            let [low, high] = [middle - half, middle + half].map(|edge| (edge * 256.0) as i32);
            for across in
                (low >> 8).max(acrosses[0])..(high.saturating_add(255) >> 8).min(acrosses[1])
            {
                let covered = high.min(across * 256 + 256) - low.max(across * 256);
                let pixel =
                    along as usize * strides[long] + across as usize * strides[short] - origin;
                blend(&mut self.pixels[pixel], pen.colour, covered as u32);
                self.fixes[pixel] = pen.fix;
            }
        }
    }
}
