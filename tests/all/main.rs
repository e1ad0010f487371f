//! All integration tests, in one binary so that they link once.

mod commands;
#[cfg(feature = "gui")]
mod driver;
mod engine;
mod formats;
#[cfg(feature = "gui")]
mod hands;
#[cfg(feature = "gui")]
mod keeping;
mod layering;
mod next_place;
mod predicting;
mod program;
mod publishing;
mod server;
mod tiles;
#[cfg(feature = "gui")]
mod window;
