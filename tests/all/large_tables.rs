//! Past its first rows, a table is read by column. That must change nothing.

use std::fmt::Write;
use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, RecordBatch, StringArray, TimestampMillisecondArray};
use whither::CancelToken;
use whither::core::{Loaded, ReadOptions};
use whither::import;

use crate::program::Scratch;

const ROWS: usize = 20_000;
const START_S: i64 = 1_718_400_000;

/// Made up: two vans, with a trip of 700 rows after another, and a fault now and then.
struct Row {
    van: &'static str,
    trip: usize,
    seconds: i64,
    lat: Option<f64>,
    lon: f64,
    load: usize,
}

fn rows() -> impl Iterator<Item = Row> {
    (0..ROWS).map(|number| Row {
        van: if number < 11_900 { "a" } else { "b" },
        trip: number / 700,
        seconds: START_S + 10 * number as i64,
        // Two bad rows in a row begin some of the trips.
        lat: (number % 2100 > 1).then_some((47_000_000 + number) as f64 / 1e6),
        lon: if number == 15_000 { 351.5 } else { -8.5 },
        load: number / 3,
    })
}

type Fact = (String, String, Option<i64>, f64, f64, String);

fn facts(loaded: &Loaded) -> Vec<Fact> {
    let load = loaded.attributes.column("load").unwrap();
    let mut all = Vec::new();
    for track in &loaded.tracks {
        let (van, trip) = (track.label.object.to_string(), track.label.trip.to_string());
        for fix in track.fixes() {
            let (at, load) = (fix.position, load.get(fix.row).to_owned());
            all.push((van.clone(), trip.clone(), fix.time.ms(), at.lat, at.lon, load));
        }
    }
    all
}

fn assert_whole(loaded: &Loaded, name: &str) {
    let fact = |Row { van, trip, seconds, lat, load, .. }| {
        Some((van.into(), trip.to_string(), Some(1000 * seconds), lat?, -8.5, load.to_string()))
    };
    assert!(facts(loaded) == Vec::from_iter(rows().filter_map(fact)), "{name}");
    assert_eq!(loaded.report.skipped["has no valid position"], 20, "{name}");
}

fn written(seconds: i64, format: &str) -> String {
    jiff::Timestamp::from_second(seconds).unwrap().strftime(format).to_string()
}

#[test]
fn every_spelling_of_a_long_table_gives_the_same_fixes() {
    const HEADER: &str = "vehicle,trip,time,lat,lon,load";
    let (mut plain, mut quoted, mut local) = <(String, String, String)>::default();
    let mut features = Vec::new();
    for (number, Row { van, trip, seconds, lat, lon, load }) in rows().enumerate() {
        // Files that were joined repeat their header.
        if number % 9000 == 0 {
            for text in [&mut plain, &mut quoted, &mut local] {
                writeln!(text, "{HEADER}\n").unwrap();
            }
        }
        let (utc, lat) =
            (written(seconds, "%FT%TZ"), lat.map_or(String::new(), |lat| lat.to_string()));
        writeln!(plain, "{van},{trip},{utc},{lat},{lon},{load}").unwrap();
        write!(quoted, "\"{van}\", {trip},\"{seconds}\", {lat},{lon},{load}\r\n").unwrap();
        writeln!(local, "{van},{trip},{},{lat},{lon},{load}", written(seconds + 3600, "%F %T"))
            .unwrap();
        let point = format!(
            r#"{{"type":"Point","coordinates":[{lon},{}]}}"#,
            if lat.is_empty() { "null" } else { &lat }
        );
        // An escape takes a feature off the quick way.
        let van = if number % 5000 == 77 && van == "a" { r"\u0061" } else { van };
        let properties =
            format!(r#"{{"vehicle":"{van}","trip":{trip},"time":"{utc}","load":{load}}}"#);
        features
            .push(format!(r#"{{"type":"Feature","properties":{properties},"geometry":{point}}}"#));
    }
    let json = format!(r#"{{"type":"FeatureCollection","features":[{}]}}"#, features.join(","));
    let files = [
        ("plain.csv", &*plain),
        ("quoted.csv", &quoted),
        ("local.csv", &local),
        ("points.geojson", &json),
    ];
    let (scratch, options) = (
        Scratch::with(&files),
        ReadOptions { time_zone: Some("Etc/GMT-1".into()), ..<_>::default() },
    );
    for (name, _) in files {
        assert_whole(
            &import::load(&[scratch.path(name)], &options, &CancelToken::default()).unwrap(),
            name,
        );
    }
}

#[test]
fn a_long_arrow_table_gives_the_same_fixes() {
    let text = |cell: fn(Row) -> String| {
        Arc::new(StringArray::from_iter_values(rows().map(cell))) as ArrayRef
    };
    let times = TimestampMillisecondArray::from_iter_values(rows().map(|row| 1000 * row.seconds));
    let columns = [
        ("vehicle", text(|row| row.van.into())),
        ("trip", text(|row| row.trip.to_string())),
        ("time", Arc::new(times.with_timezone_utc())),
        ("lat", Arc::new(Float64Array::from_iter(rows().map(|row| row.lat)))),
        ("lon", Arc::new(Float64Array::from_iter_values(rows().map(|row| row.lon)))),
        ("load", text(|row| row.load.to_string())),
    ];
    let batches = vec![RecordBatch::try_from_iter(columns).unwrap()];
    assert_whole(
        &import::from_batches("vans", batches, &<_>::default(), &<_>::default()).unwrap(),
        "Arrow",
    );
}
