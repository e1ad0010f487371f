//! Libraries for binary formats panic on some damaged files. That is the file's fault, not a bug.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use super::Source;
use crate::error::Result;

thread_local!(static IS_CAUGHT: Cell<bool> = const { Cell::new(false) });

pub(super) fn catch_panic<T>(source: &Source, read: impl FnOnce() -> Result<T>) -> Result<T> {
    let before = IS_CAUGHT.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(read));
    IS_CAUGHT.set(before);
    outcome.unwrap_or_else(|_| Err(source.fault(None, "the file is damaged.")))
}

/// For a program's `main`: sets a panic hook that prints nothing where a damaged file gives an error.
pub fn hide_panics_of_damaged_files() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IS_CAUGHT.get() {
            usual(panic);
        }
    }));
}
