//! With no value given, the places are those that a person would point at. All but the harbour is simulated.

use std::fmt::Write;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::program::Scratch;

/// A fix every `step_s` along `way`, which is seconds with metres east and north.
fn recorded(way: &[[f64; 3]], step_s: f64, noise_m: f64) -> Scratch {
    let (mut table, mut random) = ("time,lat,lon\n".to_owned(), Pcg64Mcg::seed_from_u64(1));
    let mut seconds = 0.0;
    for [from, to] in way.array_windows() {
        while seconds < to[0] {
            let share = (seconds - from[0]) / (to[0] - from[0]);
            let [east, north] = [1, 2].map(|axis| {
                let error: f64 = (0..3).map(|_| random.random_range(-noise_m..noise_m)).sum();
                from[axis] + share * (to[axis] - from[axis]) + error
            });
            let (lat, lon) = (47.0 + north / 111_195.0, 8.0 + east / 75_835.0);
            writeln!(table, "{},{lat},{lon}", 1_718_445_600.0 + seconds).unwrap();
            seconds += step_s;
        }
    }
    Scratch::with(&[("a.csv", &table)])
}

fn assert_places(scratch: &Scratch, wanted: usize) {
    for method in ["d-dbscan", "dbscan"] {
        let found = scratch.json(&format!("places a.csv --method {method}"));
        assert!(found["places"] == wanted && found["strip_share"] == 0.0, "{found}");
    }
}

#[test]
fn a_walker_has_one_home_and_one_work() {
    let day = [
        [0.0, 0.0, 0.0],
        [28_800.0, 0.0, 0.0],
        [30_200.0, 1500.0, 900.0],
        [61_000.0, 1500.0, 900.0],
        [62_400.0, 0.0, 0.0],
    ];
    let way: Vec<_> =
        (0..5).flat_map(|n| day.map(|[s, x, y]| [s + 86_400.0 * f64::from(n), x, y])).collect();
    for step_s in [5.0, 60.0] {
        assert_places(&recorded(&way, step_s, 5.0), 2);
    }
}

#[test]
fn a_hike_has_its_two_rests_and_a_given_radius_keeps_the_usual_min_pts() {
    let way = [
        [0.0, 0.0, 0.0],
        [3600.0, 4000.0, 500.0],
        [4800.0, 4000.0, 500.0],
        [9000.0, 6000.0, 3500.0],
        [9900.0, 6000.0, 3500.0],
        [14_000.0, 1500.0, 6000.0],
    ];
    for step_s in [1.0, 10.0, 60.0] {
        assert_places(&recorded(&way, step_s, 4.0), 2);
    }
    let dense = recorded(&way, 1.0, 4.0);
    let min_pts = |flags: &str| {
        dense.json(&format!("places a.csv {flags}"))["parameters"]["min_pts"].as_u64().unwrap()
    };
    assert!(min_pts("") > 100);
    #[cfg(feature = "gui")]
    {
        let mut window = crate::gestures::opened(&[dense.path("a.csv")]);
        window.click("Places");
        window.drag("Eps", 0.3);
        window.control(egui::Key::S);
        window.enter("Project's file", dense.path("study.whither"));
        let moved = dense.json("places study.whither --method dbscan")["parameters"].clone();
        assert!(moved["eps"] != 50.0 && moved["min_pts"] == min_pts(""), "{moved}");
    }
    assert_eq!(["--epsilon 10", "--method dbscan --eps 5", "--min-pts 20"].map(min_pts), [20; 3]);
}

#[test]
fn an_animal_with_a_fix_every_two_hours_has_its_dens() {
    let (mut way, mut random) = (Vec::new(), Pcg64Mcg::seed_from_u64(2));
    for day in 0..150 {
        let (start_s, den) = (86_400.0 * f64::from(day), f64::from(day % 15));
        let [east, north] = [1300.0 * (den % 4.0), 1100.0 * (den / 4.0).floor()];
        let [out_east, out_north] =
            [east, north].map(|metres| metres + random.random_range(-2000.0..2000.0));
        way.extend([
            [start_s, east, north],
            [start_s + 43_200.0, east, north],
            [start_s + 64_800.0, out_east, out_north],
        ]);
    }
    assert_places(&recorded(&way, 7200.0, 15.0), 15);
}

#[test]
fn a_terminal_of_the_harbour_is_one_place() {
    let scratch = Scratch::with(&[]);
    scratch.json("places sample:harbour --out places.csv");
    let [lats, lons] = ["lat", "lon"].map(|title| scratch.column("places.csv", title));
    let degrees = |text: &String| text.parse().unwrap();
    let centres: Vec<_> = lats
        .iter()
        .zip(&lons)
        .map(|(lat, lon)| whither::LatLon::new(degrees(lat), degrees(lon)))
        .collect();
    // The Staten Island Ferry's two ends, and Pier 11 on Wall Street.
    for (lat, lon) in [(40.7007, -74.0131), (40.6442, -74.0721), (40.7031, -74.0058)] {
        let near = centres
            .iter()
            .filter(|centre| centre.distance_m(whither::LatLon::new(lat, lon)) < 100.0);
        assert_eq!(near.count(), 1, "{lat}, {lon}");
    }
}
