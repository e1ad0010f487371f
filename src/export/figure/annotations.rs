//! The user's labels and arrows on paper.

use super::frames::{LABEL_PADDING, PageRect, PanelFrame};
use super::svg::{BLACK, Font, Point, Svg, WHITE};
use crate::scene::figure::Annotation;

pub(super) fn draw(svg: &mut Svg, frame: &PanelFrame, annotations: &[Annotation]) {
    for annotation in annotations {
        let Some((rect, lines)) = frame.label(annotation) else { continue };
        if let Some((tip, _)) = annotation.tip.and_then(|tip| frame.locate(tip)) {
            arrow(svg, rect, tip);
        }
        if !lines.is_empty() {
            svg.fill(rect.corner, rect.size, WHITE.with_opacity(0.88));
        }
        for (number, line) in lines.iter().enumerate() {
            let down =
                LABEL_PADDING[1] + Font::TEXT.size + number as f32 * Font::TEXT.line_height();
            svg.text([rect.at([0.5; 2])[0], rect.corner[1] + down], "middle", line, Font::TEXT);
        }
    }
}

/// What the labels and the arrows cover, which nothing else is to be written on.
pub(super) fn covered(frame: &PanelFrame, annotations: &[Annotation]) -> Vec<PageRect> {
    const STEPS: u8 = 24;
    let of_one = |annotation: &Annotation| {
        let rect = frame.label_rect(annotation)?;
        let (tail, tip) = (rect.at([0.5; 2]), annotation.tip.and_then(|tip| frame.locate(tip)));
        let shaft = tip.into_iter().flat_map(move |(tip, _)| {
            let share = |step: u8| f32::from(step) / f32::from(STEPS);
            (0..=STEPS).map(move |step| PageRect::around(between(tail, tip, share(step)), [2.0; 2]))
        });
        Some(shaft.chain([rect]))
    };
    annotations.iter().filter_map(of_one).flatten().collect()
}

fn between(from: Point, to: Point, share: f32) -> Point {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

/// From the edge of its label.
fn arrow(svg: &mut Svg, label: PageRect, tip: Point) {
    const HEAD: Point = [4.2, 1.6];
    let middle = label.at([0.5; 2]);
    let way = [0, 1].map(|axis| tip[axis] - middle[axis]);
    let hidden = (label.size[0] / 2.0 / way[0].abs()).min(label.size[1] / 2.0 / way[1].abs());
    let length = way[0].hypot(way[1]);
    if label.holds(tip) || length < 1.0 {
        return;
    }
    let [x, y] = way.map(|part| part / length);
    let base = [tip[0] - x * HEAD[0], tip[1] - y * HEAD[0]];
    let barb = |side: f32| [base[0] - y * side * HEAD[1], base[1] + x * side * HEAD[1]];
    let (shaft, head) = ([between(middle, tip, hidden), base], [tip, barb(1.0), barb(-1.0), tip]);
    svg.line(&shaft, WHITE, 1.7, false);
    svg.line(&head, WHITE, 1.0, false);
    svg.line(&shaft, BLACK, 0.7, false);
    svg.area(&head[..3], BLACK);
}
