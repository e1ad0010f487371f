//! What the replays draw on a map: markers, the flag, and tags that keep out of each other's way.

use egui::epaint::CircleShape;
use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use super::MapCanvas;
use crate::app::theme::{GAP_L, GAP_XL};

/// The tags of one map, and what they must not hide.
pub struct Tags<'a> {
    canvas: &'a MapCanvas,
    taken: Vec<Rect>,
}

impl<'a> Tags<'a> {
    pub fn new(
        canvas: &'a MapCanvas,
        markers: impl Iterator<Item = Pos2>,
        flag: Option<Pos2>,
    ) -> Self {
        let markers = markers.map(|at| Rect::from_center_size(at, Vec2::splat(GAP_XL - 2.0)));
        let flag = flag.map(|at| Rect::from_min_max(at - vec2(6.0, 28.0), at + vec2(20.0, 6.0)));
        Self { canvas, taken: markers.chain(flag).collect() }
    }

    pub fn add(&mut self, at: Pos2, text: &str, colour: Color32) {
        let rect = self.reserve(at, text, GAP_L + 2.0);
        self.canvas.tag_in(rect, text, colour);
    }

    /// Marks a place that may be reached, and leads from it to its `text`.
    pub fn add_place(&mut self, at: Pos2, text: &str, gap: f32) {
        let (rect, canvas) = (self.reserve(at, text, gap), self.canvas);
        canvas.painter.line_segment([at, rect.shrink(2.0).clamp(at)], (1.0, canvas.tokens.weak));
        canvas.painter.circle(at, 3.0, canvas.tokens.panel, (1.5, canvas.tokens.strong));
        canvas.text_in(rect, text);
    }

    /// The place beside `at` where `text` hides least.
    fn reserve(&mut self, at: Pos2, text: &str, gap: f32) -> Rect {
        let (canvas, taken) = (self.canvas, &mut self.taken);
        use Align2 as At;
        let straight = [At::LEFT_CENTER, At::RIGHT_CENTER, At::CENTER_TOP, At::CENTER_BOTTOM];
        let sides =
            [straight, [At::LEFT_TOP, At::RIGHT_TOP, At::LEFT_BOTTOM, At::RIGHT_BOTTOM]].concat();
        let beside =
            |anchor: Align2, gap: f32| canvas.tag_rect(at - anchor.to_sign() * gap, anchor, text);
        let at_distance = |gap| sides.iter().map(move |&anchor| beside(anchor, gap));
        let places = [gap, gap + GAP_XL].into_iter().flat_map(at_distance);
        let overlap = |a: Rect, b: Rect| {
            Some(a.intersect(b)).filter(Rect::is_positive).map_or(0.0, |shared| shared.area())
        };
        let corner = canvas.covered_corner();
        let hidden = |rect: &Rect| {
            let covered: f32 =
                taken.iter().chain(&corner).map(|&other| overlap(*rect, other)).sum();
            (covered + rect.area() - overlap(*rect, canvas.rect)) as u32
        };
        let rect = places.min_by_key(hidden).unwrap_or(Rect::NOTHING);
        taken.push(rect);
        rect
    }
}

/// A convex shape of that radius, or a disc if it has no corners.
pub fn marker(
    corners: &[[f32; 2]],
    at: Pos2,
    radius: f32,
    (fill, edge): (Color32, Stroke),
) -> Shape {
    let points = corners.iter().map(|&corner| at + Vec2::from(corner) * radius).collect();
    match corners {
        [] => CircleShape { center: at, radius: radius * 0.9, fill, stroke: edge }.into(),
        _ => Shape::convex_polygon(points, fill, edge),
    }
}

pub fn draw_flag(MapCanvas { painter, tokens: t, .. }: &MapCanvas, foot: Pos2) {
    let top = foot - vec2(0.0, 26.0);
    let cloth = vec![top, top + vec2(18.0, 6.5), top + vec2(0.0, 13.0)];
    painter.line_segment([foot, top], (4.5, t.panel));
    painter.add(Shape::convex_polygon(cloth, t.strong, (1.0, t.panel)));
    painter.line_segment([foot, top], (2.0, t.strong));
    painter.circle(foot, 3.5, t.strong, (1.0, t.panel));
}
