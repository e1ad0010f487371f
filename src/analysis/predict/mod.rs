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

pub use classifier::{Classifier, Verdict};
pub use cluster_model::ClusterModel;
pub use features::Features;
pub use mixture::MixtureLimits;
pub use neighbours::{Circles, Cloud, Forecast, LikelySpot, Neighbours};
pub use predictors::{Evidence, Guess, ModelKind, Predictor};
pub use sketch::Sketch;
pub use threshold::Threshold;
