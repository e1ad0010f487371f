//! A dialog over the whole window.

use egui::{Context, Frame, Id, Modal, RichText, Ui};

use super::row_from_right;
use crate::app::theme::{GAP_M, GAP_S, GAP_XL, tokens};

const WIDTH: f32 = 460.0;

/// Returns whether it stays open. `contents` closes it with `ui.close()`.
pub fn dialog(ctx: &Context, title: &str, contents: impl FnOnce(&mut Ui)) -> bool {
    wide_dialog(ctx, title, WIDTH, contents)
}

pub fn wide_dialog(ctx: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
    let (id, area) =
        (Id::unique(title), Modal::default_area(Id::unique(title)).accessible_name(title));
    let modal = Modal::new(id).area(area).frame(Frame::window(&ctx.global_style()));
    let shown = modal.show(ctx, |ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = GAP_M;
        ui.heading(RichText::new(title).color(tokens(ui).strong));
        contents(ui);
    });
    let closes = shown.should_close();
    if closes {
        ctx.request_repaint();
    }
    !closes
}

/// A dialog's last row, from the right: a button that closes it, then the `choices`.
pub fn answers<T: Copy>(ui: &mut Ui, close: &str, choices: &[(T, &str)]) -> Option<T> {
    let row = row_from_right(ui, GAP_XL, |ui| {
        ui.spacing_mut().item_spacing.x = GAP_S;
        if ui.button(close).clicked() {
            ui.close();
        }
        choices.iter().fold(None, |chosen, &(choice, name)| {
            ui.button(name).clicked().then_some(choice).or(chosen)
        })
    });
    row.inner.inspect(|_| ui.request_repaint())
}
