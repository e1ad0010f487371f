//! What one side shows of very many fixes, until their places are all found.

use crate::app::context::ViewContext;
use crate::app::map::{MapCanvas, Picture};
use crate::core::scene::places::{PlaceMap, PlacePreview};
use crate::core::scene::raster::Shown;
use crate::core::scene::{ProjectedData, Viewport};
use crate::core::{Lane, Method, Query, Staged};

#[derive(Default)]
pub(super) struct Preview {
    /// That of the last frame, if the side was drawn in it and its data has previews.
    pub viewport: Option<Viewport>,
    /// While the places are being found: their method, and the map whose colours go on.
    wanted: Option<(Method, Option<Staged<PlaceMap>>)>,
    /// With the stride of its fixes.
    drawing: Query<(Viewport, Method), Option<(Picture, usize)>>,
}

impl Preview {
    pub fn request(&mut self, method: Method, finding: &Query<Method, Staged<PlaceMap>>) {
        let is_awaited = finding.is_stale() && finding.failure().is_none();
        self.wanted = is_awaited.then(|| (method, finding.value().cloned()));
        if finding.failure().is_some() {
            self.drawing = Query::default();
        }
    }

    /// Returns whether there is one. It ends once the exact map `is_ready`.
    pub fn draw(&mut self, canvas: &MapCanvas, cx: &ViewContext, is_ready: bool) -> bool {
        // It knows nothing of times.
        let suits = PlacePreview::suits(cx.projected) && canvas.brush.filter.is_off();
        self.viewport = suits.then(|| Picture::viewport(canvas));
        if let Some((viewport, (method, last))) = self.viewport.zip(self.wanted.take()) {
            let (ctx, tone) = (canvas.painter.ctx().clone(), canvas.tokens.tone);
            let job = cx.job(Lane::Drawing);
            self.drawing.analyse(job, (viewport, method), move |analysis, _, _| {
                let (preview, projected) =
                    (PlacePreview::of(analysis, method, viewport)?, ProjectedData::of(analysis)?);
                Ok(Option::as_ref(&preview).map(|preview| {
                    let layer = preview.layer(&projected, last.as_deref(), tone);
                    (Picture::new(&ctx, (&layer, &[]), Shown::default(), viewport), preview.stride)
                }))
            });
        } else if is_ready || !suits {
            self.drawing.newest(cx.worker);
            self.drawing.take();
        }
        self.drawing
            .value()
            .and_then(Option::as_ref)
            .inspect(|(picture, _)| picture.paint(canvas))
            .is_some()
    }

    /// Its method, and what stands in place of the number of places.
    pub fn caption(&self) -> Option<(Method, String)> {
        let ((_, method), drawn) = self.drawing.last()?;
        Some(match drawn.as_ref()?.1 {
            1 => (*method, "Preview of this view".into()),
            stride => (*method, format!("Preview from 1 in {stride} fixes")),
        })
    }
}
