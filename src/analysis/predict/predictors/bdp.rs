//! BDP (Besse, Guillouet, Loubes and Royer 2017): the cluster that fits best, or a mean of all.

use super::{About, Evidence, Guess, Guesser, ModelKind, Threshold, Verdict};

pub(super) struct BestCluster;

impl Guesser for BestCluster {
    fn about(&self) -> About {
        About { name: "bdp", models: &[ModelKind::Bdp], sentence: None }
    }

    fn guess(&self, evidence: &Evidence, _: Threshold) -> Option<Guess> {
        Guess::own(evidence.bdp?.destination)
    }

    fn verdict(&self, evidence: &Evidence) -> Option<Verdict> {
        evidence.bdp
    }
}

pub(super) struct Mean;

impl Guesser for Mean {
    fn about(&self) -> About {
        let sentence = "The predictor bdp-mean is the mean of all BDP destinations, weighted by their likelihood.";
        About { name: "bdp-mean", models: &[ModelKind::Bdp], sentence: Some(sentence) }
    }

    fn guess(&self, evidence: &Evidence, _: Threshold) -> Option<Guess> {
        Guess::own(evidence.bdp?.mean_destination)
    }
}

pub(super) struct WeightedMean;

impl Guesser for WeightedMean {
    fn about(&self) -> About {
        let sentence = "The predictor bdp-weighted is the mean of all BDP destinations, weighted by their likelihood and their trips at that hour and weekday.";
        About { name: "bdp-weighted", models: &[ModelKind::Bdp], sentence: Some(sentence) }
    }

    fn guess(&self, evidence: &Evidence, _: Threshold) -> Option<Guess> {
        Guess::own(evidence.bdp?.weighted_destination)
    }
}
