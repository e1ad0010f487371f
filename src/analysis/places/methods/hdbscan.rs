//! HDBSCAN (Campello, Moulavi and Sander 2013) as a way of finding places: each place has a radius of its own.

use rayon::prelude::*;

use super::{Method, PlaceFinder, are_positive};
use crate::analysis::places::{
    ClusterTree, Clustering, FirstValues, Per, PlaceSettings, Region, Subset,
};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::memory;
use crate::numbers::counted;
use crate::trajectory::Dataset;

/// What building a tree takes at its peak.
const BYTES_PER_FIX: usize = 112;

pub(super) struct Hdbscan {
    pub min_cluster_size: usize,
    pub min_pts: usize,
    pub per: Per,
}

pub(super) fn method(settings: &PlaceSettings, first: &FirstValues) -> Method {
    Method::Hdbscan {
        min_cluster_size: settings.min_cluster_size.unwrap_or(first.min_cluster_size),
        min_pts: settings.min_pts.unwrap_or(first.min_pts),
        per: settings.per,
    }
}

impl PlaceFinder for Hdbscan {
    fn name(&self) -> &'static str {
        "HDBSCAN"
    }

    fn values(&self) -> String {
        format!("{}{}", self.main_values(), self.per.remark())
    }

    fn main_values(&self) -> String {
        format!("least size {}, MinPts {}", self.min_cluster_size, self.min_pts)
    }

    fn sentence(&self) -> String {
        format!(
            "Places were found by HDBSCAN, with clusters chosen by excess of mass (Campello, Moulavi and Sander 2013; {}).",
            self.values()
        )
    }

    fn is_valid(&self) -> bool {
        are_positive(&[self.min_cluster_size as f64, self.min_pts as f64])
    }

    fn settings(&self, others: PlaceSettings) -> PlaceSettings {
        let [min_cluster_size, min_pts] = [self.min_cluster_size, self.min_pts].map(Some);
        PlaceSettings { min_cluster_size, min_pts, per: self.per, ..others }
    }

    fn radius_parameter(&self) -> Option<&'static str> {
        None
    }

    fn why_no_places(&self) -> String {
        let size = self.min_cluster_size;
        format!(
            "No places: the fixes never part into two clusters of {size}. Try a smaller size or MinPts."
        )
    }

    fn radius_m(&self, _: &Region) -> Option<f64> {
        None
    }

    fn cluster(&self, data: &Dataset, token: &CancelToken) -> Result<Clustering> {
        ClusterTrees::new(data, self.min_pts, self.per, token)?.cut(
            data,
            self.min_cluster_size,
            token,
        )
    }
}

/// All of HDBSCAN's work that does not depend on the least cluster size.
pub enum ClusterTrees {
    All(ClusterTree),
    /// Each with the fixes that it is of.
    PerObject(Vec<(ClusterTree, Vec<u32>)>),
}

impl ClusterTrees {
    pub fn new(data: &Dataset, min_pts: usize, per: Per, token: &CancelToken) -> Result<Self> {
        let job = || format!("HDBSCAN on {}", counted(data.len(), "fix"));
        memory::need(BYTES_PER_FIX * data.len(), job, memory::FEWER_FIXES)?;
        token.begin("Building the cluster tree", 2 * data.len());
        let tree = |subset: Subset| ClusterTree::new(subset, min_pts, token);
        if per == Per::All {
            return tree(Subset::all(&data.positions)).map(Self::All);
        }
        let of_object = |fixes: Vec<u32>| Ok((tree(Subset::of(&data.positions, &fixes))?, fixes));
        data.histories().into_par_iter().map(of_object).collect::<Result<_>>().map(Self::PerObject)
    }

    pub fn cut(
        &self,
        data: &Dataset,
        min_cluster_size: usize,
        token: &CancelToken,
    ) -> Result<Clustering> {
        let labels = |tree: &ClusterTree| tree.labels(min_cluster_size, token);
        match self {
            Self::All(tree) => Clustering::new(labels(tree)?, token),
            Self::PerObject(trees) => {
                let objects =
                    trees.par_iter().map(|(tree, fixes)| Ok((labels(tree)?, fixes.clone())));
                Clustering::pooled(data, objects, token)
            }
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::All(tree) => tree.bytes(),
            Self::PerObject(trees) => {
                trees.iter().map(|(tree, fixes)| tree.bytes() + size_of_val(&fixes[..])).sum()
            }
        }
    }
}
