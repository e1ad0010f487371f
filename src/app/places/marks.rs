//! Drawing the outlines, the discs and the labels of places.

use egui::{Align2, Color32, Pos2, Rect, Stroke, Vec2};

use crate::app::map::MapCanvas;
use crate::app::theme::{GAP_XS, SMALL_TEXT, bold};
use crate::core::numbers::{counted, length};
use crate::core::scene::places::{PlaceMark, PlaceMarks};

/// More would hide the map, and slow the window.
pub(super) const MOST_MARKS: usize = 400;
/// A smaller disc would say no more than the dots under it.
const LEAST_RADIUS: f32 = 3.5;
/// A map has one label for this many square points.
const AREA_PER_LABEL: f32 = 15_000.0;

/// The `lit` places stand out. Returns the place whose disc is under the pointer.
pub(super) fn draw(
    canvas: &MapCanvas,
    marks: &PlaceMarks,
    lit: &[usize],
    colour: impl Fn(usize) -> Color32,
) -> Option<usize> {
    let t = canvas.tokens;
    let others = marks.in_view(canvas.camera, canvas.rect.size().into()).take(MOST_MARKS);
    let others = others.filter(|mark| !lit.contains(&mark.number));
    let mut shown: Vec<_> =
        lit.iter().take(MOST_MARKS).map(|&place| marks.get(place)).chain(others).collect();
    let labels = place_labels(canvas, &shown);
    shown.sort_by(|a, b| b.radius.total_cmp(&a.radius));
    let mut hovered = None;
    for mark in &shown {
        let (at, own, is_lit) =
            (canvas.at(mark.at), colour(mark.number), lit.contains(&mark.number));
        let usual = Stroke::new(1.0, if mark.is_strip { t.weak } else { own });
        outline(canvas, mark, if is_lit { Stroke::new(2.0, t.strong) } else { usual });
        if mark.radius < LEAST_RADIUS && !is_lit && mark.name.is_none() {
            continue;
        }
        let edge = if is_lit {
            Stroke::new(2.0, t.strong)
        } else {
            Stroke::new(1.0, t.strong.gamma_multiply(0.7))
        };
        canvas.painter.circle(at, mark.radius, own.gamma_multiply(0.55), edge);
        if canvas
            .pointer_position()
            .is_some_and(|pointer| pointer.distance(at) <= mark.radius + 1.0)
        {
            hovered = Some(mark.number);
        }
    }
    labels.iter().for_each(|(rect, text)| canvas.label(*rect, text));
    hovered
}

/// A strip's is dashed. One that its disc would cover is left out.
pub(super) fn outline(canvas: &MapCanvas, mark: &PlaceMark, stroke: Stroke) {
    let points: Vec<_> = mark.outline.iter().map(|&point| canvas.at(point)).collect();
    let across = Rect::from_points(&points).size().length();
    match (mark.is_strip, across) {
        _ if across < 2.0 * mark.radius => {}
        // Close up there would be millions of dashes.
        (true, ..4000.0) => {
            canvas.painter.extend(egui::Shape::dashed_line(&points, stroke, 5.0, 3.0))
        }
        _ => canvas.path(points, stroke),
    }
}

/// In the order of `marks`, each where it hides no earlier label and no large disc, or not at all.
fn place_labels(
    canvas: &MapCanvas,
    marks: &[PlaceMark],
) -> Vec<(Rect, std::sync::Arc<egui::Galley>)> {
    let (room, font) = (canvas.painter.clip_rect(), bold(SMALL_TEXT));
    let most = ((room.area() / AREA_PER_LABEL) as usize).min(40);
    let disc = |mark: &PlaceMark| {
        Rect::from_center_size(canvas.at(mark.at), Vec2::splat(1.6 * mark.radius))
    };
    let mut taken: Vec<_> =
        marks.iter().take(most).map(disc).chain(canvas.covered_corner()).collect();
    let mut labels = Vec::new();
    let named = marks.iter().filter(|mark| mark.name.is_some()).count();
    // The number of a place that lies under a larger one would be read as that one's.
    let is_seen = |&(rank, mark): &(usize, &PlaceMark)| {
        let at = canvas.at(mark.at);
        let is_under = || marks[..rank].iter().any(|other| disc(other).contains(at));
        room.contains(at) && (mark.name.is_some() || !is_under())
    };
    for (_, mark) in marks.iter().enumerate().filter(is_seen).take(most.max(named)) {
        let text = canvas.painter.layout_no_wrap(mark.label(), font.clone(), Color32::PLACEHOLDER);
        let at: Pos2 = canvas.at(mark.at);
        let beside = |anchor: Align2| {
            anchor.anchor_size(at - anchor.to_sign() * (mark.radius + 2.0), text.size())
        };
        let sides =
            [Align2::LEFT_CENTER, Align2::RIGHT_CENTER, Align2::CENTER_BOTTOM, Align2::CENTER_TOP];
        let is_free = |rect: &Rect| {
            room.contains_rect(*rect) && !taken.iter().any(|other| other.intersects(*rect))
        };
        if let Some(rect) = sides.into_iter().map(beside).find(is_free) {
            taken.push(rect.expand2(Vec2::new(GAP_XS, 0.0)));
            labels.push((rect, text));
        }
    }
    labels
}

pub(super) fn tooltip(marks: &PlaceMarks, number: usize) -> String {
    let (mark, place) = (marks.get(number), &marks.found.places[number]);
    let kind = if mark.is_strip { ", a strip" } else { "" };
    let (fixes, across) = (counted(place.fixes, "fix"), length(place.bounds.diagonal_m()));
    format!("{}{kind}\n{}, {fixes}, {across} across", mark.title(), counted(mark.visits, "visit"))
}
