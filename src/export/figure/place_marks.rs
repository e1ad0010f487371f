//! The outlines, ranks and names of places on paper.

use super::frames::{MapFrame, PRINTED_POINT, PageRect};
use super::free_space::{FreeSpace, beside};
use super::svg::{BLACK, Font, Point, Svg, WHITE};
use crate::basemap::Tone;
use crate::scene::figure::Mark;
use crate::scene::places::{PlaceMap, PlaceMark, PlaceMarks};

/// A place that is smaller on paper is all hidden by its dots.
const LEAST_OUTLINE: f32 = 5.0;
const MOST_OUTLINES: usize = 400;
/// The square points of map for each rank that is written.
const AREA_PER_RANK: f32 = 2600.0;
/// The ranks of places that are closer could not be told apart, and would hide them.
const RANKS_APART: f32 = 9.0;

/// They go under the fixes, where a strip's reaches out on both sides as its casing.
pub(super) fn outlines(svg: &mut Svg, (marks, map): (&PlaceMarks, &PlaceMap), frame: MapFrame) {
    let shown = marks.iter().filter_map(|mark| {
        let ring: Vec<_> = mark.outline.iter().map(|&point| frame.place(point)).collect();
        let bounds = around(&ring)?;
        let is_large = mark.is_strip || bounds.size[0].max(bounds.size[1]) > LEAST_OUTLINE;
        (is_large && bounds.grown(1.0).overlap(&frame.rect) > 0.0).then_some((mark, ring))
    });
    let (strips, spots): (Vec<_>, Vec<_>) = shown.partition(|(mark, _)| mark.is_strip);
    for (mark, ring) in spots.iter().take(MOST_OUTLINES) {
        let colour = map.colour(mark.number, Tone::Light);
        svg.area(ring, colour.with_opacity(0.2));
        svg.line(ring, colour, 0.4, false);
    }
    strips.iter().for_each(|(_, ring)| strip_outline(svg, ring, frame.weight()));
}

/// A pale band with a dark edge, around a closed `ring` and wide enough to show around its dots.
pub(super) fn strip_outline(svg: &mut Svg, ring: &[Point], weight: f32) {
    svg.line(ring, BLACK, 4.2 * weight + 1.0, false);
    svg.line(ring, WHITE, 4.2 * weight, false);
    svg.area(ring, WHITE);
}

fn around(points: &[Point]) -> Option<PageRect> {
    let ends = |outer: fn(f32, f32) -> f32| {
        points.iter().copied().reduce(|a, b| [outer(a[0], b[0]), outer(a[1], b[1])])
    };
    let (corner, end) = (ends(f32::min)?, ends(f32::max)?);
    Some(PageRect { corner, size: [end[0] - corner[0], end[1] - corner[1]] })
}

/// Names first, and then the ranks of the largest places in view, as far as there is room.
pub(super) fn labels(svg: &mut Svg, marks: &PlaceMarks, frame: MapFrame, space: &mut FreeSpace) {
    let ranks = (frame.rect.size[0] * frame.rect.size[1] / AREA_PER_RANK).clamp(2.0, 30.0);
    let in_view = marks.iter().filter(|mark| frame.rect.holds(frame.place(mark.at)));
    let (mut shown, unnamed): (Vec<_>, Vec<_>) = in_view.partition(|mark| mark.name.is_some());
    for mark in unnamed.into_iter().take(ranks as usize) {
        let is_apart = |other: &PlaceMark| {
            !PageRect::around(frame.place(other.at), [2.0 * RANKS_APART; 2])
                .holds(frame.place(mark.at))
        };
        if shown.iter().all(is_apart) {
            shown.push(mark);
        }
    }
    // No label may hide a place that has one, or seem to belong to it.
    let dot = |mark: &PlaceMark| PageRect::around(frame.place(mark.at), [3.0; 2]);
    shown.iter().for_each(|mark| space.take(dot(mark)));
    for mark in shown {
        let near = if mark.is_strip { 3.3 } else { 2.3 };
        label(
            svg,
            (&mark.label(), mark.name.is_some()),
            (frame.place(mark.at), near),
            frame,
            space,
        );
    }
}

/// Those among some `marks`, in order.
pub(super) fn other_labels(svg: &mut Svg, marks: &[Mark], frame: MapFrame, space: &mut FreeSpace) {
    let most = (frame.rect.size[0] * frame.rect.size[1] / AREA_PER_RANK).clamp(6.0, 40.0) as usize;
    let labels = marks.iter().filter_map(|mark| match mark {
        Mark::Label { at, radius, text } => Some((text, frame.place(*at), radius * PRINTED_POINT)),
        _ => None,
    });
    let shown: Vec<_> = labels.filter(|&(_, at, _)| frame.rect.holds(at)).take(most).collect();
    shown.iter().for_each(|&(_, at, radius)| space.take(PageRect::around(at, [1.3 * radius; 2])));
    for (text, at, radius) in shown {
        label(svg, (text, text.parse::<usize>().is_err()), (at, radius + 0.8), frame, space);
    }
}

/// Beside a point and clear of what lies `near` it. A name may stand further off, on a line.
fn label(
    svg: &mut Svg,
    (text, is_name): (&str, bool),
    (at, near): (Point, f32),
    frame: MapFrame,
    space: &mut FreeSpace,
) {
    let font = match is_name {
        true => Font { is_bold: true, size: 5.5, ..Font::TEXT },
        false => Font { colour: BLACK, ..Font::SMALL },
    };
    let lines = font.wrap(text, frame.rect.size[0] * 0.6);
    let width = lines.iter().map(|line| font.width(line)).fold(0.0, f32::max);
    let size = [width + 1.6, lines.len() as f32 * font.line_height() - 0.6];
    let gaps = if is_name { &[near, near + 6.0, near + 14.0][..] } else { &[near] };
    let Some(rect) = space.take_free(gaps.iter().flat_map(|&gap| beside(at, gap, size))) else {
        return;
    };
    let nearest = PageRect::around(at, [0.0; 2]).within(&rect).corner;
    if (nearest[0] - at[0]).hypot(nearest[1] - at[1]) > near + 3.0 {
        svg.line(&[at, nearest], BLACK, 0.3, false);
    }
    svg.fill(rect.corner, rect.size, WHITE.with_opacity(0.8));
    svg.paragraph([rect.corner[0] + 0.8, rect.corner[1] - 0.25], width + 0.01, text, font);
}
