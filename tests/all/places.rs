//! Places made of stays, the least dwell, and the tables of places, on a simulated commute.

use std::fmt::Write;

use whither::core::scene::{Side, Workspace};
use whither::{Data, Method, Per, PlaceMethod};

use crate::program::Scratch;

const START_S: usize = 1_718_000_000;

/// Simulated, with a fix a minute along a meridian. On each of five days, `ann` and `bob` spend an
/// hour at homes of their own, wait two minutes at a light, and spend 90 minutes at one office.
fn commutes() -> Scratch {
    let mut table = "object,time,lat,lon\n".to_owned();
    for (object, home_m) in [("ann", 0), ("=bob", 600)] {
        let way = |from_m: usize, to_m: usize| (from_m + 150..to_m).step_by(150);
        let day = [home_m; 61].into_iter().chain(way(home_m, 3000)).chain([3000; 3]);
        let day: Vec<_> = day.chain(way(3000, 6000)).chain([6000; 91]).collect();
        for (number, north_m) in day.iter().cycle().take(5 * day.len()).enumerate() {
            let time = START_S + number / day.len() * 86_400 + number % day.len() * 60;
            let lat = 47.0 + (north_m + number % 5) as f64 / 111_195.0;
            writeln!(table, "{object},{time},{lat},8").unwrap();
        }
    }
    Scratch::with(&[("a.csv", &table), ("untimed.csv", "lat,lon\n47,8\n47,8\n47,8\n")])
}

#[test]
fn stays_at_one_spot_are_one_compact_place_with_many_visits() {
    let scratch = commutes();
    let visits = |flags: &str| {
        scratch.json(&format!("places a.csv --raw --method stay-clusters --out p.csv {flags}"));
        let extents = scratch.column("p.csv", "extent_m");
        assert!(extents.iter().all(|metres| metres.parse::<f64>().unwrap() < 5.0), "{extents:?}");
        scratch.column("p.csv", "visits")
    };
    assert_eq!(scratch.json("places a.csv --raw --method stay-points")["places"], 20);
    assert_eq!(visits(""), ["10", "5", "5"]);
    assert_eq!(visits("--per object"), ["5"; 4]);
    assert_eq!(visits("--min-stays 6"), ["10"]);
    assert_eq!(visits("--min-stays 6 --per object"), [""; 0]);
    assert!(scratch.refusal("places untimed.csv --method stay-clusters").contains("need times"));
}

#[test]
fn a_visit_lasts_through_the_night_though_the_receiver_wakes_up_down_the_street() {
    let rows = "time,lat,lon\n1718000000,47,8\n1718000010,47,8\n1718040000,47.0015,8\n1718040060,47.01,8\n";
    let scratch = Scratch::with(&[("a.csv", rows)]);
    scratch.json("places a.csv --raw --method stay-clusters --visits v.csv --labels l.csv");
    assert_eq!(scratch.column("l.csv", "place"), ["1", "1", "", ""]);
    assert_eq!(scratch.column("v.csv", "duration_s"), ["40000"]);
    assert_eq!(scratch.column("v.csv", "lat"), ["47"]);
}

#[test]
fn a_least_dwell_drops_the_traffic_light_with_any_method() {
    let scratch = commutes();
    for method in
        ["dbscan --eps 20 --min-pts 20", "stay-clusters --stay-minutes 2 --stay-radius 50"]
    {
        let places = [0, 5, 75, 200].map(|minutes| {
            let line = format!("places a.csv --raw --method {method} --min-dwell {minutes}");
            scratch.json(&line)["places"].as_u64().unwrap()
        });
        assert_eq!(places, [4, 3, 1, 0], "{method}");
    }
    assert!(scratch.refusal("places untimed.csv --min-dwell 1").contains("needs times"));
}

#[test]
fn a_pinned_side_keeps_its_own_dwell() {
    let data = Data::open(&[commutes().path("a.csv")]).unwrap();
    let plain = Method::Dbscan { eps_m: 20.0, min_pts: 20, per: Per::All };
    let dwelling = plain.with_min_dwell(300.0);
    assert_eq!((dwelling.with_min_dwell(0.0), dwelling.kind()), (plain, PlaceMethod::Dbscan));
    assert_eq!([plain, dwelling].map(|one| data.places_by(one).unwrap().places.len()), [4, 3]);
    assert!(data.places_by(plain.with_min_dwell(f64::NAN)).is_err());

    let (scratch, mut project) = (Scratch::with(&[]), data.project().clone());
    (project.view.workspace, project.settings.places.min_dwell_s) = (Workspace::Places, 540.0);
    project.view.sides =
        [plain, dwelling].map(|one| Side { method: one.kind(), pinned: Some(one) });
    project.save(&scratch.path("a.whither")).unwrap();
    let command =
        whither::core::Project::of(&[scratch.path("a.whither")]).unwrap().command().unwrap();
    let dwells: Vec<_> = command.lines().map(|line| line.split("--min-dwell ").nth(1)).collect();
    assert_eq!(dwells, [None, Some("5")]);
}

#[test]
fn each_visit_is_a_row_in_order_of_arrival() {
    let scratch = commutes();
    scratch.json(
        "places a.csv --raw --method dbscan --eps 20 --min-pts 20 --visits v.csv --out p.csv",
    );
    let column = |title| scratch.column("v.csv", title);
    let ann = column("object").iter().position(|object| object == "ann").unwrap();
    assert_eq!(column("object").iter().filter(|object| *object == "'=bob").count(), 15);
    // On her way she passes his home.
    assert_eq!(column("duration_s")[ann..][..4], ["3600", "0", "120", "5400"]);
    assert_eq!(column("fixes")[ann..][..3], ["61", "1", "3"]);
    assert_eq!(column("arrival")[ann], "2024-06-10T06:13:20Z");
    assert_eq!(column("departure")[ann], "2024-06-10T07:13:20Z");
    for (place, visits) in (1..).zip(scratch.column("p.csv", "visits")) {
        let rows = column("place").into_iter().filter(|own| *own == format!("{place}"));
        assert_eq!(rows.count().to_string(), visits);
    }
    assert!(scratch.refusal("places a.csv --visits p.csv --out p.csv").contains("the same file"));
}

#[test]
fn a_sweep_runs_the_values_that_the_user_set() {
    let (scratch, flags) = (commutes(), "a.csv --raw --epsilon 7.77 --omega 0.625");
    let alone = scratch.json(&format!("places {flags}"));
    for over in ["omega", "epsilon"] {
        let sweep = scratch.json(&format!("sweep {flags} --over {over}"));
        let is_own = |run: &&serde_json::Value| {
            run["parameters"]["epsilon"] == 7.77 && run["parameters"]["omega"] == 0.625
        };
        let own = sweep["runs"].as_array().unwrap().iter().find(is_own).unwrap();
        assert_eq!(own["kept"], alone["kept"]);
    }
}
