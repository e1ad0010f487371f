//! The map and the plots of routes.

use std::collections::BTreeMap;

use super::palette;
use super::route_hues::distinct_hues;
use super::trips::lit_over_grey;
use super::{Axis, Colour, Hues, Layer, Plot, ProjectedData, Series, Shape};
use crate::analysis::routes::{Cluster, RouteTree};
use crate::basemap::Tone;
use crate::engine::Staged;

/// Clusters of all trips, with their hues.
pub struct RouteMap {
    pub routes: Staged<RouteTree>,
    pub hues: Hues,
    /// For each trip, its cluster after the last step.
    pub labels: Vec<usize>,
}

/// A cluster at any level of the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub level: usize,
    pub number: usize,
}

impl RouteMap {
    /// `before` must be of the same trips.
    pub fn new(routes: Staged<RouteTree>, trip_count: usize, before: Option<&Self>) -> Self {
        let labels: Vec<_> =
            routes.labels(routes.levels.len() - 1, trip_count).into_iter().flatten().collect();
        let old_labels = before.map_or(&[][..], |before| &before.labels);
        let moves = old_labels.iter().copied().zip(labels.iter().copied());
        let old_hues = before.map(|before| before.hues.clone()).unwrap_or_default();
        let hues = distinct_hues(&routes, old_hues.inherited(routes.clusters().len(), moves));
        Self { routes, hues, labels }
    }

    pub fn colour(&self, cluster: usize, tone: Tone) -> Colour {
        palette::tinted_hue(self.hues.0[cluster], tone)
    }

    pub fn leaf(&self, number: usize) -> Node {
        Node { level: self.routes.levels.len() - 1, number }
    }

    /// The cluster that holds `trip` in `level`, or in the last if there are fewer.
    pub fn node_of(&self, level: usize, trip: usize) -> Node {
        let mut node = self.leaf(self.labels[trip]);
        while node.level > level {
            node = Node { level: node.level - 1, number: self.cluster(node).parent };
        }
        node
    }

    pub fn name(&self, node: Node) -> String {
        self.routes.name(node.level, node.number)
    }

    pub fn cluster(&self, node: Node) -> &Cluster {
        &self.routes.levels[node.level][node.number]
    }

    /// With a `focus`, the other trips lie grey underneath.
    pub fn layer(&self, projected: &ProjectedData, focus: Option<Node>, tone: Tone) -> Layer {
        let all: Vec<_> = (0..self.labels.len()).collect();
        let lit = focus.map_or(&all, |node| &self.cluster(node).trips);
        let context = if focus.is_some() { &all[..] } else { &[] };
        lit_over_grey(projected, context, lit, |trip| self.colour(self.labels[trip], tone), tone)
    }

    /// The clusters whose destinations are marked, largest first, each with a radius in points.
    pub fn discs(&self, focus: Option<Node>) -> Vec<(usize, f32)> {
        /// More would hide the map, and slow the window.
        const MOST: usize = 1000;
        let trips = |number: usize| self.routes.clusters()[number].trips.len();
        let mut shown: Vec<_> = (0..self.routes.clusters().len())
            .filter(|&number| self.is_within(number, focus))
            .collect();
        shown.sort_by_key(|&number| std::cmp::Reverse(trips(number)));
        let most = shown.first().map_or(1, |&first| trips(first)) as f32;
        let largest = if shown.len() > 60 { 9.0 } else { 12.0 };
        let radius = |number| (largest * (trips(number) as f32 / most).sqrt()).max(3.0);
        shown.into_iter().take(MOST).map(|number| (number, radius(number))).collect()
    }

    /// A bar for each cluster, in the order of the tree.
    pub fn sizes_plot(&self, focus: Option<Node>, tone: Tone) -> Plot {
        let clusters = self.routes.clusters();
        let mut bars = BTreeMap::<_, Vec<_>>::new();
        for (number, cluster) in clusters.iter().enumerate() {
            let hue = self.is_within(number, focus).then_some(self.hues.0[number]);
            bars.entry(hue).or_default().push([number as f64 + 1.0, cluster.trips.len() as f64]);
        }
        let colour = |hue: Option<u8>| {
            hue.map_or(palette::faint(tone), |hue| palette::tinted_hue(hue, tone))
        };
        let of_hue = |(hue, points)| Series::new("", colour(hue), Shape::Bars(0.8), points);
        let x = Axis::new("Cluster", "", Some(0.4..clusters.len() as f64 + 0.6));
        let series = bars.into_iter().map(of_hue).collect();
        Plot::new("Trips in each cluster", [x, Axis::new("Trips", "", None)], series)
    }

    /// Whether a cluster of the last level is, or lies under, the `focus`. With none, all do.
    pub fn is_within(&self, cluster: usize, focus: Option<Node>) -> bool {
        let trip = self.routes.clusters()[cluster].trips[0];
        focus.is_none_or(|node| self.cluster(node).trips.binary_search(&trip).is_ok())
    }
}
