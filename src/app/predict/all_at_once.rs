//! All unseen trips on the timeline, each with a line from its guess to its true end.

use egui::{Button, Stroke, Ui};

use super::facts;
use crate::app::context::ViewContext;
use crate::app::map::{MapCanvas, Maps, RasterLayer};
use crate::app::theme::{self, GAP_M, GAP_S, tokens};
use crate::app::timeline::PlaybackNow;
use crate::app::trips::trip_name;
use crate::app::widgets::{fact, failure, full_width, heading, inspector, note};
use crate::core::basemap::Tone;
use crate::core::numbers::{count, counted, length, median};
use crate::core::scene::trips::in_grey;
use crate::core::scene::{MovingGuess, MovingGuesses, marks};
use crate::core::{Error, FoldModels, Lane, PredictSettings, Predictor, Query, Staged};

#[derive(Default)]
pub(super) struct AllAtOnce {
    maps: Maps,
    ground: RasterLayer<Tone>,
    guessing: Query<(Staged<FoldModels>, Predictor, PlaybackNow), MovingGuesses>,
}

pub(super) enum Leaving {
    Back,
    /// A trip that was clicked.
    For(usize),
}

impl AllAtOnce {
    /// `failed` is why BDP and DPTS are missing.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        (trained, failed): (Option<(PredictSettings, Staged<FoldModels>)>, Option<&Error>),
        now: Option<PlaybackNow>,
    ) -> Option<Leaving> {
        let (is_open, is_trained) = (now.is_some(), trained.is_some());
        let explained = cx.view.explained;
        let is_ready = trained
            .as_ref()
            .is_some_and(|(_, own)| own.models.bdp.is_some() || !explained.needs_bdp());
        if let Some(((settings, trained), now)) = trained.zip(now) {
            let (job, request) = (
                cx.job(Lane::Drawing),
                (trained, if is_ready { explained } else { Predictor::Neighbours }, now),
            );
            self.guessing.analyse(job, request, move |analysis, (trained, predictor, now), _| {
                let when = (&*now.playback, now.at_ms);
                MovingGuesses::at(&analysis.with_predict(&settings), (trained, *predictor), when)
            });
        }
        let last = self.guessing.last();
        let last = last.filter(|((.., now), _)| {
            is_open && is_trained && now.playback.projected == *cx.projected
        });
        let mut leaving = None;
        inspector(ui, |ui| {
            leaving = inspect(ui, cx, last.map(|(_, guesses)| guesses)).then_some(Leaving::Back);
            (!is_ready).then(|| facts::not_trained(ui, explained));
            failure(ui, failed);
        });

        let canvas = self.maps.fill(ui, cx.base, &mut cx.view.camera, cx.projected.extent);
        self.ground.show(&canvas, cx.projected, tokens(ui).tone, |projected, &tone| {
            in_grey(projected, tone)
        });

        if let Some(((_, predictor, now), guesses)) = last {
            leaving = draw(&canvas, cx, *predictor, &guesses.shown).map(Leaving::For).or(leaving);
            let detail = format!("{} under way", counted(guesses.under_way, "unseen trip"));
            canvas.title(ui, &now.playback.clock(now.at_ms), &detail, false);
        } else if !is_trained {
            canvas.message(ui, "Training without the trips that will be replayed…", None);
        } else if !is_open {
            canvas.title(ui, "All unseen trips", "Press Play on the timeline.", false);
        }
        canvas.failure(ui, self.guessing.failure());
        canvas.furnish(ui, cx.base, &mut cx.view.camera);
        leaving
    }
}

/// Returns whether the user goes back.
fn inspect(ui: &mut Ui, cx: &mut ViewContext, guesses: Option<&MovingGuesses>) -> bool {
    heading(ui, "All unseen trips");
    if let Some(MovingGuesses { shown, under_way }) = guesses {
        fact(ui, "Under way", count(*under_way));
        (shown.len() < *under_way).then(|| fact(ui, "Of those, shown", count(shown.len())));
        let error_m = median(&mut Vec::from_iter(shown.iter().map(MovingGuess::error_m)));
        fact(ui, "Median error now", error_m.map_or("–".into(), length));
    }
    note(
        ui,
        "A line runs from each guess to the true end, which is a ring. Click a trip to replay it alone. ",
    );
    ui.add_space(GAP_M);
    let goes_back = full_width(ui, Button::new("Back to one trip")).clicked();
    facts::explained(ui, cx);
    goes_back
}

fn draw(
    canvas: &MapCanvas,
    cx: &ViewContext,
    predictor: Predictor,
    all: &[MovingGuess],
) -> Option<usize> {
    let MapCanvas { tokens: t, painter, .. } = canvas;
    let colour = theme::colour(marks::colour(predictor, t.tone));
    for one in all {
        let behind = cx.projected.trip_points(one.trip)[..=one.fix].iter().chain([&one.at]);
        canvas.path(
            behind.map(|&point| canvas.at(point)),
            Stroke::new(1.5, t.strong.gamma_multiply(0.35)),
        );
    }
    for one in all {
        let (guess, end) = (canvas.at(one.guess), canvas.at(one.end));
        painter.line_segment([guess, end], (1.5, colour));
        painter.circle_stroke(end, 4.5, (1.5, t.strong));
        painter.circle_filled(guess, 3.5, colour);
        painter.circle(canvas.at(one.at), 4.0, t.strong, (1.0, t.panel));
    }
    let pointer = canvas.pointer_position()?;
    let away = |one: &&MovingGuess| {
        let spots = [canvas.at(one.at), canvas.at(one.guess), canvas.at(one.end)];
        spots.map(|spot| spot.distance(pointer)).into_iter().fold(f32::MAX, f32::min)
    };
    let one =
        all.iter().filter(|one| away(one) <= GAP_S).min_by(|a, b| away(a).total_cmp(&away(b)))?;
    canvas.trip(cx.projected.trip_points(one.trip), t.strong);
    let name = trip_name(&cx.projected.data.trip(one.trip).leg.label);
    canvas.tooltip(format!(
        "{name}\nThe guess is {} off. Click to replay it.",
        length(one.error_m())
    ));
    canvas.response.clicked().then_some(one.trip)
}
