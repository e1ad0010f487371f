//! What the user chose about places. A value of `None` is left to the data.

use serde::{Deserialize, Serialize};

use super::{FirstValues, RegionRule};

/// Whose fixes may form a place together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Per {
    /// All selected objects together
    #[default]
    All,
    /// Each object alone, with any speed regions of its own
    Object,
}

impl Per {
    pub(super) fn remark(self) -> &'static str {
        if self == Self::Object { ", each object alone" } else { "" }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PlaceSettings {
    pub eps_m: Option<f64>,
    pub epsilon_m2ps: Option<f64>,
    pub omega_mps: Option<f64>,
    pub rule: RegionRule,
    pub min_pts: Option<usize>,
    pub min_cluster_size: Option<usize>,
    pub per: Per,
    pub stay_radius_m: f64,
    pub stay_s: f64,
    pub place_radius_m: f64,
    pub min_stays: usize,
    /// 0 keeps every place.
    pub min_dwell_s: f64,
}

impl PlaceSettings {
    /// With every value that the data gives.
    pub fn first(first: &FirstValues) -> Self {
        Self {
            eps_m: Some(first.eps_m),
            epsilon_m2ps: Some(first.epsilon_m2ps),
            omega_mps: Some(first.omega_mps),
            min_pts: Some(first.min_pts),
            min_cluster_size: Some(first.min_cluster_size),
            ..Self::default()
        }
    }

    /// A method's `radius` that is given without MinPts means the usual one, whatever the data.
    pub fn min_pts_for(&self, radius: Option<f64>, first: &FirstValues) -> usize {
        self.min_pts.unwrap_or(radius.map_or(first.min_pts, |_| FirstValues::MIN_PTS))
    }

    pub fn has_radius(&self) -> bool {
        self.eps_m.or(self.epsilon_m2ps).is_some()
    }

    /// Keeps MinPts at its `first` value through an edit that began at `before`, so that moving a
    /// radius does not move it.
    pub fn hold_min_pts(&mut self, before: &Self, first: &FirstValues) {
        let was_first = !before.has_radius() || before.min_pts.is_some();
        if self.has_radius() && was_first && first.min_pts != FirstValues::MIN_PTS {
            self.min_pts.get_or_insert(first.min_pts);
        } else if before.has_radius() && !self.has_radius() {
            self.min_pts.take_if(|min_pts| *min_pts == first.min_pts);
        }
    }
}

impl Default for PlaceSettings {
    fn default() -> Self {
        Self {
            eps_m: None,
            epsilon_m2ps: None,
            omega_mps: None,
            rule: RegionRule::default(),
            min_pts: None,
            min_cluster_size: None,
            per: Per::default(),
            stay_radius_m: 200.0,
            stay_s: 1200.0,
            place_radius_m: 100.0,
            min_stays: 1,
            min_dwell_s: 0.0,
        }
    }
}
