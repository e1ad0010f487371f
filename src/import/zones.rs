//! Zones from the polygons of a GeoJSON file.

use std::path::Path;

use geo_types::{LineString, Polygon};
use serde_json::Value;

use super::overlay::read_geojson;
use crate::error::{Error, Result};
use crate::geo::Zone;

/// One for each feature that has a polygon. Its name is its property `name`, or else its number in the file.
pub fn read_zones(path: &Path) -> Result<Vec<Zone>> {
    let json = read_geojson(path)?;
    let features = json["features"].as_array().map_or(std::slice::from_ref(&json), Vec::as_slice);
    let mut zones = Vec::new();
    for (number, feature) in (1..).zip(features) {
        let fault = |cause| Error::file(path.display(), format!("feature {number}: {cause}."));
        let geometry = feature.get("geometry").unwrap_or(feature);
        let polygons = polygons(geometry).ok_or_else(|| fault("its polygon is damaged"))?;
        if !polygons.is_empty() {
            let name = name(feature).unwrap_or(number.to_string());
            zones.push(Zone::new(name, polygons).map_err(fault)?);
        }
    }
    match zones[..] {
        [] => Err(Error::file(path.display(), "it holds no polygon.")),
        _ => Ok(zones),
    }
}

fn name(feature: &Value) -> Option<String> {
    let properties = feature["properties"].as_object()?;
    let in_any_case = || properties.iter().find(|(key, _)| key.eq_ignore_ascii_case("name"));
    match properties.get("name").or_else(|| Some(in_any_case()?.1))? {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn polygons(geometry: &Value) -> Option<Vec<Polygon>> {
    let ring = |corners: &Value| -> Option<LineString> {
        corners.as_array()?.iter().map(|at| at[0].as_f64().zip(at[1].as_f64())).collect()
    };
    let parts = match geometry["type"].as_str() {
        Some("Polygon") => std::slice::from_ref(&geometry["coordinates"]),
        Some("MultiPolygon") => geometry["coordinates"].as_array()?,
        Some("GeometryCollection") => {
            let each = geometry["geometries"].as_array()?.iter().map(polygons);
            return each.collect::<Option<Vec<_>>>().map(|all| all.concat());
        }
        _ => &[],
    };
    let mut all = Vec::new();
    for part in parts {
        let mut rings = part.as_array()?.iter().map(ring).collect::<Option<Vec<_>>>()?.into_iter();
        all.extend(rings.next().map(|outer| Polygon::new(outer, rings.collect())));
    }
    Some(all)
}
