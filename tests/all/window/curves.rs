//! The curves behind the sliders, and the sliders' tooltips.

use egui::accesskit::Role;
use egui::vec2;
use egui_kittest::kittest::{NodeT, Queryable};

use whither::core::scene::range_curve::{CurveRequest, RangeCurve, SliderScale, trace};
use whither::core::{Error, Method, Per};
use whither::{CancelToken, Data};

use crate::driver::Window;
use crate::gestures::forks;
use crate::program::{Scratch, forking_trips};

/// Points at a slider, and returns the value and the words that its curve gives there.
fn reading(window: &mut Window, slider: &str, share: f32) -> (String, String) {
    window.0.hover_at(window.along(slider, share));
    window.0.run_steps(30);
    let text = window.texts().into_iter().find(|text| text.starts_with("At ")).expect(slider);
    let (value, words) = text["At ".len()..].split_once(": ").unwrap();
    (value.split(' ').next().unwrap().into(), words.into())
}

fn marks(window: &Window, slider: &str) -> String {
    let slider = window.0.get_by_role_and_label(Role::Slider, slider);
    slider.accesskit_node().description().unwrap_or_default()
}

#[test]
fn every_curve_of_places_says_what_the_command_finds_at_that_value() {
    let (scratch, mut window) = forks("Places");
    for (slider, flag, method) in [
        ("Eps", "eps", "dbscan"),
        ("ε", "epsilon", "d-dbscan"),
        ("ω", "omega", "d-dbscan"),
        ("MinPts", "min-pts", "d-dbscan"),
        ("Least dwell", "min-dwell", "d-dbscan"),
    ] {
        let first = scratch.json(&format!("places trips.csv --method {method}"));
        let held = Some(format!("--min-pts {}", first["parameters"]["min_pts"]));
        let held = held.filter(|_| slider != "MinPts").unwrap_or_default();
        for share in [0.4, 0.98] {
            let (value, words) = reading(&mut window, slider, share);
            let found = scratch
                .json(&format!("places trips.csv --method {method} --{flag} {value} {held}"));
            let places = found["places"].as_u64().unwrap();
            let count = if places == 0 { "no".into() } else { places.to_string() };
            assert!(words.starts_with(&format!("{count} place")), "{slider} {value}: {words}");
        }
    }
    assert!(window.shows("strip share") && marks(&window, "Eps").starts_with("Marked as stable: "));
}

#[test]
fn a_curve_stays_under_its_own_slider_and_waits_for_the_hand_under_another() {
    let (_scratch, mut window) = forks("Places");
    let (before, of_eps) = (reading(&mut window, "ε", 0.6), marks(&window, "Eps"));
    window.hold("Eps", 0.9);
    assert_eq!(marks(&window, "Eps"), of_eps);
    window.press(window.along("Eps", 0.9), false);
    window.settle();

    window.hold("MinPts", 1.0);
    assert_eq!(marks(&window, "Eps"), "", "a stale curve says nothing, and is not traced yet");
    window.press(window.along("MinPts", 1.0), false);
    window.settle();
    assert_ne!(reading(&mut window, "ε", 0.6), before);
}

#[test]
fn a_side_shows_the_sliders_of_its_method_with_their_curves() {
    let (scratch, mut window) = forks("Places");
    let has =
        |window: &Window, name| window.0.query_by_role_and_label(Role::Slider, name).is_some();
    window.0.set_size(vec2(1280.0, 720.0));
    window.settle();
    assert!(
        window.0.get_by_label("strip share").rect().bottom() < 692.0 && !has(&window, "Radius")
    );
    window.choose("Method of A", "Stay points");
    assert!(has(&window, "Duration") && !has(&window, "Eps"));
    assert!(reading(&mut window, "Radius", 0.5).1.contains("by Stay points"));
    window.choose("Method of A", "HDBSCAN");
    let (size, words) = reading(&mut window, "Least size", 0.5);
    let found =
        scratch.json(&format!("places trips.csv --method hdbscan --min-cluster-size {size}"));
    assert!(words.starts_with(&format!("{} places by HDBSCAN", found["places"])), "{words}");
    window.0.get_by_label("Pin the values of B").click();
    window.settle();
    assert!(window.shows("Pinned at ε") && !has(&window, "ω"));
}

#[test]
fn the_curves_of_steps_count_as_the_command_does_and_mark_the_fork() {
    let (scratch, mut window) = forks("Routes");
    for (slider, share, steps) in [
        ("Hours apart", 0.1, "hour:"),
        ("Hours apart", 0.99, "hour:"),
        ("Clusters", 0.1, "hour,sspd:"),
    ] {
        let (value, words) = reading(&mut window, slider, share);
        let found = scratch.json(&format!("routes trips.csv --steps {steps}{value}"));
        assert!(words.starts_with(&format!("{} cluster", found["clusters"])), "{value}: {words}");
    }
    reading(&mut window, "Hours apart", 0.5);
    assert!(window.shows("groups of four hours"));
    assert_eq!(marks(&window, "Hours apart"), "Marked as stable: 0 to 10 h.");
    window.click("Remove: hour");
    assert!(marks(&window, "Clusters").starts_with("Marked as natural: 2"));
    assert!(reading(&mut window, "Clusters", 0.99).1.contains("100% of the trips"));

    window.click("Predict");
    assert!(reading(&mut window, "K", 0.99).1.starts_with("54 clusters"), "of the training trips");
}

#[test]
fn no_tooltip_of_a_slider_covers_its_panel() {
    let (_scratch, mut window) = forks("Places");
    let track = window.0.get_by_role_and_label(Role::Slider, "ε").rect();
    let field = window.0.get_by_label("ε as a number").rect();
    for at in [track.center(), field.center(), egui::pos2(track.left() + 3.0, field.center().y)] {
        window.0.hover_at(at);
        window.0.run_steps(30);
        let tip = window.0.get_by_label_contains("slow fixes reach further").rect();
        assert!(tip.left() > track.right(), "{tip:?}");
    }
}

#[test]
fn tracing_goes_on_where_it_stopped_and_leaves_nothing_in_the_cache() {
    let scratch = Scratch::with(&[("trips.csv", &forking_trips(60, 12))]);
    let data = Data::open(&[scratch.path("trips.csv")]).unwrap();
    let method = |eps_m| Method::Dbscan { eps_m, min_pts: 5, per: Per::All };
    let scale = SliderScale { range: 1.0..=10_000.0, is_logarithmic: true, is_whole: false };
    let request = |fixes| CurveRequest::places("eps", scale.clone(), fixes, method);
    let [mut stopped, mut whole] = [(); 2].map(|()| [RangeCurve::new(request(720))]);
    let stop =
        |so_far: &[RangeCurve]| if so_far[0].has_shape() { Err(Error::Cancelled) } else { Ok(()) };
    assert!(trace(data.analysis(), &mut stopped, stop).is_err());
    let values: Vec<_> = stopped[0].points.iter().map(|point| point.value).collect();
    assert_eq!(values, [1.0, 10.0, 100.0, 1000.0, 10_000.0]);
    for curves in [&mut stopped, &mut whole] {
        trace(data.analysis(), curves, |_| Ok(())).unwrap();
    }
    assert!(stopped == whole && whole[0].points.len() == 33);

    let token = CancelToken::default();
    data.analysis().with_token(&token).places(method(100.0)).unwrap();
    assert!(token.stages().iter().any(|&(stage, _)| stage == "cluster"));

    let mut of_millions = [RangeCurve::new(request(5_000_000))];
    trace(data.analysis(), &mut of_millions, |_| Ok(())).unwrap();
    assert!(of_millions[0].request.is_costly && of_millions[0].points.len() == 9);
}
