//! Whose fix is whose: columns found by their data, folders, and ids that go on in other files.

use std::fmt::Write;

use serde_json::json;

use crate::program::Scratch;

/// Made up: rows of `cells,time,lat,lon`, from minutes and kilometres north and east of 47°, 8°.
fn table(header: &str, rows: impl IntoIterator<Item = (String, i64, f64, f64)>) -> String {
    rows.into_iter().fold(
        format!("{header},time,lat,lon\n"),
        |mut text, (cells, minute, north, east)| {
            let (lat, lon) = (47.0 + north / 111.2, 8.0 + east / 75.8);
            writeln!(text, "{cells},{},{lat},{lon}", 1_718_445_600 + 60 * minute).unwrap();
            text
        },
    )
}

/// Half a kilometre north each minute.
fn run(cells: &str, minutes: std::ops::Range<i64>, east: f64) -> Vec<(String, i64, f64, f64)> {
    minutes.map(|minute| (cells.to_owned(), minute, 0.5 * minute as f64, east)).collect()
}

fn objects(scratch: &Scratch, arguments: &str) -> Vec<String> {
    scratch.json(&format!("convert {arguments} --out out.csv"));
    let mut found = scratch.column("out.csv", "object");
    found.sort();
    found.dedup();
    found
}

#[test]
fn a_column_of_any_name_is_the_object_if_its_values_form_tracks() {
    let fleet =
        [run("red,7", 0..30, 0.0), run("red,8", 0..30, 3.0), run("blue,9", 0..30, 9.0)].concat();
    let scratch = Scratch::with(&[("a.csv", &table("paint,kenteken", fleet))]);
    assert_eq!(objects(&scratch, "a.csv"), ["7", "8", "9"]);
    assert_eq!(scratch.json("info a.csv")["attributes"], json!(["paint"]));
    assert_eq!(objects(&scratch, "a.csv --raw --columns object="), ["a"]);
}

#[test]
fn storms_that_follow_each_other_are_several_but_the_days_of_one_driver_are_not() {
    let days = |names: [&str; 3]| {
        let day = |(number, name): (i64, &str)| {
            run(name, 0..30, 0.0)
                .into_iter()
                .map(move |row| (row.0, row.1 + 1440 * number, row.2, row.3))
        };
        (0..).zip(names).flat_map(day).collect::<Vec<_>>()
    };
    let scratch = Scratch::with(&[
        ("storms.csv", &table("cyclone", days(["Ada", "Bo", "Cy"]))),
        ("driver.csv", &table("weekday", days(["Sat", "Sun", "Mon"]))),
    ]);
    assert_eq!(objects(&scratch, "storms.csv"), ["Ada", "Bo", "Cy"]);
    assert_eq!(objects(&scratch, "driver.csv"), ["driver"]);
}

#[test]
fn animals_that_wander_form_tracks_too() {
    let bird = |number: i64| {
        (0..200).scan([3.0 * number as f64; 2], move |at, hour: i64| {
            let (north, east) = ((hour * hour * (number + 3)) as f64 * 0.7).sin_cos();
            *at = [at[0] + 0.4 * north, at[1] + 0.4 * east];
            Some((format!("B{number}"), 60 * hour + 5 * number, at[0], at[1]))
        })
    };
    let scratch = Scratch::with(&[("a.csv", &table("Vogel", (0..3).flat_map(bird)))]);
    assert_eq!(objects(&scratch, "a.csv"), ["B0", "B1", "B2"]);
}

#[test]
fn what_changes_along_one_track_is_no_object() {
    let row = |(_, minute, north, east): (String, i64, f64, f64)| {
        let is_mast = minute % 7 == 3;
        let cells =
            format!("{},{},{}", minute / 10, minute % 3, if is_mast { "network" } else { "gps" });
        (cells, minute, north, east + if is_mast { 2.0 } else { 0.0 })
    };
    let rows = run("", 0..120, 0.0).into_iter().map(row);
    let scratch = Scratch::with(&[("a.csv", &table("stop_id,gear,provider", rows))]);
    assert_eq!(objects(&scratch, "a.csv"), ["a"]);
}

#[test]
fn two_columns_that_fit_alike_are_asked_about() {
    // The drivers swap their vans at a depot that both reach at minute 15.
    let row = |van: i64, minute: i64| {
        let driver = ["Ann", "Ben"][((van + i64::from(minute > 15)) % 2) as usize];
        let east = (2 * van - 1) as f64 * 0.4 * (minute - 15).abs() as f64;
        (format!("{driver},{}", ["X", "Y"][van as usize]), minute, 0.5 * minute as f64, east)
    };
    let rows = (0..30).flat_map(|minute| [row(0, minute), row(1, minute)]);
    let scratch = Scratch::with(&[("a.csv", &table("chauffeur,van", rows))]);
    let message = scratch.refusal("info a.csv");
    assert!(
        ["\"chauffeur\"", "\"van\"", "--columns object="].iter().all(|word| message.contains(word)),
        "{message}"
    );
    assert_eq!(objects(&scratch, "a.csv --columns object=van"), ["X", "Y"]);
}

#[test]
fn many_objects_without_a_column_are_refused() {
    let rows = (0..10).flat_map(|car| run("", 0..30, 30.0 * f64::from(car * 7 % 10)));
    let scratch = Scratch::with(&[("a.csv", &table("note", rows))]);
    assert!(scratch.refusal("info a.csv").contains("several objects"));
}

#[test]
fn a_file_with_one_object_follows_the_others() {
    let scratch = Scratch::with(&[
        ("days/1.csv", &table("bird", [run("Ada", 0..30, 0.0), run("Bo", 0..30, 5.0)].concat())),
        ("days/2.csv", &table("bird", run("Ada", 30..60, 0.0))),
    ]);
    assert_eq!(objects(&scratch, "days"), ["Ada", "Bo"]);
    assert_eq!(scratch.json("info days")["trips"], 2);
}

#[test]
fn a_column_of_trips_that_is_never_filled_in_is_none() {
    let scratch = Scratch::with(&[("a.csv", &table("trip_id", run("", 0..30, 0.0)))]);
    assert_eq!(scratch.json("info a.csv")["trips"], 1);
}

#[test]
fn an_id_is_the_same_in_composed_and_decomposed_unicode() {
    let rows = [run("Zo\u{eb}", 0..10, 0.0), run("Zoe\u{308}", 10..20, 0.0)].concat();
    let scratch = Scratch::with(&[("a.csv", &table("user", rows))]);
    assert_eq!(objects(&scratch, "a.csv --objects Zoe\u{308}"), ["Zo\u{eb}"]);
    assert_eq!(scratch.json("info a.csv")["trips"], 1);
}

#[test]
fn a_trip_that_runs_on_into_another_file_is_one_objects() {
    let scratch = Scratch::with(&[
        ("a.csv", &table("trip", run("7", 0..10, 0.0))),
        ("b.csv", &table("trip", [run("7", 10..20, 0.0), run("8", 50..60, 0.0)].concat())),
        ("elsewhere.csv", &table("trip", run("7", 10..20, 80.0))),
    ]);
    let counts = |inputs: &str| {
        let found = scratch.json(&format!("info {inputs}"));
        ["objects", "trips"].map(|field| found[field].as_u64().unwrap())
    };
    assert_eq!(
        ["a.csv b.csv", "b.csv a.csv", "a.csv elsewhere.csv"].map(counts),
        [[1, 2], [1, 2], [2, 2]]
    );
}

#[test]
fn folders_give_their_values_and_days_are_no_objects() {
    let part = |minutes| table("note", run("", minutes, 0.0));
    let scratch = Scratch::with(&[
        ("walk/day=1/data_0.csv", &part(0..10)),
        ("walk/day=2/data_0.csv", &part(10..20)),
        ("fleet/vehicle=S%C3%A3o%2F1/dt=2024-06-15/track.csv", &part(0..10)),
        ("fleet/vehicle=S%C3%A3o%2F1/dt=2024-06-16/track.csv", &part(10..20)),
        ("eps=20/people/ann/track.csv", &part(0..10)),
        ("eps=20/people/ben/track.csv", &part(0..10)),
        ("ships/hull=a/day=1/part-0.csv", &part(0..10)),
        ("ships/hull=b/day=1/part-0.csv", &part(0..10)),
    ]);
    assert_eq!(objects(&scratch, "walk"), ["walk"]);
    assert_eq!(scratch.json("info walk --where day=2")["fixes"], 10);
    assert_eq!(objects(&scratch, "fleet"), ["São/1"]);
    assert_eq!(objects(&scratch, "ships"), ["a", "b"]);
    assert_eq!(objects(&scratch, "eps=20/people"), ["ann/track.csv", "ben/track.csv"]);
    assert_eq!(
        ["walk", "fleet"].map(|name| scratch.json(&format!("info {name}"))["trips"].clone()),
        [1, 1]
    );
}

#[test]
fn googles_devices_and_the_months_of_a_recorder_name_their_objects() {
    let record = |n: i32| json!({ "latitudeE7": 470_000_000 + n, "longitudeE7": 80_000_000, "deviceTag": n % 2, "timestampMs": (1_718_445_600_000i64 + 1000 * i64::from(n)).to_string() });
    let line = |seconds: i64| {
        format!(
            "2024-06-30T23:59:00Z\t*\t{{\"_type\":\"location\",\"lat\":47,\"lon\":8,\"tst\":{seconds}}}\n2024-06-30T23:59:00Z\tlwt\t{{\"_type\":\"lwt\"}}\n"
        )
    };
    let scratch = Scratch::with(&[
        (
            "Records.json",
            &json!({ "locations": (0..6).map(record).collect::<Vec<_>>() }).to_string(),
        ),
        ("rec/ann/phone/2024-06.rec", &line(1_719_791_940)),
        ("rec/ann/phone/2024-07.rec", &line(1_719_792_060)),
        ("rec/ben/phone/2024-06.rec", &line(1_719_791_940)),
    ]);
    assert_eq!(objects(&scratch, "Records.json"), ["0", "1"]);
    assert_eq!(objects(&scratch, "rec"), ["ann/phone", "ben/phone"]);
}

#[test]
fn a_coarse_clock_gets_no_hint_of_several_objects() {
    let scratch = Scratch::with(&[
        ("car.csv", include_str!("../cases/times-to-the-minute.csv")),
        ("two.csv", &table("note", [run("", 0..30, 0.0), run("", 0..30, 2.0)].concat())),
    ]);
    let is_hinted = |name| {
        scratch.json(&format!("info {name} --raw"))["assumed"].to_string().contains("two places")
    };
    assert_eq!(["car.csv", "two.csv"].map(is_hinted), [false, true]);
}
