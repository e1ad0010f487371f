//! The map inside the program: coasts and borders, and closer detail around a sample.

use std::num::NonZero;
use std::sync::{Arc, LazyLock};

use flate2::read::GzDecoder;
use image::RgbaImage;
use lru::LruCache;
use parking_lot::Mutex;
use serde::Deserialize;

use super::canvas::{Line, MARGIN, TileCanvas, Unit};
use super::source::OPEN_STREET_MAP_CREDIT;
use super::{TILE_PIXELS, TileId, Tone, polar};
use crate::geo::{Aspect, LatLon, WorldPoint};
use crate::import::Sample;

/// Further out, a detailed map would be a patch on the world's.
const FIRST_DETAILED_ZOOM: u8 = 9;
/// The world's coasts are right to a few kilometres. Closer up they would put streets in the sea.
const LAST_WORLD_ZOOM: u8 = 10;

const WORLD_FILE: &[u8] = include_bytes!("../../assets/maps/world.json.gz");

static WORLD: LazyLock<Layers> = LazyLock::new(|| Layers::read(WORLD_FILE));
/// The open data and a preview of other data may each need one.
static POLAR_WORLDS: LazyLock<Mutex<LruCache<Aspect, Arc<Layers>>>> =
    LazyLock::new(|| LruCache::new(NonZero::new(2).unwrap()).into());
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
    /// The world in a polar aspect.
    Polar(Aspect),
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

    /// The map that takes this one's place in `aspect`.
    pub fn in_aspect(self, aspect: Aspect) -> Self {
        if aspect == Aspect::Normal { self } else { Self::Polar(aspect) }
    }

    pub fn credits(self) -> &'static [&'static str] {
        match self {
            Self::World | Self::Polar(_) => &["Natural Earth"],
            Self::NewYorkHarbour | Self::LaSerena => &[OPEN_STREET_MAP_CREDIT, "Natural Earth"],
        }
    }

    /// Draws a tile with `scale` times the usual number of pixels along each side.
    pub fn draw(self, tile: TileId, tone: Tone, scale: u32) -> RgbaImage {
        let Some(mut canvas) = TileCanvas::new(tile, scale, tone.inks().water) else {
            return RgbaImage::default();
        };
        let detail = match self {
            Self::NewYorkHarbour => Some(&*HARBOUR),
            Self::LaSerena => Some(&*CITY),
            Self::World | Self::Polar(_) => None,
        };
        let covers = |layers: &&Layers| {
            let [low, high] = layers.extent.map(|corner| canvas.place(corner));
            low.iter().all(|&edge| edge <= -MARGIN)
                && high.iter().all(|&edge| edge >= f64::from(TILE_PIXELS) + MARGIN)
        };
        let detail = detail.filter(|_| tile.zoom >= FIRST_DETAILED_ZOOM).filter(covers);
        let (inks, street_width) = (tone.inks(), canvas.street_width());
        if detail.is_none() && tile.zoom > LAST_WORLD_ZOOM {
            let plain = TileCanvas::new(tile, 1, inks.land);
            return plain.map(TileCanvas::into_image).unwrap_or_default();
        }
        let turned = match self {
            Self::Polar(aspect) => Some(Arc::clone(
                POLAR_WORLDS.lock().get_or_insert(aspect, || Layers::polar(aspect).into()),
            )),
            _ => None,
        };
        let layers = detail.or(turned.as_deref()).unwrap_or_else(|| &WORLD);
        canvas.fill(&layers.land, inks.land);
        canvas.stroke(layers.coasts.as_ref().unwrap_or(&layers.land), inks.coast, 0.8);
        canvas.stroke(&layers.graticule, inks.coast, 0.5);
        canvas.stroke(&layers.borders, inks.coast, 0.8);
        canvas.stroke(&layers.streets, inks.street, street_width * 1.3);
        canvas.stroke(&layers.roads, inks.road, street_width * 2.2);
        canvas.into_image()
    }
}

#[derive(Default)]
struct Layers {
    extent: [Unit; 2],
    land: Vec<Line>,
    /// `None` if they are all the edges of the land.
    coasts: Option<Vec<Line>>,
    graticule: Vec<Line>,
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

impl Stored {
    fn read(gzipped: &[u8]) -> Self {
        serde_json::from_reader(std::io::BufReader::new(GzDecoder::new(gzipped)))
            .expect("a built-in map is valid")
    }
}

fn positions(differences: &[i32]) -> Vec<LatLon> {
    let step = |at: &mut [i32; 2], [east, north]: &[i32; 2]| {
        *at = [at[0] + east, at[1] + north];
        Some(LatLon::new(f64::from(at[1]) / 1e5, f64::from(at[0]) / 1e5))
    };
    differences.as_chunks().0.iter().scan([0, 0], step).collect()
}

impl Layers {
    fn read(gzipped: &[u8]) -> Self {
        let stored = Stored::read(gzipped);
        let unit = |at: LatLon| {
            [at.lon / 360.0 + 0.5, f64::from(Aspect::Normal.project(at).y) / WorldPoint::SIDE]
        };
        let line = |line: &Vec<i32>| Line::new(positions(line).into_iter().map(unit).collect());
        let [west, south, east, north] = stored.bounds.unwrap_or_default();
        let extent = [LatLon::new(north, west), LatLon::new(south, east)].map(unit);
        let [land, borders, roads, streets] =
            [stored.land, stored.borders, stored.roads, stored.streets]
                .map(|lines| lines.iter().map(line).collect());
        Self { extent, land, borders, roads, streets, ..Self::default() }
    }

    fn polar(aspect: Aspect) -> Self {
        let Stored { land, borders, .. } = Stored::read(WORLD_FILE);
        let rings: Vec<_> = land.iter().map(|ring| positions(ring)).collect();
        Self {
            land: polar::land(&rings, aspect),
            coasts: Some(polar::coasts(&rings, aspect)),
            graticule: polar::graticule(aspect),
            borders: polar::lines(borders.iter().map(|line| positions(line)), aspect),
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_water(outlines: Outlines, lat: f64, lon: f64, zoom: u8) -> bool {
        let aspect = if let Outlines::Polar(aspect) = outlines { aspect } else { Aspect::Normal };
        let point = aspect.project(LatLon::new(lat, lon));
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

    #[test]
    fn land_and_sea_are_where_they_belong_in_a_polar_aspect() {
        // At these meridians the map's top or bottom lies in Africa, in Brazil and in the sea.
        for meridian in [15, -60, 90] {
            for aspect in [Aspect::NorthPole { meridian }, Aspect::SouthPole { meridian }] {
                let is_water = |lat, lon| is_water(Outlines::Polar(aspect), lat, lon, 4);
                assert!(is_water(88.0, 15.0) && is_water(30.0, -40.0), "{aspect:?}");
                assert!(is_water(-62.5, -135.0) && is_water(-20.0, 80.0), "{aspect:?}");
                assert!(!is_water(-88.0, 15.0) && !is_water(-78.0, 75.0), "{aspect:?}");
                assert!(!is_water(72.5, -42.0) && !is_water(26.0, 3.0), "{aspect:?}");
                assert!(!is_water(-12.0, -50.0) && !is_water(-24.0, 134.0), "{aspect:?}");
            }
        }
    }
}
