//! A table as CSV, Markdown or LaTeX. In each, the user's text stays text.

use std::io::{self, Write};

use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, TimestampMillisecondType};
use arrow_schema::Field;

use super::Table;
use crate::import::guard_cell;
use crate::trajectory::Time;

type Escape = fn(&str) -> String;

/// Empty for a missing value.
pub(super) fn cell(array: &dyn Array, row: usize, escape: Escape) -> String {
    if array.is_null(row) {
        String::new()
    } else if let Some(numbers) = array.as_primitive_opt::<Float64Type>() {
        numbers.value(row).to_string()
    } else if let Some(flags) = array.as_boolean_opt() {
        flags.value(row).to_string()
    } else if let Some(times) = array.as_primitive_opt::<TimestampMillisecondType>() {
        Time::from_ms(times.value(row)).timestamp().map(|time| time.to_string()).unwrap_or_default()
    } else {
        escape(array.as_string::<i64>().value(row))
    }
}

impl Table<'_> {
    /// The header and the rows, without the geometry.
    pub(in crate::export) fn text_rows(
        mut self,
        escape: Escape,
    ) -> impl Iterator<Item = Vec<String>> {
        let header: Vec<_> = self.properties().iter().map(|field| escape(field.name())).collect();
        let width = header.len();
        let rows = std::iter::from_fn(move || self.next_rounded(width)).flat_map(move |columns| {
            let rows = 0..columns[0].len();
            rows.map(move |row| columns.iter().map(|array| cell(array, row, escape)).collect())
        });
        [header].into_iter().chain(rows)
    }
}

pub(super) fn csv(table: Table, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    table.text_rows(|text| guard_cell(text).into()).try_for_each(|row| writer.write_record(row))?;
    writer.flush()
}

pub(super) fn markdown(table: Table, out: &mut dyn Write) -> io::Result<()> {
    let escape: Escape =
        |text| escaped(text, |c| "\\`*_[]<>|&~$".contains(c).then(|| format!("\\{c}")));
    for (number, row) in table.text_rows(escape).enumerate() {
        writeln!(out, "| {} |", row.join(" | "))?;
        if number == 0 {
            writeln!(out, "|{}", "---|".repeat(row.len()))?;
        }
    }
    Ok(())
}

pub(super) fn latex(table: Table, out: &mut dyn Write) -> io::Result<()> {
    let escape: Escape = |text| {
        escaped(text, |c| match c {
            '\\' => Some(r"\textbackslash{}".into()),
            '~' => Some(r"\textasciitilde{}".into()),
            '^' => Some(r"\textasciicircum{}".into()),
            '<' | '>' | '|' => Some(format!("${c}$")),
            // After the end of a row these would be read as its options.
            '[' | '*' => Some(format!("{{{c}}}")),
            _ => "#$%&_{}".contains(c).then(|| format!("\\{c}")),
        })
    };
    let side = |field: &Field| if field.data_type().is_numeric() { 'r' } else { 'l' };
    let alignment: String = table.properties().iter().map(side).collect();
    writeln!(out, "\\begin{{tabular}}{{{alignment}}}\n\\hline")?;
    for (number, row) in table.text_rows(escape).enumerate() {
        writeln!(out, "{} \\\\{}", row.join(" & "), if number == 0 { "\n\\hline" } else { "" })?;
    }
    writeln!(out, "\\hline\n\\end{{tabular}}")
}

/// The text on one line, with each character that `special` knows replaced.
fn escaped(text: &str, special: impl Fn(char) -> Option<String>) -> String {
    let one = |c: char| if c.is_control() { " ".into() } else { special(c).unwrap_or(c.into()) };
    text.chars().map(one).collect()
}
