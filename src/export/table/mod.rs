//! A table, written as CSV, GeoJSON, Parquet, Markdown or LaTeX. In each, the user's text stays text.

mod parquet;

use std::borrow::Cow;
use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::Output;
use crate::error::Result;
use crate::geo::LatLon;
use crate::import::guard_cell;
use crate::trajectory::Time;

/// Its rows are made as they are written, so that millions of fixes take no memory.
pub struct Table<'a> {
    pub columns: Vec<String>,
    pub rows: Box<dyn Iterator<Item = Row<'a>> + 'a>,
}

pub struct Row<'a> {
    pub cells: Vec<Cell<'a>>,
    pub geometry: Geometry<'a>,
}

#[derive(Clone, Debug)]
pub enum Cell<'a> {
    /// Empty text is a missing value.
    Text(Cow<'a, str>),
    Number(f64),
    /// A missing number.
    Empty,
    Time(Time),
}

pub enum Geometry<'a> {
    None,
    Point(LatLon),
    Line(&'a [LatLon]),
}

impl<'a> Cell<'a> {
    pub fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Text(text.into())
    }

    pub fn rounded(value: impl Into<Option<f64>>, decimals: i32) -> Self {
        value.into().map_or(Self::Empty, |value| {
            Self::Number((value * 10f64.powi(decimals)).round() / 10f64.powi(decimals) + 0.0)
        })
    }

    pub fn count(count: impl Into<Option<usize>>) -> Self {
        count.into().map_or(Self::Empty, |count| Self::Number(count as f64))
    }

    pub(super) fn written(&self, escape: impl Fn(&str) -> String) -> String {
        match self {
            Self::Text(text) => escape(text),
            Self::Number(number) => number.to_string(),
            Self::Empty => String::new(),
            Self::Time(time) => time.timestamp().map(|time| time.to_string()).unwrap_or_default(),
        }
    }
}

impl<'a> Table<'a> {
    pub fn new<Name: ToString>(
        columns: impl IntoIterator<Item = Name>,
        rows: impl Iterator<Item = Row<'a>> + 'a,
    ) -> Self {
        Self {
            columns: columns.into_iter().map(|name| name.to_string()).collect(),
            rows: Box::new(rows),
        }
    }

    /// In the format of the output's name.
    pub fn write(self, output: Output) -> Result<()> {
        let format = output.format;
        output.write(|out| match format {
            "geojson" => self.geojson(out),
            "parquet" => parquet::write(self, out).map_err(io::Error::other),
            "md" => self.markdown(out),
            "tex" => self.latex(out),
            _ => self.csv(out),
        })
    }

    fn csv(self, out: &mut dyn Write) -> io::Result<()> {
        let (mut table, guarded) =
            (csv::Writer::from_writer(out), |text: &str| guard_cell(text).into_owned());
        table.write_record(self.columns.iter().map(|name| guarded(name)))?;
        for row in self.rows {
            table.write_record(row.cells.iter().map(|cell| cell.written(guarded)))?;
        }
        table.flush()
    }

    fn geojson(self, out: &mut dyn Write) -> io::Result<()> {
        let pair = |at: &LatLon| [at.lon, at.lat];
        let value = |cell: Cell| match cell {
            Cell::Text(_) | Cell::Time(_) => {
                Some(cell.written(str::to_owned)).filter(|text| !text.is_empty()).into()
            }
            Cell::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
                (number as i64).into()
            }
            Cell::Number(number) => number.into(),
            Cell::Empty => Value::Null,
        };
        out.write_all(br#"{"type":"FeatureCollection","features":["#)?;
        for (number, Row { cells, geometry }) in self.rows.enumerate() {
            let geometry = match geometry {
                Geometry::None | Geometry::Line([]) => Value::Null,
                Geometry::Point(at) => json!({ "type": "Point", "coordinates": pair(&at) }),
                // A line has two positions or more, and a layer one kind of geometry.
                Geometry::Line([only]) => {
                    json!({ "type": "LineString", "coordinates": [pair(only), pair(only)] })
                }
                Geometry::Line(line) => {
                    json!({ "type": "LineString", "coordinates": line.iter().map(pair).collect::<Vec<_>>() })
                }
            };
            let properties: Map<_, _> =
                self.columns.iter().cloned().zip(cells.into_iter().map(value)).collect();
            write!(
                out,
                "{}\n{}",
                if number == 0 { "" } else { "," },
                json!({ "type": "Feature", "geometry": geometry, "properties": properties })
            )?;
        }
        writeln!(out, "\n]}}")
    }

    fn markdown(self, out: &mut dyn Write) -> io::Result<()> {
        let escape =
            |text: &str| escaped(text, |c| "\\`*_[]<>|&~$".contains(c).then(|| format!("\\{c}")));
        writeln!(
            out,
            "| {} |",
            self.columns.iter().map(|name| escape(name)).collect::<Vec<_>>().join(" | ")
        )?;
        writeln!(out, "|{}", "---|".repeat(self.columns.len()))?;
        self.rows.into_iter().try_for_each(|row| {
            writeln!(
                out,
                "| {} |",
                row.cells.iter().map(|cell| cell.written(escape)).collect::<Vec<_>>().join(" | ")
            )
        })
    }

    fn latex(self, out: &mut dyn Write) -> io::Result<()> {
        let escape = |text: &str| {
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
        let mut rows = self.rows.peekable();
        let is_text = |column: usize| {
            matches!(rows.peek().map(|row| &row.cells[column]), Some(Cell::Text(_) | Cell::Time(_)))
        };
        let alignment: String = (0..self.columns.len())
            .map(is_text)
            .map(|is_text| if is_text { 'l' } else { 'r' })
            .collect();
        writeln!(out, "\\begin{{tabular}}{{{alignment}}}\n\\hline")?;
        writeln!(
            out,
            "{} \\\\\n\\hline",
            self.columns.iter().map(|name| escape(name)).collect::<Vec<_>>().join(" & ")
        )?;
        for row in rows {
            writeln!(
                out,
                "{} \\\\",
                row.cells.iter().map(|cell| cell.written(escape)).collect::<Vec<_>>().join(" & ")
            )?;
        }
        writeln!(out, "\\hline\n\\end{{tabular}}")
    }
}

/// The text on one line, with each character that `special` knows replaced.
pub(super) fn escaped(text: &str, special: impl Fn(char) -> Option<String>) -> String {
    text.chars()
        .map(|c| if c.is_control() { " ".into() } else { special(c).unwrap_or_else(|| c.into()) })
        .collect()
}
