//! What is learned of one cluster: the density of its fixes, and when its trips start.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use super::features::{Features, Frame};
use super::mixture::{Mixture, MixtureLimits};
use crate::analysis::seeded_sample;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::{LatLon, Xyz};
use crate::trajectory::{Clock, Trip};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClusterModel {
    frame: Frame,
    mixture: Mixture,
    trips: usize,
    by_hour: [u32; 24],
    by_weekday: [u32; 7],
}

impl ClusterModel {
    /// Runs on one thread: clusters are fitted side by side.
    pub fn fit(
        trips: &[Trip],
        features: Features,
        limits: MixtureLimits,
        seed: u64,
        token: &CancelToken,
    ) -> Result<Self> {
        let frame = Frame::new(trips, features);
        let (mut fixes, mut by_hour, mut by_weekday) = (Vec::new(), [0; 24], [0; 7]);
        for trip in trips {
            let clock = trip.clock();
            fixes.extend(trip.positions.iter().map(|&position| (position, clock)));
            if let Some(Clock { hour, weekday }) = clock {
                by_hour[usize::from(hour)] += 1;
                by_weekday[usize::from(weekday)] += 1;
            }
        }
        let sample = seeded_sample(fixes.len(), limits.fixes, seed).into_iter().map(|i| fixes[i]);
        let mut points = Vec::new();
        sample.for_each(|(position, clock)| points.extend(frame.points(&[position.xyz()], clock)));
        let mixture = Mixture::fit(&points, features.axes(), limits.components, token)?;
        Ok(Self { frame, mixture, trips: trips.len(), by_hour, by_weekday })
    }

    pub(super) fn log_densities(&self, positions: &[Xyz], clock: Option<Clock>) -> Vec<f32> {
        let points = Vec::from_iter(self.frame.points(positions, clock));
        self.mixture.log_densities(&points, self.frame.axes())
    }

    /// The log of its trips, times their shares in this hour and on this weekday. One trip is
    /// added to every count, so that no share is 0.
    pub(super) fn log_weight(&self, clock: Option<Clock>) -> f64 {
        let share = |counts: &[u32], at: u8| {
            f64::from(counts[usize::from(at)] + 1)
                / f64::from(counts.iter().map(|n| n + 1).sum::<u32>())
        };
        let timely = clock.map_or(1.0, |clock| {
            share(&self.by_hour, clock.hour) * share(&self.by_weekday, clock.weekday)
        });
        (self.trips as f64 * timely).ln()
    }

    /// For each component, a closed line two standard deviations from its mean position.
    pub fn ellipses(&self) -> Vec<Vec<LatLon>> {
        const CORNERS: u32 = 48;
        let corners =
            (0..=CORNERS).map(|corner| (f64::from(corner) / f64::from(CORNERS) * TAU).sin_cos());
        let ellipse = |component: &super::mixture::Component| {
            let offsets = corners.clone().map(|(sin, cos)| [2.0 * cos, 2.0 * sin]);
            offsets.map(|offset| self.frame.position(component.off_the_mean(offset))).collect()
        };
        self.mixture.components.iter().map(ellipse).collect()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.mixture.components[..])
    }
}
