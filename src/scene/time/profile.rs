//! A trip's or an object's speed, or one of its columns, against time.

use std::ops::Range;

use crate::basemap::Tone;
use crate::error::{Error, Result};
use crate::numbers::parse_number;
use crate::scene::{Axis, Plot, ProjectedData, Series, Shape, palette};
use crate::trajectory::{Dataset, Leg, TimeFilter, stretches};

/// Along the time axis. Each keeps its lowest and its highest value, so that no peak is lost.
const COLUMNS: f64 = 500.0;

pub struct Profile {
    pub plot: Plot,
    /// Its fixes, in order of time.
    fixes: Vec<u32>,
}

impl Profile {
    /// Of the `leg` alone, or of all its object's fixes within the span of the `filter`.
    pub fn new(
        projected: &ProjectedData,
        (leg, of_object): (&Leg, Option<TimeFilter>),
        column: Option<&str>,
        tone: Tone,
    ) -> Result<Self> {
        let data = &*projected.data;
        let unbroken: Vec<Range<usize>> = match of_object {
            None => stretches(data, std::slice::from_ref(leg)),
            Some(filter) => {
                let shown = filter.timed_fixes(data, |_| true);
                let all = data.legs.chunk_by(|a, b| a.label.object == b.label.object);
                let own = all.filter(|legs| legs[0].label.object == leg.label.object);
                own.flat_map(|legs| stretches(data, legs))
                    .flat_map(|all| shown.within(all))
                    .collect()
            }
        };
        let mut fixes: Vec<_> = unbroken.iter().cloned().flatten().map(|fix| fix as u32).collect();
        fixes.sort_by_key(|&fix| data.times[fix as usize]);
        let [start, end] = match (fixes.first(), fixes.last()) {
            (Some(&first), Some(&last)) => [first, last].map(|fix| seconds(data, fix as usize)),
            _ => {
                return Err(Error::unsuitable(
                    "It has no fix with a time, or none in the chosen time.",
                ));
            }
        };
        let (end, cells) = (end.max(start + 1.0), column.map(|name| data.cells(name)).transpose()?);
        let point = |fix: usize| {
            let value = cells
                .as_ref()
                .map_or(Some(data.speeds_mps[fix].into()), |cells| parse_number(cells(fix)));
            Some([seconds(data, fix), value?])
        };
        let column_of = |point: &[f64; 2]| ((point[0] - start) / (end - start) * COLUMNS) as i64;
        // A gap that is too short to show would only cost a line of its own.
        let mut lines = Vec::<Vec<[f64; 2]>>::new();
        for points in unbroken.into_iter().map(|fixes| Vec::from_iter(fixes.filter_map(point))) {
            let apart = |last: &Vec<_>| Some(column_of(points.first()?) - column_of(last.last()?));
            match lines.last_mut().filter(|last| apart(last).is_none_or(|n| (0..2).contains(&n))) {
                Some(last) => last.extend(points),
                None => lines.extend((!points.is_empty()).then_some(points)),
            }
        }
        let what = column.unwrap_or("Speed");
        if lines.is_empty() {
            return Err(Error::unsuitable(format!(
                "\"{what}\" holds no number here, so it has no curve."
            )));
        }
        let series = lines.iter().map(|line| {
            let points = line.chunk_by(|a, b| column_of(a) == column_of(b)).flat_map(extremes);
            Series::new("", palette::hue(0, tone), Shape::Line, points.collect())
        });
        let x =
            Axis { clock: Some(leg.zone.clone()), ..Axis::new("Local time", "", Some(start..end)) };
        let y = if column.is_some() {
            Axis::new("Value", "", None)
        } else {
            Axis::new("Speed", "m/s", None)
        };
        let whose = match of_object {
            Some(_) => leg.label.object.to_string(),
            None => format!("trip {} of {}", leg.label.trip, leg.label.object),
        };
        Ok(Self { plot: Plot::new(format!("{what} of {whose}"), [x, y], series.collect()), fixes })
    }

    /// The fix that is nearest in time to a place along the plot.
    pub fn fix_at(&self, data: &Dataset, place: f64) -> usize {
        let next = self.fixes.partition_point(|&fix| seconds(data, fix as usize) < place);
        let both = [next.saturating_sub(1), next.min(self.fixes.len() - 1)]
            .map(|n| self.fixes[n] as usize);
        let [before, after] = both.map(|fix| (seconds(data, fix) - place).abs());
        both[usize::from(after < before)]
    }

    /// The place of a fix along the plot, if it is one of its own.
    pub fn place_of(&self, data: &Dataset, fix: usize) -> Option<f64> {
        let first = self.fixes.partition_point(|&own| data.times[own as usize] < data.times[fix]);
        let mut same = self.fixes[first..]
            .iter()
            .take_while(|&&own| data.times[own as usize] == data.times[fix]);
        same.any(|&own| own as usize == fix).then(|| seconds(data, fix))
    }
}

fn seconds(data: &Dataset, fix: usize) -> f64 {
    data.times[fix].ms().unwrap_or(0) as f64 / 1000.0
}

/// The lowest point and the highest, in order of time.
fn extremes(points: &[[f64; 2]]) -> [[f64; 2]; 2] {
    let by_value = |a: &&[f64; 2], b: &&[f64; 2]| a[1].total_cmp(&b[1]);
    let both = [points.iter().min_by(by_value), points.iter().max_by(by_value)];
    let [low, high] = both.map(|point| point.copied().unwrap_or_default());
    if low[0] <= high[0] { [low, high] } else { [high, low] }
}
