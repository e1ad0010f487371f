//! The tree of clusters. The way to the selected one is unfolded.

use egui::{Button, Label, RichText, ScrollArea, Ui, UiBuilder, vec2};

use super::selection::Selection;
use crate::app::theme::{self, GAP_L, GAP_M, GAP_XS, RADIUS, ROW, icon, tokens};
use crate::app::widgets::{columns_row, columns_titles, heading, note, swatch};
use crate::core::numbers::{count, length};
use crate::core::scene::routes::{Node, RouteMap};

const COLUMN: f32 = 62.0;
const LEAST_ROWS: f32 = 5.0;

pub(super) struct Tree<'a> {
    pub map: &'a RouteMap,
    /// The mean distance within each cluster of each level.
    pub spreads_m: Option<&'a Vec<Vec<f64>>>,
    pub selection: &'a mut Selection,
}

impl Tree<'_> {
    /// In what is left of the panel.
    pub fn show(mut self, ui: &mut Ui) {
        heading(ui, "Tree of clusters");
        columns_titles(ui, COLUMN, "", &["Trips", "Within"]);
        let left = ui.clip_rect().height() - ui.min_rect().height() - 2.0 * ROW - GAP_L;
        let height = left.max(LEAST_ROWS * ROW);
        let area = ScrollArea::vertical().min_scrolled_height(height).max_height(height);
        area.id_salt("tree").animated(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            self.branch(ui, 0, 0);
        });
        ui.add_space(GAP_XS);
        let distance = self.map.routes.distance.words;
        note(ui, format!("Within is the mean {distance} between a cluster's trips."));
    }

    fn branch(&mut self, ui: &mut Ui, level: usize, parent: usize) {
        let map = self.map;
        if level == map.routes.levels.len() {
            return;
        }
        let selected = self.selection.selected(map).filter(|node| node.level >= level);
        let unfolded = selected.map(|node| map.node_of(level, map.cluster(node).trips[0]));
        for node in map.routes.children(level, parent).map(|number| Node { level, number }) {
            self.row(ui, node, unfolded == Some(node));
            if unfolded == Some(node) {
                self.branch(ui, level + 1, node.number);
            }
        }
    }

    fn row(&mut self, ui: &mut Ui, node: Node, is_unfolded: bool) {
        let (map, (_, rect)) = (self.map, ui.allocate_space(vec2(ui.available_width(), ROW)));
        let is_selected = is_unfolded && self.selection.selected(map) == Some(node);
        if is_selected && self.selection.is_new() {
            ui.scroll_to_rect(rect, None);
        }
        // With a row to spare at each end, for the keyboard to move on to.
        if !ui.is_rect_visible(rect.expand(2.0 * ROW)) {
            return;
        }
        let (t, cluster, is_leaf) = (tokens(ui), map.cluster(node), map.is_leaf(node));
        let stands_for = |hovered| hovered == node || !is_unfolded && map.holds(node, hovered);
        if self.selection.hovered(map).is_some_and(stands_for) {
            ui.painter().rect_filled(rect, RADIUS - 1, t.hovered);
        }
        let mut ui = ui.new_child(UiBuilder::new().max_rect(rect).id_salt(node));
        let button =
            ui.put(rect, Button::selectable(is_selected, "")).accessible_name(map.name(node));
        if button.gained_focus() {
            button.scroll_to_me(None);
        }
        if button.hovered() || button.has_focus() {
            self.selection.hover(map, node);
        }
        if button.clicked() {
            self.selection.toggle(map, node);
        }
        let indented = rect.with_min_x(rect.left() + node.level as f32 * GAP_M);
        let inside = indented.shrink2(vec2(GAP_XS, GAP_XS / 2.0));

        let spread = self.spreads_m.map(|levels| length(levels[node.level][node.number]));
        let cells = [count(cluster.trips.len()), spread.unwrap_or_default()]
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
    }
}
