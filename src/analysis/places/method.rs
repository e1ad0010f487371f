//! A way of finding places, with all its values.

use serde::{Deserialize, Serialize};

use super::RegionRule;

/// Whose fixes may form a place together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Per {
    /// All selected objects together
    #[default]
    All,
    /// Each object alone, with speed regions of its own
    Object,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    Dbscan {
        eps_m: f64,
        min_pts: usize,
        per: Per,
    },
    DDbscan {
        epsilon_m2ps: f64,
        omega_mps: f64,
        rule: RegionRule,
        min_pts: usize,
        per: Per,
    },
    /// Each stay is a place.
    StayPoints {
        radius_m: f64,
        least_s: f64,
    },
}

impl Method {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Dbscan { .. } => "DBSCAN",
            Self::DDbscan { .. } => "D-DBSCAN",
            Self::StayPoints { .. } => "Stay points",
        }
    }

    /// The name, which says where we depart from the paper.
    pub fn label(&self) -> &'static str {
        if matches!(self, Self::DDbscan { rule: RegionRule::Bands, .. }) {
            "D-DBSCAN (speed bands)"
        } else {
            self.name()
        }
    }

    /// Such as `Eps 20 m, MinPts 50`.
    pub fn values(&self) -> String {
        let alone = |per| if per == Per::Object { ", each object alone" } else { "" };
        match *self {
            Self::Dbscan { eps_m, min_pts, per } => {
                format!("Eps {eps_m} m, MinPts {min_pts}{}", alone(per))
            }
            Self::DDbscan { epsilon_m2ps, omega_mps, min_pts, per, .. } => {
                format!("ε {epsilon_m2ps} m²/s, ω {omega_mps} m/s, MinPts {min_pts}{}", alone(per))
            }
            Self::StayPoints { radius_m, least_s } => {
                format!("{radius_m} m for {} min", least_s / 60.0)
            }
        }
    }

    /// Whether every value is above 0.
    pub fn is_valid(&self) -> bool {
        let values = match *self {
            Self::Dbscan { eps_m, min_pts, .. } => [eps_m, min_pts as f64, 1.0],
            Self::DDbscan { epsilon_m2ps, omega_mps, min_pts, .. } => {
                [epsilon_m2ps, omega_mps, min_pts as f64]
            }
            Self::StayPoints { radius_m, least_s } => [radius_m, least_s, 1.0],
        };
        values.iter().all(|value| value.is_finite() && *value > 0.0)
    }

    /// The radius for fixes of this mean speed.
    pub(crate) fn radius_m(&self, region: &super::Region) -> f64 {
        match *self {
            Self::Dbscan { eps_m: radius_m, .. } | Self::StayPoints { radius_m, .. } => radius_m,
            Self::DDbscan { epsilon_m2ps, .. } => epsilon_m2ps / region.divisor_mps(),
        }
    }
}
