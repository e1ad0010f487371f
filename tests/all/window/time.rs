//! Time in the window: the brushes, the playback, split maps, flows, zones and one place in time.

use egui::accesskit::Role;
use egui::{Key, vec2};
use egui_kittest::kittest::{NodeT, Queryable};
use whither::project::Project;

use crate::driver::Window;
use crate::flows::write_zones;
use crate::gestures::opened;
use crate::program::Scratch;
use crate::time::commuter;

/// From a project, so that it can be saved at once.
fn ada() -> (Scratch, Window) {
    let scratch = commuter();
    Project::of(&[scratch.path("ada.csv")]).unwrap().save(&scratch.path("a.whither")).unwrap();
    let window = opened(&[scratch.path("a.whither")]);
    (scratch, window)
}

impl Window {
    fn pull(&mut self, name: &str, [from, to]: [[f32; 2]; 2]) {
        let rect = self.0.get_by_label(name).rect();
        self.press(rect.lerp_inside(from), true);
        self.settle();
        self.0.hover_at(rect.lerp_inside(to));
        self.settle();
        self.press(rect.lerp_inside(to), false);
        self.settle();
    }

    /// From one cell of the week to another, each a weekday and an hour.
    fn brush_week(&mut self, cells: [[u8; 2]; 2]) {
        let size = self.0.get_by_label("Weekdays by hours").rect().size();
        let (labels, cell) = (vec2(26.0, 0.0), (size - vec2(26.0, 12.0)) / vec2(24.0, 7.0));
        let middle = |[day, hour]: [u8; 2]| {
            labels + cell * vec2(f32::from(hour) + 0.5, f32::from(day) + 0.5)
        };
        self.pull("Weekdays by hours", cells.map(|own| (middle(own) / size).into()));
    }

    /// What the status bar says is shown.
    fn times(&self) -> Option<String> {
        self.0
            .query_by_role_and_label(Role::Button, "Show all times")?
            .accesskit_node()
            .description()
    }

    fn saved_project(&mut self, scratch: &Scratch) -> Project {
        self.control(Key::S);
        Project::of(&[scratch.path("a.whither")]).unwrap()
    }

    fn rows(&self) -> usize {
        self.0.query_all_by_role(Role::Row).count()
    }
}

#[test]
fn a_brush_shows_in_every_workspace_changes_no_analysis_and_can_become_the_selection() {
    let (scratch, mut window) = ada();
    window.click("Table");
    window.brush_week([[5, 9], [6, 11]]);
    assert_eq!(
        (window.times().unwrap(), window.rows()),
        ("Showing only Sat–Sun 9:00–11:59".into(), 4)
    );
    window.click("Places");
    let places = window.text("at Eps");
    assert!(window.times().is_some());
    window.click("Show all times");
    assert_eq!((window.times(), window.text("at Eps")), (None, places));

    window.click("Trips");
    window.brush_week([[1, 7], [1, 8]]);
    window.click("Analyse only this time");
    assert!(
        window.times().is_none()
            && window.shows("Only Tue 7:00–8:59")
            && window.texts().contains(&"240".into())
    );
    assert_eq!(
        window.saved_project(&scratch).settings.preparation.fixes.during.to_string(),
        "tue@7-8"
    );
    window.click("Analyse all times");
    assert!(window.texts().contains(&"20,100".into()));
}

#[test]
fn the_span_is_drawn_moved_and_stepped_and_the_bars_zoom() {
    let (scratch, mut window) = ada();
    let span = |window: &mut Window| {
        window.saved_project(&scratch).view.time.span_ms.map(|ends| ends.map(|ms| ms / 3_600_000))
    };
    window.pull("Activity", [[0.25, 0.5], [0.5, 0.5]]);
    let [start, end] = span(&mut window).unwrap();
    assert!((80..=87).contains(&(end - start)), "a quarter of two weeks");
    window.pull("Activity", [[0.4, 0.5], [0.65, 0.5]]);
    let moved = span(&mut window).unwrap();
    assert!(moved[1] - moved[0] == end - start && (moved[0] - end).abs() <= 3);

    window.0.get_by_label("Activity").focus();
    for key in [Key::Delete].into_iter().chain([Key::Plus; 20]).chain([Key::ArrowRight]) {
        window.settle();
        window.0.key_press(key);
    }
    window.settle();
    let [start, end] = window.saved_project(&scratch).view.time.span_ms.unwrap();
    assert!((1000..=3000).contains(&(end - start)), "a tenth of twenty seconds");
}

#[test]
fn the_playback_runs_pauses_folds_follows_and_then_rests() {
    let (scratch, mut window) = ada();
    window.brush_week([[0, 7], [4, 7]]);
    window.0.get_by_role_and_label(Role::Button, "Play").click();
    while window.text("Mar 2024, 07:").is_none_or(|clock| !clock.starts_with("Tue")) {
        window.frame();
    }
    window.click("Pause");
    assert!(window.shows("Tue 26 Mar 2024, 07:") && window.texts().contains(&"1 object".into()));
    window.0.remove_cursor();
    (0..30).for_each(|_| window.frame());
    assert!(!window.0.ctx.has_requested_repaint());

    window.choose("Fold time", "As one day");
    window.drag("Position", 0.68);
    assert!(window.shows("All days, 07:4") && window.shows("10 objects"));
    window.click("Table");
    window.0.query_all_by_role(Role::Row).next().unwrap().click();
    window.settle();
    window.0.get_by_label("Follow ada").click();
    window.settle();
    let lat = window.saved_project(&scratch).view.camera.unwrap().position().lat;
    assert!((47.388..47.396).contains(&lat), "{lat}");
    window.click("Save as a film…");
    assert!(window.0.get_by_label("Figure's file").value().unwrap().ends_with(".mp4"));
}

#[test]
fn a_trip_is_plotted_against_time_and_its_object_has_a_strip_of_days() {
    let (_scratch, mut window) = ada();
    window.click("Table");
    window.0.query_all_by_role(Role::Row).next().unwrap().click();
    window.click("Over time");
    assert!(window.shows("Speed of trip ada#1 of ada"), "{:?}", window.texts());
    window.click("Its object");
    assert!(window.shows("Speed of ada"));
    window.choose("Plotted against time", "mood");
    assert!(window.shows("holds no number"));
    window.click("Days");
    window.0.hover_at(window.0.get_by_label("Tue 26 Mar 2024").rect().lerp_inside([0.55, 0.15]));
    (0..30).for_each(|_| window.frame());
    assert!(window.shows("Spot 2, for 9.2 h"), "{:?}", window.texts());
}

#[test]
fn any_map_splits_and_the_parts_go_to_the_figure() {
    let (scratch, mut window) = ada();
    window.choose("Split the map", "Weekdays and weekend");
    for workspace in ["Trips", "Routes"] {
        window.click(workspace);
        assert!(
            window.shows("2 trips a day, over 10 days")
                && window.shows("2 trips a day, over 4 days")
        );
    }
    window.control(Key::G);
    assert_eq!(window.saved_project(&scratch).view.figure.page.panels().count(), 2);
    scratch.json("figure a.whither --tiles none --dpi 60 --out f.svg");
    assert!(scratch.read("f.svg").contains("2 trips a day, over 4 days"));
    window.click("Show one map");
    assert!(!window.shows("trips a day"));
}

#[test]
fn flows_follow_the_brush_show_their_trips_and_export_as_the_command() {
    let (scratch, mut window) = ada();
    window.click("Routes");
    window.click("Flows");
    assert!(window.shows("4 arrows, with 28 of 28 trips"));
    window.click("Place 1 to Place 3");
    assert!(window.shows("4 trips, usually") && window.shows("Durations (median"));
    window.click("Matrix");
    window.click_at("Trips from each to each", [0.6, 0.1]);
    assert!(window.shows("10 trips, usually"), "{:?}", window.texts());
    window.brush_week([[0, 6], [6, 11]]);
    assert!(window.shows("2 arrows, with 14 of 14 trips"));
    window.click("Export the flows…");
    window.enter("File", scratch.path("window.csv"));
    scratch.json("flows ada.csv --show 6-11 --out command.csv");
    assert_eq!(scratch.read("window.csv"), scratch.read("command.csv"));
}

#[test]
fn zones_are_drawn_or_read_and_select_trips() {
    let (scratch, mut window) = ada();
    write_zones(&scratch);
    window.click("Start");
    (0..20).for_each(|_| window.frame());
    window.click("Draw a zone");
    // The upper part of the map holds the workplace alone.
    for corner in [[0.05, 0.3], [0.9, 0.3], [0.9, 0.01], [0.3, 0.01], [0.05, 0.3]] {
        window.click_at("Map 1", corner);
        (0..20).for_each(|_| window.frame());
    }
    window.settle();
    assert_eq!(window.saved_project(&scratch).view.drawn_zones.len(), 1);
    assert_eq!(scratch.json("info a.whither")["trips"], 10);

    window.click("Start");
    window.click("Routes");
    window.click("Flows");
    window.click("Zones");
    window.enter("Name of zone 1", "North");
    window.enter("File of zones", scratch.path("zones.geojson"));
    assert!(window.shows("3 zones in all") && window.shows("Outside all zones: 8 of 28"));
    window.click("North to Zone 3");
    window.control(Key::S);
    assert!(scratch.read("a.whither").contains("\"zones_file\": \"zones.geojson\""));
    scratch.json("flows a.whither --out flows.csv");
    assert_eq!(scratch.column("flows.csv", "origin"), ["North", "3"]);
}

#[test]
fn home_is_suggested_named_and_shown_in_time() {
    let (scratch, mut window) = ada();
    window.click("Places");
    window.click("Home and work");
    window.click("Use stay clusters");
    assert!(
        ["07:30", "17:00"].iter().all(|time| window.texts().contains(&time.to_string()))
            && window.shows("between 0:00 and 6:00")
    );
    window.0.query_all_by_role(Role::Row).next().unwrap().click();
    window.settle();
    window.click("Name them");
    window.click("When");
    assert!(window.shows("When someone is there") && window.shows("Visitors (1)"));
    window.click("Add these plots to the figure");
    window.click("They go to Place 2 (Work)");
    assert!(window.texts().contains(&"9.2 h".into()));
    window.control(Key::S);
    scratch.json("figure a.whither --tiles none --dpi 60 --out f.svg");
    let svg = scratch.read("f.svg");
    assert!(svg.contains("(a) Home: when someone is there"));
    assert!(!svg.contains(":47.3") && !svg.contains("zoom"), "a plot must not tell where home is");
}

#[test]
fn data_without_times_says_so_in_place_of_the_timeline() {
    let scratch = Scratch::with(&[("a.csv", "trip,lat,lon\n1,47,8\n1,47.1,8\n")]);
    let window = opened(&[scratch.path("a.csv")]);
    assert!(window.shows("This data has no times") && window.0.query_by_label("Play").is_none());
}
