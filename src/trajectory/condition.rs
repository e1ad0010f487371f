//! A test of one column's value, such as `accuracy<=20` or `route=14,15`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::numbers::parse_number;

/// The longer signs first, since the shorter are part of them.
const SIGNS: [&str; 6] = ["!=", "<=", ">=", "=", "<", ">"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Condition {
    pub column: String,
    sign: String,
    value: String,
}

impl Condition {
    /// An empty cell is neither below nor above anything.
    pub(super) fn holds(&self, cell: &str) -> bool {
        // Longer numbers are ids, which a float would round.
        let is_it = |value: &str| {
            cell.eq_ignore_ascii_case(value)
                || cell.len() < 16
                    && parse_number(cell).is_some_and(|number| Some(number) == parse_number(value))
        };
        let order = || parse_number(cell)?.partial_cmp(&parse_number(&self.value)?);
        match &*self.sign {
            "=" | "!=" => {
                (is_it(&self.value) || self.value.split(',').map(str::trim).any(is_it))
                    == (self.sign == "=")
            }
            sign => order()
                .is_some_and(|order| sign.contains(["<", "=", ">"][(order as i8 + 1) as usize])),
        }
    }
}

impl FromStr for Condition {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let advice = "give a column, one of = != < <= > >=, and a value, such as accuracy<=20";
        let signs = SIGNS.iter().filter_map(|&sign| Some((text.find(sign)?, sign)));
        let (place, sign) = signs.min_by_key(|&(place, _)| place).ok_or(advice)?;
        let (column, value) =
            (text[..place].trim(), text[place + sign.len()..].trim_start_matches('=').trim());
        if sign.contains(['<', '>']) && parse_number(value).is_none() {
            return Err("only numbers can be compared by < and >");
        }
        (!column.is_empty())
            .then(|| Self { column: column.into(), sign: sign.into(), value: value.into() })
            .ok_or(advice)
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {} {}", self.column, self.sign, self.value)
    }
}

impl From<Condition> for String {
    fn from(condition: Condition) -> Self {
        condition.to_string()
    }
}

impl TryFrom<String> for Condition {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_compare_by_value_and_lists_by_any_member() {
        let passing = |text: &str| {
            ["9", "10.0", "11", "", "Bus"]
                .map(|cell| text.parse::<Condition>().unwrap().holds(cell))
        };
        assert_eq!(passing("a <= 10"), [true, true, false, false, false]);
        assert_eq!(passing("a>10"), [false, false, true, false, false]);
        assert_eq!(passing("a=10,bus"), [false, true, false, false, true]);
        assert_eq!(passing("a!="), [true, true, true, false, true]);
    }
}
