//! The settings of next places.

use egui::{CollapsingHeader, Ui};

use crate::analysis::next_place::{Histories, Sequence};
use crate::app::session::ViewContext;
use crate::app::theme::{GAP_S, GAP_XS};
use crate::app::widgets::{NumberSlider, checkbox, combo, heading, note, segmented};
use crate::engine::{NextPlaceSettings, PlaceMethod};
use crate::numbers::{count, counted};
use crate::scene::NextPlaceMode;

const METHODS: [(PlaceMethod, &str); 3] = [
    (PlaceMethod::DDbscan, "D-DBSCAN"),
    (PlaceMethod::Dbscan, "DBSCAN"),
    (PlaceMethod::StayPoints, "Stay points"),
];

pub(super) fn show(ui: &mut Ui, cx: &mut ViewContext, histories: Option<&Histories>) {
    let (settings, usual) = (&mut cx.settings.next_place, NextPlaceSettings::default());
    let (mode, view) = (cx.view.next_place_mode, &mut cx.view.next_place);
    heading(ui, "Network");
    if let Some(histories) = histories.filter(|_| mode == NextPlaceMode::Replay) {
        let objects: Vec<_> =
            histories.usable.iter().map(|history| &*history.object).enumerate().collect();
        let before = histories.number_of(view.object.as_deref());
        let mut number = before;
        combo(ui, "Object", &mut number, &objects);
        if number != before {
            view.object = Some(objects[number].1.into());
        }
        ui.add_space(GAP_XS);
        checkbox(ui, &mut view.semantic, "Semantic input")
            .on_hover_text("The network is told whether it is the weekend.");
        checkbox(ui, &mut view.attention, "Attention")
            .on_hover_text("The network gets the turn coefficient of each step.");
        ui.add_space(GAP_XS);
    }
    let training = &mut settings.training;
    if mode != NextPlaceMode::Windows {
        NumberSlider::new(
            "Window",
            "steps",
            1.0..=50.0,
            "The last steps, from which the next is predicted.",
        )
        .show_plain_count(ui, &mut training.window, usual.training.window);
    }
    NumberSlider::new("Hidden size", "units", 4.0..=128.0, "The size of the network's state.")
        .logarithmic()
        .show_plain_count(ui, &mut training.hidden, usual.training.hidden);
    NumberSlider::new(
        "Epochs",
        "",
        1.0..=300.0,
        "At most: training stops once the validation part no longer gains.",
    )
    .logarithmic()
    .show_plain_count(ui, &mut training.epochs, usual.training.epochs);
    *training = training.limited();
    if mode != NextPlaceMode::Replay {
        NumberSlider::new(
            "Seeds",
            "",
            1.0..=10.0,
            "How many times each network is trained, to show its spread.",
        )
        .show_plain_count(ui, &mut settings.seeds, usual.seeds);
        settings.seeds = settings.seeds.clamp(1, NextPlaceSettings::MOST_SEEDS);
    }

    heading(ui, "What a step is");
    segmented(
        ui,
        &mut settings.sequence,
        &[(Sequence::Visits, "A change of place"), (Sequence::Fixes, "Every fix")],
    );
    if settings.sequence == Sequence::Fixes {
        note(ui, "Most fixes are where the one before was, so staying put scores well.");
    }
    ui.add_space(GAP_S);
    let tip = "Passing this near a place is a visit. Places within twice this are merged.";
    NumberSlider::new("Visit radius", "m", 5.0..=5000.0, tip).logarithmic().show_plain(
        ui,
        &mut settings.visit_radius_m,
        usual.visit_radius_m,
    );
    combo(ui, "Places by", &mut settings.method, &METHODS);
    let Some(Histories { method, left_out, .. }) = histories else { return };
    note(ui, format!("{}, in the first 80% of the fixes. Tune it under Places.", method.values()));
    if !left_out.is_empty() {
        const MOST_NAMED: usize = 200;
        ui.add_space(GAP_S);
        CollapsingHeader::new(format!("{} left out", counted(left_out.len(), "object")))
            .id_salt("left out")
            .show_unindented(ui, |ui| {
                left_out
                    .iter()
                    .take(MOST_NAMED)
                    .for_each(|short| drop(note(ui, short.to_string())));
                if left_out.len() > MOST_NAMED {
                    note(ui, format!("and {} more", count(left_out.len() - MOST_NAMED)));
                }
            });
    }
}
