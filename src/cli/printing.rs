//! A command's result for people: the fields of its JSON, as aligned text.

use std::fmt::Display;
use std::io::Write;

use serde_json::{Map, Value};

use crate::core::numbers::{count, significant};
use crate::core::{Message, Remedy};

type Fields = Map<String, Value>;

/// Writes a line to standard error. If that is closed or full, the line is lost and the work goes on.
pub fn warn(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

/// With each remedy as a flag.
pub fn worded(message: &Message) -> String {
    message.worded(|Remedy { parameter, value, .. }| {
        format!("with --{parameter} {value}").trim_end().into()
    })
}

pub(super) fn readable(result: &Value) -> String {
    let mut fields = result.as_object().cloned().unwrap_or_default();
    curves_as_tables(&mut fields);
    models_as_tables(&mut fields);
    let width = fields.keys().map(String::len).max().unwrap_or(0);
    let mut text = String::new();
    for (name, value) in &fields {
        for (number, line) in lines(value).into_iter().enumerate() {
            let name = if number == 0 { name.replace('_', " ") } else { String::new() };
            text += format!("{name:width$}  {line}").trim_end();
            text.push('\n');
        }
    }
    text
}

/// `evaluate` has a curve for each predictor. People want a row for each completion.
fn curves_as_tables(fields: &mut Fields) {
    let (Some(Value::Array(completions)), Some(Value::Object(predictors))) =
        (fields.shift_remove("completion"), fields.shift_remove("predictors"))
    else {
        return;
    };
    let seconds = fields.shift_remove("seconds");
    let errors = completions.into_iter().enumerate().map(|(step, completion)| {
        let cells =
            predictors.iter().map(|(name, curves)| (name.clone(), curves["error_m"][step].clone()));
        [("% done".to_owned(), completion)].into_iter().chain(cells).collect::<Fields>()
    });
    fields.insert("error_m".into(), errors.collect());
    let summaries = predictors.iter().map(|(name, curves)| {
        let titles = [
            ("mean m", "mean_error_m"),
            ("95%", "mean_error_interval_m"),
            ("first 40%", "early_error_m"),
            ("minus bdp", "minus_bdp_m"),
            ("its 95%", "minus_bdp_interval_m"),
            ("circles held", "circles_held"),
        ];
        let cells = titles.map(|(title, field)| (title.to_owned(), curves[field].clone()));
        [("predictor".to_owned(), name.as_str().into())]
            .into_iter()
            .chain(cells)
            .collect::<Fields>()
    });
    fields.insert("predictors".into(), summaries.collect());
    let own = predictors.get("neighbours").and_then(Value::as_object).into_iter().flatten();
    let own: Fields = own
        .skip_while(|(name, _)| *name != "moments_judged")
        .map(|(name, value)| (name.replace('_', " "), value.clone()))
        .collect();
    fields.extend((!own.is_empty()).then(|| ("neighbours".to_owned(), own.into())));
    fields.extend(seconds.map(|seconds| ("seconds".to_owned(), seconds)));
}

/// `next-place` has each model's measures within each group and object. People want rows, of MAE alone for those.
fn models_as_tables(fields: &mut Fields) {
    for (field, title) in [("objects", "object"), ("groups", "group"), ("models", "model")] {
        let Some(Value::Object(all)) = fields.get(field) else { continue };
        let row = |(name, inner): (&String, &Value)| {
            let cells = inner.as_object().into_iter().flatten().map(|(column, value)| {
                (column.clone(), value.get("mae_m").unwrap_or(value).clone())
            });
            [(title.to_owned(), name.as_str().into())].into_iter().chain(cells).collect::<Fields>()
        };
        fields[field] = all.iter().map(row).collect();
    }
}

fn lines(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) if items.iter().all(Value::is_number) && !items.is_empty() => {
            vec![items.iter().map(Value::to_string).collect::<Vec<_>>().join(",")]
        }
        Value::Array(rows) if rows.first().is_some_and(Value::is_object) => table(rows),
        Value::Array(items) if !items.is_empty() => items.iter().map(cell).collect(),
        Value::Object(fields) if !fields.is_empty() => {
            flat(fields).into_iter().map(|(name, text)| format!("{name}: {text}")).collect()
        }
        other => vec![cell(other)],
    }
}

/// The names and cells of an object, with those of the objects inside it.
fn flat(fields: &Fields) -> Vec<(&str, String)> {
    fields
        .iter()
        .flat_map(|(name, value)| {
            value.as_object().map_or_else(|| vec![(name.as_str(), cell(value))], flat)
        })
        .collect()
}

fn table(rows: &[Value]) -> Vec<String> {
    let rows: Vec<_> = rows.iter().filter_map(Value::as_object).map(flat).collect();
    let header = rows[0].iter().map(|&(name, _)| name.to_owned()).collect();
    let rows: Vec<Vec<String>> = [header]
        .into_iter()
        .chain(rows.into_iter().map(|row| row.into_iter().map(|(_, text)| text).collect()))
        .collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    let line = |row: &Vec<String>| {
        row.iter()
            .zip(&widths)
            .map(|(text, &width)| format!("{text:>width$}"))
            .collect::<Vec<_>>()
            .join("  ")
    };
    rows.iter().map(line).collect()
}

fn cell(value: &Value) -> String {
    match (value, value.as_f64()) {
        (_, Some(number)) if value.is_u64() || number >= 1000.0 => count(number.round() as usize),
        (_, Some(number)) => significant(number, if number <= -1000.0 { 4 } else { 3 }).to_string(),
        // A file's text must not steer the terminal.
        (Value::String(text), _) => text.replace(char::is_control, " "),
        (Value::Array(pair), _) if !pair.is_empty() => {
            pair.iter().map(cell).collect::<Vec<_>>().join(" / ")
        }
        (Value::Bool(true), _) => "yes".into(),
        _ => "none".into(),
    }
}
