//! One table of commands, which feeds the menus, the shortcuts and the list of keys.

use std::path::PathBuf;

use egui::{Button, Context, Key, KeyboardShortcut, ModifierNames, Modifiers, Ui};

use super::places::Request;
use super::widgets::Fold;
use crate::core::Preferences;
use crate::core::scene::Workspace;

/// What a view asks of the whole program.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    Open(Vec<PathBuf>),
    AskForPath,
    ChooseFiles,
    ChooseFolder,
    ForgetRecent,
    ChangeReading,
    SaveProject,
    SaveProjectAs,
    Export,
    Close,
    Quit,
    Undo,
    Redo,
    AddToFigure,
    CopyCommand,
    CopyView,
    Cancel,
    Switch(Workspace),
    ChooseBaseMap,
    SwitchTheme,
    Show(Page),
    /// With no panel, all of them.
    Fold(Option<Fold>),
    Places(Request),
    SwitchTimeline,
    ShowAllTimes,
    ShowOneMap,
}

/// A page of the help.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Page {
    Method,
    Keys,
    About,
}

type Shortcut = Option<KeyboardShortcut>;

pub(super) struct Command {
    pub name: &'static str,
    shortcut: Shortcut,
    action: Action,
    needs_data: bool,
}

const fn always(name: &'static str, shortcut: Shortcut, action: Action) -> Command {
    Command { name, shortcut, action, needs_data: false }
}

const fn with_data(name: &'static str, shortcut: Shortcut, action: Action) -> Command {
    Command { name, shortcut, action, needs_data: true }
}

const fn workspace(workspace: Workspace, key: Key) -> Command {
    with_data(workspace.title(), control(key), Action::Switch(workspace))
}

/// Cmd on a Mac.
const fn control(key: Key) -> Shortcut {
    Some(KeyboardShortcut::new(Modifiers::COMMAND, key))
}

const fn shifted(key: Key) -> Shortcut {
    Some(KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key))
}

const fn plain(key: Key) -> Shortcut {
    Some(KeyboardShortcut::new(Modifiers::NONE, key))
}

const fn fold(panel: Fold) -> Command {
    with_data(panel.name(), None, Action::Fold(Some(panel)))
}

const SHIFT_N: Shortcut = Some(KeyboardShortcut::new(Modifiers::SHIFT, Key::N));

/// Each menu's groups of commands.
pub(super) static MENUS: [(&str, &[&[Command]]); 4] = [
    (
        "File",
        &[
            &[
                always("Open files…", control(Key::O), Action::ChooseFiles),
                always("Open folders…", shifted(Key::O), Action::ChooseFolder),
                always("Open a path…", control(Key::L), Action::AskForPath),
            ],
            &[
                with_data("How the data is read…", control(Key::R), Action::ChangeReading),
                with_data("Save project", control(Key::S), Action::SaveProject),
                with_data("Save project as…", shifted(Key::S), Action::SaveProjectAs),
                with_data("Export…", control(Key::E), Action::Export),
            ],
            &[
                with_data("Close", control(Key::W), Action::Close),
                always("Quit", control(Key::Q), Action::Quit),
            ],
        ],
    ),
    (
        "Edit",
        &[
            &[
                with_data("Undo", control(Key::Z), Action::Undo),
                with_data("Redo", shifted(Key::Z), Action::Redo),
            ],
            &[
                with_data("Add to figure", control(Key::G), Action::AddToFigure),
                with_data("Copy as command", control(Key::K), Action::CopyCommand),
                with_data("Copy the window as image", control(Key::I), Action::CopyView),
            ],
            &[always("Cancel the work", control(Key::Period), Action::Cancel)],
        ],
    ),
    (
        "View",
        &[
            &[
                workspace(Workspace::Trips, Key::Num1),
                workspace(Workspace::Places, Key::Num2),
                workspace(Workspace::Routes, Key::Num3),
                workspace(Workspace::Predict, Key::Num4),
                workspace(Workspace::NextPlace, Key::Num5),
                workspace(Workspace::Figure, Key::Num6),
            ],
            &[
                with_data("Find a place", control(Key::F), Action::Places(Request::Find)),
                with_data("Next strip or change", plain(Key::N), Action::Places(Request::Step(1))),
                with_data("The one before", SHIFT_N, Action::Places(Request::Step(-1))),
                with_data("Bookmarks…", control(Key::D), Action::Places(Request::Bookmarks)),
            ],
            &[
                with_data("Timeline", plain(Key::T), Action::SwitchTimeline),
                with_data("Show all times", shifted(Key::T), Action::ShowAllTimes),
            ],
            &[
                with_data("The map alone", plain(Key::M), Action::Fold(None)),
                fold(Fold::Left),
                fold(Fold::Lower),
                fold(Fold::Right),
            ],
            &[
                with_data("Base map and overlay…", control(Key::B), Action::ChooseBaseMap),
                always("Light or dark", control(Key::T), Action::SwitchTheme),
            ],
        ],
    ),
    (
        "Help",
        &[&[
            with_data("About this workspace", plain(Key::F1), Action::Show(Page::Method)),
            always("Keys", control(Key::Slash), Action::Show(Page::Keys)),
            always("About whither", None, Action::Show(Page::About)),
        ]],
    ),
];

pub(super) fn all() -> impl Iterator<Item = &'static Command> {
    MENUS.iter().flat_map(|(_, groups)| groups.iter().copied().flatten())
}

impl Command {
    /// Such as `Ctrl+Shift+S`.
    pub fn keys(&self) -> Option<String> {
        let keys = self.shortcut?.format(&ModifierNames::NAMES, cfg!(target_os = "macos"));
        Some(keys.replace("Period", ".").replace("Slash", "/"))
    }
}

pub(super) fn menus(
    ui: &mut Ui,
    has_data: bool,
    preferences: &Preferences,
    actions: &mut Vec<Action>,
) {
    for (title, groups) in &MENUS {
        egui::Popup::menu(&ui.add(Button::new(*title).frame_when_inactive(false))).show(|ui| {
            ui.set_min_width(240.0);
            for (number, group) in groups.iter().enumerate() {
                (number > 0).then(|| ui.separator());
                for command in *group {
                    let entry =
                        Button::new(command.name).shortcut_text(command.keys().unwrap_or_default());
                    let entry = ui.add_enabled(has_data || !command.needs_data, entry);
                    if entry.accessible_name(command.name).clicked() {
                        actions.push(command.action.clone());
                    }
                    if command.action == Action::AskForPath {
                        ui.add_enabled_ui(!preferences.recent.is_empty(), |ui| {
                            recent(ui, preferences, actions)
                        });
                    }
                }
            }
        });
    }
}

fn recent(ui: &mut Ui, preferences: &Preferences, actions: &mut Vec<Action>) {
    let list = |ui: &mut Ui| {
        for recent in &preferences.recent {
            if ui.button(recent.name()).on_hover_text(recent.folder()).clicked() {
                actions.push(Action::Open(recent.0.clone()));
            }
        }
        ui.separator();
        actions.extend(ui.button("Clear this list").clicked().then_some(Action::ForgetRecent));
    };
    let button = Button::new("Open recent").right_text(super::theme::icon::RIGHT);
    let (button, _) = egui::containers::menu::SubMenuButton::from_button(button).ui(ui, list);
    button.accessible_name("Open recent");
}

/// What the keyboard and dropped files ask for.
pub(super) fn asked(ctx: &Context) -> Vec<Action> {
    // A text field has an undo of its own, and a whole drag is one step.
    let is_editing = ctx.text_edit_focused() || ctx.dragged_id().is_some();
    let is_typing =
        ctx.text_edit_focused() || ctx.memory(|memory| memory.top_modal_layer().is_some());
    let mut commands: Vec<_> = all()
        .filter(|command| !(is_editing && matches!(command.action, Action::Undo | Action::Redo)))
        .filter_map(|command| Some((command.shortcut?, &command.action)))
        .filter(|(keys, _)| !is_typing || keys.modifiers.command || keys.logical_key == Key::F1)
        .collect();
    // A shortcut without Shift also takes the key with it.
    commands.sort_by_key(|(shortcut, _)| !shortcut.modifiers.shift);
    ctx.input_mut(|input| {
        let dropped: Vec<_> =
            input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect();
        let pressed = commands.into_iter().filter(|(shortcut, _)| input.consume_shortcut(shortcut));
        let actions = pressed.map(|(_, action)| action.clone());
        actions.chain((!dropped.is_empty()).then_some(Action::Open(dropped))).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_shortcut_stands_twice_and_the_manual_has_each() {
        let (manual, mut seen) =
            (include_str!("../../docs/window.md"), std::collections::HashSet::new());
        for command in all() {
            let Some(keys) = command.keys().map(|keys| keys.replace("Cmd", "Ctrl")) else {
                continue;
            };
            assert!(
                matches!(command.action, Action::Switch(_)) || manual.contains(&keys),
                "{keys}"
            );
            assert!(seen.insert(keys), "{}", command.name);
        }
    }
}
