//! The bar at the top, with the menus and the workspaces, and the status bar.

use egui::{
    Align, Button, Frame, Label, Layout, Margin, Panel, ProgressBar, Rect, RichText, Ui, UiBuilder,
    vec2,
};

use super::commands::{self, Page};
use super::theme::{GAP_L, GAP_M, GAP_S, GAP_XS, ROW, SMALL_TEXT, bold, icon, tokens};
use super::widgets::{Fold, badge, fold_button, from_right, icon_button};
use super::{Action, Session};
use crate::core::geo::LatLon;
use crate::core::numbers::duration;
use crate::core::scene::Workspace;
use crate::core::{Lane, Preferences, Worker};

const TAB_WIDTH: f32 = 84.0;

fn bar(panel: Panel, ui: &mut Ui, height: f32, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(tokens(ui).bar).inner_margin(Margin::symmetric(GAP_L as i8, 0));
    let panel = panel.exact_size(height).resizable(false).frame(frame);
    panel.show(ui, |ui| ui.horizontal_centered(contents));
}

pub(super) fn top(
    ui: &mut Ui,
    session: Option<&Session>,
    preferences: &Preferences,
    actions: &mut Vec<Action>,
) {
    bar(Panel::top("top"), ui, ROW + GAP_L, |ui| {
        let t = tokens(ui);
        ui.label(RichText::new("whither").font(bold(16.0)).color(t.strong));
        ui.spacing_mut().item_spacing.x = 0.0;
        commands::menus(ui, session.is_some(), preferences, actions);
        ui.spacing_mut().item_spacing.x = GAP_S;
        let size = vec2((TAB_WIDTH + GAP_XS) * Workspace::ALL.len() as f32, ROW + GAP_XS);
        let tabs = Rect::from_center_size(ui.max_rect().center(), size);
        let tabs =
            tabs.translate(vec2((ui.min_rect().right() + GAP_S - tabs.left()).max(0.0), 0.0));

        if let Some(session) = session {
            ui.scope_builder(UiBuilder::new().max_rect(tabs), |ui| {
                ui.spacing_mut().item_spacing.x = GAP_XS;
                for workspace in Workspace::ALL {
                    let is_open = session.document.project.view.workspace == workspace;
                    let tab = Button::selectable(is_open, workspace.title());
                    let tab = ui.add_sized([TAB_WIDTH, tabs.height()], tab);
                    if tab.on_hover_text(workspace.question()).clicked() {
                        actions.push(Action::Switch(workspace));
                    }
                }
            });
        }

        let right = ui.max_rect().with_min_x(tabs.right() + GAP_L);
        let right = UiBuilder::new().max_rect(right).layout(Layout::right_to_left(Align::Center));
        ui.scope_builder(right, |ui| {
            let (icon, name) = match ui.visuals().dark_mode {
                true => (icon::SUN, "Light theme"),
                false => (icon::MOON, "Dark theme"),
            };
            actions.extend(icon_button(ui, icon, name).clicked().then_some(Action::SwitchTheme));
            let Some(session) = session else { return };
            let help = icon_button(ui, icon::QUESTION, "Explain this workspace");
            actions.extend(help.clicked().then_some(Action::Show(Page::Method)));
            let add =
                ui.add(Button::new((icon::PLUS, "Add to figure"))).accessible_name("Add to figure");
            let add = add.on_hover_text("Add what is shown to the page of the Figure workspace.");
            actions.extend(add.clicked().then_some(Action::AddToFigure));
            if let Some(sample) = session.source.samples.iter().find(|one| one.is_simulated()) {
                badge(ui, "Simulated", t.warning).on_hover_text(sample.provenance());
            }
            ui.add(Label::new(RichText::new(session.title()).color(t.weak)).truncate());
        });
    });
}

pub(super) fn status(
    ui: &mut Ui,
    (worker, session): (&Worker, Option<&Session>),
    notice: Option<String>,
    pointer: Option<LatLon>,
    actions: &mut Vec<Action>,
) {
    bar(Panel::bottom("status"), ui, ROW + GAP_XS, |ui| {
        let t = tokens(ui);
        let small = |text: String| RichText::new(text).size(SMALL_TEXT).color(t.weak);
        // A job that is over in a blink would only make the bar flicker.
        let mut slow = worker.jobs();
        slow.retain(|job| job.lane != Lane::Drawing && job.token.check().is_ok());
        slow.retain(|job| job.started.elapsed().as_millis() > 250);
        if let Some(job) = slow.iter().max_by_key(|job| {
            (matches!(job.lane, Lane::Foreground(_)), job.token.progress().1.is_some())
        }) {
            let (activity, share) = job.token.progress();
            if ui.add(Button::new(RichText::new("Cancel").size(SMALL_TEXT)).small()).clicked() {
                actions.push(Action::Cancel);
            }
            ui.label(small(format!("{activity}…")).color(t.text));
            if let Some(share) = share {
                let bar = ProgressBar::new(share).desired_width(160.0).desired_height(GAP_XS);
                ui.add(bar.fill(t.accent)).accessible_name(activity);
            }
            ui.label(small(format!("{} s", job.started.elapsed().as_secs())));
        } else if let Some((name, took)) = worker.last_finished() {
            ui.label(small(format!("{name} took {}", duration(took.as_secs_f64()))));
        }
        from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            if let Some(session) = session {
                [Fold::Right, Fold::Lower, Fold::Left]
                    .into_iter()
                    .for_each(|one| fold_button(ui, one));
                times(ui, session, actions);
                ui.add_space(GAP_L);
            }
            ui.spacing_mut().item_spacing.x = 2.0 * GAP_M;
            let position = pointer.map(|LatLon { lat, lon }| format!("{lat:.5}, {lon:.5}"));
            for text in notice.into_iter().chain(position) {
                ui.add(Label::new(small(text)).truncate());
            }
        });
    });
}

/// The switch of the timeline, and what it keeps off the maps, in a row from the right.
fn times(ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
    const LONGEST: usize = 70;
    let view = &session.document.project.view;
    let mut button = |text: String, name: &str, is_on: bool, action: Action| {
        let mut short: String = text.chars().take(LONGEST).collect();
        short += if short.len() < text.len() { "…" } else { "" };
        short += &if action == Action::SwitchTimeline {
            String::new()
        } else {
            format!("  {}", icon::CLOSE)
        };
        ui.add_space(GAP_XS);
        let button =
            ui.add(Button::selectable(is_on, RichText::new(short).size(SMALL_TEXT)).small());
        ui.ctx().accesskit_node_builder(button.id, |node| node.set_description(text));
        actions
            .extend(button.accessible_name(name).on_hover_text(name).clicked().then_some(action));
    };
    button("Timeline".into(), "Timeline", session.timeline.is_open(view), Action::SwitchTimeline);
    if !view.time.is_off() {
        button(
            format!("Showing only {}", view.time.words(&session.zone())),
            "Show all times",
            true,
            Action::ShowAllTimes,
        );
    }
    view.split.as_ref().inspect(|split| {
        button(format!("Split by {split}"), "Show one map", true, Action::ShowOneMap)
    });
}
