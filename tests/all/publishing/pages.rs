//! Pages of panels: the templates, and pages that come from a project.

use serde_json::Value;
use whither::LatLon;
use whither::project::Project;
use whither::scene::Bookmark;
use whither::scene::figure::{
    Anchor, Annotation, Area, MapSubject, Page, PanelChoice, PlotSubject, Subject,
};
use whither::scene::places::PlaceName;

use super::{forks, save_project};
use crate::program::Scratch;

/// Each line of text in the figure that `command` draws, and the command's result.
fn drawn(scratch: &Scratch, command: &str) -> (Vec<String>, Value) {
    let result = scratch.json(&format!("figure {command} --tiles none --dpi 50 --out f.svg"));
    let svg = scratch.read("f.svg");
    let text = |rest: &str| rest.split_once('>').unwrap().1.split_once('<').unwrap().0.to_owned();
    (svg.split("<text ").skip(1).map(text).collect(), result)
}

fn has(texts: &[String], part: &str) -> bool {
    texts.iter().any(|text| text.contains(part))
}

#[test]
fn each_cell_of_a_grid_counts_what_the_command_finds_at_its_values() {
    let scratch = forks();
    let grid = "data --kind grid --vary epsilon=3,30,300 --vary omega=1,3 --min-pts 5";
    let (texts, result) = drawn(&scratch, &format!("{grid} --panel-title= --panel-title Wider"));
    for (title, epsilon, omega) in
        [("(a) ε 3 m²/s, ω 1 m/s", 3, 1), ("(f) ε 300 m²/s, ω 3 m/s", 300, 3)]
    {
        let alone =
            scratch.json(&format!("places data --epsilon {epsilon} --omega {omega} --min-pts 5"));
        let counts = &texts[texts.iter().position(|text| text == title).unwrap() + 1];
        assert!(
            counts.replace("All data: ", "").starts_with(&format!("{} place", alone["places"])),
            "{counts}"
        );
    }
    let titled = texts.iter().position(|text| text == "(b) Wider").unwrap();
    assert_eq!(texts[titled + 1], "ε 30 m²/s, ω 1 m/s");
    assert!(result["methods"].as_str().unwrap().contains("(f) D-DBSCAN had ε 300 m²/s, ω 3 m/s"));

    let (texts, _) = drawn(&scratch, "data --kind grid --vary sspd=1,2");
    assert!(has(&texts, "2 clusters of 60 trips") && has(&texts, "4 clusters of 60 trips"));
}

#[test]
fn a_grid_past_its_limits_is_refused_by_name_before_the_data_is_read() {
    let (scratch, nine) = (forks(), "1,2,3,4,5,6,7,8,9");
    for (flags, words) in [
        (
            &*format!("--vary epsilon={nine} --vary omega={nine}"),
            "epsilon and omega gives 81 cells",
        ),
        ("--vary eps=1,2", "D-DBSCAN reads no number called eps"),
        ("--method dbscan --vary omega=1,2", "DBSCAN reads no number called omega"),
    ] {
        let refusal =
            scratch.refusal(&format!("figure nowhere.csv --kind grid {flags} --out f.pdf"));
        assert!(refusal.contains(words), "{refusal}");
    }
    let titles = "figure data --kind map --panel-title a --panel-title b --out f.pdf";
    assert!(scratch.refusal(titles).contains("2 panel titles for 1 panel"));
    assert!(scratch.refusal("figure data --kind page --out f.pdf").contains("no panels"));
}

/// Simulated: a road of 3 km and one of 1 km with a fix every 10 m, and a stop far from both.
fn roads() -> Scratch {
    let mut table = "trip,lat,lon\n".to_owned();
    for (trip, fixes, [lat, lon], step) in
        [(0, 100, [47.0, 9.0], 9e-5), (1, 300, [47.0, 9.1], 9e-5), (2, 500, [47.05, 9.05], 1e-7)]
    {
        let row = |fix| format!("{trip},{},{lon}\n", lat + step * f64::from(fix));
        table.extend((0..fixes).map(row));
    }
    Scratch::with(&[("data/trips.csv", &table)])
}

const ON_ROADS: &str = "--raw --eps 25 --epsilon 0.001 --min-pts 3";

#[test]
fn call_outs_take_the_largest_strips_and_the_legend_marks_them() {
    let (texts, _) = drawn(&roads(), &format!("data {ON_ROADS}"));
    let strips: Vec<_> = texts.iter().filter(|text| text.contains("strip of")).collect();
    assert!(
        strips[0].ends_with(" 3\u{a0}km") && strips[1].ends_with(" 0.99\u{a0}km"),
        "{strips:?}"
    );
    assert!(has(&texts, "a strip: a place over 500 m") && !has(&texts, "In view"));
    assert!(has(&texts, "° N") && has(&texts, "° E"));
}

fn pair_and_plot(project: &Project) -> Page {
    let places = Subject::Map(MapSubject::Places(project.view.sides[0]));
    let mut maps = vec![PanelChoice::new(places, &project.settings); 2];
    maps[1].settings.preparation.trips.max_fixes = Some(200);
    let mut page = Page::in_columns(maps, 2);
    let mut plot = PanelChoice::new(Subject::Plot(PlotSubject::KDistance), &project.settings);
    let at = Anchor::Plot([0.5; 2]);
    plot.look.annotations.push(Annotation { text: "<knee> & up".into(), at, tip: None });
    page.append(Page::in_columns(vec![plot], 1));
    page
}

fn save_page(scratch: &Scratch, change: impl FnOnce(&mut Page)) {
    save_project(scratch, |project| {
        let options = whither::Options::new().set("eps", 25).unwrap().set("min-pts", 3).unwrap();
        *project = project.clone().with(&options.set("raw", true).unwrap()).unwrap();
        let mut page = pair_and_plot(project);
        change(&mut page);
        project.view.figure.compose(page);
    });
}

#[test]
fn a_saved_page_is_drawn_with_the_settings_and_the_selection_of_each_panel() {
    let scratch = roads();
    save_page(&scratch, |_| {});
    let (texts, result) = drawn(&scratch, "study.whither");
    assert!(has(&texts, "3 places of 900 fixes") && has(&texts, "1 place of 100 fixes"));
    assert!(has(&texts, "(c) k-distance") && has(&texts, "&lt;knee&gt; &amp; up"));
    let methods = result["methods"].as_str().unwrap();
    let said = ["(a, c) We analysed 900 fixes", "(b) We analysed 100 fixes", "(c) The k-distance"];
    assert!(said.iter().all(|words| methods.contains(words)), "{methods}");

    let notes = scratch.run("figure study.whither --eps 3 --out f.svg").stderr;
    assert!(String::from_utf8(notes).unwrap().contains("settings of its own"));
    assert!(has(&drawn(&scratch, "study.whither --kind map").0, "Trips by speed"));
}

#[test]
fn a_figure_carries_no_name_or_page_that_it_does_not_show() {
    let scratch = forks();
    save_project(&scratch, |project| {
        let (mut page, view) = (pair_and_plot(project), &mut project.view);
        page.rows[0].panels[0].look.title = "Private title".into();
        view.figure.page = page;
        let (name, position) = ("Private home".into(), LatLon::new(10.0, 10.0));
        view.place_names.push(PlaceName { name, position, reach_m: 50.0, fixes: 1 });
        let (name, side) = ("Private bookmark".into(), view.sides[0]);
        view.bookmarks.push(Bookmark { name, side, camera: None });
    });
    drawn(&scratch, "study.whither");
    assert_eq!(scratch.read("study.whither").matches("Private").count(), 3);
    assert!(
        scratch.read("f.svg").contains("min_pts") && !scratch.read("f.svg").contains("Private")
    );
}

#[test]
fn a_cropped_map_holds_nothing_that_lies_far_off_it() {
    let scratch = forks();
    for kind in ["map", "flows"] {
        let (texts, _) =
            drawn(&scratch, &format!("data --kind {kind} --frame 8.539,47.379,8.541,47.381"));
        let svg = scratch.read("f.svg");
        let lists = svg.split("points=\"").skip(1).map(|rest| rest.split_once('"').unwrap().0);
        let numbers: Vec<f32> =
            lists.flat_map(|list| list.split([' ', ','])).map(|n| n.parse().unwrap()).collect();
        assert!(
            numbers.len() > 100 && numbers.iter().all(|n| (-10.0..700.0).contains(n)),
            "{kind}"
        );
        assert!(
            !svg.contains("47.379")
                && (kind == "flows" || has(&texts, "In view: parts of 60 trips")),
            "{texts:?}"
        );
    }
}

#[test]
fn a_close_view_says_what_it_counts_and_credits_no_plain_ground() {
    let scratch = roads();
    let texts = {
        save_page(&scratch, |page| {
            let area = Area { centre: LatLon::new(47.004, 9.0), size_m: [600.0; 2] };
            page.link(1, Some(0));
            page.change_linked(0, |look| look.area = Some(area));
        });
        drawn(&scratch, "study.whither").0
    };
    assert!(
        has(&texts, "All data: 3 places") && has(&texts, "In view: 1 place, 1 of them a strip")
    );
    assert!(!has(&texts, "Natural Earth"));
    assert!(has(&drawn(&scratch, &format!("data {ON_ROADS}")).0, "Natural Earth"));
}

#[test]
fn maps_in_one_legend_have_one_scale_of_speeds() {
    let scratch = forks();
    let ramps = |has_own_legend| {
        save_project(&scratch, |project| {
            let trips = Subject::Map(MapSubject::Trips { colouring: <_>::default(), column: None });
            let mut maps = vec![PanelChoice::new(trips, &project.settings); 2];
            (maps[1].settings.preparation.median_fixes, maps[1].look.has_own_legend) =
                (9, has_own_legend);
            project.view.figure.compose(Page::in_columns(maps, 2));
        });
        drawn(&scratch, "study.whither").0.iter().filter(|text| text.ends_with(" m/s")).count()
    };
    assert_eq!([ramps(false), ramps(true)], [1, 2]);
}

#[test]
fn a_page_with_a_bad_value_is_refused_with_its_panel() {
    let scratch = roads();
    let refusal = |change: fn(&mut Page)| {
        save_page(&scratch, change);
        scratch.refusal("figure study.whither --out f.svg")
    };
    assert!(refusal(|page| page.rows[0].panels[1].look.width = -1.0).contains("width of panel b"));
    assert!(
        refusal(|page| page.rows[1].panels = vec![page.rows[1].panels[0].clone(); 9])
            .contains("9 panels of row 2")
    );
    assert!(refusal(|page| page.rows[1].panels.clear()).contains("row 2"));
    assert!(
        refusal(|page| page.rows[1].panels[0].settings.places.eps_m = Some(0.0)).contains("eps")
    );
}

#[test]
fn a_project_of_format_1_keeps_its_sides_its_camera_and_its_call_out() {
    let scratch = forks();
    scratch.write("old.whither", include_str!("../../projects/format-1.whither"));
    scratch.write("data/area.geojson", r#"{"type":"Point","coordinates":[8.54,47.375]}"#);
    let (texts, _) = drawn(&scratch, "old.whither");
    assert!(has(&texts, "(a) DBSCAN") && has(&texts, "Eps 32 m") && has(&texts, "(b) D-DBSCAN"));
    let count = |letter: &str| texts.iter().filter(|text| *text == letter).count();
    assert_eq!([count("A"), count("B")], [4, 0]);
}

#[test]
fn a_difference_counts_what_each_side_alone_keeps() {
    let scratch = roads();
    let (texts, _) = drawn(&scratch, &format!("data --kind difference {ON_ROADS}"));
    let kept = scratch.json(&format!("places data {ON_ROADS}"))["kept"].as_u64().unwrap();
    let only = format!("only A (DBSCAN): {} fixes", 900 - kept);
    assert!(has(&texts, &only) && has(&texts, &format!("both: {kept} fixes")), "{texts:?}");
}
