//! A plot on paper.

use super::svg::{BLACK, Font, Point, Svg};
use crate::numbers::{count, significant};
use crate::scene::{Colour, Plot, Series, Shape};

const GRID: Colour = Colour::hex(0xe4e6ea);
const BAND: Colour = Colour::hex(0xf1f2f5);
const TICK: f32 = 2.0;

/// Draws the legend and the axes below `corner`, and returns their height.
pub(super) fn draw(svg: &mut Svg, plot: &Plot, [left, top]: Point, width: f32) -> f32 {
    let ([x_range, y_range], height) = (plot.ranges(), (width * 0.62).min(190.0));
    let y_ticks = plot.y.ticks(y_range, (y_range.1 - y_range.0) * f64::from(16.0 / height)).0;
    let y_labels: Vec<_> = y_ticks.iter().map(|&place| number(plot.y.unscaled(place))).collect();
    let indent = y_labels.iter().map(|label| Font::TEXT.width(label)).fold(0.0, f32::max) + 13.0;
    let size = [width - indent - 5.0, height];
    let corner =
        [left + indent, top + legend(svg, &plot.series, [left + indent, top], size[0]) + 2.0];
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
    for value in plot.x.ticks(x_range, (x_range.1 - x_range.0) * f64::from(22.0 / size[0])).0 {
        svg.line(&[[x(value), bottom], [x(value), bottom + TICK]], BLACK, 0.5, false);
        svg.text([x(value), bottom + TICK + 6.5], "middle", &number(value), Font::TEXT);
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
    svg.text([corner[0] + size[0] / 2.0, bottom + 17.5], "middle", &plot.x.title(), Font::TEXT);
    svg.upright_text([left + 5.5, corner[1] + size[1] / 2.0], &plot.y.title(), Font::TEXT);
    bottom + 20.0 - top
}

/// Returns its height.
fn legend(svg: &mut Svg, series: &[Series], [left, top]: Point, width: f32) -> f32 {
    let (mut x, mut rows) = (f32::INFINITY, 0.0);
    for series in series.iter().filter(|series| !series.name.is_empty()) {
        let needed = 13.0 + Font::TEXT.width(&series.name);
        if x + needed > left + width {
            (x, rows) = (left, rows + 1.0);
        }
        let baseline = top + rows * Font::TEXT.line_height() - 1.5;
        let stroke = if matches!(series.shape, Shape::Bars(_)) { 2.5 } else { 0.9 };
        let sample = [[x, baseline - 2.0], [x + 10.0, baseline - 2.0]];
        svg.line(&sample, series.colour, stroke, series.shape == Shape::Dashes);
        svg.text([x + 13.0, baseline], "start", &series.name, Font::TEXT);
        x += needed + 6.0;
    }
    rows * Font::TEXT.line_height()
}

fn number(value: f64) -> String {
    if value >= 1000.0 {
        count(value.round() as usize)
    } else {
        (significant(value, 4) + 0.0).to_string().replace('-', "−")
    }
}
