//! The card of one cluster: a small map, its count, its usual trip and its hours.

use egui::{Align2, Rect, Response, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};

use super::arrows::draw_arrows;
use crate::app::map::MapCanvas;
use crate::app::theme::{
    self, GAP_M, GAP_S, GAP_XS, RADIUS, SMALL_TEXT, TEXT, bold, regular, tokens,
};
use crate::core::numbers::counted;
use crate::core::scene::routes::RouteMap;
use crate::core::scene::{Camera, ProjectedData, palette};

pub(super) const HEIGHT: f32 = 72.0;
/// A small map shows the central trips of this many clusters for context, by this many points each.
const CONTEXT_LINES: usize = 40;
const CONTEXT_POINTS: usize = 32;

pub(super) struct Card<'a> {
    pub map: &'a RouteMap,
    pub projected: &'a ProjectedData,
    pub cluster: usize,
    /// The clusters of the list, largest first.
    pub listed: &'a [usize],
}

/// All that a card shows, for a screen reader and for the map's tooltip.
pub(super) fn description(map: &RouteMap, cluster: usize) -> String {
    let hours = map.usual_hours(cluster).map(|hours| format!(", {hours}")).unwrap_or_default();
    format!("{}, usually {}{hours}", map.key(cluster), map.usual_trip(cluster))
}

impl Card<'_> {
    pub fn paint(&self, ui: &Ui, response: &Response, is_selected: bool, is_hovered: bool) {
        let (&Self { map, cluster, .. }, t, painter) = (self, tokens(ui), ui.painter());
        let (fill, edge) = match (is_selected, is_hovered) {
            (true, _) => (t.tint, t.accent),
            (false, true) => (t.hovered, t.weak),
            (false, false) => (t.panel, t.line),
        };
        painter.rect(response.rect, RADIUS, fill, (1.0, edge), StrokeKind::Inside);
        let inside = response.rect.shrink(GAP_XS);
        let square = Rect::from_min_size(inside.min, Vec2::splat(inside.height()));
        self.small_map(ui, response, square);

        let text = inside.with_min_x(square.right() + GAP_S).shrink2(vec2(0.0, GAP_XS));
        let (text, small) = (text.with_max_x(text.right() - GAP_XS), regular(SMALL_TEXT));
        let trips = counted(map.trip_count(cluster), "trip");
        painter.text(text.left_top(), Align2::LEFT_TOP, trips, bold(TEXT), t.strong);
        let (corner, number) = (text.right_top() + vec2(0.0, 1.0), format!("#{}", cluster + 1));
        painter.text(corner, Align2::RIGHT_TOP, number, small.clone(), t.weak);
        let usual = map.usual_trip(cluster);
        painter.text(text.left_center(), Align2::LEFT_CENTER, usual, small.clone(), t.text);
        if let Some(hours) = map.usual_hours(cluster) {
            painter.text(text.right_bottom(), Align2::RIGHT_BOTTOM, hours, small, t.text);
            let foot = text.left_bottom() - vec2(0.0, 2.0);
            self.starts(ui, Align2::LEFT_BOTTOM.anchor_size(foot, vec2(72.0, GAP_M)));
        }
    }

    fn small_map(&self, ui: &Ui, response: &Response, rect: Rect) {
        let (&Self { map, projected, cluster, listed }, t) = (self, tokens(ui));
        ui.painter().rect_filled(rect, RADIUS - 2, t.bar);
        let arrow = map.arrow(projected, cluster, t.tone);
        let extent = map.extent_of(projected, map.leaf(cluster));
        let camera = Camera::framing(extent, rect.shrink(GAP_XS).size().into());
        let (painter, response) = (ui.painter_at(rect), response.clone());
        let canvas =
            MapCanvas { camera, rect, painter, response, tokens: t, brush: <_>::default() };
        let faint = Stroke::new(1.0, theme::colour(palette::faint(t.tone).with_opacity(0.6)));
        for &other in listed.iter().take(CONTEXT_LINES).filter(|&&other| other != cluster) {
            let points = projected.trip_points(map.profiles[other].central_trip);
            let some = points.iter().step_by(points.len().div_ceil(CONTEXT_POINTS));
            canvas.path(some.chain(points.last()).map(|&point| canvas.at(point)), faint);
        }
        draw_arrows(&canvas, [&arrow], Stroke::new(0.8, t.bar));
    }

    /// A bar for each hour of the day.
    fn starts(&self, ui: &Ui, rect: Rect) {
        let (t, starts) = (tokens(ui), self.map.profiles[self.cluster].starts);
        let (most, step) = (starts.into_iter().fold(1, u32::max), rect.width() / 24.0);
        for (hour, trips) in starts.into_iter().enumerate() {
            let height = (rect.height() * trips as f32 / most as f32).max(1.0);
            let foot = pos2(rect.left() + step * hour as f32, rect.bottom());
            let bar = Align2::LEFT_BOTTOM.anchor_size(foot, vec2(step - 1.0, height));
            let own = self.map.colour(self.cluster, t.tone);
            let colour = if trips > 0 { own } else { palette::faint(t.tone) };
            ui.painter().rect_filled(bar, 0, theme::colour(colour));
        }
    }
}
