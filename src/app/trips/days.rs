//! A strip for each day of the selected object: its stays by place, and the trips between them.

use std::sync::Arc;

use egui::accesskit::Role;
use egui::{Align2, Color32, Rect, RichText, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};

use super::trip_name;
use crate::app::context::ViewContext;
use crate::app::theme::{self, GAP_L, GAP_S, GAP_XS, SMALL_TEXT, regular, tokens};
use crate::app::widgets::{failure, row, swatch};
use crate::core::geo::LatLon;
use crate::core::numbers::duration;
use crate::core::scene::palette::{self, HUES};
use crate::core::scene::places::PlaceName;
use crate::core::scene::time::{Day, Days, Episode};
use crate::core::{Lane, PlaceSettings, Query};

const TITLE_WIDTH: f32 = 104.0;
const DAY_HEIGHT: f32 = 14.0;

#[derive(Default)]
pub(super) struct DayStrips(Query<(Arc<str>, PlaceSettings, Vec<PlaceName>), Days>);

/// What was clicked in a strip.
pub(super) enum Clicked {
    Trip(usize),
    Place(LatLon),
}

impl DayStrips {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &ViewContext,
        object: &Arc<str>,
        selected: Option<usize>,
    ) -> Option<Clicked> {
        let request = (object.clone(), cx.settings.places, cx.view.place_names.clone());
        self.0.analyse(
            cx.job(Lane::Foreground("Finding stays")),
            request,
            |analysis, (object, places, names), _| {
                Days::new(&analysis.with_places(*places), object, names)
            },
        );
        failure(ui, self.0.failure());
        let (all, t) = (self.0.fresh()?, tokens(ui));
        let colour = |episode: Episode| match episode {
            Episode::Stay(place, _) if place < HUES - 1 => {
                theme::colour(palette::hue(place, t.tone))
            }
            Episode::Stay(..) => theme::colour(palette::grey(t.tone)),
            Episode::Trip(trip) if Some(trip) == selected => t.accent,
            Episode::Trip(_) => t.strong,
        };
        row(ui, GAP_L, |ui| {
            ui.spacing_mut().item_spacing.x = GAP_XS;
            ui.label(RichText::new(format!("Days of {object}")).size(SMALL_TEXT).color(t.strong));
            for (place, (name, _)) in all.places.iter().enumerate().take(HUES) {
                ui.add_space(GAP_S);
                swatch(ui, colour(Episode::Stay(place, 0.0)));
                ui.add(
                    egui::Label::new(
                        RichText::new(if place < HUES - 1 { name } else { "elsewhere" })
                            .size(SMALL_TEXT),
                    )
                    .truncate(),
                );
            }
        });
        let (head, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), DAY_HEIGHT), Sense::hover());
        for hour in (0..24u8).step_by(3) {
            let corner = pos2(x_of(head, hour.into()), head.bottom());
            ui.painter().text(
                corner,
                Align2::LEFT_BOTTOM,
                format!("{hour}:00"),
                regular(SMALL_TEXT - 1.5),
                t.weak,
            );
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let list = ScrollArea::vertical().id_salt(object).auto_shrink(false);
        let shown = list.show_rows(ui, DAY_HEIGHT, all.days.len(), |ui, rows| {
            all.days[rows].iter().fold(None, |clicked, day| {
                let (response, episode) = strip(ui, day, colour);
                let (words, click) = match episode {
                    Some(Episode::Trip(trip)) => {
                        (trip_name(&cx.projected.data.trip(trip).leg.label), Clicked::Trip(trip))
                    }
                    Some(Episode::Stay(place, seconds)) => {
                        let (name, at) = &all.places[place];
                        (format!("{name}, for {}", duration(seconds)), Clicked::Place(*at))
                    }
                    None => return clicked,
                };
                response.on_hover_text_at_pointer(words).clicked().then_some(click).or(clicked)
            })
        });
        shown.inner
    }
}

fn x_of(row: Rect, hour: f32) -> f32 {
    egui::lerp(row.left() + TITLE_WIDTH..=row.right() - GAP_L, hour / 24.0)
}

/// With what lies under the pointer.
fn strip(
    ui: &mut Ui,
    day: &Day,
    colour: impl Fn(Episode) -> Color32,
) -> (egui::Response, Option<Episode>) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), DAY_HEIGHT), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Row, true, &day.title));
    let (t, painter) = (tokens(ui), ui.painter());
    let ink = if day.is_weekend { t.weak } else { t.text };
    painter.text(
        rect.left_center(),
        Align2::LEFT_CENTER,
        &day.title,
        regular(SMALL_TEXT - 1.0),
        ink,
    );
    let across = |[from, to]: [f32; 2]| {
        rect.with_min_x(x_of(rect, from)).with_max_x(x_of(rect, to).max(x_of(rect, from) + 1.5))
    };
    painter.rect_filled(across([0.0, 24.0]).shrink2(vec2(0.0, 1.0)), 0, t.raised);
    let mut pointed = None;
    for &(hours, episode) in &day.parts {
        let inset = if matches!(episode, Episode::Trip(_)) { 5.0 } else { 1.0 };
        painter.rect_filled(across(hours).shrink2(vec2(0.0, inset)), 0, colour(episode));
        pointed = response
            .hover_pos()
            .filter(|&pos| across(hours).expand(1.0).contains(pos))
            .map(|_| episode)
            .or(pointed);
    }
    (response, pointed)
}
