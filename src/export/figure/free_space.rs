//! Finding room on a map for one more label.

use super::frames::{MapFrame, PageRect};
use super::svg::Point;
use crate::scene::figure::MapContent;

/// A map's frame, and what is written in it so far.
pub(super) struct FreeSpace {
    frame: PageRect,
    taken: Vec<PageRect>,
    /// A sample of those in view.
    fixes: Vec<Point>,
}

impl FreeSpace {
    pub fn new(frame: MapFrame, content: &MapContent, taken: Vec<PageRect>) -> Self {
        const SAMPLE: usize = 20_000;
        let points = &content.projected.points;
        let sample = points.iter().step_by(points.len() / SAMPLE + 1).map(|&at| frame.place(at));
        Self {
            frame: frame.rect,
            taken,
            fixes: sample.filter(|&at| frame.rect.holds(at)).collect(),
        }
    }

    /// Grows by one each time the share of the fixes under `rect` quadruples. A few count as none.
    pub fn crowding(&self, rect: &PageRect) -> u32 {
        let under = self.fixes.iter().filter(|&&fix| rect.holds(fix)).count();
        (1 + 500 * under / self.fixes.len().max(1)).ilog(4)
    }

    pub fn take(&mut self, rect: PageRect) {
        self.taken.push(rect);
    }

    /// Takes the first of the `places` that hides nothing.
    pub fn take_free(&mut self, places: impl IntoIterator<Item = PageRect>) -> Option<PageRect> {
        let free = places.into_iter().find(|rect| self.hidden(rect) < 0.01);
        self.taken.extend(free);
        free
    }

    /// Takes the first of the `places` that hide least, for what must be written somewhere.
    pub fn take_best(&mut self, places: impl IntoIterator<Item = PageRect>) -> PageRect {
        let inside = places.into_iter().map(|rect| rect.within(&self.frame));
        let best = inside.min_by_key(|rect| self.hidden(rect) as u32).unwrap_or_default();
        self.taken.push(best);
        best
    }

    /// The area of `rect` that lies on something else, or off the map.
    fn hidden(&self, rect: &PageRect) -> f32 {
        let covered: f32 = self.taken.iter().map(|other| other.overlap(rect)).sum();
        covered + rect.size[0] * rect.size[1] - self.frame.overlap(rect)
    }
}

/// Eight places for something of this `size`, each `gap` away from a point.
pub(super) fn beside(at: Point, gap: f32, size: Point) -> [PageRect; 8] {
    const WAYS: [Point; 8] = [
        [1.0, 0.0],
        [-1.0, 0.0],
        [0.0, -1.0],
        [0.0, 1.0],
        [1.0, -1.0],
        [-1.0, -1.0],
        [1.0, 1.0],
        [-1.0, 1.0],
    ];
    WAYS.map(|way| {
        let gap = gap / way[0].hypot(way[1]);
        let centre = [0, 1].map(|axis| at[axis] + way[axis] * (gap + size[axis] / 2.0));
        PageRect::around(centre, size)
    })
}
