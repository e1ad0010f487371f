//! A trip as a line with an arrowhead, whose sizes are those of the screen or the page.

use crate::geo::WorldPoint;
use crate::scene::{Camera, Colour};

/// An arrow is laid out for every frame, so a longer trip is thinned.
const MOST_POINTS: usize = 2000;
/// In points. A shorter step would show as a kink in a wide line.
const LEAST_STEP: f32 = 2.5;

type Point = [f32; 2];

#[derive(Clone, Debug)]
pub struct RouteArrow {
    pub points: Vec<WorldPoint>,
    pub colour: Colour,
    /// In points.
    pub width: f32,
    /// Whether it runs on the right of its trip, so that the two directions of a road both show.
    pub keeps_right: bool,
    /// Its width is read against a legend, so it narrows only where it has next to no room.
    pub is_to_scale: bool,
    /// It keeps this far from its start and from its end, in points.
    pub margins: [f32; 2],
}

/// In points right of and below the middle of the map.
pub struct ArrowShape {
    /// More than one where it crosses the edge of the world.
    pub lines: Vec<Vec<Point>>,
    pub width: f32,
    /// The corners of its head, clockwise.
    pub head: [Point; 3],
}

impl RouteArrow {
    /// There must be a point.
    pub fn new(points: &[WorldPoint], colour: Colour) -> Self {
        let some = points.iter().step_by(points.len().div_ceil(MOST_POINTS));
        let points = some.chain(points.last()).copied().collect();
        Self {
            points,
            colour,
            width: 2.2,
            keeps_right: false,
            is_to_scale: false,
            margins: [0.0; 2],
        }
    }

    pub fn shape(&self, camera: &Camera) -> ArrowShape {
        let mut lines = camera.split_at_seam(self.points.iter().map(|&at| camera.project(at)));
        // From far away a wide arrow would be all head.
        let length: f32 =
            lines.iter().flat_map(|line| line.array_windows()).map(|&[a, b]| distance(a, b)).sum();
        let width = self.width.min((length / if self.is_to_scale { 3.0 } else { 8.0 }).max(1.5));
        let [before, after] = self.margins.map(|margin| margin.min(length / 6.0));
        lines.first_mut().into_iter().for_each(|line| cut_start(line, before));
        if let Some(line) = lines.last_mut() {
            line.reverse();
            cut_start(line, after);
            line.reverse();
        }
        for line in &mut lines {
            // From the end, which must stay where it is.
            line.reverse();
            line.dedup_by(|next, kept| distance(*next, *kept) < LEAST_STEP.max(width));
            line.reverse();
            if self.keeps_right {
                *line = shifted_right(line, width / 2.0 + 0.5);
            }
        }
        let head = lines.last_mut().map(|line| cut_head(line, width)).unwrap_or_default();
        ArrowShape { lines, width, head }
    }
}

impl ArrowShape {
    /// From the middle of its line, or of its head.
    pub fn distance_to(&self, point: Point) -> f32 {
        let to_step = |&[from, to]: &[Point; 2]| {
            let (way, step) = (direction(from, to), distance(from, to));
            let along = (point[0] - from[0]) * way[0] + (point[1] - from[1]) * way[1];
            distance(point, moved(from, way, along.clamp(0.0, step)))
        };
        let steps = self.lines.iter().flat_map(|line| line.array_windows());
        let middle = [0, 1].map(|axis| self.head.iter().map(|at| at[axis]).sum::<f32>() / 3.0);
        steps.map(to_step).fold(distance(point, middle), f32::min)
    }
}

fn cut_start(line: &mut Vec<Point>, margin: f32) {
    let start = line[0];
    if let Some(outside) =
        line.iter().position(|&at| distance(start, at) > margin).filter(|_| margin > 0.0)
    {
        line.splice(..outside, [moved(start, direction(start, line[outside]), margin)]);
    }
}

/// Takes the end off a line, and gives the head that stands in its place.
fn cut_head(line: &mut Vec<Point>, width: f32) -> [Point; 3] {
    let (tip, length) = (line[line.len() - 1], 5.0 + 1.7 * width);
    let outside = line.iter().rposition(|&at| distance(at, tip) >= length).unwrap_or(0);
    let way = direction(line[outside], tip);
    let base = moved(tip, way, -length);
    line.truncate(outside + 1);
    line.push(moved(base, way, 1.0));
    let [left, right] = [-0.5, 0.5].map(|side| moved(base, [-way[1], way[0]], side * length));
    [tip, right, left]
}

fn shifted_right(line: &[Point], by: f32) -> Vec<Point> {
    let shifted = |number: usize| {
        let [before, after] = [number.saturating_sub(1), (number + 1).min(line.len() - 1)];
        let [to, from] = [(before, number), (number, after)]
            .map(|(from, to)| if from == to { [0.0; 2] } else { direction(line[from], line[to]) });
        let [east, south] = direction([0.0; 2], moved(to, from, 1.0));
        moved(line[number], [-south, east], by)
    };
    (0..line.len()).map(shifted).collect()
}

fn distance(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// Of length 1. Between equal points it is east.
fn direction(from: Point, to: Point) -> Point {
    let length = distance(from, to);
    if length > 0.0 { [0, 1].map(|axis| (to[axis] - from[axis]) / length) } else { [1.0, 0.0] }
}

fn moved(from: Point, way: Point, by: f32) -> Point {
    [0, 1].map(|axis| from[axis] + way[axis] * by)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::Aspect;

    const CAMERA: Camera =
        Camera { centre: WorldPoint { x: 0, y: 1 << 31 }, zoom: 12.0, aspect: Aspect::Normal };

    fn shape(offsets: &[Point]) -> ArrowShape {
        let points: Vec<_> = offsets.iter().map(|&offset| CAMERA.unproject(offset)).collect();
        let arrow = RouteArrow::new(&points, Colour::default());
        RouteArrow { width: 5.0, keeps_right: true, ..arrow }.shape(&CAMERA)
    }

    #[test]
    fn the_two_directions_of_a_road_lie_side_by_side_and_point_to_their_ends() {
        let (east, west) =
            (shape(&[[-50.0, 0.0], [50.0, 0.0]]), shape(&[[50.0, 0.0], [-50.0, 0.0]]));
        assert_eq!([east.head[0], west.head[0]], [[50.0, 3.0], [-50.0, -3.0]]);
        assert!(east.head[1][0] < 50.0 && west.head[1][0] > -50.0);
        assert_eq!([&east, &west].map(|shape| shape.distance_to([0.0, 3.0])), [0.0, 6.0]);
    }

    #[test]
    fn a_trip_of_one_fix_is_a_head_at_that_fix() {
        assert!(shape(&[[10.0, 10.0]]).distance_to([10.0, 10.0]) < 5.0);
    }
}
