//! What the user places on a panel: the area of its map, call-outs, labels and arrows.

use serde::{Deserialize, Serialize};

use crate::basemap::TILE_PIXELS;
use crate::geo::{Aspect, Bounds, EARTH_RADIUS_M, LatLon, WorldPoint, wrap_degrees};
use crate::scene::Camera;

/// A part of the ground. Unlike a camera, it stays the same when its map is resized.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Area {
    pub centre: LatLon,
    /// Its width and height, at the scale of its centre.
    pub size_m: [f64; 2],
}

impl Area {
    /// From a room to a little more than the world.
    const SIDES_M: [f64; 2] = [2.0, 1e8];

    /// What `camera` sees in a map of `size` points.
    pub fn seen_by(camera: Camera, size: [f32; 2]) -> Self {
        let size_m = size.map(|side| f64::from(side) * camera.metres_per_point(camera.centre));
        Self { centre: camera.position(), size_m }.scaled(1.0)
    }

    pub fn around(bounds: Bounds) -> Self {
        let (east, north) = (bounds.width(), bounds.north - bounds.south);
        let centre =
            LatLon::new(bounds.south + north / 2.0, wrap_degrees(bounds.west + east / 2.0));
        let size = [east * centre.lat.to_radians().cos(), north];
        Self { centre, size_m: size.map(|degrees| degrees.to_radians() * EARTH_RADIUS_M) }
            .scaled(1.0)
    }

    /// It shows all of the area in a map of `size` points, and more along one axis.
    pub fn camera(self, aspect: Aspect, size: [f32; 2]) -> Camera {
        let centre = aspect.project(self.centre);
        let fit = |axis: usize| f64::from(size[axis]) * centre.unit_m() / self.size_m[axis];
        let zoom = (fit(0).min(fit(1)) * WorldPoint::SIDE / f64::from(TILE_PIXELS)).log2();
        Camera { centre, zoom: zoom.clamp(-4.0, *Camera::ZOOMS.end()), aspect }
    }

    pub fn scaled(self, factor: f64) -> Self {
        let [least, most] = Self::SIDES_M;
        Self { size_m: self.size_m.map(|side| (side * factor).clamp(least, most)), ..self }
    }

    pub(super) fn is_valid(&self) -> bool {
        is_on_earth(self.centre) && self.scaled(1.0) == *self
    }
}

/// A lettered box on a map, which an inset under the map enlarges.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Callout {
    pub centre: LatLon,
    /// The least that the inset shows. `None` is about a twelfth of the map.
    pub size_m: Option<[f64; 2]>,
    /// It stands under the inset.
    pub text: String,
}

impl Callout {
    /// On one map.
    pub const MOST: usize = 6;

    pub fn at(centre: LatLon) -> Self {
        Self { centre, size_m: None, text: String::new() }
    }

    pub fn set_area(&mut self, area: Area) {
        (self.centre, self.size_m) = (area.centre, Some(area.scaled(1.0).size_m));
    }

    pub(super) fn is_valid(&self) -> bool {
        Area { centre: self.centre, size_m: self.size_m.unwrap_or(Area::SIDES_M) }.is_valid()
    }
}

/// A label, or an arrow, which may have a label at its tail.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Annotation {
    pub text: String,
    pub at: Anchor,
    /// Where its arrow points.
    pub tip: Option<Anchor>,
}

/// A point of a panel.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Anchor {
    Map(LatLon),
    /// In the first inset that shows the position.
    Inset(LatLon),
    /// Shares of the way right and down between a plot's axes.
    Plot([f32; 2]),
}

impl Annotation {
    pub(super) fn is_valid(&self) -> bool {
        [self.at].into_iter().chain(self.tip).all(|anchor| match anchor {
            Anchor::Map(position) | Anchor::Inset(position) => is_on_earth(position),
            Anchor::Plot(shares) => shares.iter().all(|share| (0.0..=1.0).contains(share)),
        })
    }
}

fn is_on_earth(LatLon { lat, lon }: LatLon) -> bool {
    lat.abs() <= 90.0 && lon.abs() <= 180.0
}
