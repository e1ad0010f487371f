//! A map's raster layer: drawn by the worker, and shifted and scaled until the next picture comes.

use std::sync::Arc;

use egui::{Color32, ColorImage, Context, Rect, TextureHandle, TextureOptions, pos2, vec2};
use parking_lot::Mutex;

use super::MapCanvas;
use crate::core::geo::WorldPoint;
use crate::core::scene::raster::{Raster, Shown};
use crate::core::scene::{Layer, ProjectedData, Viewport};
use crate::core::{Lane, Query, Staged, TimeFilter};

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
        (layer, points): (&Layer, &[WorldPoint]),
        shown: Shown,
        viewport: Viewport,
    ) -> Self {
        let mut raster = Raster::new(layer, points, shown, viewport);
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

/// The times that the maps show.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Brush {
    pub filter: TimeFilter,
    /// The hand is on it, and pictures must keep up.
    pub is_moving: bool,
}

type Request<Subject> = ((Staged<ProjectedData>, Subject), Viewport, TimeFilter);

/// The last layer, with what it was made of.
type Kept<Subject> = Option<((Staged<ProjectedData>, Subject), Arc<Layer>)>;

/// `Subject` is all that the layer depends on, besides the data.
pub struct RasterLayer<Subject> {
    drawing: Query<Request<Subject>, Picture>,
    /// While the brush moves. It has a query of its own, so that it waits for no whole picture.
    sketching: Query<Request<Subject>, Picture>,
    /// Moving the map or the brush makes no new layer.
    kept: Arc<Mutex<Kept<Subject>>>,
}

impl<Subject> Default for RasterLayer<Subject> {
    fn default() -> Self {
        Self { drawing: Query::default(), sketching: Query::default(), kept: Arc::default() }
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
        self.request(canvas, projected, subject, layer);
        self.paint(canvas);
    }

    /// Returns whether the picture at hand is of this `subject`.
    pub fn request(
        &mut self,
        canvas: &MapCanvas,
        projected: &Staged<ProjectedData>,
        subject: Subject,
        layer: fn(&ProjectedData, &Subject) -> Layer,
    ) -> bool {
        let (ctx, kept) = (canvas.painter.ctx().clone(), self.kept.clone());
        let (job, Brush { filter, is_moving }) =
            ((&crate::app::worker(&ctx), Lane::Drawing), canvas.brush);
        let request = ((projected.clone(), subject.clone()), Picture::viewport(canvas), filter);
        let query = if is_moving { &mut self.sketching } else { &mut self.drawing };
        query.ask(job, request, move |(of @ (projected, subject), viewport, filter), _, _| {
            let known = kept.lock().clone().filter(|(made_of, _)| made_of == of);
            let layer =
                known.map_or_else(|| Arc::new(layer(projected, subject)), |(_, layer)| layer);
            *kept.lock() = Some((of.clone(), layer.clone()));
            let fixes = filter.fixes(&projected.data);
            let shown = Shown { fixes: fixes.as_ref(), is_sketch: is_moving };
            Ok(Picture::new(&ctx, (&layer, &projected.points), shown, *viewport))
        });
        if !is_moving && self.drawing.last().is_some_and(|((.., drawn), _)| *drawn == filter) {
            self.sketching.newest(job.0);
            self.sketching.take();
        }
        self.drawing.last().is_some_and(|(((_, drawn), ..), _)| *drawn == subject)
    }

    pub fn paint(&self, canvas: &MapCanvas) {
        self.sketching.value().or(self.drawing.value()).inspect(|picture| picture.paint(canvas));
    }

    /// The fixes of `projected` that are drawn under the pointer, nearest first.
    pub fn hovered(&self, canvas: &MapCanvas, projected: &Staged<ProjectedData>) -> Vec<usize> {
        match (self.drawing.last(), canvas.pointer()) {
            (Some((((drawn, _), ..), Picture { raster, .. })), Some(pointer))
                if drawn == projected && !canvas.response.dragged() =>
            {
                raster.fixes_near(pointer, PICKING_POINTS)
            }
            _ => Vec::new(),
        }
    }
}
