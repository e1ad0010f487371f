//! Beside and under the map of flows: the list of the largest, the selected one, and the matrix.

use egui::{Button, Panel, RichText, Ui, UiBuilder};

use crate::app::context::{SessionAction, ViewContext};
use crate::app::exporting::Subject;
use crate::app::theme::{GAP_L, GAP_S, ROW, SMALL_TEXT, tokens};
use crate::app::widgets::{
    Fold, Folds, TextField, fact, full_width, heading, key_row, note, plot, plots_panel, segmented,
    tabs, tool_bar, warning,
};
use crate::core::numbers::count;
use crate::core::scene::flows::FlowMap;
use crate::core::scene::{Plot, SizeScale};
use crate::core::{Lane, Query, Staged};

const LISTED: usize = 30;

#[derive(Default)]
pub(super) struct Details {
    shows_matrix: bool,
    name: TextField,
    matrix: Query<(Staged<FlowMap>, usize), (Plot, Vec<usize>)>,
}

/// The selected flow's trips, and how long they take.
pub(super) fn selected(ui: &mut Ui, cx: &ViewContext, map: &FlowMap, flow: usize) {
    let [way, trips] = map.words(flow);
    heading(ui, &way);
    ui.label(trips);
    if let Some(durations) = map.durations(&cx.projected.data, flow, tokens(ui).tone) {
        ui.allocate_ui(egui::vec2(ui.available_width(), 170.0), |ui| {
            plot::show(ui, &durations, None)
        });
    }
}

impl Details {
    pub fn list(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        map: Option<&Staged<FlowMap>>,
        flow: &mut Option<usize>,
    ) {
        heading(ui, "Flows");
        let Some(map) = map else { return drop(note(ui, "None yet.")) };
        fact(ui, "Trips", count(map.counts.trips));
        fact(ui, "Flows", count(map.flows().len()));
        note(ui, format!("They run {}.", map.between()));
        (!cx.view.time.is_off())
            .then(|| note(ui, "Only trips that start in the chosen time count."));
        map.outside().inspect(|sentence| warning(ui, sentence));
        let view = &mut cx.view.flows;
        match map.focus(view) {
            Some(end) => {
                heading(ui, &map.title(end));
                if !view.between_zones
                    && let Some(typed) = self.name.show(
                        ui,
                        ["Place's name", "Name this place"],
                        map.given_name(end),
                        f32::INFINITY,
                    )
                {
                    map.rename(end, &typed, &mut cx.view.place_names);
                }
                segmented(
                    ui,
                    &mut view.is_focus_destination,
                    &[(false, "From here"), (true, "To here")],
                );
                view.focus.take_if(|_| full_width(ui, Button::new("Show all flows")).clicked());
            }
            None => {
                heading(ui, "The largest");
                note(ui, "Click an arrow to see its trips, or a disc to see only its flows.");
            }
        }
        ui.add_space(GAP_S);
        ui.spacing_mut().item_spacing.y = 0.0;
        for number in map.listed(view).take(LISTED) {
            let ([way, trips], own) = (map.words(number), &map.flows()[number]);
            let row =
                Button::selectable(*flow == Some(number), RichText::new(&way).size(SMALL_TEXT));
            let row = row
                .right_text(count(own.trips.len()))
                .truncate()
                .min_size(egui::vec2(ui.available_width(), ROW));
            if ui.add(row).accessible_name(&way).on_hover_text(format!("{way}\n{trips}")).clicked()
            {
                *flow = Some(number).filter(|_| *flow != Some(number));
            }
        }
    }

    pub fn lower(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        map: Option<&Staged<FlowMap>>,
        flow: &mut Option<usize>,
    ) {
        if Folds::of(ui.ctx()).hides(Fold::Lower) {
            return;
        }
        tool_bar(Panel::bottom("tabs"), ui, |ui| {
            self.shows_matrix ^= tabs(ui, Some(self.shows_matrix), &[(true, "Matrix")]).is_some();
            if ui.add(Button::new("Export the flows…").frame_when_inactive(false)).clicked() {
                cx.action = Some(SessionAction::Export(Subject::Flows));
            }
            let Some(map) = map.filter(|_| cx.view.split.is_none()) else { return };
            let drawn = map.drawn(&cx.view.flows);
            let ([widths, _], false) = (map.scales(&drawn, 1.0), drawn.is_empty()) else { return };
            ui.add_space(2.0 * GAP_L);
            key_row(
                ui,
                &widths.keys(("trips", 1.0), FlowMap::colour(tokens(ui).tone), SizeScale::bar),
            );
        });
        let Some(map) = map.filter(|_| self.shows_matrix) else { return };
        plots_panel(ui, "matrix", 60.0, |ui| {
            let room = ui.available_rect_before_wrap();
            let most = (((room.height() - 2.0 * ROW) / 15.0) as usize).clamp(2, 26);
            self.matrix.ask(
                (cx.worker, Lane::Drawing),
                (map.clone(), most),
                |(map, most), _, _| Ok(map.matrix(*most)),
            );
            let Some((_, (matrix, ends))) =
                self.matrix.last().filter(|((of, _), _)| of.ends == map.ends)
            else {
                return;
            };
            let at = |[row, column]: [usize; 2]| [ends[row], ends[column]];
            let selected =
                flow.map(|flow| [map.flows()[flow].origin, map.flows()[flow].destination]);
            let selected = selected.filter(|both| both.iter().all(|end| ends.contains(end)));
            let ui = &mut ui.new_child(UiBuilder::new().max_rect(room));
            if let Some(cell) =
                plot::show_cells(ui, matrix, |cell| selected.is_none_or(|own| own == at(cell)))
            {
                *flow = map.flow_between(at(cell)).filter(|&own| Some(own) != *flow);
            }
        });
    }
}
