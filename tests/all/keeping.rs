//! Keeping work in the window: projects, drafts, undo and exports.

use egui::{Key, Modifiers};
use whither::app::Start;
use whither::basemap::{TileOptions, TileSource};
use whither::project::Project;

use crate::driver::Window;
use crate::gestures::{forks, opened, opened_with};
use crate::program::{Scratch, forking_trips};
use crate::server::{Answer, Server, eventually};

fn with_drafts(scratch: &Scratch, inputs: &[&str]) -> Window {
    let inputs: Vec<_> = inputs.iter().map(|name| scratch.path(name)).collect();
    let (project, tiles) =
        (Project::of(&inputs).unwrap(), TileOptions::new(TileSource::None, true));
    Window::open(Start { project, tiles, drafts: Some(scratch.path("drafts")), preferences: None })
}

#[test]
fn a_drag_is_one_step_of_undo_and_looking_around_is_none() {
    let (_scratch, mut window) = forks("Places");
    let first = window.text("at Eps");
    window.drag("Eps", 0.9);
    let moved = window.text("at Eps");
    assert_ne!(first, moved);
    window.click("Trips");
    window.click("Places");
    window.control(Key::Z);
    assert_eq!(window.text("at Eps"), first);
    window.0.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    window.settle();
    assert_eq!(window.text("at Eps"), moved);
}

#[test]
fn closing_asks_about_changes_and_the_saved_project_brings_them_back() {
    let (scratch, mut window) = forks("Places");
    window.drag("Eps", 0.9);
    let moved = window.text("at Eps");
    window.control(Key::W);
    window.click("Cancel");
    assert_eq!(window.text("at Eps"), moved);
    window.control(Key::W);
    window.click("Save");
    window.enter("Project's file", scratch.path("study.whither"));
    assert!(window.shows("Try a sample"));

    window.enter("Path", scratch.path("study.whither"));
    assert_eq!(window.text("at Eps"), moved);
    window.control(Key::W);
    assert!(window.shows("Try a sample"));
}

#[test]
fn unsaved_work_survives_a_crash_but_is_not_offered_to_a_second_window() {
    let scratch = Scratch::with(&[("trips.csv", &forking_trips(60, 12))]);
    let mut window = with_drafts(&scratch, &["trips.csv"]);
    window.click("Places");
    window.drag("Eps", 0.9);
    let moved = window.text("at Eps");
    assert!(!with_drafts(&scratch, &[]).shows("Restore unsaved work"));
    drop(window);

    // A program that another test is starting may hold the lock for a moment.
    let mut window = with_drafts(&scratch, &[]);
    eventually("the draft is offered", || {
        window.shows("Restore unsaved work") || {
            window = with_drafts(&scratch, &[]);
            false
        }
    });
    window.click("Restore");
    assert_eq!(window.text("at Eps"), moved);
    window.control(Key::W);
    window.click("Don't save");
    assert_eq!(scratch.path("drafts").read_dir().unwrap().count(), 0);
}

#[test]
fn a_moved_input_is_located() {
    let (scratch, mut window) = forks("Places");
    window.control(Key::S);
    window.enter("Project's file", scratch.path("study.whither"));
    std::fs::create_dir(scratch.path("data")).unwrap();
    std::fs::rename(scratch.path("trips.csv"), scratch.path("data/trips.csv")).unwrap();
    let mut window = opened(&[scratch.path("study.whither")]);
    assert!(window.shows("trips.csv is not there"));
    window.enter("New path", scratch.path("data/trips.csv"));
    assert!(window.shows("at Eps") && !window.shows("has changed"));
    window.control(Key::S);
    assert!(scratch.read("study.whither").contains(r#""data/trips.csv""#));
}

#[test]
fn a_projects_server_is_contacted_only_once_the_user_agrees() {
    let (scratch, server) =
        (Scratch::with(&[("trips.csv", &forking_trips(6, 12))]), Server::new(&[Answer::Tile]));
    let project = Project {
        tiles: server.options().source,
        ..Project::of(&[scratch.path("trips.csv")]).unwrap()
    };
    project.save(&scratch.path("study.whither")).unwrap();
    let online = TileOptions { source: TileSource::None, ..server.options() };
    let mut window = opened_with(&[scratch.path("study.whither")], online.clone());
    window.click("Not now");
    window.control(Key::S);
    assert!(server.requests().is_empty() && scratch.read("study.whither").contains("127.0.0.1"));

    let mut window = opened_with(&[scratch.path("study.whither")], online);
    window.click("Use");
    eventually("tiles are asked for", || !server.requests().is_empty());
}

#[test]
fn the_window_exports_what_the_command_writes_and_asks_before_replacing() {
    let (scratch, mut window) = forks("Places");
    scratch.write("window.csv", "old");
    window.control(Key::E);
    window.enter("File", scratch.path("window.csv"));
    assert_eq!(scratch.read("window.csv"), "old");
    window.click("Replace it");
    scratch.json("places trips.csv --out command.csv --visits v.csv --outlines o.geojson");
    assert_eq!(scratch.read("window.csv"), scratch.read("command.csv"));
    for (what, file) in [("Visits to places", "v.csv"), ("Outlines of places", "o.geojson")] {
        window.choose("What", what);
        window.enter("File", scratch.path(&format!("window-{file}")));
        assert_eq!(scratch.read(&format!("window-{file}")), scratch.read(file));
    }
}

#[test]
fn predictions_are_saved_as_the_command_saves_them() {
    let (scratch, mut window) = forks("Predict");
    scratch.write("open.csv", forking_trips(4, 6));
    window.click("Ask");
    window.enter("Path of unfinished trips", scratch.path("open.csv"));
    window.enter("Predictions' file", scratch.path("window.csv"));
    scratch.json("predict trips.csv --trips open.csv --out command.csv");
    assert_eq!(scratch.read("window.csv"), scratch.read("command.csv"));
}

#[test]
fn an_export_during_preparing_has_the_data_of_the_new_settings() {
    let (scratch, mut window) = (Scratch::with(&[]), opened(&["sample:city".into()]));
    window.click("Trips");
    window.drag("Fewest fixes", 0.7);
    window.control(Key::E);
    window.choose("What", "Prepared fixes");
    window.enter("File", scratch.path("a.csv"));
    let selected = scratch.read("a.csv");
    window.click("Save");
    // Undoing the selection prepares the data anew, and nothing waits for that.
    window.0.key_press_modifiers(Modifiers::COMMAND, Key::Z);
    window.click("Replace it");
    scratch.json("convert sample:city --out all.csv");
    assert!(scratch.read("a.csv") == scratch.read("all.csv") && scratch.read("a.csv") != selected);
}
