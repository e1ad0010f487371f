//! A row of a table: text as its file has it, or typed values that become text only on demand.

use std::cell::OnceCell;
use std::fmt;

use csv::StringRecord;
use jiff::Timestamp;
use jiff::civil::{Date, DateTime};

use super::Line;
use crate::import::fields;
use crate::import::times::{RawTime, RawZone};

/// A cell of a format that has types. A missing one is empty text.
#[derive(Clone, PartialEq)]
pub(super) enum Value {
    Text(String),
    Integer(i64),
    Float(f64),
    Instant(Timestamp),
    /// A time without a zone.
    Clock(DateTime),
    Date(Date),
    Binary(Vec<u8>),
    /// Each point's x, y and m, or 0 for no m.
    Points(Vec<[f64; 3]>),
}

impl Value {
    pub const MISSING: Self = Self::Text(String::new());

    #[inline]
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(number) => Some(number as f64),
            Self::Float(number) => number.is_finite().then_some(number),
            _ => None,
        }
    }

    #[inline]
    pub fn time(&self) -> Option<RawTime> {
        match *self {
            Self::Instant(instant) => Some(RawTime::Instant(instant.into())),
            Self::Clock(clock) => Some(RawTime::Clock(clock, RawZone::Unsaid)),
            Self::Date(date) => Some(RawTime::Clock(date.into(), RawZone::Unsaid)),
            _ => RawTime::count(self.number()?).or_else(|| RawTime::parse(&self.to_string())),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Integer(number) => number.fmt(f),
            Self::Float(number) => number.fmt(f),
            Self::Instant(instant) => instant.fmt(f),
            Self::Clock(clock) => clock.fmt(f),
            Self::Date(date) => date.fmt(f),
            Self::Binary(bytes) => hex::encode(bytes).fmt(f),
            Self::Points(points) => {
                let has_m = points.iter().any(|&[.., m]| m != 0.0);
                let (kind, axes) = if has_m { (" M", 3) } else { ("", 2) };
                let point = |at: &[f64; 3]| at.map(|axis| axis.to_string())[..axes].join(" ");
                write!(
                    f,
                    "LINESTRING{kind}({})",
                    Vec::from_iter(points.iter().map(point)).join(",")
                )
            }
        }
    }
}

/// A reader fills either `text` or the values.
#[derive(Clone, Default)]
pub(super) struct Record {
    pub line: Line,
    pub text: StringRecord,
    /// Each with its text, once that has been asked for.
    values: Vec<(Value, OnceCell<String>)>,
}

impl Record {
    pub fn set_values(&mut self, values: impl ExactSizeIterator<Item = Value>) {
        self.values.resize(values.len(), (Value::MISSING, OnceCell::new()));
        for (cell, value) in self.values.iter_mut().zip(values) {
            // An id that repeats from row to row keeps its text.
            if !matches!(value, Value::Integer(_)) || cell.0 != value {
                *cell = (value, OnceCell::new());
            }
        }
    }

    pub fn len(&self) -> usize {
        self.text.len() + self.values.len()
    }

    /// Of its text and its binary values.
    #[inline]
    pub fn bytes(&self) -> usize {
        let bytes = |(value, _): &(Value, _)| match value {
            Value::Text(text) => text.len(),
            Value::Binary(bytes) => bytes.len(),
            _ => 0,
        };
        self.text.as_slice().len() + self.values.iter().map(bytes).sum::<usize>()
    }

    #[inline]
    pub fn value(&self, column: usize) -> Option<&Value> {
        self.values.get(column).map(|(value, _)| value)
    }

    /// A cell as text, without spaces and quotes around it. Past the end it is empty.
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        match self.values.get(column) {
            None => unquoted(self.text.get(column).unwrap_or_default()),
            Some((Value::Text(text), _)) => unquoted(text),
            Some((value, text)) => text.get_or_init(|| value.to_string()),
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|column| self.cell(column))
    }

    #[inline]
    pub fn starts_with_number(&self) -> bool {
        let is_typed = |first: &Value| !matches!(first, Value::Text(_));
        self.value(0).is_some_and(is_typed)
            || self.text.as_slice().starts_with(|c: char| c.is_ascii_digit())
    }
}

impl<Cell: AsRef<str>> FromIterator<Cell> for Record {
    fn from_iter<Cells: IntoIterator<Item = Cell>>(cells: Cells) -> Self {
        Self { text: cells.into_iter().collect(), ..Self::default() }
    }
}

/// The cells of a column that are not blank.
pub(super) fn filled_cells(rows: &[Record], column: usize) -> impl Iterator<Item = &str> + Clone {
    rows.iter().map(move |row| row.cell(column)).filter(|cell| !fields::is_blank(cell))
}

/// A quote after `, ` is not one to the CSV reader, but it is to the person who wrote it.
#[inline(always)]
pub(super) fn unquoted(cell: &str) -> &str {
    let is_plain = |end: Option<&u8>| matches!(end, Some(b'#'..0x7f));
    if is_plain(cell.as_bytes().first()) && is_plain(cell.as_bytes().last()) {
        return cell;
    }
    trimmed(cell)
}

fn trimmed(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(cell)
}
