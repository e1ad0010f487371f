//! Which column of a Parquet file is its geometry, and in which reference system.

use parquet::basic::LogicalType;
use parquet::file::metadata::FileMetaData;
use serde_json::Value;

use crate::import::Crs;

/// The main geometry, by GeoParquet's metadata or by Parquet's own types.
pub(super) struct MainGeometry {
    pub column: String,
    /// It is GeoArrow's list of points, with a Parquet column for each coordinate.
    pub is_list: bool,
    /// `None` for degrees; an error for a system without a code.
    pub crs: Result<Option<Crs>, &'static str>,
}

fn entry(about: &FileMetaData, key: &str) -> Option<Value> {
    let entry = about.key_value_metadata()?.iter().find(|entry| entry.key == key)?;
    serde_json::from_str(entry.value.as_ref()?).ok()
}

impl MainGeometry {
    pub fn of(about: &FileMetaData) -> Option<Self> {
        let geo = entry(about, "geo").unwrap_or_default();
        if let Some(column) = geo["primary_column"].as_str() {
            let described = &geo["columns"][column];
            let encoding = described["encoding"].as_str().unwrap_or_default();
            let is_list = ["linestring", "multilinestring", "multipoint"].contains(&encoding);
            return Some(Self { column: column.into(), is_list, crs: crs(&described["crs"]) });
        }
        about.schema_descr().columns().iter().find_map(|column| {
            let named = match column.logical_type_ref()? {
                LogicalType::Geometry(kind) => kind.crs.as_deref(),
                LogicalType::Geography(kind) => kind.crs.as_deref(),
                _ => return None,
            };
            // It is a name, PROJJSON, or the key under which the file has its PROJJSON.
            let system = named.filter(|name| !name.is_empty()).map(|name| {
                let stored = name.strip_prefix("projjson:").and_then(|key| entry(about, key));
                stored.or(serde_json::from_str(name).ok()).unwrap_or(name.into())
            });
            let crs = crs(&system.unwrap_or_default());
            Some(Self { column: column.path().string(), is_list: false, crs })
        })
    }
}

/// From a name or from PROJJSON.
fn crs(system: &Value) -> Result<Option<Crs>, &'static str> {
    let id = &system["id"];
    let code = system.as_str().map_or_else(|| id["code"].to_string(), str::to_owned);
    let is_known_register =
        id["authority"].as_str().is_none_or(|name| ["EPSG", "OGC"].contains(&name));
    match Crs::named(code.trim_matches('"')).filter(|_| is_known_register) {
        None if !system.is_null() => {
            Err("its reference system has no EPSG code. Name one with --crs EPSG:N.")
        }
        found => Ok(found.filter(|crs| crs.0 != 0)),
    }
}
