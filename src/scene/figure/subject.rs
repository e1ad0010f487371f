//! What a panel shows.

use serde::{Deserialize, Serialize};

use crate::analysis::predict::Predictor;
use crate::geo::LatLon;
use crate::scene::flows::FlowsView;
use crate::scene::places::PresencePlot;
use crate::scene::time::TimeFold;
use crate::scene::trips::Colouring;
use crate::scene::{NextPlaceView, Side};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Subject {
    Map(MapSubject),
    Plot(PlotSubject),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MapSubject {
    Trips { colouring: Colouring, column: Option<String> },
    Places(Side),
    Difference(Box<[Side; 2]>),
    Routes,
    Flows(FlowsView),
    Playback(Moment),
    Errors(Predictor),
    Replay { replayed: Replayed, completion: f64 },
}

/// A time on the clock of a playback.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moment {
    pub at_ms: i64,
    pub fold: TimeFold,
    pub trail_s: f64,
}

/// An unseen trip, and whose guesses are drawn for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replayed {
    /// `None` picks a typical one.
    pub trip: Option<usize>,
    pub shown: Vec<Predictor>,
    /// Its reasons and circles are drawn.
    pub explained: Predictor,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PlotSubject {
    StartingHours,
    WeekHours,
    FlowMatrix {
        between_zones: bool,
    },
    /// Of the place that lies at the position.
    Presence(Box<Side>, LatLon, PresencePlot),
    Speeds(Box<[Side; 2]>),
    KDistance,
    SilhouetteByOmega,
    PlacesByOmega,
    StripShareByOmega,
    Error(Vec<Predictor>),
    Accuracy,
    StaticThresholds,
    DynamicThresholds,
    NextPlaceEpochs(NextPlaceView),
    NextPlaceReplay(NextPlaceView),
    NextPlaceModels,
    NextPlaceWindows,
}

impl Subject {
    pub fn is_map(&self) -> bool {
        matches!(self, Self::Map(_))
    }

    /// For a list of panels.
    pub fn name(&self) -> &'static str {
        use {MapSubject as Map, PlotSubject as Plot};
        match self {
            Self::Map(Map::Trips { .. }) => "Trips",
            Self::Map(Map::Places(side)) => side.method.name(),
            Self::Map(Map::Difference(_)) => "Difference",
            Self::Map(Map::Routes) => "Routes",
            Self::Map(Map::Flows(_)) => "Flows",
            Self::Map(Map::Playback(_)) => "Playback",
            Self::Plot(Plot::WeekHours) => "Fixes by weekday and hour",
            Self::Plot(Plot::FlowMatrix { .. }) => "Matrix of flows",
            Self::Plot(Plot::Presence(..)) => "A place in time",
            Self::Map(Map::Errors(_)) => "Map of errors",
            Self::Map(Map::Replay { .. }) => "Replay",
            Self::Plot(Plot::StartingHours) => "Trips by hour",
            Self::Plot(Plot::Speeds(_)) => "Fixes by speed",
            Self::Plot(Plot::KDistance) => "k-distance",
            Self::Plot(Plot::SilhouetteByOmega) => "Silhouette by ω",
            Self::Plot(Plot::PlacesByOmega) => "Places by ω",
            Self::Plot(Plot::StripShareByOmega) => "Strip share by ω",
            Self::Plot(Plot::Error(_)) => "Error by completion",
            Self::Plot(Plot::Accuracy) => "Accuracy by completion",
            Self::Plot(Plot::StaticThresholds) => "Static thresholds",
            Self::Plot(Plot::DynamicThresholds) => "Dynamic thresholds",
            Self::Plot(Plot::NextPlaceEpochs(_)) => "Next place by epoch",
            Self::Plot(Plot::NextPlaceReplay(_)) => "Next place by visit",
            Self::Plot(Plot::NextPlaceModels) => "Next place by model",
            Self::Plot(Plot::NextPlaceWindows) => "Next place by window",
        }
    }

    /// The ways of finding places that it shows.
    pub fn sides(&self) -> &[Side] {
        match self {
            Self::Map(map) => map.sides(),
            Self::Plot(PlotSubject::Speeds(sides)) => &sides[..],
            Self::Plot(PlotSubject::Presence(side, ..)) => std::slice::from_ref(side),
            Self::Plot(_) => &[],
        }
    }

    pub fn sides_mut(&mut self) -> &mut [Side] {
        match self {
            Self::Map(MapSubject::Places(side)) => std::slice::from_mut(side),
            Self::Map(MapSubject::Difference(sides)) | Self::Plot(PlotSubject::Speeds(sides)) => {
                &mut sides[..]
            }
            Self::Plot(PlotSubject::Presence(side, ..)) => std::slice::from_mut(side),
            _ => &mut [],
        }
    }

    pub fn needs_zones(&self) -> bool {
        use {MapSubject::Flows, PlotSubject::FlowMatrix};
        matches!(
            self,
            Self::Map(Flows(FlowsView { between_zones: true, .. }))
                | Self::Plot(FlowMatrix { between_zones: true })
        )
    }
}

impl MapSubject {
    pub fn sides(&self) -> &[Side] {
        match self {
            Self::Places(side) => std::slice::from_ref(side),
            Self::Difference(sides) => &sides[..],
            _ => &[],
        }
    }
}

impl Replayed {
    /// Those that are shown or explained.
    pub fn predictors(&self) -> Vec<Predictor> {
        let is_in_it = |one: &Predictor| *one == self.explained || self.shown.contains(one);
        Predictor::ALL.into_iter().filter(is_in_it).collect()
    }
}
