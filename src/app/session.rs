//! One opened data set, its settings, and the workspaces that show it.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Ui;

use super::document::Document;
use super::exporting::Exporting;
use super::map::BaseMap;
use super::theme::tokens;
use super::widgets::{self, settings_panel};
use super::{figure, next_place, places, predict, routes, trips};
use crate::cancel::CancelToken;
use crate::engine::{Engine, Settings, Staged, Study};
use crate::error::Result;
use crate::export::FigureExporter;
use crate::geo::Aspect;
use crate::import::{Loaded, Overlay};
use crate::project::Project;
use crate::scene::figure::Sources;
use crate::scene::{ProjectedData, View, Workspace};
use crate::trajectory::Preparation;
use crate::worker::{Lane, Mailbox, Worker};

pub(super) struct Session {
    pub loaded: Staged<Loaded>,
    pub document: Document,
    /// What the user must know about the project that was opened.
    notice: Option<String>,
    pub exporting: Exporting,
    overlay: Mailbox<(Option<PathBuf>, Aspect), Arc<Overlay>>,
    /// Its own, so that all stages are freed with the data.
    engine: Arc<Engine>,
    worker: Worker,
    preparing: Mailbox<Preparation, Staged<ProjectedData>>,
    choices: trips::Choices,
    trips: trips::Workspace,
    /// It outlives a preparation, as it may be writing a file.
    figure: figure::Workspace,
    analyses: Analyses,
}

/// The workspaces whose results belong to one preparation of the data.
struct Analyses {
    places: places::Workspace,
    routes: routes::Workspace,
    predict: predict::Workspace,
    next_place: next_place::Workspace,
    prefetch: routes::RoutePrefetch,
}

/// What a workspace works with in one frame. Of what is saved, it edits `settings` and `view`.
pub(super) struct ViewContext<'a> {
    pub engine: &'a Arc<Engine>,
    pub loaded: &'a Staged<Loaded>,
    pub projected: &'a Staged<ProjectedData>,
    pub settings: &'a mut Settings,
    pub view: &'a mut View,
    pub base: &'a mut BaseMap,
    /// What it asks of the rest of the session.
    pub action: Option<SessionAction>,
}

#[derive(Clone, Copy)]
pub(super) enum SessionAction {
    SaveFilm,
    ExportPlaces,
}

type Work<'a, T> = &'a dyn Fn(&FigureExporter) -> Result<T>;

impl ViewContext<'_> {
    pub fn study(&self) -> Study {
        Study::new(&self.projected.data, self.settings)
    }

    /// Lets a job make figures and tables with the settings of this frame.
    pub fn exporter<T>(&self) -> impl Fn(&CancelToken, Work<T>) -> Result<T> + use<T> {
        let (engine, projected, loaded) =
            (self.engine.clone(), self.projected.clone(), self.loaded.clone());
        let (settings, view, tiles) =
            (self.settings.clone(), self.view.clone(), self.base.options.clone());
        move |token, work| {
            let sources = Sources {
                engine: &engine,
                projected: &projected,
                settings: &settings,
                view: &view,
                token,
            };
            work(&FigureExporter { sources, loaded: &loaded, tiles: &tiles })
        }
    }
}

impl Analyses {
    fn new(worker: &Worker) -> Self {
        Self {
            places: places::Workspace::new(worker),
            routes: routes::Workspace::new(worker),
            predict: predict::Workspace::new(worker),
            next_place: next_place::Workspace::new(worker),
            prefetch: routes::RoutePrefetch::new(worker),
        }
    }
}

impl Session {
    pub fn new(loaded: Staged<Loaded>, mut document: Document, worker: &Worker) -> Self {
        let notice = document.project.change(&loaded);
        document.project.checksum = Some(loaded.checksum());
        Self {
            document,
            notice,
            exporting: Exporting::new(worker),
            overlay: Mailbox::new(worker, "Overlay", Lane::Drawing),
            engine: Arc::default(),
            worker: worker.clone(),
            preparing: Mailbox::new(worker, "Preparing", Lane::Analysis),
            choices: trips::Choices::new(&loaded),
            trips: trips::Workspace::new(worker),
            figure: figure::Workspace::new(worker),
            analyses: Analyses::new(worker),
            loaded,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, base: &mut BaseMap) {
        let before = self.document.project.clone();
        let (engine, loaded) = (self.engine.clone(), self.loaded.clone());
        let prepare = move |how: &Preparation, token: &_| {
            ProjectedData::new(engine.prepare(&loaded, how, token)?, token).map(Staged::unique)
        };
        if self.preparing.want(before.settings.preparation.clone(), prepare) {
            self.analyses = Analyses::new(&self.worker);
            self.trips.forget_selection();
        }

        let aspect = self.preparing.value().map(|projected| projected.aspect).unwrap_or_default();
        self.overlay.want((before.view.overlay.clone(), aspect), |(path, aspect), _| {
            let overlay = path.as_deref().map(|path| Overlay::read(path, *aspect));
            Ok(Arc::new(overlay.transpose()?.unwrap_or_default()))
        });
        base.given_credit.clone_from(&before.view.tiles_credit);
        base.overlay = self.overlay.value().filter(|_| !self.overlay.is_stale()).cloned();

        let projected =
            self.preparing.value().filter(|_| self.preparing.failure().is_none()).cloned();
        let Project { settings, view, .. } = &mut self.document.project;
        if view.workspace == Workspace::Trips || projected.is_none() {
            let in_use =
                projected.as_ref().map(|projected| projected.data.scales).unwrap_or_default();
            settings_panel(ui, |ui| {
                self.choices.show(ui, &mut settings.preparation, &in_use, view)
            });
        }
        match projected {
            Some(projected) => self.workspace(ui, &projected, base),
            None => self.nothing_prepared(ui),
        }
        self.document.keep_up(ui);
        if self.document.project != before {
            ui.request_repaint();
        }
    }

    /// The project's name or the data's, with a dot while there are unsaved changes.
    pub fn title(&self) -> String {
        let name = self.document.project.file.as_ref().and_then(|file| file.file_name());
        let name = name.map_or((&self.loaded.title).into(), |name| name.to_string_lossy());
        format!("{name}{}", if self.document.is_unsaved() { " •" } else { "" })
    }

    pub fn notice(&self) -> Option<String> {
        let overlay = self.overlay.failure().map(ToString::to_string);
        self.document.trouble().or(overlay).or(self.notice.clone())
    }

    fn workspace(&mut self, ui: &mut Ui, projected: &Staged<ProjectedData>, base: &mut BaseMap) {
        let Analyses { places, routes, predict, next_place, prefetch } = &mut self.analyses;
        let Project { settings, view, .. } = &mut self.document.project;
        let workspace = view.workspace;
        let mut cx = ViewContext {
            engine: &self.engine,
            loaded: &self.loaded,
            projected,
            settings,
            view,
            base,
            action: None,
        };
        ui.push_id(workspace.title(), |ui| match workspace {
            Workspace::Trips => self.trips.show(ui, &mut cx, &mut self.choices),
            Workspace::Places => places.show(ui, &mut cx),
            Workspace::Routes => routes.show(ui, &mut cx, prefetch),
            Workspace::Predict => predict.show(ui, &mut cx, prefetch),
            Workspace::NextPlace => next_place.show(ui, &mut cx),
            Workspace::Figure => self.figure.show(ui, &mut cx),
        });
        match cx.action {
            Some(SessionAction::SaveFilm) => self.figure.film(cx.view),
            Some(SessionAction::ExportPlaces) => self.exporting.open_places(),
            None => {}
        }
        self.exporting.show(ui.ctx(), &cx);
    }

    fn nothing_prepared(&mut self, ui: &mut Ui) {
        self.exporting.close();
        ui.painter().rect_filled(ui.available_rect_before_wrap(), 0, tokens(ui).panel);
        let failure = self.preparing.failure().cloned();
        let rect = egui::Rect::from_center_size(
            ui.available_rect_before_wrap().center(),
            egui::vec2(420.0, 80.0),
        );
        ui.scope_builder(
            egui::UiBuilder::new()
                .max_rect(rect)
                .layout(egui::Layout::top_down(egui::Align::Center)),
            |ui| {
                if failure.is_none() {
                    ui.label("Preparing trips…");
                } else if widgets::failure(ui, failure.as_ref()) {
                    self.preparing.retry();
                }
            },
        );
    }
}
