//! Asking the predictors about a trip drawn on the map, or about a file of unfinished trips.

use std::path::PathBuf;

use egui::{Button, Ui};

use super::player::stepper;
use super::replay_map::ReplayMap;
use super::{facts, prefetch_routes};
use crate::app::context::ViewContext;
use crate::app::map::Maps;
use crate::app::routes::RoutePrefetch;
use crate::app::theme::{GAP_S, GAP_XS, tokens};
use crate::app::trips::trip_name;
use crate::app::widgets::{
    NumberSlider, PathEntry, SaveField, from_right, full_width, heading, inspector, note,
    segmented, warning, worded,
};
use crate::core::numbers::{count, length};
use crate::core::scene::Playhead;
use crate::core::scene::replay::Replay;
use crate::core::{
    Clock, Dataset, Input, Lane, Models, PredictSettings, Predictor, Query, Sketch, Staged,
    WEEKDAYS,
};

const FIRST_HOUR: u8 = 8;

#[derive(Clone, PartialEq)]
enum Question {
    Drawn(Sketch),
    /// A trip of a file, by its number.
    Listed(Staged<Dataset>, usize),
}

pub(super) struct Mode {
    maps: Maps,
    replay_map: ReplayMap,
    training: Query<PredictSettings, Models>,
    answering: Query<(PredictSettings, Question), Staged<Replay>>,
    sketch: Sketch,
    /// The file of unfinished trips, and the number of the one that is shown.
    file: Option<(Vec<PathBuf>, usize)>,
    reading: Query<Vec<PathBuf>, Staged<Dataset>>,
    entry: PathEntry,
    saving: SaveField,
}

impl Default for Mode {
    fn default() -> Self {
        let (maps, replay_map, training, answering, file, reading, entry) = Default::default();
        let sketch = Sketch { points: Vec::new(), clock: Clock { hour: FIRST_HOUR, weekday: 0 } };
        let saving = SaveField::new("predictions.csv");
        Self { maps, replay_map, training, answering, sketch, file, reading, entry, saving }
    }
}

impl Mode {
    pub fn controls(&mut self, ui: &mut Ui, cx: &ViewContext) {
        heading(ui, "Draw the start of a trip");
        let words = ("Starts at", "The local hour in which the drawn trip starts.");
        NumberSlider::hour(ui, words, &mut self.sketch.clock.hour, FIRST_HOUR);
        segmented(ui, &mut self.sketch.clock.weekday, &(0..).zip(WEEKDAYS).collect::<Vec<_>>());
        ui.add_space(GAP_XS);
        ui.add_enabled_ui(!self.sketch.points.is_empty(), |ui| {
            ui.columns_const(|columns: &mut [Ui; 2]| {
                let all_but_last = self.sketch.points.len().saturating_sub(1);
                let buttons = [("Undo a point", all_but_last), ("Clear", 0)];
                for (ui, (name, kept)) in columns.iter_mut().zip(buttons) {
                    if full_width(ui, Button::new(name)).clicked() {
                        self.sketch.points.truncate(kept);
                    }
                }
            });
        });
        self.file_controls(ui, cx);
    }

    fn file_controls(&mut self, ui: &mut Ui, cx: &ViewContext) {
        heading(ui, "Or open unfinished trips");
        if let Some(path) = self.entry.open(ui, ("Path of unfinished trips", "Open")) {
            self.file = Some((vec![path], 0));
            self.reading = Query::default();
        }
        let Some((paths, current)) = &mut self.file else { return };
        if let Some(error) = self.reading.failure() {
            warning(ui, worded(&error.message()));
        } else if let Some(trips) = self.reading.value() {
            ui.add_space(GAP_S);
            let picked =
                ui.horizontal(|ui| from_right(ui, |ui| stepper(ui, *current, trips.trip_count())));
            *current = picked.inner.inner.unwrap_or(*current);
            let predictor = cx.view.explained;
            note(ui, format!("Save what {} says of all of them:", predictor.name()));
            self.saving.show(ui, "Predictions' file", || {
                let (data, trips) = (cx.data(), Input::Paths(paths.clone()));
                move |path, token| {
                    let data = data(token)?;
                    data.train(predictor)?.predict(&data.unfinished(trips)?)?.save(path)
                }
            });
        }
    }

    fn question(&mut self, cx: &ViewContext) -> Option<Question> {
        let Some((paths, current)) = &self.file else {
            return (!self.sketch.points.is_empty()).then(|| Question::Drawn(self.sketch.clone()));
        };
        let job = cx.job(Lane::Foreground("Reading"));
        let trips = self.reading.analyse(job, paths.clone(), |analysis, paths, _| {
            Ok(analysis.unfinished(Input::Paths(paths.clone()))?.data().clone())
        });
        trips.fresh().map(|trips| Question::Listed(trips.clone(), *current))
    }

    fn answer(&mut self, cx: &ViewContext, prefetch: &mut RoutePrefetch) -> Option<Staged<Replay>> {
        let question = self.question(cx);
        let job =
            prefetch_routes(cx, prefetch, None).then(|| cx.job(Lane::Foreground("Training")))?;
        self.training.analyse(job, cx.settings.predict.clone(), |analysis, settings, _| {
            let models = analysis
                .with_predict(settings)
                .train(&analysis.data().all_trips(), &Predictor::ALL)?;
            analysis.density_model(&models).map(|_| models)
        });
        let (settings, models) = self.training.last()?.clone();
        let (job, request) = (cx.job(Lane::Drawing), (settings, question?));
        self.answering.analyse(job, request, move |analysis, (settings, question), _| {
            let neighbours = models.forest()?;
            let (data, trip) = match question {
                Question::Drawn(sketch) => {
                    (Staged::unique(sketch.trip(neighbours.usual_pace())), 0)
                }
                Question::Listed(trips, trip) => (trips.clone(), *trip),
            };
            Replay::unfinished(&analysis.with_predict(settings), &models, &data, trip)
                .map(Staged::unique)
        });
        self.answering.value().cloned()
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext, prefetch: &mut RoutePrefetch) {
        let answer = self.answer(cx, prefetch);
        let moment = answer.as_ref().map(|replay| (replay, Playhead::at_fix(replay.last_fix())));

        inspector(ui, |ui| {
            let Some(moment @ (replay, playhead)) = moment else {
                heading(ui, "Where it will end");
                return drop(note(ui, "Click the map where a trip starts, then along its way."));
            };
            self.replay_map.show_forecast(ui, cx, moment);
            self.replay_map.show_reasons(ui, cx, moment, |_| None);
            heading(ui, "Guesses");
            facts::predictors(ui, cx, ["Latitude", "Longitude"], |predictor| {
                let at = replay.guess(playhead.fix(), predictor).map(|guess| guess.destination);
                [at.map(|at| format!("{:.3}", at.lat)), at.map(|at| format!("{:.3}", at.lon))]
            });
            let trips = cx.projected.data.trip_count();
            note(ui, format!("After training on all {} trips.", count(trips)));
            facts::advice(ui, cx, trips);
        });

        // The map holds still under a hand that draws.
        let listed = moment
            .filter(|_| self.file.is_some())
            .map(|(replay, _)| replay.extent(cx.projected.aspect, &cx.view.shown_predictors()));
        let mut camera = if listed.is_some() { cx.view.replay_camera } else { cx.view.camera };
        let canvas =
            self.maps.fill(ui, cx.base, &mut camera, listed.unwrap_or(cx.projected.extent));
        let clicked = canvas.position_under_pointer().filter(|_| canvas.response.clicked());
        if let Some(predictor) = self.replay_map.draw(ui, &canvas, cx, moment) {
            self.replay_map.ask_why(cx, predictor);
        } else if let Some(point) = clicked {
            // A double click zooms, and takes back the point of its first half.
            match canvas.response.double_clicked() {
                true => drop(self.sketch.points.pop()),
                false => self.sketch.points.push(point),
            }
            self.file = None;
            ui.request_repaint();
        }

        for &point in self.sketch.points.iter().filter(|_| self.file.is_none()) {
            canvas.painter.circle_filled(canvas.at(point), 3.5, tokens(ui).strong);
        }
        let (title, detail) = match moment.map(|(replay, _)| replay.trip()) {
            Some(trip) => {
                let name =
                    self.file.as_ref().map_or("Your trip".into(), |_| trip_name(&trip.leg.label));
                (name, format!("{} so far", length(trip.length_m())))
            }
            None => ("Click where a trip starts".into(), "Then click along its way.".into()),
        };
        canvas.title(ui, &title, &detail, self.training.is_stale());
        let failure = self.training.failure().or(prefetch.failure()).or(self.answering.failure());
        canvas.failure(ui, failure);
        canvas.furnish(ui, cx.base, &mut camera);
        *(if listed.is_some() { &mut cx.view.replay_camera } else { &mut cx.view.camera }) = camera;
    }
}
