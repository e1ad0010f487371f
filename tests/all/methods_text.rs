//! A figure's methods text says all that made the result, and nothing else.

use crate::program::{Scratch, forking_trips};

fn methods(table: &str, flags: &str) -> String {
    let scratch = Scratch::with(&[("a.csv", table)]);
    let found = scratch.json(&format!("figure a.csv --tiles none --out f.svg {flags}"));
    found["methods"].as_str().unwrap().to_owned()
}

#[track_caller]
fn assert_says(text: &str, said: &[&str], unsaid: &[&str]) {
    assert!(said.iter().all(|words| text.contains(words)), "{text}");
    assert!(!unsaid.iter().any(|words| text.contains(words)), "{text}");
}

#[test]
fn every_selection_is_named() {
    let table = forking_trips(28, 12)
        .replace("lon\n", "lon;fare\n")
        .replace('\n', ",9\n")
        .replace(";fare,9", ",fare");
    let flags = "--kind map --hours 7-9 --weekdays mon,tue --bbox 8,47,9,48 --where fare>5 --min-length 100 --from 2024-06-02";
    let said = [
        "7:00 to 9:59",
        "Mon or Tue",
        "longitude 8 to 9",
        "fare > 5",
        "at least 100 m",
        "from 2024-06-02",
    ];
    assert_says(&methods(&table, flags), &said, &["gaps", "BDP"]);
    let station = "trip,time,lat,lon\n1,1212000000,37.7765,-122.395\n1,1212000060,37.778,-122.395\n1,1212000120,37.78,-122.395\n";
    assert_says(
        &methods(station, "--kind map --preset caltrain"),
        &["preset \"Caltrain", "never exceed 25 m/s"],
        &["leaps"],
    );
}

#[test]
fn only_the_predictors_that_ran_are_described() {
    let of = |flags: &str| methods(&forking_trips(40, 12), &format!("--folds 2 {flags}"));
    assert_says(
        &of("--kind error --predictors neighbours"),
        &["neighbours is whither's own"],
        &["BDP", "DPTS", "Mixtures"],
    );
    assert_says(&of("--kind error --predictors bdp"), &["BDP (Besse"], &["DPTS", "neighbours"]);
    assert_says(
        &of("--kind accuracy"),
        &["DPTS (Van Hinsbergh", "features hour"],
        &["neighbours", "threshold"],
    );
}

#[test]
fn trips_without_times_take_the_hour_from_the_features() {
    let untimed: String =
        (0..36).map(|n| format!("x{},,{},8.5\n", n / 3, 47.3 + 0.001 * f64::from(n))).collect();
    let text =
        methods(&(forking_trips(40, 12) + &untimed), "--folds 2 --kind error --predictors dpts");
    assert_says(&text, &["features position"], &["features hour"]);
}

#[test]
fn a_map_of_places_takes_the_method() {
    let text = methods(&forking_trips(40, 12), "--kind map --map places --method dbscan --eps 20");
    assert_says(&text, &["by DBSCAN (Eps 20 m"], &["D-DBSCAN"]);
}
