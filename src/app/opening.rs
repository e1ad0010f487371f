//! Getting data in. What is open stays untouched until the new data has been read whole.

use std::path::{Path, PathBuf};

use egui::{Align2, Context, Id, Label, LayerId, Order, Ui};

use super::Action;
use super::theme::bold;
use super::widgets::{Chooser, Entered, PathEntry, answers, dialog, path_field};
use crate::engine::{Engine, Settings, Staged};
use crate::error::{Error, Fault, Result};
use crate::import::{DateOrder, Loaded, ReadOptions};
use crate::project::{Draft, Project};
use crate::worker::{Lane, Mailbox, Worker};

pub(super) struct Opening {
    reading: Mailbox<(Vec<PathBuf>, ReadOptions), Staged<Loaded>>,
    step: Step,
    /// The command line's settings, which wait for the first plain data.
    first: Option<Settings>,
    /// The draft that is offered, or being restored.
    draft: Option<Draft>,
    pub chooser: Chooser,
    typed: String,
}

enum Step {
    Idle,
    AskingForPath,
    /// A draft, and then what the command line asked for.
    Offering(Project),
    Locating(Project, PathEntry),
    Reading(Project),
    Failed(Error),
}

pub(super) struct Opened {
    pub loaded: Staged<Loaded>,
    pub project: Project,
    /// The draft that it was restored from.
    pub draft: Option<Draft>,
}

impl Opening {
    pub fn new(worker: &Worker, project: Project, drafts: Option<&Path>) -> Self {
        let mut opening = Self {
            reading: Mailbox::new(worker, "Reading", Lane::Analysis),
            step: Step::Idle,
            first: project.inputs.is_empty().then(|| project.settings.clone()),
            draft: drafts.and_then(Draft::orphan),
            chooser: Chooser::default(),
            typed: String::new(),
        };
        if opening.draft.is_some() {
            opening.step = Step::Offering(project);
        } else {
            opening.begin(Ok(project));
        }
        opening
    }

    pub fn open(&mut self, inputs: &[PathBuf]) {
        let mut project = Project::of(inputs);
        if let Some(plain) = project.as_mut().ok().filter(|project| project.file.is_none()) {
            plain.settings = self.first.clone().unwrap_or_default();
        }
        self.draft = None;
        self.begin(project);
    }

    fn begin(&mut self, project: Result<Project>) {
        self.reading.retry();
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
        matches!(self.step, Step::Reading(_)) && self.reading.failure().is_none()
    }

    pub fn ask_for_path(&mut self) {
        self.step = Step::AskingForPath;
    }

    /// The new data, once it has been read.
    pub fn poll(&mut self) -> Option<Opened> {
        match self.chooser.poll() {
            Some(inputs) if inputs.is_empty() => self.ask_for_path(),
            Some(inputs) => self.open(&inputs),
            None => {}
        }
        let Step::Reading(project) = &self.step else {
            self.reading.rest();
            self.reading.take();
            return None;
        };
        let project = project.clone();
        let request = (project.inputs.clone(), project.settings.reading.clone());
        self.reading.want(request, |(inputs, options), watch| Engine::load(inputs, options, watch));
        if self.reading.failure() == Some(&Error::Cancelled) {
            self.step = Step::Idle;
        }
        let (_, loaded) = self.reading.take().filter(|_| !self.reading.is_stale())?;
        (self.step, self.first) = (Step::Idle, None);
        Some(Opened { loaded, project, draft: self.draft.take() })
    }

    pub fn dialogs(&mut self, ctx: &Context, actions: &mut Vec<Action>) {
        let failure = self.reading.failure().cloned();
        let stays = match (&mut self.step, failure) {
            (Step::Idle, _) | (Step::Reading(_), None) => true,
            (Step::Failed(error), _) => failed(ctx, error, &mut None),
            (Step::Reading(project), Some(error)) => {
                failed(ctx, &error, &mut project.settings.reading.date_order)
            }
            (Step::AskingForPath, _) => dialog(ctx, "Open a path", |ui| {
                self.chooser.say_if_missing(ui);
                let field = self.path_field(ui, actions);
                if ui.memory(|memory| memory.focused().is_none()) {
                    field.request_focus();
                }
            }),
            (Step::Offering(asked), _) => {
                let asked = asked.clone();
                self.offer(ctx, asked);
                true
            }
            (Step::Locating(project, entry), _) => {
                let before = project.clone();
                let stays = dialog(ctx, "Locate a file", |ui| locate(ui, project, entry));
                if *project != before {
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

    fn offer(&mut self, ctx: &Context, asked: Project) {
        let mut restores = None;
        let stays = dialog(ctx, "Restore unsaved work?", |ui| {
            ui.label("whither ended before your last changes were saved.");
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

fn failed(ctx: &Context, error: &Error, date_order: &mut Option<DateOrder>) -> bool {
    dialog(ctx, "This could not be opened", |ui| {
        ui.add(Label::new(error.to_string()).wrap().selectable(true));
        let orders = [(DateOrder::Mdy, "Month first"), (DateOrder::Dmy, "Day first")];
        let is_open = matches!(error, Error::File { fault: Fault::DateOrder(_), .. });
        *date_order = answers(ui, "Close", if is_open { &orders } else { &[] }).or(*date_order);
    })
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
    painter.text(
        whole.center(),
        Align2::CENTER_CENTER,
        "Drop to open",
        bold(24.0),
        visuals.hyperlink_color,
    );
}
