//! JSON and KML: points and lines with properties, and Google's location history.

mod features;
pub mod geojson;
mod google;
pub mod json;
pub mod kml;
pub mod owntracks;
mod plain_point;
