//! From settings to a figure's file, the same way for the window and for the command.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Drawing, FigureRenderer};
use crate::basemap::{Backdrop, Outlines, TileOptions};
use crate::error::Result;
use crate::export::Output;
use crate::import::{Loaded, Overlay};
use crate::scene::View;
use crate::scene::figure::{Figure, Kind, ReplayFilm, Sources};

pub struct FigureExporter<'a> {
    pub sources: Sources<'a>,
    pub loaded: &'a Loaded,
    pub tiles: &'a TileOptions,
}

impl FigureExporter<'_> {
    pub fn formats(kind: Kind) -> &'static [&'static str] {
        if kind == Kind::Replay { Output::REPLAYS } else { Output::FIGURES }
    }

    /// The figure that the view asks for.
    pub fn draw(&self) -> Result<Drawing> {
        self.with_renderer(|renderer| renderer.set(&Figure::new(&self.sources)?))
    }

    pub fn draw_this(&self, figure: &Figure) -> Result<Drawing> {
        self.with_renderer(|renderer| renderer.set(figure))
    }

    /// Writes the view's figure, and returns it unless it is a film.
    pub fn save(&self, path: &Path) -> Result<Option<Drawing>> {
        let output =
            Output::new(path, Self::formats(self.sources.view.figure.kind), self.inputs())?;
        if output.format == "gif" {
            return self
                .with_renderer(|renderer| renderer.film(&ReplayFilm::new(&self.sources)?, output))
                .map(|()| None);
        }
        let drawing = self.draw()?;
        drawing.write(output).map(|()| Some(drawing))
    }

    /// What must never be overwritten.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.loaded.files.iter().chain(&self.sources.view.overlay)
    }

    fn with_renderer<T>(&self, work: impl FnOnce(FigureRenderer) -> Result<T>) -> Result<T> {
        let Sources { projected, settings, view, token, .. } = self.sources;
        FigureRenderer::check(&view.figure)?;
        let backdrop =
            Backdrop::new(self.tiles, &view.tiles_credit, Outlines::around(&self.loaded.samples))?;
        let overlay = view
            .overlay
            .as_deref()
            .map(|path| Overlay::read(path, projected.aspect))
            .transpose()?
            .unwrap_or_default();
        // No path and no tile address: a figure is for strangers.
        let public = View { overlay: None, ..view.clone() };
        let provenance =
            json!({ "whither": env!("CARGO_PKG_VERSION"), "settings": settings, "view": public })
                .to_string();
        work(FigureRenderer {
            choice: &view.figure,
            points: &projected.points,
            backdrop: &backdrop,
            overlay: &overlay,
            samples: &self.loaded.samples,
            provenance,
            token,
        })
    }
}
