//! Setting a [`Figure`] on a page. One SVG feeds the preview, PDF, PNG and GIF.

mod exporter;
mod formats;
mod map;
mod plot;
mod svg;

pub use exporter::FigureExporter;

use crate::basemap::Backdrop;
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::geo::WorldPoint;
use crate::import::{Overlay, Sample};
use crate::scene::Camera;
use crate::scene::figure::{Figure, FigureChoice, Panel, Symbol};
use svg::{Font, Point, Svg};

const POINTS_PER_MM: f32 = 72.0 / 25.4;
const MOST_PIXELS: f64 = 200e6;
const MARGIN: f32 = 1.0;
const GAP: f32 = 8.0;

/// What figures of one data set are drawn with.
struct FigureRenderer<'a> {
    pub choice: &'a FigureChoice,
    /// Each fix on the map.
    pub points: &'a [WorldPoint],
    pub backdrop: &'a Backdrop,
    pub overlay: &'a Overlay,
    pub samples: &'a [Sample],
    /// The settings that made the figure, which it carries.
    pub provenance: String,
    pub token: &'a CancelToken,
}

/// A figure that is being set, or has been.
#[derive(Default)]
pub struct Drawing {
    svg: Svg,
    provenance: String,
    title: String,
    dpi: f64,
    /// In typographic points.
    pub size: [f32; 2],
    pub frames: Vec<MapFrame>,
    credits: Vec<String>,
    /// The coarsest, where there is a map.
    pub base_map_dpi: Option<f64>,
    lacks_tiles: bool,
    /// Why the tile server was given up on.
    tile_failure: Option<String>,
}

/// Where a map lies on the page, in typographic points, and what it shows.
#[derive(Clone, Copy, Debug)]
pub struct MapFrame {
    corner: Point,
    size: Point,
    camera: Camera,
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

impl FigureRenderer<'_> {
    /// Refuses a figure that cannot be drawn, whatever its kind, before any work is done.
    pub fn check(choice: &FigureChoice) -> Result<()> {
        // No figure is flatter than this.
        let width = choice.width_mm as f32 * POINTS_PER_MM;
        check_pixels([width, 0.1 * width], choice.dpi)
    }

    pub fn set(&self, figure: &Figure) -> Result<Drawing> {
        let (mut page, width) = (Drawing::default(), self.choice.width_mm as f32 * POINTS_PER_MM);
        let (inner, panels) = (width - 2.0 * MARGIN, figure.panels.len().max(1));
        let fit = (self.choice.width_mm / figure.least_panel_mm.max(1.0)) as usize;
        let columns = (1..=fit.clamp(1, panels)).rfind(|&n| panels.is_multiple_of(n)).unwrap_or(1);
        let panel_width = (inner - GAP * (columns - 1) as f32) / columns as f32;
        if let Some(Panel::Map(map)) = figure.panels.first() {
            let aspect = map.aspect + if map.insets.is_empty() { 0.0 } else { 0.33 };
            let height = panel_width * aspect * (panels / columns) as f32;
            check_pixels([width, height], self.choice.dpi)?;
        }

        let mut top = MARGIN
            + page.svg.paragraph([MARGIN, MARGIN], inner, &self.choice.title, Font::TITLE) * 1.4;
        let mut letters = 'a'..;
        for row in figure.panels.chunks(columns) {
            let left = |column: usize| MARGIN + column as f32 * (panel_width + GAP);
            let heads = row.iter().enumerate().map(|(column, panel)| {
                let letter = letters.next().filter(|_| panels > 1);
                head(&mut page.svg, panel, letter, [left(column), top], panel_width)
            });
            top += heads.fold(0.0, f32::max) + 2.0;
            let mut height: f32 = 0.0;
            for (column, panel) in row.iter().enumerate() {
                let corner = [left(column), top];
                height = height.max(match panel {
                    Panel::Map(map) => self.map(&mut page, map, corner, panel_width)?,
                    Panel::Plot(plot) => plot::draw(&mut page.svg, plot, corner, panel_width),
                });
            }
            top += height + GAP / 2.0;
        }
        top += legend(&mut page.svg, figure, top, inner);
        top += page.svg.paragraph([MARGIN, top], inner, &figure.note, Font::TEXT);
        top += page.svg.paragraph([MARGIN, top], inner, &self.credit(&page.credits), Font::SMALL);

        let size = [width, top + MARGIN];
        check_pixels(size, self.choice.dpi)?;
        let (title, dpi) = (self.choice.title.clone(), self.choice.dpi);
        let (provenance, tile_failure) = (self.provenance.clone(), self.backdrop.failure());
        Ok(Drawing { provenance, title, dpi, size, tile_failure, ..page })
    }

    fn credit(&self, of_maps: &[String]) -> String {
        let mut credits: Vec<_> = self.samples.iter().map(|sample| sample.credit()).collect();
        for credit in of_maps {
            credits.extend(Some(&**credit).filter(|credit| !credits.contains(credit)));
        }
        credits.join(" · ")
    }
}

fn check_pixels([width, height]: Point, dpi: f64) -> Result<()> {
    let pixels = f64::from(width) * f64::from(height) * (dpi / 72.0).powi(2);
    if pixels <= MOST_PIXELS {
        return Ok(());
    }
    Err(Error::unsuitable(format!(
        "The figure would have {:.0} megapixels or more, and the limit is 200. Lower its width or its dpi.",
        pixels / 1e6
    )))
}

/// A panel's letter, title and details. Returns their height.
fn head(svg: &mut Svg, panel: &Panel, letter: Option<char>, [left, top]: Point, width: f32) -> f32 {
    let (title, detail) = match panel {
        Panel::Map(map) => (&map.title, &*map.detail),
        Panel::Plot(plot) => (&plot.title, ""),
    };
    let title = letter.map_or(title.clone(), |letter| format!("({letter}) {title}"));
    let height = svg.paragraph([left, top], width, &title, Font::TITLE);
    height + svg.paragraph([left, top + height], width, detail, Font::TEXT)
}

/// Returns its height.
fn legend(svg: &mut Svg, figure: &Figure, top: f32, width: f32) -> f32 {
    const ROW: f32 = 10.0;
    const RAMP_STEPS: u8 = 64;
    let (mut x, mut rows) = (f32::INFINITY, 0.0);
    if let Some(legend) = &figure.ramp {
        let start = MARGIN + Font::TEXT.width(&legend.ends[0]) + 3.0;
        svg.text([start - 3.0, top + 6.0], "end", &legend.ends[0], Font::TEXT);
        let steps = f32::from(RAMP_STEPS);
        for step in (0..RAMP_STEPS).map(f32::from) {
            let colour = legend.ramp.at(step / (steps - 1.0));
            svg.fill([start + step, top + 1.5], [steps - step, 4.5], colour);
        }
        svg.text([start + steps + 3.0, top + 6.0], "start", &legend.ends[1], Font::TEXT);
        rows = 1.0;
    }
    for key in &figure.keys {
        let needed = if key.text.is_empty() { 5.0 } else { 15.0 + Font::TEXT.width(&key.text) };
        if x + needed - 7.0 > MARGIN + width {
            (x, rows) = (MARGIN, rows + 1.0);
        }
        let baseline = top + rows * ROW - 4.0;
        let is_flag = matches!(key.symbol, Symbol::Flag);
        let at = if is_flag { [x + 1.0, baseline] } else { [x + 2.5, baseline - 2.0] };
        svg.symbol(key.symbol, at, 2.4, key.colour);
        if !key.text.is_empty() {
            svg.text([x + 8.0, baseline], "start", &key.text, Font::TEXT);
        }
        x += needed;
    }
    rows * ROW
}
