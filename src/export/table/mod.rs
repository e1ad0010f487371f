//! A table of typed columns, as Arrow or as CSV, GeoJSON, Parquet, Markdown or LaTeX.

mod builder;
mod geojson;
mod parquet;
mod polygons;
mod text;

use std::io;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{Field, Schema};

use super::Output;
use crate::error::{Error, Result};

/// The key under which a column's metadata says how many decimals a file gets.
const DECIMALS: &str = "whither:decimals";
const BATCH_ROWS: usize = 4096;

/// Its rows are made as they are written, so that millions of fixes take no memory.
pub struct Table<'a> {
    fields: Vec<Field>,
    /// If there is one, it is the last column.
    has_geometry: bool,
    /// Up to so many further rows, of so many first columns.
    next: Box<dyn FnMut(usize, usize) -> Vec<ArrayRef> + 'a>,
}

impl Table<'_> {
    /// All rows, with nothing rounded. A geometry is WKB, in the last column.
    pub fn into_batch(mut self) -> Result<RecordBatch> {
        let columns = (self.next)(usize::MAX, self.fields.len());
        let batch = RecordBatch::try_new(Schema::new(self.fields).into(), columns);
        batch.map_err(|error| Error::Bug(error.to_string()))
    }

    /// In the format of the output's name.
    pub fn write(self, output: Output) -> Result<()> {
        let format = output.format;
        output.write(|out| match format {
            "geojson" => geojson::write(self, out),
            "parquet" => parquet::write(self, out).map_err(io::Error::other),
            "md" => text::markdown(self, out),
            "tex" => text::latex(self, out),
            _ => text::csv(self, out),
        })
    }

    /// The columns beside the geometry.
    pub(super) fn properties(&self) -> &[Field] {
        &self.fields[..self.fields.len() - usize::from(self.has_geometry)]
    }

    /// The next rows of the first `width` columns as files hold them: all numbers are rounded doubles.
    fn next_rounded(&mut self, width: usize) -> Option<Vec<ArrayRef>> {
        let rounded = |(array, field): (ArrayRef, &Field)| -> ArrayRef {
            let decimals = field.metadata().get(DECIMALS).and_then(|text| text.parse().ok());
            if let Some(scale) = decimals.map(|decimals| 10f64.powi(decimals)) {
                let round = |value: f64| (value * scale).round() / scale + 0.0;
                Arc::new(array.as_primitive::<Float64Type>().unary::<_, Float64Type>(round))
            } else if let Some(counts) = array.as_primitive_opt::<Int64Type>() {
                Arc::new(counts.unary::<_, Float64Type>(|count| count as f64))
            } else {
                array
            }
        };
        let columns = (self.next)(BATCH_ROWS, width);
        (!columns[0].is_empty())
            .then(|| columns.into_iter().zip(&self.fields).map(rounded).collect())
    }
}
