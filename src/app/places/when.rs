//! The selected place in time: when someone is there, for how long, who, and from and to where.

use egui::{Button, RichText, Ui, UiBuilder};

use super::Selection;
use crate::app::context::{SessionAction, ViewContext};
use crate::app::map::Maps;
use crate::app::theme::{GAP_L, ROW, SMALL_TEXT, tokens};
use crate::app::widgets::{fact, failure, heading, note, plot};
use crate::core::numbers::{count, duration};
use crate::core::scene::figure::{Page, PanelChoice, PlotSubject, Subject};
use crate::core::scene::places::{PlaceMarks, PresencePlot};
use crate::core::{FoundPlaces, Lane, Presence, Query, Staged};

const LISTED: usize = 3;

#[derive(Default)]
pub(super) struct When(Query<(Staged<FoundPlaces>, usize), Presence>);

/// A side, its marks, and the number of a place.
pub(super) type Chosen<'a> = (usize, &'a Staged<PlaceMarks>, usize);

impl When {
    /// Call it on every frame.
    pub fn update(&mut self, cx: &ViewContext, chosen: Option<Chosen>) {
        let Some((_, marks, place)) = chosen else { return self.0.rest() };
        let job = cx.job(Lane::Background("Counting visits"));
        self.0.analyse(job, (marks.found.clone(), place), |analysis, (found, place), _| {
            analysis.presence(found, *place)
        });
    }

    fn of(&self, (_, marks, place): Chosen) -> Option<&Presence> {
        self.0
            .last()
            .filter(|((found, own), _)| *found == marks.found && *own == place)
            .map(|(_, presence)| presence)
    }

    /// For the inspector: the usual visit, who comes, and the places before and after.
    pub fn facts(
        &self,
        ui: &mut Ui,
        chosen: Chosen,
        (maps, selection): (&mut Maps, &mut Option<Selection>),
    ) {
        let (Some(presence), (side, marks, _)) = (self.of(chosen), chosen) else { return };
        let durations_s = &presence.durations_s;
        durations_s
            .get(durations_s.len() / 2)
            .map(|&seconds| fact(ui, "Usual visit", duration(seconds)));
        heading(ui, &format!("Visitors ({})", count(presence.visitors.len())));
        for (object, visits) in presence.visitors.iter().take(LISTED) {
            fact(ui, &String::from_iter(object.chars().take(24)), count(*visits));
        }
        for (title, others) in
            [("They come from", &presence.came_from), ("They go to", &presence.went_to)]
        {
            (!others.is_empty()).then(|| heading(ui, title));
            for &(other, visits) in others.iter().take(LISTED) {
                let name = marks.get(other).title();
                let row = Button::selectable(false, RichText::new(&name).size(SMALL_TEXT))
                    .right_text(count(visits));
                let row =
                    ui.add(row.truncate().min_size(egui::vec2(ui.available_width(), ROW - 4.0)));
                if row.accessible_name(format!("{title} {name}")).clicked() {
                    *selection = Some(Selection { side, fix: marks.get(other).fix });
                    maps.fly_over(marks.extent([other]));
                }
            }
        }
    }

    /// For the lower panel.
    pub fn plots(&self, ui: &mut Ui, cx: &ViewContext, chosen: Option<Chosen>) {
        let Some(chosen) = chosen else {
            return drop(note(ui, "Click a place to see when someone is there."));
        };
        failure(
            ui,
            cx.analysis.need_times("The hours of a place").err().as_ref().or(self.0.failure()),
        );
        let (whole, tone) = (ui.available_rect_before_wrap(), tokens(ui).tone);
        let plots = self
            .of(chosen)
            .into_iter()
            .flat_map(|presence| PresencePlot::ALL.map(|one| one.of(presence, tone)));
        for (one, [from, to]) in plots.flatten().zip([[0.0, 0.39], [0.39, 0.72], [0.72, 1.0]]) {
            let [left, right] = [from, to].map(|share| whole.lerp_inside([share, 0.0]).x);
            let rect =
                whole.with_min_x(left + if from > 0.0 { GAP_L } else { 0.0 }).with_max_x(right);
            plot::show(&mut ui.new_child(UiBuilder::new().max_rect(rect)), &one, None);
        }
    }

    pub fn add_button(ui: &mut Ui, cx: &mut ViewContext, (side, marks, place): Chosen) {
        if ui.button("Add these plots to the figure").clicked() {
            let at = cx.projected.data.positions[marks.get(place).fix];
            let panel = |plot| {
                PanelChoice::new(
                    Subject::Plot(PlotSubject::Presence(cx.view.sides[side].into(), at, plot)),
                    cx.settings,
                )
            };
            cx.action = Some(SessionAction::AddToFigure(Page::in_columns(
                PresencePlot::ALL.map(panel).into(),
                3,
            )));
        }
    }
}
