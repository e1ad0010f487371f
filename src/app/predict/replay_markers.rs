//! A replay on the map: the road behind and ahead, the flag, and each predictor's marker.

use egui::{Align2, Color32, Pos2, Stroke, Ui, vec2};

use super::replay_map::Moment;
use crate::app::context::ViewContext;
use crate::app::map::MapCanvas;
use crate::app::map::markers::{self, Tags};
use crate::app::theme::{self, GAP_L, GAP_M, GAP_XL, SMALL_TEXT, bold, tokens};
use crate::core::Predictor;
use crate::core::geo::LatLon;
use crate::core::numbers::{length, percent};
use crate::core::scene::{Explanation, Reasons, marks};

/// A marker covers two thirds of the way to its newest guess in this time.
const GLIDE_S: f32 = 0.12;
const NAMED: usize = 3;
const MOST_TRAIL_MARKS: usize = 20;

#[derive(Default)]
pub(super) struct ReplayMarkers {
    /// Where each predictor's marker is on its way.
    markers: [Option<LatLon>; Predictor::ALL.len()],
    /// The same for the centre of the circles, and their radii in metres.
    circles: Option<(LatLon, [f64; 2])>,
}

impl ReplayMarkers {
    /// Returns the predictor whose marker was clicked.
    pub fn draw(
        &mut self,
        ui: &Ui,
        canvas: &MapCanvas,
        cx: &ViewContext,
        moment: Moment,
        explanation: Option<&Explanation>,
    ) -> Option<Predictor> {
        let (t, (replay, playhead)) = (tokens(ui), moment);
        let share = f64::from(1.0 - (-ui.input(|input| input.stable_dt) / GLIDE_S).exp());
        if let Some(rings) = explanation.and_then(|own| own.rings(cx.projected)) {
            let colour = theme::colour(marks::colour(Predictor::Neighbours, t.tone));
            for (rings, strength) in rings.iter().zip([1.0, 0.55]) {
                let stroke = Stroke::new(1.2, colour.gamma_multiply(strength));
                rings
                    .iter()
                    .for_each(|ring| canvas.path(ring.iter().map(|&at| canvas.at(at)), stroke));
            }
        } else if let Some(explanation) = explanation {
            self.draw_circles(ui, canvas, explanation, share);
        }
        let here = draw_road(canvas, moment);
        let flag = replay.destination.map(|destination| canvas.at(destination));

        let mut marks = Vec::new();
        for predictor in cx.view.shown_predictors() {
            let Some(guess) = replay.guess(playhead.fix(), predictor) else { continue };
            let marker = self.markers[predictor as usize].get_or_insert(guess.destination);
            let at = glide(ui, canvas, marker, guess.destination, share);
            let colour = theme::colour(marks::colour(predictor, t.tone));
            if let Some(flag) = flag {
                draw_trail(canvas, moment, predictor, at, colour);
                canvas.dashes([at, flag], Stroke::new(1.5, colour));
            }
            let name = if guess.fell_back { "dpts → bdp" } else { predictor.name() };
            let error = replay.error_m(playhead.fix(), predictor).map(length);
            let text = error.map_or(name.into(), |error| format!("{name}  {error}"));
            marks.push((marks::marker(predictor), guess.fell_back, at, colour, text, predictor));
        }
        canvas.painter.circle_filled(here, GAP_M, t.strong.gamma_multiply(0.2));
        canvas.painter.circle(here, 6.0, t.strong, (2.0, t.panel));

        let mut tags = Tags::new(canvas, marks.iter().map(|mark| mark.2).chain([here]), flag);
        marks.sort_by(|a, b| b.0.radius.total_cmp(&a.0.radius));
        for (marker, fell_back, at, colour, text, _) in &marks {
            // Hollow and larger, DPTS shows around the BDP marker whose guess it has taken.
            let (radius, paint) = match fell_back {
                true => (17.0, (Color32::TRANSPARENT, Stroke::new(2.0, *colour))),
                false => (marker.radius, (*colour, Stroke::new(1.5, t.panel))),
            };
            canvas.painter.add(markers::marker(marker.corners, *at, radius, paint));
            tags.add(*at, text, *colour);
        }
        for (at, text) in explanation.into_iter().flat_map(|own| labels(own, cx)) {
            tags.add_place(canvas.at(at), &text, 2.0);
        }
        flag.into_iter().for_each(|flag| markers::draw_flag(canvas, flag));
        let pointer = canvas.pointer_position()?;
        // The smallest lies on top.
        let hovered = marks.iter().rfind(|mark| mark.2.distance(pointer) <= mark.0.radius + 2.0)?;
        ui.set_cursor_icon(egui::CursorIcon::PointingHand);
        canvas.response.clicked().then_some(hovered.5)
    }

    fn draw_circles(&mut self, ui: &Ui, canvas: &MapCanvas, explanation: &Explanation, share: f64) {
        let wanted_m = [explanation.circles.half_m, explanation.circles.most_m];
        let (centre, radii_m) = self.circles.get_or_insert((explanation.guess, wanted_m));
        let at = glide(ui, canvas, centre, explanation.guess, share);
        let colour = theme::colour(marks::colour(explanation.answerer, canvas.tokens.tone));
        let looks = [("50%", 1.0), ("90%", 0.6)];
        for ((radius_m, wanted_m), (label, strength)) in radii_m.iter_mut().zip(wanted_m).zip(looks)
        {
            *radius_m += (wanted_m - *radius_m) * share;
            if (*radius_m / wanted_m - 1.0).abs() > 0.002 {
                ui.request_repaint();
            }
            let radius = canvas.points_for(*radius_m, (*centre).into()).min(1e5);
            canvas.painter.circle_stroke(at, radius, (1.3, colour.gamma_multiply(strength)));
            if radius > 2.0 * GAP_XL {
                let (top, font) = (at - vec2(0.0, radius + 2.0), bold(SMALL_TEXT - 1.0));
                canvas.painter.text(top, Align2::CENTER_BOTTOM, label, font, colour);
            }
        }
    }
}

/// The likeliest destinations, or the destinations of the clusters that came next.
fn labels(explanation: &Explanation, cx: &ViewContext) -> Vec<(LatLon, String)> {
    if let Reasons::Clusters { model, ranking, .. } = &explanation.reasons {
        let next = ranking.iter().zip(1..).skip(1).take(NAMED);
        return next
            .map(|(&(own, _), rank)| (model.classifier.destinations[own], rank.to_string()))
            .collect();
    }
    let likely = explanation.destinations.iter().take(NAMED).filter(|one| one.probability >= 0.05);
    let words = |one| explanation.name(one, &cx.view.place_names);
    likely
        .map(|one| (one.centre, format!("{} · {}", words(one), percent(one.probability))))
        .collect()
}

/// Moves `marker` by `share` of its way, and returns where it is on the screen.
fn glide(ui: &Ui, canvas: &MapCanvas, marker: &mut LatLon, goal: LatLon, share: f64) -> Pos2 {
    *marker = marker.towards(goal, share);
    if canvas.at(*marker).distance(canvas.at(goal)) < 0.5 {
        *marker = goal;
    } else {
        ui.request_repaint();
    }
    canvas.at(*marker)
}

/// Solid behind and faint ahead. Returns where the trip is.
fn draw_road(canvas: &MapCanvas, (replay, playhead): Moment) -> Pos2 {
    let t = canvas.tokens;
    let road: Vec<_> = replay.trip().positions.iter().map(|&at| canvas.at(at)).collect();
    let (behind, ahead) = road.split_at(playhead.fix() + 1);
    let here = road[playhead.fix()]
        .lerp(*ahead.first().unwrap_or(&road[playhead.fix()]), playhead.onward() as f32);
    let faint = Stroke::new(2.5, t.strong.gamma_multiply(0.45));
    canvas.path([here].into_iter().chain(ahead.iter().copied()), faint);
    for (width, colour) in [(7.0, t.panel), (3.5, t.strong)] {
        canvas.path(behind.iter().copied().chain([here]), Stroke::new(width, colour));
    }
    canvas.painter.circle(road[0], 4.5, t.panel, (2.0, t.strong));
    here
}

/// The earlier guesses, fainter with age.
fn draw_trail(
    canvas: &MapCanvas,
    (replay, playhead): Moment,
    predictor: Predictor,
    marker: Pos2,
    colour: Color32,
) {
    let fixes = (0..playhead.fix()).step_by(replay.last_fix() / 300 + 1);
    let guesses = fixes.filter_map(|fix| replay.guess(fix, predictor));
    let mut trail: Vec<_> = guesses.map(|guess| canvas.at(guess.destination)).collect();
    trail.dedup_by(|next, kept| next.distance(*kept) < GAP_L);
    let mut newer = marker;
    for (age, &at) in trail.iter().rev().take(MOST_TRAIL_MARKS).enumerate() {
        let faded = colour.gamma_multiply(0.2 + 0.5 * 0.75f32.powi(age as i32));
        canvas.painter.line_segment([newer, at], (1.0, faded.gamma_multiply(0.5)));
        let corners = marks::marker(predictor).corners;
        canvas.painter.add(markers::marker(corners, at, 3.5, (faded, Stroke::NONE)));
        newer = at;
    }
}
