//! The list of steps: add, remove, reorder and tune.

use egui::{Button, Popup, RichText, Ui};

use super::RoutePrefetch;
use crate::app::context::ViewContext;
use crate::app::theme::{GAP_S, GAP_XS, SMALL_TEXT, TEXT, bold, icon, tokens};
use crate::app::widgets::{
    NumberSlider, card, curve_legend, from_right, full_width, icon_button, warning,
};
use crate::core::numbers::count;
use crate::core::scene::range_curve::CurveKind;
use crate::core::{Criterion, RouteTree, Step, Steps};

const MOST_STEPS: usize = 8;

enum Edit {
    /// With the step after it.
    Swap(usize),
    Remove(usize),
    Add(Step),
}

/// `last` is the newest result, with the steps that gave it.
pub fn edit_steps(
    ui: &mut Ui,
    cx: &mut ViewContext,
    prefetch: &mut RoutePrefetch,
    last: Option<(&Steps, &RouteTree)>,
) {
    let before = cx.predicting().steps();
    let (mut steps, mut edit, trips) = (before.clone(), None, cx.projected.data.trip_count());
    for number in 0..steps.0.len() {
        let criterion = steps.0[number].criterion;
        let is_same = |step: &Step| step.criterion == criterion;
        let result =
            last.filter(|last| last.0.0.get(number).is_some_and(is_same)).map(|last| last.1);
        ui.add_space(GAP_XS);
        ui.push_id(number, |ui| {
            card(ui, |ui| {
                let clusters = result.map(|routes| routes.levels[number].len());
                edit = edit.take().or(header(ui, &steps, number, clusters));
                let first =
                    result.map_or(criterion.usual_value(), |routes| routes.first_values[number]);
                let range = (criterion.range)(first, trips);
                let tip = [Some(criterion.tip), criterion.note]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(" ");
                let unit = if steps.is_left_to_each(number) { "at most" } else { criterion.unit };
                let slider = NumberSlider::new(criterion.slider, unit, range, &tip);
                let slider = if criterion.is_whole { slider.whole() } else { slider.logarithmic() };
                let name = format!("{number} {}", steps.0[number].name());
                let slider = prefetch.with_curve(slider, &name, (&before, number));
                slider.show(ui, &mut steps.0[number].value, first);
                ui.add_space(-GAP_S);
                curve_legend(ui, CurveKind::of_step(criterion));
            });
        });
    }
    ui.add_space(GAP_XS);
    let add = ui.add_enabled_ui(steps.0.len() < MOST_STEPS, |ui| {
        full_width(ui, Button::new((icon::PLUS, "Add a step")))
    });
    Popup::menu(&add.inner.accessible_name("Add a step")).width(ui.available_width()).show(|ui| {
        let plain = Criterion::all().filter(|&criterion| criterion != Criterion::COLUMN);
        let of_column =
            |name: &String| Step { column: name.clone(), ..Step::new(Criterion::COLUMN, None) };
        let columns = cx.projected.attributes.iter().map(of_column);
        for step in plain.map(|criterion| Step::new(criterion, None)).chain(columns) {
            let button = Button::new(title(&step)).shortcut_text(step.criterion.name).truncate();
            if ui.add(button).accessible_name(format!("Add {}", step.name())).clicked() {
                edit = Some(Edit::Add(step));
            }
        }
    });
    if let Some(sentence) = steps.too_many_clusters(trips) {
        warning(ui, sentence);
    }
    match edit {
        Some(Edit::Swap(number)) => steps.0.swap(number, number + 1),
        Some(Edit::Remove(number)) => drop(steps.0.remove(number)),
        Some(Edit::Add(step)) => steps.0.push(step),
        None => {}
    }
    prefetch.trace_curves(ui, cx);
    if steps != before {
        cx.settings.predict.steps = Some(steps);
    }
}

fn title(step: &Step) -> String {
    let title = if step.column.is_empty() { step.criterion.title } else { &step.column };
    title.chars().take(16).collect()
}

fn header(ui: &mut Ui, steps: &Steps, number: usize, clusters: Option<usize>) -> Option<Edit> {
    let (t, total) = (tokens(ui), steps.0.len());
    let mut edit = None;
    ui.horizontal(|ui| {
        ui.label(RichText::new(title(&steps.0[number])).font(bold(TEXT)).color(t.strong));
        if let Some(clusters) = clusters {
            let text = RichText::new(format!("→ {}", count(clusters)));
            ui.label(text.size(SMALL_TEXT).color(t.weak))
                .on_hover_text("The clusters after this step.");
        }
        from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for (icon, verb, is_possible, asked) in [
                (icon::CLOSE, "Remove", total > 1, Edit::Remove(number)),
                (icon::DOWN, "Move down", number + 1 < total, Edit::Swap(number)),
                (icon::UP, "Move up", number > 0, Edit::Swap(number.saturating_sub(1))),
            ] {
                let name = format!("{verb}: {}", steps.0[number].name());
                if ui.add_enabled_ui(is_possible, |ui| icon_button(ui, icon, &name)).inner.clicked()
                {
                    edit = Some(asked);
                }
            }
        });
    });
    edit
}
