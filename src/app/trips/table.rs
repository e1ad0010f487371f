//! The sortable table of trips.

use std::cmp::Ordering;

use egui::Ui;
use rayon::prelude::*;

use super::facts::local;
use crate::app::widgets::note;
use crate::app::widgets::table::{self, Column, Order, Rows};
use crate::core::numbers::{count, duration, length};
use crate::core::scene::ProjectedData;
use crate::core::{Lane, Query, Staged, TimeFilter};

const COLUMNS: [Column; 6] = [
    Column::text("Object", 0.21),
    Column::text("Trip", 0.13),
    Column::text("Start", 0.27),
    Column::number("Duration", 0.14),
    Column::number("Length", 0.14),
    Column::number("Fixes", 0.11),
];
const START: usize = 2;

fn cells(projected: &ProjectedData, number: usize) -> [String; COLUMNS.len()] {
    let trip = projected.data.trip(number);
    let label = &trip.leg.label;
    // The pieces of a recording repeat their object's name.
    let piece = label.trip.strip_prefix(&*label.object).filter(|rest| rest.starts_with('#'));
    [
        label.object.to_string(),
        piece.unwrap_or(&label.trip).to_owned(),
        local(trip.times[0], &trip.leg.zone, "%Y-%m-%d %H:%M"),
        trip.duration_s().map(duration).unwrap_or_default(),
        length(projected.summary.lengths_m[number]),
        count(trip.positions.len()),
    ]
}

fn compare(projected: &ProjectedData, column: usize, first: usize, second: usize) -> Ordering {
    let (a, b) = (projected.data.trip(first), projected.data.trip(second));
    // So that trip 9 comes before trip 10.
    fn natural(id: &str) -> (&str, usize, &str) {
        (id.trim_end_matches(|c: char| c.is_ascii_digit()), id.len(), id)
    }
    match column {
        0 => natural(&a.leg.label.object).cmp(&natural(&b.leg.label.object)),
        1 => natural(&a.leg.label.trip).cmp(&natural(&b.leg.label.trip)),
        START => a.times[0].cmp(&b.times[0]),
        3 => a.duration_s().unwrap_or(-1.0).total_cmp(&b.duration_s().unwrap_or(-1.0)),
        4 => projected.summary.lengths_m[first].total_cmp(&projected.summary.lengths_m[second]),
        _ => a.positions.len().cmp(&b.positions.len()),
    }
}

pub(super) struct Table {
    order: Order,
    sorted: Query<(Staged<ProjectedData>, Order, TimeFilter), Vec<usize>>,
    reveals_selection: bool,
}

impl Default for Table {
    fn default() -> Self {
        Self { order: Order::rising(START), sorted: Query::default(), reveals_selection: false }
    }
}

impl Table {
    /// Scrolls to the selected trip in the next frame.
    pub fn reveal(&mut self) {
        self.reveals_selection = true;
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        (projected, time): (&Staged<ProjectedData>, TimeFilter),
        selected: &mut Option<usize>,
    ) {
        let job = (&crate::app::worker(ui.ctx()), Lane::Drawing);
        self.sorted.ask(
            job,
            (projected.clone(), self.order, time),
            |(projected, order, time), _, _| {
                let mut trips = projected.data.all_trips();
                if let Some(shown) = time.fixes(&projected.data) {
                    trips.retain(|&trip| {
                        shown.within(projected.data.trip(trip).leg.fixes.clone()).next().is_some()
                    });
                }
                trips.par_sort_by(|&a, &b| order.directed(compare(projected, order.column, a, b)));
                Ok(trips)
            },
        );
        ui.take_available_space();
        let Some(((listed, ..), items)) = self.sorted.last() else { return };
        if items.is_empty() && listed.data.trip_count() > 0 {
            return drop(note(ui, "No trip is under way in the chosen time."));
        } else if items.is_empty() {
            note(
                ui,
                "No trips: every fix lies in a pause. Turn off cutting, or make the stay radius smaller.",
            );
            return;
        }
        let scrolls_to_selected = std::mem::take(&mut self.reveals_selection);
        let rows = Rows { items, selected: *selected, scrolls_to_selected };
        let cell = |trip, column: usize| std::mem::take(&mut cells(listed, trip)[column]);
        let clicked = table::show(ui, &COLUMNS, &mut self.order, rows, cell);
        *selected = clicked.filter(|_| listed == projected).or(*selected);
    }
}
