//! A table of amounts, shown by the strength of one colour.

use super::{Colour, palette};
use crate::basemap::Tone;
use crate::numbers::amount;
use crate::trajectory::WEEKDAYS;

#[derive(Clone, Debug, Default)]
pub struct Heatmap {
    /// What the rows stand for, and the columns.
    pub axes: [&'static str; 2],
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    /// Row by row.
    pub values: Vec<f64>,
    /// What they count, in the plural.
    pub unit: &'static str,
    /// Each column is the hour from its number on, so that number stands at its left edge.
    pub is_of_hours: bool,
}

impl Heatmap {
    pub fn of_week(values: &[[f64; 24]; 7], unit: &'static str) -> Self {
        Self {
            axes: ["Weekday", "Local hour"],
            rows: WEEKDAYS.map(String::from).into(),
            columns: (0..24).map(|hour| hour.to_string()).collect(),
            values: values.as_flattened().into(),
            unit,
            is_of_hours: true,
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = ([usize; 2], f64)> {
        let columns = self.columns.len();
        (0..).zip(&self.values).map(move |(cell, &value)| ([cell / columns, cell % columns], value))
    }

    pub fn top(&self) -> f64 {
        self.values.iter().copied().fold(0.0, f64::max)
    }

    /// From 0 to 1, for a `share` of the top. The least amount still differs from none.
    pub fn strength(share: f64) -> f32 {
        if share > 0.0 { 0.1 + 0.9 * share.powf(0.75) as f32 } else { 0.0 }
    }

    pub fn colour(share: f64, tone: Tone) -> Colour {
        palette::hue(0, tone).with_opacity(Self::strength(share))
    }

    /// Such as `Mon 7:00–7:59: 120 fixes`.
    pub fn reading(&self, [row, column]: [usize; 2]) -> String {
        let (own, value) =
            (&self.rows[row], amount(self.values[row * self.columns.len() + column]));
        match self.is_of_hours {
            true => format!("{own} {column}:00–{column}:59: {value} {}", self.unit),
            false => format!("{own} to {}: {value} {}", self.rows[column], self.unit),
        }
    }

    /// Of at most `letters`. Where the columns stand for the rows, it ends with its column's label.
    pub fn row_label(&self, row: usize, letters: usize) -> String {
        let mut name: String = self.rows[row].chars().take(letters).collect();
        name += if name.len() < self.rows[row].len() { "…" } else { "" };
        if self.is_of_hours { name } else { format!("{name} ({})", self.columns[row]) }
    }

    /// Every so many columns get a label, where `fitting` labels would fit.
    pub fn label_stride(&self, fitting: f32) -> usize {
        let needed = self.columns.len() as f32 / fitting;
        [1, 2, 3, 6].into_iter().find(|&stride| stride as f32 >= needed).unwrap_or(12)
    }
}
