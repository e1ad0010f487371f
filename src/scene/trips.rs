//! The map and the plots of the trips themselves.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::palette::{self, Ramp};
use super::{Axis, Colour, Histogram, Layer, Line, Plot, ProjectedData};
use crate::basemap::Tone;
use crate::numbers::{Numbering, significant};
use crate::trajectory::{Leg, Summary, Time};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Colouring {
    #[default]
    Speed,
    Time,
    Object,
    Density,
}

/// A ramp and what its two ends mean.
#[derive(Clone, PartialEq)]
pub struct Legend {
    pub ramp: Ramp,
    pub ends: [String; 2],
}

impl Colouring {
    pub const ALL: [(Self, &str); 4] = [
        (Self::Speed, "Speed"),
        (Self::Time, "Time"),
        (Self::Object, "Object"),
        (Self::Density, "Density"),
    ];

    pub fn layer(self, projected: &ProjectedData, tone: Tone) -> Layer {
        self.layer_up_to(projected, projected.top_speed_mps, tone)
    }

    pub(super) fn layer_up_to(
        self,
        projected: &ProjectedData,
        top_speed_mps: f64,
        tone: Tone,
    ) -> Layer {
        let (data, ProjectedData { summary, .. }) = (&projected.data, projected);
        let shade = |share: f64| (share * 255.0) as u8;
        let (shades, ramp) = match self {
            Self::Density => return Layer::Density(Ramp::density(tone)),
            Self::Object => (Vec::new(), Ramp::time(tone)),
            Self::Speed => {
                let of_speed = |&speed: &f32| shade(f64::from(speed) / top_speed_mps);
                (data.speeds_mps.par_iter().map(of_speed).collect(), Ramp::speed(tone))
            }
            Self::Time => {
                let span_s = summary.end.seconds_since(summary.start).unwrap_or(0.0).max(1e-3);
                let since =
                    |time: &Time| shade(time.seconds_since(summary.start).unwrap_or(0.0) / span_s);
                (data.times.par_iter().map(since).collect(), Ramp::time(tone))
            }
        };
        let mut objects = Numbering::default();
        let of_object = |leg: &Leg| {
            (self == Self::Object).then(|| palette::hue(objects.add(&leg.label.object), tone))
        };
        shaded_lines(projected, shades, ramp.shades(), of_object, tone)
    }

    pub fn legend(self, projected: &ProjectedData, tone: Tone) -> Option<Legend> {
        let ProjectedData { summary: Summary { start, end, time_zone, .. }, top_speed_mps, .. } =
            projected;
        let is_one_day = end.seconds_since(*start).is_some_and(|seconds| seconds < 86_400.0);
        let zone = jiff::tz::TimeZone::get(time_zone).ok()?;
        let format = if is_one_day { "%H:%M" } else { "%-d %b %Y" };
        let day = |time: &Time| Some(time.in_zone(&zone)?.strftime(format).to_string());
        let top = format!("{} m/s", significant(*top_speed_mps, 2));
        let (ramp, ends) = match self {
            Self::Speed => (Ramp::speed(tone), ["0".into(), top]),
            Self::Time => (Ramp::time(tone), [day(start)?, day(end)?]),
            Self::Density => (Ramp::density(tone), ["few fixes".into(), "many".into()]),
            Self::Object => return None,
        };
        Some(Legend { ramp, ends })
    }
}

/// Each trip in its `own` colour, or else in the shades of its fixes. Pauses lie grey underneath.
pub(super) fn shaded_lines(
    projected: &ProjectedData,
    shades: Vec<u8>,
    colours: Vec<Colour>,
    mut own: impl FnMut(&Leg) -> Option<Colour>,
    tone: Tone,
) -> Layer {
    let (width_points, opacity) = Line::weight(projected.data.trip_count());
    let line = |leg: &Leg| {
        let colour = if leg.label.is_trip() { own(leg) } else { Some(palette::faint(tone)) };
        let colour = colour.map(|colour| colour.with_opacity(opacity));
        Line { fixes: leg.fixes.clone(), colour, width_points }
    };
    let (trips, pauses): (Vec<_>, Vec<_>) =
        projected.data.legs.iter().partition(|leg| leg.label.is_trip());
    let palette = colours.into_iter().map(|colour| colour.with_opacity(opacity)).collect();
    Layer::Lines { lines: pauses.into_iter().chain(trips).map(line).collect(), shades, palette }
}

/// How many of each named set of trips start in each local hour.
pub fn starts_plot(projected: &ProjectedData, sets: &[(&str, &[usize], Colour)]) -> Plot {
    let series = |&(name, trips, colour): &(&str, &[usize], Colour)| {
        let clocks = trips.iter().filter_map(|&trip| projected.data.trip(trip).clock());
        Histogram::new(clocks.map(|clock| clock.hour.into()), 24.0, 24).series(name, colour)
    };
    let axes = [Axis::new("Local hour", "h", Some(0.0..24.0)), Axis::new("Trips", "", None)];
    Plot::new("Trips by starting hour", axes, sets.iter().map(series).collect())
}

/// The `lit` trips in their colours, over the `context` trips in grey.
pub fn lit_over_grey(
    projected: &ProjectedData,
    context: &[usize],
    lit: &[usize],
    colour: impl Fn(usize) -> Colour,
    tone: Tone,
) -> Layer {
    let line = |trip: usize, colour: Colour, (width_points, opacity): (f32, f32)| Line {
        fixes: projected.data.trip(trip).leg.fixes.clone(),
        colour: Some(colour.with_opacity(opacity * f32::from(colour.0[3]) / 255.0)),
        width_points,
    };
    let grey = palette::faint(tone).with_opacity(0.7);
    let under = context.iter().map(|&trip| line(trip, grey, Line::weight(context.len())));
    let over = lit.iter().map(|&trip| line(trip, colour(trip), Line::weight(lit.len())));
    Layer::Lines { lines: under.chain(over).collect(), shades: Vec::new(), palette: Vec::new() }
}

/// The trips as the ground for something else. More than some thousands would only bury the base
/// map, so an even sample stands for them.
pub fn in_grey(projected: &ProjectedData, tone: Tone) -> Layer {
    const MOST_TRIPS: usize = 10_000;
    let all = projected.data.trip_count();
    let some = Vec::from_iter((0..all).step_by(all / MOST_TRIPS + 1));
    lit_over_grey(projected, &some, &[], |_| palette::faint(tone), tone)
}
