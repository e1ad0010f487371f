//! The command line. It turns flags into settings and results into text; the engine computes.

mod args;
mod commands;
mod common;
mod figure;
mod interrupts;
mod next_place;
mod placing;
mod predicting;
mod preparing;
mod printing;
mod progress;
mod setup;
mod sweeping;

use std::io::Write;

pub use args::Arguments;
pub use common::Common;
pub use interrupts::clean_up_on_interrupt;
pub use printing::{warn, worded};

use args::Task;

use crate::error::{Error, Result};

/// Runs a command and prints its result.
pub fn run(task: Task) -> Result<()> {
    let printed = match task {
        Task::Completions { shell } => setup::completions(shell),
        Task::DesktopEntry => setup::desktop_entry()?.into(),
        Task::Analysis(command) => {
            command.common().set_limits()?;
            let outcome = progress::with_bar(|token| commands::run(&command, token))?;
            if command.common().json {
                format!("{outcome:#}\n")
            } else {
                printing::readable(&outcome)
            }
            .into()
        }
    };
    match std::io::stdout().write_all(&printed) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::file("standard output", error))
        }
        _ => Ok(()),
    }
}
