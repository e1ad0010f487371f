//! Which column of a Parquet file or an Arrow table is its geometry, and in which reference system.

use arrow_schema::Schema;
use parquet::basic::LogicalType;
use parquet::file::metadata::FileMetaData;
use serde_json::Value;

use crate::import::Crs;

pub(super) struct MainGeometry {
    pub column: String,
    /// It is GeoArrow's list of points.
    pub is_list: bool,
    /// `None` for a system without a code.
    pub crs: Option<Crs>,
}

impl MainGeometry {
    /// `system` is a name, PROJJSON, or null for degrees.
    fn new(column: &str, encoding: &str, system: &Value) -> Self {
        let id = &system["id"];
        let code = system.as_str().map_or_else(|| id["code"].to_string(), str::to_owned);
        let is_known = id["authority"].as_str().is_none_or(|name| ["EPSG", "OGC"].contains(&name));
        let crs = match Crs::named(code.trim_matches('"')).filter(|_| is_known) {
            named if system.is_null() || named == Some(Crs(0)) => Some(Crs::WGS_84),
            named => named,
        };
        let is_list = ["linestring", "multilinestring", "multipoint"].contains(&encoding);
        Self { column: column.into(), is_list, crs }
    }

    fn of_geo_metadata(geo: &Value) -> Option<Self> {
        let column = geo["primary_column"].as_str()?;
        let about = &geo["columns"][column];
        Some(Self::new(column, about["encoding"].as_str().unwrap_or_default(), &about["crs"]))
    }

    /// By GeoParquet's metadata, or by GeoArrow's extension types.
    pub fn of_schema(schema: &Schema) -> Option<Self> {
        let json =
            |text: Option<&str>| text.and_then(|text| text.parse().ok()).unwrap_or(Value::Null);
        let extension = schema.fields().iter().find_map(|field| {
            let encoding = field.extension_type_name()?.strip_prefix("geoarrow.")?;
            Some(Self::new(field.name(), encoding, &json(field.extension_type_metadata())["crs"]))
        });
        Self::of_geo_metadata(&json(schema.metadata.get("geo").map(|text| &**text))).or(extension)
    }

    /// By GeoParquet's metadata, or by Parquet's own types.
    pub fn of_file(about: &FileMetaData) -> Option<Self> {
        let entry = |key: &str| -> Option<Value> {
            let entry = about.key_value_metadata()?.iter().find(|entry| entry.key == key)?;
            entry.value.as_ref()?.parse().ok()
        };
        let typed = about.schema_descr().columns().iter().find_map(|column| {
            let named = match column.logical_type_ref()? {
                LogicalType::Geometry(kind) => kind.crs.as_deref(),
                LogicalType::Geography(kind) => kind.crs.as_deref(),
                _ => return None,
            };
            // It is a name, PROJJSON, or the key under which the file has its PROJJSON.
            let system = named.filter(|name| !name.is_empty()).map(|name| {
                let stored = name.strip_prefix("projjson:").and_then(entry);
                stored.or(name.parse().ok()).unwrap_or(name.into())
            });
            Some(Self::new(&column.path().string(), "WKB", &system.unwrap_or_default()))
        });
        Self::of_geo_metadata(&entry("geo").unwrap_or_default()).or(typed)
    }
}
