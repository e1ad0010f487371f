//! Tables with a fix, or a line of fixes, in each row.

use super::chunked::Chunked;
use super::columns::Columns;
use super::grouping::Grouping;
use super::objects::{self, ObjectColumn};
use super::plain_rows::PlainRows;
use super::position_columns::Positions;
use super::position_reader::PositionReader;
use super::record::{Record, Value};
use super::record_stream::{Chunk, RecordStream};
use super::row_batch::RowBatch;
use super::table::{InputTable, Row, shortened};
use super::time_column::{TimeColumn, with_time_remedy};
use super::{Line, TableHints};
use crate::error::{Error, Message, Result};
use crate::geo::LatLon;
use crate::import::fields::{SPANNED, UNREADABLE_TIME};
use crate::import::join::Ids;
use crate::import::times::RawTime;
use crate::import::{FileTracks, Loader, RowFilter, Source};
use crate::trajectory::{Block, Column, Report};

/// Threads that counted each fix would fight over the counter.
const UNCOUNTED_FIXES: usize = 1024;

pub(super) fn read(
    table: InputTable,
    mut records: RecordStream,
    hints: &TableHints,
) -> Result<FileTracks> {
    let (source, loader, row_filter) = (table.source, table.loader, hints.row_filter);
    let begin = || -> Result<_> {
        let reader = PositionReader::new(hints.grid, source)?;
        Ok((
            Rows { reader, cells: table.block(), row_filter, ..Rows::default() },
            Report::default(),
        ))
    };
    let (mut rows, mut report) = begin()?;
    let add = |row: &Row, report: &mut Report| rows.add(row, loader, report);
    table.for_each_row(&mut |record| records.next_in_batch(record), &mut report, add)?;
    rows.count(loader, source)?;
    let gather = |chunk: Chunk| {
        let (mut rows, mut report) = begin()?;
        for batch in chunk {
            rows.add_batch(&*batch?, &table, &mut report)?;
        }
        Ok((rows, report))
    };
    records.map_chunks(gather, |(more, skipped)| {
        report.absorb(skipped);
        rows.append(more, source)
    })?;
    if let Some(error) = rows.fault(source, &report) {
        return Err(error);
    } else if rows.positions.is_empty() {
        return Ok(FileTracks { report, ..FileTracks::default() });
    }

    let (mut columns, Rows { reader, positions, times, mut grouping, mut cells, filtered, .. }) =
        (table.columns, rows);
    let is_object = columns.object == columns.doubtful_id;
    // A snapshot of a fleet also has an id for each row, but its rows share their time.
    if columns.doubtful_id.is_some()
        && grouping.are_row_numbers(filtered > 0)
        && !(is_object && times.is_one_moment())
    {
        grouping.forget_id(is_object, &source.name);
        *(if is_object { &mut columns.object } else { &mut columns.trip }) = None;
    } else if let Some(id) = columns.doubtful_id {
        cells.remove(&columns.names[id]);
    }
    let is_object_open = loader.options.columns.object.is_none();
    if columns.object.is_some() && grouping.first_names == 0 && is_object_open {
        columns.object = columns.second_object.filter(|_| grouping.names_any_object());
    }
    // Google tags only some of its records, so one tag is no sign of a second device.
    let is_device = columns.object.is_some_and(|object| columns.names[object] == "deviceTag");
    if is_device && is_object_open && !grouping.has_several_objects(&source.name) {
        grouping.forget_id(true, &source.name);
        columns.object = None;
    }
    // One file of a larger table may hold nothing but pauses.
    let is_whole = !columns.is_own && !source.is_part_of_table && filtered == 0;
    let is_trip_guessed = columns.trip.is_some() && loader.options.columns.trip.is_none();
    if is_trip_guessed && is_whole && !grouping.names_any_trip() {
        grouping.forget_id(false, &source.name);
        columns.trip = None;
    }
    warn_of_guesses(&columns, &mut report);
    reader.projection.inspect(|projection| projection.state(&mut report));

    let clock = times.interpret(source, loader, &columns.clock, &mut report)?;
    let keeps_rows = !cells.columns().is_empty() || grouping.has_several_modes();
    let fixes_of = |grouping: &Grouping| {
        clock.fixes(&grouping.runs(), (&positions, keeps_rows), source, loader.token)
    };
    let (mut timed, mut found_objects) = (fixes_of(&grouping)?, None);
    if columns.object.is_none() && is_object_open {
        match objects::find(cells.columns(), &timed.0, columns.trip.is_some()) {
            ObjectColumn::OneObject => {}
            ObjectColumn::Unclear(choices) => return Err(which_objects(source, &choices)),
            ObjectColumn::Column(column) => {
                grouping.take_objects_from(column);
                // Each object's clock is that of where it starts.
                timed = fixes_of(&grouping)?;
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
        grouping.check_blanks(source, &mut report)?;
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
    drop((positions, clock));
    let tracks = grouping.into_tracks(timed.0, &mut report);
    let cells = if keeps_rows { cells } else { Block::default() };
    Ok(FileTracks { tracks, cells, report, ids, owner: None, found_objects })
}

fn warn_of_guesses(columns: &Columns, report: &mut Report) {
    if let Some((time, rival)) = columns.clock.time.zip(columns.clock.rival) {
        let cause =
            format!("Times are \"{}\", not \"{}\".", columns.names[time], columns.names[rival]);
        report.warn(Message::new(cause).remedy("Choose", "columns", "time=NAME"));
    }
    if let Positions::Pair { column, is_lon_first: None } = columns.geometry {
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
    reader: PositionReader,
    positions: Chunked<LatLon>,
    /// Those of them that the loader knows of.
    counted: usize,
    times: TimeColumn,
    grouping: Grouping,
    cells: Block,
    /// The rows that were lines.
    lines: u32,
    /// The line and the text of the first time that made no sense.
    bad_time: Option<(Line, String)>,
    row_filter: Option<RowFilter>,
    /// The good rows that it kept out.
    filtered: usize,
}

impl Rows {
    fn add(&mut self, row: &Row, loader: &Loader, report: &mut Report) -> Result<()> {
        self.reader.read(row)?;
        let (clock, points) = (&row.columns.clock, self.reader.points.len());
        let is_line = points > 1;
        self.lines += u32::from(is_line);
        let numbered = row.columns.line.and_then(|column| row.cell(column).parse().ok());
        let line = if is_line { self.lines } else { numbered.unwrap_or(0) };
        let span = clock.span.filter(|_| is_line && self.reader.measures.is_empty());
        if span.is_some() && points > 2 {
            report.warn(SPANNED);
        }
        for number in 0..points {
            let point = self.reader.points[number].inspect_err(|reason| report.skip(reason, 1));
            let Ok(position) = point else { continue };
            let column = match span {
                Some((start, _)) if number == 0 => Some(start),
                Some((_, end)) if number + 1 == points => Some(end),
                _ => clock.single().filter(|_| !is_line),
            };
            let typed = match self.reader.measures.get(number) {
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
            self.times.note_doubt(time, row.record.line, &text);
            if let Some(reason) =
                self.row_filter.and_then(|row_filter| row_filter.stops(position, time))
            {
                self.filtered += 1;
                report.skip(reason, 1);
                continue;
            }
            clock.zone_text(row).inspect(|zone| self.times.note_zone(zone));
            self.grouping.add(row, line)?;
            self.times.written.push(time);
            if let Some(column) = clock.day_clock {
                self.times.day_clock.push(if is_line { "" } else { row.cell(column) });
            }
            row.keep(&mut self.cells);
            self.positions.last_part().push(position);
        }
        let is_due = self.positions.len() - self.counted >= UNCOUNTED_FIXES;
        if is_due { self.count(loader, row.source) } else { Ok(()) }
    }

    fn count(&mut self, loader: &Loader, source: &Source) -> Result<()> {
        let before = std::mem::replace(&mut self.counted, self.positions.len());
        loader.count(self.counted - before, source)
    }

    fn add_batch(
        &mut self,
        batch: &dyn RowBatch,
        table: &InputTable,
        report: &mut Report,
    ) -> Result<()> {
        let plain =
            self.row_filter.is_none().then(|| PlainRows::of(batch, &table.columns, &self.reader));
        let (plain, mut record, mut next) =
            (plain.flatten().unwrap_or_default(), Record::default(), 0);
        if self.row_filter.is_none() {
            self.positions.add_part(Vec::with_capacity(batch.len()));
            self.times.written.packed.add_part(Vec::with_capacity(batch.len()));
        }
        while next < batch.len() {
            let before = self.positions.len();
            batch.fill(next, &mut record)?;
            table.visit(&record, report, |row, report| self.add(row, table.loader, report))?;
            next += 1;
            // A row that was skipped has no track to carry on.
            let run = if self.positions.len() > before { plain.run_from(next) } else { next..next };
            if !run.is_empty() {
                self.positions.last_part().extend(plain.positions(run.clone()));
                self.times.written.packed.last_part().extend(&plain.times[run.clone()]);
                self.grouping.repeat(run.len());
                self.reader.good += run.len();
                table.keep(batch, run.clone(), &mut self.cells)?;
                next = run.end;
            }
        }
        self.count(table.loader, table.source)
    }

    /// `later` are the rows that follow.
    fn append(&mut self, later: Self, source: &Source) -> Result<()> {
        self.reader.append(later.reader, source)?;
        later.positions.into_parts().for_each(|part| self.positions.add_part(part));
        self.times.append(later.times);
        self.grouping.append(later.grouping, self.lines);
        self.cells.append(&later.cells);
        self.lines += later.lines;
        self.bad_time = self.bad_time.take().or(later.bad_time);
        self.filtered += later.filtered;
        Ok(())
    }

    /// The fault of the whole file, if what was skipped is the rule and not the exception.
    fn fault(&self, source: &Source, report: &Report) -> Option<Error> {
        let good = self.positions.len() + self.filtered;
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
        self.reader.fault(source).or_else(of_times).or_else(|| (good == 0).then(of_rows))
    }
}
