//! The panels of a workspace, and the text that fills them.

use egui::{
    Align, CentralPanel, Color32, Frame, InnerResponse, Label, Layout, Margin, Panel, Response,
    RichText, ScrollArea, Ui, vec2,
};

use super::Fold;
use crate::app::theme::{
    GAP_L, GAP_M, GAP_S, GAP_XL, GAP_XS, RADIUS, ROW, SIDE_PANEL, SMALL_TEXT, TEXT, bold, tokens,
};

pub fn settings_panel(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    side(Panel::left("settings"), Fold::Left, ui, contents);
}

pub fn inspector(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    side(Panel::right("inspector"), Fold::Right, ui, contents);
}

fn side(panel: Panel, fold: Fold, ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let size = vec2(SIDE_PANEL, ui.available_height());
    let Some(contents) = fold.unless_folded(ui, size, contents) else { return };
    let frame = Frame::new().fill(tokens(ui).panel);
    panel.exact_size(SIDE_PANEL).resizable(false).frame(frame).show(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let margin = Margin { top: 0, ..Margin::same(GAP_L as i8) };
            Frame::new().inner_margin(margin).show(ui, |ui| {
                ui.set_width(SIDE_PANEL - 2.0 * GAP_L - 1.0);
                contents(ui);
            });
            super::focus::follow_focus(ui);
        });
    });
}

/// A narrower [`inspector`], for a list that scrolls by itself.
pub fn list_panel(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(tokens(ui).panel).inner_margin(Margin::symmetric(GAP_M as i8, 0));
    let size = vec2(SIDE_PANEL - GAP_XL - GAP_L, ui.available_height());
    let Some(contents) = Fold::Right.unless_folded(ui, size, contents) else { return };
    let panel = Panel::right("list").exact_size(size.x).resizable(false);
    panel.frame(frame).show(ui, contents);
}

/// The middle of the window, where there is no map.
pub fn page(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(tokens(ui).panel).inner_margin(GAP_L);
    CentralPanel::no_frame().frame(frame).show(ui, contents);
}

/// Under the map.
pub fn plots_panel(ui: &mut Ui, id: &str, extra_height: f32, contents: impl FnOnce(&mut Ui)) {
    let margin = Margin::symmetric(GAP_L as i8, GAP_S as i8);
    let frame = Frame::new().fill(tokens(ui).panel).inner_margin(margin);
    let height = (ui.available_height() * 0.27).clamp(170.0, 300.0) + extra_height;
    let size = vec2(ui.available_width(), height);
    let Some(contents) = Fold::Lower.unless_folded(ui, size, contents) else { return };
    let heights = 140.0..=(ui.available_height() * 0.6).max(140.0);
    let panel = Panel::bottom(id).resizable(true).default_size(height).size_range(heights);
    panel.frame(frame).show(ui, |ui| {
        ui.take_available_space();
        ui.spacing_mut().item_spacing.x = GAP_XL;
        contents(ui);
    });
}

/// One row of controls above or below the map.
pub fn tool_bar(panel: Panel, ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(tokens(ui).panel).inner_margin(Margin::symmetric(GAP_S as i8, 0));
    let panel = panel.exact_size(ROW + GAP_M).resizable(false).frame(frame);
    panel.show(ui, |ui| ui.horizontal_centered(contents));
}

/// Over the whole width.
pub fn row<R>(ui: &mut Ui, height: f32, contents: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
    let size = vec2(ui.available_width(), height);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), contents)
}

pub fn row_from_right<R>(
    ui: &mut Ui,
    height: f32,
    contents: impl FnOnce(&mut Ui) -> R,
) -> InnerResponse<R> {
    let size = vec2(ui.available_width(), height);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), contents)
}

/// In what is left of a row.
pub fn from_right<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
    ui.with_layout(Layout::right_to_left(Align::Center), contents)
}

pub fn full_width(ui: &mut Ui, widget: impl egui::Widget) -> Response {
    ui.add_sized([ui.available_width(), ROW], widget)
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(GAP_L);
    ui.add(Label::new(RichText::new(text).font(bold(TEXT)).color(tokens(ui).strong)).truncate());
    ui.add_space(GAP_XS);
}

/// A quiet sentence.
pub fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(Label::new(RichText::new(text).size(SMALL_TEXT).color(tokens(ui).weak)).wrap())
}

/// A sentence that must not be missed.
pub fn warning(ui: &mut Ui, text: impl Into<String>) {
    ui.add(Label::new(RichText::new(text).size(SMALL_TEXT).color(tokens(ui).warning)).wrap());
}

/// At the top of a panel whose results do not answer the settings yet.
pub fn stale_note(ui: &mut Ui, is_stale: bool) {
    if is_stale {
        ui.add_space(GAP_L);
        warning(ui, "These results are still those of the settings before.");
    }
}

/// A name on the left and its value on the right.
pub fn fact(ui: &mut Ui, name: &str, value: impl Into<String>) -> Response {
    let row = row(ui, ROW - GAP_XS, |ui| {
        let name = ui.label(RichText::new(name).color(tokens(ui).weak));
        from_right(ui, |ui| ui.add(Label::new(value.into()).truncate()));
        name
    });
    row.inner
}

/// A row of a small table: `first` on the left, and `cells` right-aligned in columns of `width`.
pub fn columns_row(ui: &mut Ui, width: f32, cells: &[RichText], first: impl FnOnce(&mut Ui)) {
    let height = ROW - GAP_XS;
    row_from_right(ui, height, |ui| {
        ui.spacing_mut().interact_size.y = height;
        for cell in cells.iter().rev() {
            let size = vec2(width - GAP_S, height);
            ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
                ui.set_min_width(size.x);
                ui.add(Label::new(cell.clone()).extend());
            });
        }
        ui.with_layout(Layout::left_to_right(Align::Center), first);
    });
}

pub fn card<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().stroke((1.0, tokens(ui).line)).corner_radius(RADIUS);
    let shown = frame.inner_margin(Margin::symmetric(GAP_M as i8, GAP_S as i8)).show(ui, |ui| {
        ui.take_available_width();
        contents(ui)
    });
    shown.inner
}

pub fn badge(ui: &mut Ui, text: &str, colour: Color32) -> Response {
    let galley = ui.painter().layout_no_wrap(text.to_owned(), bold(SMALL_TEXT), colour);
    let (rect, response) =
        ui.allocate_exact_size(galley.size() + vec2(GAP_M, GAP_XS), egui::Sense::hover());
    ui.painter().rect_stroke(rect, RADIUS, (1.0, colour), egui::StrokeKind::Inside);
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, colour);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Label, true, text));
    response
}

/// The titles above some [`columns_row`]s.
pub fn columns_titles(ui: &mut Ui, width: f32, first: &str, titles: &[&str]) {
    let small = |title: &str| RichText::new(title).size(SMALL_TEXT).color(tokens(ui).weak);
    let (first, cells) =
        (small(first), titles.iter().map(|title| small(title)).collect::<Vec<_>>());
    columns_row(ui, width, &cells, |ui| drop(ui.label(first)));
}
