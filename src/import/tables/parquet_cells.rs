//! The cells of a Parquet column as text.

use std::collections::HashMap;
use std::fmt::Write;

use arrow_schema::FieldRef;
use csv::StringRecord;
use jiff::{SignedDuration, Timestamp};
use parquet::arrow::parquet_to_arrow_schema;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::file::metadata::FileMetaData;
use parquet::schema::types::ColumnDescriptor;

const BATCH_ROWS: usize = 4096;

/// The columns that are durations, each with its units in a second. Parquet stores one as a bare
/// number, and only the Arrow schema beside it has the unit.
pub(super) fn durations(about: &FileMetaData) -> HashMap<String, f64> {
    use arrow_schema::DataType::{Duration, Interval};
    use arrow_schema::TimeUnit::{Microsecond, Millisecond, Nanosecond, Second};
    let schema = parquet_to_arrow_schema(about.schema_descr(), about.key_value_metadata());
    let fields = schema.iter().flat_map(|schema| schema.fields());
    let per_second = |field: &FieldRef| match field.data_type() {
        Duration(Second) => Some(1.0),
        Duration(Millisecond) | Interval(_) => Some(1e3),
        Duration(Microsecond) => Some(1e6),
        Duration(Nanosecond) => Some(1e9),
        _ => None,
    };
    fields.filter_map(|field| Some((field.name().clone(), per_second(field)?))).collect()
}

/// Appends the next cells of a column as text, and a duration in seconds.
pub(super) fn read_batch(
    reader: &mut ColumnReader,
    (column, per_second): (&ColumnDescriptor, Option<f64>),
    cells: &mut StringRecord,
) -> Result<(), ParquetError> {
    fn fill<T: DataType>(
        reader: &mut ColumnReaderImpl<T>,
        column: &ColumnDescriptor,
        cells: &mut StringRecord,
        write: impl Fn(&T::T, &mut String) -> std::fmt::Result,
    ) -> Result<(), ParquetError> {
        let (mut levels, mut values, mut text) = (Vec::new(), Vec::new(), String::new());
        let (rows, ..) = reader.read_records(BATCH_ROWS, Some(&mut levels), None, &mut values)?;
        let mut values = values.iter();
        for row in 0..rows {
            text.clear();
            let is_filled = levels.get(row).is_none_or(|&level| level == column.max_def_level());
            // A time out of range stays empty.
            let _ = is_filled.then(|| values.next()).flatten().map(|value| write(value, &mut text));
            cells.push_field(&text);
        }
        Ok(())
    }
    let unit = per_second.unwrap_or(1.0);
    match reader {
        ColumnReader::Int64ColumnReader(reader) if per_second.is_some() => {
            fill(reader, column, cells, |&value, text| write!(text, "{}", value as f64 / unit))
        }
        // DuckDB's intervals: months, days and milliseconds. A month has no length.
        ColumnReader::FixedLenByteArrayColumnReader(reader) if per_second.is_some() => {
            fill(reader, column, cells, |value, text| match value.data().as_chunks().0 {
                &[[0, 0, 0, 0], days, ms] => {
                    let [days, ms] = [days, ms].map(|bytes| f64::from(u32::from_le_bytes(bytes)));
                    write!(text, "{}", 86_400.0 * days + ms / unit)
                }
                _ => Err(std::fmt::Error),
            })
        }
        ColumnReader::BoolColumnReader(reader) => {
            fill(reader, column, cells, |value, text| write!(text, "{value}"))
        }
        ColumnReader::FloatColumnReader(reader) => {
            fill(reader, column, cells, |value, text| write!(text, "{value}"))
        }
        ColumnReader::DoubleColumnReader(reader) => {
            fill(reader, column, cells, |value, text| write!(text, "{value}"))
        }
        ColumnReader::Int32ColumnReader(reader) => {
            fill(reader, column, cells, |&value, text| integer(value.into(), column, text))
        }
        ColumnReader::Int64ColumnReader(reader) => {
            fill(reader, column, cells, |&value, text| integer(value.into(), column, text))
        }
        ColumnReader::Int96ColumnReader(reader) => fill(reader, column, cells, |value, text| {
            moment(i128::from(value.to_micros()) * 1000, true, text)
        }),
        ColumnReader::ByteArrayColumnReader(reader) => {
            fill(reader, column, cells, |value, text| bytes(value.data(), column, text))
        }
        ColumnReader::FixedLenByteArrayColumnReader(reader) => {
            fill(reader, column, cells, |value, text| bytes(value.data(), column, text))
        }
    }
}

/// Appends the next lines of GeoArrow as WKT. `axes` read x, y and perhaps m, which all nest as `x` does.
pub(super) fn read_lines(
    axes: &mut [ColumnReader],
    x: &ColumnDescriptor,
    cells: &mut StringRecord,
) -> Result<(), ParquetError> {
    let (mut depths, mut repeats, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for reader in axes {
        let ColumnReader::DoubleColumnReader(reader) = reader else {
            return Err(ParquetError::General("its coordinates are not doubles".into()));
        };
        let mut own = Vec::new();
        (depths, repeats) = (Vec::new(), Vec::new());
        reader.read_records(BATCH_ROWS, Some(&mut depths), Some(&mut repeats), &mut own)?;
        values.push(own.into_iter());
    }
    let (kind, mut depths) =
        (if values.len() > 2 { "LINESTRING M" } else { "LINESTRING" }, depths.iter());
    for row in repeats.chunk_by(|_, &repeat| repeat > 0) {
        let count =
            depths.by_ref().take(row.len()).filter(|&&depth| depth == x.max_def_level()).count();
        let point = |_| {
            values
                .iter_mut()
                .filter_map(|axis| Some(axis.next()?.to_string()))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let points: Vec<_> = (0..count).map(point).collect();
        cells.push_field(&if count > 0 {
            format!("{kind}({})", points.join(","))
        } else {
            String::new()
        });
    }
    Ok(())
}

/// A time that is not adjusted to UTC is the reading of a clock.
fn moment(nanos: i128, is_utc: bool, text: &mut String) -> std::fmt::Result {
    let instant =
        Timestamp::from_millisecond(i64::try_from(nanos.div_euclid(1_000_000)).unwrap_or(i64::MAX))
            .map_err(|_| std::fmt::Error)?;
    write!(text, "{instant}")?;
    text.truncate(text.len() - usize::from(!is_utc));
    Ok(())
}

pub(super) fn integer(
    value: i128,
    column: &ColumnDescriptor,
    text: &mut String,
) -> std::fmt::Result {
    let nanos = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => value * 1_000_000,
        TimeUnit::MICROS => value * 1000,
        TimeUnit::NANOS => value,
    };
    match (column.logical_type_ref(), column.converted_type()) {
        (Some(LogicalType::Timestamp(kind)), _) => {
            moment(nanos(&kind.unit), kind.is_adjusted_to_u_t_c, text)
        }
        (Some(LogicalType::Time(kind)), _) => write!(
            text,
            "{}",
            jiff::civil::Time::midnight() + SignedDuration::from_nanos(nanos(&kind.unit) as i64)
        ),
        (_, ConvertedType::TIMESTAMP_MILLIS) => moment(nanos(&TimeUnit::MILLIS), true, text),
        (_, ConvertedType::TIMESTAMP_MICROS) => moment(nanos(&TimeUnit::MICROS), true, text),
        (_, ConvertedType::DATE) => moment(value * 86_400_000_000_000, false, text)
            .map(|()| text.truncate(text.find('T').unwrap_or(0))),
        (_, ConvertedType::DECIMAL) if column.type_scale() > 0 => {
            write!(text, "{}", value as f64 / 10f64.powi(column.type_scale()))
        }
        (_, ConvertedType::UINT_32) => write!(text, "{}", value as u32),
        (_, ConvertedType::UINT_64) => write!(text, "{}", value as u64),
        _ => write!(text, "{value}"),
    }
}

fn bytes(value: &[u8], column: &ColumnDescriptor, text: &mut String) -> std::fmt::Result {
    let is_text = |plain: &&str| {
        column.converted_type() != ConvertedType::NONE || !plain.contains(char::is_control)
    };
    if column.converted_type() == ConvertedType::DECIMAL {
        let sign = -i128::from(value.first().is_some_and(|&first| first >= 128));
        integer(
            value.iter().fold(sign, |number, &byte| number << 8 | i128::from(byte)),
            column,
            text,
        )
    } else if let Some(plain) = str::from_utf8(value).ok().filter(is_text) {
        text.write_str(plain)
    } else {
        let digit = |half: u8| char::from(b"0123456789abcdef"[usize::from(half)]);
        text.extend(value.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]));
        Ok(())
    }
}
