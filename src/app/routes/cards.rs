//! The list of cards, largest cluster first. Only those in view are drawn.

use egui::accesskit::Role;
use egui::{EventFilter, FocusDirection, Id, Key, Rect, ScrollArea, Sense, Ui, WidgetInfo, vec2};

use super::card::{self, Card};
use super::selection::Selection;
use crate::app::theme::GAP_XS;
use crate::core::scene::ProjectedData;
use crate::core::scene::routes::RouteMap;

const STEP: f32 = card::HEIGHT + GAP_XS;

/// The list is one stop for Tab, within which the arrow keys move.
#[derive(Default)]
pub(super) struct Cards {
    /// The place in the list of the card that takes the keyboard.
    cursor: usize,
}

impl Cards {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        (map, projected): (&RouteMap, &ProjectedData),
        listed: &[usize],
        selection: &mut Selection,
    ) {
        let (list, last) = (ui.scope_id().with("cards"), listed.len() - 1);
        let area = ScrollArea::vertical().id_salt(selection.group(map)).auto_shrink(false);
        area.animated(false).show_viewport(ui, |ui, view| {
            let (_, all) =
                ui.allocate_space(vec2(ui.available_width(), STEP * listed.len() as f32));
            let rect_of = |place: usize| {
                let corner = all.min + vec2(0.0, STEP * place as f32);
                Rect::from_min_size(corner, vec2(all.width(), card::HEIGHT))
            };
            let in_view = [view.top(), view.bottom()].map(|y| ((y / STEP) as usize).min(last));
            let (selected, hovered) = (selection.selected(map), selection.hovered(map));
            let has_keyboard = ui.memory(|memory| memory.has_focus(list.with(self.cursor)));
            if !has_keyboard {
                self.cursor = self.cursor.clamp(in_view[0], in_view[1]);
            } else if self.steer(ui, list, last) {
                ui.scroll_to_rect(rect_of(self.cursor), None);
            }
            if selection.is_new()
                && let Some(place) = listed.iter().position(|&one| Some(map.leaf(one)) == selected)
            {
                ui.scroll_to_rect(rect_of(place), None);
            }
            let in_view = in_view[0]..=in_view[1];
            let beyond = Some(self.cursor).filter(|at| *at <= last && !in_view.contains(at));
            for place in in_view.chain(beyond) {
                let (cluster, node) = (listed[place], map.leaf(listed[place]));
                let sense = if place == self.cursor { Sense::click() } else { Sense::CLICK };
                let response = ui.interact(rect_of(place), list.with(place), sense);
                let is_selected = selected == Some(node);
                let name = || card::description(map, cluster);
                response
                    .widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, name()));
                let is_hovered = hovered.is_some_and(|hovered| map.holds(hovered, node));
                Card { map, projected, cluster, listed }.paint(
                    ui,
                    &response,
                    is_selected,
                    is_hovered,
                );
                if response.hovered() || response.has_focus() {
                    selection.hover(map, node);
                }
                if response.clicked() {
                    selection.toggle(map, node);
                }
            }
        });
    }

    /// Moves the keyboard's focus by the keys that were pressed. Returns whether it moved.
    fn steer(&mut self, ui: &Ui, list: Id, last: usize) -> bool {
        const MOVES: [(Key, isize); 6] = [
            (Key::ArrowDown, 1),
            (Key::ArrowUp, -1),
            (Key::PageDown, 5),
            (Key::PageUp, -5),
            (Key::End, 1 << 24),
            (Key::Home, -(1 << 24)),
        ];
        let moves = ui.input(|input| MOVES.map(|(key, by)| by * input.num_presses(key) as isize));
        let (by, arrows) =
            (moves.iter().sum(), EventFilter { vertical_arrows: true, ..<_>::default() });
        self.cursor = self.cursor.saturating_add_signed(by).min(last);
        ui.memory_mut(|memory| {
            if by != 0 {
                memory.move_focus(FocusDirection::None);
                memory.request_focus(list.with(self.cursor));
            }
            memory.set_focus_lock_filter(list.with(self.cursor), arrows);
        });
        by != 0
    }
}
