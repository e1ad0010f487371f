//! The open project: undoing changes, saving them, and keeping a draft of them against a crash.

use std::path::{Path, PathBuf};

use egui::util::undoer::Undoer;
use egui::{Context, Ui};

use super::widgets::{SaveField, answers, dialog};
use crate::core::basemap::TileSource;
use crate::core::scene::View;
use crate::core::{Draft, Error, Lane, Project, Query, Settings, Worker};

/// What the user chose, apart from where they are looking.
type Choices = (Settings, View);

pub(super) struct Document {
    pub project: Project,
    /// `None` for work that was restored from a draft, or whose files were located.
    saved: Option<(Choices, TileSource)>,
    history: Undoer<Choices>,
    /// The field of the dialog, while that is open.
    saving: Option<SaveField>,
    drafts: Option<PathBuf>,
    draft: Option<Draft>,
    drafting: Query<(PathBuf, Project), ()>,
    saving_trouble: Option<Error>,
    drafting_trouble: Option<Error>,
}

/// What the user says to losing unsaved work.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum CloseDecision {
    Undecided,
    Stay,
    Leave,
}

impl Document {
    /// `restored` is the draft that `project` came from. New ones go to the folder `drafts`.
    pub fn new(project: Project, restored: Option<Draft>, drafts: Option<PathBuf>) -> Self {
        Self {
            saved: restored.is_none().then(|| (choices(&project), project.tiles.clone())),
            project,
            history: Undoer::default(),
            saving: None,
            drafts,
            draft: restored,
            drafting: Query::default(),
            saving_trouble: None,
            drafting_trouble: None,
        }
    }

    pub fn mark_unsaved(&mut self) {
        self.saved = None;
    }

    pub fn is_unsaved(&self) -> bool {
        self.saved.as_ref().is_none_or(|(chosen, tiles)| {
            *chosen != choices(&self.project) || *tiles != self.project.tiles
        })
    }

    pub fn trouble(&self) -> Option<String> {
        let drafting = self.drafting.failure().filter(|_| self.draft.is_some());
        let error = self.saving_trouble.as_ref().or(self.drafting_trouble.as_ref()).or(drafting)?;
        Some(format!("Not saved: {error}"))
    }

    /// To the project's file; if it has none, or that fails, the user is asked for one.
    pub fn save(&mut self) {
        match self.project.file.clone().map(|file| self.project.save(&file).map(|()| file)) {
            Some(Ok(file)) => self.was_saved(file),
            failure => {
                self.saving_trouble = failure.and_then(Result::err);
                self.save_as();
            }
        }
    }

    pub fn save_as(&mut self) {
        let name = self.project.file.as_deref().unwrap_or(Path::new("study.whither"));
        self.saving = Some(SaveField::new(name));
    }

    fn was_saved(&mut self, file: PathBuf) {
        self.saved = Some((choices(&self.project), self.project.tiles.clone()));
        (self.project.file, self.saving, self.saving_trouble) = (Some(file), None, None);
    }

    /// Call it on every frame, after the workspace.
    pub fn update(&mut self, ui: &Ui) {
        let is_pressed = ui.input(|input| input.pointer.any_down());
        // A whole drag is one step, and so is a whole text.
        if !is_pressed && !ui.ctx().text_edit_focused() {
            let now = self.undoable();
            self.history.feed_state(ui.input(|input| input.time), &now);
            self.history.add_undo(&now);
        }
        if !is_pressed {
            self.keep_draft(&super::worker(ui.ctx()));
        }
        let Some(field) = &mut self.saving else { return };
        let (project, mut saved) = (self.project.clone(), None);
        let stays = dialog(ui.ctx(), "Save the project", |ui| {
            saved = field.show(ui, "Project's file", || move |path, _| project.save(path));
            answers::<()>(ui, "Cancel", &[]);
        });
        self.saving.take_if(|_| !stays);
        saved.into_iter().for_each(|file| self.was_saved(file));
    }

    /// The data stays as it was read.
    fn undoable(&self) -> Choices {
        let (settings, view) = choices(&self.project);
        (Settings { reading: <_>::default(), ..settings }, view)
    }

    pub fn undo(&mut self) {
        let earlier = self.history.undo(&self.undoable()).cloned();
        self.return_to(earlier);
    }

    pub fn redo(&mut self) {
        let later = self.history.redo(&self.undoable()).cloned();
        self.return_to(later);
    }

    fn return_to(&mut self, choices: Option<Choices>) {
        let Some((settings, view)) = choices else { return };
        self.project.settings =
            Settings { reading: self.project.settings.reading.clone(), ..settings };
        self.project.view = view.seen_as(&self.project.view);
    }

    fn keep_draft(&mut self, worker: &Worker) {
        if !self.is_unsaved() {
            return self.discard_draft();
        }
        let needs_draft = self.draft.is_none() && self.drafting_trouble.is_none();
        if let Some(home) = self.drafts.as_ref().filter(|_| needs_draft) {
            match Draft::new(home, self.project.file.as_deref()) {
                Ok(draft) => self.draft = Some(draft),
                Err(error) => self.drafting_trouble = Some(error),
            }
        }
        if let Some(draft) = &self.draft {
            let request = (draft.path(), self.project.clone());
            self.drafting
                .ask((worker, Lane::Drawing), request, |(path, project), _, _| project.save(path));
        }
    }

    pub fn discard_draft(&mut self) {
        self.draft.take().into_iter().for_each(Draft::discard);
    }

    /// Asks about unsaved work, if there is any. Call it on every frame until it is decided.
    pub fn ask_to_close(&mut self, ctx: &Context) -> CloseDecision {
        if !self.is_unsaved() {
            return CloseDecision::Leave;
        }
        let mut saves = None;
        let stays = self.saving.is_some()
            || dialog(ctx, "Save your changes?", |ui| {
                ui.label("The settings have changed since they were opened or saved.");
                saves = answers(ui, "Cancel", &[(false, "Don't save"), (true, "Save")]);
            });
        match saves {
            Some(false) => return CloseDecision::Leave,
            Some(true) => self.save(),
            None => {}
        }
        if stays { CloseDecision::Undecided } else { CloseDecision::Stay }
    }
}

fn choices(project: &Project) -> Choices {
    (project.settings.clone(), project.view.seen_as(&View::default()))
}
