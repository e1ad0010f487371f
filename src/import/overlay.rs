//! A GeoJSON file to lay over the map, such as a study area or stations.

use std::path::Path;

use serde_json::Value;

use super::Source;
use super::documents::geojson::Shapes;
use crate::error::{Error, Result};
use crate::geo::{Aspect, LatLon, WorldPoint};

/// Lines and the rings of areas. A line of one position is a point.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlay {
    pub aspect: Aspect,
    pub lines: Vec<Vec<WorldPoint>>,
}

pub(super) fn read_geojson(path: &Path) -> Result<Value> {
    let source = Source { path: path.into(), ..Source::default() };
    let text = std::fs::read_to_string(path).map_err(source.io_fault(None))?;
    let json = text.trim_start_matches('\u{feff}').parse::<Value>();
    json.map_err(|error| source.fault(Some(error.line() as u64), "this is not valid GeoJSON."))
}

impl Overlay {
    pub fn read(path: &Path, aspect: Aspect) -> Result<Self> {
        let json = read_geojson(path)?;
        let mut shapes = Shapes::default();
        shapes.add(&json);
        let mut lines = shapes.rings;
        lines.extend(shapes.points.into_iter().map(std::slice::from_ref));
        for line in shapes.lines {
            lines.extend(line.positions.chunks(if line.is_multipoint { 1 } else { usize::MAX }));
        }
        lines.retain(|line| line.first().is_some_and(|first| first.get(0).is_some()));
        let position = |pair: &Value| {
            let at = LatLon::new(pair[1].as_f64()?, pair[0].as_f64()?);
            (at.lat.abs() <= 90.0 && at.lon.abs() <= 360.0).then_some(at)
        };
        let corners = |line: &[Value]| line.iter().map(position).collect::<Option<Vec<_>>>();
        let lines = lines.into_iter().map(|line| Some(aspect.project_line(&corners(line)?)));
        let cause = match lines.collect::<Option<Vec<_>>>() {
            None => "its coordinates are not longitudes and latitudes. Save it in EPSG:4326.",
            Some(lines) if lines.is_empty() => "it holds no geometry.",
            Some(lines) => return Ok(Self { aspect, lines }),
        };
        Err(Error::file(path.display(), cause))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn areas_are_rings_and_a_multipoint_is_single_points() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let corners = "[[8,47],[9,47],[9,48],[8,47]]";
        let features = [("MultiPolygon", format!("[[{corners}]]")), ("MultiPoint", corners.into())]
            .map(|(kind, all)| {
                format!(r#"{{"geometry":{{"type":"{kind}","coordinates":{all}}}}}"#)
            });
        std::fs::write(&file, format!(r#"{{"features":[{}]}}"#, features.join(","))).unwrap();
        let overlay = Overlay::read(file.path(), Aspect::default()).unwrap();
        assert_eq!(Vec::from_iter(overlay.lines.iter().map(Vec::len)), [4, 1, 1, 1, 1]);
    }
}
