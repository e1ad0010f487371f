//! whither finds places, routes and destinations in trajectories. Start with [`Data`].
//!
//! ```
//! use whither::{Data, PlaceMethod};
//!
//! let ships = Data::open(&["sample:harbour"])?;
//! let busiest = ships.places(PlaceMethod::DDbscan)?.places[0];
//! assert!(busiest.fixes > 100 && busiest.centre.lat > 40.0);
//! # Ok::<(), whither::Error>(())
//! ```
//!
//! [`Options`] take the commands' flags by name. An [`Outcome`] gives its table to Arrow or to a file.
//!
//! ```
//! use whither::{CancelToken, Data, Options, PlaceMethod};
//!
//! let (options, token) = (Options::new().set("eps", 50)?.set("hours", "7-9")?, CancelToken::default());
//! let ships = Data::open_with(&["sample:harbour"], &options, &token)?;
//! let found = ships.find_places(ships.method(PlaceMethod::Dbscan)?)?;
//! assert_eq!(found.table()?.num_rows(), found.places.len());
//! # Ok::<(), whither::Error>(())
//! ```
//!
//! Turn off the default feature `gui` to leave out the window.
#![warn(missing_docs)]
// These macros panic when their stream is closed or full.
#![warn(clippy::print_stderr, clippy::print_stdout)]

mod api;

/// The Arrow crate whose tables go in and come out.
pub use arrow_array;

#[doc(inline)]
pub use crate::{
    api::{Places, Prediction, Routes},
    core::geo::{Bounds, LatLon},
    core::scene::flows::FlowMap,
    core::{
        Arrival, CancelToken, Data, Error, Evaluation, Fault, Fixes, Flow, FoundPlaces, Homes,
        Input, Measures, Message, Method, Model, NextPlaces, Options, Outcome, Parameter, Per,
        Place, PlaceMethod, PlaceOutlines, PlaceSweep, PlaceVisits, PredictedRegions, Predictions,
        Predictor, Region, RegionRule, Remedy, Result, RouteTree, SavedFigure, Search, SearchKind,
        Summary, Swept, Tabular, Task, TrainedModel, TripErrors, WithDwell,
    },
};

// The program, its tests and its benchmarks use these modules. They are no part of the library,
// and change freely.
#[doc(hidden)]
pub mod analysis;
#[cfg(feature = "gui")]
#[doc(hidden)]
pub mod app;
#[doc(hidden)]
pub mod basemap;
#[doc(hidden)]
pub mod cancel;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod core;
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod error;
#[doc(hidden)]
pub mod export;
#[doc(hidden)]
pub mod geo;
#[doc(hidden)]
pub mod import;
#[doc(hidden)]
pub mod memory;
#[doc(hidden)]
pub mod numbers;
#[doc(hidden)]
pub mod parameters;
#[doc(hidden)]
pub mod project;
#[doc(hidden)]
pub mod scene;
#[doc(hidden)]
pub mod trajectory;
#[doc(hidden)]
pub mod worker;

/// Seeded and quick, with nothing written to disk.
#[cfg(test)]
fn property_tests(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
