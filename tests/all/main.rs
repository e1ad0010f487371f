//! All integration tests, in one binary so that they link once.

mod batches;
mod clocks;
mod commands;
#[cfg(feature = "gui")]
mod driver;
mod engine;
mod films;
mod first_values;
mod flows;
mod forecasts;
mod formats;
#[cfg(feature = "gui")]
mod gestures;
mod installed;
#[cfg(feature = "gui")]
mod keeping;
mod lakes;
mod large_tables;
mod layering;
mod library;
mod limits;
mod methods_text;
mod next_place;
mod objects;
mod parameters;
mod place_marks;
mod places;
mod predicting;
#[cfg(feature = "gui")]
mod preferences;
mod preparing;
mod program;
mod publishing;
mod readers;
mod round_trips;
mod routes;
mod saved_models;
mod scale;
#[cfg(feature = "gui")]
mod screens;
mod server;
mod specimens;
mod tiles;
mod time;
#[cfg(feature = "gui")]
mod window;
