//! Porto's taxi file (ECML/PKDD 2015): a whole trip in each row's `POLYLINE`.

use super::record_stream::RecordStream;
use super::table::InputTable;
use crate::error::Result;
use crate::import::FileTracks;
use crate::import::fields::{self, UNREADABLE_TIME};
use crate::import::times::RawTime;
use crate::trajectory::{Fix, Kind, Label, Report, Time, Track, composed};

const STEP_MS: i64 = 15_000;

pub(super) fn read(
    table: InputTable,
    mut records: RecordStream,
    polyline: usize,
) -> Result<FileTracks> {
    let (mut report, mut tracks) = (Report::default(), Vec::new());
    let name = table.source.name.clone();
    let (loader, mut cells) = (table.loader, table.block());
    let mut first_line = None;
    table.for_each_row(&mut |record| records.next(record), &mut report, |row, report| {
        first_line.get_or_insert(row.record.line);
        let time = |column| {
            let typed = row.record.value(column).and_then(|value| value.time());
            typed.or_else(|| RawTime::parse(row.cell(column)))?.in_utc()
        };
        let start = row.columns.clock.time.map_or(Some(Time::UNKNOWN), time);
        let trip = match (serde_json::from_str::<Vec<[f64; 2]>>(row.cell(polyline)), start) {
            (Err(_), _) => Err("has an unreadable polyline"),
            (_, None) => Err(UNREADABLE_TIME),
            (Ok(points), _) if points.is_empty() => Err("has an empty polyline"),
            (Ok(points), Some(start)) => Ok((points, start)),
        };
        let Ok((points, start)) = trip.inspect_err(|reason| report.skip(reason, 1)) else {
            return Ok(());
        };
        loader.count(points.len(), row.source)?;
        let (mut fixes, own) = (Vec::with_capacity(points.len()), row.keep(&mut cells));
        for (step, [lon, lat]) in (0..).zip(points) {
            let time = start.ms().map_or(Time::UNKNOWN, |ms| Time::from_ms(ms + step * STEP_MS));
            match fields::position(lat, lon) {
                Ok(position) => fixes.push(Fix { position, time, row: own }),
                Err(reason) => report.skip(reason, 1),
            }
        }
        let id = |column| row.id(column).map(|id| composed(if id.is_empty() { &name } else { id }));
        let label = Label::new(Kind::Trip, id(row.columns.object)?, id(row.columns.trip)?);
        tracks.push(Track { label, fixes });
        Ok(())
    })?;
    if tracks.is_empty() {
        let cause = "no row has a start in Unix seconds and a polyline like [[-8.61,41.14],…].";
        return Err(table.source.fault(first_line.flatten(), cause));
    }
    table.columns.describe().into_iter().for_each(|sentence| report.assume(sentence));
    report.assume("A polyline has one fix every 15 seconds.");
    Ok(FileTracks { tracks, cells, report, ..FileTracks::default() })
}
