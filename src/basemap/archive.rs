//! A PMTiles file of raster or vector tiles.

use std::path::Path;

use image::{RgbaImage, imageops};
use parking_lot::Mutex;
use pmtiles2::TileType;
use serde::Deserialize;

use super::pmtiles::Reader;
use super::{TILE_PIXELS, TileId, fetch, vector};

pub(super) struct Archive {
    file: Mutex<Reader>,
    pub is_vector: bool,
    pub credit: Option<String>,
}

#[derive(Deserialize)]
struct Metadata {
    /// HTML.
    attribution: String,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self, String> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut file = Reader::open(path)
            .map_err(|error| format!("{name} cannot be read as PMTiles ({})", error.kind()))?;
        let metadata = file.metadata().ok().and_then(|json| serde_json::from_slice(&json).ok());
        let html = metadata.map(|found: Metadata| found.attribution).unwrap_or_default();
        let words: String =
            html.split('<').map(|part| part.rsplit('>').next().unwrap_or(part)).collect();
        let credit = Some(words.trim().replace("&copy;", "©")).filter(|words| !words.is_empty());
        let is_vector = file.header.tile_type == TileType::Mvt;
        Ok(Self { is_vector, credit, file: Mutex::new(file) })
    }

    /// The tile, made from the deepest one of the file that covers it, and that one's zoom.
    /// Vector tiles are drawn with `scale` times the usual pixels.
    pub fn image(&self, tile: TileId, scale: u32) -> Option<(RgbaImage, u8)> {
        let (stored, bytes) = {
            let mut file = self.file.lock();
            let zooms = (0..=tile.zoom.min(file.header.max_zoom)).rev();
            zooms.map(|zoom| tile.ancestor(zoom)).find_map(|id| Some((id, file.tile(id).ok()??)))?
        };
        if self.is_vector {
            return Some((vector::draw(bytes, stored, tile, scale)?, stored.zoom));
        }
        let (whole, parts) = (fetch::decode(&bytes)?, 1u32 << (tile.zoom - stored.zoom));
        if parts == 1 {
            return Some((whole, stored.zoom));
        }
        let share = |place: u32, pixel: u32| {
            (((place % parts) as f64 + (f64::from(pixel) + 0.5) / f64::from(TILE_PIXELS))
                / f64::from(parts)) as f32
        };
        let pixel = |x, y| {
            imageops::sample_bilinear(&whole, share(tile.x, x), share(tile.y, y))
                .unwrap_or([255; 4].into())
        };
        Some((RgbaImage::from_fn(TILE_PIXELS, TILE_PIXELS, pixel), stored.zoom))
    }
}
