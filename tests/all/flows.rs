//! Flows between places and zones, and selecting by a zone.

use serde_json::{Value, json};
use whither::LatLon;

use crate::program::Scratch;
use crate::time::{HOME, LAKE, WORK, commuter};

fn square(LatLon { lat, lon }: LatLon, half: f64) -> Value {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]];
    json!(corners.map(|[east, north]| [lon + east * half, lat + north * half]))
}

/// A town with a hole where home is, in two parts of which one holds the work; and home, without a name.
pub fn write_zones(scratch: &Scratch) {
    let town = json!([[square(HOME, 0.01), square(HOME, 0.005)], [square(WORK, 0.005)]]);
    let features = json!([
        { "properties": { "Name": "=Town, Zürich" }, "geometry": { "type": "MultiPolygon", "coordinates": town } },
        { "properties": { "name": "A pin" }, "geometry": { "type": "Point", "coordinates": [8, 47] } },
        { "properties": null, "geometry": { "type": "Polygon", "coordinates": [square(HOME, 0.005)] } },
    ]);
    scratch.write(
        "zones.geojson",
        format!("\u{feff}{}", json!({ "type": "FeatureCollection", "features": features })),
    );
}

#[test]
fn flows_run_between_the_places_where_trips_start_and_end() {
    let scratch = commuter();
    let result = scratch.json("flows ada.csv --out flows.csv");
    assert_eq!([&result["trips"], &result["ends"], &result["outside"]], [28, 3, 0]);
    assert!(scratch.read("flows.csv").starts_with("origin,destination,trips,median_duration_s,"));
    let column = |name| scratch.column("flows.csv", name);
    assert_eq!(
        [column("origin"), column("destination"), column("trips")],
        [["1", "2", "1", "3"], ["2", "1", "3", "1"], ["10", "10", "4", "4"]]
    );
    assert!(
        column("median_duration_s")
            .iter()
            .all(|text| (text.parse::<f64>().unwrap() - 1200.0).abs() <= 120.0)
    );
    assert!((column("destination_lon")[2].parse::<f64>().unwrap() - LAKE.lon).abs() < 0.003);

    scratch.json("flows ada.csv --show mon-fri@7 --out flows.csv");
    assert_eq!([column("origin"), column("trips")], [["1"], ["10"]]);
    assert_eq!(scratch.json("flows ada.csv --end-radius 20000")["flows"], 1);
}

#[test]
fn zones_have_holes_parts_and_names_and_trips_outside_are_reported() {
    let scratch = commuter();
    write_zones(&scratch);
    let output = scratch.run("flows ada.csv --zones zones.geojson --out flows.csv");
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(
        said.contains("Outside all zones: 8 of 28 trips (4 at the start, 4 at the end)"),
        "{said}"
    );
    let column = |name| scratch.column("flows.csv", name);
    assert_eq!([column("origin"), column("trips")], [["'=Town, Zürich", "3"], ["10", "10"]]);
    scratch.json(
        "figure ada.csv --kind flows --zones zones.geojson --tiles none --dpi 60 --out f.svg",
    );
    let svg = scratch.read("f.svg");
    assert!(
        svg.contains(">=Town, Zürich<")
            && svg.contains("2 arrows, with 20 of 28 trips")
            && !svg.contains("zones.geojson")
    );
    assert!(
        scratch
            .refusal("flows ada.csv --zones zones.geojson --out zones.geojson")
            .contains("is an input")
    );
}

#[test]
fn a_zone_within_a_later_one_keeps_its_trips_and_each_has_its_own_centre() {
    let scratch = commuter();
    let zone =
        |half| json!({ "geometry": { "type": "Polygon", "coordinates": [square(HOME, half)] } });
    scratch.write("nested.geojson", json!({ "features": [zone(0.005), zone(0.2)] }).to_string());
    scratch.json("flows ada.csv --zones nested.geojson --out flows.csv");
    let lats = scratch.column("flows.csv", "origin_lat");
    assert!(scratch.column("flows.csv", "trips") == ["14", "14"] && lats[0] != lats[1]);
}

#[test]
fn a_zone_selects_wherever_a_box_does() {
    let scratch = commuter();
    write_zones(&scratch);
    let trips = |options: &str| scratch.json(&format!("info ada.csv {options}"))["trips"].clone();
    assert_eq!(trips("--starts-in zones.geojson:3"), 14);
    assert_eq!(trips("--ends-in zones.geojson"), 24);
    assert_eq!(trips("--starts-in zones.geojson:3 --passes 8.53,47.39,8.55,47.40"), 10);
    let west = "POLYGON((8.5 47.3,8.55 47.3,8.55 47.5,8.5 47.5,8.5 47.3))";
    let output = scratch.command("info ada.csv --json --stays-in").arg(west).output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["trips"], 20);
    let clipped = scratch.json("info ada.csv --bbox zones.geojson:3");
    assert!(clipped["bounds"][3].as_f64().unwrap() <= HOME.lat + 0.005);
    assert!(
        scratch
            .refusal("convert ada.csv --passes zones.geojson --out zones.geojson")
            .contains("is an input")
    );
    let unknown = scratch.run("info ada.csv --starts-in zones.geojson:Nowhere");
    assert!(String::from_utf8(unknown.stderr).unwrap().contains("no zone of that name"));
}

#[test]
fn a_bad_file_of_zones_is_refused_with_its_cause() {
    let scratch = commuter();
    let polygon = |corners: &str| format!(r#"{{"type":"Polygon","coordinates":{corners}}}"#);
    for (text, cause) in [
        ("{".to_owned(), "not valid GeoJSON"),
        (r#"{"type":"Point","coordinates":[8,47]}"#.into(), "holds no polygon"),
        (
            polygon("[[[2683000,1247000],[2684000,1247000],[2684000,1248000]]]"),
            "Save it in EPSG:4326",
        ),
        (polygon("[[[8,47],[9,47]]]"), "three corners"),
        (polygon(r#"[[[8,47],["a",47],[9,48]]]"#), "feature 1: its polygon is damaged"),
    ] {
        scratch.write("bad.geojson", text);
        let refusal = scratch.refusal("flows ada.csv --zones bad.geojson --out flows.csv");
        assert!(refusal.contains("bad.geojson") && refusal.contains(cause), "{refusal}");
    }
    assert!(!scratch.path("flows.csv").exists());
}
