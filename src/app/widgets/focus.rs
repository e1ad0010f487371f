//! Showing where the keyboard is, and giving it what the mouse has.

use egui::{Key, LayerId, Modifiers, Order, Popup, PopupAnchor, Response, StrokeKind, Ui};

use crate::app::theme::{RADIUS, tokens};

fn focused(ui: &Ui) -> Option<Response> {
    ui.ctx().read_response(ui.memory(|memory| memory.focused())?)
}

/// Call it at the end of every frame.
pub fn ring_focus(ui: &Ui) {
    if let Some(control) = focused(ui).filter(|control| control.interact_rect.is_positive()) {
        let layer = LayerId::new(control.layer_id.order.max(Order::Middle), control.layer_id.id);
        let (painter, ring) = (ui.ctx().layer_painter(layer), (1.5, tokens(ui).accent));
        painter.rect_stroke(control.interact_rect, RADIUS - 1, ring, StrokeKind::Inside);
    }
}

/// Call it inside a scroll area, after its contents.
pub(super) fn follow_focus(ui: &Ui) {
    let is_own = |control: &Response| {
        control.layer_id == ui.layer_id() && ui.min_rect().contains_rect(control.rect)
    };
    if let Some(control) = focused(ui).filter(|control| control.gained_focus() && is_own(control)) {
        ui.scroll_to_rect(control.rect, None);
    }
}

/// Opens on a right click, or on Shift+F10.
pub fn context_menu(control: &Response, contents: impl FnOnce(&mut Ui)) {
    let (ctx, id) = (&control.ctx, Popup::default_response_id(control));
    let is_asked =
        control.has_focus() && ctx.input_mut(|input| input.consume_key(Modifiers::SHIFT, Key::F10));
    is_asked.then(|| Popup::open_id(ctx, id));
    let anchor = Popup::position_of_id(ctx, id).is_none() && !control.secondary_clicked();
    let anchor = if anchor { control.rect.center().into() } else { PopupAnchor::PointerFixed };
    Popup::context_menu(control).anchor(anchor).show(contents);
}
