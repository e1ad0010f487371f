//! HDBSCAN (Campello, Moulavi and Sander 2013), exact, on a k-d tree and on all cores.
//!
//! ```text
//! k-d tree → core distances → spanning tree → cluster tree → labels
//! ```
//!
//! Only the last step reads the least cluster size.

mod cluster_tree;
mod core_distances;
mod kd_tree;
mod spanning_tree;
#[cfg(test)]
mod tests;

pub use cluster_tree::ClusterTree;

/// No receiver resolves less, and equal positions would be infinitely dense.
const SMALLEST_M: f64 = 0.01;
