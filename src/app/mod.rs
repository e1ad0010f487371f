//! The window. It draws state and edits settings; the worker and the engine do the rest.

mod bars;
mod commands;
mod context;
mod document;
mod exporting;
mod figure;
mod flows;
mod grid;
mod help;
mod import_dialog;
mod launch;
mod map;
mod next_place;
mod opening;
mod places;
mod predict;
mod preferences;
mod routes;
mod session;
mod small_maps;
mod theme;
mod timeline;
mod trips;
mod welcome;
mod widgets;
mod zones;

use std::path::PathBuf;
use std::time::Duration;

use egui::{CentralPanel, Context, Ui, ViewportCommand};

pub use launch::run;

use crate::core::basemap::TileOptions;
use crate::core::scene::showcase;
use crate::core::{Lane, Project, Worker};
use commands::{Action, Page};
use document::{CloseDecision, Document};
use map::{BaseMap, TileChoice};
use opening::{Opened, Opening};
use preferences::PreferenceStore;
use session::Session;
use widgets::{Folds, clipboard};

/// What the command line asks the window for.
pub struct Start {
    /// With no inputs, its settings are for the first data that is opened.
    pub project: Project,
    /// The base map that the user named, which a project's own may replace.
    pub tiles: TileOptions,
    /// The folder that keeps unsaved work against a crash.
    pub drafts: Option<PathBuf>,
    /// The file that keeps the theme, the window's size and the recent files.
    pub preferences: Option<PathBuf>,
}

/// What takes the place of the open data.
enum Next {
    Data(Box<Opened>),
    Welcome,
    Nothing,
}

pub struct App {
    worker: Worker,
    base: BaseMap,
    tiles: TileChoice,
    opening: Opening,
    session: Option<Session>,
    /// It waits while the user is asked about unsaved work.
    next: Option<Next>,
    drafts: Option<PathBuf>,
    preferences: PreferenceStore,
    page: Option<Page>,
    title: String,
}

/// The one that [`App::new`] left with `ctx`.
fn worker(ctx: &Context) -> Worker {
    ctx.data(|data| data.get_temp(egui::Id::unique("worker"))).expect("the app was made first")
}

impl App {
    /// Call it before the first frame, which needs the fonts.
    pub fn new(ctx: &Context, start: Start) -> Self {
        theme::install(ctx);
        let repaint = ctx.clone();
        let worker = Worker::new(move || repaint.request_repaint());
        ctx.data_mut(|data| data.insert_temp(egui::Id::unique("worker"), worker.clone()));
        Self {
            tiles: TileChoice::new(start.tiles.source.clone(), &start.project),
            base: BaseMap::new(start.tiles, ctx),
            opening: Opening::new(start.project, start.drafts.as_deref()),
            session: None,
            next: None,
            drafts: start.drafts,
            preferences: PreferenceStore::new(ctx, start.preferences),
            page: None,
            title: String::new(),
            worker,
        }
    }

    /// Tells what is under way.
    pub fn worker(&self) -> &Worker {
        &self.worker
    }

    /// Draws one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        self.worker.begin_frame(ctx.egui_is_using_pointer());
        match (self.opening.poll(&self.worker), self.session.take()) {
            (
                Some(Opened { source, project, is_reread: true, .. }),
                Some(Session { mut document, .. }),
            ) => {
                (document.project.settings.reading, document.project.checksum) =
                    (project.settings.reading, None);
                document.project.view.camera = None;
                self.session = Some(Session::new(source, document));
            }
            (opened, session) => {
                self.session = session;
                self.next = opened.map(|opened| Next::Data(opened.into())).or(self.next.take());
            }
        }
        self.leave_for_next(&ctx);
        clipboard::serve(&ctx);

        let mut actions = commands::asked(&ctx);
        let pointer = self.base.pointer;
        let session = self.session.as_ref();
        let samples = session.map_or(&[][..], |session| &session.source.samples);
        self.base.begin(&ctx, theme::tokens(ui).tone, samples);
        let is_map_alone = session.is_some() && Folds::of(&ctx).is_map_alone;
        if !is_map_alone {
            bars::top(ui, session, &self.preferences.current, &mut actions);
        }
        let notice = session.and_then(|session| session.notice().or(self.base.notice()));
        let way_back = is_map_alone.then(|| "Press M to bring the panels back.".into());
        let notice = self.preferences.message(&ctx).or(notice).or(way_back);
        bars::status(ui, (&self.worker, session), notice, pointer, &mut actions);
        CentralPanel::no_frame().show(ui, |ui| match &mut self.session {
            Some(session) => session.show(ui, &mut self.base),
            None => {
                welcome::show(ui, &mut self.opening, &self.preferences.current.recent, &mut actions)
            }
        });
        if let Some(message) =
            self.session.as_mut().and_then(|own| own.figure.adding.message.take())
        {
            self.preferences.say(message);
            ctx.request_repaint();
        }
        self.opening.dialogs(&ctx, &mut self.base, &mut actions);
        self.base.end(&ctx);
        if let Some(session) = &mut self.session
            && let Some(source) = self.tiles.show(&ctx, &mut session.document.project)
        {
            self.base.switch(source, &ctx);
        }
        let project = self.session.as_ref().map(|session| &session.document.project);
        let workspace = project.map(|project| project.view.workspace).unwrap_or_default();
        self.page.take_if(|page| !help::show(&ctx, *page, workspace));
        self.preferences.observe(&ctx, project);
        self.update_title(&ctx);
        widgets::ring_focus(ui);

        if !actions.is_empty() || pointer != self.base.pointer {
            ctx.request_repaint();
        }
        actions.into_iter().for_each(|action| self.apply(action, &ctx));
        // For the progress bar, and to stop a job that has become too slow for a drag.
        if self.worker.jobs().iter().any(|job| job.lane != Lane::Drawing) {
            ctx.request_repaint_after(Duration::from_millis(200));
        }
    }

    fn apply(&mut self, action: Action, ctx: &Context) {
        match (action, &mut self.session) {
            (Action::Open(inputs), _) => self.opening.open(&inputs),
            (Action::AskForPath, _) => self.opening.ask_for_path(),
            (Action::ChooseFiles, _) => {
                self.opening.chooser.start(ctx, |dialog| dialog.pick_files())
            }
            (Action::ChooseFolder, _) => {
                self.opening.chooser.start(ctx, |dialog| dialog.pick_folders())
            }
            (Action::Cancel, _) => self.worker.cancel(),
            (Action::Quit, _) => self.next = Some(Next::Nothing),
            (Action::ForgetRecent, _) => {
                self.preferences.change(|preferences| preferences.recent.clear())
            }
            (Action::SwitchTheme, _) => self.preferences.switch_theme(ctx),
            (Action::Show(Page::Method), None) => {}
            (Action::Show(page), _) => self.page = Some(page),
            (_, None) => {}
            (Action::Undo, Some(session)) => session.document.undo(),
            (Action::Redo, Some(session)) => session.document.redo(),
            (Action::CopyCommand, Some(session)) => match session.document.project.command() {
                Ok(command) => {
                    self.preferences.say(format!("Copied: {}", command.replace('\n', "; ")));
                    ctx.copy_text(command);
                }
                Err(error) => self.preferences.say(widgets::worded(&error.message())),
            },
            (Action::AddToFigure, Some(session)) => {
                session.timeline.player.pause(&mut session.document.project.view);
                session.figure.adding.ask(&session.document.project, self.base.area)
            }
            (Action::SaveProject, Some(session)) => session.document.save(),
            (Action::SaveProjectAs, Some(session)) => session.document.save_as(),
            (Action::Export, Some(session)) => session.exporting.open(),
            (Action::CopyView, _) if self.worker.shows_stale() => {
                self.preferences.say(widgets::NOT_FRESH.into())
            }
            (Action::CopyView, _) => clipboard::request(ctx, ctx.content_rect()),
            (Action::ChooseBaseMap, _) => self.tiles.open(&self.base.options.source),
            (Action::ChangeReading, Some(session)) => {
                self.opening.ask_how_to_read(&session.document.project)
            }
            (Action::Fold(panel), _) => Folds::toggle(ctx, panel),
            (Action::Places(request), Some(session)) => session.ask_places(request),
            (Action::SwitchTimeline, Some(session)) => {
                session.timeline.switch(&session.document.project.view)
            }
            (Action::ShowAllTimes, Some(session)) => {
                session.document.project.view.time = <_>::default()
            }
            (Action::ShowOneMap, Some(session)) => session.document.project.view.split = None,
            (Action::Close, _) => self.next = Some(Next::Welcome),
            (Action::Switch(workspace), Some(session)) => {
                session.document.project.view.workspace = workspace
            }
        }
    }

    /// Leaves the open data for what is next, unless the user holds on to unsaved work.
    fn leave_for_next(&mut self, ctx: &Context) {
        let Some(mut next) = self.next.take() else { return };
        if let Some(Session { document, .. }) = &mut self.session {
            match document.ask_to_close(ctx) {
                CloseDecision::Undecided => return self.next = Some(next),
                CloseDecision::Stay => return,
                CloseDecision::Leave => document.discard_draft(),
            }
            // The project that waits may be the very one that has just been saved.
            let real = |project: &Project| project.file.as_ref()?.canonicalize().ok();
            if let Next::Data(opened) = &mut next
                && real(&opened.project).is_some_and(|file| Some(file) == real(&document.project))
                && !document.is_unsaved()
                && let Ok(saved) = Project::of(opened.project.file.as_slice())
                && (&saved.settings, &saved.view, &saved.tiles)
                    != (&opened.project.settings, &opened.project.view, &opened.project.tiles)
            {
                return self.opening.open(saved.file.as_slice());
            }
        }
        self.session = None;
        match next {
            Next::Welcome => {}
            Next::Nothing => ctx.send_viewport_cmd(ViewportCommand::Close),
            Next::Data(opened) => {
                let Opened { source, mut project, draft, was_located, .. } = *opened;
                self.base.switch(self.tiles.adopt(&mut project), ctx);
                if let ([sample], [_], None, None) =
                    (&source.samples[..], &project.inputs[..], &project.file, &draft)
                {
                    showcase(*sample, &mut project.settings.places, &mut project.view);
                }
                let mut document = Document::new(project, draft, self.drafts.clone());
                was_located.then(|| document.mark_unsaved());
                self.session = Some(Session::new(source, document));
            }
        }
    }

    fn update_title(&mut self, ctx: &Context) {
        let name = self.session.as_ref().map(Session::title);
        let title = name.map_or("whither".into(), |name| format!("{name} – whither"));
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    /// Unlike `ui`, this also runs while the window is minimised.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        let Some(Session { document, .. }) = &mut self.session else { return };
        match (ctx.input(|input| input.viewport().close_requested()), document.is_unsaved()) {
            (true, true) => {
                ctx.send_viewport_cmd(ViewportCommand::CancelClose);
                ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
                ctx.send_viewport_cmd(ViewportCommand::Focus);
                self.next = Some(Next::Nothing);
            }
            (true, false) => document.discard_draft(),
            (false, _) => {}
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    fn on_exit(&mut self) {
        self.preferences.save_shape();
    }
}
