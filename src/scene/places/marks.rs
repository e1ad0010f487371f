//! What marks each place on a map: its outline, its size, and its rank or the user's name for it.

use serde::{Deserialize, Serialize};

use super::outline::Footprint;
use crate::analysis::places::Visits;
use crate::engine::{Analysis, FoundPlaces, Staged};
use crate::error::Result;
use crate::geo::{Aspect, LatLon, WorldPoint};
use crate::scene::{Camera, Extent, ProjectedData};
use crate::trajectory::FixRanges;

/// The radii of the places with the fewest and the most visits, in points.
const RADII: [f32; 2] = [2.5, 13.0];
/// A name reaches at least this far from its spot.
const LEAST_REACH_M: f64 = 50.0;

/// The user's name for a spot. It goes to the place that lies there, whatever the method and its values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlaceName {
    pub name: String,
    pub position: LatLon,
    /// A place whose fixes are all farther away is another spot.
    pub reach_m: f64,
    /// Those of the place that was named, which tell it from others on the same ground.
    pub fixes: usize,
}

impl PlaceName {
    /// That of the nearest named spot which reaches a place of this radius.
    pub fn nearest(names: &[Self], centre: LatLon, radius_m: f64) -> Option<&Self> {
        let away_m = |name: &&Self| name.position.distance_m(centre);
        let near = names.iter().filter(|name| away_m(name) <= radius_m.max(name.reach_m));
        near.min_by(|a, b| away_m(a).total_cmp(&away_m(b)))
    }
}

/// The marks of one result's places.
pub struct PlaceMarks {
    pub found: Staged<FoundPlaces>,
    pub visits: Staged<Vec<Visits>>,
    pub aspect: Aspect,
    footprints: Staged<Vec<Footprint>>,
    /// Each name that has found a place, with that place.
    named: Vec<(PlaceName, usize)>,
    /// The places, from the one with most visits.
    by_visits: Vec<usize>,
}

pub struct PlaceMark<'a> {
    /// From 0; its rank is one more.
    pub number: usize,
    /// Its centre, or a strip's busiest part, since the centre may lie off the road.
    pub at: WorldPoint,
    /// One of its fixes, where they are densest.
    pub fix: usize,
    /// Closed, and anticlockwise on the map.
    pub outline: &'a [WorldPoint],
    pub visits: usize,
    /// In points. Its area goes by its visits.
    pub radius: f32,
    pub is_strip: bool,
    /// Those of spots that have run together are joined.
    pub name: Option<String>,
}

impl PlaceMark<'_> {
    /// For a sentence or a list: `Place 4`, or `Place 4 (Pier 11)`.
    pub fn title(&self) -> String {
        let name = self.name.as_ref().map(|name| format!(" ({name})"));
        format!("Place {}{}", self.number + 1, name.unwrap_or_default())
    }

    /// Its rank, and its name if it has one.
    pub fn label(&self) -> String {
        let rank = self.number + 1;
        self.name.as_ref().map_or(rank.to_string(), |name| format!("{rank} {name}"))
    }
}

impl PlaceMarks {
    pub fn new(
        analysis: &Analysis,
        found: &Staged<FoundPlaces>,
        names: &[PlaceName],
    ) -> Result<Self> {
        let (visits, footprints) = (analysis.visits(found)?, Footprint::of_all(analysis, found)?);
        let mut by_visits: Vec<_> = (0..visits.len()).collect();
        by_visits.sort_by_key(|&place| std::cmp::Reverse(visits[place].count));
        let (found, aspect) = (found.clone(), ProjectedData::of(analysis)?.aspect);
        let marks = Self { found, visits, aspect, footprints, named: Vec::new(), by_visits };
        let named = names.iter().filter_map(|name| Some((name.clone(), marks.place_of(name)?)));
        Ok(Self { named: named.collect(), ..marks })
    }

    /// The nearest place within the name's reach; of several there, the one most like that which was named.
    pub(super) fn place_of(&self, name: &PlaceName) -> Option<usize> {
        let point = self.aspect.project(name.position);
        let near = self.found.places.iter().enumerate().filter(|(_, place)| {
            place.centre.distance_m(name.position) <= place.bounds.diagonal_m() + 2.0 * name.reach_m
        });
        let scored = near.map(|(number, place)| {
            let unlikeness = (place.fixes as f64 / name.fixes.max(1) as f64).ln().abs();
            (self.footprints[number].distance_m(point), unlikeness, number)
        });
        let within = scored.filter(|&(away_m, ..)| away_m <= name.reach_m);
        within.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|best| best.2)
    }

    pub fn get(&self, number: usize) -> PlaceMark<'_> {
        let (place, footprint) = (&self.found.places[number], &self.footprints[number]);
        let (visits, is_strip) = (self.visits[number].count, place.is_strip());
        let most_visits = self.visits[self.by_visits[0]].count.max(1);
        PlaceMark {
            number,
            at: if is_strip { footprint.busiest.1 } else { footprint.origin },
            fix: footprint.busiest.0,
            outline: &footprint.outline,
            visits,
            radius: (RADII[1] * (visits as f32 / most_visits as f32).sqrt()).max(RADII[0]),
            is_strip,
            name: self.name(number),
        }
    }

    /// From the largest.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = PlaceMark<'_>> {
        (0..self.found.places.len()).map(|number| self.get(number))
    }

    pub fn most_visited(&self) -> impl Iterator<Item = PlaceMark<'_>> {
        self.by_visits.iter().map(|&number| self.get(number))
    }

    /// Those that may show in a map of `size` points: the named ones, and then from the most visited.
    pub fn in_view(&self, camera: Camera, size: [f32; 2]) -> impl Iterator<Item = PlaceMark<'_>> {
        let is_named = |number: &usize| self.named.iter().any(|(_, place)| place == number);
        let (ranked, scale) = (self.by_visits.iter().copied(), camera.scale());
        let is_in_view = move |&number: &usize| {
            let Footprint { origin, span, .. } = self.footprints[number];
            let offset = origin.offset_from(camera.centre);
            (0..2).all(|axis| {
                (offset[axis].abs() as f64 - span) * scale <= f64::from(size[axis] / 2.0 + RADII[1])
            })
        };
        let ranked = ranked.filter(is_in_view);
        let others = ranked.clone().filter(move |number| !is_named(number));
        ranked.filter(is_named).chain(others).map(|number| self.get(number))
    }

    /// The place with a fix nearest to `position`, within `reach_m`. Of several there, the largest.
    pub fn place_at(&self, position: LatLon, reach_m: f64) -> Option<usize> {
        self.place_of(&PlaceName { name: String::new(), position, reach_m, fixes: usize::MAX })
    }

    pub fn name(&self, number: usize) -> Option<String> {
        let own = self.named.iter().filter(|(_, place)| *place == number);
        let own: Vec<_> = own.map(|(name, _)| &*name.name).collect();
        (!own.is_empty()).then(|| own.join(" + "))
    }

    /// For each place, whether it has one of the `fixes`.
    pub fn visited(&self, fixes: &FixRanges) -> Vec<bool> {
        let mut visited = vec![false; self.found.places.len()];
        let places = fixes
            .ranges()
            .iter()
            .cloned()
            .flatten()
            .filter_map(|fix| self.found.clustering.place_of(fix));
        places.for_each(|place| visited[place] = true);
        visited
    }

    /// The outline of a place, closed and anticlockwise.
    pub fn ring(&self, number: usize) -> Vec<LatLon> {
        self.footprints[number].outline.iter().map(|&at| self.aspect.unproject(at)).collect()
    }

    /// Around the outlines of some places.
    pub fn extent(&self, numbers: impl IntoIterator<Item = usize>) -> Extent {
        Extent::around(self.aspect, numbers.into_iter().flat_map(|number| self.ring(number)))
    }

    /// Gives a place this `name` in place of those that it has. An empty one takes them away.
    pub fn rename(&self, number: usize, name: &str, names: &mut Vec<PlaceName>) {
        let (name, place) = (name.trim(), &self.found.places[number]);
        if name == self.name(number).unwrap_or_default() {
            return;
        }
        names.retain(|old| self.place_of(old) != Some(number));
        names.extend((!name.is_empty()).then(|| PlaceName {
            name: name.into(),
            position: self.aspect.unproject(self.footprints[number].busiest.1),
            reach_m: (place.bounds.diagonal_m() / 4.0).max(LEAST_REACH_M).round(),
            fixes: place.fixes,
        }));
    }
}
