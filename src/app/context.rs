//! What a workspace works with in one frame.

use egui::Ui;

use super::exporting::Subject;
use super::map::BaseMap;
use super::widgets::NumberSlider;
use super::zones::Zones;
use crate::core::scene::figure::{Kind, Page};
use crate::core::scene::{Landmarks, ProjectedData, View};
use crate::core::{Analysis, CancelToken, Data, Lane, Project, Result, Settings, Staged, Worker};

/// Of what is saved, a workspace edits `settings` and `view`.
pub(super) struct ViewContext<'a> {
    pub worker: &'a Worker,
    /// It has no settings but those of the data. A request carries all others that it reads.
    pub analysis: &'a Analysis,
    pub projected: &'a Staged<ProjectedData>,
    pub settings: &'a mut Settings,
    pub view: &'a mut View,
    pub base: &'a mut BaseMap,
    pub zones: &'a mut Zones,
    /// What it asks of the rest of the session.
    pub action: Option<SessionAction>,
}

pub(super) enum SessionAction {
    SaveFilm(Kind),
    Export(Subject),
    AddToFigure(Page),
    Play,
    ClosePlayback,
}

impl<'a> ViewContext<'a> {
    /// For `Query::analyse`.
    pub fn job(&self, lane: Lane) -> (&'a Worker, &'a Analysis, Lane) {
        (self.worker, self.analysis, lane)
    }

    /// With the settings of routes and predictors, for what is quick enough to ask in a frame.
    pub fn predicting(&self) -> Analysis {
        self.analysis.with_predict(&self.settings.predict)
    }

    pub fn landmarks(&self) -> Landmarks {
        Landmarks { names: self.view.place_names.clone(), zones: self.zones.all() }
    }

    /// The slider of a parameter whose first value is a constant.
    pub fn slider(&mut self, ui: &mut Ui, name: &str) {
        NumberSlider::of(name, None).edit(ui, self.settings, self.view);
    }

    /// Gives a job the data under the settings of this frame, even while older data is on show.
    pub fn data(&self) -> impl FnOnce(&CancelToken) -> Result<Data> + use<> {
        let (settings, view) = (self.settings.clone(), self.view.clone());
        let project = Project { settings, view, ..Project::default() };
        let (source, tiles) = (self.analysis.source().clone(), self.base.options.clone());
        move |token| Ok(Data::of_source(&source, project, token)?.with_tile_options(tiles))
    }
}
