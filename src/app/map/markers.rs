//! What the replays draw on a map: markers, the flag, and tags that keep out of each other's way.

use egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use super::MapCanvas;
use crate::app::theme::{GAP_XL, Tokens};

/// The place beside `at` where a tag hides least.
pub fn free_place(canvas: &MapCanvas, at: Pos2, text: &str, gap: f32, taken: &[Rect]) -> Rect {
    let sides = [
        Align2::LEFT_CENTER,
        Align2::RIGHT_CENTER,
        Align2::CENTER_TOP,
        Align2::CENTER_BOTTOM,
        Align2::LEFT_TOP,
        Align2::RIGHT_TOP,
        Align2::LEFT_BOTTOM,
        Align2::RIGHT_BOTTOM,
    ];
    let places = [gap, gap + GAP_XL].into_iter().flat_map(|gap| {
        sides.map(|anchor| canvas.tag_rect(at - anchor.to_sign() * gap, anchor, text))
    });
    let overlap = |a: Rect, b: Rect| {
        Some(a.intersect(b)).filter(Rect::is_positive).map_or(0.0, |shared| shared.area())
    };
    let corner = canvas.covered_corner();
    let hidden = |rect: &Rect| {
        (taken.iter().chain(&corner).map(|&other| overlap(*rect, other)).sum::<f32>() + rect.area()
            - overlap(*rect, canvas.rect)) as u32
    };
    places.min_by_key(hidden).unwrap_or(Rect::NOTHING)
}

pub fn draw_marker(
    painter: &Painter,
    corners: &[[f32; 2]],
    at: Pos2,
    radius: f32,
    fill: Color32,
    edge: Stroke,
) {
    if corners.is_empty() {
        painter.circle(at, radius * 0.9, fill, edge);
    } else {
        painter.add(Shape::convex_polygon(
            corners.iter().map(|&corner| at + Vec2::from(corner) * radius).collect(),
            fill,
            edge,
        ));
    }
}

pub fn draw_flag(painter: &Painter, foot: Pos2, t: &Tokens) {
    let top = foot - vec2(0.0, 26.0);
    painter.line_segment([foot, top], (4.5, t.panel));
    painter.add(Shape::convex_polygon(
        vec![top, top + vec2(18.0, 6.5), top + vec2(0.0, 13.0)],
        t.strong,
        (1.0, t.panel),
    ));
    painter.line_segment([foot, top], (2.0, t.strong));
    painter.circle(foot, 3.5, t.strong, (1.0, t.panel));
}
