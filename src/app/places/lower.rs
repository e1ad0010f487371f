//! The panel under the maps of places. Until one of its tabs is chosen, only those show.

use egui::{Panel, Ui};

use super::homes::Homes;
use super::list::List;
use super::sweep::Sweeps;
use super::when::{Chosen, When};
use super::{Both, Selection, SideMap};
use crate::app::context::{SessionAction, ViewContext};
use crate::app::exporting::Subject;
use crate::app::map::Maps;
use crate::app::theme::tokens;
use crate::app::widgets::{self, Fold, Folds, from_right, plot, plots_panel, tabs, tool_bar};
use crate::core::basemap::Tone;
use crate::core::scene::Plot;
use crate::core::scene::places::{Comparison, k_distance_plot};
use crate::core::{Lane, PlaceSettings, Query, Swept};

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Table,
    When,
    Homes,
    Speeds,
    Sweep(Swept),
}

const TABS: [(Tab, &str); 6] = [
    (Tab::Table, "Table of B"),
    (Tab::When, "When"),
    (Tab::Homes, "Home and work"),
    (Tab::Speeds, "Speeds"),
    (Tab::Sweep(Swept::Omega), "Sweep ω"),
    (Tab::Sweep(Swept::EpsilonAndOmega), "Sweep ε and ω"),
];

#[derive(Default)]
pub(super) struct Lower {
    tab: Option<Tab>,
    sweeps: Sweeps,
    list: List,
    homes: Homes,
    k_distances: Query<(PlaceSettings, Tone), Plot>,
}

impl Lower {
    /// The flag says that both maps are up to date.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        (right, comparison, is_settled): (&SideMap, &Query<(Both, Tone), Comparison>, bool),
        (when, chosen): (&When, Option<Chosen>),
        (maps, selection): (&mut Maps, &mut Option<Selection>),
    ) {
        if Folds::of(ui.ctx()).hides(Fold::Lower) {
            return;
        }
        tool_bar(Panel::bottom("tabs"), ui, |ui| {
            if let Some(tab) = tabs(ui, self.tab, &TABS) {
                self.tab = Some(tab).filter(|_| self.tab != Some(tab));
            }
            from_right(ui, |ui| match (self.tab, chosen) {
                (Some(Tab::Table), _) if ui.button("Export this table…").clicked() => {
                    cx.action = Some(SessionAction::Export(Subject::Places))
                }
                (Some(Tab::When), Some(chosen)) => When::add_button(ui, cx, chosen),
                _ => {}
            });
        });
        let Some(tab) = self.tab else { return };
        plots_panel(ui, "places plots", 0.0, |ui| match (tab, right.marks()) {
            (Tab::Sweep(swept), _) => self.sweeps.show(ui, cx, swept),
            (Tab::Table, Some(marks)) => self.list.show(ui, cx, marks, maps, selection),
            (Tab::Homes, Some(marks)) => self.homes.show(ui, cx, marks, (maps, selection)),
            (Tab::Table | Tab::Homes, None) => {}
            (Tab::When, _) => when.plots(ui, cx, chosen),
            (Tab::Speeds, _) => self.speeds(ui, cx, comparison, is_settled),
        });
    }

    fn speeds(
        &mut self,
        ui: &mut Ui,
        cx: &ViewContext,
        comparison: &Query<(Both, Tone), Comparison>,
        is_settled: bool,
    ) {
        if is_settled {
            let job = cx.job(Lane::Background("Measuring k-distances"));
            let request = (cx.settings.places, tokens(ui).tone);
            self.k_distances.analyse(job, request, |analysis, &(settings, tone), _| {
                k_distance_plot(&analysis.with_places(settings), tone)
            });
        } else {
            self.k_distances.rest();
        }
        let plots = [
            (comparison.value().map(|comparison| &comparison.speeds), comparison.failure()),
            (self.k_distances.value(), self.k_distances.failure()),
        ];
        ui.columns_const(|columns: &mut [Ui; 2]| {
            for (ui, (plot, failure)) in columns.iter_mut().zip(plots) {
                widgets::failure(ui, failure);
                if let Some(plot) = plot.filter(|_| failure.is_none()) {
                    plot::show(ui, plot, None);
                }
            }
        });
    }
}
