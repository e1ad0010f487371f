//! The predictors of a trip's destination: a file for each kind, and their list.

mod bdp;
mod dpts;
mod neighbours;
mod stay;

use serde::{Deserialize, Serialize};

use super::{Forecast, Threshold, Verdict};
use crate::geo::LatLon;

/// A way of guessing where an unfinished trip will end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Predictor {
    /// The median of where past trips in like situations ended
    Neighbours,
    /// The destination of the BDP cluster that fits best
    Bdp,
    /// The mean of all BDP clusters' destinations, weighted by their fit
    BdpMean,
    /// That mean, also weighted by each cluster's trips at this hour and weekday
    BdpWeighted,
    /// The destination of the DPTS cluster that fits best, or BDP's when DPTS is unsure
    Dpts,
    /// The baseline: where the trip is now
    Stay,
}

/// What is trained for predictors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelKind {
    Neighbours,
    Bdp,
    Dpts,
}

/// All that is known after one fix of a trip.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Evidence {
    pub position: LatLon,
    /// `None` where that model was not trained, or cannot judge the trip.
    pub bdp: Option<Verdict>,
    pub dpts: Option<Verdict>,
    pub neighbours: Option<Forecast>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guess {
    pub destination: LatLon,
    /// DPTS was unsure, and this is BDP's guess.
    pub fell_back: bool,
}

/// What a predictor makes of the models.
trait Guesser {
    fn about(&self) -> About;
    /// `None` if the evidence lacks what it needs.
    fn guess(&self, evidence: &Evidence, threshold: Threshold) -> Option<Guess>;
    /// The verdict of its own classifier, if it picks one cluster.
    fn verdict(&self, _: &Evidence) -> Option<Verdict> {
        None
    }
}

pub(crate) struct About {
    pub name: &'static str,
    /// Its own first.
    pub models: &'static [ModelKind],
    /// For the methods text, where the sentences on its models do not say all.
    pub sentence: Option<&'static str>,
}

impl Predictor {
    pub const ALL: [Self; 6] =
        [Self::Neighbours, Self::Bdp, Self::BdpMean, Self::BdpWeighted, Self::Dpts, Self::Stay];

    fn guesser(self) -> &'static dyn Guesser {
        match self {
            Self::Neighbours => &neighbours::Neighbours,
            Self::Bdp => &bdp::BestCluster,
            Self::BdpMean => &bdp::Mean,
            Self::BdpWeighted => &bdp::WeightedMean,
            Self::Dpts => &dpts::Dpts,
            Self::Stay => &stay::Stay,
        }
    }

    pub(crate) fn about(self) -> About {
        self.guesser().about()
    }

    pub fn name(self) -> &'static str {
        self.about().name
    }

    pub fn needs_bdp(self) -> bool {
        ModelKind::Bdp.serves(&[self])
    }

    pub fn needs_dpts(self) -> bool {
        ModelKind::Dpts.serves(&[self])
    }

    /// The verdict of its own classifier, if it picks one cluster. DPTS's counts whatever the threshold.
    pub fn verdict(self, evidence: &Evidence) -> Option<Verdict> {
        self.guesser().verdict(evidence)
    }

    /// `None` if the evidence lacks what this predictor needs.
    pub fn guess(self, evidence: &Evidence, threshold: Threshold) -> Option<Guess> {
        self.guesser().guess(evidence, threshold)
    }
}

impl ModelKind {
    /// Whether any of the `predictors` needs it.
    pub fn serves(self, predictors: &[Predictor]) -> bool {
        predictors.iter().any(|predictor| predictor.about().models.contains(&self))
    }
}

impl Guess {
    fn own(destination: LatLon) -> Option<Self> {
        Some(Self { destination, fell_back: false })
    }
}
