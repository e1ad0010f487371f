//! Putting a new call-out, label or arrow on the page, and finding where a dragged panel lands.

use egui::{CursorIcon, Pos2, Rect, Sense, StrokeKind, Ui, vec2};

use super::editing::{Editor, Tool};
use super::preview::Sheet;
use crate::app::theme::{GAP_S, ON_PAPER};
use crate::core::PanelFrame;
use crate::core::scene::figure::{Annotation, Callout, Destination, Page};

impl Editor {
    /// With a tool in hand, the whole page takes one click or drag.
    pub fn place(&mut self, ui: &Ui, sheet: Sheet, frames: &[PanelFrame], page: &mut Page) {
        let paper =
            ui.interact(sheet.rect, ui.make_persistent_id("paper"), Sense::CLICK | Sense::DRAG);
        let paper =
            paper.accessible_name("Where to place it").on_hover_cursor(CursorIcon::Crosshair);
        let Some(end) = paper.interact_pointer_pos() else { return };
        if let Some(origin) = ui.input(|input| input.pointer.press_origin()) {
            self.dragged = Some((paper.id, sheet.point(origin)));
        }
        let start = self.dragged.filter(|_| !paper.clicked()).map_or(end, |(_, at)| sheet.pos(at));
        let (stroke, boxed) = ((1.5, ON_PAPER), Rect::from_two_pos(start, end));
        match self.tool {
            Tool::Callout => drop(ui.painter().rect_stroke(boxed, 0, stroke, StrokeKind::Middle)),
            Tool::Arrow => drop(ui.painter().line_segment([start, end], stroke)),
            Tool::Select | Tool::Label => {}
        }
        let ([from, to], is_long) =
            ([start, end].map(|pos| sheet.point(pos)), start.distance(end) > GAP_S);
        let under = frames.iter().enumerate().find(|(_, frame)| frame.bounds.holds(from));
        let Some((panel, frame)) = under.filter(|_| paper.clicked() || paper.drag_stopped()) else {
            return;
        };
        match (self.tool, frame.map.filter(|map| map.rect.holds(from))) {
            (Tool::Callout, Some(map)) => {
                let mut callout = Callout::at(map.position_at(from));
                is_long.then(|| callout.set_area(map.area_in(sheet.on_page(boxed))));
                self.add_callout(page, panel, callout);
            }
            (Tool::Callout | Tool::Select, _) => return,
            (Tool::Label, _) => self.add_annotation(page, panel, label(frame, to)),
            (Tool::Arrow, _) if is_long => self.add_annotation(page, panel, arrow(frame, from, to)),
            (Tool::Arrow, _) => self.add_annotation(page, panel, arrow_to(frame, to)),
        }
        (self.tool, self.text_to_focus) = (Tool::Select, self.selection);
    }
}

pub(super) fn label(frame: &PanelFrame, at: [f32; 2]) -> Annotation {
    Annotation { text: "Label".into(), at: frame.anchor_at(at), tip: None }
}

fn arrow(frame: &PanelFrame, tail: [f32; 2], tip: [f32; 2]) -> Annotation {
    Annotation { text: String::new(), at: frame.anchor_at(tail), tip: Some(frame.anchor_at(tip)) }
}

/// From above on the left.
pub(super) fn arrow_to(frame: &PanelFrame, tip: [f32; 2]) -> Annotation {
    arrow(frame, tip.map(|along| along - 16.0), tip)
}

/// Beside the nearest panel, or near its top or bottom in a new row; with the line that marks that.
pub(super) fn destination(
    page: &Page,
    frames: &[PanelFrame],
    sheet: Sheet,
    pointer: Pos2,
) -> Option<(Destination, [Pos2; 2])> {
    let rects = frames.iter().map(|frame| sheet.on_screen(frame.bounds)).enumerate();
    let away = |rect: &Rect| rect.distance_sq_to_pos(pointer);
    let (panel, rect) = rects.min_by(|(_, a), (_, b)| away(a).total_cmp(&away(b)))?;
    let ([row, column], rect) = (page.slot(panel)?, rect.expand2(vec2(4.0, 3.0) * sheet.scale));
    let across = |y: f32| [sheet.rect.left(), sheet.rect.right()].map(|x| Pos2::new(x, y));
    let is_right = pointer.x > rect.center().x;
    // A title, by which a panel is taken, lies in the top of the rectangle and means its own row.
    Some(if pointer.y < rect.top() + 4.0 * sheet.scale {
        (Destination::NewRow(row), across(rect.top()))
    } else if pointer.y > rect.bottom() - 0.12 * rect.height() {
        (Destination::NewRow(row + 1), across(rect.bottom()))
    } else {
        let x = if is_right { rect.right() } else { rect.left() };
        let line = [rect.top(), rect.bottom()].map(|y| Pos2::new(x, y));
        (Destination::InRow { row, column: column + usize::from(is_right) }, line)
    })
}
