//! A table's times as they are written, in half the room.

use crate::import::times::RawTime;
use crate::trajectory::Time;

#[derive(Clone, Copy)]
enum Slot {
    Instant(Time),
    Number(f64),
    /// Its place among the others.
    Other(u32),
}

#[derive(Default)]
pub(super) struct RawTimes {
    slots: Vec<Slot>,
    others: Vec<RawTime>,
}

impl RawTimes {
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn reserve(&mut self, rows: usize) {
        self.slots.reserve(rows);
    }

    #[inline]
    pub fn push(&mut self, time: RawTime) {
        self.slots.push(match time {
            RawTime::Missing => Slot::Instant(Time::UNKNOWN),
            RawTime::Instant(time) => Slot::Instant(time),
            RawTime::Number(count) => Slot::Number(count),
            other => {
                self.others.push(other);
                Slot::Other(self.others.len() as u32 - 1)
            }
        });
    }

    pub fn append(&mut self, later: Self) {
        let first = self.others.len() as u32;
        let moved =
            |slot| if let Slot::Other(place) = slot { Slot::Other(first + place) } else { slot };
        self.slots.extend(later.slots.into_iter().map(moved));
        self.others.extend(later.others);
    }

    #[inline]
    pub fn get(&self, row: usize) -> RawTime {
        match self.slots[row] {
            Slot::Instant(Time::UNKNOWN) => RawTime::Missing,
            Slot::Instant(time) => RawTime::Instant(time),
            Slot::Number(count) => RawTime::Number(count),
            Slot::Other(place) => self.others[place as usize],
        }
    }

    pub fn numbers(&self) -> impl Iterator<Item = f64> + Clone {
        self.slots
            .iter()
            .filter_map(|slot| if let Slot::Number(count) = *slot { Some(count) } else { None })
    }

    /// Replaces the numbers that `meaning` makes sense of.
    pub fn read_numbers(&mut self, meaning: impl Fn(f64) -> Option<RawTime>) {
        let before = std::mem::take(self);
        for time in (0..before.len()).map(|row| before.get(row)) {
            self.push(if let RawTime::Number(count) = time {
                meaning(count).unwrap_or(time)
            } else {
                time
            });
        }
    }
}
