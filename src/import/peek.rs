//! A quick look at the start of the data, to settle how it is read.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::{ColumnChoice, Job, Loaded, ReadOptions};
use crate::cancel::Watch;
use crate::error::Result;

/// The start of the first table.
#[derive(Clone, Debug, Default)]
pub struct Glimpse {
    pub names: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The columns that were chosen or recognised.
    pub roles: ColumnChoice,
}

impl Glimpse {
    pub(super) const SHOWN_ROWS: usize = 5;
    /// A table is read this far.
    pub const READ_ROWS: usize = 5000;
}

pub struct Peek {
    /// `None` for a format without columns.
    pub table: Option<Glimpse>,
    /// The first file that holds tracks.
    pub start: Result<Loaded>,
}

pub fn peek(inputs: &[PathBuf], options: &ReadOptions, watch: &Watch) -> Peek {
    let job = Job { glimpse: Some(OnceLock::new()), ..Job::new(options, watch) };
    let start = job.load(inputs);
    Peek { table: job.glimpse.and_then(OnceLock::into_inner), start }
}
