//! A table as GeoParquet: its columns, and its geometry as WKB.

use std::io::Write;
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::Result;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;
use serde_json::json;

use super::{Cell, Geometry, Table};

const GROUP_ROWS: usize = 100_000;

/// The first row gives the columns' types.
pub(super) fn write(
    Table { columns, mut rows }: Table,
    out: &mut (dyn Write + Send),
) -> Result<()> {
    let mut group: Vec<_> = rows.by_ref().take(GROUP_ROWS).collect();
    let kinds = group.first().map_or(vec![Cell::Empty; columns.len()], |row| row.cells.clone());
    let field = |name: &str, physical, logical| {
        Type::primitive_type_builder(name, physical)
            .with_repetition(Repetition::OPTIONAL)
            .with_logical_type(logical)
            .build()
            .map(Arc::new)
    };
    let fields = columns.iter().zip(&kinds).map(|(name, kind)| match kind {
        Cell::Text(_) => field(name, Physical::BYTE_ARRAY, Some(LogicalType::String)),
        Cell::Time(_) => {
            field(name, Physical::INT64, Some(LogicalType::timestamp(true, TimeUnit::MILLIS)))
        }
        Cell::Number(_) | Cell::Empty => field(name, Physical::DOUBLE, None),
    });
    let fields =
        fields.chain([field("geometry", Physical::BYTE_ARRAY, None)]).collect::<Result<_>>()?;
    let geo = json!({ "version": "1.1.0", "primary_column": "geometry", "columns": { "geometry": { "encoding": "WKB", "geometry_types": [] } } });
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_key_value_metadata(Some(vec![KeyValue::new("geo".into(), geo.to_string())]));
    let schema = Type::group_type_builder("whither").with_fields(fields).build()?;
    let mut file = SerializedFileWriter::new(out, schema.into(), properties.build().into())?;
    while !group.is_empty() {
        let (mut writer, mut number) = (file.next_row_group()?, 0);
        while let Some(column) = writer.next_column()? {
            let cells = group.iter().map(|row| &row.cells[number]);
            match kinds.get(number) {
                Some(Cell::Text(_)) => fill::<ByteArrayType>(
                    column,
                    cells.map(|cell| {
                        Some(cell.written(str::to_owned))
                            .filter(|text| !text.is_empty())
                            .map(|text| text.into_bytes().into())
                    }),
                ),
                Some(Cell::Time(_)) => fill::<Int64Type>(
                    column,
                    cells.map(|cell| if let Cell::Time(time) = cell { time.ms() } else { None }),
                ),
                Some(_) => fill::<DoubleType>(
                    column,
                    cells.map(
                        |cell| if let Cell::Number(number) = *cell { Some(number) } else { None },
                    ),
                ),
                None => {
                    fill::<ByteArrayType>(column, group.iter().map(|row| binary(&row.geometry)))
                }
            }?;
            number += 1;
        }
        writer.close()?;
        group = rows.by_ref().take(GROUP_ROWS).collect();
    }
    file.close().map(drop)
}

fn fill<T: DataType>(
    mut column: SerializedColumnWriter,
    cells: impl Iterator<Item = Option<T::T>>,
) -> Result<()> {
    let mut levels = Vec::new();
    let values: Vec<_> =
        cells.inspect(|cell| levels.push(i16::from(cell.is_some()))).flatten().collect();
    column.typed::<T>().write_batch(&values, Some(&levels), None)?;
    column.close()
}

fn binary(geometry: &Geometry) -> Option<ByteArray> {
    let (pair, mut bytes) = (|at: &crate::geo::LatLon| (at.lon, at.lat), Vec::new());
    let shape: geo_types::Geometry = match geometry {
        Geometry::None => return None,
        Geometry::Point(at) => geo_types::Point::from(pair(at)).into(),
        // A line has two positions or more.
        Geometry::Line(line) => line
            .iter()
            .cycle()
            .take(line.len().max(2))
            .map(pair)
            .collect::<geo_types::LineString>()
            .into(),
    };
    wkb::writer::write_geometry(&mut bytes, &shape, &<_>::default()).ok().map(|()| bytes.into())
}
