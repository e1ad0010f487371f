//! Drawing on one map, in the world's terms.

use std::sync::Arc;

use egui::{Align2, Color32, Galley, Painter, Pos2, Rect, Response, Shape, Stroke, vec2};

use crate::app::theme::{GAP_S, GAP_XS, RADIUS, SMALL_TEXT, Tokens, bold};
use crate::core::geo::{Bounds, LatLon, WorldPoint};
use crate::core::scene::Camera;

/// One map in this frame.
pub struct MapCanvas {
    pub camera: Camera,
    pub rect: Rect,
    pub painter: Painter,
    pub response: Response,
    pub tokens: &'static Tokens,
    pub brush: super::Brush,
}

/// A spot on the ground, before or after it is projected.
#[derive(Clone, Copy)]
pub enum Spot {
    Position(LatLon),
    Point(WorldPoint),
}

impl From<LatLon> for Spot {
    fn from(position: LatLon) -> Self {
        Self::Position(position)
    }
}

impl From<WorldPoint> for Spot {
    fn from(point: WorldPoint) -> Self {
        Self::Point(point)
    }
}

impl MapCanvas {
    fn point(&self, spot: Spot) -> WorldPoint {
        match spot {
            Spot::Position(position) => self.camera.aspect.project(position),
            Spot::Point(point) => point,
        }
    }

    /// The same map, which shows and takes the pointer only within `part`.
    pub fn clipped(&self, part: Rect) -> Self {
        Self {
            painter: self.painter.with_clip_rect(part),
            response: self.response.clone(),
            ..*self
        }
    }

    pub fn at(&self, spot: impl Into<Spot>) -> Pos2 {
        self.rect.center() + self.camera.project(self.point(spot.into())).into()
    }

    /// The edge of a box of longitudes and latitudes. About a pole it is no rectangle.
    pub fn outline(&self, bounds: Bounds) -> Vec<Pos2> {
        self.camera.aspect.project_bounds(bounds).into_iter().map(|point| self.at(point)).collect()
    }

    /// For the keyboard it is the map's middle, where Enter clicks.
    pub fn pointer_position(&self) -> Option<Pos2> {
        let pointer =
            self.response.hover_pos().or(self.response.has_focus().then_some(self.rect.center()));
        pointer.filter(|&pointer| self.painter.clip_rect().contains(pointer))
    }

    pub fn pointer(&self) -> Option<WorldPoint> {
        Some(self.camera.unproject((self.pointer_position()? - self.rect.center()).into()))
    }

    pub fn position_under_pointer(&self) -> Option<LatLon> {
        self.pointer().map(|point| self.camera.aspect.unproject(point))
    }

    pub(super) fn crosshair(&self, ink: Color32) {
        // Above the layers that are still to be drawn.
        let layer = egui::LayerId::new(egui::Order::Middle, self.response.id);
        let (painter, middle) = (self.painter.clone().with_layer_id(layer), self.rect.center());
        for arm in [vec2(GAP_S, 0.0), vec2(0.0, GAP_S)] {
            painter.line_segment([middle - arm, middle + arm], (1.5, ink));
        }
    }

    /// A length on the ground, in points on the screen.
    pub fn points_for(&self, metres: f64, at: Spot) -> f32 {
        (metres / self.camera.metres_per_point(self.point(at))) as f32
    }

    /// A path through `points` with round joints. Points that would not show are left out.
    pub fn path(&self, points: impl IntoIterator<Item = Pos2>, stroke: Stroke) {
        let mut points: Vec<_> = points.into_iter().collect();
        let last = points.last().copied();
        points.dedup_by(|next, kept| next.distance_sq(*kept) < 4.0);
        points.extend(last.filter(|last| Some(last) != points.last()));
        let near = self.rect.expand(stroke.width);
        let parts = self.camera.split_at_seam(points.into_iter().map(Into::into));
        let steps =
            parts.iter().flat_map(|part| part.array_windows().map(|ends| ends.map(Pos2::from)));
        for [from, to] in steps.filter(|&[from, to]| near.intersects(Rect::from_two_pos(from, to)))
        {
            self.painter.line_segment([from, to], stroke);
            if stroke.color.is_opaque() && stroke.width > 2.0 {
                self.painter.circle_filled(to, stroke.width / 2.0, stroke.color);
            }
        }
    }

    /// A trip that stands out from any ground, with a ring at its start and a dot at its end.
    pub fn trip(&self, points: &[WorldPoint], colour: Color32) {
        let (on_screen, t) = (|| points.iter().map(|&point| self.at(point)), self.tokens);
        self.path(on_screen(), Stroke::new(5.5, t.panel));
        self.path(on_screen(), Stroke::new(2.5, colour));
        self.painter.circle(self.at(points[0]), 4.5, t.panel, (2.0, colour));
        self.painter.circle(self.at(points[points.len() - 1]), 5.0, colour, (1.5, t.panel));
    }

    pub fn dashes(&self, [from, to]: [Pos2; 2], stroke: Stroke) {
        // Close up, a line can be millions of points long.
        if from.distance(to) < 10_000.0 {
            self.painter.extend(Shape::dashed_line(&[from, to], stroke, 5.0, 4.0));
        } else {
            self.painter.line_segment([from, to], stroke);
        }
    }

    /// Where [`Self::tag_in`] would put `text`.
    pub fn tag_rect(&self, at: Pos2, anchor: Align2, text: &str) -> Rect {
        let text = self.painter.layout_no_wrap(text.into(), bold(SMALL_TEXT), Color32::PLACEHOLDER);
        anchor.anchor_size(at, text.size() + vec2(GAP_S + GAP_XS, GAP_XS + 2.0))
    }

    /// Text on a small plate, edged in `colour`.
    pub fn tag(&self, at: Pos2, anchor: Align2, text: &str, colour: Color32) {
        self.tag_in(self.tag_rect(at, anchor, text), text, colour);
    }

    pub(super) fn tag_in(&self, rect: Rect, text: &str, colour: Color32) {
        let ground = self.tokens.panel.gamma_multiply(0.92);
        self.painter.rect(rect, RADIUS - 1, ground, (1.0, colour), egui::StrokeKind::Inside);
        self.text_in(rect, text);
    }

    pub fn text_in(&self, rect: Rect, text: &str) {
        let (font, ink) = (bold(SMALL_TEXT), self.tokens.strong);
        self.painter.text(rect.center(), Align2::CENTER_CENTER, text, font, ink);
    }

    /// Text with a halo in place of a plate, for labels of which there are many.
    pub fn label(&self, rect: Rect, text: &Arc<Galley>) {
        let corner = rect.center() - text.size() / 2.0;
        for halo in [
            [-1.0, -1.0],
            [1.0, -1.0],
            [-1.0, 1.0],
            [1.0, 1.0],
            [0.0, 1.4],
            [0.0, -1.4],
            [1.4, 0.0],
            [-1.4, 0.0],
        ] {
            self.painter.galley(corner + halo.into(), text.clone(), self.tokens.panel);
        }
        self.painter.galley(corner, text.clone(), self.tokens.strong);
    }

    pub fn tooltip(&self, text: String) {
        self.response.clone().on_hover_text_at_pointer(text);
    }
}
