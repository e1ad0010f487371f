//! The baseline: a trip ends where it is now.

use super::{About, Evidence, Guess, Guesser, Threshold};

pub(super) struct Stay;

impl Guesser for Stay {
    fn about(&self) -> About {
        let sentence = "The baseline stay predicts the current position.";
        About { name: "stay", models: &[], sentence: Some(sentence) }
    }

    fn guess(&self, evidence: &Evidence, _: Threshold) -> Option<Guess> {
        Guess::own(evidence.position)
    }
}
