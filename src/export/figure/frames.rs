//! Where things lie on a page, in typographic points. The window's preview is edited through these.

use super::svg::{Font, Point};
use crate::geo::{LatLon, WorldPoint};
use crate::scene::Camera;
use crate::scene::figure::{Anchor, Annotation, Area, Callout};

/// One of the window's points is printed this large, in typographic points.
pub(super) const PRINTED_POINT: f32 = 0.5;
/// Around the text of a label.
pub(super) const LABEL_PADDING: Point = [1.5, 0.5];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PageRect {
    /// At the top left.
    pub corner: Point,
    pub size: Point,
}

impl PageRect {
    pub fn around(centre: Point, size: Point) -> Self {
        Self { corner: [0, 1].map(|axis| centre[axis] - size[axis] / 2.0), size }
    }

    /// The point at these shares of its width and height.
    pub fn at(&self, shares: Point) -> Point {
        [0, 1].map(|axis| self.corner[axis] + shares[axis] * self.size[axis])
    }

    pub fn holds(&self, point: Point) -> bool {
        (0..2).all(|axis| (0.0..=self.size[axis]).contains(&(point[axis] - self.corner[axis])))
    }

    /// The area that it shares with `other`.
    pub(super) fn overlap(&self, other: &Self) -> f32 {
        let (end, other_end) = (self.at([1.0; 2]), other.at([1.0; 2]));
        let shared = |axis: usize| {
            (end[axis].min(other_end[axis]) - self.corner[axis].max(other.corner[axis])).max(0.0)
        };
        shared(0) * shared(1)
    }

    pub(super) fn grown(&self, margin: f32) -> Self {
        Self::around(self.at([0.5; 2]), self.size.map(|side| side + 2.0 * margin))
    }

    /// Moved as little as brings it inside `outer`.
    pub fn within(&self, outer: &Self) -> Self {
        let start = |axis: usize| {
            let last = outer.corner[axis] + outer.size[axis] - self.size[axis];
            self.corner[axis].min(last).max(outer.corner[axis])
        };
        Self { corner: [0, 1].map(start), ..*self }
    }
}

/// Where a map lies, and what it shows.
#[derive(Clone, Copy, Debug)]
pub struct MapFrame {
    pub rect: PageRect,
    pub(super) camera: Camera,
}

impl MapFrame {
    pub(super) fn showing(area: Area, like: Camera, rect: PageRect) -> Self {
        let unset = Self { rect, camera: like };
        Self { camera: area.camera(like.aspect, unset.window_size()), rect }
    }

    /// Its size in the window's points.
    pub(super) fn window_size(&self) -> Point {
        self.rect.size.map(|side| side / PRINTED_POINT)
    }

    /// The share of their usual size at which dots and lines are drawn, since a small map would drown.
    pub(super) fn weight(&self) -> f32 {
        (self.rect.size[0].max(self.rect.size[1]) / 240.0).sqrt().clamp(0.45, 1.0)
    }

    pub(super) fn place(&self, point: WorldPoint) -> Point {
        self.on_page(self.camera.project(point))
    }

    /// From the window's points right of and below the middle of the map.
    pub(super) fn on_page(&self, offset: Point) -> Point {
        let middle = self.rect.at([0.5; 2]);
        [0, 1].map(|axis| middle[axis] + offset[axis] * PRINTED_POINT)
    }

    pub fn point_of(&self, position: LatLon) -> Point {
        self.place(self.camera.aspect.project(position))
    }

    pub fn position_at(&self, point: Point) -> LatLon {
        self.area_in(PageRect::around(point, [0.0; 2])).centre
    }

    /// The ground under a part of the page.
    pub fn area_in(&self, rect: PageRect) -> Area {
        let (centre, middle) = (rect.at([0.5; 2]), self.rect.at([0.5; 2]));
        let offset = [0, 1].map(|axis| (centre[axis] - middle[axis]) / PRINTED_POINT);
        let camera = Camera { centre: self.camera.unproject(offset), ..self.camera };
        Area::seen_by(camera, rect.size.map(|side| side / PRINTED_POINT))
    }

    pub fn area(&self) -> Area {
        self.area_in(self.rect)
    }

    pub fn rect_of(&self, area: Area) -> PageRect {
        let per_point_m = self.camera.metres_per_point(self.camera.aspect.project(area.centre));
        let size = area.size_m.map(|side| (side / per_point_m) as f32 * PRINTED_POINT);
        PageRect::around(self.point_of(area.centre), size)
    }
}

/// Where a panel and its parts lie.
#[derive(Clone, Debug, Default)]
pub struct PanelFrame {
    /// With its title, its insets and its legend.
    pub bounds: PageRect,
    /// Its map, or the space between its plot's axes.
    pub body: PageRect,
    /// That of its row's maps and plots.
    pub row_height: f32,
    pub map: Option<MapFrame>,
    /// Those that are drawn, even if they were picked.
    pub callouts: Vec<Callout>,
    pub insets: Vec<MapFrame>,
    /// As it is drawn.
    pub title: String,
}

impl PanelFrame {
    /// The least that the inset of a call-out shows.
    pub fn callout_area(&self, callout: &Callout) -> Area {
        const MAP_SHARE: f64 = 0.078;
        let [width, height] = self.map.map_or([0.0; 2], |map| map.area().size_m);
        let size_m = callout.size_m.unwrap_or([width.max(height) * MAP_SHARE; 2]);
        Area { centre: callout.centre, size_m }.scaled(1.0)
    }

    /// The box of a call-out on the map, which has the shape of the insets.
    pub fn callout_box(&self, callout: &Callout) -> Option<PageRect> {
        let (map, area) = (self.map?, self.callout_area(callout));
        let shown =
            self.insets.first().map(|inset| MapFrame::showing(area, map.camera, inset.rect));
        Some(map.rect_of(shown.map_or(area, |inset| inset.area())))
    }

    /// The nearest point of the map, an inset or the plot.
    pub fn anchor_at(&self, point: Point) -> Anchor {
        let inside = PageRect::around(point, [0.0; 2]).within(&self.body.grown(-0.5)).corner;
        match (self.insets.iter().find(|inset| inset.rect.holds(point)), self.map) {
            (Some(inset), _) => Anchor::Inset(inset.position_at(point)),
            (None, Some(map)) => Anchor::Map(map.position_at(inside)),
            (None, None) => {
                let PageRect { corner, size } = self.body;
                Anchor::Plot([0, 1].map(|axis| (inside[axis] - corner[axis]) / size[axis]))
            }
        }
    }

    /// Where an anchor lies, and in which frame, if it is in view.
    pub fn locate(&self, anchor: Anchor) -> Option<(Point, PageRect)> {
        let (frames, position) = match anchor {
            Anchor::Plot(shares) => return Some((self.body.at(shares), self.body)),
            Anchor::Map(position) => (self.map.as_slice(), position),
            Anchor::Inset(position) => (&self.insets[..], position),
        };
        let located = frames.iter().map(|frame| (frame.point_of(position), frame.rect));
        located.into_iter().find(|(point, rect)| rect.holds(*point))
    }

    /// Around the text of an annotation, which stays whole inside its frame.
    pub fn label_rect(&self, annotation: &Annotation) -> Option<PageRect> {
        self.label(annotation).map(|(rect, _)| rect)
    }

    pub(super) fn label(&self, annotation: &Annotation) -> Option<(PageRect, Vec<String>)> {
        const WIDEST: f32 = 110.0;
        let (at, frame) = self.locate(annotation.at)?;
        let (frame, font) = (frame.grown(-1.0), Font::TEXT);
        let room = (frame.size[0] - 2.0 * LABEL_PADDING[0]).min(WIDEST);
        let lines = font.wrap(annotation.text.trim(), room);
        let width = lines.iter().map(|line| font.width(line)).fold(0.0, f32::max);
        let text = [width, lines.len() as f32 * font.line_height()];
        let size = [0, 1].map(|axis| text[axis] + 2.0 * LABEL_PADDING[axis]);
        Some((
            PageRect::around(at, if lines.is_empty() { [0.0; 2] } else { size }).within(&frame),
            lines,
        ))
    }
}
