//! The rows that only carry on the track of the row above. Nearly all of a large table's do, and they
//! are read column by column.

use std::borrow::Cow;
use std::ops::Range;

use super::columns::Columns;
use super::position_reader::{PositionReader, is_plain};
use super::raw_times::PackedTime;
use super::row_batch::RowBatch;
use crate::geo::LatLon;

/// A row is plain if its position and its time need no thought, and its ids, mode and zone are those above.
#[derive(Default)]
pub(super) struct PlainRows<'a> {
    flags: Vec<bool>,
    degrees: [Cow<'a, [f64]>; 2],
    pub times: Vec<PackedTime>,
}

impl<'a> PlainRows<'a> {
    pub fn of(batch: &'a dyn RowBatch, columns: &Columns, reader: &PositionReader) -> Option<Self> {
        let (clock, width) = (&columns.clock, columns.width());
        let [lat, lon] = reader.plain_columns(columns.geometry)?;
        let is_one_column = clock.single() == clock.time && clock.day_clock.is_none();
        if !is_one_column || lat.max(lon).max(clock.time.unwrap_or(0)) >= width {
            return None;
        }
        let Columns { object, second_object, trip, mode, line, .. } = *columns;
        let mut flags = batch.regular_rows(width);
        let keys = [object, second_object, trip, mode, line, clock.zone].into_iter().flatten();
        keys.filter(|&key| key < width).for_each(|key| batch.clear_changes(key, &mut flags));
        // Where objects take turns, the few plain rows are not worth reading all twice.
        if 2 * flags.iter().filter(|&&is_plain| is_plain).count() < flags.len() {
            return None;
        }
        let degrees = [lat, lon].map(|column| batch.numbers(column));
        let missing = || vec![PackedTime::MISSING; batch.len()];
        let times = clock.time.map_or_else(missing, |column| batch.times(column));
        let values = degrees[0].iter().zip(&*degrees[1]).zip(&times);
        for (flag, ((&lat, &lon), &time)) in flags.iter_mut().zip(values) {
            *flag &= is_plain(lat, lon) & (time != PackedTime::NOT_PLAIN);
        }
        Some(Self { flags, degrees, times })
    }

    /// The plain rows from `first` on.
    pub fn run_from(&self, first: usize) -> Range<usize> {
        let rest = self.flags.get(first..).unwrap_or_default();
        first..first + rest.iter().take_while(|&&is_plain| is_plain).count()
    }

    pub fn positions(&self, rows: Range<usize>) -> impl Iterator<Item = LatLon> {
        let [lats, lons] = self.degrees.each_ref().map(|column| &column[rows.clone()]);
        lats.iter().zip(lons).map(|(&lat, &lon)| LatLon::new(lat, lon))
    }
}
