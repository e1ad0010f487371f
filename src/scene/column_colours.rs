//! Trips coloured by a column: numbers along a ramp, and anything else by its commonest values.

use std::collections::HashMap;

use rayon::prelude::*;

use super::palette::{self, HUES, Ramp};
use super::trips::{Legend, shaded_lines};
use super::{Colour, Layer, ProjectedData};
use crate::basemap::Tone;
use crate::error::Result;
use crate::numbers::{parse_number, quantile, significant};

const SAMPLE: usize = 50_000;

pub struct ColumnColours {
    pub layer: Layer,
    pub ramp: Option<Legend>,
    pub keys: Vec<(String, Colour)>,
}

impl ColumnColours {
    pub fn new(projected: &ProjectedData, column: &str, tone: Tone) -> Result<Self> {
        let (cells, fixes) = (projected.data.cells(column)?, projected.data.len());
        let cells_seen = (0..fixes).step_by(fixes / SAMPLE + 1).map(&cells);
        let sample: Vec<_> = cells_seen.filter(|cell| !cell.is_empty()).collect();
        let mut counts = HashMap::<&str, usize>::new();
        sample.iter().for_each(|cell| *counts.entry(cell).or_default() += 1);
        let mut numbers: Vec<_> = sample.iter().filter_map(|cell| parse_number(cell)).collect();
        let are_numbers = counts.len() > HUES && 10 * numbers.len() >= 9 * sample.len();
        let ends =
            quantile(&mut numbers, 0.01).zip(quantile(&mut numbers, 0.99)).filter(|_| are_numbers);
        // Shade 0 is for what has no value, or a rare one.
        let layer = |shade: &(dyn Fn(&str) -> Option<u8> + Sync), colours: Vec<Colour>| {
            let of_fix = |fix| shade(cells(fix)).map_or(0, |shade| shade + 1);
            let shades = (0..fixes).into_par_iter().map(of_fix).collect();
            let palette = [palette::faint(tone)].into_iter().chain(colours).collect();
            let mut layer = shaded_lines(projected, shades, palette, |_| None, tone);
            // Trips without a value would hide those that have one.
            if let Layer::Lines { lines, shades, .. } = &mut layer {
                lines.sort_by_key(|line| line.colour.is_none() && shades[line.fixes.start] > 0);
            }
            layer
        };
        if let Some((low, high)) = ends {
            let (ramp, span) = (Ramp::time(tone), (high - low).max(f64::MIN_POSITIVE));
            let shade = |cell: &str| {
                Some((((parse_number(cell)? - low) / span).clamp(0.0, 1.0) * 254.0) as u8)
            };
            let ends = [low, high].map(|end| significant(end, 4).to_string());
            let layer = layer(&shade, ramp.shades()[1..].into());
            return Ok(Self { layer, ramp: Some(Legend { ramp, ends }), keys: Vec::new() });
        }
        let mut values: Vec<_> = counts.into_iter().collect();
        values.sort_by_key(|&(value, count)| (std::cmp::Reverse(count), value));
        let has_others = values.len() > HUES || sample.len() < fixes.div_ceil(fixes / SAMPLE + 1);
        values.truncate(HUES);
        let colours: Vec<_> = (0..HUES).map(|hue| palette::hue(hue, tone)).collect();
        let names = values.iter().map(|(value, _)| value.chars().take(32).collect());
        let others = has_others.then(|| ("other, or none".into(), palette::faint(tone)));
        let keys = names.zip(colours.clone()).chain(others).collect();
        let shade = |cell: &str| {
            values.iter().position(|&(value, _)| value == cell).map(|number| number as u8)
        };
        Ok(Self { layer: layer(&shade, colours), ramp: None, keys })
    }
}
