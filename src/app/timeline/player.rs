//! The clock of the playback, and its controls.

use egui::{ComboBox, DragValue, Key, Slider, Ui, vec2};

use crate::app::context::{SessionAction, ViewContext};
use crate::app::theme::{ROW, icon};
use crate::app::widgets::{
    checkbox, from_right, icon_button, play_button, take_key, warning, worded,
};
use crate::core::numbers::significant;
use crate::core::scene::figure::Kind;
use crate::core::scene::time::{Playback, TimeFold};
use crate::core::scene::{View, Workspace};
use crate::core::{Lane, Parameter, Query, Staged, TimeFilter};

const FOLDS: [(TimeFold, &str); 3] = [
    (TimeFold::None, "As recorded"),
    (TimeFold::Day, "As one day"),
    (TimeFold::Week, "As one week"),
];
/// On any clock it lies before all that is played.
const BEGINNING: i64 = -(1 << 49);

#[derive(Default)]
pub(in crate::app) struct Player {
    preparing: Query<(TimeFilter, TimeFold), Staged<Playback>>,
    /// The time while it plays. The view gets that only on a pause, as each change of the view is kept against a crash.
    running_ms: Option<i64>,
}

/// What the map is to show of the playback.
#[derive(Clone, PartialEq)]
pub(in crate::app) struct PlaybackNow {
    pub playback: Staged<Playback>,
    pub at_ms: i64,
    pub trail_s: f64,
}

impl Player {
    /// `None` unless it is open, and ready.
    pub fn now(&self, view: &View) -> Option<PlaybackNow> {
        let playback =
            self.preparing.answer().shown().filter(|own| own.fold == view.playback.fold)?.clone();
        let at_ms =
            playback.time_after(playback.played_at(self.running_ms.or(view.playback.at_ms)?));
        let trail_s = playback.trail_s(&view.playback, playback.speed(&view.playback));
        Some(PlaybackNow { playback, at_ms, trail_s })
    }

    pub fn pause(&mut self, view: &mut View) {
        view.playback.at_ms = self.now(view).map(|now| now.at_ms).or(view.playback.at_ms);
        self.running_ms = None;
    }

    /// From the view's own time, if it has one.
    pub fn play(&mut self, view: &mut View) {
        self.running_ms = Some(*view.playback.at_ms.get_or_insert(BEGINNING));
    }

    pub fn close(&mut self, view: &mut View) {
        (self.running_ms, view.playback.at_ms) = (None, None);
    }

    fn play_or_pause(&mut self, view: &mut View) {
        if self.running_ms.is_some() {
            return self.pause(view);
        }
        let goes_on =
            |now: &PlaybackNow| now.playback.played_at(now.at_ms) < now.playback.length_ms();
        let start_ms = self.now(view).filter(goes_on).map_or(BEGINNING, |now| now.at_ms);
        (self.running_ms, view.playback.at_ms) = (Some(start_ms), Some(start_ms));
        view.split = None;
        if !view.shows_playback() {
            view.workspace = Workspace::Trips;
        }
    }

    fn seek(&mut self, view: &mut View, at_ms: i64) {
        *self.running_ms.as_mut().or(view.playback.at_ms.as_mut()).unwrap_or(&mut 0) = at_ms;
    }

    /// Unless its clock is folded.
    pub(super) fn time_in_recording(&self, view: &View) -> Option<i64> {
        let is_shown = view.shows_playback() && view.playback.fold == TimeFold::None;
        self.now(view).filter(|_| is_shown).map(|now| now.at_ms)
    }

    /// Returns whether it has gone there.
    pub(super) fn seek_in_recording(&mut self, view: &mut View, at_ms: i64) -> bool {
        self.time_in_recording(view).map(|_| self.seek(view, at_ms)).is_some()
    }

    /// Call it on every frame.
    pub(super) fn advance(&mut self, ui: &Ui, cx: &mut ViewContext) {
        if !cx.view.shows_playback() {
            return self.pause(cx.view);
        } else if cx.projected.summary.span_ms().is_some() && take_key(ui, Key::Space) {
            self.play_or_pause(cx.view);
        }
        let Some(_) = cx.view.playback.at_ms else { return };
        let (job, request) = (
            cx.job(Lane::Foreground("Preparing the playback")),
            (cx.view.time, cx.view.playback.fold),
        );
        self.preparing.analyse(job, request, |analysis, &(filter, fold), _| {
            Playback::of(analysis, filter, fold)
        });
        let Some(PlaybackNow { playback, at_ms, .. }) = self.now(cx.view) else { return };
        let steps = f64::from(u8::from(take_key(ui, Key::ArrowRight)))
            - f64::from(u8::from(take_key(ui, Key::ArrowLeft)));
        let frame_s = self.running_ms.map_or(0.0, |_| ui.input(|input| input.stable_dt).min(0.25));
        let passed_ms =
            1000.0 * (f64::from(frame_s) + steps / 2.0) * playback.speed(&cx.view.playback);
        if passed_ms != 0.0 {
            let played_ms =
                playback.played_at(at_ms) + passed_ms.abs().max(1.0).copysign(passed_ms);
            let is_over = played_ms >= playback.length_ms();
            self.seek(
                cx.view,
                playback.time_after(if is_over && cx.view.playback.loops {
                    0.0
                } else {
                    played_ms
                }),
            );
            (is_over && !cx.view.playback.loops).then(|| self.pause(cx.view));
            ui.request_repaint();
        }
    }

    /// Returns whether they have taken the whole row.
    pub(super) fn controls(&mut self, ui: &mut Ui, cx: &mut ViewContext) -> bool {
        play_button(ui, self.running_ms.is_some()).then(|| self.play_or_pause(cx.view));
        if !cx.view.shows_playback() || cx.view.playback.at_ms.is_none() {
            return false;
        } else if icon_button(ui, icon::CLOSE, "Close the playback").clicked() {
            self.close(cx.view);
        }
        self.preparing.failure().inspect(|error| warning(ui, worded(&error.message())));
        let Some(now) = self.now(cx.view) else { return true };
        from_right(ui, |ui| {
            if cx.view.workspace == Workspace::Trips && ui.button("Save as a film…").clicked() {
                cx.action = Some(SessionAction::SaveFilm(Kind::Playback));
            }
            let choice = &mut cx.view.playback;
            checkbox(ui, &mut choice.loops, "Loop");
            let title = FOLDS[choice.fold as usize].1;
            let list = ComboBox::from_id_salt("fold").selected_text(title).width(110.0).show_ui(
                ui,
                |ui| {
                    FOLDS.iter().for_each(|&(fold, title)| {
                        drop(ui.selectable_value(&mut choice.fold, fold, title))
                    })
                },
            );
            list.response.accessible_name("Fold time").on_hover_text(Parameter::known("fold").help);
            let trail =
                number(ui, ["Trail", " min", Parameter::known("trail").help], now.trail_s / 60.0);
            choice.trail_s = trail.map(|minutes| 60.0 * minutes).or(choice.trail_s);
            let tip = "How many seconds of the recording pass in one.";
            choice.speed =
                number(ui, ["Speed", "×", tip], now.playback.speed(choice)).or(choice.speed);

            let mut share = now.playback.played_at(now.at_ms) / now.playback.length_ms().max(1.0);
            ui.spacing_mut().slider_width = (ui.available_width() - ROW / 2.0).max(ROW);
            let position = ui.add(
                Slider::new(&mut share, 0.0..=1.0)
                    .show_value(false)
                    .trailing_fill(true)
                    .smart_aim(false),
            );
            if position.accessible_name("Position").changed() {
                self.seek(cx.view, now.playback.time_after(share * now.playback.length_ms()));
            }
        });
        true
    }
}

/// A field to type in or to drag, after its name in a row from the right. Returns a new value.
fn number(ui: &mut Ui, [name, unit, tip]: [&str; 3], mut value: f64) -> Option<f64> {
    let speed = value / 60.0;
    let field = DragValue::new(&mut value)
        .range(0.01..=1e8)
        .clamp_existing_to_range(false)
        .speed(speed)
        .suffix(unit);
    let field = field
        .custom_formatter(|value, _| significant(value, 3).to_string())
        .update_while_editing(false);
    let field = ui.add(field.min_size(vec2(64.0, ROW))).accessible_name(name).on_hover_text(tip);
    ui.label(name);
    field.changed().then(|| significant(value, 3))
}
