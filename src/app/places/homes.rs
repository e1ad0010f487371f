//! The table of each object's likely home and workplace, among the places of side B.

use egui::{Ui, UiBuilder};

use super::Selection;
use crate::app::context::{SessionAction, ViewContext};
use crate::app::exporting::Subject;
use crate::app::map::Maps;
use crate::app::theme::{GAP_L, GAP_S};
use crate::app::widgets::table::{self, Column, Order, Rows};
use crate::app::widgets::{failure, note};
use crate::core::numbers::count;
use crate::core::scene::Side;
use crate::core::scene::places::PlaceMarks;
use crate::core::scene::time::calendar::time_of_day;
use crate::core::{FoundPlaces, Lane, PlaceMethod, Query, Routine, Staged};

const COLUMNS: [Column; 7] = [
    Column::text("Object", 0.16),
    Column::text("Home", 0.2),
    Column::number("Nights", 0.11),
    Column::text("Leaves", 0.12),
    Column::text("Work", 0.2),
    Column::number("Days", 0.09),
    Column::text("Ends", 0.12),
];

#[derive(Default)]
pub(super) struct Homes {
    finding: Query<Staged<FoundPlaces>, Vec<Routine>>,
    order: Order,
    selected: Option<String>,
}

/// Of the columns after the object's, each has a number, if anything.
fn value(routine: &Routine, column: usize) -> Option<usize> {
    let own = [routine.home, routine.work][(column - 1) / 3]?;
    [Some(own.place), Some(own.days), own.leaves_s.map(|seconds| seconds as usize)]
        [(column - 1) % 3]
}

impl Homes {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        marks: &Staged<PlaceMarks>,
        (maps, selection): (&mut Maps, &mut Option<Selection>),
    ) {
        let job = cx.job(Lane::Background("Finding homes"));
        self.finding.analyse(job, marks.found.clone(), |analysis, found, _| {
            let mut all = analysis.routines(found)?;
            all.retain(|routine| routine.home.or(routine.work).is_some());
            Ok(all)
        });
        let (left, right) = ui.available_rect_before_wrap().split_left_right_at_fraction(0.64);
        let [left, right] = &mut [left, right.with_min_x(right.left() + GAP_L)]
            .map(|rect| ui.new_child(UiBuilder::new().max_rect(rect)));
        failure(left, self.finding.failure());
        let all = self.finding.fresh().map_or(&[][..], Vec::as_slice);
        let mut selected = all.iter().position(|one| Some(&one.object) == self.selected.as_ref());
        if self.finding.fresh().is_some_and(Vec::is_empty) {
            note(left, "No object is at one place on three nights, or on three working days.");
        } else if !all.is_empty() {
            let items = self.order.sorted(all.len(), |a, b| match self.order.column {
                0 => all[a].object.cmp(&all[b].object),
                column => value(&all[a], column).cmp(&value(&all[b], column)),
            });
            let cell = |row: usize, column: usize| match (
                column,
                (column > 0).then(|| value(&all[row], column)).flatten(),
            ) {
                (0, _) => all[row].object.clone(),
                (_, None) => String::new(),
                (1 | 4, Some(place)) => marks.name(place).unwrap_or(marks.get(place).title()),
                (2 | 5, Some(days)) => count(days),
                (_, Some(seconds)) => time_of_day(seconds as u32),
            };
            let rows = Rows { items: &items, selected, scrolls_to_selected: false };
            if let Some(row) = table::show(left, &COLUMNS, &mut self.order, rows, cell) {
                let places = Vec::from_iter(
                    [1, 4].into_iter().filter_map(|column| value(&all[row], column)),
                );
                *selection = Some(Selection { side: 1, fix: marks.get(places[0]).fix });
                maps.fly_over(marks.extent(places));
                (selected, self.selected) = (Some(row), Some(all[row].object.clone()));
            }
        }

        right.spacing_mut().item_spacing.x = GAP_S;
        right.horizontal_wrapped(|ui| {
            if cx.view.sides[1].method != PlaceMethod::StayClusters
                && ui.button("Use stay clusters").clicked()
            {
                cx.view.sides[1] = Side { method: PlaceMethod::StayClusters, pinned: None };
            }
            if let Some(routine) =
                selected.map(|row| &all[row]).filter(|_| ui.button("Name them").clicked())
            {
                let whose = if cx.projected.summary.objects > 1 {
                    format!(" of {}", routine.object)
                } else {
                    String::new()
                };
                for (role, own) in [("Home", routine.home), ("Work", routine.work)] {
                    own.inspect(|own| {
                        marks.rename(own.place, &format!("{role}{whose}"), &mut cx.view.place_names)
                    });
                }
            }
            ui.button("Export…")
                .clicked()
                .then(|| cx.action = Some(SessionAction::Export(Subject::Homes)));
        });
        egui::ScrollArea::vertical().show(right, |ui| {
            note(ui, format!("These are suggestions, and suit only people. Stay clusters give the best ones. {}", Routine::RULE))
        });
    }
}
