//! Trips as SSPD sees them: flat or in space, and simplified if comparing them whole would take hours.

use rayon::prelude::*;

use super::kernel::cost_of_path;
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::{LatLon, Plane, Xyz, squared_chord_m2};
use crate::memory;
use crate::numbers::counted;

/// Within this of its middle, data is flat to 0.03% and `f32` resolves 2 cm.
const FLAT_RADIUS_M: f64 = 200_000.0;
/// A chord of this length dips 8 cm below the surface.
const LONGEST_CHORD_M: f64 = 2000.0;
/// Trips with no more fixes than this on average are never simplified.
const LONG_TRIP_FIXES: usize = 200;
/// In fixes times segments: about a minute on two cores.
const MOST_WORK: f64 = 1e12;
/// How many times slower the work is in space.
const COST_IN_SPACE: f64 = 4.0;
const TOLERANCES_M: [f64; 10] = [2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1000.0, 2000.0];
/// The trips from which the work at a tolerance is estimated.
const PROBES: usize = 1000;

pub(super) struct Outline<T, const D: usize> {
    /// Each with its share of the trip's fixes.
    pub fixes: Vec<([T; D], f32)>,
    pub corners: Vec<[T; D]>,
}

pub(super) enum Outlines {
    Flat(Vec<Outline<f32, 2>>),
    InSpace(Vec<Outline<f64, 3>>),
}

impl Outlines {
    /// Of all `trips`, with the tolerance that is needed for the matrix of those `compared`.
    pub fn new(
        trips: &[&[LatLon]],
        compared: &[usize],
        token: &CancelToken,
    ) -> Result<(Self, Option<f64>)> {
        let middle = LatLon::mean(trips.iter().map(|trip| trip[0]));
        let (plane, middle) = (Plane::at(middle), middle.xyz());
        let is_near =
            |position: &LatLon| squared_chord_m2(position.xyz(), middle) <= FLAT_RADIUS_M.powi(2);
        let is_flat =
            trips.par_iter().all(|trip| token.check().is_ok() && trip.iter().all(is_near));
        let tolerance_m =
            tolerance_m(trips, compared, if is_flat { 1.0 } else { COST_IN_SPACE }, token)?;
        if tolerance_m.is_none() {
            let fixes: usize = trips.iter().map(|trip| trip.len()).sum();
            let job = || format!("Comparing trips of {}", counted(fixes, "fix"));
            memory::need(fixes * if is_flat { 60 } else { 160 }, job, memory::FEWER_FIXES)?;
        }
        let flat = |trip: &&[LatLon]| {
            let on_plane = |(position, share): (LatLon, _)| {
                (plane.project(position.xyz()).map(|m| m as f32), share)
            };
            let fixes: Vec<_> = thinned(trip, tolerance_m).map(on_plane).collect();
            token
                .check()
                .map(|()| Outline { corners: fixes.iter().map(|fix| fix.0).collect(), fixes })
        };
        let in_space = |trip: &&[LatLon]| {
            let (kept, shares): (Vec<_>, Vec<_>) = thinned(trip, tolerance_m).unzip();
            let fixes = kept.iter().map(|position| position.xyz()).zip(shares).collect();
            token.check().map(|()| Outline { fixes, corners: on_the_surface(&kept, tolerance_m) })
        };
        let outlines = match is_flat {
            true => Self::Flat(trips.par_iter().map(flat).collect::<Result<_>>()?),
            false => Self::InSpace(trips.par_iter().map(in_space).collect::<Result<_>>()?),
        };
        Ok((outlines, tolerance_m))
    }

    pub fn bytes(&self) -> usize {
        fn of<T, const D: usize>(outlines: &[Outline<T, D>]) -> usize {
            outlines
                .iter()
                .map(|one| size_of_val(&one.fixes[..]) + size_of_val(&one.corners[..]))
                .sum()
        }
        match self {
            Self::Flat(outlines) => of(outlines),
            Self::InSpace(outlines) => of(outlines),
        }
    }
}

/// The least that brings the work within bounds, unless none is needed.
fn tolerance_m(
    trips: &[&[LatLon]],
    compared: &[usize],
    cost: f64,
    token: &CancelToken,
) -> Result<Option<f64>> {
    let work = |lengths: Vec<usize>| {
        let (fixes, paths): (usize, usize) =
            (lengths.iter().sum(), lengths.iter().map(|&n| cost_of_path(n)).sum());
        cost * fixes as f64 * paths as f64 * (compared.len() as f64 / lengths.len() as f64).powi(2)
    };
    let whole: Vec<_> = compared.iter().map(|&trip| trips[trip].len()).collect();
    if whole.iter().sum::<usize>() <= LONG_TRIP_FIXES * whole.len() || work(whole) <= MOST_WORK {
        return Ok(None);
    }
    for tolerance_m in TOLERANCES_M.map(Some) {
        token.check()?;
        let probes = compared.par_iter().step_by(compared.len().div_ceil(PROBES));
        if work(probes.map(|&trip| thinned(trips[trip], tolerance_m).count()).collect())
            <= MOST_WORK
        {
            return Ok(tolerance_m);
        }
    }
    Ok(TOLERANCES_M.last().copied())
}

/// Each fix that stays stands for those that follow within the tolerance, and has their share.
pub(super) fn thinned(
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

/// A trip's points, with more along the great circle wherever a chord would cut under it.
fn on_the_surface(trip: &[LatLon], tolerance_m: Option<f64>) -> Vec<Xyz> {
    // Ten tolerances dip under a two-hundredth of one.
    let longest_m = LONGEST_CHORD_M.max(10.0 * tolerance_m.unwrap_or(0.0));
    let along = |&[from, to]: &[LatLon; 2]| {
        let parts = (from.distance_m(to) / longest_m).ceil().max(1.0);
        (1..parts as usize)
            .map(move |part| from.towards(to, part as f64 / parts).xyz())
            .chain([to.xyz()])
    };
    [trip[0].xyz()].into_iter().chain(trip.array_windows().flat_map(along)).collect()
}
