//! How the window first shows each sample: at values and on ground where the two methods differ.

use super::places::PlaceName;
use super::{Camera, View, Workspace};
use crate::analysis::places::PlaceSettings;
use crate::geo::{Aspect, LatLon};
use crate::import::Sample;

/// Ferry landings and berths, each with its latitude and longitude.
const HARBOUR_NAMES: [(&str, f64, f64); 12] = [
    ("Pier 11", 40.7033, -74.0057),
    ("Whitehall", 40.7003, -74.0128),
    ("Brookfield Place", 40.7149, -74.0179),
    ("Dumbo", 40.7037, -73.9958),
    ("Paulus Hook", 40.7139, -74.0319),
    ("Navy Yard", 40.7039, -73.9765),
    ("East 34th Street", 40.7444, -73.9703),
    ("Midtown", 40.7610, -74.0041),
    ("Hoboken", 40.7349, -74.0262),
    ("Red Hook", 40.6817, -74.0126),
    ("Greenpoint", 40.7313, -73.9637),
    ("St. George", 40.6445, -74.0715),
];
const CITY_NAMES: [(&str, f64, f64); 2] =
    [("Traffic light", -29.92448, -71.26812), ("A commuter", -29.90333, -71.25344)];

/// Values that the user has set stay.
pub fn showcase(sample: Sample, places: &mut PlaceSettings, view: &mut View) {
    let (centre, zoom, names) = match sample {
        Sample::Harbour => (LatLon::new(40.7130, -74.0035), 12.7, &HARBOUR_NAMES[..]),
        Sample::City => (LatLon::new(-29.9150, -71.2560), 13.3, &CITY_NAMES[..]),
    };
    if sample == Sample::Harbour && *places == PlaceSettings::default() {
        // Both then give a ship at rest about the same radius, and only D-DBSCAN shrinks it with speed.
        (places.eps_m, places.epsilon_m2ps, places.min_pts) = (Some(40.0), Some(20.0), Some(20));
    }
    let named = |&(name, lat, lon): &(&str, f64, f64)| PlaceName {
        name: name.into(),
        position: LatLon::new(lat, lon),
        reach_m: 120.0,
        fixes: 1000,
    };
    let aspect = Aspect::Normal;
    view.camera = Some(Camera { centre: aspect.project(centre), zoom, aspect });
    (view.workspace, view.place_names) = (Workspace::Places, names.iter().map(named).collect());
}
