//! Ending on Ctrl+C without leaving half-written files behind.

use crate::core::{Error, Output, Result};

/// Call it once, before any output is opened.
pub fn clean_up_on_interrupt() -> Result<()> {
    listen().map_err(|error| Error::unsuitable(format!("Ctrl+C cannot be handled: {error}.")))
}

/// The program still dies of the signal, which is what stops a shell's loop around it.
#[cfg(unix)]
fn listen() -> std::io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let wait = move || {
        for signal in &mut signals {
            let _ = Output::discard_all(|| signal_hook::low_level::emulate_default_handler(signal));
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}

#[cfg(windows)]
fn listen() -> std::result::Result<(), ctrlc::Error> {
    ctrlc::set_handler(|| Output::discard_all(|| std::process::exit(130)))
}
