//! The replay of a trip that the models never saw.

use egui::Ui;

use super::all_at_once::{AllAtOnce, Leaving};
use super::player::Player;
use super::replay_map::{Moment, ReplayMap};
use super::training::Training;
use super::unseen_list::UnseenList;
use super::{Example, facts};
use crate::app::context::{SessionAction, ViewContext};
use crate::app::map::Maps;
use crate::app::routes::RoutePrefetch;
use crate::app::theme::{ROW, tokens};
use crate::app::timeline::PlaybackNow;
use crate::app::trips::{trip_facts, trip_name};
use crate::app::widgets::{failure, heading, inspector, note, plot, plots_panel, stale_note};
use crate::core::numbers::{count, counted, length};
use crate::core::scene::replay::Replay;
use crate::core::{FoldModels, FoldResult, Lane, Query, Staged};

pub(super) struct Mode {
    maps: Maps,
    replay_map: ReplayMap,
    pub training: Training,
    replaying: Query<(Staged<FoldModels>, usize), Staged<Replay>>,
    player: Player,
    list: UnseenList,
    all: AllAtOnce,
}

impl Default for Mode {
    fn default() -> Self {
        let (replay_map, training, replaying, player, list, all) = Default::default();
        Self { maps: Maps::clear_of_title(), replay_map, training, replaying, player, list, all }
    }
}

impl Mode {
    pub fn open(&mut self, cx: &mut ViewContext, example: Example) {
        self.player.pick(cx, example.trip, example.completion);
        self.player.back_to_one(cx);
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        prefetch: &mut RoutePrefetch,
        now: Option<PlaybackNow>,
    ) {
        let trained = self.training.request(cx, prefetch);
        if cx.view.replays_all && self.training.failure().is_none() {
            let failed = self.training.later_failure().or(prefetch.failure());
            match self.all.show(ui, cx, (trained, failed), now) {
                Some(Leaving::For(trip)) => self.open(cx, Example { trip, completion: 0.0 }),
                Some(Leaving::Back) => self.player.back_to_one(cx),
                None => {}
            }
            return;
        }
        if let Some((settings, trained)) = trained {
            let request = (trained.clone(), self.player.trip_of(cx, &trained.fold.unseen));
            self.replaying.analyse(
                cx.job(Lane::Drawing),
                request,
                move |analysis, (fold, trip), _| {
                    let analysis = analysis.with_predict(&settings);
                    let replay =
                        Replay::unfinished(&analysis, &fold.models, analysis.data(), *trip)?;
                    Ok(Staged::unique(replay.finished()))
                },
            );
        }
        let failed = self.training.failure().or(self.replaying.failure()).cloned();
        let replayed = self.replaying.last().filter(|_| failed.is_none());
        let replayed = replayed.filter(|(_, replay)| replay.is_of(cx.analysis.data()));
        let replayed = replayed.map(|((trained, _), replay)| (trained.clone(), replay.clone()));
        if let Some((_, replay)) = &replayed {
            self.player.advance(ui, cx, replay);
        }
        let moment = replayed.as_ref().map(|(_, replay)| (replay, self.player.playhead(replay)));
        let shown = replayed.as_ref().map(|(trained, _)| &**trained).zip(moment);

        inspector(ui, |ui| match shown {
            Some((trained, moment)) => self.inspect(ui, cx, (trained, moment), prefetch),
            None => heading(ui, "Where it will end"),
        });
        plots_panel(ui, "replay", ROW, |ui| {
            shown.into_iter().for_each(|own| self.lower(ui, cx, own))
        });

        let extent = moment.map_or(cx.projected.extent, |(replay, _)| {
            replay.extent(cx.projected.aspect, &cx.view.shown_predictors())
        });
        let canvas = self.maps.fill(ui, cx.base, &mut cx.view.replay_camera, extent);
        if let Some(predictor) = self.replay_map.draw(ui, &canvas, cx, moment) {
            self.replay_map.ask_why(cx, predictor);
        }
        if let Some((replay, _)) = moment {
            let is_stale = self.training.is_outdated || self.replaying.is_stale();
            let name = trip_name(&replay.trip().leg.label);
            canvas.title(ui, &name, "The models never saw this trip.", is_stale);
        } else if failed.is_none() {
            canvas.message(ui, "Training without the trips that will be replayed…", None);
        }
        canvas.failure(ui, failed.as_ref());
        canvas.furnish(ui, cx.base, &mut cx.view.replay_camera);
    }

    fn inspect(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        (trained, moment @ (replay, playhead)): (&FoldModels, Moment),
        prefetch: &RoutePrefetch,
    ) {
        let failed = self.training.later_failure().or(prefetch.failure());
        failed.inspect(|_| heading(ui, "BDP and DPTS"));
        failure(ui, failed);
        self.replay_map.show_forecast(ui, cx, moment);
        let scores = self.training.scores(trained);
        // A cluster's number means nothing in other models.
        let scores = scores.filter(|&(_, is_fresh)| is_fresh).map(|(scores, _)| &**scores);
        let true_cluster = |of| FoldResult::score(scores?, of, replay.number)?.own_cluster;
        self.replay_map.show_reasons(ui, cx, moment, true_cluster);

        heading(ui, "Error");
        facts::predictors(ui, cx, ["Now", "All trips"], |predictor| {
            let all_m = scores.and_then(|scores| scores.mean_error_m(predictor));
            [replay.error_m(playhead.fix(), predictor), all_m].map(|metres| metres.map(length))
        });
        let (unseen, seen) =
            (counted(trained.fold.unseen.len(), "unseen trip"), trained.fold.training.len());
        let text = format!(
            "All trips: the mean from 0 to 95% of the way, over this fold's {unseen}, after training on {}.",
            count(seen)
        );
        note(ui, text);
        (scores.is_none() && failed.is_none())
            .then(|| note(ui, "What is missing joins when it is ready."));
        facts::advice(ui, cx, seen);
        heading(ui, "This trip");
        if ui.button("Save as a film or a figure…").clicked() {
            cx.action = Some(SessionAction::SaveFilm(crate::core::scene::figure::Kind::Replay));
        }
        trip_facts(ui, cx.projected, replay.number);
    }

    fn lower(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        (trained, (replay, playhead)): (&FoldModels, Moment),
    ) {
        self.player.controls(ui, cx, &trained.fold.unseen, replay);
        if self.player.shows_list {
            let Some((scores, is_fresh)) = self.training.scores(trained) else {
                return drop(note(ui, "The unseen trips are not scored yet."));
            };
            stale_note(ui, !is_fresh || self.training.is_outdated);
            return self
                .list
                .show(ui, cx, scores)
                .into_iter()
                .for_each(|trip| self.player.pick(cx, trip, 0.0));
        }
        let (shown, tone) = (cx.view.shown_predictors(), tokens(ui).tone);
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
    }
}
