//! The window. It draws state and edits settings; the worker and the engine do the rest.

mod bars;
mod document;
mod exporting;
mod figure;
mod map;
mod next_place;
mod opening;
mod places;
mod predict;
mod questions;
mod routes;
mod session;
mod theme;
mod trips;
mod welcome;
mod widgets;

use std::path::PathBuf;
use std::time::Duration;

use egui::{CentralPanel, Context, Key, Modifiers, Ui, ViewportBuilder, ViewportCommand};

use crate::basemap::TileOptions;
use crate::error::{Error, Result};
use crate::project::Project;
use crate::scene::Workspace;
use crate::worker::{Lane, Worker};
use document::{Document, Parting};
use map::{BaseMap, TileChoice};
use opening::{Opened, Opening};
use session::Session;
use widgets::clipboard;

/// What the command line asks the window for.
pub struct Start {
    /// With no inputs, its settings are for the first data that is opened.
    pub project: Project,
    /// The base map that the user named, which a project's own may replace.
    pub tiles: TileOptions,
    /// The folder that keeps unsaved work against a crash.
    pub drafts: Option<PathBuf>,
}

/// Opens the window, and returns when it is closed.
pub fn run(start: Start) -> Result<()> {
    let viewport = ViewportBuilder::default()
        .with_app_id("whither")
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([1100.0, 620.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    eframe::run_native("whither", options, Box::new(|cc| Ok(Box::new(App::new(&cc.egui_ctx, start))))).map_err(|error| {
        Error::unsuitable(format!("No window could be opened: {error}. `whither --help` lists the commands, which need none."))
    })
}

/// What a view asks of the whole program.
#[derive(Clone, Debug, PartialEq)]
enum Action {
    Open(Vec<PathBuf>),
    AskForPath,
    ChooseFiles,
    ChooseFolder,
    SaveProject,
    SaveProjectAs,
    Export,
    CopyView,
    ChooseBaseMap,
    Reconsider,
    Close,
    Switch(Workspace),
    Cancel,
    Quit,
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
    title: String,
}

impl App {
    /// Call it before the first frame, which needs the fonts.
    pub fn new(ctx: &Context, start: Start) -> Self {
        theme::install(ctx);
        let repaint = ctx.clone();
        let worker = Worker::new(move || repaint.request_repaint());
        Self {
            tiles: TileChoice::new(start.tiles.source.clone()),
            base: BaseMap::new(start.tiles, &worker, ctx),
            opening: Opening::new(&worker, start.project, start.drafts.as_deref()),
            session: None,
            next: None,
            drafts: start.drafts,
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
        self.worker.set_dragging(ctx.dragged_id().is_some());
        match (self.opening.poll(), self.session.take()) {
            (
                Some(Opened { loaded, project, is_reread: true, .. }),
                Some(Session { mut document, .. }),
            ) => {
                (document.project.settings.reading, document.project.checksum) =
                    (project.settings.reading, None);
                document.project.view.camera = None;
                self.session = Some(Session::new(loaded, document, &self.worker));
            }
            (opened, session) => {
                self.session = session;
                self.next = opened.map(|opened| Next::Data(opened.into())).or(self.next.take());
            }
        }
        self.move_on(&ctx);
        clipboard::serve(&ctx);

        let mut actions = shortcuts(&ctx);
        let pointer = self.base.pointer;
        self.base.begin(
            &ctx,
            theme::tokens(ui).tone,
            self.session.as_ref().map_or(&[], |session| &session.loaded.samples),
        );
        bars::top(ui, self.session.as_ref(), &mut actions);
        bars::status(
            ui,
            &self.worker,
            self.session.as_ref().and_then(|session| session.notice().or(self.base.notice())),
            pointer,
            &mut actions,
        );
        CentralPanel::no_frame().show(ui, |ui| match &mut self.session {
            Some(session) => session.show(ui, &mut self.base),
            None => welcome::show(ui, &mut self.opening, &mut actions),
        });
        self.opening.dialogs(&ctx, &mut self.base, &mut actions);
        self.base.end(&ctx);
        let source = self
            .session
            .as_mut()
            .and_then(|session| self.tiles.show(&ctx, &mut session.document.project));
        source.into_iter().for_each(|source| self.base.switch(source, &self.worker, &ctx));
        self.entitle(&ctx);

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
            (_, None) => {}
            (Action::SaveProject, Some(session)) => session.document.save(),
            (Action::SaveProjectAs, Some(session)) => session.document.save_as(),
            (Action::Export, Some(session)) => session.exporting.open(),
            (Action::CopyView, _) => clipboard::request(ctx, ctx.content_rect()),
            (Action::ChooseBaseMap, _) => self.tiles.open(&self.base.options.source),
            (Action::Reconsider, Some(session)) => {
                self.opening.reconsider(&session.document.project)
            }
            (Action::Close, _) => self.next = Some(Next::Welcome),
            (Action::Switch(workspace), Some(session)) => {
                session.document.project.view.workspace = workspace
            }
        }
    }

    /// Leaves the open data for what is next, unless the user holds on to unsaved work.
    fn move_on(&mut self, ctx: &Context) {
        let Some(mut next) = self.next.take() else { return };
        if let Some(Session { document, .. }) = &mut self.session {
            match document.part(ctx) {
                Parting::Undecided => return self.next = Some(next),
                Parting::Stay => return,
                Parting::Leave => document.discard_draft(),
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
                let Opened { loaded, mut project, draft, was_located, .. } = *opened;
                self.base.switch(self.tiles.adopt(&mut project), &self.worker, ctx);
                let mut document = Document::new(project, draft, self.drafts.clone(), &self.worker);
                was_located.then(|| document.mark_unsaved());
                self.session = Some(Session::new(loaded, document, &self.worker));
            }
        }
    }

    fn entitle(&mut self, ctx: &Context) {
        let title = self
            .session
            .as_ref()
            .map_or("whither".into(), |session| format!("{} – whither", session.title()));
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
                [
                    ViewportCommand::CancelClose,
                    ViewportCommand::Minimized(false),
                    ViewportCommand::Focus,
                ]
                .into_iter()
                .for_each(|command| ctx.send_viewport_cmd(command));
                self.next = Some(Next::Nothing);
            }
            (true, false) => document.discard_draft(),
            (false, _) => {}
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}

/// What the keyboard and dropped files ask for.
fn shortcuts(ctx: &Context) -> Vec<Action> {
    ctx.input_mut(|input| {
        let workspaces = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6]
            .into_iter()
            .zip(Workspace::ALL.map(Action::Switch));
        let keys = bars::FILE_MENU
            .into_iter()
            .filter_map(|(_, key, action)| Some((key?, action)))
            .chain(workspaces);
        let mut actions: Vec<_> = keys
            .filter(|&(key, _)| input.consume_key(Modifiers::COMMAND, key))
            .map(|(_, action)| action)
            .collect();
        let dropped: Vec<_> =
            input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect();
        actions.extend((!dropped.is_empty()).then_some(Action::Open(dropped)));
        actions
    })
}
