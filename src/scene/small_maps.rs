//! A map split into small ones, with one legend in amounts for each day.

use std::cmp::Reverse;

use super::evaluation::ErrorMap;
use super::figure::{Key, MapSubject};
use super::flows::{FlowMap, FlowsView, zone_layer};
use super::places::{Difference, PlaceMap, PlaceMarks};
use super::routes::{RouteArrow, RouteMap};
use super::time::{MapPart, MapSplit};
use super::traffic_cells::TrafficCells;
use super::trips::in_grey;
use super::{Camera, Landmarks, Layer, ProjectedData, Side, SizeScale, Symbols, palette};
use crate::basemap::Tone;
use crate::engine::{Analysis, Staged};
use crate::error::{Error, Result};
use crate::trajectory::TimeFilter;

/// More would hide a small map.
const MOST_DISCS: usize = 60;
const MOST_ARROWS: usize = 20;
const MOST_LABELS: usize = 12;

/// All that small maps depend on, beside their analysis.
#[derive(Clone, Debug, PartialEq)]
pub struct SmallMapsRequest {
    pub subject: MapSubject,
    pub split: MapSplit,
    pub filter: TimeFilter,
    pub landmarks: Landmarks,
    /// What each map shows, and its size in points. Only a map of trips is counted for that ground.
    pub view: Option<(Camera, [f32; 2])>,
    pub tone: Tone,
}

pub struct SmallMaps {
    pub parts: Staged<Vec<MapPart>>,
    /// For each part.
    pub maps: Vec<SmallMap>,
    pub keys: Vec<Key>,
    /// What they show.
    pub name: String,
}

pub struct SmallMap {
    pub counts: String,
    /// Only the fixes of its part are to be drawn.
    pub layer: Staged<Layer>,
    pub symbols: Symbols,
}

/// Their name, the maps and the keys.
type Made = (String, Vec<SmallMap>, Vec<Key>);

struct Splitting<'a> {
    analysis: &'a Analysis,
    projected: &'a ProjectedData,
    request: &'a SmallMapsRequest,
    parts: &'a [MapPart],
}

impl SmallMaps {
    pub fn of(analysis: &Analysis, request: &SmallMapsRequest) -> Result<Staged<Self>> {
        let (parts, projected) =
            (request.split.parts(analysis, request.filter)?, ProjectedData::of(analysis)?);
        analysis.stage_of_fixes(("small maps", (request, analysis.settings())), 2, || {
            let all = Splitting { analysis, projected: &projected, request, parts: &parts };
            let (name, maps, keys) = match &request.subject {
                MapSubject::Trips { .. } => all.traffic(),
                MapSubject::Places(side) => all.places(*side),
                MapSubject::Routes => all.routes(),
                MapSubject::Flows(view) => all.flows(view),
                MapSubject::Difference(sides) => {
                    let [a, b] = sides.map(|side| analysis.places(side.values(analysis)?));
                    let difference = Difference::new(analysis, [&a?, &b?])?;
                    let keys =
                        ["only A", "only B"].into_iter().zip(Difference::colours(request.tone));
                    let keys = keys.map(|(text, colour)| Key::dot(text, colour)).collect();
                    Ok(("Difference".into(), all.plain(difference.layer(request.tone)), keys))
                }
                MapSubject::Errors(predictor) => {
                    let evaluation = analysis.evaluate(&[*predictor], None)?;
                    let map = ErrorMap::new(&evaluation, *predictor);
                    let map = map.ok_or(Error::Bug("a predictor was not scored".into()))?;
                    let legend = map.legend(request.tone);
                    let ends = legend.ends.iter().zip([0.0, 1.0]);
                    let keys =
                        ends.map(|(text, share)| Key::dot(text, legend.ramp.at(share))).collect();
                    let name = format!("Mean error of {}", predictor.name());
                    Ok((name, all.plain(map.layer(&projected, request.tone)), keys))
                }
                MapSubject::Replay { .. } | MapSubject::Playback(_) => {
                    Err(Error::unsuitable("A map of one moment cannot be split."))
                }
            }?;
            Ok(Self { parts: parts.clone(), maps, keys, name })
        })
    }
}

impl Splitting<'_> {
    /// Those that start in the part.
    fn trips<'a>(&'a self, part: &'a MapPart) -> impl Iterator<Item = usize> + 'a {
        let data = &self.projected.data;
        (0..data.trip_count()).filter(|&trip| part.fixes.contains(data.trip(trip).leg.fixes.start))
    }

    fn of_trips(&self, part: &MapPart, layer: Staged<Layer>, symbols: Symbols) -> SmallMap {
        SmallMap { counts: part.counts(self.trips(part).count(), "trips"), layer, symbols }
    }

    fn plain(&self, layer: Layer) -> Vec<SmallMap> {
        let layer = Staged::unique(layer);
        self.parts
            .iter()
            .map(|part| self.of_trips(part, layer.clone(), Symbols::default()))
            .collect()
    }

    fn traffic(&self) -> Result<Made> {
        let (camera, size) =
            self.request.view.ok_or(Error::Bug("a map of trips has no view".into()))?;
        let cells = TrafficCells::new(camera, size);
        let amounts = |part: &MapPart| {
            let trips = cells.trips(self.projected, &part.fixes, self.analysis.token())?;
            Ok(Vec::from_iter(trips.into_iter().map(|count| part.per_day(count as usize))))
        };
        let amounts: Vec<_> = self.parts.iter().map(amounts).collect::<Result<_>>()?;
        let (layers, keys) =
            cells.layers(&amounts, &self.parts[0].unit("trips"), self.request.tone);
        let map = |(part, layer)| self.of_trips(part, Staged::unique(layer), Symbols::default());
        Ok(("Traffic".into(), self.parts.iter().zip(layers).map(map).collect(), keys))
    }

    /// For each part, the amount for each day of each of `count` things, and the scale of all.
    fn amounts(
        &self,
        count: usize,
        things: impl Fn(&MapPart) -> Vec<usize>,
    ) -> (Vec<Vec<(usize, f64)>>, SizeScale) {
        let of_part = |part: &MapPart| {
            let mut counts = Vec::from_iter((0..count).map(|thing| (thing, 0)));
            things(part).into_iter().for_each(|thing| counts[thing].1 += 1);
            counts.retain(|&(_, count)| count > 0);
            counts.sort_by_key(|&(_, count)| Reverse(count));
            Vec::from_iter(counts.into_iter().map(|(thing, count)| (thing, part.per_day(count))))
        };
        let all: Vec<_> = self.parts.iter().map(of_part).collect();
        let scale = SizeScale::up_to(all.iter().flatten().map(|&(_, amount)| amount));
        (all, scale)
    }

    fn places(&self, side: Side) -> Result<Made> {
        let (analysis, tone) = (self.analysis, self.request.tone);
        let found = analysis.places(side.values(analysis)?)?;
        let (marks, visits) = (
            PlaceMarks::new(analysis, &found, &self.request.landmarks.names)?,
            analysis.each_visit(&found)?,
        );
        let begun = |part: &MapPart| {
            Vec::from_iter(
                visits
                    .iter()
                    .filter(|visit| part.fixes.contains(visit.ends[0]))
                    .map(|visit| visit.place),
            )
        };
        let (amounts, scale) = self.amounts(found.places.len(), begun);
        let (name, map) = (
            format!("{}, {}", found.method.label(), found.method.values()),
            PlaceMap::new(found, None),
        );
        let layer = Staged::unique(map.layer(tone));
        let small = |(part, amounts): (&MapPart, Vec<(usize, f64)>)| {
            let sized = amounts
                .iter()
                .take(MOST_DISCS)
                .map(|&(place, amount)| (marks.get(place), scale.radius(amount)));
            let discs = sized
                .clone()
                .map(|(mark, radius)| (mark.at, radius, map.colour(mark.number, tone)));
            let labelled = sized
                .enumerate()
                .filter(|(rank, (mark, _))| *rank < MOST_LABELS || mark.name.is_some());
            let labels = labelled.map(|(_, (mark, radius))| (mark.at, radius, mark.label()));
            let symbols =
                Symbols { discs: discs.collect(), arrows: Vec::new(), labels: labels.collect() };
            SmallMap {
                counts: part.counts(begun(part).len(), "visits"),
                layer: layer.clone(),
                symbols,
            }
        };
        let keys =
            scale.keys((&self.parts[0].unit("visits"), 0.0), palette::grey(tone), SizeScale::disc);
        Ok((name, self.parts.iter().zip(amounts).map(small).collect(), keys))
    }

    fn routes(&self) -> Result<Made> {
        let (map, tone) = (RouteMap::new(self.analysis, None)?, self.request.tone);
        let clusters = |part: &MapPart| self.trips(part).map(|trip| map.labels[trip]).collect();
        let (amounts, scale) = self.amounts(map.profiles.len(), clusters);
        let layer = Staged::unique(in_grey(self.projected, tone));
        let small = |(part, amounts): (&MapPart, Vec<(usize, f64)>)| {
            let arrow = |&(cluster, amount): &(usize, f64)| RouteArrow {
                width: scale.width(amount),
                keeps_right: true,
                is_to_scale: true,
                ..map.arrow(self.projected, cluster, tone)
            };
            let arrows = amounts.iter().take(MOST_ARROWS).map(arrow).collect();
            self.of_trips(part, layer.clone(), Symbols { arrows, ..Symbols::default() })
        };
        let keys =
            scale.keys((&self.parts[0].unit("trips"), 0.0), palette::grey(tone), SizeScale::bar);
        let name = format!("The {MOST_ARROWS} busiest routes by {}", self.analysis.steps())
            .replace(',', " and ");
        Ok((name, self.parts.iter().zip(amounts).map(small).collect(), keys))
    }

    fn flows(&self, view: &FlowsView) -> Result<Made> {
        let (SmallMapsRequest { landmarks, tone, .. }, analysis) = (self.request, self.analysis);
        let of_part = |part: &MapPart| {
            let map = landmarks.flows(analysis, view, Some(&part.fixes))?;
            Ok((map.drawn(view), part.per_day(1), map))
        };
        let all: Vec<_> = self.parts.iter().map(of_part).collect::<Result<_>>()?;
        let each: Vec<_> =
            all.iter().map(|(drawn, weight, map)| map.scales(drawn, *weight)).collect();
        let scales = [0, 1].map(|sort| SizeScale::up_to(each.iter().map(|own| own[sort].top)));
        let first = &all[0].2;
        let zones = zone_layer(first.zones(), self.projected.aspect, *tone);
        let layer = Staged::unique(Layer::Stack(vec![in_grey(self.projected, *tone), zones]));
        let small = |(part, (drawn, weight, map)): (&MapPart, &(Vec<usize>, f64, FlowMap))| {
            let trips = map.listed(view).map(|flow| map.flows()[flow].trips.len()).sum();
            let symbols = map.symbols(drawn, *weight, scales, *tone);
            SmallMap { counts: part.counts(trips, "trips"), layer: layer.clone(), symbols }
        };
        let keys = scales[0].keys(
            (&self.parts[0].unit("trips"), 0.0),
            FlowMap::colour(*tone),
            SizeScale::bar,
        );
        let name = format!("{} {}", first.heading(view), first.between());
        Ok((name, self.parts.iter().zip(&all).map(small).collect(), keys))
    }
}
