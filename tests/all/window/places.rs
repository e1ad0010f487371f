//! Comparing places in the window: the difference, the tour, the grid, bookmarks and names.

use std::fmt::Write;

use egui::accesskit::Role;
use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use whither::project::Project;

use crate::driver::Window;
use crate::gestures::{forks, opened};
use crate::program::Scratch;

/// Two shuttles, each resting at both ends of its own road north: one of 1,500 m, and one of 900 m.
pub fn shuttles() -> String {
    let mut table = "vehicle,time,lat,lon\n".to_owned();
    for (vehicle, lon, steps, rest) in [("long", 8.50, 150, 90), ("short", 8.55, 90, 60)] {
        let out = || std::iter::repeat_n(0, rest).chain(0..steps);
        let back = || std::iter::repeat_n(steps, rest / 2).chain((1..=steps).rev());
        for (second, step) in (0..8).flat_map(|_| out().chain(back())).enumerate() {
            let lat = 47.0 + f64::from(step) * 9e-5 + (second % 7) as f64 * 1e-6;
            writeln!(table, "{vehicle},{},{lat},{lon}", 1_718_445_600 + second).unwrap();
        }
    }
    table
}

/// DBSCAN makes a strip of each road, and D-DBSCAN finds the four stops.
fn compared() -> (Scratch, Window) {
    let scratch = Scratch::with(&[("shuttles.csv", &shuttles())]);
    let mut project = Project::of(&[scratch.path("shuttles.csv")]).unwrap();
    let places = &mut project.settings.places;
    (places.eps_m, places.epsilon_m2ps, places.omega_mps) = (Some(30.0), Some(5.0), Some(3.0));
    places.min_pts = Some(40);
    project.save(&scratch.path("study.whither")).unwrap();
    let mut window = opened(&[scratch.path("study.whither")]);
    window.click("Places");
    (scratch, window)
}

impl Window {
    fn key(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    fn has(&self, name: &str) -> bool {
        self.0.query_all_by_label(name).any(|node| !node.accesskit_node().is_disabled())
    }

    /// The position in the middle of a map.
    fn middle(&mut self, map: &str) -> [f64; 2] {
        self.0.hover_at(self.0.get_by_label(map).rect().center() + vec2(12.0, 0.0));
        self.settle();
        let numbers = |text: &String| {
            text.split_once(", ").map(|(a, b)| Some([a.parse().ok()?, b.parse().ok()?]))
        };
        self.texts().iter().find_map(|text| numbers(text)?).unwrap()
    }

    fn value(&self, slider: &str) -> Option<f64> {
        self.0.get_by_role_and_label(Role::Slider, slider).accesskit_node().numeric_value()
    }
}

#[test]
fn one_key_tours_the_strips_from_the_largest_and_the_stop_outlives_a_slider() {
    let (_scratch, mut window) = compared();
    window.key(Key::N);
    assert!(window.shows("Strip 1 of 2") && window.shows("Place 1 of A is 1,50"));
    assert!(window.shows("B has 2 places there"));
    assert!((window.middle("Map 2")[1] - 8.50).abs() < 0.003);
    window.key(Key::N);
    assert!(window.shows("Strip 2 of 2") && (window.middle("Map 1")[1] - 8.55).abs() < 0.003);
    window.drag("Eps", 0.7);
    assert!(window.shows("Strip 2 of 2"));
    window.0.key_press_modifiers(Modifiers::SHIFT, Key::N);
    window.settle();
    assert!(window.shows("Strip 1 of 2"));
    window.click("End the tour");
    assert!(!window.shows("Strip 1 of 2"));
}

#[test]
fn the_difference_counts_what_the_commands_keep_and_lists_the_splits() {
    let (scratch, mut window) = compared();
    window.click("Difference");
    let kept = |method| {
        scratch.json(&format!("places study.whither --method {method}"))["kept"].as_u64().unwrap()
            as usize
    };
    let (a, b, count) = (kept("dbscan"), kept("d-dbscan"), whither::numbers::count);
    assert!(window.shows(&format!("only A (DBSCAN): {} fixes", count(a - b))));
    assert!(
        window.shows("only B (D-DBSCAN): 0 fixes")
            && window.shows(&format!("both: {} fixes", count(b)))
    );
    window.click("Splits: Place 2");
    assert!(
        window.shows("Change 2 of 2") && window.shows("Place 2 of A splits into 2 places in B.")
    );
    assert!((window.middle("Map 1")[1] - 8.55).abs() < 0.003);
    window.choose("Changes", "Merges (0)");
    assert!(!window.has("Splits: Place 2") && !window.has("Next change"));
}

#[test]
fn the_divider_of_a_swipe_moves_and_leaves_the_map_alone() {
    let (_scratch, mut window) = compared();
    window.click("Swipe");
    assert!(
        !window.has("Map 2") && window.shows("2 places at Eps") && window.shows("4 places at ε")
    );
    let (map, from) = (window.0.get_by_label("Map 1").rect(), window.along("Divider", 0.5));
    let before = window.middle("Map 1");
    window.press(from, true);
    window.0.hover_at(map.lerp_inside([0.25, 0.5]));
    window.settle();
    window.press(map.lerp_inside([0.25, 0.5]), false);
    window.settle();
    assert!((window.value("Divider").unwrap() - 0.25).abs() < 0.01);
    assert_eq!(window.middle("Map 1"), before);
}

#[test]
fn a_cell_of_the_grid_has_the_measures_of_the_command_and_a_click_applies_it() {
    let (scratch, mut window) = compared();
    window.click("Grid");
    window.enter("Values across", "5, 400");
    window.enter("Values down", "3, 20");
    assert!(window.has("Map 4") && !window.has("Map 5"));
    let found = scratch.json("places study.whither --epsilon 400 --omega 20");
    let measures = format!("silhouette {:.2} · 100% kept", found["silhouette"].as_f64().unwrap());
    assert!(
        window.shows("4 places · 0% in strips") && window.shows(&measures),
        "{:?}",
        window.texts()
    );
    window.click_at("Map 2", [0.3, 0.5]);
    assert_eq!([window.value("ε"), window.value("ω")], [Some(400.0), Some(3.0)]);
    window.click("Apply ε 5 m²/s, ω 20 m/s");
    assert_eq!([window.value("ε"), window.value("ω")], [Some(5.0), Some(20.0)]);

    window.enter("Values across", vec!["7"; 33].join(","));
    assert!(window.shows("Varying epsilon and omega gives 66 cells"));
    window.enter("Values across", "-1");
    assert!(window.shows("epsilon cannot be -1"));
    window.enter("Values across", "wide");
    assert!(window.shows("\"wide\" is no number"));
}

#[test]
fn a_grid_lies_around_the_values_in_use_and_holds_still_under_a_click() {
    let (_scratch, mut window) = compared();
    window.click("Grid");
    window.click("Apply ε 15 m²/s, ω 9 m/s");
    assert_eq!(window.value("ε"), Some(15.0));
    assert!(window.has("Apply ε 1.7 m²/s, ω 3 m/s") && window.has("Apply ε 5 m²/s, ω 3 m/s"));
    window.choose("Method of B", "DBSCAN");
    window.control(Key::G);
    assert!(window.shows("Added to the figure as (a–f): DBSCAN"), "{:?}", window.texts());
}

#[test]
fn the_grid_of_routes_varies_a_step() {
    let (_scratch, mut window) = forks("Routes");
    window.click("Grid");
    window.choose("Down", "nothing");
    window.enter("Values across", "1, 2");
    assert!(window.shows("2 clusters · ") && window.shows("4 clusters · "));
    window.click("Apply sspd 2");
    assert_eq!(window.value("Clusters"), Some(2.0));
}

#[test]
fn bookmarks_are_compared_revisited_and_saved() {
    let (scratch, mut window) = compared();
    let save = |window: &mut Window, name: &str| {
        window.control(Key::D);
        window.enter("Bookmark's name", name);
        window.key(Key::Escape);
    };
    window.key(Key::N);
    let there = window.middle("Map 1");
    save(&mut window, "Narrow");
    window.drag("ε", 1.0);
    window.click("Fit the map");
    save(&mut window, "Narrow");
    window.control(Key::S);

    let mut window = opened(&[scratch.path("study.whither")]);

    window.click("Bookmarks");
    window.click("Show Narrow as A");
    window.click("Show Narrow (2) as B");
    assert!(
        window.shows("A · Narrow")
            && window.shows("4 places at ε 5,")
            && window.shows("B · Narrow (2)")
    );

    window.click("Go to Narrow");
    assert_eq!((window.value("ε"), window.middle("Map 1")), (Some(5.0), there));
    window.click("Bookmarks");
    window.click("Remove Narrow");
    assert!(!window.has("Go to Narrow") && window.has("Go to Narrow (2)"));
}

#[test]
fn a_name_stays_with_its_spot_and_finds_it() {
    let (scratch, mut window) = compared();
    for (position, name) in [("47.0135, 8.5", "North Mine"), ("8.5 47", "Depot")] {
        window.enter("Find a place", position);
        window.enter("Place's name", name);
    }
    assert!(window.has("Fit the map") && window.has("Trips"), "typing M and N is no command");
    window.click("Fit the map");
    window.control(Key::F);
    window.enter("Find a place", "mine");
    assert!((window.middle("Map 2")[0] - 47.0135).abs() < 0.0003);
    window.key(Key::N);
    assert!(window.shows("Place 1 (North Mine + Depot) of A"));

    window.click("Table of B");
    window.drag("ε", 0.0);
    window.control(Key::Z);
    assert!(window.texts().contains(&"Depot".to_owned()));
    window.control(Key::S);
    scratch.json("places study.whither --out places.csv");
    assert!(scratch.read("places.csv").contains("North Mine"));
    window.enter("Find a place", "nowhere");
    assert!(window.shows("No place matches."));
}

#[test]
fn panels_fold_away_and_one_key_gives_the_map_the_window() {
    let (_scratch, mut window) = forks("Predict");
    let size = |window: &Window| window.0.get_by_label("Map 1").rect().size();
    let usual = size(&window);
    window.click("Right panel");
    assert_eq!(size(&window), usual + vec2(288.0, 0.0));
    window.key(Key::M);
    assert!(size(&window).x > 1420.0 && size(&window).y > 850.0 && !window.has("Trips"));
    window.key(Key::ArrowRight);
    window.key(Key::M);
    assert_eq!(size(&window), usual + vec2(288.0, 0.0));
    assert!(window.shows("fix 2 of 12"), "the keys of a folded panel still work");
}

#[test]
fn each_sample_opens_where_the_methods_differ() {
    for sample in ["sample:harbour", "sample:city"] {
        let mut window = opened(&[sample.into()]);
        let texts = window.texts();
        let at = texts.iter().position(|text| text == "Strip share").unwrap();
        // A row's cells come before its name, from the right.
        let [b, a] =
            [2, 1].map(|back| texts[at - back].trim_matches(['<', '%']).parse::<u32>().unwrap());
        assert!(a > b + 30, "{sample}: {a}% and {b}%");
        window.control(Key::W);
        assert!(window.has("Open La Serena (simulated)"), "nothing is unsaved");
    }
}
