//! The commands that fit the program into a system.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use super::Arguments;
use crate::core::{Error, Result};

pub(super) fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "whither", &mut script);
    script
}

/// Writes the entry and its icon where freedesktop.org's desktops look, and says where that is.
pub(super) fn desktop_entry() -> Result<String> {
    let home = directories::BaseDirs::new().filter(|_| cfg!(all(unix, not(target_os = "macos"))));
    let home = home.ok_or(Error::unsuitable(
        "Desktop entries are for Linux and the BSDs, in a user's home folder.",
    ))?;
    let program = std::env::current_exe().map_err(|error| Error::file("the program", error))?;
    // A desktop's PATH seldom has Cargo's folder.
    let entry = include_str!("../../assets/whither.desktop")
        .replace("Exec=whither", &format!("Exec={}", quoted(&program)));
    let files = [
        ("applications/whither.desktop", &*entry),
        ("icons/hicolor/scalable/apps/whither.svg", crate::core::scene::assets::ICON_SVG),
    ];
    let write = |(name, text): (&str, &str)| {
        let path = home.data_dir().join(name);
        let written = path
            .parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| std::fs::write(&path, text));
        written
            .map(|()| format!("Wrote {}\n", path.display()))
            .map_err(|error| Error::file(path.display(), error))
    };
    files.into_iter().map(write).collect()
}

/// An `Exec` line is unescaped twice: as a value, and as a command.
fn quoted(program: &Path) -> String {
    let escaped = |c: char| match c {
        '\\' => r"\\\\".to_owned(),
        '"' | '`' | '$' => format!(r"\\{c}"),
        '%' => "%%".to_owned(),
        _ => c.to_string(),
    };
    format!("\"{}\"", program.to_string_lossy().chars().map(escaped).collect::<String>())
}
