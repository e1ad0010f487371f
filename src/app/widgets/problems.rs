//! Errors and notes in the window's own words.

use egui::Ui;

use crate::app::worker;
use crate::core::parameters::GROUPS;
use crate::core::{Error, Message, Parameter, Remedy};

/// With each remedy as the control that gives it.
pub fn worded(message: &Message) -> String {
    message.worded(|Remedy { parameter: name, .. }| {
        if GROUPS[0].parameters.iter().any(|one| one.name == *name) {
            return "in the dialog “How the data is read”".into();
        }
        format!("with “{}”", Parameter::named(name).map_or(*name, |one| one.title))
    })
}

/// Says why there is no result, and offers another try after Cancel.
pub fn failure(ui: &mut Ui, error: Option<&Error>) {
    let Some(error) = error else { return };
    ui.label(worded(&error.message()));
    if *error == Error::Cancelled && ui.button("Run again").clicked() {
        run_again(ui);
    }
}

pub fn run_again(ui: &Ui) {
    worker(ui.ctx()).retry();
    ui.request_repaint();
}

/// A menu's entry that passes on what is shown. It waits until all of that is up to date.
pub fn export_button(ui: &mut Ui, text: &str) -> bool {
    let button = ui.add_enabled(!worker(ui.ctx()).shows_stale(), egui::Button::new(text));
    button.on_disabled_hover_text(NOT_FRESH).clicked()
}

pub const NOT_FRESH: &str = "What is shown does not match the settings yet.";
