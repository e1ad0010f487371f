//! A map on paper: the base map, the layer and the marks, in a panel and in each of its insets.

use super::formats::png;
use super::frames::{MapFrame, PRINTED_POINT, PageRect, PanelFrame};
use super::free_space::FreeSpace;
use super::svg::{BLACK, Svg};
use super::{Drawing, FigureRenderer, annotations, furniture, insets, place_marks};
use crate::basemap::{Backdrop, Picture, Window};
use crate::error::Result;
use crate::geo::WorldPoint;
use crate::scene::figure::{Counted, MapContent, Mark, PanelLook, Symbol};
use crate::scene::raster::{Raster, Shown};
use crate::scene::{Camera, Colour, Layer, Viewport};

/// A layer with more fixes becomes an image: as vectors it would be slow to open, and huge.
const MOST_VECTOR_FIXES: usize = 15_000;

impl FigureRenderer {
    /// Draws the map in the frame's body, and its insets under it. Returns where they end.
    pub(super) fn map(
        &self,
        page: &mut Drawing,
        (content, look): (&MapContent, &PanelLook),
        frame: &mut PanelFrame,
    ) -> Result<f32> {
        let Some(map) = frame.map.as_mut() else { return Ok(frame.body.corner[1]) };
        map.rect = frame.body;
        let map = *map;
        let bottom = insets::lay_out(&mut page.svg, frame, map);
        let (covered, boxes) =
            (annotations::covered(frame, &look.annotations), insets::boxes(frame));
        let label_places = |svg: &mut Svg, frame: MapFrame, space: &mut FreeSpace| {
            if let (Counted::Places(marks, _), true) = (&content.counted, look.labels_places) {
                place_marks::labels(svg, marks, frame, space);
            }
            if look.labels_places {
                place_marks::other_labels(svg, &content.marks, frame, space);
            }
            svg.frame(frame.rect.corner, frame.rect.size, BLACK, 0.4);
        };

        self.ground(page, content, map)?;
        let edges = boxes.iter().flat_map(|&(rect, _)| insets::edges(rect));
        let mut space = FreeSpace::new(map, content, edges.chain(covered.clone()).collect());
        if !boxes.is_empty() {
            page.svg.clipped(map.rect.corner, map.rect.size, |svg| {
                boxes.iter().for_each(|(rect, _)| svg.frame(rect.corner, rect.size, BLACK, 0.7));
            });
        }
        furniture::scale_bar(&mut page.svg, map, &mut space);
        if look.has_locator {
            self.locator(page, content, map, &mut space)?;
        }
        boxes.into_iter().for_each(|own| insets::letter_box(&mut page.svg, own, &mut space));
        if look.link.is_none_or(|link| page.located_links.insert(link)) {
            furniture::coordinates(&mut page.svg, map, &mut space);
        }
        label_places(&mut page.svg, map, &mut space);

        for (&inset, letter) in frame.insets.iter().zip('A'..) {
            self.ground(page, content, inset)?;
            let mut space = FreeSpace::new(inset, content, covered.clone());
            insets::letter_inset(&mut page.svg, inset.rect, letter, &mut space);
            furniture::scale_bar(&mut page.svg, inset, &mut space);
            label_places(&mut page.svg, inset, &mut space);
        }
        Ok(bottom)
    }

    /// All that lies on the ground, and nothing that is written.
    fn ground(&self, page: &mut Drawing, content: &MapContent, frame: MapFrame) -> Result<()> {
        let (viewport, points) = (self.viewport(frame), &content.projected.points[..]);
        let shown = Shown { fixes: content.fixes.as_ref(), is_sketch: false };
        let base_map = || self.picture(&self.backdrop, frame).map(|(picture, _)| picture);
        let with = |mut picture: Picture, layer| {
            frame.raster((layer, points, shown), viewport).lay_over(&mut picture.image);
            picture
        };
        // A film is pixels anyway, and one image is far quicker to set than several.
        let picture = match &self.still_ground {
            Some(still) => {
                let ground = still.picture(viewport, || Ok(with(base_map()?, &still.layer)))?;
                with(ground, &content.layer)
            }
            None => base_map()?,
        };
        page.base_map_dpi =
            Some(page.base_map_dpi.unwrap_or(f64::MAX).min(picture.fineness * self.choice.dpi));
        page.lacks_tiles |= picture.lacks_tiles;
        page.credits.extend(picture.credits);
        self.image(&mut page.svg, frame, &picture.image, viewport)?;
        page.svg.clipped(frame.rect.corner, frame.rect.size, |svg| {
            if let Counted::Places(marks, map) = &content.counted {
                place_marks::outlines(svg, (marks, map), frame);
            }
            if self.still_ground.is_none() {
                self.layer(svg, (&content.layer, points, shown), frame, viewport)?;
            }
            for line in &self.overlay.lines {
                let turned = |&point| self.overlay.aspect.convert(point, frame.camera.aspect);
                match Vec::from_iter(line.iter().map(turned))[..] {
                    [point] => svg.symbol(Symbol::DISC, frame.place(point), 1.8, BLACK),
                    ref line => frame.line(svg, line, BLACK, 0.6, false),
                }
            }
            content.marks.iter().for_each(|mark| draw_mark(svg, mark, frame));
            Ok(())
        })
    }

    pub(super) fn picture(
        &self,
        backdrop: &Backdrop,
        frame: MapFrame,
    ) -> Result<(Picture, Viewport)> {
        let viewport @ Viewport { camera, pixels, pixels_per_point } = self.viewport(frame);
        let window = Window {
            aspect: camera.aspect,
            centre: camera.centre,
            zoom: camera.zoom,
            density: pixels_per_point.into(),
            pixels: pixels.map(|side| side as u32),
        };
        Ok((backdrop.picture(window, &self.token)?, viewport))
    }

    pub(super) fn viewport(
        &self,
        MapFrame { rect: PageRect { size, .. }, camera }: MapFrame,
    ) -> Viewport {
        let pixels =
            size.map(|side| ((f64::from(side) / 72.0 * self.choice.dpi).round() as usize).max(1));
        Viewport { camera, pixels, pixels_per_point: pixels[0] as f32 / size[0] * PRINTED_POINT }
    }

    pub(super) fn image(
        &self,
        svg: &mut Svg,
        frame: MapFrame,
        rgba: &[u8],
        viewport: Viewport,
    ) -> Result<()> {
        let png = png(rgba, viewport.pixels, None, &self.token)?;
        svg.image(frame.rect.corner, frame.rect.size, &png, self.still_ground.is_some());
        Ok(())
    }

    pub(super) fn raster(
        &self,
        svg: &mut Svg,
        (layer, points, shown): (&Layer, &[WorldPoint], Shown),
        frame: MapFrame,
        viewport: Viewport,
    ) -> Result<()> {
        self.token.check()?;
        let straight = |[r, g, b, a]: [u8; 4]| {
            let full = |c| (u32::from(c) * 255 / u32::from(a).max(1)).min(255) as u8;
            [full(r), full(g), full(b), a]
        };
        let pixels = frame.raster((layer, points, shown), viewport).pixels;
        let rgba: Vec<u8> = pixels.into_iter().flat_map(straight).collect();
        self.image(svg, frame, &rgba, viewport)
    }

    fn layer(
        &self,
        svg: &mut Svg,
        (layer, points, shown): (&Layer, &[WorldPoint], Shown),
        frame: MapFrame,
        viewport: Viewport,
    ) -> Result<()> {
        let (at, point) = (|fix: usize| frame.place(points[fix]), PRINTED_POINT * frame.weight());
        match layer {
            Layer::Stack(layers) => {
                return layers.iter().try_for_each(|layer| {
                    self.layer(svg, (layer, points, shown), frame, viewport)
                });
            }
            Layer::Own(points, layer) => {
                self.layer(svg, (layer, points, Shown::default()), frame, viewport)?
            }
            Layer::Dots { shades, palette } if shades.len() <= MOST_VECTOR_FIXES => {
                let radii = Layer::dot_radii(frame.camera.zoom, shades.len());
                for (is_place, radius) in [false, true].into_iter().zip(radii) {
                    for (fix, &shade) in shades.iter().enumerate() {
                        if (shade > 0) == is_place
                            && palette[usize::from(shade)].0[3] > 0
                            && frame.rect.holds(at(fix))
                            && shown.fixes.is_none_or(|fixes| fixes.contains(fix))
                        {
                            svg.disc(at(fix), radius * point, palette[usize::from(shade)]);
                        }
                    }
                }
            }
            Layer::Lines { lines, shades, palette }
                if lines.iter().map(|line| line.fixes.len()).sum::<usize>()
                    <= MOST_VECTOR_FIXES =>
            {
                for line in shown.lines(lines).as_ref().unwrap_or(lines) {
                    let colour_of = |fix: usize| {
                        line.colour.unwrap_or_else(|| palette[usize::from(shades[fix])])
                    };
                    let (width, fixes) =
                        (line.width_points * point, Vec::from_iter(line.fixes.clone()));
                    for run in fixes.chunk_by(|&a, &b| colour_of(a) == colour_of(b)) {
                        let from = run[0].saturating_sub(1).max(line.fixes.start);
                        let points = &points[from..run[0] + run.len()];
                        frame.line(svg, points, colour_of(run[0]), width, false);
                    }
                }
            }
            _ => self.raster(svg, (layer, points, shown), frame, viewport)?,
        }
        Ok(())
    }
}

impl MapFrame {
    fn raster(
        &self,
        (layer, points, shown): (&Layer, &[WorldPoint], Shown),
        viewport: Viewport,
    ) -> Raster {
        // The same ground in the same pixels, as more and smaller points.
        let zoom = viewport.camera.zoom - f64::from(self.weight().log2());
        let (camera, pixels_per_point) =
            (Camera { zoom, ..viewport.camera }, viewport.pixels_per_point * self.weight());
        Raster::new(layer, points, shown, Viewport { camera, pixels_per_point, ..viewport })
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
}

fn draw_mark(svg: &mut Svg, mark: &Mark, frame: MapFrame) {
    match *mark {
        Mark::Path { ref points, colour, width, is_dashed } => {
            frame.line(svg, points, colour, width * PRINTED_POINT, is_dashed)
        }
        Mark::Marker { at, symbol, radius, colour } => {
            svg.symbol(symbol, frame.place(at), radius * PRINTED_POINT, colour)
        }
        // It needs the room that the other labels have left.
        Mark::Label { .. } => {}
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
