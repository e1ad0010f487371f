//! Running a method: on all fixes, or on groups of them whose places are pooled.

use rayon::prelude::*;

use super::{Method, NOISE, Per, Region, Regions, Subset, dbscan};
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::memory;
use crate::numbers::{counted, significant};
use crate::trajectory::{Dataset, Time, stays_of_object};

/// What a method takes at its peak, where nearly every fix has a cell of its own.
const BYTES_PER_FIX: usize = 48;

/// Some fixes, and for each the number of its place among them.
type Group = (Vec<u32>, Vec<u32>);

fn groups(data: &Dataset, method: Method, token: &CancelToken) -> Result<Vec<Group>> {
    let cluster = |fixes: Vec<u32>, eps_m, min_pts| {
        dbscan(Subset::of(&data.positions, &fixes), eps_m, min_pts, token)
            .map(|found| (fixes, found))
    };
    match method {
        Method::Dbscan { eps_m, min_pts, .. } => {
            data.histories().into_par_iter().map(|fixes| cluster(fixes, eps_m, min_pts)).collect()
        }
        Method::DDbscan { omega_mps, rule, min_pts, per, .. } => {
            let of_object = |fixes: Vec<u32>| {
                Regions::among(&data.speeds_mps, &fixes, rule, omega_mps, token)
                    .map(|regions| regions.0)
            };
            let regions = match per {
                Per::All => Regions::new(&data.speeds_mps, rule, omega_mps, token)?.0,
                Per::Object => {
                    let all: Vec<_> =
                        data.histories().into_par_iter().map(of_object).collect::<Result<_>>()?;
                    all.into_iter().flatten().collect()
                }
            };
            let run = |region: Region| {
                let eps_m = method.radius_m(&region);
                cluster(region.fixes, eps_m, min_pts)
            };
            regions.into_par_iter().with_max_len(1).map(run).collect()
        }
        Method::StayPoints { radius_m, least_s } => {
            if data.times.iter().all(|&time| time == Time::UNKNOWN) {
                return Err(Error::unsuitable(
                    "Stay points need times, and these fixes have none. Use DBSCAN.",
                ));
            }
            let run = |mut fixes: Vec<u32>| {
                token.check()?;
                fixes.retain(|&fix| data.times[fix as usize] != Time::UNKNOWN);
                let history: Vec<_> = fixes.iter().map(|&fix| data.fix(fix as usize)).collect();
                let mut found = vec![NOISE; fixes.len()];
                for (number, stay) in (0..).zip(stays_of_object(&history, radius_m, least_s, token))
                {
                    found[stay].fill(number);
                }
                token.check().map(|()| (fixes, found))
            };
            data.histories().into_par_iter().map(run).collect()
        }
    }
}

/// The Eps, to three digits, at which DBSCAN keeps as near to `kept` fixes as it can.
pub fn eps_keeping(
    data: &Dataset,
    kept: usize,
    (min_pts, per): (usize, Per),
    token: &CancelToken,
) -> Result<f64> {
    const HALVINGS: usize = 14;
    token.begin("Matching the fixes kept", HALVINGS);
    let (mut low_m, mut high_m): (f64, f64) = (0.01, 1e6);
    let mut best = (usize::MAX, low_m);
    for _ in 0..HALVINGS {
        let eps_m = significant((low_m * high_m).sqrt(), 3);
        let found = Clustering::by(Method::Dbscan { eps_m, min_pts, per }, data, token)?.kept();
        if found.abs_diff(kept) < best.0 {
            best = (found.abs_diff(kept), eps_m);
        }
        *(if found < kept { &mut low_m } else { &mut high_m }) = eps_m;
        token.advance(1)?;
    }
    Ok(best.1)
}

/// The place of every fix. Places are numbered from the largest.
#[derive(Clone, Debug, PartialEq)]
pub struct Clustering {
    /// For each fix its place, or [`NOISE`].
    pub labels: Vec<u32>,
    /// For each place its number of fixes.
    pub sizes: Vec<usize>,
}

/// What a method did in one speed region.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RegionResult {
    pub max_speed_mps: f64,
    pub mean_speed_mps: f64,
    /// `None` where each object has regions and radii of its own.
    pub eps_m: Option<f64>,
    pub fixes: usize,
    pub kept: usize,
}

impl Clustering {
    pub fn by(method: Method, data: &Dataset, token: &CancelToken) -> Result<Self> {
        let job = || format!("{} on {}", method.name(), counted(data.len(), "fix"));
        memory::need(BYTES_PER_FIX * data.len(), job, memory::FEWER_FIXES)?;
        if let Method::Dbscan { eps_m, min_pts, per: Per::All } = method {
            return Self::new(dbscan(Subset::all(&data.positions), eps_m, min_pts, token)?, token);
        }
        let groups = groups(data, method, token)?;
        let (mut labels, mut places) = (token.filled(data.len(), || NOISE)?, 0);
        for (fixes, found) in groups {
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
    pub fn new(mut labels: Vec<u32>, token: &CancelToken) -> Result<Self> {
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
        let ranked = |label: &mut u32| *label = rank.get(*label as usize).copied().unwrap_or(NOISE);
        labels.par_iter_mut().with_min_len(1 << 14).for_each(ranked);
        Ok(Self { labels, sizes: order.iter().map(|&place| sizes[place]).collect() })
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
            eps_m: (!matches!(method, Method::DDbscan { per: Per::Object, .. }))
                .then(|| method.radius_m(region)),
            fixes: region.fixes.len(),
            kept: region.fixes.iter().filter(|&&fix| self.labels[fix as usize] != NOISE).count(),
        };
        regions.0.iter().map(result).collect()
    }
}
