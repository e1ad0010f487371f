//! A GeoJSON file to lay over the map, such as a study area or stations.

use std::path::Path;

use serde_json::Value;

use crate::error::{Error, Fault, Result};
use crate::geo::{Aspect, LatLon, WorldPoint};

/// Lines and the rings of areas. A line of one position is a point.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlay {
    pub aspect: Aspect,
    pub lines: Vec<Vec<WorldPoint>>,
}

impl Overlay {
    pub fn read(path: &Path, aspect: Aspect) -> Result<Self> {
        let text =
            std::fs::read_to_string(path).map_err(|error| Error::file(path.display(), error))?;
        let json = serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
            Error::File {
                file: path.display().to_string(),
                line: Some(error.line() as u64),
                fault: Fault::Other("this is not valid GeoJSON.".into()),
            }
        })?;
        let mut overlay = Self { aspect, lines: Vec::new() };
        match overlay.add(&json) {
            None => Err(Error::file(
                path.display(),
                "its coordinates are not longitudes and latitudes. Save it in EPSG:4326.",
            )),
            Some(()) if overlay.lines.is_empty() => {
                Err(Error::file(path.display(), "it holds no geometry."))
            }
            Some(()) => Ok(overlay),
        }
    }

    fn add(&mut self, object: &Value) -> Option<()> {
        let members = ["features", "geometries"]
            .into_iter()
            .filter_map(|key| object[key].as_array())
            .flatten();
        members.chain(object.get("geometry")).try_for_each(|member| self.add(member))?;
        self.add_coordinates(&object["coordinates"], object["type"] == "MultiPoint")
    }

    fn add_coordinates(&mut self, coordinates: &Value, are_points: bool) -> Option<()> {
        let position = |pair: &Value| {
            Some(LatLon::new(pair[1].as_f64()?, pair[0].as_f64()?))
                .filter(|at| at.lat.abs() <= 90.0 && at.lon.abs() <= 360.0)
        };
        let items = coordinates.as_array().map_or(&[][..], Vec::as_slice);
        if coordinates[0].is_number() {
            self.lines.push(vec![self.aspect.project(position(coordinates)?)]);
        } else if coordinates[0][0].is_number() && !are_points {
            let corners: Vec<_> = items.iter().map(position).collect::<Option<_>>()?;
            self.lines.push(self.aspect.project_line(&corners));
        } else {
            items.iter().try_for_each(|item| self.add_coordinates(item, are_points))?;
        }
        Some(())
    }
}
