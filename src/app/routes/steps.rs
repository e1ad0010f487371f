//! The list of steps: add, remove, reorder and tune.

use egui::{Align, Button, Layout, Popup, RichText, Ui};

use crate::analysis::routes::{Criterion, Routes, Step, Steps};
use crate::app::session::ViewContext;
use crate::app::theme::{GAP_XS, ROW, SMALL_TEXT, TEXT, bold, icon, tokens};
use crate::app::widgets::{NumberSlider, card, icon_button, note, warning};
use crate::numbers::{count, significant};

const MOST_STEPS: usize = 8;
const WHY_HOURS_ARE_FEWER: &str = "Groups join whole, and only within this limit (complete linkage). So 6 h can give groups of four hours: two of those reach 7 h apart.";

enum Edit {
    /// With the step after it.
    Swap(usize),
    Remove(usize),
    Add(Step),
}

/// `last` is the newest result, with the steps that gave it.
pub fn edit_steps(ui: &mut Ui, cx: &mut ViewContext, last: Option<(&Steps, &Routes)>) {
    let before = cx.settings.predict.steps_for(&cx.projected.data);
    let (mut steps, mut edit) = (before.clone(), None);
    for number in 0..steps.0.len() {
        let criterion = steps.0[number].criterion;
        let result = last
            .filter(|(steps, _)| {
                steps.0.get(number).is_some_and(|step| step.criterion == criterion)
            })
            .map(|(_, routes)| routes);
        ui.add_space(GAP_XS);
        ui.push_id(number, |ui| {
            card(ui, |ui| {
                let clusters = result.map(|routes| routes.levels[number].len());
                edit = edit.take().or(header(ui, &steps, number, clusters));
                let first =
                    result.map_or(criterion.usual_value(), |routes| routes.first_values[number]);
                slider(criterion, first, cx.projected.data.trip_count()).show(
                    ui,
                    &mut steps.0[number].value,
                    first,
                );
                if criterion == Criterion::Hour {
                    note(ui, WHY_HOURS_ARE_FEWER);
                }
            });
        });
    }
    ui.add_space(GAP_XS);
    let add = ui.add_enabled_ui(steps.0.len() < MOST_STEPS, |ui| {
        ui.add_sized([ui.available_width(), ROW], Button::new((icon::PLUS, "Add a step")))
    });
    Popup::menu(&add.inner.accessible_name("Add a step")).width(ui.available_width()).show(|ui| {
        let plain = Criterion::ALL
            .into_iter()
            .filter(|&criterion| criterion != Criterion::Column)
            .map(|criterion| Step::new(criterion, None));
        let columns = cx
            .projected
            .attributes
            .iter()
            .map(|name| Step { column: name.clone(), ..Step::new(Criterion::Column, None) });
        for step in plain.chain(columns) {
            let button = Button::new(title(&step)).shortcut_text(step.criterion.name()).truncate();
            if ui.add(button).accessible_name(format!("Add {}", step.name())).clicked() {
                edit = Some(Edit::Add(step));
            }
        }
    });
    if let Some(sentence) = steps.too_many_clusters(cx.projected.data.trip_count()) {
        warning(ui, sentence);
    }
    match edit {
        Some(Edit::Swap(number)) => steps.0.swap(number, number + 1),
        Some(Edit::Remove(number)) => drop(steps.0.remove(number)),
        Some(Edit::Add(step)) => steps.0.push(step),
        None => {}
    }
    if steps != before {
        cx.settings.predict.steps = Some(steps);
    }
}

fn title(step: &Step) -> String {
    let title = match step.criterion {
        Criterion::Column => &step.column,
        Criterion::Origin => "Origin",
        Criterion::Sspd => "Shape",
        Criterion::Hour => "Hour",
        Criterion::Day => "Weekday",
        Criterion::Destination => "Destination",
    };
    title.chars().take(16).collect()
}

fn header(ui: &mut Ui, steps: &Steps, number: usize, clusters: Option<usize>) -> Option<Edit> {
    let (t, total) = (tokens(ui), steps.0.len());
    let mut edit = None;
    ui.horizontal(|ui| {
        ui.label(RichText::new(title(&steps.0[number])).font(bold(TEXT)).color(t.strong));
        if let Some(clusters) = clusters {
            ui.label(
                RichText::new(format!("→ {}", count(clusters))).size(SMALL_TEXT).color(t.weak),
            )
            .on_hover_text("The clusters after this step.");
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            for (icon, verb, is_possible, asked) in [
                (icon::CLOSE, "Remove", total > 1, Edit::Remove(number)),
                (icon::DOWN, "Move down", number + 1 < total, Edit::Swap(number)),
                (icon::UP, "Move up", number > 0, Edit::Swap(number.saturating_sub(1))),
            ] {
                if ui
                    .add_enabled_ui(is_possible, |ui| {
                        icon_button(ui, icon, &format!("{verb}: {}", steps.0[number].name()))
                    })
                    .inner
                    .clicked()
                {
                    edit = Some(asked);
                }
            }
        });
    });
    edit
}

fn slider(criterion: Criterion, first: f64, trips: usize) -> NumberSlider<'static> {
    match criterion {
        Criterion::Sspd => {
            let tip = "Splits each cluster into at most this many, by the distance between the trips' paths (SSPD). It is blind to direction: for traffic both ways, put Destination first.";
            NumberSlider::new("Clusters", "", 1.0..=trips.clamp(2, 100) as f64, tip).whole()
        }
        Criterion::Hour => NumberSlider::new(
            "Hours apart",
            "h",
            0.0..=12.0,
            "The trips of a cluster start at most this many hours apart, around the clock.",
        )
        .whole(),
        Criterion::Day => NumberSlider::new(
            "Days apart",
            "d",
            0.0..=3.0,
            "The trips of a cluster start at most this many weekdays apart, around the week.",
        )
        .whole(),
        Criterion::Destination => NumberSlider::new("Ends apart", "m", around(first), "The trips of a cluster end at most this far from each other.").logarithmic(),
        Criterion::Origin => NumberSlider::new("Starts apart", "m", around(first), "The trips of a cluster start at most this far from each other.").logarithmic(),
        Criterion::Column => NumberSlider::new("Values apart", "", 0.0..=100.0, "Numbers in a cluster differ by at most this much. Texts must be equal, whatever it is.").logarithmic(),
    }
}

fn around(metres: f64) -> std::ops::RangeInclusive<f64> {
    significant(metres / 20.0, 1)..=significant(metres * 20.0, 1)
}
