//! The ways of finding places: a file for each, and their list.

mod d_dbscan;
mod dbscan;
mod dwell;
mod hdbscan;
mod stay_clusters;
mod stay_points;

use serde::{Deserialize, Serialize};

pub use dbscan::eps_keeping;
pub use dwell::WithDwell;
pub use hdbscan::ClusterTrees;
pub use stay_clusters::position_of_stay;

use super::{Clustering, FirstValues, Per, PlaceSettings, Region, RegionRule};
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::trajectory::{Dataset, Time};
use {
    d_dbscan::DDbscan, dbscan::Dbscan, dwell::Dwelling, hdbscan::Hdbscan,
    stay_clusters::StayClusters, stay_points::StayPoints,
};

/// A way of finding places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum PlaceMethod {
    /// One radius for all fixes
    Dbscan,
    /// A radius for each region of speeds
    DDbscan,
    /// Where an object keeps within a radius for long enough
    StayPoints,
    /// Stays, gathered into places of a fixed radius
    StayClusters,
    /// The most stable clusters of DBSCAN over all radii
    Hdbscan,
}

/// A way of finding places, with all its values.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    Dbscan { eps_m: f64, min_pts: usize, per: Per },
    DDbscan { epsilon_m2ps: f64, omega_mps: f64, rule: RegionRule, min_pts: usize, per: Per },
    StayPoints { radius_m: f64, least_s: f64 },
    StayClusters { radius_m: f64, least_s: f64, place_radius_m: f64, min_stays: usize, per: Per },
    Hdbscan { min_cluster_size: usize, min_pts: usize, per: Per },
    WithDwell(WithDwell),
}

/// What a method does with its values.
pub trait PlaceFinder {
    fn name(&self) -> &'static str;
    /// The name, which says where we depart from the paper.
    fn label(&self) -> &'static str {
        self.name()
    }
    /// Such as `Eps 20 m, MinPts 50`.
    fn values(&self) -> String;
    /// Those of them that fit a map's title.
    fn main_values(&self) -> String {
        self.values()
    }
    /// For the methods text.
    fn sentence(&self) -> String;
    /// Whether every value is above 0.
    fn is_valid(&self) -> bool;
    /// Settings that give these very values, with all else as in `others`.
    fn settings(&self, others: PlaceSettings) -> PlaceSettings;
    /// The parameter that widens its places, if MinPts can leave it without any.
    fn radius_parameter(&self) -> Option<&'static str>;
    /// Why it may find no places, and what to try, if it has no such parameter.
    fn why_no_places(&self) -> String {
        "No places. Try other values.".into()
    }
    /// The radius for the fixes of a region, if all objects share it.
    fn radius_m(&self, region: &Region) -> Option<f64>;
    fn cluster(&self, data: &Dataset, token: &CancelToken) -> Result<Clustering>;
    /// What finds about the same places among one in so many fixes, if any values do.
    fn thinned(&self, _stride: usize) -> Option<Method> {
        None
    }
}

impl PlaceMethod {
    /// With the user's values, and `first` values for the rest.
    pub(crate) fn with(self, settings: &PlaceSettings, first: &FirstValues) -> Method {
        self.without_dwell(settings, first).with_min_dwell(settings.min_dwell_s)
    }

    fn without_dwell(self, settings: &PlaceSettings, first: &FirstValues) -> Method {
        match self {
            Self::Dbscan => dbscan::method(settings, first),
            Self::DDbscan => d_dbscan::method(settings, first),
            Self::StayPoints => stay_points::method(settings),
            Self::StayClusters => stay_clusters::method(settings),
            Self::Hdbscan => hdbscan::method(settings, first),
        }
    }

    /// Such as `D-DBSCAN`.
    pub fn name(self) -> &'static str {
        self.with(&PlaceSettings::default(), &FirstValues::default()).name()
    }
}

impl Method {
    pub(crate) fn finder(self) -> Box<dyn PlaceFinder> {
        Box::new(Dwelling { plain: self.plain_finder(), min_dwell_s: self.min_dwell_s() })
    }

    fn plain_finder(self) -> Box<dyn PlaceFinder> {
        match self {
            Self::Dbscan { eps_m, min_pts, per } => Box::new(Dbscan { eps_m, min_pts, per }),
            Self::DDbscan { epsilon_m2ps, omega_mps, rule, min_pts, per } => {
                Box::new(DDbscan { epsilon_m2ps, omega_mps, rule, min_pts, per })
            }
            Self::StayPoints { radius_m, least_s } => Box::new(StayPoints { radius_m, least_s }),
            Self::StayClusters { radius_m, least_s, place_radius_m, min_stays, per } => {
                let stays = StayPoints { radius_m, least_s };
                Box::new(StayClusters { stays, place_radius_m, min_stays, per })
            }
            Self::Hdbscan { min_cluster_size, min_pts, per } => {
                Box::new(Hdbscan { min_cluster_size, min_pts, per })
            }
            Self::WithDwell(own) => own.plain().plain_finder(),
        }
    }

    /// Which way it is, without its values.
    pub fn kind(&self) -> PlaceMethod {
        match self {
            Self::Dbscan { .. } => PlaceMethod::Dbscan,
            Self::DDbscan { .. } => PlaceMethod::DDbscan,
            Self::StayPoints { .. } => PlaceMethod::StayPoints,
            Self::StayClusters { .. } => PlaceMethod::StayClusters,
            Self::Hdbscan { .. } => PlaceMethod::Hdbscan,
            Self::WithDwell(own) => own.plain().kind(),
        }
    }

    pub fn name(&self) -> &'static str {
        self.finder().name()
    }

    /// The name, which says where we depart from the paper.
    pub fn label(&self) -> &'static str {
        self.finder().label()
    }

    /// Such as `Eps 20 m, MinPts 50`.
    pub fn values(&self) -> String {
        self.finder().values()
    }

    /// Whether every value is above 0.
    pub fn is_valid(&self) -> bool {
        self.finder().is_valid()
    }
}

fn thinned_count(count: usize, stride: usize) -> Option<usize> {
    /// With fewer neighbours, chance would decide.
    const LEAST: usize = 4;
    (stride == 1 || count >= LEAST * stride).then_some((count + stride / 2) / stride)
}

fn are_positive(values: &[f64]) -> bool {
    values.iter().all(|value| value.is_finite() && *value > 0.0)
}

fn need_times(data: &Dataset, refusal: &str) -> Result<()> {
    let has_times = data.times.iter().any(|&time| time != Time::UNKNOWN);
    if has_times { Ok(()) } else { Err(Error::unsuitable(refusal)) }
}
