//! The command line. It turns flags into requests, and results into text.

mod args;
mod commands;
mod common;
mod flags;
mod flows;
mod interrupts;
mod next_place;
mod places;
mod predict;
mod printing;
mod progress;
mod setup;
mod sweep;

use std::io::Write;

pub use args::Arguments;
pub use common::Common;
pub use interrupts::clean_up_on_interrupt;
pub use printing::{warn, worded};

use crate::core::{Error, Result};
use args::{Command, Invocation};
use commands::Runnable;

fn printed(invocation: &Invocation<impl Runnable>) -> Result<Vec<u8>> {
    invocation.common.set_up()?;
    let fields = progress::with_bar(|token| commands::run(invocation, token))?;
    Ok(if invocation.common.json { format!("{fields:#}\n") } else { printing::readable(&fields) }
        .into())
}

/// Runs a command and prints its result.
pub fn run(command: Command) -> Result<()> {
    let printed = match &command {
        Command::Info(own) => printed(own)?,
        Command::Convert(own) => printed(own)?,
        Command::Places(own) => printed(own)?,
        Command::Routes(own) => printed(own)?,
        Command::Flows(own) => printed(own)?,
        Command::Predict(own) => printed(own)?,
        Command::Evaluate(own) => printed(own)?,
        Command::NextPlace(own) => printed(own)?,
        Command::Sweep(own) => printed(own)?,
        Command::Figure(own) => printed(own)?,
        Command::Completions { shell } => setup::completions(*shell),
        Command::DesktopEntry => setup::desktop_entry()?.into(),
    };
    match std::io::stdout().write_all(&printed) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::file("standard output", error))
        }
        _ => Ok(()),
    }
}
