//! The field that finds a place by its name, its rank or its coordinates.

use egui::{Button, Key, Popup, PopupCloseBehavior, TextEdit, Ui, vec2};

use super::{Selection, SideMap};
use crate::app::context::ViewContext;
use crate::app::map::markers::draw_flag;
use crate::app::map::{MapCanvas, Maps};
use crate::app::theme::{ROW, icon};
use crate::app::widgets::note;
use crate::core::geo::LatLon;
use crate::core::scene::Extent;
use crate::core::scene::places::search;

const MOST_MATCHES: usize = 8;

#[derive(Default)]
pub(super) struct Find {
    text: String,
    is_open: bool,
    /// The match that Enter takes.
    marked: usize,
    /// What was found where there is no place.
    pin: Option<LatLon>,
}

impl Find {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &ViewContext,
        side: &SideMap,
        (maps, selection): (&mut Maps, &mut Option<Selection>),
        is_asked: bool,
    ) {
        self.pin.take_if(|_| selection.is_some());
        let field = TextEdit::singleline(&mut self.text)
            .hint_text(format!("{}  Find a place", icon::SEARCH));
        let field = ui
            .add(field.desired_width(ui.available_width().min(190.0)))
            .accessible_name("Find a place");
        is_asked.then(|| field.request_focus());
        if field.gained_focus() || field.changed() {
            (self.is_open, self.marked, self.pin) = (true, 0, None);
        }
        let Some(marks) = side.marks().filter(|_| self.is_open) else { return };
        let mut matches =
            search(&self.text, marks, &cx.view.place_names, cx.projected.summary.bounds);
        matches.truncate(MOST_MATCHES);
        let pressed = |key| ui.input(|input| input.key_pressed(key));
        if field.has_focus() {
            let marked = self.marked + usize::from(pressed(Key::ArrowDown));
            self.marked = marked
                .saturating_sub(pressed(Key::ArrowUp).into())
                .min(matches.len().saturating_sub(1));
        }
        let is_entered = field.lost_focus() && pressed(Key::Enter);
        let mut taken = matches.get(self.marked).filter(|_| is_entered);
        let is_left = field.lost_focus() && pressed(Key::Tab) || field.clicked_elsewhere();
        let list =
            Popup::from_response(&field).open_bool(&mut self.is_open).width(field.rect.width());
        list.close_behavior(PopupCloseBehavior::IgnoreClicks).show(|ui| {
            for (number, found) in matches.iter().enumerate() {
                let row = Button::selectable(number == self.marked, &*found.text)
                    .right_text("")
                    .truncate();
                let row = ui
                    .add(row.min_size(vec2(ui.available_width(), ROW)))
                    .accessible_name(&found.text);
                taken = row.clicked().then_some(found).or(taken);
            }
            if matches.is_empty() {
                let start = if self.text.is_empty() { "" } else { "No place matches. " };
                note(
                    ui,
                    format!(
                        "{start}Type a name that you gave, a rank, or a latitude and a longitude."
                    ),
                );
            }
        });
        self.is_open &= !is_left && taken.is_none();
        let Some(found) = taken else { return };
        self.text.clear();
        self.pin = found.place.is_none().then_some(found.position);
        *selection = found.place.map(|place| Selection { side: 1, fix: marks.get(place).fix });
        let alone = || Extent::around(marks.aspect, [found.position]);
        maps.fly_over(found.place.map_or_else(alone, |place| marks.extent([place])));
        ui.request_repaint();
    }

    pub fn draw_pin(&self, canvas: &MapCanvas) {
        self.pin.inspect(|&position| draw_flag(canvas, canvas.at(position)));
    }
}
