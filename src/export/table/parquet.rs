//! A table as GeoParquet: its columns, and its geometry as WKB.

use std::io::Write;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Field, Schema};
use parquet::arrow::arrow_writer::{ArrowWriter, ArrowWriterOptions};
use parquet::basic::Compression;
use parquet::errors::Result;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use serde_json::json;

use super::Table;

const GROUP_ROWS: usize = 100_000;

pub(super) fn write(mut table: Table, out: &mut (dyn Write + Send)) -> Result<()> {
    let stored = |field: &Field| match field.data_type() {
        DataType::Int64 => Field::new(field.name(), DataType::Float64, true),
        own => Field::new(field.name(), own.clone(), true),
    };
    let schema = Arc::new(Schema::new(table.fields.iter().map(stored).collect::<Vec<_>>()));
    let geo = json!({ "version": "1.1.0", "primary_column": "geometry", "columns": { "geometry": { "encoding": "WKB", "geometry_types": [] } } });
    let about = table.has_geometry.then(|| vec![KeyValue::new("geo".into(), geo.to_string())]);
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_max_row_group_row_count(Some(GROUP_ROWS))
        .set_key_value_metadata(about);
    let options = ArrowWriterOptions::new()
        .with_properties(properties.build())
        .with_skip_arrow_metadata(true);
    let mut file = ArrowWriter::try_new_with_options(out, schema.clone(), options)?;
    while let Some(columns) = table.next_rounded(table.fields.len()) {
        file.write(&RecordBatch::try_new(schema.clone(), columns)?)?;
    }
    file.close().map(drop)
}
