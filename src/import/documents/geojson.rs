//! GeoJSON features, and the two JSON forms of OGC Moving Features.

use serde_json::{Map, Value};

use super::features::{Features, Properties, Vertex};
use crate::import::Crs;
use crate::import::fields::LEAST_UNIX_TIME;

/// Properties with a time for each vertex.
const TIMES: [&str; 6] = ["coordTimes", "datetimes", "times", "timestamps", "time", "timestamp"];

pub(super) fn recognises(item: &Value) -> bool {
    let is_geometry = |value: &Value| {
        value["type"].is_string()
            && (value["coordinates"].is_array() || value["geometries"].is_array())
    };
    item["type"] == "Feature"
        || [item, &item["geometry"], &item["temporalGeometry"]].into_iter().any(is_geometry)
}

pub(super) fn note_crs(
    collection: &Map<String, Value>,
    features: &mut Features,
) -> Result<(), String> {
    if let Some(name) = collection.get("crs").and_then(|crs| crs["properties"]["name"].as_str()) {
        features.crs = Some(Crs::named(name).ok_or_else(|| {
            format!(
                "its reference system \"{name}\" has no EPSG code. Convert the file to EPSG:4326."
            )
        })?);
    }
    Ok(())
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        Value::Null | Value::Array(_) | Value::Object(_) => String::new(),
    }
}

/// An object's plain members, and those of the objects in it.
pub(super) fn properties(object: &Value) -> Properties {
    let members = object.as_object().into_iter().flatten();
    let flat = members.flat_map(|(name, value)| match value {
        Value::Object(inner) => {
            inner.iter().map(|(part, value)| (format!("{name}.{part}"), value)).collect()
        }
        _ => vec![(name.clone(), value)],
    });
    flat.filter(|(_, value)| !value.is_array() && !value.is_object())
        .map(|(name, value)| (name, text(value)))
        .collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A fourth coordinate is the time, unless it is small and `may_count` is false: a point's is often just 0.
fn vertex(position: &Value, time: Option<&Value>, may_count: bool) -> Vertex {
    let is_time = |value: &&Value| {
        value.is_string() || value.as_f64().is_some_and(|value| value > LEAST_UNIX_TIME)
    };
    let own = position
        .get(3)
        .filter(|fourth| may_count || is_time(fourth))
        .or(position.get(2).filter(is_time));
    Vertex {
        x: text(&position[0]),
        y: text(&position[1]),
        time: time.or(own).map(text).unwrap_or_default(),
    }
}

/// The points and lines of a geometry, each line with its own times if it has any.
fn gather<'a>(
    geometry: &'a Value,
    points: &mut Vec<&'a Value>,
    lines: &mut Vec<(&'a [Value], &'a Value)>,
) {
    let (coordinates, times) = (&geometry["coordinates"], &geometry["datetimes"]);
    match &*geometry["type"].as_str().unwrap_or_default().trim().to_lowercase() {
        "point" => points.push(coordinates),
        "multipoint" if list(coordinates).len() == 1 => points.push(&coordinates[0]),
        "linestring" | "multipoint" | "movingpoint" => lines.push((list(coordinates), times)),
        "multilinestring" => lines.extend(list(coordinates).iter().map(|line| (list(line), times))),
        _ => ["geometries", "prisms"]
            .iter()
            .flat_map(|&name| list(&geometry[name]))
            .for_each(|part| gather(part, points, lines)),
    }
}

pub(super) fn add(feature: &Value, features: &mut Features) -> Result<(), &'static str> {
    let geometry = ["temporalGeometry", "geometry"]
        .iter()
        .find_map(|&name| feature.get(name))
        .unwrap_or(feature);
    let (described, mut points, mut lines) = (&feature["properties"], Vec::new(), Vec::new());
    gather(geometry, &mut points, &mut lines);
    let mut own = properties(described);
    // A plain line's id only numbers it, but a moving feature's names what moves.
    let moves = feature.get("temporalGeometry").or(described.get("datetimes")).is_some();
    own.extend(
        feature.get("id").filter(|_| lines.is_empty() || moves).map(|id| ("id".into(), text(id))),
    );
    if geometry.is_null() {
        points.push(&Value::Null);
    } else if points.is_empty() && lines.is_empty() {
        features.others += 1;
    }
    points.into_iter().for_each(|point| features.point(&vertex(point, None, false), &own, 0));

    // Each list that goes with the vertices, either line by line or for all lines in one.
    let lists = [described, &described["coordinateProperties"]]
        .into_iter()
        .filter_map(Value::as_object)
        .flatten()
        .filter(|(_, values)| values.is_array());
    let moving = list(&feature["temporalProperties"])
        .iter()
        .filter(|group| group["datetimes"] == geometry["datetimes"]);
    let moving = moving
        .filter_map(Value::as_object)
        .flatten()
        .filter_map(|(name, measure)| Some((name, measure.get("values")?)));
    let lists: Vec<_> = lists.chain(moving).collect();
    let (mut first, total): (usize, usize) = (0, lines.iter().map(|(line, _)| line.len()).sum());
    for (number, (line, times)) in lines.into_iter().enumerate() {
        let along = |values: &'_ Value| -> Option<Vec<Value>> {
            let part = match &values[number] {
                Value::Array(own) => &own[..],
                _ => Some(list(values))
                    .filter(|all| all.len() == total)?
                    .get(first..first + line.len())?,
            };
            (part.len() == line.len()).then(|| part.to_vec())
        };
        let named = TIMES.iter().find_map(|wanted| {
            lists.iter().find(|(name, values)| name == wanted && !list(values).is_empty())
        });
        let times = match (times.as_array(), named) {
            (Some(own), _) => Some(own.clone()).filter(|own| own.len() == line.len()),
            (None, Some((_, values))) => along(values),
            (None, None) => Some(Vec::new()),
        };
        let times = times.ok_or("a line has not as many times as positions.")?;
        let may_count = line.first().map(|first| &first[3]) != line.last().map(|last| &last[3]);
        let others = lists.iter().filter(|(name, _)| !TIMES.contains(&&***name));
        let series: Vec<_> = others
            .filter_map(|&(name, values)| {
                Some((name.clone(), along(values)?.iter().map(text).collect()))
            })
            .collect();
        features.line(
            line.iter()
                .enumerate()
                .map(|(place, position)| vertex(position, times.get(place), may_count)),
            &own,
            &series,
        );
        first += line.len();
    }
    Ok(())
}
