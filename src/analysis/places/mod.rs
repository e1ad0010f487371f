//! Places: DBSCAN, D-DBSCAN of Pan, Li and Chong (2020, doi:10.3390/ijgi9050302), and their peers.

mod cells;
mod clustering;
mod dbscan;
mod grid;
mod hdbscan;
mod homes;
mod k_distance;
mod lanes;

mod measures;
mod methods;
mod presence;
mod regions;
mod rests;
mod settings;
mod subset;
mod sweep;
mod union_find;
mod visits;

pub use clustering::{Clustering, RegionResult};
pub use dbscan::{NOISE, dbscan};
pub use hdbscan::ClusterTree;
pub use homes::{Routine, UsualPlace};
pub use k_distance::{FirstValues, KDistances, first_omega_mps};
pub use measures::{Measures, Place, STRIP_DIAGONAL_M, describe};
pub use methods::{
    ClusterTrees, Method, PlaceFinder, PlaceMethod, WithDwell, eps_keeping, position_of_stay,
};
pub use presence::Presence;
pub use regions::{Region, RegionRule, Regions, SPEED_FLOOR_MPS};
pub use rests::Rests;
pub use settings::{Per, PlaceSettings};
pub use subset::Subset;
pub use sweep::{PlaceSweep, SweepRun, Swept};
pub use visits::{Visit, Visits, list_visits, visits};
