//! The bar at the top, with the menu and the workspaces, and the status bar.

use egui::{
    Align, Button, Frame, Key, KeyboardShortcut, Label, Layout, Margin, Modifiers, Panel,
    ProgressBar, Rect, RichText, Theme, Ui, UiBuilder, vec2,
};

use super::theme::{GAP_L, GAP_M, GAP_S, GAP_XS, ROW, SMALL_TEXT, bold, icon, tokens};
use super::widgets::{badge, icon_button};
use super::{Action, Session};
use crate::geo::LatLon;
use crate::numbers::duration;
use crate::scene::Workspace;
use crate::worker::{Lane, Worker};

/// Each entry's key goes with Ctrl, or Cmd on a Mac.
pub(super) const FILE_MENU: [(&str, Option<Key>, Action); 11] = [
    ("Open files…", Some(Key::O), Action::ChooseFiles),
    ("Open folders…", None, Action::ChooseFolder),
    ("Open a path…", Some(Key::L), Action::AskForPath),
    ("How the data is read…", Some(Key::R), Action::Reconsider),
    ("Save project", Some(Key::S), Action::SaveProject),
    ("Save project as…", None, Action::SaveProjectAs),
    ("Export…", Some(Key::E), Action::Export),
    ("Copy the window as image", Some(Key::I), Action::CopyView),
    ("Base map and overlay…", Some(Key::B), Action::ChooseBaseMap),
    ("Close", Some(Key::W), Action::Close),
    ("Quit", Some(Key::Q), Action::Quit),
];
const TAB_WIDTH: f32 = 84.0;

fn bar(panel: Panel, ui: &mut Ui, height: f32, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(tokens(ui).bar).inner_margin(Margin::symmetric(GAP_L as i8, 0));
    panel
        .exact_size(height)
        .resizable(false)
        .frame(frame)
        .show(ui, |ui| ui.horizontal_centered(contents));
}

pub(super) fn top(ui: &mut Ui, session: Option<&Session>, actions: &mut Vec<Action>) {
    bar(Panel::top("top"), ui, ROW + GAP_L, |ui| {
        let t = tokens(ui);
        let tabs = Rect::from_center_size(
            ui.max_rect().center(),
            vec2((TAB_WIDTH + GAP_XS) * Workspace::ALL.len() as f32, ROW + GAP_XS),
        );
        ui.label(RichText::new("whither").font(bold(16.0)).color(t.strong));
        ui.add_space(GAP_S);
        egui::Popup::menu(&ui.add(Button::new("File").frame_when_inactive(false)))
            .show(|ui| file_menu(ui, actions));

        let right = ui.max_rect().with_min_x(tabs.right() + GAP_L);
        ui.scope_builder(
            UiBuilder::new().max_rect(right).layout(Layout::right_to_left(Align::Center)),
            |ui| {
                let (icon, name, other) = if ui.visuals().dark_mode {
                    (icon::SUN, "Light theme", Theme::Light)
                } else {
                    (icon::MOON, "Dark theme", Theme::Dark)
                };
                if icon_button(ui, icon, name).clicked() {
                    ui.ctx().set_theme(other);
                }
                let Some(session) = session else { return };
                if let Some(sample) =
                    session.loaded.samples.iter().find(|sample| sample.is_simulated())
                {
                    badge(ui, "Simulated", t.warning).on_hover_text(sample.provenance());
                }
                ui.add(Label::new(RichText::new(session.title()).color(t.weak)).truncate());
            },
        );

        let Some(session) = session else { return };
        ui.scope_builder(UiBuilder::new().max_rect(tabs), |ui| {
            ui.spacing_mut().item_spacing.x = GAP_XS;
            for workspace in Workspace::ALL {
                let tab = Button::selectable(
                    session.document.project.view.workspace == workspace,
                    workspace.title(),
                );
                if ui
                    .add_sized([TAB_WIDTH, tabs.height()], tab)
                    .on_hover_text(workspace.question())
                    .clicked()
                {
                    actions.push(Action::Switch(workspace));
                }
            }
        });
    });
}

fn file_menu(ui: &mut Ui, actions: &mut Vec<Action>) {
    ui.set_min_width(220.0);
    for (name, key, action) in FILE_MENU {
        let shortcut = key.map(|key| {
            KeyboardShortcut::new(Modifiers::COMMAND, key)
                .format(&egui::ModifierNames::NAMES, cfg!(target_os = "macos"))
        });
        if ui.add(Button::new(name).shortcut_text(shortcut.unwrap_or_default())).clicked() {
            actions.push(action);
        }
    }
}

pub(super) fn status(
    ui: &mut Ui,
    worker: &Worker,
    notice: Option<String>,
    pointer: Option<LatLon>,
    actions: &mut Vec<Action>,
) {
    bar(Panel::bottom("status"), ui, ROW + GAP_XS, |ui| {
        let t = tokens(ui);
        let small = |text: String| RichText::new(text).size(SMALL_TEXT).color(t.weak);
        // A job that is over in a blink would only make the bar flicker.
        let slow: Vec<_> = worker
            .jobs()
            .into_iter()
            .filter(|job| job.lane != Lane::Drawing && job.started.elapsed().as_millis() > 250)
            .collect();
        if let Some(job) = slow
            .iter()
            .max_by_key(|job| (job.lane == Lane::Analysis, job.watch.progress().1.is_some()))
        {
            let (activity, share) = job.watch.progress();
            if ui.add(Button::new(RichText::new("Cancel").size(SMALL_TEXT)).small()).clicked() {
                actions.push(Action::Cancel);
            }
            ui.label(small(format!("{activity}…")).color(t.text));
            if let Some(share) = share {
                ui.add(
                    ProgressBar::new(share)
                        .desired_width(160.0)
                        .desired_height(GAP_XS)
                        .fill(t.accent),
                )
                .accessible_name(activity);
            }
            ui.label(small(format!("{} s", job.started.elapsed().as_secs())));
        } else if let Some((name, took)) = worker.last_finished() {
            ui.label(small(format!("{name} took {}", duration(took.as_secs_f64()))));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 2.0 * GAP_M;
            let position = pointer.map(|LatLon { lat, lon }| format!("{lat:.5}, {lon:.5}"));
            for text in notice.into_iter().chain(position) {
                ui.label(small(text));
            }
        });
    });
}
