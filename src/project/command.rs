//! The command that gives what a workspace shows.

use std::path::Path;

use clap::ValueEnum;

use super::{Project, is_sample};
use crate::analysis::next_place::Model;
use crate::analysis::predict::Predictor;
use crate::engine::Settings;
use crate::error::{Error, Result};
use crate::parameters::{Parameter, Task, ValueKind};
use crate::scene::{NextPlaceMode, PredictMode, RoutesMode, Side, View, Workspace};

impl Project {
    /// For a POSIX shell. Places gives a line for each of its sides.
    pub fn command(&self) -> Result<String> {
        let Self { settings, view, .. } = self;
        let (task, words) = match (view.workspace, view.predict_mode, view.next_place_mode) {
            (Workspace::Figure, ..) => {
                return self
                    .of_saved(["figure", "figure.pdf"], "A figure's command names its project");
            }
            (Workspace::Places, ..) => {
                let line = |side: Side| {
                    let words = format!("places --method {}", named(side.method));
                    self.line(&words, &Task::Places(side.method), &side.settings(settings))
                };
                return Ok([line(view.sides[0])?, line(view.sides[1])?].join("\n"));
            }
            (Workspace::Trips, ..) => (Task::Fixes, "info".into()),
            (Workspace::Routes, ..) if view.routes.mode == RoutesMode::Flows => {
                if view.flows.between_zones && !view.drawn_zones.is_empty() {
                    return self.of_saved(["flows", "flows.csv"], "Drawn zones are in the project");
                }
                (Task::Flows, "flows".into())
            }
            (Workspace::Routes, ..) => (Task::Routes, "routes".into()),
            (Workspace::Predict, PredictMode::Search, _) => {
                (Task::Search(view.search), format!("sweep --over {}", named(view.search)))
            }
            (Workspace::Predict, PredictMode::Ask, _) => {
                let files = "--trips UNFINISHED.csv --out predictions.csv";
                (
                    Task::Predict(view.explained),
                    format!("predict --predictor {} {files}", view.explained.name()),
                )
            }
            (Workspace::Predict, ..) => (Task::Evaluate(Predictor::ALL.into()), "evaluate".into()),
            (Workspace::NextPlace, _, NextPlaceMode::Windows) => {
                (Task::WindowSweep(vec![Model::AttentionRnn]), "sweep --over window".into())
            }
            (Workspace::NextPlace, ..) => (Task::NextPlace(Model::ALL.into()), "next-place".into()),
        };
        self.line(&words, &task, settings)
    }

    /// `command` with the inputs, and a flag for each value that the flags before it do not give.
    fn line(&self, command: &str, task: &Task, settings: &Settings) -> Result<String> {
        let mut words: Vec<_> =
            ["whither"].into_iter().chain(command.split(' ')).map(String::from).collect();
        words.splice(
            2..2,
            self.inputs.iter().map(|input| whole(input)).collect::<Result<Vec<_>>>()?,
        );
        let (mut given, mut given_view) = (Settings::default(), View::default());
        for parameter in Parameter::all().filter(|one| task.reads(one, settings, &self.view)) {
            let (flag, texts) =
                (format!("--{}", parameter.name), parameter.texts(settings, &self.view));
            if texts.is_empty() || texts == parameter.texts(&given, &given_view) {
                continue;
            }
            let unwritable = |cause| {
                Error::unsuitable(format!("No command has this {}: {cause}.", parameter.name))
            };
            parameter.set(&mut given, &mut given_view, &texts).map_err(unwritable)?;
            for text in texts {
                match parameter.kind {
                    ValueKind::Switch(..) => words.push(flag.clone()),
                    _ if text.starts_with('-') => words.push(format!("{flag}={text}")),
                    _ => words.extend([flag.clone(), text]),
                }
            }
        }
        quoted(words.into_iter())
    }

    /// Call-outs, cameras and drawn zones have no options, so their commands name the project.
    fn of_saved(&self, [command, out]: [&str; 2], why: &str) -> Result<String> {
        let is_saved = |file: &&Path| {
            Self::read(file).is_ok_and(|saved| {
                let view = View {
                    workspace: self.view.workspace,
                    overlay: self.view.overlay.clone(),
                    zones_file: self.view.zones_file.clone(),
                    ..saved.view
                };
                saved.settings == self.settings && view == self.view
            })
        };
        let file = self.file.as_deref().filter(is_saved);
        let file = file.ok_or(Error::unsuitable(format!("{why}. Save that first.")))?;
        quoted(["whither", command, &whole(file)?, "--out", out].map(String::from).into_iter())
    }
}

/// So that the command runs from any folder.
fn whole(path: &Path) -> Result<String> {
    let whole = std::path::absolute(path).ok().filter(|_| !is_sample(path)).unwrap_or(path.into());
    whole
        .into_os_string()
        .into_string()
        .map_err(|_| Error::file(path.display(), "its name is not Unicode."))
}

fn quoted(words: impl Iterator<Item = String>) -> Result<String> {
    // The library would also quote these, which is safe but harder to read.
    let is_plain = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:,=".contains(c))
    };
    let quote = |word: String| {
        if is_plain(&word) { Ok(word) } else { shlex::try_quote(&word).map(Into::into) }
    };
    let words = words.map(quote).collect::<Result<Vec<String>, _>>();
    Ok(words.map_err(|error| Error::unsuitable(error.to_string()))?.join(" "))
}

fn named(value: impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
