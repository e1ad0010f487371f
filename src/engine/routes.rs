//! The stages that cluster trips.

use rayon::prelude::*;

use super::{Engine, Staged};
use crate::analysis::routes::{
    Cluster, Criterion, Dendrogram, Dissimilarity, Reads, Routes, Step, Steps, TripDistances,
};
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::trajectory::Dataset;

impl Engine {
    /// A distance between all trips, or a sample. Folds and later steps read parts of this one matrix.
    pub fn distances(
        &self,
        data: &Staged<Dataset>,
        (by, seed): (&Criterion, u64),
        token: &CancelToken,
    ) -> Result<Staged<TripDistances>> {
        let Reads::Paths(compare) = by.reads else {
            return Err(Error::Bug(format!("{by:?} compares no paths")));
        };
        self.cache.get(
            data.key("distances").and((by.name, seed)),
            TripDistances::bytes,
            token,
            || {
                let trips: Vec<_> = data.trips().map(|trip| trip.positions).collect();
                token.timed("distances", || compare(&trips, seed, token))
            },
        )
    }

    /// Clusters the `trips` with these numbers.
    pub fn routes(
        &self,
        data: &Staged<Dataset>,
        trips: &[usize],
        (steps, seed): (&Steps, u64),
        token: &CancelToken,
    ) -> Result<Staged<Routes>> {
        need_trips(trips)?;
        let key = data.key("routes").and((trips, seed)).and_value(steps);
        let bytes = |routes: &Routes| {
            routes.levels.iter().map(|level| size_of_val(trips) + size_of_val(&level[..])).sum()
        };
        let routes = self.cache.get(key, bytes, token, || {
            let tree = |step: &Step, by: &Dissimilarity, trips: &[usize]| {
                let key = data.key("linkage").and((step.name(), trips, seed));
                let tree = self.cache.get(key, Dendrogram::bytes, token, || {
                    Dendrogram::new(by.among(trips, token)?, step.criterion.linkage, token)
                });
                Ok(tree?.shared())
            };
            let measures = self.dissimilarities(data, (steps, seed), token)?;
            token.begin("Clustering trips", 0);
            token.timed("linkage", || {
                Routes::new(data, trips, (steps, &measures), &tree, seed, token)
            })
        })?;
        routes.approximations.iter().for_each(|sentence| token.admit(sentence));
        Ok(routes)
    }

    /// The dissimilarity of each step.
    fn dissimilarities<'a>(
        &self,
        data: &'a Staged<Dataset>,
        (steps, seed): (&Steps, u64),
        token: &CancelToken,
    ) -> Result<Vec<Dissimilarity<'a>>> {
        let paths =
            |by| Ok(Dissimilarity::Paths(self.distances(data, (by, seed), token)?.shared()));
        let of_step = |step: &Step| match step.criterion.reads {
            Reads::Paths(_) => paths(step.criterion),
            Reads::Values(read) => read(step, data, token),
        };
        steps.0.iter().map(of_step).collect()
    }

    /// The cluster of the `routes`, made by `steps`, that each of the `others` belongs to.
    pub(super) fn own_clusters(
        &self,
        data: &Staged<Dataset>,
        routes: &Staged<Routes>,
        (steps, seed): (&Steps, u64),
        others: &[usize],
        token: &CancelToken,
    ) -> Result<Staged<Vec<usize>>> {
        let find = || {
            routes.own_clusters(others, &self.dissimilarities(data, (steps, seed), token)?, token)
        };
        self.cache.get(routes.key("own clusters").and(others), |_| size_of_val(others), token, find)
    }

    /// For each level, the mean [`Routes::distance`] between the trips of each of its clusters.
    pub fn spreads_m(
        &self,
        data: &Staged<Dataset>,
        routes: &Routes,
        seed: u64,
        token: &CancelToken,
    ) -> Result<Vec<Vec<f64>>> {
        let by =
            Dissimilarity::Paths(self.distances(data, (routes.distance, seed), token)?.shared());
        let of_level = |level: &Vec<Cluster>| {
            level.par_iter().map(|cluster| by.mean_within(&cluster.trips, token)).collect()
        };
        routes.levels.iter().map(of_level).collect()
    }
}

pub(super) fn need_trips(trips: &[usize]) -> Result<()> {
    if trips.is_empty() {
        return Err(Error::unsuitable(
            "There are no trips: every fix lies in a pause. Turn off cutting (--raw) to take each recording as a trip.",
        ));
    }
    Ok(())
}
