//! All integration tests, in one binary so that they link once.

mod commands;
#[cfg(feature = "gui")]
mod driver;
mod engine;
mod formats;
#[cfg(feature = "gui")]
mod habits;
#[cfg(feature = "gui")]
mod hands;
mod installed;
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
#[cfg(feature = "gui")]
mod screens;
mod server;
mod specimens;
mod tiles;
#[cfg(feature = "gui")]
mod window;
