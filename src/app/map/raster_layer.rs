//! A map's raster layer: drawn by the worker, and shifted and scaled until the next picture comes.

use egui::{Color32, ColorImage, Context, Rect, TextureHandle, TextureOptions, pos2, vec2};

use super::MapCanvas;
use crate::core::scene::raster::Raster;
use crate::core::scene::{Layer, ProjectedData, Viewport};
use crate::core::{Lane, Query, Staged};

const PICKING_POINTS: f32 = 7.0;

/// A layer as it was drawn for one view.
pub struct Picture {
    raster: Raster,
    texture: TextureHandle,
}

impl Picture {
    /// What a picture for this map must cover.
    pub fn viewport(canvas: &MapCanvas) -> Viewport {
        let ctx = canvas.painter.ctx();
        let longest = ctx.input(|input| input.max_texture_side) as f32;
        let pixels_per_point = ctx.pixels_per_point().min(longest / canvas.rect.size().max_elem());
        let pixels = [canvas.rect.width(), canvas.rect.height()]
            .map(|points| ((points * pixels_per_point).round() as usize).max(1));
        Viewport { camera: canvas.camera, pixels, pixels_per_point }
    }

    /// For the worker.
    pub fn new(
        ctx: &Context,
        layer: &Layer,
        projected: &ProjectedData,
        viewport: Viewport,
    ) -> Self {
        let mut raster = Raster::new(layer, &projected.points, viewport);
        let colours = std::mem::take(&mut raster.pixels)
            .into_iter()
            .map(|[r, g, b, a]| Color32::from_rgba_premultiplied(r, g, b, a));
        let image = ColorImage::new(viewport.pixels, colours.collect());
        Self { raster, texture: ctx.load_texture("raster layer", image, TextureOptions::LINEAR) }
    }

    pub fn paint(&self, canvas: &MapCanvas) {
        let drawn = self.raster.viewport;
        let growth =
            (canvas.camera.zoom - drawn.camera.zoom).exp2() as f32 / drawn.pixels_per_point;
        let size = vec2(drawn.pixels[0] as f32, drawn.pixels[1] as f32) * growth;
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        let rect = Rect::from_center_size(canvas.at(drawn.camera.centre), size);
        canvas.painter.image(self.texture.id(), rect, whole, Color32::WHITE);
    }
}

/// `Subject` is all that the layer depends on, besides the data.
pub struct RasterLayer<Subject> {
    drawing: Query<(Staged<ProjectedData>, Subject, Viewport), Picture>,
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
        let job = (&crate::app::worker(&ctx), Lane::Drawing);
        let request = (projected.clone(), subject, Picture::viewport(canvas));
        self.drawing.ask(job, request, move |(projected, subject, viewport), _, _| {
            Ok(Picture::new(&ctx, &layer(projected, subject), projected, *viewport))
        });
        self.drawing.value().inspect(|picture| picture.paint(canvas));
    }

    /// The fixes of `projected` that are drawn under the pointer, nearest first.
    pub fn hovered(&self, canvas: &MapCanvas, projected: &Staged<ProjectedData>) -> Vec<usize> {
        match (self.drawing.last(), canvas.pointer()) {
            (Some(((drawn, ..), Picture { raster, .. })), Some(pointer))
                if drawn == projected && !canvas.response.dragged() =>
            {
                raster.fixes_near(pointer, PICKING_POINTS)
            }
            _ => Vec::new(),
        }
    }
}
