//! The symmetrised segment-path distance (SSPD) of Besse, Guillouet, Loubes and Royer, between
//! every two trips.
//!
//! SPD(A, B) is the mean distance from A's fixes to the nearest segment of B, and SSPD is the mean
//! of SPD(A, B) and SPD(B, A). A trip of one fix counts as a segment of no length.

mod kernel;
mod outline;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::ops::Range;

use rayon::prelude::*;

use super::{Matrix, sampling};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::LatLon;
use kernel::{Bundle, LANES, Path, Real};
use outline::{Outline, Outlines};

/// Trips with more fixes fill a vector's lanes by themselves.
const SHORT_TRIP_FIXES: usize = 96;

/// SSPD in metres between any two trips, or any two of a sample if they are too many.
pub struct TripDistances {
    /// Ordered by the trips' number of fixes.
    matrix: Matrix,
    row_of_trip: Vec<Option<u32>>,
    outlines: Outlines,
    /// Where trips were simplified: no fix was moved farther than this.
    pub tolerance_m: Option<f64>,
}

impl TripDistances {
    pub fn new(trips: &[&[LatLon]], seed: u64, token: &CancelToken) -> Result<Self> {
        token.begin("Comparing trips", 0);
        let mut order = sampling::sample(trips.len(), seed);
        let (outlines, tolerance_m) = Outlines::new(trips, &order, token)?;
        let matrix = match &outlines {
            Outlines::Flat(outlines) => fill(outlines, &mut order, token)?,
            Outlines::InSpace(outlines) => fill(outlines, &mut order, token)?,
        };
        let mut row_of_trip = vec![None; trips.len()];
        (0..).zip(order).for_each(|(row, trip)| row_of_trip[trip] = Some(row));
        Ok(Self { matrix, row_of_trip, outlines, tolerance_m })
    }

    /// Whether the matrix has the trip.
    pub fn has(&self, trip: usize) -> bool {
        self.row_of_trip[trip].is_some()
    }

    /// Whether it has all trips.
    pub fn is_whole(&self) -> bool {
        self.matrix.size() == self.row_of_trip.len()
    }

    /// NaN unless the matrix has both.
    pub fn between_m(&self, a: usize, b: usize) -> f32 {
        let rows = self.row_of_trip[a].zip(self.row_of_trip[b]);
        rows.map_or(f32::NAN, |(a, b)| self.matrix.get(a as usize, b as usize))
    }

    /// The matrix of some trips, in the order given. Trips outside the sample are compared anew.
    pub fn among(&self, trips: &[usize], token: &CancelToken) -> Result<Matrix> {
        match (
            trips.iter().map(|&trip| self.row_of_trip[trip]).collect::<Option<Vec<_>>>(),
            &self.outlines,
        ) {
            (Some(rows), _) => self.matrix.part(&rows, token),
            (None, Outlines::Flat(outlines)) => afresh(outlines, trips, token),
            (None, Outlines::InSpace(outlines)) => afresh(outlines, trips, token),
        }
    }

    /// For each of any `trips`, the place of the nearest of the `candidates`.
    pub fn nearest(
        &self,
        trips: &[usize],
        candidates: &[usize],
        token: &CancelToken,
    ) -> Result<Vec<usize>> {
        match &self.outlines {
            Outlines::Flat(outlines) => nearest(outlines, trips, candidates, token),
            Outlines::InSpace(outlines) => nearest(outlines, trips, candidates, token),
        }
    }

    pub fn bytes(&self) -> usize {
        self.matrix.bytes() + self.outlines.bytes()
    }
}

/// Trips that are compared with others at once: up to [`LANES`] short ones, or a long one.
struct Team<T, const D: usize> {
    bundle: Bundle<T, D>,
    paths: Vec<Path<T, D>>,
}

impl<T: Real, const D: usize> Team<T, D> {
    fn new(outlines: &[Outline<T, D>], trips: &[usize]) -> Self {
        let fixes: Vec<_> = trips.iter().map(|&trip| &outlines[trip].fixes[..]).collect();
        let paths = trips.iter().map(|&trip| Path::new(&outlines[trip].corners)).collect();
        Self { bundle: Bundle::new(&fixes), paths }
    }

    /// Gives SSPD between a trip of this team and one of the `other`, by their places.
    fn against(&self, other: &Self) -> impl Fn(usize, usize) -> f32 {
        let (mut there, mut back) = ([[0.0; LANES]; LANES], [[0.0; LANES]; LANES]);
        kernel::mean_distances(&self.bundle, &other.paths, &mut there);
        kernel::mean_distances(&other.bundle, &self.paths, &mut back);
        move |a, b| (there[b][a] + back[a][b]) / 2.0
    }
}

/// Sorts `trips` by length, and divides them into teams.
fn line_up<T, const D: usize>(
    outlines: &[Outline<T, D>],
    trips: &mut [usize],
) -> Vec<Range<usize>> {
    trips.sort_by_key(|&trip| outlines[trip].fixes.len());
    let short = trips.partition_point(|&trip| outlines[trip].fixes.len() <= SHORT_TRIP_FIXES);
    let across = (0..short).step_by(LANES).map(|first| first..short.min(first + LANES));
    across.chain((short..trips.len()).map(|row| row..row + 1)).collect()
}

/// The matrix of a few `trips`, on one thread, as a stage under a parallel iterator must be.
fn afresh<T: Real, const D: usize>(
    outlines: &[Outline<T, D>],
    trips: &[usize],
    token: &CancelToken,
) -> Result<Matrix> {
    let (places, mut order): (HashMap<_, _>, _) = (trips.iter().zip(0..).collect(), trips.to_vec());
    let rows = line_up(outlines, &mut order);
    let team = |rows: Range<usize>| {
        let own: Vec<usize> = order[rows.clone()].iter().map(|trip| places[trip]).collect();
        (Team::new(outlines, &order[rows]), own)
    };
    let (teams, mut matrix): (Vec<_>, _) =
        (rows.into_iter().map(team).collect(), Matrix::zeros(trips.len())?);
    for (number, (team, own)) in teams.iter().enumerate() {
        for (other, others) in &teams[..=number] {
            token.check()?;
            let apart_m = team.against(other);
            for (a, &row) in own.iter().enumerate() {
                for (b, &column) in others.iter().enumerate().filter(|&(_, &column)| column != row)
                {
                    matrix.cells[Matrix::place(row, column)] = apart_m(a, b);
                }
            }
        }
    }
    Ok(matrix)
}

fn nearest<T: Real, const D: usize>(
    outlines: &[Outline<T, D>],
    trips: &[usize],
    candidates: &[usize],
    token: &CancelToken,
) -> Result<Vec<usize>> {
    let (mut order, mut rivals) = (trips.to_vec(), candidates.to_vec());
    let rival_teams: Vec<_> = line_up(outlines, &mut rivals)
        .into_iter()
        .map(|rows| (Team::new(outlines, &rivals[rows.clone()]), &rivals[rows]))
        .collect();
    let places: HashMap<_, _> = candidates.iter().zip(0..).collect();
    let teams = line_up(outlines, &mut order);
    let of_team = |rows: Range<usize>| {
        let (team, mut best) =
            (Team::new(outlines, &order[rows.clone()]), [(f32::INFINITY, 0); LANES]);
        for (other, members) in &rival_teams {
            token.check()?;
            let apart_m = team.against(other);
            for (b, member) in members.iter().enumerate() {
                let place = places[member];
                for (a, best) in best[..rows.len()].iter_mut().enumerate() {
                    *best =
                        if (apart_m(a, b), place) < *best { (apart_m(a, b), place) } else { *best };
                }
            }
        }
        Ok(order[rows].iter().copied().zip(best.map(|(_, place)| place)).collect())
    };
    let found: Vec<Vec<_>> = teams.into_par_iter().map(of_team).collect::<Result<_>>()?;
    let mut place_of_trip = vec![0; outlines.len()];
    found.into_iter().flatten().for_each(|(trip, place)| place_of_trip[trip] = place);
    Ok(trips.iter().map(|&trip| place_of_trip[trip]).collect())
}

/// The matrix of `trips`, which it sorts into the order of its rows.
fn fill<T: Real, const D: usize>(
    outlines: &[Outline<T, D>],
    trips: &mut [usize],
    token: &CancelToken,
) -> Result<Matrix> {
    let rows = line_up(outlines, trips);
    let team =
        |rows: &Range<usize>| token.check().map(|()| Team::new(outlines, &trips[rows.clone()]));
    let teams = rows.par_iter().map(team).collect::<Result<Vec<_>>>()?;

    let mut matrix = Matrix::zeros(trips.len())?;
    let mut rest = &mut matrix.cells[..];
    let cells_of =
        |rows: &Range<usize>| Matrix::row_start(rows.end) - Matrix::row_start(rows.start);
    let strips: Vec<_> =
        rows.iter().filter_map(|rows| rest.split_off_mut(..cells_of(rows))).collect();
    let work = |rows: &Range<usize>| {
        trips[rows.clone()].iter().map(|&trip| outlines[trip].fixes.len()).sum::<usize>()
    };
    let sizes: Vec<_> = rows.iter().map(work).collect();
    token.begin(
        "Comparing trips",
        (0..rows.len()).map(|i| sizes[i] * sizes[..=i].iter().sum::<usize>()).sum(),
    );

    // The longest strips first, handed out one by one, so that the cores finish together.
    strips.into_iter().enumerate().rev().par_bridge().try_for_each(|(i, strip)| {
        for j in 0..=i {
            let apart_m = teams[i].against(&teams[j]);
            for (a, row) in rows[i].clone().enumerate() {
                let start = Matrix::row_start(row) - Matrix::row_start(rows[i].start);
                let cells = &mut strip[start + rows[j].start..start + rows[j].end.min(row)];
                cells.iter_mut().enumerate().for_each(|(b, cell)| *cell = apart_m(a, b));
            }
            token.advance(sizes[i] * sizes[j])?;
        }
        Ok(())
    })?;
    Ok(matrix)
}
