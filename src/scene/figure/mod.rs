//! A figure as plain data: the same layers and plots that the window draws, in lettered panels.

mod curves;
mod maps;
mod strips;

use serde::{Deserialize, Serialize};

pub use maps::ReplayFilm;

use super::trips::Legend;
use super::{Colour, Extent, Layer, Plot, ProjectedData, View};
use crate::basemap::Tone;
use crate::engine::{Analysis, Staged};
use crate::error::Result;
use crate::geo::{Aspect, WorldPoint};

/// Figures are for paper.
const TONE: Tone = Tone::Light;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Both maps of places over one extent, with lettered call-outs and zoomed insets
    Strips,
    /// The map of a workspace
    Map,
    /// One unseen trip at several completions, with predicted and true destinations
    Replay,
    /// The k-distance plot
    KDistance,
    /// Silhouette, places and strip share against ω
    Omega,
    /// Each predictor's error against completion
    Error,
    /// Classification accuracy against completion
    Accuracy,
    /// DPTS's error against completion under several thresholds
    Threshold,
    /// The attention RNN's error against its window
    Window,
}

/// Whose map the kind `map` shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum MapOf {
    Trips,
    Places,
    Routes,
    /// Where the unseen trips ended, coloured by the error on each
    Errors,
}

/// What the user chose about the figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FigureChoice {
    pub kind: Kind,
    pub map_of: MapOf,
    pub width_mm: f64,
    pub dpi: f64,
    pub title: String,
    /// The centres of the insets of `strips`. With none, the largest strips are picked.
    pub callouts: Vec<WorldPoint>,
    /// That of the map on which the call-outs were placed.
    #[serde(default)]
    pub callout_aspect: Aspect,
}

impl FigureChoice {
    pub const MOST_CALLOUTS: usize = 4;

    pub fn callouts_in(&self, aspect: Aspect) -> Vec<WorldPoint> {
        let callouts = self.callouts.iter().take(Self::MOST_CALLOUTS);
        callouts.map(|&point| self.callout_aspect.convert(point, aspect)).collect()
    }

    pub fn add_callout(&mut self, point: WorldPoint, aspect: Aspect) {
        (self.callouts, self.callout_aspect) = (self.callouts_in(aspect), aspect);
        self.callouts.push(point);
    }
}

impl Default for FigureChoice {
    fn default() -> Self {
        Self {
            kind: Kind::Strips,
            map_of: MapOf::Trips,
            width_mm: 183.0,
            dpi: 300.0,
            title: String::new(),
            callouts: Vec::new(),
            callout_aspect: Aspect::Normal,
        }
    }
}

#[derive(Default)]
pub struct Figure {
    pub panels: Vec<Panel>,
    /// Panels wrap into rows rather than get narrower than this.
    pub least_panel_mm: f64,
    pub keys: Vec<Key>,
    pub ramp: Option<Legend>,
    /// A sentence under the figure.
    pub note: String,
}

pub enum Panel {
    Map(MapPanel),
    Plot(Plot),
}

pub struct MapPanel {
    pub title: String,
    pub detail: String,
    pub extent: Extent,
    /// Its height over its width.
    pub aspect: f32,
    pub layer: Layer,
    pub marks: Vec<Mark>,
    /// Their centres, and the side of each in the world's units.
    pub insets: Vec<WorldPoint>,
    pub inset_side: f64,
}

/// Sizes are in the window's points.
#[derive(Clone, Debug)]
pub enum Mark {
    Path { points: Vec<WorldPoint>, colour: Colour, width: f32, is_dashed: bool },
    Marker { at: WorldPoint, symbol: Symbol, radius: f32, colour: Colour },
    Circle { at: WorldPoint, radius_m: f64, colour: Colour },
    Arrow(super::routes::RouteArrow),
}

#[derive(Clone, Copy, Debug)]
pub enum Symbol {
    /// A convex shape; with no corners, a disc.
    Shape(&'static [[f32; 2]]),
    Flag,
}

impl Symbol {
    const DISC: Self = Self::Shape(&[]);
}

/// An entry of the legend.
pub struct Key {
    pub text: String,
    pub symbol: Symbol,
    pub colour: Colour,
}

impl Key {
    fn dot(text: &str, colour: Colour) -> Self {
        Self { text: text.into(), symbol: Symbol::DISC, colour }
    }
}

/// All that a figure is made from.
pub struct Sources<'a> {
    pub analysis: &'a Analysis,
    pub projected: Staged<ProjectedData>,
    pub view: &'a View,
}

impl Figure {
    /// Of the kind that the view asks for.
    pub fn new(sources: &Sources) -> Result<Self> {
        match sources.view.figure.kind {
            Kind::Strips => strips::figure(sources),
            Kind::Map => maps::figure(sources),
            Kind::Replay => Ok(ReplayFilm::new(sources)?.stills()),
            Kind::KDistance
            | Kind::Omega
            | Kind::Error
            | Kind::Accuracy
            | Kind::Threshold
            | Kind::Window => curves::figure(sources),
        }
    }

    pub fn of_plots(plots: impl IntoIterator<Item = Plot>) -> Self {
        let panels = plots.into_iter().map(Panel::Plot).collect();
        Self { panels, least_panel_mm: 55.0, ..Self::default() }
    }
}

impl MapPanel {
    fn new(title: String, detail: String, extent: Extent, layer: Layer) -> Self {
        let [width, height] = extent.size.map(|span| span.max(1.0));
        let aspect = ((height / width) as f32).clamp(0.65, 1.05);
        let (marks, insets) = (Vec::new(), Vec::new());
        Self { title, detail, extent, aspect, layer, marks, insets, inset_side: 0.0 }
    }
}

impl<'a> Sources<'a> {
    pub fn new(analysis: &'a Analysis, view: &'a View) -> Result<Self> {
        Ok(Self { analysis, projected: ProjectedData::of(analysis)?, view })
    }

    /// What the window's camera sees in its middle, or `otherwise` if it was never moved.
    fn extent(&self, otherwise: impl FnOnce() -> Extent) -> Extent {
        const SIDE_POINTS: f32 = 520.0;
        let aspect = self.projected.aspect;
        self.view.camera.map(|camera| camera.in_aspect(aspect)).map_or_else(otherwise, |camera| {
            let side = (f64::from(SIDE_POINTS) / camera.scale()).min(WorldPoint::SIDE);
            let [corner, last] = [-0.5, 0.5].map(|share| camera.centre.shifted([share * side; 2]));
            Extent { aspect, corner, size: [side, f64::from(last.y - corner.y)] }
        })
    }
}
