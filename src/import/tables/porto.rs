//! Porto's taxi file (ECML/PKDD 2015): a whole trip in each row's `POLYLINE`.

use super::feed::Feed;
use super::table::Table;
use crate::error::Result;
use crate::import::Part;
use crate::import::fields::{self, UNREADABLE_TIME};
use crate::import::times::Written;
use crate::trajectory::{Fix, Kind, Label, Report, Time, Track, composed};

const STEP_MS: i64 = 15_000;

pub(super) fn read(table: Table, mut feed: Feed, polyline: usize) -> Result<Part> {
    let (mut report, mut tracks) = (Report::default(), Vec::new());
    let name = table.source.name.clone();
    let (job, mut cells) = (table.job, table.block());
    let mut first_line = None;
    table.for_each_row(&mut |record| feed.row(record), &mut report, |row, report| {
        first_line.get_or_insert(row.line);
        let start = row
            .columns
            .clock
            .time
            .map_or(Some(Time::UNKNOWN), |c| Written::parse(row.cell(c))?.in_utc());
        let (points, start) =
            match (serde_json::from_str::<Vec<[f64; 2]>>(row.cell(polyline)), start) {
                (Ok(points), Some(start)) if !points.is_empty() => (points, start),
                (points, start) => {
                    let reason = match (points, start) {
                        (Err(_), _) => "has an unreadable polyline",
                        (_, None) => UNREADABLE_TIME,
                        _ => "has an empty polyline",
                    };
                    report.skip(reason, 1);
                    return Ok(());
                }
            };
        job.count(points.len(), row.source)?;
        let (mut fixes, own) = (Vec::with_capacity(points.len()), row.keep(&mut cells));
        for (step, [lon, lat]) in (0..).zip(points) {
            let time = start.ms().map_or(Time::UNKNOWN, |ms| Time::from_ms(ms + step * STEP_MS));
            match fields::position(lat, lon) {
                Ok(position) => fixes.push(Fix { position, time, row: own }),
                Err(reason) => report.skip(reason, 1),
            }
        }
        let id =
            |column| Ok(Some(row.id(column)?).filter(|id: &&str| !id.is_empty()).unwrap_or(&name));
        let label = Label::new(
            Kind::Trip,
            composed(id(row.columns.object)?),
            composed(id(row.columns.trip)?),
        );
        tracks.push(Track { label, fixes });
        Ok(())
    })?;
    if tracks.is_empty() {
        let cause = "no row has a start in Unix seconds and a polyline like [[-8.61,41.14],…].";
        return Err(table.source.fault(first_line.flatten(), cause));
    }
    table.columns.describe().into_iter().for_each(|sentence| report.assume(sentence));
    report.assume("A polyline has one fix every 15 seconds.");
    Ok(Part { tracks, cells, report, ..Part::default() })
}
