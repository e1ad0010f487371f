//! Everything that the user chose for the analysis: all that the engine sees.
//!
//! A value of `None` is left to the data.

use serde::{Deserialize, Serialize};

use crate::analysis::evaluate::{Split, Variant};
use crate::analysis::next_place::{Sequence, Training};
use crate::analysis::places::{PlaceMethod, PlaceSettings};
use crate::analysis::predict::{Features, MixtureLimits, Threshold};
use crate::analysis::routes::Steps;
use crate::import::ReadOptions;

use crate::trajectory::Preparation;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub reading: ReadOptions,
    pub preparation: Preparation,
    pub places: PlaceSettings,
    pub flows: FlowSettings,
    pub predict: PredictSettings,
    pub next_place: NextPlaceSettings,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FlowSettings {
    /// That of the places where trips start and end.
    pub end_radius_m: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NextPlaceSettings {
    /// With the values of [`PlaceSettings`], always for each object alone.
    pub method: PlaceMethod,
    pub sequence: Sequence,
    /// Places within twice this of each other are one.
    pub visit_radius_m: f64,
    pub training: Training,
    /// How many times each network is trained.
    pub seeds: usize,
}

impl Default for NextPlaceSettings {
    fn default() -> Self {
        Self {
            method: PlaceMethod::DDbscan,
            sequence: Sequence::default(),
            visit_radius_m: 50.0,
            training: Training::default(),
            seeds: 3,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PredictSettings {
    /// The steps of DPTS, which are also those of the routes.
    pub steps: Option<Steps>,
    /// What DPTS's mixtures see; by default what its steps use.
    pub features: Option<Features>,
    pub bdp_clusters: Option<usize>,
    pub threshold: Threshold,
    pub limits: MixtureLimits,
    /// Which trips are kept from the models when they are scored.
    pub split: Split,
}

impl PredictSettings {
    pub fn with(&self, variant: &Variant) -> Self {
        let features = Some(variant.features)
            .filter(|&features| features != Features::for_steps(&variant.steps));
        let steps = Some(variant.steps.clone());
        Self { steps, features, threshold: variant.threshold, ..self.clone() }
    }
}
