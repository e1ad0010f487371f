//! What stands on a map's edges: scale bar, credit, zoom buttons, legend, title and messages.

use egui::{Align, Align2, Frame, Layout, Rect, RichText, Ui, UiBuilder, Vec2, vec2};

use super::{BaseMap, MapCanvas};
use crate::app::theme::{
    self, GAP_L, GAP_M, GAP_S, GAP_XL, GAP_XS, RADIUS, ROW, SMALL_TEXT, TEXT, bold, icon, regular,
};
use crate::app::widgets::{icon_button, note, run_again, worded};
use crate::core::Error;
use crate::core::scene::Camera;
use crate::core::scene::trips::Legend;

/// The height of a title with one line of detail, its margins, and half a marker below it.
pub(super) const TITLE_ROOM: f32 = 3.0 * GAP_XL;

impl MapCanvas {
    fn plate<R>(
        &self,
        ui: &mut Ui,
        (rect, align): (Rect, Align),
        margin: Vec2,
        contents: impl FnOnce(&mut Ui) -> R,
    ) -> R {
        let (t, id) = (self.tokens, (self.response.id, rect.min.x as i32, rect.min.y as i32));
        let frame = Frame::new().fill(t.panel.gamma_multiply(0.94)).stroke((1.0, t.line));
        let mut ui = ui
            .new_child(UiBuilder::new().max_rect(rect).layout(Layout::top_down(align)).id_salt(id));
        ui.shrink_clip_rect(self.rect);
        frame.corner_radius(RADIUS).inner_margin(margin).show(&mut ui, contents).inner
    }

    pub fn scale_bar(&self) {
        let ((text, points), t) = (self.camera.scale_bar(90.0), self.tokens);
        let left = self.rect.left_bottom() + vec2(GAP_M, -GAP_XL);
        let (right, tick) = (left + vec2(points, 0.0), vec2(0.0, -GAP_XS));
        let plate = Rect::from_two_pos(left, right + vec2(0.0, -GAP_L - 2.0)).expand(GAP_XS + 1.0);
        self.painter.rect_filled(plate, RADIUS - 2, t.panel.gamma_multiply(0.75));
        self.painter.line(vec![left + tick, left, right, right + tick], (1.5, t.text));
        let corner = left + vec2(GAP_XS, -GAP_XS);
        self.painter.text(corner, Align2::LEFT_BOTTOM, text, regular(SMALL_TEXT), t.text);
    }

    pub fn credit(&self, base: &BaseMap) {
        let (t, font) = (self.tokens, regular(SMALL_TEXT - 1.5));
        let text = self.painter.layout(base.credit(), font, t.weak, self.rect.width() - GAP_L);
        let size = text.size() + vec2(GAP_M, GAP_XS);
        let rect = Align2::RIGHT_BOTTOM.anchor_size(self.rect.right_bottom(), size);
        self.painter.rect_filled(rect, 0, t.panel.gamma_multiply(0.85));
        self.painter.galley(rect.center() - text.size() / 2.0, text, t.weak);
    }

    pub fn zoom_buttons(&self, ui: &mut Ui, camera: &mut Option<Camera>) {
        let corner = self.rect.right_top() + vec2(-GAP_M - ROW - 6.0, GAP_M);
        let rect = Rect::from_min_size(corner, vec2(ROW + 6.0, 4.0 * ROW));
        self.plate(ui, (rect, Align::Min), Vec2::splat(2.0), |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (icon, name, step) in
                [(icon::PLUS, "Zoom in", 1.0), (icon::MINUS, "Zoom out", -1.0)]
            {
                if icon_button(ui, icon, name).clicked() {
                    *camera = Some(self.camera.zoomed_to(self.camera.zoom + step));
                }
            }
            if icon_button(ui, icon::FIT, "Fit the map").clicked() {
                *camera = None;
            }
        });
    }

    /// The scale bar, the credit and the zoom buttons.
    pub fn furnish(&self, ui: &mut Ui, base: &BaseMap, camera: &mut Option<Camera>) {
        self.scale_bar();
        self.credit(base);
        self.zoom_buttons(ui, camera);
    }

    fn corner_plate(&self, ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
        let rect = Rect::from_min_max(self.rect.min + Vec2::splat(GAP_M), self.rect.max);
        let (rect, margin) = (rect.with_max_x(rect.max.x - 2.0 * GAP_XL), vec2(GAP_M, GAP_S));
        self.plate(ui, (rect, Align::Min), margin, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            contents(ui);
            let covered = ui.min_rect().expand2(margin);
            ui.data_mut(|data| data.insert_temp(self.corner_id(), covered));
        });
    }

    /// Each part of a swipe has its own.
    fn corner_id(&self) -> egui::Id {
        self.response
            .id
            .with(("corner", self.painter.clip_rect().left() > self.response.rect.left() + 1.0))
    }

    /// What the title or the legend covered in the last frame. They are drawn after the markers.
    pub fn covered_corner(&self) -> Option<Rect> {
        self.painter.ctx().data(|data| data.get_temp(self.corner_id()))
    }

    /// What the map shows. A stale result says that a newer one is on its way.
    pub fn title(&self, ui: &mut Ui, title: &str, detail: &str, is_stale: bool) {
        let (t, title) = (self.tokens, RichText::new(title).font(bold(TEXT)));
        self.corner_plate(ui, |ui| {
            ui.label(title.color(if is_stale { t.weak } else { t.strong }));
            note(ui, detail);
            let corner = ui.min_rect().right_top() + vec2(GAP_XS, -1.0);
            is_stale.then(|| ui.painter().circle_filled(corner, 3.0, t.warning));
        });
    }

    pub fn legend(&self, ui: &mut Ui, Legend { ramp, ends }: &Legend) {
        const STEPS: u8 = 56;
        self.corner_plate(ui, |ui| {
            let (_, rect) = ui.allocate_space(vec2(3.0 * f32::from(STEPS), ROW + 2.0));
            for step in (0..STEPS).map(f32::from) {
                let cell = Rect::from_min_size(rect.min + vec2(3.0 * step, 2.0), vec2(3.0, GAP_S));
                let colour = theme::colour(ramp.at(step / f32::from(STEPS - 1)));
                ui.painter().rect_filled(cell, 0, colour);
            }
            for (end, anchor) in ends.iter().zip([Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM]) {
                let at = anchor.pos_in_rect(&rect) + vec2(0.0, 2.0);
                ui.painter().text(at, anchor, end, regular(SMALL_TEXT), self.tokens.text);
            }
        });
    }

    /// A legend of categories.
    pub fn keys(&self, ui: &mut Ui, keys: &[(String, crate::core::scene::Colour)]) {
        self.corner_plate(ui, |ui| {
            ui.spacing_mut().interact_size.y = GAP_L;
            for (text, colour) in keys {
                ui.horizontal(|ui| {
                    crate::app::widgets::swatch(ui, theme::colour(*colour));
                    ui.label(RichText::new(text).size(SMALL_TEXT));
                });
            }
        });
    }

    /// A sentence in the middle of the map, with a button if there is a `remedy`. Returns its click.
    pub fn message(&self, ui: &mut Ui, text: &str, remedy: Option<&str>) -> bool {
        let width = (self.rect.width() - 2.0 * GAP_L).min(380.0);
        let corner = self.rect.center() - vec2(width / 2.0, 2.0 * GAP_XL);
        let rect = Rect::from_min_size(corner, vec2(width, 200.0));
        self.plate(ui, (rect, Align::Center), Vec2::splat(GAP_L), |ui| {
            ui.spacing_mut().item_spacing.y = GAP_M;
            ui.label(text);
            remedy.is_some_and(|remedy| ui.button(remedy).clicked())
        })
    }

    /// Says why there is no result, and offers another try after Cancel.
    pub fn failure(&self, ui: &mut Ui, error: Option<&Error>) {
        let Some(error) = error else { return };
        let remedy = (*error == Error::Cancelled).then_some("Run again");
        if self.message(ui, &worded(&error.message()), remedy) {
            run_again(ui);
        }
    }
}
