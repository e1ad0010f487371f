//! Showing a [`Heatmap`], whose cells can be pointed at by mouse or by keyboard.

use egui::accesskit::Role;
use egui::{
    Align2, EventFilter, Key, Pos2, Rect, Response, Sense, StrokeKind, Ui, WidgetInfo, pos2, vec2,
};

use crate::app::theme::{self, GAP_M, GAP_XS, SMALL_TEXT, regular, tokens};
use crate::core::numbers::amount;
use crate::core::scene::Heatmap;

const LONGEST_NAME: usize = 18;

pub struct ShownHeatmap {
    pub response: Response,
    /// Under the pointer, or else under the keyboard's cursor.
    pub pointed: Option<[usize; 2]>,
    body: Rect,
    counts: [usize; 2],
}

impl ShownHeatmap {
    /// The nearest row and column. Among the labels of the one there is none of the other.
    pub fn at(&self, pos: Pos2) -> [Option<usize>; 2] {
        let shares = (pos - self.body.min) / self.body.size();
        let nearest = |share: f32, count: usize| ((share * count as f32) as usize).min(count - 1);
        let row = (shares.y <= 1.0).then(|| nearest(shares.y, self.counts[0]));
        [row, (shares.x >= 0.0).then(|| nearest(shares.x, self.counts[1]))]
    }

    fn cell(&self, [row, column]: [usize; 2]) -> Rect {
        let size = self.body.size() / vec2(self.counts[1] as f32, self.counts[0] as f32);
        Rect::from_min_size(
            self.body.min + size * vec2(column as f32, row as f32),
            size - vec2(1.0, 1.0),
        )
    }
}

/// Fills the space that is left. Cells that are not `lit` are grey.
pub fn show(
    ui: &mut Ui,
    name: &str,
    heatmap: &Heatmap,
    is_lit: impl Fn([usize; 2]) -> bool,
) -> ShownHeatmap {
    let (t, font) = (tokens(ui), regular(SMALL_TEXT - 1.5));
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Grid, true, name));
    let painter = ui.painter_at(rect.expand(GAP_XS));
    let label =
        |row| painter.layout_no_wrap(heatmap.row_label(row, LONGEST_NAME), font.clone(), t.weak);
    let names: Vec<_> = (0..heatmap.rows.len()).map(label).collect();
    let indent = names.iter().map(|name| name.size().x).fold(0.0, f32::max) + GAP_XS;
    let body = Rect::from_min_max(rect.min + vec2(indent, 0.0), rect.max - vec2(0.0, GAP_M));
    let counts = [heatmap.rows.len().max(1), heatmap.columns.len().max(1)];
    let mut shown = ShownHeatmap { response, pointed: None, body, counts };

    let top = heatmap.top();
    let room = shown.cell([0, 0]).size();
    let has_numbers =
        !heatmap.is_of_hours && room.y > 10.0 && room.x > 6.0 * amount(top).len() as f32;
    for (cell, value) in heatmap.cells() {
        let (strength, is_lit) = (Heatmap::strength(value / top), is_lit(cell));
        let ink = if is_lit {
            theme::colour(Heatmap::colour(1.0, t.tone))
        } else {
            t.weak.gamma_multiply(0.45)
        };
        painter.rect_filled(shown.cell(cell), 1, t.raised.blend(ink.gamma_multiply(strength)));
        if has_numbers && value > 0.0 {
            let colour = if is_lit && strength > 0.6 { t.panel } else { t.text };
            painter.text(
                shown.cell(cell).center(),
                Align2::CENTER_CENTER,
                amount(value),
                font.clone(),
                colour,
            );
        }
    }
    for (row, name) in names.into_iter().enumerate() {
        let end = shown.cell([row, 0]).left_center() - vec2(GAP_XS, 0.0);
        painter.galley(Align2::RIGHT_CENTER.anchor_size(end, name.size()).min, name, t.weak);
    }
    let stride = heatmap.label_stride(body.width() / if heatmap.is_of_hours { 24.0 } else { 9.0 });
    for (column, text) in heatmap.columns.iter().enumerate().step_by(stride) {
        let cell = shown.cell([0, column]);
        let x = if heatmap.is_of_hours { cell.left() } else { cell.center().x };
        painter.text(pos2(x, body.bottom()), Align2::CENTER_TOP, text, font.clone(), t.weak);
    }

    let hovered = shown.response.hover_pos().map(|pos| shown.at(pos));
    let hovered = hovered.and_then(|[row, column]| Some([row?, column?]));
    shown.pointed = hovered.or(cursor(ui, &shown)).filter(|_| !heatmap.values.is_empty());
    if let Some(cell) = shown.pointed {
        painter.rect_stroke(shown.cell(cell), 1, (1.0, t.strong), StrokeKind::Outside);
        shown.response.clone().on_hover_text_at_pointer(heatmap.reading(cell));
        ui.ctx().accesskit_node_builder(shown.response.id, |node| {
            node.set_description(heatmap.reading(cell))
        });
    }
    shown
}

/// The cell that the arrow keys have reached, while the heatmap has the keyboard.
fn cursor(ui: &Ui, ShownHeatmap { response, counts, .. }: &ShownHeatmap) -> Option<[usize; 2]> {
    let id = response.has_focus().then_some(response.id)?;
    let arrows =
        EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(id, arrows));
    let before: [usize; 2] = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let keys = [[Key::ArrowDown, Key::ArrowUp], [Key::ArrowRight, Key::ArrowLeft]];
    let cell = [0, 1].map(|axis| {
        let [on, back] = keys[axis].map(|key| ui.input(|input| input.num_presses(key)));
        (before[axis] + on).saturating_sub(back).min(counts[axis] - 1)
    });
    ui.data_mut(|data| data.insert_temp(id, cell));
    Some(cell)
}
