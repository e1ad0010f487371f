//! The tree of clusters. The way to the selected one is unfolded.

use egui::{Button, Label, RichText, Ui, UiBuilder, vec2};

use crate::app::theme::{self, GAP_M, GAP_S, GAP_XS, ROW, icon, tokens};
use crate::app::widgets::{columns_row, columns_titles, fact, heading, note, swatch};
use crate::core::numbers::{count, counted, length, percent};
use crate::core::scene::routes::{Node, RouteMap};

const COLUMN: f32 = 62.0;

/// `spreads_m` has the mean distance within each cluster of each level, and `components` counts those
/// of the selected cluster's mixture, once they are known.
pub(super) fn show(
    ui: &mut Ui,
    map: Option<&RouteMap>,
    spreads_m: Option<&[Vec<f64>]>,
    components: usize,
    focus: &mut Option<Node>,
) {
    heading(ui, &map.zip(*focus).map_or("All clusters".into(), |(map, node)| map.name(node)));
    let Some(map) = map else { return drop(note(ui, "None yet.")) };
    let trips = focus.map_or(map.labels.len(), |node| map.cluster(node).trips.len());
    let share = percent(trips as f64 / map.labels.len() as f64);
    fact(ui, "Trips", format!("{} ({share})", count(trips)));
    match focus.map(|node| map.cluster(node).destination) {
        Some(end) => fact(ui, "Destination", format!("{:.5}, {:.5}", end.lat, end.lon)),
        None => fact(ui, "Clusters", count(map.routes.clusters().len())),
    };

    if components > 0 {
        fact(ui, "Mixture", counted(components, "component"));
        note(ui, "Each ellipse reaches two standard deviations.");
    }

    heading(ui, "Tree of clusters");
    columns_titles(ui, COLUMN, "", &["Trips", "Within"]);
    ui.spacing_mut().item_spacing.y = 0.0;
    branch(ui, map, spreads_m, 0, 0, focus);
    ui.add_space(GAP_S);
    let distance = map.routes.distance.words;
    let text = format!(
        "Within is the mean {distance} between a cluster's trips. Click one here, on the map or in the plot to see it alone. A disc marks the mean of where its trips end."
    );
    note(ui, text);
}

fn branch(
    ui: &mut Ui,
    map: &RouteMap,
    spreads_m: Option<&[Vec<f64>]>,
    level: usize,
    parent: usize,
    focus: &mut Option<Node>,
) {
    if level == map.routes.levels.len() {
        return;
    }
    let unfolded = focus
        .filter(|node| node.level >= level)
        .map(|node| map.node_of(level, map.cluster(node).trips[0]));
    for node in map.routes.children(level, parent).map(|number| Node { level, number }) {
        let spread_m = spreads_m.map(|levels| levels[level][node.number]);
        if row(ui, map, node, spread_m, unfolded == Some(node), *focus == Some(node)) {
            let above = level.checked_sub(1).map(|level| Node { level, number: parent });
            *focus = if *focus == Some(node) { above } else { Some(node) };
        }
        if unfolded == Some(node) {
            branch(ui, map, spreads_m, level + 1, node.number, focus);
        }
    }
}

/// Returns whether it was clicked.
fn row(
    ui: &mut Ui,
    map: &RouteMap,
    node: Node,
    spread_m: Option<f64>,
    is_unfolded: bool,
    is_selected: bool,
) -> bool {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
    // With a row to spare at each end, for the keyboard to move on to.
    if !ui.is_rect_visible(rect.expand(2.0 * ROW)) {
        return false;
    }
    let (t, cluster, is_leaf) = (tokens(ui), map.cluster(node), node == map.leaf(node.number));
    let mut ui = ui.new_child(UiBuilder::new().max_rect(rect).id_salt(node));
    let clicked =
        ui.put(rect, Button::selectable(is_selected, "")).accessible_name(map.name(node)).clicked();
    let indented = rect.with_min_x(rect.left() + node.level as f32 * GAP_M);
    let inside = indented.shrink2(vec2(GAP_XS, GAP_XS / 2.0));
    let cells = [count(cluster.trips.len()), spread_m.map(length).unwrap_or_default()]
        .map(|text| RichText::new(text).color(t.weak));
    columns_row(&mut ui.new_child(UiBuilder::new().max_rect(inside)), COLUMN, &cells, |ui| {
        ui.spacing_mut().item_spacing.x = GAP_XS;
        if is_leaf {
            swatch(ui, theme::colour(map.colour(node.number, t.tone)));
        } else {
            let arrow = if is_unfolded { icon::DOWN } else { icon::RIGHT };
            ui.label(RichText::new(arrow).color(t.weak));
        }
        let number =
            || format!("{} {}", if is_leaf { "Cluster" } else { "Group" }, node.number + 1);
        ui.add(Label::new(cluster.block.clone().unwrap_or_else(number)).truncate());
    });
    clicked
}
