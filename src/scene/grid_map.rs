//! One small map of a grid, with the measures that stand under it.

use super::places::{PlaceMap, PlaceMarks};
use super::routes::{RouteArrow, RouteMap, RouteOverview};
use super::{Colour, Layer, ProjectedData};
use crate::analysis::places::PlaceMethod;
use crate::basemap::Tone;
use crate::engine::Analysis;
use crate::error::Result;
use crate::geo::WorldPoint;
use crate::memory;
use crate::numbers::{count, counted, length, percent};

/// Marks are this much smaller than on a large map.
const SCALE: f32 = 0.7;
const MOST_DISCS: usize = 60;

/// It does not hold its result, which is four times the size of its layer.
pub struct GridMap {
    pub layer: Layer,
    /// The most visited places, each with its radius in points, the largest first.
    pub discs: Vec<(WorldPoint, f32, Colour)>,
    pub arrows: Vec<RouteArrow>,
    /// The most telling first.
    pub measures: Vec<String>,
}

impl GridMap {
    /// Refuses a grid of places that would not fit the memory.
    pub fn check_memory(cells: usize, analysis: &Analysis) -> Result<()> {
        let fixes = analysis.data().len();
        let job = || format!("A grid of {cells} maps of {}", counted(fixes, "fix"));
        memory::need(cells * fixes, job, memory::FEWER_FIXES)
    }

    /// Each spot has the colour that it has in `model`, which is the map with most places so far.
    pub fn of_places(
        analysis: &Analysis,
        method: PlaceMethod,
        model: &mut Option<PlaceMap>,
        tone: Tone,
    ) -> Result<Self> {
        let found = analysis.places(analysis.method(method)?)?;
        let scores = analysis.measures(&found)?;
        let kept = found.clustering.kept() as f64 / analysis.data().len() as f64;
        let measures = [
            Some(counted(found.places.len(), "place")),
            scores.strip_share.map(|share| format!("{} in strips", percent(share))),
            scores.silhouette.map(|value| format!("silhouette {value:.2}").replace('-', "−")),
            Some(format!("{} kept", percent(kept))),
        ];
        let (marks, map) =
            (PlaceMarks::new(analysis, &found, &[])?, PlaceMap::new(found, model.as_ref()));
        let discs = marks.most_visited().take(MOST_DISCS);
        let discs = discs.map(|mark| (mark.at, SCALE * mark.radius, map.colour(mark.number, tone)));
        let (discs, layer) = (discs.collect(), map.layer(tone));
        model.take_if(|model| model.found.places.len() < map.found.places.len());
        model.get_or_insert(map);
        Ok(Self {
            layer,
            discs,
            arrows: Vec::new(),
            measures: measures.into_iter().flatten().collect(),
        })
    }

    /// Of the routes of the analysis, with the colours of the `last` map, whose place it takes.
    pub fn of_routes(analysis: &Analysis, last: &mut Option<RouteMap>, tone: Tone) -> Result<Self> {
        let (routes, trips) = (analysis.routes()?, analysis.data().trip_count());
        let spreads_m = analysis.spreads_m(&routes)?.pop().unwrap_or_default();
        let sizes = || routes.clusters().iter().map(|cluster| cluster.trips.len());
        let weighted = sizes().zip(spreads_m).filter(|&(trips, _)| trips > 1);
        let (sum_m, in_pairs) = weighted.fold((0.0, 0), |(sum_m, all), (trips, metres)| {
            (sum_m + metres * trips as f64, all + trips)
        });
        let measures = [
            Some(counted(sizes().len(), "cluster")),
            (in_pairs > 0).then(|| format!("{} within", length(sum_m / in_pairs as f64))),
            Some(format!("{} alone", count(trips - in_pairs))),
        ];
        let map = last.insert(RouteMap::new(analysis, last.as_ref())?);
        let RouteOverview { layer, arrows } =
            RouteOverview::new(map, &*ProjectedData::of(analysis)?, None, tone);
        let thinner =
            |(_, arrow): (_, RouteArrow)| RouteArrow { width: SCALE * arrow.width, ..arrow };
        let arrows = arrows.into_iter().map(thinner).collect();
        Ok(Self {
            layer,
            discs: Vec::new(),
            arrows,
            measures: measures.into_iter().flatten().collect(),
        })
    }
}
