//! The replay of a trip that the models never saw.

use egui::Ui;

use super::player::Player;
use super::scenery::Scenery;
use super::{Example, facts, lay_groundwork};
use crate::analysis::evaluate::Split;
use crate::analysis::predict::Predictor;
use crate::app::map::Maps;
use crate::app::routes::Groundwork;
use crate::app::session::{Desk, Wish};
use crate::app::theme::{ROW, tokens};
use crate::app::trips::{trip_facts, trip_name};
use crate::app::widgets::{heading, inspector, note, plot, plots_panel};
use crate::engine::{Staged, Study, Trial};
use crate::numbers::{count, counted, length};
use crate::scene::replay::Replay;
use crate::worker::{Lane, Mailbox, Worker};

pub(super) struct Mode {
    maps: Maps,
    scenery: Scenery,
    /// The fold of the trip that is replayed, which takes a pass over all trips to find.
    fold: (Option<(Split, usize)>, usize),
    training: Mailbox<(Study, usize), Staged<Trial>>,
    telling: Mailbox<(Staged<Trial>, usize), Staged<Replay>>,
    player: Player,
}

impl Mode {
    pub fn new(worker: &Worker) -> Self {
        Self {
            maps: Maps::clear_of_title(),
            scenery: Scenery::new(worker),
            fold: (None, 0),
            training: Mailbox::new(worker, "Training", Lane::Analysis),
            telling: Mailbox::new(worker, "Replay", Lane::Drawing),
            player: Player::default(),
        }
    }

    /// The newest models, with the study that they are of.
    pub fn trained(&self) -> Option<(&Study, &Trial)> {
        self.training.answer().map(|((study, _), trial)| (study, &**trial))
    }

    pub fn open(&mut self, desk: &mut Desk, example: Example) {
        self.player.pick(desk, example.trip, example.completion);
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk, groundwork: &mut Groundwork) {
        self.request(desk, groundwork);
        let failure =
            self.training.failure().or(groundwork.failure()).or(self.telling.failure()).cloned();
        let told = self
            .telling
            .answer()
            .filter(|_| failure.is_none())
            .map(|((trial, _), replay)| (trial.clone(), replay.clone()));
        let (shown, tone) = (desk.view.shown_predictors(), tokens(ui).tone);
        if let Some((_, replay)) = &told {
            self.player.advance(ui, desk, replay);
        }
        let moment = told.as_ref().map(|(_, replay)| (replay, self.player.playhead(replay)));
        let outlook = self.scenery.outlook(desk, moment);

        inspector(ui, |ui| {
            heading(ui, "Error");
            let Some(((trial, _), (replay, playhead))) = told.as_ref().zip(moment) else {
                return drop(note(ui, "None yet."));
            };
            facts::predictors(ui, desk, ["Now", "All trips"], |predictor| {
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
            facts::advice(ui, desk, seen);
            facts::reasons(ui, desk, (replay, playhead), outlook.as_deref());
            heading(ui, "This trip");
            if ui.button("Save as a GIF or a figure…").clicked() {
                desk.wish = Some(Wish::SaveFilm);
            }
            trip_facts(ui, desk.atlas, replay.number);
        });
        plots_panel(ui, "replay", ROW, |ui| {
            let Some(((trial, _), (replay, playhead))) = told.as_ref().zip(moment) else { return };
            self.player.controls(ui, desk, trial, replay);
            let plots = [
                replay.error_plot(&shown, tone),
                replay.confidence_plot(desk.view.explained, tone),
            ];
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
            .map_or(desk.atlas.extent, |(replay, _)| replay.extent(desk.atlas.aspect, &shown));
        let [sheet] = self.maps.show(
            ui,
            [ui.available_rect_before_wrap()],
            desk.base,
            &mut desk.view.replay_camera,
            extent,
        );
        self.scenery.draw(ui, &sheet, desk, moment);
        if let Some((replay, _)) = moment {
            let is_stale = self.training.is_stale() || self.telling.is_stale();
            sheet.title(
                ui,
                &trip_name(&replay.trip().leg.label),
                "The models never saw this trip.",
                is_stale,
            );
        } else if failure.is_none() {
            sheet.message(ui, "Training without the trips that will be replayed…", None);
        }
        if sheet.failure(ui, failure.as_ref()) {
            self.training.retry();
            groundwork.retry();
        }
        sheet.furnish(ui, desk.base, &mut desk.view.replay_camera);
    }

    fn request(&mut self, desk: &mut Desk, groundwork: &mut Groundwork) {
        let asked = desk.view.replayed.map(|trip| (desk.settings.predict.split, trip));
        if self.fold.0 != asked {
            let fold = asked.and_then(|(split, trip)| {
                split.fold_of(&desk.atlas.data, desk.settings.seed, trip)
            });
            self.fold = (asked, fold.unwrap_or(0));
        }
        let fold = self.fold.1;
        if !lay_groundwork(desk, groundwork, Some(fold)) {
            return;
        }
        let engine = desk.engine.clone();
        self.training.want((desk.study(), fold), move |(study, fold), watch| {
            engine.trial(study, *fold, &Predictor::ALL, watch).map(Staged::unique)
        });
        let Some(((study, _), trial)) = self.training.answer().filter(|((study, trained), _)| {
            (study.settings.split, *trained) == (desk.settings.predict.split, fold)
        }) else {
            return;
        };
        let trip = self.player.trip_of(desk, trial);
        let (engine, data, threshold) =
            (desk.engine.clone(), study.data.clone(), study.settings.threshold);
        self.telling.want((trial.clone(), trip), move |(trial, trip), watch| {
            Ok(Staged::unique(
                Replay::unfinished(&engine, (&trial.models, threshold), &data, *trip, watch)?
                    .finished(),
            ))
        });
    }
}
