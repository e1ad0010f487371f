//! One opened data set, its settings, and the workspaces that show it.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Align, Layout, Rect, Ui, UiBuilder, vec2};
use jiff::tz::TimeZone;

use super::context::{SessionAction, ViewContext};
use super::document::Document;
use super::exporting::Exporting;
use super::map::BaseMap;
use super::theme::tokens;
use super::timeline::Timeline;
use super::widgets::{self, settings_panel};
use super::zones::Zones;
use super::{figure, next_place, places, predict, routes, trips};
use crate::core::geo::Aspect;
use crate::core::scene::{ProjectedData, Workspace};
use crate::core::{
    Analysis, Answer, Lane, Overlay, Project, Query, Settings, SourceData, Staged, Worker,
};

/// The data under one preparation, with all other settings as they are at first.
type Prepared = (Analysis, Staged<ProjectedData>);

pub(super) struct Session {
    pub source: SourceData,
    pub document: Document,
    /// What the user must know about the project that was opened.
    notice: Option<String>,
    pub exporting: Exporting,
    overlay: Query<(Option<PathBuf>, Aspect), Arc<Overlay>>,
    preparing: Query<Settings, Prepared>,
    pub timeline: Timeline,
    zones: Zones,
    choices: trips::Choices,
    trips: trips::Workspace,
    /// It outlives a preparation, as it may be writing a file.
    pub figure: figure::Workspace,
    analyses: Analyses,
}

/// The workspaces whose results belong to one preparation of the data.
#[derive(Default)]
struct Analyses {
    of: Option<Analysis>,
    places: places::Workspace,
    routes: routes::Workspace,
    predict: predict::Workspace,
    next_place: next_place::Workspace,
    prefetch: routes::RoutePrefetch,
}

impl Session {
    pub fn new(source: SourceData, mut document: Document) -> Self {
        let notice = document.project.change(&source);
        document.project.checksum = Some(source.checksum());
        let (exporting, overlay, preparing, trips, figure, analyses) = Default::default();
        let choices = trips::Choices::new(&source);
        Self {
            source,
            document,
            notice,
            exporting,
            overlay,
            preparing,
            timeline: Timeline::default(),
            zones: Zones::default(),
            choices,
            trips,
            figure,
            analyses,
        }
    }

    pub fn show(&mut self, ui: &mut Ui, base: &mut BaseMap) {
        let (worker, before) = (&super::worker(ui.ctx()), self.document.project.clone());
        let prepared = self.prepare(worker, before.settings.clone());
        let aspect = self.preparing.value().map(|(_, projected)| projected.aspect);
        let request = (before.view.overlay.clone(), aspect.unwrap_or_default());
        let overlay = self.overlay.ask((worker, Lane::Drawing), request, |(path, aspect), _, _| {
            let overlay = path.as_deref().map(|path| Overlay::read(path, *aspect));
            Ok(Arc::new(overlay.transpose()?.unwrap_or_default()))
        });
        base.overlay = overlay.fresh().cloned();
        base.given_credit.clone_from(&before.view.tiles_credit);

        self.zones.update(worker, &before.view);

        match &prepared {
            Some(prepared) => self.workspace(ui, worker, prepared, base),
            None => self.nothing_prepared(ui),
        }
        self.document.update(ui);
        if self.document.project != before {
            ui.request_repaint();
        }
    }

    /// The data to show, which may still be that of the preparation before.
    fn prepare(&mut self, worker: &Worker, settings: Settings) -> Option<Prepared> {
        let Settings { reading, preparation, seed, .. } = settings;
        let settings = Settings { reading, preparation, seed, ..Settings::default() };
        let (job, source) = ((worker, Lane::Foreground("Preparing")), self.source.clone());
        let answer = self.preparing.ask(job, settings, move |settings, _, token| {
            let analysis = source.prepare(settings.clone(), token)?;
            // The job's token ends with the job, and the analysis outlives it.
            Ok((analysis.with_token(&<_>::default()), ProjectedData::of(&analysis)?))
        });
        let prepared = answer.shown()?.clone();
        if self.analyses.of.as_ref() != Some(&prepared.0) {
            self.analyses = Analyses { of: Some(prepared.0.clone()), ..Analyses::default() };
            self.trips.forget_selection();
        }
        Some(prepared)
    }

    pub fn ask_places(&mut self, request: places::Request) {
        self.document.project.view.workspace = Workspace::Places;
        self.analyses.places.request = Some(request);
    }

    /// The clock of the data that is shown.
    pub fn zone(&self) -> TimeZone {
        self.preparing.value().map_or(TimeZone::UTC, |(_, projected)| projected.summary.zone())
    }

    /// The project's name or the data's, with a dot while there are unsaved changes.
    pub fn title(&self) -> String {
        let name = self.document.project.file.as_ref().and_then(|file| file.file_name());
        let name = name.map_or((&self.source.title).into(), |name| name.to_string_lossy());
        format!("{name}{}", if self.document.is_unsaved() { " •" } else { "" })
    }

    pub fn notice(&self) -> Option<String> {
        let overlay = self.overlay.failure().map(|error| widgets::worded(&error.message()));
        self.document.trouble().or(overlay).or(self.notice.clone())
    }

    fn workspace(&mut self, ui: &mut Ui, worker: &Worker, prepared: &Prepared, base: &mut BaseMap) {
        let Analyses { places, routes, predict, next_place, prefetch, .. } = &mut self.analyses;
        let Project { settings, view, .. } = &mut self.document.project;
        let ((analysis, projected), zones) = (prepared, &mut self.zones);
        let mut cx =
            ViewContext { worker, analysis, projected, settings, view, base, zones, action: None };
        self.timeline.show(ui, &mut cx);
        let (workspace, now) = (cx.view.workspace, self.timeline.player.now(cx.view));
        let now = now.filter(|now| now.playback.projected == *projected);
        if workspace == Workspace::Trips {
            settings_panel(ui, |ui| {
                self.choices.show(
                    ui,
                    (cx.settings, cx.view, cx.zones),
                    (&projected.data.scales, &projected.summary.zone()),
                )
            });
        }
        ui.push_id(workspace.title(), |ui| match workspace {
            Workspace::Trips => self.trips.show(ui, &mut cx, &mut self.choices, now),
            Workspace::Places => places.show(ui, &mut cx),
            Workspace::Routes => routes.show(ui, &mut cx, prefetch),
            Workspace::Predict => predict.show(ui, &mut cx, prefetch, now),
            Workspace::NextPlace => next_place.show(ui, &mut cx),
            Workspace::Figure => self.figure.show(ui, &mut cx),
        });
        self.figure.adding.update(&mut cx);
        match cx.action.take() {
            Some(SessionAction::SaveFilm(kind)) => self.figure.film(cx.view, kind),
            Some(SessionAction::ClosePlayback) => self.timeline.player.close(cx.view),
            Some(SessionAction::Play) => self.timeline.player.play(cx.view),
            Some(SessionAction::Export(subject)) => self.exporting.open_for(subject),
            Some(SessionAction::AddToFigure(page)) => {
                self.figure.adding.message = Some(figure::append(&mut cx.view.figure, page))
            }
            None => {}
        }
        self.exporting.show(ui.ctx(), &cx);
    }

    fn nothing_prepared(&mut self, ui: &mut Ui) {
        self.exporting.close();
        let zone = self.zone();
        let Project { settings, view, .. } = &mut self.document.project;
        settings_panel(ui, |ui| {
            self.choices.show(ui, (settings, view, &mut self.zones), (&<_>::default(), &zone))
        });
        let whole = ui.available_rect_before_wrap();
        ui.painter().rect_filled(whole, 0, tokens(ui).panel);
        let middle = Rect::from_center_size(whole.center(), vec2(420.0, 80.0));
        let middle = UiBuilder::new().max_rect(middle).layout(Layout::top_down(Align::Center));
        ui.scope_builder(middle, |ui| match self.preparing.answer() {
            Answer::Failed(error) => widgets::failure(ui, Some(error)),
            _ => drop(ui.label("Preparing trips…")),
        });
    }
}
