use proptest::prelude::*;

use super::*;
use crate::analysis::routes::Reads;
use crate::geo::Plane;
use crate::property_tests;

const SSPD: &Criterion = Criterion::SSPD;

/// The definition, on a plane laid anew at every fix: the oracle for trips near each other.
fn plain_spd_m(from: &[LatLon], to: &[LatLon]) -> f64 {
    let nearest_m = |&fix: &LatLon| {
        let plane = Plane::at(fix);
        let corners: Vec<_> = to.iter().chain(to.last()).map(|p| plane.project(p.xyz())).collect();
        let to_segment_m = |&[[x, y], [next_x, next_y]]: &[[f64; 2]; 2]| {
            let (dx, dy) = (next_x - x, next_y - y);
            let share = (-(x * dx + y * dy) / (dx * dx + dy * dy).max(1e-12)).clamp(0.0, 1.0);
            (x + share * dx).hypot(y + share * dy)
        };
        corners.array_windows().map(to_segment_m).fold(f64::INFINITY, f64::min)
    };
    from.iter().map(nearest_m).sum::<f64>() / from.len() as f64
}

pub(super) fn distances(by: &Criterion, trips: &[Vec<LatLon>]) -> TripDistances {
    let Reads::Paths(compare) = by.reads else { panic!("{by:?} compares no paths") };
    compare(&Vec::from_iter(trips.iter().map(Vec::as_slice)), 0, &CancelToken::default()).unwrap()
}

/// Steps in metres, with repeats, in trips short and long enough for every path through the kernel.
fn walk() -> impl Strategy<Value = Vec<[f64; 2]>> {
    let step = || prop_oneof![1 => Just([0.0; 2]), 6 => [-150.0..200.0, -150.0..200.0]];
    prop_oneof![6 => prop::collection::vec(step(), 1..12), 1 => prop::collection::vec(step(), 50..170)]
}

/// Holds a distance to its `definition` on seeded walks, both on a plane and in space.
pub(super) fn assert_agrees(by: &Criterion, definition: fn(&[LatLon], &[LatLon]) -> f64) {
    proptest!(property_tests(16), |(walks in prop::collection::vec(walk(), 1..40), two_continents: bool)| {
        let plane = Plane::at(LatLon::new(65.0, 180.0));
        let step = |at: &mut [f64; 2], step: &[f64; 2]| {
            *at = [at[0] + step[0], at[1] + step[1]];
            Some(plane.unproject(*at))
        };
        let mut trips: Vec<Vec<_>> = walks.iter().map(|walk| walk.iter().scan([0.0; 2], step).collect()).collect();
        trips.extend(two_continents.then(|| vec![LatLon::new(-30.0, 20.0)]));
        let found = distances(by, &trips);
        for (a, b) in (0..walks.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let (found_m, wanted_m) = (f64::from(found.between_m(a, b)), definition(&trips[a], &trips[b]));
            prop_assert!((found_m - wanted_m).abs() < 0.01 + 1e-5 * wanted_m, "{found_m} m, not {wanted_m} m");
        }
    });
}

#[test]
fn sspd_agrees_with_the_definition() {
    assert_agrees(SSPD, |a, b| (plain_spd_m(a, b) + plain_spd_m(b, a)) / 2.0);
}

#[test]
fn parallel_trips_111_m_apart() {
    let along = |lat| (0..5).map(|i| LatLon::new(lat, f64::from(i) * 0.001)).collect();
    assert_eq!(distances(SSPD, &[along(10.0), along(10.001)]).between_m(0, 1).round(), 111.0);
}

#[test]
fn follows_the_surface_between_continents() {
    let (beijing, seattle) = (LatLon::new(39.9, 116.4), LatLon::new(47.6, -122.3));
    let flight = vec![beijing, beijing.towards(seattle, 0.4), seattle];
    let found = distances(SSPD, &[vec![beijing], vec![seattle], flight, vec![beijing, seattle]]);
    assert!((f64::from(found.between_m(0, 1)) / beijing.distance_m(seattle) - 1.0).abs() < 1e-6);
    assert!(found.between_m(2, 3) < 0.1);
}

#[test]
fn simplifying_moves_no_distance_by_more_than_twice_the_tolerance() {
    let plane = Plane::at(LatLon::new(40.0, 116.0));
    // It lingers at its start, which the fixes that stay must still weigh.
    let wave = |north_m: f64| -> Vec<_> {
        let along = (0..400).map(|step| f64::from(step).powi(3) / 20_000.0);
        along
            .map(|m| plane.unproject([m, north_m * m / 3000.0 + 40.0 * (m / 50.0).sin()]))
            .collect()
    };
    let trips = [wave(0.0), wave(2000.0)];
    let paths = trips.each_ref().map(Vec::as_slice);
    assert!(paths.iter().all(|trip| outline::simplified(trip, Some(50.0)).count() < 100));
    let (flat, token) = (|fix: LatLon| plane.project(fix.xyz()), CancelToken::default());
    let simplified = Batches::<sspd::Sspd, _, _>::boxed(&paths, flat, Some(50.0), &token).unwrap();
    let found_m = simplified.matrix(&[0, 1], false, &token).unwrap().0.get(0, 1);
    assert!((found_m - distances(SSPD, &trips).between_m(0, 1)).abs() <= 100.0, "{found_m}");
}

#[test]
fn a_trip_outside_the_sample_finds_its_nearest() {
    let along = |number: usize| {
        let lat = 10.0 + (number % 3) as f64 * 0.1 + number as f64 * 1e-6;
        (0..50 + number % 70).map(|i| LatLon::new(lat, i as f64 * 1e-5)).collect()
    };
    for &by in ALL {
        let (found, token) = (distances(by, &Vec::from_iter((0..300).map(along))), <_>::default());
        let others: Vec<_> = (0..300).filter(|&trip| !found.has(trip)).collect();
        assert_eq!(others.len(), 200);
        let matrix = found.among(&others[..40], &token).unwrap();
        let whole = distances(by, &Vec::from_iter(others[..40].iter().copied().map(along)));
        let error = |a, b| (matrix.get(a, b) - whole.between_m(a, b)) / (1e3 + matrix.get(a, b));
        assert!((0..40).all(|a| (0..a).all(|b| error(a, b).abs() < 2e-4)), "{by:?}");
        let roads: Vec<_> = others.iter().map(|trip| trip % 3).collect();
        assert_eq!(found.paths.nearest(&others, &[120, 1, 50], &token).unwrap(), roads, "{by:?}");
    }
}
