//! Everything that the user chose about what is shown, apart from the analysis.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::figure::{FigureChoice, Kind};
use super::flows::FlowsView;
use super::places::PlaceName;
use super::time::{MapSplit, PlaybackChoice};
use super::trips::Colouring;
use super::{Camera, Varied};
use crate::analysis::evaluate::SearchKind;
use crate::analysis::places::{Method, PlaceMethod};
use crate::analysis::predict::Predictor;
use crate::engine::{Analysis, Settings};
use crate::error::Result;
use crate::geo::Zone;
use crate::trajectory::TimeFilter;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Workspace {
    #[default]
    Trips,
    Places,
    Routes,
    Predict,
    NextPlace,
    Figure,
}

impl Workspace {
    pub const ALL: [Self; 6] =
        [Self::Trips, Self::Places, Self::Routes, Self::Predict, Self::NextPlace, Self::Figure];

    pub const fn title(self) -> &'static str {
        match self {
            Self::Trips => "Trips",
            Self::Places => "Places",
            Self::Routes => "Routes",
            Self::Predict => "Predict",
            Self::NextPlace => "Next place",
            Self::Figure => "Figure",
        }
    }

    pub fn question(self) -> &'static str {
        match self {
            Self::Trips => "What is in my file?",
            Self::Places => "Which places matter?",
            Self::Routes => "Which ways do trips go?",
            Self::Predict => "Where is this trip going?",
            Self::NextPlace => "Where does this one go next?",
            Self::Figure => "How do I publish this?",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PredictMode {
    #[default]
    Replay,
    Evaluate,
    Search,
    Ask,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NextPlaceMode {
    #[default]
    Replay,
    Models,
    Windows,
}

/// The network that the Next place workspace trains and replays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NextPlaceView {
    /// `None` is the one with the longest history.
    pub object: Option<String>,
    pub semantic: bool,
    pub attention: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Side {
    pub method: PlaceMethod,
    /// A result that stays while the sliders move on.
    pub pinned: Option<Method>,
}

impl Side {
    /// Those that give its result where the sliders are at `live`.
    pub fn settings(self, live: &Settings) -> Settings {
        let places =
            self.pinned.map_or(live.places, |method| method.finder().settings(live.places));
        Settings { places, ..live.clone() }
    }

    pub fn values(self, analysis: &Analysis) -> Result<Method> {
        self.pinned.map_or_else(|| analysis.method(self.method), Ok)
    }
}

/// How the Places workspace sets its two sides against each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PlacesMode {
    #[default]
    SideBySide,
    Swipe,
    Difference,
    /// Of the right side's method.
    Grid,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlacesView {
    pub mode: PlacesMode,
    /// Across, then down. With none, the values lie around those in use.
    pub grid: Vec<Varied>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RoutesMode {
    #[default]
    Clusters,
    Grid,
    Flows,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RoutesView {
    pub mode: RoutesMode,
    /// As in [`PlacesView`].
    pub grid: Vec<Varied>,
    /// Those of the selected cluster's mixture.
    pub shows_ellipses: bool,
}

/// A way of finding places and a camera, under a name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    pub name: String,
    /// It is pinned.
    pub side: Side,
    pub camera: Option<Camera>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    pub workspace: Workspace,
    /// `None` frames the data.
    pub camera: Option<Camera>,
    /// `None` frames the trip that is replayed.
    pub replay_camera: Option<Camera>,
    pub colouring: Colouring,
    /// A column that colours the trips in its place.
    pub colour_column: Option<String>,
    /// The left and the right map of places.
    pub sides: [Side; 2],
    pub places: PlacesView,
    pub place_names: Vec<PlaceName>,
    pub bookmarks: Vec<Bookmark>,
    pub routes: RoutesView,
    pub flows: FlowsView,
    /// A GeoJSON file of zones.
    pub zones_file: Option<PathBuf>,
    pub drawn_zones: Vec<Zone>,
    /// The maps show only these times. It changes no analysis.
    pub time: TimeFilter,
    pub split: Option<MapSplit>,
    pub playback: PlaybackChoice,
    /// A GeoJSON file that is drawn over every map.
    pub overlay: Option<PathBuf>,
    /// Whom the user credits for the tiles, if anyone.
    pub tiles_credit: String,
    pub figure: FigureChoice,
    /// The unseen trip that is replayed; `None` picks a typical one.
    pub replayed: Option<usize>,
    /// All unseen trips play on the timeline, in place of that one.
    pub replays_all: bool,
    pub predict_mode: PredictMode,
    /// The last that was started.
    pub search: SearchKind,
    /// The predictor whose reasons, circles and errors the map shows.
    pub explained: Predictor,
    pub hidden_predictors: Vec<Predictor>,
    pub next_place_mode: NextPlaceMode,
    pub next_place: NextPlaceView,
}

impl Default for View {
    fn default() -> Self {
        Self {
            workspace: Workspace::default(),
            camera: None,
            replay_camera: None,
            colouring: Colouring::default(),
            colour_column: None,
            sides: [PlaceMethod::Dbscan, PlaceMethod::DDbscan]
                .map(|method| Side { method, pinned: None }),
            places: PlacesView::default(),
            place_names: Vec::new(),
            bookmarks: Vec::new(),
            routes: RoutesView::default(),
            flows: FlowsView::default(),
            zones_file: None,
            drawn_zones: Vec::new(),
            time: TimeFilter::default(),
            split: None,
            playback: PlaybackChoice::default(),
            overlay: None,
            tiles_credit: String::new(),
            figure: FigureChoice::default(),
            replayed: None,
            replays_all: false,
            predict_mode: PredictMode::default(),
            search: SearchKind::Steps,
            explained: Predictor::Neighbours,
            hidden_predictors: vec![Predictor::BdpWeighted, Predictor::Stay],
            next_place_mode: NextPlaceMode::default(),
            next_place: NextPlaceView { object: None, semantic: true, attention: true },
        }
    }
}

impl View {
    /// These choices, seen from where `other` is looking. Looking around is no change to undo or save.
    pub fn seen_as(&self, other: &Self) -> Self {
        Self {
            workspace: other.workspace,
            camera: other.camera,
            replay_camera: other.replay_camera,
            replayed: other.replayed,
            replays_all: other.replays_all,
            places: PlacesView { mode: other.places.mode, ..self.places.clone() },
            routes: RoutesView { mode: other.routes.mode, ..self.routes.clone() },
            flows: FlowsView {
                focus: other.flows.focus,
                is_focus_destination: other.flows.is_focus_destination,
                ..self.flows
            },
            time: other.time,
            split: other.split.clone(),
            playback: other.playback,
            predict_mode: other.predict_mode,
            search: other.search,
            next_place_mode: other.next_place_mode,
            ..self.clone()
        }
    }

    /// Whether its map is one that the timeline's playback moves.
    pub fn shows_playback(&self) -> bool {
        let is_replay =
            (self.workspace, self.predict_mode) == (Workspace::Predict, PredictMode::Replay);
        self.workspace == Workspace::Trips || is_replay && self.replays_all
    }

    /// Those whose results the figure shows, if it is one of predictions.
    pub fn figure_predictors(&self) -> Vec<Predictor> {
        let is_in_it = |one: &Predictor| match self.figure.kind {
            Kind::Accuracy | Kind::Threshold => [Predictor::Bdp, Predictor::Dpts].contains(one),
            Kind::Map => self.explained == *one,
            Kind::Replay if self.explained == *one => true,
            _ => !self.hidden_predictors.contains(one),
        };
        Predictor::ALL.into_iter().filter(is_in_it).collect()
    }

    /// The predictors that the user has not hidden.
    pub fn shown_predictors(&self) -> Vec<Predictor> {
        Predictor::ALL.into_iter().filter(|one| !self.hidden_predictors.contains(one)).collect()
    }
}
