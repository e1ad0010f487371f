//! Cutting shapes to a rectangle. A clip path alone would hide the rest of a track, and still publish it.

use super::PageRect;
use super::svg::Point;

/// The four sides of a rectangle, each as its axis, its place along that, and the way that is inside.
fn sides(rect: PageRect) -> [(usize, f32, f32); 4] {
    let (low, high) = (rect.corner, rect.at([1.0; 2]));
    [(0, low[0], 1.0), (1, low[1], 1.0), (0, high[0], -1.0), (1, high[1], -1.0)]
}

/// The parts of a line that lie within.
pub(super) fn lines_within(points: &[Point], rect: PageRect) -> Vec<Vec<Point>> {
    let cut = |lines: Vec<Vec<Point>>, side| {
        lines.iter().flat_map(|line| inside_of(line, side)).collect()
    };
    sides(rect).into_iter().fold(vec![points.into()], cut)
}

/// The part of a polygon that lies within, which may have no corners (Sutherland and Hodgman 1974).
pub(super) fn area_within(corners: &[Point], rect: PageRect) -> Vec<Point> {
    let cut = |mut ring: Vec<Point>, side| {
        ring.extend(ring.first().copied());
        inside_of(&ring, side).concat()
    };
    match corners.iter().all(|&corner| rect.holds(corner)) {
        true => corners.into(),
        false => sides(rect).into_iter().fold(corners.into(), cut),
    }
}

fn inside_of(line: &[Point], (axis, edge, inward): (usize, f32, f32)) -> Vec<Vec<Point>> {
    let depth = |point: Point| f64::from((point[axis] - edge) * inward);
    let (mut parts, mut before) = (vec![Vec::new()], None);
    for &point in line {
        let is_inside = depth(point) >= 0.0;
        if let Some(from) = before.replace(point).filter(|&from| (depth(from) >= 0.0) != is_inside)
        {
            let share = depth(from) / (depth(from) - depth(point));
            let along =
                |i: usize| (f64::from(from[i]) + share * f64::from(point[i] - from[i])) as f32;
            parts.extend(is_inside.then(Vec::new));
            parts.last_mut().into_iter().for_each(|part| part.push([0, 1].map(along)));
        }
        parts.last_mut().filter(|_| is_inside).into_iter().for_each(|part| part.push(point));
    }
    parts.retain(|part| !part.is_empty());
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_leaves_and_returns_is_two_and_an_area_keeps_the_corner_that_it_covers() {
        let rect = PageRect { corner: [0.0; 2], size: [10.0; 2] };
        let out_and_back = [[5.0, 2.0], [25.0, 2.0], [25.0, 8.0], [-5.0, 8.0]];
        let parts = [[[5.0, 2.0], [10.0, 2.0]], [[10.0, 8.0], [0.0, 8.0]]];
        assert_eq!(lines_within(&out_and_back, rect), parts);
        let mut area = area_within(&[[5.0, 5.0], [20.0, 5.0], [20.0, 20.0], [5.0, 20.0]], rect);
        area.dedup();
        assert_eq!(area, [[5.0, 5.0], [10.0, 5.0], [10.0, 10.0], [5.0, 10.0], [5.0, 5.0]]);
    }
}
