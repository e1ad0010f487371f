//! The places of all fixes, as a method gives them.

use rayon::prelude::*;

use super::{Method, NOISE, Region, Regions};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::memory;
use crate::numbers::counted;
use crate::trajectory::Dataset;

/// What a method takes at its peak, where a wide radius leaves no room for slabs.
const BYTES_PER_FIX: usize = 28;

/// The place of every fix. Places are numbered from the largest.
#[derive(Clone, Debug, PartialEq)]
pub struct Clustering {
    /// For each fix its place, or [`NOISE`].
    pub labels: Vec<u32>,
    /// For each place its number of fixes.
    pub sizes: Vec<usize>,
    /// Where places are made of stays: for each fix the place of its stay, which may reach beyond that place.
    stays_at: Option<Vec<u32>>,
}

/// What a method did in one speed region.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RegionResult {
    pub max_speed_mps: f64,
    pub mean_speed_mps: f64,
    /// `None` where each object, or each place, has a radius of its own.
    pub eps_m: Option<f64>,
    pub fixes: usize,
    pub kept: usize,
}

impl Clustering {
    pub fn by(method: Method, data: &Dataset, token: &CancelToken) -> Result<Self> {
        let job = || format!("{} on {}", method.name(), counted(data.len(), "fix"));
        memory::need(BYTES_PER_FIX * data.len(), job, memory::FEWER_FIXES)?;
        method.finder().cluster(data, token)
    }

    /// Each of the `groups` has labels that count from 0, and the fixes that they are of.
    pub(super) fn pooled(
        data: &Dataset,
        groups: impl ParallelIterator<Item = Result<(Vec<u32>, Vec<u32>)>>,
        token: &CancelToken,
    ) -> Result<Self> {
        let groups = groups.collect::<Result<Vec<_>>>()?;
        let (mut labels, mut places) = (token.filled(data.len(), || NOISE)?, 0);
        for (found, fixes) in groups {
            let first = places;
            for (fix, label) in fixes.into_iter().zip(found).filter(|&(_, label)| label != NOISE) {
                token.check()?;
                labels[fix as usize] = first + label;
                places = places.max(first + label + 1);
            }
        }
        Self::new(labels, token)
    }

    /// `labels` must use every number up to its highest.
    pub fn new(labels: Vec<u32>, token: &CancelToken) -> Result<Self> {
        Self::with_stays(labels, None, token)
    }

    pub(super) fn with_stays(
        mut labels: Vec<u32>,
        mut stays_at: Option<Vec<u32>>,
        token: &CancelToken,
    ) -> Result<Self> {
        let mut sizes = Vec::new();
        for same in labels.chunk_by(|a, b| a == b).filter(|same| same[0] != NOISE) {
            token.check()?;
            sizes.resize(sizes.len().max(same[0] as usize + 1), 0);
            sizes[same[0] as usize] += same.len();
        }
        let mut order: Vec<_> = (0..sizes.len()).collect();
        order.sort_by_key(|&place| std::cmp::Reverse(sizes[place]));
        let mut rank = vec![0; sizes.len()];
        (0..).zip(&order).for_each(|(number, &place)| rank[place] = number);
        for labels in [&mut labels].into_iter().chain(&mut stays_at) {
            renumber(labels, &rank);
        }
        Ok(Self { labels, sizes: order.iter().map(|&place| sizes[place]).collect(), stays_at })
    }

    /// With the fixes of all other places as noise.
    pub(super) fn only(
        &self,
        is_kept: impl Fn(usize) -> bool,
        token: &CancelToken,
    ) -> Result<Self> {
        let kept: Vec<_> = (0..self.sizes.len()).filter(|&place| is_kept(place)).collect();
        let mut numbers = vec![NOISE; self.sizes.len()];
        (0..).zip(&kept).for_each(|(number, &place)| numbers[place] = number);
        let mut only = self.clone();
        only.sizes = kept.iter().map(|&place| self.sizes[place]).collect();
        for labels in [&mut only.labels].into_iter().chain(&mut only.stays_at) {
            token.check()?;
            renumber(labels, &numbers);
        }
        Ok(only)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.labels[..]) * (1 + usize::from(self.stays_at.is_some()))
    }

    /// For each fix the place that its object is visiting, or [`NOISE`].
    pub(super) fn visited(&self) -> &[u32] {
        self.stays_at.as_ref().unwrap_or(&self.labels)
    }

    pub fn kept(&self) -> usize {
        self.sizes.iter().sum()
    }

    pub fn place_of(&self, fix: usize) -> Option<usize> {
        Some(self.labels[fix]).filter(|&label| label != NOISE).map(|label| label as usize)
    }

    pub fn by_region(&self, method: &Method, regions: &Regions) -> Vec<RegionResult> {
        let result = |region: &Region| RegionResult {
            max_speed_mps: region.max_speed_mps,
            mean_speed_mps: region.mean_speed_mps,
            eps_m: method.finder().radius_m(region),
            fixes: region.fixes.len(),
            kept: region.fixes.iter().filter(|&&fix| self.labels[fix as usize] != NOISE).count(),
        };
        regions.0.iter().map(result).collect()
    }
}

fn renumber(labels: &mut [u32], numbers: &[u32]) {
    let renumbered =
        |label: &mut u32| *label = numbers.get(*label as usize).copied().unwrap_or(NOISE);
    labels.par_iter_mut().with_min_len(1 << 14).for_each(renumbered);
}
