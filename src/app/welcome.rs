//! The first screen: the two samples, the ways to open one's own data, and what was open lately.

use egui::{Align, Button, Frame, Layout, Rect, RichText, Sense, Ui, UiBuilder, vec2};

use super::theme::{GAP_L, GAP_M, GAP_S, GAP_XL, GAP_XS, RADIUS, ROW, TEXT, bold, icon, tokens};
use super::widgets::{badge, note};
use super::{Action, Opening};
use crate::core::{Recent, Sample};

const SIZE: egui::Vec2 = vec2(640.0, 440.0);
const MOST_RECENT: usize = 4;

pub(super) fn show(
    ui: &mut Ui,
    opening: &mut Opening,
    recent: &[Recent],
    actions: &mut Vec<Action>,
) {
    let t = tokens(ui);
    ui.painter().rect_filled(ui.max_rect(), 0, t.panel);
    if opening.is_reading() {
        let text = RichText::new("Reading…").size(16.0).color(t.weak);
        ui.centered_and_justified(|ui| ui.label(text));
        return;
    }
    // As many as the window has room for, under their title.
    let fitting = ((ui.max_rect().height() - SIZE.y) / (ROW + GAP_XS)) as usize;
    let recent = &recent[..recent.len().min(MOST_RECENT).min(fitting.saturating_sub(3))];
    let rows = if recent.is_empty() { 0 } else { recent.len() + 2 };
    let size = SIZE + vec2(0.0, rows as f32 * (ROW + GAP_XS));
    ui.scope_builder(UiBuilder::new().max_rect(Rect::from_center_size(ui.max_rect().center(), size)), |ui| {
        ui.spacing_mut().item_spacing = vec2(GAP_M, GAP_S);
        ui.label(RichText::new("whither").font(bold(40.0)).color(t.strong));
        ui.label(RichText::new("Where things went, and where they are going.").size(16.0).color(t.weak));

        section(ui, "Try a sample");
        ui.columns_const(|columns: &mut [Ui; 2]| {
            for (ui, sample) in columns.iter_mut().zip(Sample::ALL) {
                if sample_card(ui, sample).clicked() {
                    actions.push(Action::Open(vec![sample.input()]));
                }
            }
        });

        section(ui, "Open your own");
        ui.allocate_ui_with_layout(vec2(SIZE.x, GAP_XL + GAP_XS), Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = GAP_S;
            for (icon, name, action) in [(icon::FILE, "Files…", Action::ChooseFiles), (icon::FOLDER, "Folders…", Action::ChooseFolder)] {
                if ui.add_sized([100.0, GAP_XL + GAP_XS], Button::new((icon, name))).clicked() {
                    actions.push(action);
                }
            }
            opening.path_field(ui, actions);
        });
        note(ui, "Or drop them on this window. Tables, workbooks, Parquet, GPX, KML, FIT, GeoJSON, Google's Timeline and more are read, also in archives. Your data never leaves this computer.");

        if !recent.is_empty() {
            section(ui, "Recent");
            ui.spacing_mut().item_spacing.y = GAP_XS;
        }
        for recent in recent {
            ui.horizontal(|ui| {
                actions.extend(ui.link(recent.name()).clicked().then(|| Action::Open(recent.0.clone())));
                ui.add(egui::Label::new(RichText::new(recent.folder()).small().color(t.weak)).truncate());
            });
        }
    });
}

fn section(ui: &mut Ui, title: &str) {
    ui.add_space(GAP_XL);
    ui.label(RichText::new(title).font(bold(TEXT)).color(tokens(ui).strong));
}

fn sample_card(ui: &mut Ui, sample: Sample) -> egui::Response {
    let t = tokens(ui);
    let (icon, text) = match sample {
        Sample::Harbour => (
            icon::BOAT,
            "A week of ferries, tugs and cargo ships, from their own position reports.",
        ),
        Sample::City => (
            icon::TAXI,
            "Taxis leaving a station, and four commuters over four weeks, on real streets.",
        ),
    };
    let (kind, colour) =
        if sample.is_simulated() { ("Simulated", t.warning) } else { ("Real", t.weak) };
    let card = UiBuilder::new().sense(Sense::click()).layout(Layout::top_down(Align::Min));
    let card = ui.scope_builder(card, |ui| {
        let is_pointed_at = ui.response().hovered() || ui.response().has_focus();
        let edge = if is_pointed_at { t.accent } else { t.line };
        let frame = Frame::new().fill(t.bar).stroke((1.0, edge)).corner_radius(2 * RADIUS);
        frame.inner_margin(GAP_L).show(ui, |ui| {
            ui.take_available_width();
            ui.horizontal(|ui| {
                ui.label(RichText::new(icon).size(32.0).color(t.accent));
                ui.with_layout(Layout::right_to_left(Align::Min), |ui| badge(ui, kind, colour));
            });
            ui.label(RichText::new(sample.title()).font(bold(15.0)).color(t.strong));
            ui.label(RichText::new(text).color(t.weak));
        });
    });
    let name = format!("Open {}", sample.title());
    card.response
        .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &name));
    card.response.on_hover_cursor(egui::CursorIcon::PointingHand)
}
