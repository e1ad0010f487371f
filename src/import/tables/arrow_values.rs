//! The values in an Arrow array.

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{Array, ArrayAccessor, downcast_integer_array, downcast_temporal_array};
use arrow_schema::{DataType, IntervalUnit, TimeUnit};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use super::record::Value;

/// Gives the value in a row.
pub(super) type Values<'a> = Box<dyn Fn(usize) -> Value + 'a>;

/// `None` for a type that no cell can hold, such as a map. A list is taken as GeoArrow's points.
pub(super) fn values(array: &dyn Array) -> Option<Values<'_>> {
    fn each<'a, A: ArrayAccessor + 'a>(
        cells: A,
        value: impl Fn(A::Item) -> Value + 'a,
    ) -> Option<Values<'a>> {
        Some(Box::new(move |row| match cells.is_valid(row) {
            true => value(cells.value(row)),
            false => Value::MISSING,
        }))
    }
    match array.data_type() {
        DataType::Null => Some(Box::new(|_| Value::MISSING)),
        DataType::Boolean => each(array.as_boolean(), text),
        DataType::Utf8 => each(array.as_string::<i32>(), text),
        DataType::LargeUtf8 => each(array.as_string::<i64>(), text),
        DataType::Utf8View => each(array.as_string_view(), text),
        DataType::Binary => each(array.as_binary::<i32>(), bytes),
        DataType::LargeBinary => each(array.as_binary::<i64>(), bytes),
        DataType::BinaryView => each(array.as_binary_view(), bytes),
        DataType::FixedSizeBinary(_) => each(array.as_fixed_size_binary(), bytes),
        DataType::Float64 => each(array.as_primitive::<Float64Type>(), Value::Float),
        // A short float means its shortest decimals: 47.37, not 47.369998931884766.
        DataType::Float32 => each(array.as_primitive::<Float32Type>(), text),
        DataType::Float16 => each(array.as_primitive::<Float16Type>(), text),
        &DataType::Decimal128(_, scale) => {
            each(array.as_primitive::<Decimal128Type>(), move |digits| decimal(digits, scale))
        }
        &DataType::Decimal256(_, scale) => {
            each(array.as_primitive::<Decimal256Type>(), move |digits| {
                decimal(digits.as_i128(), scale)
            })
        }
        DataType::Interval(IntervalUnit::DayTime) => {
            let ms = |days, ms| 86_400_000 * i64::from(days) + i64::from(ms);
            let spans = array.as_primitive::<IntervalDayTimeType>();
            each(spans, move |span| Value::Float(ms(span.days, span.milliseconds) as f64 / 1e3))
        }
        DataType::List(_) => each(array.as_list::<i32>(), |line| Value::Points(points(&line))),
        DataType::Dictionary(..) => {
            let (keys, meanings) =
                (array.as_any_dictionary().keys(), array.as_any_dictionary().values());
            let (key, meaning) = (values(keys)?, values(meanings)?);
            Some(Box::new(move |row| {
                key(row).number().map_or(Value::MISSING, |key| meaning(key as usize))
            }))
        }
        kind => downcast_integer_array!(
            array => each(array, |number| decimal(number.into(), 0)),
            _ => downcast_temporal_array!(
                array => each(array, move |count| counted(i128::from(count) as i64, kind)),
                DataType::Duration(_) => {
                    let counts = array.to_data().into_builder().data_type(DataType::Int64);
                    let counts = arrow_array::Int64Array::from(counts.build().ok()?);
                    Some(Box::new(move |row| match counts.is_valid(row) {
                        true => counted(counts.value(row), kind),
                        false => Value::MISSING,
                    }))
                }
                _ => None
            )
        ),
    }
}

/// What a count means in a column of this type. A duration is in seconds.
pub(super) fn counted(count: i64, kind: &DataType) -> Value {
    let per_second = |unit: &TimeUnit| match unit {
        TimeUnit::Second => 1,
        TimeUnit::Millisecond => 1000,
        TimeUnit::Microsecond => 1_000_000,
        TimeUnit::Nanosecond => 1_000_000_000,
    };
    let ms = |unit| match per_second(unit) / 1000 {
        0 => count.saturating_mul(1000),
        per_ms => count.div_euclid(per_ms),
    };
    let clock = |ms| Timestamp::from_millisecond(ms).map(|at| Offset::UTC.to_datetime(at));
    let value = match kind {
        DataType::Timestamp(unit, Some(_)) => {
            Timestamp::from_millisecond(ms(unit)).map(Value::Instant)
        }
        DataType::Timestamp(unit, None) => clock(ms(unit)).map(Value::Clock),
        DataType::Date32 => clock(count * 86_400_000).map(|at| Value::Date(at.date())),
        DataType::Date64 => clock(count).map(|at| Value::Date(at.date())),
        DataType::Time32(unit) | DataType::Time64(unit) => {
            let nanos = count.saturating_mul(1_000_000_000 / per_second(unit));
            Ok(text(jiff::civil::Time::midnight() + SignedDuration::from_nanos(nanos)))
        }
        DataType::Duration(unit) => Ok(Value::Float(count as f64 / per_second(unit) as f64)),
        _ => Ok(Value::Integer(count)),
    };
    // A time out of range stays empty.
    value.unwrap_or(Value::MISSING)
}

fn text(value: impl ToString) -> Value {
    Value::Text(value.to_string())
}

/// Old programs do not mark their text as such.
fn bytes(bytes: &[u8]) -> Value {
    let plain = str::from_utf8(bytes).ok().filter(|plain| !plain.contains(char::is_control));
    plain.map_or_else(|| Value::Binary(bytes.into()), text)
}

fn decimal(digits: i128, scale: i8) -> Value {
    match scale {
        0 => digits.try_into().map_or_else(|_| text(digits), Value::Integer),
        _ => Value::Float(digits as f64 / 10f64.powi(scale.into())),
    }
}

/// Of a line, or of all the lines in a list.
fn points(line: &dyn Array) -> Vec<[f64; 3]> {
    if let Some(lines) = line.as_list_opt::<i32>() {
        return lines.iter().flatten().flat_map(|line| points(&line)).collect();
    }
    let axis = |name| line.as_struct_opt()?.column_by_name(name)?.as_primitive_opt::<Float64Type>();
    let [Some(x), Some(y), m] = ["x", "y", "m"].map(axis) else { return Vec::new() };
    let valid = (0..line.len()).filter(|&point| line.is_valid(point) && x.is_valid(point));
    valid.map(|point| [x.value(point), y.value(point), m.map_or(0.0, |m| m.value(point))]).collect()
}
