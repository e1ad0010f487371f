//! A map on paper: the base map, the layer, the marks, the call-outs and their insets.

use super::formats::png;
use super::svg::{BLACK, Font, Point, Svg, WHITE};
use super::{Drawing, FigureRenderer, MapFrame};
use crate::basemap::Window;
use crate::error::Result;
use crate::geo::{Aspect, WorldPoint};
use crate::scene::figure::{MapPanel, Mark, Symbol};
use crate::scene::raster::Raster;
use crate::scene::{Camera, Colour, Layer, Viewport};

/// One of the window's points is printed this large, in typographic points.
pub(super) const PRINTED_POINT: f32 = 0.5;
/// A layer with more fixes becomes an image: as vectors it would be slow to open, and huge.
const MOST_VECTOR_FIXES: usize = 15_000;
const INSET_GAP: f32 = 3.0;

impl FigureRenderer<'_> {
    /// Draws the map and its insets below `corner`, and returns their height.
    pub(super) fn map(
        &self,
        page: &mut Drawing,
        panel: &MapPanel,
        corner: Point,
        width: f32,
    ) -> Result<f32> {
        let size = [width, width * panel.aspect];
        let camera = Camera::framing(panel.extent, size.map(|side| side / PRINTED_POINT));
        let main = MapFrame { corner, size, camera };
        self.framed(page, panel, main)?;
        page.frames.push(main);

        // The insets fill their row: fewer than three are wider than high.
        let share = |count: usize| (width + INSET_GAP) / count as f32 - INSET_GAP;
        let (wide, side) = (share(panel.insets.len().max(1)), share(panel.insets.len().max(3)));
        for ((number, &centre), letter) in panel.insets.iter().enumerate().zip('A'..) {
            let boxed = (panel.inset_side * camera.scale()) as f32 * PRINTED_POINT;
            let ([x, y], across) = (main.place(centre), boxed * wide / side);
            let (left, top) = (x - across / 2.0, y - boxed / 2.0);
            page.svg.clipped(corner, size, |svg| {
                svg.frame([left, top], [across, boxed], BLACK, 0.7);
                let label_top = if top - 8.0 < corner[1] { top + boxed } else { top - 8.0 };
                lettered(svg, [left - 0.35, label_top], letter);
            });
            let zoom = camera.zoom + f64::from(side / boxed).log2();
            let camera = Camera { centre, zoom, ..camera };
            let left = corner[0] + number as f32 * (wide + INSET_GAP);
            let corner = [left, corner[1] + size[1] + INSET_GAP];
            let inset = MapFrame { corner, size: [wide, side], camera };
            self.framed(page, panel, inset)?;
            lettered(&mut page.svg, inset.corner, letter);
        }
        Ok(size[1] + if panel.insets.is_empty() { 0.0 } else { INSET_GAP + side })
    }

    fn framed(&self, page: &mut Drawing, panel: &MapPanel, frame: MapFrame) -> Result<()> {
        let MapFrame { corner, size, camera } = frame;
        let pixels =
            size.map(|side| ((f64::from(side) / 72.0 * self.choice.dpi).round() as usize).max(1));
        let pixels_per_point = pixels[0] as f32 / size[0] * PRINTED_POINT;
        let viewport = Viewport { camera, pixels, pixels_per_point };
        let window = Window {
            aspect: camera.aspect,
            centre: camera.centre,
            zoom: camera.zoom,
            density: pixels_per_point.into(),
            pixels: pixels.map(|side| side as u32),
        };
        let picture = self.backdrop.picture(window, self.token)?;
        page.base_map_dpi =
            Some(page.base_map_dpi.unwrap_or(f64::MAX).min(picture.fineness * self.choice.dpi));
        page.lacks_tiles |= picture.lacks_tiles;
        page.credits.extend(picture.credits);

        let svg = &mut page.svg;
        svg.image(corner, size, &png(&picture.image, pixels, None)?);
        svg.clipped(corner, size, |svg| {
            self.layer(svg, &panel.layer, frame, viewport)?;
            for line in &self.overlay.lines {
                match line[..] {
                    [point] => svg.symbol(Symbol::Shape(&[]), frame.place(point), 1.8, BLACK),
                    _ => frame.line(svg, line, BLACK, 0.6, false),
                }
            }
            panel.marks.iter().for_each(|mark| draw_mark(svg, mark, frame));
            Ok(())
        })?;
        scale_bar(svg, frame);
        svg.frame(corner, size, BLACK, 0.4);
        Ok(())
    }

    fn layer(
        &self,
        svg: &mut Svg,
        layer: &Layer,
        frame: MapFrame,
        viewport: Viewport,
    ) -> Result<()> {
        let at = |fix: usize| frame.place(self.points[fix]);
        match layer {
            Layer::Stack(layers) => {
                return layers.iter().try_for_each(|layer| self.layer(svg, layer, frame, viewport));
            }
            Layer::Dots { shades, palette } if shades.len() <= MOST_VECTOR_FIXES => {
                let radii = Layer::dot_radii(frame.camera.zoom, shades.len());
                for (is_place, radius) in [false, true].into_iter().zip(radii) {
                    for (fix, &shade) in shades.iter().enumerate() {
                        if (shade > 0) == is_place && frame.holds(at(fix)) {
                            svg.disc(at(fix), radius * PRINTED_POINT, palette[usize::from(shade)]);
                        }
                    }
                }
            }
            Layer::Lines { lines, shades, palette }
                if lines.iter().map(|line| line.fixes.len()).sum::<usize>()
                    <= MOST_VECTOR_FIXES =>
            {
                for line in lines {
                    let colour_of = |fix: usize| {
                        line.colour.unwrap_or_else(|| palette[usize::from(shades[fix])])
                    };
                    let (width, fixes) =
                        (line.width_points * PRINTED_POINT, Vec::from_iter(line.fixes.clone()));
                    for run in fixes.chunk_by(|&a, &b| colour_of(a) == colour_of(b)) {
                        let from = run[0].saturating_sub(1).max(line.fixes.start);
                        let points = &self.points[from..run[0] + run.len()];
                        frame.line(svg, points, colour_of(run[0]), width, false);
                    }
                }
            }
            _ => {
                self.token.check()?;
                let straight = |[r, g, b, a]: [u8; 4]| {
                    let full = |c| (u32::from(c) * 255 / u32::from(a).max(1)).min(255) as u8;
                    [full(r), full(g), full(b), a]
                };
                let pixels = Raster::new(layer, self.points, viewport).pixels;
                let rgba: Vec<u8> = pixels.into_iter().flat_map(straight).collect();
                svg.image(frame.corner, frame.size, &png(&rgba, viewport.pixels, None)?);
            }
        }
        Ok(())
    }
}

impl MapFrame {
    fn place(&self, point: WorldPoint) -> Point {
        self.on_page(self.camera.project(point))
    }

    fn line(
        &self,
        svg: &mut Svg,
        points: &[WorldPoint],
        colour: Colour,
        width: f32,
        is_dashed: bool,
    ) {
        for part in self.camera.split_at_seam(points.iter().map(|&at| self.camera.project(at))) {
            let part: Vec<_> = part.into_iter().map(|offset| self.on_page(offset)).collect();
            svg.line(&part, colour, width, is_dashed);
        }
    }

    /// From the window's points right of and below the middle of the map.
    fn on_page(&self, offset: [f32; 2]) -> Point {
        [0, 1].map(|axis| self.corner[axis] + self.size[axis] / 2.0 + offset[axis] * PRINTED_POINT)
    }

    fn holds(&self, point: Point) -> bool {
        (0..2).all(|axis| {
            (self.corner[axis]..=self.corner[axis] + self.size[axis]).contains(&point[axis])
        })
    }

    /// What lies under a point of the page, if this map does.
    pub fn under(&self, point: Point) -> Option<(WorldPoint, Aspect)> {
        let offset = [0, 1]
            .map(|axis| (point[axis] - self.corner[axis] - self.size[axis] / 2.0) / PRINTED_POINT);
        self.holds(point).then(|| (self.camera.unproject(offset), self.camera.aspect))
    }
}

fn draw_mark(svg: &mut Svg, mark: &Mark, frame: MapFrame) {
    match *mark {
        Mark::Path { ref points, colour, width, is_dashed } => {
            frame.line(svg, points, colour, width * PRINTED_POINT, is_dashed)
        }
        Mark::Marker { at, symbol, radius, colour } => {
            svg.symbol(symbol, frame.place(at), radius * PRINTED_POINT, colour)
        }
        Mark::Arrow(ref arrow) => {
            let (shape, white) = (arrow.shape(&frame.camera), Colour::hex(0xffffff));
            for line in shape.lines {
                let line: Vec<_> = line.into_iter().map(|at| frame.on_page(at)).collect();
                svg.line(&line, white, (shape.width + 1.2) * PRINTED_POINT, false);
                svg.line(&line, arrow.colour, shape.width * PRINTED_POINT, false);
            }
            svg.area(&shape.head.map(|at| frame.on_page(at)), arrow.colour);
        }
        Mark::Circle { at, radius_m, colour } => {
            let radius = (radius_m / frame.camera.metres_per_point(at)) as f32 * PRINTED_POINT;
            svg.ring(frame.place(at), radius, colour, 0.6);
        }
    }
}

fn lettered(svg: &mut Svg, [x, y]: Point, letter: char) {
    svg.fill([x, y], [8.0; 2], BLACK);
    let font = Font { size: 6.0, colour: WHITE, ..Font::TITLE };
    svg.text([x + 4.0, y + 6.2], "middle", &letter.to_string(), font);
}

fn scale_bar(svg: &mut Svg, MapFrame { corner, size, camera }: MapFrame) {
    let (text, points) = camera.scale_bar((size[0] * 0.35).min(50.0) / PRINTED_POINT);
    let (font, length) = (Font { colour: BLACK, ..Font::SMALL }, points * PRINTED_POINT);
    let [left, y] = [corner[0] + 4.0, corner[1] + size[1] - 4.0];
    let backing = [length.max(font.width(&text) + 1.5) + 4.0, 10.5];
    svg.fill([left - 2.0, y - 8.5], backing, WHITE.with_opacity(0.8));
    let bar = [[left, y - 1.5], [left, y], [left + length, y], [left + length, y - 1.5]];
    svg.line(&bar, BLACK, 0.5, false);
    svg.text([left + 1.2, y - 2.6], "start", &text, font);
}
