//! The map and the matrix of flows.

mod plots;

use serde::{Deserialize, Serialize};

use super::places::PlaceName;
use super::routes::RouteArrow;
use super::{Colour, Extent, Layer, Line, ProjectedData, SizeScale, Symbols, palette};
use crate::analysis::flows::{Flow, FlowCounts, TripEnds};
use crate::basemap::Tone;
use crate::engine::{Analysis, Staged};
use crate::error::Result;
use crate::geo::{Aspect, LatLon, WorldPoint, Zone};
use crate::numbers::{count, counted, duration, length};
use crate::trajectory::FixRanges;

/// Which flows a map shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FlowsView {
    /// Otherwise they run between the places where trips start and end.
    pub between_zones: bool,
    /// So many of the largest are drawn.
    pub arrows: usize,
    /// Only those from the place or the zone that lies here, or to it.
    pub focus: Option<LatLon>,
    pub is_focus_destination: bool,
}

impl Default for FlowsView {
    fn default() -> Self {
        Self { between_zones: false, arrows: 40, focus: None, is_focus_destination: false }
    }
}

/// Flows, with the names of their ends.
pub struct FlowMap {
    pub(crate) ends: Staged<TripEnds>,
    pub(crate) counts: FlowCounts,
    names: Vec<Option<String>>,
    /// For each end, the trips that start there and those that end there.
    totals: Vec<[usize; 2]>,
    aspect: Aspect,
}

impl FlowMap {
    pub(crate) const NOTE: &str = "An arrow is as wide as it has trips, and bends to its right. A disc's area goes by the trips that start or end there.";

    /// Of the trips that start at one of the `fixes`, or of all.
    pub(crate) fn new(
        analysis: &Analysis,
        (ends, place_names): (Staged<TripEnds>, &[PlaceName]),
        fixes: Option<&FixRanges>,
    ) -> Result<Self> {
        let counts = FlowCounts::new(analysis.data(), &ends, fixes);
        let mut names: Vec<_> =
            ends.ends.iter().map(|end| Some(end.zone.as_ref()?.name.clone())).collect();
        for one in place_names.iter().filter(|_| ends.radius_m.is_some()) {
            let Some(name) = ends.at(one.position).map(|end| &mut names[end]) else { continue };
            *name = Some(
                name.take().map_or(one.name.clone(), |first| format!("{first} + {}", one.name)),
            );
        }
        let mut totals = vec![[0; 2]; names.len()];
        for flow in &counts.flows {
            totals[flow.origin][0] += flow.trips.len();
            totals[flow.destination][1] += flow.trips.len();
        }
        Ok(Self { ends, counts, names, totals, aspect: ProjectedData::of(analysis)?.aspect })
    }

    /// From the one with most trips.
    pub fn flows(&self) -> &[Flow] {
        &self.counts.flows
    }

    /// An end's name, or else its number from 1.
    pub fn name(&self, end: usize) -> String {
        self.names[end].clone().unwrap_or((end + 1).to_string())
    }

    /// Gives a place this `name` in place of those that it has. An empty one takes them away.
    #[doc(hidden)]
    pub fn rename(&self, end: usize, name: &str, names: &mut Vec<PlaceName>) {
        names.retain(|old| self.ends.at(old.position) != Some(end));
        let (name, position) = (name.trim().to_owned(), self.centre(end));
        let reach_m = self.ends.radius_m.unwrap_or_default();
        names.extend((!name.is_empty()).then_some(PlaceName {
            name,
            position,
            reach_m,
            fixes: usize::MAX,
        }));
    }

    #[doc(hidden)]
    pub fn given_name(&self, end: usize) -> &str {
        self.names[end].as_deref().unwrap_or_default()
    }

    /// Its name for a sentence.
    pub(crate) fn title(&self, end: usize) -> String {
        match (&self.names[end], self.ends.radius_m) {
            (Some(name), _) if name.parse::<usize>().is_err() => name.clone(),
            (_, Some(_)) => format!("Place {}", self.name(end)),
            (_, None) => format!("Zone {}", self.name(end)),
        }
    }

    /// The middle of an end.
    pub fn centre(&self, end: usize) -> LatLon {
        self.ends.ends[end].centre
    }

    pub(crate) fn point(&self, end: usize) -> WorldPoint {
        self.aspect.project(self.centre(end))
    }

    pub(crate) fn focus(&self, view: &FlowsView) -> Option<usize> {
        self.ends.at(view.focus?)
    }

    /// The numbers of all flows, or of those of the view's focus.
    pub(crate) fn listed(&self, view: &FlowsView) -> impl Iterator<Item = usize> {
        let (focus, is_destination) = (self.focus(view), view.is_focus_destination);
        (0..self.flows().len()).filter(move |&number| {
            let Flow { origin, destination, .. } = self.flows()[number];
            focus.is_none_or(|end| end == if is_destination { destination } else { origin })
        })
    }

    /// Those that get an arrow, from the largest. A flow that ends where it began has none.
    pub(crate) fn drawn(&self, view: &FlowsView) -> Vec<usize> {
        let goes_away =
            |&number: &usize| self.flows()[number].origin != self.flows()[number].destination;
        self.listed(view).filter(goes_away).take(view.arrows).collect()
    }

    /// The ends of some flows, from the busiest.
    pub(crate) fn ends_of(&self, flows: &[usize]) -> Vec<usize> {
        let both =
            |&number: &usize| [self.flows()[number].origin, self.flows()[number].destination];
        let mut ends: Vec<_> = flows.iter().flat_map(both).collect();
        ends.sort_by_key(|&end| (std::cmp::Reverse(self.total(end)), end));
        ends.dedup();
        ends
    }

    /// The trips that start or end there.
    pub(crate) fn total(&self, end: usize) -> usize {
        self.totals[end][0] + self.totals[end][1]
    }

    /// Those of the arrows and of the discs, where each trip counts as `weight`.
    pub(crate) fn scales(&self, drawn: &[usize], weight: f64) -> [SizeScale; 2] {
        // Where even the largest flow is small, all arrows are thin.
        let trips = drawn.iter().map(|&flow| self.flows()[flow].trips.len()).chain([4]);
        let totals = self.ends_of(drawn).into_iter().map(|end| self.total(end)).chain([8]);
        [
            SizeScale::up_to(trips.map(|n| n as f64 * weight)),
            SizeScale::up_to(totals.map(|n| n as f64 * weight)),
        ]
    }

    pub(crate) fn colour(tone: Tone) -> Colour {
        palette::hue(0, tone)
    }

    /// The arrows are those of `drawn` in reverse, so that the largest lies on top. The discs are
    /// those of [`Self::ends_of`] them.
    pub(crate) fn symbols(
        &self,
        drawn: &[usize],
        weight: f64,
        [widths, areas]: [SizeScale; 2],
        tone: Tone,
    ) -> Symbols {
        let radius = |end: usize| areas.radius(self.total(end) as f64 * weight);
        let arrow = |&number: &usize| {
            let Flow { origin, destination, ref trips, .. } = self.flows()[number];
            let (points, width) = (
                curve(self.point(origin), self.point(destination)),
                widths.width(trips.len() as f64 * weight),
            );
            // The small ones step back.
            let colour =
                palette::faint(tone).towards(Self::colour(tone), (0.35 + width / 6.0).min(1.0));
            let margins = [origin, destination].map(|end| radius(end) + 1.5);
            RouteArrow { width, margins, is_to_scale: true, ..RouteArrow::new(&points, colour) }
        };
        let ends = self.ends_of(drawn);
        let other_zones = (0..self.zones().count()).filter(|zone| !ends.contains(zone));
        let labelled =
            ends.iter().map(|&end| (end, radius(end))).chain(other_zones.map(|zone| (zone, 0.0)));
        Symbols {
            discs: ends
                .iter()
                .map(|&end| (self.point(end), radius(end), palette::hue(1, tone)))
                .collect(),
            arrows: drawn.iter().rev().map(arrow).collect(),
            labels: labelled
                .map(|(end, radius)| (self.point(end), radius, self.name(end)))
                .collect(),
        }
    }

    /// Around the ends of some flows, if there are any.
    pub(crate) fn extent(&self, flows: &[usize]) -> Option<Extent> {
        let ends = self.ends_of(flows).into_iter().map(|end| self.centre(end));
        (!flows.is_empty()).then(|| Extent::around(self.aspect, ends))
    }

    pub(crate) fn zones(&self) -> impl Iterator<Item = &Zone> {
        self.ends.ends.iter().filter_map(|end| end.zone.as_ref())
    }

    /// Such as `Flows from Pier 11`.
    pub(crate) fn heading(&self, view: &FlowsView) -> String {
        let way = if view.is_focus_destination { "to" } else { "from" };
        self.focus(view).map_or("Flows".into(), |end| format!("Flows {way} {}", self.title(end)))
    }

    /// Such as `between 120 places of 400 m radius`.
    pub(crate) fn between(&self) -> String {
        match self.ends.radius_m {
            Some(radius_m) => format!(
                "between {} of {} radius",
                counted(self.names.len(), "place"),
                length(radius_m)
            ),
            None => format!("between {}", counted(self.names.len(), "zone")),
        }
    }

    /// Such as `40 arrows show 3,120 of 8,695 trips`.
    pub(crate) fn coverage(&self, view: &FlowsView) -> String {
        let (drawn, trips) = (self.drawn(view), |flow: usize| self.flows()[flow].trips.len());
        let all = if self.focus(view).is_some() {
            self.listed(view).map(trips).sum()
        } else {
            self.counts.trips
        };
        let shown = count(drawn.iter().copied().map(trips).sum());
        format!("{}, with {shown} of {}", counted(drawn.len(), "arrow"), counted(all, "trip"))
    }

    /// A sentence, if any trip starts or ends outside all zones.
    pub fn outside(&self) -> Option<String> {
        let ([starts, ends], left_out) = (self.counts.outside.map(count), self.counts.left_out());
        (left_out > 0).then(|| {
            let trips = counted(self.counts.trips, "trip");
            format!(
                "Outside all zones: {} of {trips} ({starts} at the start, {ends} at the end).",
                count(left_out)
            )
        })
    }

    /// Such as `Pier 11 to Dumbo`, and `201 trips, usually 4 min`.
    #[doc(hidden)]
    pub fn words(&self, flow: usize) -> [String; 2] {
        let Flow { origin, destination, trips, median_duration_s } = &self.flows()[flow];
        let usual = median_duration_s.map(|seconds| format!(", usually {}", duration(seconds)));
        let way = format!("{} to {}", self.title(*origin), self.title(*destination));
        [way, counted(trips.len(), "trip") + &usual.unwrap_or_default()]
    }

    #[doc(hidden)]
    pub fn end_in_words(&self, end: usize) -> String {
        let [starts, ends] = self.totals[end].map(count);
        format!("{}\nTrips that start here: {starts}\nTrips that end here: {ends}", self.title(end))
    }
}

/// It bends to its right, so that the two directions lie apart.
fn curve(from: WorldPoint, to: WorldPoint) -> Vec<WorldPoint> {
    const STEPS: u8 = 32;
    const BEND: f64 = 0.55;
    let [east, south] = to.offset_from(from).map(|units| units as f64);
    let point = |step: u8| {
        let along = f64::from(step) / f64::from(STEPS);
        let aside = BEND * along * (1.0 - along);
        from.shifted([east * along - south * aside, south * along + east * aside])
    };
    (0..=STEPS).map(point).collect()
}

/// The edges of some zones.
pub fn zone_layer<'a>(
    zones: impl IntoIterator<Item = &'a Zone>,
    aspect: Aspect,
    tone: Tone,
) -> Layer {
    let colour = palette::grey(tone).towards(palette::ink(tone), 0.4);
    let (mut points, mut lines) = (Vec::new(), Vec::new());
    for ring in zones.into_iter().flat_map(Zone::rings).filter(|ring| !ring.is_empty()) {
        let first = points.len();
        points.extend(aspect.project_line(&ring));
        lines.push(Line { fixes: first..points.len(), colour: Some(colour), width_points: 1.2 });
    }
    Layer::Own(points, Layer::Lines { lines, shades: Vec::new(), palette: Vec::new() }.into())
}
