//! Positions, distances and projections on a sphere.

mod angle;
mod aspect;
mod bounds;
mod gcj02;
mod mercator;
mod plane;
mod position;
mod time_zone;
mod zone;

pub use angle::ROUNDER;
pub use aspect::Aspect;
pub use bounds::{Bounds, Reach};
pub use gcj02::from_gcj02;
pub use mercator::WorldPoint;
pub use plane::Plane;
pub use position::{EARTH_RADIUS_M, LatLon, Xyz, arc_m, chord_m, squared_chord_m2, wrap_degrees};
pub use time_zone::zone_at;
pub use zone::{Geofence, Zone};
