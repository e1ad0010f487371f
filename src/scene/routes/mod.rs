//! The map of routes: each cluster as its central trip.

mod arrow;
mod hues;
mod overview;

use std::cmp::Reverse;

pub use arrow::{ArrowShape, RouteArrow};
pub use overview::RouteOverview;

use super::{Colour, Hues, palette};
use crate::analysis::routes::{Cluster, ClusterProfile, RouteTree};
use crate::basemap::Tone;
use crate::engine::{Analysis, Staged};
use crate::error::Result;
use crate::numbers::{count, counted, duration, percent, significant};

/// Clusters of all trips, with their hues.
pub struct RouteMap {
    pub routes: Staged<RouteTree>,
    pub hues: Hues,
    /// For each trip, its cluster after the last step.
    pub labels: Vec<usize>,
    /// Of each cluster after the last step.
    pub profiles: Vec<ClusterProfile>,
    largest_first: Vec<usize>,
}

/// A cluster at any level of the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub level: usize,
    pub number: usize,
}

impl RouteMap {
    /// By the steps of the `analysis`. Clusters keep the hues of `before`, which must be of the same trips.
    pub fn new(analysis: &Analysis, before: Option<&Self>) -> Result<Self> {
        let routes = analysis.routes()?;
        let (clusters, profiles) = (routes.clusters(), analysis.profiles(&routes)?);
        let labels = routes.labels(routes.levels.len() - 1, analysis.data().trip_count());
        let labels: Vec<_> = labels.into_iter().flatten().collect();
        let mut largest_first = Vec::from_iter(0..clusters.len());
        largest_first.sort_by_key(|&number| Reverse(clusters[number].trips.len()));

        let old_labels = before.map_or(&[][..], |before| &before.labels);
        let moves = old_labels.iter().copied().zip(labels.iter().copied());
        let old_hues = before.map(|before| before.hues.clone()).unwrap_or_default();
        let inherited = old_hues.inherited(clusters.len(), moves);
        let goes_with = |a: usize, b: usize| profiles[a].goes_with(&profiles[b]);
        // Those that the overview colours choose first, so that they differ.
        let mut order = overview::leaders(clusters, &profiles, &largest_first);
        order.extend(
            largest_first.iter().filter(|number| !order.contains(number)).collect::<Vec<_>>(),
        );
        let hues = hues::distinct_hues(clusters, &order, inherited, goes_with);
        Ok(Self { routes, hues, labels, profiles, largest_first })
    }

    pub fn colour(&self, cluster: usize, tone: Tone) -> Colour {
        palette::tinted_hue(self.hues.0[cluster], tone)
    }

    pub fn leaf(&self, number: usize) -> Node {
        Node { level: self.routes.levels.len() - 1, number }
    }

    pub fn is_leaf(&self, node: Node) -> bool {
        node == self.leaf(node.number)
    }

    /// The cluster that holds `trip` in `level`, or in the last if there are fewer.
    pub fn node_of(&self, level: usize, trip: usize) -> Node {
        let mut node = self.leaf(self.labels[trip]);
        while node.level > level {
            node = Node { level: node.level - 1, number: self.cluster(node).parent };
        }
        node
    }

    /// Whether `inner` is `outer`, or lies under it.
    pub fn holds(&self, outer: Node, inner: Node) -> bool {
        inner.level >= outer.level
            && self.node_of(outer.level, self.cluster(inner).trips[0]) == outer
    }

    pub fn name(&self, node: Node) -> String {
        self.routes.name(node.level, node.number)
    }

    pub fn cluster(&self, node: Node) -> &Cluster {
        &self.routes.levels[node.level][node.number]
    }

    /// The trips of a cluster of the last level.
    pub fn trip_count(&self, cluster: usize) -> usize {
        self.routes.clusters()[cluster].trips.len()
    }

    pub fn largest(&self) -> usize {
        self.largest_first[0]
    }

    /// The clusters of the last level that lie in the `group`, or all of them.
    pub fn largest_first(&self, group: Option<Node>) -> Vec<usize> {
        let is_within =
            |&number: &usize| group.is_none_or(|node| self.holds(node, self.leaf(number)));
        self.largest_first.iter().copied().filter(is_within).collect()
    }

    /// For a legend: `Cluster 12 (08:00–11:59): 140 trips`.
    pub fn key(&self, cluster: usize) -> String {
        format!("{}: {}", self.name(self.leaf(cluster)), counted(self.trip_count(cluster), "trip"))
    }

    /// A cluster's usual length and duration: `4.2 km, 12 min`.
    pub fn usual_trip(&self, cluster: usize) -> String {
        let ClusterProfile { length_m, duration_s, .. } = self.profiles[cluster];
        let length = match significant(length_m, 2) {
            rounded_m @ ..1000.0 => format!("{rounded_m} m"),
            rounded_m @ ..10_000.0 => format!("{} km", rounded_m / 1000.0),
            _ => format!("{} km", count((length_m / 1000.0).round() as usize)),
        };
        duration_s.map_or(length.clone(), |seconds| format!("{length}, {}", duration(seconds)))
    }

    /// When four fifths of a cluster's trips start: `07–10 h` ends at 10:00.
    pub fn usual_hours(&self, cluster: usize) -> Option<String> {
        let [first, last] = self.profiles[cluster].usual_hours()?;
        Some(format!("{first:02}–{:02} h", last + 1))
    }

    /// A sentence if a quarter of the `clusters` or more are small.
    pub fn small_clusters(&self, clusters: &[usize]) -> Option<String> {
        let sizes = clusters.iter().map(|&number| self.trip_count(number));
        let small = sizes.clone().filter(|&trips| trips < Cluster::FEW_TRIPS);
        let share = small.clone().sum::<usize>() as f64 / sizes.sum::<usize>() as f64;
        Some(small.count()).filter(|&small| small > 1 && 4 * small >= clusters.len()).map(|small| {
            let few = counted(Cluster::FEW_TRIPS, "trip");
            format!("{} have under {few}. They hold {} of the trips.", count(small), percent(share))
        })
    }
}
