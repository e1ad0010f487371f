//! Figures, tables for other tools, and projects.

mod frames;
mod outputs;
mod pages;

use serde_json::Value;
use whither::project::Project;

use crate::program::{Scratch, forking_trips};

fn forks() -> Scratch {
    Scratch::with(&[("data/trips.csv", &forking_trips(60, 12))])
}

fn save_project(scratch: &Scratch, change: impl FnOnce(&mut Project)) {
    let mut project = Project::of(&[scratch.path("data/trips.csv")]).unwrap();
    project.checksum = Some(0);
    change(&mut project);
    project.save(&scratch.path("study.whither")).unwrap();
}

#[test]
fn a_figure_is_the_same_twice_keeps_text_as_text_and_names_no_folder() {
    let scratch = forks();
    let input = scratch.path("data/trips.csv");
    for out in ["a.svg", "b.svg"] {
        scratch.json(&format!("figure {} --out {out} --title <b>&Évora", input.display()));
    }
    let svg = scratch.read("a.svg");
    assert!(svg == scratch.read("b.svg"));
    assert!(svg.contains(";Évora</text>") && !svg.contains("<b>"));
    assert!(!svg.contains(input.parent().unwrap().to_str().unwrap()));
}

#[test]
fn a_refused_figure_leaves_the_old_file() {
    let scratch = forks();
    scratch.write("f.png", "old");
    assert!(scratch.refusal("figure data --out f.png --dpi 20000").contains("megapixels"));
    assert_eq!(scratch.read("f.png"), "old");
    assert!(scratch.refusal("figure data --out nowhere/f.pdf").contains("cannot write"));
}

#[test]
fn geojson_has_longitude_first() {
    let scratch = forks();
    scratch.json("places data --raw --method dbscan --eps 20 --out places.geojson");
    let places: Value = serde_json::from_str(&scratch.read("places.geojson")).unwrap();
    let at = &places["features"][0]["geometry"]["coordinates"];
    assert!((at[0].as_f64().unwrap() - 8.54).abs() < 0.001, "{at}");
    assert_eq!(places["features"][0]["properties"]["place"], 1);
}

#[test]
fn latex_and_markdown_keep_ids_as_text() {
    let scratch = Scratch::with(&[("a.csv", "trip,lat,lon\na_%|b,47.0,8.0\na_%|b,47.1,8.0\n")]);
    scratch.json("convert a.csv --raw --out a.tex");
    scratch.json("convert a.csv --raw --out a.md");
    assert!(scratch.read("a.tex").contains(r"a\_\%$|$b"));
    assert!(scratch.read("a.md").contains(r"a\_%\|b"));
}

#[test]
fn commands_take_a_project_and_flags_refine_it() {
    let scratch = forks();
    save_project(&scratch, |project| project.settings.places.min_pts = Some(7));
    assert!(scratch.read("study.whither").contains(r#""data/trips.csv""#));
    assert_eq!(scratch.json("places study.whither")["parameters"]["min_pts"], 7);
    assert_eq!(scratch.json("places study.whither --min-pts 9")["parameters"]["min_pts"], 9);
    let notes = scratch.run("info study.whither").stderr;
    assert!(String::from_utf8(notes).unwrap().contains("has changed"));
}

#[test]
fn a_project_holds_no_key_and_names_no_host_for_us() {
    let scratch = forks();
    let tiles = "http://127.0.0.1:9/SECRET/{z}/{x}/{y}.png?token=SECRET".parse().unwrap();
    save_project(&scratch, |project| project.tiles = tiles);
    assert!(!scratch.read("study.whither").contains("SECRET"));
    let notes = scratch.run("figure study.whither --out f.svg").stderr;
    assert!(String::from_utf8(notes).unwrap().contains("not contacted"));
}

#[test]
fn a_moved_input_and_a_newer_project_are_named() {
    let scratch = forks();
    save_project(&scratch, |_| {});
    std::fs::rename(scratch.path("data"), scratch.path("moved")).unwrap();
    assert!(scratch.refusal("info study.whither").contains("trips.csv"));
    assert_eq!(scratch.json("info study.whither moved")["trips"], 60);
    scratch.write("new.whither", r#"{"whither_project": 99}"#);
    assert!(scratch.refusal("info new.whither").contains("newer"));
}

#[test]
fn a_project_of_each_format_opens_whole() {
    fn assert_kept(old: &Value, new: &Value) {
        match old.as_object() {
            Some(fields) => fields.iter().for_each(|(name, old)| assert_kept(old, &new[name])),
            None => assert_eq!(old, new),
        }
    }
    for saved in
        [include_str!("../projects/format-1.whither"), include_str!("../projects/format-2.whither")]
    {
        let scratch =
            Scratch::with(&[("data/trips.csv", &forking_trips(60, 12)), ("old.whither", saved)]);
        Project::of(&[scratch.path("old.whither")])
            .unwrap()
            .save(&scratch.path("new.whither"))
            .unwrap();
        let [mut old, new]: [Value; 2] =
            [saved, &scratch.read("new.whither")].map(|text| serde_json::from_str(text).unwrap());
        old["whither_project"] = 2.into();
        assert_kept(&old, &new);
        assert_eq!(scratch.json("places old.whither")["parameters"]["epsilon"], 12.5);
    }
}

#[test]
fn format_1_leaves_min_pts_to_the_data_where_it_left_the_radius() {
    let mut saved: Value =
        serde_json::from_str(include_str!("../projects/format-1.whither")).unwrap();
    for radius in ["eps_m", "epsilon_m2ps"] {
        saved["settings"]["places"][radius] = Value::Null;
    }
    let scratch = Scratch::with(&[("old.whither", &saved.to_string())]);
    assert_eq!(Project::of(&[scratch.path("old.whither")]).unwrap().settings.places.min_pts, None);
}

/// The share of a PNG's pixels for which `holds` does.
fn share_of(scratch: &Scratch, name: &str, holds: fn([u8; 3]) -> bool) -> f64 {
    let image = image::open(scratch.path(name)).unwrap().into_rgb8();
    image.pixels().filter(|pixel| holds(pixel.0)).count() as f64 / image.pixels().len() as f64
}

#[test]
fn a_pmtiles_file_is_zoomed_past_its_last_level_and_says_so() {
    use pmtiles2::{Compression, PMTiles, TileType};
    let (scratch, mut archive) = (forks(), PMTiles::new(TileType::Png, Compression::None));
    archive.add_tile(pmtiles2::util::tile_id(0, 0, 0), crate::server::png()).unwrap();
    archive.to_writer(&mut std::fs::File::create(scratch.path("green.pmtiles")).unwrap()).unwrap();
    let figure = "figure data --kind map --dpi 60 --out f.png --tiles";
    assert!(
        scratch.json(&format!("{figure} green.pmtiles"))["base_map_dpi"].as_f64().unwrap() < 1.0
    );
    assert!(share_of(&scratch, "f.png", |[r, g, _]| g.saturating_sub(r) > 10) > 0.7);
    scratch.write("cut.pmtiles", "PMTiles");
    assert!(scratch.refusal(&format!("{figure} cut.pmtiles")).contains("cut.pmtiles"));
}

#[test]
fn an_overlay_is_drawn_and_a_broken_one_is_named() {
    let scratch = forks();
    scratch.write(
        "line.geojson",
        r#"{"type":"LineString","coordinates":[[8.52,47.375],[8.56,47.375]]}"#,
    );
    let ink = |flags: &str| {
        scratch.json(&format!("figure data --kind map --dpi 100 --out f.png {flags}"));
        share_of(&scratch, "f.png", |rgb| rgb.iter().all(|&value| value < 200))
    };
    assert!(ink("--overlay line.geojson") > ink(""));
    scratch.write("line.geojson", "{");
    assert!(
        scratch.refusal("figure data --out f.png --overlay line.geojson").contains("line.geojson")
    );
}

#[test]
fn each_run_of_a_sweep_is_what_places_gives() {
    let scratch = forks();
    let run = &scratch.json("sweep data --over epsilon")["runs"][8];
    let (epsilon, omega) = (&run["parameters"]["epsilon"], &run["parameters"]["omega"]);
    let alone = scratch.json(&format!("places data --epsilon {epsilon} --omega {omega}"));
    assert!(run["kept"].as_u64() > Some(0));
    ["kept", "places", "silhouette"].iter().for_each(|field| assert_eq!(run[field], alone[field]));
}
