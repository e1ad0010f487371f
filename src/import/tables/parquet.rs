//! Parquet and GeoParquet. Columns of lists are left out.

use std::fs::File;

use csv::StringRecord;
use parquet::column::reader::ColumnReader;
use parquet::errors::ParquetError;
use parquet::file::metadata::FileMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::ColumnDescPtr;
use serde_json::Value;

use super::feed::{Feed, Stretch};
use super::parquet_cells::read_batch;
use super::{Known, Line, header, row_groups};
use crate::cancel::Watch;
use crate::error::{Error, Result};
use crate::import::formats::contained;
use crate::import::shared_file::SharedFile;
use crate::import::{Crs, Job, Part, Source, limits};
use crate::trajectory::Report;

const SIEVED: &str = "Only the rows of the Parquet files within the box and near the dates were read, so trips are cleaned and cut among those alone. Open the folder anew to widen them.";

struct Opened<'a> {
    source: &'a Source,
    watch: &'a Watch,
    file: SerializedFileReader<SharedFile>,
    /// With their numbers in the file.
    columns: Vec<(usize, ColumnDescPtr)>,
    /// Spark and DuckDB move a column into the folders' names, as in `object=7/part-0.parquet`.
    folders: Vec<(&'a str, &'a str)>,
}

fn damaged(source: &Source, error: ParquetError) -> Error {
    source.fault(None, format!("the file is damaged or cut short: {error}."))
}

pub(in crate::import) fn read(source: &Source, file: File, job: &Job) -> Result<Part> {
    let opened = Opened::new(source, file, job.watch)?;
    let metadata = opened.file.metadata();
    let crs = crs(metadata.file_metadata())
        .or_else(|cause| job.options.crs.map(Some).ok_or_else(|| source.fault(None, cause)))?;
    let sieve = Some(job.options.sieve)
        .filter(|sieve| source.in_folder && job.glimpse.is_none() && !sieve.is_open());
    let known = Known { crs, may_have_titles: false, sieve };
    let (mut groups, mut report) =
        (Vec::from_iter(0..metadata.num_row_groups()), Report::default());
    if let Some(sieve) = sieve {
        let (first, is_grid) =
            (opened.feed(groups.clone()).rows(header::ROWS)?, known.grid(job).is_some());
        let (_, roles) = header::find(source, &first, known, (&job.options.columns, is_grid))?;
        report.assume(SIEVED);
        groups.retain(|&number| {
            let group = metadata.row_group(number);
            let reason = row_groups::stopped(group, &roles, is_grid, &sieve);
            reason.inspect(|reason| report.skip(reason, group.num_rows() as usize)).is_none()
        });
        if groups.is_empty() {
            return Ok(Part { report, ..Part::default() });
        }
    } else {
        job.expect(metadata.file_metadata().num_rows().try_into().unwrap_or(0), source)?;
    }
    let mut part = super::read(source, opened.feed(groups), known, job)?;
    part.report.absorb(report);
    Ok(part)
}

impl<'a> Opened<'a> {
    fn new(source: &'a Source, file: File, watch: &'a Watch) -> Result<Self> {
        let packed = file.metadata().map_or(0, |about| about.len());
        let file = SharedFile::new(file, packed);
        let file = SerializedFileReader::new(file).map_err(|error| damaged(source, error))?;
        let chunks = file.metadata().row_groups().iter().flat_map(|group| group.columns());
        let unpacked = chunks
            .fold(0u64, |bytes, chunk| bytes.saturating_add(chunk.uncompressed_size() as u64));
        limits::growth(source.growth(), packed, unpacked)
            .map_err(|error| source.fault(None, error))?;
        let is_plain = |(_, column): &(usize, ColumnDescPtr)| {
            column.max_rep_level() == 0 && !column.path().parts()[0].ends_with("bbox")
        };
        let all = file.metadata().file_metadata().schema_descr().columns().iter().cloned();
        let columns: Vec<_> = all.enumerate().filter(is_plain).collect();
        let folders = source.path.parent().into_iter().flatten();
        let folders = folders
            .filter_map(|folder| folder.to_str()?.split_once('='))
            .filter(|&(name, _)| columns.iter().all(|(_, column)| column.name() != name))
            .collect();
        Ok(Self { source, watch, file, columns, folders })
    }

    /// The header, and the rows of these row groups.
    fn feed(&self, groups: Vec<usize>) -> Feed<'_> {
        let names = self.columns.iter().map(|(_, column)| column.path().string());
        let header = names.chain(self.folders.iter().map(|&(name, _)| name.into())).collect();
        let mut feed = Feed::of(groups.into_iter().map(|group| self.stretch(group)));
        feed.waiting.push_back((Line::None, header));
        feed
    }

    fn stretch(&self, group: usize) -> Result<Stretch<'_>> {
        let damaged = |error| damaged(self.source, error);
        let group = self.file.get_row_group(group).map_err(damaged)?;
        let readers = self.columns.iter().map(|&(number, _)| group.get_column_reader(number));
        let mut readers: Vec<ColumnReader> = readers.collect::<Result<_, _>>().map_err(damaged)?;
        let (mut batch, mut rows) = (vec![StringRecord::new(); readers.len()], 0..0);
        Ok(Box::new(move |record| {
            if rows.is_empty() {
                self.watch.check()?;
                for ((reader, (_, column)), cells) in
                    readers.iter_mut().zip(&self.columns).zip(&mut batch)
                {
                    cells.clear();
                    contained(self.source, || read_batch(reader, column, cells).map_err(damaged))?;
                }
                rows = 0..batch.iter().map(StringRecord::len).max().unwrap_or(0);
            }
            record.clear();
            record.extend(batch.iter().map(|cells| cells.get(rows.start).unwrap_or_default()));
            record.extend(self.folders.iter().map(|&(_, value)| value));
            Ok(rows.next().map(|_| None))
        }))
    }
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
