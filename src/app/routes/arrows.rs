//! Drawing central trips on a map.

use egui::{Pos2, Shape, Stroke};

use crate::app::map::MapCanvas;
use crate::app::theme::{self, GAP_XS};
use crate::core::scene::routes::RouteArrow;

/// Draws them in order, with all heads on top. Returns the place of the one under the pointer.
pub fn draw_arrows<'a>(
    canvas: &MapCanvas,
    arrows: impl IntoIterator<Item = &'a RouteArrow>,
    edge: Stroke,
) -> Option<usize> {
    let middle = canvas.rect.center();
    let on_screen = |&offset: &[f32; 2]| -> Pos2 { middle + offset.into() };
    let pointer = canvas.pointer_position().filter(|_| !canvas.response.dragged());
    let (mut heads, mut nearest) = (Vec::new(), (f32::INFINITY, None));
    for (place, arrow) in arrows.into_iter().enumerate() {
        let (shape, colour) = (arrow.shape(&canvas.camera), theme::colour(arrow.colour));
        let casing = Stroke::new(shape.width + 2.0 * edge.width, edge.color);
        for stroke in [casing, Stroke::new(shape.width, colour)] {
            shape.lines.iter().for_each(|line| canvas.path(line.iter().map(on_screen), stroke));
        }
        let corners = shape.head.iter().map(on_screen).collect();
        heads.push(Shape::convex_polygon(corners, colour, edge));
        let apart = pointer.map_or(f32::INFINITY, |at| shape.distance_to((at - middle).into()));
        if apart <= nearest.0.min(shape.width / 2.0 + GAP_XS) {
            nearest = (apart, Some(place));
        }
    }
    canvas.painter.extend(heads);
    nearest.1
}
