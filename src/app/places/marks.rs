//! Drawing the outlines, the discs and the labels of places.

use egui::{Color32, Rect, Stroke};

use crate::app::map::MapCanvas;
use crate::core::geo::WorldPoint;
use crate::core::numbers::{counted, length};
use crate::core::scene::places::{PlaceMark, PlaceMarks};

/// More would hide the map, and slow the window.
pub(super) const MOST_MARKS: usize = 400;
/// A smaller disc would say no more than the dots under it.
const LEAST_RADIUS: f32 = 3.5;

/// The `lit` places stand out. Returns the place whose disc is under the pointer.
pub(super) fn draw(
    canvas: &MapCanvas,
    (marks, is_shown): (&PlaceMarks, impl Fn(usize) -> bool),
    lit: &[usize],
    colour: impl Fn(usize) -> Color32,
) -> Option<usize> {
    let t = canvas.tokens;
    let others = marks.in_view(canvas.camera, canvas.rect.size().into());
    let others =
        others.filter(|mark| is_shown(mark.number) && !lit.contains(&mark.number)).take(MOST_MARKS);
    let mut shown: Vec<_> =
        lit.iter().take(MOST_MARKS).map(|&place| marks.get(place)).chain(others).collect();
    let labels = labels(&shown, canvas);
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
    canvas.labels(labels.iter().map(|(at, radius, text)| (*at, *radius, &**text)));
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

/// The number of a place that lies under a larger one would be read as that one's, so it has none.
fn labels(marks: &[PlaceMark], canvas: &MapCanvas) -> Vec<(WorldPoint, f32, String)> {
    const MOST_RANKS: usize = 40;
    let is_clear = |&(rank, mark): &(usize, &PlaceMark)| {
        let covers =
            |other: &PlaceMark| canvas.at(other.at).distance(canvas.at(mark.at)) < other.radius;
        canvas.rect.contains(canvas.at(mark.at))
            && (mark.name.is_some() || !marks[..rank].iter().any(covers))
    };
    let clear = marks.iter().enumerate().filter(is_clear).map(|(_, mark)| mark).enumerate();
    let labelled = clear.take_while(|(rank, mark)| *rank < MOST_RANKS || mark.name.is_some());
    labelled.map(|(_, mark)| (mark.at, mark.radius, mark.label())).collect()
}

pub(super) fn tooltip(marks: &PlaceMarks, number: usize) -> String {
    let (mark, place) = (marks.get(number), &marks.found.places[number]);
    let kind = if mark.is_strip { ", a strip" } else { "" };
    let (fixes, across) = (counted(place.fixes, "fix"), length(place.bounds.diagonal_m()));
    format!("{}{kind}\n{}, {fixes}, {across} across", mark.title(), counted(mark.visits, "visit"))
}
