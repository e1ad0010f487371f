//! Setting a figure on a page. One SVG feeds the preview, PDF, PNG and the frames of a film.

mod annotations;
mod clipping;
mod detached;
mod exporter;
mod film;
mod formats;
mod frames;
mod free_space;
mod furniture;
mod heatmap;
mod insets;
mod layout;
mod legend;
mod map;
mod place_marks;
mod plot;
mod still_ground;
mod svg;

use std::collections::HashSet;
use std::sync::OnceLock;

pub(super) use detached::detached;
pub use exporter::FigureExporter;
pub(super) use formats::{bug, png};
pub use frames::{MapFrame, PageRect, PanelFrame};

use crate::basemap::Backdrop;
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::import::{Overlay, Sample};
use crate::memory;
use crate::scene::figure::FigureChoice;
use still_ground::StillGround;
use svg::{Point, Svg};

const POINTS_PER_MM: f32 = 72.0 / 25.4;
const MOST_PIXELS: f64 = 200e6;
/// The base map, a layer while it is drawn, and the page.
pub(super) const BYTES_PER_PIXEL: usize = 28;

/// What figures of one data set are drawn with.
struct FigureRenderer {
    pub choice: FigureChoice,
    pub backdrop: Backdrop,
    /// For locator maps, which ask no server.
    pub built_in: Backdrop,
    pub overlay: Overlay,
    pub samples: Vec<Sample>,
    /// The settings that made the figure, which it carries.
    pub provenance: String,
    pub token: CancelToken,
    /// In a film, what all its maps have underneath.
    pub still_ground: Option<StillGround>,
}

/// A figure that is being set, or has been.
#[derive(Default)]
pub struct Drawing {
    svg: Svg,
    /// Kept for the preview, which draws one part after another.
    tree: OnceLock<resvg::usvg::Tree>,
    provenance: String,
    title: String,
    dpi: f64,
    /// In typographic points.
    pub size: [f32; 2],
    pub panels: Vec<PanelFrame>,
    /// The links of which a map has its coordinates.
    located_links: HashSet<usize>,
    credits: Vec<String>,
    /// The coarsest, where there is a map.
    pub base_map_dpi: Option<f64>,
    lacks_tiles: bool,
    /// Why the tile server was given up on.
    tile_failure: Option<String>,
}

impl Drawing {
    /// What the user must know about the base map.
    pub fn warning(&self) -> Option<String> {
        let coarse = self
            .base_map_dpi
            .filter(|&dpi| dpi < self.dpi * 0.99)
            .map(|dpi| format!("The base map has only {dpi:.0} dpi: no finer tiles are at hand."));
        let lacking = "Tiles are missing, so the built-in map stands in. OpenStreetMap's are used once you have looked at the area; or choose a PMTiles file.";
        match (&self.tile_failure, self.lacks_tiles) {
            (Some(reason), true) => {
                Some(format!("Tiles are missing, so the built-in map stands in: {reason}."))
            }
            (None, true) => Some(lacking.into()),
            (_, false) => coarse,
        }
    }
}

fn check_pixels([width, height]: Point, dpi: f64) -> Result<()> {
    let pixels = f64::from(width) * f64::from(height) * (dpi / 72.0).powi(2);
    if pixels <= MOST_PIXELS {
        let job = || format!("A figure of {:.0} megapixels", pixels / 1e6);
        return memory::need(pixels as usize * BYTES_PER_PIXEL, job, "Lower its width or its dpi.");
    }
    Err(Error::unsuitable(format!(
        "The figure would have {:.0} megapixels or more, and the limit is 200. Lower its width or its dpi.",
        pixels / 1e6
    )))
}
