//! The selected place in the inspector: its name, and what each side makes of it.

use egui::Ui;

use super::{SideMap, facts};
use crate::app::context::ViewContext;
use crate::app::widgets::{TextField, heading, note};
use crate::core::Staged;
use crate::core::numbers::{count, length};
use crate::core::scene::places::PlaceMarks;

/// A fix, not a place, so that it outlives a move of a slider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Selection {
    pub fix: usize,
    /// Where it was chosen, whose place gets a name.
    pub side: usize,
}

type Cell = fn(&PlaceMarks, usize) -> String;

const ROWS: [(&str, &str, Cell); 6] = [
    ("Rank", "Places are numbered from the one with most fixes.", |_, place| count(place + 1)),
    ("Visits", "How often an object came.", |all, place| count(all.visits[place].count)),
    ("Fixes", "The fixes in the place.", |all, place| count(all.found.places[place].fixes)),
    ("Across", "The diagonal of its bounding box.", |all, place| {
        length(all.found.places[place].bounds.diagonal_m())
    }),
    ("Latitude", "Of the mean of its fixes.", |all, place| {
        format!("{:.5}", all.found.places[place].centre.lat)
    }),
    ("Longitude", "Of the mean of its fixes.", |all, place| {
        format!("{:.5}", all.found.places[place].centre.lon)
    }),
];

#[derive(Default)]
pub(super) struct SelectedPlace {
    name: TextField,
    /// The place whose name is being typed. A click that ends the typing may select another.
    naming: Option<(Staged<PlaceMarks>, usize)>,
}

impl SelectedPlace {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        sides: &[SideMap; 2],
        selection: Option<Selection>,
    ) {
        heading(ui, "Selected place");
        let places = sides.each_ref().map(|side| {
            let marks = side.marks()?;
            Some((marks, marks.found.clustering.place_of(selection?.fix)?))
        });
        if !self.name.is_being_typed() {
            let own =
                selection.and_then(|Selection { side, .. }| places[side].or(places[1 - side]));
            self.naming = own.map(|(marks, place)| (marks.clone(), place));
        }
        let Some((marks, place)) = &self.naming else {
            return drop(note(ui, "Click a place to read about it, or to name it."));
        };
        let name = marks.name(*place).unwrap_or_default();
        if let Some(typed) =
            self.name.show(ui, ["Place's name", "Name this place"], &name, f32::INFINITY)
        {
            marks.rename(*place, &typed, &mut cx.view.place_names);
        }
        for (name, tip, cell) in ROWS {
            facts::row(
                ui,
                [name, tip],
                places.map(|one| one.map(|(marks, place)| cell(marks, place))),
                false,
            );
        }
    }
}
