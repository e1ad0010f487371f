//! Destinations of unfinished trips: `neighbours`, BDP, DPTS and the baseline of staying put.

mod classifier;
mod cluster_model;
mod em;
mod features;
mod mixture;
mod neighbours;
mod predictors;
mod sketch;
mod threshold;
mod trained;

pub use classifier::{Classifier, RouteClassifier, Verdict};
pub use cluster_model::ClusterModel;
pub use features::Features;
pub use mixture::MixtureLimits;
pub use neighbours::{
    Arrival, Circles, DensityModel, Forecast, LikelyDestination, Neighbours, PastTrip, Region,
    Suggestions,
};
pub use predictors::{Evidence, Guess, ModelKind, Predictor};
pub use sketch::Sketch;
pub use threshold::Threshold;
pub use trained::{Trained, TripGuess, too_few_trips};
