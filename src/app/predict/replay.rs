//! The replay of a trip that the models never saw.

use egui::Ui;

use super::player::Player;
use super::replay_map::ReplayMap;
use super::{Example, facts, prefetch_routes};
use crate::analysis::evaluate::Split;
use crate::analysis::predict::Predictor;
use crate::app::map::Maps;
use crate::app::routes::RoutePrefetch;
use crate::app::session::{SessionAction, ViewContext};
use crate::app::theme::{ROW, tokens};
use crate::app::trips::{trip_facts, trip_name};
use crate::app::widgets::{heading, inspector, note, plot, plots_panel};
use crate::engine::{FoldResult, Staged, Study};
use crate::numbers::{count, counted, length};
use crate::scene::replay::Replay;
use crate::worker::{Lane, Mailbox, Worker};

pub(super) struct Mode {
    maps: Maps,
    replay_map: ReplayMap,
    /// The fold of the trip that is replayed, which takes a pass over all trips to find.
    fold: (Option<(Split, usize)>, usize),
    training: Mailbox<(Study, usize), Staged<FoldResult>>,
    telling: Mailbox<(Staged<FoldResult>, usize), Staged<Replay>>,
    player: Player,
}

impl Mode {
    pub fn new(worker: &Worker) -> Self {
        Self {
            maps: Maps::clear_of_title(),
            replay_map: ReplayMap::new(worker),
            fold: (None, 0),
            training: Mailbox::new(worker, "Training", Lane::Analysis),
            telling: Mailbox::new(worker, "Replay", Lane::Drawing),
            player: Player::default(),
        }
    }

    /// The newest models, with the study that they are of.
    pub fn trained(&self) -> Option<(&Study, &FoldResult)> {
        self.training.answer().map(|((study, _), trial)| (study, &**trial))
    }

    pub fn open(&mut self, cx: &mut ViewContext, example: Example) {
        self.player.pick(cx, example.trip, example.completion);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext, prefetch: &mut RoutePrefetch) {
        self.request(cx, prefetch);
        let failure =
            self.training.failure().or(prefetch.failure()).or(self.telling.failure()).cloned();
        let told = self
            .telling
            .answer()
            .filter(|_| failure.is_none())
            .map(|((trial, _), replay)| (trial.clone(), replay.clone()));
        let (shown, tone) = (cx.view.shown_predictors(), tokens(ui).tone);
        if let Some((_, replay)) = &told {
            self.player.advance(ui, cx, replay);
        }
        let moment = told.as_ref().map(|(_, replay)| (replay, self.player.playhead(replay)));
        let explanation = self.replay_map.explanation(cx, moment);

        inspector(ui, |ui| {
            heading(ui, "Error");
            let Some(((trial, _), (replay, playhead))) = told.as_ref().zip(moment) else {
                return drop(note(ui, "None yet."));
            };
            facts::predictors(ui, cx, ["Now", "All trips"], |predictor| {
                [
                    replay.error_m(playhead.fix(), predictor).map(length),
                    trial.mean_error_m(predictor).map(length),
                ]
            });
            let (unseen, seen) =
                (counted(trial.trips.len(), "unseen trip"), trial.fold.training.len());
            note(
                ui,
                format!(
                    "All trips: the mean from 0 to 95% of the way, over this fold's {unseen}, after training on {}.",
                    count(seen)
                ),
            );
            facts::advice(ui, cx, seen);
            facts::reasons(ui, cx, (replay, playhead), explanation.as_deref());
            heading(ui, "This trip");
            if ui.button("Save as a GIF or a figure…").clicked() {
                cx.action = Some(SessionAction::SaveFilm);
            }
            trip_facts(ui, cx.projected, replay.number);
        });
        plots_panel(ui, "replay", ROW, |ui| {
            let Some(((trial, _), (replay, playhead))) = told.as_ref().zip(moment) else { return };
            self.player.controls(ui, cx, trial, replay);
            let plots =
                [replay.error_plot(&shown, tone), replay.confidence_plot(cx.view.explained, tone)];
            ui.columns_const(|columns: &mut [Ui; 2]| {
                for (ui, plot) in columns.iter_mut().zip(&plots) {
                    if let Some([percent, _]) =
                        plot::show(ui, plot, Some(playhead.read(&replay.completion) * 100.0))
                    {
                        self.player.seek(percent / 100.0);
                        ui.request_repaint();
                    }
                }
            });
        });

        let extent = moment
            .map_or(cx.projected.extent, |(replay, _)| replay.extent(cx.projected.aspect, &shown));
        let [canvas] = self.maps.show(
            ui,
            [ui.available_rect_before_wrap()],
            cx.base,
            &mut cx.view.replay_camera,
            extent,
        );
        self.replay_map.draw(ui, &canvas, cx, moment);
        if let Some((replay, _)) = moment {
            let is_stale = self.training.is_stale() || self.telling.is_stale();
            canvas.title(
                ui,
                &trip_name(&replay.trip().leg.label),
                "The models never saw this trip.",
                is_stale,
            );
        } else if failure.is_none() {
            canvas.message(ui, "Training without the trips that will be replayed…", None);
        }
        if canvas.failure(ui, failure.as_ref()) {
            self.training.retry();
            prefetch.retry();
        }
        canvas.furnish(ui, cx.base, &mut cx.view.replay_camera);
    }

    fn request(&mut self, cx: &mut ViewContext, prefetch: &mut RoutePrefetch) {
        let asked = cx.view.replayed.map(|trip| (cx.settings.predict.split, trip));
        if self.fold.0 != asked {
            let fold = asked.and_then(|(split, trip)| {
                split.fold_of(&cx.projected.data, cx.settings.seed, trip)
            });
            self.fold = (asked, fold.unwrap_or(0));
        }
        let fold = self.fold.1;
        if !prefetch_routes(cx, prefetch, Some(fold)) {
            return;
        }
        let engine = cx.engine.clone();
        self.training.want((cx.study(), fold), move |(study, fold), token| {
            engine.trial(study, *fold, &Predictor::ALL, token).map(Staged::unique)
        });
        let Some(((study, _), trial)) = self.training.answer().filter(|((study, trained), _)| {
            (study.settings.split, *trained) == (cx.settings.predict.split, fold)
        }) else {
            return;
        };
        let trip = self.player.trip_of(cx, trial);
        let (engine, data, threshold) =
            (cx.engine.clone(), study.data.clone(), study.settings.threshold);
        self.telling.want((trial.clone(), trip), move |(trial, trip), token| {
            Ok(Staged::unique(
                Replay::unfinished(&engine, (&trial.models, threshold), &data, *trip, token)?
                    .finished(),
            ))
        });
    }
}
