//! A plot on paper.

use super::PageRect;
use super::svg::{BLACK, Font, Svg};
use crate::numbers::{count, significant};
use crate::scene::{Colour, Plot, Series, Shape};

const GRID: Colour = Colour::hex(0xe4e6ea);
const BAND: Colour = Colour::hex(0xf1f2f5);
const TICK: f32 = 2.0;

/// Fills the `room`, and returns the part of it between the axes.
pub(super) fn draw(svg: &mut Svg, plot: &Plot, room: PageRect) -> PageRect {
    if let Some(heatmap) = &plot.heatmap {
        return super::heatmap::draw(svg, heatmap, room);
    }
    let (PageRect { corner: [left, top], size: [width, whole_height] }, font) = (room, Font::TEXT);
    let x_title = font.wrap(&plot.x.title(), width);
    let under = 12.0 + x_title.len() as f32 * font.line_height();
    // The highest label reaches a little above the axes.
    let ([x_range, y_range], height) = (plot.ranges(), whole_height - under - 1.0);
    let y_title = font.wrap(&plot.y.title(), height + under);
    let y_ticks = plot.y.ticks(y_range, (y_range.1 - y_range.0) * f64::from(12.0 / height)).0;
    let y_labels: Vec<_> = y_ticks.iter().map(|&place| number(plot.y.unscaled(place))).collect();
    let widest =
        |labels: &[String]| labels.iter().map(|label| font.width(label)).fold(0.0, f32::max);
    let indent = widest(&y_labels) + 5.0 + y_title.len() as f32 * font.line_height();
    let (corner, size) = ([left + indent, top + 1.0], [(width - indent - 5.0).max(1.0), height]);
    let share = |value: f64, (low, high): (f64, f64)| ((value - low) / (high - low)) as f32;
    let x = |value| corner[0] + size[0] * share(value, x_range);
    let y = |place| corner[1] + size[1] * (1.0 - share(place, y_range));
    let (right, bottom) = (corner[0] + size[0], corner[1] + size[1]);

    for band in plot.bands.iter().step_by(2) {
        let (start, end) = (x(band.range.start), x(band.range.end));
        svg.fill([start, corner[1]], [end - start, size[1]], BAND);
    }
    for (&place, label) in y_ticks.iter().zip(&y_labels) {
        svg.line(&[[corner[0], y(place)], [right, y(place)]], GRID, 0.3, false);
        svg.line(&[[corner[0] - TICK, y(place)], [corner[0], y(place)]], BLACK, 0.5, false);
        svg.text([corner[0] - TICK - 1.5, y(place) + 2.1], "end", label, Font::TEXT);
    }
    let x_ticks = |apart: f32| {
        let (places, step) =
            plot.x.ticks(x_range, (x_range.1 - x_range.0) * f64::from(apart / size[0]));
        let label = |&place: &f64| plot.x.clock_label(place, step).unwrap_or(number(place));
        (Vec::from_iter(places.iter().map(label)), places)
    };
    let (x_labels, places) =
        x_ticks((widest(&x_ticks(22.0).0) + 5.0).max(size[0] / 12.0).max(12.0));
    for (label, at) in x_labels.into_iter().zip(places.into_iter().map(x)) {
        svg.line(&[[at, bottom], [at, bottom + TICK]], BLACK, 0.5, false);
        let middle = at.min(left + width - font.width(&label) / 2.0);
        svg.text([middle, bottom + TICK + 6.5], "middle", &label, font);
    }
    svg.clipped(corner, size, |svg| {
        for Series { points, shape, colour, .. } in &plot.series {
            let place = |&[across, up]: &[f64; 2]| [x(across), y(plot.y.scaled(up))];
            let points: Vec<_> = points.iter().map(place).collect();
            match shape {
                Shape::Line | Shape::Dashes => {
                    svg.line(&points, *colour, 0.9, *shape == Shape::Dashes)
                }
                Shape::Bars(bar) => points.iter().for_each(|&[middle, top]| {
                    let (bar, base) = (x(*bar) - x(0.0), y(0f64.max(y_range.0)));
                    svg.fill([middle - bar / 2.0, top], [bar, base - top], *colour);
                }),
                Shape::Ribbon(highs) => {
                    let upper = points.iter().zip(highs).rev().map(|(at, &high)| [at[0], y(high)]);
                    svg.area(&points.iter().copied().chain(upper).collect::<Vec<_>>(), *colour);
                }
            }
        }
    });
    for band in &plot.bands {
        let (start, end) = (x(band.range.start), x(band.range.end));
        if Font::SMALL.width(&band.label) < end - start {
            svg.text([(start + end) / 2.0, corner[1] + 6.0], "middle", &band.label, Font::SMALL);
        }
    }
    svg.line(&[corner, [corner[0], bottom], [right, bottom]], BLACK, 0.5, false);
    let axes = PageRect { corner, size };
    for (number, line) in x_title.iter().enumerate() {
        let middle = PageRect::around(axes.at([0.5; 2]), [font.width(line), 0.0]).within(&room);
        let baseline = bottom + 17.5 + number as f32 * font.line_height();
        svg.text([middle.at([0.5; 2])[0], baseline], "middle", line, font);
    }
    for (number, line) in y_title.iter().enumerate() {
        let middle = PageRect::around(axes.at([0.5; 2]), [0.0, font.width(line)]).within(&room);
        let baseline = left + 5.5 + number as f32 * font.line_height();
        svg.upright_text([baseline, middle.at([0.5; 2])[1]], line, font);
    }
    axes
}

fn number(value: f64) -> String {
    if value >= 1000.0 {
        count(value.round() as usize)
    } else {
        (significant(value, 4) + 0.0).to_string().replace('-', "−")
    }
}
