//! The base map as images, with no window: fetched tiles, and outlines for when there are none.

mod archive;
mod backdrop;
mod cache;
mod canvas;
mod fetch;
mod outline;
mod pmtiles;
mod polar;
mod retry;
mod secrets;
mod source;
mod store;
mod tone;
mod vector;

pub use backdrop::{Backdrop, Picture, Window};
pub use outline::Outlines;
pub use source::{TileOptions, TileSource};
pub use store::{Arrival, TileStore};
pub use tone::Tone;

/// The side of a tile in pixels.
pub const TILE_PIXELS: u32 = 256;

/// A square of the Web Mercator world, which has 2^`zoom` of them along each side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileId {
    pub zoom: u8,
    pub x: u32,
    pub y: u32,
}

impl TileId {
    /// The tile at a lower `zoom` that holds this one.
    pub fn ancestor(self, zoom: u8) -> Self {
        let levels = self.zoom.saturating_sub(zoom);
        Self { zoom: self.zoom - levels, x: self.x >> levels, y: self.y >> levels }
    }
}
