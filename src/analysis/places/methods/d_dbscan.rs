//! D-DBSCAN (Pan, Li and Chong 2020): DBSCAN within each region of speeds, where slow fixes reach further.

use rayon::prelude::*;

use super::{Method, PlaceFinder, are_positive, thinned_count};
use crate::analysis::places::{
    Clustering, FirstValues, Per, PlaceSettings, Region, RegionRule, Regions, Subset, dbscan,
};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::trajectory::Dataset;

pub(super) struct DDbscan {
    pub epsilon_m2ps: f64,
    pub omega_mps: f64,
    pub rule: RegionRule,
    pub min_pts: usize,
    pub per: Per,
}

pub(super) fn method(settings: &PlaceSettings, first: &FirstValues) -> Method {
    Method::DDbscan {
        epsilon_m2ps: settings.epsilon_m2ps.unwrap_or(first.epsilon_m2ps),
        omega_mps: settings.omega_mps.unwrap_or(first.omega_mps),
        rule: settings.rule,
        min_pts: settings.min_pts_for(settings.epsilon_m2ps, first),
        per: settings.per,
    }
}

impl PlaceFinder for DDbscan {
    fn name(&self) -> &'static str {
        "D-DBSCAN"
    }

    fn label(&self) -> &'static str {
        if self.rule == RegionRule::Bands { "D-DBSCAN (speed bands)" } else { self.name() }
    }

    fn values(&self) -> String {
        let Self { epsilon_m2ps, omega_mps, min_pts, per, .. } = self;
        format!("ε {epsilon_m2ps} m²/s, ω {omega_mps} m/s, MinPts {min_pts}{}", per.remark())
    }

    fn main_values(&self) -> String {
        format!("ε {}, ω {}", self.epsilon_m2ps, self.omega_mps)
    }

    fn sentence(&self) -> String {
        let values = self.values();
        let regions = match self.rule {
            RegionRule::Bands => {
                "Departing from that paper, the speed regions are bands of width ω rather than bounded by gaps,"
            }
            RegionRule::Gaps => {
                "The speed regions were bounded by gaps. Departing from that paper,"
            }
        };
        format!(
            "Places were found by D-DBSCAN (Pan, Li and Chong 2020; {values}). {regions} ε is in m²/s, and a region's speed counts as at least 0.5 m/s."
        )
    }

    fn is_valid(&self) -> bool {
        are_positive(&[self.epsilon_m2ps, self.omega_mps, self.min_pts as f64])
    }

    fn settings(&self, others: PlaceSettings) -> PlaceSettings {
        let &Self { rule, per, min_pts, .. } = self;
        let [epsilon_m2ps, omega_mps] = [self.epsilon_m2ps, self.omega_mps].map(Some);
        PlaceSettings { epsilon_m2ps, omega_mps, rule, min_pts: Some(min_pts), per, ..others }
    }

    fn radius_parameter(&self) -> Option<&'static str> {
        Some("epsilon")
    }

    fn radius_m(&self, region: &Region) -> Option<f64> {
        (self.per == Per::All).then(|| self.epsilon_m2ps / region.divisor_mps())
    }

    fn thinned(&self, stride: usize) -> Option<Method> {
        let &Self { epsilon_m2ps, omega_mps, rule, min_pts, per } = self;
        let min_pts = thinned_count(min_pts, stride)?;
        Some(Method::DDbscan { epsilon_m2ps, omega_mps, rule, min_pts, per })
    }

    fn cluster(&self, data: &Dataset, token: &CancelToken) -> Result<Clustering> {
        let &Self { epsilon_m2ps, omega_mps, rule, min_pts, per } = self;
        let of_object =
            |fixes: Vec<u32>| Regions::among(&data.speeds_mps, &fixes, rule, omega_mps, token);
        let regions = match per {
            Per::All => vec![Regions::new(&data.speeds_mps, rule, omega_mps, token)?],
            Per::Object => {
                data.histories().into_par_iter().map(of_object).collect::<Result<_>>()?
            }
        };
        let regions: Vec<_> = regions.into_iter().flat_map(|regions| regions.0).collect();
        let of_region = |region: Region| {
            let fixes = Subset::of(&data.positions, &region.fixes);
            Ok((dbscan(fixes, epsilon_m2ps / region.divisor_mps(), min_pts, token)?, region.fixes))
        };
        Clustering::pooled(data, regions.into_par_iter().with_max_len(1).map(of_region), token)
    }
}
