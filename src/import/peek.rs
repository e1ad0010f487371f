//! A quick look at the start of the data, to settle how it is read.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::{ColumnChoice, Job, Loaded, ReadOptions};
use crate::cancel::CancelToken;
use crate::error::Result;

/// The start of the first table.
#[derive(Clone, Debug, Default)]
pub struct FirstRows {
    pub names: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The columns that were chosen or recognised.
    pub roles: ColumnChoice,
}

impl FirstRows {
    pub(super) const SHOWN_ROWS: usize = 5;
    /// A table is read this far.
    pub const READ_ROWS: usize = 5000;
}

pub struct Peek {
    /// `None` for a format without columns.
    pub table: Option<FirstRows>,
    /// The first file that holds tracks.
    pub start: Result<Loaded>,
}

pub fn peek(inputs: &[PathBuf], options: &ReadOptions, token: &CancelToken) -> Peek {
    let job = Job { first_rows: Some(OnceLock::new()), ..Job::new(options, token) };
    let start = job.load(inputs);
    Peek { table: job.first_rows.and_then(OnceLock::into_inner), start }
}
