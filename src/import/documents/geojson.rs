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
        let cause = "has no EPSG code. Convert the file to EPSG:4326.";
        let crs =
            Crs::named(name).ok_or_else(|| format!("its reference system \"{name}\" {cause}"));
        features.crs = Some(crs?);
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
    let flat = members(object).flat_map(|(name, value)| match value {
        Value::Object(inner) => {
            inner.iter().map(|(part, value)| (format!("{name}.{part}"), value)).collect()
        }
        _ => vec![(name.clone(), value)],
    });
    flat.filter(|(_, value)| !value.is_array() && !value.is_object())
        .map(|(name, value)| (name, text(value)))
        .collect()
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A fourth coordinate is the time, unless it is small and `may_count` is false: a point's is often just 0.
fn vertex(position: &Value, time: Option<&Value>, may_count: bool) -> Vertex {
    let is_time = |value: &&Value| {
        value.is_string() || value.as_f64().is_some_and(|value| value > LEAST_UNIX_TIME)
    };
    let fourth = position.get(3).filter(|fourth| may_count || is_time(fourth));
    let time = time.or(fourth).or(position.get(2).filter(is_time));
    Vertex {
        x: text(&position[0]),
        y: text(&position[1]),
        time: time.map(text).unwrap_or_default(),
    }
}

/// The shapes of a geometry, or of all those in a feature or a collection.
#[derive(Default)]
pub(in crate::import) struct Shapes<'a> {
    pub points: Vec<&'a Value>,
    pub lines: Vec<Line<'a>>,
    pub rings: Vec<&'a [Value]>,
}

pub(in crate::import) struct Line<'a> {
    pub positions: &'a [Value],
    /// A track may be written as a `MultiPoint`.
    pub is_multipoint: bool,
    times: &'a Value,
}

impl<'a> Shapes<'a> {
    pub fn add(&mut self, geometry: &'a Value) {
        let (coordinates, times) = (&geometry["coordinates"], &geometry["datetimes"]);
        let kind = geometry["type"].as_str().unwrap_or_default().trim().to_lowercase();
        let line =
            |line| Line { positions: list(line), is_multipoint: kind == "multipoint", times };
        let items = list(coordinates).iter();
        match &*kind {
            "point" => self.points.push(coordinates),
            "multipoint" if items.len() == 1 => self.points.extend(items),
            "linestring" | "multipoint" | "movingpoint" => self.lines.push(line(coordinates)),
            "multilinestring" => self.lines.extend(items.map(line)),
            "polygon" => self.rings.extend(items.map(list)),
            "multipolygon" => self.rings.extend(items.flat_map(list).map(list)),
            _ => {
                let members =
                    ["features", "geometries", "prisms"].map(|name| list(&geometry[name]));
                members
                    .into_iter()
                    .flatten()
                    .chain(geometry.get("geometry"))
                    .for_each(|part| self.add(part))
            }
        }
    }
}

pub(super) fn add(feature: &Value, features: &mut Features) -> Result<(), &'static str> {
    let moving = feature.get("temporalGeometry");
    let geometry = moving.or(feature.get("geometry")).unwrap_or(feature);
    let (described, mut shapes) = (&feature["properties"], Shapes::default());
    shapes.add(geometry);
    let Shapes { mut points, lines, .. } = shapes;
    let mut own = properties(described);
    // A plain line's id only numbers it, but a moving feature's names what moves.
    let moves = moving.or(described.get("datetimes")).is_some();
    let id = feature.get("id").filter(|_| lines.is_empty() || moves);
    own.extend(id.map(|id| ("id".into(), text(id))));
    if geometry.is_null() {
        points.push(&Value::Null);
    } else if points.is_empty() && lines.is_empty() {
        features.others += 1;
    }
    points.into_iter().for_each(|point| features.point(&vertex(point, None, false), &own, 0));

    // Each list that goes with the vertices, either line by line or for all lines in one.
    let lists = [described, &described["coordinateProperties"]].into_iter().flat_map(members);
    let groups = list(&feature["temporalProperties"]).iter();
    let measures =
        groups.filter(|group| group["datetimes"] == geometry["datetimes"]).flat_map(members);
    let measures = measures.filter_map(|(name, measure)| Some((name, measure.get("values")?)));
    let lists: Vec<_> = lists.filter(|(_, values)| values.is_array()).chain(measures).collect();
    let (mut first, total) = (0, lines.iter().map(|line| line.positions.len()).sum::<usize>());
    for (number, Line { positions: line, times, .. }) in lines.into_iter().enumerate() {
        let along = |values| {
            let part = match list(values) {
                all if let Some(Value::Array(own)) = all.get(number) => own,
                all if all.len() == total => &all[first..first + line.len()],
                _ => return None,
            };
            (part.len() == line.len()).then_some(part)
        };
        let named = TIMES.iter().find_map(|wanted| {
            lists.iter().find(|(name, values)| name == wanted && !list(values).is_empty())
        });
        let times = match (times.as_array(), named) {
            (Some(own), _) => Some(&own[..]).filter(|own| own.len() == line.len()),
            (None, Some((_, values))) => along(values),
            (None, None) => Some(&[][..]),
        };
        let times = times.ok_or("a line has not as many times as positions.")?;
        let may_count = line.first().map(|first| &first[3]) != line.last().map(|last| &last[3]);
        let others = lists.iter().filter(|(name, _)| !TIMES.contains(&&***name));
        let series = others.filter_map(|&(name, values)| {
            Some((name.clone(), along(values)?.iter().map(text).collect()))
        });
        let vertex = |(place, position)| vertex(position, times.get(place), may_count);
        features.line(line.iter().enumerate().map(vertex), &own, &series.collect::<Vec<_>>());
        first += line.len();
    }
    Ok(())
}
