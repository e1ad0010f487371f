//! The real window without a display, driven by the names that a screen reader would say.

use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Event, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use whither::app::{App, Start};
use whither::worker::{Lane, Worker};

const FRAME: Duration = Duration::from_millis(16);

/// With what each frame so far has cost the window's thread.
pub struct Window(pub Harness<'static, Option<App>>, pub Vec<Duration>);

impl Window {
    pub fn open(start: Start) -> Self {
        let mut window = Self::begin(start);
        window.settle();
        window
    }

    /// Opens it, and does not wait for the data.
    pub fn begin(start: Start) -> Self {
        let mut start = Some(start);
        let frame = move |ui: &mut egui::Ui, app: &mut Option<App>| match app {
            Some(app) => app.show(ui),
            None => *app = start.take().map(|start| App::new(ui.ctx(), start)),
        };
        let builder = Harness::builder().with_size([1440.0, 900.0]).with_step_dt(1.0 / 30.0);
        Self(builder.build_ui_state(frame, None), Vec::new())
    }

    pub fn worker(&self) -> Worker {
        self.0.state().as_ref().unwrap().worker().clone()
    }

    /// All that the window's thread does for a frame, up to the triangles for the graphics driver.
    pub fn frame(&mut self) {
        let start = Instant::now();
        self.0.step();
        self.0.ctx.tessellate(self.0.output().shapes.clone(), 1.0);
        self.1.push(start.elapsed());
    }

    /// Draws frames until no job is under way.
    pub fn settle(&mut self) {
        self.wait_for(|_| true);
    }

    /// Draws frames until no job of the `awaited` lanes is under way, and returns when the last ended.
    pub fn wait_for(&mut self, awaited: fn(Lane) -> bool) -> Instant {
        let (start, worker, mut quiet_frames) = (Instant::now(), self.worker(), 0);
        let mut last_busy = start;
        // A result takes a frame to be collected, and may start the next job in the one after.
        while quiet_frames < 5 {
            let started = worker.jobs_started(awaited);
            let jobs = self.frame_when_due(awaited);
            quiet_frames += 1;
            if jobs > 0 || started != worker.jobs_started(awaited) {
                (quiet_frames, last_busy) = (0, Instant::now());
            }
            assert!(start.elapsed() < Duration::from_secs(600), "the window never comes to rest");
        }
        last_busy
    }

    /// Draws a frame, and returns how many `awaited` jobs were under way. As in a real window, the next is
    /// due with one of their results or with the screen's rate.
    pub fn frame_when_due(&mut self, awaited: fn(Lane) -> bool) -> usize {
        let (worker, start) = (self.worker(), Instant::now());
        let running = || worker.jobs().iter().filter(|job| awaited(job.lane)).count();
        self.frame();
        let jobs = running();
        while jobs > 0 && running() == jobs && start.elapsed() < FRAME {
            std::thread::sleep(Duration::from_micros(500));
        }
        jobs
    }

    pub fn click(&mut self, name: &str) {
        self.0.get_by_role_and_label(Role::Button, name).click();
        self.settle();
    }

    /// The point at `share` of a slider's length.
    pub fn along(&self, slider: &str, share: f32) -> Pos2 {
        self.0.get_by_role_and_label(Role::Slider, slider).rect().lerp_inside([share, 0.5])
    }

    pub fn press(&mut self, pos: Pos2, pressed: bool) {
        self.0.hover_at(pos);
        self.0.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
}
