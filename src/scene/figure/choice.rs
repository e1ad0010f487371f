//! What the user chose about the figure: a template or a page of their own, and its size.

use serde::{Deserialize, Serialize};

use super::Page;
use crate::geo::{Aspect, Bounds, WorldPoint};
use crate::scene::Varied;

/// All but `Page` are templates, which fill a page from the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Both maps of places over one extent, with lettered call-outs and zoomed insets
    Strips,
    /// A map for each value of one or two parameters, which vary names
    Grid,
    /// One map of the fixes that only one of the two ways of finding places keeps
    Difference,
    /// The map of a workspace
    Map,
    /// Curved arrows between places or zones, as wide as they have trips
    Flows,
    /// All traffic with its trails: a film, or four moments of it
    Playback,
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
    /// The page that was composed in the window, and saved in the project
    Page,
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

/// A value of `None` is left to the kind of film.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FilmChoice {
    pub size: Option<FilmSize>,
    pub seconds: Option<f64>,
    pub frames_per_second: Option<usize>,
}

/// The width and the height, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FilmSize(pub [usize; 2]);

impl Kind {
    /// Of a template.
    pub fn has_maps(self) -> bool {
        matches!(self, Self::Strips | Self::Grid | Self::Difference | Self::Map | Self::Flows)
            || self.has_film()
    }

    pub fn has_film(self) -> bool {
        matches!(self, Self::Replay | Self::Playback)
    }
}

impl FilmChoice {
    /// The seconds and the frames in each, with the first values of the `kind` where none is chosen.
    pub fn timing(&self, kind: Kind) -> (f64, usize) {
        let (seconds, rate) = if kind == Kind::Replay { (8.2, 5) } else { (20.0, 25) };
        (self.seconds.unwrap_or(seconds), self.frames_per_second.unwrap_or(rate))
    }
}

/// An empty one leaves its panel's title as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PanelTitle(pub String);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FigureChoice {
    pub kind: Kind,
    pub map_of: MapOf,
    pub width_mm: f64,
    pub dpi: f64,
    pub title: String,
    /// What the maps of a template show, in place of what the window's map does.
    pub frame: Option<Bounds>,
    /// The centres of the call-outs of the kind `strips`. With none, the largest strips are picked.
    pub callouts: Vec<WorldPoint>,
    /// That of the map on which the call-outs were placed.
    pub callout_aspect: Aspect,
    /// Across, then down, in the kind `grid`. With none, it is the grid of the Places workspace.
    pub vary: Vec<Varied>,
    /// They replace those of the first panels.
    pub panel_titles: Vec<PanelTitle>,
    pub film: FilmChoice,
    /// It is kept while a template is shown.
    pub page: Page,
}

impl FigureChoice {
    /// Makes `page` the figure. It holds the titles of its panels itself.
    pub fn compose(&mut self, page: Page) {
        (self.kind, self.page, self.panel_titles) = (Kind::Page, page, Vec::new());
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
            frame: None,
            callouts: Vec::new(),
            callout_aspect: Aspect::Normal,
            vary: Vec::new(),
            panel_titles: Vec::new(),
            film: FilmChoice::default(),
            page: Page::default(),
        }
    }
}
