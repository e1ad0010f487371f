//! The table of one side's places, with the visits of the selected one.

use egui::Ui;

use crate::app::context::{SessionAction, ViewContext};
use crate::app::theme::tokens;
use crate::app::widgets::table::{self, Column, Order, Rows};
use crate::app::widgets::{failure, note, plot};
use crate::core::numbers::{count, duration, length};
use crate::core::scene::Camera;
use crate::core::scene::places::visit_plots;
use crate::core::{FoundPlaces, Lane, Query, Staged, Visits};

const COLUMNS: [Column; 6] = [
    Column::number("Place", 0.15),
    Column::number("Fixes", 0.16),
    Column::number("Visits", 0.15),
    Column::number("Objects", 0.17),
    Column::number("Time", 0.21),
    Column::number("Across", 0.16),
];
/// Streets can be told apart.
const PLACE_ZOOM: f64 = 15.0;

#[derive(Default)]
pub(super) struct List {
    order: Order,
    sorted: Query<(Staged<FoundPlaces>, Order), Sorted>,
    last_selected: Option<usize>,
}

struct Sorted {
    visits: Staged<Vec<Visits>>,
    places: Vec<usize>,
}

fn values(found: &FoundPlaces, visits: &[Visits], number: usize) -> [f64; COLUMNS.len()] {
    let (place, visits) = (&found.places[number], &visits[number]);
    let [number, fixes, count, objects] =
        [number + 1, place.fixes, visits.count, visits.objects].map(|count| count as f64);
    [number, fixes, count, objects, visits.spent_s, place.bounds.diagonal_m()]
}

impl List {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        found: &Staged<FoundPlaces>,
        selected_fix: &mut Option<usize>,
    ) {
        let job = cx.job(Lane::Background("Counting visits"));
        self.sorted.analyse(job, (found.clone(), self.order), |analysis, (found, order), _| {
            let visits = analysis.visits(found)?;
            let value = |place| values(found, &visits, place)[order.column];
            let places = order.sorted(visits.len(), |a, b| value(a).total_cmp(&value(b)));
            Ok(Sorted { visits, places })
        });
        failure(ui, self.sorted.failure());
        let Some(((found, _), Sorted { visits, places })) = self.sorted.last() else { return };
        let selected = selected_fix.and_then(|fix| found.clustering.place_of(fix));
        let is_new = std::mem::replace(&mut self.last_selected, selected) != selected;
        let cell = |place, column| match (column, values(found, visits, place)[column]) {
            (4, seconds) => duration(seconds),
            (5, metres) => length(metres),
            (_, number) => count(number as usize),
        };
        ui.columns_const(|[left, right]| {
            let rows = Rows { items: places, selected, scrolls_to_selected: is_new };
            if let Some(place) = table::show(left, &COLUMNS, &mut self.order, rows, cell) {
                *selected_fix = (0..cx.projected.data.len())
                    .find(|&fix| found.clustering.place_of(fix) == Some(place));
                self.last_selected = Some(place);
                let aspect = cx.projected.aspect;
                let moved = cx.view.camera.map(|camera| camera.in_aspect(aspect));
                let zoom = moved.map_or(PLACE_ZOOM, |camera| camera.zoom.max(PLACE_ZOOM));
                let centre = aspect.project(found.places[place].centre);
                cx.view.camera = Some(Camera { centre, zoom, aspect });
            }
            if right.horizontal(|ui| ui.button("Export this table…").clicked()).inner {
                cx.action = Some(SessionAction::ExportPlaces);
            }
            let Some(place) = selected else {
                note(right, "Click a place to see when it is visited, or a title to sort by it.");
                return;
            };
            let plots = visit_plots(&visits[place], tokens(right).tone);
            right.columns_const(|columns: &mut [Ui; 2]| {
                for (ui, one) in columns.iter_mut().zip(&plots) {
                    plot::show(ui, one, None);
                }
            });
        });
    }
}
