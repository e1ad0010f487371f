//! The clusters on one map.

use egui::{Align2, Stroke, vec2};

use super::arrows::draw_arrows;
use super::card::description;
use super::selection::Selection;
use crate::app::map::{MapCanvas, RasterLayer};
use crate::app::theme::{self, GAP_L};
use crate::app::trips::trip_name;
use crate::core::Staged;
use crate::core::basemap::Tone;
use crate::core::scene::ProjectedData;

use crate::core::scene::routes::{Node, RouteArrow, RouteMap, RouteOverview};

#[derive(Default)]
pub struct RouteLayer {
    raster: RasterLayer<(Staged<RouteMap>, Option<Node>, bool, Tone)>,
}

impl RouteLayer {
    /// Draws the overview, and returns the trip under the pointer.
    pub fn draw(
        &mut self,
        canvas: &MapCanvas,
        (map, projected): (&Staged<RouteMap>, &Staged<ProjectedData>),
        focus: Option<Node>,
    ) -> Option<usize> {
        let (tone, is_whole) = (canvas.tokens.tone, canvas.brush.filter.is_off());
        self.raster.show(
            canvas,
            projected,
            (map.clone(), focus, is_whole, tone),
            |projected, (map, focus, is_whole, tone)| match is_whole {
                true => RouteOverview::new(map, projected, *focus, *tone).layer,
                false => map.trips_layer(projected, *focus, *tone),
            },
        );
        let arrows = if is_whole { map.arrows(projected, focus, tone) } else { Vec::new() };
        let edge = Stroke::new(0.8, canvas.tokens.panel);
        let on_arrow = draw_arrows(canvas, arrows.iter().map(|(_, arrow)| arrow), edge);
        let on_line = || projected.data.trip_of(*self.raster.hovered(canvas, projected).first()?);
        on_arrow.map(|place| map.profiles[arrows[place].0].central_trip).or_else(on_line)
    }

    /// Also shows what is pointed at, here or elsewhere, and selects what is clicked.
    pub(super) fn interact(
        &mut self,
        canvas: &MapCanvas,
        (map, projected): (&Staged<RouteMap>, &Staged<ProjectedData>),
        selection: &mut Selection,
    ) {
        let (selected, t) = (selection.selected(map), canvas.tokens);
        let trip = self.draw(canvas, (map, projected), selected);
        let pointed = trip.map(|trip| map.leaf(map.labels[trip]));
        if let Some((trip, node)) = trip.zip(pointed) {
            selection.hover(map, node);
            if pointed == selected {
                canvas.trip(projected.trip_points(trip), t.strong);
                canvas.tooltip(trip_name(&projected.data.trip(trip).leg.label));
            } else {
                canvas.tooltip(description(map, node.number));
            }
        }
        if let Some(node) = selection.hovered(map).filter(|&node| Some(node) != selected) {
            draw_hovered(canvas, (map, projected), node, pointed.is_none());
        }
        if canvas.response.clicked() {
            let back = selection.group(map).filter(|&group| Some(group) != selected);
            selection.select(map, pointed.or(back));
        }
    }
}

/// Its arrows with a bright edge.
fn draw_hovered(
    canvas: &MapCanvas,
    (map, projected): (&RouteMap, &ProjectedData),
    node: Node,
    is_named: bool,
) {
    let t = canvas.tokens;
    let lit = |(cluster, arrow): (usize, RouteArrow)| RouteArrow {
        colour: map.colour(cluster, t.tone),
        width: map.width(cluster, map.largest()).max(3.0),
        keeps_right: true,
        ..arrow
    };
    let arrows: Vec<_> = map.arrows(projected, Some(node), t.tone).into_iter().map(lit).collect();
    draw_arrows(canvas, &arrows, Stroke::new(1.3, t.strong));
    if let Some(&end) = arrows[0].points.last().filter(|_| is_named && map.is_leaf(node)) {
        let (above, colour) = (canvas.at(end) - vec2(0.0, GAP_L), theme::colour(arrows[0].colour));
        canvas.tag(above, Align2::CENTER_BOTTOM, &map.name(node), colour);
    }
}
