//! What can go wrong, in words that a user can act on.

/// The result of anything that reads, computes or writes.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why there is no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("Cancelled.")]
    Cancelled,
    /// A file cannot be read or written.
    #[error("{file}{}: {fault}", line.map(|n| format!(", line {n}")).unwrap_or_default())]
    File { file: String, line: Option<u64>, fault: Fault },
    /// The data or the settings do not suit the analysis; the sentence says what to do.
    #[error("{0}")]
    Unsuitable(String),
    /// A job panicked.
    #[error("This is a bug in whither: {0}")]
    Bug(String),
}

/// What is wrong with a file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    /// It holds no track. Inside a folder, such a file is passed over.
    #[error("{0}")]
    NoTracks(String),
    /// Its dates could be day first or month first. Other files may settle that.
    #[error("{0}")]
    DateOrder(String),
    #[error("{0}")]
    Other(String),
}

impl Error {
    /// A fault of a whole file.
    pub fn file(file: impl ToString, cause: impl ToString) -> Self {
        Self::File { file: file.to_string(), line: None, fault: Fault::Other(cause.to_string()) }
    }

    pub fn no_window(cause: &str) -> Self {
        Self::Unsuitable(format!(
            "No window can open: {cause}.\nThese commands need none: info, convert, places, routes, predict, evaluate, next-place, sweep and figure. See `whither --help`."
        ))
    }

    pub fn unsuitable(sentence: impl Into<String>) -> Self {
        Self::Unsuitable(sentence.into())
    }
}
