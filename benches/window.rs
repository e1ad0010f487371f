//! Drives the real window without a display, and prints what it costs as JSON.
//!
//! `cargo bench --bench window -- TRIAL WORKSPACES INPUT… [OPTIONS]` takes the window's own inputs
//! and options. TRIAL is `sliders`, `tour`, `cancel`, `time`, `replay` or `preview`, and WORKSPACES a list such as `Places,Routes`.
//! The time of the graphics driver is not included. `benches/run` runs all that the docs report.

#[path = "../tests/all/driver.rs"]
mod driver;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use clap::Parser;
use driver::Window;
use egui::Key;
use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;
use serde_json::{Map, Value, json};
use whither::app::Start;
use whither::basemap::{TileOptions, TileSource};
use whither::cli::Arguments;
use whither::core::scene::places::PlacePreview;
use whither::core::scene::{Camera, ProjectedData, Viewport};
use whither::core::{CancelToken, Data, PlaceMethod, Predictor};
use whither::numbers::quantile;
use whither::worker::Lane;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A workspace, a slider's name, and the shares of its length between which it is dragged.
const SLIDERS: [(&str, &str, f32, f32); 9] = [
    ("Places", "Eps", 0.3, 0.6),
    ("Places", "ε", 0.3, 0.6),
    ("Places", "ω", 0.3, 0.7),
    ("Places", "MinPts", 0.35, 0.65),
    ("Routes", "Clusters", 0.1, 0.4),
    ("Routes", "Hours apart", 0.1, 1.0),
    ("Predict", "K", 0.1, 0.4),
    ("Predict", "Threshold α", 0.1, 0.6),
    ("Predict", "Clusters", 0.1, 0.4),
];
const MOVES: usize = 9;

fn main() {
    let mut words: Vec<_> = std::env::args().filter(|word| word != "--bench").collect();
    if words.len() == 1 {
        words.extend(["sliders", "Places,Routes", "sample:city"].map(String::from));
    }
    let (trial, workspaces) = (words.remove(1), words.remove(1));
    let workspaces: Vec<_> = workspaces.split(',').collect();
    let Arguments { inputs, common, .. } = Arguments::parse_from(words);
    let start = || Start {
        project: common.project(&inputs).unwrap(),
        drafts: None,
        preferences: None,
        tiles: TileOptions::new(TileSource::None, true),
    };
    let result = match &*trial {
        "sliders" => sliders(Window::open(start()), &workspaces),
        "tour" => tour(start(), &workspaces),
        "cancel" => cancel(start, &workspaces),
        "time" => time(Window::open(start())),
        "replay" => replay(start),
        "preview" => preview(start()),
        _ => panic!("the trials are sliders, tour, cancel, time, replay and preview"),
    };
    println!("{result:#}");
}

fn seconds(durations: &mut [Duration], share: f64) -> f64 {
    quantile(durations, share).unwrap().as_secs_f64()
}

/// The time from what `act` does until the picture that answers it.
fn picture(window: &mut Window, act: impl FnOnce(&mut Window)) -> Duration {
    act(window);
    let start = Instant::now();
    let took = window.wait_for(|lane| !matches!(lane, Lane::Background(_) | Lane::Idle(_))) - start;
    window.settle();
    took
}

/// The time until the work that `act` starts has been drawn for the first time, as a preview or whole.
fn first_picture(window: &mut Window, act: impl FnOnce(&mut Window)) -> Duration {
    let (worker, is_drawing) = (window.worker(), |lane| lane == Lane::Drawing);
    let (before, start) = (worker.jobs_started(is_drawing), Instant::now());
    act(window);
    while worker.jobs_started(is_drawing) == before && start.elapsed() < Duration::from_secs(60) {
        window.frame_when_due(|lane| !matches!(lane, Lane::Idle(_)));
    }
    while worker.jobs().iter().any(|job| is_drawing(job.lane)) {
        window.frame_when_due(is_drawing);
    }
    let took = start.elapsed();
    window.settle();
    took
}

/// Moves the sliders of the workspaces that are `wanted`, or single ones.
fn sliders(mut window: Window, wanted: &[&str]) -> Value {
    let mut moves = Map::new();
    for (workspace, slider, from, to) in
        SLIDERS.into_iter().filter(|one| wanted.contains(&one.0) || wanted.contains(&one.1))
    {
        window.click(workspace);
        let point = |window: &Window, step: usize| {
            window.along(slider, from + (to - from) * step as f32 / MOVES as f32)
        };
        window.press(point(&window, 0), true);
        window.settle();
        let timed = |step| {
            let hover = |window: &mut Window| window.0.hover_at(point(window, step));
            if workspace == "Places" {
                first_picture(&mut window, hover)
            } else {
                picture(&mut window, hover)
            }
        };
        let mut costs: Vec<_> = (1..=MOVES).map(timed).collect();
        window.press(point(&window, MOVES), false);
        window.settle();
        window.click(&format!("Reset {slider}"));
        let costs =
            json!({ "median_s": seconds(&mut costs, 0.5), "slowest_s": seconds(&mut costs, 1.0) });
        moves.insert(format!("{workspace}: {slider}"), costs);
    }
    json!({ "moves": moves, "frames": frames(&mut window) })
}

/// Moves brushes of three sizes and steps the playback. Then it counts the repaints of a paused window.
fn time(mut window: Window) -> Value {
    let mut moves = Map::new();
    let mut note = |name: &str, mut costs: Vec<Duration>| {
        let costs =
            json!({ "median_s": seconds(&mut costs, 0.5), "slowest_s": seconds(&mut costs, 1.0) });
        moves.insert(name.into(), costs);
    };
    let mut brush =
        |name: &str, (on, from, to): (&str, [f32; 2], [f32; 2]), held: Option<[f32; 2]>| {
            let rect = window.0.get_by_label(on).rect();
            let mut point = rect.lerp_inside(to);
            window.press(rect.lerp_inside(from), true);
            window.settle();
            window.0.hover_at(point);
            window.settle();
            if let Some(held) = held {
                window.press(point, false);
                window.settle();
                point = rect.lerp_inside(held);
                window.press(point, true);
                window.settle();
            }
            let step = |_| {
                point.x += rect.width() / 23.0;
                picture(&mut window, |window| window.0.hover_at(point))
            };
            note(&format!("brush {name}"), (0..MOVES).map(step).collect());
            note(
                &format!("brush {name}, let go"),
                vec![picture(&mut window, |window| window.press(point, false))],
            );
            window.click("Show all times");
        };
    brush("of a day", ("Activity", [0.1, 0.5], [0.142, 0.5]), Some([0.12, 0.5]));
    brush("of half the time", ("Activity", [0.02, 0.5], [0.52, 0.5]), Some([0.1, 0.5]));
    brush("of hours on weekdays", ("Weekdays by hours", [0.3, 0.05], [0.4, 0.55]), None);

    for (name, fold) in [("playback", "As recorded"), ("playback as one day", "As one day")] {
        window.0.key_press(Key::Space);
        window.frame();
        window.click("Pause");
        window.0.get_by_label("Fold time").click();
        window.settle();
        window.click(fold);
        let point = window.along("Position", 0.4);
        window.press(point, true);
        window.press(point, false);
        window.0.key_press(Key::Escape);
        window.settle();
        let step = |_| picture(&mut window, |window| window.0.key_press(Key::ArrowRight));
        note(name, (0..3 * MOVES).map(step).collect());
    }
    json!({ "moves": moves, "idle_repaints": idle_repaints(&mut window) })
}

/// The time until the first replay shows its forecast, beside that of training `neighbours` alone on the same trips.
fn replay(start: impl Fn() -> Start) -> Value {
    let training_s = {
        let data = Data::of_project(start().project, &CancelToken::default()).unwrap();
        let (trips, began) = (data.analysis().fold(0).unwrap().training, Instant::now());
        data.analysis().train(&trips, &[Predictor::Neighbours]).unwrap();
        began.elapsed().as_secs_f64()
    };
    let mut window = Window::open(start());
    window.0.get_by_role_and_label(Role::Button, "Predict").click();
    let began = Instant::now();
    while window.0.query_by_label("Show the past trips").is_none() {
        assert!(began.elapsed() < Duration::from_secs(600), "no replay appears");
        window.frame();
        std::thread::sleep(Duration::from_millis(16));
    }
    json!({ "training_s": training_s, "replay_s": began.elapsed().as_secs_f64() })
}

/// How the previews of the main region match the exact places, at first values.
fn preview(start: Start) -> Value {
    let data = Data::of_project(start.project, &CancelToken::default()).unwrap();
    let (analysis, pixels) = (data.analysis(), [480, 560]);
    let region = ProjectedData::of(analysis).unwrap().main_region;
    let camera = Camera::framing(region, pixels.map(|side| side as f32));
    let matched = |method: PlaceMethod| {
        let method = analysis.method(method).unwrap();
        let preview =
            PlacePreview::of(analysis, method, Viewport { camera, pixels, pixels_per_point: 1.0 });
        let (preview, exact) = (preview.unwrap(), analysis.places(method).unwrap());
        let own = Option::as_ref(&preview).expect("the data is large enough for a preview");
        (
            method.name().into(),
            json!({ "stride": own.stride, "agreement": own.agreement(&exact.clustering) }),
        )
    };
    Map::from_iter([PlaceMethod::Dbscan, PlaceMethod::DDbscan].map(matched)).into()
}

fn idle_repaints(window: &mut Window) -> usize {
    window.0.remove_cursor();
    (0..60).for_each(|_| window.frame());
    let repaints = (0..60).filter(|_| {
        window.frame();
        window.0.ctx.has_requested_repaint()
    });
    repaints.count()
}

fn frames(window: &mut Window) -> Value {
    let costs = &mut window.1;
    json!({ "count": costs.len(), "median_s": seconds(costs, 0.5), "p99_s": seconds(costs, 0.99), "slowest_s": seconds(costs, 1.0) })
}

/// Of this process so far, where Linux tells it.
fn peak_gb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: f64 = status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024.0 / 1e9)
}

/// Opens the data, pans and zooms, visits the workspaces, filters, and rests.
fn tour(start: Start, workspaces: &[&str]) -> Value {
    let (mut steps, began) = (Map::new(), Instant::now());
    let mut window = Window::open(start);
    steps.insert("open".into(), began.elapsed().as_secs_f64().into());
    let mut step = |name: &str, act: &dyn Fn(&mut Window)| {
        steps.insert(name.into(), picture(&mut window, act).as_secs_f64().into());
    };
    let click = |window: &mut Window, name: &str| {
        window.0.get_by_role_and_label(Role::Button, name).click()
    };
    step("pan", &|window| {
        window.0.get_by_label("Map 1").focus();
        (0..2).for_each(|_| window.frame());
        window.0.key_press(Key::ArrowRight);
    });
    step("zoom", &|window| click(window, "Zoom in"));
    workspaces.iter().for_each(|workspace| step(workspace, &|window| click(window, workspace)));
    step("back to Trips", &|window| click(window, "Trips"));
    let peak_gb = peak_gb();
    step("filter", &|window| {
        let point = window.along("Fewest fixes", 0.5);
        window.press(point, true);
        window.press(point, false);
    });
    json!({ "steps_s": steps, "peak_before_filter_gb": peak_gb, "frames": frames(&mut window), "idle_repaints": idle_repaints(&mut window) })
}

/// Cancels later and later until the work gets done. Gives the longest wait in each activity.
fn cancel(start: impl Fn() -> Start, workspaces: &[&str]) -> Value {
    let mut waits = BTreeMap::<&str, f64>::new();
    let delays = || std::iter::successors(Some(0.02), |delay_s| Some(delay_s * 1.3));
    for delay_s in delays() {
        if !interrupt(&mut Window::begin(start()), delay_s, &mut waits) {
            break;
        }
    }
    let mut window = Window::open(start());
    for workspace in workspaces {
        window.0.get_by_role_and_label(Role::Button, workspace).click();
        for delay_s in delays() {
            if !interrupt(&mut window, delay_s, &mut waits) {
                break;
            }
            // Cancelling one job may let the next begin.
            while interrupt(&mut window, 0.0, &mut waits) {}
            let buttons = window.0.query_all_by_label("Run again").count();
            for _ in 0..buttons {
                window.0.query_all_by_label("Run again").take(1).for_each(|button| button.click());
                (0..2).for_each(|_| window.frame());
            }
        }
    }
    json!({ "longest_wait_s": waits })
}

/// Cancels after the delay, and notes how long each job took to end. Says whether any was under way.
fn interrupt(window: &mut Window, delay_s: f64, waits: &mut BTreeMap<&str, f64>) -> bool {
    let (start, worker) = (Instant::now(), window.worker());
    let jobs = || worker.jobs().into_iter().filter(|job| job.lane != Lane::Drawing);
    let mut frames = 0;
    while frames < 3 || start.elapsed().as_secs_f64() < delay_s {
        window.frame();
        frames += 1;
        std::thread::sleep(Duration::from_millis(4));
    }
    let mut cancelled: Vec<_> =
        jobs().map(|job| (job.token.progress().0, std::sync::Arc::downgrade(&job))).collect();
    let (was_busy, clicked) = (!cancelled.is_empty(), Instant::now());
    worker.cancel();
    while !cancelled.is_empty() {
        std::thread::sleep(Duration::from_micros(500));
        for (activity, _) in cancelled.extract_if(.., |(_, job)| job.strong_count() == 0) {
            let wait_s = waits.entry(activity).or_default();
            *wait_s = wait_s.max(clicked.elapsed().as_secs_f64());
        }
    }
    was_busy
}
