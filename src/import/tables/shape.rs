//! A geometry in a cell: WKT, or WKB in hexadecimal digits.

use geo_traits::{
    CoordTrait, GeometryTrait, GeometryType, LineStringTrait, MultiLineStringTrait,
    MultiPointTrait, PointTrait,
};

use crate::import::Crs;

/// A shape's points as east, north and last coordinate, and its reference system if it names one.
pub(super) fn shape(text: &str) -> Option<(Vec<[f64; 3]>, Option<Crs>)> {
    fn points(shape: &impl GeometryTrait<T = f64>) -> Option<Vec<[f64; 3]>> {
        fn three(at: impl CoordTrait<T = f64>) -> [f64; 3] {
            [
                at.x(),
                at.y(),
                at.nth(at.dim().size() - 1).filter(|_| at.dim().size() > 2).unwrap_or(0.0),
            ]
        }
        Some(match shape.as_type() {
            GeometryType::Point(point) => vec![three(point.coord()?)],
            GeometryType::MultiPoint(all) => {
                all.points().filter_map(|point| point.coord().map(three)).collect()
            }
            GeometryType::LineString(line) => line.coords().map(three).collect(),
            GeometryType::MultiLineString(all) => all
                .line_strings()
                .flat_map(|line| line.coords().map(three).collect::<Vec<_>>())
                .collect(),
            _ => return None,
        })
    }
    // As R writes a point, and as PostgreSQL writes bytes.
    if let Some((x, y)) =
        text.strip_prefix("c(").and_then(|rest| rest.strip_suffix(')')?.split_once(", "))
    {
        return Some((vec![[x.parse().ok()?, y.parse().ok()?, 0.0]], None));
    }
    let text = text.trim_start_matches("\\x");
    if text.starts_with('0') {
        let byte = |digits: &[u8]| u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
        let bytes: Vec<_> = text.as_bytes().chunks(2).map(byte).collect::<Option<_>>()?;
        let word = |start: usize| {
            bytes.get(start..)?.first_chunk().map(|&word| {
                if bytes[0] == 0 { u32::from_be_bytes(word) } else { u32::from_le_bytes(word) }
            })
        };
        // PostGIS flags a code after the type. A count beyond the bytes would be taken at its word.
        let (kind, has_code) = ((word(1)? & 0xffff) % 1000, word(1)? & 0x2000_0000 != 0);
        let is_sound = kind == 1
            || (2..=5).contains(&kind)
                && kind != 3
                && (word(if has_code { 9 } else { 5 })? as usize) < bytes.len() / 8;
        return Some((
            points(&is_sound.then(|| wkb::reader::read_wkb(&bytes).ok())??)?,
            word(5).filter(|_| has_code).map(Crs),
        ));
    }
    let (code, text) =
        text.strip_prefix("SRID=").and_then(|rest| rest.split_once(';')).unwrap_or(("", text));
    // A collection could be nested without end.
    let text = Some(text).filter(|text| text.starts_with(['P', 'L', 'M', 'p', 'l', 'm']))?;
    Some((points(&text.parse::<wkt::Wkt>().ok()?)?, code.parse().ok().map(Crs)))
}
