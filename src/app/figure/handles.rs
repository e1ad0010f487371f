//! Taking hold of what lies on the page, with the mouse or the keyboard.

use egui::{
    Color32, CursorIcon, EventFilter, Key, Pos2, Rect, Response, Sense, StrokeKind, Ui, Vec2, vec2,
};

use super::editing::{
    Editor, Part, Selection, Tool, area_of, callouts_of, change_callouts, look_of, steer_map,
};
use super::placing;
use super::preview::{Preview, Sheet};
use crate::app::theme::{GAP_M, GAP_S, ON_PAPER};
use crate::core::scene::figure::{Destination, Direction, Page, PanelLook, letter};
use crate::core::{PageRect, PanelFrame};

/// One panel of the page in this frame.
#[derive(Clone, Copy)]
struct Target<'a> {
    panel: usize,
    frame: &'a PanelFrame,
    sheet: Sheet,
    drawn: &'a Preview,
}

/// What the user does to a handle in this frame.
struct Gesture {
    response: Response,
    /// Where a drag or the arrow keys take it, and from where.
    moved: Option<[Vec2; 2]>,
    /// The presses of the arrow keys, right and down.
    arrows: Vec2,
    /// Those of + less those of −.
    growth: f32,
}

impl Editor {
    pub fn on_page(&mut self, ui: &mut Ui, sheet: Sheet, drawn: &Preview, page: &mut Page) {
        if self.tool != Tool::Select {
            return self.place(ui, sheet, &drawn.drawing.panels, page);
        }
        let beside = ui.interact(ui.clip_rect(), ui.make_persistent_id("beside"), Sense::CLICK);
        self.selection.take_if(|_| beside.clicked());
        let (mut doomed, mut destination) = (None, None);
        for (panel, frame) in drawn.drawing.panels.iter().enumerate() {
            let Some(look) = look_of(page, panel).cloned() else { continue };
            let target = Target { panel, frame, sheet, drawn };
            destination = self.whole_panel(ui, target, page).map(|to| (panel, to)).or(destination);
            self.map(ui, target, &look, page);
            if self.panel() == Some(panel) {
                self.edges(ui, target, &look, page);
            }
            self.callouts(ui, target, &look, page);
            self.annotations(ui, target, &look, page);
        }
        if let Some(selection) =
            self.selection.filter(|&own| ui.memory(|memory| memory.has_focus(id(ui, own))))
        {
            let is_pressed = |key| ui.input(|input| input.key_pressed(key));
            doomed = (is_pressed(Key::Delete) || is_pressed(Key::Backspace)).then_some(selection);
            self.text_to_focus = is_pressed(Key::Enter).then_some(selection).or(self.text_to_focus);
        }
        if let Some(selection) = doomed {
            self.remove(page, selection, drawn.drawing.panels.get(selection.0));
        } else if let Some((panel, destination)) = destination {
            self.select_panel(Some(page.move_to(panel, destination)));
            self.handle_to_focus = self.selection;
        }
    }

    /// Returns where the panel is to go.
    fn whole_panel(&mut self, ui: &Ui, target: Target, page: &mut Page) -> Option<Destination> {
        let Target { panel, frame, sheet, drawn } = target;
        let rect = sheet.on_screen(frame.bounds).expand(3.0);
        let Gesture { response, arrows, .. } = self.handle(ui, target, Part::Panel, rect, [0.0; 2]);
        if self.panel() == Some(panel) || response.hovered() {
            let opacity = if self.panel() == Some(panel) { 1.0 } else { 0.4 };
            ui.painter().rect_stroke(
                rect,
                2,
                (1.5, ON_PAPER.gamma_multiply(opacity)),
                StrokeKind::Inside,
            );
        }
        if let Some(pointer) = response
            .interact_pointer_pos()
            .filter(|_| response.dragged() || response.drag_stopped())
        {
            let (destination, line) =
                placing::destination(page, &drawn.drawing.panels, sheet, pointer)?;
            ui.painter().rect_filled(rect, 2, ON_PAPER.gamma_multiply(0.12));
            ui.painter().line_segment(line, (4.0, ON_PAPER));
            return response.drag_stopped().then_some(destination);
        }
        if arrows != Vec2::ZERO && ui.input(|input| input.modifiers.shift) {
            let width = look_of(page, panel)?.width;
            let height = page.rows[page.slot(panel)?[0]].height;
            let height = height.unwrap_or(frame.row_height / drawn.drawing.size[0]);
            (arrows.x != 0.0).then(|| page.set_width(panel, width + 0.02 * arrows.x));
            (arrows.y != 0.0).then(|| page.set_height(panel, Some(height + 0.02 * arrows.y)));
            return None;
        }
        let ways = [
            (-arrows.x, Direction::Left),
            (arrows.x, Direction::Right),
            (-arrows.y, Direction::Up),
            (arrows.y, Direction::Down),
        ];
        page.step(panel, ways.into_iter().find(|&(presses, _)| presses > 0.0)?.1)
    }

    fn map(&mut self, ui: &Ui, target: Target, look: &PanelLook, page: &mut Page) {
        let Target { panel, frame, sheet, drawn } = target;
        let Some((map, area)) = frame.map.zip(area_of(look, frame)) else { return };
        let (rect, centre) = (sheet.on_screen(map.rect), map.point_of(area.centre));
        let Gesture { response, moved, growth, .. } =
            self.handle(ui, target, Part::Map, rect, centre);
        // The hand pulls the ground, and the keys push the map over it.
        let pulled = |[from, to]: [Vec2; 2]| {
            if response.dragged() { from * 2.0 - to } else { from + (to - from) * 4.0 }
        };
        let clicked = response.interact_pointer_pos().filter(|_| response.double_clicked());
        if let Some(pointer) = clicked {
            steer_map(page, (panel, frame), Some(sheet.point(pointer)), 0.5);
        } else if moved.is_some() || growth != 0.0 {
            steer_map(
                page,
                (panel, frame),
                moved.map(|ends| pulled(ends).into()),
                1.5f64.powf((-growth).into()),
            );
        }

        // Until it is drawn anew, the old picture moves.
        let old = drawn.page.panels().nth(panel).and_then(|old| area_of(&old.look, frame));
        if let Some(old) = old.filter(|&old| old != area) {
            let [now, then] = [area, old].map(|area| sheet.on_screen(map.rect_of(area)));
            let moved = egui::emath::RectTransform::from_to(now, then).transform_rect(rect);
            let shares = egui::emath::RectTransform::from_to(
                sheet.rect,
                Rect::from_min_size(Pos2::ZERO, Vec2::ONE),
            );
            let painter = ui.painter_at(rect);
            painter.rect_filled(rect, 0, Color32::WHITE);
            painter.image(drawn.texture.id(), moved, shares.transform_rect(rect), Color32::WHITE);
        }
    }

    fn edges(&mut self, ui: &Ui, target: Target, look: &PanelLook, page: &mut Page) {
        let Target { panel, frame, drawn, .. } = target;
        let (page_width, [right, middle]) =
            (drawn.drawing.size[0], [frame.bounds.at([1.0; 2])[0], frame.body.at([0.5; 2])[1]]);
        let height = page.slot(panel).and_then(|[row, _]| page.rows[row].height);
        let old_width = drawn.page.panels().nth(panel).map_or(look.width, |old| old.look.width);
        // Each grip stands where its edge will be once the page is drawn anew.
        let at = [right + (look.width - old_width) * page_width, middle];
        if let Some([_, to]) = self.grip(ui, target, Part::RightEdge, at).moved {
            page.set_width(panel, old_width + (to.x - right) / page_width);
        }
        let [middle, bottom] = frame.bounds.at([0.5, 1.0]);
        let at =
            [middle, bottom + height.map_or(0.0, |share| share * page_width - frame.row_height)];
        if let Some([_, to]) = self.grip(ui, target, Part::BottomEdge, at).moved {
            page.set_height(panel, Some((frame.row_height + to.y - bottom) / page_width));
        }
    }

    fn callouts(&mut self, ui: &Ui, target: Target, look: &PanelLook, page: &mut Page) {
        let (Target { panel, frame, sheet, .. }, Some(map)) = (target, target.frame.map) else {
            return;
        };
        for (number, callout) in callouts_of(look, Some(frame)).iter().enumerate() {
            let Some(boxed) = frame.callout_box(callout) else { continue };
            let (rect, middle) = (sheet.on_screen(boxed), boxed.at([0.5; 2]));
            let Some(within) =
                Some(rect.intersect(sheet.on_screen(map.rect))).filter(Rect::is_positive)
            else {
                continue;
            };
            let Gesture { moved, growth, .. } =
                self.handle(ui, target, Part::Callout(number), within, middle);
            let mut area = frame.callout_area(callout).scaled(1.1f64.powf(growth.into()));
            if let Some([_, to]) = moved {
                area.centre =
                    map.position_at(PageRect::around(to.into(), [0.0; 2]).within(&map.rect).corner);
            }
            if matches!(self.selection, Some((own, Part::Callout(n) | Part::CalloutCorner(n))) if (own, n) == (panel, number))
            {
                ui.painter().rect_stroke(within, 0, (2.0, ON_PAPER), StrokeKind::Middle);
                if let Some([_, to]) =
                    self.grip(ui, target, Part::CalloutCorner(number), boxed.at([1.0; 2])).moved
                {
                    let half = ((to - Vec2::from(middle)) / Vec2::from(boxed.size)).max_elem();
                    area = area.scaled(f64::from(2.0 * half).max(f64::from(3.0 / boxed.size[1])));
                }
            }
            if area != frame.callout_area(callout) {
                change_callouts(page, panel, Some(frame), |callouts| {
                    callouts[number].set_area(area)
                });
            }
        }
    }

    fn annotations(&mut self, ui: &Ui, target: Target, look: &PanelLook, page: &mut Page) {
        let Target { panel, frame, sheet, .. } = target;
        for (number, annotation) in look.annotations.iter().enumerate() {
            let Some((label, (at, _))) =
                frame.label_rect(annotation).zip(frame.locate(annotation.at))
            else {
                continue;
            };
            let (rect, mut changed) = (sheet.on_screen(label), annotation.clone());
            let rect = Rect::from_center_size(rect.center(), rect.size().max(Vec2::splat(GAP_M)));
            if let Some([_, to]) = self.handle(ui, target, Part::Label(number), rect, at).moved {
                changed.at = frame.anchor_at(to.into());
            }
            let is_selected = matches!(self.selection, Some((own, Part::Label(n) | Part::Tip(n))) if (own, n) == (panel, number));
            if is_selected {
                ui.painter().rect_stroke(rect, 2, (1.5, ON_PAPER), StrokeKind::Outside);
            }
            if let Some((tip, _)) = annotation.tip.and_then(|tip| frame.locate(tip)) {
                let around = Rect::from_center_size(sheet.pos(tip), Vec2::splat(GAP_M));
                if let Some([_, to]) = self.handle(ui, target, Part::Tip(number), around, tip).moved
                {
                    changed.tip = Some(frame.anchor_at(to.into()));
                }
                if is_selected {
                    ui.painter().line_segment([rect.center(), around.center()], (1.0, ON_PAPER));
                    ui.painter().circle_stroke(around.center(), GAP_M / 2.0, (1.5, ON_PAPER));
                }
            }
            look_of(page, panel)
                .into_iter()
                .for_each(|look| look.annotations[number] = changed.clone());
        }
    }

    /// A small square that resizes.
    fn grip(&mut self, ui: &Ui, target: Target, part: Part, at: [f32; 2]) -> Gesture {
        let rect = Rect::from_center_size(target.sheet.pos(at), Vec2::splat(GAP_S + 1.0));
        ui.painter().rect(rect, 2, Color32::WHITE, (1.5, ON_PAPER), StrokeKind::Middle);
        self.handle(ui, target, part, rect.expand(3.0), at)
    }

    /// Makes `rect` the handle of a part that lies `at` a point of the page.
    fn handle(&mut self, ui: &Ui, target: Target, part: Part, rect: Rect, at: [f32; 2]) -> Gesture {
        let (own, at) = ((target.panel, part), Vec2::from(at));
        let (name, cursor) = name_and_cursor(own);
        let response = ui.interact(rect, id(ui, own), Sense::click_and_drag());
        let response = response.accessible_name(name).on_hover_cursor(cursor);
        // The click on the button that made a part would take the keyboard from it again.
        let is_clicking =
            ui.input(|input| input.pointer.any_click() || input.pointer.any_pressed());
        let is_awaited =
            self.handle_to_focus.take_if(|awaited| *awaited == own && !is_clicking).is_some();
        if response.clicked() || response.drag_started() || is_awaited {
            response.request_focus();
            (self.selection, self.dragged) = (Some(own), Some((response.id, at.into())));
        }
        let (mut arrows, mut growth) = (Vec2::ZERO, 0.0);
        if response.has_focus() {
            self.selection = Some(own);
            let filter =
                EventFilter { horizontal_arrows: true, vertical_arrows: true, ..<_>::default() };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
            let presses =
                |key| {
                    ui.input(|input| {
                        if input.modifiers.command { 0.0 } else { input.num_presses(key) as f32 }
                    })
                };
            arrows = vec2(
                presses(Key::ArrowRight) - presses(Key::ArrowLeft),
                presses(Key::ArrowDown) - presses(Key::ArrowUp),
            );
            growth = presses(Key::Plus) + presses(Key::Equals) - presses(Key::Minus);
        }
        let step = if ui.input(|input| input.modifiers.shift) { 0.5 } else { 4.0 };
        let pulled = response.total_drag_delta().zip(self.dragged).filter(|_| response.dragged());
        let pulled = pulled
            .map(|(delta, (_, from))| [from.into(), Vec2::from(from) + delta / target.sheet.scale]);
        let moved = pulled.or((arrows != Vec2::ZERO).then_some([at, at + arrows * step]));
        Gesture { response, moved, arrows, growth }
    }
}

fn id(ui: &Ui, selection: Selection) -> egui::Id {
    ui.make_persistent_id(selection)
}

fn name_and_cursor((panel, part): Selection) -> (String, CursorIcon) {
    let (panel, capital) = (letter(panel), |number: usize| letter(number).to_uppercase());
    let (name, cursor) = match part {
        Part::Panel => return (format!("Panel {panel}"), CursorIcon::Move),
        Part::Map => ("Map".into(), CursorIcon::Grab),
        Part::RightEdge => ("Right edge".into(), CursorIcon::ResizeHorizontal),
        Part::BottomEdge => ("Bottom edge".into(), CursorIcon::ResizeVertical),
        Part::Callout(number) => (format!("Call-out {}", capital(number)), CursorIcon::Move),
        Part::CalloutCorner(number) => {
            (format!("Corner of call-out {}", capital(number)), CursorIcon::ResizeNwSe)
        }
        Part::Label(number) => (format!("Label {}", number + 1), CursorIcon::Move),
        Part::Tip(number) => (format!("Tip of arrow {}", number + 1), CursorIcon::Move),
    };
    (format!("{name} of panel {panel}"), cursor)
}
