//! The table of one side's places, with the visits of the selected one.

use egui::{Ui, UiBuilder};

use super::Selection;
use crate::app::context::{SessionAction, ViewContext};
use crate::app::map::Maps;
use crate::app::theme::{GAP_L, tokens};
use crate::app::widgets::table::{self, Column, Order, Rows};
use crate::app::widgets::{note, plot};
use crate::core::numbers::{count, duration, length};
use crate::core::scene::places::{PlaceMarks, visit_plots};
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
        cx: &mut ViewContext,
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
        let whole = ui.available_rect_before_wrap();
        let (left, right) = whole.split_left_right_at_fraction(0.66);
        let [left, right] = &mut [left, right.with_min_x(right.left() + GAP_L)]
            .map(|rect| ui.new_child(UiBuilder::new().max_rect(rect)));
        let rows = Rows { items: places, selected, scrolls_to_selected: is_new };
        if let Some(place) = table::show(left, &COLUMNS, &mut self.order, rows, cell) {
            *selection = Some(Selection { side: 1, fix: marks.get(place).fix });
            self.last_selected = Some(place);
            maps.fly_over(marks.extent([place]));
        }
        if right.horizontal(|ui| ui.button("Export this table…").clicked()).inner {
            cx.action = Some(SessionAction::ExportPlaces);
        }
        let Some(place) = selected else {
            note(right, "Click a place to see when it is visited, or a title to sort by it.");
            return;
        };
        let plots = visit_plots(&marks.visits[place], tokens(right).tone);
        right.columns_const(|columns: &mut [Ui; 2]| {
            for (ui, one) in columns.iter_mut().zip(&plots) {
                plot::show(ui, one, None);
            }
        });
    }
}
