//! DPTS: the finer cluster that fits best, or BDP's where it is unsure or cannot judge the trip.

use super::{About, Evidence, Guess, Guesser, ModelKind, Threshold, Verdict};

pub(super) struct Dpts;

impl Guesser for Dpts {
    fn about(&self) -> About {
        About { name: "dpts", models: &[ModelKind::Dpts, ModelKind::Bdp], sentence: None }
    }

    fn guess(&self, evidence: &Evidence, threshold: Threshold) -> Option<Guess> {
        let bdp = evidence.bdp?;
        let sure = evidence.dpts.filter(|dpts| dpts.confidence > threshold.bar(bdp.confidence));
        Some(Guess { destination: sure.unwrap_or(bdp).destination, fell_back: sure.is_none() })
    }

    fn verdict(&self, evidence: &Evidence) -> Option<Verdict> {
        evidence.dpts
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::LatLon;

    #[test]
    fn dpts_falls_back_unless_it_exceeds_the_threshold() {
        let verdict = |lat, confidence| {
            let destination = LatLon::new(lat, 0.0);
            Some(Verdict {
                cluster: 0,
                destination,
                confidence,
                mean_destination: destination,
                weighted_destination: destination,
            })
        };
        let evidence = Evidence {
            position: LatLon::default(),
            bdp: verdict(1.0, 0.5),
            dpts: verdict(2.0, 0.25),
            neighbours: None,
        };
        let guess = |threshold: &str| {
            let guess = Dpts.guess(&evidence, threshold.parse().unwrap()).unwrap();
            (guess.destination.lat, guess.fell_back)
        };
        assert_eq!([guess("static:0.2"), guess("dynamic:0.4")], [(2.0, false); 2]);
        assert_eq!([guess("static:0.25"), guess("dynamic:0.5")], [(1.0, true); 2]);
    }
}
