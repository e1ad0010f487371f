//! What is selected and what is pointed at, which the map, the cards and the tree share.

use crate::core::scene::routes::{Node, RouteMap};

/// Nodes are kept as a level and a trip, so that they outlive a move of a slider.
#[derive(Clone, Copy, PartialEq)]
struct Kept {
    level: usize,
    trip: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Selection {
    selected: Option<Kept>,
    /// The group whose cards are listed.
    group: Option<Kept>,
    /// In the last frame, and so far in this one.
    hovered: [Option<Kept>; 2],
    /// Whether the selection changed in the last frame, and in this one.
    is_new: [bool; 2],
}

impl Selection {
    /// Returns whether the frame that ends left something for the next one to show.
    pub fn end_frame(&mut self) -> bool {
        let has_changed = self.hovered[0] != self.hovered[1] || self.is_new[1];
        (self.hovered, self.is_new) = ([self.hovered[1], None], [self.is_new[1], false]);
        has_changed
    }

    pub fn selected(&self, map: &RouteMap) -> Option<Node> {
        node(map, self.selected)
    }

    pub fn group(&self, map: &RouteMap) -> Option<Node> {
        node(map, self.group).filter(|&group| !map.is_leaf(group))
    }

    pub fn hovered(&self, map: &RouteMap) -> Option<Node> {
        node(map, self.hovered[0])
    }

    /// Whether the lists and the map should bring the selection into view.
    pub fn is_new(&self) -> bool {
        self.is_new[0]
    }

    pub fn hover(&mut self, map: &RouteMap, node: Node) {
        self.hovered[1] = Some(kept(map, node));
    }

    pub fn select(&mut self, map: &RouteMap, node: Option<Node>) {
        (self.selected, self.is_new[1]) = (node.map(|node| kept(map, node)), true);
        match node.filter(|&node| map.is_leaf(node)) {
            Some(leaf) if self.group(map).is_some_and(|group| map.holds(group, leaf)) => {}
            Some(_) => self.group = None,
            None => self.group = self.selected,
        }
    }

    /// Selects a node, or steps back from it if it is selected.
    pub fn toggle(&mut self, map: &RouteMap, node: Node) {
        let above = |level| map.node_of(level, map.cluster(node).trips[0]);
        let next = match self.selected(map) == Some(node) {
            false => Some(node),
            true if map.is_leaf(node) => self.group(map),
            true => node.level.checked_sub(1).map(above),
        };
        self.select(map, next);
    }
}

/// A cluster is kept by its central trip, which is the likeliest to stay with most of the others.
fn kept(map: &RouteMap, node: Node) -> Kept {
    let central = map.is_leaf(node).then(|| map.profiles[node.number].central_trip);
    Kept { level: node.level, trip: central.unwrap_or(map.cluster(node).trips[0]) }
}

fn node(map: &RouteMap, kept: Option<Kept>) -> Option<Node> {
    kept.map(|Kept { level, trip }| map.node_of(level, trip))
}
