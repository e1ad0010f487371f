//! The map inside the program: coasts and borders, and closer detail around a sample.

use std::sync::LazyLock;

use flate2::read::GzDecoder;
use image::RgbaImage;
use serde::Deserialize;

use super::sheet::{Line, MARGIN, Sheet, Unit};
use super::source::OPEN_STREET_MAP_CREDIT;
use super::{TILE_PIXELS, TileId, Tone};
use crate::geo::{LatLon, WorldPoint};
use crate::import::Sample;

/// Further out, a detailed map would be a patch on the world's.
const FIRST_DETAILED_ZOOM: u8 = 9;
/// The world's coasts are right to a few kilometres. Closer up they would put streets in the sea.
const LAST_WORLD_ZOOM: u8 = 10;

static WORLD: LazyLock<Layers> =
    LazyLock::new(|| Layers::read(include_bytes!("../../assets/maps/world.json.gz")));
static HARBOUR: LazyLock<Layers> =
    LazyLock::new(|| Layers::read(include_bytes!("../../assets/maps/harbour.json.gz")));
static CITY: LazyLock<Layers> =
    LazyLock::new(|| Layers::read(include_bytes!("../../assets/maps/city.json.gz")));

/// Which built-in map to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Outlines {
    #[default]
    World,
    NewYorkHarbour,
    LaSerena,
}

impl Outlines {
    /// The map for data with these samples in it.
    pub fn around(samples: &[Sample]) -> Self {
        match samples.first() {
            Some(Sample::Harbour) => Self::NewYorkHarbour,
            Some(Sample::City) => Self::LaSerena,
            None => Self::World,
        }
    }

    pub fn credits(self) -> &'static [&'static str] {
        match self {
            Self::World => &["Natural Earth"],
            Self::NewYorkHarbour | Self::LaSerena => &[OPEN_STREET_MAP_CREDIT, "Natural Earth"],
        }
    }

    /// Draws a tile with `scale` times the usual number of pixels along each side.
    pub fn draw(self, tile: TileId, tone: Tone, scale: u32) -> RgbaImage {
        let Some(mut sheet) = Sheet::new(tile, scale, tone.inks().water) else {
            return RgbaImage::default();
        };
        let detail = match self {
            Self::NewYorkHarbour => Some(&*HARBOUR),
            Self::LaSerena => Some(&*CITY),
            Self::World => None,
        };
        let covers = |layers: &&Layers| {
            let [low, high] = layers.extent.map(|corner| sheet.place(corner));
            low.iter().all(|&edge| edge <= -MARGIN)
                && high.iter().all(|&edge| edge >= f64::from(TILE_PIXELS) + MARGIN)
        };
        let layers = detail
            .filter(|_| tile.zoom >= FIRST_DETAILED_ZOOM)
            .filter(covers)
            .unwrap_or_else(|| &WORLD);

        let (inks, street_width) = (tone.inks(), sheet.street_width());
        if std::ptr::eq(layers, &*WORLD) && tile.zoom > LAST_WORLD_ZOOM {
            return Sheet::new(tile, 1, inks.land).map(Sheet::into_image).unwrap_or_default();
        }
        sheet.fill(&layers.land, inks.land, inks.coast);
        sheet.stroke(&layers.borders, inks.coast, 0.8);
        sheet.stroke(&layers.streets, inks.street, street_width * 1.3);
        sheet.stroke(&layers.roads, inks.road, street_width * 2.2);
        sheet.into_image()
    }
}

struct Layers {
    extent: [Unit; 2],
    land: Vec<Line>,
    borders: Vec<Line>,
    roads: Vec<Line>,
    streets: Vec<Line>,
}

/// What `tools/outlines.py` writes.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Stored {
    bounds: Option<[f64; 4]>,
    land: Vec<Vec<i32>>,
    borders: Vec<Vec<i32>>,
    roads: Vec<Vec<i32>>,
    streets: Vec<Vec<i32>>,
}

impl Layers {
    fn read(gzipped: &[u8]) -> Self {
        let stored: Stored =
            serde_json::from_reader(std::io::BufReader::new(GzDecoder::new(gzipped)))
                .expect("a built-in map is valid");
        let unit = |lon: f64, lat| {
            [
                lon / 360.0 + 0.5,
                f64::from(WorldPoint::from(LatLon::new(lat, 0.0)).y) / WorldPoint::SIDE,
            ]
        };
        let line = |differences: Vec<i32>| {
            let points = differences.as_chunks().0.iter().scan([0, 0], |at, [east, north]| {
                *at = [at[0] + east, at[1] + north];
                Some(unit(f64::from(at[0]) / 1e5, f64::from(at[1]) / 1e5))
            });
            Line::new(points.collect())
        };
        let [west, south, east, north] = stored.bounds.unwrap_or_default();
        let [land, borders, roads, streets] =
            [stored.land, stored.borders, stored.roads, stored.streets]
                .map(|lines| lines.into_iter().map(line).collect());
        Self { extent: [unit(west, north), unit(east, south)], land, borders, roads, streets }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_water(outlines: Outlines, lat: f64, lon: f64, zoom: u8) -> bool {
        let point = WorldPoint::from(LatLon::new(lat, lon));
        let [x, y] = [point.x, point.y].map(|unit| unit >> (24 - zoom));
        let tile = outlines.draw(TileId { zoom, x: x / 256, y: y / 256 }, Tone::Light, 1);
        tile.get_pixel(x % 256, y % 256).0[..3] == Tone::Light.ground()
    }

    #[test]
    fn land_and_sea_are_where_they_belong_at_any_zoom() {
        for zoom in [1, 6, 10] {
            assert!(is_water(Outlines::World, 30.0, -40.0, zoom), "the Atlantic");
            assert!(!is_water(Outlines::World, 23.0, 10.0, zoom), "the Sahara");
            assert!(
                !is_water(Outlines::World, 67.0, -178.0, zoom),
                "Chukotka, past the antimeridian"
            );
        }
        assert!(is_water(Outlines::NewYorkHarbour, 40.665, -74.045, 22), "the Upper Bay");
        assert!(!is_water(Outlines::World, 37.8, -122.41, 13), "the north of San Francisco");
        assert!(!is_water(Outlines::NewYorkHarbour, 40.78, -73.966, 13), "Central Park");
        assert!(!is_water(Outlines::LaSerena, -29.9025, -71.247, 14), "the old town");
    }
}
