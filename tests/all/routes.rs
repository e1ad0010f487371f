//! The steps that cluster trips: every distance in the commands, and the first steps of some data.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use whither::core::Criterion;
use whither::{CancelToken, Data, LatLon, Options};

use crate::program::{Scratch, forking_trips};

pub fn path_distances() -> impl Iterator<Item = &'static Criterion> {
    Criterion::all().filter(|criterion| criterion.compares_paths())
}

#[test]
fn every_distance_is_in_the_commands_and_the_methods_text() {
    let scratch = Scratch::with(&[("a.csv", &forking_trips(40, 12))]);
    let help = String::from_utf8(scratch.run("routes --help").stdout).unwrap();
    for Criterion { name, words, .. } in path_distances() {
        assert!(help.contains(&format!("{name}:K")), "{help}");
        scratch.json(&format!("routes a.csv --steps {name}:2 --labels labels.csv"));
        let clusters = scratch.column("labels.csv", "cluster");
        assert!(clusters[0] != clusters[1] && clusters == [&clusters[..2]; 20].concat(), "{name}");
        assert!(!scratch.run(&format!("routes a.csv --steps {name}:0")).status.success());

        let figure = "figure a.csv --kind map --map routes --tiles none --out f.svg";
        let methods = scratch.json(&format!("{figure} --steps {name}:2"))["methods"].to_string();
        assert!(methods.contains(&format!("{name}:2 (Ward's linkage of {words})")), "{methods}");
    }
}

const AIRPORTS: [LatLon; 6] = [
    LatLon::new(51.47, -0.45),
    LatLon::new(40.64, -73.78),
    LatLon::new(49.01, 2.55),
    LatLon::new(40.47, -3.56),
    LatLon::new(25.25, 55.36),
    LatLon::new(41.8, 12.25),
];

const ONE_WAY: [[usize; 2]; 6] = [[0, 1], [2, 1], [0, 3], [0, 4], [2, 5], [3, 5]];

fn both_ways() -> Vec<[usize; 2]> {
    [ONE_WAY, ONE_WAY.map(|[from, to]| [to, from])].concat()
}

/// Simulated flights at any hour. They take the `routes` in turn, each on a curve of its own.
fn flights(count: usize, routes: &[[usize; 2]]) -> Data {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let flight = |number: usize| {
        let [from, to] = routes[number % routes.len()].map(|airport| AIRPORTS[airport]);
        let (start_s, fixes) = (rng.random_range(1.7e9..1.71e9), rng.random_range(30..60));
        let (aside, length_m) = (rng.random_range(-0.02..0.02), from.distance_m(to));
        let fix = |step: i32| {
            let share = f64::from(step) / f64::from(fixes);
            let LatLon { lat, lon } = from.towards(to, share);
            let lat = lat + aside * length_m / 111e3 * 4.0 * share * (1.0 - share);
            format!("{number},{},{lat},{lon}\n", (start_s + share * length_m / 240.0) as i64)
        };
        (0..=fixes).map(fix).collect::<String>()
    };
    let table = format!("trip,time,lat,lon\n{}", (0..count).map(flight).collect::<String>());
    let (scratch, raw) =
        (Scratch::with(&[("a.csv", &table)]), Options::new().set("raw", true).unwrap());
    Data::open_with(&[scratch.path("a.csv")], &raw, &CancelToken::default()).unwrap()
}

fn first_steps(data: &Data) -> String {
    data.analysis().steps().to_string()
}

#[test]
fn the_first_steps_mix_neither_routes_nor_directions_of_few_simulated_flights() {
    for (count, routes, clusters) in [
        (120, &ONE_WAY[..], 12),
        (18, &ONE_WAY, 6),
        (120, &both_ways(), 12),
        (36, &both_ways(), 12),
    ] {
        let data = flights(count, routes);
        assert_eq!(first_steps(&data), format!("frechet:{clusters}"));
        let found = data.cluster_trips().unwrap();
        for trips in found.clusters().iter().map(|cluster| &cluster.trips) {
            assert!(trips.iter().all(|trip| (trip - trips[0]) % routes.len() == 0), "{trips:?}");
        }
    }
}

#[test]
fn many_trips_keep_the_steps_of_the_paper_unless_they_go_both_ways() {
    assert_eq!(first_steps(&flights(1600, &ONE_WAY)), "hour,sspd");
    assert_eq!(first_steps(&flights(1600, &both_ways())), "frechet:25");
    for (sample, steps) in [("sample:city", "hour,sspd"), ("sample:harbour", "destination,frechet")]
    {
        assert_eq!(first_steps(&Data::open(&[sample]).unwrap()), steps);
    }
}

#[test]
fn a_preset_keeps_the_steps_of_the_paper() {
    let table = "trip,time,lat,lon\n1,1212000000,37.7765,-122.395\n1,1212000060,37.778,-122.395\n1,1212000120,37.78,-122.395\n";
    let scratch = Scratch::with(&[("a.csv", table)]);
    assert_eq!(scratch.json("routes a.csv --preset caltrain")["steps"], "hour,sspd");
    assert_eq!(scratch.json("routes a.csv --raw")["steps"], "destination,frechet");
}
