//! The playback on the map: every object with its trail, and following one of them.

use egui::Ui;

use crate::app::context::ViewContext;
use crate::app::map::{MapCanvas, Picture};
use crate::app::theme::GAP_S;
use crate::app::timeline::PlaybackNow;
use crate::core::basemap::Tone;
use crate::core::numbers::counted;
use crate::core::scene::Viewport;
use crate::core::scene::raster::Shown;
use crate::core::scene::time::Mover;
use crate::core::{Dataset, Lane, Leg, Query};

#[derive(Default)]
pub(super) struct Moving {
    drawing: Query<(PlaybackNow, Viewport, Tone), (Picture, Vec<Mover>)>,
    pub follows: bool,
    /// The selected object in the last picture.
    pub selected: Option<Mover>,
}

impl Moving {
    /// Call it before the map. It finds the object of the selected `leg`, and takes the camera along.
    pub fn update(&mut self, cx: &mut ViewContext, leg: Option<&Leg>) {
        let (data, before): (&Dataset, _) = (&cx.projected.data, self.selected.take());
        self.drawing.newest(cx.worker);
        let drawn =
            self.drawing.last().filter(|((now, ..), _)| now.playback.projected == *cx.projected);
        let Some((leg, (_, (_, movers)))) =
            leg.zip(drawn).filter(|_| cx.view.playback.at_ms.is_some())
        else {
            return;
        };
        // Folded time shows an object many times over, and one file's trips may all have one object.
        let own =
            movers.iter().filter(|mover| data.leg_of(mover.fix).label.object == leg.label.object);
        let last_fix = before.map_or(leg.fixes.start, |mover| mover.fix);
        self.selected = own
            .min_by_key(|mover| (!leg.fixes.contains(&mover.fix), mover.fix.abs_diff(last_fix)))
            .copied();
        if let Some((mover, camera)) =
            self.selected.zip(cx.base.last_camera).filter(|_| self.follows)
        {
            cx.view.camera = Some(crate::core::scene::Camera {
                centre: mover.at,
                ..cx.view.camera.unwrap_or(camera)
            });
        }
    }

    /// Returns the last fix of the object under the pointer.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        canvas: &MapCanvas,
        cx: &ViewContext,
        now: PlaybackNow,
    ) -> Option<usize> {
        let (ctx, t) = (ui.ctx().clone(), canvas.tokens);
        let request = (now, Picture::viewport(canvas), t.tone);
        self.drawing.ask(
            (cx.worker, Lane::Drawing),
            request,
            move |(now, viewport, tone), _, _| {
                let frame = now.playback.frame(now.at_ms, now.trail_s, *tone);
                Ok((
                    Picture::new(&ctx, (&frame.layer, &[]), Shown::default(), *viewport),
                    frame.movers,
                ))
            },
        );
        self.follows &= !canvas.response.dragged();
        let ((now, ..), (picture, movers)) = self.drawing.last()?;
        picture.paint(canvas);
        let names = cx.view.place_names.iter();
        canvas.labels(
            names.map(|one| (canvas.camera.aspect.project(one.position), GAP_S, &*one.name)),
        );
        canvas.title(ui, &now.playback.clock(now.at_ms), &counted(movers.len(), "object"), false);
        let pointer = canvas.pointer_position().filter(|_| now.playback.projected == *cx.projected);
        let away = |mover: &Mover| Some((canvas.at(mover.at).distance(pointer?), *mover));
        let near = movers.iter().filter_map(away).filter(|&(points, _)| points <= GAP_S + 2.0);
        let hovered = near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, mover)| mover);
        for (mover, colour) in [(hovered, t.strong), (self.selected, t.accent)] {
            mover.map(|mover| {
                canvas.painter.circle_stroke(canvas.at(mover.at), GAP_S, (2.0, colour))
            });
        }
        hovered.map(|mover| mover.fix)
    }
}
