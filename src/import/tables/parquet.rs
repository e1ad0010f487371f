//! Parquet and GeoParquet. Columns of lists are left out.

use std::fmt::Write;
use std::fs::File;

use csv::StringRecord;
use jiff::{SignedDuration, Timestamp};
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::file::metadata::FileMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::ColumnDescriptor;
use serde_json::Value;

use super::Known;
use crate::error::Result;
use crate::import::{Crs, Job, Part, Source, limits};
use crate::trajectory::MOST_FIXES;

const BATCH_ROWS: usize = 4096;

pub(in crate::import) fn read(source: &Source, file: File, job: &Job) -> Result<Part> {
    let damaged = |error: ParquetError| {
        source.fault(None, format!("the file is damaged or cut short: {error}."))
    };
    let packed = file.metadata().map_or(0, |about| about.len());
    let file = SerializedFileReader::new(file).map_err(damaged)?;
    let about = file.metadata().file_metadata();
    if about.num_rows() > MOST_FIXES as i64 {
        job.count(MOST_FIXES + 1, source)?;
    }
    let chunks = file.metadata().row_groups().iter().flat_map(|group| group.columns());
    let unpacked =
        chunks.fold(0u64, |bytes, chunk| bytes.saturating_add(chunk.uncompressed_size() as u64));
    limits::growth(source.growth(), packed, unpacked).map_err(|error| source.fault(None, error))?;
    let is_plain = |(_, column): &(usize, &std::sync::Arc<ColumnDescriptor>)| {
        column.max_rep_level() == 0 && !column.path().parts()[0].ends_with("bbox")
    };
    let columns: Vec<_> =
        about.schema_descr().columns().iter().enumerate().filter(is_plain).collect();
    // Spark and DuckDB move a column into the folders' names, as in `object=7/part-0.parquet`.
    let folders = source
        .path
        .parent()
        .into_iter()
        .flatten()
        .filter_map(|folder| folder.to_str()?.split_once('='));
    let folders: Vec<_> = folders
        .filter(|&(name, _)| columns.iter().all(|(_, column)| column.name() != name))
        .collect();

    let mut header = Some(
        columns
            .iter()
            .map(|(_, column)| column.path().string())
            .chain(folders.iter().map(|&(name, _)| name.into()))
            .collect(),
    );
    let (mut groups, mut readers) = (0..file.num_row_groups(), Vec::new());
    let (mut batch, mut rows) = (vec![StringRecord::new(); columns.len()], 0..0);
    let records = &mut |record: &mut StringRecord| {
        if let Some(header) = header.take() {
            *record = header;
            return Ok(Some(None));
        }
        while rows.is_empty() {
            job.watch.check()?;
            batch.iter_mut().for_each(StringRecord::clear);
            for ((reader, (_, column)), cells) in readers.iter_mut().zip(&columns).zip(&mut batch) {
                read_batch(reader, column, cells).map_err(damaged)?;
            }
            rows = 0..batch.iter().map(StringRecord::len).max().unwrap_or(0);
            if rows.is_empty() {
                let Some(group) = groups.next() else { return Ok(None) };
                let group = file.get_row_group(group).map_err(damaged)?;
                readers = columns
                    .iter()
                    .map(|&(number, _)| group.get_column_reader(number))
                    .collect::<Result<_, _>>()
                    .map_err(damaged)?;
            }
        }
        record.clear();
        record.extend(
            batch
                .iter()
                .map(|cells| cells.get(rows.start).unwrap_or_default())
                .chain(folders.iter().map(|&(_, value)| value)),
        );
        Ok(rows.next().map(|_| None))
    };
    let crs = crs(about)
        .or_else(|cause| job.options.crs.map(Some).ok_or_else(|| source.fault(None, cause)))?;
    super::read(source, records, Known { crs, may_have_titles: false }, job)
}

/// That of GeoParquet's main geometry.
fn crs(about: &FileMetaData) -> Result<Option<Crs>, &'static str> {
    let entry = about.key_value_metadata().into_iter().flatten().find(|entry| entry.key == "geo");
    let geo: Value = entry
        .and_then(|entry| serde_json::from_str(entry.value.as_ref()?).ok())
        .unwrap_or_default();
    let system = &geo["columns"][geo["primary_column"].as_str().unwrap_or_default()]["crs"];
    let code = system.as_str().map_or_else(|| system["id"]["code"].to_string(), str::to_owned);
    match Crs::named(code.trim_matches('"')) {
        None if !system.is_null() => {
            Err("its reference system has no EPSG code. Name one with --crs EPSG:N.")
        }
        found => Ok(found),
    }
}

/// Appends the next cells of a column as text.
fn read_batch(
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

fn integer(value: i128, column: &ColumnDescriptor, text: &mut String) -> std::fmt::Result {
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
