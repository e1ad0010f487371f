//! One step of the replay on the map: the window's places, the guesses and the truth.

use std::ops::Range;
use std::sync::Arc;

use egui::{Pos2, Stroke};

use crate::app::map::MapCanvas;
use crate::app::map::markers::{self, Tags};
use crate::app::theme;
use crate::core::geo::{Aspect, Plane};
use crate::core::numbers::{length, percent, significant};
use crate::core::scene::next_place::colour;
use crate::core::scene::{Extent, marks};
use crate::core::{Errors, History, Model, Predictor, Ranking, VisitForecast};

/// One model's guesses for the history on show.
#[derive(Clone)]
pub(super) struct ModelGuesses {
    /// Whose look it has.
    pub model: Model,
    pub name: &'static str,
    pub forecast: Arc<VisitForecast>,
    pub errors_m: Arc<[f64]>,
    pub all: Errors,
}

impl ModelGuesses {
    pub fn new(model: Model, history: &History, forecast: Arc<VisitForecast>) -> Self {
        let errors_m = history.errors_m(history.first_scored, &forecast.scored).collect();
        let all = Errors::of_scored(history, &forecast);
        Self { model, name: model.name(), forecast, errors_m, all }
    }

    /// `stay` would only hide the current place.
    pub fn is_on_map(&self) -> bool {
        self.model != Model::Stay
    }
}

/// That of the last model which ranks places: `auto`, once it is there.
pub(super) fn ranking(models: &[ModelGuesses], step: usize) -> Option<(&ModelGuesses, &Ranking)> {
    models.iter().rev().find_map(|one| Some((one, one.forecast.rankings.get(step)?)))
}

/// The window, the guesses and the visit after it. The room around the last step holds most guesses,
/// so the map seldom moves when one arrives.
pub(super) fn extent(
    aspect: Aspect,
    history: &History,
    window: Range<usize>,
    models: &[ModelGuesses],
) -> Extent {
    let (here, next) = (history.position(window.end - 1), history.position(window.end));
    let room_m = (0.5 * here.distance_m(next)).clamp(400.0, 1e5);
    let around = [here, next]
        .into_iter()
        .flat_map(|at| [-room_m, room_m].map(|metres| Plane::at(at).unproject([metres; 2])));
    let step = window.end - history.first_scored;
    let guesses = models.iter().filter(|one| one.is_on_map()).map(|one| one.forecast.scored[step]);
    Extent::around(aspect, window.map(|visit| history.position(visit)).chain(around).chain(guesses))
}

pub(super) fn draw(
    canvas: &MapCanvas,
    history: &History,
    (window, turns): (Range<usize>, &[f32]),
    models: &[ModelGuesses],
) {
    let MapCanvas { tokens: t, painter, .. } = canvas;
    let places = history.places.iter().map(|&place| canvas.at(place));
    for at in places.filter(|&at| canvas.rect.contains(at)) {
        painter.circle_filled(at, 2.0, t.weak);
    }
    let at = |visit: usize| canvas.at(history.position(visit));
    canvas.path(window.clone().map(at), Stroke::new(2.0, t.strong));
    let (here, flag, mut hovered) = (at(window.end - 1), at(window.end), None);
    for visit in window.clone() {
        // A window's first two steps have no direction before them.
        let turn = if visit < window.start + 2 { 0.0 } else { turns[visit] };
        let radius = 3.5 + 11.0 * turn;
        painter.circle(at(visit), radius, t.panel.gamma_multiply(0.7), (1.5, t.strong));
        let is_near = |pointer: &Pos2| pointer.distance(at(visit)) <= radius + 3.0;
        hovered = canvas.response.hover_pos().filter(is_near).map(|_| turn).or(hovered);
    }
    painter.circle_filled(here, 5.0, t.strong);
    hovered.inspect(|&turn| {
        canvas.tooltip(format!("Turn coefficient {}", significant(turn.into(), 2)))
    });

    let step = window.end - history.first_scored;
    let shown = models.iter().filter(|one| one.is_on_map());
    let shown = shown.map(|one| (one, canvas.at(one.forecast.scored[step])));
    let mut tags =
        Tags::new(canvas, shown.clone().map(|(_, at)| at).chain(window.map(at)), Some(flag));
    for (one, at) in shown {
        // The shapes of the other replay, each inside the one before.
        let like = match one.model {
            Model::Markov => Predictor::Bdp,
            Model::Auto => Predictor::BdpMean,
            _ => Predictor::Neighbours,
        };
        let (marker, colour) = (marks::marker(like), theme::colour(colour(one.model, t.tone)));
        canvas.dashes([at, flag], Stroke::new(1.5, colour));
        let paint = (colour, Stroke::new(1.5, t.panel));
        painter.add(markers::marker(marker.corners, at, marker.radius, paint));
        tags.add(at, &format!("{}  {}", one.name, length(one.errors_m[step].round())), colour);
    }
    let ranked = ranking(models, step).into_iter().flat_map(|(_, ranking)| &ranking.0);
    for (rank, &(place, probability)) in (1..).zip(ranked) {
        let (at, text) =
            (canvas.at(history.places[place]), format!("{rank}: {}", percent(probability.into())));
        // The unlikely ones would only crowd the map.
        if canvas.rect.contains(at) && probability >= 0.05 {
            tags.add_place(at, &text, 4.0);
        }
    }
    markers::draw_flag(canvas, flag);
}
