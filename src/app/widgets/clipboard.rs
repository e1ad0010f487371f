//! Copying a part of the window as an image.

use egui::{Context, Id, Pos2, Rect, Ui, vec2};

/// Long enough for the menu that asked to fade out.
const WAIT_S: f64 = 0.25;

/// A menu's entry that copies `rect`.
pub fn entry(ui: &mut Ui, rect: Rect) {
    if super::export_button(ui, "Copy as image") {
        request(ui.ctx(), rect);
    }
}

pub fn request(ctx: &Context, rect: Rect) {
    let due = ctx.input(|input| input.time) + WAIT_S;
    ctx.data_mut(|data| data.insert_temp(Id::unique("to copy"), (rect, due)));
    ctx.request_repaint();
}

/// Call it on every frame.
pub fn serve(ctx: &Context) {
    let id = Id::unique("to copy");
    let Some((rect, due)) = ctx.data(|data| data.get_temp::<(Rect, f64)>(id)) else { return };
    ctx.request_repaint();
    if ctx.input(|input| input.time) < due {
        return;
    }
    ctx.data_mut(|data| data.remove::<(Rect, f64)>(id));
    let (pixels, later) = (rect * ctx.pixels_per_point(), ctx.clone());
    ctx.request_screenshot(move |image| {
        // The window may have shrunk meanwhile.
        let whole =
            Rect::from_min_size(Pos2::ZERO, vec2(image.width() as f32, image.height() as f32));
        if pixels.intersect(whole).is_positive() {
            later.copy_image(image.region(&pixels.intersect(whole), None));
            later.request_repaint();
        }
    });
}
