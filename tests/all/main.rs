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
mod limits;
mod next_place;
mod predicting;
mod preparing;
mod program;
mod publishing;
mod readers;
mod round_trips;
mod scale;
mod server;
mod specimens;
mod tiles;
#[cfg(feature = "gui")]
mod window;
