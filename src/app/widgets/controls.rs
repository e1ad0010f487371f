//! Buttons and switches.

use egui::{Button, Color32, Frame, Response, RichText, Sense, TextEdit, Ui, Vec2, vec2};

use super::{from_right, row};
use crate::app::theme::{GAP_M, RADIUS, ROW, icon, tokens};

/// A square button whose `name` is its tooltip, and what a screen reader says.
pub fn icon_button(ui: &mut Ui, icon: &str, name: &str) -> Response {
    let padding = std::mem::take(&mut ui.spacing_mut().button_padding);
    let button =
        Button::new((egui::Atom::grow(), RichText::new(icon).size(15.0), egui::Atom::grow()))
            .gap(0.0);
    let response = ui.add(button.frame_when_inactive(false).min_size(Vec2::splat(ROW)));
    ui.spacing_mut().button_padding = padding;
    response.accessible_name(name).on_hover_text(name)
}

/// One of a few choices, side by side over the whole width.
pub fn segmented<T: Copy + PartialEq>(ui: &mut Ui, value: &mut T, choices: &[(T, &str)]) {
    Frame::new().fill(tokens(ui).raised).corner_radius(RADIUS).inner_margin(2).show(ui, |ui| {
        let size = vec2((ui.available_width() / choices.len() as f32).floor(), ROW);
        row(ui, ROW, |ui| {
            (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (0.0, 0.0);
            for &(choice, name) in choices {
                if ui.add_sized(size, Button::selectable(*value == choice, name)).clicked() {
                    *value = choice;
                }
            }
        });
    });
}

/// One of a few choices, each as wide as its name. Returns the one that was clicked.
pub fn tabs<T: Copy + PartialEq>(
    ui: &mut Ui,
    chosen: Option<T>,
    choices: &[(T, &str)],
) -> Option<T> {
    let row = ui.scope(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        choices.iter().fold(None, |clicked, &(choice, name)| {
            ui.add(Button::selectable(chosen == Some(choice), name))
                .clicked()
                .then_some(choice)
                .or(clicked)
        })
    });
    row.inner.inspect(|_| ui.request_repaint())
}

/// A line of text that counts only once it is entered or left.
#[derive(Default)]
pub struct TextField(Option<String>);

impl TextField {
    pub fn is_being_typed(&self) -> bool {
        self.0.is_some()
    }

    /// Shows `text` unless the user is typing. Returns what they typed, when they are done.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        [name, hint]: [&str; 2],
        text: &str,
        width: f32,
    ) -> Option<String> {
        let mut shown = self.0.take().unwrap_or_else(|| text.into());
        let field =
            TextEdit::singleline(&mut shown).id_salt(name).hint_text(hint).desired_width(width);
        let field = ui.add(field).accessible_name(name);
        self.0 = field.has_focus().then(|| shown.clone());
        let is_kept = field.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape));
        (is_kept && shown != text).then_some(shown).inspect(|_| ui.request_repaint())
    }
}

pub fn swatch(ui: &mut Ui, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(GAP_M), Sense::hover());
    ui.painter().circle_filled(rect.center(), GAP_M / 2.0 - 1.0, colour);
}

/// With an edge, without which an empty box would not show on a panel.
pub fn checkbox(ui: &mut Ui, is_on: &mut bool, text: &str) -> Response {
    let edge = egui::Stroke::new(1.0, tokens(ui).weak);
    let shown = ui.scope(|ui| {
        let widgets = &mut ui.visuals_mut().widgets;
        for widget in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active] {
            (widget.bg_stroke, widget.corner_radius) = (edge, (RADIUS / 2).into());
        }
        ui.checkbox(is_on, text)
    });
    shown.inner
}

/// One of many choices, under its `name` on the left.
pub fn combo<T: Copy + PartialEq>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    choices: &[(T, &str)],
) -> Response {
    let row = ui.horizontal(|ui| {
        ui.label(name);
        let current =
            choices.iter().find(|(choice, _)| choice == value).map_or("", |&(_, text)| text);
        let combo =
            egui::ComboBox::from_id_salt(name).selected_text(current).width(152.0).truncate();
        let list = |ui: &mut Ui| {
            for &(choice, text) in choices {
                ui.selectable_value(value, choice, text);
            }
        };
        let right = |ui: &mut Ui| {
            ui.allocate_ui(vec2(152.0, ROW), |ui| combo.show_ui(ui, list).response).inner
        };
        from_right(ui, right).inner
    });
    row.inner.accessible_name(name)
}

/// One of `names`, or what `none` stands for.
pub fn named_combo(
    ui: &mut Ui,
    name: &str,
    value: &mut Option<String>,
    none: &str,
    names: &[String],
) {
    let mut shown: Vec<&str> = names.iter().map(|name| &**name).collect();
    let own = value.clone();
    shown.extend(own.as_deref().filter(|own| !shown.contains(own)));
    let named = shown.into_iter().map(|name| (Some(name), name));
    let choices: Vec<_> = [(None, none)].into_iter().chain(named).collect();
    let mut chosen = own.as_deref();
    combo(ui, name, &mut chosen, &choices);
    *value = chosen.map(Into::into);
}

/// Returns whether it was clicked.
pub fn play_button(ui: &mut Ui, is_playing: bool) -> bool {
    let (icon, verb) = if is_playing { (icon::PAUSE, "Pause") } else { (icon::PLAY, "Play") };
    let button =
        ui.add_sized([80.0, ROW], Button::new((icon, verb)).selected(true)).accessible_name(verb);
    button.on_hover_text("Space plays and pauses; the arrow keys step.").clicked()
}

/// Takes a press of `key`, unless a focused control has its own use for it.
pub fn take_key(ui: &Ui, key: egui::Key) -> bool {
    ui.memory(|memory| memory.focused().is_none())
        && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key))
}
