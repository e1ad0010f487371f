//! A quick look at the start of the data, to settle how it is read.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::{ColumnChoice, Loaded, Loader, ReadOptions};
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

pub struct ImportPreview {
    /// `None` for a format without columns.
    pub table: Option<FirstRows>,
    /// The first file that holds tracks.
    pub start: Result<Loaded>,
}

pub fn peek(inputs: &[PathBuf], options: &ReadOptions, token: &CancelToken) -> ImportPreview {
    let loader = Loader { first_rows: Some(OnceLock::new()), ..Loader::new(options, token) };
    let start = loader.load(inputs);
    ImportPreview { table: loader.first_rows.and_then(OnceLock::into_inner), start }
}
