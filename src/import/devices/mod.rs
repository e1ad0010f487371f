//! What receivers and sports watches write: one object's fixes, in degrees and UTC.

pub mod fit;
pub mod gpx;
pub mod nmea;
mod recorder;
pub mod tcx;

pub(super) use recorder::Recorder;
