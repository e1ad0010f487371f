//! What can go wrong: the cause, and the parameter that settles it. Each client words the remedy.

use std::fmt;
use std::ops::Deref;

/// The result of anything that reads, computes or writes.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("Cancelled.")]
    Cancelled,
    /// A file cannot be read or written.
    #[error("{}", self.message())]
    File { file: String, line: Option<u64>, fault: Fault },
    /// The data or the settings do not suit the analysis.
    #[error("{0}")]
    Unsuitable(Message),
    /// A job panicked.
    #[error("This is a bug in whither: {0}")]
    Bug(String),
}

/// What is wrong with a file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    /// It holds no track. Inside a folder, such a file is passed over.
    #[error("{0}")]
    NoTracks(Message),
    /// Its dates could be day first or month first. Other files may settle that.
    #[error("{0}")]
    DateOrder(Message),
    #[error("{0}")]
    Other(Message),
}

/// An error or a note. It reads as its cause, and prints with its remedies.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Message {
    /// Whole sentences that name no flag and no control.
    pub cause: String,
    /// Any one of them settles it.
    pub remedies: Vec<Remedy>,
}

/// A parameter that settles an error or a doubt.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Remedy {
    /// What setting it does, such as `Choose another column`.
    pub action: &'static str,
    /// Its name in the table of parameters, such as `columns`.
    pub parameter: &'static str,
    /// A value or its form, such as `time=NAME`. It may be empty.
    pub value: String,
}

impl Message {
    pub(crate) fn new(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), remedies: Vec::new() }
    }

    /// Adds a remedy. The `action` of each but the first begins in lower case.
    pub(crate) fn remedy(
        mut self,
        action: &'static str,
        parameter: &'static str,
        value: &str,
    ) -> Self {
        self.remedies.push(Remedy { action, parameter, value: value.into() });
        self
    }

    pub(crate) fn after(&self, start: impl fmt::Display) -> Self {
        Self { cause: format!("{start}: {}", self.cause), ..self.clone() }
    }

    pub(crate) fn preceded_by(self, words: &str) -> Self {
        Self { cause: format!("{words} {}", self.cause), ..self }
    }

    /// The cause and the remedies, where `how` ends each action, as in `with --crs EPSG:N`.
    pub fn worded(&self, how: impl Fn(&Remedy) -> String) -> String {
        let each = self.remedies.iter().map(|remedy| format!("{} {}", remedy.action, how(remedy)));
        match each.collect::<Vec<_>>().join(", or ") {
            remedies if remedies.is_empty() => self.cause.clone(),
            remedies => format!("{} {remedies}.", self.cause),
        }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.worded(|Remedy { parameter, value, .. }| match &**value {
            "" => format!("with the parameter {parameter}"),
            value => format!("with the parameter {parameter} ({value})"),
        }))
    }
}

impl<Text: Into<String>> From<Text> for Message {
    fn from(cause: Text) -> Self {
        Self::new(cause.into())
    }
}

impl Deref for Message {
    type Target = str;

    fn deref(&self) -> &str {
        &self.cause
    }
}

impl Error {
    /// A fault of a whole file.
    pub fn file(file: impl ToString, cause: impl ToString) -> Self {
        Self::File { file: file.to_string(), line: None, fault: Fault::Other(Message::new(cause)) }
    }

    pub fn no_window(cause: &str) -> Self {
        Self::unsuitable(format!(
            "No window can open: {cause}.\nThese commands need none: info, convert, places, routes, flows, predict, evaluate, next-place, sweep and figure."
        ))
    }

    pub fn unsuitable(message: impl Into<Message>) -> Self {
        Self::Unsuitable(message.into())
    }

    /// Its cause, with the file and the line, and its remedies.
    pub fn message(&self) -> Message {
        match self {
            Self::File { file, line, fault } => {
                let (Fault::NoTracks(what) | Fault::DateOrder(what) | Fault::Other(what)) = fault;
                what.after(line.map_or(file.clone(), |line| format!("{file}, line {line}")))
            }
            Self::Unsuitable(message) => message.clone(),
            Self::Cancelled | Self::Bug(_) => Message::new(self),
        }
    }
}
