//! A time of day as a bare number beside a date, such as 600 for 06:00. Only the whole column shows
//! what it counts.

use jiff::SignedDuration;

use crate::import::fields;
use crate::import::times::RawTime;

/// What the digits are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Digits {
    Hours,
    HoursMinutes,
    HoursMinutesSeconds,
    Seconds,
}

impl Digits {
    fn seconds(self, number: f64) -> Option<f64> {
        let pair = |unit: f64| (number / unit).floor() % 100.0;
        let [hours, minutes, seconds] = match self {
            Self::Seconds => return Some(number),
            Self::Hours => [number, 0.0, 0.0],
            Self::HoursMinutes if number.fract() != 0.0 => return None,
            Self::HoursMinutes => [(number / 100.0).floor(), pair(1.0), 0.0],
            Self::HoursMinutesSeconds => [(number / 1e4).floor(), pair(100.0), number % 100.0],
        };
        let total = 3600.0 * hours + 60.0 * minutes + seconds;
        (minutes < 60.0 && seconds < 60.0 && (0.0..=86_400.0).contains(&total)).then_some(total)
    }

    pub fn sentence(self) -> &'static str {
        match self {
            Self::Hours => "The times beside the dates are hours.",
            Self::HoursMinutes => "The times beside the dates are hours and minutes: 630 is 06:30.",
            Self::HoursMinutesSeconds => {
                "The times beside the dates are hours, minutes and seconds: 63015 is 06:30:15."
            }
            Self::Seconds => "The times beside the dates count from midnight.",
        }
    }

    /// `midnight`, with the time of day that `number` stands for.
    pub fn after(self, midnight: RawTime, number: f64) -> Option<RawTime> {
        if midnight == RawTime::Missing || number.is_nan() {
            return Some(midnight);
        }
        let since = SignedDuration::try_from_secs_f64(self.seconds(number)?).ok()?;
        match midnight {
            RawTime::Clock(clock, raw_zone) => {
                Some(RawTime::Clock(clock.checked_add(since).ok()?, raw_zone))
            }
            RawTime::Doubtful { dates, time, raw_zone } => Some(RawTime::Doubtful {
                dates: dates.map(|date| date?.checked_add(since).ok()),
                time: time.wrapping_add(since),
                raw_zone,
            }),
            _ => None,
        }
    }
}

/// The numbers of such a column, with NaN for a row that has none.
#[derive(Default)]
pub(super) struct DayClock {
    pub numbers: Vec<f64>,
    /// The most digits of a number that has kept its leading zero.
    padded_to: usize,
}

impl DayClock {
    pub fn push(&mut self, cell: &str) {
        self.numbers.push(fields::number(cell).unwrap_or(f64::NAN));
        let digits = cell.find(['.', ',']).unwrap_or(cell.len());
        self.padded_to = self.padded_to.max(if cell.starts_with('0') { digits } else { 0 });
    }

    pub fn append(&mut self, later: Self) {
        self.numbers.extend(later.numbers);
        self.padded_to = self.padded_to.max(later.padded_to);
    }

    /// `None` if they could as well count seconds. `may_be_hours` says that small numbers cannot.
    pub fn digits(&self, may_be_hours: bool) -> Option<Digits> {
        let numbers = || self.numbers.iter().copied().filter(|number| !number.is_nan());
        // A few slips are skipped later. A count of seconds would have four in ten that do not fit.
        let fits = |digits: Digits| {
            20 * numbers().filter(|&number| digits.seconds(number).is_none()).count()
                <= numbers().count()
        };
        let has_hundreds = numbers().any(|number| number >= 100.0);
        // Within one minute, 80100 and 80130 could be seconds since midnight.
        let are_no_seconds = numbers().any(|number| number > 86_400.0)
            || numbers()
                .zip(numbers().skip(1))
                .any(|(a, b)| (a / 100.0).floor() != (b / 100.0).floor());
        let choices: &[Digits] = match self.padded_to {
            5.. => &[Digits::HoursMinutesSeconds],
            3.. => &[Digits::HoursMinutes],
            _ if has_hundreds && are_no_seconds => {
                &[Digits::HoursMinutes, Digits::HoursMinutesSeconds]
            }
            _ if has_hundreds => &[Digits::HoursMinutes],
            _ if may_be_hours || self.padded_to == 2 => &[Digits::Hours],
            _ => &[],
        };
        choices.iter().copied().find(|&digits| fits(digits))
    }
}
