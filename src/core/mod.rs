//! The core: a request in, a typed result out. The window, the commands and the library import
//! nothing beneath it.
//!
//! [`Data`] gives whole results, which know their inputs and can be saved. [`Analysis`] gives the
//! stages under them, for views that follow a slider.

mod data;
mod figure;
mod model;
mod outcome;
mod requests;

pub use data::Data;
pub use figure::SavedFigure;
pub use model::TrainedModel;
pub use outcome::{
    Fixes, Homes, NextPlaces, Outcome, PlaceOutlines, PlaceVisits, PredictedRegions, Predictions,
    Tabular, TripErrors,
};

// What is only plain data, or draws it.
pub use crate::basemap;
pub use crate::geo;
pub use crate::numbers;
pub use crate::parameters;
pub use crate::scene;

pub use crate::analysis::evaluate::{
    COMPLETIONS, Curves, Estimate, Evaluation, Score, Search, SearchKind, SearchRun, Split,
    SplitBy, UncertaintyScores, Variant, percent_of,
};
pub use crate::analysis::flows::Flow;
pub use crate::analysis::next_place::{
    Design, ErrorSummary, Errors, Forecaster, Group, Histories, History, Model, Ranking, Scores,
    SeedRange, Sequence, Training, VisitForecast,
};
pub use crate::analysis::places::{
    FirstValues, Measures, Method, Per, Place, PlaceMethod, PlaceSettings, PlaceSweep, Presence,
    RegionResult, RegionRule, Routine, STRIP_DIAGONAL_M, SweepRun, Swept, Visits, WithDwell,
};
pub use crate::analysis::predict::{
    Arrival, Features, LikelyDestination, Predictor, Region, Sketch, Threshold,
};
pub use crate::analysis::routes::{Criterion, RouteTree, Step, Steps, TripDistances};
pub use crate::cancel::CancelToken;
pub use crate::engine::{
    Analysis, Experiment, FlowSettings, FoldModels, FoldResult, FoundPlaces, Input, Models,
    NextPlaceSettings, PredictSettings, Settings, SourceData, Staged,
};
pub use crate::error::{Error, Fault, Message, Remedy, Result};
pub use crate::export::{Drawing, MapFrame, Output, PageRect, PanelFrame};
pub use crate::import::{
    DateOrder, FirstRows, Loaded, Overlay, ReadOptions, Sample, hide_panics_of_damaged_files, peek,
};
pub use crate::memory::limit as limit_memory;
pub use crate::parameters::{Options, Parameter, Task};
pub use crate::project::{Draft, Preferences, Project, Recent, WindowShape};
pub use crate::trajectory::{
    Clock, Condition, Cutting, Dataset, Fix, Label, Leg, Preparation, Preset, Scales, ScalesInUse,
    SpeedColumn, SpeedUnit, Spread, StoredTrack, Summary, Time, TimeFilter, TripSelection,
    WEEKDAYS, WeekHours,
};
pub use crate::worker::{Answer, Lane, Post, Query, Worker};
