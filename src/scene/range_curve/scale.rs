//! Where a slider has its values.

use std::ops::RangeInclusive;

use crate::numbers::significant;

#[derive(Clone, Debug, PartialEq)]
pub struct SliderScale {
    pub range: RangeInclusive<f64>,
    pub is_logarithmic: bool,
    pub is_whole: bool,
}

impl SliderScale {
    /// Where a logarithmic scale starts. One from 0 leaps to this.
    pub fn least_positive(&self) -> f64 {
        if *self.range.start() > 0.0 { *self.range.start() } else { self.range.end() / 1000.0 }
    }

    /// How far along the slider a value lies, from 0 to 1.
    pub fn share_of(&self, value: f64) -> f32 {
        let (start, end, least) = (*self.range.start(), *self.range.end(), self.least_positive());
        let share = match self.is_logarithmic {
            true => (value / least).ln() / (end / least).ln(),
            false => (value - start) / (end - start),
        };
        if share > 0.0 { share.min(1.0) as f32 } else { 0.0 }
    }

    /// As a drag rounds it.
    pub fn rounded(&self, value: f64) -> f64 {
        if self.is_whole { value.round() } else { significant(value, 2) }
    }

    /// Up to `count` values that a drag can give, evenly spaced from end to end.
    pub fn values(&self, count: usize) -> Vec<f64> {
        let (start, end, least) = (*self.range.start(), *self.range.end(), self.least_positive());
        let value = |number: usize| match number as f64 / (count - 1) as f64 {
            0.0 => start,
            share if self.is_logarithmic => least * (end / least).powf(share),
            share => start + (end - start) * share,
        };
        let mut values: Vec<_> = (0..count).map(|number| self.rounded(value(number))).collect();
        values.dedup();
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_evenly_spaced_and_never_repeat() {
        let scale =
            |range, is_logarithmic, is_whole| SliderScale { range, is_logarithmic, is_whole };
        assert_eq!(scale(1.0..=100.0, true, false).values(5), [1.0, 3.2, 10.0, 32.0, 100.0]);
        assert_eq!(scale(0.0..=3.0, false, true).values(33), [0.0, 1.0, 2.0, 3.0]);
        let from_zero = scale(0.0..=1000.0, true, false);
        assert_eq!(from_zero.values(4), [0.0, 10.0, 100.0, 1000.0]);
        assert_eq!([0.0, 10.0, 1e9].map(|value| from_zero.share_of(value)), [0.0, 1.0 / 3.0, 1.0]);
    }
}
