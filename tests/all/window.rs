//! The window, used as a person would.

mod curves;
mod figure;
mod maps;
mod places;
mod routes;
mod time;

use std::path::{Path, PathBuf};

use egui::accesskit::Role;
use egui::{Key, vec2};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::driver::Window;
use crate::gestures::{forks, opened, opened_with};
use crate::program::{Scratch, forking_trips};
use crate::server::{Answer, Server, eventually};

#[test]
fn the_welcome_screen_opens_a_sample_that_is_labelled_simulated() {
    let mut window = opened(&[]);
    window.click("Open La Serena (simulated)");
    window.click("Trips");
    assert!(window.shows("America/Santiago") && window.shows("Simulated"));
}

#[test]
fn places_follow_a_slider_while_it_is_held_and_match_the_command() {
    let (scratch, mut window) = forks("Places");
    let first = scratch.json("places trips.csv --method dbscan");
    let first = format!(
        "{} places at Eps {} m",
        first["places"],
        first["parameters"]["eps"].as_f64().unwrap()
    );
    assert_eq!(window.text("at Eps"), Some(first.clone()));

    window.hold("Eps", 0.0);
    assert!(window.shows("0 places at Eps") && window.shows("No places: at Eps"));
    window.press(window.along("Eps", 0.0), false);
    window.settle();
    window.click("Reset Eps");
    assert_eq!(window.text("at Eps"), Some(first));

    window.click("Gaps");
    window.drag("ω", 1.0);
    assert!(window.shows("One region holds 100% of the fixes"));
}

#[test]
fn steps_can_be_tuned_added_reordered_and_removed() {
    let (_scratch, mut window) = forks("Routes");
    assert!(window.shows("6 clusters") && window.shows("60 trips by hour, sspd"));

    window.drag("Clusters", 0.0);
    assert!(window.shows("2 clusters") && window.shows("by hour, sspd:1"));
    window.click("Add a step");
    window.click("Add day");
    window.click("Move up: day");
    window.click("Remove: hour");
    assert!(window.shows("4 clusters") && window.shows("by day, sspd:1"));
}

#[test]
fn every_distance_can_be_added_tuned_and_saved() {
    for by in crate::routes::path_distances() {
        let (scratch, mut window) = forks("Routes");
        window.click("Remove: sspd");
        window.click("Add a step");
        window.click(&format!("Add {}", by.name));
        window.drag("Clusters", 0.0);
        assert!(window.shows("2 clusters") && window.shows(&format!("by hour, {}:1", by.name)));
        assert!(window.shows(&format!("Within is the mean {}", by.words)));
        window.control(Key::S);
        window.enter("Project's file", scratch.path("study.whither"));
        let mut window = opened(&[scratch.path("study.whither")]);
        window.click("Routes");
        assert!(window.shows(&format!("by hour, {}:1", by.name)));
    }
}

#[test]
fn a_replay_plays_steps_and_shows_the_fall_back() {
    let (_scratch, mut window) = forks("Predict");
    assert!(
        window.shows("fix 1 of 12")
            && window.shows("6 unseen trips")
            && window.shows("The shaded regions")
    );
    window.0.key_press(Key::ArrowRight);
    window.settle();
    assert!(window.shows("fix 2 of 12"));

    window.0.key_press(Key::Space);
    window.0.run_steps(150);
    assert!(
        window.0.query_by_label("Pause").is_some() && window.shows("fix 5 of 12"),
        "{:?}",
        window.text("fix ")
    );
    window.0.run_steps(300);
    assert!(window.0.query_by_label("Play").is_some() && window.shows("100% · fix 12 of 12"));

    window.choose("Predictor", "dpts");
    assert!(window.shows("DPTS answers"));
    window.click("Static");
    window.drag("Threshold α", 1.0);
    assert!(window.shows("DPTS falls back to BDP"));
    let trip = window.text("Trip ");
    window.click("Next trip");
    assert!(window.shows("fix 1 of 12") && window.text("Trip ") != trip);
}

#[test]
fn a_replay_says_where_and_when_and_shows_the_trips_behind_it() {
    let (_scratch, mut window) = forks("Predict");
    let soon = [":09, in 9 min", ":10, in 10 min", ":11, in 11 min"];
    assert!(soon.iter().any(|text| window.shows(text)), "{:?}", window.text(", in "));
    window.0.get_by_label_contains("the true one").click();
    window.settle();
    assert!(window.shows("past trips that ended there"));
    window.choose("Predictor", "bdp");
    assert!(window.shows("Its true cluster") && window.shows("rank "));

    window.click("List");
    let before = window.text("Trip ");
    window.click("Sort by stay");
    window.0.get_all_by_role(Role::Row).last().unwrap().click();
    window.settle();
    assert!(window.shows("fix 1 of 12") && window.text("Trip ") != before);
}

#[test]
fn all_unseen_trips_play_on_the_timeline() {
    let (_scratch, mut window) = forks("Predict");
    window.0.get_by_label("Play all").click();
    window.0.run_steps(3);
    window.0.key_press(Key::Space);
    window.settle();
    window.drag("Position", 0.25);
    assert!(
        window.shows("All days") && window.shows(" under way") && window.shows("Median error now")
    );
    assert!(!window.shows("0 unseen trips"), "{:?}", window.text("under way"));
    window.click("Back to one trip");
    assert!(window.shows("fix 1 of 12"));
}

#[test]
fn the_evaluation_matches_the_command_and_a_curve_opens_a_trip() {
    let (scratch, mut window) = forks("Predict");
    window.click("Evaluate");
    let found = scratch.json("evaluate trips.csv");
    let difference = found["predictors"]["neighbours"]["minus_bdp_m"].as_f64().unwrap();
    assert!(
        window.shows("Over 60 unseen trips: 10 folds by trips.")
            && window.shows(&format!("−{:.0} m (", -difference))
    );
    window.click_at("Mean error by completion", [0.9, 0.9]);
    assert!(window.shows("The models never saw this trip") && window.shows("90% · fix"));
}

#[test]
fn a_row_of_a_search_applies_its_settings() {
    let (_scratch, mut window) = forks("Predict");
    window.click("Search");
    window.click("Threshold");
    assert!(window.shows("32 of 32") && window.shows("neither trained nor picked"));
    window.click("Sort by Threshold");
    window.click_at("dynamic:0.7", [0.5, 0.5]);
    let alpha = window
        .0
        .get_by_role_and_label(Role::Slider, "Threshold α")
        .accesskit_node()
        .numeric_value();
    assert_eq!(alpha, Some(0.7));
}

#[test]
fn a_drawn_trip_or_a_file_of_unfinished_ones_gets_answers() {
    let (scratch, mut window) = forks("Predict");
    window.click("Ask");
    window.click_at("Map 1", [0.5, 0.85]);
    window.click_at("Map 1", [0.5, 0.6]);
    assert!(window.shows("Your trip") && window.shows("8.560"), "mornings go east");
    let west_percent = |window: &Window| -> u32 {
        let bar = window.0.get_by_label_contains("Destination 1, ").accesskit_node().label();
        bar.unwrap().split(',').nth(1).unwrap().trim_matches([' ', '<', '>', '%']).parse().unwrap()
    };
    let morning = west_percent(&window);
    window.drag("Starts at", 0.83);
    let evening = west_percent(&window);
    assert!(morning < 50 && evening > 50, "evenings go west: {morning}%, {evening}%");

    scratch.write("unfinished.csv", forking_trips(3, 4));
    window.0.get_by_label("Path of unfinished trips").focus();
    window
        .0
        .get_by_label("Path of unfinished trips")
        .type_text(scratch.path("unfinished.csv").to_str().unwrap());
    window.click("Open");
    window.click("Next trip");
    assert!(window.shows("Trip 1 of unfinished") && window.shows("2 of 3"));
}

#[test]
fn a_bad_file_leaves_what_was_open() {
    let (scratch, mut window) = forks("Trips");
    scratch.write("shop.csv", "name,price\ntea,3\n");
    window.type_path(&scratch.path("shop.csv"));
    assert!(window.shows("shop.csv: no header names a latitude"));
    window.click("Cancel");
    assert!(window.shows("trips.csv") && window.shows("720") && !window.shows("no header"));

    scratch.write("spring.csv", include_str!("../cases/april-or-march.csv"));
    window.type_path(&scratch.path("spring.csv"));
    window.choose("Dates", "Day first");
    window.click("Read");
    assert!(window.shows("3 Apr 2024"));
}

#[test]
fn dropped_files_open_together() {
    #[derive(Debug)]
    struct Dropped(PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            std::fs::read(&self.0).map_err(|error| error.to_string())
        }
    }
    let scratch =
        Scratch::with(&[("a.csv", &forking_trips(3, 12)), ("b.csv", &forking_trips(4, 12))]);
    let mut window = opened(&[]);
    for name in ["a.csv", "b.csv"] {
        window.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(scratch.path(name))));
    }
    window.settle();
    assert!(window.shows("a.csv and 1 more") && window.shows("84"));
}

#[test]
fn both_maps_move_as_one_and_as_far_as_the_hand() {
    let (_scratch, mut window) = forks("Places");
    let [left, right] = ["Map 1", "Map 2"].map(|name| window.0.get_by_label(name).rect().center());
    let under = |window: &mut Window, pointer| {
        window.0.hover_at(pointer);
        window.settle();
        window.text(", 8.").unwrap()
    };
    let (grabbed, moved) = (under(&mut window, left), vec2(80.0, 40.0));
    window.press(left, true);
    window.0.hover_at(left + moved);
    window.0.run_steps(30);
    window.press(left + moved, false);
    assert_eq!(
        [under(&mut window, left + moved), under(&mut window, right + moved)],
        [grabbed.clone(), grabbed]
    );
}

#[test]
fn every_workspace_copes_with_one_fix_and_comes_to_rest() {
    let scratch = Scratch::with(&[("a.csv", "lat,lon\n1,2\n")]);
    let mut window = opened(&[scratch.path("a.csv")]);
    for (workspace, sentence) in [
        ("Places", "the data has 1 fix"),
        ("Routes", "1 cluster"),
        ("Predict", "1 trip, which is too few"),
        ("Trips", "no time"),
    ] {
        window.click(workspace);
        assert!(window.shows(sentence), "{workspace}");
        window.0.remove_cursor();
        assert!((0..10).any(|_| window.0.try_run().is_ok()), "{workspace} keeps repainting");
    }
}

#[test]
fn says_that_tiles_are_unavailable_until_they_are_back() {
    let server = Server::new(&[Answer::Empty("503 Busy\r\nRetry-After: 2"), Answer::Tile]);
    let scratch = Scratch::with(&[("a.csv", &forking_trips(3, 12))]);
    let mut window = opened_with(&[scratch.path("a.csv")], server.options());
    for unavailable in [true, false] {
        eventually("the notice changes", || {
            window.0.step();
            window.shows("Map tiles are unavailable") == unavailable
        });
    }
    assert!(server.requests().len() < 40, "only the tiles in view");
}

#[test]
fn a_saved_project_is_read_by_the_window_with_its_workspace() {
    let scratch = Scratch::with(&[("trips.csv", &forking_trips(60, 12))]);
    let mut project = whither::project::Project::of(&[scratch.path("trips.csv")]).unwrap();
    project.view.workspace = whither::scene::Workspace::Figure;
    project.view.figure.width_mm = 89.0;
    project.save(&scratch.path("a.whither")).unwrap();
    assert!(opened(&[scratch.path("a.whither")]).shows("89 × "));
}

#[test]
fn a_credit_that_is_typed_for_the_tiles_is_saved_with_the_project() {
    let (scratch, server) =
        (Scratch::with(&[("trips.csv", &forking_trips(6, 12))]), Server::new(&[Answer::Tile]));
    let mut window = opened_with(&[scratch.path("trips.csv")], server.options());
    window.control(Key::B);
    window.enter("Credit", "© Our survey");
    window.click("Done");
    window.control(Key::S);
    window.enter("Project's file", scratch.path("study.whither"));
    assert!(scratch.read("study.whither").contains(r#""tiles_credit": "© Our survey""#));
}
