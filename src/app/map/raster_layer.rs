//! A map's raster layer: drawn by the worker, and shifted and scaled until the next picture comes.

use egui::{Color32, ColorImage, Rect, TextureHandle, TextureOptions, pos2, vec2};

use super::MapCanvas;
use crate::core::scene::raster::Raster;
use crate::core::scene::{Layer, ProjectedData, Viewport};
use crate::core::{Lane, Query, Staged};

const PICKING_POINTS: f32 = 7.0;

/// `Subject` is all that the layer depends on, besides the data.
pub struct RasterLayer<Subject> {
    drawing: Query<(Staged<ProjectedData>, Subject, Viewport), (Raster, TextureHandle)>,
}

impl<Subject> Default for RasterLayer<Subject> {
    fn default() -> Self {
        Self { drawing: Query::default() }
    }
}

impl<Subject: Clone + PartialEq + Send + 'static> RasterLayer<Subject> {
    pub fn show(
        &mut self,
        canvas: &MapCanvas,
        projected: &Staged<ProjectedData>,
        subject: Subject,
        layer: fn(&ProjectedData, &Subject) -> Layer,
    ) {
        let ctx = canvas.painter.ctx().clone();
        let longest = ctx.input(|input| input.max_texture_side) as f32;
        let pixels_per_point = ctx.pixels_per_point().min(longest / canvas.rect.size().max_elem());
        let pixels = [canvas.rect.width(), canvas.rect.height()]
            .map(|points| ((points * pixels_per_point).round() as usize).max(1));
        let viewport = Viewport { camera: canvas.camera, pixels, pixels_per_point };
        let job = (&crate::app::worker(&ctx), Lane::Drawing);
        let request = (projected.clone(), subject, viewport);
        self.drawing.ask(job, request, move |(projected, subject, viewport), _, _| {
            let mut raster = Raster::new(&layer(projected, subject), &projected.points, *viewport);
            let colours = std::mem::take(&mut raster.pixels)
                .into_iter()
                .map(|[r, g, b, a]| Color32::from_rgba_premultiplied(r, g, b, a));
            let image = ColorImage::new(pixels, colours.collect());
            Ok((raster, ctx.load_texture("raster layer", image, TextureOptions::LINEAR)))
        });

        let Some((Raster { viewport: drawn, .. }, texture)) = self.drawing.value() else { return };
        let growth =
            (canvas.camera.zoom - drawn.camera.zoom).exp2() as f32 / drawn.pixels_per_point;
        let size = vec2(drawn.pixels[0] as f32, drawn.pixels[1] as f32) * growth;
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        let rect = Rect::from_center_size(canvas.at(drawn.camera.centre), size);
        canvas.painter.image(texture.id(), rect, whole, Color32::WHITE);
    }

    /// The fixes of `projected` that are drawn under the pointer, nearest first.
    pub fn hovered(&self, canvas: &MapCanvas, projected: &Staged<ProjectedData>) -> Vec<usize> {
        match (self.drawing.last(), canvas.pointer()) {
            (Some(((drawn, ..), (raster, _))), Some(pointer))
                if drawn == projected && !canvas.response.dragged() =>
            {
                raster.fixes_near(pointer, PICKING_POINTS)
            }
            _ => Vec::new(),
        }
    }
}
