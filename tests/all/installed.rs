//! What comes with the program: completions and the desktop entry.

use crate::program::Scratch;

#[test]
fn completions_know_the_commands_and_options() {
    let script = String::from_utf8(Scratch::with(&[]).run("completions bash").stdout).unwrap();
    assert!(script.contains("next-place") && script.contains("--min-pts"));
}

#[cfg(target_os = "linux")]
fn at_home(scratch: &Scratch) -> std::process::Command {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_whither"));
    command.env_clear().env("HOME", scratch.path("")).env("WHITHER_OFFLINE", "1");
    command
}

#[test]
#[cfg(target_os = "linux")]
fn the_desktop_entry_starts_this_very_program() {
    let scratch = Scratch::with(&[]);
    assert!(at_home(&scratch).arg("desktop-entry").output().unwrap().status.success());
    let entry = scratch.read(".local/share/applications/whither.desktop");
    let program = std::fs::canonicalize(env!("CARGO_BIN_EXE_whither")).unwrap();
    assert!(entry.contains(&format!("Exec=\"{}\" %F", program.display())), "{entry}");
    assert!(
        scratch.read(".local/share/icons/hicolor/scalable/apps/whither.svg").starts_with("<svg")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_it_names_the_commands_that_need_none() {
    let output = at_home(&Scratch::with(&[])).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        message.contains(if cfg!(feature = "gui") { "no display" } else { "gui" })
            && message.contains("places, routes"),
        "{message}"
    );
}
