//! The commands, from outside.

use std::fs;

use serde_json::{Value, json};

use crate::program::{Scratch, forking_trips};

fn forks() -> Scratch {
    Scratch::with(&[("trips.csv", &forking_trips(60, 12))])
}

fn without_seconds(mut result: Value) -> Value {
    result.as_object_mut().unwrap().remove("seconds").unwrap();
    result
}

#[test]
fn the_city_has_strips_under_dbscan_and_none_under_d_dbscan() {
    let scratch = Scratch::with(&[]);
    let [plain, dynamic] = ["dbscan", "d-dbscan"]
        .map(|method| scratch.json(&format!("places sample:city --method {method}")));
    assert!(plain["strip_share"].as_f64().unwrap() > 0.3, "{plain}");
    assert_eq!(dynamic["strip_share"], 0.0);
    assert!(dynamic["places"].as_u64().unwrap() > 30, "{dynamic}");
    assert_eq!(
        [&dynamic["simulated"], &dynamic["method"]],
        [&json!(true), &json!("D-DBSCAN (speed bands)")]
    );
}

#[test]
fn a_crossing_of_the_staten_island_ferry_is_a_trip() {
    let scratch = Scratch::with(&[]);
    assert_eq!(scratch.json("info sample:harbour --raw")["fixes"], 172_679);
    let (st_george, whitehall) = ("-74.076,40.641,-74.068,40.647", "-74.016,40.698,-74.010,40.702");
    let found =
        scratch.json(&format!("info sample:harbour --starts-in {st_george} --ends-in {whitehall}"));
    let trips = found["trips"].as_f64().unwrap();
    assert!(
        trips > 100.0 && (7800.0..8800.0).contains(&(found["length_m"].as_f64().unwrap() / trips)),
        "{found}"
    );
}

#[test]
fn places_labels_every_fix_and_counts_them_by_region() {
    let scratch = forks();
    let found =
        scratch.json("places trips.csv --epsilon 10 --omega 3 --min-pts 100 --labels out.csv");
    let labels = scratch.column("out.csv", "place");
    assert_eq!(labels, [vec!["1"; 3], vec![""; 9]].concat().repeat(60));
    assert_eq!([&found["kept"], &found["places"], &found["regions"][0]["kept"]], [180, 1, 180]);
    assert_eq!(found["regions"][0]["eps_m"], 20.0);
}

#[test]
fn routes_go_by_shape_destination_or_local_hour() {
    let scratch = forks();
    for steps in ["sspd:2", "destination:500", "hour:6"] {
        assert_eq!(
            scratch.json(&format!("routes trips.csv --steps {steps} --labels out.csv"))["clusters"],
            2
        );
        assert_eq!(scratch.column("out.csv", "cluster"), ["1", "2"].repeat(30), "{steps}");
    }
    // Two blocks of 30 trips, each split into a tenth as many clusters.
    assert_eq!(scratch.json("routes trips.csv")["clusters"], 6);
}

#[test]
fn routes_go_by_origin_or_by_any_column_of_a_trip() {
    let row =
        |(trip, call, fare, lat)| format!("{trip},{call},{fare},\"[[8.5,{lat}],[8.6,48]]\"\n");
    let rows = [
        (1, "A", "5.5", 47.0),
        (2, "B", "7.5", 47.1),
        (3, "A", "", 47.101),
        (4, "C", "20", 47.001),
    ]
    .map(row);
    let scratch =
        Scratch::with(&[("a.csv", &format!("TRIP_ID,CALL_TYPE,FARE,POLYLINE\n{}", rows.concat()))]);
    scratch.json("convert a.csv --out b.csv");
    for (steps, wanted) in
        [("origin:500", "1221"), ("column:call_type", "1213"), ("column:FARE:2", "1123")]
    {
        for file in ["a.csv", "b.csv"] {
            scratch.json(&format!("routes {file} --steps {steps} --labels out.csv"));
            assert_eq!(scratch.column("out.csv", "cluster").concat(), wanted, "{steps} on {file}");
        }
    }
    assert!(
        scratch
            .refusal("routes a.csv --steps column:COLOUR")
            .contains("Choose from: CALL_TYPE, FARE")
    );
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let scratch = Scratch::with(&[]);
    let input = "sample:city --to 2024-05-08";
    scratch.json("convert sample:city --from 2024-06-02 --out unfinished.csv");
    for command in [
        "places --labels",
        "routes --labels",
        "predict --trips unfinished.csv --predictor bdp-mean --out",
        "evaluate --folds 2 --errors",
    ] {
        let [one, many] = [1, 5].map(|threads| {
            (
                without_seconds(
                    scratch.json(&format!("{command} out.csv {input} --threads {threads}")),
                ),
                scratch.read("out.csv"),
            )
        });
        assert!(one == many, "{command}");
    }
}

#[test]
fn a_converted_table_reads_back_the_same_and_runs_no_formula() {
    let fixes = (0..200).map(|n| {
        format!(
            "=1+é,{},{},-8.5\n",
            1_718_445_600 + n * 60,
            47.0 + f64::from(n.min(20) + (n - 150).max(0)) / 100.0
        )
    });
    let scratch =
        Scratch::with(&[("a.csv", &format!("user,time,lat,lon\n{}", fixes.collect::<String>()))]);
    scratch.json("convert a.csv --out b.csv");
    assert_eq!(
        [&scratch.column("b.csv", "object")[0], &scratch.column("b.csv", "lon")[0]],
        ["'=1+é", "-8.5"]
    );
    let [a, b] = ["a", "b"].map(|name| scratch.json(&format!("info {name}.csv --objects==1+é")));
    assert_eq!([&a["trips"], &a["fixes"]], [2, 200]);
    assert_eq!(
        [&a["trips"], &a["fixes"], &a["length_m"]],
        [&b["trips"], &b["fixes"], &b["length_m"]]
    );
}

#[test]
fn an_input_is_never_overwritten_and_a_failure_leaves_no_file() {
    let scratch = Scratch::with(&[("untimed.csv", "lat,lon\n1,2\n"), ("old.csv", "precious")]);
    assert!(scratch.refusal("convert untimed.csv --out ./untimed.csv").contains("is an input"));
    assert!(
        scratch
            .refusal("routes untimed.csv --steps hour:6 --labels old.csv")
            .contains("needs times")
    );
    assert!(scratch.refusal("convert untimed.csv --out nowhere/new.csv").contains("cannot write"));
    assert_eq!(
        [scratch.read("untimed.csv"), scratch.read("old.csv")],
        ["lat,lon\n1,2\n", "precious"]
    );
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 2);
}

#[test]
fn one_fix_without_a_time_passes_through_every_command() {
    let scratch = Scratch::with(&[("a.csv", "lat,lon\n1,2\n")]);
    assert_eq!(scratch.json("places a.csv")["places"], 0);
    assert_eq!(scratch.json("routes a.csv")["clusters"], 1);
    scratch.json("predict a.csv --trips a.csv --predictor dpts --out out.csv");
    assert_eq!(scratch.column("out.csv", "lat"), ["1"]);
}

#[test]
fn selection_by_local_day_box_and_length() {
    let scratch = forks();
    let trips = |options: &str| scratch.json(&format!("info trips.csv {options}"))["trips"].clone();
    assert_eq!(trips("--from 2024-06-28 --to 2024-06-28"), 2);
    assert_eq!(trips("--to 2024-06-02 --time-zone Pacific/Honolulu"), 9);
    assert_eq!(trips("--ends-in 8.55,47,9,48"), 30);
    assert!(scratch.refusal("info trips.csv --min-length 5000").contains("leaves no fix"));
}

#[test]
fn bad_usage_ends_with_status_2() {
    let scratch = forks();
    for arguments in [
        "info",
        "places trips.csv --eps 0",
        "routes trips.csv --steps speed:3",
        "info trips.csv --bbox 1,2,3",
    ] {
        assert_eq!(scratch.run(arguments).status.code(), Some(2), "{arguments}");
    }
}

#[test]
fn two_objects_at_one_spot_make_one_place_together_and_two_alone_or_as_stays() {
    let row = |n| format!("{},2024-06-01T10:{:02}:00Z,47.0000{},8\n", n / 30, n % 30, n % 3);
    let table = format!("object,time,lat,lon\n{}", (0..60).map(row).collect::<String>());
    let scratch = Scratch::with(&[("a.csv", &table)]);
    let places = |flags| scratch.json(&format!("places a.csv --raw {flags}"))["places"].clone();
    assert_eq!(places("--method dbscan --eps 20"), 1);
    assert_eq!(places("--method dbscan --eps 20 --per object"), 2);
    assert_eq!(places("--method stay-points"), 2);
    assert_eq!(places("--method stay-points --stay-minutes 40"), 0);
}
