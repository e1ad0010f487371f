//! Moving the camera to a goal smoothly, so that the user sees where that lies.

use egui::Ui;

use crate::core::scene::Camera;

const SECONDS: f32 = 0.6;

pub(super) struct Flight {
    goal: Camera,
    /// Where it began, and where it left the camera in the last frame.
    way: Option<[Camera; 2]>,
    share: f32,
}

impl Flight {
    pub fn to(goal: Camera) -> Self {
        Self { goal, way: None, share: 0.0 }
    }

    /// Moves the camera that is `shown` and the one that is `saved`. Returns whether it goes on.
    pub fn advance(
        &mut self,
        ui: &Ui,
        shown: &mut Camera,
        saved: &mut Option<Camera>,
        width: f32,
    ) -> bool {
        let [start, last] = self.way.get_or_insert([*shown; 2]);
        if shown != last {
            return false;
        }
        self.share = (self.share + ui.input(|input| input.stable_dt) / SECONDS).min(1.0);
        let (goal, eased) =
            (self.goal.in_aspect(shown.aspect), egui::emath::easing::cubic_in_out(self.share));
        *last = if self.share < 1.0 { start.towards(goal, eased.into(), width) } else { goal };
        (*shown, *saved) = (*last, Some(*last));
        ui.request_repaint();
        self.share < 1.0
    }
}
