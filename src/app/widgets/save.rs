//! A field for the name of a file, which the worker then writes. It asks before it replaces one.

use std::path::{Path, PathBuf};

use egui::Ui;

use super::path::Entered;
use super::{PathEntry, note, segmented, warning, worded};
use crate::core::{CancelToken, Lane, Query, Result};

pub struct SaveField {
    entry: PathEntry,
    /// The file that is there already, while the user is asked.
    to_replace: Option<PathBuf>,
    to_write: Option<PathBuf>,
    writing: Query<PathBuf, ()>,
    outcome: Option<Result<PathBuf>>,
}

impl SaveField {
    pub fn new(name: impl AsRef<Path>) -> Self {
        let name = name.as_ref();
        let whole = std::path::absolute(name).unwrap_or(name.into());
        let entry = PathEntry::with(whole.display().to_string());
        Self { entry, to_replace: None, to_write: None, writing: Query::default(), outcome: None }
    }

    /// A choice of endings for the file's name.
    pub fn endings(&mut self, ui: &mut Ui, endings: &[(&str, &str)]) {
        let typed = PathBuf::from(&self.entry.typed);
        let before = typed.extension().and_then(|ending| ending.to_str()).unwrap_or_default();
        let mut ending = before;
        segmented(ui, &mut ending, endings);
        if ending != before {
            self.set_ending(ending);
        }
    }

    pub fn set_ending(&mut self, ending: &str) {
        self.entry.typed =
            Path::new(&self.entry.typed).with_extension(ending).display().to_string();
        (self.to_replace, self.outcome) = (None, None);
    }

    pub fn is_writing(&self) -> bool {
        self.to_write.is_some()
    }

    /// `job` is asked for the work when there is a file to write. Returns that file once it is whole.
    pub fn show<Work>(
        &mut self,
        ui: &mut Ui,
        name: &str,
        job: impl FnOnce() -> Work,
    ) -> Option<PathBuf>
    where
        Work: FnOnce(&Path, &CancelToken) -> Result<()> + Send + 'static,
    {
        let asked = self.ask(ui, name);
        self.to_write = self.to_write.take().or(asked);
        match &self.outcome {
            Some(Ok(path)) => drop(note(ui, format!("Saved {}.", path.display()))),
            Some(Err(error)) => warning(ui, worded(&error.message())),
            None => {}
        }
        let (path, work) = (self.to_write.clone()?, job());
        let job = (&crate::app::worker(ui.ctx()), Lane::Background("Writing"));
        self.writing.ask(job, path.clone(), |path, _, token| work(path, token));
        let outcome = self.writing.take_outcome()?.map(|()| path);
        (self.outcome, self.to_write) = (Some(outcome.clone()), None);
        ui.request_repaint();
        outcome.ok()
    }

    fn ask(&mut self, ui: &mut Ui, name: &str) -> Option<PathBuf> {
        let before = self.entry.typed.clone();
        let entered = self.entry.show(ui, (name, "Save"), |dialog, typed| {
            let name = typed.file_name().unwrap_or_default().to_string_lossy();
            dialog.set_directory(typed.parent().unwrap_or(typed)).set_file_name(name).save_file()
        });
        if entered.is_some() || self.entry.typed != before {
            (self.to_replace, self.outcome) = (None, None);
        }
        match entered {
            // The system's dialog has asked already.
            Some(Entered::Typed(path)) if path.exists() => self.to_replace = Some(path),
            Some(entered) => return Some(entered.path()),
            None => {}
        }
        self.to_replace.as_ref()?;
        warning(ui, "This file exists.");
        let replaces = ui.button("Replace it").clicked();
        self.to_replace.take_if(|_| replaces)
    }
}
