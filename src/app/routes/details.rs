//! The panel beside the map: the cards, and the facts of what is selected.

use egui::{Frame, Label, Margin, Panel, RichText, Ui};

use super::cards::Cards;
use super::selection::Selection;
use crate::app::context::ViewContext;
use crate::app::theme::{GAP_M, GAP_S, GAP_XS, ROW, TEXT, bold, icon, tokens};
use crate::app::widgets::{checkbox, fact, heading, icon_button, note, row_from_right};
use crate::core::numbers::{count, counted, percent};
use crate::core::scene::routes::{Node, RouteMap, RouteOverview};

/// `components` counts those of the selected cluster's mixture, once they are known.
pub(super) fn show(
    ui: &mut Ui,
    cx: &mut ViewContext,
    map: Option<&RouteMap>,
    (cards, selection): (&mut Cards, &mut Selection),
    components: usize,
) {
    let Some(map) = map else {
        heading(ui, "Clusters");
        return drop(note(ui, "None yet."));
    };
    let (group, selected) = (selection.group(map), selection.selected(map));
    let listed = map.largest_first(group);
    ui.add_space(GAP_M);
    let name = group.map_or("Clusters, largest first".into(), |group| map.name(group));
    if title(ui, &name, group.map(|_| "Show all clusters")) {
        selection.select(map, None);
    }
    map.small_clusters(&listed).map(|sentence| note(ui, sentence));

    ui.add_space(GAP_XS);

    let frame = Frame::new().inner_margin(Margin::symmetric(0, GAP_S as i8));
    Panel::bottom("selected route").resizable(false).frame(frame).show(ui, |ui| match selected {
        Some(node) => {
            if title(ui, &map.name(node), Some("Clear the selection")) {
                selection.select(map, group.filter(|&group| group != node));
            }
            facts(ui, cx, map, node, components);
        }
        None => drop(note(ui, RouteOverview::NOTE)),
    });
    cards.show(ui, (map, cx.projected), &listed, selection);
}

/// With a button of the name `close`, if there is one. Returns whether that was clicked.
fn title(ui: &mut Ui, text: &str, close: Option<&str>) -> bool {
    let text = RichText::new(text).font(bold(TEXT)).color(tokens(ui).strong);
    let row = row_from_right(ui, ROW, |ui| {
        let is_clicked = close.is_some_and(|name| icon_button(ui, icon::CLOSE, name).clicked());
        crate::app::widgets::row(ui, ROW, |ui| ui.add(Label::new(text).truncate()));
        is_clicked
    });
    row.inner
}

fn facts(ui: &mut Ui, cx: &mut ViewContext, map: &RouteMap, node: Node, components: usize) {
    let (trips, end) = (map.cluster(node).trips.len(), map.cluster(node).destination);
    let share = percent(trips as f64 / map.labels.len() as f64);
    fact(ui, "Trips", format!("{} ({share})", count(trips)));
    fact(ui, "Ends at", format!("{:.5}, {:.5}", end.lat, end.lon))
        .on_hover_text("The mean of where its trips end.");
    checkbox(ui, &mut cx.view.routes.shows_ellipses, "Mixture ellipses")
        .on_hover_text("The mixture that DPTS fits to these trips' fixes.");
    if components > 0 {
        let components = counted(components, "component");
        note(ui, format!("{components}, each drawn to two standard deviations."));
    }
}
