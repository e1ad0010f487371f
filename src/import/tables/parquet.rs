//! Parquet and GeoParquet, read as Arrow record batches.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;

use arrow_schema::{DataType, Field, Fields, Schema, TimeUnit};
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReaderBuilder,
};
use parquet::arrow::{ProjectionMask, parquet_to_arrow_schema};
use parquet::basic::Type;
use parquet::file::metadata::ParquetMetaDataReader;

use super::arrow::{ArrowTable, BATCH_ROWS};
use super::geoparquet::MainGeometry;
use super::{header, row_groups};
use crate::error::Result;
use crate::import::formats::BinaryFormat;
use crate::import::panics::catch_panic;
use crate::import::shared_file::SharedFile;
use crate::import::source::Stream;
use crate::import::{FileTracks, Loader, ReadResults, Source, limits};
use crate::trajectory::{MOST_FIXES, Report};

pub(in crate::import) const FORMAT: BinaryFormat = BinaryFormat {
    name: "Parquet",
    endings: "parquet geoparquet pq",
    recognises: |head| head.starts_with(b"PAR1"),
    read,
};
const PART_ROWS: usize = 3 << 17;
const FILTERED: &str = "Only the rows of the Parquet files within the box and near the dates were read, so trips are cleaned and cut among those alone. Open the folder anew to widen them.";

fn read(source: &Source, stream: Stream, loader: &Loader) -> Result<ReadResults> {
    let file = stream.seekable(source)?;
    let layout = decode(source, || layout(&file))?;
    let (metadata, leaves) = (layout.metadata(), layout.parquet_schema());
    let chunks = metadata.row_groups().iter().flat_map(|group| group.columns());
    let unpacked =
        chunks.map(|chunk| chunk.uncompressed_size() as u64).fold(0, u64::saturating_add);
    limits::growth(source.growth(), file.length, unpacked).map_err(source.io_fault(None))?;

    let geometry = MainGeometry::of_file(metadata.file_metadata());
    let mut table = ArrowTable::new(source, geometry, layout.schema().clone(), loader)?;
    table.hints.row_filter = Some(loader.options.row_filter).filter(|row_filter| {
        source.in_folder && loader.first_rows.is_none() && !row_filter.is_open()
    });
    let is_read = |&leaf: &usize| {
        let path = leaves.columns()[leaf].path();
        let is_named = |name: &String| *name == path.string();
        table.columns.iter().any(|(name, _)| is_named(name))
            || table.list_column.as_ref() == path.parts().first()
    };
    let mask = ProjectionMask::leaves(leaves, (0..leaves.num_columns()).filter(is_read));
    // Large row groups are read in parts, so that the cores finish together.
    let parts = |&group: &usize| {
        let rows =
            usize::try_from(metadata.row_group(group).num_rows()).unwrap_or(0).min(MOST_FIXES);
        (0..rows).step_by(PART_ROWS).map(move |first| (group, first))
    };
    let batches = |(group, first): (usize, usize)| {
        let all = ParquetRecordBatchReaderBuilder::new_with_metadata(file.clone(), layout.clone());
        let wanted = all.with_row_groups(vec![group]).with_projection(mask.clone());
        let wanted = wanted.with_offset(first).with_limit(PART_ROWS).with_batch_size(BATCH_ROWS);
        let mut reader = decode(source, || wanted.build())?;
        let mut next =
            move || loader.token.check().and(decode(source, || reader.next().transpose()));
        Ok(std::iter::from_fn(move || next().transpose()))
    };

    let mut groups = Vec::from_iter(0..metadata.num_row_groups());
    let mut report = Report::default();
    if table.hints.row_filter.is_some() {
        let first = table.records(groups.iter().flat_map(parts).map(batches)).take(header::ROWS)?;
        let (_, roles) = header::find(source, &first, &table.hints)?;
        report.assume(FILTERED);
        groups.retain(|&number| {
            let group = metadata.row_group(number);
            let reason = row_groups::stopped(group, &table, &roles);
            reason.inspect(|reason| report.skip(reason, group.num_rows() as usize)).is_none()
        });
        if groups.is_empty() {
            return Ok(FileTracks { report, ..FileTracks::default() }.into());
        }
    } else {
        loader.expect(metadata.file_metadata().num_rows().try_into().unwrap_or(0), source)?;
    }
    let records = table.records(groups.iter().flat_map(parts).map(batches));
    let mut part = super::read(source, records, &table.hints, loader)?;
    part.report.absorb(report);
    Ok(part.into())
}

fn decode<T, E: Display>(source: &Source, step: impl FnOnce() -> Result<T, E>) -> Result<T> {
    let damaged = |error| source.fault(None, format!("the file is damaged or cut short: {error}."));
    catch_panic(source, || step().map_err(damaged))
}

/// The types are Parquet's own, with two exceptions. A duration is a bare number whose unit only the
/// Arrow schema beside it has. Spark's 96-bit times are in UTC, and may not fit nanoseconds.
fn layout(file: &SharedFile) -> parquet::errors::Result<ArrowReaderMetadata> {
    let metadata = Arc::new(ParquetMetaDataReader::new().parse_and_finish(file)?);
    let about = metadata.file_metadata();
    let hinted = parquet_to_arrow_schema(about.schema_descr(), about.key_value_metadata());
    let durations = (hinted.iter().flat_map(Schema::fields))
        .filter(|field| matches!(field.data_type(), DataType::Duration(_)))
        .map(|field| (field.name().clone(), field.data_type().clone()));
    let in_utc = DataType::Timestamp(TimeUnit::Microsecond, Some("UTC".into()));
    let times = (about.schema_descr().columns().iter())
        .filter(|leaf| leaf.physical_type() == Type::INT96 && leaf.max_rep_level() == 0)
        .map(|leaf| (leaf.path().string(), in_utc.clone()));
    let plain = parquet_to_arrow_schema(about.schema_descr(), None)?;
    let schema = Schema::new(retyped(plain.fields(), "", &durations.chain(times).collect()));
    ArrowReaderMetadata::try_new(metadata, ArrowReaderOptions::new().with_schema(schema.into()))
}

/// `types` are by path, such as `at.time`.
fn retyped(fields: &Fields, prefix: &str, types: &HashMap<String, DataType>) -> Fields {
    let one = |field: &Arc<Field>| {
        let path = format!("{prefix}{}", field.name());
        Field::clone(field).with_data_type(match field.data_type() {
            DataType::Struct(parts) => DataType::Struct(retyped(parts, &(path + "."), types)),
            own => types.get(&path).unwrap_or(own).clone(),
        })
    };
    fields.iter().map(one).collect()
}
