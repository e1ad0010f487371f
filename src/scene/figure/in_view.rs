//! What lies in the part of the world that a map shows: how many things, and the largest strips.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{Area, Callout, MapContent};
use crate::engine::{FoundPlaces, Staged};
use crate::geo::WorldPoint;
use crate::numbers::{count, counted, significant};
use crate::scene::Camera;
use crate::scene::places::{PlaceMap, PlaceMarks};

/// What a map's counts are of.
pub enum Counted {
    Nothing,
    Trips,
    Places(PlaceMarks, Arc<PlaceMap>),
    Difference([Staged<FoundPlaces>; 2]),
}

/// A box on a map, in points from its middle: the lowest and the highest corner.
type Corners = [[f32; 2]; 2];

impl MapContent {
    /// A line on what `camera` sees in a map of `size` points, unless that is all that was counted.
    pub fn in_view(&self, camera: Camera, size: [f32; 2]) -> Option<String> {
        let seen = |found| self.places_in_view(found, camera, size);
        let is_cut = |found: &FoundPlaces, seen: &[(usize, usize, Corners)]| {
            seen.iter().map(|&(_, fixes, _)| fixes).sum::<usize>() < found.clustering.kept()
        };
        let words = match &self.counted {
            Counted::Nothing => None,
            // Some of what lies in view is not shown.
            _ if self.fixes.is_some() => None,
            Counted::Trips => {
                let is_seen = |&point: &WorldPoint| offset_in_view(point, camera, size).is_some();
                let trips = (0..self.projected.data.trip_count())
                    .map(|trip| self.projected.trip_points(trip));
                let seen = trips.clone().filter(|points| points.iter().any(is_seen)).count();
                let parts = if seen == trips.len() { "parts of " } else { "" };
                (!trips.flatten().all(is_seen)).then(|| format!("{parts}{}", counted(seen, "trip")))
            }
            Counted::Places(PlaceMarks { found, .. }, _) => {
                let seen = seen(found);
                let strips = seen.iter().filter(|one| found.places[one.0].is_strip()).count();
                let strips = match strips {
                    0 => "no strip".into(),
                    1 => "1 of them a strip".into(),
                    _ => format!("{} of them strips", count(strips)),
                };
                is_cut(found, &seen).then(|| format!("{}, {strips}", counted(seen.len(), "place")))
            }
            Counted::Difference([a, b]) => {
                let (in_a, in_b) = (seen(a), seen(b));
                (is_cut(a, &in_a) || is_cut(b, &in_b)).then(|| {
                    format!("{} in A, {} in B", counted(in_a.len(), "place"), count(in_b.len()))
                })
            }
        };
        words.map(|words| format!("In view: {words}"))
    }

    /// Each place with a fix in view: its number, those fixes, and the box around them.
    fn places_in_view(
        &self,
        found: &FoundPlaces,
        camera: Camera,
        size: [f32; 2],
    ) -> Vec<(usize, usize, Corners)> {
        let nothing = [[f32::INFINITY; 2], [f32::NEG_INFINITY; 2]];
        let mut places: Vec<_> = (0..found.places.len()).map(|place| (place, 0, nothing)).collect();
        for (fix, &point) in self.projected.points.iter().enumerate() {
            if let Some(place) = found.clustering.place_of(fix)
                && let Some([x, y]) = offset_in_view(point, camera, size)
            {
                let (_, fixes, [low, high]) = &mut places[place];
                *fixes += 1;
                (*low, *high) = ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]);
            }
        }
        places.retain(|&(_, fixes, _)| fixes > 0);
        places
    }

    /// Around each of the strips with most fixes in view, and then around the largest places.
    pub fn picked_callouts(&self, camera: Camera, size: [f32; 2]) -> Vec<Callout> {
        const PICKED: usize = 3;
        const ROOM: f32 = 1.2;
        let found = match &self.counted {
            Counted::Places(PlaceMarks { found, .. }, _) | Counted::Difference([found, _]) => found,
            Counted::Nothing | Counted::Trips => return Vec::new(),
        };
        let mut places = self.places_in_view(found, camera, size);
        places.sort_by_key(|&(place, fixes, _)| (!found.places[place].is_strip(), Reverse(fixes)));
        let shorter = size[0].min(size[1]);
        let (mut boxes, mut callouts) = (Vec::<([f32; 2], f32)>::new(), Vec::new());
        for (place, _, [low, high]) in places {
            let across = (high[0] - low[0]).max(high[1] - low[1]);
            let side = (across * ROOM).clamp(0.08 * shorter, 0.98 * shorter);
            let middle = [0, 1].map(|axis| {
                let most = (size[axis] - side) / 2.0;
                ((low[axis] + high[axis]) / 2.0).clamp(-most, most)
            });
            // Boxes may share a corner, but none repeats much of another.
            let is_apart = |&(other, other_side): &([f32; 2], f32)| {
                let least = (side + other_side) / 2.0 - 0.15 * side.min(other_side);
                (0..2).any(|axis| (middle[axis] - other[axis]).abs() > least)
            };
            if boxes.iter().all(is_apart) {
                boxes.push((middle, side));
                let (place, centre) = (&found.places[place], camera.unproject(middle));
                let Area { centre, size_m } = Area::seen_by(Camera { centre, ..camera }, [side; 2]);
                let across_km = significant(place.bounds.diagonal_m() / 1000.0, 2);
                let text = format!("{}'s strip of {across_km}\u{a0}km", found.method.name());
                let text = if place.is_strip() { text } else { String::new() };
                callouts.push(Callout { centre, size_m: Some(size_m), text });
            }
            if callouts.len() == PICKED {
                break;
            }
        }
        callouts
    }
}

fn offset_in_view(point: WorldPoint, camera: Camera, size: [f32; 2]) -> Option<[f32; 2]> {
    Some(camera.project(point)).filter(|at| (0..2).all(|axis| at[axis].abs() <= size[axis] / 2.0))
}
