//! The replay of a trip that the models never saw.

use egui::Ui;

use super::player::Player;
use super::replay_map::ReplayMap;
use super::{Example, facts, prefetch_routes};
use crate::app::context::{SessionAction, ViewContext};
use crate::app::map::Maps;
use crate::app::routes::RoutePrefetch;
use crate::app::theme::{ROW, tokens};
use crate::app::trips::{trip_facts, trip_name};
use crate::app::widgets::{heading, inspector, note, plot, plots_panel};
use crate::core::numbers::{count, counted, length};
use crate::core::scene::replay::Replay;
use crate::core::{FoldResult, Lane, PredictSettings, Predictor, Query, Split, Staged};

pub(super) struct Mode {
    maps: Maps,
    replay_map: ReplayMap,
    /// The fold of the trip that is replayed, which takes a pass over all trips to find.
    fold: (Option<(Split, usize)>, usize),
    training: Query<(PredictSettings, usize), Staged<FoldResult>>,
    replaying: Query<(Staged<FoldResult>, usize), Staged<Replay>>,
    player: Player,
}

impl Default for Mode {
    fn default() -> Self {
        let (replay_map, fold, training, replaying, player) = Default::default();
        Self { maps: Maps::clear_of_title(), replay_map, fold, training, replaying, player }
    }
}

impl Mode {
    /// The newest models, with their settings.
    pub fn trained(&self) -> Option<(&PredictSettings, &FoldResult)> {
        self.training.last().map(|((settings, _), scored_fold)| (settings, &**scored_fold))
    }

    pub fn open(&mut self, cx: &mut ViewContext, example: Example) {
        self.player.pick(cx, example.trip, example.completion);
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut ViewContext, prefetch: &mut RoutePrefetch) {
        self.request(cx, prefetch);
        let failure =
            self.training.failure().or(prefetch.failure()).or(self.replaying.failure()).cloned();
        let replayed = self.replaying.last().filter(|_| failure.is_none());
        let replayed = replayed.map(|((fold, _), replay)| (fold.clone(), replay.clone()));
        let (shown, tone) = (cx.view.shown_predictors(), tokens(ui).tone);
        if let Some((_, replay)) = &replayed {
            self.player.advance(ui, cx, replay);
        }
        let moment = replayed.as_ref().map(|(_, replay)| (replay, self.player.playhead(replay)));
        let explanation = self.replay_map.explanation(cx, moment);

        inspector(ui, |ui| {
            heading(ui, "Error");
            let Some(((scored_fold, _), (replay, playhead))) = replayed.as_ref().zip(moment) else {
                return drop(note(ui, "None yet."));
            };
            facts::predictors(ui, cx, ["Now", "All trips"], |predictor| {
                let now_m = replay.error_m(playhead.fix(), predictor);
                [now_m, scored_fold.mean_error_m(predictor)].map(|metres| metres.map(length))
            });
            let (unseen, seen) =
                (counted(scored_fold.trips.len(), "unseen trip"), scored_fold.fold.training.len());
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
            if ui.button("Save as a film or a figure…").clicked() {
                cx.action = Some(SessionAction::SaveFilm(crate::core::scene::figure::Kind::Replay));
            }
            trip_facts(ui, cx.projected, replay.number);
        });
        plots_panel(ui, "replay", ROW, |ui| {
            let Some(((scored_fold, _), (replay, playhead))) = replayed.as_ref().zip(moment) else {
                return;
            };
            self.player.controls(ui, cx, scored_fold, replay);
            let plots =
                [replay.error_plot(&shown, tone), replay.confidence_plot(cx.view.explained, tone)];
            let cursor = Some(playhead.read(&replay.completion) * 100.0);
            ui.columns_const(|columns: &mut [Ui; 2]| {
                for (ui, plot) in columns.iter_mut().zip(&plots) {
                    if let Some([percent, _]) = plot::show(ui, plot, cursor) {
                        self.player.seek(percent / 100.0);
                        ui.request_repaint();
                    }
                }
            });
        });

        let extent = moment
            .map_or(cx.projected.extent, |(replay, _)| replay.extent(cx.projected.aspect, &shown));
        let canvas = self.maps.fill(ui, cx.base, &mut cx.view.replay_camera, extent);
        self.replay_map.draw(ui, &canvas, cx, moment);
        if let Some((replay, _)) = moment {
            let is_stale =
                prefetch.is_stale() || self.training.is_stale() || self.replaying.is_stale();
            let name = trip_name(&replay.trip().leg.label);
            canvas.title(ui, &name, "The models never saw this trip.", is_stale);
        } else if failure.is_none() {
            canvas.message(ui, "Training without the trips that will be replayed…", None);
        }
        canvas.failure(ui, failure.as_ref());
        canvas.furnish(ui, cx.base, &mut cx.view.replay_camera);
    }

    fn request(&mut self, cx: &mut ViewContext, prefetch: &mut RoutePrefetch) {
        let asked = cx.view.replayed.map(|trip| (cx.settings.predict.split, trip));
        if self.fold.0 != asked {
            self.fold = (asked, cx.predicting().fold_of(cx.view.replayed));
        }
        let fold = self.fold.1;
        if !prefetch_routes(cx, prefetch, Some(fold)) {
            return;
        }
        let (job, request) =
            (cx.job(Lane::Foreground("Training")), (cx.settings.predict.clone(), fold));
        self.training.analyse(job, request, |analysis, (settings, fold), _| {
            analysis.with_predict(settings).score_fold(*fold, &Predictor::ALL).map(Staged::unique)
        });
        let Some(((settings, trained), scored_fold)) = self.training.last() else { return };
        if (settings.split, *trained) == (cx.settings.predict.split, fold) {
            let (request, settings) =
                ((scored_fold.clone(), self.player.trip_of(cx, scored_fold)), settings.clone());
            let job = cx.job(Lane::Drawing);
            self.replaying.analyse(job, request, move |analysis, (fold, trip), _| {
                let analysis = analysis.with_predict(&settings);
                let replay = Replay::unfinished(&analysis, &fold.models, analysis.data(), *trip)?;
                Ok(Staged::unique(replay.finished()))
            });
        }
    }
}
