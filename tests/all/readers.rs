//! Every format gives the same fixes, and what is ambiguous is named.

use std::path::PathBuf;

use crate::program::Scratch;
use crate::specimens::{self, table, zipped};

#[test]
fn every_format_is_recognised_by_content_and_gives_the_same_walk() {
    let scratch = Scratch::with(&[]);
    for (format, content) in specimens::all() {
        scratch.write("walk", content);
        assert_eq!(scratch.json("convert walk --out out.csv")["trips"], 1, "{format}");
        assert_eq!(
            scratch.column("out.csv", "time").join(" "),
            specimens::each("2024-06-15T10:MIN:00Z", " "),
            "{format}"
        );
        assert_eq!(
            scratch.degrees("out.csv"),
            [["47.370000", "47.371000", "47.372000"], ["8.540000"; 3]],
            "{format}"
        );
    }
}

#[test]
fn a_windows_encoding_keeps_its_letters() {
    let scratch = Scratch::with(&[]);
    scratch.write(
        "a.csv",
        encoding_rs::WINDOWS_1252
            .encode(&table("user;Breitengrad;Längengrad", "Müller;LAT;8,54"))
            .0,
    );
    scratch.json("convert a.csv --out out.csv");
    assert_eq!(scratch.column("out.csv", "object")[0], "Müller");
}

#[test]
fn a_table_without_a_header_is_t_drive_or_needs_numbers() {
    let scratch = Scratch::with(&[
        ("1.txt", "7,2008-02-02 15:36:08,116.51172,39.92123\n"),
        ("b.csv", "47.37,8.54,1718445600\n"),
    ]);
    assert_eq!(scratch.json("info 1.txt")["start"], "2008-02-02T07:36:08Z");
    assert!(scratch.refusal("info b.csv").contains("by their numbers"));
    assert_eq!(
        scratch.json("info b.csv --columns lat=1,lon=2,time=3")["start"],
        "2024-06-15T10:00:00Z"
    );
}

#[test]
fn a_files_own_system_is_used_and_degrees_are_never_projected() {
    let point = r#"{"type":"Feature","properties":{"t":1718445600},"geometry":{"type":"Point","coordinates":[500000,5247000]}}"#;
    let scratch = Scratch::with(&[
        (
            "a.geojson",
            &format!(
                r#"{{"type":"FeatureCollection","crs":{{"properties":{{"name":"urn:ogc:def:crs:EPSG::32632"}}}},"features":[{point}]}}"#
            ),
        ),
        ("b.csv", "geom\nSRID=32632;POINT(500000 5247000)\n"),
        ("c.csv", &table("lat,lon", "LAT,8.54")),
        (
            "d.csv",
            &(0..40).fold("x,y\n".to_owned(), |text, n| text + &format!("{},{}\n", 100 + n, 3 * n)),
        ),
    ]);
    for name in ["a.geojson", "b.csv"] {
        assert!(
            (scratch.json(&format!("info {name}"))["bounds"][0].as_f64().unwrap() - 9.0).abs()
                < 1e-7
        );
    }
    assert!(scratch.refusal("info c.csv --crs EPSG:32632").contains("look like degrees"));
    assert!(scratch.refusal("info d.csv").contains("--crs"));
}

#[test]
fn dates_and_zones_that_could_mislead() {
    let scratch = Scratch::with(&[]);
    let span = |times: &[&str], place: &str| {
        scratch.write(
            "a.csv",
            times.iter().fold("time,lat,lon\n".to_owned(), |text, time| text + time + place),
        );
        let found = scratch.json("info a.csv --raw");
        format!("{} {}", found["start"].as_str().unwrap(), found["end"].as_str().unwrap())
    };
    let (zurich, beijing) = (",47.37,8.54\n", ",39.9,116.4\n");
    assert_eq!(
        span(&["24/06/15 12:00", "24/06/16 12:00"], zurich),
        "2024-06-15T10:00:00Z 2024-06-16T10:00:00Z"
    );
    assert_eq!(
        span(&["15/06/24 12:00", "16/06/24 12:00"], zurich),
        "2024-06-15T10:00:00Z 2024-06-16T10:00:00Z"
    );
    let hourly = ["00:30", "01:30", "02:30", "02:30"].map(|time| format!("2024-10-27 {time}"));
    assert_eq!(
        span(&hourly.each_ref().map(|time| &**time), zurich),
        "2024-10-26T22:30:00Z 2024-10-27T01:30:00Z"
    );
    assert_eq!(
        span(&["2024-06-15 12:00 CST"], beijing),
        "2024-06-15T04:00:00Z 2024-06-15T04:00:00Z"
    );
    scratch.write("a.csv", "time,lat,lon\n2024-06-15 12:00 CST".to_owned() + zurich);
    assert!(scratch.refusal("info a.csv").contains("--input-time-zone"));
}

#[test]
fn letters_beyond_the_header_are_no_column() {
    let scratch = Scratch::with(&[("a.csv", &table("lat,lon", "LAT,8.54,W"))]);
    assert!(scratch.refusal("info a.csv").contains("more cells than the header"));
}

#[test]
fn ids_that_a_spreadsheet_has_rounded_are_refused() {
    let scratch = Scratch::with(&[("a.csv", &table("trip_id,lat,lon", "1.37264E+18,LAT,8.54"))]);
    assert!(scratch.refusal("info a.csv").contains("rounded"));
}

#[test]
fn geolife_reads_from_a_zip_with_its_labels() {
    let plt = "h\nh\nh\nh\nh\n0\n39.9,116.4,0,0,0,2008-10-23,02:53:04\n39.91,116.4,0,0,0,2008-10-23,02:54:04\n";
    let labels = "Start\tEnd\tMode\n2008/10/23 02:00:00\t2008/10/23 03:00:00\tcar\n";
    let scratch = Scratch::with(&[]);
    scratch.write(
        "g.zip",
        zipped(&[
            ("Data/007/Trajectory/a.plt", plt.as_bytes()),
            ("Data/007/labels.txt", labels.as_bytes()),
        ]),
    );
    assert_eq!(scratch.json("info g.zip --objects 007 --modes car")["fixes"], 2);
}

#[cfg(feature = "gui")]
#[test]
fn the_dialog_settles_columns_and_a_system_and_reads_again_on_request() {
    let scratch =
        Scratch::with(&[("a.csv", "wer,hoch,rechts\nanna,5247000,500000\nben,5247100,500000\n")]);
    let mut window = crate::gestures::opened(&[scratch.path("a.csv")]);
    assert!(window.shows("no header names") && window.shows("5247100"));
    window.choose("Latitude or north", "hoch");
    window.choose("Longitude or east", "rechts");
    assert!(window.shows("is not in degrees"));
    window.enter("Coordinates", "EPSG:32632");
    assert!(window.shows("47.37646, 9.00000"));
    window.click("Read");
    window.click("Table");
    assert!(window.shows("Europe/Zurich") && !window.shows("anna"));
    window.control(egui::Key::R);
    window.choose("Object", "wer");
    window.click("Read");
    window.click("Table");
    assert!(window.shows("anna") && window.shows("object is \"wer\""));
}

#[test]
fn a_folders_files_settle_each_others_dates_and_a_day_without_a_fix_is_passed_over() {
    let scratch = Scratch::with(&[
        ("log/a.csv", &table("time,lat,lon", "12/06/2024 12:MIN,LAT,8.54")),
        ("log/b.csv", &table("time,lat,lon", "13/06/2024 12:MIN,LAT,8.54")),
        ("log/c.csv", &table("time,lat,lon", "14/06/2024 12:MIN,0,0")),
    ]);
    let found = scratch.json("info log");
    assert_eq!([&found["start"], &found["end"]], ["2024-06-12T10:00:00Z", "2024-06-13T10:02:00Z"]);
}

#[test]
fn merged_cells_and_numbers_that_are_no_unix_times_are_refused() {
    let scratch = Scratch::with(&[
        ("merged.csv", "vehicle,lat,lon\na,47,8\n,47.1,8\n,47.2,8\nb,48,8\n,48.1,8\n"),
        ("digits.csv", &table("time,lat,lon", "24061512MIN00,LAT,8.54")),
    ]);
    assert!(scratch.refusal("info merged.csv").contains("merged cells"));
    assert!(scratch.refusal("info digits.csv").contains("would be in 1977"));
}

#[test]
fn googles_months_are_named_by_as_little_of_their_path_as_tells_people_apart() {
    let scratch = Scratch::with(&[]);
    let (_, month) =
        specimens::all().into_iter().find(|(format, _)| *format == "google timeline").unwrap();
    for person in ["anna", "ben"] {
        scratch.write(&format!("private/{person}/history/2024/2024_JUNE.json"), &month);
    }
    let objects = |input: &str| {
        scratch.json(&format!("convert {input} --out out.csv"));
        assert!(!scratch.read("out.csv").contains("private"));
        let mut objects = scratch.column("out.csv", "object");
        objects.dedup();
        objects.into_iter().map(PathBuf::from).collect::<Vec<_>>()
    };
    assert_eq!(objects("private/anna"), ["history"].map(PathBuf::from));
    assert_eq!(objects("private"), ["anna/history", "ben/history"].map(PathBuf::from));
}
