//! Maps and plots as plain data, and the rasteriser of their bulk layers. Nothing here knows egui.

pub mod assets;
mod atlas;
mod camera;
mod column_colours;
pub mod evaluation;
mod extent;
pub mod figure;
mod hues;
mod layer;
pub mod marks;
pub mod next_place;
mod outlook;
pub mod palette;
pub mod places;
mod playhead;
mod plot;
mod preview;
pub mod raster;
pub mod replay;
mod route_hues;
pub mod routes;
pub mod trips;
mod view;

pub use atlas::Atlas;
pub use camera::{Camera, Viewport};
pub use column_colours::ColumnColours;
pub use extent::Extent;
pub use hues::Hues;
pub use layer::{Layer, Line};
pub use outlook::Outlook;
pub use palette::Colour;
pub use playhead::Playhead;
pub use plot::{Axis, Band, Histogram, Plot, Series, Shape};
pub use preview::Preview;
pub use view::{NextPlaceMode, NextPlaceView, PredictMode, Side, View, Workspace};
