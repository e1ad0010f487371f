//! Data that is read in several stretches, read in part, sampled, or too large to hold.

use std::fmt::Write;

use serde_json::json;

use crate::program::Scratch;

/// Over 3 MB: three cars that take turns, one day after another, with a note of two lines.
fn long_table(rows: usize) -> String {
    let mut table = "car,time,lat,lon,mode,note\n".to_owned();
    for row in 0..rows {
        let (day, second) = (1 + row * 20 / rows, row % (rows / 20));
        let (lat, lon) = (47.0 + row as f64 / rows as f64, 8 + row % 3);
        let mode = if day > 15 { "bus" } else { "car" };
        let time = format!("{day:02}/06/2024 10:{:02}:{:02}", second / 60, second % 60);
        writeln!(table, "{},{time},{lat:.6},{lon},{mode},\"row\n{row}, \"\"so\"\"\"", row % 3)
            .unwrap();
    }
    table.replacen("car", "vehicle", 1)
}

#[test]
fn a_long_table_keeps_each_row_with_its_object_time_mode_and_note() {
    let scratch = Scratch::with(&[("long.csv", &long_table(60_000))]);
    // Only the last rows show that the day comes first.
    scratch.json("convert long.csv --raw --objects 2 --out car.csv");
    let notes: Vec<_> = (2..60_000).step_by(3).map(|row| format!("row\n{row}, \"so\"")).collect();
    assert!(scratch.column("car.csv", "note") == notes);
    let (times, modes) = (scratch.column("car.csv", "time"), scratch.column("car.csv", "mode"));
    assert_eq!([&times[0], &times[19_999]], ["2024-06-01T08:00:02Z", "2024-06-20T08:49:59Z"]);
    assert_eq!(modes.iter().position(|mode| mode == "bus"), Some(15_000));
}

#[test]
fn a_fault_far_down_a_long_table_has_its_line() {
    let table = long_table(60_000) + "1.37264E+18,20/06/2024 12:00:00,47,8,bus,\n";
    let message = Scratch::with(&[("long.csv", &table)]).refusal("info long.csv");
    assert!(message.contains("line 120002") && message.contains("rounded"), "{message}");
}

#[test]
fn a_folder_of_parquet_is_read_no_further_than_the_box_and_the_dates() {
    let scratch = Scratch::with(&[("long.csv", &long_table(6000)), ("parts/_SUCCESS", "")]);
    for car in 0..3 {
        scratch.json(&format!(
            "convert long.csv --raw --objects {car} --out parts/part-0000{car}.parquet"
        ));
    }
    let selection = "--raw --bbox 8.5,47.2,10.5,49 --from 2024-06-03 --to 2024-06-09";
    scratch.json(&format!("convert parts {selection} --out part.csv"));
    scratch.json(&format!("convert long.csv {selection} --out whole.csv"));
    for column in ["object", "time", "lat", "note"] {
        assert_eq!(scratch.column("part.csv", column), scratch.column("whole.csv", column));
    }
    let info = scratch.json(&format!("info parts {selection}"));
    assert_eq!(info["fixes"], 1000);
    assert_eq!(info["skipped"], json!({ "outside the box": 2800, "outside the dates": 2200 }));
    assert!(info["assumed"].to_string().contains("Only the rows"));
    assert!(scratch.refusal("info parts --to 2020-01-01").contains("6,000 outside the dates"));
}

#[test]
fn a_job_that_cannot_fit_is_refused_with_the_figure_and_a_way_out() {
    let rows = (0..10_000).map(|trip| format!("{trip},47.{trip},8\n{trip},47.{trip},8.1\n"));
    let scratch =
        Scratch::with(&[("trips.csv", &("trip,lat,lon\n".to_owned() + &rows.collect::<String>()))]);
    let message = scratch.refusal("routes trips.csv --steps sspd:5 --memory 0.1");
    assert!(
        message.contains("10,000 trips needs 0.2 GB") && message.contains("Select fewer"),
        "{message}"
    );
}

#[test]
fn a_million_fixes_on_one_spot_are_one_place() {
    use whither::analysis::places::{KDistances, Subset, dbscan};
    let (spot, token) = (vec![whither::geo::LatLon::new(47.1, 8.2); 1_000_000], <_>::default());
    assert!(dbscan(Subset::all(&spot), 5.0, 20, &token).unwrap().iter().all(|&place| place == 0));
    assert_eq!(KDistances::new(Subset::all(&spot), 20, 0, &token).unwrap().median_m(), Some(0.0));
}

#[test]
fn trips_to_predict_are_read_whole_whatever_the_training_selects() {
    let scratch =
        Scratch::with(&[("old.csv", &crate::program::forking_trips(28, 12)), ("new/_SUCCESS", "")]);
    scratch.json("convert old.csv --from 2024-06-20 --out new/part-00000.parquet");
    assert_eq!(
        scratch.json("predict old.csv --to 2024-06-10 --trips new --out guesses.csv")["predicted"],
        9
    );
}

#[test]
fn lines_are_counted_alike_with_any_line_break_and_two_systems_are_refused() {
    let scratch = Scratch::with(&[
        ("windows.csv", "trip,lat,lon\r\n1,47,8\r\n\r\n1.37264E+18,47,8\r\n"),
        (
            "mixed.csv",
            "geometry,n\nSRID=32632;POINT(500000 5247000),1\nSRID=32633;POINT(500000 5247000),2\n",
        ),
    ]);
    assert!(scratch.refusal("info windows.csv").contains("line 4"));
    assert!(scratch.refusal("info mixed.csv").contains("EPSG:32632 and EPSG:32633"));
}

#[test]
fn training_figures_and_films_that_cannot_fit_are_refused() {
    let scratch = Scratch::with(&[("trips.csv", &crate::program::forking_trips(28, 12))]);
    for (command, cause) in [
        (
            "predict sample:harbour --trips trips.csv --out guesses.csv",
            "Training on 8,695 trips needs",
        ),
        ("figure trips.csv --kind map --dpi 1200 --out map.png", "megapixels needs"),
        (
            "figure trips.csv --kind playback --film-size 1920x1080 --out film.gif",
            "A film of 1920×1080 pixels needs",
        ),
    ] {
        let message = scratch.refusal(&format!("{command} --memory 0.1"));
        assert!(message.contains(cause), "{message}");
    }
}
