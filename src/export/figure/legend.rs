//! A legend on paper.

use super::frames::PRINTED_POINT;
use super::place_marks::strip_outline;
use super::svg::{Font, Point, Svg};
use crate::scene::Colour;
use crate::scene::figure::{PanelLegend, Swatch, Symbol};
use crate::scene::trips::Legend;

const FONT: Font = Font::TEXT;
const ROW: f32 = 9.0;
const BETWEEN: f32 = 8.0;

/// Entries flow from the `corner`, after the `letters` of their panels. Returns their height.
pub(super) fn draw(
    svg: &mut Svg,
    letters: &str,
    legend: &PanelLegend,
    corner: Point,
    width: f32,
) -> f32 {
    let (right, [mut x, mut top], mut bottom) = (corner[0] + width, corner, corner[1]);
    let mut room = |size: Point| {
        if x > corner[0] && x + size[0] > right {
            (x, top) = (corner[0], bottom);
        }
        let left = x;
        (x, bottom) = (x + size[0] + BETWEEN, bottom.max(top + size[1]));
        [left, top]
    };
    if !letters.is_empty() {
        let font = Font { is_bold: true, ..FONT };
        let height = font.wrap(letters, width).len() as f32 * ROW;
        svg.paragraph(room([font.width(letters).min(width) - 4.0, height]), width, letters, font);
    }
    if let Some(ramp) = &legend.ramp {
        let ends: f32 = ramp.ends.iter().map(|end| FONT.width(end) + 3.0).sum();
        if ends + 20.0 <= width {
            let length = (width - ends).min(64.0);
            ramp_between_ends(svg, ramp, room([ends + length, ROW]), length);
        } else {
            let words = format!("{} to {}", ramp.ends[0], ramp.ends[1]);
            let height = ROW + FONT.wrap(&words, width).len() as f32 * FONT.line_height();
            let [left, top] = room([width, height]);
            bar(svg, ramp, [left, top], width);
            svg.paragraph([left, top + ROW - 2.0], width, &words, FONT);
        }
    }
    for key in &legend.keys {
        let each = if matches!(key.swatch, Swatch::Symbol(_)) { 5.0 } else { 10.0 };
        let indent = each * key.colours.len() as f32 + 3.0;
        let lines = FONT.wrap(&key.text, width - indent);
        let widest = lines.iter().map(|line| FONT.width(line)).fold(0.0, f32::max);
        let height = ROW + lines.len().saturating_sub(1) as f32 * FONT.line_height();
        let [left, top] = room([indent + widest, height]);
        for (number, &colour) in key.colours.iter().enumerate() {
            swatch(svg, key.swatch, [left + each * number as f32, top + 4.0], colour);
        }
        svg.paragraph([left + indent, top], width - indent, &key.text, FONT);
    }
    bottom - corner[1]
}

/// From the middle of its left side.
fn swatch(svg: &mut Svg, swatch: Swatch, [x, y]: Point, colour: Colour) {
    match swatch {
        Swatch::Symbol(Symbol::Flag) => svg.symbol(Symbol::Flag, [x + 1.0, y + 2.0], 2.4, colour),
        Swatch::Symbol(symbol) => svg.symbol(symbol, [x + 2.5, y], 2.4, colour),
        Swatch::Bar => svg.fill([x, y - 1.75], [10.0, 3.5], colour),
        Swatch::Line | Swatch::Dashes => {
            svg.line(&[[x + 0.5, y], [x + 10.0, y]], colour, 0.9, swatch == Swatch::Dashes)
        }
        Swatch::Width(width) => {
            svg.fill([x, y - width * PRINTED_POINT / 2.0], [10.0, width * PRINTED_POINT], colour)
        }
        Swatch::Disc(radius) => {
            svg.symbol(Symbol::DISC, [x + 5.0, y], radius * PRINTED_POINT, colour)
        }
        Swatch::StripOutline => strip_outline(svg, &[[x + 2.5, y], [x + 8.0, y]], 0.8),
    }
}

fn ramp_between_ends(svg: &mut Svg, legend: &Legend, [left, top]: Point, length: f32) {
    let start = left + FONT.width(&legend.ends[0]) + 3.0;
    svg.text([left, top + FONT.size], "start", &legend.ends[0], FONT);
    bar(svg, legend, [start, top], length);
    svg.text([start + length + 3.0, top + FONT.size], "start", &legend.ends[1], FONT);
}

fn bar(svg: &mut Svg, legend: &Legend, [left, top]: Point, length: f32) {
    const STEPS: u8 = 64;
    for step in 0..STEPS {
        let colour = legend.ramp.at(f32::from(step) / f32::from(STEPS - 1));
        let start = length * f32::from(step) / f32::from(STEPS);
        svg.fill([left + start, top + 1.5], [length - start, 4.5], colour);
    }
}
