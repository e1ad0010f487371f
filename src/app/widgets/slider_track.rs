//! How a slider looks: its track, the curve behind it, and its tooltip.

use egui::{
    Align2, Color32, Mesh, Painter, Pos2, Rect, RectAlign, Response, RichText, Sense, Tooltip, Ui,
    pos2, vec2,
};

use super::slider_curves::ShownCurve;
use super::{note, row};
use crate::app::theme::{self, GAP_L, GAP_S, GAP_XS, SMALL_TEXT, Tokens, tokens};
use crate::core::scene::palette;
use crate::core::scene::range_curve::{CurveKind, RangeCurve, SliderScale};

pub(super) const HANDLE_RADIUS: f32 = 6.4;
const CURVE_HEIGHT: f32 = 22.0;

/// Shows a tooltip beside the control's panel, where it covers no other control.
pub fn tip_beside(ui: &Ui, control: &Response, contents: impl FnOnce(&mut Ui)) {
    let across = Rect::from_x_y_ranges(ui.clip_rect().x_range(), control.rect.y_range());
    let mut tooltip = Tooltip::for_enabled(control);
    let others = &[RectAlign::RIGHT_END, RectAlign::LEFT_START, RectAlign::LEFT_END];
    tooltip.popup =
        tooltip.popup.anchor(across).align(RectAlign::RIGHT_START).align_alternatives(others);
    tooltip.show(|ui| {
        ui.set_max_width(ui.spacing().tooltip_width);
        contents(ui);
    });
}

/// The colours of a curve's area, its line and its marks.
fn colours(t: &Tokens) -> [Color32; 3] {
    let [line, mark] = [4, 2].map(|hue| theme::colour(palette::hue(hue, t.tone)));
    [t.weak.gamma_multiply(0.22), line, mark]
}

pub fn curve_legend(ui: &mut Ui, kind: CurveKind) {
    let t = tokens(ui);
    let legend = row(ui, GAP_L, |ui| {
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().interact_size.y) = (GAP_XS, GAP_L);
        for ((name, colour), height) in
            kind.legend().into_iter().zip(colours(t)).zip([GAP_S, 1.5, 3.0])
        {
            let (rect, _) = ui.allocate_exact_size(vec2(GAP_S + 2.0, height), Sense::hover());
            ui.painter().rect_filled(rect, 1, colour);
            ui.label(RichText::new(name).size(SMALL_TEXT - 1.0).color(t.weak));
            ui.add_space(2.0);
        }
    });
    tip_beside(ui, &legend.response, |ui| drop(ui.label(kind.explanation())));
}

pub(super) struct Track<'a> {
    pub scale: &'a SliderScale,
    pub unit: &'a str,
    /// With one, there is room for it from the start, so that nothing moves when it comes.
    pub behind: Option<ShownCurve<'a>>,
}

impl Track<'_> {
    pub fn height(&self) -> f32 {
        if self.behind.is_some() { CURVE_HEIGHT + GAP_S + 2.0 } else { GAP_L }
    }

    /// On the middle of the rail.
    fn at(&self, rect: Rect, value: f64) -> Pos2 {
        let along = rect.x_range().shrink(HANDLE_RADIUS);
        pos2(egui::lerp(along, self.scale.share_of(value)), rect.bottom() - GAP_S)
    }

    pub fn paint(&self, ui: &Ui, slider: &Response, value: f64) {
        let (t, painter, handle) = (tokens(ui), ui.painter(), self.at(slider.rect, value));
        let rail = Rect::from_x_y_ranges(slider.rect.x_range(), handle.y - 2.0..=handle.y + 2.0);
        painter.rect_filled(rail, 2, t.hovered);
        painter.rect_filled(rail.with_max_x(handle.x), 2, t.accent);
        if let Some(ShownCurve { curve: Some(curve), is_stale }) = self.behind {
            let mut painter = painter.clone();
            painter.multiply_opacity(if is_stale { 0.35 } else { 1.0 });
            self.paint_curve(&painter, slider.rect, curve, t);
        }
        if let Some((_, at)) = self.pointed(slider) {
            let x = self.at(slider.rect, at).x;
            painter.vline(x, slider.rect.top()..=rail.top(), (1.0, t.strong));
        }
        let is_lit = slider.hovered() || slider.dragged() || slider.has_focus();
        let fill = if is_lit { t.accent } else { t.hovered };
        painter.circle(handle, HANDLE_RADIUS, fill, (2.0, t.accent));
    }

    fn paint_curve(&self, painter: &Painter, rect: Rect, curve: &RangeCurve, t: &Tokens) {
        let ([fill, line, mark], mut area) = (colours(t), Mesh::default());
        let above =
            |value, height: f32| self.at(rect, value) - vec2(0.0, 2.0 + height * CURVE_HEIGHT);
        for (point, height) in curve.points.iter().zip(curve.heights()) {
            let first = area.vertices.len() as u32;
            [0.0, height]
                .into_iter()
                .for_each(|up| area.colored_vertex(above(point.value, up), fill));
            if first > 0 {
                area.add_triangle(first - 2, first - 1, first);
                area.add_triangle(first - 1, first, first + 1);
            }
        }
        // A mesh has hard edges, which the line smooths.
        let top: Vec<_> =
            area.vertices.iter().skip(1).step_by(2).map(|corner| corner.pos).collect();
        painter.add(area);
        painter.line(top, (1.0, t.weak.gamma_multiply(0.6)));
        for run in curve.points.chunk_by(|a, b| a.share + b.share > 0.0) {
            painter.line(
                run.iter().map(|point| above(point.value, point.share as f32)).collect(),
                (1.3, line),
            );
        }
        for stretch in curve.stable() {
            let [from, to] = [stretch.start(), stretch.end()].map(|&value| self.at(rect, value));
            let size = vec2(to.x - from.x + 3.0, 3.0);
            painter.rect_filled(
                Align2::LEFT_TOP.anchor_size(from + vec2(-1.5, 4.0), size),
                1,
                mark,
            );
        }
    }

    fn fresh(&self) -> Option<&RangeCurve> {
        self.behind.filter(|shown| !shown.is_stale)?.curve
    }

    /// What the curve says under the pointer, and at which value.
    fn pointed(&self, slider: &Response) -> Option<(String, f64)> {
        let (curve, pointer) = (self.fresh()?, slider.hover_pos().filter(|_| !slider.dragged())?);
        let along = slider.rect.x_range().shrink(HANDLE_RADIUS);
        let point = curve.nearest(egui::remap(pointer.x, along, 0.0..=1.0))?;
        Some((curve.reading(point), point.value))
    }

    fn with_unit(&self, value: impl std::fmt::Display) -> String {
        format!("{value} {}", self.unit).trim_end().into()
    }

    /// Such as `Marked as stable: 3 to 12 m.`
    pub fn marks_in_words(&self) -> Option<String> {
        let curve = self.fresh()?;
        let words = |stretch: std::ops::RangeInclusive<f64>| match stretch.into_inner() {
            (from, to) if from == to => from.to_string(),
            (from, to) => format!("{from} to {to}"),
        };
        let all: Vec<_> = curve.stable().into_iter().map(words).collect();
        let name = curve.request.kind().legend()[2];
        (!all.is_empty()).then(|| format!("Marked as {name}: {}.", self.with_unit(all.join(", "))))
    }

    pub fn tooltip(&self, ui: &mut Ui, slider: &Response, tip: &str) {
        let Some((reading, value)) = self.pointed(slider) else { return drop(ui.label(tip)) };
        let reading = RichText::new(format!("At {}: {reading}.", self.with_unit(value)));
        ui.label(reading.color(tokens(ui).strong));
        self.marks_in_words().map(|marks| ui.label(marks));
        ui.add_space(GAP_XS);
        note(ui, tip);
    }
}
