//! The table of one side's places.

use egui::Ui;

use super::Selection;
use crate::app::context::ViewContext;
use crate::app::map::Maps;

use crate::app::widgets::table::{self, Column, Order, Rows};

use crate::core::numbers::{count, duration, length};
use crate::core::scene::places::PlaceMarks;
use crate::core::{Lane, Query, Staged};

const COLUMNS: [Column; 7] = [
    Column::number("Place", 0.12),
    Column::text("Name", 0.22),
    Column::number("Fixes", 0.12),
    Column::number("Visits", 0.11),
    Column::number("Objects", 0.13),
    Column::number("Time", 0.15),
    Column::number("Across", 0.15),
];
const NAME: usize = 1;

#[derive(Default)]
pub(super) struct List {
    order: Order,
    sorted: Query<(Staged<PlaceMarks>, Order), Vec<usize>>,
    last_selected: Option<usize>,
}

fn value(marks: &PlaceMarks, number: usize, column: usize) -> f64 {
    let (place, visits) = (&marks.found.places[number], &marks.visits[number]);
    let [number, fixes, count, objects] =
        [number + 1, place.fixes, visits.count, visits.objects].map(|count| count as f64);
    [number, 0.0, fixes, count, objects, visits.spent_s, place.bounds.diagonal_m()][column]
}

impl List {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &ViewContext,
        marks: &Staged<PlaceMarks>,
        maps: &mut Maps,
        selection: &mut Option<Selection>,
    ) {
        self.sorted.ask(
            (cx.worker, Lane::Drawing),
            (marks.clone(), self.order),
            |(marks, order), _, _| {
                let name = |place| marks.name(place).map(|name| name.to_lowercase()).ok_or(());
                Ok(order.sorted(marks.visits.len(), |a, b| match order.column {
                    NAME => name(a).cmp(&name(b)),
                    column => value(marks, a, column).total_cmp(&value(marks, b, column)),
                }))
            },
        );
        let Some(((marks, _), places)) = self.sorted.last() else { return };
        let selected =
            selection.and_then(|selection| marks.found.clustering.place_of(selection.fix));
        let is_new = std::mem::replace(&mut self.last_selected, selected) != selected;
        let cell = |place, column| match (column, value(marks, place, column)) {
            (NAME, _) => marks.name(place).unwrap_or_default(),
            (5, seconds) => duration(seconds),
            (6, metres) => length(metres),
            (_, number) => count(number as usize),
        };
        let rows = Rows { items: places, selected, scrolls_to_selected: is_new };
        if let Some(place) = table::show(ui, &COLUMNS, &mut self.order, rows, cell) {
            *selection = Some(Selection { side: 1, fix: marks.get(place).fix });
            self.last_selected = Some(place);
            maps.fly_over(marks.extent([place]));
        }
    }
}
