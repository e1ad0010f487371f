//! Asking for files: the system's dialog, and a field to type a path in.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use egui::{Button, Context, Key, Response, TextEdit, Ui, vec2};
use rfd::FileDialog;

use super::{row_from_right, warning};
use crate::app::theme::{GAP_S, GAP_XS, ROW, icon};

/// Nobody dismisses a dialog this fast: the system has none to show.
const INSTANTLY: Duration = Duration::from_millis(400);

/// The system's file dialog, on a thread of its own since it blocks.
#[derive(Default)]
pub struct Chooser {
    open: Option<(Instant, Receiver<Option<Vec<PathBuf>>>)>,
    is_missing: bool,
}

impl Chooser {
    pub fn start(
        &mut self,
        ctx: &Context,
        pick: impl FnOnce(FileDialog) -> Option<Vec<PathBuf>> + Send + 'static,
    ) {
        let (ctx, (sender, chosen)) = (ctx.clone(), mpsc::channel());
        std::thread::spawn(move || {
            if sender.send(pick(FileDialog::new())).is_ok() {
                ctx.request_repaint();
            }
        });
        self.open = Some((Instant::now(), chosen));
    }

    /// What the user picked, once; no paths if the system has no dialog.
    pub fn poll(&mut self) -> Option<Vec<PathBuf>> {
        let chosen = self.open.as_ref()?.1.try_recv().ok()?;
        let (since, _) = self.open.take()?;
        self.is_missing = chosen.is_none() && since.elapsed() < INSTANTLY;
        chosen.or(self.is_missing.then(Vec::new))
    }

    pub fn say_if_missing(&self, ui: &mut Ui) {
        if self.is_missing {
            warning(ui, "This system has no file dialog. Type a path instead.");
        }
    }
}

/// A path that is picked in the system's dialog, or typed.
#[derive(Default)]
pub struct PathEntry {
    pub typed: String,
    was_focused: bool,
    chooser: Chooser,
}

/// How a [`PathEntry`] was answered.
pub enum Entered {
    Picked(PathBuf),
    Typed(PathBuf),
}

impl Entered {
    pub fn path(self) -> PathBuf {
        let (Self::Picked(path) | Self::Typed(path)) = self;
        path
    }
}

impl PathEntry {
    pub fn with(typed: String) -> Self {
        Self { typed, ..Self::default() }
    }

    /// `names` are those of the field and of its button. `pick` gets what has been typed.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        names: (&str, &str),
        pick: fn(FileDialog, &Path) -> Option<PathBuf>,
    ) -> Option<Entered> {
        let row = ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = GAP_XS;
            let browse = ui.add_sized([ROW + GAP_XS; 2], Button::new(icon::FOLDER));
            let browse = browse.accessible_name(format!("Browse: {}", names.0));
            if browse.on_hover_text("Browse").clicked() {
                let typed = typed_path(&self.typed);
                self.chooser.start(ui.ctx(), move |dialog| Some(vec![pick(dialog, &typed)?]));
            }
            let (field, entered) = path_field(ui, names, &mut self.typed);
            // In a dialog it is ready for typing.
            let is_in_dialog = ui.memory(|memory| memory.top_modal_layer() == Some(ui.layer_id()));
            if is_in_dialog && !self.was_focused && ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            self.was_focused |= field.has_focus();
            entered
        });
        let picked = self.chooser.poll().and_then(|mut paths| paths.pop());
        picked.iter().for_each(|path| self.typed = path.display().to_string());
        self.chooser.say_if_missing(ui);
        picked.map(Entered::Picked).or(row.inner.map(Entered::Typed))
    }

    /// [`Self::show`] for a file that exists.
    pub fn open(&mut self, ui: &mut Ui, names: (&str, &str)) -> Option<PathBuf> {
        self.show(ui, names, |dialog, _| dialog.pick_file()).map(Entered::path)
    }
}

/// A field with its button. Returns the field, and the path when it is entered.
pub fn path_field(
    ui: &mut Ui,
    (name, verb): (&str, &str),
    typed: &mut String,
) -> (Response, Option<PathBuf>) {
    let row = row_from_right(ui, ROW + GAP_XS, |ui| {
        let clicked = ui.add_sized([64.0, ROW + GAP_XS], Button::new(verb)).clicked();
        let edit = TextEdit::singleline(typed).hint_text("Type a path").margin(vec2(GAP_S, 6.0));
        let field = ui.add(edit.desired_width(f32::INFINITY)).accessible_name(name);
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        (field, ((clicked || entered) && !typed.trim().is_empty()).then(|| typed_path(typed)))
    });
    row.inner
}

/// File managers copy paths in quotes, and people type `~` for their home.
fn typed_path(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches(['"', '\'']));
    let in_home =
        path.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| path.to_owned())
}
