//! Tables with a fix, or a line of fixes, in each row.

use super::columns::Columns;
use super::geometry::Geometry;
use super::locator::Locator;
use super::objects::{self, Finding};
use super::owners::Owners;
use super::record::Value;
use super::record_stream::{NextRecord, RecordStream};
use super::table::{Row, Table, shortened};
use super::timeline::{Timeline, with_time_remedy};
use super::{Line, TableHints};
use crate::error::{Error, Message, Result};
use crate::geo::LatLon;
use crate::import::fields::{SPANNED, UNREADABLE_TIME};
use crate::import::join::Ids;
use crate::import::times::RawTime;
use crate::import::{Job, Part, RowFilter, Source};
use crate::trajectory::{Block, Column, Report};

pub(super) fn read(table: Table, mut records: RecordStream, hints: &TableHints) -> Result<Part> {
    let (source, job, row_filter) = (table.source, table.job, hints.row_filter);
    let gather = |next: &mut NextRecord| {
        let (locator, mut report) = (Locator::new(hints.grid, source)?, Report::default());
        let mut rows = Rows { locator, cells: table.block(), row_filter, ..Rows::default() };
        table.for_each_row(next, &mut report, |row, report| rows.add(row, job, report))?;
        job.count_rest(rows.positions.len(), source)?;
        Ok((rows, report))
    };
    let (mut rows, mut report) = gather(&mut |record| records.next_in_chunk(record))?;
    // Room that is never used costs no memory, while growing would copy.
    let likely_rows = (rows.positions.len() * records.likely_chunks * 5 / 4).min(1 << 25);
    rows.positions.reserve(likely_rows);
    rows.timeline.reserve(likely_rows);
    rows.owners.track_of_row.reserve(likely_rows);
    records.map_chunks(gather, |(more, skipped)| {
        report.absorb(skipped);
        rows.append(more, source)
    })?;
    if let Some(error) = rows.fault(source, &report) {
        return Err(error);
    } else if rows.positions.is_empty() {
        return Ok(Part { report, ..Part::default() });
    }

    let (mut columns, Rows { locator, positions, timeline, mut owners, mut cells, sifted, .. }) =
        (table.columns, rows);
    let is_object = columns.object == columns.doubtful_id;
    // A snapshot of a fleet also has an id for each row, but its rows share their time.
    if columns.doubtful_id.is_some()
        && owners.are_row_numbers(sifted > 0)
        && !(is_object && timeline.is_one_moment())
    {
        owners.forget_id(is_object, &source.name);
        *(if is_object { &mut columns.object } else { &mut columns.trip }) = None;
    } else if let Some(id) = columns.doubtful_id {
        cells.remove(&columns.names[id]);
    }
    if columns.object.is_some() && owners.first_names == 0 && job.options.columns.object.is_none() {
        columns.object = columns.second_object.filter(|_| owners.names_any_object());
    }
    // Google tags only some of its records, so one tag is no sign of a second device.
    let is_device = columns.object.is_some_and(|object| columns.names[object] == "deviceTag");
    if is_device
        && job.options.columns.object.is_none()
        && !owners.has_several_objects(&source.name)
    {
        owners.forget_id(true, &source.name);
        columns.object = None;
    }
    // One file of a larger table may hold nothing but pauses.
    let is_whole = !columns.is_own && !source.is_part_of_table && sifted == 0;
    if columns.trip.is_some()
        && !owners.names_any_trip()
        && is_whole
        && job.options.columns.trip.is_none()
    {
        owners.forget_id(false, &source.name);
        columns.trip = None;
    }
    warn_of_guesses(&columns, &mut report);
    locator.projection.inspect(|projection| projection.state(&mut report));

    let clock = timeline.interpret(source, job, &columns.clock, &mut report)?;
    let fixes_of = |owners: &Owners| {
        let mut report = Report::default();
        clock
            .fixes(&owners.runs(), &positions, (source, job.token), &mut report)
            .map(|fixes| (fixes, report))
    };
    let (mut timed, mut found_objects) = (fixes_of(&owners)?, None);
    if columns.object.is_none() && job.options.columns.object.is_none() {
        match objects::find(cells.columns(), &timed.0, columns.trip.is_some()) {
            Finding::OneObject => {}
            Finding::Unclear(choices) => return Err(which_objects(source, &choices)),
            Finding::Column(column) => {
                owners.take_objects_from(column);
                // Each object's clock is that of where it starts.
                timed = fixes_of(&owners)?;
                found_objects = Some(column.name.clone());
            }
        }
    }
    if let Some(name) = &found_objects {
        let cause = format!(
            "Each value of \"{name}\" forms a track of its own, so it is taken as an object."
        );
        report.warn(with_object_remedies(cause));
        columns.object = columns.names.iter().position(|own| own == name);
        cells.remove(name);
    }
    columns.describe().into_iter().for_each(|sentence| report.assume(sentence));
    if !is_device {
        owners.check_blanks(source, &mut report)?;
    }
    report.absorb(timed.1);
    let ids = match columns.object {
        _ if found_objects.is_some() => Ids::Shared,
        None if source.is_part_of_table => Ids::OfThisTable,
        None if columns.trip.is_some() => Ids::OfTrips,
        None => Ids::OfThisFile,
        _ if is_object => Ids::Doubtful,
        _ => Ids::Shared,
    };
    let tracks = owners.into_tracks(timed.0, &mut report);
    Ok(Part { tracks, cells, report, ids, owner: None, found_objects })
}

fn warn_of_guesses(columns: &Columns, report: &mut Report) {
    if let Some((time, rival)) = columns.clock.time.zip(columns.clock.rival) {
        let cause =
            format!("Times are \"{}\", not \"{}\".", columns.names[time], columns.names[rival]);
        report.warn(Message::new(cause).remedy("Choose", "columns", "time=NAME"));
    }
    if let Geometry::Pair { column, is_lon_first: None } = columns.geometry {
        let name = &columns.names[column];
        let message = Message::new(format!("\"{name}\" is read with the latitude first."));
        report.warn(message.remedy("Put the longitude first", "columns", &format!("lon={name}")));
    }
}

fn which_objects(source: &Source, choices: &[&Column]) -> Error {
    let names = choices.iter().take(4).map(|column| format!("\"{}\"", shortened(&column.name)));
    let names = names.collect::<Vec<_>>().join(" or ");
    let cause = format!("its rows seem to be of several objects, which {names} may tell apart.");
    source.fault(None, with_object_remedies(cause))
}

fn with_object_remedies(cause: String) -> Message {
    let message =
        Message::new(cause).remedy("Choose the objects' column", "columns", "object=NAME");
    message.remedy("none", "columns", "object=")
}

/// The fixes read so far, and what was wrong with the other rows.
#[derive(Default)]
struct Rows {
    locator: Locator,
    positions: Vec<LatLon>,
    timeline: Timeline,
    owners: Owners,
    cells: Block,
    /// The rows that were lines.
    lines: u32,
    /// The line and the text of the first time that made no sense.
    bad_time: Option<(Line, String)>,
    row_filter: Option<RowFilter>,
    /// The good rows that it kept out.
    sifted: usize,
}

impl Rows {
    fn add(&mut self, row: &Row, job: &Job, report: &mut Report) -> Result<()> {
        self.locator.read(row)?;
        let (clock, points) = (&row.columns.clock, self.locator.points.len());
        let is_line = points > 1;
        self.lines += u32::from(is_line);
        let numbered = row.columns.line.and_then(|column| row.cell(column).parse().ok());
        let line = if is_line { self.lines } else { numbered.unwrap_or(0) };
        let span = clock.span.filter(|_| is_line && self.locator.measures.is_empty());
        if span.is_some() && points > 2 {
            report.warn(SPANNED);
        }
        for number in 0..points {
            let point = self.locator.points[number].inspect_err(|reason| report.skip(reason, 1));
            let Ok(position) = point else { continue };
            let column = match span {
                Some((start, _)) if number == 0 => Some(start),
                Some((_, end)) if number + 1 == points => Some(end),
                _ => clock.single().filter(|_| !is_line),
            };
            let typed = match self.locator.measures.get(number) {
                Some(&measure) => Value::Float(measure).time(),
                None => column.and_then(|column| row.record.value(column)?.time()),
            };
            let text = match column {
                _ if typed.is_some() => "".into(),
                Some(column) => row.cell(column).into(),
                None if is_line => "".into(),
                None => clock.text(row),
            };
            let Some(time) = typed.or_else(|| RawTime::parse(&text)) else {
                self.bad_time.get_or_insert_with(|| (row.record.line, text.into_owned()));
                report.skip(UNREADABLE_TIME, 1);
                continue;
            };
            self.timeline.note_doubt(time, row.record.line, &text);
            if let Some(reason) =
                self.row_filter.and_then(|row_filter| row_filter.stops(position, time))
            {
                self.sifted += 1;
                report.skip(reason, 1);
                continue;
            }
            clock.zone_text(row).inspect(|zone| self.timeline.note_zone(zone));
            self.owners.add(row, line)?;
            self.timeline.push(time);
            if let Some(column) = clock.day_clock {
                self.timeline.day_clock.push(if is_line { "" } else { row.cell(column) });
            }
            job.count_up_to(row.keep(&mut self.cells) as usize, row.source)?;
            self.positions.push(position);
        }
        Ok(())
    }

    /// `later` are the rows that follow.
    fn append(&mut self, later: Self, source: &Source) -> Result<()> {
        self.locator.append(later.locator, source)?;
        self.positions.extend(later.positions);
        self.timeline.append(later.timeline);
        self.owners.append(later.owners, self.lines);
        self.cells.append(&later.cells);
        self.lines += later.lines;
        self.bad_time = self.bad_time.take().or(later.bad_time);
        self.sifted += later.sifted;
        Ok(())
    }

    /// The fault of the whole file, if what was skipped is the rule and not the exception.
    fn fault(&self, source: &Source, report: &Report) -> Option<Error> {
        let good = self.positions.len() + self.sifted;
        let bad = report.skipped.get(UNREADABLE_TIME).copied().unwrap_or(0);
        let of_times = || {
            let (line, text) = self.bad_time.as_ref().filter(|_| bad > good)?;
            let cause = format!("\"{}\" is not a date and time.", shortened(text));
            Some(source.fault(*line, with_time_remedy(cause)))
        };
        let of_rows = || match report.skipped.keys().next() {
            Some(reason) => source.fault(None, format!("every row {reason}.")),
            None => source.no_tracks("there are no rows below the header."),
        };
        self.locator.fault(source).or_else(of_times).or_else(|| (good == 0).then(of_rows))
    }
}
