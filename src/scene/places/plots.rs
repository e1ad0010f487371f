//! The plots of places, and the measures of two results.

use crate::analysis::places::{
    KDistances, Measures, Method, NOISE, PlaceSweep, RegionResult, SweepRun,
};
use crate::basemap::Tone;
use crate::engine::{Analysis, FoundPlaces, Staged};
use crate::error::Result;
use crate::numbers::{length, significant};
use crate::scene::palette::{self, Ramp};
use crate::scene::{Axis, Band, Histogram, Plot, ProjectedData, Series, Shape};

/// The measures of two results, and what each kept in the speed regions of one of them.
pub struct Comparison {
    pub measures: [Measures; 2],
    pub regions: [Vec<RegionResult>; 2],
    pub speeds: Plot,
    /// The side whose regions they are.
    pub lead: usize,
}

impl Comparison {
    pub fn new(analysis: &Analysis, both: [&Staged<FoundPlaces>; 2], tone: Tone) -> Result<Self> {
        let [left, right] = both.map(|found| match found.method.with_min_dwell(0.0) {
            Method::DDbscan { omega_mps, rule, .. } => Some((rule, omega_mps)),
            _ => None,
        });
        let lead = usize::from(left.is_none() || right.is_some());
        let regions = right.or(left).map(|(rule, omega_mps)| analysis.regions(rule, omega_mps));
        let regions = match regions.transpose()? {
            Some(all) => both.map(|found| found.clustering.by_region(&found.method, &all)),
            None => Default::default(),
        };
        let speeds = speed_plot(&*ProjectedData::of(analysis)?, both[lead], &regions[lead], tone);
        let measures = [analysis.measures(both[0])?, analysis.measures(both[1])?];
        Ok(Self { measures, regions, speeds, lead })
    }
}

/// All fixes and those that a method kept, by speed, over the regions and their radii.
fn speed_plot(
    projected: &ProjectedData,
    found: &FoundPlaces,
    regions: &[RegionResult],
    tone: Tone,
) -> Plot {
    const BINS: usize = 60;
    let (speeds, top_mps) =
        (&projected.data.speeds_mps, significant(projected.top_speed_mps * 1.05, 2));
    let kept = speeds.iter().zip(&found.clustering.labels).filter(|&(_, &label)| label != NOISE);
    let series = vec![
        Histogram::new(speeds.iter().map(|&speed| speed.into()), top_mps, BINS)
            .series("all", palette::grey(tone)),
        Histogram::new(kept.map(|(&speed, _)| speed.into()), top_mps, BINS)
            .series("kept", palette::hue(0, tone)),
    ];
    let lows = [0.0].into_iter().chain(regions.iter().map(|region| region.max_speed_mps));
    let band = |(low, region): (f64, &RegionResult)| Band {
        range: low..region.max_speed_mps.min(top_mps),
        label: region.eps_m.map(length).unwrap_or_default(),
    };
    let bands = lows.zip(regions).take_while(|&(low, _)| low < top_mps).map(band).collect();
    let axes =
        [Axis::new("Speed", "m/s", Some(0.0..top_mps)), Axis::new("Fixes", "", None).logarithmic()];
    Plot { bands, ..Plot::new("Fixes by speed, with each radius", axes, series) }
}

/// The k-distances of all fixes and within each speed region, with the radii of DBSCAN and
/// D-DBSCAN as dashes. Where a curve lies under its radius, the fixes are core fixes.
pub fn k_distance_plot(analysis: &Analysis, tone: Tone) -> Result<Plot> {
    /// More could not be told apart.
    const MOST_CURVES: usize = 8;
    const STEPS: usize = 200;
    const SHORTEST_M: f64 = 0.1;
    let settings = &analysis.settings().places;
    let first = analysis.first_values(settings.rule)?;
    let k = settings.min_pts_for(settings.epsilon_m2ps, &first);
    let regions = analysis.regions(settings.rule, settings.omega_mps.unwrap_or(first.omega_mps))?;
    let (curves, eps_m) =
        (analysis.k_distances(&regions, MOST_CURVES, k)?, settings.eps_m.unwrap_or(first.eps_m));
    let slowest_eps_m =
        settings.epsilon_m2ps.unwrap_or(first.epsilon_m2ps) / regions.0[0].divisor_mps();
    let curve = |name: &str, KDistances(sorted): &KDistances, colour| {
        let point = |step: usize| {
            let metres = sorted[sorted.len().checked_sub(1)? * step / STEPS];
            Some([100.0 * step as f64 / STEPS as f64, metres.max(SHORTEST_M)])
        };
        Series::new(name, colour, Shape::Line, (0..STEPS).map_while(point).collect())
    };
    let radius = |metres: f64, colour| {
        let ends = [0.0, 100.0].map(|x| [x, metres.max(SHORTEST_M)]);
        Series::new("", colour, Shape::Dashes, ends.into())
    };
    let faster = curves.by_region.iter().enumerate().skip(1).rev().map(|(number, distances)| {
        let colour =
            Ramp::speed(tone).at(0.3 + 0.6 * number as f32 / curves.by_region.len() as f32);
        curve(if number == 1 { "faster" } else { "" }, distances, colour.with_opacity(0.55))
    });
    let (blue, ink) = (palette::hue(0, tone), palette::ink(tone));
    let name = format!("up to {} m/s", significant(regions.0[0].max_speed_mps, 2));
    let slowest = [curve(&name, &curves.by_region[0], blue), radius(slowest_eps_m, blue)];
    let series = faster.chain(slowest).chain([curve("all", &curves.all, ink), radius(eps_m, ink)]);
    let x = Axis::new("Fixes, sorted", "%", Some(0.0..100.0));
    let y = Axis::new("Distance to the k-th nearest fix", "m", None).logarithmic();
    Ok(Plot::new(format!("k-distance (k = {k})"), [x, y], series.collect()))
}

/// Silhouette, places and strip share against ω, as in the paper's figure 4.
pub fn omega_plots(sweep: &PlaceSweep, tone: Tone) -> [Plot; 3] {
    let plot = |title: &'static str, unit, value: fn(&SweepRun) -> Option<f64>| {
        let points = sweep.runs.iter().filter_map(|run| Some([run.omega_mps, value(run)?]));
        let series = Series::new("", palette::hue(0, tone), Shape::Line, points.collect());
        let x = Axis::new("ω", "m/s", Some(0.0..sweep.omegas_mps[sweep.omegas_mps.len() - 1]));
        Plot::new(format!("{title} by ω"), [x, Axis::new(title, unit, None)], vec![series])
    };
    [
        plot("Silhouette", "", |run| run.measures.silhouette),
        plot("Places", "", |run| Some(run.places as f64)),
        plot("Strip share", "%", |run| Some(run.measures.strip_share? * 100.0)),
    ]
}
