//! DBSCAN (Ester, Kriegel, Sander and Xu 1996) as a way of finding places: one radius for all fixes.

use rayon::prelude::*;

use super::{Method, PlaceFinder, are_positive, thinned_count};
use crate::analysis::places::{
    Clustering, FirstValues, Per, PlaceSettings, Region, Subset, dbscan,
};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::numbers::significant;
use crate::trajectory::Dataset;

pub(super) struct Dbscan {
    pub eps_m: f64,
    pub min_pts: usize,
    pub per: Per,
}

pub(super) fn method(settings: &PlaceSettings, first: &FirstValues) -> Method {
    let &PlaceSettings { eps_m, per, .. } = settings;
    let min_pts = settings.min_pts_for(eps_m, first);
    Method::Dbscan { eps_m: eps_m.unwrap_or(first.eps_m), min_pts, per }
}

impl PlaceFinder for Dbscan {
    fn name(&self) -> &'static str {
        "DBSCAN"
    }

    fn values(&self) -> String {
        format!("{}, MinPts {}{}", self.main_values(), self.min_pts, self.per.remark())
    }

    fn main_values(&self) -> String {
        format!("Eps {} m", self.eps_m)
    }

    fn sentence(&self) -> String {
        format!("Places were found by DBSCAN ({}).", self.values())
    }

    fn is_valid(&self) -> bool {
        are_positive(&[self.eps_m, self.min_pts as f64])
    }

    fn settings(&self, others: PlaceSettings) -> PlaceSettings {
        let &Self { eps_m, min_pts, per } = self;
        PlaceSettings { eps_m: Some(eps_m), min_pts: Some(min_pts), per, ..others }
    }

    fn radius_parameter(&self) -> Option<&'static str> {
        Some("eps")
    }

    fn radius_m(&self, _: &Region) -> Option<f64> {
        Some(self.eps_m)
    }

    fn thinned(&self, stride: usize) -> Option<Method> {
        let &Self { eps_m, min_pts, per } = self;
        Some(Method::Dbscan { eps_m, min_pts: thinned_count(min_pts, stride)?, per })
    }

    fn cluster(&self, data: &Dataset, token: &CancelToken) -> Result<Clustering> {
        let labels = |subset: Subset| dbscan(subset, self.eps_m, self.min_pts, token);
        if self.per == Per::All {
            return Clustering::new(labels(Subset::all(&data.positions))?, token);
        }
        let of_object = |fixes: Vec<u32>| Ok((labels(Subset::of(&data.positions, &fixes))?, fixes));
        Clustering::pooled(data, data.histories().into_par_iter().map(of_object), token)
    }
}

/// The Eps, to three digits, at which DBSCAN keeps as near to `kept` fixes as it can.
pub fn eps_keeping(
    data: &Dataset,
    kept: usize,
    (min_pts, per, min_dwell_s): (usize, Per, f64),
    token: &CancelToken,
) -> Result<f64> {
    const HALVINGS: usize = 14;
    token.begin("Matching the fixes kept", HALVINGS);
    let (mut low_m, mut high_m): (f64, f64) = (0.01, 1e6);
    let mut best = (usize::MAX, low_m);
    for _ in 0..HALVINGS {
        let eps_m = significant((low_m * high_m).sqrt(), 3);
        let method = Method::Dbscan { eps_m, min_pts, per }.with_min_dwell(min_dwell_s);
        let found = Clustering::by(method, data, token)?.kept();
        if found.abs_diff(kept) < best.0 {
            best = (found.abs_diff(kept), eps_m);
        }
        *(if found < kept { &mut low_m } else { &mut high_m }) = eps_m;
        token.advance(1)?;
    }
    Ok(best.1)
}
