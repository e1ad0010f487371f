//! Passing over the row groups of a Parquet file whose statistics show that no row is wanted.

use parquet::file::metadata::{ColumnChunkMetaData, RowGroupMetaData};
use parquet::file::statistics::Statistics;

use super::arrow::ArrowTable;
use super::arrow_values::counted;
use super::columns::Columns;
use super::position_columns::Positions;

/// The reason for which the table's filter would stop every row of `group`.
pub(super) fn stopped(
    group: &RowGroupMetaData,
    table: &ArrowTable,
    roles: &Columns,
) -> Option<&'static str> {
    let row_filter = table.hints.row_filter?;
    let named =
        |name: &str| group.columns().iter().find(|chunk| chunk.column_path().string() == name);
    let by_area = || match roles.geometry {
        _ if table.hints.grid.is_some() => None,
        Positions::Apart { lat, lon, hemispheres: [None, None], per_degree: 1.0 } => row_filter
            .stops_area(degrees(named(&roles.names[lat])?)?, degrees(named(&roles.names[lon])?)?),
        // GeoParquet has each geometry's box in columns of their own.
        Positions::Shape(shape) => {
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
        let (name, array) =
            table.columns.get(roles.clock.single().filter(|_| roles.clock.zone.is_none())?)?;
        let Statistics::Int64(ends) = named(name)?.statistics()? else { return None };
        // Rows without a time get one from the rows around them.
        let is_told = ends.null_count_opt() == Some(0) && !table.hints.durations.contains(name);
        let kind = Some(array.data_type()).filter(|kind| is_told && !kind.is_decimal())?;
        let time = |end: Option<&i64>| counted(*end?, kind).time();
        row_filter.stops_times(time(ends.min_opt())?, time(ends.max_opt())?)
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
