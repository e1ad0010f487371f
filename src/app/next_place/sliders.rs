//! The settings of next places.

use egui::{CollapsingHeader, Ui};

use crate::app::context::ViewContext;
use crate::app::places::choose_method;
use crate::app::theme::{GAP_S, GAP_XS};
use crate::app::widgets::{checkbox, combo, heading, note, segmented};
use crate::core::numbers::{count, counted};
use crate::core::scene::NextPlaceMode;
use crate::core::{Histories, Sequence};

pub(super) fn show(ui: &mut Ui, cx: &mut ViewContext, histories: Option<&Histories>) {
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
    let sliders = [
        ("window", mode != NextPlaceMode::Windows),
        ("hidden", true),
        ("epochs", true),
        ("seeds", mode != NextPlaceMode::Replay),
    ];
    sliders.into_iter().filter(|(_, is_read)| *is_read).for_each(|(name, _)| cx.slider(ui, name));

    let settings = &mut cx.settings.next_place;
    heading(ui, "What a step is");
    let sequences = [(Sequence::Visits, "A change of place"), (Sequence::Fixes, "Every fix")];
    segmented(ui, &mut settings.sequence, &sequences);
    if settings.sequence == Sequence::Fixes {
        note(ui, "Most fixes are where the one before was, so staying put scores well.");
    }
    ui.add_space(GAP_S);
    cx.slider(ui, "visit-radius");
    choose_method(ui, "Places by", &mut cx.settings.next_place.method);
    let Some(Histories { method, left_out, .. }) = histories else { return };
    note(ui, format!("{}, in the first 80% of the fixes. Tune it under Places.", method.values()));
    if !left_out.is_empty() {
        const MOST_NAMED: usize = 200;
        ui.add_space(GAP_S);
        let header =
            CollapsingHeader::new(format!("{} left out", counted(left_out.len(), "object")));
        header.id_salt("left out").show_unindented(ui, |ui| {
            left_out.iter().take(MOST_NAMED).for_each(|short| drop(note(ui, short.to_string())));
            if left_out.len() > MOST_NAMED {
                note(ui, format!("and {} more", count(left_out.len() - MOST_NAMED)));
            }
        });
    }
}
