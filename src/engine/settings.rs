//! Everything that the user chose for the analysis: all that the engine sees.
//!
//! A value of `None` is left to the data.

use serde::{Deserialize, Serialize};

use crate::analysis::evaluate::{Split, Variant};
use crate::analysis::next_place::{Sequence, Training};
use crate::analysis::places::{FirstValues, Method, Per, RegionRule};
use crate::analysis::predict::{Features, MixtureLimits, Predictor, Threshold};
use crate::analysis::routes::Steps;
use crate::import::ReadOptions;
use crate::numbers::counted;
use crate::trajectory::{Dataset, Preparation};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub reading: ReadOptions,
    pub preparation: Preparation,
    pub places: PlaceSettings,
    pub predict: PredictSettings,
    pub next_place: NextPlaceSettings,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum PlaceMethod {
    /// One radius for all fixes
    Dbscan,
    /// A radius for each region of speeds
    DDbscan,
    /// Where an object keeps within a radius for long enough
    StayPoints,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlaceSettings {
    pub eps_m: Option<f64>,
    pub epsilon_m2ps: Option<f64>,
    pub omega_mps: Option<f64>,
    pub rule: RegionRule,
    pub min_pts: Option<usize>,
    pub per: Per,
    pub stay_radius_m: f64,
    pub stay_s: f64,
}

impl PlaceSettings {
    fn has_radius(&self) -> bool {
        self.eps_m.or(self.epsilon_m2ps).is_some()
    }

    /// A radius that is given without MinPts means the usual one, whatever the data.
    pub fn given_min_pts(&self) -> Option<usize> {
        self.min_pts.or(self.has_radius().then_some(FirstValues::MIN_PTS))
    }

    pub fn min_pts_or(&self, first: &FirstValues) -> usize {
        self.given_min_pts().unwrap_or(first.min_pts)
    }

    /// Keeps MinPts at its `first` value through an edit that began at `before`, so that moving a
    /// radius does not move it.
    pub fn hold_min_pts(&mut self, before: &Self, first: &FirstValues) {
        let was_first = !before.has_radius() || before.min_pts.is_some();
        if self.has_radius() && was_first && first.min_pts != FirstValues::MIN_PTS {
            self.min_pts.get_or_insert(first.min_pts);
        } else if before.has_radius() && !self.has_radius() {
            self.min_pts.take_if(|min_pts| *min_pts == first.min_pts);
        }
    }

    /// Whether `method` needs no first value.
    pub fn is_complete_for(&self, method: PlaceMethod) -> bool {
        match method {
            PlaceMethod::Dbscan => self.eps_m.is_some(),
            PlaceMethod::StayPoints => true,
            PlaceMethod::DDbscan => self.epsilon_m2ps.and(self.omega_mps).is_some(),
        }
    }

    /// The method with the user's values, and `first` values for the rest.
    pub fn method(&self, method: PlaceMethod, first: &FirstValues) -> Method {
        let &Self { eps_m, epsilon_m2ps, omega_mps, rule, per, stay_radius_m, stay_s, .. } = self;
        let min_pts = self.min_pts_or(first);
        match method {
            PlaceMethod::Dbscan => {
                Method::Dbscan { eps_m: eps_m.unwrap_or(first.eps_m), min_pts, per }
            }
            PlaceMethod::DDbscan => Method::DDbscan {
                epsilon_m2ps: epsilon_m2ps.unwrap_or(first.epsilon_m2ps),
                omega_mps: omega_mps.unwrap_or(first.omega_mps),
                rule,
                min_pts,
                per,
            },
            PlaceMethod::StayPoints => {
                Method::StayPoints { radius_m: stay_radius_m, least_s: stay_s }
            }
        }
    }
}

impl Default for PlaceSettings {
    fn default() -> Self {
        Self {
            eps_m: None,
            epsilon_m2ps: None,
            omega_mps: None,
            rule: RegionRule::default(),
            min_pts: None,
            per: Per::default(),
            stay_radius_m: 200.0,
            stay_s: 1200.0,
        }
    }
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

impl NextPlaceSettings {
    pub const MOST_SEEDS: usize = 20;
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
    pub fn steps_for(&self, data: &Dataset) -> Steps {
        self.steps.clone().unwrap_or_else(|| Steps::first(data.has_times()))
    }

    /// The part that a search varies.
    pub fn variant(&self, data: &Dataset) -> Variant {
        let steps = self.steps_for(data);
        Variant {
            features: self.features.unwrap_or(Features::for_steps(&steps)),
            steps,
            threshold: self.threshold,
        }
    }

    pub fn with(&self, variant: &Variant) -> Self {
        let features = Some(variant.features)
            .filter(|&features| features != Features::for_steps(&variant.steps));
        Self {
            steps: Some(variant.steps.clone()),
            features,
            threshold: variant.threshold,
            ..self.clone()
        }
    }

    /// Sentences for what will work, but not as the user may expect, when `predictors` learn from `trips` trips.
    pub fn advice(&self, data: &Dataset, predictors: &[Predictor], trips: usize) -> Vec<String> {
        let any = |needs: fn(Predictor) -> bool| predictors.iter().copied().any(needs);
        let untimed = "These trips have no times, so no predictor can use hours, weekdays or speeds. If a column has them, name it with --columns time=NAME.";
        let few = format!(
            "With only {} to learn from, guesses and circles are rough. Use 30 or more.",
            counted(trips, "trip")
        );
        let sentences = [
            (trips < 24).then_some(few),
            (!data.has_times()).then(|| untimed.to_owned()),
            Steps::bdp(self.bdp_clusters)
                .too_many_clusters(trips)
                .filter(|_| any(Predictor::needs_bdp)),
            self.steps_for(data).too_many_clusters(trips).filter(|_| any(Predictor::needs_dpts)),
        ];
        let mut sentences: Vec<_> = sentences.into_iter().flatten().collect();
        sentences.dedup();
        sentences
    }
}
