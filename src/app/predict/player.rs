//! Which trip plays, how far it has come, and the buttons and keys that change that.

use egui::{Button, Key, RichText, Ui};
use rand::{RngExt, SeedableRng};

use crate::app::context::{SessionAction, ViewContext};
use crate::app::theme::{GAP_S, GAP_XS, icon, tokens};
use crate::app::widgets::{from_right, icon_button, play_button, take_key};

use crate::core::numbers::{count, percent};
use crate::core::scene::Playhead;
use crate::core::scene::replay::{Replay, typical};
use crate::core::scene::time::TimeFold;

/// Any trip takes this long to play.
const SECONDS_PER_TRIP: f64 = 14.0;

#[derive(Default)]
pub(super) struct Player {
    /// The trip that is on the screen, and how far it has come.
    place: Option<(usize, Playhead)>,
    /// A completion to go to, once the trip that was asked for is there.
    goal: Option<f64>,
    is_playing: bool,
    /// In place of the plots.
    pub shows_list: bool,
    /// That of the timeline, before all trips began to play.
    fold_before: Option<TimeFold>,
    random: Option<rand_pcg::Pcg64Mcg>,
}

impl Player {
    /// The trip to replay, which is always one that the fold's models never saw.
    pub fn trip_of(&mut self, cx: &mut ViewContext, unseen: &[usize]) -> usize {
        cx.view.replayed.filter(|trip| unseen.binary_search(trip).is_ok()).unwrap_or_else(|| {
            let trip = typical(&cx.projected.data, unseen);
            self.pick(cx, trip, 0.0);
            trip
        })
    }

    pub fn pick(&mut self, cx: &mut ViewContext, trip: usize, completion: f64) {
        (cx.view.replayed, self.goal, cx.view.replay_camera) = (Some(trip), Some(completion), None);
        self.is_playing &= completion == 0.0;
    }

    /// Ends the playback of all trips, if that is on.
    pub fn back_to_one(&mut self, cx: &mut ViewContext) {
        if std::mem::take(&mut cx.view.replays_all) {
            cx.view.playback.fold = self.fold_before.take().unwrap_or_default();
            cx.action = Some(SessionAction::ClosePlayback);
        }
    }

    pub fn seek(&mut self, completion: f64) {
        (self.goal, self.is_playing) = (Some(completion), false);
    }

    pub fn playhead(&self, replay: &Replay) -> Playhead {
        let place = self.place.filter(|&(trip, _)| trip == replay.number);
        place.map_or(Playhead::default(), |(_, playhead)| playhead)
    }

    /// Moves on by this frame's time and keys.
    pub fn advance(&mut self, ui: &Ui, cx: &ViewContext, replay: &Replay) {
        let (mut playhead, last) = (self.playhead(replay), replay.last_fix());
        if let Some(completion) = self.goal.take_if(|_| cx.view.replayed == Some(replay.number)) {
            playhead = match completion {
                0.0 => Playhead::default(),
                _ => Playhead::seek(&replay.completion, completion),
            };
        }
        if take_key(ui, Key::Space) {
            self.toggle(replay);
        }
        let back = playhead.fix().saturating_sub(usize::from(playhead.onward() == 0.0));
        for (key, fix) in [(Key::ArrowRight, last.min(playhead.fix() + 1)), (Key::ArrowLeft, back)]
        {
            if take_key(ui, key) {
                (playhead, self.is_playing) = (Playhead::at_fix(fix), false);
            }
        }
        if self.is_playing {
            let seconds = f64::from(ui.input(|input| input.stable_dt).min(0.25));
            playhead = playhead.later(replay.trip().times, seconds / SECONDS_PER_TRIP);
            self.is_playing = playhead.fix() < last || self.goal.is_some();
            ui.request_repaint();
        }
        self.place = Some((replay.number, playhead));
    }

    fn toggle(&mut self, replay: &Replay) {
        self.is_playing = !self.is_playing;
        if self.playhead(replay).fix() == replay.last_fix() {
            self.goal = Some(0.0);
        }
    }

    pub fn controls(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        unseen: &[usize],
        replay: &Replay,
    ) {
        let (t, playhead) = (tokens(ui), self.playhead(replay));
        let (trips, current, mut picked) =
            (unseen.len(), unseen.binary_search(&replay.number).unwrap_or(0), None);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP_XS;
            if play_button(ui, self.is_playing) {
                self.toggle(replay);
                ui.request_repaint();
            }
            ui.add_space(GAP_S);
            let (done, fix) =
                (percent(playhead.read(&replay.completion)), count(playhead.fix() + 1));
            let [has_room, has_some] = [480.0, 360.0].map(|needed| ui.available_width() > needed);
            let detail =
                has_room.then(|| format!(" · fix {fix} of {}", count(replay.last_fix() + 1)));
            let text = RichText::new(done + &detail.unwrap_or_default()).color(t.weak);
            has_some.then(|| ui.label(text));

            from_right(ui, |ui| {
                let has_times = cx.projected.summary.span_ms().is_some();
                let all = ui.add_enabled(has_times, Button::new("Play all"));
                let all = all.on_disabled_hover_text("This data has no times.");
                if all.on_hover_text("Plays all unseen trips on the timeline.").clicked() {
                    (self.is_playing, self.fold_before) = (false, Some(cx.view.playback.fold));
                    play_all(cx, replay);
                }
                let list = ui.add(Button::new("List").selected(self.shows_list));
                self.shows_list ^= list
                    .on_hover_text("The unseen trips, with each predictor's mean error.")
                    .clicked();
                if ui.button("Random").on_hover_text("Any other unseen trip.").clicked() {
                    let seeded = || SeedableRng::seed_from_u64(cx.settings.seed);
                    let random = self.random.get_or_insert_with(seeded);
                    picked = Some((current + random.random_range(1..trips.max(2))) % trips);
                }
                ui.add_space(GAP_S);
                if has_some {
                    picked = stepper(ui, current, trips).or(picked);
                }
            });
        });
        if let Some(place) = picked {
            self.pick(cx, unseen[place], 0.0);
            ui.request_repaint();
        }
    }
}

/// From about when this trip starts. Several days are laid onto one, so that many trips are under way.
fn play_all(cx: &mut ViewContext, replay: &Replay) {
    const HOUR_MS: i64 = 3_600_000;
    let is_long =
        cx.projected.summary.span_ms().is_some_and(|[first, last]| last - first > 48 * HOUR_MS);
    let (trip, playback) = (replay.trip(), &mut cx.view.playback);
    (playback.fold, playback.at_ms) = match is_long {
        true => (TimeFold::Day, trip.clock().map(|clock| i64::from(clock.hour) * HOUR_MS)),
        false => (TimeFold::None, trip.times[0].ms()),
    };
    (cx.view.replays_all, cx.action) = (true, Some(SessionAction::Play));
}

/// Buttons for the trip before and after, in a layout from the right. Returns the one that was picked.
pub(super) fn stepper(ui: &mut Ui, current: usize, trips: usize) -> Option<usize> {
    let next = icon_button(ui, icon::NEXT, "Next trip").clicked().then_some((current + 1) % trips);
    let text = format!("{} of {}", count(current + 1), count(trips));
    ui.label(RichText::new(text).color(tokens(ui).weak));
    let goes_back = icon_button(ui, icon::PREVIOUS, "Previous trip").clicked();
    goes_back.then_some((current + trips - 1) % trips).or(next)
}
