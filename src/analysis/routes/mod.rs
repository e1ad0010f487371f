//! Routes: clustering trips step by step, as BDP (Besse, Guillouet, Loubes and Royer) and its
//! extension DPTS (Destination Prediction by Trajectory Subclustering) do.

mod clock_blocks;
mod dissimilarity;
mod linkage;
mod matrix;
mod sampling;
mod splitting;
mod sspd;
mod step;
mod tree;

pub use dissimilarity::Dissimilarity;
pub use linkage::{Dendrogram, Linkage};
pub use matrix::Matrix;
pub use sspd::TripDistances;
pub use step::{Criterion, Step, Steps};
pub use tree::{Cluster, Routes, Trees};
