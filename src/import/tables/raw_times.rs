//! A table's times as they are written, most of them in eight bytes.

use jiff::Timestamp;
use jiff::tz::Offset;

use super::chunked::Chunked;
use crate::import::times::{RawTime, RawZone};
use crate::trajectory::Time;

/// A number without a sign is its own bits. Otherwise the highest three give a kind, and the rest an integer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PackedTime(u64);

const INSTANT: u64 = 4;
/// A reading without a zone, in milliseconds as if it were in UTC.
const CLOCK: u64 = 5;
/// The place of a time that does not fit.
const OTHER: u64 = 6;
const NOTHING: u64 = 7;
const KIND_SHIFT: u32 = 61;
/// Within so many milliseconds of 1970, every time has a date.
const DATED_MS: u64 = 250_000_000_000_000;

impl PackedTime {
    pub const MISSING: Self = Self::new(NOTHING, 0);
    /// The row must be read by itself.
    pub const NOT_PLAIN: Self = Self::new(NOTHING, 1);

    const fn new(kind: u64, integer: i64) -> Self {
        Self(kind << KIND_SHIFT | integer as u64 & ((1 << KIND_SHIFT) - 1))
    }

    #[inline]
    fn parts(self) -> (u64, i64) {
        (self.0 >> KIND_SHIFT, (self.0 << 3) as i64 >> 3)
    }

    /// Since 1970: an instant, or else a reading without a zone.
    #[inline]
    pub fn of_ms(ms: i64, is_instant: bool) -> Self {
        let kind = if is_instant { INSTANT } else { CLOCK };
        if ms.unsigned_abs() < DATED_MS { Self::new(kind, ms) } else { Self::NOT_PLAIN }
    }

    /// For a column that holds whole times, so that an offset settles one.
    #[inline]
    pub fn plain(time: Option<RawTime>) -> Self {
        let settled = match time {
            Some(own @ RawTime::Clock(_, RawZone::Offset(_))) => own.in_utc().map(RawTime::Instant),
            other => other,
        };
        settled.map_or(Self::NOT_PLAIN, Self::of)
    }

    #[inline]
    fn of(time: RawTime) -> Self {
        match time {
            RawTime::Missing | RawTime::Instant(Time::UNKNOWN) => Self::MISSING,
            RawTime::Instant(time) => Self::of_ms(time.ms().unwrap_or(0), true),
            RawTime::Number(count) if count.is_sign_positive() => Self(count.to_bits()),
            RawTime::Clock(clock, RawZone::Unsaid)
                if clock.subsec_nanosecond() % 1_000_000 == 0 =>
            {
                let instant = Offset::UTC.to_timestamp(clock);
                instant.map_or(Self::NOT_PLAIN, |at| Self::of_ms(at.as_millisecond(), false))
            }
            _ => Self::NOT_PLAIN,
        }
    }

    #[inline]
    pub fn instant(self) -> Option<Time> {
        (self.parts().0 == INSTANT).then(|| Time::from_ms(self.parts().1))
    }
}

#[derive(Default)]
pub(super) struct RawTimes {
    pub packed: Chunked<PackedTime>,
    others: Vec<RawTime>,
}

impl RawTimes {
    pub fn len(&self) -> usize {
        self.packed.len()
    }

    #[inline]
    pub fn push(&mut self, time: RawTime) {
        let mut packed = PackedTime::of(time);
        if packed == PackedTime::NOT_PLAIN {
            packed = PackedTime::new(OTHER, self.others.len() as i64);
            self.others.push(time);
        }
        self.packed.last_part().push(packed);
    }

    pub fn append(&mut self, later: Self) {
        for mut part in later.packed.into_parts() {
            if !later.others.is_empty() {
                let others = part.iter_mut().filter(|time| time.parts().0 == OTHER);
                others.for_each(|time| time.0 += self.others.len() as u64);
            }
            self.packed.add_part(part);
        }
        self.others.extend(later.others);
    }

    #[inline]
    pub fn unpacked(&self, time: PackedTime) -> RawTime {
        match time.parts() {
            (INSTANT, ms) => RawTime::Instant(Time::from_ms(ms)),
            (CLOCK, ms) => {
                let instant = Timestamp::from_millisecond(ms).unwrap_or_default();
                RawTime::Clock(Offset::UTC.to_datetime(instant), RawZone::Unsaid)
            }
            (OTHER, place) => self.others[place as usize],
            (NOTHING, _) => RawTime::Missing,
            _ => RawTime::Number(f64::from_bits(time.0)),
        }
    }

    pub fn get(&self, row: usize) -> RawTime {
        self.unpacked(self.packed.run_from(row)[0])
    }

    pub fn numbers(&self) -> impl Iterator<Item = f64> + Clone {
        let may_be = |time: &&PackedTime| !matches!(time.parts().0, INSTANT | CLOCK);
        self.packed.iter().filter(may_be).filter_map(|&time| self.number(time))
    }

    fn number(&self, time: PackedTime) -> Option<f64> {
        if let RawTime::Number(count) = self.unpacked(time) { Some(count) } else { None }
    }

    /// Those among about `count` evenly spaced rows, or all if there are none among those.
    pub fn some_numbers(&self, count: usize) -> Vec<f64> {
        let rows = (0..self.len()).step_by(self.len() / count + 1);
        let some = Vec::from_iter(rows.filter_map(|row| self.number(self.packed.run_from(row)[0])));
        if some.is_empty() { self.numbers().collect() } else { some }
    }

    /// Replaces the numbers that `meaning` makes sense of.
    pub fn read_numbers(&mut self, meaning: impl Fn(f64) -> Option<RawTime>) {
        let before = std::mem::take(self);
        for &time in before.packed.iter() {
            self.push(before.number(time).and_then(&meaning).unwrap_or(before.unpacked(time)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_time_comes_back_from_any_part() {
        let texts = [
            "",
            "0",
            "-5",
            "1.7e18",
            "1718445600.25",
            "1903-02-03T04:05:06.789Z",
            "1903-02-03 04:05:06.789",
            "2024-06-15 12:00:00.0001",
            "2024-06-15T12:00+02:00",
            "03/04/2024 10:00",
            "9999-12-31 23:59:59",
        ];
        let (times, mut all) =
            (texts.map(|text| RawTime::parse(text).unwrap()), RawTimes::default());
        for _ in 0..2 {
            let mut part = RawTimes::default();
            times.into_iter().for_each(|time| part.push(time));
            all.append(part);
        }
        assert_eq!(Vec::from_iter((0..all.len()).map(|row| all.get(row))), times.repeat(2));
    }
}
