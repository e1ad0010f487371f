//! A plot as plain data.

use std::ops::Range;

use jiff::tz::TimeZone;

use super::time::calendar::TimeStep;
use super::{Colour, Heatmap, palette};
use crate::basemap::Tone;
use crate::numbers::{duration, median, quantile};

#[derive(Clone, Debug, Default)]
pub struct Plot {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    /// Drawn in order, over the bands.
    pub series: Vec<Series>,
    pub bands: Vec<Band>,
    /// It stands in place of the axes and the series.
    pub heatmap: Option<Heatmap>,
}

impl Plot {
    pub fn new(title: impl Into<String>, [x, y]: [Axis; 2], series: Vec<Series>) -> Self {
        Self { title: title.into(), x, y, series, ..Self::default() }
    }

    pub fn of_heatmap(title: &str, heatmap: Heatmap) -> Self {
        Self { title: title.into(), heatmap: Some(heatmap), ..Self::default() }
    }

    /// With the share of a trip's path along the x axis.
    pub fn by_completion(title: &str, y: Axis, series: Vec<Series>) -> Self {
        Self::new(title, [Axis::new("Completion", "%", Some(0.0..100.0)), y], series)
    }

    /// The places at the ends of each axis, with a little room.
    pub fn ranges(&self) -> [(f64, f64); 2] {
        let values =
            self.series.iter().flat_map(|series| &series.points).map(|&[_, y]| self.y.scaled(y));
        let tops = self.series.iter().flat_map(|series| {
            if let Shape::Ribbon(highs) = &series.shape { &highs[..] } else { &[] }
        });
        let high = values.clone().chain(tops.copied()).fold(0.0, f64::max);
        let low = match self.y.is_logarithmic {
            true => values.fold(high - 1.0, f64::min).floor(),
            false => values.fold(0.0, f64::min),
        };
        let span = if high > low { high - low } else { 1.0 };
        let x = self.x.range.clone().unwrap_or(0.0..1.0);
        let pad = (x.end - x.start) * 0.01;
        // Bands carry their labels along the top.
        let headroom = if self.bands.is_empty() { 1.08 } else { 1.2 };
        [(x.start - pad, x.end + pad), (low - span * 0.03, low + span * headroom)]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Axis {
    /// What is measured, for figures and tables.
    pub name: &'static str,
    /// Follows each number, as in `20 m`.
    pub unit: &'static str,
    /// `None` runs from 0 to the highest value.
    pub range: Option<Range<f64>>,
    pub is_logarithmic: bool,
    /// Its values are seconds since 1970, and are read on this clock.
    pub clock: Option<TimeZone>,
}

impl Axis {
    pub fn new(name: &'static str, unit: &'static str, range: Option<Range<f64>>) -> Self {
        Self { name, unit, range, is_logarithmic: false, clock: None }
    }

    pub fn logarithmic(self) -> Self {
        Self { is_logarithmic: true, ..self }
    }

    /// Such as `Speed (m/s)`.
    pub fn title(&self) -> String {
        let Self { name, unit, .. } = *self;
        if unit.is_empty() { name.into() } else { format!("{name} ({unit})") }
    }

    /// From a value to its place along the axis, and back.
    pub fn scaled(&self, value: f64) -> f64 {
        if self.is_logarithmic { value.log10() } else { value }
    }

    pub fn unscaled(&self, place: f64) -> f64 {
        if self.is_logarithmic { 10f64.powf(place) } else { place }
    }

    /// That of a tick, if this is an axis of time.
    pub fn clock_label(&self, place: f64, step: f64) -> Option<String> {
        Some(TimeStep((step * 1000.0) as i64).label((place * 1000.0) as i64, self.clock.as_ref()?))
    }

    /// Round places within `range` that are at least `least` apart, and their step.
    pub fn ticks(&self, (low, high): (f64, f64), least: f64) -> (Vec<f64>, f64) {
        if let Some(zone) = &self.clock {
            let step = TimeStep::at_least(1000.0 * least);
            let edges = step.edges([low, high].map(|s| (s * 1000.0) as i64), zone);
            let within =
                edges.into_iter().map(|ms| ms as f64 / 1000.0).filter(|s| (low..=high).contains(s));
            return (within.collect(), step.0 as f64 / 1000.0);
        }
        let wanted = if self.is_logarithmic { least.max(1.0) } else { least };
        let power = 10f64.powf(wanted.log10().floor());
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|n| n * power);
        let step = steps.find(|&step| step >= wanted).unwrap_or(10.0 * power);
        let multiples = (low / step).ceil() as i64..=(high / step).floor() as i64;
        (multiples.take(100).map(|n| n as f64 * step).collect(), step)
    }
}

#[derive(Clone, Debug)]
pub struct Series {
    /// A series without a name stays out of the legend.
    pub name: String,
    pub colour: Colour,
    pub shape: Shape,
    pub points: Vec<[f64; 2]>,
}

impl Series {
    pub fn new(name: &str, colour: Colour, shape: Shape, points: Vec<[f64; 2]>) -> Self {
        Self { name: name.into(), colour, shape, points }
    }

    /// The band that goes under a line of this `colour`.
    pub fn ribbon(colour: Colour, lows: Vec<[f64; 2]>, highs: Vec<[f64; 2]>) -> Self {
        let highs = highs.into_iter().map(|[_, high]| high).collect();
        Self::new("", colour.with_opacity(0.22), Shape::Ribbon(highs), lows)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Line,
    Dashes,
    /// Of this width, centred on their points.
    Bars(f64),
    /// The area from the points up to these values.
    Ribbon(Vec<f64>),
}

/// A labelled stretch of the x axis.
#[derive(Clone, Debug)]
pub struct Band {
    pub range: Range<f64>,
    pub label: String,
}

/// Counts in equal bins from 0.
#[derive(Clone, Debug)]
pub struct Histogram {
    bin_width: f64,
    counts: Vec<usize>,
}

impl Histogram {
    /// Values from `top` on are left out.
    pub fn new(values: impl Iterator<Item = f64>, top: f64, bins: usize) -> Self {
        let (bin_width, mut counts) = (top / bins as f64, vec![0; bins]);
        for value in values {
            if let Some(count) = counts.get_mut((value / bin_width) as usize) {
                *count += 1;
            }
        }
        Self { bin_width, counts }
    }

    pub fn series(&self, name: &str, colour: Colour) -> Series {
        let bar =
            |(bin, &count): (usize, &usize)| [(bin as f64 + 0.5) * self.bin_width, count as f64];
        let points =
            self.counts.iter().enumerate().filter(|&(_, &count)| count > 0).map(bar).collect();
        Series { name: name.into(), colour, shape: Shape::Bars(self.bin_width * 0.86), points }
    }
}

/// A histogram of some durations, unless there are none. The longest fiftieth may be left off.
pub fn durations_plot(durations_s: &mut [f64], counted: &'static str, tone: Tone) -> Option<Plot> {
    const BINS: usize = 24;
    let (usual_s, top_s) = (median(durations_s)?, quantile(durations_s, 0.98)?.max(1.0) * 1.05);
    let (unit, unit_s) = match top_s {
        ..180.0 => ("s", 1.0),
        ..10_800.0 => ("min", 60.0),
        ..259_200.0 => ("h", 3600.0),
        _ => ("days", 86_400.0),
    };
    let bars = Histogram::new(durations_s.iter().map(|s| s / unit_s), top_s / unit_s, BINS);
    let axes =
        [Axis::new("Duration", unit, Some(0.0..top_s / unit_s)), Axis::new(counted, "", None)];
    let title = format!("Durations (median {})", duration(usual_s));
    Some(Plot::new(title, axes, vec![bars.series("", palette::hue(0, tone))]))
}
