//! Regions, likeliest destinations and arrival times on made-up trips, which show behaviour and not accuracy.

use georust::{Contains, GeodesicArea, LineString, MultiPolygon, Point, Polygon, Validation};
use serde_json::Value;

use crate::predicting::straight_trips;
use crate::program::{Scratch, forking_trips};

/// Each feature's level and area.
fn regions(scratch: &Scratch) -> Vec<(u64, MultiPolygon)> {
    type Rings = Vec<Vec<[f64; 2]>>;
    let all: Value = serde_json::from_str(&scratch.read("areas.geojson")).unwrap();
    let region = |feature: &Value| {
        let coordinates = feature["geometry"]["coordinates"].clone();
        let parts: Vec<Rings> = match feature["geometry"]["type"] == "Polygon" {
            true => vec![serde_json::from_value(coordinates).unwrap()],
            false => serde_json::from_value(coordinates).unwrap(),
        };
        let part = |rings: Rings| {
            let mut rings = rings.into_iter().map(LineString::from);
            Polygon::new(rings.next().unwrap(), rings.collect())
        };
        (
            feature["properties"]["level"].as_f64().unwrap() as u64,
            parts.into_iter().map(part).collect(),
        )
    };
    all["features"].as_array().unwrap().iter().map(region).collect()
}

fn numbers(scratch: &Scratch, title: &str) -> Vec<f64> {
    scratch.column("out.csv", title).iter().map(|text| text.parse().unwrap()).collect()
}

const ASK: &str =
    "predict trips.csv --trips unfinished.csv --raw --out out.csv --areas areas.geojson";

#[test]
fn a_fork_has_a_part_at_each_end_and_nothing_between() {
    // With all at one hour, nothing tells the two ways apart before the fork.
    let trips = |count, fixes| forking_trips(count, fixes).replace("T17", "T06");
    let unfinished = "trip_id,lat,lon\n0,47.37,8.54\n";
    let scratch = Scratch::with(&[("trips.csv", &trips(120, 12)), ("unfinished.csv", unfinished)]);
    scratch.json(ASK);
    let [(50, half), (90, most)] = &regions(&scratch)[..] else { panic!() };
    let holds = [8.52006, 8.54, 8.56006].map(|lon| most.contains(&Point::new(lon, 47.38501)));
    assert_eq!(holds, [true, false, true]);
    assert!(
        half.is_valid()
            && most.is_valid()
            && half.geodesic_area_unsigned() <= most.geodesic_area_unsigned()
    );
    let circle_m2 = std::f64::consts::PI * numbers(&scratch, "radius90_m")[0].powi(2);
    assert!(most.geodesic_area_unsigned() < circle_m2 / 20.0);
}

#[test]
fn the_time_counts_from_the_last_fix_and_is_empty_without_times() {
    let scratch = Scratch::with(&[
        ("trips.csv", &forking_trips(60, 12)),
        ("unfinished.csv", &forking_trips(1, 6)),
    ]);
    scratch.json(ASK);
    let [low_s, middle_s, high_s] = ["remaining_low_s", "remaining_s", "remaining_high_s"]
        .map(|title| numbers(&scratch, title)[0]);
    assert!(
        low_s <= middle_s && (middle_s - 360.0).abs() < 10.0 && middle_s <= high_s,
        "{low_s}, {middle_s}, {high_s}"
    );

    scratch.write("trips.csv", forking_trips(60, 12).replace("time", "note").replace(':', "h"));
    scratch.json(ASK);
    assert_eq!(scratch.column("out.csv", "remaining_s"), [""]);
}

#[test]
fn a_trip_far_from_all_others_is_marked_and_gets_wide_regions() {
    let unfinished =
        "trip_id,lat,lon\nnear,47.37,8.54\nnear,47.373,8.54\nfar,47.6,8.9\nfar,47.603,8.9\n";
    let scratch =
        Scratch::with(&[("trips.csv", &forking_trips(60, 12)), ("unfinished.csv", unfinished)]);
    assert_eq!(scratch.json(ASK)["unfamiliar"], 1);
    let far = scratch.column("out.csv", "trip").iter().position(|trip| trip == "far").unwrap();
    assert_eq!(scratch.column("out.csv", "unfamiliar")[far], "true");
    let most = &regions(&scratch)[2 * far + 1].1;
    assert!(most.contains(&Point::new(8.9, 47.603)) && most.contains(&Point::new(8.56, 47.385)));
    assert!(numbers(&scratch, "radius90_m")[far] > 30_000.0);
}

#[test]
fn a_trip_on_another_continent_has_its_regions_around_itself() {
    let unfinished = "trip_id,lat,lon\n0,-33.9,151.2\n";
    let scratch =
        Scratch::with(&[("trips.csv", &forking_trips(30, 12)), ("unfinished.csv", unfinished)]);
    scratch.json(ASK);
    let most = &regions(&scratch)[1].1;
    assert!(most.contains(&Point::new(151.2, -33.9)) && !most.contains(&Point::new(-28.8, 33.9)));
    assert!(numbers(&scratch, "radius90_m")[0] < 20_100_000.0);
}

#[test]
fn regions_are_valid_across_the_antimeridian_and_from_a_single_trip() {
    let trips = "trip_id,lat,lon\n1,-17,179.9\n1,-17,179.95\n1,-17,179.9999\n";
    let scratch = Scratch::with(&[("trips.csv", trips), ("unfinished.csv", trips)]);
    scratch.json(ASK);
    for (_, region) in regions(&scratch) {
        assert!(region.is_valid() && (1.0..1e9).contains(&region.geodesic_area_unsigned()));
    }
}

#[test]
fn what_is_claimed_holds_on_unseen_trips() {
    let scratch = Scratch::with(&[("a.csv", &straight_trips(600, 1e-3))]);
    let found = scratch.json("evaluate a.csv --raw --predictors neighbours --folds 3");
    let at =
        |path: &str| found["predictors"]["neighbours"].pointer(path).unwrap().as_f64().unwrap();
    let claims = [
        ("/regions_held/0", 0.5),
        ("/regions_held/1", 0.9),
        ("/destination_at_1", at("/destination_at_1_claimed")),
        ("/destination_at_3", at("/destination_at_3_claimed")),
    ];
    for (path, claimed) in claims {
        assert!((at(path) - claimed).abs() < 0.08, "{path}: {} for {claimed}", at(path));
    }
    // These times are whole minutes, and an interval holds both of its ends.
    assert!((0.77..0.93).contains(&at("/arrival_held")), "{}", at("/arrival_held"));
    assert!(at("/regions_area_m2/1") < 0.9 * at("/circles_area_m2/1") && at("/unfamiliar") < 0.02);
}
