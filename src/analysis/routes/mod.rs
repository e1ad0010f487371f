//! Routes: clustering trips step by step, as BDP (Besse, Guillouet, Loubes and Royer) and its
//! extension DPTS (Destination Prediction by Trajectory Subclustering) do.

mod clock_blocks;
mod criterion;
mod cuts;
mod dissimilarity;
mod distances;
mod linkage;
mod matrix;
mod profile;
mod sampling;
mod splitting;
mod step;
mod tree;

pub use criterion::{Criterion, Reads};
pub use cuts::{Cut, cuts};
pub use dissimilarity::Dissimilarity;
pub use distances::TripDistances;
pub use linkage::{Dendrogram, Linkage};
pub use matrix::Matrix;
pub use profile::{ClusterProfile, TripFacts};
pub use step::{Step, Steps};
pub use tree::{Cluster, RouteTree, Trees, usual_reach_m};
