//! Tables of Arrow record batches, from memory or from Parquet.

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{DataType, SchemaRef};

use super::arrow_rows::ArrowRows;
use super::arrow_values::values;
use super::geoparquet::MainGeometry;
use super::record_stream::{Batch, Chunk, RecordStream};
use super::{OWN_COLUMNS, TableHints};
use crate::error::{Message, Result};
use crate::import::{Crs, FileTracks, Loader, Source};

/// The values of this many rows fit a cache.
pub(super) const BATCH_ROWS: usize = 4096;
const CHUNK_ROWS: usize = 8 * BATCH_ROWS;

pub(in crate::import) fn read(
    source: &Source,
    batches: &[RecordBatch],
    loader: &Loader,
) -> Result<FileTracks> {
    let schema = batches.first().ok_or_else(|| source.no_tracks("there are no rows."))?.schema();
    let names = |batch: &RecordBatch| {
        Vec::from_iter(batch.schema().fields().iter().map(|field| field.name().clone()))
    };
    if batches.iter().any(|batch| names(batch) != names(&batches[0])) {
        return Err(source.fault(None, "its batches have different columns."));
    }
    loader.expect(batches.iter().map(RecordBatch::num_rows).sum(), source)?;
    let table = ArrowTable::new(source, MainGeometry::of_schema(&schema), schema, loader)?;
    let advance = |batch: RecordBatch| loader.token.advance(batch.num_rows()).map(|()| batch);
    let chunks = batches.iter().flat_map(|batch| slices(batch.clone(), CHUNK_ROWS));
    let chunks = Vec::from_iter(chunks.map(|chunk| Ok(slices(chunk, BATCH_ROWS).map(advance))));
    super::read(source, table.records(chunks.into_iter()), &table.hints, loader)
}

fn slices(batch: RecordBatch, rows: usize) -> impl Iterator<Item = RecordBatch> {
    let starts = (0..batch.num_rows()).step_by(rows);
    starts.map(move |start| batch.slice(start, rows.min(batch.num_rows() - start)))
}

/// What a schema says of its table.
pub(super) struct ArrowTable {
    pub hints: TableHints,
    /// Without any rows.
    pub columns: Vec<(String, ArrayRef)>,
    /// The geometry, where it is a list of points.
    pub list_column: Option<String>,
}

impl ArrowTable {
    pub fn new(
        source: &Source,
        geometry: Option<MainGeometry>,
        schema: SchemaRef,
        loader: &Loader,
    ) -> Result<Self> {
        let list_column =
            geometry.as_ref().filter(|main| main.is_list).map(|main| main.column.clone());
        let columns = flat_columns(&RecordBatch::new_empty(schema), list_column.as_deref());
        let names: Vec<_> = columns.iter().map(|(name, _)| name.clone()).collect();
        let (mut choice, mut own_crs) = (loader.options.columns.clone(), None);
        // The geometry goes before any other coordinates, and its system holds for it alone.
        if let Some(MainGeometry { column, crs, .. }) = geometry {
            let axis = |axis| Some(format!("{column}.{axis}")).filter(|name| names.contains(name));
            let [x, y] = ["x", "y"].map(|name| axis(name).unwrap_or(column.clone()));
            // Our own files have the same degrees beside it, which are faster to read.
            let is_own =
                names.starts_with(&OWN_COLUMNS.map(String::from)) && crs == Some(Crs::WGS_84);
            if choice.lat.is_none() && choice.lon.is_none() && names.contains(&x) && !is_own {
                (choice.lat, choice.lon) = (Some(y.clone()), Some(x));
            }
            if choice.lat == Some(y) && loader.options.crs.is_none() {
                let message = Message::new("its reference system has no EPSG code.");
                let message = message.remedy("Name one", "crs", "EPSG:N");
                own_crs = Some(crs.ok_or_else(|| source.fault(None, message))?);
            }
        }
        let is_duration = |(_, array): &&(_, ArrayRef)| {
            matches!(array.data_type(), DataType::Duration(_) | DataType::Interval(_))
        };
        let durations = columns.iter().filter(is_duration).map(|(name, _)| name.clone()).collect();
        let hints = TableHints { columns: choice, durations, ..TableHints::new(loader, own_crs) };
        Ok(Self { hints, columns, list_column })
    }

    /// The header, and the rows of some runs of batches.
    pub fn records<'a>(
        &'a self,
        chunks: impl Iterator<Item = Result<impl Iterator<Item = Result<RecordBatch>> + Send + 'a>> + 'a,
    ) -> RecordStream<'a> {
        let mut records = RecordStream::of(chunks.map(|batches| Ok(self.chunk(batches?))));
        records.read_ahead.push_back(self.columns.iter().map(|(name, _)| name).collect());
        records
    }

    fn chunk<'a>(
        &'a self,
        batches: impl Iterator<Item = Result<RecordBatch>> + Send + 'a,
    ) -> Chunk<'a> {
        Box::new(batches.map(|batch| {
            let columns = flat_columns(&batch?, self.list_column.as_deref()).into_iter();
            Ok(Box::new(ArrowRows(columns.map(|(_, array)| array).collect())) as Batch)
        }))
    }
}

/// The parts of a struct are columns such as `at.lat`. Boxes and lists are left out, but for
/// `list_column`, which comes last.
fn flat_columns(batch: &RecordBatch, list_column: Option<&str>) -> Vec<(String, ArrayRef)> {
    fn add(name: String, array: &ArrayRef, columns: &mut Vec<(String, ArrayRef)>) {
        if let Some((fields, parts)) = array.as_struct_opt().map(|parts| parts.flatten()) {
            for (field, part) in fields.iter().zip(&parts) {
                add(format!("{name}.{}", field.name()), part, columns);
            }
        } else if !array.data_type().is_nested() && values(array).is_some() {
            columns.push((name, array.clone()));
        }
    }
    let mut columns = Vec::new();
    let named = batch.schema_ref().fields().iter().map(|field| field.name()).zip(batch.columns());
    for (name, array) in named.filter(|(name, _)| !name.ends_with("bbox")) {
        add(name.clone(), array, &mut columns);
    }
    columns.extend(
        list_column.and_then(|name| Some((name.into(), batch.column_by_name(name)?.clone()))),
    );
    columns
}
