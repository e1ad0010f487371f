//! A heatmap on paper.

use super::PageRect;
use super::svg::{BLACK, Font, Svg, WHITE};
use crate::basemap::Tone;
use crate::numbers::amount;
use crate::scene::{Colour, Heatmap};

const EMPTY: Colour = Colour::hex(0xf1f2f5);
const LONGEST_NAME: usize = 22;

/// Fills the `room`, and returns the part of it that the cells take.
pub(super) fn draw(svg: &mut Svg, heatmap: &Heatmap, room: PageRect) -> PageRect {
    let height = room.size[1] - 2.0 * Font::TEXT.line_height() - 2.0;
    let [columns, rows] = [&heatmap.columns, &heatmap.rows].map(|all| all.len().max(1) as f32);
    let font = if height / rows < 7.0 { Font { size: 5.0, ..Font::TEXT } } else { Font::TEXT };
    let names: Vec<_> =
        (0..heatmap.rows.len()).map(|row| heatmap.row_label(row, LONGEST_NAME)).collect();
    let indent =
        names.iter().map(|name| font.width(name)).fold(0.0, f32::max).min(room.size[0] / 2.0) + 3.0;
    let body = PageRect {
        corner: [room.corner[0] + indent, room.corner[1]],
        size: [room.size[0] - indent, height],
    };
    let at = |row: f32, column: f32| body.at([column / columns, row / rows]);
    let (cell, top) = ([body.size[0] / columns - 0.5, height / rows - 0.5], heatmap.top());
    let has_numbers =
        !heatmap.is_of_hours && Font::SMALL.width(&amount(top)) < cell[0] && cell[1] > 5.5;
    for ([row, column], value) in heatmap.cells() {
        let (row, column) = (row as f32, column as f32);
        let colour = if value > 0.0 { Heatmap::colour(value / top, Tone::Light) } else { EMPTY };
        svg.fill(at(row, column), cell, colour);
        if has_numbers && value > 0.0 {
            let colour = if Heatmap::strength(value / top) > 0.7 { WHITE } else { BLACK };
            let [x, y] = at(row + 0.5, column + 0.5);
            svg.text([x, y + 1.5], "middle", &amount(value), Font { colour, ..Font::SMALL });
        }
    }
    for (row, name) in names.iter().enumerate() {
        let [x, y] = at(row as f32 + 0.5, 0.0);
        svg.text([x - 2.0, y + 0.33 * font.size], "end", name, font);
    }
    let stride = heatmap.label_stride(body.size[0] / if heatmap.is_of_hours { 11.0 } else { 5.0 });
    for (column, label) in heatmap.columns.iter().enumerate().step_by(stride) {
        let [x, y] = at(rows, column as f32 + if heatmap.is_of_hours { 0.0 } else { 0.5 });
        svg.text([x, y + 6.5], "middle", label, font);
    }
    let [x, y] = body.at([0.5, 1.0]);
    svg.text([x, y + 15.0], "middle", heatmap.axes[1], Font::TEXT);
    body
}
