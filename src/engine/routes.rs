//! The stages that cluster trips.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Analysis, Staged};
use crate::analysis::evaluate::{Fold, Split};
use crate::analysis::routes::{
    Cluster, ClusterProfile, Criterion, Cut, Dendrogram, Dissimilarity, Reads, RouteTree, Step,
    Steps, TripDistances, TripFacts, cuts,
};
use crate::error::{Error, Message, Result};

impl Analysis {
    /// Those of the routes, and of DPTS.
    pub fn steps(&self) -> Steps {
        self.settings.predict.steps.clone().unwrap_or_else(|| Steps::first(&self.data))
    }

    pub fn with_steps(&self, steps: &Steps) -> Self {
        self.changed(|settings| settings.predict.steps = Some(steps.clone()))
    }

    pub fn bdp_steps(&self) -> Steps {
        Steps::bdp(self.settings.predict.bdp_clusters)
    }

    /// The matrices that `steps` read. Whoever holds them keeps them in the cache.
    pub fn distances(&self, steps: &Steps) -> Result<Vec<Staged<TripDistances>>> {
        let criteria = steps.0.iter().map(|step| step.criterion);
        criteria.filter(|by| by.compares_paths()).map(|by| self.matrix(by)).collect()
    }

    /// A distance between all trips, or a sample. Folds and later steps read parts of this one matrix.
    fn matrix(&self, by: &Criterion) -> Result<Staged<TripDistances>> {
        let (Self { data, token, .. }, seed) = (self, self.settings.seed);
        let Reads::Paths(compare) = by.reads else {
            return Err(Error::Bug(format!("{by:?} compares no paths")));
        };
        self.stage(data.key("distances").and((by.name, seed)), TripDistances::bytes, || {
            let trips: Vec<_> = data.trips().map(|trip| trip.positions).collect();
            token.timed("distances", || compare(&trips, seed, token))
        })
    }

    /// The trips that a fold of a split trains on, or all of them.
    pub fn trips_outside(&self, fold: Option<(Split, usize)>) -> Result<Vec<usize>> {
        let Some((split, number)) = fold else { return Ok(self.data.all_trips()) };
        Ok(self.changed(|settings| settings.predict.split = split).fold(number)?.training)
    }

    /// The clusters of all trips.
    pub fn routes(&self) -> Result<Staged<RouteTree>> {
        self.routes_of(&self.data.all_trips(), &self.steps())
    }

    /// Clusters the `trips` with these numbers.
    pub fn routes_of(&self, trips: &[usize], steps: &Steps) -> Result<Staged<RouteTree>> {
        need_trips(trips)?;
        let (Self { data, token, .. }, seed) = (self, self.settings.seed);
        let bytes = |routes: &RouteTree| {
            routes.levels.iter().map(|level| size_of_val(trips) + size_of_val(&level[..])).sum()
        };
        let tree = |step: &Step, by: &Dissimilarity, trips: &[usize]| self.linkage(step, by, trips);
        let routes =
            self.stage(data.key("routes").and((trips, seed)).and_value(steps), bytes, || {
                let measures = self.dissimilarities(steps)?;
                token.begin("Clustering trips", 0);
                token.timed("linkage", || {
                    RouteTree::new(data, trips, (steps, &measures), &tree, seed, token)
                })
            })?;
        routes.approximations.iter().for_each(|sentence| token.admit(sentence));
        Ok(routes)
    }

    fn linkage(&self, step: &Step, by: &Dissimilarity, trips: &[usize]) -> Result<Arc<Dendrogram>> {
        let Self { data, token, .. } = self;
        let key = data.key("linkage").and((step.name(), trips, self.settings.seed));
        let link = || by.tree(trips, step.criterion.linkage, token);
        Ok(self.stage(key, Dendrogram::bytes, link)?.shared())
    }

    /// What `step` gives after the steps `before`, at each of the `values`. None of it is cached.
    pub fn cuts(
        &self,
        trips: &[usize],
        (before, step): (&Steps, &Step),
        values: &[f64],
    ) -> Result<Vec<Cut>> {
        let (routes, by) = (self.routes_of(trips, before)?, self.dissimilarity(step)?);
        let parents: Vec<_> = routes.clusters().iter().map(|parent| &parent.trips[..]).collect();
        let tree = |step: &Step, by: &Dissimilarity, trips: &[usize]| self.linkage(step, by, trips);
        cuts(&parents, (step, &by), values, &tree, self.settings.seed, &self.token)
    }

    /// The dissimilarity of each step.
    fn dissimilarities(&self, steps: &Steps) -> Result<Vec<Dissimilarity<'_>>> {
        steps.0.iter().map(|step| self.dissimilarity(step)).collect()
    }

    fn dissimilarity(&self, step: &Step) -> Result<Dissimilarity<'_>> {
        match step.criterion.reads {
            Reads::Paths(_) => Ok(Dissimilarity::Paths(self.matrix(step.criterion)?.shared())),
            Reads::Values(read) => read(step, &self.data, &self.token),
        }
    }

    /// For each unseen trip, the cluster of the training trips that it belongs to.
    pub(super) fn own_clusters(&self, fold: &Fold, steps: &Steps) -> Result<Staged<Vec<usize>>> {
        let (routes, others) = (self.routes_of(&fold.training, steps)?, &fold.unseen[..]);
        let find = || routes.own_clusters(others, &self.dissimilarities(steps)?, &self.token);
        self.stage(routes.key("own clusters").and(others), |_| size_of_val(others), find)
    }

    /// Of each cluster of [`Self::routes`].
    pub fn profiles(&self, routes: &RouteTree) -> Result<Vec<ClusterProfile>> {
        let Self { data, token, .. } = self;
        let of_trip = |trip| token.check().map(|()| TripFacts::of(data.trip(trip)));
        let of_all = || (0..data.trip_count()).into_par_iter().map(of_trip).collect();
        let bytes = |facts: &Vec<TripFacts>| size_of_val(&facts[..]);
        let facts = self.stage(data.key("trip facts"), bytes, of_all)?;
        let distances = self.distances(&self.steps())?.pop();
        let of_cluster = |cluster: &Cluster| {
            token
                .check()
                .map(|()| ClusterProfile::new(&cluster.trips, &facts, distances.as_deref()))
        };
        routes.clusters().par_iter().map(of_cluster).collect()
    }

    /// For each level, the mean [`RouteTree::distance`] between the trips of each of its clusters.
    pub fn spreads_m(&self, routes: &RouteTree) -> Result<Vec<Vec<f64>>> {
        let by = Dissimilarity::Paths(self.matrix(routes.distance)?.shared());
        let of_level = |level: &Vec<Cluster>| {
            level.par_iter().map(|cluster| by.mean_within(&cluster.trips, &self.token)).collect()
        };
        routes.levels.iter().map(of_level).collect()
    }
}

pub(super) fn need_trips(trips: &[usize]) -> Result<()> {
    let none = || Message::new("There are no trips: every fix lies in a pause.");
    match trips {
        [] => Err(Error::unsuitable(none().remedy("Take each recording as a trip", "raw", ""))),
        _ => Ok(()),
    }
}
