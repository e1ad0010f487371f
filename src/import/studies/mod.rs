//! The formats that single, widely used data sets have for themselves.

pub mod cabspotting;
pub mod geolife;
