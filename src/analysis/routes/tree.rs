//! Applying the steps: a tree of clusters, one level for each.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::dissimilarity::least;
use super::splitting::split;
use super::{Criterion, Dendrogram, Dissimilarity, Step, Steps, sampling};
use crate::cancel::CancelToken;
use crate::error::Result;
use crate::geo::LatLon;
use crate::numbers::{count, quantile};
use crate::trajectory::Dataset;

/// Gives the dendrogram of some trips under a step, so that a caller can keep it.
pub type Trees<'a> = dyn Fn(&Step, &Dissimilarity, &[usize]) -> Result<Arc<Dendrogram>> + Sync + 'a;

#[derive(Clone, Debug, PartialEq)]
pub struct Cluster {
    /// Trip numbers, rising.
    pub trips: Vec<usize>,
    /// Its place in the level above; 0 in the first.
    pub parent: usize,
    /// Its hours, days or value, if its step went by them.
    pub block: Option<String>,
    /// The mean of its trips' last fixes.
    pub destination: LatLon,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RouteTree {
    /// The clusters after each step. With no step, one cluster of all trips.
    pub levels: Vec<Vec<Cluster>>,
    /// What each step takes if it has no value; the highest, where that depends on what it splits.
    pub first_values: Vec<f64>,
    /// A sentence for each way in which the clusters are not exact.
    pub approximations: Vec<String>,
    /// What the clusters' spread is measured by: the last distance among the steps, or SSPD.
    pub distance: &'static Criterion,
}

impl RouteTree {
    /// `measures` has the dissimilarity of each step.
    pub fn new(
        data: &Dataset,
        trips: &[usize],
        (steps, measures): (&Steps, &[Dissimilarity]),
        trees: &Trees,
        seed: u64,
        token: &CancelToken,
    ) -> Result<Self> {
        let root = vec![Cluster::new(data, trips.to_vec(), 0, None)];
        let (mut levels, mut first_values) = (Vec::<Vec<Cluster>>::new(), Vec::new());
        let (mut is_sampled, reach_m) = (false, usual_reach_m(data, trips));
        for (step, by) in steps.0.iter().zip(measures) {
            let parents = levels.last().unwrap_or(&root);
            let first =
                |parent: &Cluster| (step.criterion.first_value)(parent.trips.len(), reach_m);
            let children = |(place, parent): (usize, &Cluster)| -> Result<(Vec<_>, _)> {
                let value = step.value.unwrap_or(first(parent));
                let tree = |sample: &[usize]| trees(step, by, sample);
                let (groups, is_sampled) = split(&parent.trips, (by, value), tree, seed, token)?;
                let cluster = |(trips, block)| Cluster::new(data, trips, place, block);
                Ok((groups.into_iter().map(cluster).collect(), is_sampled))
            };
            first_values.push(parents.iter().map(first).fold(0.0, f64::max));
            let level = parents.par_iter().enumerate().map(children).collect::<Result<Vec<_>>>()?;
            is_sampled |= level.iter().any(|&(_, is_sampled)| is_sampled);
            levels.push(level.into_iter().flat_map(|(clusters, _)| clusters).collect());
        }
        let levels = if levels.is_empty() { vec![root] } else { levels };
        let distance = steps.by_paths().last().map_or(Criterion::SSPD, |step| step.criterion);
        let approximations = approximations(is_sampled, measures);
        Ok(Self { levels, first_values, approximations, distance })
    }

    /// The clusters after the last step.
    pub fn clusters(&self) -> &[Cluster] {
        self.levels.last().map_or(&[], Vec::as_slice)
    }

    /// The clusters of `level` that lie under the `parent` in the level above.
    pub fn children(&self, level: usize, parent: usize) -> Range<usize> {
        let clusters = &self.levels[level];
        clusters.partition_point(|c| c.parent < parent)
            ..clusters.partition_point(|c| c.parent <= parent)
    }

    /// Where `others` belong: step by step, the cluster that is nearest on average. Among very many
    /// trips it is the one whose most central trip is nearest.
    pub fn own_clusters(
        &self,
        others: &[usize],
        measures: &[Dissimilarity],
        token: &CancelToken,
    ) -> Result<Vec<usize>> {
        let trip_count: usize = self.clusters().iter().map(|cluster| cluster.trips.len()).sum();
        let mut homes = vec![0; others.len()];
        for (level, by) in measures.iter().enumerate() {
            let mut by_parent = BTreeMap::<usize, Vec<usize>>::new();
            (0..others.len()).for_each(|i| by_parent.entry(homes[i]).or_default().push(i));
            for (parent, places) in by_parent {
                let Range { start, end } = self.children(level, parent);
                let trips: Vec<_> = places.iter().map(|&i| others[i]).collect();
                let clusters: Vec<_> =
                    self.levels[level][start..end].iter().map(|child| &child.trips).collect();
                let found = match trip_count > sampling::MOST_TRIPS || by.is_partial() {
                    true => sampling::assign(&trips, &clusters, by, token)?,
                    false => least(&trips, &clusters, |trip, all| by.mean_to(trip, all), token)?,
                };
                places.into_iter().zip(found).for_each(|(i, child)| homes[i] = start + child);
            }
        }
        Ok(homes)
    }

    /// For each of `trip_count` trips, its cluster in `level`, if it was among those clustered.
    pub fn labels(&self, level: usize, trip_count: usize) -> Vec<Option<usize>> {
        let mut labels = vec![None; trip_count];
        for (number, cluster) in self.levels[level].iter().enumerate() {
            cluster.trips.iter().for_each(|&trip| labels[trip] = Some(number));
        }
        labels
    }

    /// With its hours and days and those above it: `Cluster 12 (08:00–11:59, Sat–Sun)`.
    /// Before the last level it is a `Group`.
    pub fn name(&self, level: usize, number: usize) -> String {
        let (mut blocks, mut above) = (Vec::new(), number);
        for clusters in self.levels[..=level].iter().rev() {
            blocks.splice(..0, clusters[above].block.as_deref());
            above = clusters[above].parent;
        }
        let kind = if level + 1 == self.levels.len() { "Cluster" } else { "Group" };
        let blocks =
            if blocks.is_empty() { String::new() } else { format!(" ({})", blocks.join(", ")) };
        format!("{kind} {}{blocks}", number + 1)
    }
}

impl Cluster {
    /// A cluster with fewer trips is small: it shows no habit.
    pub const FEW_TRIPS: usize = 5;

    fn new(data: &Dataset, trips: Vec<usize>, parent: usize, block: Option<String>) -> Self {
        let destination = LatLon::mean(trips.iter().map(|&trip| data.trip(trip).destination()));
        Self { trips, parent, block, destination }
    }
}

fn approximations(is_sampled: bool, measures: &[Dissimilarity]) -> Vec<String> {
    let sampled = is_sampled.then(|| {
        format!(
            "The trips were too many to compare each with each, so a seeded sample of up to {} was clustered. Each other trip joined the cluster whose most central trip is nearest.",
            count(sampling::SAMPLED_TRIPS)
        )
    });
    let simplified = measures.iter().filter_map(|by| match by {
        Dissimilarity::Paths(distances) => distances.approximation.clone(),
        _ => None,
    });
    let mut sentences: Vec<_> = sampled.into_iter().chain(simplified).collect();
    sentences.dedup();
    sentences
}

/// The median distance from a trip's start to its end.
pub fn usual_reach_m(data: &Dataset, trips: &[usize]) -> f64 {
    let reach_m =
        |&trip: &usize| data.trip(trip).origin().distance_m(data.trip(trip).destination());
    quantile(&mut trips.iter().map(reach_m).collect::<Vec<_>>(), 0.5).unwrap_or(0.0)
}
