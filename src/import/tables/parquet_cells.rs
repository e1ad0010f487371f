//! The cells of a Parquet column as text.

use std::fmt::Write;

use csv::StringRecord;
use jiff::{SignedDuration, Timestamp};
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::schema::types::ColumnDescriptor;

const BATCH_ROWS: usize = 4096;

/// Appends the next cells of a column as text.
pub(super) fn read_batch(
    reader: &mut ColumnReader,
    column: &ColumnDescriptor,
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
    match reader {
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
