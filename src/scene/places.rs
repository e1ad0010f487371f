//! The maps and the plots of places.

use rayon::prelude::*;

use super::palette::{self, HUES, Ramp};
use super::{Axis, Band, Histogram, Hues, Layer, Plot, ProjectedData, Series, Shape};
use crate::analysis::places::{KDistances, NOISE, PlaceSweep, RegionResult, SweepRun, Visits};
use crate::basemap::Tone;
use crate::cancel::CancelToken;
use crate::engine::{Engine, PlaceMethod, PlaceSettings, Places, Staged};
use crate::error::Result;
use crate::numbers::{length, significant};
use crate::trajectory::Dataset;

/// One method's places, with their hues.
pub struct PlaceMap {
    pub found: Staged<Places>,
    pub hues: Hues,
}

impl PlaceMap {
    /// `before` must be of the same fixes.
    pub fn new(found: Staged<Places>, before: Option<&Self>) -> Self {
        let old_labels = before.map_or(&[][..], |before| &before.found.clustering.labels);
        let pairs = old_labels
            .iter()
            .zip(&found.clustering.labels)
            .filter(|&(&old, &new)| old != NOISE && new != NOISE);
        let moves = pairs.map(|(&old, &new)| (old as usize, new as usize));
        let hues =
            before.map_or(&Hues::default(), |before| &before.hues).after(found.places.len(), moves);
        Self { found, hues }
    }

    pub fn layer(&self, tone: Tone) -> Layer {
        let shade = |&label: &u32| self.hues.0.get(label as usize).map_or(0, |hue| hue + 1);
        let noise = palette::grey(tone).with_opacity(0.42);
        Layer::Dots {
            shades: self.found.clustering.labels.par_iter().map(shade).collect(),
            palette: [noise]
                .into_iter()
                .chain((0..HUES).map(|hue| palette::hue(hue, tone)))
                .collect(),
        }
    }
}

/// All fixes and those that a method kept, by speed, over the regions and their radii.
pub fn speed_plot(
    projected: &ProjectedData,
    found: &Places,
    regions: &[RegionResult],
    tone: Tone,
) -> Plot {
    const BINS: usize = 60;
    let (speeds, top_mps) =
        (&projected.data.speeds_mps, significant(projected.top_speed_mps * 1.05, 2));
    let kept = speeds.iter().zip(&found.clustering.labels).filter(|&(_, &label)| label != NOISE);
    let series = vec![
        Histogram::new(speeds.iter().copied(), top_mps, BINS).series("all", palette::grey(tone)),
        Histogram::new(kept.map(|(&speed, _)| speed), top_mps, BINS)
            .series("kept", palette::hue(0, tone)),
    ];
    let lows = [0.0].into_iter().chain(regions.iter().map(|region| region.max_speed_mps));
    let band = |(low, region): (f64, &RegionResult)| Band {
        range: low..region.max_speed_mps.min(top_mps),
        label: region.eps_m.map(length).unwrap_or_default(),
    };
    let bands = lows.zip(regions).take_while(|&(low, _)| low < top_mps).map(band).collect();
    Plot {
        title: "Fixes by speed, with each radius".into(),
        x: Axis::new("Speed", "m/s", Some(0.0..top_mps)),
        y: Axis::new("Fixes", "", None).logarithmic(),
        series,
        bands,
    }
}

/// The k-distances of all fixes and within each speed region, with the radii of DBSCAN and
/// D-DBSCAN as dashes. Where a curve lies under its radius, the fixes are core fixes.
pub fn k_distance_plot(
    engine: &Engine,
    data: &Staged<Dataset>,
    (settings, seed): (&PlaceSettings, u64),
    tone: Tone,
    token: &CancelToken,
) -> Result<Plot> {
    /// More could not be told apart.
    const MOST_CURVES: usize = 8;
    const STEPS: usize = 200;
    const SHORTEST_M: f64 = 0.1;
    let first = engine.first_values(data, settings.rule, seed, token)?;
    let k = settings.min_pts_or(&first);
    let regions = engine.regions(
        data,
        settings.rule,
        settings.omega_mps.unwrap_or(first.omega_mps),
        token,
    )?;
    let curves = engine.k_distance_plot(data, &regions, MOST_CURVES, (k, seed), token)?;
    let [eps_m, slowest_eps_m] = [PlaceMethod::Dbscan, PlaceMethod::DDbscan]
        .map(|method| settings.method(method, &first).radius_m(&regions.0[0]));
    let curve = |name: String, distances: &KDistances, colour| {
        let sorted = &distances.0;
        let point = |step: usize| {
            Some([
                100.0 * step as f64 / STEPS as f64,
                sorted[sorted.len().checked_sub(1)? * step / STEPS].max(SHORTEST_M),
            ])
        };
        Series { name, colour, shape: Shape::Line, points: (0..STEPS).map_while(point).collect() }
    };
    let radius = |metres: f64, colour| Series {
        name: String::new(),
        colour,
        shape: Shape::Dashes,
        points: vec![[0.0, metres], [100.0, metres]],
    };
    let mut series = Vec::new();
    for (number, (distances, region)) in curves.by_region.iter().zip(&regions.0).enumerate().rev() {
        if number == 0 {
            let colour = palette::hue(0, tone);
            series.push(curve(
                format!("up to {} m/s", significant(region.max_speed_mps, 2)),
                distances,
                colour,
            ));
            series.push(radius(slowest_eps_m.max(SHORTEST_M), colour));
        } else {
            let colour = Ramp::speed(tone)
                .at(0.3 + 0.6 * number as f32 / curves.by_region.len() as f32)
                .with_opacity(0.55);
            series.push(curve(
                if number == 1 { "faster".into() } else { String::new() },
                distances,
                colour,
            ));
        }
    }
    series.extend([
        curve("all".into(), &curves.all, palette::ink(tone)),
        radius(eps_m.max(SHORTEST_M), palette::ink(tone)),
    ]);
    let (x, y) = (
        Axis::new("Fixes, sorted", "%", Some(0.0..100.0)),
        Axis::new("Distance to the k-th nearest fix", "m", None).logarithmic(),
    );
    Ok(Plot { title: format!("k-distance (k = {k})"), x, y, series, bands: Vec::new() })
}

/// Silhouette, places and strip share against ω, as in the paper's figure 4.
pub fn omega_plots(sweep: &PlaceSweep, tone: Tone) -> [Plot; 3] {
    let plot = |title: &'static str, unit, value: fn(&SweepRun) -> Option<f64>| {
        let points =
            sweep.runs.iter().filter_map(|run| Some([run.omega_mps, value(run)?])).collect();
        let series = vec![Series {
            name: String::new(),
            colour: palette::hue(0, tone),
            shape: Shape::Line,
            points,
        }];
        let x = Axis::new("ω", "m/s", Some(0.0..sweep.omegas_mps[sweep.omegas_mps.len() - 1]));
        Plot {
            title: format!("{title} by ω"),
            x,
            y: Axis::new(title, unit, None),
            series,
            bands: Vec::new(),
        }
    };
    [
        plot("Silhouette", "", |run| run.measures.silhouette),
        plot("Places", "", |run| Some(run.places as f64)),
        plot("Strip share", "%", |run| Some(run.measures.strip_share? * 100.0)),
    ]
}

/// When the visits of a place begin: by hour, and by weekday.
pub fn visit_plots(visits: &Visits, tone: Tone) -> [Plot; 2] {
    let plot = |title: &str, name, unit, counts: &[usize], first: f64| {
        let points =
            (0..).zip(counts).map(|(bar, &count)| [first + f64::from(bar), count as f64]).collect();
        let series = vec![Series {
            name: String::new(),
            colour: palette::hue(0, tone),
            shape: Shape::Bars(0.86),
            points,
        }];
        let x = Axis::new(name, unit, Some(first - 0.5..first + counts.len() as f64 - 0.5));
        Plot { title: title.into(), x, y: Axis::new("Visits", "", None), series, bands: Vec::new() }
    };
    [
        plot("Visits by hour", "Local hour", "h", &visits.by_hour, 0.5),
        plot("Visits by weekday (1 is Monday)", "Weekday", "", &visits.by_weekday, 1.0),
    ]
}
