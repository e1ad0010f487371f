//! How long a trip will still take: as long as its neighbours did.

use super::memory::Outcome;

/// The seconds from a trip's last fix to its end.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arrival {
    /// It is as likely to take longer as shorter.
    pub remaining_s: f64,
    /// One trip in ten ends sooner than this.
    pub low_s: f64,
    /// One in ten ends later.
    pub high_s: f64,
}

impl Arrival {
    /// The shares of trips that end before the interval's two ends.
    pub(super) const SHARES: [f32; 2] = [0.1, 0.9];
}

/// The seconds that the neighbours still needed, from the least, with weights that sum to 1.
pub(super) struct RemainingTimes(Vec<(f32, f32)>);

impl RemainingTimes {
    /// `None` if no neighbour has times.
    pub fn of<'a>(weighted: impl Iterator<Item = (&'a Outcome, f32)>) -> Option<Self> {
        let all = weighted.map(|(outcome, weight)| (outcome.remaining_s, weight));
        let mut times: Vec<_> = all.filter(|(seconds, _)| seconds.is_finite()).collect();
        times.sort_unstable_by_key(|(seconds, _)| seconds.to_bits());
        let sum: f32 = times.iter().map(|(_, weight)| weight).sum();
        times.iter_mut().for_each(|(_, weight)| *weight /= sum);
        (!times.is_empty()).then_some(Self(times))
    }

    /// With the interval between two calibrated `shares`.
    pub fn arrival(&self, [low, high]: [f32; 2]) -> Arrival {
        let [low_s, remaining_s, high_s] = [low.min(0.5), 0.5, high.max(0.5)].map(|mut missing| {
            let is_reached = |(_, weight): &&(f32, f32)| {
                missing -= weight;
                missing <= 0.0
            };
            f64::from(self.0.iter().find(is_reached).unwrap_or(&self.0[self.0.len() - 1]).0)
        });
        Arrival { remaining_s, low_s, high_s }
    }
}

/// The share of the neighbours that needed less than `seconds`, with half of those that needed just as
/// long. Each of the `leaves` weighs the same. `None` if none has times.
pub(super) fn rank(seconds: f32, leaves: &[&[u32]], outcomes: &[Outcome]) -> Option<f32> {
    let (mut sooner, mut timed) = (0.0, 0.0);
    for leaf in leaves {
        let (mut halves, mut known) = (0, 0);
        for own in leaf.iter().map(|&number| outcomes[number as usize].remaining_s) {
            halves += u32::from(own < seconds) + u32::from(own <= seconds);
            known += u32::from(own.is_finite());
        }
        sooner += halves as f32 / (2 * leaf.len()) as f32;
        timed += known as f32 / leaf.len() as f32;
    }
    (timed > 0.0).then(|| sooner / timed)
}
