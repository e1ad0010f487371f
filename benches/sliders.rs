//! What a slider move costs in the real window: from the pointer's move until the new picture.
//!
//! `cargo bench --bench sliders -- INPUT… [OPTIONS]` takes the window's own arguments. The time of
//! the graphics driver is not included, since no display is used.

#[path = "../tests/all/driver.rs"]
mod driver;

use std::time::Instant;

use clap::Parser;
use driver::Window;
use whither::app::Start;
use whither::basemap::{TileOptions, TileSource};
use whither::cli::Arguments;
use whither::worker::Lane;

/// A slider's name, and the shares of its length between which it is dragged.
type Drag = (&'static str, f32, f32);

const SLIDERS: [(&str, &[Drag]); 3] = [
    ("Places", &[("Eps", 0.3, 0.6), ("ε", 0.3, 0.6), ("ω", 0.3, 0.7), ("MinPts", 0.35, 0.65)]),
    ("Routes", &[("Clusters", 0.1, 0.4), ("Hours apart", 0.1, 1.0)]),
    ("Predict", &[("K", 0.1, 0.4), ("Threshold α", 0.1, 0.6), ("Clusters", 0.1, 0.4)]),
];
const MOVES: usize = 9;

fn main() {
    let Arguments { inputs, common, .. } =
        Arguments::parse_from(std::env::args().filter(|word| word != "--bench"));
    let inputs = if inputs.is_empty() { vec!["sample:harbour".into()] } else { inputs };
    let mut window = Window::open(Start {
        project: common.project(&inputs).unwrap(),
        drafts: None,
        tiles: TileOptions::new(TileSource::None, true),
    });
    for (workspace, sliders) in SLIDERS {
        let start = Instant::now();
        window.click(workspace);
        println!("{workspace}: all first results in {:.2} s", start.elapsed().as_secs_f64());
        for &(slider, from, to) in sliders {
            let point = |window: &Window, step: usize| {
                window.along(slider, from + (to - from) * step as f32 / MOVES as f32)
            };
            window.press(point(&window, 0), true);
            window.settle();
            let timed_move = |step| {
                window.0.hover_at(point(&window, step));
                let start = Instant::now();
                let took = window.wait_for(|lane| lane != Lane::Background) - start;
                window.settle();
                took.as_millis()
            };
            let mut costs: Vec<_> = (1..=MOVES).map(timed_move).collect();
            window.press(point(&window, MOVES), false);
            window.settle();
            window.click(&format!("Reset {slider}"));
            costs.sort_unstable();
            println!(
                "  {slider:12} median {:4} ms, slowest {:4} ms",
                costs[MOVES / 2],
                costs[MOVES - 1]
            );
        }
    }
}
