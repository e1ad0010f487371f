//! What a desktop program is expected to do: remember, explain, and work without a mouse.

use std::path::Path;

use clap::Parser;
use egui::accesskit::{Action, Role};
use egui::{Key, Modifiers, OutputCommand, Theme};
use egui_kittest::kittest::{NodeT, Queryable};
use whither::app::Start;
use whither::basemap::{TileOptions, TileSource};
use whither::cli::Arguments;
use whither::numbers::counted;
use whither::project::{Preferences, Project};
use whither::scene::Workspace;

use crate::driver::Window;
use crate::gestures::forks;
use crate::program::{Scratch, forking_trips};

fn started(scratch: &Scratch) -> Window {
    let tiles = TileOptions { cache: None, ..TileOptions::new(TileSource::None, true) };
    let preferences = Some(scratch.path("config/preferences.json"));
    Window::open(Start { project: Project::default(), tiles, drafts: None, preferences })
}

fn copied_command(window: &mut Window) -> Option<String> {
    window.0.input_mut().events.push(egui::Event::Key {
        key: Key::K,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::COMMAND,
    });
    window.frame();
    let text =
        window.0.output().platform_output.commands.iter().find_map(|command| match command {
            OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
    window.settle();
    text
}

#[test]
fn the_theme_and_recent_files_are_there_at_the_next_start() {
    let scratch = Scratch::with(&[("trips.csv", &forking_trips(4, 12))]);
    let mut window = started(&scratch);
    window.click("Light theme");
    window.enter("Path", scratch.path("trips.csv"));

    let mut window = started(&scratch);
    assert_eq!(window.0.ctx.theme(), Theme::Light);
    window.0.get_by_label("trips.csv").click();
    window.settle();
    assert!(window.shows("Length of trips"));
}

#[test]
fn preferences_of_format_1_open_and_newer_ones_are_left_alone() {
    let saved = Preferences::read(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/preferences/format-1.json"),
    )
    .unwrap();
    assert_eq!(
        (saved.is_dark, saved.window.size, saved.window.zoom),
        (Some(false), [1200.0, 700.0], 1.25)
    );
    assert_eq!(saved.recent[1].name(), "a.gpx and 1 more");

    let newer = r#"{ "whither_preferences": 2 }"#;
    let scratch = Scratch::with(&[("config/preferences.json", newer)]);
    let mut window = started(&scratch);
    window.click("Light theme");
    assert!(window.shows("Preferences are not kept"));
    assert_eq!(scratch.read("config/preferences.json"), newer);
}

#[test]
fn the_copied_command_gives_what_the_window_shows() {
    let (scratch, mut window) = forks("Places");
    window.drag("MinPts", 0.3);
    let lines = copied_command(&mut window).unwrap();
    for line in lines.lines() {
        let places =
            scratch.json(line.strip_prefix("whither ").unwrap())["places"].as_u64().unwrap();
        assert!(
            places > 0 && window.shows(&format!("{} at", counted(places as usize, "place"))),
            "{line}"
        );
    }
    assert_eq!(lines.matches("--min-pts").count(), 2);

    window.click("Figure");
    assert_eq!(copied_command(&mut window), None);
    window.control(Key::S);
    window.enter("Project's file", scratch.path("study.whither"));
    scratch.json(copied_command(&mut window).unwrap().strip_prefix("whither ").unwrap());
    assert!(scratch.path("figure.pdf").is_file());
}

#[test]
fn every_setting_of_reading_and_preparing_survives_the_way_through_a_command() {
    let project = |words: Vec<String>| {
        let Arguments { inputs, common, .. } = Arguments::parse_from(words);
        common.project(&inputs).unwrap()
    };
    let everything = "--columns lat=Breite,lon=Länge --date-order dmy --input-time-zone UTC --crs EPSG:32632 --encoding utf-16le \
        --no-clean --cut-gap 7 --cut-radius 30 --cut-by line --gcj02 --median 3 --resample 5 --speed-column v --speed-unit kn \
        --time-zone Asia/Tokyo --objects \"Anna's car,b\" --modes bus --from 2024-06-01 --to 2024-06-09 --where 'a<=2' --where b=x,y \
        --bbox -9,1,2,3 --starts-in 1,2,3,4 --ends-in 1,2,3,5 --stays-in 1,2,3,6 --passes 1,2,3,7 --hours 22-5 --weekdays sat,sun \
        --min-fixes 2 --max-fixes 9 --min-length 1 --max-length 9 --max-speed 9 --seed 4";
    for options in [
        everything,
        "--preset caltrain --median 3",
        "--preset geolife-cars --objects 128",
        "--preset sao-bento",
        "--no-cut --keep-hidden",
    ] {
        let before = project(shlex::split(&format!("whither sample:city {options}")).unwrap());
        let mut words = shlex::split(&before.command().unwrap()).unwrap();
        assert_eq!(words.remove(1), "info");
        let after = project(words);
        assert_eq!(after.settings.preparation, before.settings.preparation, "{options}");
        assert_eq!(
            (after.settings.reading.columns, after.settings.reading.crs),
            (before.settings.reading.columns, before.settings.reading.crs)
        );
    }
}

#[test]
fn each_workspace_has_a_command_that_parses() {
    let mut project = Project::of(&["sample:city".into()]).unwrap();
    let predict = &mut project.settings.predict;
    (predict.steps, predict.threshold) =
        (Some("day:2,column:kind:0,sspd".parse().unwrap()), "static:0.1".parse().unwrap());
    (predict.features, predict.split.folds) = (Some("hour,day".parse().unwrap()), 3);
    project.settings.next_place.training.window = 7;
    for workspace in &Workspace::ALL[..5] {
        for mode in ["replay", "search", "ask"] {
            (project.view.workspace, project.view.predict_mode) =
                (*workspace, serde_json::from_value(mode.into()).unwrap());
            for line in project.command().unwrap().lines() {
                assert!(
                    Arguments::try_parse_from(shlex::split(line).unwrap())
                        .is_ok_and(|parsed| parsed.command.is_some()),
                    "{line}"
                );
            }
        }
    }
}

#[test]
fn every_workspace_explains_itself_and_names_its_controls() {
    let (_scratch, mut window) = forks("Trips");
    for workspace in Workspace::ALL {
        window.click(workspace.title());
        let is_nameless = |node: &egui_kittest::Node| {
            let node = node.accesskit_node();
            node.data().supports_action(Action::Focus)
                && node.label().is_none_or(|name| !name.contains(char::is_alphanumeric))
        };
        let nameless: Vec<_> = window
            .0
            .root()
            .children_recursive()
            .filter(is_nameless)
            .map(|node| (node.accesskit_node().role(), node.rect()))
            .collect();
        assert_eq!(nameless, [], "{workspace:?}");
        window.0.key_press(Key::F1);
        window.settle();
        assert!(window.shows(workspace.question()));
        window.click("Close");
    }
}

#[test]
fn the_keyboard_reaches_the_map_and_draws_a_trip_there() {
    let (_scratch, mut window) = forks("Predict");
    window.click("Ask");
    let press = |window: &mut Window, key| {
        window.0.key_press(key);
        (0..2).for_each(|_| window.frame());
    };
    let is_on_map = |window: &Window| window.0.get_by_label("Map 1").is_focused();
    assert!((0..200).any(|_| {
        press(&mut window, Key::Tab);
        is_on_map(&window)
    }));
    for key in [Key::Enter, Key::ArrowUp, Key::ArrowUp, Key::Enter] {
        press(&mut window, key);
    }
    window.settle();
    assert!(is_on_map(&window) && window.shows("After training on all 60 trips"));
    window.0.key_press_modifiers(Modifiers::SHIFT, Key::F10);
    window.settle();
    assert!(window.0.query_by_role_and_label(Role::Button, "Copy as image").is_some());
}

#[test]
fn a_tap_within_one_frame_moves_a_slider() {
    let (_scratch, mut window) = forks("Places");
    let pos = window.along("MinPts", 0.9);
    window.0.hover_at(pos);
    window.settle();
    let button = |pressed| egui::Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    window.0.input_mut().events.extend([true, false].map(button));
    window.settle();
    assert!(copied_command(&mut window).unwrap().contains("--min-pts"));
}
