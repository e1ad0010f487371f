//! What marks the places of the real harbour: outlines, colours and names.

use georust::{Area, Intersects, LineString, Point, Polygon, Validation};
use whither::scene::places::{PlaceMap, PlaceMarks};
use whither::{CancelToken, Data, Method, Options, Per};

fn harbour() -> Data {
    Data::open_with(&["sample:harbour"], &Options::default(), &CancelToken::default()).unwrap()
}

fn dbscan(eps_m: f64, min_pts: usize) -> Method {
    Method::Dbscan { eps_m, min_pts, per: Per::All }
}

#[test]
fn an_outline_is_a_valid_ring_around_all_its_fixes_that_hugs_a_strip() {
    let data = harbour();
    let found = data.analysis().places(dbscan(60.0, 20)).unwrap();
    let marks = PlaceMarks::new(data.analysis(), &found, &[]).unwrap();
    let ring =
        |place| LineString::from_iter(marks.ring(place).into_iter().map(|at| (at.lon, at.lat)));
    let polygons: Vec<_> =
        (0..found.places.len()).map(|place| Polygon::new(ring(place), Vec::new())).collect();
    for (place, polygon) in polygons.iter().enumerate() {
        assert!(polygon.is_valid() && polygon.signed_area() > 0.0, "place {place}");
    }
    for (fix, at) in data.positions().iter().enumerate().step_by(7) {
        let place = found.clustering.place_of(fix);
        assert!(
            place.is_none_or(|place| polygons[place].intersects(&Point::new(at.lon, at.lat))),
            "fix {fix}"
        );
    }
    let convex = georust::ConvexHull::convex_hull(&polygons[0]);
    assert!(found.places[0].is_strip() && polygons[0].signed_area() < convex.signed_area() / 2.0);
}

#[test]
fn a_spot_has_one_colour_on_both_sides_whichever_side_moves() {
    let data = harbour();
    let mut last: Option<[PlaceMap; 2]> = None;
    for methods in [[(20.0, 50), (30.0, 50)], [(24.0, 50), (30.0, 50)], [(24.0, 30), (30.0, 30)]] {
        let methods = methods.map(|(eps_m, min_pts)| dbscan(eps_m, min_pts));
        let before = [0, 1].map(|side| last.as_ref().map(|maps| &maps[side]));
        let maps =
            [0, 1].map(|side| match before[side].filter(|map| map.found.method == methods[side]) {
                Some(map) => PlaceMap::new(map.found.clone(), [map]),
                None => PlaceMap::of_side(data.analysis(), methods, before, side).unwrap(),
            });
        // The share of the fixes that two maps keep which have one colour in both.
        let agreement = |a: &PlaceMap, b: &PlaceMap| {
            let hue = |map: &PlaceMap, fix| {
                map.found.clustering.place_of(fix).map(|place| map.hues.0[place])
            };
            let pairs: Vec<_> = (0..data.positions().len())
                .filter_map(|fix| hue(a, fix).zip(hue(b, fix)))
                .collect();
            pairs.iter().filter(|(a, b)| a == b).count() as f64 / pairs.len() as f64
        };
        assert!(agreement(&maps[0], &maps[1]) > 0.8, "{methods:?}");
        assert!(before[0].is_none_or(|old| agreement(old, &maps[0]) > 0.8), "{methods:?}");
        last = Some(maps);
    }
}

#[test]
fn every_place_keeps_the_name_that_it_was_given_also_where_places_overlap() {
    let data = harbour().with(&Options::default().set("epsilon", "20").unwrap()).unwrap();
    let analysis = data.analysis();
    let found = analysis.places(data.method(whither::PlaceMethod::DDbscan).unwrap()).unwrap();
    let (unnamed, mut names) = (PlaceMarks::new(analysis, &found, &[]).unwrap(), Vec::new());
    (0..found.places.len()).for_each(|place| unnamed.rename(place, &place.to_string(), &mut names));
    let marks = PlaceMarks::new(analysis, &found, &names).unwrap();
    assert!(marks.iter().all(|mark| mark.name == Some(mark.number.to_string())));
    marks.rename(3, " ", &mut names);
    assert_eq!(PlaceMarks::new(analysis, &found, &names).unwrap().name(3), None);
}
