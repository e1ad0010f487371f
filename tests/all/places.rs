//! The methods of places beside DBSCAN, the least dwell, and the tables of places, on a simulated commute.

use std::fmt::Write;

use serde_json::{Value, json};
use whither::core::scene::places::PlaceName;
use whither::core::scene::{Side, Workspace};
use whither::{CancelToken, Data, LatLon, Method, Per, PlaceMethod};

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
        let is_own = |run: &&Value| {
            run["parameters"]["epsilon"] == 7.77 && run["parameters"]["omega"] == 0.625
        };
        let own = sweep["runs"].as_array().unwrap().iter().find(is_own).unwrap();
        assert_eq!(own["kept"], alone["kept"]);
    }
}

#[test]
fn hdbscan_finds_the_spots_for_all_objects_or_for_each() {
    let scratch = commutes();
    let found = |flags: &str| {
        scratch.json(&format!(
            "places a.csv --raw --method hdbscan --min-dwell 20 --out p.csv {flags}"
        ));
        scratch.column("p.csv", "only_object").len()
    };
    assert_eq!(found("--min-cluster-size 250 --min-pts 200"), 3);
    assert_eq!(found("--min-cluster-size 250 --min-pts 200 --per object"), 4);
    assert_eq!(found("--min-pts 99999"), 0);
    let first = scratch.json("places a.csv --method hdbscan");
    assert!(first["places"].as_u64() > Some(2), "{first}");
    assert_eq!(first["parameters"]["min_cluster_size"], first["parameters"]["min_pts"]);
}

#[test]
fn hdbscan_is_refused_where_its_tree_cannot_fit() {
    let scratch = Scratch::with(&[("a.csv", &format!("lat,lon\n{}", "47,8\n".repeat(320_000)))]);
    let values = "--min-cluster-size 5 --min-pts 5 --memory 0.001";
    let message = scratch.refusal(&format!("places a.csv --raw --method hdbscan {values}"));
    assert!(message.contains("HDBSCAN on 320,000 fixes needs 0.036 GB"), "{message}");
}

#[test]
fn moving_the_least_cluster_size_builds_no_tree() {
    let data = Data::open(&[commutes().path("a.csv")]).unwrap();
    let builds = |(min_cluster_size, min_pts)| {
        let (method, token) =
            (Method::Hdbscan { min_cluster_size, min_pts, per: Per::All }, CancelToken::default());
        data.with_token(&token).find_places(method).unwrap();
        token.progress().0 == "Building the cluster tree"
    };
    assert_eq!([(20, 5), (90, 5), (90, 6)].map(builds), [true, false, true]);
}

#[test]
fn a_name_is_in_every_table_and_stays_text() {
    let scratch = commutes();
    let with_ships = scratch.read("a.csv").replace('\n', ",Ida\n").replacen("Ida", "name", 1);
    scratch.write("ships.csv", with_ships);
    for (input, title) in [("a.csv", "name"), ("ships.csv", "place_name")] {
        let mut project = Data::open(&[scratch.path(input)]).unwrap().project().clone();
        let (name, position) = ("=Office, \"new\"".to_owned(), LatLon::new(47.054, 8.0));
        project.view.place_names = vec![PlaceName { name, position, reach_m: 50.0, fixes: 900 }];
        project.save(&scratch.path("a.whither")).unwrap();
        let files = "--out p.csv --visits v.csv --labels l.csv --outlines o.geojson";
        scratch.json(&format!("places a.whither --method stay-clusters {files}"));
        for (file, title) in [("p.csv", "name"), ("v.csv", "name"), ("l.csv", title)] {
            let rows = scratch.column(file, "place").into_iter().zip(scratch.column(file, title));
            for (place, name) in rows {
                assert_eq!(name, if place == "1" { "'=Office, \"new\"" } else { "" }, "{file}");
            }
        }
        assert_eq!(scratch.json("info l.csv")["objects"], 2);
    }
    assert_eq!(scratch.column("l.csv", "name")[0], "Ida");
    let outlines: Value = serde_json::from_str(&scratch.read("o.geojson")).unwrap();
    let office = json!({ "rank": 1, "name": "=Office, \"new\"", "visits": 10, "fixes": 910, "strip": false, "place": 1 });
    assert_eq!(outlines["features"][0]["properties"], office);
}

#[test]
fn one_point_has_an_outline_which_the_antimeridian_cuts_in_two() {
    let scratch = Scratch::with(&[("a.csv", "lat,lon\n-17,180\n-17,-180\n-17.1,179.9\n")]);
    scratch.json("places a.csv --raw --method dbscan --eps 5 --min-pts 1 --outlines o.geojson");
    let outlines: Value = serde_json::from_str(&scratch.read("o.geojson")).unwrap();
    let [cut, whole] = [0, 1].map(|place| &outlines["features"][place]["geometry"]);
    assert_eq!([&cut["type"], &whole["type"]], ["MultiPolygon", "Polygon"]);
    for ring in [&cut["coordinates"][0][0], &cut["coordinates"][1][0], &whole["coordinates"][0]] {
        let ring: Vec<[f64; 2]> = serde_json::from_value(ring.clone()).unwrap();
        assert!(ring.len() > 4 && ring.first() == ring.last());
        assert!(ring.iter().all(|at| at[0].abs() <= 180.0 && (at[0] - ring[0][0]).abs() < 1e-3));
    }
    assert!(scratch.refusal("places a.csv --outlines o.csv").contains("geojson"));
}

#[test]
fn a_preview_keeps_the_fixes_in_view_that_the_whole_method_keeps() {
    use whither::core::scene::places::PlacePreview;
    use whither::core::scene::{Camera, ProjectedData, Viewport};
    let data = whither::Data::open(&["sample:harbour"]).unwrap();
    let (analysis, projected) = (data.analysis(), ProjectedData::of(data.analysis()).unwrap());
    let method = whither::Method::Dbscan { eps_m: 30.0, min_pts: 200, per: whither::Per::All };
    let framing = Camera::framing(projected.main_region, [800.0, 600.0]);
    let agreement = |closer: f64, count: usize| {
        let camera = Camera { zoom: framing.zoom + closer, centre: projected.points[0], ..framing };
        let viewport = Viewport { camera, pixels: [800, 600], pixels_per_point: 1.0 };
        let preview = PlacePreview::new(analysis, (&projected.points, viewport), method, count)
            .unwrap()
            .unwrap();
        (preview.stride, preview.agreement(&analysis.places(method).unwrap().clustering))
    };
    let (close_up, thinned) =
        (agreement(5.0, usize::MAX), agreement(0.0, projected.data.len() / 8));
    assert!(close_up.0 == 1 && close_up.1 > 0.999, "{close_up:?}");
    assert!(thinned.0 >= 5 && (0.97..1.0).contains(&thinned.1), "{thinned:?}");
}
