//! The parts of the inspector that the modes of Predict share.

use egui::{Button, Color32, RichText, Sense, Stroke, Ui, Vec2};

use crate::app::context::ViewContext;
use crate::app::map::markers;
use crate::app::theme::{self, GAP_M, GAP_XS, tokens};
use crate::app::widgets::{columns_row, columns_titles, combo, heading, warning, worded};

use crate::core::scene::marks;
use crate::core::{Estimate, Predictor};

const COLUMN: f32 = 64.0;

/// A row for each predictor, whose name shows or hides it.
pub(super) fn predictors(
    ui: &mut Ui,
    cx: &mut ViewContext,
    titles: [&str; 2],
    cells: impl Fn(Predictor) -> [Option<String>; 2],
) {
    let t = tokens(ui);
    columns_titles(ui, COLUMN, "", &titles);
    for predictor in Predictor::ALL {
        let cells =
            cells(predictor).map(|cell| RichText::new(cell.unwrap_or("–".into())).color(t.strong));
        columns_row(ui, COLUMN, &cells, |ui| switch(ui, predictor, &mut cx.view.hidden_predictors));
    }
    ui.add_space(GAP_XS);
}

fn switch(ui: &mut Ui, predictor: Predictor, hidden: &mut Vec<Predictor>) {
    let (t, is_shown) = (tokens(ui), !hidden.contains(&predictor));
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(GAP_M), Sense::hover());
    let colour = theme::colour(marks::colour(predictor, t.tone));
    let fill = if is_shown { colour } else { Color32::TRANSPARENT };
    let (corners, paint) = (marks::marker(predictor).corners, (fill, Stroke::new(1.0, colour)));
    ui.painter().add(markers::marker(corners, rect.center(), 5.5, paint));
    let tip = clap::ValueEnum::to_possible_value(&predictor)
        .and_then(|value| Some(value.get_help()?.to_string()))
        .unwrap_or_default();
    ui.spacing_mut().button_padding = Vec2::ZERO;
    let name = RichText::new(predictor.name()).color(if is_shown { t.text } else { t.weak });
    let verb = if is_shown { "Hide" } else { "Show" };
    let button = ui.add(Button::new(name).frame(false));
    let button = button.accessible_name(format!("{verb} {}", predictor.name()));
    if button.on_hover_text(format!("{tip}. Click to {} it.", verb.to_lowercase())).clicked() {
        hidden.retain(|&other| other != predictor);
        hidden.extend(is_shown.then_some(predictor));
    }
}

/// What may surprise when the models learn from this many trips.
pub(super) fn advice(ui: &mut Ui, cx: &ViewContext, trips: usize) {
    cx.predicting().advice(&Predictor::ALL, trips).iter().for_each(|one| warning(ui, worded(one)));
}

/// Chooses the predictor that the map is about.
pub(super) fn explained(ui: &mut Ui, cx: &mut ViewContext) {
    let choices = Predictor::ALL.map(|predictor| (predictor, predictor.name()));
    heading(ui, "On the map");
    combo(ui, "Predictor", &mut cx.view.explained, &choices);
    ui.add_space(GAP_XS);
}

pub(super) fn not_trained(ui: &mut Ui, predictor: Predictor) {
    warning(ui, format!("{} is not trained yet, so the map shows neighbours.", predictor.name()));
}

/// Such as `-320 m (-341 to -298)`.
pub(super) fn difference(Estimate { value, low, high }: Estimate) -> String {
    format!("{value:+.0} m ({low:+.0} to {high:+.0})").replace('-', "−")
}
