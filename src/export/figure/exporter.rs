//! From settings to a figure's file, the same way for the window and for the command.

use serde_json::{Value, json};

use super::detached::detached;
use super::{Drawing, FigureRenderer, POINTS_PER_MM, check_pixels};
use crate::basemap::{Backdrop, Outlines, TileOptions, TileSource};
use crate::engine::Analysis;
use crate::error::Result;
use crate::export::{FilmFile, Output};

use crate::import::Overlay;
use crate::parameters::pages;
use crate::scene::figure::{
    Figure, Kind, Page, Panel, PanelChoice, ReplayFilm, Sources, playback_ground,
};
use crate::scene::time::Playback;
use crate::scene::{Landmarks, Plot, ProjectedData, View};

pub struct FigureExporter<'a> {
    pub analysis: &'a Analysis,
    pub view: &'a View,
    pub tiles: &'a TileOptions,
}

impl FigureExporter<'_> {
    pub fn draw(&self, page: &Page) -> Result<Drawing> {
        let renderer = self.renderer(page)?;
        let figure = Figure::new(self.analysis, page, self.view)?;
        self.set(renderer, figure)
    }

    pub fn draw_plot(&self, plot: Plot) -> Result<Drawing> {
        self.set(self.renderer(&Page::default())?, Figure::of_panel(Panel::of_plot(plot)))
    }

    fn set(&self, renderer: FigureRenderer, figure: Figure) -> Result<Drawing> {
        self.analysis.token().begin("Setting the page", 0);
        detached(self.analysis.token(), move || renderer.set(&figure))
    }

    /// In the format of the output's name.
    pub fn write(&self, drawing: Drawing, output: Output) -> Result<()> {
        let (token, format) = (self.analysis.token().clone(), output.format);
        token.begin("Encoding the figure", 0);
        let bytes = detached(self.analysis.token(), move || drawing.encoded(format, &token))?;
        output.write(|out| out.write_all(&bytes))
    }

    /// The view's replay, or its playback.
    pub fn film(&self, file: FilmFile) -> Result<()> {
        let Self { analysis, view, .. } = *self;
        let (renderer, sources) = (self.renderer(&Page::default())?, Sources::new(analysis)?);
        let frames = if view.figure.kind == Kind::Replay {
            let film = ReplayFilm::of(&sources, &pages::replayed(view))?;
            renderer.replay_frames(film)?
        } else {
            let playback = Playback::of(analysis, view.time, view.playback.fold)?;
            let mut ground = playback_ground(&sources, &Landmarks::of(view, false)?);
            ground.fixes = view.time.fixes(analysis.data());
            renderer.playback_frames((playback, view.playback), (ground, pages::area(view)))?
        };
        file.write(&frames, analysis.token())
    }

    /// What made the results. A figure is for strangers, so this has no path, no tile address, and
    /// none of the names and positions that are kept with the view.
    fn provenance(&self, page: &Page) -> Value {
        let of_panel = |PanelChoice { subject, look, settings }: &PanelChoice| json!({ "shows": subject.name(), "sides": subject.sides(), "time": look.time, "settings": settings });
        json!({
            "whither": env!("CARGO_PKG_VERSION"),
            "settings": self.analysis.settings(),
            "panels": Value::from_iter(page.panels().map(of_panel)),
        })
    }

    /// It refuses a figure that cannot be drawn, whatever it shows, before any work is done.
    fn renderer(&self, page: &Page) -> Result<FigureRenderer> {
        let Self { analysis, view, tiles } = *self;
        let (samples, choice) = (analysis.source().samples.clone(), view.figure.clone());
        // No figure is flatter than this.
        let width = choice.width_mm as f32 * POINTS_PER_MM;
        check_pixels([width, 0.1 * width], choice.dpi)?;
        let backdrop = |tiles| Backdrop::new(tiles, &view.tiles_credit, Outlines::around(&samples));
        let no_tiles = TileOptions { source: TileSource::None, ..tiles.clone() };
        let (built_in, backdrop) = (backdrop(&no_tiles)?, backdrop(tiles)?);
        let aspect = ProjectedData::of(analysis)?.aspect;
        let overlay = view.overlay.as_deref().map(|path| Overlay::read(path, aspect));
        let overlay = overlay.transpose()?.unwrap_or_default();
        let (provenance, token) = (self.provenance(page).to_string(), analysis.token().clone());
        Ok(FigureRenderer {
            choice,
            backdrop,
            built_in,
            overlay,
            samples,
            provenance,
            token,
            still_ground: None,
        })
    }
}
