//! Drawing the discs, the arrows and the labels of a map.

use egui::{Align2, Color32, Rect, Stroke, Vec2};

use super::MapCanvas;
use crate::app::routes::draw_arrows;
use crate::app::theme::{self, GAP_XS, SMALL_TEXT, bold};
use crate::core::geo::WorldPoint;
use crate::core::scene::Symbols;

/// What lies under the pointer, by its place in its list. A disc goes before an arrow.
pub enum Pointed {
    Disc(usize),
    Arrow(usize),
}

impl MapCanvas {
    pub fn symbols(&self, symbols: &Symbols) -> Option<Pointed> {
        let (t, pointer) =
            (self.tokens, self.pointer_position().filter(|_| !self.response.dragged()));
        let mut on_disc = None;
        for (number, &(at, radius, colour)) in symbols.discs.iter().enumerate() {
            let at = self.at(at);
            self.painter.circle(
                at,
                radius,
                theme::colour(colour).gamma_multiply(0.85),
                (1.0, t.panel),
            );
            on_disc = pointer
                .filter(|pointer| pointer.distance(at) <= radius.max(5.0))
                .map(|_| number)
                .or(on_disc);
        }
        let on_arrow = draw_arrows(self, &symbols.arrows, Stroke::new(0.8, t.panel));
        self.labels(symbols.labels.iter().map(|(at, radius, text)| (*at, *radius, &**text)));
        on_disc.map(Pointed::Disc).or(on_arrow.map(Pointed::Arrow))
    }

    /// In order, each beside its spot where it hides no earlier one, or not at all.
    pub fn labels<'a>(&self, labels: impl Iterator<Item = (WorldPoint, f32, &'a str)>) {
        /// A map has one label for this many square points.
        const AREA_PER_LABEL: f32 = 12_000.0;
        let room = self.painter.clip_rect();
        let seen = labels
            .map(|(at, radius, text)| (self.at(at), radius, text))
            .filter(|own| room.contains(own.0));
        let seen: Vec<_> = seen.take((room.area() / AREA_PER_LABEL) as usize).collect();
        let discs = seen
            .iter()
            .map(|&(at, radius, _)| Rect::from_center_size(at, Vec2::splat(1.6 * radius)));
        let mut taken: Vec<_> = discs.chain(self.covered_corner()).collect();
        for (at, radius, text) in seen {
            let text =
                self.painter.layout_no_wrap(text.into(), bold(SMALL_TEXT), Color32::PLACEHOLDER);
            let beside = |anchor: Align2| {
                anchor.anchor_size(at - anchor.to_sign() * (radius + 2.0), text.size())
            };
            let sides = [
                Align2::LEFT_CENTER,
                Align2::RIGHT_CENTER,
                Align2::CENTER_BOTTOM,
                Align2::CENTER_TOP,
            ];
            let is_free = |rect: &Rect| {
                room.contains_rect(*rect) && !taken.iter().any(|other| other.intersects(*rect))
            };
            if let Some(rect) = sides.into_iter().map(beside).find(is_free) {
                taken.push(rect.expand2(Vec2::new(GAP_XS, 0.0)));
                self.label(rect, &text);
            }
        }
    }
}
