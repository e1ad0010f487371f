//! The GeoJSON feature that large files are made of: a point with flat properties. It is read without a tree.

use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::features::Features;
use crate::import::fields::LEAST_UNIX_TIME;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Feature<'a> {
    r#type: &'a str,
    #[serde(borrow)]
    geometry: Point<'a>,
    #[serde(borrow)]
    properties: Properties<'a>,
    #[serde(borrow)]
    id: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Point<'a> {
    r#type: &'a str,
    #[serde(borrow)]
    coordinates: Vec<&'a RawValue>,
}

struct Properties<'a>(Vec<(&'a str, &'a RawValue)>);

impl<'a, 'de: 'a> Deserialize<'de> for Properties<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Properties(Vec::with_capacity(8)))
    }
}

impl<'a, 'de: 'a> Visitor<'de> for Properties<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some(member) = members.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// `None` for a list, an object, or a text with escapes.
fn text(value: &RawValue) -> Option<&str> {
    let text = value.get();
    match text.as_bytes() {
        b"null" => Some(""),
        [b'"', ..] => Some(&text[1..text.len() - 1]).filter(|inner| !inner.contains('\\')),
        [b'[' | b'{', ..] => None,
        _ => Some(text),
    }
}

/// Adds the `item` if it is such a feature.
pub(super) fn add(item: &RawValue, features: &mut Features) -> Option<()> {
    let Feature { r#type: "Feature", geometry, properties, id } =
        serde_json::from_str(item.get()).ok()?
    else {
        return None;
    };
    let is_height =
        |third: &RawValue| third.get().parse().is_ok_and(|value: f64| value <= LEAST_UNIX_TIME);
    let (x, y) = match (geometry.r#type, &geometry.coordinates[..]) {
        ("Point", &[x, y]) => (x, y),
        ("Point", &[x, y, third]) if is_height(third) => (x, y),
        _ => return None,
    };
    let members = properties.0.into_iter().chain(id.map(|id| ("id", id)));
    let cells =
        members.map(|(name, value)| Some((name, text(value)?))).collect::<Option<Vec<_>>>()?;
    features.add_point([text(x)?, text(y)?, "", "0"], cells.into_iter());
    Some(())
}
