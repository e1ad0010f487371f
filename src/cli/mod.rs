//! The command line. It turns flags into settings and results into text; the engine computes.

mod args;
mod commands;
mod common;
mod figure;
mod next_place;
mod placing;
mod predicting;
mod preparing;
mod printing;
mod progress;

use std::io::Write;

pub use args::Arguments;
pub use common::Common;

use crate::error::{Error, Result};

/// Runs a command and prints its result.
pub fn run(command: args::Command) -> Result<()> {
    command.common().set_limits()?;
    let outcome = progress::with_bar(|watch| commands::run(&command, watch))?;
    let text =
        if command.common().json { format!("{outcome:#}\n") } else { printing::readable(&outcome) };
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::file("standard output", error))
        }
        _ => Ok(()),
    }
}
