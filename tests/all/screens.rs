//! Pictures of the main screens, held to those in `tests/snapshots`.
//!
//! They need a graphics driver, and were drawn by Mesa's software Vulkan, so they are ignored unless
//! asked for: `cargo test --test all screens -- --ignored`. `UPDATE_SNAPSHOTS=1` renews them.

use egui::{Key, Rect, pos2, vec2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{SnapshotOptions, SnapshotResults};

use crate::driver::Window;
use crate::gestures::opened;

fn look(window: &mut Window, name: &str, results: &mut SnapshotResults) {
    window.0.set_size(vec2(1280.0, 720.0));
    window.0.remove_cursor();
    window.settle();
    (0..20).for_each(|_| window.frame());
    // The status bar tells how long the work took.
    window.0.mask(Rect::from_min_max(pos2(0.0, 693.0), pos2(400.0, 720.0)));
    // A path is that of the working folder.
    if let Some(path) = window.0.query_by_label("Figure's file").map(|field| field.rect()) {
        window.0.mask(path);
    }
    // Vector widths round differently, which moves a few dots.
    let options = SnapshotOptions::new().threshold(2.0).max_failed_pixels(1500);
    results.add(window.0.try_snapshot_options(name, &options));
}

#[test]
#[ignore = "needs a graphics driver"]
fn the_main_screens_look_as_they_did() {
    let (mut window, mut results) = (opened(&[]), SnapshotResults::new());
    look(&mut window, "welcome", &mut results);
    window = opened(&["sample:city".into()]);
    for (workspace, name) in [
        ("Trips", "trips"),
        ("Places", "places"),
        ("Routes", "routes"),
        ("Predict", "predict"),
        ("Figure", "figure"),
    ] {
        window.click(workspace);
        look(&mut window, name, &mut results);
        window.control(Key::T);
    }
    window.click("Trips");
    window.0.key_press(Key::Space);
    window.frame();
    window.click("Pause");
    window.choose("Fold time", "As one day");
    window.drag("Position", 0.35);
    look(&mut window, "playback", &mut results);
    window.control(Key::T);
    ["Routes", "Flows", "Matrix"].into_iter().for_each(|name| window.click(name));
    look(&mut window, "flows", &mut results);
}
