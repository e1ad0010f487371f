//! A geometry in a cell: WKT, WKB as bytes or in hexadecimal digits, or a list of points.

use geo_traits::{
    CoordTrait, GeometryTrait, GeometryType, LineStringTrait, MultiLineStringTrait,
    MultiPointTrait, PointTrait,
};

use super::record::Value;
use crate::import::Crs;

/// Points as east, north and last coordinate, and their reference system if it is named.
type Shape = (Vec<[f64; 3]>, Option<Crs>);

pub(super) fn typed_shape(value: &Value) -> Option<Shape> {
    match value {
        Value::Binary(bytes) => from_wkb(bytes),
        Value::Points(points) => Some((points.clone(), None)),
        _ => None,
    }
}

pub(super) fn shape(text: &str) -> Option<Shape> {
    // As R writes a point, and as PostgreSQL writes bytes.
    if let Some((x, y)) =
        text.strip_prefix("c(").and_then(|rest| rest.strip_suffix(')')?.split_once(", "))
    {
        return Some((vec![[x.parse().ok()?, y.parse().ok()?, 0.0]], None));
    }
    let text = text.trim_start_matches("\\x");
    if text.starts_with('0') {
        return from_wkb(&hex::decode(text).ok()?);
    }
    let (code, text) =
        text.strip_prefix("SRID=").and_then(|rest| rest.split_once(';')).unwrap_or(("", text));
    // A collection could be nested without end.
    let text = Some(text).filter(|text| text.starts_with(['P', 'L', 'M', 'p', 'l', 'm']))?;
    Some((points(&text.parse::<wkt::Wkt>().ok()?)?, code.parse().ok().map(Crs)))
}

fn from_wkb(bytes: &[u8]) -> Option<Shape> {
    let read = if bytes.first()? == &0 { u32::from_be_bytes } else { u32::from_le_bytes };
    let word = |start: usize| bytes.get(start..)?.first_chunk().copied().map(read);
    // PostGIS flags a code after the type. A count beyond the bytes would be taken at its word.
    let (kind, has_code) = ((word(1)? & 0xffff) % 1000, word(1)? & 0x2000_0000 != 0);
    let count = word(if has_code { 9 } else { 5 })? as usize;
    let is_sound = kind == 1 || matches!(kind, 2 | 4 | 5) && count < bytes.len() / 8;
    let shape = is_sound.then(|| wkb::reader::read_wkb(bytes))?.ok()?;
    Some((points(&shape)?, word(5).filter(|_| has_code).map(Crs)))
}

fn points(shape: &impl GeometryTrait<T = f64>) -> Option<Vec<[f64; 3]>> {
    fn three(at: impl CoordTrait<T = f64>) -> [f64; 3] {
        let last = at.nth(at.dim().size() - 1).filter(|_| at.dim().size() > 2);
        [at.x(), at.y(), last.unwrap_or(0.0)]
    }
    Some(match shape.as_type() {
        GeometryType::Point(point) => vec![three(point.coord()?)],
        GeometryType::MultiPoint(all) => {
            all.points().filter_map(|point| point.coord().map(three)).collect()
        }
        GeometryType::LineString(line) => line.coords().map(three).collect(),
        GeometryType::MultiLineString(all) => {
            all.line_strings().flat_map(|line| Vec::from_iter(line.coords().map(three))).collect()
        }
        _ => return None,
    })
}
