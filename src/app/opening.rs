//! Getting data in. What is open stays untouched until the new data has been read whole.

use std::path::{Path, PathBuf};

use egui::{Align2, Context, Id, Label, LayerId, Order, Ui};

use super::Action;
use super::import_dialog::{ImportDialog, refusal};
use super::map::BaseMap;
use super::theme::bold;
use super::widgets::{Chooser, Entered, PathEntry, answers, dialog, path_field};
use crate::core::{
    Draft, Error, Input, Lane, Project, Query, ReadOptions, Result, Settings, SourceData, Worker,
};

pub(super) struct Opening {
    reading: Query<(Vec<PathBuf>, ReadOptions), SourceData>,
    step: Step,
    /// The command line's settings, which wait for the first plain data.
    first: Option<Settings>,
    /// The draft that is offered, or being restored.
    draft: Option<Draft>,
    pub chooser: Chooser,
    typed: String,
    was_located: bool,
    is_reread: bool,
}

enum Step {
    Idle,
    AskingForPath,
    /// A draft, and then what the command line asked for.
    Offering(String, Project),
    Locating(Project, PathEntry),
    Reading(Project),
    /// The user settles what the data leaves open.
    Asking(Project, Box<ImportDialog>),
    Failed(Error),
}
impl Step {
    fn asking(project: &Project, failure: Option<Error>) -> Self {
        Self::Asking(project.clone(), ImportDialog::new(failure, &project.settings.reading).into())
    }
}

pub(super) struct Opened {
    pub source: SourceData,
    pub project: Project,
    /// The draft that it was restored from.
    pub draft: Option<Draft>,
    /// It is not as its file has it.
    pub was_located: bool,
    /// It is the open data, read in another way.
    pub is_reread: bool,
}

impl Opening {
    pub fn new(project: Project, drafts: Option<&Path>) -> Self {
        let mut opening = Self {
            reading: Query::default(),
            step: Step::Idle,
            first: project.inputs.is_empty().then(|| project.settings.clone()),
            draft: drafts.and_then(Draft::orphan),
            chooser: Chooser::default(),
            typed: String::new(),
            was_located: false,
            is_reread: false,
        };
        match opening.draft.as_ref().map(Draft::describe) {
            Some(described) => {
                opening.step = Step::Offering(described.unwrap_or("a project".into()), project)
            }
            None => opening.begin(Ok(project)),
        }
        opening
    }

    pub fn open(&mut self, inputs: &[PathBuf]) {
        let mut project = Project::of(inputs);
        if let Some(plain) = project.as_mut().ok().filter(|project| project.file.is_none()) {
            plain.settings = self.first.clone().unwrap_or_default();
        }
        (self.draft, self.was_located, self.is_reread) = (None, false, false);
        self.begin(project);
    }

    /// Asks how the open data is to be read.
    pub fn ask_how_to_read(&mut self, project: &Project) {
        self.is_reread = true;
        self.step = Step::asking(project, None);
    }

    fn begin(&mut self, project: Result<Project>) {
        self.reading = Query::default();
        self.step = match project {
            Err(error) => Step::Failed(error),
            Ok(project) if project.inputs.is_empty() => Step::Idle,
            Ok(mut project) => match project.missing() {
                Some(_) => Step::Locating(project, PathEntry::default()),
                None => Step::Reading(project),
            },
        };
    }

    pub fn is_reading(&self) -> bool {
        matches!(self.step, Step::Reading(_))
    }

    pub fn ask_for_path(&mut self) {
        self.step = Step::AskingForPath;
    }

    /// The new data, once it has been read.
    pub fn poll(&mut self, worker: &Worker) -> Option<Opened> {
        match self.chooser.poll() {
            Some(inputs) if inputs.is_empty() => self.ask_for_path(),
            Some(inputs) => self.open(&inputs),
            None => {}
        }
        let Step::Reading(project) = &self.step else {
            self.reading = Query::default();
            return None;
        };
        let project = project.clone();
        let request = (project.inputs.clone(), project.settings.reading.clone());
        let job = (worker, Lane::Foreground("Reading"));
        self.reading.ask(job, request, |(inputs, options), _, token| {
            let source = SourceData::read(Input::Paths(inputs.clone()), options, token)?;
            // The session needs it, and must not hold up the window for it.
            source.sum_up(token)?;
            Ok(source)
        });
        let outcome = self.reading.take_outcome()?;
        self.step = match &outcome {
            Ok(_) | Err(Error::Cancelled) => Step::Idle,
            Err(error) => Step::asking(&project, Some(error.clone())),
        };
        let source = outcome.ok()?;
        self.first = None;
        let Self { was_located, is_reread, .. } = *self;
        Some(Opened { source, project, draft: self.draft.take(), was_located, is_reread })
    }

    pub fn dialogs(&mut self, ctx: &Context, base: &mut BaseMap, actions: &mut Vec<Action>) {
        let stays = match &mut self.step {
            Step::Idle | Step::Reading(_) => true,
            Step::Failed(error) => refusal(ctx, error),
            Step::Asking(project, import_dialog) => {
                let (stays, is_settled) =
                    import_dialog.show(ctx, &project.inputs, &mut project.settings.reading, base);
                if is_settled {
                    let project = project.clone();
                    self.begin(Ok(project));
                }
                stays
            }
            Step::AskingForPath => dialog(ctx, "Open a path", |ui| {
                self.chooser.say_if_missing(ui);
                let field = self.path_field(ui, actions);
                if ui.memory(|memory| memory.focused().is_none()) {
                    field.request_focus();
                }
            }),
            Step::Offering(draft, asked) => {
                let (draft, asked) = (draft.clone(), asked.clone());
                self.offer(ctx, &draft, asked);
                true
            }
            Step::Locating(project, entry) => {
                let before = project.clone();
                let stays = dialog(ctx, "Locate a file", |ui| locate(ui, project, entry));
                self.was_located |= *project != before;
                if *project != before || project.missing().is_none() {
                    let project = project.clone();
                    self.begin(Ok(project));
                }
                stays
            }
        };
        if !stays {
            self.step = Step::Idle;
        }
        if ctx.input(|input| !input.raw.hovered_files.is_empty()) {
            invite_drop(ctx);
        }
    }

    fn offer(&mut self, ctx: &Context, draft: &str, asked: Project) {
        let mut restores = None;
        let stays = dialog(ctx, "Restore unsaved work?", |ui| {
            ui.label(format!("whither ended with unsaved changes to {draft}."));
            restores = answers(ui, "Later", &[(false, "Discard"), (true, "Restore")]);
        });
        if let Some(draft) = self.draft.as_ref().filter(|_| restores == Some(true)) {
            self.begin(draft.read());
        } else if restores.is_some() || !stays {
            self.draft.take().into_iter().filter(|_| restores.is_some()).for_each(Draft::discard);
            self.begin(Ok(asked));
        }
    }

    /// A field for a path, with its button.
    pub fn path_field(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) -> egui::Response {
        let (field, entered) = path_field(ui, ("Path", "Open"), &mut self.typed);
        actions.extend(entered.map(|path| Action::Open(vec![path])));
        field
    }
}

fn locate(ui: &mut Ui, project: &mut Project, entry: &mut PathEntry) {
    let missing = project.missing().cloned().unwrap_or_default();
    ui.add(Label::new(format!("{} is not there. Where is it now?", missing.display())).wrap());
    let pick: fn(rfd::FileDialog, &Path) -> _ = match missing.extension() {
        Some(_) => |dialog, _| dialog.pick_file(),
        None => |dialog, _| dialog.pick_folder(),
    };
    if let Some(found) = entry.show(ui, ("New path", "Open"), pick).map(Entered::path) {
        project.locate(&found);
    }
    let without = (!project.inputs.contains(&missing)).then_some(((), "Go on without it"));
    if answers(ui, "Cancel", without.as_slice()).is_some() {
        project.drop_missing_maps();
    }
}

fn invite_drop(ctx: &Context) {
    let painter = ctx.layer_painter(LayerId::new(Order::Foreground, Id::unique("drop")));
    let (visuals, whole) = (ctx.global_style().visuals.clone(), ctx.content_rect());
    painter.rect_filled(whole, 0, visuals.panel_fill.gamma_multiply(0.85));
    let ink = visuals.hyperlink_color;
    painter.text(whole.center(), Align2::CENTER_CENTER, "Drop to open", bold(24.0), ink);
}
