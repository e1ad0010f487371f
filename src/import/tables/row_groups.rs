//! Passing over the row groups of a Parquet file whose statistics show that no row is wanted.

use parquet::file::metadata::{ColumnChunkMetaData, RowGroupMetaData};
use parquet::file::statistics::Statistics;

use super::columns::Columns;
use super::geometry::Geometry;
use super::parquet_cells::integer;
use crate::import::RowFilter;
use crate::import::times::Written;

/// The reason for which `row_filter` would stop every row of `group`.
pub(super) fn stopped(
    group: &RowGroupMetaData,
    roles: &Columns,
    is_grid: bool,
    (row_filter, durations): (&RowFilter, &[String]),
) -> Option<&'static str> {
    let named =
        |name: &str| group.columns().iter().find(|chunk| chunk.column_path().string() == name);
    let by_area = || match roles.geometry {
        _ if is_grid => None,
        Geometry::Apart { lat, lon, hemispheres: [None, None], per_degree: 1.0 } => row_filter
            .stops_area(degrees(named(&roles.names[lat])?)?, degrees(named(&roles.names[lon])?)?),
        // GeoParquet has each geometry's box in columns of their own.
        Geometry::Shape(shape) => {
            let edge = |edge: &str| {
                let own = format!("{}_bbox.{edge}", roles.names[shape]);
                degrees(named(&own).or(named(&format!("bbox.{edge}")))?)
            };
            row_filter.stops_area(
                [edge("ymin")?[0], edge("ymax")?[1]],
                [edge("xmin")?[0], edge("xmax")?[1]],
            )
        }
        _ => None,
    };
    let by_time = || {
        let time = roles
            .clock
            .time
            .filter(|_| roles.clock.roles().flat_map(|role| role.1).count() == 1)?;
        let name = Some(&roles.names[time]).filter(|name| !durations.contains(name))?;
        let [first, last] = times(named(name)?)?;
        row_filter.stops_times(first, last)
    };
    by_area().or_else(by_time)
}

fn degrees(chunk: &ColumnChunkMetaData) -> Option<[f64; 2]> {
    match chunk.statistics()? {
        Statistics::Double(ends) => Some([*ends.min_opt()?, *ends.max_opt()?]),
        // A row's own value is read from its shortest decimals, which may lie a little outside.
        Statistics::Float(ends) => {
            Some([ends.min_opt()?.next_down(), ends.max_opt()?.next_up()].map(f64::from))
        }
        _ => None,
    }
}

fn times(chunk: &ColumnChunkMetaData) -> Option<[Written; 2]> {
    let Statistics::Int64(ends) = chunk.statistics()? else { return None };
    let written = |&value: &i64| {
        let mut text = String::new();
        integer(value.into(), chunk.column_descr(), &mut text).ok()?;
        Written::parse(&text)
    };
    // Rows without a time get one from the rows around them.
    let ends = Some(ends).filter(|ends| ends.null_count_opt() == Some(0))?;
    Some([written(ends.min_opt()?)?, written(ends.max_opt()?)?])
}
