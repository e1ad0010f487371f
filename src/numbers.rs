//! Numbers as people read them: quantiles, rounding, and text with units.

use std::collections::HashMap;
use std::sync::Arc;

/// Numbers names from 0, in the order in which they first appear.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
#[serde(into = "Vec<Arc<str>>", from = "Vec<Arc<str>>")]
pub struct Numbering(HashMap<Arc<str>, usize>);

impl Numbering {
    pub fn add(&mut self, name: &Arc<str>) -> usize {
        let next = self.0.len();
        *self.0.entry(name.clone()).or_insert(next)
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.0.get(name).copied()
    }
}

/// The names in their order, so that the same numbering is always saved alike.
impl From<Numbering> for Vec<Arc<str>> {
    fn from(numbering: Numbering) -> Self {
        let mut names = Vec::from_iter(numbering.0);
        names.sort_by_key(|&(_, number)| number);
        names.into_iter().map(|(name, _)| name).collect()
    }
}

impl From<Vec<Arc<str>>> for Numbering {
    fn from(names: Vec<Arc<str>>) -> Self {
        Self(names.into_iter().zip(0..).collect())
    }
}

/// The value below which `share` of the values lie, or `None` if there are none.
pub fn quantile<T: Copy + PartialOrd>(values: &mut [T], share: f64) -> Option<T> {
    let rank = (values.len().checked_sub(1)? as f64 * share).round() as usize;
    let order = |a: &T, b: &T| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal);
    Some(*values.select_nth_unstable_by(rank, order).1)
}

/// The middle value, or the mean of the two in the middle.
pub fn median(values: &mut [f64]) -> Option<f64> {
    let (middle, is_even) = (values.len() / 2, values.len().is_multiple_of(2));
    let (lower, &mut upper, _) =
        (!values.is_empty()).then(|| values.select_nth_unstable_by(middle, f64::total_cmp))?;
    let before = lower.iter().copied().reduce(f64::max).filter(|_| is_even);
    Some(before.unwrap_or(upper).midpoint(upper))
}

/// A quantity that need not be whole: to two digits under 10, and rounded from there.
pub fn amount(value: f64) -> String {
    match value {
        ..10.0 => significant(value, 2).to_string(),
        _ => count(value.round() as usize),
    }
}

/// A finite number, with a decimal point or comma.
#[inline]
pub fn parse_number(text: &str) -> Option<f64> {
    let typed = || text.replace(',', ".").replace(['−', '–'], "-").parse();
    text.parse().or_else(|_| typed()).ok().filter(|value: &f64| value.is_finite())
}

/// Rounds to `digits` significant digits, so that the value shown is the value used.
pub fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// `44832` as `44,832`.
pub fn count(n: usize) -> String {
    let digits = n.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A count with its noun: `1 fix`, `2 fixes`, `3 trips`.
pub fn counted(n: usize, noun: &str) -> String {
    let ending = match n {
        1 => "",
        _ if noun.ends_with('x') => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", count(n))
}

/// A length in metres up to 10 km, and in kilometres beyond.
pub fn length(metres: f64) -> String {
    match metres {
        ..10.0 => format!("{} m", significant(metres, 2)),
        ..10_000.0 => format!("{} m", count(metres.round() as usize)),
        ..100_000.0 => format!("{:.1} km", metres / 1000.0),
        _ => format!("{} km", count((metres / 1000.0).round() as usize)),
    }
}

/// A duration in the unit that suits it.
pub fn duration(seconds: f64) -> String {
    match seconds {
        0.0 => "0 s".into(),
        ..1.0 => format!("{:.0} ms", (seconds * 1000.0).ceil()),
        ..90.0 => format!("{} s", significant(seconds, 2)),
        ..5400.0 => format!("{:.0} min", seconds / 60.0),
        ..172_800.0 => format!("{:.1} h", seconds / 3600.0),
        _ => format!("{:.0} days", seconds / 86_400.0),
    }
}

/// A share of 0 to 1 in whole percent.
pub fn percent(share: f64) -> String {
    if share > 0.0 && share < 0.005 { "<1%".into() } else { format!("{:.0}%", share * 100.0) }
}

/// `a`, `a and b`, or `a, b and c`.
pub fn listed(items: &[impl AsRef<str>], joint: &str) -> String {
    let items: Vec<_> = items.iter().map(AsRef::as_ref).collect();
    match &items[..] {
        [others @ .., last] if !others.is_empty() => {
            format!("{} {joint} {last}", others.join(", "))
        }
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_has_groups_and_units() {
        assert_eq!(counted(1_044_832, "fix"), "1,044,832 fixes");
        assert_eq!(counted(1, "trip"), "1 trip");
        assert_eq!(
            [length(9.74), length(1322.4), length(12_345.0)],
            ["9.7 m", "1,322 m", "12.3 km"]
        );
        assert_eq!([duration(0.0321), duration(600.0)], ["33 ms", "10 min"]);
    }

    #[test]
    fn quantiles_pick_a_value() {
        assert_eq!(quantile(&mut [5, 1, 3], 0.5), Some(3));
        assert_eq!(quantile::<f64>(&mut [], 0.5), None);
    }
}
