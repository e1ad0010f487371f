//! Parquet and GeoParquet. Columns of lists are left out, but for a geometry.

use std::fs::File;

use csv::StringRecord;
use parquet::column::reader::ColumnReader;
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::ColumnDescPtr;

use super::feed::{Feed, Stretch};
use super::geoparquet::MainGeometry;
use super::parquet_cells::{durations, read_batch, read_lines};
use super::{ColumnChoice, Known, Line, OWN_COLUMNS, header, row_groups};
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::import::formats::contained;
use crate::import::shared_file::SharedFile;
use crate::import::{Crs, Job, Part, Source, limits};
use crate::trajectory::Report;

const FILTERED: &str = "Only the rows of the Parquet files within the box and near the dates were read, so trips are cleaned and cut among those alone. Open the folder anew to widen them.";

struct Opened<'a> {
    source: &'a Source,
    token: &'a CancelToken,
    file: SerializedFileReader<SharedFile>,
    /// With their numbers in the file.
    columns: Vec<(usize, ColumnDescPtr)>,
    /// For each of them that is a duration, its units in a second.
    per_second: Vec<Option<f64>>,
    geometry: Option<MainGeometry>,
    /// Where the geometry is a list: the columns of its x, its y and perhaps its m.
    coordinates: Vec<(usize, ColumnDescPtr)>,
}

fn damaged(source: &Source, error: ParquetError) -> Error {
    source.fault(None, format!("the file is damaged or cut short: {error}."))
}

pub(in crate::import) fn read(source: &Source, file: File, job: &Job) -> Result<Part> {
    let opened = Opened::new(source, file, job.token)?;
    let metadata = opened.file.metadata();
    let (columns, crs) = opened.positions(&job.options.columns);
    let crs =
        crs.or_else(|cause| job.options.crs.map(Some).ok_or_else(|| source.fault(None, cause)))?;
    let row_filter = Some(job.options.row_filter)
        .filter(|row_filter| source.in_folder && job.first_rows.is_none() && !row_filter.is_open());
    let durations =
        opened.names().zip(&opened.per_second).filter_map(|(name, unit)| unit.and(Some(name)));
    let durations = &durations.collect::<Vec<_>>();
    let known = Known { crs, row_filter, durations, columns: Some(&columns), ..Known::default() };
    let (mut groups, mut report) =
        (Vec::from_iter(0..metadata.num_row_groups()), Report::default());
    if let Some(row_filter) = row_filter {
        let (first, is_grid) =
            (opened.feed(groups.clone()).rows(header::ROWS)?, known.grid(job).is_some());
        let (_, roles) = header::find(source, &first, known, known.choice(job))?;
        report.assume(FILTERED);
        groups.retain(|&number| {
            let group = metadata.row_group(number);
            let reason = row_groups::stopped(group, &roles, is_grid, (&row_filter, durations));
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
    fn new(source: &'a Source, file: File, token: &'a CancelToken) -> Result<Self> {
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
        let (columns, lists): (Vec<_>, Vec<_>) = all.enumerate().partition(is_plain);
        let geometry = MainGeometry::of(file.metadata().file_metadata());
        let coordinate = |axis: &str| {
            let main = geometry.as_ref().filter(|main| main.is_list)?;
            let is_it = |column: &ColumnDescPtr| {
                column.path().parts()[0] == main.column && column.name() == axis
            };
            lists.iter().find(|(_, column)| is_it(column)).cloned()
        };
        let coordinates = ["x", "y", "m"].into_iter().map_while(coordinate).collect();
        let durations = durations(file.metadata().file_metadata());
        let per_second = columns
            .iter()
            .map(|(_, column)| durations.get(&column.path().string()).copied())
            .collect();
        Ok(Self { source, token, file, columns, per_second, geometry, coordinates })
    }

    fn names(&self) -> impl Iterator<Item = String> {
        let list = self.geometry.as_ref().filter(|_| !self.coordinates.is_empty());
        self.columns
            .iter()
            .map(|(_, column)| column.path().string())
            .chain(list.map(|main| main.column.clone()))
    }

    /// The columns to read, and the system of their positions. The file's geometry goes before any
    /// other coordinates that it has kept, and the file's system holds for the geometry alone.
    fn positions(
        &self,
        chosen: &ColumnChoice,
    ) -> (ColumnChoice, Result<Option<Crs>, &'static str>) {
        let (mut choice, names) = (chosen.clone(), self.names().collect::<Vec<_>>());
        let Some(MainGeometry { column, crs, .. }) = &self.geometry else {
            return (choice, Ok(None));
        };
        let [x, y] = ["x", "y"].map(|axis| {
            Some(format!("{column}.{axis}"))
                .filter(|name| names.contains(name))
                .unwrap_or(column.clone())
        });
        // Our own files have the same degrees beside it, which are faster to read.
        let is_own = names.starts_with(&OWN_COLUMNS.map(String::from))
            && matches!(crs, Ok(None | Some(Crs::WGS_84)));
        if choice.lat.is_none() && choice.lon.is_none() && names.contains(&x) && !is_own {
            (choice.lat, choice.lon) = (Some(y.clone()), Some(x));
        }
        let is_read = choice.lat.as_ref() == Some(&y);
        (choice, if is_read { *crs } else { Ok(None) })
    }

    /// The header, and the rows of these row groups.
    fn feed(&self, groups: Vec<usize>) -> Feed<'_> {
        let header = self.names().collect();
        let mut feed = Feed::of(groups.into_iter().map(|group| self.stretch(group)));
        feed.waiting.push_back((Line::None, header));
        feed
    }

    fn stretch(&self, group: usize) -> Result<Stretch<'_>> {
        let damaged = |error| damaged(self.source, error);
        let group = self.file.get_row_group(group).map_err(damaged)?;
        let readers_of = |columns: &[(usize, ColumnDescPtr)]| {
            let readers = columns.iter().map(|&(number, _)| group.get_column_reader(number));
            readers.collect::<Result<Vec<ColumnReader>, _>>().map_err(damaged)
        };
        let (mut readers, mut axes) = (readers_of(&self.columns)?, readers_of(&self.coordinates)?);
        let (mut batch, mut rows) = (vec![StringRecord::new(); self.names().count()], 0..0);
        Ok(Box::new(move |record| {
            if rows.is_empty() {
                self.token.check()?;
                for (((reader, (_, column)), &per_second), cells) in
                    readers.iter_mut().zip(&self.columns).zip(&self.per_second).zip(&mut batch)
                {
                    cells.clear();
                    contained(self.source, || {
                        read_batch(reader, (column, per_second), cells).map_err(damaged)
                    })?;
                }
                if let Some(((_, x), cells)) = self.coordinates.first().zip(batch.last_mut()) {
                    cells.clear();
                    contained(self.source, || read_lines(&mut axes, x, cells).map_err(damaged))?;
                }
                rows = 0..batch.iter().map(StringRecord::len).max().unwrap_or(0);
            }
            record.clear();
            record.extend(batch.iter().map(|cells| cells.get(rows.start).unwrap_or_default()));
            Ok(rows.next().map(|_| None))
        }))
    }
}
