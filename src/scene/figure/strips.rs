//! The comparison of two ways of finding places, as in the D-DBSCAN paper's figure 3.

use super::{Figure, Key, MapPanel, Panel, Sources, TONE};
use crate::engine::{FoundPlaces, Staged};
use crate::error::Result;
use crate::geo::WorldPoint;
use crate::numbers::{count, counted, percent};
use crate::scene::places::PlaceMap;
use crate::scene::{Extent, ProjectedData, Side, palette};

const PICKED_CALLOUTS: usize = 3;
/// An inset shows this share of the map's longer side.
const INSET_SHARE: f64 = 0.09;

pub(super) fn figure(sources: &Sources) -> Result<Figure> {
    let (projected, [left, right]) = (&sources.projected, sources.view.sides);
    let places = |side: Side| sources.analysis.places(side.values(sources.analysis)?);
    let (left, right) = (places(left)?, places(right)?);
    let kept: Vec<_> = (0..projected.points.len())
        .filter(|&fix| left.clustering.place_of(fix).is_some())
        .map(|fix| projected.points[fix])
        .collect();
    let extent = sources.extent(|| match kept.len() {
        ..1000 => projected.main_region,
        _ => projected.whole.main_region(&kept, 0.04),
    });
    let inset_side = extent.longer_side().max(10_000.0) * INSET_SHARE;
    let mut insets = sources.view.figure.callouts_in(projected.aspect);
    if insets.is_empty() {
        insets = largest_strips(projected, &left, extent, inset_side);
    }
    let panel = |found| {
        let plain = panel(sources, found, extent)?;
        Ok(Panel::Map(MapPanel { insets: insets.clone(), inset_side, ..plain }))
    };
    let panels = vec![panel(left)?, panel(right)?];
    Ok(Figure { panels, least_panel_mm: 70.0, keys: keys(), ..Figure::default() })
}

pub(super) fn panel(
    sources: &Sources,
    found: Staged<FoundPlaces>,
    extent: Extent,
) -> Result<MapPanel> {
    let measures = sources.analysis.measures(&found)?;
    let (places, kept) = (counted(found.places.len(), "place"), count(found.clustering.kept()));
    let mut detail = format!("{}\n{places} of {kept} fixes", found.method.values());
    if let Some(silhouette) = measures.silhouette {
        detail += &format!(", silhouette {silhouette:.2}").replace('-', "−");
    }
    if let Some(share) = measures.strip_share {
        detail += &format!(", {} in strips", percent(share));
    }
    let title = found.method.label().into();
    Ok(MapPanel::new(title, detail, extent, PlaceMap::new(found, None).layer(TONE)))
}

pub(super) fn keys() -> Vec<Key> {
    let texts = ["", "", "fixes in a place, coloured by place"];
    let hues = (0..).zip(texts).map(|(hue, text)| Key::dot(text, palette::hue(hue, TONE)));
    hues.chain([Key::dot("other fixes", palette::grey(TONE))]).collect()
}

/// A fix in the middle of each of the largest strips, or places, that are in view and apart.
fn largest_strips(
    projected: &ProjectedData,
    found: &FoundPlaces,
    extent: Extent,
    side: f64,
) -> Vec<WorldPoint> {
    let mut middles = vec![(f64::INFINITY, WorldPoint::default()); found.places.len().min(200)];
    let largest = &found.places[..middles.len()];
    let centres: Vec<_> = largest.iter().map(|one| projected.aspect.project(one.centre)).collect();
    let apart = |a: WorldPoint, b: WorldPoint| {
        a.offset_from(b).map(i64::abs).into_iter().max().unwrap_or(0) as f64
    };
    for (fix, &point) in projected.points.iter().enumerate() {
        if let Some(place) = found.clustering.place_of(fix).filter(|&place| {
            place < middles.len() && apart(point, centres[place]) < middles[place].0
        }) {
            middles[place] = (apart(point, centres[place]), point);
        }
    }
    let mut places: Vec<_> = (0..middles.len()).collect();
    places.sort_by_key(|&place| !found.places[place].is_strip());
    let mut picked = Vec::new();
    for point in places.into_iter().map(|place| middles[place].1) {
        if extent.contains(point)
            && picked.len() < PICKED_CALLOUTS
            && picked.iter().all(|&other| apart(point, other) > 1.5 * side)
        {
            picked.push(point);
        }
    }
    picked
}
