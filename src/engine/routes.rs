//! The stages that cluster trips.

use rayon::prelude::*;

use super::{Engine, Staged};
use crate::analysis::routes::{
    Cluster, Criterion, Dendrogram, Dissimilarity, Routes, Step, Steps, TripDistances,
};
use crate::cancel::CancelToken;
use crate::error::{Error, Result};
use crate::trajectory::Dataset;

impl Engine {
    /// SSPD between all trips, or a sample. Folds and later steps read parts of this one matrix.
    pub fn distances(
        &self,
        data: &Staged<Dataset>,
        seed: u64,
        token: &CancelToken,
    ) -> Result<Staged<TripDistances>> {
        self.cache.get(data.key("distances").and(seed), TripDistances::bytes, token, || {
            let trips: Vec<_> = data.trips().map(|trip| trip.positions).collect();
            token.timed("distances", || TripDistances::new(&trips, seed, token))
        })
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
                    let (matrix, linkage) = by.among(trips, token)?;
                    Dendrogram::new(matrix, linkage, token)
                });
                Ok(tree?.shared())
            };
            self.with_measures(data, (steps, seed), token, |measures| {
                token.begin("Clustering trips", 0);
                token.timed("linkage", || {
                    Routes::new(data, trips, (steps, measures), &tree, seed, token)
                })
            })
        })?;
        routes.approximations.iter().for_each(|sentence| token.admit(sentence));
        Ok(routes)
    }

    /// Runs `work` with the dissimilarity of each step.
    fn with_measures<T>(
        &self,
        data: &Staged<Dataset>,
        (steps, seed): (&Steps, u64),
        token: &CancelToken,
        work: impl FnOnce(&[Dissimilarity]) -> Result<T>,
    ) -> Result<T> {
        let distances =
            steps.uses(Criterion::Sspd).then(|| self.distances(data, seed, token)).transpose()?;
        let measures =
            steps.0.iter().map(|step| Dissimilarity::new(step, data, distances.as_deref(), token));
        work(&measures.collect::<Result<Vec<_>>>()?)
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
        self.cache.get(
            routes.key("own clusters").and(others),
            |_| size_of_val(others),
            token,
            || {
                self.with_measures(data, (steps, seed), token, |measures| {
                    routes.own_clusters(others, measures, token)
                })
            },
        )
    }

    /// For each level, the mean SSPD between the trips of each of its clusters.
    pub fn spreads_m(
        &self,
        data: &Staged<Dataset>,
        routes: &Routes,
        seed: u64,
        token: &CancelToken,
    ) -> Result<Vec<Vec<f64>>> {
        let distances = self.distances(data, seed, token)?;
        let by = Dissimilarity::Paths(&distances);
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
