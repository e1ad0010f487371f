//! Distances between trips' paths. A distance is a file here and a line in the list below.

mod batches;
mod coupling;
mod lanes;
mod outline;
#[cfg(test)]
mod tests;

use super::{Criterion, Matrix, sampling};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::LatLon;
use crate::numbers::length;
use batches::{Batches, Paths};
use lanes::{Lanes, Real};
use outline::Outline;

/// Declares each file as a module, and lists its `CRITERION`.
macro_rules! list {
    ($($file:ident,)*) => {
        $(pub(super) mod $file;)*
        pub(super) const ALL: &[&Criterion] = &[$(&$file::CRITERION),*];
    };
}

list! {
    sspd,
    frechet,
    dtw,
}

/// A distance in metres between two paths, computed for two batches of up to 16 trips at once.
trait PathDistance: 'static {
    /// A trip with more fixes is a batch by itself.
    const MOST_FIXES_IN_A_LANE: usize;
    /// A sentence on what simplifying to within a tolerance does to the distance.
    const WHEN_SIMPLIFIED: &str;
    /// The most work that it spends on detail within a receiver's error.
    const MOST_FINE_WORK: f64 = outline::MOST_WORK;
    type Batch<T: Real, const D: usize>: Send + Sync;

    /// What the matrix of trips with these numbers of fixes takes, in fixes times segments.
    fn work(lengths: &[usize]) -> f64;

    /// The `trips` come shortest first. `tolerance_m` is 0 unless they were simplified.
    fn batch<T: Real, const D: usize>(
        trips: &[&Outline<T, D>],
        tolerance_m: f64,
    ) -> Self::Batch<T, D>;

    /// The distance from each trip of the first batch to each of the second, by their places.
    /// Within one batch only those to earlier trips are read, and once it is cancelled, none.
    fn between<T: Real, const D: usize>(
        batches: [&Self::Batch<T, D>; 2],
        token: &CancelToken,
    ) -> Lanes<Lanes<f32>>;
}

/// One distance between any two trips, or any two of a sample if they are too many.
pub struct TripDistances {
    /// Ordered by the trips' number of fixes.
    matrix: Matrix,
    row_of_trip: Vec<Option<u32>>,
    pub(super) paths: Box<dyn Paths>,
    /// A sentence, if the trips were simplified.
    pub approximation: Option<String>,
}

impl TripDistances {
    fn new<M: PathDistance>(trips: &[&[LatLon]], seed: u64, token: &CancelToken) -> Result<Self> {
        token.begin("Comparing trips", 0);
        let (sample, plane) = (sampling::sample(trips.len(), seed), outline::plane(trips, token));
        let work = (M::work as _, M::MOST_FINE_WORK);
        let tolerance_m = outline::tolerance_m(trips, &sample, plane.is_some(), work, token)?;
        let paths = if let Some(plane) = plane {
            let flat = |position: LatLon| plane.project(position.xyz()).map(|m| m as f32);
            Batches::<M, _, _>::boxed(trips, flat, tolerance_m, token)?
        } else {
            Batches::<M, _, _>::boxed(trips, LatLon::xyz, tolerance_m, token)?
        };
        let (matrix, rows) = paths.matrix(&sample, true, token)?;
        let mut row_of_trip = vec![None; trips.len()];
        sample.into_iter().zip(rows).for_each(|(trip, row)| row_of_trip[trip] = Some(row));
        let approximation = tolerance_m.map(length).map(|tolerance| {
            format!(
                "The trips were too long to compare whole, so they were simplified to within {tolerance}. {}",
                M::WHEN_SIMPLIFIED
            )
        });
        Ok(Self { matrix, row_of_trip, paths, approximation })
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
    #[inline]
    pub fn between_m(&self, a: usize, b: usize) -> f32 {
        let rows = self.row_of_trip[a].zip(self.row_of_trip[b]);
        rows.map_or(f32::NAN, |(a, b)| self.matrix.get(a as usize, b as usize))
    }

    /// Where a trip lies in the matrix. In this order, [`Self::among`] reads it from start to end.
    pub(super) fn row(&self, trip: usize) -> Option<u32> {
        self.row_of_trip[trip]
    }

    /// The matrix of some trips, in the order given. Trips outside the sample are compared anew.
    pub fn among(&self, trips: &[usize], token: &CancelToken) -> Result<Matrix> {
        if let Some(rows) = Option::<Vec<_>>::from_iter(trips.iter().map(|&t| self.row_of_trip[t]))
        {
            return self.matrix.part(&rows, token);
        }
        let (matrix, rows) = self.paths.matrix(trips, false, token)?;
        matrix.part(&rows, token)
    }

    pub fn bytes(&self) -> usize {
        self.matrix.bytes() + self.paths.bytes()
    }
}
