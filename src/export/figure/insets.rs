//! Call-outs on paper: their boxes on a map, and their insets under it.

use super::frames::{MapFrame, PageRect, PanelFrame};
use super::free_space::FreeSpace;
use super::svg::{BLACK, Font, Svg, WHITE};

const GAP: f32 = 3.0;
const LETTER: [f32; 2] = [8.0; 2];

/// Gives each call-out an inset, and writes its text under that. Returns where they end.
pub(super) fn lay_out(svg: &mut Svg, frame: &mut PanelFrame, map: MapFrame) -> f32 {
    const NARROWEST: f32 = 36.0;
    let ([left, mut bottom], width) = (map.rect.at([0.0, 1.0]), map.rect.size[0]);
    let count = frame.callouts.len().max(1);
    let fit = (((width + GAP) / (NARROWEST + GAP)) as usize).max(1);
    let columns = count.div_ceil(count.div_ceil(fit));
    // The insets fill their row: fewer than three are wider than high.
    let share = |columns: usize| (width + GAP) / columns as f32 - GAP;
    let size = [share(columns), share(columns).min(share(3).max(44.0))];
    let font = if size[0] < 60.0 { Font { size: 5.0, ..Font::TEXT } } else { Font::TEXT };
    let mut insets = Vec::new();
    for row in frame.callouts.chunks(columns) {
        let top = bottom + GAP;
        for (column, callout) in row.iter().enumerate() {
            let rect = PageRect { corner: [left + column as f32 * (size[0] + GAP), top], size };
            insets.push(MapFrame::showing(frame.callout_area(callout), map.camera, rect));
            let under = [rect.corner[0], top + size[1] + 1.0];
            bottom =
                bottom.max(under[1] + svg.paragraph(under, size[0], callout.text.trim(), font));
        }
    }
    frame.insets = insets;
    bottom
}

/// Those that are in view, with their letters.
pub(super) fn boxes(frame: &PanelFrame) -> Vec<(PageRect, char)> {
    let boxes = frame.callouts.iter().filter_map(|callout| frame.callout_box(callout)).zip('A'..);
    boxes.filter(|(rect, _)| rect.overlap(&frame.body) > 0.0).collect()
}

/// The thin strips along the edges of a box, on which nothing is to be written.
pub(super) fn edges(rect: PageRect) -> [PageRect; 4] {
    let [across, down] = [[rect.size[0], 1.0], [1.0, rect.size[1]]];
    [([0.5, 0.0], across), ([0.5, 1.0], across), ([0.0, 0.5], down), ([1.0, 0.5], down)]
        .map(|(middle, size)| PageRect::around(rect.at(middle), size))
}

/// At a corner of its box, outside it if there is room.
pub(super) fn letter_box(svg: &mut Svg, (rect, letter): (PageRect, char), space: &mut FreeSpace) {
    let (outer, inner) = (rect.grown(0.5), rect.grown(-0.5));
    let corners = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];
    let at = |rect: PageRect, corner: [f32; 2], outward: [f32; 2]| {
        let shift = |axis: usize| (corner[axis] - 0.5) * outward[axis] * LETTER[axis];
        PageRect::around([0, 1].map(|axis| rect.at(corner)[axis] + shift(axis)), LETTER)
    };
    let ways = [(outer, [-1.0, 1.0]), (outer, [1.0, -1.0]), (inner, [-1.0, -1.0])];
    let places =
        ways.into_iter().flat_map(|(rect, way)| corners.map(|corner| at(rect, corner, way)));
    lettered(svg, space.take_best(places), letter);
}

pub(super) fn letter_inset(svg: &mut Svg, inset: PageRect, letter: char, space: &mut FreeSpace) {
    let corners = [[0.0, 0.0], [1.0, 0.0]].map(|corner| PageRect::around(inset.at(corner), LETTER));
    lettered(svg, space.take_best(corners), letter);
}

fn lettered(svg: &mut Svg, PageRect { corner: [x, y], size }: PageRect, letter: char) {
    svg.fill([x, y], size, BLACK);
    let font = Font { size: 6.0, colour: WHITE, ..Font::TITLE };
    svg.text([x + 4.0, y + 6.2], "middle", &letter.to_string(), font);
}
