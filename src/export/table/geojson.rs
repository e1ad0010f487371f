//! A table as GeoJSON, with a feature for each row.

use std::io::{self, Write};

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::Float64Type;
use geo_traits::to_geo::ToGeoGeometry;
use geo_types::{Geometry, LineString, Polygon};
use serde_json::{Map, Value, json};

use super::{Table, text};

pub(super) fn write(mut table: Table, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(br#"{"type":"FeatureCollection","features":["#)?;
    let mut comma = "";
    while let Some(columns) = table.next_rounded(table.fields.len()) {
        let shapes = columns.get(table.properties().len()).map(|array| array.as_binary::<i64>());
        for row in 0..columns[0].len() {
            let named = table.properties().iter().map(|field| field.name().clone()).zip(&columns);
            let properties: Map<_, _> =
                named.map(|(name, array)| (name, value(array, row))).collect();
            let geometry = shapes.and_then(|shapes| geometry(shapes.value(row)));
            let feature =
                json!({ "type": "Feature", "geometry": geometry, "properties": properties });
            write!(out, "{}\n{feature}", std::mem::replace(&mut comma, ","))?;
        }
    }
    writeln!(out, "\n]}}")
}

fn value(array: &dyn Array, row: usize) -> Value {
    match array.as_primitive_opt::<Float64Type>().map(|numbers| numbers.value(row)) {
        _ if array.is_null(row) => Value::Null,
        Some(number) if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
        Some(number) => number.into(),
        None if array.as_boolean_opt().is_some() => array.as_boolean().value(row).into(),
        None => text::cell(array, row, str::to_owned).into(),
    }
}

fn geometry(wkb: &[u8]) -> Option<Value> {
    let positions = |line: &LineString| json!(Vec::from_iter(line.points().map(|at| at.x_y())));
    let rings = |area: &Polygon| -> Value {
        [area.exterior()].into_iter().chain(area.interiors()).map(positions).collect()
    };
    let (kind, coordinates) = match wkb::reader::read_wkb(wkb).ok()?.try_to_geometry()? {
        Geometry::Point(at) => ("Point", json!(at.x_y())),
        Geometry::LineString(line) => ("LineString", positions(&line)),
        Geometry::Polygon(area) => ("Polygon", rings(&area)),
        Geometry::MultiPolygon(areas) => ("MultiPolygon", areas.iter().map(rings).collect()),
        _ => return None,
    };
    Some(json!({ "type": kind, "coordinates": coordinates }))
}
