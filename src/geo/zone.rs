//! A named part of the ground, of any shape.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Arc;

use geo_types::{Coord, Geometry, Line, LineString, MultiPolygon, Polygon, Rect};
use georust::{Area, BoundingRect, Centroid, CoordsIter, Intersects};
use serde::{Deserialize, Serialize};
use wkt::{ToWkt, TryFromWkt};

use super::{Bounds, LatLon, wrap_degrees};

/// Polygons with holes, edges included. An edge is straight in longitude and latitude, as in
/// GeoJSON, and a polygon across the antimeridian has longitudes beyond ±180.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct Zone {
    pub name: String,
    /// The one that it was read from by this run, which no output may replace. It is not saved.
    pub file: Option<PathBuf>,
    shape: Arc<MultiPolygon>,
    rect: Rect,
    /// It stands for the shape in comparisons and in the keys of the cache, as a border can be long.
    digest: u64,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    name: String,
    wkt: String,
}

/// What selects fixes or trips by where they are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a box with west, south, east and north, or a zone")]
pub enum Geofence {
    Box(Bounds),
    Zone(Zone),
}

impl Zone {
    /// The error ends a sentence about its file.
    pub fn new(name: String, mut polygons: Vec<Polygon>) -> Result<Self, &'static str> {
        polygons.retain(|polygon| polygon.exterior().0.len() > 3);
        let shape = MultiPolygon::new(polygons);
        let mut digest = DefaultHasher::new();
        for Coord { x, y } in shape.coords_iter() {
            if !(x.abs() <= 360.0 && y.abs() <= 90.0) {
                return Err(
                    "its coordinates are not longitudes and latitudes. Save it in EPSG:4326",
                );
            }
            [x.to_bits(), y.to_bits()].hash(&mut digest);
        }
        let rect = shape.bounding_rect().ok_or("a zone needs at least three corners")?;
        Ok(Self { name, file: None, shape: shape.into(), rect, digest: digest.finish() })
    }

    /// Each edge goes the short way round.
    pub fn within(name: String, corners: &[LatLon]) -> Result<Self, &'static str> {
        let rounded = |degrees: f64| (degrees * 1e6).round() / 1e6;
        let ring = corners.iter().scan(None, |last: &mut Option<f64>, corner| {
            let lon = last.map_or(corner.lon, |last| last + wrap_degrees(corner.lon - last));
            Some((rounded(*last.insert(lon)), rounded(corner.lat)))
        });
        Self::new(name, vec![Polygon::new(ring.collect(), Vec::new())])
    }

    pub fn from_wkt(name: String, text: &str) -> Result<Self, &'static str> {
        // A collection could nest without end.
        let kind = text.split('(').next().unwrap_or_default().trim().to_uppercase();
        let is_area = ["POLYGON", "MULTIPOLYGON"].contains(&&*kind);
        match is_area.then(|| Geometry::try_from_wkt_str(text).ok()).flatten() {
            Some(Geometry::Polygon(polygon)) => Self::new(name, vec![polygon]),
            Some(Geometry::MultiPolygon(polygons)) => Self::new(name, polygons.0),
            _ => Err("this is no POLYGON or MULTIPOLYGON of well-known text"),
        }
    }

    /// All the ground of some zones, under the name of the first.
    pub fn union(parts: &[&Self]) -> Option<Self> {
        let polygons = parts.iter().flat_map(|part| part.polygons()).cloned().collect();
        Self::new(parts.first()?.name.clone(), polygons).ok()
    }

    pub fn wkt(&self) -> String {
        self.shape.wkt_string()
    }

    pub fn polygons(&self) -> &[Polygon] {
        &self.shape.0
    }

    /// The points of the plane that stand for a position.
    pub fn coords_of(LatLon { lat, lon }: LatLon) -> [Coord; 2] {
        [lon, lon - 360f64.copysign(lon)].map(|x| Coord { x, y: lat })
    }

    pub fn contains(&self, position: LatLon) -> bool {
        let holds = |at: &Coord| self.rect.intersects(at) && self.shape.intersects(at);
        Self::coords_of(position).iter().any(holds)
    }

    fn is_met_by(&self, from: LatLon, to: LatLon) -> bool {
        let step = Coord { x: wrap_degrees(to.lon - from.lon), y: to.lat - from.lat };
        let meets = |line: Line| {
            self.rect.intersects(&line.bounding_rect()) && self.shape.intersects(&line)
        };
        Self::coords_of(from).into_iter().any(|start| meets(Line::new(start, start + step)))
    }

    /// The outer edges and those of the holes, each closed.
    pub fn rings(&self) -> impl Iterator<Item = Vec<LatLon>> {
        let corners = |ring: &LineString| ring.coords().map(|at| LatLon::new(at.y, at.x)).collect();
        let rings =
            self.shape.iter().flat_map(|one| [one.exterior()].into_iter().chain(one.interiors()));
        rings.map(corners)
    }

    /// The centroid of its largest part. It may lie in a hole.
    pub fn centre(&self) -> LatLon {
        let largest =
            self.shape.iter().max_by(|a, b| a.unsigned_area().total_cmp(&b.unsigned_area()));
        let at = largest.and_then(Centroid::centroid).map_or(self.rect.center(), |point| point.0);
        LatLon::new(at.y, wrap_degrees(at.x))
    }

    pub fn bounds(&self) -> Bounds {
        let (low, high) = (self.rect.min(), self.rect.max());
        match self.rect.width() < 360.0 {
            true => Bounds::new(wrap_degrees(low.x), low.y, wrap_degrees(high.x), high.y),
            false => Bounds::new(-180.0, low.y, 180.0, high.y),
        }
    }
}

impl Geofence {
    pub fn contains(&self, position: LatLon) -> bool {
        match self {
            Self::Box(bounds) => bounds.contains(position),
            Self::Zone(zone) => zone.contains(position),
        }
    }

    /// Whether the straight step between two positions touches it.
    pub fn is_met_by(&self, from: LatLon, to: LatLon) -> bool {
        match self {
            Self::Box(bounds) => bounds.is_met_by(from, to),
            Self::Zone(zone) => zone.is_met_by(from, to),
        }
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Box(bounds) => *bounds,
            Self::Zone(zone) => zone.bounds(),
        }
    }
}

impl From<Bounds> for Geofence {
    fn from(bounds: Bounds) -> Self {
        Self::Box(bounds)
    }
}

impl PartialEq for Zone {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.digest) == (&other.name, other.digest)
    }
}

impl std::fmt::Debug for Zone {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Zone({:?}, {:x})", self.name, self.digest)
    }
}

impl TryFrom<Saved> for Zone {
    type Error = &'static str;

    fn try_from(saved: Saved) -> Result<Self, Self::Error> {
        Self::from_wkt(saved.name, &saved.wkt)
    }
}

impl From<Zone> for Saved {
    fn from(zone: Zone) -> Self {
        Self { wkt: zone.wkt(), name: zone.name }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hole_is_outside_and_a_step_over_a_corner_meets_it() {
        let ring = "POLYGON((0 0,4 0,4 4,0 4,0 0),(1 1,3 1,3 3,1 3,1 1))";
        let (zone, at) = (Zone::from_wkt("a".into(), ring).unwrap(), LatLon::new);
        assert_eq!(
            [at(0.5, 2.0), at(2.0, 2.0), at(4.0, 2.0)].map(|at| zone.contains(at)),
            [true, false, true]
        );
        assert!(
            zone.is_met_by(at(-0.5, 1.0), at(1.0, -0.5))
                && !zone.is_met_by(at(1.5, 2.0), at(2.5, 2.0))
        );
        let saved = serde_json::to_string(&Geofence::Zone(zone.clone())).unwrap();
        assert_eq!(serde_json::from_str::<Geofence>(&saved).unwrap(), Geofence::Zone(zone));
    }

    #[test]
    fn a_zone_drawn_across_the_antimeridian_is_the_short_one() {
        let corners = [(-1.0, 179.0), (-1.0, -179.0), (1.0, -179.0), (1.0, 179.0)];
        let zone =
            Zone::within("a".into(), &corners.map(|(lat, lon)| LatLon::new(lat, lon))).unwrap();
        assert_eq!(
            [179.5, -179.5, 0.0].map(|lon| zone.contains(LatLon::new(0.0, lon))),
            [true, true, false]
        );
        assert_eq!(zone.bounds(), Bounds::new(179.0, -1.0, -179.0, 1.0));
    }
}
