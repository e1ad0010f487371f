//! What part of the world a map shows.

use serde::{Deserialize, Serialize};

use super::Extent;
use crate::basemap::TILE_PIXELS;
use crate::geo::{Aspect, LatLon, WorldPoint};
use crate::numbers::length;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    pub centre: WorldPoint,
    /// At 0 the world is one tile wide; each step doubles that.
    pub zoom: f64,
    #[serde(default)]
    pub aspect: Aspect,
}

impl Camera {
    pub const ZOOMS: std::ops::RangeInclusive<f64> = 0.0..=22.0;

    /// Shows all of `extent` in a map of `size` points, with room around it. A small map may need a
    /// zoom below [`Self::ZOOMS`] for that.
    pub fn framing(extent: Extent, size: [f32; 2]) -> Self {
        let fit = |axis: usize| f64::from(size[axis].max(1.0)) * 0.86 / extent.size[axis];
        let zoom = (fit(0).min(fit(1)) * WorldPoint::SIDE / f64::from(TILE_PIXELS)).log2();
        Self { centre: extent.centre(), zoom: zoom.min(17.0), aspect: extent.aspect }
    }

    /// With the nearest of [`Self::ZOOMS`].
    pub fn zoomed_to(self, zoom: f64) -> Self {
        Self { zoom: zoom.clamp(*Self::ZOOMS.start(), *Self::ZOOMS.end()), ..self }
    }

    /// The same spot at the same scale, on a map in `aspect`.
    pub fn in_aspect(self, aspect: Aspect) -> Self {
        let centre = self.aspect.convert(self.centre, aspect);
        Self { centre, aspect, ..self }
            .zoomed_to(self.zoom + (centre.unit_m() / self.centre.unit_m()).log2())
    }

    /// The view at `share` of a flight to `goal`. A long flight rises, so that its ends are seen
    /// together on a map that is `width_points` wide.
    pub fn towards(self, goal: Self, share: f64, width_points: f32) -> Self {
        let offset = goal.centre.offset_from(self.centre).map(|units| units as f64);
        let lowest = if self.zoom < goal.zoom { self } else { goal };
        let maps_apart = offset[0].hypot(offset[1]) * lowest.scale() / f64::from(width_points);
        let rise = maps_apart.log2().max(0.0) * 4.0 * share * (1.0 - share);
        let zoom = self.zoom + (goal.zoom - self.zoom) * share;
        // The ground passes evenly on the screen, so most of the way is made while high up.
        let narrowing = (self.zoom - goal.zoom).exp2();
        let done = match (narrowing - 1.0).abs() < 1e-6 {
            true => share,
            false => (narrowing.powf(share) - 1.0) / (narrowing - 1.0),
        };
        Self { centre: self.centre.shifted(offset.map(|units| units * done)), ..goal }
            .zoomed_to(zoom - rise)
    }

    /// The position in the middle of the map.
    pub fn position(&self) -> LatLon {
        self.aspect.unproject(self.centre)
    }

    /// Screen points for each unit of the world.
    pub fn scale(&self) -> f64 {
        f64::from(TILE_PIXELS) * self.zoom.exp2() / WorldPoint::SIDE
    }

    /// Points right of and below the middle of the map.
    pub fn project(&self, point: WorldPoint) -> [f32; 2] {
        let scale = self.scale();
        point.offset_from(self.centre).map(|units| (units as f64 * scale) as f32)
    }

    pub fn unproject(&self, offset: [f32; 2]) -> WorldPoint {
        self.centre.shifted(offset.map(|points| f64::from(points) / self.scale()))
    }

    /// Splits a line of screen points where it leaves one side of the world and comes in at the other.
    pub fn split_at_seam(&self, points: impl IntoIterator<Item = [f32; 2]>) -> Vec<Vec<[f32; 2]>> {
        let world = (self.scale() * WorldPoint::SIDE) as f32;
        let (mut parts, mut part) = (Vec::new(), Vec::<[f32; 2]>::new());
        for to in points {
            if let Some(&from) = part.last().filter(|from| (to[0] - from[0]).abs() > world / 2.0) {
                let turn = world.copysign(to[0] - from[0]);
                part.push([to[0] - turn, to[1]]);
                parts.push(std::mem::replace(&mut part, vec![[from[0] + turn, from[1]]]));
            }
            part.push(to);
        }
        parts.push(part);
        parts
    }

    pub fn metres_per_point(&self, at: WorldPoint) -> f64 {
        at.unit_m() / self.scale()
    }

    /// A round length that takes at most `most_points` in the middle of the map, and what it takes.
    pub fn scale_bar(&self, most_points: f32) -> (String, f32) {
        let per_point_m = self.metres_per_point(self.centre);
        let most_m = f64::from(most_points) * per_point_m;
        let power = 10f64.powf(most_m.log10().floor());
        let length_m =
            [5.0, 2.0].into_iter().map(|n| n * power).find(|&m| m <= most_m).unwrap_or(power);
        let text =
            if length_m >= 1000.0 { format!("{} km", length_m / 1000.0) } else { length(length_m) };
        (text, (length_m / per_point_m) as f32)
    }
}

/// A camera and the pixels that it fills.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub camera: Camera,
    pub pixels: [usize; 2],
    pub pixels_per_point: f32,
}

impl Viewport {
    /// The width of the whole world.
    pub fn world_pixels(&self) -> f64 {
        self.camera.scale() * f64::from(self.pixels_per_point) * WorldPoint::SIDE
    }

    /// From the world to pixels right of and below the top left corner.
    pub fn to_pixels(&self) -> impl Fn(WorldPoint) -> [f64; 2] + Copy + Sync + use<> {
        let (scale, centre) =
            (self.camera.scale() * f64::from(self.pixels_per_point), self.camera.centre);
        let middle = self.pixels.map(|side| side as f64 / 2.0);
        move |point| {
            let [east, south] = point.offset_from(centre);
            [east as f64 * scale + middle[0], south as f64 * scale + middle[1]]
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_a_trip_across_the_antimeridian_the_short_way() {
        let ends = [179.99, -179.99].map(|lon| LatLon::new(60.0, lon));
        let camera = Camera::framing(Extent::around(Aspect::Normal, ends), [1000.0, 500.0]);
        assert_eq!(
            ends.map(|end| camera.project(Aspect::Normal.project(end)).map(f32::round)),
            [[-430.0, 0.0], [430.0, 0.0]]
        );
        let (text, points) = camera.scale_bar(100.0);
        assert_eq!((&*text, points.round()), ("100 m", (860.0f32 * 100.0 / 1112.0).round()));
    }

    #[test]
    fn a_camera_saved_without_an_aspect_shows_the_same_spot_on_a_polar_map() {
        let saved = r#"{"centre": {"x": 2326440619, "y": 482189000}, "zoom": 9.0}"#;
        let camera: Camera = serde_json::from_str(saved).unwrap();
        assert!(camera.position().distance_m(LatLon::new(80.0, 15.0)) < 1000.0);
        assert_eq!(camera.in_aspect(Aspect::Normal), camera);
        let turned = camera.in_aspect(Aspect::NorthPole { meridian: 90 });
        assert!(turned.position().distance_m(camera.position()) < 0.1);
        assert!((turned.scale_bar(100.0).1 - camera.scale_bar(100.0).1).abs() < 0.01);
    }
}
