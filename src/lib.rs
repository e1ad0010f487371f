//! whither finds places, routes and destinations in trajectories.
//!
//! `docs/architecture.md` maps the modules. The window and the commands both drive
//! [`engine::Engine`].

pub mod analysis;
#[cfg(feature = "gui")]
pub mod app;
pub mod basemap;
pub mod cancel;
pub mod cli;
pub mod engine;
pub mod error;
pub mod export;
pub mod geo;
pub mod import;
pub mod memory;
pub mod numbers;
pub mod project;
pub mod scene;
pub mod trajectory;
pub mod worker;

/// Seeded and quick, with nothing written to disk.
#[cfg(test)]
fn property_tests(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
