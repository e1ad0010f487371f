//! Where the window's maps look, and what they say lies under the pointer.

use std::fmt::Write;

use egui::{Key, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use whither::LatLon;
use whither::project::Project;

use crate::driver::Window;
use crate::gestures::opened;
use crate::program::{Scratch, polar_circle};

/// What the status bar says of a point of the window.
fn position_at(window: &mut Window, at: Pos2) -> LatLon {
    window.0.hover_at(at);
    window.settle();
    let texts = window.texts();
    let position = |text: &String| {
        let (lat, lon) = text.split_once(", ")?;
        Some(LatLon::new(lat.parse().ok()?, lon.parse().ok()?))
    };
    texts.iter().find_map(position).unwrap()
}

#[test]
fn a_polar_map_reads_out_picks_and_selects_true_positions() {
    for lat in [88.0, -88.0] {
        let scratch = Scratch::with(&[("circle.csv", &polar_circle(lat))]);
        let mut window = opened(&[scratch.path("circle.csv")]);
        let map = window.0.get_by_label("Map 1").rect();
        assert!(position_at(&mut window, map.center()).lat * lat.signum() > 89.99);
        let radius = 0.43 * map.size().min_elem();
        for way in [vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0), vec2(0.0, -1.0)] {
            assert!((position_at(&mut window, map.center() + way * radius).lat - lat).abs() < 0.02);
        }
        assert!(window.shows("Click a trip"));
        window.click_at("Map 1", [0.5, 0.93]);
        assert!(!window.shows("Click a trip"));

        let corners = [vec2(-0.3, 0.8), vec2(0.3, 1.1)].map(|at| map.center() + at * radius);
        let [inside, opposite] = [1.0, -1.0]
            .map(|side| position_at(&mut window, map.center() + vec2(0.0, side * radius)));
        window.click("Clip");
        for (corner, is_pressed) in [(corners[0], true), (corners[1], true), (corners[1], false)] {
            match corner == corners[1] && is_pressed {
                true => window.0.hover_at(corner),
                false => window.press(corner, is_pressed),
            }
            window.settle();
        }
        window.control(Key::S);
        window.enter("Project's file", scratch.path("study.whither"));
        let saved = Project::of(&[scratch.path("study.whither")]).unwrap();
        let drawn = saved.settings.preparation.fixes.within.unwrap().bounds();
        assert!(drawn.contains(inside) && !drawn.contains(opposite), "{drawn:?}");
    }
}

#[test]
fn places_opens_on_the_city_of_someone_who_flew_once() {
    let mut table = "trip,lat,lon\n".to_owned();
    for (trip, fixes, [lat, lon], [north, east]) in [
        ("home", 3000, [39.9, 116.2], [0.1, 0.2]),
        ("flight", 200, [40.1, 116.6], [7.3, 121.1]),
        ("away", 500, [47.5, 237.7], [0.1, 0.1]),
    ] {
        for share in (0..fixes).map(|fix| f64::from(fix) / f64::from(fixes)) {
            writeln!(table, "{trip},{},{}", lat + share * north, lon + share * east).unwrap();
        }
    }
    let scratch = Scratch::with(&[("life.csv", &table)]);
    let mut window = opened(&[scratch.path("life.csv")]);
    window.click("Places");
    let map = window.0.get_by_label("Map 1").rect();
    for shares in [[0.1, 0.5], [0.9, 0.5]] {
        let shown = position_at(&mut window, map.lerp_inside(shares));
        assert!(shown.distance_m(LatLon::new(39.95, 116.3)) < 50_000.0, "{shown:?}");
    }
}
