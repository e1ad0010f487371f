//! Drawing a vector tile, in the layers of Protomaps or OpenMapTiles, as a plain map without labels.

use geo_types::{Geometry, LineString};
use image::RgbaImage;
use mvt_reader::Reader;
use mvt_reader::feature::{Feature, Value};

use super::TileId;
use super::canvas::{Line, TileCanvas};

// As strong as a web map's colours, since every tile is muted afterwards.
const LAND: [u8; 3] = [243, 242, 238];
const WATER: [u8; 3] = [150, 200, 240];
const PARK: [u8; 3] = [205, 235, 190];
const BUILDING: [u8; 3] = [230, 228, 223];
const STREET: [u8; 3] = [208, 208, 208];
const ROAD: [u8; 3] = [178, 180, 184];

/// From the bottom.
const LAYERS: [&[&str]; 5] = [
    &["landuse", "park"],
    &["water", "waterway"],
    &["buildings", "building"],
    &["roads", "transportation"],
    &["boundaries", "boundary"],
];

/// Draws the part of the `stored` tile that `tile` shows.
pub(super) fn draw(bytes: Vec<u8>, stored: TileId, tile: TileId, scale: u32) -> Option<RgbaImage> {
    let (reader, mut canvas) = (Reader::new(bytes).ok()?, TileCanvas::new(tile, scale, LAND)?);
    let (layers, width) = (reader.get_layer_metadata().ok()?, canvas.street_width().max(0.35));
    for (rank, names) in LAYERS.into_iter().enumerate() {
        for layer in layers.iter().filter(|layer| names.contains(&&*layer.name)) {
            let (extent, tiles) = (f64::from(layer.extent), f64::from(stored.zoom).exp2());
            let unit =
                |place: u32, inside: f32| (f64::from(place) + f64::from(inside) / extent) / tiles;
            let line = |points: &LineString<f32>| {
                let units = points.coords().map(|at| [unit(stored.x, at.x), unit(stored.y, at.y)]);
                Line::new(units.collect())
            };
            let rings = |area: &geo_types::Polygon<f32>| -> Vec<_> {
                [area.exterior()].into_iter().chain(area.interiors()).map(line).collect()
            };
            for feature in reader.get_features(layer.layer_index).unwrap_or_default() {
                let Some((ink, weight)) = style(rank, kind(&feature)) else { continue };
                let width = weight * width;
                match &feature.geometry {
                    Geometry::Polygon(area) => canvas.area(&rings(area), ink),
                    Geometry::MultiPolygon(areas) => {
                        areas.iter().for_each(|area| canvas.area(&rings(area), ink))
                    }
                    Geometry::LineString(points) => canvas.stroke(&[line(points)], ink, width),
                    Geometry::MultiLineString(lines) => {
                        canvas.stroke(&lines.iter().map(line).collect::<Vec<_>>(), ink, width)
                    }
                    _ => {}
                }
            }
        }
    }
    Some(canvas.into_image())
}

fn kind(feature: &Feature) -> &str {
    let mut values =
        ["kind", "class"].into_iter().filter_map(|key| feature.properties.as_ref()?.get(key));
    if let Some(Value::String(kind)) = values.next() { kind } else { "" }
}

/// The ink, and a line's width in streets.
fn style(layer: usize, kind: &str) -> Option<([u8; 3], f32)> {
    match (layer, kind) {
        (
            0,
            "park" | "forest" | "wood" | "grass" | "nature_reserve" | "golf_course" | "cemetery",
        ) => Some((PARK, 0.0)),
        (0, _) | (3, "path" | "ferry" | "other" | "track") => None,
        (1, _) => Some((WATER, 1.0)),
        (2, _) => Some((BUILDING, 0.0)),
        (3, "highway" | "major_road" | "motorway" | "trunk" | "primary" | "secondary") => {
            Some((ROAD, 2.0))
        }
        _ => Some((STREET, 1.2)),
    }
}
