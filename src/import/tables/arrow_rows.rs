//! The rows of one Arrow record batch.

use std::borrow::Cow;

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrayRef, downcast_integer_array};
use arrow_schema::{DataType, TimeUnit};

use super::arrow_values::values;
use super::raw_times::PackedTime;
use super::record::{Record, Value, unquoted};
use super::row_batch::{RowBatch, clear_changes, plain_times};
use crate::error::Result;
use crate::import::times::RawTime;

/// Columns of types that have [`values`].
pub(super) struct ArrowRows(pub Vec<ArrayRef>);

impl ArrowRows {
    fn value(&self, row: usize, column: usize) -> Value {
        values(&self.0[column]).map_or(Value::MISSING, |value| value(row))
    }
}

impl RowBatch for ArrowRows {
    fn len(&self) -> usize {
        self.0.first().map_or(0, |first| first.len())
    }

    fn fill(&self, row: usize, record: &mut Record) -> Result<()> {
        record.set_values((0..self.0.len()).map(|column| self.value(row, column)));
        Ok(())
    }

    fn regular_rows(&self, width: usize) -> Vec<bool> {
        vec![self.0.len() == width; self.len()]
    }

    fn cell(&self, row: usize, column: usize) -> Cow<'_, str> {
        match self.value(row, column) {
            Value::Text(text) if unquoted(&text).len() == text.len() => text.into(),
            Value::Text(text) => unquoted(&text).to_owned().into(),
            other => other.to_string().into(),
        }
    }

    fn numbers(&self, column: usize) -> Cow<'_, [f64]> {
        let number = |row| match self.value(row, column) {
            Value::Text(text) => unquoted(&text).parse().ok(),
            other => other.number(),
        };
        match self.0[column].as_primitive_opt::<Float64Type>() {
            Some(floats) if floats.null_count() == 0 => floats.values()[..].into(),
            _ => (0..self.len()).map(|row| number(row).unwrap_or(f64::NAN)).collect(),
        }
    }

    fn times(&self, column: usize) -> Vec<PackedTime> {
        fn each<T: ArrowTimestampType>(
            array: &dyn Array,
            ms: impl Fn(i64) -> i64,
        ) -> Vec<PackedTime> {
            let array = array.as_primitive::<T>();
            let is_instant = array.timezone().is_some();
            array.values().iter().map(|&count| PackedTime::of_ms(ms(count), is_instant)).collect()
        }
        let array = &self.0[column];
        match array.data_type() {
            DataType::Timestamp(unit, _) if array.null_count() == 0 => match unit {
                TimeUnit::Second => each::<TimestampSecondType>(array, |s| s.saturating_mul(1000)),
                TimeUnit::Millisecond => each::<TimestampMillisecondType>(array, |ms| ms),
                TimeUnit::Microsecond => {
                    each::<TimestampMicrosecondType>(array, |us| us.div_euclid(1000))
                }
                TimeUnit::Nanosecond => {
                    each::<TimestampNanosecondType>(array, |ns| ns.div_euclid(1_000_000))
                }
            },
            _ => {
                let time = |row| {
                    PackedTime::plain(match self.value(row, column) {
                        Value::Text(text) => RawTime::parse(unquoted(&text)),
                        other => other.time(),
                    })
                };
                plain_times(self.len(), time, time)
            }
        }
    }

    fn clear_changes(&self, column: usize, flags: &mut [bool]) {
        let array = &*self.0[column];
        let array = array.as_any_dictionary_opt().map_or(array, |coded| coded.keys());
        downcast_integer_array!(
            array => match array.null_count() {
                0 => clear_changes(array.values().iter().copied(), flags),
                _ => clear_changes(array, flags),
            },
            DataType::Utf8 => clear_changes(array.as_string::<i32>(), flags),
            DataType::LargeUtf8 => clear_changes(array.as_string::<i64>(), flags),
            DataType::Utf8View => clear_changes(array.as_string_view(), flags),
            _ => clear_changes((0..self.len()).map(|row| self.value(row, column)), flags),
        )
    }
}
