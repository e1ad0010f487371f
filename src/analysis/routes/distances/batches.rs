//! Comparing many trips: those of like length go into batches, and batch meets batch.

use std::marker::PhantomData;

use rayon::prelude::*;

use super::lanes::{LANES, Real};
use super::outline::{Outline, simplified};
use super::{Matrix, PathDistance};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::LatLon;

/// All trips' paths under one distance, whether on a plane or in space.
pub trait Paths: Send + Sync {
    /// The matrix of `trips`, and the row of each. Unless it `is_whole_job`, it shows no progress
    /// and keeps to one thread, as a stage under a parallel iterator must.
    fn matrix(&self, trips: &[usize], is_whole_job: bool, token: &CancelToken) -> Result<Rows>;
    /// For each of `trips`, the place of the nearest of the `others`.
    fn nearest(&self, trips: &[usize], others: &[usize], token: &CancelToken)
    -> Result<Vec<usize>>;
    fn bytes(&self) -> usize;
}

type Rows = (Matrix, Vec<u32>);

pub(super) struct Batches<M, T, const D: usize> {
    outlines: Vec<Box<Outline<T, D>>>,
    tolerance_m: f64,
    distance: PhantomData<fn() -> M>,
}

impl<M: PathDistance, T: Real, const D: usize> Batches<M, T, D> {
    pub fn boxed(
        trips: &[&[LatLon]],
        project: impl Fn(LatLon) -> [T; D] + Sync,
        tolerance_m: Option<f64>,
        token: &CancelToken,
    ) -> Result<Box<dyn Paths>> {
        let outline = |trip: &&[LatLon]| {
            let fixes = simplified(trip, tolerance_m).map(|(fix, share)| (project(fix), share));
            token.check().map(|()| fixes.collect())
        };
        let outlines = trips.par_iter().map(outline).collect::<Result<_>>()?;
        let tolerance_m = tolerance_m.unwrap_or(0.0);
        Ok(Box::new(Self { outlines, tolerance_m, distance: PhantomData }))
    }

    /// For each batch, the places in `trips` of its members. The shortest come first.
    fn divide(&self, trips: &[usize]) -> Vec<Vec<usize>> {
        let length = |&place: &usize| self.outlines[trips[place]].len();
        let mut places: Vec<_> = (0..trips.len()).collect();
        places.sort_by_key(length);
        let short = places.partition_point(|place| length(place) <= M::MOST_FIXES_IN_A_LANE);
        places[..short].chunks(LANES).chain(places[short..].chunks(1)).map(Vec::from).collect()
    }

    fn batch(&self, trips: &[usize], places: &[usize]) -> M::Batch<T, D> {
        let members: Vec<_> = places.iter().map(|&place| &*self.outlines[trips[place]]).collect();
        M::batch(&members, self.tolerance_m)
    }
}

impl<M: PathDistance, T: Real, const D: usize> Paths for Batches<M, T, D> {
    fn matrix(&self, trips: &[usize], is_whole_job: bool, token: &CancelToken) -> Result<Rows> {
        let members = self.divide(trips);
        let batch = |places: &Vec<usize>| token.check().map(|()| self.batch(trips, places));
        let fixes = |places: &Vec<usize>| -> usize {
            places.iter().map(|&place| self.outlines[trips[place]].len()).sum()
        };
        let sizes: Vec<_> = members.iter().map(fixes).collect();
        let batches: Vec<_> = if is_whole_job {
            let work = (0..sizes.len()).map(|i| sizes[i] * sizes[..=i].iter().sum::<usize>());
            token.begin("Comparing trips", work.sum());
            members.par_iter().map(batch).collect::<Result<_>>()?
        } else {
            members.iter().map(batch).collect::<Result<_>>()?
        };
        let fill = |(i, mut rows): (usize, Vec<&mut [f32]>)| {
            let mut column = 0;
            for j in 0..=i {
                let apart_m = M::between([&batches[i], &batches[j]], token);
                token.advance(if is_whole_job { sizes[i] * sizes[j] } else { 0 })?;
                for (row, apart_m) in rows.iter_mut().zip(&apart_m) {
                    let cells = row[column..].iter_mut().zip(&apart_m[..members[j].len()]);
                    cells.for_each(|(cell, &apart_m)| *cell = apart_m);
                }
                column += members[j].len();
            }
            Ok(())
        };
        let mut matrix = Matrix::zeros(trips.len())?;
        let strips = members
            .iter()
            .scan(matrix.rows_mut(), |rows, places| Some(rows.take(places.len()).collect()));
        // The longest strips first, handed out one by one, so that the cores finish together.
        let mut strips = strips.collect::<Vec<_>>().into_iter().enumerate().rev();
        if is_whole_job {
            strips.par_bridge().try_for_each(fill)?
        } else {
            strips.try_for_each(fill)?
        }
        let mut rows = vec![0; trips.len()];
        members.concat().into_iter().zip(0..).for_each(|(place, row)| rows[place] = row);
        Ok((matrix, rows))
    }

    fn nearest(
        &self,
        trips: &[usize],
        others: &[usize],
        token: &CancelToken,
    ) -> Result<Vec<usize>> {
        let with_batch = |places: Vec<usize>| (self.batch(others, &places), places);
        let candidates: Vec<_> = self.divide(others).into_iter().map(with_batch).collect();
        let of_batch = |own: Vec<usize>| {
            let (batch, mut best) = (self.batch(trips, &own), vec![(f32::INFINITY, 0); own.len()]);
            for (other, places) in &candidates {
                let apart_m = M::between([&batch, other], token);
                token.check()?;
                for (a, best) in best.iter_mut().enumerate() {
                    let all = places.iter().enumerate().map(|(b, &place)| (apart_m[a][b], place));
                    *best = all.fold(*best, |best, next| if next < best { next } else { best });
                }
            }
            Ok(own.into_iter().zip(best).collect())
        };
        let found: Result<Vec<Vec<_>>> = self.divide(trips).into_par_iter().map(of_batch).collect();
        let mut nearest = vec![0; trips.len()];
        found?.into_iter().flatten().for_each(|(own, (_, place))| nearest[own] = place);
        Ok(nearest)
    }

    fn bytes(&self) -> usize {
        self.outlines.iter().map(|outline| size_of_val(&**outline)).sum()
    }
}
