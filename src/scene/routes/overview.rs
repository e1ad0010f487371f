//! What a map of routes draws, in the window and in figures.

use super::{Node, RouteArrow, RouteMap};
use crate::analysis::routes::{Cluster, ClusterProfile};
use crate::basemap::Tone;
use crate::scene::palette::{self, HUES};
use crate::scene::trips::lit_over_grey;
use crate::scene::{Colour, Extent, Layer, Line, ProjectedData};

/// In points: those of the central trips of the smallest and of the largest cluster.
const WIDTHS: [f32; 2] = [0.7, 7.0];
/// The grey lines of more clusters would show nothing new, and slow the map.
const MOST_LINES: usize = 5000;
const MOST_ARROWS: usize = 3 * HUES;

/// Central trips, wide by their counts. A few are arrows in colour, and the rest lie grey underneath.
pub struct RouteOverview {
    pub layer: Layer,
    /// Each with its cluster, largest first, which is the order to draw them in.
    pub arrows: Vec<(usize, RouteArrow)>,
}

impl RouteOverview {
    /// For a legend.
    pub const NOTE: &str = "Each line is the central trip of a cluster, wide by its trips. The largest that go different ways are in colour.";

    /// What the map frames: where the bulk of the trips are, if a few long ones would shrink
    /// that to a speck. It depends on no step, so that a slider does not move the map.
    pub fn extent(projected: &ProjectedData) -> Extent {
        let ends = |trip| {
            let points = projected.trip_points(trip);
            [points[0], points[points.len() / 2], points[points.len() - 1]]
        };
        let ends: Vec<_> = (0..projected.data.trip_count()).flat_map(ends).collect();
        let (busy, usual) = (projected.whole.without_strays(&ends, 0.05), projected.extent);
        if (1.0..usual.longer_side() / 2.0).contains(&busy.longer_side()) { busy } else { usual }
    }

    /// A `focus` on a group keeps its clusters alone, and one on a cluster shows its own trips.
    pub fn new(map: &RouteMap, projected: &ProjectedData, focus: Option<Node>, tone: Tone) -> Self {
        let lines = |clusters: &[usize], colour: Colour, widest: f32| {
            let line = |&number: &usize| Line {
                fixes: projected.data.trip(map.profiles[number].central_trip).leg.fixes.clone(),
                colour: Some(colour),
                width_points: map.width(number, clusters[0]).min(widest),
            };
            let lines = clusters.iter().take(MOST_LINES).rev().map(line).collect();
            Layer::Lines { lines, shades: Vec::new(), palette: Vec::new() }
        };
        let within = map.largest_first(focus);
        // Where many lines share a road, they must stay behind the arrows.
        let opacity = (5.0 / (within.len() as f32).sqrt()).clamp(0.12, 0.7);
        let over = match focus.filter(|&node| map.is_leaf(node)) {
            Some(node) => {
                let colour = |_| map.colour(node.number, tone);
                lit_over_grey(projected, &[], &map.cluster(node).trips, colour, tone)
            }
            None => lines(&within, palette::grey(tone).with_opacity(opacity), WIDTHS[1]),
        };
        let others =
            focus.map(|_| lines(&map.largest_first, palette::faint(tone).with_opacity(0.35), 1.2));
        Self {
            layer: Layer::Stack(others.into_iter().chain([over]).collect()),
            arrows: map.arrows(projected, focus, tone),
        }
    }
}

/// The largest clusters that go different ways: one for each hue, and more until a third of the
/// trips go their ways.
pub(super) fn leaders(
    clusters: &[Cluster],
    profiles: &[ClusterProfile],
    largest_first: &[usize],
) -> Vec<usize> {
    let trips = |&number: &usize| clusters[number].trips.len();
    let (mut leaders, mut lacking) =
        (Vec::<usize>::new(), largest_first.iter().map(trips).sum::<usize>() / 3);
    for number in largest_first.iter().take(MOST_LINES) {
        if leaders.len() == MOST_ARROWS || leaders.len() >= HUES && lacking == 0 {
            break;
        } else if !leaders.iter().any(|&leader| profiles[leader].goes_with(&profiles[*number])) {
            leaders.push(*number);
        }
        lacking = lacking.saturating_sub(trips(number));
    }
    leaders
}

impl RouteMap {
    /// Those of a [`RouteOverview`].
    pub fn arrows(
        &self,
        projected: &ProjectedData,
        focus: Option<Node>,
        tone: Tone,
    ) -> Vec<(usize, RouteArrow)> {
        if let Some(Node { number, .. }) = focus.filter(|&node| self.is_leaf(node)) {
            let arrow = self.arrow(projected, number, tone);
            return vec![(number, RouteArrow { colour: palette::ink(tone), width: 3.0, ..arrow })];
        }
        let leaders = leaders(self.routes.clusters(), &self.profiles, &self.largest_first(focus));
        let arrow = |&number: &usize| {
            let (width, arrow) =
                (self.width(number, leaders[0]), self.arrow(projected, number, tone));
            (number, RouteArrow { width: width.max(1.5), keeps_right: true, ..arrow })
        };
        leaders.iter().map(arrow).collect()
    }

    /// Every trip in the colour of its cluster, or only those of the `focus`. A central trip stands
    /// for all times, so a map of some times shows these.
    pub fn trips_layer(&self, projected: &ProjectedData, focus: Option<Node>, tone: Tone) -> Layer {
        let all = projected.data.all_trips();
        let (context, lit) =
            focus.map_or((&[][..], &all), |node| (&all, &self.cluster(node).trips));
        lit_over_grey(projected, context, lit, |trip| self.colour(self.labels[trip], tone), tone)
    }

    /// Around the arrows of a cluster or a group.
    pub fn extent_of(&self, projected: &ProjectedData, node: Node) -> Extent {
        let arrows = self.arrows(projected, Some(node), Tone::Light);
        let points: Vec<_> = arrows.into_iter().flat_map(|(_, arrow)| arrow.points).collect();
        Extent::of_lines(projected.aspect, &points, std::iter::once(0..points.len()))
    }

    /// A cluster's central trip by itself.
    pub fn arrow(&self, projected: &ProjectedData, cluster: usize, tone: Tone) -> RouteArrow {
        let points = projected.trip_points(self.profiles[cluster].central_trip);
        RouteArrow::new(points, self.colour(cluster, tone))
    }

    /// In proportion to its trips. Where even the `largest` cluster is small, all lines are thin.
    pub fn width(&self, cluster: usize, largest: usize) -> f32 {
        let share = self.trip_count(cluster) as f32 / self.trip_count(largest).max(10) as f32;
        WIDTHS[0] + (WIDTHS[1] - WIDTHS[0]) * share
    }
}
