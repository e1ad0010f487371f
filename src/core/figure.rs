//! Figures, and the paragraph that describes them.

use std::path::Path;

use super::{Data, Drawing, Output, Result, Task};
use crate::export::{FigureExporter, FilmFile, methods_text, results};
use crate::parameters::pages;
use crate::scene::Plot;
use crate::scene::figure::Page;

/// What there is to know of a figure's file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SavedFigure {
    /// The resolution of its tiles, if it has any.
    pub base_map_dpi: Option<f64>,
    /// A sentence, if its base map falls short.
    pub warning: Option<String>,
}

impl Data {
    /// Draws what the parameter `kind` asks for as `.pdf`, `.svg` or `.png`. A replay or a playback
    /// is a film as `.mp4`, as `.gif`, or as numbered PNGs such as `frame-%04d.png`.
    pub fn save_figure(&self, path: impl AsRef<Path>) -> Result<SavedFigure> {
        let (path, has_film) = (path.as_ref(), self.project.view.figure.kind.has_film());
        let mut output =
            self.output(path, if has_film { Output::FILMS } else { Output::FIGURES })?;
        if has_film {
            output = match FilmFile::new(path, output)? {
                Ok(file) => return self.exporter().film(file).map(|()| SavedFigure::default()),
                Err(output) => output,
            };
        }
        let drawing = self.draw_page(&self.figure_page()?)?;
        let saved = SavedFigure { base_map_dpi: drawing.base_map_dpi, warning: drawing.warning() };
        self.exporter().write(drawing, output).map(|()| saved)
    }

    /// A paragraph for a paper, with the selection and all that runs for `task`.
    pub fn methods_text(&self, task: &Task) -> Result<String> {
        methods_text(&self.analysis, &self.project.view, task)
    }

    /// The composed page, or the one that the template fills.
    #[doc(hidden)]
    pub fn figure_page(&self) -> Result<Page> {
        pages::of_figure(&self.analysis, &self.project.view)
    }

    #[doc(hidden)]
    pub fn draw_page(&self, page: &Page) -> Result<Drawing> {
        self.exporter().draw(page)
    }

    /// As a figure, or its numbers as a table.
    #[doc(hidden)]
    pub fn save_plot(&self, mut plot: Plot, path: &Path) -> Result<()> {
        let output = self.output(path, &[Output::FIGURES, Output::TABLES].concat())?;
        if Output::TABLES.contains(&output.format) {
            return results::plot(&plot).write(output);
        }
        plot.series.iter_mut().for_each(|series| series.colour = series.colour.on_paper());
        self.exporter().write(self.exporter().draw_plot(plot)?, output)
    }

    fn exporter(&self) -> FigureExporter<'_> {
        FigureExporter { analysis: &self.analysis, view: &self.project.view, tiles: &self.tiles }
    }
}
