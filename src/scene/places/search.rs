//! Finding a place by its name, its rank or its coordinates.

use super::{PlaceMarks, PlaceName};
use crate::geo::{Bounds, LatLon};

/// Typed coordinates select a place with a fix this near.
const REACH_M: f64 = 50.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    pub text: String,
    pub position: LatLon,
    /// A named spot or a position may have none under these values.
    pub place: Option<usize>,
}

/// The best first. `bounds` are those of the data.
pub fn search(
    text: &str,
    marks: &PlaceMarks,
    names: &[PlaceName],
    bounds: Option<Bounds>,
) -> Vec<Match> {
    let wanted = text.trim().to_lowercase();
    let rank = wanted.trim_start_matches("place").trim().parse::<usize>().ok();
    let ranked = rank.and_then(|rank| rank.checked_sub(1)).and_then(|number| {
        let position = marks.found.places.get(number)?.centre;
        Some(Match { text: marks.get(number).title(), position, place: Some(number) })
    });
    let typed = coordinates(&wanted, bounds).map(|position| Match {
        text: format!("{:.5}, {:.5}", position.lat, position.lon),
        position,
        place: marks.place_at(position, REACH_M),
    });
    let mut named: Vec<_> = names
        .iter()
        .filter_map(|one| Some((one.name.to_lowercase().find(&wanted)?, one)))
        .collect();
    named.sort_by_key(|&(start, one)| (start, one.name.len()));
    let named = named.into_iter().map(|(_, one)| Match {
        text: one.name.clone(),
        position: one.position,
        place: marks.place_of(one),
    });
    ranked.into_iter().chain(typed).chain(named).collect()
}

/// The latitude comes first, unless letters say otherwise or only the other order lies within `bounds`.
fn coordinates(lower_case: &str, bounds: Option<Bounds>) -> Option<LatLon> {
    let (letters, rest): (String, String) = lower_case.chars().partition(|c| "nsew".contains(*c));
    let parts = rest.split([',', ';', ' ', '°', '(', ')', '\t']).filter(|part| !part.is_empty());
    let numbers = parts.map(|part| part.replace('−', "-").parse().ok());
    let [first, second]: [f64; 2] = numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?;
    let sign = |negative: char| if letters.contains(negative) { -1.0 } else { 1.0 };
    let valid = |lat: f64, lon: f64| {
        let position = LatLon::new(lat * sign('s'), lon * sign('w'));
        (lat.abs() <= 90.0 && lon.abs() <= 180.0).then_some(position)
    };
    let (usual, swapped) = (valid(first, second), valid(second, first));
    let is_near = |position: &LatLon| bounds.is_some_and(|bounds| bounds.contains(*position));
    match letters.as_bytes() {
        [b'n' | b's', b'e' | b'w'] => usual,
        [b'e' | b'w', b'n' | b's'] => swapped,
        [] => usual.filter(is_near).or(swapped.filter(is_near)).or(usual).or(swapped),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coordinates_are_read_as_people_paste_them() {
        let harbour = Some(Bounds::new(-75.0, 40.0, -73.0, 41.0));
        for text in
            ["40.7, -74.01", "(40.7 −74.01)", "-74.01,40.7", "40.7° n, 74.01° w", "w74.01 n40.7"]
        {
            assert_eq!(coordinates(text, harbour), Some(LatLon::new(40.7, -74.01)), "{text}");
        }
        assert_eq!(coordinates("116.3 39.9", None), Some(LatLon::new(39.9, 116.3)));
        for text in ["40.7", "1 2 3", "200, 200", "pier 11", "nan, 1", "s 1 2"] {
            assert_eq!(coordinates(text, harbour), None, "{text}");
        }
    }
}
