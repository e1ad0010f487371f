//! What the window remembers, and what it has to say for a moment.

use std::path::PathBuf;
use std::time::Duration;

use egui::{Context, Theme};

use crate::core::{Preferences, Project, Recent, WindowShape};

const MESSAGE_S: f64 = 6.0;

pub(super) struct PreferenceStore {
    pub current: Preferences,
    file: Option<PathBuf>,
    /// Written only at the end, as it changes with every frame of a resize.
    shape: WindowShape,
    /// The project or the inputs that were last put on the list of recent ones.
    listed: Option<Recent>,
    /// With the time at which it was first shown.
    message: Option<(String, Option<f64>)>,
}

impl PreferenceStore {
    pub fn new(ctx: &Context, file: Option<PathBuf>) -> Self {
        let current = Preferences::default();
        let mut store = Self { shape: current.window, current, file, listed: None, message: None };
        store.change(|_| {});
        store.shape = store.current.window;
        store.current.is_dark.inspect(|&is_dark| ctx.set_theme(Theme::from_dark_mode(is_dark)));
        ctx.set_zoom_factor(store.shape.zoom.clamp(0.5, 3.0));
        store
    }

    pub fn change(&mut self, change: impl Fn(&mut Preferences)) {
        change(&mut self.current);
        match self.file.as_deref().map(|file| Preferences::change(file, change)) {
            Some(Ok(saved)) => self.current = saved,
            Some(Err(error)) => self.say(format!("Preferences are not kept: {error}")),
            None => {}
        }
    }

    pub fn switch_theme(&mut self, ctx: &Context) {
        let is_dark = ctx.theme() == Theme::Light;
        ctx.set_theme(Theme::from_dark_mode(is_dark));
        self.change(|preferences| preferences.is_dark = Some(is_dark));
    }

    /// Call it on every frame.
    pub fn observe(&mut self, ctx: &Context, project: Option<&Project>) {
        let (zoom, viewport) = (ctx.zoom_factor(), ctx.input(|input| input.viewport().clone()));
        if viewport.minimized != Some(true) {
            self.shape =
                WindowShape { is_maximised: viewport.maximized == Some(true), zoom, ..self.shape };
            if !self.shape.is_maximised && viewport.fullscreen != Some(true) {
                self.shape.size = (ctx.viewport_rect().size() * zoom).round().into();
            }
        }
        let open = project.and_then(Recent::of);
        if open != self.listed {
            open.iter()
                .for_each(|recent| self.change(|preferences| preferences.remember(recent.clone())));
            self.listed = open;
        }
    }

    pub fn save_shape(&mut self) {
        let shape = self.shape;
        self.change(|preferences| preferences.window = shape);
    }

    pub fn say(&mut self, message: String) {
        self.message = Some((message, None));
    }

    pub fn message(&mut self, ctx: &Context) -> Option<String> {
        let now_s = ctx.input(|input| input.time);
        let (message, since_s) = self.message.as_mut()?;
        let left_s = *since_s.get_or_insert(now_s) + MESSAGE_S - now_s;
        (left_s > 0.0).then(|| {
            ctx.request_repaint_after(Duration::from_secs_f64(left_s));
            message.clone()
        })
    }
}
