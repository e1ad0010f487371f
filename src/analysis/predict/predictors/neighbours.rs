//! The predictor that answers with the median of where like trips ended.

use super::{About, Evidence, Guess, Guesser, ModelKind, Threshold};

pub(super) struct Neighbours;

impl Guesser for Neighbours {
    fn about(&self) -> About {
        let sentence = "The predictor neighbours is whither's own: the geometric median of where like trips ended, by a forest of randomised trees.";
        About { name: "neighbours", models: &[ModelKind::Neighbours], sentence: Some(sentence) }
    }

    fn guess(&self, evidence: &Evidence, _: Threshold) -> Option<Guess> {
        Guess::own(evidence.neighbours?.destination)
    }
}
