//! Trips as a distance sees them: flat or in space, and simplified if comparing them whole would take hours.

use rayon::prelude::*;

use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::{LatLon, Plane, squared_chord_m2};
use crate::memory;
use crate::numbers::counted;

/// Within this of its middle, data is flat to 0.03% and `f32` resolves 2 cm.
const FLAT_RADIUS_M: f64 = 200_000.0;
/// Trips with no more fixes than this on average are never simplified.
const LONG_TRIP_FIXES: usize = 200;
/// In fixes times segments: about a minute on two cores.
pub(super) const MOST_WORK: f64 = 1e12;
/// About a receiver's own error. A distance may give up finer detail for less work than that.
const FINE_M: f64 = 20.0;
/// How many times slower the work is in space.
const COST_IN_SPACE: f64 = 4.0;
const TOLERANCES_M: [f64; 10] = [2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0, 2000.0];
/// The trips from which the work at a tolerance is estimated.
const PROBES: usize = 1000;

/// A trip's fixes in metres, each with its share of those that the trip had.
pub(super) type Outline<T, const D: usize> = [([T; D], f32)];

/// The plane of trips that all lie near their middle.
pub(super) fn plane(trips: &[&[LatLon]], token: &CancelToken) -> Option<Plane> {
    let middle = LatLon::mean(trips.iter().map(|trip| trip[0]));
    let (plane, middle) = (Plane::at(middle), middle.xyz());
    let is_near = |fix: &LatLon| squared_chord_m2(fix.xyz(), middle) <= FLAT_RADIUS_M.powi(2);
    trips.par_iter().all(|trip| token.check().is_ok() && trip.iter().all(is_near)).then_some(plane)
}

/// The least that brings the `work` on the trips `compared` within bounds, unless none is needed.
pub(super) fn tolerance_m(
    trips: &[&[LatLon]],
    compared: &[usize],
    is_flat: bool,
    (work, most_fine_work): (fn(&[usize]) -> f64, f64),
    token: &CancelToken,
) -> Result<Option<f64>> {
    let cost = if is_flat { 1.0 } else { COST_IN_SPACE };
    let is_quick = |lengths: Vec<usize>, tolerance_m: f64| {
        let most = if tolerance_m < FINE_M { most_fine_work } else { MOST_WORK };
        cost * work(&lengths) * (compared.len() as f64 / lengths.len() as f64).powi(2) <= most
    };
    let whole: Vec<_> = compared.iter().map(|&trip| trips[trip].len()).collect();
    if whole.iter().sum::<usize>() <= LONG_TRIP_FIXES * whole.len() || is_quick(whole, 0.0) {
        let fixes: usize = trips.iter().map(|trip| trip.len()).sum();
        let job = || format!("Comparing trips of {}", counted(fixes, "fix"));
        memory::need(fixes * if is_flat { 60 } else { 160 }, job, memory::FEWER_FIXES)?;
        return Ok(None);
    }
    for tolerance_m in TOLERANCES_M {
        token.check()?;
        let probes = compared.par_iter().step_by(compared.len().div_ceil(PROBES));
        let lengths = probes.map(|&trip| simplified(trips[trip], Some(tolerance_m)).count());
        if is_quick(lengths.collect(), tolerance_m) {
            return Ok(Some(tolerance_m));
        }
    }
    Ok(TOLERANCES_M.last().copied())
}

/// Each fix that stays stands for those that follow within the tolerance, and has their share.
pub(super) fn simplified(
    trip: &[LatLon],
    tolerance_m: Option<f64>,
) -> impl Iterator<Item = (LatLon, f32)> {
    let mut rest = trip;
    std::iter::from_fn(move || {
        let (&first, others) = rest.split_first()?;
        let near = |tolerance_m| {
            others.iter().take_while(|&&fix| first.distance_m(fix) <= tolerance_m).count()
        };
        let count = 1 + tolerance_m.map_or(0, near);
        rest = &rest[count..];
        Some((first, count as f32 / trip.len() as f32))
    })
}
