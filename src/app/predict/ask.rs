//! Asking the predictors about a trip drawn on the map, or about a file of unfinished trips.

use std::path::PathBuf;

use egui::{Align, Button, Layout, Ui};

use super::player::stepper;
use super::replay_map::ReplayMap;
use super::{facts, prefetch_routes};
use crate::analysis::predict::{Predictor, Sketch};
use crate::app::map::Maps;
use crate::app::routes::RoutePrefetch;
use crate::app::session::ViewContext;
use crate::app::theme::{GAP_S, GAP_XS, ROW, tokens};
use crate::app::trips::trip_name;
use crate::app::widgets::{
    NumberSlider, PathEntry, SaveField, heading, inspector, note, segmented, warning,
};
use crate::engine::{Models, Staged, Study};
use crate::error::Error;
use crate::export::{Output, results};
use crate::numbers::{count, length};
use crate::scene::Playhead;
use crate::scene::replay::Replay;
use crate::trajectory::{Clock, Dataset, WEEKDAYS};
use crate::worker::{Lane, Mailbox, Worker};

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
    training: Mailbox<Study, Models>,
    answering: Mailbox<(Study, Question), Staged<Replay>>,
    sketch: Sketch,
    /// The file of unfinished trips, and the number of the one that is shown.
    file: Option<(Vec<PathBuf>, usize)>,
    reading: Mailbox<Vec<PathBuf>, Staged<Dataset>>,
    entry: PathEntry,
    saving: SaveField,
}

impl Mode {
    pub fn new(worker: &Worker) -> Self {
        Self {
            maps: Maps::default(),
            replay_map: ReplayMap::new(worker),
            training: Mailbox::new(worker, "Training", Lane::Analysis),
            answering: Mailbox::new(worker, "Answer", Lane::Drawing),
            sketch: Sketch { points: Vec::new(), clock: Clock { hour: FIRST_HOUR, weekday: 0 } },
            file: None,
            reading: Mailbox::new(worker, "Reading", Lane::Analysis),
            entry: PathEntry::default(),
            saving: SaveField::new(worker, "predictions.csv"),
        }
    }

    pub fn controls(&mut self, ui: &mut Ui, cx: &ViewContext) {
        heading(ui, "Draw the start of a trip");
        let mut hour = Some(usize::from(self.sketch.clock.hour));
        NumberSlider::new(
            "Starts at",
            "h",
            0.0..=23.0,
            "The local hour in which the drawn trip starts.",
        )
        .show_count(ui, &mut hour, FIRST_HOUR.into());
        self.sketch.clock.hour = hour.map_or(FIRST_HOUR, |hour| hour.min(23) as u8);
        segmented(ui, &mut self.sketch.clock.weekday, &(0..).zip(WEEKDAYS).collect::<Vec<_>>());
        ui.add_space(GAP_XS);
        ui.add_enabled_ui(!self.sketch.points.is_empty(), |ui| {
            ui.columns_const(|columns: &mut [Ui; 2]| {
                for (ui, (name, kept)) in columns.iter_mut().zip([
                    ("Undo a point", self.sketch.points.len().saturating_sub(1)),
                    ("Clear", 0),
                ]) {
                    if ui.add_sized([ui.available_width(), ROW], Button::new(name)).clicked() {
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
            self.reading.take();
            self.reading.retry();
        }
        let Some((paths, current)) = &mut self.file else { return };
        if let Some(error) = self.reading.failure() {
            warning(ui, error.to_string());
        } else if let Some(trips) = self.reading.value() {
            ui.add_space(GAP_S);
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    *current = stepper(ui, *current, trips.trip_count()).unwrap_or(*current)
                })
            });
            let (predictor, trips) = (cx.view.explained, trips.clone());
            note(ui, format!("Save what {} says of all of them:", predictor.name()));
            self.saving.show(ui, "Predictions' file", || {
                let (engine, study) = (cx.engine.clone(), cx.study());
                let inputs = [&cx.loaded.files[..], paths].concat();
                move |path, token| {
                    let output = Output::new(path, Output::MAP_TABLES, &inputs)?;
                    results::guesses(&trips, &engine.guesses(&study, predictor, &trips, token)?)
                        .write(output)
                }
            });
        }
    }

    fn question(&mut self, cx: &ViewContext) -> Option<Question> {
        let Some((paths, current)) = &self.file else {
            return (!self.sketch.points.is_empty()).then(|| Question::Drawn(self.sketch.clone()));
        };
        let (engine, settings) = (cx.engine.clone(), cx.settings.clone());
        self.reading.want(paths.clone(), move |paths, token| {
            Ok(engine.unfinished(paths, &settings, token)?.1)
        });
        self.reading
            .value()
            .filter(|_| !self.reading.is_stale())
            .map(|trips| Question::Listed(trips.clone(), *current))
    }

    fn answer(&mut self, cx: &ViewContext, prefetch: &mut RoutePrefetch) -> Option<Staged<Replay>> {
        let question = self.question(cx);
        let engine = Some(cx.engine.clone()).filter(|_| prefetch_routes(cx, prefetch, None))?;
        self.training.want(cx.study(), move |study, token| {
            engine.train(study, &study.data.all_trips(), &Predictor::ALL, token)
        });
        let ((study, models), engine) = (self.training.answer()?.clone(), cx.engine.clone());
        self.answering.want((study, question?), move |(study, question), token| {
            let neighbours = models
                .neighbours
                .as_ref()
                .ok_or(Error::Bug("neighbours were not trained".into()))?;
            let (data, trip) = match question {
                Question::Drawn(sketch) => {
                    (Staged::unique(sketch.trip(neighbours.usual_pace())), 0)
                }
                Question::Listed(trips, trip) => (trips.clone(), *trip),
            };
            Replay::unfinished(&engine, (&models, study.settings.threshold), &data, trip, token)
                .map(Staged::unique)
        });
        self.answering.value().cloned()
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext, prefetch: &mut RoutePrefetch) {
        let answer = self.answer(cx, prefetch);
        let moment = answer.as_ref().map(|replay| (replay, Playhead::at_fix(replay.last_fix())));
        let explanation = self.replay_map.explanation(cx, moment);
        inspector(ui, |ui| {
            heading(ui, "Where it will end");
            let Some((replay, playhead)) = moment else {
                return drop(note(ui, "Click the map where a trip starts, then along its way."));
            };
            let guess = |predictor: Predictor| {
                replay.guess(playhead.fix(), predictor).map(|guess| guess.destination)
            };
            facts::predictors(ui, cx, ["Latitude", "Longitude"], |predictor| {
                [
                    guess(predictor).map(|at| format!("{:.3}", at.lat)),
                    guess(predictor).map(|at| format!("{:.3}", at.lon)),
                ]
            });
            note(
                ui,
                format!("After training on all {} trips.", count(cx.projected.data.trip_count())),
            );
            facts::advice(ui, cx, cx.projected.data.trip_count());
            facts::reasons(ui, cx, (replay, playhead), explanation.as_deref());
        });

        // The map holds still under a hand that draws.
        let listed = moment
            .filter(|_| self.file.is_some())
            .map(|(replay, _)| replay.extent(cx.projected.aspect, &cx.view.shown_predictors()));
        let mut camera = if listed.is_some() { cx.view.replay_camera } else { cx.view.camera };
        let [canvas] = self.maps.show(
            ui,
            [ui.available_rect_before_wrap()],
            cx.base,
            &mut camera,
            listed.unwrap_or(cx.projected.extent),
        );
        if let Some(point) = canvas.position_under_pointer().filter(|_| canvas.response.clicked()) {
            // A double click zooms, and takes back the point of its first half.
            match canvas.response.double_clicked() {
                true => drop(self.sketch.points.pop()),
                false => self.sketch.points.push(point),
            }
            self.file = None;
            ui.request_repaint();
        }
        self.replay_map.draw(ui, &canvas, cx, moment);
        for &point in self.sketch.points.iter().filter(|_| self.file.is_none()) {
            canvas.painter.circle_filled(canvas.at(point), 3.5, tokens(ui).strong);
        }
        match moment {
            Some((replay, _)) => {
                let name = if self.file.is_some() {
                    trip_name(&replay.trip().leg.label)
                } else {
                    "Your trip".into()
                };
                canvas.title(
                    ui,
                    &name,
                    &format!("{} so far", length(replay.trip().length_m())),
                    self.training.is_stale(),
                );
            }
            None => canvas.title(
                ui,
                "Click where a trip starts",
                "Then click along its way.",
                self.training.is_stale(),
            ),
        }
        if canvas.failure(
            ui,
            self.training.failure().or(prefetch.failure()).or(self.answering.failure()),
        ) {
            self.training.retry();
            prefetch.retry();
        }
        canvas.furnish(ui, cx.base, &mut camera);
        *(if listed.is_some() { &mut cx.view.replay_camera } else { &mut cx.view.camera }) = camera;
    }
}
