//! D-DBSCAN's speed regions.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cancel::CancelToken;
use crate::error::Result;

/// A region's speed counts as at least this, so that its radius is finite where all is parked.
pub const SPEED_FLOOR_MPS: f64 = 0.5;
const BATCH_FIXES: usize = 1 << 16;

/// How ω divides the speeds.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum RegionRule {
    /// Regions that are ω wide. Not in the paper: dense data has no gaps
    #[default]
    Bands,
    /// As published: a threshold at each gap wider than ω in the sorted speeds
    Gaps,
}

/// The fixes within a range of speeds.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    /// The threshold that ends it, included.
    pub max_speed_mps: f64,
    pub mean_speed_mps: f64,
    pub fixes: Vec<u32>,
}

impl Region {
    /// What ε is divided by to give the radius.
    pub fn divisor_mps(&self) -> f64 {
        self.mean_speed_mps.max(SPEED_FLOOR_MPS)
    }
}

/// The regions that hold fixes, slowest first.
#[derive(Clone, Debug, PartialEq)]
pub struct Regions(pub Vec<Region>);

impl Regions {
    pub fn new(
        speeds_mps: &[f32],
        rule: RegionRule,
        omega_mps: f64,
        token: &CancelToken,
    ) -> Result<Self> {
        Self::of(speeds_mps.len(), |fix| (fix as u32, speeds_mps[fix]), rule, omega_mps, token)
    }

    /// The regions of some of the fixes.
    pub fn among(
        speeds_mps: &[f32],
        fixes: &[u32],
        rule: RegionRule,
        omega_mps: f64,
        token: &CancelToken,
    ) -> Result<Self> {
        Self::of(fixes.len(), |i| (fixes[i], speeds_mps[fixes[i] as usize]), rule, omega_mps, token)
    }

    /// `member` gives each of `count` fixes with its speed.
    fn of(
        count: usize,
        member: impl Fn(usize) -> (u32, f32) + Sync,
        rule: RegionRule,
        omega_mps: f64,
        token: &CancelToken,
    ) -> Result<Self> {
        let thresholds = match rule {
            RegionRule::Gaps => {
                let wanted = (0..count).take_while(|_| token.check().is_ok());
                gap_thresholds(wanted.map(|i| member(i).1.into()), omega_mps)
            }
            RegionRule::Bands => Vec::new(),
        };
        let number = |speed: f32| match rule {
            RegionRule::Bands => (speed / omega_mps as f32).next_down() as usize,
            RegionRule::Gaps => thresholds.partition_point(|&threshold| threshold < speed.into()),
        };
        // The fixes of each region, and the sum of their speeds.
        let batch = |first: usize| {
            let mut parts = BTreeMap::<usize, (Vec<u32>, f64)>::new();
            let members = (first..count.min(first + BATCH_FIXES)).map(&member);
            let mut members = members.map(|(fix, speed)| (number(speed), fix, speed)).peekable();
            while let Some(&(region, ..)) = members.peek() {
                let (fixes, sum_mps) = parts.entry(region).or_default();
                while let Some((_, fix, speed)) = members.next_if(|next| next.0 == region) {
                    fixes.push(fix);
                    *sum_mps += f64::from(speed);
                }
            }
            token.check().map(|()| parts)
        };
        let starts = (0..count).into_par_iter().step_by(BATCH_FIXES);
        let batches = starts.map(batch).collect::<Result<Vec<_>>>()?;
        let mut parts = BTreeMap::<usize, (Vec<_>, f64)>::new();
        for (number, (fixes, sum_mps)) in batches.into_iter().flatten() {
            let region = parts.entry(number).or_default();
            region.0.push(fixes);
            region.1 += sum_mps;
        }
        let region = |(number, (parts, sum_mps)): (usize, (Vec<Vec<u32>>, f64))| {
            let (mut fixes, band_mps) = (
                Vec::with_capacity(parts.iter().map(Vec::len).sum()),
                (number as f64 + 1.0) * omega_mps,
            );
            parts.into_iter().try_for_each(|part| token.check().map(|()| fixes.extend(part)))?;
            Ok(Region {
                max_speed_mps: thresholds.get(number).copied().unwrap_or(band_mps),
                mean_speed_mps: sum_mps / fixes.len() as f64,
                fixes,
            })
        };
        parts.into_par_iter().map(region).collect::<Result<_>>().map(Self)
    }
}

/// The lower speed of each gap wider than ω, and the highest speed.
fn gap_thresholds(speeds: impl Iterator<Item = f64>, omega_mps: f64) -> Vec<f64> {
    // No gap fits within half of ω, so the ends of each such range stand for all its speeds.
    let mut ends = BTreeMap::<u64, [f64; 2]>::new();
    for speed in speeds {
        let [low, high] = ends.entry((2.0 * speed / omega_mps) as u64).or_insert([speed; 2]);
        (*low, *high) = (low.min(speed), high.max(speed));
    }
    let sorted: Vec<_> = ends.into_values().flatten().collect();
    let gaps = sorted.array_windows().filter(|[low, high]| high - low > omega_mps);
    gaps.map(|[low, _]| *low).chain(sorted.last().copied()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn table_1_of_the_paper() {
        let speeds = [20.0, 80.0, 96.0, 100.0, 98.0, 60.0, 10.0, 8.0, 3.0];
        let Regions(regions) =
            Regions::new(&speeds, RegionRule::Gaps, 6.0, &CancelToken::default()).unwrap();
        let slowest =
            regions[0].fixes.iter().map(|&fix| f64::from(speeds[fix as usize])).reduce(f64::min);
        let thresholds: Vec<_> =
            slowest.into_iter().chain(regions.iter().map(|r| r.max_speed_mps)).collect();
        assert_eq!(thresholds, [3.0, 10.0, 20.0, 60.0, 80.0, 100.0]);
        assert_eq!((regions[0].mean_speed_mps, regions[4].mean_speed_mps), (7.0, 98.0));
    }

    #[test]
    fn a_band_includes_its_upper_edge() {
        let Regions(regions) =
            Regions::new(&[0.0, 3.0, 3.1, 12.0], RegionRule::Bands, 3.0, &CancelToken::default())
                .unwrap();
        let bands: Vec<_> = regions.iter().map(|r| (r.max_speed_mps, &r.fixes[..])).collect();
        assert_eq!(bands, [(3.0, &[0, 1][..]), (6.0, &[2]), (12.0, &[3])]);
    }

    #[test]
    fn parked_fixes_get_a_finite_radius() {
        let Regions(regions) =
            Regions::new(&[0.0, 0.0], RegionRule::Bands, 3.0, &CancelToken::default()).unwrap();
        assert_eq!(regions[0].divisor_mps(), 0.5);
    }
}
