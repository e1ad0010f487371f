//! The clusters on one map.

use egui::{Align2, vec2};

use super::arrows::draw_arrows;
use super::card::description;
use super::selection::Selection;
use crate::app::map::{MapCanvas, RasterLayer};
use crate::app::theme::{self, GAP_L};
use crate::app::trips::trip_name;
use crate::core::Staged;
use crate::core::basemap::Tone;
use crate::core::scene::ProjectedData;
use crate::core::scene::palette::ink;
use crate::core::scene::routes::{Node, RouteArrow, RouteMap, RouteOverview};

#[derive(Default)]
pub struct RouteLayer {
    raster: RasterLayer<(Staged<RouteMap>, Option<Node>, Tone)>,
}

impl RouteLayer {
    /// Draws the overview, and returns the trip under the pointer.
    pub fn draw(
        &mut self,
        canvas: &MapCanvas,
        (map, projected): (&Staged<RouteMap>, &Staged<ProjectedData>),
        focus: Option<Node>,
    ) -> Option<usize> {
        let tone = canvas.tokens.tone;
        self.raster.show(
            canvas,
            projected,
            (map.clone(), focus, tone),
            |projected, (map, focus, tone)| RouteOverview::new(map, projected, *focus, *tone).layer,
        );
        let arrows = map.arrows(projected, focus, tone);
        let on_arrow = draw_arrows(canvas, arrows.iter().map(|(_, arrow)| arrow));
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
        match selection.hovered(map).filter(|&node| Some(node) != selected) {
            Some(node) if map.is_leaf(node) => {
                let arrow = RouteArrow { width: 4.0, ..map.arrow(projected, node.number, t.tone) };
                let outline = RouteArrow { width: 7.0, colour: ink(t.tone), ..arrow.clone() };
                draw_arrows(canvas, [&outline, &arrow]);
                if pointed.is_none() {
                    let end = canvas.at(arrow.points[arrow.points.len() - 1]);
                    let colour = theme::colour(arrow.colour);
                    canvas.tag(
                        end - vec2(0.0, GAP_L),
                        Align2::CENTER_BOTTOM,
                        &map.name(node),
                        colour,
                    );
                }
            }
            Some(group) => {
                let arrows = map.arrows(projected, Some(group), t.tone).into_iter();
                let lit = arrows.map(|(_, arrow)| RouteArrow {
                    colour: ink(t.tone),
                    width: 2.0,
                    ..arrow
                });
                draw_arrows(canvas, &lit.collect::<Vec<_>>());
            }
            None => {}
        }
        if canvas.response.clicked() {
            let back = selection.group(map).filter(|&group| Some(group) != selected);
            selection.select(map, pointed.or(back));
        }
    }
}
