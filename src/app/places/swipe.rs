//! The divider of a map that shows one side on its left and the other on its right.

use egui::{Align2, CursorIcon, EventFilter, Key, Rect, Sense, Ui, WidgetInfo, pos2, vec2};

use crate::app::map::MapCanvas;
use crate::app::theme::{GAP_L, ROW, icon, regular};

const KEY_STEP: f32 = 0.02;

/// Where it stands, as a share of the map's width.
pub(super) struct Swipe(f32);

impl Default for Swipe {
    fn default() -> Self {
        Self(0.5)
    }
}

impl Swipe {
    pub fn parts(&self, map: Rect) -> [Rect; 2] {
        map.split_left_right_at_x(map.lerp_inside([self.0, 0.0]).x.round()).into()
    }

    pub fn divider(&mut self, ui: &Ui, canvas: &MapCanvas) {
        let (t, map) = (canvas.tokens, canvas.rect);
        let middle = pos2(self.parts(map)[0].right(), map.center().y);
        let grip = Rect::from_center_size(middle, vec2(GAP_L, map.height()));
        let grip = ui.interact(grip, ui.unique_id().with("swipe"), Sense::click_and_drag());
        let grip = grip.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        grip.widget_info(|| WidgetInfo::slider(true, self.0.into(), "Divider"));
        canvas.painter.vline(middle.x, map.y_range(), (2.0, t.strong));
        canvas.painter.circle(middle, ROW * 0.6, t.panel, (2.0, t.strong));
        canvas.painter.text(middle, Align2::CENTER_CENTER, icon::SWIPE, regular(16.0), t.strong);

        let mut share = self.0;
        if let Some(pointer) = grip.interact_pointer_pos().filter(|_| grip.dragged()) {
            share = (pointer.x - map.left()) / map.width();
        }
        if grip.has_focus() {
            let arrows = EventFilter { horizontal_arrows: true, ..EventFilter::default() };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(grip.id, arrows));
            let presses = |key| ui.input(|input| input.num_presses(key)) as f32;
            share += KEY_STEP * (presses(Key::ArrowRight) - presses(Key::ArrowLeft));
        }
        if share != self.0 {
            self.0 = share.clamp(0.01, 0.99);
            ui.request_repaint();
        }
    }
}
