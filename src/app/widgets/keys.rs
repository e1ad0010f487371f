//! The keys of a legend in a row.

use egui::{Rect, RichText, Sense, Ui, vec2};

use crate::app::theme::{self, GAP_L, GAP_S, GAP_XS, ROW, SMALL_TEXT};
use crate::core::scene::figure::{Key, Swatch};

pub fn key_row(ui: &mut Ui, keys: &[Key]) {
    ui.spacing_mut().item_spacing.x = GAP_XS;
    for Key { text, swatch, colours } in keys {
        let (size, corner) = match *swatch {
            Swatch::Width(width) => (vec2(GAP_L, width), 0.0),
            Swatch::Disc(radius) => (vec2(2.0 * radius, 2.0 * radius), radius),
            _ => (vec2(GAP_L, GAP_S), 1.0),
        };
        let (rect, _) = ui.allocate_exact_size(vec2(size.x, ROW), Sense::hover());
        ui.painter().rect_filled(
            Rect::from_center_size(rect.center(), size),
            corner,
            theme::colour(colours[0]),
        );
        ui.label(RichText::new(text).size(SMALL_TEXT));
        ui.add_space(GAP_S);
    }
}
