//! From settings to a figure's file, the same way for the window and for the command.

use serde_json::json;

use super::{Drawing, FigureRenderer};
use crate::basemap::{Backdrop, Outlines, TileOptions};
use crate::error::Result;
use crate::export::Output;
use crate::import::Overlay;
use crate::scene::View;
use crate::scene::figure::{Figure, ReplayFilm, Sources};

pub struct FigureExporter<'a> {
    pub sources: Sources<'a>,

    pub tiles: &'a TileOptions,
}

impl FigureExporter<'_> {
    /// The figure that the view asks for.
    pub fn draw(&self) -> Result<Drawing> {
        self.with_renderer(|renderer| renderer.set(&Figure::new(&self.sources)?))
    }

    pub fn draw_this(&self, figure: &Figure) -> Result<Drawing> {
        self.with_renderer(|renderer| renderer.set(figure))
    }

    /// The view's replay, as a GIF.
    pub fn film(&self, output: Output) -> Result<()> {
        self.with_renderer(|renderer| renderer.film(&ReplayFilm::new(&self.sources)?, output))
    }

    fn with_renderer<T>(&self, work: impl FnOnce(FigureRenderer) -> Result<T>) -> Result<T> {
        let Sources { analysis, projected, view } = &self.sources;
        let (samples, settings, token) =
            (&analysis.source().samples, analysis.settings(), analysis.token());
        FigureRenderer::check(&view.figure)?;
        let backdrop = Backdrop::new(self.tiles, &view.tiles_credit, Outlines::around(samples))?;
        let overlay = view
            .overlay
            .as_deref()
            .map(|path| Overlay::read(path, projected.aspect))
            .transpose()?
            .unwrap_or_default();
        // No path and no tile address: a figure is for strangers.
        let public = View { overlay: None, ..View::clone(view) };
        let provenance =
            json!({ "whither": env!("CARGO_PKG_VERSION"), "settings": settings, "view": public })
                .to_string();
        work(FigureRenderer {
            choice: &view.figure,
            points: &projected.points,
            backdrop: &backdrop,
            overlay: &overlay,
            samples,
            provenance,
            token,
        })
    }
}
