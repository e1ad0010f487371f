//! What comes with the program: completions, the desktop entry, and the library.

use whither::{Data, Method, Per, Predictor};

use crate::program::{Scratch, forking_trips};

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

#[test]
fn the_library_agrees_with_the_commands() {
    let scratch =
        Scratch::with(&[("trips.csv", &forking_trips(60, 12)), ("new.csv", &forking_trips(2, 10))]);
    let data = Data::open(&[scratch.path("trips.csv")]).unwrap();
    let found = data.places_by(Method::Dbscan { eps_m: 30.0, min_pts: 10, per: Per::All }).unwrap();
    let printed = scratch.json("places trips.csv --method dbscan --eps 30 --min-pts 10");
    assert_eq!(printed["places"], found.places.len());
    assert_eq!(printed["kept"], found.place_of_fix.iter().flatten().count());
    assert!(
        data.places_by(Method::Dbscan { eps_m: f64::NAN, min_pts: 10, per: Per::All }).is_err()
    );
    assert_eq!(data.routes("sspd:2").unwrap().clusters[0], (0..60).step_by(2).collect::<Vec<_>>());

    let guesses = data.predict(scratch.path("new.csv"), Predictor::Neighbours).unwrap();
    scratch.json("predict trips.csv --trips new.csv --out guesses.csv");
    assert_eq!(scratch.degrees("guesses.csv")[1][1], format!("{:.6}", guesses[1].destination.lon));
}
