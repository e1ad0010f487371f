//! A table's column of times. Its unit and its order of day and month show only in the whole.

use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::Line;
use super::clock::ClockColumns;
use super::day_clock::DayClock;
use super::instants::TimeResolver;
use super::raw_times::RawTimes;
use crate::error::{Error, Fault, Message, Result};
use crate::import::times::{self, DateOrder, Epoch, RawTime};
use crate::import::{Loader, Source};
use crate::numbers::quantile;
use crate::trajectory::{Report, Time};

/// 1954 to 2119 as a spreadsheet counts days.
const SPREADSHEET_DAYS: std::ops::Range<f64> = 20_000.0..80_000.0;

#[derive(Default)]
pub(super) struct TimeColumn {
    pub written: RawTimes,
    /// Where the times of day are bare numbers: those, which `written` still lacks.
    pub day_clock: DayClock,
    /// For each [`DateOrder`]: the first date that cannot be in it, and its first and last day.
    misfits: [Option<(Line, String)>; 3],
    spans: [Option<(Date, Date)>; 3],
    /// The first date that reads in two ways with the year last.
    either: Option<(Line, String)>,
    /// The rows from which on a column names another zone.
    zones: Vec<(usize, String, Option<TimeZone>)>,
    /// Dates such as 03.04.2024, which nobody writes month first.
    dotted: bool,
}

impl TimeColumn {
    /// `later` has the rows that follow.
    pub fn append(&mut self, later: Self) {
        let first = self.written.len();
        self.written.append(later.written);
        self.day_clock.append(later.day_clock);
        for (own, misfit) in self.misfits.iter_mut().zip(later.misfits) {
            *own = own.take().or(misfit);
        }
        for (own, span) in self.spans.iter_mut().zip(later.spans) {
            *own = own.take().into_iter().chain(span).reduce(joined);
        }
        self.either = self.either.take().or(later.either);
        self.zones
            .extend(later.zones.into_iter().map(|(row, name, zone)| (first + row, name, zone)));
        self.dotted |= later.dotted;
    }

    /// Whether most rows have the time of the row before.
    pub fn is_one_moment(&self) -> bool {
        let repeats = (1..self.written.len())
            .map(|row| [row - 1, row].map(|row| self.written.get(row)))
            .filter(|[a, b]| a == b && *a != RawTime::Missing);
        repeats.count() * 2 > self.written.len() && self.day_clock.numbers.is_empty()
    }

    /// Remembers what a date says about its order.
    pub fn note_doubt(&mut self, time: RawTime, line: Line, text: &str) {
        let RawTime::Doubtful { dates, .. } = time else { return };
        for ((date, misfit), span) in dates.into_iter().zip(&mut self.misfits).zip(&mut self.spans)
        {
            match date {
                Some(date) => *span = Some(joined(span.unwrap_or((date, date)), (date, date))),
                None => drop(misfit.get_or_insert_with(|| (line, text.to_owned()))),
            }
        }
        if dates[0].zip(dates[1]).is_some_and(|(dmy, mdy)| dmy != mdy) {
            self.either.get_or_insert_with(|| (line, text.to_owned()));
        }
        self.dotted |= text.find('.').is_some_and(|dot| dot <= 2);
    }

    /// The zone that a column names for the next row.
    pub fn note_zone(&mut self, name: &str) {
        if self.zones.last().is_none_or(|(_, last, _)| last != name) {
            self.zones.push((self.written.len(), name.into(), times::zone(name)));
        }
    }

    pub fn interpret(
        mut self,
        source: &Source,
        loader: &Loader,
        columns: &ClockColumns,
        report: &mut Report,
    ) -> Result<TimeResolver> {
        let chosen = loader.options.date_order.or(columns.is_day_first.then_some(DateOrder::Dmy));
        let order = self.date_order(source, chosen, columns.has_compact_dates, report)?;
        if self.misfits[..2].iter().any(Option::is_some) {
            loader.date_orders.lock()[order as usize] = true;
        }
        // The unit shows in a sample.
        let mut numbers = self.written.some_numbers(10_000);
        if !numbers.is_empty() && are_spreadsheet_days(self.written.numbers()) {
            report.assume("Times are a spreadsheet's day numbers.");
            self.written.read_numbers(times::spreadsheet_day);
            numbers.clear();
        } else if are_dates_with_hours(&numbers) {
            report.assume("Times are a date and an hour, such as 2024061513.");
            self.written.read_numbers(times::date_with_hour);
            numbers.clear();
        }
        let usual = quantile(&mut numbers, 0.5);
        let epoch = usual.map(Epoch::of);
        // Milliseconds were not counted so before 1990: such numbers are durations, or digits of a date.
        let earliest_s = if epoch == Some(Epoch::UNIX_SECONDS) { 0 } else { 631_152_000 };
        let is_odd = |time: &Time| {
            !(Time::from_seconds(earliest_s)..Time::from_seconds(4_102_444_800)).contains(time)
        };
        if let Some((count, epoch @ Epoch::Unix { .. })) = usual.zip(epoch)
            && let Some(time) = epoch.time(count).filter(is_odd).and_then(Time::timestamp)
        {
            let cause = format!("as a Unix time, {count} would be in {}.", time.strftime("%Y"));
            return Err(source.fault(None, with_time_remedy(cause)));
        }
        match epoch {
            Some(Epoch::Unix { unit, .. }) => report.assume(format!("Times are Unix {unit}.")),
            Some(Epoch::Elapsed) => {
                let (unit, ms_per_unit) =
                    if columns.counts_ms { ("milliseconds", 1.0) } else { ("seconds", 1e3) };
                report.warn(format!("Times are {unit} from an unknown start, shown as 1970: hours and weekdays mean nothing."));
                self.written.read_numbers(|count| {
                    let time = Time::from_ms((count * ms_per_unit).round() as i64);
                    (count.abs() < 1e11).then_some(RawTime::Instant(time))
                });
            }
            None => {}
        }

        if columns.day_clock.is_some() {
            self.add_day_clock(source, columns, report)?;
        }

        let chosen = loader.options.time_zone.as_deref().map(TimeZone::get).transpose();
        let chosen = chosen.map_err(|error| Error::unsuitable(error.to_string()))?;
        let zone = chosen.or(columns.offset.map(TimeZone::fixed));
        Ok(TimeResolver { written: self.written, order, epoch, zone, zones: self.zones })
    }

    fn add_day_clock(
        &mut self,
        source: &Source,
        columns: &ClockColumns,
        report: &mut Report,
    ) -> Result<()> {
        let days = (0..self.written.len()).map(|row| self.written.get(row));
        let has_several_days = days.clone().zip(days.skip(1)).any(|(a, b)| a != b);
        let digits = columns
            .day_clock_digits
            .or_else(|| self.day_clock.digits(columns.names_hours || has_several_days));
        let digits = digits.ok_or_else(|| {
            let cause = "the numbers beside its dates are no times of day such as 630 or 063015.";
            let action = "Write them like 06:30:15, or choose another column";
            source.fault(None, Message::new(cause).remedy(action, "columns", "time=NAME"))
        })?;
        report.assume(digits.sentence());
        let midnights = std::mem::take(&mut self.written);
        for (row, &number) in self.day_clock.numbers.iter().enumerate() {
            // Among clock readings, a number is skipped as unreadable.
            self.written
                .push(digits.after(midnights.get(row), number).unwrap_or(RawTime::Number(number)));
        }
        Ok(())
    }

    fn date_order(
        &self,
        source: &Source,
        chosen: Option<DateOrder>,
        is_compact: bool,
        report: &mut Report,
    ) -> Result<DateOrder> {
        const ORDERS: [DateOrder; 3] = [DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd];
        if self.spans == [None; 3] {
            return Ok(DateOrder::Dmy);
        }
        let days = |order: DateOrder| {
            let (first, last) =
                self.spans[order as usize].filter(|_| self.misfits[order as usize].is_none())?;
            Some(last.duration_since(first).as_hours() / 24)
        };
        let [dmy, mdy, ymd] = ORDERS.map(days);
        // Under the wrong order, a step to the next day is a leap of a year.
        let year_last = dmy.into_iter().chain(mdy).min();
        let either =
            self.either.as_ref().filter(|_| dmy.is_some() && mdy.is_some() && !self.dotted);
        let ask = |line: Line, cause: &str| {
            let orders = if ymd.is_some() { "dmy, mdy or ymd" } else { "dmy or mdy" };
            let message = Message::new(cause).remedy("Choose", "date-order", orders);
            Err(source.error(line, Fault::DateOrder(message)))
        };
        let order = match (chosen, either) {
            (Some(order), _) => order,
            _ if ymd.is_some_and(|ymd| year_last.is_none_or(|other| 10 * ymd < other)) => {
                DateOrder::Ymd
            }
            _ if mdy.is_some() && dmy.is_none() => DateOrder::Mdy,
            (_, None) => DateOrder::Dmy,
            (_, Some((line, text))) => {
                let doubt = "could be day first or month first, and no date in the file settles it";
                return ask(*line, &format!("\"{text}\" {doubt}."));
            }
        };
        let first = ["day", "month", "year"][order as usize];
        if let Some((line, text)) = &self.misfits[order as usize] {
            let cause = format!("\"{text}\" cannot have the {first} first, as the other dates do.");
            return Err(source.fault(*line, cause));
        }
        report.assume(format!("Dates have the {first} first."));
        let is_open = chosen.is_none()
            && order != DateOrder::Ymd
            && !self.dotted
            && ymd.zip(year_last).is_some_and(|(ymd, other)| ymd <= 10 * other);
        if is_open && is_compact {
            return ask(None, "its dates have six digits, and could have the year first or last.");
        } else if let Some((day, _)) = self.spans[order as usize].filter(|_| is_open) {
            let cause = format!("The dates have years of two digits, and are read as from {day}.");
            report.warn(Message::new(cause).remedy("Put the year first", "date-order", "ymd"));
        }
        Ok(order)
    }
}

pub(super) fn with_time_remedy(cause: String) -> Message {
    let action = "Write times like 2024-06-15 13:05:00, or choose another column";
    Message::new(cause).remedy(action, "columns", "time=NAME")
}

fn joined(a: (Date, Date), b: (Date, Date)) -> (Date, Date) {
    (a.0.min(b.0), a.1.max(b.1))
}

/// Days with fractions, in steps that would be too short for any receiver if they were seconds.
fn are_spreadsheet_days(numbers: impl Iterator<Item = f64> + Clone) -> bool {
    let steps = numbers.clone().zip(numbers.clone().skip(1)).map(|(a, b)| (b - a).abs());
    let usual_step = || quantile(&mut steps.filter(|&step| step > 0.0).collect::<Vec<_>>(), 0.5);
    let is_hours =
        |step: f64| [3.0, 4.0, 8.0].iter().any(|hours| (step - hours / 24.0).abs() < 1e-3);
    numbers.clone().all(|number| SPREADSHEET_DAYS.contains(&number))
        && usual_step().is_some_and(|step| step < 0.09 || is_hours(step))
}

/// As tables of storms have them. Unix times of the 2030s look alike, but not on several days.
fn are_dates_with_hours(numbers: &[f64]) -> bool {
    numbers.iter().all(|&number| times::date_with_hour(number).is_some())
        && numbers.iter().any(|number| (number - numbers[0]).abs() > 24.0)
}
