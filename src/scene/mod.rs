//! Maps and plots as plain data, and the rasteriser of their raster layers. Nothing here knows egui.

pub mod assets;
mod camera;
mod column_colours;
pub mod evaluation;
mod explanation;
mod extent;
pub mod figure;
pub mod flows;
mod grid_map;
mod heatmap;
mod hues;
mod landmarks;
mod layer;
pub mod marks;
mod moving_guesses;
pub mod next_place;
pub mod palette;
pub mod places;
mod playhead;
mod plot;
mod preview;
mod projected;
pub mod range_curve;
pub mod raster;
pub mod replay;

pub mod routes;
mod showcase;
mod small_maps;
mod symbols;
pub mod time;
mod traffic_cells;
pub mod trips;
mod varied;
mod view;

pub use camera::{Camera, Viewport};
pub use column_colours::ColumnColours;
pub use explanation::{Behind, Explanation, Reasons};
pub use extent::Extent;
pub use grid_map::GridMap;
pub use heatmap::Heatmap;
pub use hues::Hues;
pub use landmarks::Landmarks;
pub use layer::{Layer, Line};
pub use moving_guesses::{MovingGuess, MovingGuesses};
pub use palette::Colour;
pub use playhead::Playhead;
pub use plot::{Axis, Band, Histogram, Plot, Series, Shape, durations_plot};
pub use preview::Preview;
pub use projected::ProjectedData;
pub use showcase::showcase;
pub use small_maps::{SmallMap, SmallMaps, SmallMapsRequest};
pub use symbols::{SizeScale, Symbols};
pub use varied::Varied;
pub use view::{
    Bookmark, NextPlaceMode, NextPlaceView, PlacesMode, PlacesView, PredictMode, RoutesMode,
    RoutesView, Side, View, Workspace,
};
