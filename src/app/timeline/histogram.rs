//! The bars of activity along the recording, which zoom, and the brush on them.

use egui::accesskit::Role;
use egui::{
    Align2, CursorIcon, EventFilter, Key, Rect, Response, Sense, StrokeKind, Ui, WidgetInfo, pos2,
};
use jiff::tz::TimeZone;

use super::player::Player;
use crate::app::context::ViewContext;
use crate::app::theme::{self, GAP_M, GAP_XS, SMALL_TEXT, regular, tokens};
use crate::core::numbers::counted;
use crate::core::scene::time::Activity;
use crate::core::scene::time::calendar::TimeStep;
use crate::core::scene::{ProjectedData, palette};
use crate::core::{Lane, Query, Staged, WeekHours};

/// In points.
const NARROWEST_BAR: f32 = 3.0;
const GRIP: f32 = 5.0;
const SHORTEST_VIEW_MS: f64 = 20_000.0;

#[derive(Default)]
pub(super) struct Histogram {
    /// `None` shows the whole recording.
    zoomed_ms: Option<[f64; 2]>,
    counting: Query<(Staged<ProjectedData>, [i64; 2], u32, WeekHours), Activity>,
    drag: Option<Drag>,
}

#[derive(Clone, Copy)]
enum Drag {
    /// One end of the brush follows the pointer, and the other stays at this time.
    From(i64),
    /// The brush is held so far after its start.
    Whole(i64),
}

/// Between times and places on the screen.
#[derive(Clone, Copy)]
struct Scale {
    rect: Rect,
    span_ms: [f64; 2],
}

impl Scale {
    fn ms_per_point(self) -> f64 {
        (self.span_ms[1] - self.span_ms[0]) / f64::from(self.rect.width().max(1.0))
    }

    /// Far off the bars it stops, as no painter takes any number.
    fn x(self, ms: i64) -> f32 {
        let points = (ms as f64 - self.span_ms[0]) / self.ms_per_point();
        self.rect.left() + (points as f32).clamp(-100.0, self.rect.width() + 100.0)
    }

    fn ms(self, x: f32) -> i64 {
        let within = self.rect.x_range().clamp(x) - self.rect.left();
        (self.span_ms[0] + f64::from(within) * self.ms_per_point()) as i64
    }
}

impl Histogram {
    /// Fills the space that is left. Returns whether the brush is being dragged.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cx: &mut ViewContext,
        whole_ms: [i64; 2],
        player: &mut Player,
    ) -> bool {
        let (all, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Activity"));
        let rect = all.with_max_y(all.bottom() - GAP_M);
        let span_ms = self.zoom(ui, (&response, rect), whole_ms, cx.view.time.span_ms);
        let (scale, zone) = (Scale { rect, span_ms }, cx.projected.summary.zone());
        let most = (rect.width() / NARROWEST_BAR).max(1.0) as u32;
        let request = (cx.projected.clone(), span_ms.map(|ms| ms as i64), most, cx.view.time.hours);
        self.counting.ask(
            (cx.worker, Lane::Drawing),
            request,
            |(projected, span_ms, most, hours), _, _| {
                Ok(Activity::new(
                    &projected.data,
                    (*span_ms, &projected.summary.zone()),
                    (*most).into(),
                    *hours,
                ))
            },
        );
        let Some(activity) = self.counting.value() else { return false };

        let brush = &mut cx.view.time.span_ms;
        drag(ui, &response, (scale, activity), &mut self.drag, brush);
        if response.has_focus() {
            step_by_keys(ui, &response, (scale, activity), brush);
        }
        let clicked_ms = response
            .interact_pointer_pos()
            .filter(|_| response.clicked())
            .map(|pos| scale.ms(pos.x));
        if clicked_ms.is_some_and(|ms| !player.seek_in_recording(cx.view, ms)) {
            cx.view.time.span_ms = None;
        }
        paint(ui, (scale, activity), cx.view.time.span_ms, &zone);
        if let Some(x) = player.time_in_recording(cx.view).map(|ms| scale.x(ms)) {
            ui.painter_at(all).vline(x, rect.y_range(), (2.0, tokens(ui).strong));
        }
        let pointed = response.hover_pos().and_then(|pos| activity.step_at(scale.ms(pos.x)));
        if let Some(step) = pointed.filter(|_| self.drag.is_none()) {
            let when = activity.step.moment(activity.edges_ms[step], &zone);
            response.on_hover_text_at_pointer(format!(
                "{when}: {}",
                counted(activity.counts[step][0], "fix")
            ));
        }
        self.drag.is_some()
    }

    /// Follows the wheel and the keys, and returns the span in view.
    fn zoom(
        &mut self,
        ui: &Ui,
        (response, rect): (&Response, Rect),
        whole_ms: [i64; 2],
        brush: Option<[i64; 2]>,
    ) -> [f64; 2] {
        let margin = ((whole_ms[1] - whole_ms[0]) as f64 / 200.0).max(1000.0);
        let whole = [whole_ms[0] as f64 - margin, whole_ms[1] as f64 + margin];
        let [start, end] = self.zoomed_ms.filter(|_| !response.double_clicked()).unwrap_or(whole);
        let before = Scale { rect, span_ms: [start, end] };
        let (wheel, pinch, keys) = ui.input(|input| {
            let more = input.num_presses(Key::Plus) + input.num_presses(Key::Equals);
            (
                input.smooth_scroll_delta,
                input.zoom_delta(),
                more as f32 - input.num_presses(Key::Minus) as f32,
            )
        });
        let (fixed_ms, factor, slide) = match response.hover_pos() {
            _ if response.has_focus() && keys != 0.0 => (
                brush.map_or(start.midpoint(end), |[a, b]| a.midpoint(b) as f64),
                (-keys).exp2(),
                0.0,
            ),
            Some(pos) => (before.ms(pos.x) as f64, (-wheel.y / 80.0).exp2() / pinch, -wheel.x),
            None => (start, 1.0, 0.0),
        };
        let length =
            ((end - start) * f64::from(factor)).max(SHORTEST_VIEW_MS).min(whole[1] - whole[0]);
        let first = fixed_ms - (fixed_ms - start) * length / (end - start)
            + f64::from(slide) * before.ms_per_point();
        let first = first.min(whole[1] - length).max(whole[0]);
        self.zoomed_ms =
            (length < 0.999 * (whole[1] - whole[0])).then_some([first, first + length]);
        self.zoomed_ms.unwrap_or(whole)
    }
}

/// Its ends go to the edges of the bars.
fn drag(
    ui: &Ui,
    response: &Response,
    (scale, activity): (Scale, &Activity),
    held: &mut Option<Drag>,
    brush: &mut Option<[i64; 2]>,
) {
    let grip = |x: f32| match *brush {
        Some([start, end])
            if (scale.x(start) - x).abs().min((scale.x(end) - x).abs())
                < GRIP.min((scale.x(end) - scale.x(start)) / 3.0) =>
        {
            Some(Drag::From(if scale.ms(x) < start.midpoint(end) { end } else { start }))
        }
        Some([start, end]) if (start..end).contains(&scale.ms(x)) => {
            Some(Drag::Whole(scale.ms(x) - start))
        }
        _ => None,
    };
    if let Some(pos) = response.hover_pos() {
        ui.set_cursor_icon(match held.or(grip(pos.x)) {
            Some(Drag::From(_)) => CursorIcon::ResizeHorizontal,
            Some(Drag::Whole(_)) => CursorIcon::Grab,
            None => CursorIcon::Crosshair,
        });
    }
    if let Some(origin) =
        ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started())
    {
        *held = grip(origin.x).or(Some(Drag::From(activity.nearest_edge(scale.ms(origin.x)))));
    }
    match held.zip(response.interact_pointer_pos().map(|pos| scale.ms(pos.x))) {
        Some((Drag::From(fixed), ms)) => {
            let other = activity.nearest_edge(ms);
            *brush = (other != fixed).then_some([fixed.min(other), fixed.max(other)]).or(*brush);
        }
        Some((Drag::Whole(after), ms)) => {
            let start = activity.nearest_edge(ms - after);
            *brush = brush.map(|[first, last]| [start, start + last - first]);
        }
        None => {}
    }
    held.take_if(|_| !response.dragged());
}

/// The arrows move the brush by a bar, and with Shift its end. Delete takes it away.
fn step_by_keys(
    ui: &Ui,
    response: &Response,
    (scale, activity): (Scale, &Activity),
    brush: &mut Option<[i64; 2]>,
) {
    let arrows = EventFilter { horizontal_arrows: true, ..EventFilter::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
    let presses = |key| ui.input(|input| input.num_presses(key)) as i64;
    let (steps, bar_ms) = (presses(Key::ArrowRight) - presses(Key::ArrowLeft), activity.step.0);
    let moved = |ms: i64| activity.nearest_edge(ms + steps * bar_ms);
    *brush = match *brush {
        _ if presses(Key::Delete) > 0 => None,
        unchanged if steps == 0 => unchanged,
        None => {
            let ends = [0.0, 0.1].map(|share| {
                activity.nearest_edge(scale.ms(scale.rect.lerp_inside([share, 0.0]).x))
            });
            Some([ends[0], ends[1].max(ends[0] + bar_ms)])
        }
        Some([start, end]) if ui.input(|input| input.modifiers.shift) => {
            Some([start, moved(end).max(start + bar_ms)])
        }
        Some([start, end]) => Some([moved(start), moved(start) + end - start]),
    };
}

fn paint(ui: &Ui, (scale, activity): (Scale, &Activity), brush: Option<[i64; 2]>, zone: &TimeZone) {
    let (t, rect) = (tokens(ui), scale.rect);
    let painter = ui.painter_at(rect.with_max_y(rect.bottom() + GAP_M + GAP_XS));
    let ticks = TimeStep::at_least(76.0 * scale.ms_per_point());
    for ms in ticks.edges(scale.span_ms.map(|ms| ms as i64), zone) {
        painter.vline(scale.x(ms), rect.top()..=rect.bottom() + GAP_M, (1.0, t.line));
        let (corner, font) = (pos2(scale.x(ms) + 3.0, rect.bottom()), regular(SMALL_TEXT - 1.5));
        (corner.x >= rect.left())
            .then(|| painter.text(corner, Align2::LEFT_TOP, ticks.label(ms, zone), font, t.weak));
    }
    let across = |[start, end]: [i64; 2]| {
        rect.with_min_x(scale.x(start)).with_max_x(scale.x(end).max(scale.x(start) + 1.0))
    };
    let chosen = brush.map_or(rect, across);
    if brush.is_some() {
        painter.rect(chosen, 2, t.accent.gamma_multiply(0.12), (1.0, t.accent), StrokeKind::Inside);
    }
    let top = activity.counts.iter().map(|counts| counts[0]).max().unwrap_or(0).max(1);
    let (lit, colours) = (
        painter.with_clip_rect(chosen),
        [t.weak.gamma_multiply(0.35), theme::colour(palette::hue(0, t.tone))],
    );
    for (&edges, counts) in activity.edges_ms.array_windows().zip(&activity.counts) {
        let bar = across(edges);
        let bar = bar.with_max_x(bar.right() - if bar.width() > 3.5 { 1.0 } else { 0.0 });
        for ((painter, colour), &fixes) in
            [&painter, &lit].into_iter().zip(colours).zip(counts).filter(|own| *own.1 > 0)
        {
            let height = ((rect.height() - 2.0) * fixes as f32 / top as f32).max(1.5);
            painter.rect_filled(bar.with_min_y(rect.bottom() - height), 0, colour);
        }
    }
    painter.hline(rect.x_range(), rect.bottom(), (1.0, t.line));
}
