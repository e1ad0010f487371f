//! What the map of a figure shows of polar and of worldwide data.

use std::fmt::Write;

use crate::program::{Scratch, polar_circle};

type Point = [f64; 2];

/// The corners of the map's frame, and each line that is drawn within it.
fn drawn(scratch: &Scratch, flags: &str) -> ([Point; 2], Vec<Vec<Point>>) {
    scratch.json(&format!("figure data.csv --kind map --dpi 50 --out f.svg {flags}"));
    let svg = scratch.read("f.svg");
    let map = svg.split_once("<clipPath").unwrap().1.split_once("</g>").unwrap().0;
    let mut lines = map.split("points=\"").skip(1).map(|rest| {
        let point = |pair: &str| {
            <[&str; 2]>::from(pair.split_once(',').unwrap()).map(|text| text.parse().unwrap())
        };
        rest.split_once('"').unwrap().0.split(' ').map(point).collect::<Vec<Point>>()
    });
    let frame = lines.next().unwrap();
    ([frame[0], frame[2]], lines.collect())
}

#[test]
fn a_circle_around_either_pole_is_a_circle_to_the_scale_bars_scale() {
    for lat in [88.0, -88.0] {
        let scratch = Scratch::with(&[("data.csv", &polar_circle(lat))]);
        // The overlay is half a parallel, given by its two ends.
        let overlay = format!(r#"{{"type":"LineString","coordinates":[[0,{lat}],[170,{lat}]]}}"#);
        scratch.write("arc.geojson", overlay);
        let ([low, high], lines) = drawn(&scratch, "--overlay arc.geojson");
        let middle = [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0);

        let svg = scratch.read("f.svg");
        let (before, _) = svg.split_once(" km</text>").unwrap();
        let bar_km: f64 = before.rsplit_once('>').unwrap().1.parse().unwrap();
        let bar = before.rsplit_once("<polyline points=\"").unwrap().1;
        let numbers: Vec<f64> = bar.split([',', ' ']).take(5).flat_map(str::parse).collect();
        let km_per_point = bar_km / (numbers[4] - numbers[0]);

        assert!(lines.concat().len() > 24 + 170 && svg.contains("Transverse Mercator"));
        for [x, y] in lines.concat() {
            let radius_km = (x - middle[0]).hypot(y - middle[1]) * km_per_point;
            assert!((radius_km - 222.4).abs() < 1.0, "{radius_km}");
        }
    }
}

/// A trip with `fixes` for each pair of longitudes.
fn flights(routes: &[(f64, f64)], fixes: u32) -> Scratch {
    let mut table = "trip,lat,lon\n".to_owned();
    for (trip, (from, to)) in routes.iter().enumerate() {
        for share in (0..fixes).map(|fix| f64::from(fix) / f64::from(fixes - 1)) {
            let lon = (from + share * (to - from) + 180.0).rem_euclid(360.0) - 180.0;
            writeln!(table, "{trip},{},{lon}", 20.0 + 10.0 * share).unwrap();
        }
    }
    Scratch::with(&[("data.csv", &table)])
}

#[test]
fn flights_over_more_than_half_the_world_all_lie_in_the_frame() {
    let wide = [(-120.0, -70.0), (-70.0, 5.0), (5.0, 140.0), (140.0, 175.0)];
    let mostly_local = [&[(8.0, 8.1); 500][..], &wide].concat();
    for (routes, fixes) in [(&wide[..], 2), (&wide, 400), (&mostly_local, 4)] {
        for width in ["--width-mm 50", "--width-mm 183"] {
            let ([low, high], lines) = drawn(&flights(routes, fixes), width);
            let is_inside =
                |point: &Point| (0..2).all(|axis| (low[axis]..high[axis]).contains(&point[axis]));
            assert!(lines.len() >= routes.len() && lines.concat().iter().all(is_inside));
        }
    }
}

#[test]
fn a_flight_all_round_the_world_leaves_one_side_and_comes_in_at_the_other() {
    let ([low, high], lines) = drawn(&flights(&[(0.0, 400.0)], 21), "");
    let steps = lines.iter().flat_map(|line| line.array_windows()).map(|[a, b]| b[0] - a[0]);
    let eastwards: Vec<_> = steps.collect();
    assert!(eastwards.len() > 20);
    assert!(eastwards.iter().all(|step| (0.0..(high[0] - low[0]) / 10.0).contains(step)));
}
