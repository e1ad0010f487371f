//! Settings that the user has named, each with its camera.

use egui::{Button, Label, Popup, PopupCloseBehavior, RichText, ScrollArea, TextEdit, Ui};

use super::SideMap;
use crate::app::context::ViewContext;
use crate::app::map::Maps;
use crate::app::theme::{GAP_S, GAP_XS, ROW, icon, tokens};
use crate::app::widgets::{icon_button, note, row_from_right};
use crate::core::scene::places::SIDES;
use crate::core::scene::{Bookmark, PlacesMode, Side};

const WIDTH: f32 = 320.0;

#[derive(Default)]
pub(super) struct Bookmarks {
    name: String,
}

impl Bookmarks {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        sides: &[SideMap; 2],
        maps: &mut Maps,
        is_asked: bool,
    ) {
        let button = icon_button(ui, icon::BOOKMARK, "Bookmarks");
        is_asked.then(|| Popup::open_id(ui.ctx(), Popup::default_response_id(&button)));
        let list = Popup::from_toggle_button_response(&button).width(WIDTH);
        list.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
            ui.set_width(WIDTH);
            self.add(ui, cx, sides, is_asked || button.clicked());
            ui.separator();
            if cx.view.bookmarks.is_empty() {
                note(ui, "A bookmark keeps a side's method and values with the camera, and is saved in the project. Any two can be compared.");
            }
            ScrollArea::vertical().max_height(14.0 * ROW).show(ui, |ui| {
                for (number, bookmark) in cx.view.bookmarks.clone().iter().enumerate() {
                    ui.push_id(number, |ui| entry(ui, cx, maps, bookmark));
                }
            });
        });
    }

    fn add(&mut self, ui: &mut Ui, cx: &mut ViewContext, sides: &[SideMap; 2], is_opening: bool) {
        let mut saved = None;
        row_from_right(ui, ROW, |ui| {
            ui.spacing_mut().item_spacing.x = GAP_XS;
            for side in [1, 0] {
                let button = ui.add_enabled(
                    sides[side].finding.fresh().is_some(),
                    Button::new(format!("Save {}", SIDES[side])),
                );
                saved = button.clicked().then_some(side).or(saved);
            }
            let field = TextEdit::singleline(&mut self.name)
                .hint_text("Name")
                .desired_width(ui.available_width());
            let field = ui.add(field).accessible_name("Bookmark's name");
            is_opening.then(|| field.request_focus());
            let is_entered =
                field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            saved = saved.or(is_entered.then_some(1));
        });
        let Some((side, map)) = saved.and_then(|side| Some((side, sides[side].finding.fresh()?)))
        else {
            return;
        };
        let (method, typed) = (map.found.method, std::mem::take(&mut self.name));
        let name = match typed.trim() {
            "" => format!("{}, {}", method.name(), method.finder().main_values()),
            name => name.into(),
        };
        // Two of one name could not be told apart, and the first must not be lost.
        let is_free = |name: &String| cx.view.bookmarks.iter().all(|one| one.name != *name);
        let name = [name.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{name} ({number})")))
            .find(is_free);
        let side = Side { pinned: Some(method), ..cx.view.sides[side] };
        cx.view.bookmarks.extend(name.map(|name| Bookmark { name, side, camera: cx.view.camera }));
    }
}

fn entry(ui: &mut Ui, cx: &mut ViewContext, maps: &mut Maps, bookmark: &Bookmark) {
    let Bookmark { name, side, .. } = bookmark;
    row_from_right(ui, ROW, |ui| {
        ui.spacing_mut().item_spacing.x = GAP_XS;
        if icon_button(ui, icon::CLOSE, &format!("Remove {name}")).clicked() {
            cx.view.bookmarks.retain(|one| one != bookmark);
        }
        for number in [1, 0] {
            let (shown, letter) = (&mut cx.view.sides[number], SIDES[number]);
            let button = ui.add(Button::new(letter).selected(shown == side));
            let button = button.accessible_name(format!("Show {name} as {letter}"));
            if button
                .on_hover_text(format!(
                    "Pins its values on side {letter}, to compare it with the other."
                ))
                .clicked()
            {
                *shown = if shown == side { Side { pinned: None, ..*side } } else { *side };
                let mode = &mut cx.view.places.mode;
                *mode = if *mode == PlacesMode::Grid { PlacesMode::SideBySide } else { *mode };
            }
        }
        let button = Button::new(RichText::new(name).color(tokens(ui).strong))
            .right_text("")
            .frame_when_inactive(false)
            .truncate();
        let button = ui
            .with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(button.min_size(ui.available_size()))
            })
            .inner;
        if button
            .accessible_name(format!("Go to {name}"))
            .on_hover_text("Moves the sliders and the map there.")
            .clicked()
        {
            go_to(cx, maps, bookmark);
            ui.close();
        }
    });
    ui.horizontal(|ui| {
        ui.add_space(GAP_S);
        let values = side.pinned.map(|method| format!("{}: {}", method.name(), method.values()));
        ui.add(
            Label::new(RichText::new(values.unwrap_or_default()).small().color(tokens(ui).weak))
                .truncate(),
        );
    });
}

/// The side that has its method follows the sliders again; if none has, the right one takes it.
fn go_to(cx: &mut ViewContext, maps: &mut Maps, &Bookmark { side, camera, .. }: &Bookmark) {
    *cx.settings = side.settings(cx.settings);
    let number = cx.view.sides.iter().rposition(|shown| shown.method == side.method).unwrap_or(1);
    cx.view.sides[number] = Side { pinned: None, ..side };
    match camera {
        Some(camera) => maps.fly_to(camera),
        None => cx.view.camera = None,
    }
}
