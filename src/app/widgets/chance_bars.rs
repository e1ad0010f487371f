//! The likeliest of some places, as bars that grow, shrink and change places.

use egui::accesskit::Role;
use egui::{
    Align, Align2, Color32, FontId, Label, Layout, Rect, Sense, StrokeKind, Ui, UiBuilder,
    WidgetInfo, vec2,
};

use crate::app::theme::{GAP_S, GAP_XS, RADIUS, ROW, SMALL_TEXT, TEXT, bold, tokens};
use crate::core::numbers::percent;

/// Their room is kept, so that nothing below them moves.
const ROWS: usize = 5;
const EASING_S: f32 = 0.25;

pub struct ChanceBar {
    /// It tells a bar from the others while they move.
    pub key: usize,
    pub name: String,
    pub probability: f64,
    pub is_true: bool,
    pub tip: String,
}

/// Returns the key of the one that was clicked.
pub fn chance_bars(
    ui: &mut Ui,
    bars: &[ChanceBar],
    colour: Color32,
    selected: Option<usize>,
) -> Option<usize> {
    let (t, pitch, painter, mut clicked) = (tokens(ui), ROW + 2.0, ui.painter().clone(), None);
    let (all, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROWS as f32 * pitch), Sense::hover());
    for (rank, bar) in bars.iter().enumerate() {
        let id = ui.unique_id().with(("chance", bar.key));
        let [row, share] = [(0, rank as f32), (1, bar.probability as f32)]
            .map(|(part, value)| ui.ctx().animate_value_with_time(id.with(part), value, EASING_S));
        let rect = Rect::from_min_size(all.min + vec2(0.0, row * pitch), vec2(all.width(), ROW));
        let (response, chance) = (ui.interact(rect, id, Sense::click()), percent(bar.probability));
        let words =
            format!("{}, {chance}{}", bar.name, if bar.is_true { ", the true one" } else { "" });
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &words));
        painter.rect_filled(rect, RADIUS, if response.hovered() { t.hovered } else { t.raised });
        let filled = rect.with_max_x(rect.left() + share * rect.width());
        painter.with_clip_rect(filled).rect_filled(rect, RADIUS, colour.gamma_multiply(0.45));
        if selected == Some(bar.key) {
            painter.rect_stroke(rect, RADIUS, (1.5, t.accent), StrokeKind::Inside);
        }
        let (inner, right) = (rect.shrink2(vec2(GAP_S, 0.0)), Align2::RIGHT_CENTER);
        let mut taken = painter.text(inner.right_center(), right, chance, bold(TEXT), t.strong);
        if bar.is_true {
            let at = taken.left_center() - vec2(GAP_S, 0.0);
            taken = painter.text(at, right, "true", FontId::proportional(SMALL_TEXT), t.text);
        }
        let room = UiBuilder::new().max_rect(inner.with_max_x(taken.left() - GAP_XS));
        let name = Label::new(&bar.name).truncate().selectable(false);
        ui.new_child(room.layout(Layout::left_to_right(Align::Center))).add(name);
        clicked = response.on_hover_text(&bar.tip).clicked().then_some(bar.key).or(clicked);
    }
    clicked
}
